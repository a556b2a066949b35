"""`Operation`: changes that apply together, as a rewrite transducer and in bulk."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np
import pynini

from phonolearn.fst.building import chain, concatenated, ignoring, mapping, one_of, transduce
from phonolearn.fst.strings import Floats, Ints, Strings, spans
from phonolearn.grammars.operations.changes import Change, Mutate
from phonolearn.grammars.operations.sites import Words
from phonolearn.grammars.operations.wording import describe, parse_changes, reading_order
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

    @classmethod
    def parse(cls, text: str, chart: Chart | None = None) -> "Operation":
        """The operation that prints as `text`, over the IPA chart unless another is given."""
        chart = chart or Chart.ipa()
        return cls(parse_changes(text, chart), chart)

    def __repr__(self) -> str:
        return ", ".join(map(describe, self.changes)) or "no change"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Operation) and self.changes == other.changes

    def __hash__(self) -> int:
        return hash(self.changes)

    def __call__(self, word: str) -> str | None:
        """The word's derivative, if it has one."""
        read = segment([word], self.chart)
        [operation] = together([self], read.chart)
        for _, output in transduce(chain(next(iter(read.words))), operation.fst):
            return read.styles[0].write(output, operation.chart)
        return None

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
        markers = dict(enumerate(self.changes, size))
        passing = one_of(range(1, size))
        fst = mapping([*((s, s) for s in range(1, size)), *((0, m) for m in markers)])
        fst.closure().optimize()
        insertions, rewrites = pynini.Fst(), passing.copy()
        for marker, change in markers.items():
            others = [other for other in markers if other != marker]
            fst @= ignoring(change.site.acceptor(chart, marker).rmepsilon(), others).arcsort()
            rewrite = mapping([(marker, 0)]) + change.transducer(chart, costs)
            (rewrites if change.width else insertions).union(rewrite)
        gap = pynini.union(insertions, concatenated([]))
        rewriter = (pynini.closure(gap + rewrites) + gap).rmepsilon()
        fst = fst @ rewriter.arcsort() @ (passing + pynini.closure(passing)).optimize()
        encoder = pynini.EncodeMapper(fst.arc_type(), encode_labels=True, encode_weights=True)
        minimal = pynini.determinize(fst.rmepsilon().encode(encoder)).minimize().decode(encoder)
        return chart.alphabet.attach(minimal.arcsort())

    def apply(self, words: Words, rows: Ints | None = None) -> tuple[Ints, Strings]:
        """What `fst` does, by arrays: the words (among `rows`) it applies to, and their outputs."""
        strings = words.strings
        rows = np.arange(len(strings)) if rows is None else rows
        if not self.changes:
            return rows, strings.take(rows)
        growth = sum(change.growth for change in self.changes)
        lengths = strings.lengths[rows]
        gaps = np.stack([words.gaps(change.site, rows) for change in self.changes], axis=1)
        widths = np.array([change.width for change in self.changes])
        applies = ((gaps >= 0) & (gaps + widths <= lengths[:, None])).all(axis=1)
        applies &= lengths + growth > 0
        outputs = []
        for change, gap in zip(self.changes, gaps.T, strict=True):
            output, allowed = change.rewrite(words.window(rows, gap, change.width), self.chart)
            outputs.append(output)
            applies &= allowed
        # From here on, each word has its changes from left to right, insertions first.
        order = np.argsort(2 * gaps + (widths > 0), axis=1)
        gaps = np.take_along_axis(gaps, order, axis=1)
        ends = gaps + widths[order]
        applies &= ((ends[:, :-1] <= gaps[:, 1:]) & (gaps[:, :-1] < ends[:, 1:])).all(axis=1)
        rows, order, gaps, ends = rows[applies], order[applies], gaps[applies], ends[applies]
        bases, new = strings.take(rows), np.hstack(outputs)[applies]
        # Each derivative is stretches of its base, with the changes' outputs between them.
        sizes = np.array([output.shape[1] for output in outputs])
        starts, counts = np.zeros((2, len(rows), 2 * len(sizes) + 1), dtype=np.int64)
        starts[:, 2::2] = ends
        counts[:, 0::2] = np.column_stack([gaps, bases.lengths]) - starts[:, 0::2]
        starts[:, 0::2] += new.size + bases.starts[:, None]
        starts[:, 1::2] = (np.cumsum(sizes) - sizes)[order]
        starts[:, 1::2] += np.arange(len(rows))[:, None] * new.shape[1]
        counts[:, 1::2] = sizes[order]
        pool = np.concatenate([new.ravel(), bases.labels])
        return rows, Strings(pool[spans(starts.ravel(), counts.ravel())], bases.lengths + growth)

    def cost(self, words: Words, rows: Ints, costs: Floats) -> Floats:
        """The weight that `to_fst(costs)` gives each of these words, to which it must apply."""
        total = np.zeros(len(rows))
        for change in self.changes:
            windows = words.window(rows, words.gaps(change.site, rows), change.width)
            total += change.cost(windows, self.chart, costs)
        return total


def together(operations: Iterable[Operation], chart: Chart) -> list[Operation]:
    """The operations over one chart: this one, with every segment that they can give."""
    listed = list(operations)
    changes = [change for operation in listed for change in operation.changes]
    chart = chart.extended(symbol for change in changes for symbol in change.symbols)
    chart = chart.closed_under(change.features for change in changes if isinstance(change, Mutate))
    return [op if op.chart is chart else Operation(op.changes, chart) for op in listed]
