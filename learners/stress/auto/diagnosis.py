"""`diagnose`: whether a sample looks too sparse or too noisy for the published learners."""

import numpy as np

from phonolearn.fst.strings import Floats, Strings
from phonolearn.fst.trees import identify
from phonolearn.grammars.stress.syllables import STRESSES

_RARE = 0.2
"""A stressing this much rarer than its shape's commonest looks like an exception."""
_LENGTH = 5
"""Most patterns need all shapes up to about this many syllables."""


def diagnose(sample: Strings, counts: Floats) -> str | None:
    """Why the published learners are likely to fail on these distinct words, or `None`."""
    weights = (sample.labels - 1) // len(STRESSES)
    shapes = identify(Strings(weights + 1, sample.lengths))
    commonest = np.zeros(shapes.max() + 1)
    np.maximum.at(commonest, shapes, counts)
    if rare := int((counts <= _RARE * commonest[shapes]).sum()):
        return (
            f"the sample looks noisy: {rare:,} of its stressings are far rarer than another of "
            "the same shape, and this learner generalizes from every word"
        )
    lengths = sample.lengths[np.unique(shapes, return_index=True)[1]]
    kinds = len(np.unique(weights))
    for length in range(3, min(int(lengths.max()), _LENGTH) + 1):
        if (seen := int((lengths == length).sum())) < kinds**length:
            return (
                f"the sample looks sparse: it has {seen:,} of the {kinds**length:,} shapes of "
                f"{length} syllables, and this learner needs nearly all that the language allows"
            )
    return None
