"""Nonce words in, derivatives out.

- `read_wugs`: the distinct words in the first column of a file or list.
- `Predictions`: many bases' derivatives, as arrays; `Derivative`: one of them.
- `rating`: the score of a probability, in a model of so many pairs.
- `wug_table`: predictions, spelled as their bases were.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from phonolearn.fst.errors import remark
from phonolearn.fst.results import Cell, ResultTable
from phonolearn.fst.strings import Floats, Ints, Strings
from phonolearn.grammars.segments import Chart, Segmented, segment
from phonolearn.grammars.tables import Source, read_table

BASE_HEADINGS = ("bases", "stem", "lemma", "word", "words", "wug", "wugs", "singular", "input")
COLUMNS = ("base", "derivative", "probability", "rating", "operation")


class Derivative(NamedTuple):
    """`rating` is the score to compare with speakers' graded ratings."""

    form: str
    probability: float
    rating: float
    operation: str


class Predictions(NamedTuple):
    """Each base's distinct derivatives, likeliest first; `base` says whose each is.

    `operation` is the index of the sublexicon that contributes most to it. `floor` is the rating of
    any form that is not among them.
    """

    chart: Chart
    base: Ints
    forms: Strings
    probability: Floats
    rating: Floats
    operation: Ints
    floor: float = 0.0


def rating(probability: Floats, pairs: int) -> Floats:
    """Speakers' graded ratings are less extreme than choices: a third of the log odds."""
    margin = 1 / (pairs + 2)
    odds: Floats = np.cbrt(1 / np.clip(probability, margin, 1 - margin) - 1)
    return 1 / (1 + odds)


def read_wugs(source: Source, chart: Chart, encoding: str = "utf-8") -> Segmented:
    """The words under the heading `base`, or in the first column. There must be at least one."""
    table = read_table(source, encoding).select({"base": BASE_HEADINGS})
    lines: dict[str, int] = {}
    for row in table.rows:
        lines.setdefault(row.cells[0], row.line)
    if not lines:
        raise table.error("there are no words to inflect; give one on each line")
    return segment(list(lines), chart, table.name, list(lines.values()))


def wug_table(wugs: Segmented, predictions: Predictions, operations: Sequence[str]) -> ResultTable:
    """A base that no operation applies to gets a row with no derivative."""
    chart, bases, forms, probability, ratings, operation, _ = predictions
    counts = np.bincount(bases, minlength=len(wugs.words)).tolist()
    derivatives = zip(
        forms, probability.tolist(), ratings.tolist(), operation.tolist(), strict=True
    )
    rows: list[Sequence[Cell]] = []
    for word, style, count in zip(wugs.words, wugs.styles, counts, strict=True):
        base = style.write(word, chart)
        for _, (form, chance, score, index) in zip(range(count), derivatives, strict=False):
            rows.append((base, style.write(form, chart), chance, score, operations[index]))
        if not count:
            rows.append((base, "", None, None, ""))
    if 0 in counts:
        remark(f"no operation applies to {counts.count(0):,} of the words")
    return ResultTable(COLUMNS, rows)
