"""`select`: a short list of weighted constraints that predicts what the dense grammar does.

Each round proposes constraints for what is still mispredicted, adds those that pay for their
length given all the others, refits, and drops those that no longer pay.
"""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from phonolearn.fst.strings import Bools, Floats, Ints
from phonolearn.grammars.maxent import sums
from phonolearn.learners.sublexical.induction.frames import Choice, Frame
from phonolearn.learners.sublexical.induction.mimic import RIDGE, Mimic, Term
from phonolearn.learners.sublexical.induction.search import PER_FEATURE, Search
from phonolearn.learners.sublexical.induction.shapes import FormTable
from phonolearn.learners.sublexical.induction.sharing import Groups

_PLENTY = 400
"""Where there are more nats than this to gain, a weight's price rises with their square root."""
_REWARD = 1.2
"""How much more a positive weight must gain, so that a penalty is taken where either would do."""
_STAYING = 0.8
"""The share of its price that a weight must go on earning."""
_ROUNDS = 12
_GROUPS, _NEW, _REUSED, _SHAPES, _ADDED = 24, 100, 40, 8, 50
"""In a round: the groups searched, the terms offered of each kind, and the most that are added."""


def _add(hessian: Floats, slope: Floats, prices: Floats) -> list[int]:
    """Forward selection among the last terms, which have `prices`, on the quadratic model."""
    old, new = slice(-len(prices)), slice(-len(prices), None)
    explained = np.linalg.solve(hessian[old, old], hessian[old, new])
    slope = slope[new] - slope[old] @ explained
    hessian = hessian[new, new] - hessian[new, old] @ explained
    added: list[int] = []
    while len(added) < _ADDED:
        worth = slope**2 / (2 * np.maximum(hessian.diagonal(), RIDGE)) / prices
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
    while len(priced := np.flatnonzero(kept & (prices > 0))):
        worth = weights[priced] ** 2 / (2 * inverse.diagonal()[priced]) - _STAYING * prices[priced]
        if worth.min() >= 0:
            break
        worst = priced[np.argmin(worth)]
        column = inverse[worst] / inverse[worst, worst]
        weights = weights - weights[worst] * column
        inverse -= np.outer(column, inverse[worst])
        kept[worst] = False
    return np.flatnonzero(kept), weights[kept]


