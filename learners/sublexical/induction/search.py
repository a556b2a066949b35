"""`Search`: for each group of sublexicons, constraints on the base that explain its errors.

A constraint grows a slot at a time, taking the class that helps most, so the search is linear in
the number of classes. All groups are searched at once.
"""

from typing import NamedTuple

import numpy as np

from phonolearn.fst.strings import Floats, Ints
from phonolearn.learners.sublexical.induction.frames import Choice, Frame

MAX_SLOTS = 3
PER_FEATURE = 0.25
"""How much more a constraint must gain for each feature in it."""


class Proposal(NamedTuple):
    """`merit` estimates the gain in log likelihood, discounted for the constraint's length."""

    merit: float
    group: int
    frame: Frame
    choice: Choice


class Search:
    """The search of one frame, for the bases `rows`."""

    def __init__(self, frame: Frame, rows: Ints) -> None:
        from scipy.sparse import csr_array

        self.frame = frame
        # Bases that are alike in this frame are searched as one.
        labels = np.stack([slot.labels[rows] for slot in frame.slots])
        width = frame.slots[0].classes.members.shape[1]
        keys = np.ravel_multi_index(tuple(labels), (width,) * len(labels))
        _, firsts, kinds = np.unique(keys, return_index=True, return_inverse=True)
        self.labels = labels[:, firsts]

        def adder(bins: Ints, count: int) -> csr_array:
            ones = np.ones(len(bins), dtype=np.float32)
            return csr_array((ones, (bins, np.arange(len(bins)))), (count, len(bins)))

        self.merge = adder(kinds, len(firsts))
        self.by_label = [adder(row, width) for row in self.labels]
        self.members = [slot.classes.members.astype(np.float32) for slot in frame.slots]

    def propose(self, errors: Floats, curvatures: Floats, ridge: float) -> list[Proposal]:
        """`errors` and `curvatures` have a row for each base and a column for each group."""
        slots, count = self.frame.slots, errors.shape[1]
        groups = np.arange(count)
        both = self.merge @ np.hstack([errors, curvatures]).astype(np.float32)
        whole = both[:, count:].sum(axis=0) + ridge
        choices = np.full((len(slots), count), -1)
        costs = np.zeros((len(slots), count))
        inside = np.ones((len(slots), len(both), count), dtype=bool)
        proposals = []
        for _ in range(MAX_SLOTS + 1):
            merits, bests = np.zeros(choices.shape), np.zeros_like(choices)
            for index, slot in enumerate(slots):
                others = np.delete(inside, index, axis=0).all(axis=0)
                totals = self.members[index] @ (self.by_label[index] @ (both * np.tile(others, 2)))
                slope, mass = totals[:, :count], totals[:, count:]
                length = slot.costs[:, None] + (costs.sum(axis=0) - costs[index])
                merit = slope**2 / (2 * (mass * (1 - mass / whole) + ridge))
                merit = merit / (1 + PER_FEATURE * length)
                bests[index] = merit.argmax(axis=0)
                allowed = (choices[index] >= 0) | ((choices >= 0).sum(axis=0) < MAX_SLOTS)
                merits[index] = merit.max(axis=0) * allowed * (bests[index] != choices[index])
            for group, index in zip(groups.tolist(), merits.argmax(axis=0).tolist(), strict=True):
                if merits[index, group] > 0:
                    classes, best = slots[index].classes, bests[index, group]
                    choices[index, group], costs[index, group] = best, slots[index].costs[best]
                    inside[index, :, group] = classes.members[best][self.labels[index]]
                    choice = tuple(choices[:, group].tolist())
                    proposals.append(Proposal(merits[index, group], group, self.frame, choice))
        return proposals
