"""`fit_grammar`: selects and weights the constraints of one zone.

There are tens of millions of pairs of a context and a target, too many for `fit_maxent`, and few of
them matter. So the likelihood is climbed in small batches by AdaGrad (Duchi, Hazan & Singer 2011),
with two changes. A weight's steps grow with its size, as in exponentiated gradient (Kivinen &
Warmuth 1997), so that a few general constraints take the credit and the rest stay near 0, to be
dropped. And contexts are hidden at random, so that each kind of evidence learns to stand alone.
"""

import itertools
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from phonolearn.fst.strings import Bools, Ints, Strings, spans
from phonolearn.grammars.paradigms.contexts import Contexts, Template, keys_of
from phonolearn.grammars.paradigms.derivation import Step
from phonolearn.grammars.paradigms.grammar import (
    Context,
    Grammar,
    Options,
    Singles,
    Situation,
    indicator,
)
from phonolearn.grammars.paradigms.letters import KEEP, Letters

if TYPE_CHECKING:
    from scipy.sparse import csr_array

PASSES = 6
"""Through the data, to select the weights; and as many again, to refit and average them."""
BATCH = 128
LEAST_BATCHES = 150
"""A small lexicon is gone through more often, to make up this many batches."""
RATE, GROWTH, MAX_GROWTH = 0.005, 200.0, 140.0
"""A weight w learns at RATE × min(1 + GROWTH × |w|, MAX_GROWTH)."""
HIDDEN, HIDDEN_RELATIVES = 0.2, 0.5
"""The chance that one context is hidden, and that all of a word's relatives are."""
NEGLIGIBLE_ERROR = 0.05
SETTLED, REVISITED = 0.01, 0.15
"""A step whose error was below the first is redone in a pass with the second chance."""
SMALLEST_WEIGHT = 0.06
MAX_WEIGHTS = 40_000_000
"""Past this many contexts times targets, the rarest contexts are left out."""


class _Candidates:
    """The contexts that recur. `applying` has a row for each step and a column for each of them."""

    def __init__(self, contexts: Contexts, templates: Sequence[Template], most: int) -> None:
        from scipy.sparse import hstack

        self._contexts, self._templates = contexts, templates
        parts, counts, witnesses = [], [], []
        for index, template in enumerate(templates):
            keys = keys_of(index, contexts.values(template))
            present = np.flatnonzero(keys)
            _, which, count = np.unique(keys.flat[present], return_inverse=True, return_counts=True)
            witness = np.empty(len(count), np.int64)
            witness[which] = present
            lengths = np.count_nonzero(keys, axis=(1, 2))
            parts.append(indicator(which, lengths, len(count), np.bool_)[:, count > 1])
            counts.append(count[count > 1])
            witnesses.append(witness[count > 1])
        kept = np.sort(np.argsort(-np.concatenate(counts), kind="stable")[:most])
        self.applying: csr_array = hstack(parts, format="csr")[:, kept]
        self.owners = np.repeat(range(len(parts)), list(map(len, counts)))[kept]
        self._witnesses = np.concatenate(witnesses)[kept]

    def spelled_out(self, columns: Ints, values: Sequence[str]) -> list[Context]:
        """The contexts with these ascending indices, from a step at which each was seen."""
        spelled = []
        for index, template in enumerate(self._templates):
            places = self._witnesses[columns[self.owners[columns] == index]]
            numbers = np.broadcast_arrays(*self._contexts.values(template))
            texts = ([values[n] for n in view.flat[places].tolist()] for view in numbers)
            spelled += [Context(index, filled) for filled in zip(*texts, strict=True)]
        return spelled


