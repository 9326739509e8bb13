import signal
import subprocess
import sys
from decimal import Decimal
from pathlib import Path

import pytest

import credalsim
import twins
from cases import posix_only
from credalsim.cli import main
from credalsim.cli.solving import SEMANTICS
from graphs import generate

# An even cycle, an odd one and a self-attack.
ARGUMENTS = list("1234567")
ATTACKS = [tuple(pair) for pair in ("12", "21", "23", "34", "45", "53", "66", "17", "27", "76")]
SOLVE = [sys.executable, "-m", "credalsim", "solve"]


def write_af(path, size, attacks):
    Path(path).write_text("".join([f"p af {size}\n", *(f"{a} {b}\n" for a, b in attacks)]))
    return str(path)


def hard_file(folder, size, degree):
    _, attacks = generate("random_attacks", size, degree, seed=1)
    return write_af(folder / "hard.af", size, [(int(a[1:]) + 1, int(b[1:]) + 1) for a, b in attacks])


def line(members):
    return " ".join(["w", *sorted(members)])


@pytest.mark.parametrize("code", SEMANTICS)
def test_each_task_prints_what_brute_force_finds(command, code):
    file = write_af("debate.af", len(ARGUMENTS), ATTACKS)
    expected = twins.extensions(ARGUMENTS, ATTACKS)[SEMANTICS[code]]

    def ask(question, *more):
        return command("solve", "-p", f"{question}-{code}", "-f", file, *more).out.splitlines()

    assert sorted(ask("EE")) == sorted(map(line, expected))
    assert ask("CE") == [str(len(expected))]
    assert ask("SE") in ([[line(s)] for s in expected] or [["NO"]])
    for a in ARGUMENTS:
        assert ask("DC", "-a", a) in ([["YES", line(s)] for s in expected if a in s] or [["NO"]])
        assert ask("DS", "-a", a) in ([["NO", line(s)] for s in expected if a not in s] or [["YES"]])


def test_the_name_and_the_problems(command):
    assert command("solve").out == f"credalsim {credalsim.__version__}\n"
    listed = command("solve", "--problems").out
    assert listed.startswith("[DC-CO,DS-CO,")
    assert len(set(listed.strip("[]\n").split(","))) == 45


def test_a_file_as_people_save_it_with_any_name(command):
    Path("instance").write_bytes(b"\xef\xbb\xbf# note\r\n\r\n  p af 11 \r\n2\t1 # why\r\n\r\n 3  2\r\n")
    assert command("solve", "-p", "se-gr", "-f", "instance").out == "w 1 3 4 5 6 7 8 9 10 11\n"


def test_a_count_of_any_length(command):
    pairs = [(2 * n + 1 + side, 2 * n + 2 - side) for n in range(10_000) for side in (0, 1)]
    assert Decimal(command("solve", "-p", "CE-CO", "-f", write_af("pairs.af", 20_000, pairs)).out) == 3**10_000


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("-p DC-CO -f a.af", "needs an argument"),
        ("-p SE-CO -f a.af -a 1", "takes no -a"),
        ("-p DC-XX -f a.af -a 1", "unknown task"),
        ("-p DC-CO -f a.af -a 9", "unknown argument '9'"),
        ("-p SE-CO", "both a task and a file"),
        ("-p SE-CO -f bad.af", "bad.af:3"),
        ("-p SE-CO -f bad.apx", "bad.apx:2: unknown argument 'zed'"),
        ("-p SE-CO -f none.af", "cannot be read"),
    ],
)
def test_bad_input_names_its_cause(command, arguments, message):
    write_af("a.af", 2, [(1, 2)])
    write_af("bad.af", 2, [(1, 2), (1, 3)])
    Path("bad.apx").write_text("arg(a).\natt(a,zed).")
    out, err = command("solve", *arguments.split(), status=2)
    assert message in err
    assert not out


def test_a_long_solve_shows_progress_and_obeys_its_limit(command, tmp_path, monkeypatch):
    monkeypatch.setattr("credalsim.deadline.FIRST_REPORT", 0)
    out, err = command("solve", "-p", "CE-ST", "-f", hard_file(tmp_path, 900, 20), "--time-limit", "0.3", status=124)
    assert "Still at the search for stable extensions" in err
    assert "time limit of 0.3 s" in err
    assert not out


@posix_only
@pytest.mark.parametrize(("size", "degree"), [(900, 100), (4200, 10)], ids=["bit sets", "clauses"])
@pytest.mark.slow
def test_ctrl_c_stops_a_solve(tmp_path, size, degree):
    words = [*SOLVE, "-p", "CE-ST", "-f", hard_file(tmp_path, size, degree), "--time-limit", "60"]
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        next(text for text in process.stderr if text.startswith("Still"))
        process.send_signal(signal.SIGINT)
        assert process.communicate() == ("", "Interrupted.\n")
    assert process.returncode == 130


def test_it_imports_neither_mesa_nor_pandas(tmp_path):
    cycle = write_af(tmp_path / "cycle.af", 12, [(n + 1, (n + 1) % 12 + 1) for n in range(12)])
    result = subprocess.run(
        [sys.executable, "-X", "importtime", *SOLVE[1:], "-p", "CE-PR", "-f", cycle], capture_output=True, text=True
    )
    imported = {text.rpartition("|")[2].strip() for text in result.stderr.splitlines()}
    assert result.stdout == "2\n"
    assert "credalsim.argumentation.extensions.bitset" in imported
    assert not imported & {"mesa", "pandas", "matplotlib"}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("apx", "arg(1).\narg(2).\natt(1,2).\n"),
        ("TGF", "1\n2\n#\n1 2\n"),
        ("af", "p af 2\n1 2"),
        ("i23", "p af 2\n1 2"),
    ],
)
def test_the_format_option_outranks_the_ending(command, name, text):
    for file in ("debate", "debate.csv", "debate.tgf"):
        Path(file).write_text(text)
        assert command("solve", "-p", "SE-PR", "-fo", name, "-f", file).out == "w 1\n"


def test_the_formats_are_listed_and_no_other_is_taken(command, capsys):
    assert command("solve", "--formats").out == "[apx,tgf,af,i23,bag]\n"
    with pytest.raises(SystemExit):
        main(["solve", "-p", "SE-PR", "-f", "debate.af", "-fo", "cnf"])
    assert "--formats lists them" in capsys.readouterr().err
