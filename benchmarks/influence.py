"""`influence` over the Brexit scenario's agents, against a loop over `credalsim.run`."""

from statistics import median
from time import perf_counter

import credalsim
from measuring import BREXIT, as_fast

ARGUMENT, ROUNDS = "s8", 3


def by_loop(scenario):
    def last_mean(events):
        run = credalsim.run(scenario, overrides={"events": events})
        return run.table("arguments", [run.last_step], argument=[ARGUMENT])["mean"][0]

    whole = last_mean([])
    return {
        name: whole - last_mean([{"step": 1, "kind": "leave", "agents": name}]) for name in scenario.population.names
    }


def by_influence(scenario):
    return credalsim.influence(scenario, ARGUMENT).set_index("name")["effect"].to_dict()


def influence(seed):
    if not BREXIT.exists():
        return
    scenario = credalsim.load_scenario(BREXIT)
    assert by_loop(scenario) == by_influence(scenario)
    seconds = {by_loop: [], by_influence: []}
    for way in [*seconds] * ROUNDS:
        start = perf_counter()
        way(scenario)
        seconds[way].append(perf_counter() - start)
    loop, ours = map(median, seconds.values())
    yield "`influence` of Brexit's 204 agents, against a loop over `run`", as_fast(loop / ours), f"{ours:.2f} s"
