"""Files of links as other programs write them. What cannot be read is refused with a cure, and is never an attack."""

import json
import random
import re

import networkx as nx
import pytest

import credalsim
from cases import problems_of
from credalsim.cli.importing import convert
from credalsim.io.frameworks import edge_lists, graphml_parser

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore::credalsim.CredalsimWarning")]


def summary(framework):
    """The links, as `a-b` for an attack and `a+b` for a support, with any weight after a star."""
    marked = [("-", link) for link in framework.attacks] + [("+", link) for link in framework.supports]
    return {f"{a}{mark}{b}" + (f"*{weight}" if weight != 1 else "") for mark, (a, b, weight) in marked}


@pytest.fixture
def read(tmp_path):
    """The framework, which is the same by every way in, and what the import said."""

    def read(name, text, **keys):
        (path := tmp_path / name).write_text(text, "utf-8")
        framework = credalsim.read_framework(path, **keys)
        imported = credalsim.import_scenario(path, tmp_path / "s.yaml", overwrite=True, **keys)
        sources = [tmp_path / "s.yaml", {"framework": {"file": path, **keys}, "agents": {"all": {"count": 1}}}]
        if not keys:
            convert(str(path), out=tmp_path / "converted.graphml", overwrite=True)
            sources += [path, tmp_path / "converted.graphml"]
        for source in sources:
            assert credalsim.load_scenario(source).framework.to_dict() == framework.to_dict()
        return framework, str(imported)

    return read


def graphml(edges, nodes="a b c", keys=""):
    """Each edge is its ends and its attributes. One called `drawn` holds yEd's markup."""
    body = nodes if "<" in nodes else "".join(f'<node id="{node}"/>' for node in nodes.split())
    names = list(dict.fromkeys(name for *_, own in edges for name in own))
    keys += "".join(f'<key id="k{at}" for="edge" attr.name="{name}"/>' for at, name in enumerate(names))
    for source, target, own in edges:
        data = "".join(f'<data key="k{names.index(name)}">{value}</data>' for name, value in own.items())
        body += f'\n<edge source="{source}" target="{target}">{data}</edge>'
    spaces = 'xmlns="http://graphml.graphdrawing.org/xmlns" xmlns:y="http://www.yworks.com/xml/graphml"'
    return f'<graphml {spaces}>{keys}<graph edgedefault="directed">{body}</graph></graphml>'


def two(first, second, **more):
    return graphml([("a", "c", first), ("b", "c", second)], **more)


def drawn(colour="#000000", tail="none", head="standard", line="line", words=""):
    styles = f'<y:LineStyle color="{colour}" type="{line}" width="1.0"/><y:Arrows source="{tail}" target="{head}"/>'
    label = f"<y:EdgeLabel>{words}<y:LabelModel><y:SmartEdgeLabelModel/></y:LabelModel>\n</y:EdgeLabel>"
    return {"drawn": f"<y:PolyLineEdge>{styles}{label}</y:PolyLineEdge>"}


def shape(node, *labels, fill="#FFCC00"):
    words = "".join(f"<y:NodeLabel>{label}</y:NodeLabel>" for label in labels)
    return f'<node id="{node}"><data key="g"><y:ShapeNode><y:Fill color="{fill}"/>{words}</y:ShapeNode></data></node>'


def ova(kind):
    nodes = [{"id": 0, "text": "Build", "type": "I"}, {"id": 1, "text": "Dear", "type": "I"}, {"id": 2, "type": kind}]
    edges = [{"from": nodes[a], "to": nodes[b], "visible": True} for a, b in ((1, 2), (2, 0))]
    return json.dumps({"nodes": nodes, "edges": edges, "participants": [], "analysis": {"txt": ""}})


