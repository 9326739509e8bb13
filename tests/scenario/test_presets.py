import pytest

import credalsim
from cases import SMALL_SCENARIO


def chosen(source, overrides=None):
    settings = credalsim.load_scenario(source, overrides).settings
    return settings.dependence, settings.rank_by, settings.strength.counter_evidence


@pytest.mark.parametrize("form", ["keys", "loaded", "saved"])
@pytest.mark.parametrize(
    ("keys", "overrides", "expected"),
    [
        ({}, {"preset": "Papers"}, ("causal", "comb", 1)),
        ({}, {"strength.evidence": 5}, ("components", "mean", 5)),
        ({"preset": "papers"}, {"strength.evidence": 5}, ("causal", "comb", 1)),
        ({"preset": "papers"}, {"preset": "none"}, ("components", "mean", 2)),
        ({"rank_by": "mean", "strength": {"counter_evidence": 3}}, {"preset": "papers"}, ("causal", "mean", 3)),
    ],
)
def test_a_key_that_is_set_outranks_the_preset_and_the_rest_follow_it(keys, overrides, expected, form, tmp_path):
    source = {**SMALL_SCENARIO, "steps": 0, **keys}
    if form == "loaded":
        source = credalsim.load_scenario(source)
    elif form == "saved":
        source = credalsim.run(source, tmp_path).path
    assert chosen(source, overrides) == expected


def test_another_strength_takes_neither_factor():
    scenario = credalsim.load_scenario({**SMALL_SCENARIO, "strength": {"counter_evidence": 3}})
    assert credalsim.load_scenario(scenario, {"strength.kind": "euler"}).to_dict()["strength"] == {"kind": "euler"}
