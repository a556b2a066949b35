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
from phonolearn.grammars.maxent import sums
from phonolearn.grammars.sublexical import Candidates
from phonolearn.learners.sublexical.induction.frames import Side
from phonolearn.learners.sublexical.partition import Partition

_ENDING = 3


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


def evidence_of(partition: Partition, candidates: Candidates, weights: Floats) -> Evidence:
    """`candidates` are of the lexicon's distinct bases, and then perhaps of others."""
    lexicon = partition.lexicon
    lengths = np.full((len(candidates.bases), len(candidates.operations)), -1, dtype=np.int32)
    lengths[candidates.base, candidates.operation] = candidates.forms.lengths
    possible = lengths[lexicon.base_numbers] == lexicon.derivatives.lengths[:, None]
    pair, operation = np.nonzero(possible & (weights > 0)[:, None])
    base = lexicon.base_numbers[pair]
    keys = candidates.operation * len(lengths) + candidates.base
    forms = candidates.forms.take(np.searchsorted(keys, operation * len(lengths) + base))
    given = forms.equals(lexicon.derivatives.take(pair))
    totals = sums(lexicon.base_numbers, weights)
    return Evidence(pair[given], base[given], operation[given], weights, totals)


def blends(bases: Strings, is_vowel: Bools, sides: Sequence[Side], count: int) -> Strings:
    """Up to `count` new words: each is a base with its outermost segments taken from another."""
    random = np.random.default_rng(0)
    words = list(bases)
    made = []
    for turn, (first, second) in enumerate(random.integers(len(words), size=(2 * count, 2))):
        step = 1 if sides[turn % len(sides)] == "right" else -1
        stem, donor = words[first][::step], words[second][::step]
        cut = -int(random.integers(1, _ENDING + 1))
        if min(len(stem), len(donor)) >= -cut and is_vowel[stem[cut]] == is_vowel[donor[cut]]:
            made.append((stem[:cut] + donor[cut:])[::step])
    return Strings.of(sorted(set(made[:count]) - set(words)))
