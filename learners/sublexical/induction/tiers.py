"""Conditions that lie far from what the operations change.

- `find_tiers`: sets of segments whose last member, however distant, predicts the operation.
- `telling_side`: whether the edge that no operation touches predicts it.
- `telling_length`: whether the number of syllables predicts it, even in long words.

A predictor is scored by the nats that it takes to encode the operations, given its value.
"""

import numpy as np

from phonolearn.fst.strings import Bools, Floats, Ints, Strings
from phonolearn.learners.sublexical.induction.frames import Side

_WORDS, _OUTCOMES, _SEGMENTS = 2000, 12, 100
"""The search looks at no more words, operations and segments than these."""
_SAVING = 0.8
"""A distant predictor must cut the cost of the local ones to this share."""
_COUNTED = 3
"""The usual frames take all words of this many syllables or more as equally long."""


class Predictors:
    """Some bases with the operations that they take, read towards one side."""

    def __init__(self, bases: Strings, owners: Ints, side: Side, labels: int) -> None:
        rows = np.random.default_rng(0).permutation(np.flatnonzero(owners >= 0))[:_WORDS]
        words = bases.take(rows) if side == "right" else bases.take(rows).reversed()
        ranks = np.argsort(np.argsort(-np.bincount(owners[rows]), kind="stable"))
        self.outcomes = np.minimum(ranks[owners[rows]], _OUTCOMES - 1)
        counts = np.bincount(words.labels, minlength=labels)
        self.common = np.argsort(-counts, kind="stable")[: min(_SEGMENTS, np.count_nonzero(counts))]
        self.words, self.labels = words, np.append([0], words.labels)
        self.last = np.zeros((labels, len(rows)), dtype=np.int32)
        """For each label and word, where in `labels` it last stands; 0 if nowhere."""
        np.maximum.at(self.last, (words.labels, words.owners), np.arange(1, len(self.labels)))
        shares = np.bincount(self.outcomes, minlength=_OUTCOMES) / len(rows)
        seen = np.arange(len(rows))
        # The cost of each count, when a value's outcomes start from the lexicon's shares.
        self._outcome_logs = _cumulative(np.log(seen + shares[:, None] + 1e-12))
        self._total_logs = _cumulative(np.log(seen + 1.0))

    def cost(self, places: Ints) -> float:
        """Of the operations, given the label at one place in each word."""
        return self.cost_given(self.labels[places])

    def cost_given(self, values: Ints) -> float:
        """Of the operations, given a small number for each word."""
        cells, size = values * _OUTCOMES + self.outcomes, (values.max(initial=0) + 1) * _OUTCOMES
        counts = np.bincount(cells, minlength=size).reshape(-1, _OUTCOMES)
        saved = self._outcome_logs[np.arange(_OUTCOMES), counts].sum()
        return float(self._total_logs[counts.sum(axis=1)].sum() - saved)

    def on(self, tier: Bools | slice) -> Ints:
        """Where each word's last segment of the tier stands."""
        places: Ints = self.last[tier].max(axis=0, initial=0)
        return places

    def grow(self, domain: Bools) -> tuple[Bools, float]:
        """The tier within `domain` that adding one segment at a time reaches, and its cost."""
        tier, price = np.zeros_like(domain), np.log(domain.sum() + 1)
        best = self.cost(self.on(tier))
        while labels := [label for label in self.common.tolist() if domain[label] > tier[label]]:
            places = self.on(tier)
            cost, label = min((self.cost(np.maximum(places, self.last[x])), x) for x in labels)
            if cost + price / 2 >= best:
                break
            tier[label], best = True, cost
        return tier, best + price * tier.sum()


def _cumulative(logs: Floats) -> Floats:
    return np.insert(np.cumsum(logs, axis=-1), 0, 0, axis=-1)


def find_tiers(predictors: Predictors, is_vowel: Bools) -> list[Bools]:
    """At most one of vowels (others being transparent), and one of consonants."""
    final = predictors.cost(predictors.on(slice(None)))
    tiers = []
    for domain in (is_vowel, ~is_vowel):
        tier, cost = predictors.grow(domain)
        if tier.any() and cost < _SAVING * min(final, predictors.cost(predictors.on(domain))):
            tiers.append(tier)
    return tiers


def telling_side(far: Predictors, near: Predictors, is_vowel: Bools) -> bool:
    """Whether the far edge's outermost segment or vowel predicts much better than the near's."""
    far_cost, near_cost = (
        min(side.cost(side.on(tier)) for tier in (slice(None), is_vowel)) for side in (far, near)
    )
    return bool(far_cost + np.log(len(is_vowel)) < _SAVING * near_cost)


def telling_length(predictors: Predictors, is_vowel: Bools) -> bool:
    """Whether counting every syllable predicts much better than counting to `_COUNTED`."""
    counts = predictors.words.keep(is_vowel[predictors.words.labels]).lengths
    few = predictors.cost_given(np.minimum(counts, _COUNTED))
    return predictors.cost_given(counts) < _SAVING * few
