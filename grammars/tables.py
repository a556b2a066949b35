"""The one table reader: text with tabs, commas or semicolons, and spreadsheets.

- `read_table`: the rows of a file, or of data already in Python, with their line numbers.
- `Table.select`: named columns, found by a header if there is one and else by position.
- `Table.under_header`: the headings, if there are any, and the rows below them.
- `read_long_list`: `read_table`, but the bulk of a long, plain list stays unparsed.

Blank rows and lines that start with `#` are skipped. Every cell is text: `nan` is a word.
"""

import csv
import os
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from phonolearn.fst.errors import InputError, LimitError, remark
from phonolearn.fst.files import FileName, decode_text, display_name, read_bytes, read_text
from phonolearn.grammars.sheets import given_rows, sheet_rows

Source = FileName | Iterable[str | Sequence[object]]
"""A file name, or rows given in Python: strings for one column, sequences for several."""

MAX_LINE = 100_000
"""Characters."""
_SPREADSHEETS = (".xlsx", ".xlsm", ".xls", ".ods")
_INVISIBLE = re.compile("[\ufeff\u200b\u2060]")
_FENCE = re.compile(r"^```\w*$", re.MULTILINE)
_FORMULA_ERRORS = ("#NAME?", "#VALUE!", "#REF!")
_TITLE_ROWS = 10
_CELL_LINES = 10
"""The line breaks that one quoted cell may hold."""
_LINE_END = re.compile(rb"\r\n?|\n")
_BLOCK = 1 << 17
_HEAD = 1 << 14
"""The bytes of a long list that are read as a table, for its title, header and comments."""


class Row(NamedTuple):
    """A row's line in its file, and its cells."""

    line: int
    cells: list[str]

    def cell(self, column: int) -> str:
        """Empty past the end of the row."""
        return self.cells[column] if column < len(self.cells) else ""


@dataclass(frozen=True)
class Table:
    """The rows that hold anything, without their trailing empty cells."""

    name: str
    rows: list[Row]
    is_file: bool = True
    """Words that are given in Python, or on the command line, have no title or heading."""

    def error(self, cause: str, row: Row | None = None) -> InputError:
        """An error that names this table, and the row's line."""
        return InputError(cause, self.name, row.line if row else None)

    def under_header(self, is_header: Callable[[list[str]], bool]) -> tuple[list[str], list[Row]]:
        """The header's cells in lower case and the rows below it; or no cells and all the rows.

        The header is near the top, and only a title, or names for groups of columns, is above it.
        """
        for index, row in enumerate(self.rows[:_TITLE_ROWS]):
            headings, above = [cell.casefold() for cell in row.cells], self.rows[:index]
            is_wide = len(headings) > 1
            if (is_wide or (self.is_file and all(map(_is_prose, above)))) and is_header(headings):
                for line, cells in above:
                    remark(f"{self.name}, line {line}: taken as a title: {' '.join(cells).strip()}")
                body = self.rows[index + 1 :]  # Files that were joined repeat their header.
                return headings, [r for r in body if r.cells != row.cells] if is_wide else body
            groups = _is_prose(row) and not any(re.search(r"\d", cell) for cell in row.cells)
            if sum(map(bool, headings)) > 1 and not (groups and index == 0):
                break
        return [], self.rows

    def select(self, columns: Mapping[str, Collection[str]], required: int = 1) -> "Table":
        """The data rows, each with exactly one cell for each of `columns` (empty if absent).

        `columns` maps each column to the other headings that it may have. The first `required`
        must be filled. A header is a row near the top that names all of those; rows above it are
        a title. Without one, columns are taken in order.
        """
        headings, body = self.under_header(
            lambda row: None not in places_of(columns, row)[:required]
        )
        places = places_of(columns, headings) if headings else range(len(columns))
        return self.pick(body, list(columns), places, required)

    def pick(
        self, rows: list[Row], names: list[str], places: Sequence[int | None], required: int
    ) -> "Table":
        """The cells of `rows` in these places. The first `required` must be filled."""
        picked = []
        for row in rows:
            cells = [row.cells[i] if i is not None and i < len(row.cells) else "" for i in places]
            if not all(cells[:required]):
                missing = names[cells.index("")]
                raise self.error(
                    f"this row has no {missing}; fill it in, with a tab between columns", row
                )
            picked.append(Row(row.line, cells))
        return Table(self.name, picked, self.is_file)


def _is_prose(row: Row) -> bool:
    """Whether the row may be a title, and not the first word of a list."""
    return all(re.search(r"[^\W\d]{3}.* |^[A-Z][a-z]{2}", c[:200]) for c in row.cells if c)


def places_of(columns: Mapping[str, Collection[str]], headings: list[str]) -> list[int | None]:
    """Where each column stands, under its name or one of its others."""
    return [
        next((headings.index(name) for name in (column, *others) if name in headings), None)
        for column, others in columns.items()
    ]


def read_table(
    source: Source, encoding: str = "utf-8", *, tabs_only: bool = False, comments: bool = True
) -> Table:
    """Reads a table. With `tabs_only`, commas and semicolons separate only in a `.csv` file.

    Without `comments`, rows that start with `#` are kept.
    """
    if not isinstance(source, str | os.PathLike):
        return Table("the data", _tidy(enumerate(given_rows(source), 1), comments, None), False)
    if _is_spreadsheet(source):
        name = display_name(source)
        return Table(name, _tidy(enumerate(sheet_rows(source), 1), comments, name))
    return _parse(read_text(source, encoding), source, tabs_only, comments)


