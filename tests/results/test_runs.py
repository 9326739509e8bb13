import errno
import json
import shutil
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow.parquet as pq
import pytest

import credalsim
from cases import SMALL_SCENARIO, TABLES, assert_same_run, quick_first
from credalsim.engine import recorder, thinning
from credalsim.io.manifest import FORMAT_VERSION
from credalsim.results import folder


@pytest.fixture
def small_parts(monkeypatch):
    monkeypatch.setattr(recorder, "ROWS_PER_PART", 300)


@pytest.fixture
def saved(tmp_path):
    credalsim.run("diagnosis", out=tmp_path / "run")
    return tmp_path / "run"


def assert_is_start_of_diagnosis(run):
    whole = credalsim.run("diagnosis")
    for name in ("arguments", "extensions", "explanations", "summary"):
        table = getattr(whole, name)
        pd.testing.assert_frame_equal(getattr(run, name), table[table.step <= run.last_step], check_exact=True)
    assert run.opinions().equals(whole.opinions(run.last_step))


@pytest.mark.usefixtures("small_parts")
def test_a_streamed_run_equals_one_in_memory(tmp_path):
    streamed, in_memory = credalsim.run("diagnosis", out=tmp_path / "a"), credalsim.run("diagnosis")
    assert len(streamed.manifest.parts) > 5
    for run in (streamed, credalsim.open_run(tmp_path / "a"), in_memory.save(tmp_path / "b")):
        assert run.complete
        assert_same_run(run, in_memory)
        assert str(run.why("A", since=3, step=40)) == str(in_memory.why("A", since=3, step=40))
    assert pd.read_parquet(tmp_path / "a" / "arguments").equals(in_memory.arguments)


def test_only_a_small_run_stays_in_memory_too(tmp_path, monkeypatch):
    small = credalsim.run("diagnosis", out=tmp_path / "small")
    monkeypatch.setattr(folder, "BYTES_IN_MEMORY", 50_000)
    large = credalsim.run("diagnosis", out=tmp_path / "large")
    shutil.rmtree(tmp_path)
    assert_same_run(small, credalsim.run("diagnosis"))
    with pytest.raises(credalsim.StoreError, match="missing"):
        large.table("summary")


