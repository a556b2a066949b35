"""Candidates beside their rivals for the same input, on machines whose labels are `Move`s.

- `sift`: removes sure losers.
- `counterexample`: an input whose candidates do not all cost the same.
- `pay_alike`: whether rivals always pay for their marks at the same places.
"""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from phonolearn.fst.errors import LimitError
from phonolearn.grammars.ot.machines import Graph, Labels

END = -1
"""The symbol of every candidate's last move."""


class Move(NamedTuple):
    """Steps that are alike: they read `symbol` (0: nothing), or another that behaves as it does.

    For alignment, a move that `pays` costs one more for each earlier move that left a `mark`.
    """

    symbol: int
    cost: int
    mark: int
    pays: int
    steps: Labels


STAY = Move(0, 0, 0, 0, ())
_Rival = tuple[int, int, int]
"""Its state, how many fewer marks it bears, and its lead: how many fewer violations."""
_Options = list[dict[int, list[tuple[int, Move, int]]]]
"""For each state and symbol: the label, the move and the target of each arc."""


class Budget:
    """A limit on work, so that a hopeless job ends soon."""

    def __init__(self, work: int) -> None:
        self.left = work

    def spend(self, work: int) -> None:
        self.left -= work
        self.expect(0)

    def expect(self, work: float) -> None:
        """Raises `LimitError` now if this much more work would."""
        if self.left < work:
            raise LimitError("the work is past its limit")


def pay_alike(moves: list[Move]) -> bool:
    """If so, only differences in marks matter, and not their number."""
    paying = {move.symbol for move in moves if move.pays}
    return paying.isdisjoint([0, *(move.symbol for move in moves if not move.pays)])


def _options(graph: Graph, moves: list[Move]) -> _Options:
    options: _Options = [{} for _ in graph.arcs]
    for state, arcs in enumerate(graph.arcs):
        for label, _, target in arcs:
            options[state].setdefault(moves[label].symbol, []).append((label, moves[label], target))
    return options


def _after(own: Move, move: Move, marks: int, fewer: int, lead: int) -> tuple[int, int]:
    """A rival's standing after its `move`, against a candidate with `marks` after its `own`."""
    paid = own.pays * marks - move.pays * (marks - fewer)
    return fewer + own.mark - move.mark, lead + own.cost - move.cost + paid


def sift(graph: Graph, moves: list[Move], memory: float, budget: Budget) -> Graph:
    """A subset construction. A state is a candidate's own state, its marks, and its rivals.

    Every number is capped at `memory`, and a rival that is further behind is forgotten.
    """
    options, counted = _options(graph, moves), not pay_alike(moves)

    def replies(rivals: Iterable[_Rival], own: Move, symbol: int, marks: int) -> Iterator[_Rival]:
        for state, fewer, lead in rivals:
            for _, move, target in options[state].get(symbol, ()):
                if move.pays <= own.pays or marks < memory:  # Else its payment is unknown.
                    yield (target, *_after(own, move, marks, fewer, lead))

    def strongest(rivals: Iterable[_Rival], marks: int) -> frozenset[_Rival]:
        """These rivals and what they can become by insertion, without those that others outdo."""
        best: dict[int, list[tuple[int, int]]] = defaultdict(list)
        stack = sorted(rivals)
        while stack:
            budget.spend(1)
            state, fewer, lead = stack.pop()
            fewer, lead = int(min(fewer, memory)), int(min(lead, memory))
            outdone = any(f >= fewer and v >= lead for f, v in best[state])
            if not outdone and min(fewer, lead) >= -memory:
                best[state] = [(f, v) for f, v in best[state] if f > fewer or v > lead]
                best[state].append((fewer, lead))
                stack += replies([(state, fewer, lead)], STAY, 0, marks)
        return frozenset((state, *pair) for state, pairs in best.items() for pair in pairs)

    order = [(graph.start, 0, strongest([(graph.start, 0, 0)], 0))]
    numbers = {order[0]: 0}
    kept = Graph(0, [], {})
    before, visited = budget.left, set()
    for number, (state, marks, rivals) in enumerate(order):
        visited.add(state)
        if (spent := before - budget.left) > before / 20:  # Enough to judge the pace by.
            budget.expect(spent * (len(graph.arcs) / len(visited) - 1) / 2)
        kept.arcs.append([])
        if state in graph.finals:
            kept.finals[number] = 0
        for label, _, target in graph.arcs[state]:
            own, ended = moves[label], target in graph.finals
            waiting = ((s, *_after(own, STAY, marks, fewer, lead)) for s, fewer, lead in rivals)
            moved = replies(rivals, own, own.symbol, marks) if own.symbol else waiting
            more = int(min(marks + own.mark * counted, memory))
            ahead = strongest([*moved, (target, 0, 0)], more)
            if any(s == target and lead > 0 and (ended or f >= 0) for s, f, lead in ahead):
                continue  # Whatever follows, that rival can follow it too, and win.
            there = (target, 0, frozenset[_Rival]()) if ended else (target, more, ahead)
            if numbers.setdefault(there, len(order)) == len(order):
                order.append(there)
            kept.arcs[number].append((label, 0, numbers[there]))
    return kept


def counterexample(graph: Graph, moves: list[Move], budget: Budget) -> Labels | None:
    """An input with two candidates of different costs, or `None` if there is none.

    Along two paths, the marks and the difference in cost change linearly. So it is enough to
    follow, from each pair of states, standings that span all the others: four at most.
    """
    options, counted = _options(graph, moves), not pay_alike(moves)
    spans: dict[tuple[int, int], list[Labels]] = defaultdict(list)
    queue: deque[tuple[int, int, int, int, int, Labels]]
    queue = deque([(graph.start, graph.start, 0, 0, 0, ())])
    while queue:
        one, other, marks, fewer, lead, word = queue.popleft()
        budget.spend(1)
        if not _widened(spans[one, other], (1, marks, fewer, lead)):
            continue
        if lead and one in graph.finals and other in graph.finals:
            return tuple(symbol for symbol in word if symbol != END)
        pairs = [(STAY, one, move, to) for _, move, to in options[other].get(0, ())]
        for symbol, arcs in options[one].items():
            answers = options[other].get(symbol, ()) if symbol else [(0, STAY, other)]
            pairs += [(own, target, move, to) for _, own, target in arcs for _, move, to in answers]
        for own, target, move, to in pairs:
            standing = (marks + own.mark * counted, *_after(own, move, marks, fewer, lead))
            queue.append((target, to, *standing, (*word, own.symbol) if own.symbol else word))
    return None


def _widened(basis: list[Labels], vector: Labels) -> bool:
    """Adds the vector to an echelon basis, unless it is already in its span."""
    for row in basis:
        pivot = next(index for index, value in enumerate(row) if value)
        vector = tuple(v * row[pivot] - r * vector[pivot] for v, r in zip(vector, row, strict=True))
    if any(vector):
        basis.append(vector)
    return any(vector)
