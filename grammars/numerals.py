"""Numbers as people type them.

- `is_number`, `parse_number`: one number.
- `parse_column`: a column of them, whose other cells show what `1,250` means.
"""

import math
import re
import unicodedata
from collections.abc import Sequence

from phonolearn.fst.errors import InputError, located

MISSING = ("", "na", "n/a", "nan", "#n/a", "null", "-", ".")
"""Cells that stand for no number, in lower case."""
_THOUSANDS = r"[1-9]\d{0,2}(?:[,.]\d{3})"
_GROUPED = re.compile(r"[1-9]\d{0,2}([ ,.'’])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d+)?")


def is_number(text: str) -> bool:
    """Whether the cell is meant as a number, however ambiguous."""
    plain = re.fullmatch(r"[-+−]?[.,]?\d[\d.,]*(?:e[-+]?\d+)? ?%?", text, re.IGNORECASE)
    return bool(plain or _GROUPED.fullmatch(text))


def parse_number(text: str, what: str) -> float:
    """A finite number, with a decimal point or comma.

    >>> [parse_number(text, "weight") for text in ("0,5", "−2", "12 000", "1,234.5", "5%")]
    [0.5, -2.0, 12000.0, 1234.5, 0.05]
    """
    digits = unicodedata.normalize("NFKC", text).removesuffix("%").strip()
    if re.fullmatch(_THOUSANDS, digits):
        if "," in digits:
            raise _ambiguous(digits, what)
    elif grouped := _GROUPED.fullmatch(digits):
        digits = digits.replace(grouped[1], "")
    try:
        number = float(digits.replace(",", ".").replace("−", "-"))
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise InputError(f"the {what} {text[:40]!r} is not a number; correct it")
    return number / 100 if text.endswith("%") else number


def _ambiguous(text: str, what: str) -> InputError:
    whole, rest = re.split("[.,]", text)
    fraction = rest[:-1] if rest.endswith("0") else f"{rest}0"
    return InputError(
        f"the {what} {text!r} is ambiguous; write {whole}{rest} or {whole}.{fraction}"
    )


def parse_column(
    cells: Sequence[str], what: str, file: str, lines: Sequence[int], missing: float = 1.0
) -> list[float]:
    """The numbers in cells that stand on these `lines`.

    >>> [parse_column([n, "1,250"], "weight", "f", [1, 2])[1] for n in ("0,5", "1,000,000")]
    [1.25, 1250.0]
    """
    firsts = dict(zip(reversed(cells), reversed(lines), strict=True))
    clear = [text for text in firsts if not re.fullmatch(_THOUSANDS, text)]
    grouping = {found[1] for found in map(_GROUPED.fullmatch, clear) if found}
    decimal = {mark for text in clear for mark in re.findall(r"([.,])\d+$", text)} - grouping
    has_counts = any(re.fullmatch(r"\d{2,3}", text) for text in clear)
    numbers = {}
    for text in sorted(firsts, key=firsts.__getitem__):
        with located(file, firsts[text]):
            digits = text
            if re.fullmatch(_THOUSANDS, text):
                if grouping or decimal:
                    is_point = text[-4] in decimal or (not decimal and text[-4] not in grouping)
                    digits = text.replace(text[-4], "." if is_point else "")
                elif has_counts:
                    raise _ambiguous(text, what)
            numbers[text] = missing if text.casefold() in MISSING else parse_number(digits, what)
    return [numbers[text] for text in cells]
