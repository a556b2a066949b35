"""Changes to stretches whose length depends on the word.

- `Overwrite`: deletes or replaces an onset, a rhyme, a syllable.
- `Template`: sets the word's consonants in a pattern of vowels.
- `Copy`: bounded reduplication.

The first two state a product, so they also apply to a word that has that shape already.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pynini

from phonolearn.fst.building import add_path, epsilon, one_of
from phonolearn.fst.errors import LimitError
from phonolearn.fst.strings import Floats, Ints
from phonolearn.grammars.operations.changes import Change, Edits, Symbols, stress_values
from phonolearn.grammars.operations.sites import Site, Stretch, Words
from phonolearn.grammars.segments import Chart

MAX_COPY, MAX_CLUSTER = 6, 2
"""The most segments in a copied stretch, and the most consonants in a row."""
MAX_ARCS = 1_500_000
"""Of a copying transducer, which has a path for each string that it can copy."""


def _editing(edits: list[tuple[int, int]], costs: Floats) -> pynini.Fst:
    """Makes any one of these edits, at its cost."""
    fst = pynini.Fst()
    fst.add_states(2)
    for before, after in edits:
        fst.add_arc(0, pynini.Arc(before, after, costs[before, after], 1))
    return fst.set_start(0).set_final(1)


def _repeated(symbols: Symbols, chart: Chart, rows: Ints) -> Ints:
    return np.tile(np.array(list(map(chart.find, symbols)), dtype=np.int32), (len(rows), 1))


@dataclass(frozen=True)
class Overwrite(Change):
    """Puts segments, or none, in place of all that stands between `site` and `end`."""

    end: Site
    segments: Symbols = ()

    fixed = False

    @property
    def bounds(self) -> tuple[Site, ...]:
        return (self.end,)

    @property
    def symbols(self) -> Symbols:
        return self.segments

    def edits(self, words: Words, rows: Ints, chart: Chart) -> Edits:
        gaps, old = words.between(Stretch(self.site, self.end), rows)
        new = _repeated(self.segments, chart, rows)
        return Edits(gaps, np.count_nonzero(old, axis=1), new, gaps >= 0)

    def cost(self, words: Words, rows: Ints, chart: Chart, costs: Floats) -> Floats:
        old = words.between(Stretch(self.site, self.end), rows)[1]
        added = costs[0, list(map(chart.find, self.segments))].sum()
        total: Floats = (costs[old, 0] * (old > 0)).sum(axis=1) + added
        return total

    def transducer(self, chart: Chart, costs: Floats) -> pynini.Fst:
        fst = _editing([(label, 0) for label in range(1, len(chart) + 1)], costs).closure()
        for symbol in self.segments:
            fst.concat(_editing([(0, chart.find(symbol))], costs))
        return fst


@dataclass(frozen=True)
class Template(Change):
    """Drops the word's vowels and sets its consonants, all of them, in a pattern.

    `site` is the left edge. A number in `pattern` stands for that consonant, counting from 1. They
    come in order, and one may be repeated.
    """

    pattern: tuple[int | str, ...]

    fixed = False

    @property
    def bounds(self) -> tuple[Site, ...]:
        return (Site("right"),)

    @property
    def symbols(self) -> Symbols:
        return tuple(slot for slot in self.pattern if isinstance(slot, str))

    @property
    def radicals(self) -> int:
        """How many consonants a word must have."""
        return max(slot for slot in self.pattern if isinstance(slot, int))

    def edits(self, words: Words, rows: Ints, chart: Chart) -> Edits:
        gaps = np.zeros_like(rows)
        root = words.roots.window(rows, gaps, self.radicals)
        new = np.zeros((len(self.pattern), len(rows)), dtype=np.int32)
        for column, slot in zip(new, self.pattern, strict=True):
            column[:] = root[:, slot - 1] if isinstance(slot, int) else chart.find(slot)
        allowed = words.roots.strings.lengths[rows] == self.radicals
        return Edits(gaps, words.strings.lengths[rows], new.T, allowed)

    def cost(self, words: Words, rows: Ints, chart: Chart, costs: Floats) -> Floats:
        old = words.between(Stretch(self.site, *self.bounds), rows)[1]
        added = [isinstance(s, str) or s in self.pattern[:i] for i, s in enumerate(self.pattern)]
        total: Floats = (costs[old, 0] * chart.is_vowel[old]).sum(axis=1)
        total += costs[0, self.edits(words, rows, chart).output[:, added]].sum(axis=1)
        return total

    def transducer(self, chart: Chart, costs: Floats) -> pynini.Fst:
        def adding(slots: tuple[int | str, ...], consonant: int) -> pynini.Fst:
            fst = epsilon()
            for slot in slots:
                label = consonant if isinstance(slot, int) else chart.find(slot)
                fst.concat(_editing([(0, label)], costs))
            return fst

        vowels = np.flatnonzero(chart.is_vowel).tolist()
        consonants = np.flatnonzero(~chart.is_vowel)[1:].tolist()
        dropping = _editing([(vowel, 0) for vowel in vowels], costs).closure()
        firsts = [self.pattern.index(number + 1) for number in range(self.radicals)]
        fst = adding(self.pattern[: firsts[0]], 0) + dropping
        for start, end in pairwise([*firsts, len(self.pattern)]):
            radical = pynini.Fst()
            for consonant in consonants:
                radical.union(
                    one_of([consonant]) + adding(self.pattern[start + 1 : end], consonant)
                )
            fst += radical + dropping
        return fst


@dataclass(frozen=True)
class Copy(Change):
    """Adds its `pieces`: copies of stretches of the base, and any fixed segments among them.

    The stretches must not be empty, and must lie in order, all on one side of the site.
    """

    pieces: tuple[Stretch | Symbols, ...]
    unstressed: bool = False

    fixed = False
    width = 0

    @property
    def stretches(self) -> list[Stretch]:
        """What it copies."""
        return [piece for piece in self.pieces if isinstance(piece, Stretch)]

    @property
    def bounds(self) -> tuple[Site, ...]:
        return tuple(site for stretch in self.stretches for site in stretch)

    @property
    def symbols(self) -> Symbols:
        return tuple(s for piece in self.pieces if not isinstance(piece, Stretch) for s in piece)

    def copies(self, chart: Chart) -> Ints:
        """What each label is copied as; -1 if the chart has no unstressed segment for it."""
        labels = np.arange(len(chart) + 1)
        if not self.unstressed:
            return labels
        weak = chart.mutation(stress_values(chart, "-"))
        return np.where(weak > 0, weak, np.where(chart.is_stressed, -1, labels))

    def edits(self, words: Words, rows: Ints, chart: Chart) -> Edits:
        gaps = words.gaps(self.site, rows)
        bounds = np.array([words.gaps(site, rows) for site in self.bounds])
        allowed = (np.diff(bounds, axis=0) >= 0).all(axis=0)
        allowed &= (gaps <= bounds[0]) | (gaps >= bounds[-1])
        parts = []
        for piece in self.pieces:
            if not isinstance(piece, Stretch):
                parts.append(_repeated(piece, chart, rows))
                continue
            labels = words.between(piece, rows)[1]
            allowed &= labels.any(axis=1) & ~labels[:, MAX_COPY:].any(axis=1)
            cluster = np.zeros_like(rows)
            for column in labels.T[:MAX_COPY]:
                cluster = (cluster + 1) * ((column > 0) & ~chart.is_vowel[column])
                allowed &= cluster <= MAX_CLUSTER
            parts.append(self.copies(chart)[labels[:, :MAX_COPY]])
        output = np.hstack(parts)
        return Edits(gaps, np.zeros_like(rows), output, allowed & (output >= 0).all(axis=1))

    def cost(self, words: Words, rows: Ints, chart: Chart, costs: Floats) -> Floats:
        output = self.edits(words, rows, chart).output
        total: Floats = (costs[0, output] * (output > 0)).sum(axis=1)
        return total

    def transducer(self, chart: Chart, costs: Floats) -> pynini.Fst:
        """Passes what `copying` has put in, at the cost of inserting it."""
        fst = epsilon()
        for label in range(1, len(chart) + 1):
            fst.add_arc(0, pynini.Arc(label, label, costs[0, label], 0))
        return fst

    def copying(self, marked: pynini.Fst, marker: int, chart: Chart) -> pynini.Fst:
        """Puts the pieces, and then `marker + 1`, after `marker` in each of the `marked` words.

        The next markers stand at `bounds`, and are removed. A machine can only remember what it has
        read, so one that copies to the left is made backwards and then reversed.
        """
        backwards = self._remembering(pynini.reverse(marked), marker, chart, -1)
        return self._remembering(marked.copy(), marker, chart, 1) | pynini.reverse(backwards)

    def _remembering(self, marked: pynini.Fst, marker: int, chart: Chart, way: int) -> pynini.Fst:
        """A state is one of `marked`, how many markers it has passed, and the stretches so far."""
        fst, size = pynini.Fst(), len(chart) + 1
        if marked.optimize().start() < 0:
            return fst
        awaited = [*range(marker + 1, marker + 1 + len(self.bounds))[::way], marker]
        arcs = [[(arc.ilabel, arc.nextstate) for arc in marked.arcs(q)] for q in marked.states()]
        finals = [float(marked.final(state)) == 0 for state in marked.states()]
        copies, is_vowel = self.copies(chart).tolist(), chart.is_vowel.tolist()
        start: tuple[int, int, tuple[tuple[int, ...], ...]] = (marked.start(), 0, ())
        states, stack, count = {start: fst.add_state()}, [start], 0
        while stack:
            state, passed, held = here = stack.pop()
            inside = passed % 2 and passed < len(awaited)
            if finals[state]:
                fst.set_final(states[here])
            for label, target in arcs[state]:
                output = [label]
                if label in awaited:
                    if label != awaited[passed] or (inside and not held[-1]):
                        continue
                    output = self._filled(held, marker, chart, way) if label == marker else []
                    there = (target, passed + 1, () if output else held + ((),) * (not inside))
                elif inside and label < size:
                    longer = (*held[-1], copies[label])
                    run = longer[-MAX_CLUSTER - 1 :]
                    too_dense = len(run) > MAX_CLUSTER and not any(is_vowel[s] for s in run)
                    if copies[label] < 0 or len(longer) > MAX_COPY or too_dense:
                        continue
                    there = (target, passed, (*held[:-1], longer))
                else:
                    there = (target, passed, held)
                if there not in states:
                    states[there] = fst.add_state()
                    stack.append(there)
                add_path(fst, states[here], label, output, states[there])
                count += len(output) or 1
            if count > MAX_ARCS:
                raise LimitError(
                    f"a transducer for this copying needs over {MAX_ARCS:,} arcs; "
                    "copy less, use fewer segments, or inflect words without exporting"
                )
        return fst.set_start(0)

    def _filled(
        self, held: tuple[tuple[int, ...], ...], marker: int, chart: Chart, way: int
    ) -> list[int]:
        """The pieces between their two markers, in the direction in which `held` was read."""
        stretches, labels = iter(held[::way]), [marker]
        for piece in self.pieces:
            labels += (
                next(stretches)[::way] if isinstance(piece, Stretch) else map(chart.find, piece)
            )
        return [*labels, marker + 1][::way]
