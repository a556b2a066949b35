"""One constraint's choice among the candidates of every input at once.

OT is not regular in general, so `optimal` works in two parts, with a growing memory k:

1. *Sift.* Follow each candidate beside all its rivals for the same input, remembering each
   rival's lead: capped at k, and forgotten below -k. Both understate the rival, so only sure
   losers are removed.
2. *Certify.* If all the survivors of each input cost the same, they are exactly the winners.

Where no k is enough, `NotCertifiedError` gives an input that defeats the largest one tried.
"""

import math
from collections import defaultdict

import pynini

from phonolearn.fst.building import has, mapping
from phonolearn.fst.errors import LimitError
from phonolearn.fst.language import canonical
from phonolearn.grammars.ot.constraints import Constraint, Precedence
from phonolearn.grammars.ot.gen import MAX_ARCS, Gen
from phonolearn.grammars.ot.machines import Graph, reverse
from phonolearn.grammars.ot.rivalry import END, STAY, Budget, Move, counterexample, pay_alike, sift

MEMORIES = (1, 2, 4, 8, 16, 32)
"""The values of k, in units of the dearest step."""
MAX_WORK = 1_500_000
"""For one constraint, the number of rivals' moves that may be followed."""

_NO_ALIGNMENT = Precedence(frozenset(), frozenset())


class NotCertifiedError(LimitError):
    """The ranking could not be compiled exactly, which does not prove that it is not regular."""

    def __init__(self, constraint: str, witness: str | None, cause: str, finite: bool) -> None:
        remedy = "lower --max-length" if finite else "compile for short inputs with --max-length"
        example = f"; on the input {witness} a loser survives" if witness else ""
        super().__init__(
            f"not certified: {constraint} {cause}{example}; "
            f"{remedy}, or use `ot eval`, which is always exact"
        )
        self.constraint = constraint
        self.witness = witness


def optimal(candidates: pynini.Fst, constraint: Constraint, gen: Gen) -> pynini.Fst:
    """The candidates that no rival with the same input beats on this constraint."""
    finite = has(gen.project(candidates, "input"), pynini.ACYCLIC)
    budget, witness = Budget(MAX_WORK), None
    readings = _readings(candidates, constraint, gen)
    try:
        for k in (*MEMORIES, *[math.inf] * finite):
            if finite and k < math.inf and budget.left < 0.9 * MAX_WORK:
                continue  # Keep the rest for the memory that is sure to be enough.
            for graph, moves, backwards in readings:
                memory = k * max(1, *(move.cost for move in moves))
                survivors = canonical(sift(graph, moves, memory, budget).to_fst())
                doubtful = counterexample(Graph.of(survivors), moves, budget)
                if doubtful is None:
                    return _expanded(reverse(survivors) if backwards else survivors, moves)
                witness = gen.spell(doubtful[::-1] if backwards else doubtful)
    except LimitError:
        cause = "needs too large a machine"
    else:
        cause = "seems to need unbounded counting"
    raise NotCertifiedError(constraint.name, witness, cause, finite)


def _readings(
    candidates: pynini.Fst, constraint: Constraint, gen: Gen
) -> list[tuple[Graph, list[Move], bool]]:
    """The weighted candidates over moves, forwards or backwards, in the directions worth trying.

    Alignment that no weights can hold is counted along the way. That is easy in a direction in
    which rivals pay at the same places.
    """
    counted, alignment = constraint.count(candidates), constraint.alignment
    weighed = alignment.weigh(counted) if alignment else counted
    if weighed is not None or alignment is None:
        return [(*_reduced(Graph.of(weighed), _NO_ALIGNMENT, gen), False)]
    both = [
        (*_reduced(Graph.of(counted), alignment, gen), False),
        (*_reduced(Graph.of(reverse(counted)), alignment.reversed(), gen), True),
    ]
    return [reading for reading in both if pay_alike(reading[1])][:1] or both


def _reduced(graph: Graph, alignment: Precedence, gen: Gen) -> tuple[Graph, list[Move]]:
    """The machine over moves, which are few even if steps are many. A last move reads `END`."""
    arcs_of = defaultdict(list)
    for state, arcs in enumerate(graph.arcs):
        for step, cost, target in arcs:
            arcs_of[step].append((state, cost, target))
    behaviours: dict[int, dict[tuple[bool, bool, tuple[tuple[int, int, int], ...]], list[int]]] = {}
    for step, places in arcs_of.items():
        behaviour = (step in alignment.first, step in alignment.second, tuple(places))
        behaviours.setdefault(gen.steps[step].input, {}).setdefault(behaviour, []).append(step)
    alike = defaultdict(list)
    for symbol in sorted(behaviours):
        alike[bool(symbol), frozenset(behaviours[symbol])].append(symbol)

    end = len(graph.arcs)
    reduced = Graph(graph.start, [[] for _ in range(end + 1)], {end: 0})
    labels = {STAY: 0}

    def add(state: int, move: Move, target: int) -> None:
        reduced.arcs[state].append((labels.setdefault(move, len(labels)), 0, target))

    for symbols in alike.values():
        for behaviour in behaviours[symbols[0]]:
            steps = tuple(step for symbol in symbols for step in behaviours[symbol][behaviour])
            for state, cost, target in behaviour[2]:
                add(state, Move(symbols[0], cost, *behaviour[:2], steps), target)
    for state, cost in graph.finals.items():
        add(state, Move(END, cost, 0, 0, (0,)), end)
    return reduced, list(labels)


def _expanded(fst: pynini.Fst, moves: list[Move]) -> pynini.Fst:
    """From moves back to steps."""
    if sum(len(moves[arc[0]].steps) for arcs in Graph.of(fst).arcs for arc in arcs) > MAX_ARCS:
        raise LimitError(f"there are over {MAX_ARCS:,} arcs")
    pairs = ((label, step) for label, move in enumerate(moves) for step in move.steps)
    return canonical(pynini.compose(fst, mapping(pairs).closure()).project("output"))
