"""The same rows come out however a sweep is run, stopped or extended, and foreign results are kept out."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

import pandas as pd
import pytest

import credalsim
from cases import posix_only
from credalsim.cli import main
from credalsim.experiments.sweeps import dispatch, folder, resume

pytestmark = [pytest.mark.slow, posix_only, pytest.mark.filterwarnings("ignore::credalsim.CredalsimWarning")]

SCENARIO = """
framework: {file: debate.apx}
agents:
  panel: {opinions: inputs/panel.csv}
  crowd: {count: 12, rule: {code: "mine.py:nudge"}}
rule: {kind: stay-or-move, noise: 0.1}
steps: 3
"""
SWEEP = """
scenario: scenario.yaml
vary: {rule.noise: [0.05, 0.1, 0.2], agents.panel.opinions: [inputs/panel.csv, other.csv]}
replicates: 10
seed: 5
keep: {function: "mine.py:measure", trajectories: true}
"""
# While the file named by HOLD is there, the sweep cannot get past the second half of its points.
CODE = """
import os, pathlib, time

def nudge(view):
    return view.opinions * 0.9

def measure(run):
    while run.resolved["rule"]["noise"] == 0.2 and os.path.exists(os.environ.get("HOLD", "")):
        pathlib.Path(os.environ["HOLD"] + f"-{os.getpid()}").touch()
        time.sleep(0.02)
    return {"mean_a": run.opinions()["a"].mean()}
"""
FILES = {
    "scenario.yaml": SCENARIO,
    "sweep.yaml": SWEEP,
    "mine.py": CODE,
    "debate.apx": "arg(a). arg(b). att(a,b). att(b,a).",
    "inputs/panel.csv": "agent,a,b\nx,0.9,0.2\ny,0.3,0.8\n",
    "other.csv": "agent,a,b\nx,0.1,0.2\n",
}


def write_project(root):
    (root / "inputs").mkdir(parents=True)
    for name, text in FILES.items():
        (root / name).write_text(text)
    return root / "sweep.yaml"


@pytest.fixture
def file(tmp_path):
    return write_project(tmp_path / "project")


@pytest.fixture(scope="module")
def expected(tmp_path_factory):
    root = tmp_path_factory.mktemp("expected")
    found = credalsim.sweep(write_project(root), root / "out", workers=1)
    assert found.results.status.tolist() == ["ok"] * 60
    return found


def assert_same(found, expected):
    pd.testing.assert_frame_equal(found.results, expected.results, check_exact=True)
    for name in ("summary", "arguments"):
        pd.testing.assert_frame_equal(found.table(name), expected.table(name), check_exact=True)


def until(condition):
    deadline = time.monotonic() + 120
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return result


def held_workers(tmp_path):
    return [int(path.name.rpartition("-")[2]) for path in tmp_path.glob("hold-*")]


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True).stdout.strip()
    return bool(state) and not state.startswith("Z")


@pytest.fixture
def start(tmp_path):
    """Starts Python in a folder of its own, with the hold on."""
    (tmp_path / "hold").touch()
    with ExitStack() as stack:

        def start(name, *words):
            (tmp_path / name).mkdir()
            log = stack.enter_context((tmp_path / f"{name}.log").open("w"))
            options = {"env": {**os.environ, "HOLD": str(tmp_path / "hold")}, "start_new_session": True}
            process = subprocess.Popen(
                [sys.executable, *map(str, words)], cwd=tmp_path / name, stdout=log, stderr=log, **options
            )
            stack.callback(process.wait)
            stack.callback(process.kill)
            return process

        yield start


def test_two_workers_give_the_same_bits(file, tmp_path, expected, monkeypatch):
    monkeypatch.setattr(dispatch, "SMALL_JOB_BYTES", 0)
    monkeypatch.setattr(folder, "JOURNAL_BYTES", 100_000)
    assert_same(credalsim.sweep(file, tmp_path / "out", workers=2), expected)
    assert 1 < len(list((tmp_path / "out/results").iterdir())) < 30
    assert len(list(expected.path.rglob("*.parquet"))) == 6


@pytest.mark.parametrize(("stop", "status"), [("ctrl-c", 130), ("kill", -9)])
def test_the_same_command_resumes(file, tmp_path, expected, start, stop, status):
    out = tmp_path / "out"
    process = start("cli", "-m", "credalsim", "sweep", file, "--out", out, "--workers", "2")
    until(lambda: len(held_workers(tmp_path)) == 2)
    saved = until(lambda: len(credalsim.open_sweep(out).results))
    with pytest.raises(credalsim.StoreError, match="another sweep is writing"):
        credalsim.sweep(file, out)
    # A terminal sends Ctrl-C to the whole group; kill -9 hits only the one process.
    os.killpg(process.pid, signal.SIGINT) if stop == "ctrl-c" else process.kill()
    assert process.wait() == status
    until(lambda: not any(map(is_running, held_workers(tmp_path))))
    assert "Traceback" not in (tmp_path / "cli.log").read_text()
    for journal in out.glob("journal-*"):
        journal.write_bytes(journal.read_bytes() + journal.read_bytes()[:300])  # a write that was cut short
    partway = credalsim.open_sweep(out)
    assert not partway.complete
    assert credalsim.estimate_sweep(file, out).to_run == 60 - len(partway.results) <= 60 - saved
    assert_same(credalsim.sweep(file, out), expected)


def test_a_dask_cluster_that_loses_a_worker(file, tmp_path, expected, start):
    pytest.importorskip("distributed", reason="needs the `dask` extra")
    local = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"
    start("scheduler", "-m", "dask", "scheduler", "--port", "0", "--scheduler-file", "address.json", *local)
    address_file = tmp_path / "scheduler/address.json"
    until(lambda: address_file.exists() and address_file.read_text().endswith("}"))
    address = json.loads(address_file.read_text())["address"]
    workers = [start(name, "-m", "dask", "worker", address, "--nthreads", "1", "--no-nanny", *local) for name in "xy"]

    def on_progress(done, planned, cores):
        for name in FILES if done else ():
            (file.parent / name).unlink(missing_ok=True)  # so the workers can have only what was sent to them
        if (tmp_path / "hold").exists() and len(held_workers(tmp_path)) == 2:
            workers[0].kill()
            (tmp_path / "hold").unlink()

    assert_same(credalsim.sweep(file, tmp_path / "out", scheduler=address, on_progress=on_progress), expected)
    assert [worker.poll() for worker in workers] == [-9, None]


def test_a_scheduler_s_address_needs_a_port(file, tmp_path):
    with pytest.raises(credalsim.SweepError, match="address is like"):
        credalsim.sweep(file, tmp_path / "out", scheduler="127.0.0.1")


def test_a_killed_worker_loses_nothing(file, tmp_path, expected, monkeypatch):
    monkeypatch.setenv("HOLD", str(tmp_path / "hold"))
    (tmp_path / "hold").touch()

    def on_progress(*_):
        if (tmp_path / "hold").exists() and (pids := held_workers(tmp_path)):
            os.kill(pids[0], signal.SIGKILL)
            (tmp_path / "hold").unlink()

    assert_same(credalsim.sweep(file, tmp_path / "out", workers=2, on_progress=on_progress), expected)


DEADLY = """
import inspect, os

