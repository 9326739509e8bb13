"""One step of a run's tables, held against the twins."""

import numpy as np
from pytest import approx

import twins


def check_arguments(run, step, case, opinions, trim):
    names = list(run.opinions(step).index)
    table = run.arguments[run.arguments.step == step].set_index("argument")
    strengths = [twins.strengths(opinion, case.supports) for opinion in opinions]
    for a, row in table.iterrows():
        lower, upper, lowest, highest = twins.interval([opinion[a] for opinion in opinions], trim)
        assert (row.lower, row.upper) == (lower, upper)
        assert (row.lower_witness, row.upper_witness) == (names[lowest], names[highest])
        assert row["mean"] == approx(np.mean([opinion[a] for opinion in opinions]))
        own = {name: strength[a] for name, strength in zip(names, strengths, strict=True)}
        interval = twins.interval(list(own.values()), trim)[:2]
        assert (row.strength_lower, row.strength_upper) == approx(interval)
        assert (own[row.strength_lower_witness], own[row.strength_upper_witness]) == approx(interval)
        assert row.strength_mean == approx(np.mean(list(own.values())))
        assert [row.prec, row.loca, row.comb] == approx(list(twins.scores(*interval).values())[:3])
        assert row.status == twins.status(a, case.arguments, case.attacks)
    assert table["rank"].to_dict() == twins.ranks(table.comb.to_dict())
    assert table.mean_rank.to_dict() == twins.ranks(table.strength_mean.to_dict())
    assert run.summary.mean_width[step] == approx((table.upper - table.lower).mean())


def check_extensions(run, step, case, opinions, trim):
    table = run.extensions[run.extensions.step == step].set_index("extension")
    expected = {
        label: twins.bounds(run.members[label], opinions, case.supports, "causal", trim) for label in table.index
    }
    assert table[["lower", "upper"]].to_numpy() == approx(np.array(list(expected.values())))
    with np.errstate(divide="ignore"):
        logs = {label: round(float(np.log(twins.scores(*bounds)["comb"])), 9) for label, bounds in expected.items()}
    assert table["rank"].to_dict() == twins.ranks(logs)
