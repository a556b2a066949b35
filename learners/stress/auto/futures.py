"""The merge test: do two states of a machine under construction have the same futures?

A state's futures are the word endings that may follow it. An ending is seen after a state when a
word passes through the state and ends so. It is missed when a word could have done that, as far
as its weights go, but was stressed otherwise. From these two counts each ending has some odds of
being well formed after the state, and two states are alike if they agree in those odds.

- `Tolerance`, `EXACT`, `NOISY`, `VARIABLE`, `LISTED`: how often the counts may mislead.
- `Futures`: the counts and the test, for one sample.
"""

import math
from typing import NamedTuple

import numpy as np

from phonolearn.fst.strings import Bools, Floats, Ints, Strings
from phonolearn.learners.stress.auto.evidence import Evidence, Tree
from phonolearn.learners.stress.auto.tables import DEAD, by_weight, flows

_WELL_FORMED = 0.25
"""The prior probability that an ending is well formed after a state."""
_VETO = -10.0
"""The log odds at which a single ending forbids a merge."""
_GAP, _GAP_LENGTH = 2.5, 3
"""An unattested shape counts as missed if this many tokens were due, up to this length."""


class Tolerance(NamedTuple):
    """The chance that a well-formed ending is missed, and that an ill-formed one is seen."""

    missed: float
    stray: float

    def log_odds(self, seen: Floats, chances: Floats) -> Floats:
        """How much likelier the counts are if the ending is well formed."""
        if self is LISTED:
            return np.where(seen > 0, 30.0, -30.0 * (chances > 0))
        hit = math.log((1 - self.missed) / self.stray)
        return seen * hit + (chances - seen) * math.log(self.missed / (1 - self.stray))


EXACT = Tolerance(1e-6, 1e-7)
NOISY = Tolerance(0.06, 0.015)
VARIABLE = Tolerance(0.65, 0.005)
"""For patterns that give one shape several stressings."""
LISTED = Tolerance(0.0, 0.0)
"""For complete samples: a shape has all the stressings listed for it, and no others."""


def _gaps(evidence: Evidence) -> dict[tuple[int, ...], float]:
    """The short shapes that are conspicuously absent, each with the weight of its absence."""
    short = evidence.examples[evidence.words.lengths[evidence.examples] <= _GAP_LENGTH]
    attested = set(evidence.shapes.take(short))
    shares = list(enumerate(evidence.weight_shares.tolist()))[1:]
    chances: dict[tuple[int, ...], float] = {(): 1.0}
    gaps: dict[tuple[int, ...], float] = {}
    for length, tokens in enumerate(evidence.length_counts[1 : _GAP_LENGTH + 1].tolist(), 1):
        due = (tokens or evidence.length_counts.max() / 2) / evidence.dispersion / _GAP
        chances = {(*shape, w): p * share for shape, p in chances.items() for w, share in shares}
        gaps |= {s: max(p * due, length <= evidence.complete) for s, p in chances.items()}
    return {shape: due for shape, due in gaps.items() if due >= 1 and shape not in attested}


def _cut(words: Strings, tree: Tree) -> tuple[Ints, Ints, Ints, Ints]:
    """Every way to cut a word in two: the word, the prefix, the ending, and its length."""
    rows, rest = np.nonzero(np.arange(tree.paths.shape[1]) <= words.lengths[:, None])
    endings = Tree.of(words.reversed()).paths[rows, words.lengths[rows] - rest]
    return rows, tree.paths[rows, rest], endings, rest


