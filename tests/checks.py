"""One step of a run's tables, under the defaults, held against the twins."""

import math

import numpy as np
from pytest import approx

import twins


def close(expected):
    return approx(expected, abs=1e-11, nan_ok=True)


def check_arguments(run, step, case, opinions, **bounding):
    names = list(run.opinions(step).index)
    table = run.arguments[run.arguments.step == step].set_index("argument")
    witnesses = table.filter(like="witness").astype(object).where(table.notna(), None)
    strengths = [twins.strengths(opinion, case.supports, case.attacks) for opinion in opinions]
    for a, row in table.iterrows():
        values = [opinion.get(a) for opinion in opinions]
        lower, upper, *setters = twins.interval(values, **bounding)
        assert (row.lower, row.upper, row["mean"]) == close((lower, upper, twins.mean(values)))
        assert list(witnesses.loc[a])[:2] == [None if agent is None else names[agent] for agent in setters]
        sides = ([None if p is None else sign * (p - 0.5) > 1e-12 for p in values] for sign in (1, -1))
        assert (row.holders, row.believing, row.doubting) == close((len(twins.held(values)), *map(twins.mean, sides)))

        own = {name: strength.get(a) for name, strength in zip(names, strengths, strict=True)}
        *interval, lowest, _ = twins.interval(list(own.values()), **bounding)
        assert [row.strength_lower, row.strength_upper] == close(interval)
        assert [own.get(name) for name in list(witnesses.loc[a])[2:]] == (
            [None] * 2 if lowest is None else close(interval)
        )
        score = twins.scores_of(list(own.values()), **bounding)
        found = row[["prec", "loca", "comb", "score", "strength_mean"]]
        assert list(found) == close([score[name] for name in ("prec", "loca", "comb", "mean", "plain")])
        assert (row.status, row.unconverged) == (twins.status(a, case.arguments, case.attacks), 0)
    assert table["rank"].dropna().to_dict() == table.mean_rank.dropna().to_dict() == twins.ranks(table.score.to_dict())
    assert run.summary.mean_width[step] == close((table.upper - table.lower).mean())


def check_extensions(run, step, case, opinions, **bounding):
    table = run.extensions[run.extensions.step == step].set_index("extension")
    members = {label: run.members[label] for label in table.index}
    expected = {k: twins.bounds(own, opinions, case.supports, "components", **bounding) for k, own in members.items()}
    assert table[["lower", "upper", "mean"]].to_numpy() == close(np.array(list(expected.values())))
    assert table.holders.to_dict() == {k: sum(own <= p.keys() for p in opinions) for k, own in members.items()}
    logs = {label: round(math.log(mean), 9) if mean else -math.inf for label, (_, _, mean) in expected.items()}
    assert table["rank"].dropna().to_dict() == twins.ranks(logs)
