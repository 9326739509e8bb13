"""Argument maps, Pol.is exports and surveys, from the file to a run."""

import csv
import json
import random
import re
from collections import Counter
from contextlib import suppress
from itertools import pairwise, permutations
from pathlib import Path

import pytest
from pytest import approx

import credalsim
from cases import DATA, HOSTILE, assert_same_run, needs_data, random_case

pytestmark = pytest.mark.filterwarnings("ignore::credalsim.CredalsimWarning", "ignore:No key type")
MAPS = Path(__file__).parent / "maps"


@pytest.fixture
def imported(tmp_path):
    """The run of the scenario that was written, and what the import said."""

    def imported(path, **options):
        out = tmp_path / "elsewhere" / "scenario.yaml"
        said = str(credalsim.import_scenario(path, out, overwrite=True, **options))
        assert len(out.read_text("utf-8").splitlines()) < 120
        return credalsim.run(credalsim.load_scenario(out, {"steps": 1})), said

    return imported


def links(framework):
    return [{link[:2] for link in own} for own in (framework.attacks, framework.supports)]


def ids_of(path, **options):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, **options))


def aif(path, text):
    """From edges such as `a>RA1 RA1>b`. A name in capitals gives its node's type."""
    edges = [edge.split(">") for edge in text.split()]
    nodes = [
        {"nodeID": n, "type": n[:2] if n.isupper() else "I", "text": f"{n}."}
        for n in dict.fromkeys(re.findall(r"\w+", text))
    ]
    path.write_text(json.dumps({"AIF": {"nodes": nodes, "edges": [{"fromID": a, "toID": b} for a, b in edges]}}))
    return path


@pytest.mark.parametrize(
    ("edges", "attacks", "supports"),
    [
        ("a>CA1 b>CA1 CA1>c d>RA1 RA1>a", ["a+b>c"], ["d>a+b"]),
        ("a>CA1 b>CA1 CA1>c a>RA1 b>RA1 RA1>d", ["a+b>c"], ["a+b>d"]),
        # b also acts alone, so it stays an argument, and an attack on it hits the joint one too.
        ("a>CA1 b>CA1 CA1>c b>RA1 RA1>d e>CA2 CA2>b", ["a+b>c", "e>b", "e>a+b"], ["b>a+b", "b>d"]),
        ("a>RA1 RA1>b c>CA1 CA1>RA1 d>CA2 CA2>CA1", ["c>a", "d>c"], ["a>b"]),
        # Only one of a's two links is disputed.
        ("a>RA1 RA1>b a>RA2 RA2>d c>CA1 CA1>RA1", ["c>a via RA1"], ["a>a via RA1", "a via RA1>b", "a>d"]),
        ("a>MA1 MA1>b a>CA1 CA1>b YA1>CA1 b>RA1 RA1>a b>RA2 RA2>b", ["a>b"], []),
    ],
)
def test_aif_by_hand(tmp_path, imported, edges, attacks, supports):
    run, said = imported(aif(tmp_path / "map.json", edges))
    assert links(run.framework) == [{tuple(link.split(">")) for link in own} for own in (attacks, supports)]
    if "MA1" in edges:
        assert "1 MA, 1 YA" in said
        assert "1 support on a pair that also has an attack, which is kept: b -> a." in said
        assert "1 support of an argument by itself: b -> b." in said


def test_argdown_by_hand(imported):
    """bridge.json is what Argdown's own command makes of bridge.argdown."""
    run, said = imported(MAPS / "bridge.json")
    assert links(run.framework) == [
        {("Shadows", "Cracks"), ("Paint", "Cracks"), ("Cracks", "Keep"), *permutations(["Untitled 5", "Demolish"])},
        {("Cracks", "Detour"), ("Cost", "Untitled 5"), ("Heritage", "Untitled 5")},
    ]
    assert run.framework.texts["Cost"].endswith("Repairs cost less than a new bridge. So: It should be repaired.")
    assert "1 statement with no title and no relation: Untitled 1" in said
    with pytest.raises(credalsim.InputError, match=r"npx @argdown/cli json \S*bridge.argdown"):
        imported(MAPS / "bridge.argdown")


@pytest.fixture
def polis(tmp_path):
    comments = (
        'comment-id,agrees,disagrees,moderated,comment-body\n1,0,1,-1,Spam\n0,2,0,1,"Yes,\nreally"\n2,0,0,0,New\n'
    )
    (tmp_path / "7abc-comments.csv").write_text(comments)
    matrix = "participant,group-id,n-votes,0,1,2\n0,0,1,1,,\n1,,1,,-1,\n2,1,1,1,,\n3,1,1,0,,\n"
    (tmp_path / "7abc-participant-votes.csv").write_text(matrix)
    log = "timestamp,comment-id,voter-id,vote\n9,0,0,1\n2,0,0,-1\n3,1,1,-1\n4,0,2,1\n5,0,3,0\n"
    (tmp_path / "7abc-votes.csv").write_text(log)
    return tmp_path


