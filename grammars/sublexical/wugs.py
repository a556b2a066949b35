"""Nonce words in, derivatives out.

- `read_wugs`: the distinct words in the first column of a file or list.
- `Predictions`: many bases' derivatives, as arrays; `Derivative`: one of them.
- `rating`: the score of a probability, in a model of so many pairs.
- `wug_table`: predictions, spelled as their bases were.
"""

from collections.abc import Sequence
from itertools import islice, repeat
from typing import NamedTuple

import numpy as np

from phonolearn.fst.errors import remark
from phonolearn.fst.results import Cell, ResultTable
from phonolearn.fst.strings import Floats, Ints, Strings
from phonolearn.grammars.headings import word_columns
from phonolearn.grammars.segments import Chart, Segmented, segment
from phonolearn.grammars.segments.symbols import typist
from phonolearn.grammars.tables import Source, read_table

BASE_HEADINGS = ("bases", "stem", "lemma", "word", "words", "wug", "wugs", "singular", "input")
_TRANSCRIBED = ("ipa", "transcription", "arpabet", "pronunciation")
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
    margin = 1 / (pairs + 1)  # As if the form had been chosen once more, and passed over once more.
    odds: Floats = np.cbrt((1 - probability + margin) / (probability + margin))
    return 1 / (1 + odds)


def read_wugs(source: Source, chart: Chart, encoding: str = "utf-8") -> Segmented:
    """The words under the heading `base`, or in the first column. There must be at least one."""
    spelled = chart.kind == "spelling"
    headings = (*BASE_HEADINGS, "spelling") if spelled else (*_TRANSCRIBED, *BASE_HEADINGS)
    table = word_columns(read_table(source, encoding), {"base": headings})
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
    spaced = iter(chart.alphabet.spell(forms))
    figures = probability.tolist(), ratings.tolist(), np.array(operations, object)[operation]
    chances, scores, names = map(iter, figures)
    rows: list[Sequence[Cell]] = []
    for base, style, count in zip(wugs.texts, wugs.styles, counts, strict=True):
        if count:
            text = style.write_spaced(list(islice(spaced, count)), chart)
            typed = typist(base, chart.kind == "ipa")(text).split("\n")
            rows += zip(repeat(base), typed, chances, scores, names, strict=False)
        else:
            rows.append((base, "", None, None, ""))
    if 0 in counts:
        remark(f"no operation applies to {counts.count(0):,} of the words")
    return ResultTable(COLUMNS, rows)
