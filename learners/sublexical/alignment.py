"""Minimum edit distance alignment, weighted by features (handout, 12 and 13).

- `Edit`: one difference between a base and its derivative.
- `Aligner.align`: the cheapest sets of edits. Ties are kept.
- `aligned`: those of each pair in a lexicon, and any that keep a known affix whole.
- `slides`: the other places where the same insertion or deletion could stand (15).
"""

from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import islice
from typing import NamedTuple

import numpy as np

from phonolearn.grammars.segments import Chart
from phonolearn.learners.sublexical.lexicon import Lexicon
from phonolearn.learners.sublexical.settings import Settings

Labels = tuple[int, ...]
_MAX_TIES = 12
_PROSODIC = {"stress", "primary_stress", "long"}


class Edit(NamedTuple):
    """`source`, which follows the first `gap` segments of the base, becomes `target`."""

    gap: int
    source: Labels
    target: Labels


Alignment = tuple[Edit, ...]


class Aligner:
    """Aligns words of one chart. A vowel is never paired with a consonant."""

    def __init__(self, chart: Chart, settings: Settings) -> None:
        self._chart, self._settings = chart, settings
        self._cheapest = cache(self._align)
        unlike = np.zeros((len(chart) + 1, len(chart) + 1))
        for feature in chart.features:
            values = np.unique(chart.column(feature), return_inverse=True)[1]
            unlike += values[:, None] != values
        # The floor keeps a run of near matches from beating one true insertion.
        costs = settings.substitution * np.minimum(0.4 + unlike / len(chart.features), 1)
        costs[chart.is_vowel[:, None] != chart.is_vowel] = np.inf
        np.fill_diagonal(costs, 0)
        self._substitution: list[list[float]] = costs.tolist()

    def align(self, base: Labels, form: Labels) -> list[Alignment]:
        """The ends that the words share are left as they are."""
        head, tail, most = 0, 0, min(len(base), len(form))
        while head < most and base[head] == form[head]:
            head += 1
        while head + tail < most and base[~tail] == form[~tail]:
            tail += 1
        found = self._cheapest(base[head : len(base) - tail], form[head : len(form) - tail])
        return [tuple([Edit(head + gap, old, new) for gap, old, new in edits]) for edits in found]

    def _table(self, source: Labels, target: Labels) -> list[list[float]]:
        """The cost of aligning each prefix of `source` with each prefix of `target`."""
        indel, swap = self._settings.insert_delete, self._settings.metathesis
        table = [[j * indel for j in range(len(target) + 1)]]
        for i, old in enumerate(source):
            above, costs = table[i], self._substitution[old]
            row = [best := (i + 1) * indel]
            for j, new in enumerate(target):
                best = min(above[j] + costs[new], above[j + 1] + indel, best + indel)
                if i and j and old == target[j - 1] and new == source[i - 1]:
                    best = min(best, table[i - 1][j - 1] + swap)
                row.append(best)
            table.append(row)
        return table

    def _align(self, source: Labels, target: Labels) -> list[Alignment]:
        """Of the cheapest alignments, those with the fewest edits."""
        if not source or not target:
            return [(Edit(0, source, target),) if source or target else ()]
        found = list(
            dict.fromkeys(map(self._joined, islice(self._paths(source, target), _MAX_TIES)))
        )
        fewest = min(map(len, found))
        return [edits for edits in found if len(edits) == fewest or self._settings.tolerance]

    def _paths(self, source: Labels, target: Labels) -> Iterator[Alignment]:
        """Traces back depth first, going on with an insertion or deletion before all else."""
        table, settings = self._table(source, target), self._settings
        stack: list[tuple[int, int, float, Alignment]]
        stack = [(len(source), len(target), settings.tolerance + 1e-9, ())]
        while stack:
            i, j, slack, edits = stack.pop()
            if not i and not j:
                yield edits
            steps = [(1, 0, settings.insert_delete), (0, 1, settings.insert_delete)]
            if edits and edits[0].gap == i and not edits[0].target:
                del steps[1]  # Side by side, a deletion comes before an insertion.
            if (
                i > 1
                and j > 1
                and source[i - 2 : i] == target[j - 2 : j][::-1] != target[j - 2 : j]
            ):
                steps.append((2, 2, settings.metathesis))
            if i and j:
                in_run = edits and edits[0].gap == i and not (edits[0].source and edits[0].target)
                step = (1, 1, self._substitution[source[i - 1]][target[j - 1]])
                steps.insert(0 if in_run or not edits else len(steps), step)
            for di, dj, cost in steps:
                if i >= di and j >= dj:
                    left = slack - (table[i - di][j - dj] + cost - table[i][j])
                    if left >= 0:
                        edit = Edit(i - di, source[i - di : i], target[j - dj : j])
                        stack.append((i - di, j - dj, left, (edit, *edits) if cost else edits))

    def _joined(self, edits: Alignment) -> Alignment:
        """Neighboring edits as one, where they are one affix or one deletion."""
        joined: list[Edit] = []
        for edit in edits:
            while joined and self._are_one(joined[-1], edit):
                gap, source, target = joined.pop()
                edit = Edit(gap, source + edit.source, target + edit.target)
            joined.append(edit)
        return tuple(joined)

    def _are_one(self, first: Edit, second: Edit) -> bool:
        source = first.source + second.source
        if first.gap + len(first.source) != second.gap:
            return False
        if not source or not (first.target or second.target):
            return True
        if self._settings.simple_changes and len(source) == 1 and first.target and second.target:
            target = first.target if first.source else second.target
            differing = {name for name, _ in self._chart.difference(source[0], target[0])}
            return bool(self._chart.is_vowel[source[0]]) and not differing <= _PROSODIC
        return False


