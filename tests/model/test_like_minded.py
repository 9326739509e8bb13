import numpy as np
import pandas as pd
import pytest
from pytest import approx

import credalsim

PARAMETERS = {"rate": 0.6, "homophily": 7, "push": 0.2}


def literal(opinions, weights, rate, homophily, push):
    """The mean and the deviation, for a `noise` of 1, of each move. `weights` is listeners x speakers."""
    intensity = [np.sqrt((12 * np.nansum((own - 0.5) ** 2) + 2) / (np.isfinite(own).sum() + 2)) for own in opinions]
    centres, deviations = opinions.copy(), np.zeros_like(opinions)
    for i, own in enumerate(opinions):
        means, variances = np.full((2, len(own)), np.nan)
        for a in np.flatnonzero(np.isfinite(own)):
            heard = {}
            for j, other in enumerate(opinions):
                if j != i and weights[i, j] and np.isfinite(other[a]):
                    distance = np.sqrt(np.nanmean(((own - 0.5) / intensity[i] - (other - 0.5) / intensity[j]) ** 2))
                    value = 0.5 + (other[a] - 0.5) * intensity[i] / intensity[j]
                    heard[j] = value, weights[i, j] * np.exp(-homophily * distance)
            if heard:
                values, shares = np.array(list(heard.values())).T
                means[a] = np.average(values, weights=shares)
                variances[a] = np.average((values - means[a]) ** 2, weights=shares)
        for a in np.flatnonzero(np.isfinite(means)):
            centres[i, a] += rate * (means[a] - own[a]) + push * (means[a] - 0.5)
            deviations[i, a] = np.sqrt(variances[a] + np.nanmean((means - own) ** 2))
    return centres, deviations


def revised(opinions, network, seed=1, **parameters):
    table = pd.DataFrame(opinions).add_prefix("a").rename(index="p{}".format).rename_axis("agent")
    scenario = {"arguments": list(table), "agents": {"all": {"opinions": table}}, "network": network, "steps": 1}
    return credalsim.run({**scenario, "rule": {"kind": "like-minded", **parameters}, "seed": seed})


@pytest.mark.parametrize("network", ["complete", {"kind": "tables", "size": 4}, {"kind": "erdos-renyi", "p": 0.2}])
@pytest.mark.parametrize("blanks", [0, 0.4])
def test_moves_are_those_of_the_formula(network, blanks):
    rng = np.random.default_rng(3)
    opinions = np.where(rng.random((12, 11)) < blanks, np.nan, rng.random((12, 11)))
    run = revised(opinions, network, stay=0, noise=0, **PARAMETERS)
    weights = np.zeros((12, 12))
    for source, target, weight in run.ties(1).itertuples(index=False):
        weights[int(target[1:]), int(source[1:])] = weight
    assert run.opinions().to_numpy() == approx(literal(opinions, weights, **PARAMETERS)[0].clip(0, 1), nan_ok=True)


def test_the_share_that_stays_and_the_size_of_the_noise():
    opinions = np.random.default_rng(4).uniform(0.3, 0.7, (6, 400))
    after = revised(opinions, "complete", stay=0.25, noise=0.3, **PARAMETERS).opinions().to_numpy()
    centres, deviations = literal(opinions, np.ones((6, 6)), **PARAMETERS)
    moved = after != opinions
    scores = ((after - centres) / (0.3 * deviations))[moved]
    assert moved.mean() == approx(0.75, abs=0.03)
    assert (scores.mean(), scores.std()) == approx((0, 1), abs=0.07)
