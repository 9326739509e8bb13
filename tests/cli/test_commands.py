import json
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import credalsim
from cases import assert_same_run, posix_only


def test_run_saves_prints_and_explains(command):
    out, err = command("run", "diagnosis", "--set", "steps=5", "--set", "rule.rate=0.2")
    assert "step 5 of 5" in err
    assert all(word in out for word in ("By mean", "Status", "chickenpox", str(Path("runs/diagnosis"))))
    assert Path("runs/diagnosis/bounds.png").read_bytes().startswith(b"\x89PNG")
    run = credalsim.run(credalsim.load_scenario("diagnosis", {"steps": 5, "rule.rate": 0.2}))
    assert_same_run(credalsim.open_run("runs/diagnosis"), run)
    for key, value in {"position": 1, "than": "C", "since": 0}.items():
        out, _ = command("explain", "runs/diagnosis", "B", f"--{key}", str(value), "--step", "4")
        assert out == f"{run.why('B', step=4, **{key: value})}\n"


def test_a_second_run_takes_a_new_folder_and_a_saved_run_reruns(command):
    command("run", "pagerank")
    command("run", "runs/pagerank")
    assert_same_run(credalsim.open_run("runs/pagerank"), credalsim.open_run("runs/pagerank-2"))
    assert "already holds a run" in command("run", "pagerank", "--out", "runs/pagerank", status=2).err


def test_explain_an_extension(command):
    command("evaluate", "diagnosis", "--out", "now")
    out, _ = command("explain", "now", "--extension", "chickenpox")
    assert "chickenpox's lower bound is held down most by student-4's 0.1 for B" in out
    assert "held down" not in command("explain", "now", "--extension", "chickenpox", "--brief").out


def test_axioms_saves_counterexamples_that_it_can_check_again(command):
    out, _ = command("axioms", "--strength", "h-categoriser", "--frameworks", "40")
    assert re.search(r"soundness +prec +premise never held", out)
    out, _ = command("axioms", "runs/axioms-h-categoriser/counting-loca.yaml", "--out", "again")
    assert re.search(r"counting +loca +violated", out)
    assert "not empty" in command("axioms", "--out", "again", status=2).err
    assert "name one" in command("axioms", "--set", "trim=0.1", status=2).err


def test_sweep_estimates_runs_and_summarises(command):
    command("scenarios", "confidence")
    Path("confidence.yaml").write_text(Path("confidence.yaml").read_text().replace("replicates: 20", "replicates: 2"))
    assert "12 points x 2 replicates = 24 runs" in command("sweep", "confidence.yaml", "--dry-run", "--out", "out").out
    assert "--out" in command("sweep", "confidence.yaml", status=2).err
    assert not Path("out").exists()
    out, err = command("sweep", "confidence.yaml", "--out", "out", "--measure", "clusters")
    assert "run 24 of 24" in err
    assert re.search(r"0\.3 +200 +1 \+- 0", out)


def test_evaluate_prints_the_paper_s_analysis_and_writes_nothing(command):
    out, _ = command("evaluate", "diagnosis")
    assert all(text in out for text in ("[0.0117, 0.088]", "[0.7136, 0.9729]", "C -> A", "Isolated arguments: E"))
    assert list(Path().iterdir()) == []


def test_scenarios_lists_and_copies_without_overwriting(command):
    assert "pagerank" in command("scenarios").out
    command("scenarios", "diagnosis")
    assert credalsim.load_scenario("diagnosis.yaml").to_dict() == credalsim.load_scenario("diagnosis").to_dict()
    Path("diagnosis.yaml").write_text("mine")
    command("scenarios", "diagnosis", status=2)
    assert Path("diagnosis.yaml").read_text() == "mine"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["run", "diagnosys"], "did you mean 'diagnosis'"),
        (["run", "diagnosis", "--set", "rule.epsilon=0.3"], "unknown key 'epsilon'"),
        (["run", "diagnosis", "--set", "rationality=strict"], "step 0, agent student-1"),
        (["run", "diagnosis", "--set", "semantics=admissible", "--set", "limits.extensions=63"], "more than 63"),
        (["run", "diagnosis", "--steps", "3"], "--steps"),
        (["explain", "nowhere", "A", "--position", "1"], "no folder"),
        (["scenarios", "other"], "choose from citizens-assembly, diagnosis"),
    ],
)
def test_bad_input_exits_2_and_leaves_nothing(command, arguments, cause):
    out, err = command(*arguments, status=2)
    assert (out, list(Path().glob("runs/*"))) == ("", [])
    assert cause in err


