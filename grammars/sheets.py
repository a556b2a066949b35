"""Rows that are not text, as cells of text.

- `sheet_rows`: those of a spreadsheet.
- `given_rows`: those that are given in Python.
"""

import io
import math
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from phonolearn.fst.errors import InputError, remark
from phonolearn.fst.files import FileName, display_name, read_bytes


def _cell(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, list | tuple):  # A word's segments.
        return " ".join(map(str, value))
    return "" if value is None or (isinstance(value, float) and math.isnan(value)) else str(value)


def sheet_rows(path: FileName) -> list[list[str]]:
    """The first sheet that holds anything."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(read_bytes(path)))
        opened = (book.get_sheet_by_name(n, load_merged_cells=False) for n in book.sheet_names)
        sheets = {s.name: rows for s in opened if (rows := s.to_python(skip_empty_area=False))}
    except CalamineError as error:
        raise InputError(
            f"cannot read this spreadsheet ({error}); save it again", display_name(path)
        ) from None
    if len(sheets) > 1:
        remark(f"{display_name(path)}: reading only the first sheet, {next(iter(sheets))!r}")
    return [list(map(_cell, row)) for row in next(iter(sheets.values()), [])]


def given_rows(source: Any) -> Iterator[list[str]]:
    """Also the rows of a data frame, a dictionary, a list of dictionaries or an open file."""
    if hasattr(source, "itertuples"):
        header = [list(source.columns)] if isinstance(next(iter(source), 0), str) else []
        source = [*header, *source.itertuples(index=False)]
    keys = None
    for row in source.items() if isinstance(source, Mapping) else source:
        if isinstance(row, str):
            yield row.split("\t")
        elif isinstance(row, Mapping):
            if keys is None:
                yield list(map(_cell, keys := list(row)))
            yield [_cell(row.get(key)) for key in keys]
        else:
            yield list(map(_cell, row if isinstance(row, Iterable) else [row]))
