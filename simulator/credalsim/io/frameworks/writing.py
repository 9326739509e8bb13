"""Writing a framework as .apx, .tgf, .af or GraphML."""

import re
import warnings
from collections.abc import Callable, Iterator, Mapping
from os import PathLike
from pathlib import Path
from typing import NamedTuple

import networkx as nx

from credalsim.argumentation.framework import Framework, Link, Relation
from credalsim.errors import CredalsimWarning, InputError, Problem
from credalsim.io.disk import check_free, write_atomically
from credalsim.words import counted, listed

Names = Mapping[str, str]
# XML 1.0 has no way to write these.
NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class Format(NamedTuple):
    """How to write a file format, and what it can hold."""

    lines: Callable[[Framework, Names], Iterator[str]]
    forbidden: str
    """A pattern for what an id cannot hold."""
    has_texts: bool = False
    has_supports: bool = True
    has_weights: bool = False


def write_framework(
    framework: Framework, path: str | PathLike[str], *, lossy: bool = False, overwrite: bool = False
) -> None:
    """Write a framework to a file, in the format that its ending gives.

    | Ending | Supports | Weights | Texts |
    | --- | --- | --- | --- |
    | .graphml | yes | yes | yes |
    | .tgf | yes | no | yes |
    | .apx | yes | no | no |
    | .af | no | no | no |

    Whatever is lost is named in a `CredalsimWarning`.

    Parameters
    ----------
    framework
        The arguments and their links.
    path
        The file, which appears whole or not at all.
    lossy
        Go on if the format cannot hold the supports, the weights or some ids. Texts may always be lost.
    overwrite
        Replace the file if it is there.

    Raises
    ------
    InputError
        If the ending is none of those, or something would be lost without `lossy`.
    StoreError
        If the file is already there, or cannot be written.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> import credalsim
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "debate.apx")
    ...     credalsim.write_framework(credalsim.Framework(["a", "b"], [("a", "b")]), path)
    ...     path.read_text().split()
    ['arg(a).', 'arg(b).', 'att(a,b).']
    """
    path = Path(path).expanduser()
    if (form := FORMATS.get(path.suffix.lower())) is None:
        raise InputError(Problem(str(path), f"a framework is written to a file that ends in {', '.join(FORMATS)}"))
    check_free(path, overwrite)
    names = _writable_names(framework, form.forbidden)
    losses = list(_losses(framework, form, names))
    if losses and not lossy:
        cause = f"{path.suffix} cannot hold {'; '.join(losses)}. Write .graphml, or allow the loss with `lossy`"
        raise InputError(Problem(str(path), cause))
    text = "".join(f"{line}\n" for line in form.lines(framework, names))
    write_atomically(path, lambda draft: draft.write_text(text, "utf-8", "replace", newline="\n"))
    if any(framework.texts.values()) and not form.has_texts:
        losses.append("the arguments' texts")
    if losses:
        warnings.warn(f"{path} does not hold {'; '.join(losses)}", CredalsimWarning, stacklevel=2)


def _writable_names(framework: Framework, forbidden: str) -> Names:
    names, taken = {}, set(framework.arguments)
    for argument in framework.arguments:
        name = re.sub(forbidden, "_", argument)
        while name != argument and name in taken:
            name += "_"
        names[argument] = name
        taken.add(name)
    return names


def _losses(framework: Framework, form: Format, names: Names) -> Iterator[str]:
    if framework.supports and not form.has_supports:
        yield counted(len(framework.supports), "support")
    if not form.has_weights and (weighted := sum(link.weight != 1 for _, link in all_links(framework))):
        yield f"the weights of {counted(weighted, 'link')}"
    if changed := [f"{old!r} (which would be {new})" for old, new in names.items() if old != new]:
        yield f"the ids {listed(changed, 3)}"


def all_links(framework: Framework) -> Iterator[tuple[Relation, Link]]:
    """The attacks and then the supports, each after its relation."""
    yield from (("attack", link) for link in framework.attacks)
    yield from (("support", link) for link in framework.supports)


def _asp_term(name: str) -> str:
    """Bare, `Foo` would be a variable, `007` a mistake and `not` a keyword, and a long number would overflow."""
    is_constant = name != "not" and re.fullmatch(r"[a-z][A-Za-z0-9_]*|0|[1-9][0-9]{0,8}", name)
    return name if is_constant else '"{}"'.format(re.sub(r'(["\\])', r"\\\1", name))


def _apx(framework: Framework, names: Names) -> Iterator[str]:
    terms = {old: _asp_term(new) for old, new in names.items()}
    yield from (f"arg({term})." for term in terms.values())
    for relation, (source, target, _) in all_links(framework):
        yield f"{'att' if relation == 'attack' else relation}({terms[source]},{terms[target]})."


def _tgf(framework: Framework, names: Names) -> Iterator[str]:
    yield from (" ".join([names[argument], *text.split()]) for argument, text in framework.texts.items())
    yield "#"
    for relation, (source, target, _) in all_links(framework):
        ends = f"{names[source]} {names[target]}"
        yield ends if relation == "attack" else f"{ends} support"


def _af(framework: Framework, names: Names) -> Iterator[str]:
    """The format numbers the arguments, so their ids go in comments."""
    yield f"p af {len(names)}"
    yield from (f"# {number} {name}" for number, name in enumerate(names.values(), 1) if name != str(number))
    yield from (f"{framework.index[a] + 1} {framework.index[b] + 1}" for a, b, _ in framework.attacks)


def _graphml(framework: Framework, names: Names) -> Iterator[str]:
    graph = nx.DiGraph()
    for argument, text in framework.texts.items():
        graph.add_node(names[argument], **({"text": NOT_XML.sub(" ", text)} if text else {}))
    for relation, (source, target, weight) in all_links(framework):
        graph.add_edge(names[source], names[target], relation=relation, weight=float(weight))
    yield '<?xml version="1.0" encoding="UTF-8"?>'
    yield from nx.generate_graphml(graph, encoding="us-ascii")


_BREAKS = r"[\x00-\x1f\x7f-\x9f\ufffe\uffff]|^\s|\s$|^$"
FORMATS = {
    ".apx": Format(_apx, _BREAKS),
    ".tgf": Format(_tgf, rf"\s|^[#\ufeff]|{_BREAKS}", has_texts=True),
    ".af": Format(_af, _BREAKS, has_supports=False),
    ".graphml": Format(_graphml, _BREAKS, has_texts=True, has_weights=True),
}
