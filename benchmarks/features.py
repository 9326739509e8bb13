"""Time and peak memory of every feature, through Python and the command line, at its usual size and ten times that."""

import json
import re
from collections.abc import Callable
from contextlib import chdir
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyreadstat

import credalsim
from measuring import of_call, of_command
from standard_job import standard_job
from variations import VARIATIONS

AGENTS, STEPS = 2000, 50
TINY = 0.05


class Use(NamedTuple):
    """A feature as a Python call, and as a command if there is one."""

    call: Callable
    command: list


class Inputs:
    """Each method prepares one use of a feature, at a multiple of its usual size."""

    def __init__(self, folder, seed):
        self.folder = folder
        self.seed = seed
        self.count = 0

    def file(self, ending, text=None):
        self.count += 1
        path = self.folder / f"input-{self.count}{ending}"
        if text is not None:
            path.write_text(text)
        return path

    def run_of(self, job):
        path = self.file(".json", json.dumps(job))
        return Use(lambda: credalsim.run(path, "out"), ["run", path])

    def varied(self, name, times):
        job = standard_job(int(AGENTS * times), STEPS, self.seed)
        return self.run_of(job | VARIATIONS[name](job))

    def more_arguments(self, times):
        arguments = max(20, int(500 * times))
        graph = {"kind": "random", "arguments": arguments, "attacks": arguments, "supports": arguments // 2}
        job = {key: value for key, value in standard_job(200, STEPS, self.seed).items() if key not in graph}
        return self.run_of(job | {"framework": graph})

    def more_steps(self, times):
        return self.run_of(standard_job(200, int(1000 * times), self.seed))

    @cache  # noqa: B019
    def saved(self, times):
        return credalsim.run(standard_job(int(AGENTS * times), 200, self.seed), self.file("")).path

    def of_saved(self, call, command, times):
        path = self.saved(times)
        return Use(lambda: call(credalsim.open_run(path)), command and [command[0], path, *command[1:]])

    def figure(self, kind, times):
        def draw(run):
            getattr(credalsim, f"plot_{kind}")(run).figure.savefig("figure.png")

        return self.of_saved(draw, ["plot", "--kind", kind], times)

    def evaluation(self, times):
        path = self.file(".json", json.dumps(standard_job(int(AGENTS * times), 0, self.seed)))
        return Use(lambda: credalsim.evaluate(path).violations(), ["evaluate", path])

    def opinions(self, ending, long, times):
        values = np.random.default_rng(self.seed).random((int(AGENTS * times), 50)).round(4)
        table = pd.DataFrame(values).add_prefix("a").rename_axis(index="agent", columns="argument")
        if long:
            table = table.stack().rename("opinion").to_frame()
        path = self.file(ending)
        if ending == ".sav":
            pyreadstat.write_sav(table.reset_index(), path)
        else:
            (table.to_excel if ending == ".xlsx" else table.to_csv)(path)
        return Use(lambda: credalsim.import_scenario(path, "s.yaml"), ["import", path])

    def survey_in_words(self, times):
        words = ["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree", "Don't know"]
        table = pd.DataFrame(np.random.default_rng(self.seed).choice(words, (int(AGENTS * times), 50)))
        path = self.file(".csv")
        table.add_prefix("Q").assign(Timestamp="1/5/2026 10:00:01").to_csv(path, index=False)
        return Use(lambda: credalsim.import_scenario(path, "s.yaml"), ["import", path])

    def what_if(self, times):
        path = self.file(".json", json.dumps(standard_job(int(AGENTS * times), STEPS, self.seed)))
        event = {"step": 10, "kind": "withdraw-argument", "argument": "a000"}
        command = ["what-if", path, "--event", json.dumps(event), "--replicates", 5]
        return Use(lambda: credalsim.what_if(path, events=[event], replicates=5), command)

    def influence(self, times):
        path = self.file(".json", json.dumps(standard_job(max(20, int(100 * times)), STEPS, self.seed)))
        command = ["influence", path, "a000", "--of", "arguments"]
        return Use(lambda: credalsim.influence(path, "a000", of="arguments"), command)

    def framework(self, ending, times):
        links = np.random.default_rng(self.seed).integers(1, 10_000 * times + 1, (int(100_000 * times), 2))
        path = self.file(ending)
        if ending == ".csv":
            pd.DataFrame(links, columns=["source", "target"]).to_csv(path, index=False)
        else:
            credalsim.write_framework(credalsim.Framework(range(1, links.max() + 1), links.tolist()), path)
        return Use(lambda: credalsim.read_framework(path), ["import", path])

    def solving(self, times):
        size = int(10_000 * times)
        links = np.random.default_rng(self.seed).integers(1, size + 1, (2 * size, 2))
        path = self.file(".af")
        credalsim.write_framework(credalsim.Framework(range(1, size + 1), links.tolist()), path)
        return Use(
            lambda: credalsim.read_framework(path).extensions("preferred").some(), ["solve", "-p", "SE-PR", "-f", path]
        )

    def plan(self, times):
        vary = {"rule.epsilon": [0.1, 0.2, 0.3, 0.4, 0.5], "rule.rate": [0.1, 0.3]}
        keys = {"scenario": standard_job(100, STEPS, self.seed), "vary": vary, "replicates": max(1, int(10 * times))}
        return self.file(".json", json.dumps(keys))

    def sweeping(self, times):
        path = self.plan(times)
        return Use(lambda: credalsim.sweep(path, "out"), ["sweep", path, "--out", "out"])

    def sweep_report(self, times):
        path = credalsim.sweep(self.plan(times), self.file("")).path
        return Use(lambda: credalsim.write_report(credalsim.open_sweep(path), "r.html"), ["report", path])

    def fitting(self, times):
        rng = np.random.default_rng(self.seed)
        panels, size, items = max(2, int(5 * times)), 6, 10
        before = rng.random((panels, size, items))
        after = (0.6 * before + 0.4 * before.mean(axis=1, keepdims=True) + rng.normal(0, 0.05, before.shape)).clip(0, 1)
        index = pd.MultiIndex.from_product([[1, 2], range(panels * size)], names=["round", "person"])
        table = pd.DataFrame(np.reshape([before, after], (-1, items)), index).add_prefix("Q").reset_index()
        path = self.file(".csv")
        table.assign(panel=table["person"] // size).to_csv(path, index=False)
        return Use(lambda: credalsim.fit(path), ["fit", path])

    def axioms(self, times):
        count = int(500 * times)
        return Use(lambda: credalsim.search_axioms(frameworks=count), ["axioms", "--frameworks", count])

    def features(self):
        of_saved = partial(partial, self.of_saved)
        return {
            **{name: partial(self.varied, name) for name in VARIATIONS},
            "500 arguments, for 200 agents": self.more_arguments,
            "1,000 steps, for 200 agents": self.more_steps,
            "evaluate": self.evaluation,
            "open a run, and read its tables": of_saved(
                lambda run: (run.arguments, run.explanations, run.opinions()), None
            ),
            "save a run again": of_saved(lambda run: run.save("copy"), None),
            "explain": of_saved(lambda run: run.why("a000", than="a001"), ["explain", "a000", "--than", "a001"]),
            **{f"plot: {kind}": partial(self.figure, kind) for kind in ("bounds", "opinions", "graph", "agents")},
            "report a run": of_saved(lambda run: credalsim.write_report(run, "r.html"), ["report"]),
            "export a run": of_saved(lambda run: credalsim.export(run, "out"), ["export", "--out", "out"]),
            "import 100,000 opinions: CSV": partial(self.opinions, ".csv", False),
            "import 100,000 opinions: long CSV": partial(self.opinions, ".csv", True),
            "import 100,000 opinions: xlsx": partial(self.opinions, ".xlsx", False),
            "import 100,000 opinions: SPSS": partial(self.opinions, ".sav", False),
            "import 100,000 opinions: in words": self.survey_in_words,
            **{
                f"read 100,000 links: {end}": partial(self.framework, end)
                for end in (".af", ".apx", ".csv", ".graphml")
            },
            "solve 10,000 arguments": self.solving,
            "what-if, on five seeds": self.what_if,
            "influence of 50 arguments, among 100 agents": self.influence,
            "sweep 100 runs": self.sweeping,
            "report that sweep": self.sweep_report,
            "fit 300 revisions": self.fitting,
            "axioms on 500 frameworks": self.axioms,
        }


def features(seed, only=""):
    """Yield a row for each feature whose name has the pattern `only`."""
    with TemporaryDirectory() as folder:
        for name, prepare in Inputs(Path(folder), seed).features().items():
            if re.search(only, name):
                warm_up(prepare(TINY).call)
                yield name, *cells(prepare)


def warm_up(call):
    """Here, so that the processes which measure start with the imports done and the compiled code loaded."""
    with TemporaryDirectory() as folder, chdir(folder):
        call()


def cells(prepare):
    """Yield a row's seconds and megabytes at both sizes, for the call and then for the command."""
    calls, commands = [], []
    for use in map(prepare, (1, 10)):
        calls.append(of_call(use.call))
        if use.command:
            commands.append(of_command(*use.command))
    for costs in (calls, commands):
        figures = [f"{cost.seconds:.2f}" for cost in costs] + [f"{cost.megabytes:,.0f}" for cost in costs]
        yield from figures or [""] * 4