RED, GREEN = "#ff0000", "#00FF00"
MIXED = "a+c b-c"
UNDERSTOOD = [
    ("f.graphml", two({"polarity": "support"}, {"polarity": "attack"}), MIXED),
    ("f.graphml", two({"Edge Label": "support", "weight": 1.0}, {"Edge Label": "Con", "weight": 0.5}), "a+c b-c*0.5"),
    ("f.graphml", two({"sign": "1.0"}, {"sign": -1}), MIXED),
    ("f.graphml", two({"how": "supports", "label": "e1"}, {"how": "attacks", "label": "e2"}), MIXED),
    ("f.graphml", two({"relation": "support"}, {}), MIXED),
    ("f.graphml", two({"r": 0, "g": 255, "b": 0}, {"r": 255, "g": 0, "b": 0}), MIXED),
    ("f.graphml", two({}, {}, keys='<key id="t" for="edge" attr.name="type"><default>pro</default></key>'), "a+c b+c"),
    ("f.graphml", two(drawn(GREEN), drawn(RED)), MIXED),
    ("f.graphml", two(drawn(GREEN), drawn("#551A8B")), MIXED),
    ("f.graphml", two(drawn(words="+"), drawn(words="attacks")), MIXED),
    ("f.graphml", two(drawn(), drawn(tail="standard", head="none")), "a-c c-b"),
    ("f.graphml", two(drawn(RED, "standard"), drawn(RED, "diamond", "diamond")), "a-c c-a b-c c-b"),
    ("f.csv", "source,target,stance\na,c,support\nb,c,attack\n", MIXED),
    ("f.csv", ",Source,Target,Type,Id,Label,timeset,Weight\n0,a,c,Directed,0,pro,,1\n1,b,c,Directed,1,con,,1\n", MIXED),
    ("f.csv", "Source,Target,Type,Id,Label\na,c,Directed,0,\n", "a-c"),
    ("f.csv", "from,to,sign\na,c,+1\nb,c,-1\n", MIXED),
    ("f.csv", "a,c,support\nb,c,attack\n", MIXED),
    ("f.csv", "a,c\nb,c\n", "a-c b-c"),
    ("f.csv", "sep=;\nRound 1;\n;\na;c;support\nb;c;attack\n", MIXED),
    ("f.txt", "1.0 2.0\n2.0 3.0\n", "1.0-2.0 2.0-3.0"),
    ("f.txt", "source target relation\na c support\n# a remark\nb  c attack\n", MIXED),
    ("f.txt", "Links from one claim to another\nsource,target\na,c\n", "a-c"),
    ("f.tsv", "1\t2\n2\t3\n3\t1\n4\t1\n", "1-2 2-3 3-1 4-1"),
    ("f.txt", "# Directed graph\n# Nodes: 3 Edges: 2\n# FromNodeId\tToNodeId\n0\t1\n2\t1\n", "0-1 2-1"),
    ("f.txt", "# FromNodeId\tToNodeId\tSign\n0\t1\t-1\n2\t1\t1\n", "0-1 2+1"),
    ("f.txt", "Weekly report\n\n# Undirected graph\n# FromNodeId\tToNodeId\n0\t1\n", "0-1 1-0"),
    ("f.txt", "Report\n% asym signed\n1 2 1\n2 3 -1\n", "1+2 2-3"),
    ("f.txt", "Report for May\n% ASYM Signed\n1 2 1\n2 3 -1\n", "1+2 2-3"),
    ("f.csv", "sep=,\n% asym signed\n% 2 3 3\n1 2 1\n2 3 -1\n", "1+2 2-3"),
    ("f.txt", '"sep=;"\n% asym signed\n1\t2\t1\n2\t3\t-1\n', "1+2 2-3"),
    ("f.txt", "sep=;\n# FromNodeId\tToNodeId\n1 2\n2 3\n", "1-2 2-3"),
    ("f.txt", "sep=;\nsource target\n1 2\n2 3\n", "1-2 2-3"),
    ("f.txt", "Report, May; final\n% asym signed\n1 2 1\n2 3 -1\n", "1+2 2-3"),
    ("f.edges", "u v\n1 2\n2 3\n", "1-2 2-3"),
    ("f.edges", "u v sign\n1 2 1\n2 3 -1\n", "1+2 2-3"),
    ("f.txt", "Discussion Title: T\n\n1. T\n1.1. A favor: B\n1.2. En contra: C\n", "1.1+1 1.2-1"),
    ("f.txt", "1. T\n1.1. Pro: As is said\nin 2.1. Pro: elsewhere\n", "1.1+1"),
    ("f.edges", "a 1\n1 2\n", "a-1 1-2"),
    ("f.edges", "1 2\n# Directed graph, second part\n2 3\n", "1-2 2-3"),
    ("f.txt", "# target source\n0 1\n", "1-0"),
    ("f.txt", "# Undirected graph: f.txt\n0\t1\n", "0-1 1-0"),
    ("f.txt", "% asym signed\n% 3 3 3\n1 2 1\n2 3 -1\n3 1 1\n", "1+2 2-3 3+1"),
    ("out.net", "% asym multisigned\n1\t2 -0.5 1000\n2 3 +1 2000 \n1 3 0 3000\n", "1-2*0.5 2+3"),
    ("out.net", "% asym positive\n1 2 7 1000\n1 2 1 2000\n", "1-2"),
    ("out.net", "% asym posweighted\n1 2 0.25\n", "1-2*0.25"),
    ("out.net", "% sym unweighted\n1 2\n", "1-2 2-1"),
    # Here -1 removes a link, and is no sign.
    ("out.net", "% asym dynamic\n1 2 -1 30\n1 2 +1 10\n2 3 +1 10\n2 3 -1 20\n2 3 +1 30\n", "2-3"),
    ("f.edges", "%%MatrixMarket matrix coordinate pattern symmetric\n3 3 1\n2 1\n", "2-1 1-2"),
    ("f.edgelist", "a b {}\nc d {}\n", "a-b c-d"),
    ("f.tgf", "a\nb\nc\n#\na c pro\nb c\n", MIXED),
    ("f.json", ova("CA"), "1-0"),
    ("f.json", ova("RA"), "1+0"),
    ("f.json", ova("PA"), ""),
]


