"""Acceptors whose weights are violation counts. They carry no symbol table.

- `Graph`: such a machine as Python lists, for the algorithms that OpenFst lacks.
- `looping`: one state, with a cost for each label.
- `cheapest`, `least_cost`: the paths of least cost, ties included, and that cost.
- `without`: the strings of one machine that another lacks.
- `shortest`, `count_paths`: some shortest strings, and how many there are in all.
"""

import math
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple, Self

import pynini

from phonolearn.fst.errors import LimitError
from phonolearn.fst.language import canonical

MAX_COST = 2**24
"""OpenFst's weights are float32, which holds every whole number only up to here."""

Labels = tuple[int, ...]


@lru_cache(maxsize=4096)
def _weight(cost: int) -> pynini.Weight:
    return pynini.Weight("tropical", cost)


class Graph(NamedTuple):
    """`arcs[state]` lists (label, cost, target); `finals` gives the cost of ending in a state."""

    start: int
    arcs: list[list[tuple[int, int, int]]]
    finals: dict[int, int]

    @classmethod
    def of(cls, fst: pynini.Fst) -> Self:
        """The states and arcs of an acceptor with whole-number weights."""
        weighted = fst.properties(pynini.WEIGHTED, True) == pynini.WEIGHTED
        arcs = [
            [
                (arc.ilabel, int(float(arc.weight)) if weighted else 0, arc.nextstate)
                for arc in fst.arcs(state)
            ]
            for state in fst.states()
        ]
        costs = ((state, float(fst.final(state))) for state in fst.states())
        return cls(fst.start(), arcs, {state: int(c) for state, c in costs if c != math.inf})

    def to_fst(self) -> pynini.Fst:
        """The same machine, without the states that lead nowhere."""
        fst = pynini.Fst()
        fst.add_states(len(self.arcs))
        for state, arcs in enumerate(self.arcs):
            for label, cost, target in arcs:
                fst.add_arc(state, pynini.Arc(label, label, _weight(cost), target))
        for state, cost in self.finals.items():
            fst.set_final(state, _weight(cost))
        return fst.set_start(self.start).connect() if self.arcs else fst


def looping(costs: Iterable[tuple[int, int]]) -> pynini.Fst:
    """Accepts any string of these labels, at the sum of their costs."""
    return Graph(0, [[(label, cost, 0) for label, cost in costs]], {0: 0}).to_fst()


def unweighted(fst: pynini.Fst) -> pynini.Fst:
    """The same strings, at no cost."""
    return pynini.arcmap(fst, map_type="rmweight")


def reverse(fst: pynini.Fst) -> pynini.Fst:
    """The strings backwards, at the same costs, without epsilons."""
    return pynini.reverse(fst).rmepsilon()


def least_cost(fst: pynini.Fst) -> int:
    """The cost of the cheapest path of a machine that has one."""
    cost = int(float(pynini.shortestdistance(fst, reverse=True)[fst.start()]))
    if cost >= MAX_COST:
        raise LimitError(f"violation counts must stay below {MAX_COST:,}; use a shorter input")
    return cost


def cheapest(fst: pynini.Fst) -> pynini.Fst:
    """All the paths of least cost, without their weights. `shortestpath` would hide ties."""
    least_cost(fst)
    return unweighted(pynini.prune(fst, weight=0.5).connect())


def without(fst: pynini.Fst, other: pynini.Fst) -> pynini.Fst:
    """The strings of `fst` that are not in `other`."""
    return pynini.difference(fst, canonical(other))


def shortest(fst: pynini.Fst, count: int) -> list[Labels]:
    """Up to `count` of the shortest strings, shortest first and then in label order."""
    plain = unweighted(fst).rmepsilon()
    if not plain.num_states():
        return []
    lengths = pynini.arcmap(plain, map_type="times", weight=1)
    paths = pynini.shortestpath(lengths, nshortest=count, unique=True).paths()
    strings = []
    while not paths.done():
        strings.append(tuple(filter(None, paths.ilabels())))
        paths.next()
    return sorted(strings, key=lambda labels: (len(labels), labels))


def count_paths(fst: pynini.Fst) -> float:
    """The number of paths, which is infinite if there is a cycle."""
    if fst.properties(pynini.CYCLIC, True) == pynini.CYCLIC:
        return math.inf
    graph = Graph.of(fst.copy().topsort())
    counts = [0] * len(graph.arcs)
    for state in reversed(range(len(counts))):
        counts[state] = (state in graph.finals) + sum(counts[to] for _, _, to in graph.arcs[state])
    return counts[graph.start]
