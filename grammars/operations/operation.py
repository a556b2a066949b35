"""`Operation`: changes that apply together, as a rewrite transducer and in bulk."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np
import pynini

from phonolearn.fst.building import epsilon, ignoring, mapping, one_of
from phonolearn.fst.errors import InputError
from phonolearn.fst.strings import Floats, Ints, Strings, spans
from phonolearn.grammars.operations.changes import Change, Mutate, stress_values
from phonolearn.grammars.operations.sites import Site, Words
from phonolearn.grammars.operations.stretches import Copy
from phonolearn.grammars.operations.wording import describe_all, parse_changes, reading_order
from phonolearn.grammars.segments import Chart, segment


class Operation:
    """Every site is found in the base, so the order of the changes does not matter.

    There is no output if a site is missing, a change cannot apply, two changes overlap or insert
    in the same gap, or nothing would be left.

    >>> plural = Operation.parse("add [z] at right edge, make final segment [+voice]")
    >>> plural("hiːf"), plural("hiːv")
    ('hiːvz', None)
    """

    def __init__(self, changes: Iterable[Change], chart: Chart) -> None:
        self.changes = tuple(sorted(changes, key=reading_order))
        self.chart = chart.extended(s for change in self.changes for s in change.symbols)
        if sum(isinstance(change, Copy) for change in self.changes) > 1:
            raise InputError(f"an operation can add only one copy, but this adds more: {self}")

    @classmethod
    def parse(cls, text: str, chart: Chart | None = None) -> "Operation":
        """The operation that prints as `text`, over the IPA chart unless another is given."""
        chart = chart or Chart.ipa()
        return cls(parse_changes(text, chart), chart)

    def __repr__(self) -> str:
        return describe_all(self.changes, self.chart)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Operation) and self.changes == other.changes

    def __hash__(self) -> int:
        return hash(self.changes)

    def __call__(self, word: str) -> str | None:
        """The word's derivative, if it has one."""
        read = segment([word], self.chart)
        [operation] = together([self], read.chart)
        for output in operation.apply(Words(read.words, operation.chart))[1]:
            return read.styles[0].write(output, operation.chart)
        return None

    @property
    def affix(self) -> tuple[Change, ...]:
        """What it adds: any copy, and segments at the edges or, if there are none, inside."""
        added = tuple(change for change in self.changes if not change.width)
        outer = (c for c in added if isinstance(c, Copy) or c.site in (Site("left"), Site("right")))
        return tuple(outer) or added

    @property
    def stem_change(self) -> tuple[Change, ...]:
        """All else that it does."""
        affix = self.affix
        return tuple(change for change in self.changes if change not in affix)

    @property
    def copies(self) -> bool:
        """Whether it reduplicates, which makes `fst` large."""
        return any(isinstance(change, Copy) for change in self.changes)

    @cached_property
    def fst(self) -> pynini.Fst:
        """The rewrite transducer, with one path for each word that it applies to."""
        return self.to_fst()

    def to_fst(self, costs: Floats | None = None) -> pynini.Fst:
        """`fst`, with `costs[before, after]` as the weight of each edit; label 0 is no segment.

        It puts a marker at each change's site, and then rewrites what follows each marker.
        """
        chart, size = self.chart, len(self.chart) + 1
        costs = np.zeros((size, size)) if costs is None else costs
        passing, markers = one_of(range(1, size)), {}
        sites: list[Site] = []
        for change in self.changes:
            markers[size + len(sites)] = change
            sites += [change.site, *change.bounds]
        labels = range(size, size + len(sites))
        marking = mapping([*((s, s) for s in range(1, size)), *((0, m) for m in labels)])
        marked = one_of(range(1, labels.stop)).closure().optimize()
        for marker, site in zip(labels, sites, strict=True):
            others = [other for other in labels if other != marker]
            marked @= ignoring(site.acceptor(chart, marker).rmepsilon(), others).arcsort()
        insertions, rewrites, something = pynini.Fst(), passing.copy(), passing.plus
        for marker, change in markers.items():
            rewrite = change.transducer(chart, costs)
            opening, closing = mapping([(marker, 0)]), mapping([(marker + 1, 0)])
            if isinstance(change, Copy):
                marked = change.copying(marked, marker, chart)
                insertions.union(opening + rewrite + closing)
            elif change.bounds:  # To rewrite an empty stretch is to insert.
                insertions.union(opening + epsilon() @ rewrite + closing)
                rewrites.union(opening + something @ rewrite + closing)
            else:
                (rewrites if change.width else insertions).union(opening + rewrite)
        fst = marking.closure().optimize() @ marked.arcsort()
        gap = pynini.union(insertions, epsilon())
        rewriter = (pynini.closure(gap + rewrites) + gap).rmepsilon()
        fst = fst @ rewriter.arcsort() @ something.optimize()
        encoder = pynini.EncodeMapper(fst.arc_type(), encode_labels=True, encode_weights=True)
        minimal = pynini.determinize(fst.rmepsilon().encode(encoder)).minimize().decode(encoder)
        return chart.alphabet.attach(minimal.arcsort())

    def apply(self, words: Words, rows: Ints | None = None) -> tuple[Ints, Strings]:
        """What `fst` does, by arrays: the words (among `rows`) it applies to, and their outputs."""
        strings = words.strings
        rows = np.arange(len(strings)) if rows is None else rows
        if not self.changes:
            return rows, strings.take(rows)
        edits = [change.edits(words, rows, self.chart) for change in self.changes]
        gaps = np.array([edit.gaps for edit in edits]).T
        ends = gaps + np.array([edit.widths for edit in edits]).T
        applies = ((gaps >= 0) & (ends <= strings.lengths[rows, None])).all(axis=1)
        for edit in edits:
            applies &= edit.allowed
        # From here on, each word has its changes from left to right, insertions first.
        order = np.zeros_like(gaps)
        if len(edits) > 1:
            order, each = np.argsort(2 * gaps + (ends > gaps)), np.arange(len(rows))[:, None]
            gaps, ends = gaps[each, order], ends[each, order]
            for i in range(len(edits) - 1):
                applies &= (ends[:, i] <= gaps[:, i + 1]) & (gaps[:, i] < ends[:, i + 1])
        rows, order, gaps, ends = rows[applies], order[applies], gaps[applies], ends[applies]
        bases, new = strings.take(rows), np.hstack([edit.output for edit in edits])[applies]
        # Each derivative is stretches of its base, with the changes' outputs between them.
        sizes = np.array([edit.output.shape[1] for edit in edits])
        starts, counts = np.zeros((2, len(rows), 2 * len(sizes) + 1), dtype=np.int64)
        starts[:, 2::2] = ends
        counts[:, 0::2] = np.column_stack([gaps, bases.lengths]) - starts[:, 0::2]
        starts[:, 0::2] += new.size + bases.starts[:, None]
        starts[:, 1::2] = (np.cumsum(sizes) - sizes)[order]
        starts[:, 1::2] += np.arange(len(rows))[:, None] * new.shape[1]
        counts[:, 1::2] = sizes[order]
        pool = np.concatenate([new.ravel(), bases.labels])
        forms = Strings(pool[spans(starts.ravel(), counts.ravel())], counts.sum(axis=1))
        if self.copies:
            forms = forms.keep(forms.labels > 0)
        left = forms.lengths > 0
        return rows[left], Strings(forms.labels, forms.lengths[left])

    def cost(self, words: Words, rows: Ints, costs: Floats) -> Floats:
        """The weight that `to_fst(costs)` gives each of these words, to which it must apply."""
        total = np.zeros(len(rows))
        for change in self.changes:
            total += change.cost(words, rows, self.chart, costs)
        return total


def together(operations: Iterable[Operation], chart: Chart) -> list[Operation]:
    """The operations over one chart: this one, with every segment that they can give."""
    listed = list(operations)
    changes = [change for operation in listed for change in operation.changes]
    chart = chart.extended(symbol for change in changes for symbol in change.symbols)
    mutations = [change.features for change in changes if isinstance(change, Mutate)]
    if any(isinstance(change, Copy) and change.unstressed for change in changes):
        mutations.append(stress_values(chart, "-"))
    chart = chart.closed_under(mutations)
    return [op if op.chart is chart else Operation(op.changes, chart) for op in listed]
