"""One constraint's choice among the candidates of every input at once.

OT is not regular in general, so `optimal` works in two parts, with a growing memory k:

1. *Filter.* Follow each candidate beside all its rivals for the same input, remembering each
   rival's lead: capped at k, and forgotten below -k. Both understate the rival, so only sure
   losers are removed.
2. *Certify.* If all the survivors of each input cost the same, they are exactly the winners.

Where no k is enough, `NotCertifiedError` gives an input that defeats the largest one tried.
"""

import math
from collections import defaultdict, deque
from collections.abc import Iterable
from typing import NamedTuple

import pynini

from phonolearn.fst.building import mapping
from phonolearn.fst.errors import LimitError
from phonolearn.fst.language import canonical
from phonolearn.grammars.ot.constraints import Constraint, Precedence
from phonolearn.grammars.ot.gen import Gen
from phonolearn.grammars.ot.machines import Graph, Labels, reverse

MEMORIES = (1, 2, 4, 8, 16, 32)
"""The values of k, in units of the dearest step."""
MAX_WORK = 1_500_000
"""For one constraint, the number of rivals' moves that may be followed."""

_END = -1
_NO_ALIGNMENT = Precedence(frozenset(), frozenset())
_Rival = tuple[int, int, int]
"""Its state, how many fewer marks it bears, and how many fewer violations."""


class NotCertifiedError(LimitError):
    """The ranking could not be compiled exactly, which does not prove that it is not regular."""

    def __init__(self, constraint: str, witness: str | None, cause: str) -> None:
        example = f"; on the input {witness} a loser survives" if witness else ""
        super().__init__(
            f"not certified: {constraint} {cause}{example}; "
            "compile for short inputs with --max-length, or use `ot eval`, which is always exact"
        )
        self.constraint = constraint
        self.witness = witness


class _Move(NamedTuple):
    """Steps that are alike: they read `symbol` (0: nothing), or another that behaves as it does.

    For alignment, a move that `pays` costs one more for each earlier move that left a `mark`.
    """

    symbol: int
    cost: int
    mark: int
    pays: int
    steps: Labels


_Options = list[dict[int, list[tuple[int, _Move, int]]]]
"""For each state and symbol: the label, the move and the target of each arc."""


class _Budget:
    def __init__(self) -> None:
        self.left = MAX_WORK

    def spend(self, work: int) -> None:
        self.left -= work
        if self.left < 0:
            raise LimitError("the work is past its limit")


def optimal(candidates: pynini.Fst, constraint: Constraint, gen: Gen) -> pynini.Fst:
    """The candidates that no rival with the same input beats on this constraint."""
    weighed, alignment, backwards = _oriented(candidates, constraint, gen)
    graph, moves = _reduced(Graph.of(weighed), alignment, gen)
    unit = max(1, *(move.cost for move in moves))
    memories: list[float] = [unit * k for k in MEMORIES]
    if _bounded(candidates, gen):
        memories.append(math.inf)
    budget, witness, cause = _Budget(), None, "seems to need unbounded counting"
    for memory in memories:
        try:
            survivors = canonical(_filter(graph, moves, memory, budget).to_fst())
            doubtful = _counterexample(Graph.of(survivors), moves, budget)
        except LimitError:
            cause = "needs too large a machine"
            break
        if doubtful is None:
            return _expanded(reverse(survivors) if backwards else survivors, moves)
        witness = gen.spell(doubtful[::-1] if backwards else doubtful)
    raise NotCertifiedError(constraint.name, witness, cause)


def _bounded(candidates: pynini.Fst, gen: Gen) -> bool:
    inputs = gen.project(candidates, "input")
    return bool(inputs.properties(pynini.ACYCLIC, True) == pynini.ACYCLIC)


def _oriented(
    candidates: pynini.Fst, constraint: Constraint, gen: Gen
) -> tuple[pynini.Fst, Precedence, bool]:
    """The weighted candidates, any alignment that is still to count, and whether it is reversed.

    Rivals can be compared by their difference in marks only if they pay at the same places.
    """
    counted, alignment = constraint.count(candidates), constraint.alignment
    weighed = alignment.weigh(counted) if alignment else counted
    if weighed is not None or alignment is None:
        return weighed, _NO_ALIGNMENT, False
    used = {step for arcs in Graph.of(counted).arcs for step, _, _ in arcs}
    for backwards, oriented in ((False, alignment), (True, alignment.reversed())):
        paying = {gen.steps[step].input for step in used & oriented.second}
        if paying.isdisjoint({0} | {gen.steps[step].input for step in used - oriented.second}):
            return reverse(counted) if backwards else counted, oriented, backwards
    raise NotCertifiedError(
        constraint.name, None, "measures distances that differ between the candidates of one input"
    )


def _reduced(graph: Graph, alignment: Precedence, gen: Gen) -> tuple[Graph, list[_Move]]:
    """The machine over moves, which are few even if steps are many. A last move reads `_END`."""
    arcs_of = defaultdict(list)
    for state, arcs in enumerate(graph.arcs):
        for step, cost, target in arcs:
            arcs_of[step].append((state, cost, target))
    behaviours: dict[int, dict[tuple[bool, bool, tuple[_Rival, ...]], list[int]]] = {}
    for step, places in arcs_of.items():
        behaviour = (step in alignment.first, step in alignment.second, tuple(places))
        behaviours.setdefault(gen.steps[step].input, {}).setdefault(behaviour, []).append(step)
    alike = defaultdict(list)
    for symbol in sorted(behaviours):
        alike[bool(symbol), frozenset(behaviours[symbol])].append(symbol)

    end = len(graph.arcs)
    reduced = Graph(graph.start, [[] for _ in range(end + 1)], {end: 0})
    labels = {_Move(0, 0, 0, 0, ()): 0}

    def add(state: int, move: _Move, target: int) -> None:
        reduced.arcs[state].append((labels.setdefault(move, len(labels)), 0, target))

    for symbols in alike.values():
        for behaviour in behaviours[symbols[0]]:
            steps = tuple(step for symbol in symbols for step in behaviours[symbol][behaviour])
            for state, cost, target in behaviour[2]:
                add(state, _Move(symbols[0], cost, *behaviour[:2], steps), target)
    for state, cost in graph.finals.items():
        add(state, _Move(_END, cost, 0, 0, (0,)), end)
    return reduced, list(labels)


