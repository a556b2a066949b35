"""`Merger`: red-blue state merging that tolerates exceptions.

The prefix tree is folded into a table one arc at a time, the busiest first. The arc may lead to a
state with the same futures, to a new state, or, if its words look like exceptions, nowhere.
After Lang, Pearlmutter & Price (1998), with `Futures` as the evidence.
"""

import heapq
import itertools
from typing import NamedTuple

import numpy as np

from phonolearn.fst.strings import Bools, Ints
from phonolearn.learners.stress.auto.effort import Effort
from phonolearn.learners.stress.auto.evidence import Evidence
from phonolearn.learners.stress.auto.futures import Futures, Tolerance
from phonolearn.learners.stress.auto.tables import DEAD, END, after_main, run

MAX_STATES = 64
_NEW_STATE = -3.0
"""The log odds of a new state: any merge that is likelier is preferred."""
_SAME_NEIGHBORHOOD = 1.5
"""The log odds in favour of a state that the arc's label already enters."""
_HOPELESS = 12.0
"""A choice whose log odds are this far below the best is never revisited."""


class _Partial(NamedTuple):
    """A table whose arcs are settled where `settled` says so."""

    table: Ints
    settled: Bools


class Merger:
    """Each call of `fold` gives another machine: the greedy one, then the closest calls redone."""

    def __init__(self, evidence: Evidence, futures: Futures, tolerance: Tolerance) -> None:
        self._evidence, self._futures, self._tolerance = evidence, futures, tolerance
        table = np.zeros((2, len(evidence.symbols)), dtype=np.int64)
        settled = np.zeros(table.shape, dtype=bool)
        settled[DEAD] = settled[:, END] = True
        self._order = itertools.count()
        self._forks = [(0.0, next(self._order), _Partial(table, settled))]

    def fold(self, effort: Effort) -> Ints | None:
        """The next machine, or `None` if no choice or effort is left.

        If the states or the effort run out on the way, the least busy arcs lead nowhere.
        """
        if not self._forks or not effort.left:
            return None
        regret, _, partial = heapq.heappop(self._forks)
        tree = self._evidence.tree
        while True:
            table = partial.table
            effort.spend(len(tree.parents) * (len(table) + 12) * 2)
            nodes = run(table[None], tree)[:, 0]
            arcs = nodes[tree.parents] * table.shape[1] + tree.labels
            traffic = (
                np.bincount(arcs, self._futures.traffic, table.size) * ~partial.settled.ravel()
            )
            if not traffic.any() or len(table) > MAX_STATES or not effort.left:
                finals = self._futures.finals(table, nodes, self._tolerance)
                return np.column_stack([finals, table[:, 1:]])
            busiest = int(traffic.argmax())
            nodes[arcs == busiest] = len(table)
            (best, partial), *others = self._choices(
                partial, nodes, *divmod(busiest, table.shape[1])
            )
            for odds, other in others:
                heapq.heappush(self._forks, (regret + best - odds, next(self._order), other))

    def _choices(
        self, partial: _Partial, nodes: Ints, source: int, label: int
    ) -> list[tuple[float, _Partial]]:
        """The likeliest ways to settle an arc, best first, with their log odds."""
        new = len(partial.table)
        table = np.vstack([partial.table, partial.table[DEAD]])
        settled = np.vstack([partial.settled, np.arange(table.shape[1]) == END])
        table[source, label], settled[source, label] = new, True
        after = after_main(table, self._evidence)[0]
        targets = np.append(DEAD, np.flatnonzero(after[1:new] == after[new]) + 1)
        odds = self._futures.likeness(table, nodes, self._tolerance, targets)
        odds[1:] += _SAME_NEIGHBORHOOD * (table[:, label, None] == targets[1:]).any(axis=0)
        ranked = zip([*odds.tolist(), _NEW_STATE], [*targets.tolist(), new], strict=True)
        choices = []
        for value, target in heapq.nlargest(3, ranked):
            size = max(new, target + 1)
            choices.append((value, _Partial(table[:size].copy(), settled[:size])))
            choices[-1][1].table[source, label] = target
        return [choice for choice in choices if choice[0] > choices[0][0] - _HOPELESS]
