"""`coordinates`: every candidate constraint on the base, in a few hundred columns.

A MaxEnt grammar with one Gaussian prior on all weights depends only on how many constraints each
two bases both violate. Within a frame, that is a product over its slots, so the millions of
candidates are never listed. Each base is then described by its similarity to some landmark bases
(the Nyström method).
"""

from collections.abc import Sequence

import numpy as np

from phonolearn.fst.strings import Floats, Ints
from phonolearn.learners.sublexical.induction.frames import Frame

LANDMARKS = 400


def similarities(frames: Sequence[Frame], landmarks: Ints) -> Floats:
    """From 0 to 1, with a row for each base and a column for each landmark."""
    total = np.zeros((len(frames[0].slots[0].labels), len(landmarks)), dtype=np.float32)
    for frame in frames:
        product = np.full_like(total, 1 / len(frames))
        for classes, labels, salience in frame.slots:
            factors = 1 - salience + salience * classes.similarity[:, labels[landmarks]]
            product *= factors.astype(np.float32)[labels]
        total += product
    return total.astype(float)


def coordinates(frames: Sequence[Frame], weights: Floats, interest: Floats) -> Floats:
    """A row for each base, such that products of rows are about the bases' similarities.

    The first bases have `weights`, under which the columns are centred and uncorrelated.
    Landmarks are drawn from these in proportion to their `interest`.
    """
    order = np.argsort(-interest / np.random.default_rng(0).exponential(size=len(interest)))
    landmarks = order[:LANDMARKS]
    table = similarities(frames, landmarks)
    values, vectors = np.linalg.eigh(table[landmarks])
    whitening = vectors[:, values > 1e-4] / np.sqrt(values[values > 1e-4])
    table -= weights @ table[: len(weights)] / weights.sum()
    weighted = table[: len(weights)] * np.sqrt(weights)[:, None]
    rotation = np.linalg.eigh(whitening.T @ (weighted.T @ weighted) @ whitening)[1]
    rotated: Floats = table @ (whitening @ rotation)
    return rotated
