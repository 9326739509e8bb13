"""What a file declares, on its way to becoming a framework."""

from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain, count

from credalsim.argumentation.digraph import Digraph
from credalsim.argumentation.framework import Framework, Relation, link_faults, numbered_framework
from credalsim.errors import InputError, Problem, first_few
from credalsim.io.import_report import ImportReport
from credalsim.io.values import CONTROL, identifier, keyword
from credalsim.words import counted, listed

RELATIONS: dict[str, Relation] = {
    **dict.fromkeys(("att", "attack", "attacks"), "attack"),
    **dict.fromkeys(("sup", "support", "supports"), "support"),
}


def read_relation(word: object) -> Relation:
    """The relation that a word such as "att" or "supports" names, or ValueError."""
    return RELATIONS[keyword(word, "relation", RELATIONS)]


@dataclass
class Contents:
    """A file's arguments, links and faults. A link or a fault has its line, or 0 in a format that has none."""

    source: str
    texts: dict[str, str] = field(default_factory=dict)
    base_scores: dict[str, float] = field(default_factory=dict)
    links: dict[Relation, list[tuple[str, str, float]]] = field(default_factory=lambda: {"attack": [], "support": []})
    lines: dict[Relation, list[int]] = field(default_factory=lambda: {"attack": [], "support": []})
    faults: list[tuple[int, str]] = field(default_factory=list)
    report: ImportReport = field(default_factory=ImportReport)
    numbered_attacks: Digraph | None = None
    """In place of `links`, for a file known to be sound that has only attacks: a graph on the places in `texts`."""

    def add(self, name: str, text: str) -> str:
        """A new argument, under this name or, if that is taken, a numbered one."""
        name = identifier(" ".join(name.split()))
        free = next(own for own in chain([name], (f"{name} ({n})" for n in count(2))) if own not in self.texts)
        self.texts[free] = " ".join(CONTROL.sub(" ", text).split())
        return free

    def link(self, relation: Relation, source: str, target: str, line: int = 0, weight: float = 1.0) -> None:
        """Add a link, which is checked when the framework is made."""
        self.links[relation].append((source, target, weight))
        self.lines[relation].append(line)

    def framework(self) -> Framework:
        """The framework, or InputError with the faults and their lines."""
        if self.numbered_attacks is not None:
            self._note_size(self.numbered_attacks.edge_count, 0)
            return numbered_framework(self.texts, self.numbered_attacks)
        framework = self._sound_framework()
        if framework is None and self._drop_impossible_supports():
            framework = self._sound_framework()
        if framework is not None:
            self._note_size(len(framework.attacks), len(framework.supports))
            return framework
        attacks, supports = self.links.values()
        bad_links = link_faults(self.texts, attacks, supports)
        faults = chain(self.faults, ((self.lines[kind][at], cause) for kind, at, cause in bad_links))
        problems = first_few(Problem(f"{self.source}:{line}" if line else self.source, cause) for line, cause in faults)
        raise InputError(*problems or [Problem(self.source, "the file declares no argument")])

    def _sound_framework(self) -> Framework | None:
        with suppress(InputError):  # the faults are found again, with their lines
            return Framework(self.texts, *self.links.values()) if self.texts and not self.faults else None
        return None

    def _note_size(self, attacks: int, supports: int) -> None:
        links = f"{counted(attacks, 'attack')} and {counted(supports, 'support')}"
        self.report.read.append(f"a framework of {counted(len(self.texts), 'argument')}, {links}")

    def _drop_impossible_supports(self) -> bool:
        """Returns whether there were any."""
        supports = self.links["support"]
        attacked = {(a, b) for a, b, _ in self.links["attack"]} if supports else set()
        dropped = {(a, b): None for a, b, _ in supports if a == b or (a, b) in attacked or (b, a) in attacked}
        if not dropped:
            return False
        kept = [at for at, link in enumerate(supports) if link[:2] not in dropped]
        self.links["support"] = [supports[at] for at in kept]
        self.lines["support"] = [self.lines["support"][at] for at in kept]
        clashes, loops = [f"{a} -> {b}" for a, b in dropped if a != b], [f"{a} -> {b}" for a, b in dropped if a == b]
        reasons = {"on a pair that also has an attack, which is kept": clashes, "of an argument by itself": loops}
        for reason, pairs in reasons.items():
            if pairs:
                self.report.left_out.append(f"{counted(len(pairs), 'support')} {reason}: {listed(pairs, 50)}")
        return True