@pytest.mark.parametrize(("name", "text", "expected"), UNDERSTOOD, ids=range(len(UNDERSTOOD)))
def test_links_that_are_understood(read, name, text, expected):
    assert summary(read(name, text)[0]) == set(expected.split())


BACKS = {"labels": {"backs": "support", "doubts": "attack"}}
SIDED = '<node id="a"><data key="side">pro</data></node><node id="b"/><node id="c"/>'
REFUSED = [
    ("supports.csv", "from,to\na,c\n", {"links": "support"}, "a+c"),
    ("f.edges", "# Who supports whom\na c\n", {"links": "support"}, "a+c"),
    ("f.edges", "1 2 # pro\n", {"links": "support"}, "1+2"),
    ("f.edges", "premise conclusion\n1 2\n", {"links": "support"}, "1+2"),
    ("f.txt", "Discussion Title: T\n\n1. T\n1.1. In favour: B\n", {"labels": {"In favour": "support"}}, "1.1+1"),
    ("f.csv", "from,to,how\na,c,backs\nb,c,doubts\n", BACKS, MIXED),
    ("f.csv", "from,to,relation\na,c,backs\nb,c,doubts\n", BACKS, MIXED),
    ("f.csv", "from,to,how\na,c,backs\nb,c,backs\n", {"links": "support"}, "a+c b+c"),
    ("f.csv", "from,to,side\na,c,pro\nb,c,con\n", {"relation": "side"}, MIXED),
    ("f.csv", "from,to,sign\na,c,1\nb,c,0\n", {"labels": {1: "support", 0: "attack"}}, MIXED),
    ("f.csv", "from,to,type\na,c,support\nb,c,\n", {"links": "attack"}, MIXED),
    ("f.csv", "from,to,type,kind\na,c,support,attack\nb,c,attack,attack\n", {"relation": "type"}, MIXED),
    ("f.csv", "from,to,weight\na,c,0.5\nb,c,-1\n", {"relation": "weight"}, "a+c*0.5 b-c"),
    ("f.csv", "from,to,weight\na,c,3\n", {"weight": "none"}, "a-c"),
    ("f.csv", ",a,b,c\na,0,0,1\nb,0,0,-1\nc,0,0,0\n", {"labels": {1: "support", -1: "attack"}}, MIXED),
    ("f.csv", "6,2,4,1289241911.7\n2,5,-10,1289241941.5\n", {"relation": 3}, "6+2 2-5"),
    ("out.net", "% asym weighted\n1 2 5\n2 3 1\n", {"labels": {5: "support", 1: "attack"}}, "1+2 2-3"),
    ("out.net", "% asym signed\n1 2 -10\n2 3 4\n", {"weight": "none"}, "1-2 2+3"),
    ("f.tgf", "a\nb\nc\n#\na c backs\nb c doubts\n", BACKS, MIXED),
    ("f.tgf", "a\nb\nc\n#\na c\nb c attack\n", {"links": "support"}, MIXED),
    ("f.txt", "Discussion Title: T\n\n1. T\n1.1. Backs: B\n", BACKS, "1.1+1"),
    ("f.graphml", two({"how": "backs"}, {"how": "doubts"}), {"relation": "how", **BACKS}, MIXED),
    ("f.graphml", two({}, {"relation": "attack"}), {"links": "support"}, MIXED),
    ("f.graphml", two({"weight": 0.5}, {"weight": -1}), {"relation": "weight"}, "a+c*0.5 b-c"),
    ("f.graphml", two({"weight": 2}, {"weight": 1}), {"weight": "none"}, "a-c b-c"),
    ("f.graphml", two(drawn(), drawn(RED)), {"labels": {"#000000": "support"}}, MIXED),
    ("f.graphml", two(drawn("#008000"), drawn("#008000")), {"links": "support"}, "a+c b+c"),
    ("f.graphml", two(drawn(words="backs"), drawn(words="doubts")), BACKS, MIXED),
    ("f.graphml", two(drawn(RED, words="backs"), drawn(RED)), {"relation": "colour"}, "a-c b-c"),
    ("f.graphml", two(drawn(RED, words="pro"), drawn(RED, words="con")), {"relation": "label"}, MIXED),
    ("f.graphml", two(drawn(), drawn(head="t_shape")), {"labels": {"standard": "support", "t_shape": "attack"}}, MIXED),
    ("f.graphml", two(drawn(line="dashed"), drawn()), {"labels": {"dashed": "support", "line": "attack"}}, MIXED),
    ("f.graphml", two({}, {}, nodes=SIDED), {"links": "support"}, "a+c b+c"),
    ("f.graphml", two({}, {}, nodes=shape("a", fill=GREEN) + shape("b") + shape("c")), {"links": "attack"}, "a-c b-c"),
]


