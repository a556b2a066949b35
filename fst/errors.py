"""The errors that phonolearn raises on purpose, and the remarks that it makes.

- `InputError`: something the user gave cannot be used. Its text is one line.
- `LimitError`: the input is past a stated limit.
- `located`: adds a file and line to the errors raised inside it.
- `suggestion`: "did you mean ...?" for a misspelt name.
- `remark`: tells the user something without stopping, through the `phonolearn` logger.
"""

import difflib
import logging
from collections.abc import Iterable, Iterator
from contextlib import contextmanager


class InputError(ValueError):
    """Bad input: the cause and its remedy, with the file and line where they are known."""

    def __init__(self, cause: str, file: str | None = None, line: int | None = None) -> None:
        super().__init__(cause)
        self.cause = cause
        self.file = file
        self.line = line

    def __str__(self) -> str:
        place = ", ".join(filter(None, [self.file, f"line {self.line}" if self.line else None]))
        return f"{place}: {self.cause}" if place else self.cause


class LimitError(InputError):
    """The input is past a stated limit."""


@contextmanager
def located(file: str | None, line: int | None = None) -> Iterator[None]:
    """Gives this place to any `InputError` raised inside that does not name its own."""
    try:
        yield
    except InputError as error:
        if error.file is None:
            error.file, error.line = file, error.line or line
        raise


def suggestion(name: str, known: Iterable[str]) -> str:
    """The remedy for an unknown name: the closest known one, or else the first few.

    >>> suggestion("voise", ["nasal", "voice"])
    "did you mean 'voice'?"
    """
    names = list(known)
    if close := difflib.get_close_matches(name, names, n=1):
        return f"did you mean {close[0]!r}?"
    return "choose from " + ", ".join(names[:12]) + (", ..." if len(names) > 12 else "")


def remark(text: str) -> None:
    """Tells the user something; the command line prints it on standard error."""
    logging.getLogger("phonolearn").warning(text)
