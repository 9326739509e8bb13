import pytest

from cases import quick_first, slow
from standard_job import standard_job
from step import BASELINES, check_agreement, starting_point, time_product


@pytest.mark.parametrize("name", quick_first(BASELINES))
@pytest.mark.parametrize("preset", [None, slow("papers")])
def test_each_baseline_does_the_same_job(name, preset):
    job = standard_job(agents=70, steps=3, seed=55) | {"preset": preset}  # its graph has a dispute
    baseline = BASELINES[name](job, *starting_point(job))
    for _ in range(job["steps"]):
        baseline.step()
    check_agreement(time_product(job)[1], baseline)
    with pytest.raises(AssertionError):
        check_agreement(time_product({**job, "rationality": "attacker"})[1], baseline)
