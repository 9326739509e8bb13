"""How the time of a whole run, with its loading, grows with ten times the groups, events or questions."""

from time import process_time

import credalsim
from measuring import TIMES
from standard_job import standard_job

AGENTS, FEW = 2000, 70


def _groups(count, size=10):
    return {f"group{number}": {"count": size} for number in range(count)}


def _each_step(count, *events):
    """A run of so many steps. Each event is a function of the step's number, and they take turns."""
    return {"steps": count, "events": [{"step": n, **events[n % len(events)](n)} for n in range(1, count + 1)]}


def _join(n):
    return {"kind": "join", "group": f"new{n}", "count": 1}


def _leave(n):
    return {"kind": "leave", "agents": f"crowd-{n}"}


def _add(n):
    return {"kind": "add-argument", "argument": f"new{n}", "attacks": [[f"new{n}", "a000"]]}


def _withdraw(n):
    return {"kind": "withdraw-argument", "argument": f"new{n - 1}"}


def _evidence(n):
    return {"kind": "evidence", "argument": "a000", "likelihood_ratio": 1.1, "agents": f"group{n - 1}"}


def _set(n):
    return {"kind": "set", "values": {f"agents.group{n - 1}.rule.rate": 0.1}}


def _tie(n):
    return {"kind": "add-ties" if n % 2 else "cut-ties", "ties": [["crowd-1", f"crowd-{1 + (n + 1) // 2}"]]}


def _question(n):
    return {"argument": f"a{n % 50:03}", "than": f"a{(n + 1 + n // 50) % 50:03}"}


def _in_turn(count, event):
    """The same number of agents, however many the groups."""
    return {"agents": _groups(count, max(1, 20 * FEW // count)), "by_group": False} | _each_step(count, event)


CASES = {
    "groups": lambda n: {"agents": _groups(n)},
    "groups, in `blocks`": lambda n: {
        "agents": _groups(n),
        "network": {"kind": "blocks", "within": 0.5, "between": 0.2 / n},
    },
    "groups and steps, with `evidence` for each group in turn": lambda n: _in_turn(n, _evidence),
    "groups and steps, with a rule `set` for each group in turn": lambda n: _in_turn(n, _set),
    "steps": lambda n: {"steps": n},
    "steps, with a `join` at each": lambda n: {"by_group": False} | _each_step(n, _join),
    "steps, with a `join` at each, and bounds by group": lambda n: _each_step(n // 5, _join),
    "steps, with a `leave` at each": lambda n: _each_step(n, _leave),
    "steps, with an `add-argument` at each": lambda n: _each_step(n // 2, _add),
    "steps, with an argument added or withdrawn at each": lambda n: _each_step(n, _withdraw, _add),
    "steps, with a tie added or cut at each": lambda n: _each_step(n, _tie),
    "questions": lambda n: {"steps": 2, "questions": [_question(number) for number in range(n // 10)]},
}


def cost(job):
    """The processor time of a run, and the rows of its tables."""
    start = process_time()
    run = credalsim.run(job)
    return process_time() - start, sum(sum(part.rows.values()) for part in run.manifest.parts)


def growth(seed):
    """For each case, the work, its time at ten times the size as a multiple, and what that is from."""
    for name, keys in CASES.items():
        small, large = (standard_job(AGENTS, 10, seed) | keys(size) for size in (FEW, 10 * FEW))
        (short, few), (long, many) = min(cost(small) for _ in range(3)), min(cost(large) for _ in range(2))
        basis = f"{long:.2f} s against {short:.3f}, for {many / few:.0f}{TIMES} the rows"
        yield f"Ten times the {name}", f"{long / short:.1f}{TIMES} as long", basis
