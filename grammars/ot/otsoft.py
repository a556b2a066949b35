"""Tableau files, as OTSoft and maxent.ot read them.

The first row names the constraints, after three cells. An optional second row abbreviates them.
Then come input, candidate, frequency and violations. A blank or repeated input continues the
tableau, and a blank count is 0.

- `read_tableaux`, `write_tableaux`.
- `parse_count`: a frequency or a number of violations.
"""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from pathlib import Path

from phonolearn.fst.errors import InputError, located
from phonolearn.fst.files import FileName, display_name, write_file
from phonolearn.fst.results import Cell, ResultTable
from phonolearn.grammars.numerals import parse_number
from phonolearn.grammars.ot.tableaux import Candidate, Tableau
from phonolearn.grammars.tables import Row, Source, Table, read_table

MAX_COUNT = 1e12
_LAYOUT = "input, candidate, frequency, and then one column for each constraint"


def read_tableaux(source: Source, encoding: str = "utf-8") -> list[Tableau]:
    """The tableaux in a text file or spreadsheet. Constraints go by their full names.

    >>> read_tableaux([["", "", "", "Max", "*Coda"], ["at", "a", 1, 1], ["", "at", "", "", 1]])[0]
    /at/  Max  *Coda
    a     *
    at         *
    """
    table = read_table(source, encoding, comments=False)
    names, body = _header(table)
    tableaux: list[tuple[str, list[Candidate]]] = []
    latest: dict[str, list[Candidate]] = {}
    candidates: list[Candidate] = []
    sortable = all(row.cells[0] for row in body)  # A spreadsheet may have shuffled such rows.
    for row in body:
        word, form, *numbers = [*row.cells, *[""] * (len(names) + 3 - len(row.cells))]
        if len(numbers) > len(names) + 1:
            raise table.error("this row has more counts than there are constraints; name them", row)
        if not form or not (word or tableaux):
            raise table.error(f"this row has no {'input' if form else 'candidate'}; add it", row)
        with located(table.name, row.line):
            frequency = parse_count(numbers[0], "frequency")
            counts = tuple(parse_count(cell, "violation count") for cell in numbers[1:])
        earlier = latest.get(key := unicodedata.normalize("NFC", word))
        if word and earlier is not candidates:
            if not (sortable and earlier and all(form != other.form for other in earlier)):
                latest[key] = []
                tableaux.append((word, latest[key]))
            candidates = latest[key]
        candidates.append(Candidate(form, form, counts, frequency))
    if not tableaux:
        raise table.error(f"there are no candidates here; the columns are {_LAYOUT}")
    return [Tableau(word, names, tuple(rows)) for word, rows in tableaux]


def _header(table: Table) -> tuple[tuple[str, ...], list[Row]]:
    rows = [row for row in table.rows if not _is_comment(row.cells)]
    while rows and len(rows[0].cells) == 1:  # A title.
        rows = rows[1:]
    names = rows[0].cells[3:] if rows else []
    if not names or (rows[0].cells[1] and all(_is_count(cell) for cell in rows[0].cells[2:])):
        raise table.error(
            f"the first row must name the constraints; the columns are {_LAYOUT}",
            rows[0] if rows else None,
        )
    for name, count in Counter(names).items():
        if count > 1 or not name:
            cause = f"two constraints are named {name}" if name else "a constraint has no name"
            raise table.error(f"{cause}; give each its own", rows[0])
    abbreviated = len(rows) > 1 and not any(rows[1].cells[:3])
    return tuple(names), rows[1 + abbreviated :]


def _is_comment(cells: list[str]) -> bool:
    """An input may start with a word edge, as `#pat#` does."""
    return cells[0].startswith("# " if len(cells) > 1 else "#")


def _is_count(cell: str) -> bool:
    return not cell.strip("*!.,0123456789")


@lru_cache(maxsize=1024)
def parse_count(cell: str, what: str) -> float:
    """A number, or asterisks as on paper."""
    if not cell.strip("*! "):
        return cell.count("*")
    number = parse_number(cell.removesuffix("!"), what)
    if number < 0:
        raise InputError(f"the {what} {cell} is negative; write it without its sign")
    if number > MAX_COUNT:
        raise InputError(f"the {what} {cell} is too large; the most is {MAX_COUNT:.0e}")
    return int(number) if number.is_integer() else number


def write_tableaux(tableaux: Iterable[Tableau], path: FileName) -> None:
    """Saves tableaux that share their constraints. Winners of ranked ones get frequency 1."""
    if Path(path).suffix.lower() not in ("", ".txt", ".tsv", ".tab"):
        raise InputError("tableaux are saved with tabs; end the name in .txt", display_name(path))
    rows: list[Sequence[Cell]] = []
    names: tuple[str, ...] = ()
    for tableau in tableaux:
        if rows and tableau.constraints != names:
            raise InputError("tableaux in one file must have the same constraints, in one order")
        names, winners = tableau.constraints, tableau.winners
        observed = any(row.frequency for row in tableau.candidates)
        for index, row in enumerate(tableau.candidates):
            numbers = (row.frequency if observed else int(row in winners), *row.violations)
            rows.append(("" if index else tableau.input, row.form, *map(str, numbers)))
    header = ("", "", "", *names)
    write_file(path, ResultTable(header, [header, *rows]).tsv())
