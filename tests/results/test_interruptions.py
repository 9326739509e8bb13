"""Wherever a run, an export or a sweep is stopped over earlier results, something whole is left."""

import errno
import os
import random
import shutil
import stat
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import pandas as pd
import pytest

import credalsim
from cases import SMALL_SCENARIO, TABLES, posix_only
from credalsim.engine import recorder
from credalsim.io.disk import LOCK
from credalsim.io.staging import READY, current

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore::credalsim.CredalsimWarning")]

OLD = {**SMALL_SCENARIO, "seed": 1, "questions": [{"argument": "a", "position": 1}]}
NEW = {**SMALL_SCENARIO, "seed": 2, "steps": 4, "events": [{"step": 2, "kind": "withdraw-argument", "argument": "b"}]}
CHANGES = ("replace", "rename", "unlink", "mkdir", "rmdir", "fsync")
MINE = "notes.csv"


@contextmanager
def before_each_change(hook):
    """Call the hook with the name and the arguments of each call that changes the disk."""
    in_hook = False

    def hooked(name, call):
        def change(*arguments, **options):
            nonlocal in_hook
            if not in_hook:
                in_hook = True
                try:
                    hook(name, *arguments)
                finally:
                    in_hook = False
            return call(*arguments, **options)

        return change

    with pytest.MonkeyPatch.context() as patch:
        for name in CHANGES:
            patch.setattr(os, name, hooked(name, getattr(os, name)))
        yield


def copy_of(folder, to):
    return Path(shutil.copytree(folder, to, ignore=shutil.ignore_patterns(LOCK)))


def same(tables, others):
    return len(tables) == len(others) and all(map(pd.DataFrame.equals, tables, others, strict=True))


class Runs:
    def __init__(self):
        self.old, self.new = (self.tables(credalsim.run(keys)) for keys in (OLD, NEW))

    def tables(self, run):
        assert run.complete
        assert run.scenario.seed == run.seed
        return [*(getattr(run, name) for name in TABLES), run.trajectories()]

    def write(self, folder, is_new):
        credalsim.run(NEW if is_new else OLD, folder, overwrite=True)

    def state(self, folder, was_killed):
        found = self.tables(credalsim.open_run(folder))
        assert same(found, self.old) or same(found, self.new)
        return "old" if same(found, self.old) else "new"


class Exports:
    def __init__(self, tmp_path):
        self.runs = [credalsim.run(keys) for keys in (OLD, NEW)]
        self.old, self.new = (
            {path.name: path.read_bytes() for path in credalsim.export(run, tmp_path / f"clean-{run.seed}")}
            for run in self.runs
        )
        assert self.old.keys() - self.new.keys() == {"answers.csv"}
        assert self.new.keys() - self.old.keys() == {"events.csv"}

    def write(self, folder, is_new):
        credalsim.export(self.runs[is_new], folder, overwrite=True)

    def state(self, folder, was_killed):
        found = {path.name: path.read_bytes() for path in folder.glob("*.csv") if path.name != MINE}
        if was_killed and (folder / READY).exists():
            # No system renames several files at once. What is in sight is one export's, and all the new ones are there.
            assert found.items() <= self.old.items() or found.items() <= self.new.items()
            found = {name: current(folder, name).read_bytes() for name in self.new}
        assert found in (self.old, self.new)
        return "old" if found == self.old else "new"


class Sweeps:
    def __init__(self, tmp_path):
        self.new = self.write(tmp_path / "clean", True)

    def write(self, folder, is_new):
        vary = {"rule.rate": [0.1, 0.2, 0.3] if is_new else [0.2]}
        plan = {"scenario": OLD, "vary": vary, "replicates": 2, "keep": "trajectories"}
        with ThreadPoolExecutor(1) as executor:
            return credalsim.sweep(plan, folder, executor=executor, workers=1)

    def rows(self, sweep):
        table = sweep.table("summary")
        return set(table.drop(columns="point").astype(str).itertuples(index=False))

    def state(self, folder, was_killed):
        found = credalsim.open_sweep(folder)
        assert (found.results["rule.rate"] == 0.2).sum() == 2
        assert self.rows(found) <= self.rows(self.new)
        assert len(found.table("summary")) == 7 * len(found.results)
        return "new" if len(found.results) == 6 else "old"


@pytest.fixture(params=["run", "export", "sweep"])
def kind(request, tmp_path, monkeypatch):
    monkeypatch.setattr(recorder, "ROWS_PER_PART", 60)
    return Runs() if request.param == "run" else {"export": Exports, "sweep": Sweeps}[request.param](tmp_path)


@pytest.fixture
def earlier(kind, tmp_path):
    kind.write(tmp_path / "earlier", False)
    (tmp_path / "earlier" / MINE).write_text("mine")
    return tmp_path / "earlier"


def assert_goes_on(kind, folder):
    kind.write(folder, True)
    assert kind.state(folder, was_killed=False) == "new"
    assert (folder / MINE).read_text() == "mine"
    assert {path.name for path in folder.glob(".*")} <= {LOCK, ".credalsim-export.json"}


def test_a_kill_at_any_point(kind, earlier, tmp_path):
    """A copy of the folder, taken in the middle, is what a kill would leave."""
    copies = []

    def take_copy(name, *_):
        if name != "fsync":
            copies.append(copy_of(earlier, tmp_path / str(len(copies))))

    with before_each_change(take_copy):
        kind.write(earlier, True)
    states = [kind.state(copy, was_killed=True) for copy in copies]
    assert states == ["old"] * states.count("old") + ["new"] * states.count("new")
    assert set(states) == {"old", "new"}
    for copy in random.Random(1).sample(copies, 8):
        assert_goes_on(kind, copy)


@pytest.mark.parametrize("error", [KeyboardInterrupt(), OSError(errno.ENOSPC, "full")], ids=["ctrl-c", "full disk"])
def test_an_error_at_seeded_points(kind, earlier, tmp_path, error):
    calls = []
    folder = copy_of(earlier, tmp_path / "counted")
    with before_each_change(lambda *call: calls.append(call)):
        kind.write(folder, True)
    states = set()
    for point in random.Random(str(error)).sample(range(len(calls)), 20):
        folder, left = copy_of(earlier, tmp_path / str(point)), iter(range(point, -len(calls), -1))

        def fail(*_, left=left):
            if next(left, None) == 0:
                raise error

        try:
            with before_each_change(fail):
                kind.write(folder, True)
        except KeyboardInterrupt, credalsim.StoreError:
            states.add(kind.state(folder, was_killed=False))
        assert_goes_on(kind, folder)
    assert states == {"old", "new"}


@posix_only
def test_files_are_synced_before_they_count_or_replace_anything(kind, earlier):
    synced, renamed_into = set(), set()

    def check(name, target, *others):
        if name == "fsync":
            status = os.fstat(target)
            synced.add((status.st_ino, status.st_mtime_ns))
            if stat.S_ISDIR(status.st_mode):
                renamed_into.discard(status.st_ino)
        elif name in ("replace", "rename"):
            for path in [Path(target), *Path(target).rglob("*")]:
                assert path.is_dir() or (path.stat().st_ino, path.stat().st_mtime_ns) in synced
            renamed_into.add(Path(others[0]).parent.stat().st_ino)
        elif name == "unlink" and Path(target).is_file():
            assert not renamed_into

    with before_each_change(check):
        kind.write(earlier, True)
    assert synced
    assert not renamed_into
