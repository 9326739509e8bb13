"""Workers on other machines, and runs that never end."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pandas as pd
import pytest

import credalsim
from cases import SMALL_SCENARIO
from credalsim.experiments.sweeps import pools

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore::credalsim.CredalsimWarning")]

PLAN = {"scenario": SMALL_SCENARIO, "vary": {"rule.rate": [0.1, 0.2]}, "replicates": 2, "seed": 1}
SPAWNING = f"""
import credalsim.experiments.sweeps.pools

credalsim.experiments.sweeps.pools.START_METHOD = "spawn"
if GUARD:
    credalsim.sweep({PLAN}, "out", workers=2)
"""


def spawn(folder, guard):
    (folder / "script.py").write_text(SPAWNING.replace("GUARD", guard))
    return subprocess.run([sys.executable, "script.py"], cwd=folder, capture_output=True, text=True)


def test_spawned_workers_give_the_same_rows(tmp_path):
    assert spawn(tmp_path, "__name__ == '__main__'").stderr == ""
    expected = credalsim.sweep(PLAN, tmp_path / "expected", workers=1).results
    pd.testing.assert_frame_equal(credalsim.open_sweep(tmp_path / "out").results, expected, check_exact=True)


def test_a_script_with_no_main_guard_gets_one_error_and_saves_nothing(tmp_path):
    errors = spawn(tmp_path, "True").stderr
    assert errors.count("Traceback") == 1
    assert 'if __name__ == "__main__"' in errors.splitlines()[-1]
    assert not (tmp_path / "out").exists()


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")
def test_on_linux_a_script_needs_no_guard(tmp_path):
    (tmp_path / "script.py").write_text(f"import mesa, credalsim; credalsim.sweep({PLAN}, 'out', workers=2)")
    subprocess.run([sys.executable, "script.py"], cwd=tmp_path, check=True)
    assert credalsim.open_sweep(tmp_path / "out").complete


def test_windows_gets_no_more_workers_than_it_allows(monkeypatch):
    monkeypatch.setattr(pools, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(pools.LocalPool, "_start", lambda pool: None)
    assert pools.LocalPool(128).workers == 61


STUCK = """
import re, time

def rule(view, stuck):
    {}
    return view.opinions
"""
WAYS = {
    "asleep": "time.sleep(600 * stuck)",
    "in a loop": "while stuck:\n        try: sum(range(100))\n        except Exception: pass",
    "holding Python's lock": "re.match('(a+)+b', 'a' * 60 * int(stuck))",
}


def stuck_plan(folder, way):
    (folder / "stuck.py").write_text(STUCK.format(WAYS[way]))
    scenario = {**SMALL_SCENARIO, "steps": 1, "rule": {"code": f"{folder / 'stuck.py'}:rule", "stuck": 0}}
    points = [{"rule.stuck": stuck, "trim": trim} for stuck, trim in ((0, 0), (1, 0), (0, 0.1), (0, 0.2))]
    return {"scenario": scenario, "points": points, "seconds_per_run": 0.5}


def assert_only_the_second_failed(sweep):
    assert sweep.results.status.tolist() == ["ok", "failed", "ok", "ok"]
    assert "`seconds_per_run`" in sweep.results.error[1]


@pytest.mark.parametrize("way", WAYS)
def test_a_stuck_run_is_a_failed_row(tmp_path, way):
    assert_only_the_second_failed(credalsim.sweep(stuck_plan(tmp_path, way), tmp_path / "out", workers=1))


def test_the_limit_holds_on_any_executor_and_in_a_dry_run(tmp_path):
    plan = stuck_plan(tmp_path, "in a loop")
    assert "longer than `seconds_per_run`" in str(credalsim.estimate_sweep(plan))
    with ThreadPoolExecutor(1) as executor:
        assert_only_the_second_failed(credalsim.sweep(plan, tmp_path / "out", executor=executor, workers=1))
