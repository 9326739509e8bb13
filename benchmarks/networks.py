"""What a changing network and a local debate cost, as a multiple of the standard step."""

from time import process_time

import numpy as np

import credalsim
from credalsim.engine.simulation import Simulation
from measuring import as_long
from standard_job import standard_job

AGENTS, GROUPS, STEPS_PER_TURN, TURNS = 10_000, 10, 5, 9
SMALL_WORLD = {"kind": "watts-strogatz", "k": 10, "p": 0.1}
TABLES = {"kind": "tables", "size": 6, "every": 1}


def variants(job):
    groups = {f"group{number}": {"count": AGENTS // GROUPS} for number in range(GROUPS)}
    debate = {"private": dict(zip(job["arguments"], groups, strict=False)), "audience": "neighbours"}
    local = {"agents": groups, "by_group": False, "network": TABLES}
    return {
        **{f"tables of 6, `{own}`": {"network": TABLES | {"seating": own}} for own in ("random", "balanced")},
        **{f"rewiring at rate {rate}": {"network": SMALL_WORLD | {"rewire": {"rate": rate}}} for rate in (0.1, 1)},
        "tables and a local debate": local | {"debate": debate},
        "tables and a facilitator": local | {"debate": debate | {"protocol": "facilitator"}},
    }


def seconds_per_step(simulation):
    """Over one turn."""
    start = process_time()
    for _ in range(STEPS_PER_TURN):
        simulation.step()
    return (process_time() - start) / STEPS_PER_TURN


def networks(seed):
    """Processor time, with the variants taking turns. The first turn, which may compile, is left out."""
    job = standard_job(AGENTS, (1 + TURNS) * STEPS_PER_TURN, seed)
    changes = variants(job)
    runs = [Simulation(credalsim.load_scenario(job | keys)) for keys in ({}, *changes.values())]
    standard, *means = np.mean([list(map(seconds_per_step, runs)) for _ in range(1 + TURNS)][1:], axis=0)
    for name, mean in zip(changes, means, strict=True):
        yield f"With {name}, against the standard job", as_long(mean / standard), f"{1000 * mean:.1f} ms"