@pytest.mark.parametrize(("name", "text", "cure", "expected"), REFUSED, ids=range(len(REFUSED)))
def test_a_doubtful_link_is_refused_with_a_cure_that_works(tmp_path, read, name, text, cure, expected):
    with pytest.raises(credalsim.InputError) as refusal:
        read(name, text)
    assert len(refusal.value.problems) == 1
    assert all(f"`{key}`" in str(refusal.value) for key in cure)
    with pytest.raises(credalsim.InputError) as refusal:
        credalsim.load_scenario(tmp_path / name)
    assert "credalsim import" in refusal.value.__notes__[0]
    assert summary(read(name, text, **cure)[0]) == set(expected.split())


@pytest.mark.parametrize(
    ("text", "ends", "as_links", "as_opinions"),
    [
        ("child,parent,stance\nair,tram,pro\ncost,tram,con\n", ("child", "parent"), "air+tram cost-tram", None),
        ("claim a,claim b,weight\nx,y,0.5\ny,z,1\n", ("claim a", "claim b"), "x-y*0.5 y-z", None),
        (
            "citing,cited\n10,20\n20,30\n",
            ("citing", "cited"),
            "10-20 20-30",
            {"citing": [0.1, 0.2], "cited": [0.2, 0.3]},
        ),
        ("1,2\n80,10\n10,30\n", ("1", "2"), "1-2 80-10 10-30", {"1": [0.8, 0.1], "2": [0.1, 0.3]}),
    ],
)
def test_links_or_opinions_is_a_question(tmp_path, read, text, ends, as_links, as_opinions):
    (path := tmp_path / "f.csv").write_text(text)
    assert re.search(f"links or opinions.*such as {ends[0]} and {ends[1]}", problems_of(path)[0])
    assert summary(read("f.csv", text, source=ends[0], target=ends[1])[0]) == set(as_links.split())
    if as_opinions:
        scenario = credalsim.import_scenario(path, tmp_path / "opinions.yaml", scale=100).scenario
        assert credalsim.evaluate(scenario).opinions().to_dict("list") == as_opinions


@pytest.mark.parametrize(
    "text",
    [
        "1,2\n0.5,1\n0,0\n",
        "1,2,3\n0,1,1\n1,0,1\n",
        "Q1,Q2\nAgree,Disagree\nDisagree,Strongly agree\n",
        "who,A,B\nx,0,1\ny,1,1\n",
    ],
)
def test_opinions_raise_no_question(tmp_path, text):
    (tmp_path / "f.txt").write_text(text)
    assert credalsim.evaluate(tmp_path / "f.txt").opinions().shape[0] == 2


def test_a_text_file_may_still_be_a_scenario(tmp_path):
    (tmp_path / "f.txt").write_text("# from to\narguments: [a, b]\nagents: {all: {count: 2}}\n")
    assert credalsim.load_scenario(tmp_path / "f.txt").framework.arguments == ("a", "b")