@pytest.mark.parametrize("name", ["", "7abc-comments.csv", "7abc-participant-votes.csv", "7abc-votes.csv"])
def test_polis_by_hand(polis, imported, name):
    run, said = imported(polis / name, values={"agree": 1, "pass": 0.4}, missing="mean")
    assert run.bounding == (0, 0)
    assert dict(run.framework.texts) == {"0": "Yes, really", "2": "New"}
    assert run.opinions(0).sort_index().to_dict("list") == {"0": approx([1, 0.8, 1, 0.4]), "2": [0.4] * 4}
    for part in ("a moderator rejected: 1.", "agree is 1, pass is 0.4, disagree is 0.15", "1 of 4 opinions (25.0%)"):
        assert part in said
    as_it_is = credalsim.evaluate(polis / name)
    assert as_it_is.opinions().stack().dropna().to_dict() == {("0", "0"): 0.85, ("2", "0"): 0.85, ("3", "0"): 0.5}
    assert "Assumed: as probabilities, the answer 1 is 0.85, 0 is 0.5, -1 is 0.15." in as_it_is.notes
    assert "Left out: 1 statement that a moderator rejected: 1." in as_it_is.notes
    assert "Assumed: 1 agent with no opinion at all, kept so: 1." in as_it_is.notes
    assert "Assumed: 1 argument that nobody holds, kept unranked: 2." in as_it_is.notes


@pytest.mark.parametrize(
    ("text", "options", "names"),
    [
        ("A survey\n\nWho;Is it so?;B\nNA;0,5;1\n007;0;0\nx;0;0\n", {}, ["NA", "007", "x"]),
        ("Is it so?,B\n0.5,1\n0,0\n0,0\n", {}, ["people-1", "people-2", "people-3"]),
        ("Is it so?,B\n50,100\n0,0\n0,0\n", {"scale": 100}, ["people-1", "people-2", "people-3"]),
        (",Is it so?,B\n0,0.5,1\n1,0,0\n2,0,0\n", {}, ["0", "1", "2"]),
        (
            'When,Name,"Is it\nso?",B,Remarks\n1 May,x,unsure,yes,\n1 May,y,no,no,Fun\n2 May,z,no,no,\n',
            {"values": {"yes": 1, "unsure": 0.5, "no": 0}},
            ["x", "y", "z"],
        ),
        (
            "person,question,rating\nx,Is it so?,3\nx,B,5\n"
            + "".join(f"{p},{q},1\n" for p in "yz" for q in ("B", "Is it so?")),
            {"scale": [1, 5]},
            ["x", "y", "z"],
        ),
    ],
)
def test_a_survey_names_its_own_arguments(tmp_path, imported, text, options, names):
    (tmp_path / "survey.csv").write_text(text)
    run, said = imported(tmp_path / "survey.csv", **options)
    assert (list(run.opinions(0).index), run.opinions(0).to_dict("list")) == (
        names,
        {"Is it so?": [0.5, 0, 0], "B": [1, 0, 0]},
    )
    assert ("columns that hold no opinion: When, Remarks" in said) == ("Remarks" in text)


def test_opinions_with_a_framework_and_nothing_written_on_a_fault(tmp_path, imported):
    (tmp_path / "survey.csv").write_text("agent,b,a\nx,0.9,0.8\n")
    (tmp_path / "links.csv").write_text("from,to\na,b\n")
    run, _ = imported(tmp_path / "survey.csv", framework=tmp_path / "links.csv", links="support")
    assert (links(run.framework), run.opinions(0).to_dict("list")) == ([set(), {("a", "b")}], {"a": [0.8], "b": [0.9]})
    (tmp_path / "survey.csv").write_text("x,0.9,0.8\ny,0.1,0.2\n")
    with pytest.raises(credalsim.InputError, match="add a header"):
        credalsim.import_scenario(tmp_path / "survey.csv", tmp_path / "new.yaml")
    assert not (tmp_path / "new.yaml").exists()


def test_ids_and_texts_survive_the_written_scenario(tmp_path, imported):
    names = [*HOSTILE, "no", "null", "~", "1.10", "007", "2024-01-01", "a: b", "#c", "<<", "- d", "file", "[e]"]
    framework = credalsim.Framework({name: f"{name} #x" for name in names}, list(pairwise(names)))
    credalsim.write_framework(framework, tmp_path / "f.graphml")
    run, _ = imported(tmp_path / "f.graphml")
    assert run.framework.to_dict() == framework.to_dict()
    assert_same_run(run, credalsim.run(credalsim.load_scenario(tmp_path / "f.graphml", {"steps": 1, "seed": 1})))


