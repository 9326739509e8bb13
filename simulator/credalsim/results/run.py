"""A run's results, as users see them."""

import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import groupby
from numbers import Integral
from os import PathLike
from pathlib import Path
from types import MappingProxyType
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
import pyarrow as pa

from credalsim import words
from credalsim._kernels.arrays import Ints
from credalsim.argumentation.framework import Framework
from credalsim.argumentation.strength.constellation.sampled import Sampling
from credalsim.credal.bounding import Bounding
from credalsim.credal.explanation.records import Explanation
from credalsim.credal.snapshot import Snapshot
from credalsim.errors import CredalsimWarning, QuestionError, StoreError
from credalsim.io.manifest import FORMAT_VERSION
from credalsim.notebook import card
from credalsim.results import opinions as stored
from credalsim.results import rebuild
from credalsim.results.archive import Archive
from credalsim.results.destination import destination
from credalsim.results.folder import FolderArchive
from credalsim.results.frames import cached_frame
from credalsim.results.orders import FIRST_AGENTS, ordered_pairs, settles_unanimity, with_order_counts
from credalsim.results.selection import as_names, at_every_step, selected_pieces
from credalsim.results.strengths import strength_notes, with_standard_errors
from credalsim.results.tables import SCHEMAS
from credalsim.results.ties import StepNetwork, network_at, scenario_without_code, tie_table
from credalsim.results.violations import violation_table
from credalsim.scenario.fingerprints import warn_if_code_differs
from credalsim.scenario.questions import read_question
from credalsim.scenario.scenario import Scenario