def read_long_list(
    source: Source, characters: bytes, encoding: str = "utf-8"
) -> tuple[Table, Iterator[bytes], int]:
    """The top of a long list, its other lines in blocks, and the number of the first of those.

    That is if the list has one column, and those lines hold only these ASCII `characters`; each
    then ends in LF. Any other source is all in the table.
    """
    if not isinstance(source, str | os.PathLike) or _is_spreadsheet(source):
        return read_table(source, encoding), iter(()), 0
    data = read_bytes(source)
    cut, plain = _line_end(data, _HEAD), characters + b"\r\n"
    if cut < len(data) and data.translate(None, plain) == data[:cut].translate(None, plain):
        text = decode_text(data[:cut], source, encoding)
        top = _parse(text, source)
        if all(len(row.cells) == 1 for row in top.rows):
            return top, _blocks(data, cut), text.count("\n") + 1
    return _parse(decode_text(data, source, encoding), source), iter(()), 0


def _line_end(data: bytes, start: int) -> int:
    found = _LINE_END.search(data, start)
    return found.end() if found else len(data)


def _blocks(data: bytes, start: int) -> Iterator[bytes]:
    while start < len(data):
        block = data[start : (start := _line_end(data, start + _BLOCK))]
        if b"\r" in block:
            block = block.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        yield block if block.endswith(b"\n") else block + b"\n"


def _is_spreadsheet(path: FileName) -> bool:
    return Path(path).suffix.lower() in _SPREADSHEETS


def _parse(text: str, path: FileName, tabs_only: bool = False, comments: bool = True) -> Table:
    text = _FENCE.sub("", text) if "```" in text else text
    lines = _INVISIBLE.sub("", text).split("\n")
    if max(map(len, lines)) > MAX_LINE:
        line = next(number for number, text in enumerate(lines, 1) if len(text) > MAX_LINE)
        cause = f"this line has over {MAX_LINE:,} characters; give one entry on each line"
        raise LimitError(cause, display_name(path), line)
    is_csv = Path(path).suffix.lower() == ".csv"
    delimiter = "\t" if tabs_only and not is_csv else _delimiter(lines, is_csv)
    name = display_name(path)
    return Table(name, _tidy(_split(lines, delimiter), comments, name))


def _tidy(rows: Iterable[tuple[int, list[str]]], comments: bool, file: str | None) -> list[Row]:
    """`#word` may be a word: outside a file it is kept, and in one it is remarked on."""
    kept, doubtful = [], []
    for line, cells in rows:
        cells = [" ".join(cell.split()) for cell in cells]
        while cells and not cells[-1]:
            cells.pop()
        if cells and comments and cells[0].startswith("#"):
            if not re.match("#[^ #]", cells[0]):
                continue
            if cells[0] in _FORMULA_ERRORS:
                cause = f"a spreadsheet made {cells[0]} of this word; type it in a text cell"
                raise InputError(cause, file, line)
            if file:
                doubtful.append(line)
                continue
        if cells:
            kept.append(Row(line, cells))
    if doubtful:
        more = f", and {len(doubtful) - 1:,} more" * (len(doubtful) > 1)
        remark(f"{file}, line {doubtful[0]}{more}: skipped as a comment, since it starts with #")
    return kept


def _delimiter(lines: list[str], is_csv: bool) -> str:
    """The separator that comes first in most lines; but any tab decides, unless `is_csv`."""
    lines = [line for line in lines[:1000] if not line.startswith("#")]
    if not is_csv and any("\t" in line for line in lines):
        return "\t"
    bare = (re.sub('"[^"]*"', "", line) for line in lines)
    marks = (re.search("\t", line) or re.search("[,;]", line) for line in bare)
    firsts = Counter(mark[0] for mark in marks if mark)
    if not is_csv and _is_secondary_stress(lines):
        return "\t"
    return firsts.most_common(1)[0][0] if firsts else "\t"


def _is_secondary_stress(lines: list[str]) -> bool:
    """Whether the commas are those of `'kata,mari`, in a list where other words have none."""
    stressed = [line for line in lines if "'" in line and ";" not in line]
    inside = [line for line in stressed if re.search(r",[^\W\dA-Z]", line)]
    return bool(inside) and not all("," in line for line in stressed)


def _split(lines: list[str], delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """Quotation marks are the spreadsheet's only where they wrap whole cells."""
    done = 0
    for number, line in enumerate(lines, 1):
        if number <= done:
            continue
        cells = line.split(delimiter)
        if '"' in line:
            onward = lines[number - 1 : number + _CELL_LINES * _is_open(line)]
            reader = csv.reader(
                (f"{text}\n" for text in onward),
                delimiter=delimiter,
                strict=True,
                skipinitialspace=True,
            )
            with suppress(csv.Error):
                cells, done = next(reader), number - 1 + reader.line_num
        yield number, cells


def _is_open(line: str) -> bool:
    """Whether a quoted cell may go on in the next line."""
    return line.count('"') % 2 == 1 and not line.startswith("#") and not line.endswith('"')
