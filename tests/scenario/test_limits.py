"""Past a limit, the refusal comes before the memory or the time is taken."""

import json
import os
import subprocess
import sys
import zipfile

import openpyxl
import pytest

import credalsim
from cases import problems_of

START = "arguments: [a]\nagents: {all: {count: 2}}\n"
MANY = ", ".join(f"a{number}" for number in range(20_000))
# Each file gets 250 MB beyond what the libraries take, and the process gets 60 s of processor time for all.
UNDER_A_CAP = """
import json, resource, sys
import credalsim.scenario.sources, python_calamine
credalsim.load_scenario("diagnosis")
taken = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (taken + 250_000_000,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
said = {}
for name in sys.argv[1:]:
    try:
        credalsim.load_scenario(name)
    except credalsim.InputError as error:
        said[name] = str(error)
print(json.dumps(said))
"""


def laughs(levels, width):
    lines = (f"x{n}: &x{n} [{', '.join([f'*x{n - 1}'] * width)}]\n" for n in range(1, levels))
    return "x0: &x0 [lol]\n" + "".join(lines)


@pytest.mark.skipif(sys.platform != "linux", reason="caps memory as Linux does")
@pytest.mark.slow
def test_each_limit_under_a_cap_on_memory_and_time(tmp_path):
    with_table = f"arguments: [{MANY}]\nagents: {{all: {{opinions: %s}}}}\n"
    files = {
        "deep.yaml": ("[" * 1_000_000, "CREDALSIM_MAX_NESTING"),
        "deep-by-alias.yaml": (laughs(5000, 1), "CREDALSIM_MAX_NESTING"),
        "laughs.yaml": (laughs(12, 10), "CREDALSIM_MAX_ALIASED"),
        "long-text.yaml": (f"a: &a {'x' * 1_000_000}\nb: [{'*a, ' * 10_000}]", "CREDALSIM_MAX_ALIASED"),
        "deep.json": ('{"nodes": ' + "[" * 1_000_000, "nested too deeply"),
        "crowd.yaml": (START.replace("2", "1e12"), "`limits.opinions` raises"),
        "agents.yaml": (START.replace("2", "9e7"), "`limits.agents` raises"),
        "steps.yaml": (START + "steps: 1e15", "`limits.steps` raises"),
        "ties.yaml": (START.replace("2", "1e6") + "network: {kind: erdos-renyi, p: 0.5}", "`limits.ties` raises"),
        "generated.yaml": ("framework: {kind: tree, depth: 99}\nagents: {all: {count: 2}}", "CREDALSIM_MAX_DECLARED"),
        "declared.af": ("p af 2000000000", "CREDALSIM_MAX_DECLARED"),
        "inline.yaml": (with_table % f"{{{MANY}}}", "`limits.opinions` raises"),
        "sparse.yaml": (with_table % "long.txt", "`limits.opinions` raises"),
        "ragged.csv": (MANY + "\nx,1" * 20_000, "CREDALSIM_MAX_CELLS"),
        "huge.yaml": ("", "CREDALSIM_MAX_YAML_MB"),
        **dict.fromkeys(
            ["huge.csv", "huge.apx", "huge.json", "huge.graphml", "bomb.xlsx"], ("", "CREDALSIM_MAX_FILE_MB")
        ),
        "far.xlsx": ("", "CREDALSIM_MAX_CELLS"),
    }
    for name, (text, _) in files.items():
        with (tmp_path / name).open("w") as file:
            file.write(text)
            file.truncate(10**10 if name.startswith("huge") else None)
    (tmp_path / "long.txt").write_text("agent,argument,opinion\n" + "".join(f"p{n},a{n},1\n" for n in range(20_000)))
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["CA1000000"] = 1
    book.save(tmp_path / "far.xlsx")
    with zipfile.ZipFile(tmp_path / "bomb.xlsx", "w") as archive:
        archive.writestr("xl/sharedStrings.xml", "")
        archive.infolist()[0].file_size = 2_000_000_000

    # Otherwise Arrow and each new thread reserve addresses, which count against the cap though they are never used.
    environment = os.environ | {"MALLOC_ARENA_MAX": "1", "ARROW_DEFAULT_MEMORY_POOL": "system"}
    command = [sys.executable, "-c", UNDER_A_CAP, *files]
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    said = json.loads(done.stdout)
    assert {name: said.get(name) for name, (_, cure) in files.items() if cure not in said.get(name, "")} == {}


def test_a_limit_can_be_lowered_and_raised(tmp_path, monkeypatch):
    (path := tmp_path / "s.yaml").write_text("arguments: &all [a, b, c]\nagents: {all: {count: 2}}\ntrack: {t: *all}\n")
    monkeypatch.setenv("CREDALSIM_MAX_ALIASED", "3")
    assert "s.yaml:3:12: the aliases expand to more than 3 items" in problems_of(path)[0]
    monkeypatch.setenv("CREDALSIM_MAX_ALIASED", "4")
    assert credalsim.load_scenario(path, {"steps": 10**9, "limits.steps": 10**9}).tracked == {"t": {"a", "b", "c"}}
    (tmp_path / "ties.csv").write_text("from,to\nall-1,all-2\nall-2,all-2\n")
    assert "`limits.ties` raises" in problems_of(path, {"network.file": "ties.csv", "limits.ties": 1})[0]
    monkeypatch.setenv("CREDALSIM_MAX_ALIASED", "many")
    assert "expected a whole number" in problems_of(path)[0]


def test_several_mappings_merge_with_the_first_winning(tmp_path):
    groups = "  x: &x {count: 1}\n  y: &y {count: 2, zealots: true}\n  z: {<<: [*x, *y]}\n"
    (path := tmp_path / "s.yaml").write_text(f"arguments: [a]\nagents:\n{groups}")
    assert credalsim.load_scenario(path).to_dict()["agents"]["z"] == {"count": 1, "zealots": True}
