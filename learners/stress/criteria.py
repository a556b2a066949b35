"""Which weight criterion explains a list's stress.

- `criterion_costs`: the bits that the stress costs under each built-in criterion.
- `best_criterion`: the simplest that is about as good as any.
- `distinct`: each word once, with its total count.
"""

import itertools
import math
from collections.abc import Mapping
from contextlib import suppress

import numpy as np

from phonolearn.fst.errors import InputError
from phonolearn.fst.strings import Floats, Strings
from phonolearn.grammars.stress.model import simplified
from phonolearn.grammars.stress.prosody import syllable_strings
from phonolearn.grammars.stress.strings import weights_and_stresses
from phonolearn.grammars.stress.syllabification import Syllabifier, kinds
from phonolearn.grammars.stress.syllables import WEIGHTS
from phonolearn.grammars.stress.transcriptions import MAIN, Transcriptions
from phonolearn.grammars.stress.weight import CRITERIA, Criterion, criterion
from phonolearn.learners.stress.auto import stress_bits
from phonolearn.learners.stress.auto.predictability import adaptive_bits

WORTHWHILE = math.log2(len(CRITERIA))
"""The bits that a criterion must save over a simpler one: those that it takes to name it."""
_WINDOW, _PRIOR = 3, 0.2


def distinct(words: Strings, counts: Floats) -> tuple[Strings, Floats]:
    """Each word once, with its total count."""
    types, numbers = kinds(words)
    return types, np.bincount(numbers, counts).astype(float)


def _window_bits(words: Strings, counts: Floats) -> float:
    """The bits of each word's one stress, placed from its start by some of its first weights.

    It has few parameters, so a few dozen words show a bounded pattern.
    """
    weights, stresses = weights_and_stresses(words.labels)
    places = np.flatnonzero(stresses == MAIN) - words.starts
    costs = []
    for used in itertools.product((False, True), repeat=_WINDOW):
        contexts = np.minimum(words.lengths, _WINDOW)
        for place in np.flatnonzero(used).tolist():
            weight = weights[words.starts + np.minimum(place, words.lengths - 1)]
            contexts = contexts * len(WEIGHTS) + weight * (words.lengths > 1)
        tallies = np.zeros((contexts.max() + 1, places.max() + 1))
        np.add.at(tallies, (contexts, places), counts)
        costs.append(adaptive_bits(tallies, _PRIOR))
    return min(costs)


def _bits(words: Strings, counts: Floats) -> float:
    bits = stress_bits(words, counts)
    if np.count_nonzero(weights_and_stresses(words.labels)[1]) > len(words):
        return bits  # There is secondary stress to explain too.
    return min(bits, _window_bits(words, counts), _window_bits(words.reversed(), counts))


def criterion_costs(
    read: Transcriptions, counts: Floats, rules: Syllabifier, primary_only: bool = False
) -> dict[str, float]:
    """For words with one main stress each, and the criteria that weigh them in different ways."""
    syllables = rules.syllabify(read)
    costs, seen = {}, set()
    for name in CRITERIA:
        with suppress(InputError):  # The chart lacks a feature or a vowel that it names.
            words = syllable_strings(read, syllables, criterion(name))
            weights = np.unique(weights_and_stresses(words.labels)[0], return_inverse=True)[1]
            if (key := weights.astype(np.int8).tobytes()) not in seen:
                seen.add(key)
                costs[name] = _bits(*distinct(simplified(words, primary_only), counts))
    return costs


def best_criterion(costs: Mapping[str, float]) -> Criterion:
    """The first that is within `WORTHWHILE` bits of the cheapest."""
    return criterion(next(n for n in costs if costs[n] <= min(costs.values()) + WORTHWHILE))
