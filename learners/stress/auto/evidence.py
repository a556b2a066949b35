"""A sample, indexed for running machines on all its words at once.

- `Tree`: a prefix tree in levels, with the node at each position of each word.
- `Evidence`: words and counts, their shapes, and the statistics that the learner needs.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from phonolearn.fst.errors import InputError
from phonolearn.fst.strings import Floats, Ints, Strings
from phonolearn.fst.trees import identify, prefix_tree
from phonolearn.grammars.stress.sampling import check_length
from phonolearn.grammars.stress.syllables import PRIMARY, STRESSES, SYLLABLES

MAIN = STRESSES.index(PRIMARY)


class Tree(NamedTuple):
    """A prefix tree. Node 0 is the root, and the nodes of each depth are a slice in `levels`."""

    parents: Ints
    labels: Ints
    levels: list[slice]
    ends: Ints
    """The node of each word."""
    paths: Ints
    """`paths[i, k]` is the node of word i less its last k labels; 0 once nothing is left."""

    @classmethod
    def of(cls, words: Strings) -> "Tree":
        """The tree of at least one word."""
        tree = prefix_tree(words, SYLLABLES)
        parents, labels = np.append([0], tree.sources), np.append([0], tree.labels)
        paths, levels = [np.flatnonzero(tree.is_final)[identify(words)]], [slice(0, 1)]
        for _ in range(words.lengths.max()):
            paths.append(parents[paths[-1]])
            levels.append(slice(levels[-1].stop, int(np.searchsorted(parents, levels[-1].stop))))
        return cls(parents, labels, levels[1:], paths[0], np.column_stack(paths))


@dataclass(frozen=True, eq=False)
class Evidence:
    """Distinct words with their counts. Label i stands for label `symbols[i]` of `SYLLABLES`."""

    words: Strings
    counts: Floats
    symbols: Ints
    """0, for the end of the word, and then the attested syllables."""
    complete: int = 0
    """The length up to which the sample seems to list every word of its language."""

    @classmethod
    def of(cls, sample: Strings, counts: Floats) -> "Evidence":
        """From words over `SYLLABLES`. Counts below 1 are taken as rates: the least becomes 1."""
        counts = np.asarray(counts, dtype=float)
        if not len(sample) or not sample.lengths.all():
            raise InputError("the sample or one of its words is empty; give words of syllables")
        if counts.shape != (len(sample),) or not (np.isfinite(counts) & (counts > 0)).all():
            raise InputError("the counts do not fit the words; give each word a positive number")
        check_length(int(sample.lengths.max()))
        if identify(sample).max() + 1 < len(sample):
            raise InputError("the sample repeats a word; give it once, with the sum of its counts")
        counts = counts / min(counts.min(), 1)
        symbols = np.flatnonzero(np.bincount(np.append(sample.labels, [0])))
        numbers = np.searchsorted(symbols, np.arange(len(SYLLABLES) + 1)).astype(np.int32)
        words = Strings(numbers[sample.labels], sample.lengths)
        return cls(words, counts, symbols)

    def reversed(self) -> "Evidence":
        """Each word read backwards."""
        return replace(self, words=self.words.reversed())

    def take(self, rows: Ints) -> "Evidence":
        """The words with these indices."""
        return replace(self, words=self.words.take(rows), counts=self.counts[rows])

    @cached_property
    def weights(self) -> Ints:
        """Each label's weight, numbering the attested weights from 1."""
        return np.unique((self.symbols - 1) // len(STRESSES), return_inverse=True)[1]

    @cached_property
    def stresses(self) -> Ints:
        """Each label's index in `STRESSES`."""
        return np.append([0], (self.symbols[1:] - 1) % len(STRESSES))

    @cached_property
    def shapes(self) -> Strings:
        """Each word's weights."""
        return Strings(self.weights.astype(np.int32)[self.words.labels], self.words.lengths)

    @cached_property
    def tree(self) -> Tree:
        """The prefix tree of the words."""
        return Tree.of(self.words)

    @cached_property
    def shape_tree(self) -> Tree:
        """The prefix tree of the words' shapes."""
        return Tree.of(self.shapes)

    @cached_property
    def shape_numbers(self) -> Ints:
        """For each word, the number of its shape, from 0 and shortest first."""
        return identify(self.shapes)

    @cached_property
    def examples(self) -> Ints:
        """For each shape, the index of a word that has it."""
        return np.unique(self.shape_numbers, return_index=True)[1]

    @cached_property
    def shape_counts(self) -> Floats:
        """For each shape, its tokens."""
        return np.bincount(self.shape_numbers, self.counts).astype(float)

    @cached_property
    def commonest(self) -> Floats:
        """For each shape, the tokens of its commonest stressing."""
        counts = np.zeros(len(self.examples))
        np.maximum.at(counts, self.shape_numbers, self.counts)
        return counts

    @cached_property
    def minority(self) -> float:
        """The tokens that lack their shape's commonest stressing."""
        return float((self.shape_counts - self.commonest).sum())

    @cached_property
    def length_counts(self) -> Floats:
        """The tokens of each length, from 0."""
        return np.bincount(self.words.lengths, self.counts).astype(float)

    @cached_property
    def weight_shares(self) -> Floats:
        """The share of syllables that have each weight."""
        tokens = np.bincount(
            self.shapes.labels, self.counts[self.words.owners], self.weights[-1] + 1
        )
        shares: Floats = tokens / tokens.sum()
        return shares

    @cached_property
    def mains(self) -> Ints:
        """The number of main stresses in each word."""
        owners = self.words.owners[self.stresses[self.words.labels] == MAIN]
        return np.bincount(owners, minlength=len(self.words))

    @cached_property
    def dispersion(self) -> float:
        """How many times more the attested shapes vary in frequency than chance explains.

        It is Pearson's chi-squared for each degree of freedom, against independent weights, at the
        lengths that are well sampled. Where it is high, a shape's absence says little.
        """
        shapes = self.shapes.take(self.examples)
        kinds = np.bincount(shapes.lengths)
        chances = np.multiply.reduceat(self.weight_shares[shapes.labels], shapes.starts)
        totals = np.bincount(shapes.lengths, chances)[shapes.lengths]
        expected = chances / totals * self.length_counts[shapes.lengths]
        dense = (self.length_counts >= 3 * kinds)[shapes.lengths]
        squares = ((self.shape_counts - expected)[dense] ** 2 / expected[dense]).sum()
        return max(1.0, float(squares / max(dense.sum(), 1)))