def test_a_folder_named_like_a_bundled_scenario(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    credalsim.run(credalsim.load_scenario("diagnosis", {"steps": 2}), out="diagnosis")
    assert credalsim.load_scenario("./diagnosis").steps == 2
    with pytest.warns(credalsim.CredalsimWarning, match="bundled"):
        assert credalsim.load_scenario("diagnosis").steps == 70


def test_the_manifest_says_how_the_run_was_made(saved):
    manifest = json.loads((saved / "manifest.json").read_text())
    assert (manifest["format_version"], manifest["seed"], manifest["complete"]) == (3, 1, True)
    assert manifest["versions"]["numpy"] == np.__version__
    assert manifest["scenario"]["strength"] == {"kind": "bayes", "evidence": 2, "counter_evidence": 1}


def test_a_moved_run_reruns_bit_for_bit_after_its_inputs_are_gone(tmp_path):
    inputs = tmp_path / "inputs"
    inputs.mkdir()
    (inputs / "debate.apx").write_text("arg(step). arg(agent). arg(007). att(step,agent).")
    (inputs / "panel.csv").write_text(f"who,step,agent,007\nNA,{1 / 3},0.9,0.7\n01,0.8,0.6,1e-320\n")
    (inputs / "ties.csv").write_text("source,target,weight\nNA,01,0.3\n01,crowd-2,2\nNA,NA,0\n")
    (inputs / "s.yaml").write_text(
        "framework: {file: debate.apx}\nsupports: [[007, step, 0.5]]\n"
        "agents: {panel: {opinions: panel.csv, rule: {kind: friedkin-johnsen, stubbornness: 0.2}}, crowd: {count: 3}}\n"
        "network: {file: ties.csv, directed: true}\ntrack: {both: [007, step]}\n"
        "conditionals: {step: {likelihood: {panel: 0.9, crowd: 0.8}, otherwise: 0.1}}\nsteps: 5\n"
    )
    credalsim.run(inputs / "s.yaml", out=tmp_path / "first")
    shutil.rmtree(inputs)
    moved = (tmp_path / "first").rename(tmp_path / "moved")
    assert_same_run(credalsim.run(moved), credalsim.open_run(moved))
    assert_same_run(credalsim.run(credalsim.open_run(moved).scenario), credalsim.open_run(moved))


@pytest.mark.filterwarnings("ignore:a rerun may differ")
@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_a_run_in_each_format_opens_whole(version, tmp_path):
    run = credalsim.open_run(Path(__file__).with_name(f"format-{version}"))
    assert run.manifest.format_version == version
    assert run.acceptance[["step", "argument", "status"]].to_numpy().tolist() == [
        [0, "a", "sceptical"],
        [1, "a", "rejected"],
        [1, "b", "sceptical"],
    ]
    assert not run.extensions.partial.any()
    assert run.arguments.repairs.isna().all() if version == 1 else not run.arguments.repairs.any()
    assert run.why("a", since=0).events == [(1, run.events.description[0])]
    assert_same_run(credalsim.open_run(run.save(tmp_path / "copy").path), run)
    assert run.opinions(1).to_dict("list") == {"a": [0.5, 0.5], "b": [0.25, 0.25]}
    assert list(run.arguments.query("argument == 'a'").upper) == [0.75, 0.5]
    assert list(run.extensions.lower) == [0.25, 0.25]
    assert run.members == {"E1": {"a"}, "E2": {"b"}}
    assert list(run.group_arguments.group) == ["x", "y", "x", "x", "y", "y"]
    assert list(run.arguments.holders) == [2] * 3
    assert run.arguments.score.equals(run.arguments.strength_mean)
    assert run.arguments.believing.isna().all() if version < 3 else list(run.arguments.believing) == [0.5, 0, 0]
    assert "E1 has 1 member" in str(run.why(extension="E1", step=0))
    assert run.notes == []
    assert len(run.group_extensions) == 4
    assert list(run.summary.arguments) == [1, 2]
    assert list(run.events.kind) == ["add-argument"]
    reason = "better_located" if version < 3 else "stronger_on_average"
    assert list(run.explanations.reason) == [reason]
    assert run.why("b", than="a").reasons == [(reason, "a", "b")]
    assert credalsim.run(run.scenario).opinions().equals(run.opinions())


@pytest.mark.filterwarnings("ignore:a rerun may differ")
def test_a_run_saved_by_the_last_release_reruns_to_its_old_numbers(tmp_path):
    """It has attacks, a cycle of supports, and a set whose members are joined only through another argument."""
    folder = Path(__file__).with_name("saved-by-0.3.0")
    saved = credalsim.open_run(folder)
    for source in (folder, saved.scenario, saved.save(tmp_path / "copy").path):
        rerun = credalsim.run(source)
        for name in ("arguments", "extensions", "explanations", "summary"):
            old = pd.read_parquet(folder / name)
            for run in (saved, rerun):
                pd.testing.assert_frame_equal(getattr(run, name)[old.columns], old, check_exact=True)
        assert [s for s in rerun.why("a", than="b").sentences if "disputed" not in s] == saved.why(
            "a", than="b"
        ).sentences


def test_a_rerun_that_may_differ_says_so(tmp_path):
    model = credalsim.DeliberationModel("diagnosis")
    model.agents.set("opinion", {"A": 0})
    model.step()
    model.to_run().save(tmp_path / "run")
    with pytest.warns(credalsim.CredalsimWarning, match="changed from Python"):
        credalsim.load_scenario(tmp_path / "run")
    with pytest.warns(credalsim.CredalsimWarning, match="changed from Python"):
        credalsim.run(model.to_run().scenario)


def test_ctrl_c_keeps_every_step_done(tmp_path):
    def interrupt(step):
        if step == 7:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        credalsim.run(credalsim.load_scenario("diagnosis", {"keep_opinions": 5}), tmp_path, on_step=interrupt)
    with pytest.warns(credalsim.CredalsimWarning, match=r"incomplete, with steps 0 to 7 of 70 \(interrupted\)"):
        run = credalsim.open_run(tmp_path)
    assert not run.complete
    assert_is_start_of_diagnosis(run)


@pytest.mark.usefixtures("small_parts")
@pytest.mark.parametrize("files_that_fit", quick_first(range(18, 26), 2))
def test_a_full_disk_keeps_the_steps_written(tmp_path, monkeypatch, files_that_fit):
    write_table, room = pq.write_table, iter(range(files_that_fit))

    def write_until_full(table, path, **options):
        if next(room, None) is None:
            path.write_bytes(b"PAR1")
            raise OSError(errno.ENOSPC, "full")
        write_table(table, path, **options)

    monkeypatch.setattr(pq, "write_table", write_until_full)
    with pytest.raises(credalsim.StoreError, match="No space left"):
        credalsim.run("diagnosis", out=tmp_path)
    with pytest.warns(credalsim.CredalsimWarning, match="incomplete"):
        run = credalsim.open_run(tmp_path)
    assert 0 < run.last_step < 70
    assert_is_start_of_diagnosis(run)


def test_results_are_not_overwritten_unasked(saved):
    (saved / "notes.txt").write_text("mine")
    earlier = credalsim.open_run(saved)
    with pytest.raises(credalsim.StoreError, match="already holds a run"):
        credalsim.run("pagerank", out=saved)
    assert credalsim.open_run(saved).name == "diagnosis"

    credalsim.run("pagerank", out=saved, overwrite=True)
    assert_same_run(credalsim.open_run(saved), credalsim.run("pagerank"))
    assert (saved / "notes.txt").read_text() == "mine"
    with pytest.raises(credalsim.StoreError, match="replaced"):
        earlier.why("A", position=1, step=0)


def test_a_folder_that_is_no_run_is_never_overwritten(tmp_path):
    (tmp_path / "manifest.json").write_text("{}")
    with pytest.raises(credalsim.StoreError, match="holds no run"):
        credalsim.run("pagerank", out=tmp_path, overwrite=True)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda text: text.replace('"format_version": 3', '"format_version": 4'), "upgrade credalsim"),
        (lambda text: text[:100], "damaged"),
        (lambda text: text.replace('"rank_by"', '"rank"'), "damaged"),
        (lambda text: "[]", "not a run"),
    ],
)
def test_a_newer_or_damaged_manifest(saved, damage, cause):
    (saved / "manifest.json").write_text(damage((saved / "manifest.json").read_text()))
    with pytest.raises(credalsim.StoreError, match=cause):
        credalsim.open_run(saved)