@pytest.mark.parametrize("ending", [".apx", ".tgf", ".af", ".graphml"])
def test_frameworks_round_trip(tmp_path, ending):
    letters, path = (
        {".apx": "ab7_é李 .,()%#'\\", ".tgf": "ab7é李.,()%\"'"}.get(ending, 'ab7é李 #"<&'),
        tmp_path / f"f{ending}",
    )
    for seed in range(60):
        case = random_case(seed)
        name = {a: "".join(case.rng.choices(letters, k=3)).strip() + a[1:] for a in case.arguments}
        texts = {
            name[a]: case.rng.choice(["", "Ünï <b> & #1"]) * (ending in (".tgf", ".graphml")) for a in case.arguments
        }
        supports = [
            (name[a], name[b], w if ending == ".graphml" else 1) for a, b, w in case.supports if ending != ".af"
        ]
        framework = credalsim.Framework(texts, [(name[a], name[b]) for a, b in case.attacks], supports)
        credalsim.write_framework(framework, path, overwrite=True)
        read = credalsim.read_framework(path)
        back = dict(zip(read.arguments, framework.arguments if ending == ".af" else read.arguments, strict=True))
        assert {back[a]: text for a, text in read.texts.items()} == texts
        assert list(back.values()) == list(texts)
        for relation in ("attacks", "supports"):
            assert {(back[a], back[b], w) for a, b, w in getattr(read, relation)} == set(getattr(framework, relation))


def test_clingo_reads_each_id_of_a_written_apx_file_as_it_is(tmp_path):
    clingo = pytest.importorskip("clingo")
    names = ["a", "Foo", "007", "7", "é", "not", "_", "_x", "1a", "a b", 'say "no"', "a\\", "9" * 12, "50%", "f(x)"]
    credalsim.write_framework(credalsim.Framework(names, list(pairwise(names))), tmp_path / "f.apx")
    control = clingo.Control()
    control.load(str(tmp_path / "f.apx"))
    control.ground([("base", [])])
    facts = {
        tuple(term.string if term.type == clingo.SymbolType.String else str(term) for term in atom.symbol.arguments)
        for atom in control.symbolic_atoms
    }
    assert facts == {*zip(names), *pairwise(names)}
    read = credalsim.read_framework(tmp_path / "f.apx")
    assert (list(read.arguments), links(read)[0]) == (names, set(pairwise(names)))


def test_a_format_that_would_lose_something_is_refused(tmp_path):
    framework = credalsim.Framework(["a b", "a_b", 'c"'], [("a b", "a_b")], [('c"', "a b", 0.5)])
    for ending, loss in (
        (".af", "1 support"),
        (".apx", "the weights of 1 link"),
        (".tgf", r"'a b' \(which would be a_b_"),
    ):
        with pytest.raises(credalsim.InputError, match=loss):
            credalsim.write_framework(framework, tmp_path / f"f{ending}")
        assert not list(tmp_path.iterdir())
    with pytest.warns(credalsim.CredalsimWarning, match="does not hold"):
        credalsim.write_framework(framework, tmp_path / "f.tgf", lossy=True)
    assert links(credalsim.read_framework(tmp_path / "f.tgf")) == [{("a_b_", "a_b")}, {('c"', "a_b_")}]


def garbled(text, rng):
    if rng.random() < 0.5 and text.startswith("{"):
        data = node = json.loads(text)
        while True:
            key = rng.choice(list(node) if isinstance(node, dict) else range(len(node)))
            if not (isinstance(node[key], dict | list) and node[key]) or rng.random() < 0.25:
                node[key] = rng.choice([None, 1, "", " ", "a", "RA", [], {}, [1], "\ud800", "\0"])
                return json.dumps(data)
            node = node[key]
    letters = list(text)
    for _ in range(rng.randint(1, 3)):
        letters[rng.randrange(len(letters))] = rng.choice(
            ["", "", "\n\n", "nan", "1e999", *'[]{}<>,:;|%&"\n\t\0 -.1a²']
        )
    return "".join(letters)[: rng.choice([None, None, None, rng.randrange(len(text))])]


SAMPLES = {
    "pairs.tsv": "from\tto\ttype\tweight\na\tb\tattack\t1\nc\ta\tsupport\t0.5\n",
    "matrix.csv": ",a,b\na,0,1\nb,support,0\n",
    "wide.csv": "name,A,B,note\nx,0.1,20%,hi\ny,1,0,\n",
    "long.csv": "agent,argument,value\nx,A,1\nx,B,0\ny,A,0\ny,B,1\n",
    "f.apx": "arg(a).\narg(b).\natt(a,b).\n",
    "signed.txt": "% asym signed\n% 2 3 3\n1 2 -1 10\n2 3 0.5 20\n",
    "dynamic.txt": "% sym dynamic\n1 2 +1 10\n1 2 -1 20\n2 3 +1 5\n",
    "kialo.txt": "Discussion Title: T\n\n1. A\n1.1. Pro: B\n1.2. Con: C\n1.2.1. Con: -> See 1.1.\n",
}


