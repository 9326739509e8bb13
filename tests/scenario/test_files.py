"""Opinion tables, tie tables and framework files."""

import random
from contextlib import suppress

import pytest

import credalsim
from cases import problems_of

CLEAN = "agent,A,B\nNA,0.75,0.2\n007,1,0\nZoë 李,0.5,0.07\n"


@pytest.fixture
def with_opinions(tmp_path):
    def scenario(text, encoding="utf-8"):
        (tmp_path / "panel.csv").write_bytes(text.encode(encoding))
        return {"arguments": ["A", "B"], "agents": {"panel": {"opinions": tmp_path / "panel.csv"}}}

    return scenario


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " , "),
        "sep=;\n" + CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace("0.75", "75%").replace("0.07", '"7,0 %"'),
        CLEAN.replace("agent,A,B", ",a,b"),
        CLEAN.replace("ë", "e\N{COMBINING DIAERESIS}"),
        "Round 1, panel A\n\n" + CLEAN.replace("\n", ",,\n,,,,\n"),
        "B,Name,,A\n0.2,NA,,0.75\n0,007,,1\n0.07,Zoë 李,,0.5",
    ],
)
def test_a_table_as_people_save_it(with_opinions, text, encoding):
    assert credalsim.evaluate(with_opinions(text, encoding)).opinions().to_dict("index") == {
        "NA": {"A": 0.75, "B": 0.2},
        "007": {"A": 1, "B": 0},
        "Zoë 李": {"A": 0.5, "B": 0.07},
    }


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (CLEAN.replace("0.75", "75"), ":2, agent NA, column A: 75 is outside [0, 1]; state the `scale`"),
        (CLEAN.replace("0.75", ""), ":2, agent NA, column A: the opinion is missing"),
        (CLEAN.replace("0.75", "nan"), ":2, agent NA, column A: the opinion is missing; say what to do"),
        (CLEAN.replace("0.75", "0_1"), ":2, agent NA, column A: expected a number"),
        (CLEAN.replace(",0.07", ""), ":4, agent Zoë 李, column B: the opinion is missing"),
        (CLEAN.replace("0.75", "0,75"), ":2: the row has more cells"),
        (CLEAN.replace("007", "NA"), ":3: the agent 'NA' is repeated"),
        (CLEAN.replace("007", ""), ":3: expected a name"),
        (CLEAN.replace(",B", ",C"), ":1, column 3: unknown argument 'C'"),
        ("agent,A\nx,0.5", "the opinions on B are missing"),
        ("agent,A,B,B\nx,0,0,1", "more than one column for B"),
        ("x,0.1,0.2\n" + CLEAN, ":1: this looks like data, but it is above the header"),
        ("agent,A,B\n", "no agents"),
        ("", "empty"),
    ],
)
def test_a_faulty_table(with_opinions, text, cause):
    problem = problems_of(with_opinions(text))[0]
    assert "panel.csv" in problem
    assert cause in problem


def test_a_table_on_the_wrong_scale_is_reported_in_brief(with_opinions):
    problems = problems_of(with_opinions("agent,A,B\n" + "".join(f"p{n},40,60\n" for n in range(1000))))
    assert len(problems) == 1
    assert "In all, 2,000 cells in A, B hold 40, 60" in problems[0]


class TestTies:
    def scenario(self, tmp_path, text, **network):
        (tmp_path / "ties.csv").write_text(text)
        agents = {"all": {"opinions": {"x": {"a": 0}, "y": {"a": 1}}}}
        network = {"file": tmp_path / "ties.csv", **network}
        return {"arguments": ["a"], "agents": agents, "network": network, "rule": "degroot", "steps": 1}

    @pytest.mark.parametrize(
        ("text", "directed", "expected"),
        [
            ("source,target\nx,y\ny,x\n", False, [0.5, 0.5]),
            ("source,target\nx,y\n", True, [0, 0.5]),
            ("Weight;Target;Source\n3,0;y;x\n", False, [0.75, 0.25]),
            ("source,target,weight\nx,y,1\ny,y,0\n", True, [0, 0]),
            ("source,target,weight,note\nx,y,3.000,friends\n", False, [0.75, 0.25]),
        ],
    )
    def test_who_hears_whom(self, tmp_path, text, directed, expected):
        assert list(credalsim.run(self.scenario(tmp_path, text, directed=directed)).opinions().a) == expected

    @pytest.mark.parametrize(
        ("text", "cause"),
        [
            ("source,target\nx,z\n", "ties.csv:2, column target: unknown agent 'z'"),
            ("source,target\n", "ties.csv:1: the file ties no agent to another"),
            ("source,target,weight\nx,x,1\nx,y,0\n", "the file ties no agent to another"),
            ("source,target,wieght\nx,y,2\n", "expected the columns"),
            ("source;target;weight\nx;y;1.200\n", "ties.csv:2: the point in '1.200' could mark thousands"),
            ("source,target,weight\nx,y,-1\n", "ties.csv:2, column weight: -1 is outside"),
            ("source,target,weight\nx,y,1\ny,x,2\n", "ties.csv:3: this tie was already given the weight 1"),
        ],
    )
    def test_faults(self, tmp_path, text, cause):
        assert cause in problems_of(self.scenario(tmp_path, text))[0]

    def test_agents_with_no_tie_are_noted(self, tmp_path):
        scenario = self.scenario(tmp_path, "source,target\nx,y\n")
        scenario["agents"]["all"]["opinions"]["z"] = {"a": 0.5}
        assert list(credalsim.run(scenario).notes) == [
            "Assumed: no ties for 1 agent that the file of ties leaves out: z."
        ]


