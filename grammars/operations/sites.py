"""`Site`: a place in a word, counted from an edge or from a nucleus."""

from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np
import pynini

from phonolearn.fst.building import chain, epsilon, ignoring, one_of
from phonolearn.fst.strings import Ints, Strings
from phonolearn.grammars.segments import Chart


class Site(NamedTuple):
    """The gap `offset` segments to the right of an anchor (to the left, if it is negative).

    The anchor is an edge, the gap before nucleus number `index` (0 is the first and -1 the last),
    or the gap before the first nucleus with main stress. So the final segment starts at
    `Site("right", -1)`, and the gap after the first nucleus is `Site("nucleus", 1)`.
    """

    anchor: Literal["left", "nucleus", "stress", "right"]
    offset: int = 0
    index: int = 0  # type: ignore[assignment]

    def acceptor(self, chart: Chart, marker: int) -> pynini.Fst:
        """Words with `marker` at this site."""
        segment = one_of(range(1, len(chart) + 1))
        anything = pynini.closure(segment)
        if self.anchor in ("left", "right"):
            before, after = (epsilon(), anything)[:: 1 if self.anchor == "left" else -1]
        else:
            heads = chart.is_vowel if self.anchor == "nucleus" else chart.is_stressed
            head = one_of(np.flatnonzero(heads).tolist())
            margin = one_of(np.flatnonzero(~heads)[1:].tolist()).closure()
            if self.index < 0:
                before, after = anything, (head + margin) ** -self.index
            else:
                before, after = _times(margin + head, self.index) + margin, head + anything
        if self.offset >= 0:
            marked = _times(segment, self.offset) + chain([marker]) + anything
            return before + pynini.intersect(
                ignoring(after.optimize(), [marker]), marked.optimize()
            )
        marked = anything + chain([marker]) + _times(segment, -self.offset)
        return pynini.intersect(ignoring(before.optimize(), [marker]), marked.optimize()) + after


def _times(fst: pynini.Fst, count: int) -> pynini.Fst:
    return fst**count if count else epsilon()  # To pynini, an upper bound of 0 is no bound.


class Words:
    """Words in which sites are to be found."""

    def __init__(self, strings: Strings, chart: Chart) -> None:
        self.strings, self.chart = strings, chart
        self._anchors: dict[tuple[str, int], Ints] = {}

    @cached_property
    def padded(self) -> Ints:
        """The labels, with one more that stands for any place outside them."""
        return np.append(self.strings.labels, 0)

    def _anchor(self, site: Site) -> Ints:
        strings = self.strings
        if site.anchor in ("left", "right"):
            return strings.lengths * (site.anchor == "right")
        heads = self.chart.is_vowel if site.anchor == "nucleus" else self.chart.is_stressed
        places = np.flatnonzero(heads[strings.labels])
        counts = np.bincount(strings.owners[places], minlength=len(strings))
        nth = site.index % np.maximum(counts, 1)
        found = np.append(places, 0)[np.cumsum(counts) - counts + nth] - strings.starts
        return np.where((-counts <= site.index) & (site.index < counts), found, -(2**30))

    def gaps(self, site: Site, rows: Ints) -> Ints:
        """How many segments precede the site in each of these words; negative if it has none."""
        key = (site.anchor, site.index)
        if key not in self._anchors:
            self._anchors[key] = self._anchor(site)
        return self._anchors[key][rows] + site.offset

    def window(self, rows: Ints, gaps: Ints, width: int) -> Ints:
        """A row for each word, of the labels that follow its gap. Past its ends they are junk."""
        places = (self.strings.starts[rows] + gaps)[:, None] + np.arange(width)
        return self.padded.take(places, mode="clip")
