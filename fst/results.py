"""`ResultTable`: rows under named columns, which render as TSV, aligned text and HTML."""

import csv
import html
import io
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

Cell = str | int | float | None


def cell_text(cell: Cell) -> str:
    """A cell as people read it: numbers to six significant digits, nothing for `None`."""
    if cell is None:
        return ""
    return f"{cell:.6g}" if isinstance(cell, float) else str(cell)


def _inert(cell: Cell) -> str:
    """A leading space stops spreadsheets from taking text for a formula; our reader drops it."""
    if isinstance(cell, str):
        return " " + cell if cell.startswith(("=", "+", "-", "@")) else cell
    return cell_text(cell)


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
        index = self.columns.index(name)
        return [row[index] for row in self.rows]

    def tsv(self) -> str:
        """Tab-separated, with a header."""
        text = io.StringIO()
        writer = csv.writer(text, delimiter="\t", lineterminator="\n")
        writer.writerow(map(_inert, self.columns))
        writer.writerows(map(_inert, row) for row in self.rows)
        return text.getvalue()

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

    def _repr_html_(self) -> str:
        def row(tag: str, cells: Sequence[Cell]) -> str:
            inner = "".join(f"<{tag}>{html.escape(cell_text(cell))}</{tag}>" for cell in cells)
            return f"<tr>{inner}</tr>"

        body = "\n".join(row("td", cells) for cells in self.rows)
        return f"<table><thead>{row('th', self.columns)}</thead><tbody>{body}</tbody></table>"