class _Proposer:
    """Makes the terms that might be added."""

    def __init__(
        self, mimic: Mimic, frames: Sequence[Frame], shapes: FormTable, groups: Groups
    ) -> None:
        self.mimic, self.members = mimic, groups.members
        self.searches = [Search(frame, mimic.bases) for frame in frames]
        self.rows = [np.flatnonzero(members[mimic.operation]) for members in groups.members]
        self.found: dict[str, tuple[float, Bools]] = {"": (0, np.ones(len(mimic.bases), bool))}
        """Each constraint on the base so far, with its length and the bases that violate it."""
        self.sources: dict[str, tuple[Frame, Choice]] = {}
        self.shapes = []
        for constraint, column in zip(shapes.constraints, shapes.violations.T, strict=True):
            counts = column[shapes.rows[mimic.rows]]
            rows = np.flatnonzero(counts)
            length = sum(map(constraint.text.count, "[#"))
            self.shapes.append(Term(constraint.text, -1, length, rows, counts[rows]))
        self.waiting = np.zeros(len(self.rows))
        self.wanted = self._by_group(mimic.target)

    def term(self, text: str, group: int) -> Term:
        length, violated = self.found[text]
        rows = self.rows[group][violated[self.mimic.base[self.rows[group]]]]
        return Term(text, group, length, rows, np.ones(len(rows)))

    def _written(self, frame: Frame, choice: Choice) -> str:
        """The constraint's text; none, which stands for a bias, if every base violates it."""
        if (text := frame.text(choice)) not in self.found:
            if (violated := frame.matches(choice)[self.mimic.bases]).all():
                return ""
            self.found[text] = frame.cost(choice) + len(text) / 100, violated
            self.sources[text] = frame, choice
        return text

    def simpler(self, terms: Sequence[Term]) -> list[Term]:
        """Terms that leave one slot of these open, and are violated by nearly the same rows."""
        seen, simpler = {(term.text, term.group) for term in terms}, []
        for term in terms:
            if term.group >= 0 and term.text:
                frame, choice = self.sources[term.text]
                filled = [index for index, chosen in enumerate(choice) if chosen >= 0]
                for index in filled if len(filled) > 1 else ():
                    text = self._written(frame, (*choice[:index], -1, *choice[index + 1 :]))
                    other = self.term(text, term.group)
                    if (text, term.group) not in seen and len(other.rows) < 2 * len(term.rows):
                        seen.add((text, term.group))
                        simpler.append(other)
        return simpler

    def _by_group(self, shares: Floats) -> Floats:
        table = np.zeros((len(self.mimic.bases), self.members.shape[1]), dtype=np.float32)
        table[self.mimic.base, self.mimic.operation] = np.maximum(shares, 1e-20)
        return np.clip(table @ self.members.T.astype(np.float32), 1e-6, 1 - 1e-6)

    def _errors(self, shares: Floats) -> tuple[Ints, Floats, Floats]:
        """The groups that are worst predicted, or have waited longest, and each base's errors."""
        want, have, weights = self.wanted, self._by_group(shares), self.mimic.weights
        need = weights @ (want * np.log(want / have) + (1 - want) * np.log((1 - want) / (1 - have)))
        self.waiting += 1
        groups = np.argsort(-need * self.waiting, kind="stable")[:_GROUPS]
        self.waiting[groups] = 0
        want, have = want[:, groups], have[:, groups]
        middle = (want + have) / 2
        return groups, weights[:, None] * (want - have), weights[:, None] * middle * (1 - middle)

    def propose(self, shares: Floats, known: Sequence[Term]) -> list[Term]:
        """New constraints on the base, known ones for other groups, and some on the derivative."""
        mimic, seen = self.mimic, {(term.text, term.group) for term in known}
        groups, errors, curvatures = self._errors(shares)
        new = []
        found = [p for search in self.searches for p in search.propose(errors, curvatures, RIDGE)]
        for _, index, frame, choice in sorted(found, key=lambda proposal: -proposal.merit)[:_NEW]:
            new.append((self._written(frame, choice), int(groups[index])))
        texts = list(dict.fromkeys(term.text for term in known if term.group >= 0))
        violated = np.array([self.found[text][1] for text in texts], dtype=float)
        merits = (violated @ errors) ** 2 / (violated @ curvatures + RIDGE)
        rows, columns = np.divmod(np.argsort(-merits, axis=None)[:_REUSED], len(groups))
        new += [(texts[r], int(g)) for r, g in zip(rows, groups[columns], strict=True)]
        error, spread = mimic.mass * (mimic.target - shares), mimic.mass * shares * (1 - shares)

        def merit(term: Term) -> float:
            curvature = spread[term.rows] @ term.counts**2 + RIDGE
            return float((error[term.rows] @ term.counts) ** 2 / curvature)

        shapes = [term for term in self.shapes if (term.text, -1) not in seen]
        terms = [self.term(*key) for key in dict.fromkeys(new) if key not in seen]
        return terms + sorted(shapes, key=merit, reverse=True)[:_SHAPES]


def _lengths(terms: Sequence[Term], others: Counter[str]) -> Floats:
    """A constraint that is in the list for another group costs nothing more to read."""
    lengths = [0 if others[term.text] else term.length for term in terms]
    return np.array([1 + PER_FEATURE * length for length in lengths])


def select(
    mimic: Mimic, frames: Sequence[Frame], shapes: FormTable, groups: Groups, price: float
) -> list[tuple[Term, float]]:
    """The terms with their weights, beginning with each operation's bias.

    A weight must gain `price` nats, and more if its constraint is long.
    """
    proposer = _Proposer(mimic, frames, shapes, groups)
    count = groups.members.shape[1]
    terms = [proposer.term("", group) for group in range(count)]
    sizes = np.log(sums(mimic.operation, mimic.mass * mimic.target, len(terms)) + 0.01)
    fit = mimic.fit(terms, sizes - sizes.mean(), price)
    gap = (mimic.mass * mimic.target) @ np.log((mimic.target + 1e-12) / (fit.shares + 1e-12))
    price *= max(1, gap / _PLENTY) ** 0.5
    for _ in range(_ROUNDS):
        if not (offered := proposer.propose(fit.shares, terms)):
            break
        matrix = mimic.matrix([*terms, *offered])
        slope = mimic.slope(matrix, np.pad(fit.weights, (0, len(offered))), fit.shares)
        hessian = mimic.hessian(matrix, (fit.shares + mimic.target) / 2)
        prices = price * _lengths(offered, Counter(term.text for term in terms))
        if not (added := _add(hessian, slope, prices)):
            break
        terms += [offered[index] for index in added]
        terms += proposer.simpler(terms)
        fit = mimic.fit(terms, np.pad(fit.weights, (0, len(terms) - len(fit.weights))), 10 * price)
        uses = Counter(term.text for term in terms)
        prices = price * _lengths(terms, uses - Counter(set(uses)))
        prices[:count] = 0
        kept, weights = _drop(fit.hessian, fit.weights, prices)
        terms = [terms[index] for index in kept]
        fit = mimic.fit(terms, weights, 10 * price)
    fit = mimic.fit(terms, fit.weights, price / 10)
    return list(zip(terms, fit.weights.tolist(), strict=True))
