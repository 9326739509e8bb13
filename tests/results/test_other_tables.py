"""Per-step tables that are not among the standard ones."""

import json
import pickle

import pandas as pd
import pyarrow as pa
import pytest

import credalsim
from cases import SMALL_SCENARIO
from credalsim.io.manifest import Manifest
from credalsim.results.archive import MemoryArchive, Part

VOTES = pa.table({"step": [0, 1, 2, 3], "winner": ["a", "a", "b", "a"], "ballots": [[1], [2], [3], [4, 5]]})


def run_with(name, first=VOTES[:2], second=VOTES[2:]):
    plain = credalsim.run({**SMALL_SCENARIO, "steps": 3})
    archive = MemoryArchive(plain.scenario, Manifest(seed=plain.seed, complete=True))
    archive.append(Part(0, 1, {name: first} | {other: plain.arrow(other) for other in plain.manifest.tables}))
    archive.append(Part(2, 3, {name: second}))
    return credalsim.Run(archive)


@pytest.mark.parametrize("name", ["votes", "group_votes"])
def test_it_is_read_like_any_other(name, tmp_path):
    in_memory = run_with(name)
    saved = in_memory.save(tmp_path / "first")
    credalsim.open_run(tmp_path / "first").save(tmp_path / "second")
    opened = credalsim.open_run(tmp_path / "second")
    for run in (in_memory, saved, opened, pickle.loads(pickle.dumps(opened))):
        assert run.arrow(name).equals(VOTES)
        assert [len(piece) for piece in run.pieces(name)] == [2, 2]
        assert run.table(name, [1, 2, 3], winner=["a"])["step"].tolist() == [1, 3]
        pd.testing.assert_frame_equal(getattr(run, name), VOTES.to_pandas())
    with pytest.raises(credalsim.QuestionError, match=f"did you mean '{name}'"):
        opened.table(name[:-1])
    assert not hasattr(opened, name[:-1])


def test_one_without_rows_keeps_its_columns(tmp_path):
    run_with("votes", VOTES[:0], VOTES[:0]).save(tmp_path)
    assert credalsim.open_run(tmp_path).arrow("votes").equals(VOTES[:0])


@pytest.mark.parametrize(("name", "file"), [("votes", "votes.csv"), ("links", "logged_links.csv")])
def test_it_is_exported(name, file, tmp_path):
    assert credalsim.export(run_with(name), tmp_path)[tmp_path / file] == 4
    assert pd.read_csv(tmp_path / file).iloc[-1].tolist() == [3, "a", "[4, 5]"]
    assert "source" in pd.read_csv(tmp_path / "links.csv")


def test_overwriting_removes_its_files_and_no_others(tmp_path):
    run_with("votes").save(tmp_path)
    (tmp_path / "mine").mkdir()
    own = {tmp_path / "votes" / "notes.txt", tmp_path / "mine" / "part-000000.parquet"}
    for path in own:
        path.write_text("mine")
    assert not hasattr(credalsim.run(SMALL_SCENARIO, tmp_path, overwrite=True), "votes")
    assert {*tmp_path.glob("votes/*"), *tmp_path.glob("mine/*")} == own


@pytest.mark.parametrize("name", ["../other", "/other", "..", "*", "a\\b", "C:", ""])
def test_a_name_that_is_a_path_is_refused(name, tmp_path):
    with pytest.raises(ValueError, match="pattern"):
        run_with(name)
    run_with("votes").save(tmp_path)
    manifest = json.loads((tmp_path / "manifest.json").read_bytes())
    manifest["parts"][0]["rows"][name] = 1
    (tmp_path / "manifest.json").write_text(json.dumps(manifest))
    with pytest.raises(credalsim.StoreError, match="damaged"):
        credalsim.open_run(tmp_path)


def test_it_needs_a_step_and_the_same_columns_throughout():
    with pytest.raises(ValueError, match="no `step` column"):
        run_with("votes", first=VOTES.drop_columns("step"))
    with pytest.raises(ValueError, match="field names"):
        run_with("votes", second=VOTES.drop_columns("winner"))