FRAMEWORKS = {
    "f.apx": '% three\narg(1).\narg( 2 ). arg("3").\n\natt(1, 2). % one\natt(2,2).\natt(1,2)\n',
    "f.tgf": "1 The first\n2\n\n3\n#\n1\t2 Attacks\n2 2 attack\n",
    "f.bag": "arg(1, 0.5)\narg( 2 ,5e-1 ).\n\n# three\narg(3, .1) att(1, 2, 1.0). // one\natt(2,2)\n",
    "f.AF": "# three\np af 3\n\n1  2 # one\n2 2",
}


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("name", FRAMEWORKS)
def test_framework_formats(tmp_path, name, newline):
    (tmp_path / name).write_text(FRAMEWORKS[name], encoding="utf-8-sig", newline=newline)
    framework = credalsim.read_framework(tmp_path / name)
    assert (framework.arguments, framework.attacks) == (("1", "2", "3"), (("1", "2", 1), ("2", "2", 1)))


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("f.apx", "arg(a).\natt(a,b).", r"f.apx:2: unknown argument 'b'"),
        ("f.apx", "arg(a).\natt(a).", r"f.apx:2: expected arg"),
        ("f.apx", "% nothing", "declares no argument"),
        ("f.tgf", "a\nb\na b", "only # on it"),
        ("f.tgf", "a\nb\n#\na b undercuts", r"f.tgf:4: .* marked 'undercuts'"),
        ("f.af", "p af 2\n0 1", r"f.af:2: expected two arguments from 1 to 2"),
        ("f.af", "1 2", r"f.af:1: expected `p af N`"),
        ("f.af", "p af 99999999999", "CREDALSIM_MAX_DECLARED raises"),
        ("f.bag", "arg(a, 0.5)\narg(b, 1.5)", r"f.bag:2: 1.5 is outside"),
        ("f.bag", "arg(a, 0,5)", r"f.bag:1: expected arg"),
        ("f.bag", "arg(a)", r"f.bag:1: expected arg\(a, 0.5\)"),
        ("f.bag", "arg(a, 0.5)\narg(a, 0.6)", r"f.bag:2: a already has the base score 0.5"),
        ("f.bag", "arg(a, 0.5)\nsup(b, a)", r"f.bag:2: unknown argument 'b'"),
        ("f.bag", "arg(a, 0.5)\narg(b, 0.5)\natt(a, b, 0,5)", r"f.bag:3: expected arg"),
        ("f.doc", "a", "must end in"),
    ],
)
def test_a_faulty_framework(tmp_path, name, text, cause):
    (tmp_path / name).write_text(text)
    with pytest.raises(credalsim.InputError, match=cause):
        credalsim.read_framework(tmp_path / name)


@pytest.mark.parametrize("name", [*FRAMEWORKS, "panel.csv", "s.yaml"])
@pytest.mark.slow
def test_garbled_files_raise_only_our_errors(tmp_path, name):
    scenario = (
        "framework: {file: f.apx}\nsupports: [[3, 1, 0.5]]\nagents:\n  a: {opinions: panel.csv}\n"
        "  b: {opinions: {y: {1: 0, 2: 1, 3: 0.5}}, rule: fixed}\n  c: {count: 2}\ntrack: {t: [1]}\n"
        "network: {kind: watts-strogatz, k: 2}\nconditionals: {1: {likelihood: [1, 1, 1, 1], otherwise: 0}}\n"
    )
    files = {**FRAMEWORKS, "panel.csv": "agent,1,2,3\nx,0.1,0.2,0.3\n", "s.yaml": scenario}
    for other, text in files.items():
        (tmp_path / other).write_text(text)
    rng, refused = random.Random(name), 150
    for _ in range(refused):
        letters = list(files[name])
        for _ in range(rng.randint(1, 3)):
            letters[rng.randrange(len(letters))] = rng.choice(["", "", *"[]{}(),:;#%&*\"'\n\t\0 -.1a"])
        (tmp_path / name).write_text("".join(letters))
        with suppress(credalsim.CredalsimError):
            credalsim.read_framework(tmp_path / name) if name in FRAMEWORKS else credalsim.load_scenario(
                tmp_path / "s.yaml"
            )
            refused -= 1
    assert refused > 50
