import tracemalloc

import credalsim
from credalsim._kernels.memory import gc_paused
from credalsim.experiments.sweeps.outputs import Keep, run_and_keep


def test_a_finished_run_frees_its_arrays_without_the_collector():
    agents, keys = 20_000, {"arguments": ["a", "b"], "rule": "degroot", "steps": 3, "seed": 1}
    scenario = credalsim.load_scenario(keys | {"agents": {"all": {"count": agents}}})
    run_and_keep(scenario, Keep())
    with gc_paused():
        tracemalloc.start()
        run_and_keep(scenario, Keep())
        left, peak = tracemalloc.get_traced_memory()
        tracemalloc.stop()
    assert left < 8 * agents < peak
