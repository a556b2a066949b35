"""Places in words.

- `Site`: a gap, counted from an edge, a nucleus or a syllable boundary.
- `Stretch`: the segments between two sites, however many.
- `Words`: finds both in many words at once.
"""

from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np
import pynini

from phonolearn.fst.building import chain, epsilon, ignoring, one_of
from phonolearn.fst.strings import Bools, Ints, Strings
from phonolearn.grammars.segments import Chart

_NOWHERE = -(2**30)


class Site(NamedTuple):
    """The gap `offset` segments to the right of an anchor (to the left, if it is negative).

    The anchor is an edge; the gap before nucleus number `index` (0 is the first and -1 the last);
    or the gap before the nucleus that is `index` nuclei right of the first with main stress. So the
    final segment starts at `Site("right", -1)`, and `Site("nucleus", 1)` follows the first nucleus.

    With `edge`, the anchor is the start or end of that nucleus's syllable. Between two nuclei, the
    last consonant begins a syllable.
    """

    anchor: Literal["left", "nucleus", "stress", "right"]
    offset: int = 0
    index: int = 0  # type: ignore[assignment]
    edge: Literal["", "start", "end"] = ""

    def moved(self, segments: int) -> "Site":
        """The site that many segments to the right."""
        return self._replace(offset=self.offset + segments)

    def _splits(self, chart: Chart) -> list[tuple[pynini.Fst, pynini.Fst]]:
        """What may stand before and after the anchor."""

        def any_of(members: Bools) -> pynini.Fst:
            return one_of(label for label in np.flatnonzero(members).tolist() if label)

        def within(one: pynini.Fst, other: pynini.Fst) -> pynini.Fst:
            return pynini.intersect(one.copy().optimize(), other.copy().optimize())

        anything = one_of(range(1, len(chart) + 1)).closure()
        if self.anchor in ("left", "right"):
            return [(epsilon(), anything) if self.anchor == "left" else (anything, epsilon())]
        vowel, consonant, index = any_of(chart.is_vowel), any_of(~chart.is_vowel), self.index
        cluster = pynini.closure(consonant)
        before, head, rest = anything, vowel, anything
        if self.anchor == "nucleus" and index >= 0:
            before = _times(cluster + vowel, index) + cluster
        elif self.anchor == "nucleus":
            rest = _times(cluster + vowel, ~index) + cluster
        else:
            before, strong = any_of(~chart.is_stressed).closure(), any_of(chart.is_stressed)
            if index > 0:
                before += strong + _times(cluster + vowel, index - 1) + cluster
            elif index < 0:
                head = any_of(chart.is_vowel & ~chart.is_stressed)
                rest = _times(cluster + head, ~index) + cluster + strong + anything
            else:
                head = strong
        if self.edge == "start":
            return [
                (epsilon(), within(before, cluster) + head + rest),
                (within(before, anything + vowel), head + rest),
                (within(before, anything + vowel + cluster), consonant + head + rest),
            ]
        if self.edge == "end":
            return [
                (before + head + within(rest, cluster), epsilon()),
                (before + head, within(rest, vowel + anything)),
                (before + head + cluster, within(rest, consonant + vowel + anything)),
            ]
        return [(before, head + rest)]

    def acceptor(self, chart: Chart, marker: int) -> pynini.Fst:
        """Words with `marker` at this site."""
        segment = one_of(range(1, len(chart) + 1))
        anything, distance = pynini.closure(segment), _times(segment, abs(self.offset))
        fst = pynini.Fst()
        for before, after in self._splits(chart):
            if self.offset >= 0:
                marked = (distance + chain([marker]) + anything).optimize()
                fst |= before + pynini.intersect(ignoring(after.optimize(), [marker]), marked)
            else:
                marked = (anything + chain([marker]) + distance).optimize()
                fst |= pynini.intersect(ignoring(before.optimize(), [marker]), marked) + after
        return fst