class TestEdgeLists:
    def test_a_cut_file_and_a_bipartite_one(self, read):
        assert "counts 5 links and it has 1" in read("f.txt", "# Nodes: 3 Edges: 5\n0 1\n")[1]
        with pytest.raises(credalsim.InputError, match="bipartite"):
            read("out.net", "% bip unweighted\n1 1\n")

    def test_a_fault_has_its_line_and_a_late_column_is_seen(self, read, monkeypatch):
        monkeypatch.setattr(edge_lists, "ROWS_AT_ONCE", 2)
        with pytest.raises(credalsim.InputError, match=r"f.txt:5, column 2: expected a name"):
            read("f.txt", "# Directed graph\n1 2\n\n2 3\n3\n")
        assert summary(read("f.edges", "1 2\n2 3\n3 4 support\n", links="attack")[0]) == {"1-2", "2-3", "3+4"}

    def test_a_comment_that_may_be_a_link_is_listed(self, read):
        assert "comments: '#tram bus'." in read("f.edges", "#from to\na b\n#tram bus\n# a remark\n")[1]

    def test_a_heading_that_may_be_a_link_is_listed(self, read):
        assert "comments: 'u v'." in read("out.net", "% asym unweighted\nu v\n1 2\n")[1]
        assert "comments: 'Weekly report'." in read("f.txt", "Weekly report\n# Directed graph\n# from to\n1 2\n")[1]
        assert "comments" not in read("f.edges", "from to\n1 2\n")[1]

    def test_columns_whose_titles_speak_of_support(self, read):
        with pytest.raises(credalsim.InputError, match=r"a column is called premise.*`links`"):
            read("f.csv", "premise,conclusion\na,c\n", source="premise", target="conclusion")

    def test_numbers_as_titles_and_a_workbook_with_none(self, read, tmp_path):
        assert summary(read("f.csv", "0,1\na,b\n", source=0, target=1)[0]) == {"a-b"}
        book = pytest.importorskip("openpyxl").Workbook()
        for row in [(1, 2), (2, 3)]:
            book.active.append(row)
        book.save(tmp_path / "f.xlsx")
        assert summary(credalsim.read_framework(tmp_path / "f.xlsx", source=1, target=2)) == {"1-2", "2-3"}

    def test_numbered_ends_say_that_the_first_row_is_a_link(self, read):
        assert summary(read("f.edges", "u v\n1 2\n", source=1, target=2)[0]) == {"u-v", "1-2"}

    def test_the_ends_can_be_turned_round(self, read):
        assert summary(read("f.txt", "% asym unweighted\n1 2\n", source=2, target=1)[0]) == {"2-1"}