@pytest.mark.slow
def test_a_rule_from_the_user_s_own_file(tmp_path):
    (tmp_path / "mine.py").write_text("def halve(view, by):\n    return view.opinions / by\n")
    (tmp_path / "s.yaml").write_text(
        "arguments: [a]\nagents: {all: {opinions: [[0.8]]}}\nrule: {code: mine.py:halve, by: 4}\nsteps: 2\n"
    )
    installed = Path(sys.executable).with_name("credalsim")
    subprocess.run([installed, "run", "s.yaml", "--set", "rule.by=2"], cwd=tmp_path, check=True, capture_output=True)
    assert credalsim.open_run(tmp_path / "runs" / "s").opinions().a.iloc[0] == 0.2


@pytest.mark.slow
def test_a_file_that_a_custom_rule_leaves_open_is_written_at_exit(tmp_path):
    (tmp_path / "mine.py").write_text(
        "class Notes:\n    file = open('notes.txt', 'w')\n"
        "def noting(view):\n    Notes.file.write('step ')\n    return view.opinions\n"
    )
    (tmp_path / "s.yaml").write_text(
        "arguments: [a]\nagents: {all: {count: 2}}\nrule: {code: mine.py:noting}\nsteps: 2"
    )
    subprocess.run([sys.executable, "-m", "credalsim", "run", "s.yaml"], cwd=tmp_path, check=True, capture_output=True)
    assert (tmp_path / "notes.txt").read_text() == "step step "


def test_users_text_stays_text(command):
    Path("s.yaml").write_text(
        'name: ../../$x_{\narguments: {"[/red]": "$x_{ :smile: \\e[2J", _李: "[bold]b"}\nagents: {all: {count: 2}}',
        encoding="utf-8",
    )
    out, _ = command("run", "s.yaml")
    assert all(text in out for text in ("[/red]", "$x_{ :smile:", "[bold]b"))
    assert "\x1b" not in out
    assert Path("runs/x_/bounds.png").exists()


@posix_only
@pytest.mark.parametrize(("name", "status"), [("SIGINT", 130), ("SIGKILL", -9)])
@pytest.mark.slow
def test_a_stopped_process_leaves_an_incomplete_run(tmp_path, name, status):
    arguments = [sys.executable, "-m", "credalsim", "run", "diagnosis", "--set", "steps=1e7", "--out", tmp_path]
    with subprocess.Popen(
        arguments, stderr=subprocess.PIPE, text=True, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    ) as process:
        try:
            next(line for line in process.stderr if line.startswith("step "))
            process.send_signal(getattr(signal, name))
            assert "Traceback" not in process.communicate(timeout=60)[1]
        finally:
            process.kill()
    assert process.returncode == status
    with pytest.warns(credalsim.CredalsimWarning, match="incomplete"):
        run = credalsim.open_run(tmp_path)
    assert run.arguments.equals(credalsim.run(credalsim.load_scenario("diagnosis", {"steps": run.last_step})).arguments)


def test_help_imports_nothing_heavy():
    check = "import sys, credalsim.cli; print({'mesa', 'numba', 'numpy', 'pandas'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", check], text=True).strip() == "set()"


def test_a_crowd_s_summary(command):
    votes = {"14": [0.85] * 9 + [0.15], "2": [0.85] + [None] * 9}
    agents = {f"p{row}": {name: own[row] for name, own in votes.items()} for row in range(10)}
    texts = {"14": "The border matters " * 6, "2": "Nobody saw this"}
    scenario = {"arguments": texts, "agents": {"all": {"opinions": agents}}, "coalition": 0.5, "notes": ["Mind this."]}
    Path("crowd.json").write_text(json.dumps(scenario))
    shown = command("run", "crowd.json", "--set", "steps=1", "--set", "rule=fixed").out
    assert "Mind this.\nAt the end, agents hold 11 of 20 possible opinions (55.0%)" in shown
    assert "Rule: fixed." in shown
    assert re.search(r"1 +14 +0.7800 +0.7800 +10 +90% -> 90% The border matters", shown)
    assert re.search(r"50% coalition bounds\nId +Opinions +PREC +LOCA +COMB.*\n.*\n14 \[0.7100, 0.8500\] 0.8600", shown)
    assert not re.search("extension|rational|Status", shown, re.IGNORECASE)


@pytest.mark.slow
def test_a_warm_run_does_not_import_the_compiler():
    heavy = {"numba.np.arraymath"}
    check = f"import sys, credalsim; credalsim.run('diagnosis'); print({heavy} & set(sys.modules))"
    _, warm = (subprocess.check_output([sys.executable, "-c", check], text=True) for _ in range(2))
    assert warm.strip() == "set()"
