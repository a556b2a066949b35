"""How far to trust the best grammar, judging by its rivals.

- `verdict`: a word for the margin by which it wins.
- `shapes_to_elicit`: the words that would decide between it and its close rivals.
"""

from collections.abc import Sequence

import numpy as np

from phonolearn.fst.alphabet import Word
from phonolearn.fst.language import witness
from phonolearn.fst.strings import Ints
from phonolearn.grammars.stress.syllables import unstressed
from phonolearn.learners.stress.auto.search import Candidate
from phonolearn.learners.stress.auto.tables import to_fst

STRONG, MODERATE = 7.0, 3.0
"""Margins in bits: odds of 128 to 1 and of 8 to 1 against the best rival."""
_RIVALS = 8


def verdict(best: Candidate, margin: float, tokens: float) -> str:
    """`strong`, `moderate` or `weak`.

    Under two tokens for each arc is weak, whatever the margin. A grammar is not strong if the
    search stopped before trying its nearest rivals.
    """
    if margin < MODERATE or tokens < 2 * min(map(np.count_nonzero, best.tables)):
        return "weak"
    return "strong" if margin >= STRONG and best.examined else "moderate"


def shapes_to_elicit(best: Candidate, rivals: Sequence[Candidate], symbols: Ints) -> list[Word]:
    """For each close rival, the closest first, a shortest shape that tells it apart."""
    close = [rival for rival in rivals[:_RIVALS] if rival.bits < best.bits + STRONG]
    grammar = to_fst(best.tables[0], symbols)
    words = (witness(grammar, to_fst(rival.tables[0], symbols)) for rival in close)
    return list(dict.fromkeys(unstressed(word) for word in words if word))