def _expanded(fst: pynini.Fst, moves: list[_Move]) -> pynini.Fst:
    """From moves back to steps."""
    pairs = ((label, step) for label, move in enumerate(moves) for step in move.steps)
    return canonical(pynini.compose(fst, mapping(pairs).closure()).project("output"))


def _options(graph: Graph, moves: list[_Move]) -> _Options:
    options: _Options = [{} for _ in graph.arcs]
    for state, arcs in enumerate(graph.arcs):
        for label, _, target in arcs:
            options[state].setdefault(moves[label].symbol, []).append((label, moves[label], target))
    return options


def _filter(graph: Graph, moves: list[_Move], memory: float, budget: _Budget) -> Graph:
    """A subset construction. A state is a candidate's own state, and its rivals."""
    options = _options(graph, moves)

    def strongest(rivals: Iterable[_Rival]) -> list[_Rival]:
        """These rivals and what they can become by insertion, without those that others outdo."""
        best: dict[int, list[tuple[int, int]]] = defaultdict(list)
        stack = sorted(rivals)
        while stack:
            state, marks, lead = stack.pop()
            budget.spend(1)
            if not any(m >= marks and v >= lead for m, v in best[state]):
                best[state] = [(m, v) for m, v in best[state] if m > marks or v > lead]
                best[state].append((marks, lead))
                for _, move, target in options[state].get(0, ()):
                    stack.append((target, marks - move.mark, lead - move.cost))
        return [(state, marks, lead) for state, pairs in best.items() for marks, lead in pairs]

    def remembered(rivals: Iterable[_Rival], own: _Move) -> frozenset[_Rival]:
        budget.spend(len(rivals := list(rivals)))
        return frozenset(
            (state, int(min(marks + own.mark, memory)), int(min(lead + own.cost, memory)))
            for state, marks, lead in rivals
            if marks + own.mark >= -memory and lead + own.cost >= -memory
        )

    order = [(graph.start, remembered(strongest([(graph.start, 0, 0)]), moves[0]))]
    numbers = {order[0]: 0}
    kept = Graph(0, [], {})
    for number, (state, rivals) in enumerate(order):
        kept.arcs.append([])
        if state in graph.finals:
            kept.finals[number] = 0
        for symbol, arcs in options[state].items():
            moved: Iterable[_Rival] = rivals
            if symbol:
                moved = strongest(
                    (target, marks - move.mark, lead - move.cost + move.pays * marks)
                    for rival, marks, lead in rivals
                    for _, move, target in options[rival].get(symbol, ())
                )
            for label, own, target in arcs:
                ahead = remembered([*moved, (target, -own.mark, -own.cost)], own)
                ended = symbol == _END
                if any(s == target and v > 0 and (ended or m >= 0) for s, m, v in ahead):
                    continue  # Whatever follows, that rival can follow it too, and win.
                there = (target, frozenset() if ended else frozenset(strongest(ahead)))
                if numbers.setdefault(there, len(order)) == len(order):
                    order.append(there)
                kept.arcs[number].append((label, 0, numbers[there]))
    return kept


def _counterexample(graph: Graph, moves: list[_Move], budget: _Budget) -> Labels | None:
    """An input with two candidates of different costs, or `None` if there is none.

    Along two paths, the differences in marks and in cost change linearly. So it is enough to
    follow, from each pair of states, differences that span all the others: three at most.
    """
    options = _options(graph, moves)
    spans: dict[tuple[int, int], list[tuple[int, int]]] = defaultdict(list)
    queue: deque[tuple[int, int, int, int, Labels]] = deque([(graph.start, graph.start, 0, 0, ())])
    while queue:
        one, other, marks, lead, word = queue.popleft()
        budget.spend(1)
        if _spanned(spans[one, other], marks, lead):
            continue
        spans[one, other].append((marks, lead))
        if lead and one in graph.finals and other in graph.finals:
            return tuple(symbol for symbol in word if symbol != _END)
        for _, move, target in options[other].get(0, ()):
            queue.append((one, target, marks - move.mark, lead - move.cost, word))
        for symbol, arcs in options[one].items():
            longer = (*word, symbol) if symbol else word
            replies = options[other].get(symbol, ()) if symbol else [(0, moves[0], other)]
            for _, own, target in arcs:
                for _, move, reached in replies:
                    gap = lead + own.cost - move.cost + own.pays * marks
                    queue.append((target, reached, marks + own.mark - move.mark, gap, longer))
    return None


def _spanned(points: list[tuple[int, int]], x: int, y: int) -> bool:
    """Whether (x, y) lies in the point, line or plane through these independent points."""
    if len(points) == 2:
        (ax, ay), (bx, by) = points
        return (bx - ax) * (y - ay) == (by - ay) * (x - ax)
    return len(points) == 3 or points == [(x, y)]