class TestGraphML:
    @pytest.mark.parametrize("kind", ["group", "folder"])
    def test_a_group_s_members_come_through_without_the_box(self, read, kind):
        inner = '<node id="a"/><node id="in"><graph><node id="b"/></graph></node><node id="lone"/>'
        box = f'<node id="g" yfiles.foldertype="{kind}"><graph>{inner}<edge source="a" target="b"/></graph></node>'
        framework, _ = read("f.graphml", graphml([("c", "a", {})], f'{box}<node id="c"/>'))
        assert (framework.arguments, summary(framework)) == (("a", "b", "lone", "c"), {"a-b", "c-a"})
        framework, said = read("f.graphml", graphml([("c", "g", {})], f'{box}<node id="c"/>'))
        assert (summary(framework), "is an argument too: g" in said) == ({"a-b", "c-g"}, True)

    def test_drawn_labels_are_texts(self, read):
        nodes = shape("a", "&lt;html&gt;Tram &lt;/html&gt;", "&lt;html&gt;R&amp;amp;D&lt;br/&gt;pays&lt;/html&gt;")
        framework, _ = read("f.graphml", graphml([], nodes + shape("b", "1 &lt; 2")))
        assert dict(framework.texts) == {"a": "Tram: R&D pays", "b": "1 < 2"}

    def test_against_networkx(self, tmp_path, monkeypatch):
        monkeypatch.setattr(graphml_parser, "CHUNK", 37)
        for seed in range(20):
            rng, graph = random.Random(seed), nx.DiGraph()
            graph.add_nodes_from((f"é<{n}", {"text": f"& {n}", "x": rng.random()}) for n in range(8))
            for a, b in {tuple(sorted(rng.sample(list(graph), 2))) for _ in range(12)}:
                weight = rng.choice([{}, {"weight": rng.random()}])
                graph.add_edge(a, b, relation=rng.choice(["attack", "support"]), **weight)
            nx.write_graphml(graph, tmp_path / "f.graphml", encoding=rng.choice(["utf-8", "utf-16", "iso-8859-1"]))
            framework = credalsim.read_framework(tmp_path / "f.graphml")
            assert dict(framework.texts) == dict(graph.nodes(data="text"))
            for relation, found in (("attack", framework.attacks), ("support", framework.supports)):
                edges = graph.edges(data=True)
                assert set(found) == {(a, b, e.get("weight", 1)) for a, b, e in edges if e["relation"] == relation}

    @pytest.mark.parametrize(
        ("text", "cause"),
        [
            ('<!DOCTYPE g [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]>' + graphml([], "&b;"), "remove the DOCTYPE"),
            (two({}, {}).replace('"directed"', '"undirected"'), ':2: a link has a direction.*edgedefault="directed"'),
            (two({}, {}).replace(' target="c"', "", 1), ":2: this element needs the attribute 'target'"),
            (two({}, {})[:-12], ":3: cannot be read as GraphML"),
            (two({}, {}).replace("</graph>", "<hyperedge/></graph>"), "no hyperedge"),
            (two({}, {}).replace("</graph>", "</graph><graph/>"), "a second graph"),
        ],
    )
    def test_faults(self, read, text, cause):
        with pytest.raises(credalsim.InputError, match=cause):
            read("f.graphml", text)

    def test_a_graph_in_python_is_held_to_the_same_rule(self):
        graph = nx.DiGraph([("a", "b", {"polarity": "support"})])
        assert "give it a `relation`" in problems_of({"framework": graph, "agents": {"all": {"count": 1}}})[0]


class TestKialo:
    def test_an_outline(self, read):
        text = "Discussion Title: T\n\n1. Build it.\n1.1. Pro: Clean, too\n1.2. Con: Dear.\n1.2.1. Con: A grant.\n"
        framework, _ = read("f.txt", text)
        assert (len(framework.arguments), summary(framework)) == (4, {"1.1+1", "1.2-1", "1.2.1-1.2"})

    def test_references_and_claims_of_several_lines(self, read):
        framework, _ = read(
            "f.txt",
            "Discussion Title: T\n\n1. Trams: build one.\n1.1. Con: -> See 1.2.1.\n1.1.1. Pro: Under the reference\n"
            "1.2. Pro: Two gains \\(at least\\):\n1. [air](https://example.org/a_(b))\n\n2. noise\n"
            "1.2.1. Con: Dear\n1.3. Pro: -> See discussion #12: Cities need transit\n",
        )
        assert dict(framework.texts) == {
            "1": "Trams: build one.",
            "1.1.1": "Under the reference",
            "1.2": "Two gains (at least): 1. air 2. noise",
            "1.2.1": "Dear",
            "1.3": "Cities need transit",
        }
        assert summary(framework) == {"1.2.1-1", "1.1.1+1.2.1", "1.2+1", "1.2.1-1.2", "1.3+1"}

    def test_several_theses_with_texts_below_their_numbers_and_with_sources(self, read):
        framework, said = read(
            "f.txt",
            "Titre :\nHow?\n\n1. Question:\nHow?\n\n1.1. Thèse:\nBy tram\n\n1.1.1. Pour:\nClean [1]\n\n"
            "1.2. Thèse:\nBy bus\n\n1.2.1. Contre:\n-> See 1.1.1.\n\nSources:\n[1] https://example.org\n",
        )
        assert dict(framework.texts) == {"1.1": "By tram", "1.1.1": "Clean", "1.2": "By bus"}
        assert summary(framework) == {"1.1.1+1.1", "1.1.1-1.2"}
        assert "the theses do not attack each other: 1.1, 1.2." in said
        assert summary(read("f.txt", "1. A\n1.1. Pro: B\n2. C\n2.1. Con: D\n")[0]) == {"1.1+1", "2.1-2"}

    @pytest.mark.parametrize(
        ("last", "cause"),
        [
            ("1.2. Con: -> See 1.9.", "refers to 1.9,"),
            ("1.2. Con: -> See 1.2.", "refers to 1.2,"),
            ("1.1. Con: Again", "is repeated"),
            ("1.5.1. Con: Lost", "belongs under 1.5,"),
            ("1.1.1. No side here", "takes no side"),
            ("1.2. No side here", "takes no side"),
            ("- 1.2. Con: In a list", "1.2 must open its line"),
            ("**1.2. Con:** In bold", "1.2 must open its line"),
        ],
    )
    def test_faults(self, read, last, cause):
        with pytest.raises(credalsim.InputError, match=f"f.txt:3: .*{cause}"):
            read("f.txt", f"1. A\n1.1. Pro: B\n{last}\n")


