"""The Mesa model, a thin layer over the engine's `Simulation`."""

import copy
from collections.abc import Mapping, Sequence
from functools import partial
from numbers import Integral
from typing import Any, Literal, Self

import mesa
import networkx as nx
import numpy as np

from credalsim._kernels.arrays import Floats
from credalsim._kernels.memory import gc_paused
from credalsim.argumentation.framework import Framework
from credalsim.credal.assessment import Assessment
from credalsim.engine.forking import forked
from credalsim.engine.simulation import Simulation
from credalsim.engine.state import ChangeDetector, State
from credalsim.errors import CredalsimError, InputError, Problem
from credalsim.model.network_view import network_view
from credalsim.model.roster import Roster
from credalsim.results.run import Run
from credalsim.results.tables import SCHEMAS
from credalsim.scenario.scenario import Scenario
from credalsim.scenario.sources import ScenarioSource, load_scenario
from credalsim.scenario.streams import stream_seed


class DeliberationModel(mesa.Model):  # type: ignore[misc]
    """Agents who revise their opinions on a framework's arguments. Making the model logs step 0.

    Parameters
    ----------
    spec
        Anything that `load_scenario` takes.
    rng
        Replaces the scenario's seed. From a NumPy generator a seed is drawn, and recorded with the run.
    overrides
        Scenario keys to replace, by dotted path.
    datacollector
        Collected at step 0 and after each step. By default it gathers the summary measures; None turns that off.
    **keys
        More overrides, such as `seed=3` or `steps=80`. This is how `mesa.batch_run` varies them.

    Raises
    ------
    InputError
        If the scenario has mistakes, or the seed is given twice.

    Examples
    --------
    Two agents each move half way to their mean.

    >>> import credalsim
    >>> opinions = {"first": {"a": 0.0}, "second": {"a": 1.0}}
    >>> scenario = {"arguments": ["a"], "agents": {"panel": {"opinions": opinions}}}
    >>> model = credalsim.DeliberationModel(scenario, seed=1, overrides={"rule.rate": 0.5})
    >>> model.step()
    >>> [agent.belief("a") for agent in model.agents]
    [0.25, 0.75]
    """

    @gc_paused()
    def __init__(
        self,
        spec: ScenarioSource,
        *,
        rng: int | np.random.Generator | None = None,
        overrides: Mapping[str, Any] | None = None,
        datacollector: mesa.DataCollector | Literal["summary"] | None = "summary",
        **keys: Any,
    ) -> None:
        if datacollector == "summary":
            datacollector = mesa.DataCollector({name: partial(_measure, name) for name in SCHEMAS["summary"].names})
        # `seed` is left to **keys: if it were named, Mesa 3.5's batch_run would replace the seeds it is given by None.
        scenario = load_scenario(spec, merged_overrides(overrides, rng=rng, **keys))
        self._attach(Simulation(scenario.seeded()), datacollector)

    @classmethod
    def _around(cls, simulation: Simulation) -> Self:
        """For experiments, whose simulations have options of their own."""
        model: Self = cls.__new__(cls)
        model._attach(simulation, None)
        return model

    def _attach(self, simulation: Simulation, collector: mesa.DataCollector | None) -> None:
        self._simulation = simulation
        super().__init__(rng=stream_seed(self.state.seed, "mesa"))
        self._roster = Roster(self)
        simulation.options.mesa_agents = self._roster.update
        self._roster.update()
        self.running = self.state.running
        self._summary: dict[str, float] = {}
        self._ties = ChangeDetector("agents", "ties")
        self._network: nx.Graph | None = None
        # Only this one is collected here, so one that a subclass sets and collects is not collected twice.
        self.datacollector = self._collector = collector
        self._collect()

    def step(self) -> None:
        """Apply this step's events and debate; revise every agent at once; then repair, assess and log."""
        self._roster.update()
        self._simulation.step()
        self._roster.update()
        self.running = self.running and self.state.running
        self._collect()

    def fork(self, events: Sequence[Mapping[str, Any]] = ()) -> Self:
        """Copy the model as it is now, to go on by itself, perhaps with more events. This one is left untouched.

        The copy gives the same bits as a run that had those events from the start.

        Parameters
        ----------
        events
            As in a scenario, at steps that are still to come.

        Returns
        -------
        DeliberationModel
            Of the same class, with copies of the agents, the data collector and the log so far.

        Raises
        ------
        InputError
            If an event has mistakes, or its step is past.

        Examples
        --------
        >>> import credalsim
        >>> agents = {"one": {"count": 1, "distribution": 0}}
        >>> model = credalsim.DeliberationModel({"arguments": ["a"], "agents": agents})
        >>> other = model.fork([{"step": 1, "kind": "persuade", "argument": "a", "opinion": 0.9}])
        >>> other.step()
        >>> model.step()
        >>> other.opinions.tolist(), model.opinions.tolist()
        ([[0.9]], [[0.0]])
        """
        self._roster.update()
        simulation = forked(self._simulation, events)
        other = copy.deepcopy(self, {id(self._simulation): simulation, id(self._network): None})
        simulation.options.mesa_agents = other._roster.update
        other.running = simulation.state.running
        return other

    def to_run(self) -> Run:
        """Take the results so far.

        Returns
        -------
        Run
            In memory, with this step as its last. Later steps leave it alone.
        """
        return self._simulation.to_run()

    @property
    def spec(self) -> Scenario:
        """The scenario, with its seed."""
        return self.state.spec

    @property
    def state(self) -> State:
        """The engine's state. Read it freely, but make changes through the agents."""
        return self._simulation.state

    @property
    def step_count(self) -> int:
        """The number of the latest step done."""
        return self._simulation.last_step

    @property
    def framework(self) -> Framework:
        """The graph as it is now, without the arguments that are still private."""
        return self.state.framework

    @property
    def arguments(self) -> tuple[str, ...]:
        """Its arguments, in the order that arrays of opinions have them."""
        return self.state.framework.arguments

    @property
    def opinions(self) -> Floats:
        """A copy of all opinions, agents x arguments."""
        self._roster.update()
        return self.state.opinions.copy()

    @property
    def network(self) -> nx.Graph:
        """A read-only graph of the present agents' names, with a `weight` on each tie.

        If ties have a direction, an edge runs from the speaker to the listener.
        """
        self._roster.update()
        if self._ties.changed(self.state) or self._network is None:
            self._network = network_view(self.state)
        return self._network

    @network.setter
    def network(self, _: Any) -> None:
        raise CredalsimError(
            "`model.network` is read-only; pass the graph when making the model, as overrides={'network': graph}"
        )

    @property
    def assessment(self) -> Assessment:
        """The latest step's intervals, scores and ranks, as arrays."""
        return self.state.assessment

    @property
    def summary(self) -> dict[str, float]:
        """The latest step's row of the summary table."""
        if self._summary.get("step") != self.step_count:
            self._summary = self._simulation.summary()
        return dict(self._summary)

    def _collect(self) -> None:
        if self._collector is not None:
            self._collector.collect(self)


def merged_overrides(
    overrides: Mapping[str, Any] | None, *, seed: Any = None, rng: Any = None, **keys: Any
) -> dict[str, Any]:
    """All the ways of replacing a scenario's keys, as one mapping."""
    if not isinstance(overrides, Mapping | None):
        cause = "expected a mapping of dotted paths to values; for `mesa.batch_run`, give a list of such mappings"
        raise InputError(Problem("overrides", cause))
    merged = dict(overrides or {})
    if rng is not None and not isinstance(rng, Integral):
        rng = int(np.random.default_rng(rng).integers(2**32))
    seeds = [("seed", given) for given in (seed, rng) if given is not None]
    for key, value in [*keys.items(), *seeds]:
        if key in merged:
            raise InputError(Problem(key, "it is given twice; choose one way to set it"))
        merged[key] = value
    return merged


def _measure(name: str, model: DeliberationModel) -> float:
    return model.summary[name]
