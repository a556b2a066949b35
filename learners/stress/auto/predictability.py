"""`stress_bits`: how well syllable weights predict stress, measured without building a grammar."""

import itertools
import math

import numpy as np

from phonolearn.fst.strings import Floats, Ints, Strings, rank
from phonolearn.grammars.stress.syllables import STRESSES, WEIGHTS

_WINDOWS = range(0), range(1), range(2), range(-1, 2), range(-1, 3), range(-2, 3)
"""The syllables whose weights may count, as offsets from the one to be stressed."""
_PRIOR = 0.1
"""The pseudo-count of each stress in each context: small, as most contexts allow one stress."""


def log_gamma(values: Floats) -> Floats:
    """log2 of the gamma function."""
    distinct, places = np.unique(values, return_inverse=True)
    logs: Floats = np.array([math.lgamma(value) for value in distinct.tolist()])[places]
    return logs.reshape(values.shape) / math.log(2)


def adaptive_bits(tallies: Floats, prior: float) -> float:
    """The bits of the outcomes tallied in each row, coded by their running counts plus `prior`."""
    priors = np.array([prior, prior * tallies.shape[1]])
    each, total = log_gamma(priors)
    rows = log_gamma(tallies.sum(axis=1) + priors[1]) - total
    return float(rows.sum() - (log_gamma(tallies[tallies > 0] + prior) - each).sum())


def _one_way(words: Strings, counts: Floats) -> float:
    """The fewest bits for the stresses from first to last, over some sizes of context."""
    weights, stresses = np.divmod(words.labels.astype(np.int64) - 1, len(STRESSES))
    owners = words.owners
    behind = np.arange(len(owners)) - words.starts[owners]
    ahead = words.lengths[owners] - behind - 1

    def nearby(values: Ints, offset: int) -> Ints:
        inside = (behind >= -offset) & (ahead >= offset)
        return np.where(inside, np.roll(values, -offset) + 1, 0)

    mains = np.cumsum(stresses == 2) - (stresses == 2)
    after_main = mains > mains[words.starts[owners]]
    rising = (weights + (len(words) - owners) * len(WEIGHTS))[::-1]
    heaviest_ahead = nearby(np.maximum.accumulate(rising)[::-1] % len(WEIGHTS), 1)
    rhythm = [after_main, nearby(stresses, -1), nearby(stresses, -2)]
    edges = [np.minimum(ahead, 2)], [np.minimum(ahead, 4), ahead % 2, np.minimum(behind, 3)]
    around = {offset: nearby(weights, offset) for offset in _WINDOWS[-1]}
    costs = []
    for edge, window, far in itertools.product(edges, _WINDOWS, ([], [heaviest_ahead])):
        keys = np.zeros(len(owners), dtype=np.int64)
        for feature in (*rhythm, *edge, *far, *(around[offset] for offset in window)):
            keys = keys * (len(WEIGHTS) + 1) + feature
        contexts, numbers = rank(keys, int(keys.max()) + 1)
        cells = np.bincount(numbers * 3 + stresses, counts[owners], len(contexts) * 3)
        costs.append(adaptive_bits(cells.reshape(-1, 3).astype(float), _PRIOR))
    return min(costs)


def stress_bits(sample: Strings, counts: Floats) -> float:
    """The description length of the words' stresses, given their weights.

    Only stresses are coded, so figures for the same words under different weight criteria can be
    compared: the lowest explains the stress best, and a needless distinction costs bits. Each
    stress is predicted from the stresses already read, the weights nearby, the heaviest syllable
    to come and the distance to the edges, in the direction and window that suit the sample.
    """
    return min(_one_way(sample, counts), _one_way(sample.reversed(), counts))
