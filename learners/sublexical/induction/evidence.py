"""What the training pairs say.

- `pair_weights`: what each pair counts for, whatever the scale of the lexicon's weights.
- `neighbors`: how many bases end, or begin, as each one does.
- `Evidence`, `evidence_of`: which operations give each pair.
- `blends`: nonce words, made of parts of the bases.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from phonolearn.fst.strings import Bools, Floats, Ints, Strings, spans
from phonolearn.fst.trees import identify
from phonolearn.grammars.maxent import probabilities, sums
from phonolearn.grammars.sublexical import Candidates
from phonolearn.learners.sublexical.induction.frames import Side
from phonolearn.learners.sublexical.partition import Partition

_ENDING = 3
_BLENDS, _REACH = 3000, 4
"""The most blends, and how many segments from the edge they reach."""


def pair_weights(partition: Partition) -> Floats:
    """A base of median weight counts once, and one that is r times as heavy, 1 + log(r) times.

    A base's count is divided among its pairs in proportion to their weights.
    """
    bases = partition.lexicon.base_numbers
    weights = partition.lexicon.weights * (partition.owners >= 0)
    totals = sums(bases, weights)
    median = np.median(totals[totals > 0])
    totals = np.maximum(totals, median)[bases]
    counted: Floats = weights / totals * (1 + np.log(totals) - np.log(median))
    return counted


def neighbors(bases: Strings, sides: Sequence[Side]) -> Floats:
    """The bases with the same three segments at the edge; the geometric mean, for both edges."""
    counts = np.ones(len(bases))
    lengths = np.minimum(bases.lengths, _ENDING)
    for side in sides:
        starts = bases.starts + (bases.lengths - lengths) * (side == "right")
        endings = identify(Strings(bases.labels[spans(starts, lengths)], lengths))
        counts *= np.bincount(endings)[endings] ** (1 / len(sides))
    return counts


class Evidence(NamedTuple):
    """Pair `pair[i]`, whose base is `base[i]`, is given by `operation[i]`, and perhaps by others.

    `weights` are the pairs', and `totals` the bases'.
    """

    pair: Ints
    base: Ints
    operation: Ints
    weights: Floats
    totals: Floats

    def mixed(self, candidates: Candidates, harmonies: Floats, share: float) -> Floats:
        """Harmonies that give `share` of each attested base's probability to its own pairs."""
        rows = _rows(candidates, self.operation, self.base)
        observed = self.weights[self.pair] / self.totals[self.base]
        shares = (1 - share) * probabilities(harmonies, candidates.base)
        shares[rows] += share * observed * probabilities(harmonies[rows], self.pair)
        return np.log(shares + 1e-30)


def _rows(candidates: Candidates, operation: Ints, base: Ints) -> Ints:
    count = len(candidates.bases)
    return np.searchsorted(candidates.operation * count + candidates.base, operation * count + base)


def evidence_of(partition: Partition, candidates: Candidates, weights: Floats) -> Evidence:
    """`candidates` are of the lexicon's distinct bases, and then perhaps of others."""
    lexicon = partition.lexicon
    lengths = np.full((len(candidates.bases), len(candidates.operations)), -1, dtype=np.int32)
    lengths[candidates.base, candidates.operation] = candidates.forms.lengths
    possible = lengths[lexicon.base_numbers] == lexicon.derivatives.lengths[:, None]
    pair, operation = np.nonzero(possible & (weights > 0)[:, None])
    base = lexicon.base_numbers[pair]
    forms = candidates.forms.take(_rows(candidates, operation, base))
    given = forms.equals(lexicon.derivatives.take(pair))
    totals = sums(lexicon.base_numbers, weights)
    return Evidence(pair[given], base[given], operation[given], weights, totals)


def blends(bases: Strings, interest: Floats, is_vowel: Bools, sides: Sequence[Side]) -> Strings:
    """New words: each is a base with a few segments near its edge taken from another.

    The bases are drawn in proportion to their `interest`.
    """
    random, words = np.random.default_rng(0), list(bases)
    count = min(_BLENDS, 30 * len(words))
    drawn = random.choice(len(words), (2 * count, 2), p=interest / interest.sum())
    starts = random.integers(-_REACH, 0, len(drawn))
    ends = np.minimum(starts + random.integers(1, _REACH + 1, len(drawn)), 0)
    steps = np.resize([1 if side == "right" else -1 for side in sides], len(drawn))
    vowel, made = is_vowel.tolist(), {}
    for first, second, start, end, step in np.column_stack([drawn, starts, ends, steps]).tolist():
        stem, donor = words[first][::step], words[second][::step]
        if min(len(stem), len(donor)) >= -start and all(
            vowel[stem[cut]] == vowel[donor[cut]] for cut in (start, end) if cut
        ):
            blend = stem[:start] + donor[start : len(donor) + end] + stem[len(stem) + end :]
            made[blend[::step]] = True
    known = set(words)
    return Strings.of([word for word in made if word not in known][:count])
