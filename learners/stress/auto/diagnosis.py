"""`diagnose`: whether a sample looks too sparse or too noisy for the published learners."""

import numpy as np

from phonolearn.fst.strings import Floats, Strings
from phonolearn.grammars.stress.syllables import SYLLABLES
from phonolearn.learners.stress.auto.essence import looks_complete
from phonolearn.learners.stress.auto.evidence import Evidence

_RARE = 0.2
"""A stressing that is this much rarer than its shape's commonest looks like an exception."""
_ISOLATED = 0.08
"""So do second stressings, if at most this share of the shapes have one."""
_LENGTH = 5
"""Most patterns need all their shapes up to about this many syllables."""


def diagnose(sample: Strings, counts: Floats) -> str | None:
    """Why the published learners are likely to fail on these distinct words, or `None`.

    >>> diagnose(SYLLABLES.pack([["L'", "L"], ["L", "L'"]]), np.array([20.0, 1.0]))[:22]
    'the sample looks noisy'
    """
    evidence = Evidence(sample, counts, np.arange(len(SYLLABLES) + 1))
    return _noise(evidence) or _sparseness(evidence)


def _noise(evidence: Evidence) -> str | None:
    shapes = evidence.shape_numbers
    varying = np.bincount(shapes) > 1
    suspect = varying if varying.mean() <= _ISOLATED else np.zeros_like(varying)
    suspect[shapes[evidence.counts <= _RARE * evidence.commonest[shapes]]] = True
    if not suspect.any():
        return None
    return (
        f"the sample looks noisy: it has stray stressings for {suspect.sum():,} of its "
        f"{len(suspect):,} word shapes, and this learner generalizes from every word"
    )


def _sparseness(evidence: Evidence) -> str | None:
    """In a sample that looks complete, a shortfall of a quarter is taken for the language's own."""
    lengths = evidence.words.lengths[evidence.examples]
    kinds = np.count_nonzero(evidence.weight_shares)
    seen = np.bincount(lengths).tolist()[: _LENGTH + 1]
    short = [n for n in range(3, len(seen)) if seen[n] < kinds**n]
    if not short:
        return None
    if seen[short[-1]] <= 0.75 * kinds ** short[-1] and looks_complete(evidence):
        return None
    return (
        f"the sample looks sparse: it has {seen[short[0]]:,} of the {kinds ** short[0]:,} shapes "
        f"of {short[0]} syllables, and this learner needs nearly all that the language allows"
    )
