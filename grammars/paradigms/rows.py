"""UniMorph rows: a lemma, a form, and the tags of its cell.

- `parse_tags`: a cell, whatever the order and case of its tags.
- `has_tags`: whether a table is of such rows.
- `read_entries`: rows with forms. The tags may stand before the form.
- `read_requests`: lemmas and tags to inflect, with or without a form between.
"""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from phonolearn.fst.errors import InputError, LimitError, located
from phonolearn.grammars.headings import split_header
from phonolearn.grammars.sublexical.wugs import BASE_HEADINGS
from phonolearn.grammars.tables import Row, Source, Table, read_table

Tags = tuple[str, ...]
"""A cell of a paradigm: its tags, in alphabetical order."""

MAX_TAGS = 16
_TAG_HEADINGS = ("tags", "tag", "features", "feats", "msd", "cell")
_FORM_HEADINGS = ("forms", "derivative", "inflected", "inflection", "inflected form", "output")
_TAG = re.compile(r"[A-Z][A-Z0-9.]*")


class Entry(NamedTuple):
    """`written` is how the row gave its tags."""

    lemma: str
    form: str
    tags: Tags
    written: str
    line: int


def parse_tags(text: str) -> Tags:
    """Semicolons separate tags, except inside brackets.

    >>> parse_tags("pl; N"), parse_tags("V;NOM(3;SG)")
    (('N', 'PL'), ('NOM(3,SG)', 'V'))
    """
    tags, depth = [""], 0
    for character in "".join(text.upper().split()):
        depth = max(depth + (character == "(") - (character == ")"), 0)
        if character == ";" and not depth:
            tags.append("")
        else:
            tags[-1] += character.replace(";", ",")
    cell = tuple(sorted(set(tags) - {""}))
    if not cell:
        raise InputError("there are no tags; write them as in V;PST")
    if len(cell) > MAX_TAGS:
        raise LimitError(f"a row has over {MAX_TAGS} tags; give one cell in each row")
    return cell


def _tag_column(table: Table) -> int | None:
    """The third or second column, if most rows have tags there and some have several."""
    for column in (2, 1):
        cells = [row.cells[column] for row in table.rows[:1000] if len(row.cells) > column]
        bundles = sum(";" in cell and cell.upper() != cell.lower() for cell in cells)
        if bundles and 2 * (bundles + sum(map(bool, map(_TAG.fullmatch, cells)))) >= len(cells):
            return column
    return None


def _header(table: Table) -> Row | None:
    """The first row of several cells, if it has the heading of lemmas and that of forms or tags."""
    row = next((row for row in table.rows[:10] if len(row.cells) > 1), None)
    headings = {cell.casefold() for cell in row.cells} if row else set()
    others = {"form", *_FORM_HEADINGS, *_TAG_HEADINGS}
    return row if headings & {"base", *BASE_HEADINGS} and headings & others else None


def _is_headed(table: Table) -> bool:
    header = _header(table)
    return header is not None and any(cell.casefold() in _TAG_HEADINGS for cell in header.cells)


def has_tags(table: Table) -> bool:
    """Whether a column is headed `tags`, or holds them. Under another heading, only in capitals."""
    if _is_headed(table):
        return True
    column = _tag_column(table)
    if column is None or not _header(table):
        return column is not None
    return "".join(table.rows[-1].cells[column : column + 1]).isupper()


def _entries(table: Table, with_forms: bool) -> list[Entry]:
    columns = {"lemma": ("base", *BASE_HEADINGS), "tags": _TAG_HEADINGS, "form": _FORM_HEADINGS}
    if not _is_headed(table):
        header, swap = _header(table), _tag_column(table) != 1
        untitled = split_header(table, lambda _: False, lambda cells: len(cells) > 1)[1]
        rows = [row for row in untitled if not header or row.line > header.line]
        for index, (line, given) in enumerate(rows):
            if swap and (len(given) > 2 or with_forms):
                lemma, form, tags = (*given, "", "")[:3]
                rows[index] = Row(line, [lemma, tags, form])
        table = Table(table.name, rows)
    entries = []
    cells: dict[str, Tags] = {}
    for line, (lemma, tags, form) in table.select(columns, 2 + with_forms).rows:
        if tags not in cells:
            with located(table.name, line):
                cells[tags] = parse_tags(tags)
        entries.append(Entry(lemma, form, cells[tags], tags, line))
    if not entries:
        raise table.error("there are no rows; give a lemma, a form and tags on each line")
    return entries


def read_entries(table: Table) -> list[Entry]:
    """Every row must have all three. Raises `InputError` for a table with no tags."""
    if table.rows and not has_tags(table):
        raise table.error("there are no tags; give a lemma, a form and tags such as V;PST in a row")
    return _entries(table, with_forms=True)


def _paired(items: Iterable[str | Sequence[object]]) -> Iterator[Sequence[object]]:
    """Rows, from rows and from words as they are typed: a lemma, then one or more cells."""
    lemma, served = "", True
    for item in items:
        if isinstance(item, str) and lemma and (";" in item or not served):
            served = True
            yield lemma, item
            continue
        if not served:
            yield (lemma,)
        if isinstance(item, str):
            lemma, served = item, False
        else:
            lemma, served = "", True
            yield item
    if not served:
        yield (lemma,)


def read_requests(source: Source, encoding: str = "utf-8") -> tuple[str, list[Entry]]:
    """The source's name, and its rows. In a list of strings, each lemma is followed by its tags."""
    is_file = isinstance(source, str | os.PathLike)
    table = read_table(source if is_file else _paired(source), encoding)  # type: ignore[arg-type]
    if table.rows and all(len(row.cells) == 1 for row in table.rows):
        raise table.error("this model needs tags after each lemma, as in: walk 'V;PST'")
    return table.name, _entries(table, with_forms=False)
