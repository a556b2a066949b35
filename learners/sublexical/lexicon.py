"""`Lexicon`, `read_lexicon`: the training data, as distinct pairs of a base and a derivative."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from phonolearn.fst.errors import LimitError
from phonolearn.fst.strings import Floats, Ints, Strings
from phonolearn.fst.trees import identify
from phonolearn.grammars.headings import word_columns
from phonolearn.grammars.maxent import sums
from phonolearn.grammars.numerals import parse_column
from phonolearn.grammars.paradigms import has_tags
from phonolearn.grammars.segments import Chart, choose_chart, segment
from phonolearn.grammars.sublexical.sublexicon import Pair
from phonolearn.grammars.sublexical.wugs import BASE_HEADINGS
from phonolearn.grammars.tables import Source, Table, read_table

MAX_PAIRS = 1_000_000
MAX_INVENTORY = 2_000
PAIR_COLUMNS = {
    "base": BASE_HEADINGS,
    "derivative": ("derivatives", "derived", "form", "inflected", "plural", "past", "output"),
}
_WEIGHT_HEADINGS = ("weights", "frequency", "freq", "count", "counts", "tokens", "n", "probability")


@dataclass(frozen=True, eq=False, repr=False)
class Lexicon:
    """Pair i is `bases[i]` with `derivatives[i]`, and was typed as `typed[i]`."""

    chart: Chart
    bases: Strings
    derivatives: Strings
    weights: Floats
    typed: Sequence[Pair]

    def __len__(self) -> int:
        return len(self.weights)

    def __repr__(self) -> str:
        return f"<Lexicon: {len(self):,} pairs>"

    def take(self, rows: Ints) -> "Lexicon":
        """These pairs alone."""
        typed = [self.typed[row] for row in rows.tolist()]
        bases, derivatives = self.bases.take(rows), self.derivatives.take(rows)
        return Lexicon(self.chart, bases, derivatives, self.weights[rows], typed)

    @cached_property
    def base_numbers(self) -> Ints:
        """For each pair, its base's index in `distinct_bases`."""
        return identify(self.bases)

    @cached_property
    def distinct_bases(self) -> Strings:
        """Each base once."""
        return self.bases.take(np.unique(self.base_numbers, return_index=True)[1])

    @cached_property
    def shared_ends(self) -> tuple[Ints, Ints]:
        """How many segments each pair's words have in common at the start, and at the end."""
        bases, forms = self.bases, self.derivatives
        return bases.shared_prefix(forms), bases.reversed().shared_prefix(forms.reversed())

    def merged(self) -> "Lexicon":
        """Each pair once, where it first stands, with the weights of its repeats added up."""
        keys = self.base_numbers.astype(np.int64) * len(self) + identify(self.derivatives)
        _, firsts, numbers = np.unique(keys, return_index=True, return_inverse=True)
        order = np.argsort(firsts)
        return replace(self.take(firsts[order]), weights=sums(numbers, self.weights)[order])


def segment_pairs(
    pairs: Sequence[Pair], chart: Chart, file: str | None = None, lines: Sequence[int] = ()
) -> Lexicon:
    """The pairs as they stand, repeats too, each with weight 1."""
    words = [word for pair in pairs for word in pair]
    read = segment(words, chart, file, [line for line in lines for _ in range(2)])
    bases, derivatives = (read.words.take(np.arange(i, len(words), 2)) for i in (0, 1))
    return Lexicon(read.chart, bases, derivatives, np.ones(len(pairs)), pairs)


def read_lexicon(
    source: Source | Lexicon, features: Chart | Source | None = None, encoding: str = "utf-8"
) -> Lexicon:
    """Rows of a base, its derivative and an optional weight. Repeated rows count."""
    if isinstance(source, Lexicon):
        return source
    return lexicon_of(read_table(source, encoding), features, encoding)


def lexicon_of(table: Table, features: Chart | Source | None, encoding: str = "utf-8") -> Lexicon:
    """`read_lexicon`, for a table that is already read."""
    if has_tags(table):
        raise table.error("these rows have UniMorph tags; here, give only the pairs of one cell")
    table = word_columns(table, PAIR_COLUMNS | {"weight": _WEIGHT_HEADINGS}, 2)
    if not table.rows:
        raise table.error("there are no pairs; give a base, a tab and its derivative on each line")
    if len(table.rows) > MAX_PAIRS:
        raise LimitError(f"there are over {MAX_PAIRS:,} pairs; give a sample of them", table.name)
    lines = [row.line for row in table.rows]
    weights = np.array(parse_column([r.cells[2] for r in table.rows], "weight", table.name, lines))
    for index in np.flatnonzero((weights < 0) | (weights > 1e15))[:1]:
        raise table.error("a weight must be from 0 to 1e15; correct it", table.rows[index])
    if not weights.any():
        raise table.error("every weight is 0; correct the third column, or remove it")
    pairs = [(row.cells[0], row.cells[1]) for row in table.rows]
    chart = choose_chart(features, [base for base, _ in pairs], encoding)
    lexicon = segment_pairs(pairs, chart, table.name, lines)
    if len(lexicon.chart) > MAX_INVENTORY:
        cause = f"there are over {MAX_INVENTORY:,} different segments; use a phonetic script"
        raise LimitError(cause, table.name)
    return replace(lexicon, weights=weights).merged()
