"""`select`: a short list of weighted constraints that predicts what the dense grammar does.

Each round proposes constraints for what is still mispredicted, adds those that pay for their
length given all the others, refits, and drops those that no longer pay.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from phonolearn.fst.strings import Floats, Ints, rank
from phonolearn.grammars.maxent import log_totals, probabilities, sums
from phonolearn.grammars.sublexical import Candidates
from phonolearn.learners.sublexical.induction.frames import Frame
from phonolearn.learners.sublexical.induction.search import PER_FEATURE, Search
from phonolearn.learners.sublexical.induction.shapes import FormTable
from phonolearn.learners.sublexical.induction.sharing import Groups

if TYPE_CHECKING:
    from scipy.sparse import csc_array

_RIDGE = 0.02
_PRICE, _SHARE = 1.0, 0.005
"""A weight must gain this many nats or, if that is less, this share of all there is to gain."""
_REWARD = 1.2
"""How much more a positive weight must gain, so that a penalty is taken where either would do."""
_ROUNDS, _GROUPS, _PROPOSALS, _ADDED = 12, 24, 120, 40
_BASES, _UNLIKELY = 4000, 0.01


class Term(NamedTuple):
    """A constraint for one group of sublexicons; a bias, if it has no text.

    With the group -1 it is on the derivative. The candidates `rows` violate it `counts` times.
    """

    text: str
    group: int
    length: float
    rows: Ints
    counts: Floats


class _Mimic:
    """A sample of the candidates, with the probabilities that they should get."""

    def __init__(
        self, candidates: Candidates, target: Floats, fixed: Floats, weights: Floats
    ) -> None:
        random = np.random.default_rng(0)
        base, operation = candidates.base, candidates.operation
        shares = probabilities(target, base)
        # Bases that are typical of a large sublexicon say least, and are sampled most thinly.
        sizes = sums(operation, shares * weights[base])
        interest = weights * sums(base, shares / np.sqrt(sizes[operation] + 1), len(weights))
        chance = np.minimum(interest * _BASES / interest.sum(), 1)
        chance = np.minimum(chance * min(_BASES, len(chance)) / chance.sum(), 1)
        chance[(len(chance) <= _BASES) & (weights > 0)] = 1
        kept = np.clip(shares / _UNLIKELY, min(4 * len(weights) / len(base), 1), 1)
        drawn = (random.random(len(chance)) < chance)[base] & (random.random(len(base)) < kept)
        self.rows = np.flatnonzero(drawn)
        self.bases, self.base = rank(base[self.rows], len(weights))
        self.operation = operation[self.rows]
        self.weights = weights[self.bases] / chance[self.bases]
        self.mass = self.weights[self.base]
        self.offsets = (fixed - np.log(kept))[self.rows]
        self.target = probabilities((target - np.log(kept))[self.rows], self.base)

    def matrix(self, terms: Sequence[Term]) -> "csc_array":
        from scipy.sparse import csc_array

        ends = np.cumsum([0, *(len(term.rows) for term in terms)])
        rows = np.concatenate([term.rows for term in terms])
        counts = np.concatenate([term.counts for term in terms])
        return csc_array((counts, rows, ends), (len(self.rows), len(terms)))

    def assess(self, matrix: "csc_array", weights: Floats) -> tuple[float, Floats]:
        """The loss, and each candidate's probability."""
        logs = matrix @ weights + self.offsets
        logs -= log_totals(logs, self.base, len(self.bases))[self.base]
        return _RIDGE * weights @ weights / 2 - (self.mass * self.target) @ logs, np.exp(logs)

    def slope(self, matrix: "csc_array", weights: Floats, shares: Floats) -> Floats:
        slope: Floats = (self.mass * (self.target - shares)) @ matrix - _RIDGE * weights
        return slope

    def hessian(self, matrix: "csc_array", shares: Floats) -> Floats:
        from scipy.sparse import csr_array

        rows = matrix.tocsr()
        scaled = rows.copy()
        scaled.data *= np.repeat(self.mass * shares, np.diff(rows.indptr))
        summing = csr_array((self.weights[self.base] ** -0.5, (self.base, np.arange(len(shares)))))
        means = (summing @ scaled).toarray()
        hessian: Floats = (matrix.T @ scaled).toarray() - means.T @ means
        return hessian + _RIDGE * np.eye(len(hessian))

    def fit(self, terms: Sequence[Term], weights: Floats) -> tuple[Floats, Floats, Floats]:
        """Newton's method. Gives the weights, the probabilities and the last Hessian."""
        matrix = self.matrix(terms)
        loss, shares = self.assess(matrix, weights)
        for _ in range(20):
            hessian, slope = self.hessian(matrix, shares), self.slope(matrix, weights, shares)
            step = np.linalg.solve(hessian, slope)
            expected = step @ slope / 2
            while (trial := self.assess(matrix, weights + step))[0] > loss + 1e-9 * abs(loss):
                step /= 2
            weights, (loss, shares) = weights + step, trial
            if expected < 0.02 * len(terms):
                break
        return weights, shares, hessian


