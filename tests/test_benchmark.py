import pytest

from standard_job import standard_job
from step import check_agreement, time_plain_mesa, time_product


def test_the_baseline_does_the_same_job():
    job = standard_job(agents=70, steps=3, seed=2)
    _, plain = time_plain_mesa(job)
    check_agreement(time_product(job)[1], plain)
    with pytest.raises(AssertionError):
        check_agreement(time_product({**job, "rationality": "attacker"})[1], plain)
