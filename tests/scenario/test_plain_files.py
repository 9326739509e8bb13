"""Files that are read in bulk, against the parsers that go line by line or element by element."""

import itertools
import pickle
import random
import re

import pytest

import credalsim
from cases import slow
from credalsim.io.frameworks import graphml_parser, lookup, plain, text

FILES = {
    ".apx": "arg(a).\narg(b.1).\narg(att).\natt(a,b.1).\natt(b.1, att).\natt(a,b.1).\natt(a,a).\n",
    ".tgf": "a\nb\nc\n#\na b\nb c\na b\nc c\n",
    ".af": "p af 3\n# one\n1 2\r\n2 3\n1 2\n3 3",
}


def outcome(path):
    try:
        framework = pickle.loads(pickle.dumps(credalsim.read_framework(path)))
    except credalsim.InputError as error:
        return str(error)
    graph = framework.attack_graph
    views = graph.edges, graph.ends.tolist(), graph.sources, graph.targets, graph.in_degrees(), graph.edge_count
    return framework.signature, dict(framework.texts), framework.index, views, graph.components(graph.nodes)


@pytest.mark.parametrize("long_text", [1, slow(plain.LONG_TEXT)])
@pytest.mark.parametrize("ending", FILES)
def test_a_damaged_file_is_read_or_refused_just_as_by_lines(ending, long_text, tmp_path, monkeypatch):
    monkeypatch.setattr(plain, "LONG_TEXT", long_text)
    rng, path, whole = random.Random(1), tmp_path / f"debate{ending}", FILES[ending]
    versions = [whole]
    for _ in range(150):
        at = rng.randrange(len(whole))
        versions.append(whole[:at] + rng.choice(["", *" \n\r#%.,()a10"]) + whole[at + rng.randint(0, 2) :])
    assert 5 < sum(plain.read_plain(version, ending) is not None for version in versions) < 140
    for version in versions:
        path.write_bytes(version.encode())
        in_bulk = outcome(path)
        with monkeypatch.context() as patch:
            patch.setattr(text, "read_plain", lambda *_: None)
            assert in_bulk == outcome(path), version


@pytest.mark.parametrize("longest", [1, 7, 8, 9, 16, 17, lookup.LONGEST_WORD])
def test_words_that_differ_in_one_letter_or_in_length_are_told_apart(longest):
    rng = random.Random(longest)
    every = ["a" * length for length in range(1, longest + 1)]
    every += ["a" * at + "b" + "a" * (longest - at - 1) for at in range(longest)]
    rng.shuffle(every)
    words = rng.choices(every, k=300)
    assert lookup.find_words("\n ".join(words), every).tolist() == list(map(every.index, words))
    for absent in every:
        assert lookup.find_words(absent, [word for word in every if word != absent]) is None


@pytest.mark.parametrize("stem", ["argument", "x" * lookup.LONGEST_WORD], ids=["one hash", "too long"])
def test_ids_that_cannot_be_looked_up_in_bulk_are_still_read(stem, tmp_path, monkeypatch):
    monkeypatch.setattr(lookup, "MIXER", 0)
    ids = [f"{n:08}{stem}" for n in range(100)]
    attacks = list(itertools.pairwise(ids))
    assert lookup.find_words(" ".join(ids), ids) is None
    (tmp_path / "chain.tgf").write_text("\n".join([*ids, "#", *map(" ".join, attacks)]))
    assert [link[:2] for link in credalsim.read_framework(tmp_path / "chain.tgf").attacks] == attacks


def parsed(path):
    try:
        return graphml_parser.parse_graphml(path)
    except credalsim.InputError as error:
        return str(error)


@pytest.mark.parametrize("chunk", [300, slow(graphml_parser.CHUNK)])
@pytest.mark.parametrize(
    "edge",
    [
        '<edge source="n{0}" target="{1}"/>',
        '<edge target="{1}" source="n{0}" id="e{0}" />\r\n',
        '<edge id="{0}" source="{0}" target="{1}">\n <data key="k">{1}</data>\n <data key="id">0.{0}</data>\n</edge>\n',
    ],
)
def test_runs_of_edges_are_read_or_refused_just_as_by_elements(edge, chunk, tmp_path, monkeypatch):
    monkeypatch.setattr(graphml_parser, "CHUNK", chunk)
    edges = "".join(edge.format(n, n % 3) for n in range(12))
    around = '<graphml><key id="k" attr.name="kind"/>\n<graph><node id="0"/>\n{}</graph>\n</graphml>'.format
    hidden = [f"<!--{edges}-->", f"<![CDATA[{edges}]]>", f"<?note {edges}?>", f'<data key="k">{edges}</data>']
    versions = [around(body) for body in (edges, edges + "<edge/>", *hidden, *(own + edges for own in hidden))]
    rng, path, whole = random.Random(1), tmp_path / "debate.graphml", versions[0]
    for _ in range(300):
        at = rng.randrange(len(whole))
        versions.append(whole[:at] + rng.choice(["", "&amp;", *' \n\r"<>/aé1']) + whole[at + rng.randint(0, 2) :])
    run_after, sizes = graphml_parser.run_after, []
    monkeypatch.setattr(graphml_parser, "run_after", lambda at: sizes.append(len(run_after(at).ends)) or run_after(at))
    for version in versions:
        path.write_bytes(version.encode())
        in_bulk = parsed(path)
        with monkeypatch.context() as patch:
            patch.setattr(graphml_parser, "PLAIN_EDGE", re.compile("(?!)"))
            assert in_bulk == parsed(path), version
    assert sum(map(bool, sizes)) > 100
