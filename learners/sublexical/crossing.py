"""Crossed irregularity (handout, 69 to 71): a partition as a table of affixes by stem changes.

- `cross`: the table.
- `Crossing.is_free`, `is_bound`: whether the data show that the two are chosen independently.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from phonolearn.fst.strings import Ints
from phonolearn.grammars.operations import Change, Operation, Site, Words
from phonolearn.learners.sublexical.coverage import Coverage
from phonolearn.learners.sublexical.partition import Partition

_FREE, _BOUND = 0.9, 0.75
"""How well an affix must carry over between stem changes to be free; how badly, to be bound."""
_JUDGED = 20
"""The fewest words that can show an affix to be bound."""
_RESTATEMENTS = 8
"""How many of the commonest stem changes are tried in place of a rarer one."""
_OUTERMOST = (Site("nucleus", 0, -1), Site("right", -1)), (Site("nucleus"), Site("left"))
Factor = tuple[Change, ...]


class Transfer(NamedTuple):
    """How many pairs' affixes are `judged` from the segments at `sites`, and how many `right`."""

    sites: tuple[Site, ...]
    judged: Ints
    right: Ints


def tally(indices: tuple[Ints, ...], shape: tuple[int, ...]) -> Ints:
    """How often each cell of a table is indexed."""
    counts = np.zeros(shape, dtype=np.int64)
    np.add.at(counts, indices, 1)
    return counts


@dataclass(frozen=True, eq=False, repr=False)
class Crossing:
    """Operation i has `affixes[affix[i]]` and `stems[stem[i]]`. Both lists are commonest first."""

    partition: Partition
    affixes: Sequence[Factor]
    stems: Sequence[Factor]
    affix: Ints
    stem: Ints

    @cached_property
    def rows(self) -> Ints:
        """The pairs that are in a sublexicon, and have some weight."""
        return np.flatnonzero((self.partition.owners >= 0) & (self.partition.lexicon.weights > 0))

    @cached_property
    def cells(self) -> tuple[Ints, Ints]:
        """The affix and the stem change of each of `rows`."""
        owners = self.partition.owners[self.rows]
        return self.affix[owners], self.stem[owners]

    @cached_property
    def words(self) -> Words:
        """The base of each of `rows`."""
        lexicon = self.partition.lexicon
        return Words(lexicon.bases.take(self.rows), lexicon.chart)

    @cached_property
    def counts(self) -> Ints:
        """How many pairs have each affix (a row) with each stem change (a column)."""
        return tally(self.cells, (len(self.affixes), len(self.stems)))

    def segments(self, site: Site) -> Ints:
        """Each of the `words`' segment at the site; 0 if it has none."""
        every = np.arange(len(self.rows))
        gaps = self.words.gaps(site, every)
        return self.words.window(every, gaps, 1)[:, 0] * (gaps >= 0)

    def _guessed(self, sites: tuple[Site, ...], edge: Site) -> Transfer:
        affix, stem = self.cells
        is_open = self.partition.lexicon.chart.is_vowel[self.segments(edge)]
        keys = np.column_stack([is_open, *map(self.segments, sites)])
        context = np.unique(keys, axis=0, return_inverse=True)[1].ravel()
        cells, cell = np.unique(context * len(self.stems) + stem, return_inverse=True)
        every = tally((context, affix), (context.max() + 1, len(self.affixes)))
        own = tally((cell, affix), (len(cells), len(self.affixes)))
        others = every[cells // len(self.stems)] - own
        judged = others.sum(axis=1)[cell] > 0
        right = judged & (others.argmax(axis=1)[cell] == affix)
        return Transfer(
            sites,
            *(tally((affix[rows], stem[rows]), self.counts.shape) for rows in (judged, right)),
        )

    @cached_property
    def transfer(self) -> Transfer:
        """Guesses each pair's affix; the results are laid out as `counts`.

        The guess is the commonest affix of the words with other stem changes and the same outermost
        vowel, or segment, or both: whichever does best. A vowel at the very edge makes a word
        unlike those with a consonant there.
        """
        guesses = (
            self._guessed(s, both[1]) for both in _OUTERMOST for s in (both[:1], both[1:], both)
        )
        return max(guesses, key=lambda t: 2 * t.right.sum() - t.judged.sum())

    @property
    def _carries_over(self) -> float:
        """The share of right guesses for the commonest stem change or, if less, for the rest."""
        _, judged, right = self.transfer
        parts = (slice(1), slice(1, None))
        return float(min(right[:, part].sum() / max(judged[:, part].sum(), 1) for part in parts))

    @property
    def is_free(self) -> bool:
        """Whether several affixes go with several stem changes, chosen alike with each."""
        if ((self.counts > 0).sum(axis=0) > 1).sum() < 2:
            return False
        return (
            bool(((self.transfer.right > 1).sum(axis=0) > 1).sum() > 1)
            and self._carries_over >= _FREE
        )

    @property
    def is_bound(self) -> bool:
        """Whether the affix plainly depends on the stem change, so that a gap is no accident."""
        return bool(self.transfer.judged.sum() >= _JUDGED) and self._carries_over < _BOUND


def _commonest(factors: Sequence[Factor], sizes: Sequence[int]) -> list[Factor]:
    """The distinct factors, commonest first."""
    totals: Counter[Factor] = Counter()
    for factor, size in zip(factors, sizes, strict=True):
        totals[factor] += size
    return [factor for factor, _ in totals.most_common()]


def _restated(partition: Partition, sizes: Sequence[int]) -> list[Operation]:
    """Each operation with the commonest stem change that gives all its pairs.

    The few words with a rare affix may all end in [t], but their "change to [d]" is voicing.
    """
    operations, chart = list(partition.operations), partition.lexicon.chart
    coverage = Coverage(partition.lexicon)
    stems = _commonest([operation.stem_change for operation in operations], sizes)
    for index, operation in enumerate(operations):
        pairs = np.flatnonzero(partition.owners == index)
        for stem in filter(None, stems[: min(stems.index(operation.stem_change), _RESTATEMENTS)]):
            other = Operation(operation.affix + stem, chart)
            if other not in operations and len(coverage.covered(other, pairs)) == len(pairs):
                operations[index] = other
                break
    return operations


def cross(partition: Partition) -> Crossing:
    """Splits each operation in two, and names each stem change alike with every affix."""
    sizes = np.bincount(partition.owners + 1, minlength=len(partition.operations) + 1)[1:].tolist()
    operations = _restated(partition, sizes)
    halves = [op.affix for op in operations], [op.stem_change for op in operations]
    affixes, stems = (_commonest(half, sizes) for half in halves)
    affix, stem = (
        np.array(list(map(affixes.index, halves[0]))),
        np.array(list(map(stems.index, halves[1]))),
    )
    return Crossing(replace(partition, operations=operations), affixes, stems, affix, stem)
