"""`analyze`: whether a pattern is neighborhood-distinct (Heinz 2007, section 2.2), and its names.

A language has two canonical acceptors. The tail-canonical one is the smallest that is
deterministic from the left, and the head-canonical one the smallest that is so from the right.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

import pynini

from phonolearn.fst.alphabet import Alphabet
from phonolearn.fst.automaton import Automaton
from phonolearn.fst.drawing import to_html
from phonolearn.fst.language import canonical
from phonolearn.fst.markup import block, facts
from phonolearn.fst.merging import Neighborhood, neighborhoods
from phonolearn.fst.results import Cell, ResultTable
from phonolearn.grammars.stress.catalogue import GrammarSource, names_of, pattern
from phonolearn.grammars.stress.syllables import SYLLABLES
from phonolearn.learners.stress.neighborhood import Width


def tail_canonical(fst: pynini.Fst, alphabet: Alphabet | None = None) -> Automaton:
    """The minimal forward deterministic acceptor. Its start state is 0."""
    return Automaton.from_fst(canonical(fst), alphabet)


def head_canonical(fst: pynini.Fst, alphabet: Alphabet | None = None) -> Automaton:
    """The minimal backward deterministic acceptor. Its final state is 0; several may start."""
    return tail_canonical(pynini.reverse(fst), alphabet).reversed()


@dataclass(frozen=True)
class Canonical:
    """One of a pattern's canonical acceptors, with the neighborhood of each state."""

    machine: Automaton
    neighborhoods: tuple[Neighborhood, ...]

    @property
    def clashes(self) -> list[list[int]]:
        """Each group of states that share a neighborhood."""
        groups = defaultdict(list)
        for state, neighborhood in enumerate(self.neighborhoods):
            groups[neighborhood].append(state)
        return [states for states in groups.values() if len(states) > 1]

    @property
    def distinct(self) -> bool:
        """Whether no two states share a neighborhood."""
        return not self.clashes


def _listed(paths: Iterable[str]) -> str:
    ordered = sorted(map(str.split, paths), key=lambda path: (len(path), SYLLABLES.encode(path)))
    return "{" + ", ".join(map(" ".join, ordered)) + "}"


@dataclass(frozen=True, repr=False)
class Analysis:
    """A pattern's canonical acceptors, and the catalogue's names for it."""

    tail: Canonical
    head: Canonical
    neighborhood: Width
    names: tuple[str, ...]

    def _acceptors(self) -> dict[str, Canonical]:
        return {"tail": self.tail, "head": self.head}

    @property
    def table(self) -> ResultTable:
        """The paper's Table 1, for both acceptors, with the states that each state clashes with."""
        rows: list[tuple[Cell, ...]] = []
        for side, acceptor in self._acceptors().items():
            groups = {state: group for group in acceptor.clashes for state in group}
            for state, (incoming, outgoing, *flags) in enumerate(acceptor.neighborhoods):
                answers = ("yes" if flag else "no" for flag in flags)
                clashes = " ".join(str(other) for other in groups.get(state, ()) if other != state)
                rows.append((side, state, _listed(incoming), _listed(outgoing), *answers, clashes))
        columns = ("acceptor", "state", "incoming", "outgoing", "final", "start", "clashes")
        return ResultTable(columns, rows)

    def flat_table(self) -> ResultTable:
        """`table`, with the verdict and the names in each row, so that it is the whole result."""
        distinct = {side: "yes" if c.distinct else "no" for side, c in self._acceptors().items()}
        rows = [(*row, distinct[str(row[0])], " ".join(self.names)) for row in self.table.rows]
        return ResultTable((*self.table.columns, "distinct", "equals"), rows)

    def verdicts(self) -> dict[str, str]:
        """Whether each acceptor is neighborhood-distinct, in words."""
        width = "" if self.neighborhood == (1, 1) else "{}-{} ".format(*self.neighborhood)
        verdicts = {}
        for side, acceptor in self._acceptors().items():
            groups = "; ".join(" = ".join(map(str, states)) for states in acceptor.clashes)
            verdicts[f"{side}-canonical"] = (
                f"{acceptor.machine.size} states, {'not ' * bool(groups)}"
                f"{width}neighborhood-distinct{f' (states {groups})' if groups else ''}"
            )
        return verdicts

    def _findings(self) -> dict[str, str]:
        return {"equals": ", ".join(self.names) or "no pattern in the catalogue"} | self.verdicts()

    def summary(self) -> dict[str, object]:
        """What `--json` prints."""
        summary: dict[str, object] = {"equals": self.names, "neighborhood": self.neighborhood}
        for side, acceptor in self._acceptors().items():
            summary[f"{side}_states"] = acceptor.machine.size
            summary[f"{side}_distinct"] = acceptor.distinct
            summary[f"{side}_clashes"] = acceptor.clashes
        return summary | {"neighborhoods": list(self.table)}

    def __repr__(self) -> str:
        findings = (f"{heading}: {text}" for heading, text in self._findings().items())
        return "\n".join([*findings, "", repr(self.table)])

    def _repr_html_(self) -> str:
        return block(facts(self._findings()), to_html(self.tail.machine), self.table._repr_html_())


def analyze(
    grammar: GrammarSource, neighborhood: Width = (1, 1), encoding: str = "utf-8"
) -> Analysis:
    """The j-k neighborhoods of a pattern's two canonical acceptors.

    >>> analysis = analyze("typology/sorbian")
    >>> analysis.tail.clashes, analysis.head.distinct
    ([[2, 3]], True)
    """
    grammar = pattern(grammar, encoding)
    machines = tail_canonical(grammar.fst, SYLLABLES), head_canonical(grammar.fst, SYLLABLES)
    tail, head = (Canonical(m, tuple(neighborhoods(m, *neighborhood))) for m in machines)
    return Analysis(tail, head, neighborhood, tuple(names_of(grammar)))