@pytest.mark.parametrize("damage", [lambda data: data[:500], lambda data: data[:3000] + b"12345678" + data[3008:]])
def test_a_damaged_table_is_not_read(saved, damage):
    part = max((saved / "arguments").iterdir(), key=lambda path: path.stat().st_size)
    part.write_bytes(damage(part.read_bytes()))
    with pytest.raises(credalsim.StoreError, match="damaged"):
        credalsim.open_run(saved).table("arguments")


@pytest.mark.parametrize(
    ("keys", "kept"),
    [
        ({"steps": 9}, range(10)),
        ({"steps": 21}, [0, 3, 6, 9, 12, 15, 18, 21]),
        ({"steps": 11}, [0, 2, 4, 6, 8, 10, 11]),
        ({"steps": 11, "keep_opinions": "all"}, range(12)),
        ({"steps": 11, "keep_opinions": 5}, [0, 5, 10, 11]),
    ],
)
def test_opinions_are_thinned_past_a_million_values(keys, kept):
    run = credalsim.run({"arguments": range(100), "agents": {"all": {"count": 1000}}, **keys})
    assert run.manifest.opinion_steps == tuple(kept)
    if 1 not in kept:
        with pytest.raises(credalsim.QuestionError, match="keep_opinions"):
            run.opinions(1)


