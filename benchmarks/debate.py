"""What reflection and a local debate add to a step, with a thousand tables.

python benchmarks/debate.py
"""

import time

import credalsim

STEPS, PRIVATE = 20, 10
CROWD = {
    "framework": {"kind": "random", "arguments": 50, "attacks": 50, "supports": 25},
    "agents": {f"group{number}": {"count": 600} for number in range(PRIVATE)},
    "network": {"kind": "tables", "size": 6, "every": 2},
    "semantics": [],
    "steps": STEPS,
    "seed": 1,
}


def seconds_per_step(scenario):
    """In CPU time, without step 0."""
    model = credalsim.DeliberationModel(scenario)
    start = time.process_time()
    for _ in range(STEPS):
        model.step()
    return (time.process_time() - start) / STEPS


def main():
    arguments = credalsim.load_scenario(CROWD).framework.arguments
    debate = {"private": dict(zip(arguments, CROWD["agents"], strict=False)), "audience": "neighbours"}
    cases = {
        "degroot": CROWD,
        "degroot, then reflection": CROWD | {"rule": ["degroot", "reflection"]},
        "degroot, with a local debate": CROWD | {"debate": debate},
        "degroot, with a facilitator": CROWD | {"debate": debate | {"protocol": "facilitator"}},
    }
    rounds = [{name: seconds_per_step(scenario) for name, scenario in cases.items()} for _ in range(4)]
    for name in cases:
        print(f"{name:30}{1000 * min(times[name] for times in rounds):6.1f} ms a step")


if __name__ == "__main__":
    main()