def _add(hessian: Floats, slope: Floats, prices: Floats, active: int) -> list[int]:
    """Forward selection among the terms after the first `active`, on the quadratic model."""
    explained = np.linalg.solve(hessian[:active, :active], hessian[:active, active:])
    slope = slope[active:] - slope[:active] @ explained
    hessian = hessian[active:, active:] - hessian[active:, :active] @ explained
    added: list[int] = []
    while len(added) < _ADDED:
        worth = slope**2 / (2 * np.maximum(hessian.diagonal(), _RIDGE)) / prices
        worth[slope > 0] /= _REWARD
        best = int(np.argmax(worth))
        if worth[best] < 1:
            break
        added.append(best)
        column = hessian[best] / hessian[best, best]
        slope, hessian = slope - slope[best] * column, hessian - np.outer(column, hessian[best])
    return added


def _drop(hessian: Floats, weights: Floats, prices: Floats) -> tuple[Ints, Floats]:
    """Backward selection: the terms that stay, and their weights. A price of 0 keeps a term."""
    inverse, kept = np.linalg.inv(hessian), np.ones(len(weights), dtype=bool)
    while len(open_ := np.flatnonzero(kept & (prices > 0))):
        worth = weights[open_] ** 2 / (2 * inverse.diagonal()[open_]) / prices[open_]
        if worth.min() >= 0.8:
            break
        worst = open_[np.argmin(worth)]
        column = inverse[worst] / inverse[worst, worst]
        weights = weights - weights[worst] * column
        inverse -= np.outer(column, inverse[worst])
        kept[worst] = False
    return np.flatnonzero(kept), weights[kept]


