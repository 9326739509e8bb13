"""Solvers' files that are read in bulk, against the parsers that go line by line."""

import pickle
import random

import pytest

import credalsim
from credalsim.io.frameworks import plain, text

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
    return framework.signature, dict(framework.texts), framework.attack_graph.edges


@pytest.mark.parametrize("long_text", [1, plain.LONG_TEXT])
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
