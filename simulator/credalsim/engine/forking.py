"""A simulation that goes on from another's step, with more events."""

from collections.abc import Sequence

from credalsim.engine.simulation import Simulation
from credalsim.engine.state import memories_needed
from credalsim.errors import CredalsimError, InputError, Problem
from credalsim.scenario.dynamics.rule_keys import agent_classes
from credalsim.scenario.interventions import EventData, with_events


def forked(simulation: Simulation, events: Sequence[EventData]) -> Simulation:
    """A copy that is just as if the events had been in the scenario from the start."""
    old, step = simulation.state.spec, simulation.last_step
    new = with_events(old, events)
    added = new.events[len(new.events) - len(events) :]
    if past := [(position, event) for position, event in enumerate(added) if event.step <= step]:
        cause = f"the model has done step {step}, so a fork's events start at step {step + 1}"
        raise InputError(*(Problem(f"events.{at}.step", f"step {event.step} is past: {cause}") for at, event in past))
    if len(new.everyone.groups) == len(old.everyone.groups) and memories_needed(new) <= memories_needed(old):
        return simulation.copy(new)

    # Newcomers get their ids, and rules their memories, at step 0. So the steps so far are run again.
    if simulation.recorder.edited or agent_classes(old.every_rule):
        raise CredalsimError(
            "these events bring a new group, or a rule that remembers step 0, so the run would have to start again. "
            "That cannot repeat changes made by hand or agents of your own class: put the events in the scenario"
        )
    other = Simulation(new)
    for _ in range(step):
        other.step()
    return other