def _affixes(lexicon: Lexicon) -> tuple[set[Labels], set[Labels]]:
    """The prefixes and the suffixes that several pairs add, with no other change."""
    prefixes, suffixes = Counter[Labels](), Counter[Labels]()
    for base, form in zip(lexicon.bases, lexicon.derivatives, strict=True):
        if form[: len(base)] == base:
            suffixes[form[len(base) :]] += 1
        elif form[-len(base) :] == base:
            prefixes[form[: -len(base)]] += 1
    return {a for a, n in prefixes.items() if n > 1}, {a for a, n in suffixes.items() if n > 1}


def _stems(
    form: Labels, end: int, prefixes: set[Labels], suffixes: set[Labels]
) -> Iterator[tuple[Alignment, Labels, Alignment]]:
    """The form without its longest known prefix, and suffix, between the edits that add those."""
    cuts = range(1, len(form))
    if cut := max((cut for cut in cuts if form[:cut] in prefixes), default=0):
        yield (Edit(0, (), form[:cut]),), form[cut:], ()
    if cut := min((cut for cut in cuts if form[cut:] in suffixes), default=0):
        yield (), form[:cut], (Edit(end, (), form[cut:]),)


def _clips(edits: Alignment, edge: int) -> bool:
    """Whether segments are lost at this gap, and none are added there."""
    there = [edit for edit in edits if edge in (edit.gap, edit.gap + len(edit.source))]
    return bool(there) and not any(edit.target for edit in there)


def aligned(lexicon: Lexicon, settings: Settings) -> Iterator[tuple[Labels, list[Alignment]]]:
    """Each base with its alignments.

    The cheapest may cut up an affix: *bebek*, *bebein* gains [i] and has [n] for [k]. So if other
    pairs add just [i n], a deletion beside that is proposed too, if it takes no more edits.
    """
    aligner = Aligner(lexicon.chart, settings)
    affixes = _affixes(lexicon) if settings.simple_changes else (set(), set())
    for base, form in zip(lexicon.bases, lexicon.derivatives, strict=True):
        alignments = aligner.align(base, form)
        if (most := len(alignments[0])) > 1:
            for before, stem, after in _stems(form, len(base), *affixes):
                if (before + after)[0] not in alignments[0]:
                    alignments += [
                        before + edits + after
                        for edits in aligner.align(base, stem)
                        if len(edits) < most and _clips(edits, 0 if before else len(base))
                    ]
        yield base, list(dict.fromkeys(alignments))


def slides(
    gap: int, source: Labels, target: Labels, base: Labels, low: int, high: int
) -> list[tuple[int, Labels, Labels]]:
    """An edit and its equals between the gaps `low` and `high`: *ros-es* is also *ro-se-s*."""
    found = [(gap, source, target)]
    if not source or not target:
        width = len(source)
        at, labels = gap, source + target
        while at > low and base[at - 1] == labels[-1]:
            at, labels = at - 1, labels[-1:] + labels[:-1]
            found.append((at, labels[:width], labels[width:]))
        at, labels = gap, source + target
        while at + width < high and base[at + width] == labels[0]:
            at, labels = at + 1, labels[1:] + labels[:1]
            found.append((at, labels[:width], labels[width:]))
    return found