def _times(fst: pynini.Fst, count: int) -> pynini.Fst:
    return fst**count if count else epsilon()  # To pynini, an upper bound of 0 is no bound.


class Stretch(NamedTuple):
    """The segments from one site to another."""

    start: Site
    end: Site


def syllable_parts(nucleus: Site) -> dict[str, Stretch]:
    """The syllable of the nucleus that starts at this site, and its parts."""
    start, end = nucleus._replace(edge="start"), nucleus._replace(edge="end")
    return {
        "syllable": Stretch(start, end),
        "onset": Stretch(start, nucleus),
        "rhyme": Stretch(nucleus, end),
        "coda": Stretch(nucleus.moved(1), end),
    }


class Words:
    """Words in which sites are to be found."""

    def __init__(self, strings: Strings, chart: Chart) -> None:
        self.strings, self.chart = strings, chart
        self._anchors: dict[tuple[str, int, str], Ints] = {}

    @cached_property
    def padded(self) -> Ints:
        """The labels, with one more that stands for any place outside them."""
        return np.append(self.strings.labels, [0])

    @cached_property
    def _nuclei(self) -> tuple[Ints, Ints, Ints]:
        """Where each is in `padded`; for each word, how many it has and the number of its first."""
        places = np.flatnonzero(self.chart.is_vowel[self.strings.labels])
        counts = np.bincount(self.strings.owners[places], minlength=len(self.strings))
        return np.append(places, len(self.strings.labels)), counts, np.cumsum(counts) - counts

    @cached_property
    def roots(self) -> "Words":
        """The words without their vowels."""
        return Words(self.strings.keep(~self.chart.is_vowel[self.strings.labels]), self.chart)

    def _anchor(self, site: Site) -> Ints:
        strings = self.strings
        if site.anchor in ("left", "right"):
            return strings.lengths * (site.anchor == "right")
        places, counts, firsts = self._nuclei
        if site.anchor == "nucleus":
            nth = site.index + counts * (site.index < 0)
        else:
            stressed = np.flatnonzero(self.chart.is_stressed[self.padded[places]])
            nth = np.append(stressed, len(places))[np.searchsorted(stressed, firsts)] - firsts
            nth = np.where(nth < counts, nth + site.index, -1)

        def nucleus(number: Ints) -> Ints:
            return places.take(firsts + number, mode="clip") - strings.starts

        found = nucleus(nth)
        if site.edge == "start":
            found = np.where(nth > 0, np.maximum(found - 1, nucleus(nth - 1) + 1), 0)
        elif site.edge == "end":
            medial = np.maximum(nucleus(nth + 1) - 1, found + 1)
            found = np.where(nth < counts - 1, medial, strings.lengths)
        return np.where((nth >= 0) & (nth < counts), found, _NOWHERE)

    def gaps(self, site: Site, rows: Ints) -> Ints:
        """How many segments precede the site in each of these words; negative if it has none."""
        key = (site.anchor, site.index, site.edge)
        if key not in self._anchors:
            self._anchors[key] = self._anchor(site)
        return self._anchors[key][rows] + site.offset

    def window(self, rows: Ints, gaps: Ints, width: int) -> Ints:
        """A row for each word, of the labels that follow its gap. Past its ends they are junk."""
        # Laid out by columns, so that tests across a row's few labels are quick.
        places = (self.strings.starts[rows] + gaps) + np.arange(width)[:, None]
        return self.padded.take(places, mode="clip").T

    def between(self, stretch: Stretch, rows: Ints) -> tuple[Ints, Ints]:
        """Where the stretch starts in each word (-1 if it has none), and its labels, then zeros."""
        starts, ends = (self.gaps(site, rows) for site in stretch)
        found = (starts >= 0) & (starts <= ends) & (ends <= self.strings.lengths[rows])
        widths = (ends - starts) * found
        labels = self.window(rows, starts, widths.max(initial=0))
        return np.where(found, starts, -1), labels * (np.arange(labels.shape[1]) < widths[:, None])
