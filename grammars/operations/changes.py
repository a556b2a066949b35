"""The changes that operations are made of. Each rewrites the segments that follow its site.

- `Insert`, `Delete`, `Replace`: by segments.
- `Mutate`: by features.
- `Metathesize`: swaps two segments, whatever they are.

A change with a `source` is source-oriented: it applies to nothing else. No change applies where
it would leave the word as it is.
"""

from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np
import pynini

from phonolearn.fst.building import epsilon
from phonolearn.fst.strings import Bools, Floats, Ints
from phonolearn.grammars.operations.sites import Site, Words
from phonolearn.grammars.segments import Chart, Features

Symbols = tuple[str, ...]
Step = int | Ints
"""A label to insert, or what the next label becomes: 0 is nothing, and -1 blocks the change."""


class Edits(NamedTuple):
    """In each word where it is `allowed`, `widths` segments after the gap become a row of `output`.

    Zeros in `output` are padding.
    """

    gaps: Ints
    widths: Ints
    output: Ints
    allowed: Bools


def stress_values(chart: Chart, sign: str) -> Features:
    """The values of a nucleus with main stress (+), or with none (-)."""
    return tuple((name, sign) for name in chart.features if name in ("stress", "primary_stress"))


@dataclass(frozen=True)
class Change:
    """A subclass gives its `steps`, from which come both its array form and its transducer.

    One that is not `fixed` has a width or a growth that depends on the word, and gives its own
    `edits`, `cost` and `transducer`. Its `width` only says whether it is an insertion.
    """

    site: Site

    fixed: ClassVar[bool] = True

    @property
    def bounds(self) -> tuple[Site, ...]:
        """The other sites that it refers to."""
        return ()

    @property
    def width(self) -> int:
        """How many segments it rewrites."""
        return 1

    @property
    def growth(self) -> int:
        """How many segments longer it makes the word."""
        return 0

    @property
    def symbols(self) -> Symbols:
        """The segments that it names."""
        return ()

    def steps(self, chart: Chart) -> list[Step]:
        """What it does, from left to right."""
        raise NotImplementedError

    def _pairs(self, windows: Ints, chart: Chart) -> tuple[Ints, Ints]:
        steps = self.steps(chart)
        before, after = np.zeros((2, len(steps), len(windows)), dtype=np.int32)
        columns = iter(windows.T)
        for index, step in enumerate(steps):
            if isinstance(step, int):
                after[index] = step
            else:
                before[index] = next(columns)
                after[index] = step[before[index]]
        return before, after

    def rewrite(self, windows: Ints, chart: Chart) -> tuple[Ints, Bools]:
        """What each row of `width` labels becomes (`width + growth` labels), and if it may."""
        after = self._pairs(windows, chart)[1]
        return after.T[:, : self.width + self.growth], after.min(axis=0) >= 0

    def edits(self, words: Words, rows: Ints, chart: Chart) -> Edits:
        """What it does to each of these words."""
        gaps = words.gaps(self.site, rows)
        output, allowed = self.rewrite(words.window(rows, gaps, self.width), chart)
        return Edits(gaps, np.full(len(rows), self.width), output, allowed)

    def cost(self, words: Words, rows: Ints, chart: Chart, costs: Floats) -> Floats:
        """For each word, the sum of `costs[before, after]` over the segments that it edits."""
        windows = words.window(rows, words.gaps(self.site, rows), self.width)
        total: Floats = costs[self._pairs(windows, chart)].sum(axis=0)
        return total

    def transducer(self, chart: Chart, costs: Floats) -> pynini.Fst:
        """Rewrites `width` segments, at that cost."""
        steps = self.steps(chart)
        fst = pynini.Fst()
        fst.add_states(len(steps) + 1)
        for state, step in enumerate(steps):
            edits = [(0, step)] if isinstance(step, int) else list(enumerate(step.tolist()))[1:]
            for before, after in edits:
                if after >= 0:
                    fst.add_arc(state, pynini.Arc(before, after, costs[before, after], state + 1))
        return fst.set_start(0).set_final(len(steps))


def _allowed(chart: Chart, source: Symbols, index: int) -> Bools:
    labels = np.arange(len(chart) + 1)
    allowed: Bools = labels == chart.find(source[index]) if source else labels > 0
    return allowed


@dataclass(frozen=True)
class Insert(Change):
    """Adds segments: a prefix, infix or suffix."""

    segments: Symbols

    width = 0

    @property
    def growth(self) -> int:
        return len(self.segments)

    @property
    def symbols(self) -> Symbols:
        return self.segments

    def steps(self, chart: Chart) -> list[Step]:
        return list(map(chart.find, self.segments))


@dataclass(frozen=True)
class Delete(Change):
    """Removes `count` segments."""

    count: int = 1
    source: Symbols = ()

    @property
    def width(self) -> int:
        return self.count

    @property
    def growth(self) -> int:
        return -self.count

    @property
    def symbols(self) -> Symbols:
        return self.source

    def steps(self, chart: Chart) -> list[Step]:
        return [np.where(_allowed(chart, self.source, i), 0, -1) for i in range(self.count)]


@dataclass(frozen=True)
class Replace(Change):
    """Puts segments in place of one. Without a `source`, only a vowel gives way to a vowel."""

    segments: Symbols
    source: Symbols = ()

    @property
    def growth(self) -> int:
        return len(self.segments) - 1

    @property
    def symbols(self) -> Symbols:
        return self.segments + self.source

    def steps(self, chart: Chart) -> list[Step]:
        labels = list(map(chart.find, self.segments))
        heir = int(np.argmax(chart.is_vowel[labels]))
        allowed = _allowed(chart, self.source, 0)
        if not self.source:
            allowed &= chart.is_vowel == chart.is_vowel[labels[heir]]
        allowed[labels[heir]] &= len(labels) > 1
        return [*labels[:heir], np.where(allowed, labels[heir], -1), *labels[heir + 1 :]]


@dataclass(frozen=True)
class Mutate(Change):
    """Gives a segment these feature values, if the chart has a segment for the result."""

    features: Features
    source: Features = ()

    def steps(self, chart: Chart) -> list[Step]:
        results = chart.mutation(self.features)
        allowed = (results > 0) & chart.members(self.source) if self.source else results > 0
        return [np.where(allowed, results, -1)]


@dataclass(frozen=True)
class Metathesize(Change):
    """Swaps two segments. Each keeps its features, so no faithfulness constraint objects."""

    source: Symbols = ()

    width = 2

    @property
    def symbols(self) -> Symbols:
        return self.source

    def rewrite(self, windows: Ints, chart: Chart) -> tuple[Ints, Bools]:
        first, second = windows.T
        allowed = _allowed(chart, self.source, 0)[first] & _allowed(chart, self.source, 1)[second]
        return windows[:, ::-1], allowed & (first != second)

    def cost(self, words: Words, rows: Ints, chart: Chart, costs: Floats) -> Floats:
        return np.zeros(len(rows))

    def transducer(self, chart: Chart, costs: Floats) -> pynini.Fst:
        firsts, seconds = (np.flatnonzero(_allowed(chart, self.source, i)).tolist() for i in (0, 1))
        fst = epsilon().set_final(0, "Infinity")
        end = fst.add_state()
        for first in firsts:
            holding, releasing = fst.add_state(), fst.add_state()
            fst.add_arc(0, pynini.Arc(first, 0, 0, holding))
            for second in seconds:
                if second != first:
                    fst.add_arc(holding, pynini.Arc(second, second, 0, releasing))
            fst.add_arc(releasing, pynini.Arc(0, first, 0, end))
        return fst.set_final(end)
