"""Replacing a saved run or an export, and two writers at once."""

import errno
import json
import subprocess
import sys

import pyarrow.parquet as pq
import pytest

import credalsim
from cases import SMALL_SCENARIO, assert_same_run, one_group
from credalsim.cli.saving import save_plot
from credalsim.io.disk import claimed
from credalsim.io.staging import DRAFT, OBSOLETE, READY

pytestmark = pytest.mark.slow

SEEDED = {**SMALL_SCENARIO, "seed": 1}
WITH_EVENTS = {**SEEDED, "events": [{"step": 2, "kind": "withdraw-argument", "argument": "b"}]}


@pytest.mark.parametrize("good_steps", [0, 3])
def test_a_mistake_in_a_rule_leaves_the_earlier_run(tmp_path, good_steps):
    credalsim.run(SEEDED, tmp_path)
    rule = lambda view: view.opinions if view.step <= good_steps else view.opinoins  # noqa: E731
    with pytest.raises(credalsim.CredalsimError, match=r"(?s)opinoins.*earlier run in .* is unchanged"):
        credalsim.run({**SEEDED, "rule": rule}, tmp_path, overwrite=True)
    assert_same_run(credalsim.open_run(tmp_path), credalsim.run(SEEDED))
    assert (tmp_path / DRAFT).exists() == bool(good_steps)
    if good_steps:
        with pytest.warns(credalsim.CredalsimWarning, match="incomplete"):
            assert credalsim.open_run(tmp_path / DRAFT).last_step == good_steps


def test_a_run_can_be_rerun_over_itself(tmp_path):
    expected = credalsim.run(one_group({"a": [0.1, 0.9]}, steps=2, rule="degroot"))
    expected.save(tmp_path)
    assert_same_run(credalsim.run(tmp_path, tmp_path, overwrite=True), expected)


@pytest.mark.parametrize("overwrite", [False, True])
def test_a_second_writer_is_refused(tmp_path, overwrite):
    steps = []

    def write_too(step):
        with pytest.raises(credalsim.StoreError, match="another run is writing"):
            credalsim.run("pagerank", tmp_path, overwrite=overwrite)
        steps.append(step)

    credalsim.run(SEEDED, tmp_path, on_step=write_too)
    assert len(steps) == 6
    assert_same_run(credalsim.open_run(tmp_path), credalsim.run(SEEDED))


def test_so_is_one_in_another_process_and_a_second_export(tmp_path):
    with claimed(tmp_path, "run"):
        command = [sys.executable, "-m", "credalsim", "run", "pagerank", "--out", tmp_path, "--overwrite"]
        done = subprocess.run(command, capture_output=True, text=True)
        with pytest.raises(credalsim.StoreError, match="another export is writing"):
            credalsim.export(credalsim.run(SEEDED), tmp_path)
    assert (done.returncode, done.stdout) == (2, "")
    assert "another run is writing" in done.stderr


def test_a_run_s_plot_is_not_saved_beside_the_run_that_replaced_it(tmp_path):
    first = credalsim.run(SEEDED, tmp_path)
    credalsim.run(WITH_EVENTS, tmp_path, overwrite=True)
    with pytest.raises(credalsim.StoreError, match="has just replaced this one"):
        save_plot(first, tmp_path)
    assert not list(tmp_path.glob("*.png"))


@pytest.mark.filterwarnings("ignore:.*flock")
def test_a_disk_that_has_no_locks_still_has_one_writer(tmp_path, monkeypatch):
    def unsupported(*_):
        raise OSError(errno.ENOSYS, "not implemented")

    monkeypatch.setattr(pytest.importorskip("fcntl"), "flock", unsupported)
    test_a_second_writer_is_refused(tmp_path, overwrite=True)


@pytest.mark.parametrize("files_that_fit", range(4))
def test_a_folder_can_be_used_again_after_a_full_disk_at_the_start(tmp_path, monkeypatch, files_that_fit):
    write_table, room = pq.write_table, iter(range(files_that_fit))
    scenario = one_group({"a": [0.1, 0.9]}, steps=2)

    def write_until_full(table, path, **options):
        if next(room, None) is None:
            raise OSError(errno.ENOSPC, "full")
        write_table(table, path, **options)

    with monkeypatch.context() as patch:
        patch.setattr(pq, "write_table", write_until_full)
        with pytest.raises(credalsim.StoreError, match="No space left"):
            credalsim.run(scenario, tmp_path / "run")
    assert not (tmp_path / "run").exists()
    assert credalsim.run(scenario, tmp_path / "run").complete


def test_a_folder_from_elsewhere_cannot_have_files_outside_it_deleted(tmp_path):
    credalsim.run(SEEDED, tmp_path / "run")
    (tmp_path / "mine.txt").write_text("mine")
    (tmp_path / "run" / READY).mkdir()
    (tmp_path / "run" / READY / OBSOLETE).write_text(json.dumps(["../mine.txt", str(tmp_path / "mine.txt")]))
    credalsim.run(SEEDED, tmp_path / "run", overwrite=True)
    assert (tmp_path / "mine.txt").read_text() == "mine"


def test_an_export_deletes_only_what_an_export_wrote(tmp_path):
    assert tmp_path / "events.csv" in credalsim.export(credalsim.run(WITH_EVENTS), tmp_path)
    (tmp_path / "answers.csv").write_text("who,answer\n")
    with pytest.warns(credalsim.CredalsimWarning, match="not part of this export.*: answers.csv"):
        written = credalsim.export(credalsim.run(SEEDED), tmp_path, overwrite=True)
    assert set(tmp_path.glob("*.csv")) == {*written, tmp_path / "answers.csv"}
    assert not (tmp_path / "events.csv").exists()
    assert (tmp_path / "answers.csv").read_text() == "who,answer\n"


def test_an_export_does_not_replace_the_user_s_own_file_of_the_same_name(tmp_path):
    (tmp_path / "events.csv").write_text("day,place\n")
    with pytest.raises(credalsim.StoreError, match=r"events\.csv is not as an export wrote it"):
        credalsim.export(credalsim.run(WITH_EVENTS), tmp_path, overwrite=True)
    assert {path.name: path.read_text() for path in tmp_path.glob("*.csv")} == {"events.csv": "day,place\n"}
