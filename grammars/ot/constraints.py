"""OT constraints, as machines over GEN's steps.

- `Constraint`: a weighted acceptor, gradient alignment, or their sum.
- `Precedence`: gradient alignment. Its counts are quadratic, so it is no weighted acceptor.
"""

from dataclasses import dataclass

import pynini

from phonolearn.fst.errors import InputError
from phonolearn.grammars.ot.machines import Graph, reverse

MAX_INDEXED_STATES = 200_000


@dataclass(frozen=True)
class Precedence:
    """One violation for each pair of steps: one of `first`, and anywhere later one of `second`.

    Aligning every stress with the right edge counts the pairs (stressed, any syllable); with
    the left edge, the pairs (any syllable, stressed).
    """

    first: frozenset[int]
    second: frozenset[int]

    def reversed(self) -> "Precedence":
        """The same constraint, for candidates read backwards."""
        return Precedence(self.second, self.first)

    def weigh(self, candidates: pynini.Fst) -> pynini.Fst | None:
        """Adds the violations to these candidates' costs; `None` if no finite machine can.

        States are indexed by the number of `first` behind them, or else of `second` ahead. For
        one input, one of those is usually just the position, which adds no states.
        """
        for limit in (4 * candidates.num_states(), MAX_INDEXED_STATES):
            if indexed := self._indexed(Graph.of(candidates), limit):
                return indexed.to_fst()
            if indexed := self.reversed()._indexed(Graph.of(reverse(candidates)), limit):
                return reverse(indexed.to_fst())
        return None

    def _indexed(self, graph: Graph, limit: int) -> Graph | None:
        numbers = {(graph.start, 0): 0}
        indexed = Graph(0, [[]], {})
        stack = list(numbers)
        while stack:
            state, count = here = stack.pop()
            if count >= len(graph.arcs) or len(numbers) > limit:  # The first means a cycle.
                return None
            if state in graph.finals:
                indexed.finals[numbers[here]] = graph.finals[state]
            for step, cost, target in graph.arcs[state]:
                there = (target, count + (step in self.first))
                if there not in numbers:
                    numbers[there] = len(numbers)
                    indexed.arcs.append([])
                    stack.append(there)
                total = cost + count * (step in self.second)
                indexed.arcs[numbers[here]].append((step, total, numbers[there]))
        return indexed


@dataclass(frozen=True, eq=False)
class Constraint:
    """A candidate's violations are its least cost in `fst`, plus those of `alignment`."""

    name: str
    fst: pynini.Fst | None = None
    alignment: Precedence | None = None
    text: str = "a machine"

    def __repr__(self) -> str:
        return f"<Constraint {self.name} = {self.text}>"

    def __add__(self, other: "Constraint") -> "Constraint":
        if self.alignment and other.alignment:
            raise InputError("a constraint may hold only one align; make two constraints")
        fst = self.fst if other.fst is None else self.count(other.fst).arcsort()
        return Constraint(self.name, fst, self.alignment or other.alignment)

    def count(self, candidates: pynini.Fst) -> pynini.Fst:
        """The candidates, with their violations other than alignment as weights."""
        return candidates if self.fst is None else pynini.intersect(candidates, self.fst)

    def weigh(self, candidates: pynini.Fst) -> pynini.Fst:
        """The candidates for one input, with their violations as weights."""
        counted = self.count(candidates)
        weighed = self.alignment.weigh(counted) if self.alignment else counted
        if weighed is None:
            raise InputError(
                f"{self.name} cannot count over these candidates: there are too many lengths; "
                "add a line such as `insertions: 2` to the system, or use a shorter input"
            )
        return weighed
