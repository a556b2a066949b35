"""Hypothesis reduction (handout, 17, 47 and 48), as a set cover.

- `reduce_singly`: drops each hypothesis whose pairs one larger hypothesis covers.
- `reduce_multiply`: drops each one whose pairs several others cover between them.
- `assign`: gives each pair to the biggest hypothesis that covers it.
"""

import heapq
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from phonolearn.fst.strings import Ints
from phonolearn.grammars.operations import Operation


class Hypothesis(NamedTuple):
    """An operation, the pairs that it covers, and how unnatural it is.

    Each pair counts for `credit`, so that a simpler one can go before a slightly bigger one.
    """

    operation: Operation
    pairs: Ints
    cost: float = 0.0
    credit: float = 1.0

    def rank(self, gain: int) -> tuple[float, float]:
        """Lower is better."""
        return -gain * self.credit, round(self.cost, 6)


def biggest_first(hypotheses: Sequence[Hypothesis]) -> list[Hypothesis]:
    """Of equals, the most natural comes first."""
    return sorted(hypotheses, key=lambda h: (h.rank(len(h.pairs)), str(h.operation)))


def reduce_singly(hypotheses: Sequence[Hypothesis]) -> list[Hypothesis]:
    """The survivors, biggest first. Of those with the same pairs, the most natural survives."""
    survivors = []
    covering: dict[int, list[set[int]]] = defaultdict(list)
    for hypothesis in biggest_first(hypotheses):
        pairs = set(hypothesis.pairs.tolist())
        if not any(map(pairs.issubset, covering[int(hypothesis.pairs[0])])):
            survivors.append(hypothesis)
            for pair in pairs:
                covering[pair].append(pairs)
    return survivors


def reduce_multiply(hypotheses: Sequence[Hypothesis], size: int, least: int) -> list[Hypothesis]:
    """Takes whichever adds most of the `size` pairs, while that is at least `least`.

    Then drops, smallest first, any that the others jointly consume. The order is kept.
    """
    covers = np.zeros(size, dtype=np.int64)
    queue = [(h.rank(len(h.pairs)), index, len(h.pairs)) for index, h in enumerate(hypotheses)]
    heapq.heapify(queue)
    taken = []
    while queue:
        _, index, claimed = heapq.heappop(queue)
        pairs = hypotheses[index].pairs
        gain = len(pairs) - int(np.count_nonzero(covers[pairs]))
        if gain == claimed >= least:
            taken.append(index)
            covers[pairs] += 1
        elif gain >= least:
            heapq.heappush(queue, (hypotheses[index].rank(gain), index, gain))
    for index in sorted(taken, reverse=True):
        pairs = hypotheses[index].pairs
        # One bigger hypothesis may cover it alone only if it was preferred to that one.
        others = (hypotheses[other].pairs for other in taken if other > index)
        if covers[pairs].min() > 1 and not any(np.isin(pairs, other).all() for other in others):
            taken.remove(index)
            covers[pairs] -= 1
    return [hypotheses[index] for index in sorted(taken)]


def assign(hypotheses: Sequence[Hypothesis], size: int) -> Ints:
    """For each pair, the index of the first hypothesis that covers it; -1 if none does."""
    owners = np.full(size, -1)
    for index in reversed(range(len(hypotheses))):
        owners[hypotheses[index].pairs] = index
    return owners
