"""`Evaluator`: counts the violations of markedness constraints in many words at once.

The words are laid end to end, and a set of positions between their segments is one big integer,
a bit for each. A pattern carries the positions where it may start to those where it may end, so
nothing backtracks and no pattern can take exponential time in the length of a word.
"""

from collections.abc import Sequence

import numpy as np

from phonolearn.fst.errors import LimitError, located
from phonolearn.fst.strings import Bools, Ints, Strings, spans
from phonolearn.grammars.constraints.constraint import Markedness
from phonolearn.grammars.constraints.patterns import (
    Choice,
    Edge,
    Lookahead,
    Pattern,
    Repeat,
    Segments,
    Series,
)
from phonolearn.grammars.segments import Chart

MAX_STEPS = 30_000
"""For one constraint. A step moves through all the words at once."""


def _bits(flags: Bools) -> int:
    return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")


class _Layout:
    """Words end to end, each followed by one empty place. Position i is just before place i."""

    def __init__(self, words: Strings, chart: Chart, spaced: bool) -> None:
        self.chart = chart
        sizes = np.maximum(2 * words.lengths, 1) if spaced else words.lengths + 1
        starts = np.cumsum(sizes) - sizes
        self.count, self.steps = len(words), 0
        self.owners = np.repeat(np.arange(len(words)), sizes)
        self.places = np.full(len(self.owners), len(chart) + 1, dtype=np.intp)
        within = spans(np.zeros_like(starts), words.lengths)
        self.places[starts[words.owners] + within * (1 + spaced)] = words.labels
        self.places[starts + sizes - 1] = 0
        self.everywhere = (1 << len(self.places)) - 1
        ends = _bits(self.places == 0)
        self.edges = {"start": (ends << 1 | 1) & self.everywhere, "end": ends}
        self.known: dict[Segments | Lookahead, int] = {}

    def positions(self, bits: int) -> Ints:
        packed = np.frombuffer(bits.to_bytes((bits.bit_length() + 7) // 8, "little"), np.uint8)
        return np.flatnonzero(np.unpackbits(packed, bitorder="little").view(bool))

    def cross(self, pattern: Pattern, at: int, forward: bool = True) -> int:
        """The far ends of the matches that have their near end at one of the positions `at`."""
        self.steps += 1
        if self.steps > MAX_STEPS:
            raise LimitError(f"matching it takes over {MAX_STEPS:,} steps; nest fewer repeats")
        match pattern:
            case _ if not at:
                return 0
            case Segments():
                if (members := self.known.get(pattern)) is None:
                    members = _bits(pattern.members(self.chart)[self.places])
                    self.known[pattern] = members
                return (at & members) << 1 if forward else (at >> 1) & members
            case Edge(side):
                return at & self.edges[side]
            case Series(parts):
                for part in parts if forward else reversed(parts):
                    at = self.cross(part, at, forward)
                return at
            case Choice(options):
                reached = 0
                for option in options:
                    reached |= self.cross(option, at, forward)
                return reached
            case Lookahead(body, negated):
                if (followed := self.known.get(pattern)) is None:
                    followed = self.known[pattern] = self.cross(body, self.everywhere, False)
                return at & ~followed if negated else at & followed
            case Repeat(body, least, most):
                for _ in range(least):
                    at = self.cross(body, at, forward)
                reached, times = at, least
                while at and times != most:
                    at = (self.cross(body, at, forward) | reached) ^ reached
                    reached, times = reached | at, times + 1
                return reached

    def count_ends(self, pattern: Pattern) -> Ints:
        ends = self.positions(self.cross(pattern, self.everywhere))
        return np.bincount(self.owners[ends], minlength=self.count)

    def count_leftmost(self, pattern: Pattern) -> Ints:
        """In each round, every word takes its leftmost, longest match, and skips past it."""
        counts = np.zeros(self.count, dtype=np.int64)
        starts = self.positions(self.cross(pattern, self.everywhere, forward=False))
        while len(starts):
            firsts = starts[np.diff(self.owners[starts], prepend=-1) > 0]
            counts[self.owners[firsts]] += 1
            flags = np.zeros(len(self.places), dtype=bool)
            flags[firsts] = True
            ends = self.positions(self.cross(pattern, _bits(flags)))
            resume = np.zeros(self.count, dtype=np.int64)
            resume[self.owners[firsts]] = firsts + 1
            np.maximum.at(resume, self.owners[ends], ends)
            starts = starts[starts >= resume[self.owners[starts]]]
        return counts


class Evaluator:
    """Holds some words, in the labels of `chart`, for any number of constraints to assess.

    >>> from phonolearn.grammars.constraints import parse_constraint
    >>> from phonolearn.grammars.segments import segment
    >>> read = segment(["kɪs", "stɹɪkt"], Chart.ipa())
    >>> cluster = parse_constraint("*[-syllabic][-syllabic]", read.chart)
    >>> Evaluator(read.words, read.chart).violations(cluster).tolist()
    [0, 3]
    """

    def __init__(self, words: Strings, chart: Chart) -> None:
        self._words, self._chart = words, chart
        self._layouts: dict[tuple[Segments | None, bool], _Layout] = {}

    def violations(self, constraint: Markedness) -> Ints:
        """Each word's violations."""
        tier, is_regex = view = constraint.tier, constraint.is_regex
        if view not in self._layouts:
            words = self._words
            seen = words.keep(tier.members(self._chart)[words.labels]) if tier else words
            self._layouts[view] = _Layout(seen, self._chart, spaced=is_regex)
        layout = self._layouts[view]
        layout.steps = 0
        with located(constraint.text[:80]):
            if constraint.matches_once:
                return np.minimum(layout.count_ends(constraint.pattern), 1)
            return (layout.count_leftmost if is_regex else layout.count_ends)(constraint.pattern)

    def table(self, constraints: Sequence[Markedness]) -> Ints:
        """A row for each word and a column for each constraint."""
        table = np.zeros((len(constraints), len(self._words)), dtype=np.int16)
        for row, constraint in zip(table, constraints, strict=True):
            row[:] = self.violations(constraint)
        return table.T
