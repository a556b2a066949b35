"""`Mimic`: weighs a few constraints, the `Term`s, so that they give another grammar's predictions.

It works on a sample of the candidates. Those that are left out are made up for by the weights
of the bases and the offsets of the harmonies, so the cost of a fit has a bound.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from phonolearn.fst.strings import Floats, Ints, rank
from phonolearn.grammars.maxent import log_totals, probabilities, sums
from phonolearn.grammars.sublexical import Candidates

if TYPE_CHECKING:
    from scipy.sparse import csc_array

RIDGE = 0.02
"""The precision of a weak Gaussian prior on each weight."""
_BASES = 5000
_UNLIKELY, _LOSERS = 0.01, 4
"""Of a base's candidates that are under this probability, about so many are kept."""


class Term(NamedTuple):
    """A constraint for one group of sublexicons; a bias, if it has no text.

    With the group -1 it is on the derivative. The sample's `rows` violate it `counts` times.
    """

    text: str
    group: int
    length: float
    rows: Ints
    counts: Floats


class Fit(NamedTuple):
    """The terms' weights, the probabilities that they give, and the loss's curvature."""

    weights: Floats
    shares: Floats
    hessian: Floats


class Mimic:
    """The terms' harmonies, added to `fixed`, should give the probabilities that `target` gives.

    Those two are of the candidates, and `weights` are of the bases. Row i of the sample is
    candidate `rows[i]`, of base `bases[base[i]]`.
    """

    def __init__(
        self, candidates: Candidates, target: Floats, fixed: Floats, weights: Floats
    ) -> None:
        random = np.random.default_rng(0)
        base, operation = candidates.base, candidates.operation
        shares = probabilities(target, base)
        # One more word that is typical of a large sublexicon says little.
        sizes = sums(operation, shares * weights[base])
        rarity = sums(base, shares / np.sqrt(sizes[operation] + 1), len(weights))
        interest, worth = weights * rarity, weights * np.sqrt(rarity)
        worth *= weights.sum() / worth.sum()
        chance = (interest > 0).astype(float)
        if chance.sum() > _BASES:
            chance = np.minimum(interest * _BASES / interest.sum(), 1)
        kept = np.clip(shares / _UNLIKELY, min(_LOSERS * len(weights) / len(base), 1), 1)
        drawn = (random.random(len(chance)) < chance)[base] & (random.random(len(base)) < kept)
        self.rows = np.flatnonzero(drawn)
        self.bases, self.base = rank(base[self.rows], len(weights))
        self.operation = operation[self.rows]
        self.weights = worth[self.bases] / chance[self.bases]
        self.mass = self.weights[self.base]
        self.offsets = (fixed - np.log(kept))[self.rows]
        self.target = probabilities((target - np.log(kept))[self.rows], self.base)

    def matrix(self, terms: Sequence[Term]) -> "csc_array":
        """The violations, with a column for each term."""
        from scipy.sparse import csc_array

        ends = np.cumsum([0, *(len(term.rows) for term in terms)])
        rows = np.concatenate([term.rows for term in terms])
        counts = np.concatenate([term.counts for term in terms])
        return csc_array((counts, rows, ends), (len(self.rows), len(terms)))

    def _assess(self, matrix: "csc_array", weights: Floats) -> tuple[float, Floats]:
        logs = matrix @ weights + self.offsets
        logs -= log_totals(logs, self.base, len(self.bases))[self.base]
        return float(RIDGE * weights @ weights / 2 - (self.mass * self.target) @ logs), np.exp(logs)

    def slope(self, matrix: "csc_array", weights: Floats, shares: Floats) -> Floats:
        """How fast the loss falls as each weight rises."""
        slope: Floats = matrix.T @ (self.mass * (self.target - shares)) - RIDGE * weights
        return slope

    def hessian(self, matrix: "csc_array", shares: Floats) -> Floats:
        """The loss's second derivatives, where the candidates have these probabilities."""
        from scipy.sparse import csr_array

        scaled = matrix.tocsr()
        scaled.data *= np.repeat(self.mass * shares, np.diff(scaled.indptr))
        summing = csr_array((self.mass**-0.5, (self.base, np.arange(len(shares)))))
        means = (summing @ scaled).toarray()
        hessian: Floats = (matrix.T @ scaled).toarray() - means.T @ means
        return hessian + RIDGE * np.eye(len(hessian))

    def fit(self, terms: Sequence[Term], weights: Floats, tolerance: float) -> Fit:
        """Newton's method from `weights`, until a step gains under `tolerance` nats."""
        matrix = self.matrix(terms)
        loss, shares = self._assess(matrix, weights)
        while True:
            hessian = self.hessian(matrix, shares)
            step = np.linalg.solve(hessian, self.slope(matrix, weights, shares))
            while (trial := self._assess(matrix, weights + step))[0] > loss + 1e-9 * abs(loss):
                step /= 2
            gain = loss - trial[0]
            weights, (loss, shares) = weights + step, trial
            if not gain >= tolerance:
                return Fit(weights, shares, hessian)
