"""`ResultTable`: rows under named columns, which render as TSV, aligned text and HTML."""

import math
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

from phonolearn.fst import markup
from phonolearn.fst.errors import InputError, suggestion

Cell = str | int | float | None
MAX_SHOWN_CELLS = 10_000
"""HTML shows as many whole rows as this allows, and counts the rest."""
_BLOCK = 5000
_FORMULA = ("=", "+", "-", "@")
_NUMBER = "{:.6g}".format


def cell_text(cell: Cell) -> str:
    """A cell as people read it: numbers to six significant digits, nothing for `None`."""
    if cell is None:
        return ""
    return _NUMBER(cell) if isinstance(cell, float) else str(cell)


def rounded(cells: Sequence[Cell]) -> list[str]:
    """A column for a page: every fraction in it has the same number of decimals.

    >>> rounded([0.5, 1.0, -1e-9, None]), rounded([2.0, 1e6]), rounded([1e-5, 0.5e-5])
    (['0.500', '1.000', '0.000', ''], ['2', '1000000'], ['1e-05', '5e-06'])
    """
    sizes = [abs(cell) for cell in cells if isinstance(cell, float) and math.isfinite(cell)]
    largest = max(sizes, default=0)
    if 0 < largest < 0.01 or largest >= 1e12:
        style = ".3g"
    elif all(size.is_integer() for size in sizes):
        style = "z.0f"
    else:
        style = "z.3f" if largest <= 1 else "z.2f"
    return [format(c, style) if isinstance(c, float) else cell_text(c) for c in cells]


def _inert(cell: Cell) -> str:
    """A leading space stops spreadsheets from taking text for a formula; our reader drops it."""
    if not isinstance(cell, str):
        return cell_text(cell)
    text = " " + cell if cell.startswith(_FORMULA) else cell
    return '"' + text.replace('"', '""') + '"' if re.search('["\t\r\n]', text) else text


def _tsv_column(cells: Sequence[Any]) -> Iterable[str]:
    """A column of plain numbers or plain text needs no look at each cell."""
    kinds = set(map(type, cells))
    if kinds == {float}:
        return map(_NUMBER, cells)
    if kinds == {str}:
        text = "\0" + "\0".join(cells)
        signs = (f"\0{sign}" for sign in _FORMULA if sign in text)
        if not any(mark in text for mark in (*'"\t\r\n', *signs)):
            return cells
    return map(_inert, cells)


def _width(text: str) -> int:
    return sum(not unicodedata.combining(character) for character in text)


@dataclass(frozen=True, repr=False)
class ResultTable:
    """A table that a command prints and a notebook displays.

    >>> ResultTable(("word", "p"), [("wugz", 0.5)])
    word  p
    wugz  0.5
    """

    columns: tuple[str, ...]
    rows: Sequence[Sequence[Cell]]

    def __len__(self) -> int:
        return len(self.rows)

    def __iter__(self) -> Iterator[dict[str, Cell]]:
        """The rows as dictionaries, which `pandas.DataFrame` also takes."""
        return (dict(zip(self.columns, row, strict=True)) for row in self.rows)

    def column(self, name: str) -> list[Cell]:
        """One column's cells."""
        if name not in self.columns:
            raise InputError(f"there is no column {name!r}; {suggestion(name, self.columns)}")
        index = self.columns.index(name)
        return [row[index] for row in self.rows]

    def tsv(self) -> str:
        """Tab-separated, with a header."""
        return "".join(self.tsv_blocks())

    def tsv_blocks(self) -> Iterator[str]:
        """`tsv` in pieces, for a long table."""
        blocks = (self.rows[start : start + _BLOCK] for start in range(0, len(self), _BLOCK))
        for rows in chain([[self.columns]], blocks):
            columns = map(_tsv_column, zip(*rows, strict=True))
            yield "\n".join(map("\t".join, zip(*columns, strict=True))) + "\n"

    def __repr__(self) -> str:
        lines = [list(map(cell_text, row)) for row in (self.columns, *self.rows)]
        widths = [max(map(_width, column)) for column in zip(*lines, strict=True)]
        return "\n".join(
            "  ".join(
                text + " " * (width - _width(text))
                for text, width in zip(line, widths, strict=True)
            ).rstrip()
            for line in lines
        )

    def typeset(self) -> tuple[list[tuple[str, ...]], list[bool]]:
        """The rows as a page shows them, and which columns hold mostly numbers."""
        columns = [[row[index] for row in self.rows] for index in range(len(self.columns))]
        numeric = [
            sum(1 if isinstance(c, int | float) else -len(c or "") for c in column) > 0
            for column in columns
        ]
        return list(zip(*map(rounded, columns), strict=True)), numeric

    def _repr_html_(self) -> str:
        shown = max(MAX_SHOWN_CELLS // max(len(self.columns), 20), 5)
        rows, numeric = ResultTable(self.columns, self.rows[:shown]).typeset()
        sides = ["right" if is_number else "left" for is_number in numeric]

        def line(tag: str, cells: Sequence[str]) -> str:
            inner = "".join(markup.cell(tag, *pair) for pair in zip(cells, sides, strict=True))
            return f"<tr>{inner}</tr>"

        body = "\n".join(line("td", cells) for cells in rows)
        table = f"<table><thead>{line('th', self.columns)}</thead><tbody>{body}</tbody></table>"
        rest = f"The first {shown:,} of {len(self):,} rows." if len(self) > shown else ""
        return markup.block(markup.scrolling(table), markup.paragraph(rest))