@pytest.mark.parametrize(
    "name", [*SAMPLES, "aif.json", "argdown.json", "f.graphml", "7abc-comments.csv", "7abc-votes.csv"]
)
@pytest.mark.slow
def test_garbled_files_raise_only_our_errors(polis, name):
    path, rng = polis / name, random.Random(name)
    aif(polis / "aif.json", "a>CA1 b>CA1 CA1>c b>RA1 RA1>d e>CA2 CA2>RA1")
    (polis / "argdown.json").write_text((MAPS / "bridge.json").read_text())
    credalsim.write_framework(credalsim.Framework({"a": "x", "b": ""}, [], [("a", "b", 0.5)]), polis / "f.graphml")
    text, accepted = SAMPLES.get(name) or path.read_text(), 0
    for _ in range(rounds := 60):
        path.write_text(garbled(text, rng), "utf-8")
        with suppress(credalsim.CredalsimError):
            written = credalsim.import_scenario(path, polis / "out.yaml", overwrite=True)
            accepted += 1
        if accepted and (polis / "out.yaml").exists():
            assert (
                credalsim.load_scenario(polis / "out.yaml").framework.to_dict() == written.scenario.framework.to_dict()
            )
            (polis / "out.yaml").unlink()
    assert accepted < rounds


@needs_data
class TestPublicData:
    def test_aif(self, imported):
        for path in sorted((DATA / "aif").glob("*.json")):
            data, framework = json.loads(path.read_text("utf-8")), imported(path)[0].framework
            kinds = {node["nodeID"]: node["type"] for node in data["nodes"]}
            premises = Counter(edge["toID"] for edge in data["edges"] if kinds[edge["fromID"]] == "I")
            counts, merged = Counter(kinds.values()), premises.total() - len(premises)
            assert (len(framework.arguments), *map(len, links(framework))) == (
                counts["I"] - merged,
                counts["CA"],
                counts["RA"],
            )

    @pytest.mark.parametrize(
        ("name", "counts"),
        [
            # The nodes, attacks and supports that Argdown 1.7.5 draws when it is given the same statements to show.
            ("argdown-primer", (4 + 6, 5, 5)),
            ("semmelweis_betz", (10 + 6, 9, 13)),
            ("state-censorship", (7 + 1, 4, 3)),
        ],
    )
    def test_argdown(self, imported, name, counts):
        path = DATA / "argdown" / f"{name}.json"
        framework = imported(path)[0].framework
        assert (len(framework.arguments), *map(len, links(framework))) == counts
        assert set(json.loads(path.read_text("utf-8"))["arguments"]) <= set(framework.arguments)

    def test_labelled_pairs(self, imported):
        path = DATA / "nixon-kennedy" / "cuba.tsv"
        framework = imported(path)[0].framework
        rows = ids_of(path, delimiter="\t", quoting=csv.QUOTE_NONE)
        pairs = [(row["relation"], *(" ".join(row[f"argument{n}"].split()) for n in (1, 2))) for row in rows]
        assert sorted(framework.texts.values()) == sorted({text for pair in pairs for text in pair[1:]})
        for relation, found in zip(("attack", "support"), links(framework), strict=True):
            assert {(relation, *map(framework.texts.get, link)) for link in found} == {
                p for p in pairs if p[0] == relation
            }

    def test_an_edge_list(self, imported):
        path = DATA / "linkgraph" / "cent_lit_edges.csv"
        arcs = {(row["from"], row["to"]) for row in ids_of(path)}
        assert links(imported(path)[0].framework) == [arcs, set()]
        framework = imported(path, source="to", target="from", links="support")[0].framework
        assert links(framework) == [set(), {arc[::-1] for arc in arcs}]
        assert len(framework.arguments) == len({end for arc in arcs for end in arc})

    def test_weighted_frameworks_and_a_table_of_opinions(self, imported):
        for path in (DATA / "gradual").glob("*.bag"):
            run, facts = imported(path)[0], Counter(re.findall(r"\b(arg|att|sup)\(", path.read_text()))
            assert (*run.opinions(0).shape, *map(len, links(run.framework))) == (
                1,
                facts["arg"],
                facts["att"],
                facts["sup"],
            )
        assert imported(DATA / "brexit" / "opinions.csv")[0].opinions(0).shape == (204, 50)
