"""`Groups`, `groups_of`: the sets of sublexicons that have weights in common."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np

from phonolearn.fst.strings import Bools, Floats
from phonolearn.grammars.operations import Operation

_OWN, _CHANGE, _SITE = 0.5, 0.5, 0.25
"""The prior variance of a sublexicon's own weights, a change's, and a site's."""


class Groups(NamedTuple):
    """`members` has a row for each group and a column for each operation, and begins with each
    operation alone. A sublexicon's weight for a constraint is the sum of its groups' weights."""

    members: Bools
    variances: Floats

    @property
    def covariance(self) -> Floats:
        """Of the sublexicons' weights for any one constraint, before there is evidence."""
        covariance: Floats = (self.members.T * self.variances) @ self.members
        return covariance


def groups_of(operations: Sequence[Operation]) -> Groups:
    """Each operation, those that make the same change, and those that rewrite the same site."""
    sharers: dict[tuple[float, Hashable], list[int]] = defaultdict(list)
    for index, operation in enumerate(operations):
        for change in operation.changes:
            sharers[_CHANGE, change].append(index)
            if change.width:
                sharers[_SITE, change.site].append(index)
    variances: dict[tuple[int, ...], float] = defaultdict(float)
    variances |= {(index,): _OWN for index in range(len(operations))}
    for (variance, _), indices in sharers.items():
        if len(set(indices)) < len(operations):
            variances[tuple(sorted(set(indices)))] += variance
    members = np.zeros((len(variances), len(operations)), dtype=bool)
    for row, group in zip(members, variances, strict=True):
        row[list(group)] = True
    return Groups(members, np.array(list(variances.values())))