EARLY = {"arguments": list("abcdefghij"), "agents": {"all": {"count": 100}}, "steps": 100_000, "seed": 1}


@pytest.mark.parametrize("is_saved", [False, True])
def test_a_run_that_converges_early_keeps_every_step_that_fits(tmp_path, is_saved):
    keys = {**EARLY, "stop": {"tolerance": 1e-4}}
    run = credalsim.run(keys, tmp_path if is_saved else None)
    run = credalsim.open_run(tmp_path) if is_saved else run
    assert 30 < run.last_step < 1000
    assert run.trajectories().equals(credalsim.run({**keys, "keep_opinions": "all"}).trajectories())


@pytest.mark.parametrize("end", [5, 9, 30, 100])
def test_a_run_that_is_stopped_early_keeps_opinions_spread_within_the_budget(tmp_path, monkeypatch, end):
    monkeypatch.setattr(thinning, "VALUES_KEPT", 10_000)

    def interrupt(step):
        if step == end:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        credalsim.run(EARLY, tmp_path, on_step=interrupt)
    with pytest.warns(credalsim.CredalsimWarning, match="incomplete"):
        run = credalsim.open_run(tmp_path)
    kept, whole = run.manifest.opinion_steps, credalsim.run({**EARLY, "steps": end, "keep_opinions": "all"})
    assert (kept[0], kept[-1]) == (0, end)
    assert len(kept) == end + 1 if end < 10 else 5 < len(kept) <= 10
    assert np.diff(kept).max() <= max(1, end // 4)
    assert all(run.opinions(step).equals(whole.opinions(step)) for step in kept)


def test_editing_a_table_changes_nothing_in_the_run_or_the_sweep(tmp_path):
    run = credalsim.run({**SMALL_SCENARIO, "seed": 1})
    sweep = credalsim.sweep({"scenario": SMALL_SCENARIO, "vary": {"trim": [0, 0.2]}}, tmp_path, workers=1)
    readers = [partial(getattr, run, name) for name in TABLES]
    readers += [run.opinions, run.ranking, run.trajectories, lambda: sweep.results, lambda: sweep.points]
    for read in readers:
        before, frame = read().copy(), read()
        frame.iloc[:, 0] = 99
        frame["mine"] = 1
        del frame[frame.columns[0]]
        pd.testing.assert_frame_equal(read(), before)


def test_one_group_has_its_tables_as_arrow_too():
    run = credalsim.evaluate({"arguments": ["a"], "agents": {"jury": {"count": 2, "distribution": 0.25}}})
    rows = run.arrow("group_arguments").select(["group", "argument", "mean"]).to_pylist()
    assert rows == [{"group": "jury", "argument": "a", "mean": 0.25}]


def test_exporting_a_folder_says_to_open_it(tmp_path):
    with pytest.raises(credalsim.InputError, match="open_run"):
        credalsim.export(tmp_path / "run", tmp_path / "tables")
    assert not (tmp_path / "tables").exists()


def test_a_lone_name_is_not_taken_letter_by_letter():
    opinions = {"x": {"a": 0.1, "b": 0.2, "ab": 0.3}}
    run = credalsim.evaluate({"arguments": ["a", "b", "ab"], "agents": {"all": {"opinions": opinions}}})
    assert run.table("arguments", argument="ab")["mean"].tolist() == [0.3]
    assert run.table("group_arguments", argument="ab", group="all")["mean"].tolist() == [0.3]
    assert run.table("group_arguments", group="ball").empty
    assert run.trajectories("ab")["opinion"].tolist() == [0.3]
    assert run.density("ab").index.tolist() == [("ab", 0)]