class Run:
    """The results of a simulation or an evaluation, as `run`, `evaluate` and `open_run` return them.

    Each table is a pandas DataFrame with a `step` column. It is a copy, so editing it changes nothing in the run.
    A saved run reads a table when it is first used. Any further table that the run logged is an attribute too.

    Parameters
    ----------
    archive
        Where the tables are kept.
    path
        The folder, if the run is saved.

    Attributes
    ----------
    path : Path or None
        The folder, if the run is saved.
    manifest : Manifest
        When and with which versions the run was made, and the `opinion_steps` at which opinions were kept.

    Examples
    --------
    Two agents each move halfway to their mean, 0.5.

    >>> import credalsim
    >>> panel = {"opinions": {"ann": {"a": 0.1}, "bob": {"a": 0.9}}}
    >>> rule = {"kind": "degroot", "rate": 0.5}
    >>> run = credalsim.run({"arguments": ["a"], "agents": {"panel": panel}, "rule": rule, "steps": 1})
    >>> run.progress
    '1 step'
    >>> run.arguments[["step", "argument", "lower", "upper"]]
       step argument  lower  upper
    0     0        a    0.1    0.9
    1     1        a    0.3    0.7
    >>> run.opinions()["a"].round(2).to_dict()
    {'ann': 0.3, 'bob': 0.7}
    """

    def __init__(self, archive: Archive, path: Path | None = None) -> None:
        self._archive = archive
        self.path = path
        self.manifest = archive.manifest
        self._latest_snapshot: dict[int, Snapshot | str] = {}

    @property
    def resolved(self) -> Mapping[str, Any]:
        """The scenario's keys, with every default filled in."""
        return self._archive.resolved

    @property
    def name(self) -> str:
        """The scenario's name."""
        return str(self.resolved["name"])

    @property
    def seed(self) -> int:
        """The seed that was used, whether it was given or drawn."""
        return self.manifest.seed

    @property
    def notes(self) -> list[str]:
        """What was assumed or left out when the run's inputs were read, and whether its strengths are estimates."""
        return [*self.resolved["notes"], *strength_notes(self._archive)]

    @property
    def sampling(self) -> Sampling:
        """Whether the strengths are estimates, and their standard errors."""
        return self._archive.sampling

    @property
    def bounding(self) -> Bounding:
        """The `trim` and the `coalition` with which its bounds were taken."""
        return self._archive.bounding

    @property
    def complete(self) -> bool:
        """Whether the run reached its end, and was not stopped by an error or an interruption."""
        return self.manifest.complete

    @property
    def last_step(self) -> int:
        """The last step that was logged. Step 0 is the start."""
        return self.manifest.last_step

    @property
    def converged(self) -> bool:
        """Whether `stop.tolerance` ended the run before its last step."""
        planned = self.resolved["steps"], self.resolved["stop"]["at"]
        return self.complete and self.manifest.kind == "simulation" and self.last_step not in planned

    @property
    def progress(self) -> str:
        """How far the run got, in words."""
        if self.complete and self.manifest.kind == "evaluation":
            # Where something was assumed, such as a value for each blank, they are not simply as given.
            return "no revision or repair" if self.resolved["notes"] else "the opinions as given"
        if self.complete:
            return f"converged at step {self.last_step}" if self.converged else words.counted(self.last_step, "step")
        cause = self.manifest.stopped_by or "it was killed, ran out of disk, or is still running"
        return f"incomplete, with steps 0 to {self.last_step} of {self.resolved['steps']} ({cause})"

    if not TYPE_CHECKING:  # so that a type checker still finds misspelt attributes

        def __getattr__(self, name: str) -> pd.DataFrame:
            if not name.startswith("_") and name not in SCHEMAS and name in self._archive.manifest.tables:
                return self.table(name)
            return object.__getattribute__(self, name)

    def __repr__(self) -> str:
        partial = ", with a partial list of extensions" if self.partial else ""
        return f"<Run {self.name!r}: {self.progress}, seed {self.seed}{partial}>"

    def _repr_html_(self) -> str:
        columns = ["rank", "argument", "holders", "believing", "lower", "upper", "strength_lower", "strength_upper"]
        columns += ["score", "prec", "loca", "comb", "status"]
        table = self.table("arguments", [self.last_step])[columns].sort_values("rank", kind="stable")
        table["rank"], table["text"] = table["rank"].astype("Int64"), table["argument"].map(self.framework.texts)
        agents = words.counted(int(self.table("summary", [self.last_step])["agents"].iloc[0]), "agent")
        lines = [f"{agents}, {self.progress}, seed {self.seed}.", *self.notes, self.bounding.sentence]
        lines.append(f"The ranking at step {self.last_step}:")
        return card(f"Run {self.name}", lines, list(table.columns), table.itertuples(index=False), len(table))

    @property
    def scenario(self) -> Scenario:
        """The scenario with its seed. Running it gives this run again."""
        self.manifest.warn_if_a_rerun_may_differ()
        warn_if_code_differs(self.manifest.code, self._archive.scenario.code)
        return self._archive.scenario

    @cached_property
    def framework(self) -> Framework:
        """The public arguments and their links at the last step."""
        return self.framework_at(self.last_step)

    @property
    def frameworks(self) -> Mapping[int, Framework]:
        """The first framework, and each later one by the step from which it holds."""
        return MappingProxyType(self._frameworks)

    @cached_property
    def _frameworks(self) -> dict[int, Framework]:
        segments = self._archive.read("frameworks").to_pylist()
        changed = (next(same) for _, same in groupby(segments, key=lambda segment: segment["framework"]))
        return {segment["step"]: rebuild.framework_of(segment) for segment in changed}

    def framework_at(self, step: int) -> Framework:
        """The public arguments and their links at a step.

        Parameters
        ----------
        step
            From 0 to `last_step`.

        Returns
        -------
        Framework
            As it then stood.

        Raises
        ------
        QuestionError
            If the run has no such step.
        """
        return rebuild.framework_of(rebuild.segment_at(self._archive, self._step(step)))

    @cached_frame
    def arguments(self) -> pd.DataFrame:
        """Per step and argument: the credal set's interval, the strength's, the scores and the ranks."""
        return self.table("arguments")

    @cached_frame
    def extensions(self) -> pd.DataFrame:
        """Per step, semantics and set: the bounds, their logarithms and the rank."""
        return self.table("extensions")

    @cached_frame
    def positions(self) -> pd.DataFrame:
        """Per step, semantics, dispute and position: the bounds, the share of the voters, and the rank by share."""
        return self.table("positions")

    @cached_frame
    def group_positions(self) -> pd.DataFrame:
        """The bounds and shares of positions within each group."""
        return self.table("group_positions")

    @cached_frame
    def group_arguments(self) -> pd.DataFrame:
        """The intervals of opinions and strengths within each group."""
        return self.table("group_arguments")

    @cached_frame
    def group_extensions(self) -> pd.DataFrame:
        """The bounds of sets within each group."""
        return self.table("group_extensions")

    @cached_frame
    def events(self) -> pd.DataFrame:
        """What happened at which step: the timeline's events, and the arguments put forward."""
        return self.table("events")

    @cached_frame
    def explanations(self) -> pd.DataFrame:
        """Per step: the O-contrasts of neighbours in the ranking, and the nearest T-contrasts."""
        return self.table("explanations")

    @cached_frame
    def answers(self) -> pd.DataFrame:
        """Per step: the answer to each of the scenario's `questions`."""
        return self.table("answers")

    @cached_frame
    def acceptance(self) -> pd.DataFrame:
        """Per step, semantics and argument: whether it is in some extension, and whether in all."""
        return at_every_step(self.table("acceptance"), self.last_step)

    @property
    def partial(self) -> list[str]:
        """The semantics of which, at some step, only a partial list of extensions was followed."""
        if not self.resolved.get("partial"):
            return []
        table = self.table("extensions", self.frameworks)
        return list(table["semantics"][table["partial"]].unique())

    @cached_frame
    def summary(self) -> pd.DataFrame:
        """One row of group measures per step."""
        return self.table("summary")

    @property
    def members(self) -> Mapping[str, frozenset[str]]:
        """The arguments in each extension and tracked set, by label."""
        return MappingProxyType(self._members)

    @cached_property
    def _members(self) -> dict[str, frozenset[str]]:
        table = self._archive.read("members")
        return dict(zip(table["extension"].to_pylist(), map(frozenset, table["members"].to_pylist()), strict=True))

    def table(self, name: str, steps: Iterable[int] | None = None, **among: Sequence[str]) -> pd.DataFrame:
        """Some rows of a table, read without holding the rest in memory.

        Parameters
        ----------
        name
            Such as "arguments" or "summary".
        steps
            By default, all.
        **among
            The values to keep in a column of text, as in `argument=["A", "B"]` or `argument="A"`.

        Returns
        -------
        pandas.DataFrame
            The matching rows, which may be none.

        Raises
        ------
        QuestionError
            If the run has no such table, or the table no such column.
        """
        empty = with_standard_errors(self._archive, self._archive.schema(name).empty_table())
        whole = pa.concat_tables([empty, *self.pieces(name, steps, **among)])
        frame: pd.DataFrame = whole.to_pandas(use_threads=False)
        return frame

    def pieces(self, name: str, steps: Iterable[int] | None = None, **among: Sequence[str]) -> Iterator[pa.Table]:
        """The rows of `table` as Arrow, a stretch of steps at a time.

        Parameters
        ----------
        name, steps, **among
            As for `table`.

        Yields
        ------
        pyarrow.Table
            The matching rows of one stretch.
        """
        for table in selected_pieces(self._archive, name, steps, among):
            yield with_standard_errors(self._archive, table)

    def arrow(self, name: str) -> pa.Table:
        """A whole table as Arrow.

        Parameters
        ----------
        name
            Such as "arguments" or "summary".

        Returns
        -------
        pyarrow.Table
            The rows of `table`, without the standard errors that it adds to estimated strengths.

        Raises
        ------
        QuestionError
            If the run has no such table.
        """
        pieces = selected_pieces(self._archive, name, None, {})
        return pa.concat_tables([self._archive.schema(name).empty_table(), *pieces])

    def opinions(self, step: int | None = None) -> pd.DataFrame:
        """Every agent's probability for every argument at a step.

        Parameters
        ----------
        step
            By default, the last.

        Returns
        -------
        pandas.DataFrame
            Agents x arguments, with NaN for no opinion.

        Raises
        ------
        QuestionError
            If the run has no such step, or did not keep its opinions.
        """
        step = self._step(step)
        framework = self.framework_at(step)
        names, credal = rebuild.opinions_at(self._archive, framework, step)
        agents = pd.Index(names.to_pandas(), name="agent")
        return pd.DataFrame(credal.T, agents, pd.Index(framework.arguments, name="argument"), copy=False)

    def ties(self, step: int | None = None) -> pd.DataFrame:
        """Who influenced whom in a step's revision.

        Parameters
        ----------
        step
            By default, the last. Step 0 has the network as it starts.

        Returns
        -------
        pandas.DataFrame
            With the columns `source`, `target` and `weight`, and a row for each direction. An agent's weight on
            itself is 1, unless a row ties it to itself.

        Raises
        ------
        QuestionError
            If the run has no such step, the ties are more than `limits.ties`, or they can no longer be known.
        """
        return tie_table(self._network_at(self._step(step)), self.resolved["limits"]["ties"])

    def _network_at(self, step: int) -> StepNetwork:
        return network_at(self._archive, self._scenario_without_code, step)

    @cached_property
    def _scenario_without_code(self) -> Scenario:
        with warnings.catch_warnings(action="ignore", category=CredalsimWarning):
            return scenario_without_code(self._archive)

    def density(self, arguments: Sequence[str] | None = None, most_steps: int | None = None) -> pd.DataFrame:
        """How many holders are in each hundredth of the scale, at the steps for which that is known.

        Parameters
        ----------
        arguments
            By default, all.
        most_steps
            Thin the steps evenly to this many.

        Returns
        -------
        pandas.DataFrame
            Indexed by argument and step. Each of the 100 columns is named after its lower edge.

        Raises
        ------
        QuestionError
            If the run never had one of the arguments.
        """
        return stored.densities(self._archive, self.frameworks, as_names(arguments), most_steps)

    def trajectories(self, arguments: Sequence[str] | None = None, most_steps: int | None = None) -> pd.DataFrame:
        """Each agent's opinions at the steps where they were kept.

        Parameters
        ----------
        arguments
            By default, all.
        most_steps
            Thin the steps evenly to this many.

        Returns
        -------
        pandas.DataFrame
            With the columns `step`, `argument`, `agent` and `opinion`, which is NaN for no opinion.

        Raises
        ------
        QuestionError
            If the run never had one of the arguments.
        """
        table: pd.DataFrame = pa.concat_tables(self.opinion_rows(arguments, most_steps)).sort_by("step").to_pandas()
        return table

    def opinion_rows(self, arguments: Sequence[str] | None = None, most_steps: int | None = None) -> Iterator[pa.Table]:
        """The rows of `trajectories` as Arrow, a piece at a time.

        Parameters
        ----------
        arguments
            By default, all.
        most_steps
            Thin the steps evenly to this many.

        Yields
        ------
        pyarrow.Table
            Some of one step's rows.
        """
        steps = stored.evenly(self.manifest.opinion_steps, most_steps)
        for kept in stored.kept_opinions(self._archive, self.frameworks, as_names(arguments), steps):
            yield from stored.as_rows(kept)

    def violations(self, step: int | None = None) -> pd.DataFrame:
        """Each agent and attack that break the rationality constraint at a step, after any repair.

        Parameters
        ----------
        step
            By default, the last.

        Returns
        -------
        pandas.DataFrame
            With the columns `agent`, `attacker`, `target`, `attacker_opinion` and `target_opinion`.

        Raises
        ------
        QuestionError
            If the run has no such step, or did not keep its opinions.
        """
        return violation_table(self.framework_at(self._step(step)), self.opinions(step))

    def ranking(self, step: int | None = None, top: int | None = None) -> pd.DataFrame:
        """A step's arguments, best first.

        Parameters
        ----------
        step
            By default, the last.
        top
            How many to give. By default, all.

        Returns
        -------
        pandas.DataFrame
            The columns of `arguments`, and how many others each `dominates` and is `unanimously_above`.
            The latter is missing if the step's opinions were not kept.

        Raises
        ------
        QuestionError
            If the run has no such step.
        """
        step = self._step(step)
        table = self.table("arguments", [step])
        order = np.lexsort((self.framework_at(step).id_order, table["rank"]))
        return with_order_counts(table, self._snapshot_for_orders(table, step, order[:top]), order[:top])

    def orders(self, step: int | None = None) -> pd.DataFrame:
        """Each pair of arguments in which the first dominates the second, or is unanimously above it.

        Parameters
        ----------
        step
            By default, the last.

        Returns
        -------
        pandas.DataFrame
            With the columns `argument` and `other`, and the flags `dominates` and `unanimously_above`.
            The latter is missing if the step's opinions were not kept.

        Raises
        ------
        QuestionError
            If the run has no such step.
        """
        step = self._step(step)
        table = self.table("arguments", [step])
        return ordered_pairs(table, self._snapshot_for_orders(table, step, np.arange(len(table))))

    def why(
        self,
        argument: str | int | None = None,
        *,
        extension: str | None = None,
        position: int | None = None,
        than: str | int | None = None,
        since: int | None = None,
        step: int | None = None,
        brief: bool = False,
    ) -> Explanation:
        """Explain an argument's place in the ranking, or an extension's bounds.

        Parameters
        ----------
        argument
            The argument to ask about, with one of `position`, `than` and `since`.
        extension
            In place of an argument, the label of a set. It may come with `than`.
        position
            Why is it at its rank, rather than at this one? This is the P-contrast.
        than
            Why is it ahead of, or behind, this other one? This is the O-contrast.
        since
            Why has its rank changed since this step? This is the T-contrast.
        step
            The step to ask about. By default, the last.
        brief
            Leave out the removals and the counterfactual, which take most of the time.

        Returns
        -------
        Explanation
            It prints as sentences.

        Raises
        ------
        QuestionError
            If the run has no such step, argument, set or position.
        """
        step = self._step(step)
        asked = read_question(argument=argument, extension=extension, position=position, than=than, since=since)
        results = rebuild.results_at(self._archive, step, self.members, None if brief else self._snapshot(step))
        if asked.since is None:
            return results.why(asked.argument, asked.extension, asked.position, asked.than)
        earlier_step = self._step(step - 1 if asked.since == "previous" else asked.since)
        earlier = rebuild.results_at(self._archive, earlier_step, {}, None)
        return results.why_since(asked.subject, rebuild.changes_since(self._archive, asked.subject, earlier, step))

    def save(self, out: str | PathLike[str], *, overwrite: bool = False) -> Run:
        """Write the run to a folder.

        Parameters
        ----------
        out
            A folder that is new or empty.
        overwrite
            Whether it may hold an earlier run, which is then replaced. Other files there are left alone.

        Returns
        -------
        Run
            The run as saved there.

        Raises
        ------
        StoreError
            If the folder is taken, or cannot be written.
        """
        folder = Path(out).expanduser()
        if isinstance(self._archive, FolderArchive) and folder.resolve() == self._archive.folder.resolve():
            raise StoreError(f"the run is already saved in {folder}")
        unwritten = {"complete": False, "parts": (), "opinion_steps": (), "format_version": FORMAT_VERSION}
        with destination(folder, overwrite) as place:
            saved = place.start(self._archive.scenario, self.manifest.model_copy(update=unwritten))
            self._archive.copy_into(saved)
            saved.update(complete=self.complete)
            place.publish()
        return Run(saved, folder)

    def _step(self, step: int | None) -> int:
        if step is None:
            return self.last_step
        if not isinstance(step, Integral) or not 0 <= step <= self.last_step:
            raise QuestionError(f"there is no step {step!r}: the run has steps 0 to {self.last_step}")
        return int(step)

    def _snapshot_for_orders(self, table: pd.DataFrame, step: int, rows: Ints) -> Snapshot | str:
        """Of a crowd's first agents where they are enough, since everyone's strengths take seconds to work out."""
        if step not in self._latest_snapshot and table["holders"].max() > 4 * FIRST_AGENTS:
            some = rebuild.snapshot_at(self._archive, step, FIRST_AGENTS)
            if isinstance(some, str) or settles_unanimity(table, some, rows):
                return some
        return self._snapshot(step)

    def _snapshot(self, step: int) -> Snapshot | str:
        if step not in self._latest_snapshot:
            self._latest_snapshot = {step: rebuild.snapshot_at(self._archive, step)}
        return self._latest_snapshot[step]