def measure(run):
    if run.resolved["rule"]["noise"] == 0.1 and len(run.opinions()) == 13:
        {}
        os._exit(9)
    return 1
"""
# The length of a message that never follows.
HALF_SENT = (
    "queue = next(f.frame.f_locals['result_queue'] for f in inspect.stack() if 'result_queue' in f.frame.f_locals); "
    "queue._wlock.acquire(); os.write(queue._writer.fileno(), bytes([0, 1, 0, 0]))"
)


@pytest.mark.parametrize("last_act", ["pass", HALF_SENT], ids=["at work", "while sending"])
def test_a_run_that_kills_its_worker_is_the_only_one_to_fail(file, tmp_path, last_act, capsys):
    file.with_name("deadly.py").write_text(DEADLY.format(last_act))
    file.write_text(SWEEP.replace("mine.py", "deadly.py").replace("replicates: 10", "replicates: 1"))
    with pytest.raises(SystemExit, match="1"):
        main(["sweep", str(file), "--out", str(tmp_path / "out"), "--workers", "2"])
    assert "1 failed with: the worker died" in capsys.readouterr().out
    assert credalsim.open_sweep(tmp_path / "out").results.status.tolist() == ["ok"] * 3 + ["failed"] + ["ok"] * 2


def test_failed_runs_are_run_again_only_on_request(file, tmp_path, monkeypatch):
    file.with_name("picky.py").write_text("import os\nmeasure = lambda run: float(os.environ['ANSWER'])")
    file.write_text("scenario: scenario.yaml\nkeep: {function: 'picky.py:measure'}")
    assert credalsim.sweep(file, tmp_path / "out").failed == 1
    monkeypatch.setenv("ANSWER", "7")
    assert credalsim.sweep(file, tmp_path / "out").failed == 1
    found = credalsim.sweep(file, tmp_path / "out", retry_failed=True)
    assert (found.failed, found.results.outcome.tolist()) == (0, [7])


def test_more_points_and_replicates_run_only_what_is_new(file, tmp_path, expected):
    file.write_text(SWEEP.replace("0.05, 0.1, 0.2", "20%, 0.10").replace("replicates: 10", "replicates: 4"))
    credalsim.sweep(file, tmp_path / "out")
    file.write_text(SWEEP.replace("seed: 5", ""))
    file.with_name("scenario.yaml").write_text(f"# A comment changes nothing.{SCENARIO}")
    assert_same(credalsim.sweep(file, tmp_path / "out"), expected)
    assert [len(pd.read_parquet(part)) for part in sorted((tmp_path / "out/results").iterdir())] == [16, 44]

    file.write_text(SWEEP.replace("0.05, 0.1, 0.2", "0.2"))
    narrower = credalsim.sweep(file, tmp_path / "out")
    assert narrower.results["rule.noise"].tolist() == [0.2] * 20 + [0.05] * 20 + [0.1] * 20


@pytest.mark.parametrize(
    ("name", "old", "new", "cause"),
    [
        ("scenario.yaml", "steps: 3", "steps: 4", "its scenario differs in steps"),
        ("inputs/panel.csv", "0.9", "0.8", "inputs/panel.csv changed"),
        ("debate.apx", "att(b,a).", "", "debate.apx changed"),
        ("mine.py", "* 0.9", "* 0.8", "mine.py changed"),
        ("sweep.yaml", "seed: 5", "seed: 6", "its seed is 5"),
        ("sweep.yaml", "trajectories: true", "trajectories: false", "`keep` differs"),
        ("sweep.yaml", "seed: 5", "set: {trim: 0.1}", "`set` differs"),
    ],
)
def test_other_results_are_refused(file, expected, name, old, new, cause):
    (file.parent / name).write_text(FILES[name].replace(old, new))
    before = {path: path.read_bytes() for path in expected.path.rglob("*") if path.is_file()}
    with pytest.raises(credalsim.StoreError, match=cause):
        credalsim.sweep(file, expected.path)
    assert before == {path: path.read_bytes() for path in expected.path.rglob("*") if path.is_file()}


def test_another_version_s_results_and_other_folders_are_refused(file, expected, monkeypatch):
    with pytest.raises(credalsim.StoreError, match="not empty and holds no sweep"):
        credalsim.sweep(file, file.parent)
    monkeypatch.setitem(resume.installed_versions(), "credalsim", "9.9")
    with pytest.raises(credalsim.StoreError, match=r"made with credalsim .* and this is 9\.9"):
        credalsim.sweep(file, expected.path)


def test_python_objects_that_differ_are_refused_too(tmp_path):
    def plan(belief, power):
        scenario = {"arguments": ["a"], "agents": {"all": {"opinions": pd.DataFrame({"a": [belief]})}}, "steps": 0}
        return {"scenario": scenario, "keep": {"function": lambda run: run.opinions()["a"].iloc[0] ** power}}

    for _ in range(2):
        assert credalsim.sweep(plan(0.5, 2), tmp_path).results.outcome.tolist() == [0.25]
    for other in (plan(0.4, 2), plan(0.5, 3)):
        with pytest.raises(credalsim.StoreError, match="cannot be mixed"):
            credalsim.sweep(other, tmp_path)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda out: (out / "results/part-000000.parquet").write_bytes(b"junk"), "damaged"),
        (lambda out: (out / "results/part-000000.parquet").rename(out / "results/part-000001.parquet"), "missing"),
        (lambda out: (out / "summary/part-000000.parquet").unlink(), "missing"),
        (lambda out: (out / "sweep.json").write_text('{"format": "credalsim-sweep", "format_version": 3}'), "upgrade"),
    ],
)
def test_a_damaged_or_newer_folder_says_so(expected, tmp_path, damage, cause):
    damage(Path(shutil.copytree(expected.path, tmp_path / "copy")))
    with pytest.raises(credalsim.StoreError, match=cause):
        credalsim.open_sweep(tmp_path / "copy").table("summary")