class _Proposer:
    """Makes the terms that might be added."""

    def __init__(
        self, mimic: _Mimic, frames: Sequence[Frame], shapes: FormTable, groups: Groups
    ) -> None:
        self.mimic, self.members = mimic, groups.members
        self.searches = [Search(frame, mimic.bases) for frame in frames]
        self.rows = [np.flatnonzero(members[mimic.operation]) for members in groups.members]
        self.biases = [
            Term("", group, 0, rows, np.ones(len(rows)))
            for group, rows in enumerate(self.rows[: groups.members.shape[1]])
        ]
        self.shapes = []
        for constraint, column in zip(shapes.constraints, shapes.violations.T, strict=True):
            counts = column[shapes.rows[mimic.rows]]
            rows = np.flatnonzero(counts)
            length = constraint.text.count("[") + constraint.text.count("#")
            self.shapes.append(Term(constraint.text, -1, length + 1, rows, counts[rows]))
        self.waiting = np.zeros(len(self.rows))

    def _by_group(self, shares: Floats) -> Floats:
        table = np.zeros((len(self.mimic.bases), self.members.shape[1]), dtype=np.float32)
        table[self.mimic.base, self.mimic.operation] = shares
        return np.clip(table @ self.members.T.astype(np.float32), 1e-6, 1 - 1e-6)

    def propose(self, shares: Floats, known: Sequence[Term]) -> list[Term]:
        mimic = self.mimic
        want, have = self._by_group(mimic.target), self._by_group(shares)
        need = mimic.weights @ (
            want * np.log(want / have) + (1 - want) * np.log((1 - want) / (1 - have))
        )
        self.waiting += 1
        groups = np.argsort(-need * self.waiting, kind="stable")[:_GROUPS]
        self.waiting[groups] = 0
        want, have = want[:, groups], have[:, groups]
        errors = mimic.weights[:, None] * (want - have)
        middle = (want + have) / 2
        curvatures = mimic.weights[:, None] * middle * (1 - middle)
        found = [p for search in self.searches for p in search.propose(errors, curvatures, _RIDGE)]
        terms, seen = [], {(term.text, term.group) for term in known}
        for _, index, frame, choice in sorted(found, key=lambda proposal: -proposal.merit):
            group, text = int(groups[index]), frame.text(choice)
            if (text, group) not in seen and len(terms) < _PROPOSALS:
                seen.add((text, group))
                rows = self.rows[group]
                rows = rows[frame.matches(choice)[mimic.bases][mimic.base[rows]]]
                length = frame.cost(choice) + len(text) / 100
                terms.append(Term(text, group, length, rows, np.ones(len(rows))))
        error, spread = mimic.mass * (mimic.target - shares), mimic.mass * shares * (1 - shares)

        def merit(term: Term) -> float:
            curvature = spread[term.rows] @ term.counts**2 + _RIDGE
            return float((error[term.rows] @ term.counts) ** 2 / curvature)

        shapes = [term for term in self.shapes if (term.text, -1) not in seen]
        return terms + sorted(shapes, key=merit, reverse=True)[:8]


def select(
    candidates: Candidates,
    target: Floats,
    fixed: Floats,
    weights: Floats,
    frames: Sequence[Frame],
    shapes: FormTable,
    groups: Groups,
) -> list[tuple[Term, float]]:
    """Terms whose harmonies, added to `fixed`, give about the probabilities that `target` gives.

    Those two are of the candidates, and `weights` are of the bases. The biases come first.
    """
    mimic = _Mimic(candidates, target, fixed, weights)
    proposer = _Proposer(mimic, frames, shapes, groups)
    terms = proposer.biases
    start = np.log(sums(mimic.operation, mimic.mass * mimic.target, len(terms)) + 0.01)
    values, shares, _ = mimic.fit(terms, start - start.mean())
    gap = (mimic.mass * mimic.target) @ np.log((mimic.target + 1e-12) / (shares + 1e-12))
    price = float(np.clip(_SHARE * gap, 0.05, _PRICE))

    def prices(terms: Sequence[Term]) -> Floats:
        return np.array([price * bool(t.text) * (1 + PER_FEATURE * t.length) for t in terms])

    for _ in range(_ROUNDS):
        if not (offered := proposer.propose(shares, terms)):
            break
        matrix = mimic.matrix([*terms, *offered])
        slope = mimic.slope(matrix, np.pad(values, (0, len(offered))), shares)
        hessian = mimic.hessian(matrix, (shares + mimic.target) / 2)
        if not (added := _add(hessian, slope, prices(offered), len(terms))):
            break
        terms = [*terms, *(offered[index] for index in added)]
        values, shares, hessian = mimic.fit(terms, np.pad(values, (0, len(added))))
        kept, values = _drop(hessian, values, prices(terms))
        terms = [terms[index] for index in kept]
        values, shares, _ = mimic.fit(terms, values)
    return list(zip(terms, values.tolist(), strict=True))
