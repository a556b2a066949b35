"""`Coverage`: the pairs of a lexicon whose derivative an operation makes from their base."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from phonolearn.fst.strings import Bools, Floats, Ints
from phonolearn.grammars.operations import Change, Operation, Site, Words
from phonolearn.learners.sublexical.lexicon import Lexicon


class Coverage:
    """Rules out most pairs by tests that many hypotheses share, and tries the rest."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._chart, self._forms = lexicon.chart, lexicon.derivatives
        self._bases = Words(lexicon.bases, lexicon.chart)
        self._derivatives = Words(lexicon.derivatives, lexicon.chart)
        self._growths = lexicon.derivatives.lengths - lexicon.bases.lengths
        self._growing = cache(lambda growth: np.flatnonzero(self._growths == growth))
        self._grown = cache(self._grows)
        self._heads, tails = lexicon.shared_ends
        self._tail_starts = lexicon.bases.lengths - tails
        self._found, self._seen = cache(self._in_bases), cache(self._in_derivatives)
        self._shown = cache(self._shows)
        self._bounds = cache(self._reaches)

    def _shows(self, change: Change, growth: int, shift: int) -> Bools:
        """Whether the change's output stands in the derivative, `shift` right of its site."""
        found, windows = self._found(change.site, growth, change.width)
        output, allowed = change.rewrite(windows, self._chart)
        seen = self._seen(change.site, growth, shift, output.shape[1])
        shown: Bools = found & allowed & (seen == output).all(axis=1)
        return shown

    def _in_bases(self, site: Site, growth: int, width: int) -> tuple[Bools, Ints]:
        rows = self._growing(growth)
        gaps = self._bases.gaps(site, rows)
        return gaps >= 0, self._bases.window(rows, gaps, width)

    def _in_derivatives(self, site: Site, growth: int, shift: int, width: int) -> Ints:
        rows = self._growing(growth)
        return self._derivatives.window(rows, self._bases.gaps(site, rows) + shift, width)

    def _reaches(self, site: Site, width: int, growth: int) -> tuple[Bools, Bools]:
        """Whether a change here starts before the first difference, and ends after the last."""
        rows = self._growing(growth)
        gaps = self._bases.gaps(site, rows)
        return gaps <= self._heads[rows], gaps + width >= self._tail_starts[rows]

    def _grows(self, change: Change) -> Floats:
        """How much longer it makes each base; NaN where it does not apply."""
        _, widths, output, allowed = change.edits(
            self._bases, np.arange(len(self._forms)), self._chart
        )
        return np.where(allowed, np.count_nonzero(output, axis=1) - widths, np.nan)

    def possible(self, changes: Sequence[Change]) -> Ints:
        """The pairs that the changes cover, and perhaps a few more."""
        if not all(change.fixed for change in changes):
            growths = sum(c.growth if c.fixed else self._grown(c) for c in changes)
            return np.flatnonzero(self._growths == growths)
        growth = sum(change.growth for change in changes)
        rows: Ints = self._growing(growth)
        if not changes:
            return rows
        starts, ends = zip(*(self._bounds(c.site, c.width, growth) for c in changes), strict=True)
        fits = np.logical_or.reduce(starts) & np.logical_or.reduce(ends)
        for index, change in enumerate(changes):
            shifts = {0}
            for other in (*changes[:index], *changes[index + 1 :]):
                shifts |= {shift + other.growth for shift in shifts}
            fits &= np.logical_or.reduce([self._shown(change, growth, shift) for shift in shifts])
            if np.count_nonzero(fits) < 2:
                break
        return rows.compress(fits)

    def covered(self, operation: Operation, among: Ints | None = None) -> Ints:
        """The pairs that the operation covers, in order."""
        among = self.possible(operation.changes) if among is None else among
        rows, outputs = operation.apply(self._bases, among)
        return rows[outputs.equals(self._forms.take(rows))]