class _Climber:
    """`weights` has a row for each context that is still in play, and a column for each target."""

    def __init__(
        self,
        applying: "csr_array",
        rates: Singles,
        of_relatives: Bools,
        options: Options,
        situation: Situation,
        chosen: Ints,
    ) -> None:
        self._applying, self._rates, self._of_relatives = applying, rates, of_relatives
        self._options, self._situation, self._chosen = options, situation, chosen
        self._rng = np.random.default_rng(0)
        self._free: Bools | None = None
        self.weights, self._squares = np.zeros((2, len(rates), len(options.targets)), np.float32)

    def _visible(self, steps: Ints) -> Strings:
        """Each step's contexts, less those that are hidden this time."""
        starts, ends = self._applying.indptr[steps], self._applying.indptr[steps + 1]
        contexts = self._applying.indices[spans(starts, ends - starts)]
        alone = np.repeat(self._rng.random(len(steps)) < HIDDEN_RELATIVES, ends - starts)
        shown = self._rng.random(len(contexts), np.float32) >= HIDDEN
        return Strings(contexts, ends - starts).keep(
            shown & ~(alone & self._of_relatives[contexts])
        )

    def _learn_from(self, steps: Ints) -> Singles:
        """Moves the weights once. Returns the probability that each step gave to wrong choices."""
        options, weights, squares = self._options, self.weights.ravel(), self._squares.ravel()
        seen = self._visible(steps)
        here = Situation(self._situation.echoes[steps], self._situation.allowed[steps])
        scores = indicator(seen.labels, seen.lengths, len(self.weights)) @ self.weights
        errors = -options.probabilities(scores, here)
        errors[range(len(steps)), self._chosen[steps]] += 1
        gradient = options.by_target(errors, here.echoes)
        rows, targets = np.nonzero(abs(gradient) > NEGLIGIBLE_ERROR)
        blamed = seen.take(rows)
        places = blamed.labels * np.int64(len(options.targets)) + targets.repeat(blamed.lengths)
        slopes = gradient[rows, targets].repeat(blamed.lengths)
        if self._free is not None:
            slopes *= self._free[places]
        np.add.at(squares, places, slopes * slopes)
        growth = np.minimum(1 + GROWTH * abs(weights[places]), MAX_GROWTH)
        rates = self._rates[blamed.labels] * growth / np.sqrt(1 + squares[places])
        np.add.at(weights, places, rates * slopes)
        missed: Singles = errors.max(axis=1)
        return missed

    def climb(self, passes: int) -> Iterator[Singles]:
        """Gives the weights after each pass. Steps that are learned are seldom redone."""
        errors = np.ones(len(self._chosen))
        for _ in range(passes):
            due = (errors > SETTLED) | (self._rng.random(len(errors)) < REVISITED)
            order = self._rng.permutation(np.flatnonzero(due))
            for start in range(0, len(order), BATCH):
                steps = order[start : start + BATCH]
                errors[steps] = self._learn_from(steps)
            yield self.weights

    def select(self) -> Ints:
        """Holds the small weights at 0 from now on. Returns the contexts that have any other."""
        peaks = np.maximum(self.weights.max(axis=1), -self.weights.min(axis=1))
        kept = np.flatnonzero(peaks >= SMALLEST_WEIGHT)
        free = abs(self.weights[kept]) >= SMALLEST_WEIGHT
        self.weights, self._squares = self.weights[kept] * free, self._squares[kept]
        self._rates, self._of_relatives = self._rates[kept], self._of_relatives[kept]
        self._applying, self._free = self._applying[:, kept], free.ravel()
        return kept


def fit_grammar(
    steps: Sequence[Step], choices: str, templates: Mapping[Template, float], letters: Letters
) -> Grammar:
    """`choices` has what was chosen at each step, and `templates` how fast each one learns."""
    from scipy.sparse import csr_array

    options = Options("".join(c for c, _ in Counter(KEEP + choices).most_common()), letters)
    if len(options.choices) == 1:
        return Grammar(options, tuple(templates), [], csr_array((0, len(options.targets))))
    numbers: dict[str | None, int] = defaultdict(itertools.count(1).__next__, {None: 0})
    contexts = Contexts(steps, letters, numbers.__getitem__)
    candidates = _Candidates(contexts, list(templates), MAX_WEIGHTS // len(options.targets))
    climber = _Climber(
        candidates.applying,
        RATE * np.array(list(templates.values()), np.float32)[candidates.owners],
        np.array([template.sees_relatives for template in templates])[candidates.owners],
        options,
        options.situation(contexts),
        np.array(list(map(options.choices.index, choices))),
    )
    passes = max(PASSES, min(LEAST_BATCHES * BATCH // len(steps), 8 * PASSES))
    for _ in climber.climb(passes):
        pass
    selected = climber.select()
    total: Any = sum(weights.astype(float) for weights in climber.climb(passes))
    mean = (total / passes * (1 - HIDDEN)).round(3).astype(np.float32)
    spelled = candidates.spelled_out(selected, [value or "" for value in numbers])
    return Grammar(options, tuple(templates), spelled, csr_array(mean))
