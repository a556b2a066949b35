"""`Strings`: many strings of labels in two flat arrays, for work on all of them at once."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.signedinteger[Any]]
Bools = NDArray[np.bool_]
Floats = NDArray[np.float64]


def spans(starts: Ints, lengths: Ints) -> Ints:
    """The ranges that begin at `starts`, one after another.

    >>> spans(np.array([5, 0]), np.array([2, 3])).tolist()
    [5, 6, 0, 1, 2]
    """
    shifts = np.repeat(starts - (np.cumsum(lengths) - lengths), lengths)
    indices: Ints = shifts + np.arange(len(shifts))
    return indices


def rank(keys: Ints, bound: int) -> tuple[Ints, Ints]:
    """The distinct keys in order, and each key's index among them. Keys are below `bound`."""
    if bound > 16 * len(keys) + 1024:
        return np.unique(keys, return_inverse=True)
    seen = np.zeros(bound, dtype=bool)  # Few possible keys: no need to sort.
    seen[keys] = True
    distinct = np.flatnonzero(seen)
    index = np.empty(bound, dtype=np.int32)
    index[distinct] = np.arange(len(distinct))
    return distinct, index.take(keys)


@dataclass(frozen=True, eq=False)
class Strings:
    """String i is the `lengths[i]` labels that start at `labels[starts[i]]`. Labels are positive.

    >>> list(Strings.of([[1, 2], [], [3]]).reversed())
    [(2, 1), (), (3,)]
    """

    labels: Ints
    lengths: Ints

    @classmethod
    def of(cls, strings: Iterable[Sequence[int]]) -> Self:
        """Packs strings of labels."""
        listed = list(strings)
        labels = np.fromiter(itertools.chain.from_iterable(listed), dtype=np.int32)
        return cls(labels, np.fromiter(map(len, listed), dtype=np.int64, count=len(listed)))

    @classmethod
    def joined(cls, parts: Sequence["Strings"]) -> Self:
        """The strings of each part in turn."""
        return cls(
            np.concatenate([part.labels for part in parts]),
            np.concatenate([part.lengths for part in parts]),
        )

    @cached_property
    def starts(self) -> Ints:
        """Where each string begins in `labels`."""
        return np.cumsum(self.lengths) - self.lengths

    @cached_property
    def owners(self) -> Ints:
        """For each of `labels`, the string that it is in."""
        return np.repeat(np.arange(len(self)), self.lengths)

    def __len__(self) -> int:
        return len(self.lengths)

    def __iter__(self) -> Iterator[tuple[int, ...]]:
        labels = self.labels.tolist()
        for start, length in zip(self.starts.tolist(), self.lengths.tolist(), strict=True):
            yield tuple(labels[start : start + length])

    def take(self, rows: Ints) -> "Strings":
        """The strings with these indices."""
        lengths = self.lengths[rows]
        return Strings(self.labels[spans(self.starts[rows], lengths)], lengths)

    def keep(self, kept: Bools) -> "Strings":
        """Each string with only its labels that `kept` marks, one flag for each of `labels`."""
        return Strings(self.labels[kept], np.bincount(self.owners[kept], minlength=len(self)))

    def mirrored(self) -> "Strings":
        """Each string backwards and the last one first, which needs no copy."""
        return Strings(self.labels[::-1], self.lengths[::-1])

    def reversed(self) -> "Strings":
        """Each string backwards."""
        return self.mirrored().take(np.arange(len(self))[::-1])

    def shared_prefix(self, other: "Strings") -> Ints:
        """Row by row, how many labels the two have in common at the start."""
        lengths = np.minimum(self.lengths, other.lengths)
        mine = spans(self.starts, lengths)
        differing = mine[self.labels[mine] != other.labels[spans(other.starts, lengths)]]
        rows = self.owners[differing]
        np.minimum.at(lengths, rows, differing - self.starts[rows])
        return lengths

    def equals(self, other: "Strings") -> Bools:
        """Row by row, whether the two are the same."""
        same: Bools = (self.lengths == other.lengths) & (self.shared_prefix(other) == self.lengths)
        return same