class Futures:
    """The endings of a sample's words, counted by the state that they follow."""

    def __init__(self, evidence: Evidence) -> None:
        self._weights = evidence.weights
        words, self._prefixes, self._endings, rest = _cut(evidence.words, evidence.tree)
        self._tokens = evidence.counts[words]
        self.traffic = np.bincount(self._prefixes, self._tokens)
        """The tokens that pass through each node of the prefix tree."""

        gaps = _gaps(evidence)
        shapes = Strings.joined([evidence.shapes, Strings.of(gaps)])
        self._shape_tree = Tree.of(shapes)
        owners, self._shape_prefixes, self._shape_endings, _ = _cut(shapes, self._shape_tree)
        self._shape_tokens = np.append(evidence.counts, list(gaps.values()))[owners]
        self._lengths, self._shapes = np.zeros((2, self._endings.max() + 1), dtype=np.int64)
        self._lengths[self._endings] = rest
        self._shapes[self._endings] = self._shape_endings[: len(words)]

    def _tally(self, table: Ints, nodes: Ints, tolerance: Tolerance) -> tuple[Floats, Floats]:
        """By state (columns): how often each ending is seen, and each ending's shape could be.

        `nodes` gives the state of each node of the prefix tree. Two states are twins if one
        prefix's weights can lead to both. Unless stress is variable, an ending seen after one
        twin is missed after the other.
        """
        size, shapes = len(table), self._shape_endings.max() + 1
        states = np.full(len(self._shape_tokens), DEAD)
        states[: len(self._prefixes)] = known = nodes[self._prefixes]
        seen = np.bincount(self._endings * size + known, self._tokens, len(self._shapes) * size)
        reach = flows(by_weight(table[None], self._weights), self._shape_tree)[0] > 0
        if tolerance in (VARIABLE, LISTED):
            states = np.full_like(states, DEAD)
        twins = reach.T.astype(np.float32) @ reach > 0
        by_shape = np.bincount(
            self._shape_endings * size + states, self._shape_tokens, shapes * size
        )
        loose = np.flatnonzero(states == DEAD)
        cuts, targets = np.divmod(np.flatnonzero(reach[self._shape_prefixes[loose]]), size)
        cuts = loose[cuts]
        keys = self._shape_endings[cuts] * size + targets
        chances = np.bincount(keys, self._shape_tokens[cuts], shapes * size).reshape(-1, size)
        return seen.reshape(-1, size).astype(float), chances + by_shape.reshape(-1, size) @ twins

    def finals(self, table: Ints, nodes: Ints, tolerance: Tolerance) -> Bools:
        """The states in which a word may end."""
        seen, chances = self._tally(table, nodes, tolerance)
        final: Bools = seen[0] > 0
        if tolerance is not EXACT:
            final &= tolerance.log_odds(seen[0], chances[0]) > 0
        final[DEAD] = False
        return final

    def likeness(self, table: Ints, nodes: Ints, tolerance: Tolerance, others: Ints) -> Floats:
        """The log odds that the table's last state is each of `others`, of which one is `DEAD`."""
        seen, chances = self._tally(table, nodes, tolerance)
        endings = np.flatnonzero(chances[self._shapes, -1])
        columns = np.append(others, -1)
        seen, chances = seen[endings][:, columns], chances[self._shapes[endings]][:, columns]
        odds = np.exp(tolerance.log_odds(seen, chances).clip(-30, 30))
        odds *= _WELL_FORMED / (1 - _WELL_FORMED) * (columns != DEAD)
        seen *= columns != DEAD
        bad = 1 / (1 + odds)
        good = odds * bad
        both = good * (good[:, -1:] / _WELL_FORMED) + bad * (bad[:, -1:] / (1 - _WELL_FORMED))
        agreement = np.log(both[:, :-1]) * (seen[:, :-1] + seen[:, -1:] > 0)
        # Distinct states often agree in all endings of some length, so agreement soon saturates.
        firsts = np.flatnonzero(np.diff(self._lengths[endings], prepend=-1))
        totals = np.add.reduceat(agreement, firsts)
        likeness = np.minimum(totals, 2 * np.log1p(totals.clip(0) / 2)).sum(axis=0)
        return np.where(agreement.min(axis=0) < _VETO, -np.inf, likeness)
