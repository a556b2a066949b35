"""`fit_grammar`: selects and weights the constraints of one zone.

There are tens of millions of pairs of a context and a target, too many for `fit_maxent`, and few of
them matter. So the likelihood is climbed in small batches by AdaGrad (Duchi, Hazan & Singer 2011),
with two changes. A weight's steps grow with its size, as in exponentiated gradient (Kivinen &
Warmuth 1997), so that a few general constraints take the credit and the rest stay near 0, to be
dropped. And contexts are hidden at random, so that each kind of evidence learns to stand alone.
"""

import itertools
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from phonolearn.fst.strings import Ints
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

PASSES = 12
BATCH = 64
LEAST_BATCHES = 600
"""A small lexicon is gone through more often, to make up this many batches."""
RATE, GROWTH, MAX_GROWTH = 0.005, 200.0, 140.0
HIDDEN, HIDDEN_RELATIVES = 0.2, 0.3
NEGLIGIBLE_ERROR, SETTLED, REVISITED = 0.05, 0.002, 0.25
SMALLEST_WEIGHT = 0.06
MAX_WEIGHTS = 40_000_000
"""Past this many contexts times targets, the rarest contexts are left out."""


class _Candidates:
    """The contexts that recur, numbered from 1; `table` lists each step's, padded with 0."""

    def __init__(self, contexts: Contexts, templates: Sequence[Template], most: int) -> None:
        self._contexts, self._templates = contexts, templates
        parts, counts, witnesses, total = [], [np.zeros(1, np.int64)], [np.zeros(1, np.int64)], 0
        for index, template in enumerate(templates):
            keys = keys_of(index, contexts.values(template))
            present = np.flatnonzero(keys)
            _, which, count = np.unique(
                keys.ravel()[present], return_inverse=True, return_counts=True
            )
            recurs = count > 1
            witness = np.empty(len(count), np.int64)
            witness[which] = present
            part = np.zeros(keys.size, np.int32)
            part[present] = ((total + np.cumsum(recurs)) * recurs)[which]
            parts.append(part.reshape(len(keys), -1))
            counts.append(count[recurs])
            witnesses.append(witness[recurs])
            total += int(recurs.sum())
        self.column_templates = np.repeat(range(len(parts)), [part.shape[1] for part in parts])
        kept = np.sort(np.argsort(-np.concatenate(counts), kind="stable")[: min(most, total)])
        numbers = np.zeros(total + 1, np.int32)
        numbers[kept] = np.arange(1, len(kept) + 1)
        self.count = len(kept)
        self.table = np.empty((len(contexts.steps), len(self.column_templates)), np.int32)
        for index, block in enumerate(parts):
            self.table[:, self.column_templates == index] = numbers[block]
        self._owners = np.repeat(range(-1, len(parts)), list(map(len, counts)))[kept]
        self._witnesses = np.concatenate(witnesses)[kept]

    def spelled_out(self, rows: Ints, values: Sequence[str]) -> list[Context]:
        """The contexts with these ascending indices, from a step at which each was seen."""
        spelled = []
        for index, template in enumerate(self._templates):
            places = self._witnesses[rows[self._owners[rows] == index]]
            columns = np.broadcast_arrays(*self._contexts.values(template))
            texts = ([values[n] for n in column.flat[places].tolist()] for column in columns)
            spelled += [Context(index, filled) for filled in zip(*texts, strict=True)]
        return spelled


def _climb(
    candidates: _Candidates,
    rates: Singles,
    of_relatives: Ints,
    options: Options,
    situation: Situation,
    chosen: Ints,
) -> Singles:
    """A row of weights for each candidate: 0, unless the first half of the passes selects them.

    The others are their means over the second half.
    """
    rng, table = np.random.default_rng(0), candidates.table
    weights, squares, lag = np.zeros((3, candidates.count + 1, len(options.targets)), np.float32)
    flat = weights.ravel()
    masks = rng.random((4096, table.shape[1])) >= HIDDEN
    masks[:, of_relatives] &= rng.random((len(masks), 1)) >= HIDDEN_RELATIVES
    passes = max(PASSES, min(LEAST_BATCHES * BATCH // len(chosen), 8 * PASSES)) // 2 * 2
    errors = np.ones(len(chosen))
    for done in range(passes):
        if done == passes // 2:
            selected = abs(flat) >= SMALLEST_WEIGHT
            flat *= selected
            errors[:] = 1
        due = (errors > SETTLED) | (rng.random(len(errors)) < REVISITED)
        order = rng.permutation(np.flatnonzero(due))
        for start in range(0, len(order), BATCH):
            steps = order[start : start + BATCH]
            seen = table[steps] * masks[rng.integers(len(masks), size=len(steps))]
            here = Situation(situation.echoes[steps], situation.allowed[steps])
            wanted = -options.probabilities(indicator(seen, len(weights)) @ weights, here)
            wanted[range(len(steps)), chosen[steps]] += 1
            errors[steps] = wanted.max(axis=1)
            wanted = options.by_target(wanted, here.echoes)
            rows, targets = np.nonzero(abs(wanted) > NEGLIGIBLE_ERROR)
            which, columns = np.nonzero(seen[rows])
            places = seen[rows[which], columns] * np.int64(weights.shape[1]) + targets[which]
            slopes = wanted[rows, targets][which]
            np.add.at(squares.ravel(), places, slopes * slopes)
            moves = slopes * rates[columns] / np.sqrt(1 + squares.ravel()[places])
            moves *= np.minimum(1 + GROWTH * abs(flat[places]), MAX_GROWTH)
            if (late := (done + start / len(order)) / (passes // 2) - 1) >= 0:
                moves *= selected[places]
                np.add.at(lag.ravel(), places, moves * late)
            np.add.at(flat, places, moves)
    weights -= lag
    weights *= 1 - HIDDEN
    return weights[1:]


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
    owners = candidates.column_templates
    weights = _climb(
        candidates,
        RATE * np.array(list(templates.values()), np.float32)[owners],
        np.flatnonzero(np.array([template.sees_relatives for template in templates])[owners]),
        options,
        options.situation(contexts),
        np.array(list(map(options.choices.index, choices))),
    )
    rows = np.flatnonzero(np.maximum(weights.max(axis=1), -weights.min(axis=1)) >= 0.001)
    kept: Any = weights[rows]
    kept = kept.astype(float).round(3).astype(np.float32)
    spelled = candidates.spelled_out(rows, [value or "" for value in numbers])
    return Grammar(options, tuple(templates), spelled, csr_array(kept))
