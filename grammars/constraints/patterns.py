"""The syntax tree of a pattern over segments. Both notations for constraints parse into it."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from phonolearn.fst.strings import Bools
from phonolearn.grammars.segments import Chart, Features


@dataclass(frozen=True)
class Segments:
    """One segment: one of `symbols` if they are given, and else any with all of `features`.

    `space` lets it match the space between segments, which only regular expressions see.
    """

    features: Features = ()
    symbols: tuple[str, ...] | None = None
    negated: bool = False
    space: bool = False

    def members(self, chart: Chart) -> Bools:
        """For each label, whether it matches. One more label, after the chart's, is the space."""
        if self.symbols is None:
            members = chart.members(self.features)
        else:
            members = np.zeros(len(chart) + 1, dtype=bool)
            members[[chart.find(symbol) for symbol in self.symbols]] = True
        return np.concatenate([[False], members[1:] ^ self.negated, [self.space]])


@dataclass(frozen=True)
class Edge:
    """The start or the end of the word."""

    side: Literal["start", "end"]


@dataclass(frozen=True)
class Series:
    """Patterns one after another."""

    parts: tuple["Pattern", ...]


@dataclass(frozen=True)
class Choice:
    """Any one of the patterns."""

    options: tuple["Pattern", ...]


@dataclass(frozen=True)
class Repeat:
    """A pattern `least` to `most` times; `None` is any number."""

    body: "Pattern"
    least: int
    most: int | None


@dataclass(frozen=True)
class Lookahead:
    """Matches no segments, where what follows matches `body` (or, if `negated`, does not)."""

    body: "Pattern"
    negated: bool


Pattern = Segments | Edge | Series | Choice | Repeat | Lookahead
START, END, ANY = Edge("start"), Edge("end"), Segments()


def widths(pattern: Pattern) -> tuple[int, float]:
    """The lengths of the shortest and the longest match."""
    match pattern:
        case Segments():
            return 1, 1
        case Series(parts):
            spans = list(map(widths, parts))
            return sum(low for low, _ in spans), sum(high for _, high in spans)
        case Choice(options):
            spans = list(map(widths, options))
            return min(low for low, _ in spans), max(high for _, high in spans)
        case Repeat(body, least, most):
            low, high = widths(body)
            times = float("inf") if most is None else most
            return low * least, high * times if high and times else 0
    return 0, 0


def named_symbols(pattern: Pattern) -> list[str]:
    """The segments that the pattern lists."""
    match pattern:
        case Segments(symbols=symbols):
            return list(symbols or ())
        case Series(parts) | Choice(parts):
            return [symbol for part in parts for symbol in named_symbols(part)]
        case Repeat(body) | Lookahead(body):
            return named_symbols(body)
    return []


def is_anchored(pattern: Pattern, edge: Edge) -> bool:
    """Whether every match touches this edge."""
    match pattern:
        case Series(parts):
            return any(is_anchored(part, edge) for part in parts)
        case Choice(options):
            return all(is_anchored(option, edge) for option in options)
    return pattern == edge