def argdown(arguments, relations, top_level=(), shown=()):
    """An export, from each argument's statements, of which the last is its conclusion. Statements are in lower case."""
    statements = {name: {"members": []} for name in (*top_level, *(s for own in arguments.values() for s in own))}
    for name in top_level:
        statements[name]["members"].append({"role": "top-level-statement", "text": name})
    for name in shown:
        statements[name]["data"] = {"isInMap": True}
    lines = {
        title: [{"title": s, "role": "main-conclusion" if s == own[-1] else "premise"} for s in own]
        for title, own in arguments.items()
    }
    kind = {True: "equivalence-class", False: "argument"}
    listed = [
        {"from": a, "fromType": kind[a.islower()], "relationType": how, "to": b, "toType": kind[b.islower()]}
        for a, how, b in map(str.split, relations)
    ]
    return json.dumps(
        {"statements": statements, "arguments": {t: {"pcs": lines[t]} for t in lines}, "relations": listed}
    )


@pytest.mark.parametrize(
    ("arguments", "relations", "expected"),
    [
        # Only a conclusion has links out, whichever way round a mutual relation is written.
        ({"Build": "pq", "Audit": "rs"}, ["s contrary p"], "Audit-Build"),
        ({"Build": "pq", "Audit": "rs"}, ["p contrary s"], "Audit-Build"),
        ({"Build": "pq", "Ferry": ""}, ["p attack Ferry"], ""),
        ({"Build": "pq", "Audit": ""}, ["Audit attack p"], "Audit-Build"),
        ({"Build": "pq", "Pay": "pr", "Audit": ""}, ["Audit attack p"], "Audit-Build Audit-Pay"),
        ({"Build": "pq", "Quote": "rp"}, [], "Quote+Build"),
        # These statements must stand alone, or a relation would be lost.
        ({"Build": "pq", "Audit": ""}, ["Audit attack q"], "Build+q Audit-q"),
        ({"Build": "pq", "Wait": "rs"}, ["q contradictory s"], "Build+q Wait+s q-s s-q"),
        ({"Build": "pq", "Jobs": "rq"}, [], "Build+q Jobs+q"),
    ],
)
@pytest.mark.parametrize("top_level", ["", "pq"])
def test_argdown_s_rules_hold_in_any_layout(read, arguments, relations, expected, top_level):
    framework, said = read("f.json", argdown(arguments, relations, top_level))
    assert summary(framework) == set(expected.split())
    assert set(framework.arguments) == {*arguments, *re.findall(r"\w+", expected)}
    assert ("1 relation from a premise" in said) == (not expected)


def test_an_argdown_statement_stands_alone_if_its_author_says_so(read):
    text = argdown({"Build": "pq", "Ferry": ""}, ["p attack Ferry"], shown="p")
    assert summary(read("f.json", text)[0]) == {"p+Build", "p-Ferry"}


def test_aif_notes_what_it_cannot_read_and_takes_labels(read):
    assert summary(read("f.json", ova("MA"), labels={"ma": "support"})[0]) == {"1+0"}
    data = json.loads(ova("CA"))
    data["edges"] = [{"from": {"id": 1}, "to": {"id": 0}}]
    framework, said = read("f.json", json.dumps(data))
    assert (summary(framework), "no node to say what they mean: 1 -> 0" in said) == (set(), True)


def test_a_key_that_a_format_has_no_use_for_is_refused(read):
    with pytest.raises(credalsim.InputError, match="GraphML takes no source; it takes only"):
        read("f.graphml", two({}, {}), source="a")


@pytest.mark.parametrize(
    ("rows", "cause"), [("\t2\t1\n2\t3\t-1\n", r"out.net:2, column sign: .* nothing"), ("1 2\n2 3\n", "have signs")]
)
def test_a_signed_network_needs_every_sign(read, rows, cause):
    with pytest.raises(credalsim.InputError, match=cause):
        read("out.net", f"% asym signed\n{rows}")
