"""Taking values out of a spec, so that every mistake is reported with its key.

- `Field`: the type, default and further check of one key.
- `Section`: a table of the spec.
- `within`, `among`: common checks.
"""

import math
import os
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from phonolearn.fst.errors import InputError, LimitError, suggestion

MAX_CELLS = 200_000
REQUIRED: Any = object()
"""The default of a key that must be given."""

_TYPES = {bool: "true or false", int: "a whole number", float: "a number", str: "text in quotes"}


class Field(NamedTuple):
    """`check` raises `InputError` for a value of the right type that cannot be used."""

    type: type
    default: Any = None
    check: Callable[[Any], object] | None = None


def within(low: float, high: float, ends: bool = True) -> Callable[[float], None]:
    """The check that a number is from `low` to `high`; without `ends`, strictly between."""

    def check(number: float) -> None:
        if not (low <= number <= high if ends else low < number < high):
            wanted = f"from {low:,} to {high:,}" if ends else f"between {low} and {high}"
            raise InputError(f"{_brief(number)} is out of range; give a number {wanted}")

    return check


def among(names: Collection[str]) -> Callable[[str], None]:
    """The check that a name is one of these."""

    def check(name: str) -> None:
        if name not in names:
            raise InputError(f"there is no {_brief(name)}; {suggestion(name, names)}")

    return check


def check_size(count: int) -> None:
    """Raises `LimitError` for a grid of too many cells."""
    if count > MAX_CELLS:
        raise LimitError(f"this makes over {MAX_CELLS:,} cells; divide the experiment")


def _brief(value: object) -> str:
    text = repr(value)
    return text if len(text) <= 60 else f"{text[:57]}..."


def is_list(value: object) -> bool:
    """Whether a value is several values, as TOML or Python would give them."""
    return isinstance(value, list | tuple | range | np.ndarray)


def _typed(value: Any, field: Field) -> Any:
    value = value.item() if isinstance(value, np.generic) else value
    if field.type is str and isinstance(value, os.PathLike):
        value = os.fspath(value)
    if field.type is float and type(value) is int and abs(value) < 1e100:
        value = float(value)
    is_endless = isinstance(value, float) and not math.isfinite(value)
    if field.type is not object and (type(value) is not field.type or is_endless):
        raise InputError(f"{_brief(value)} will not do; give {_TYPES[field.type]}")
    if field.type is str and "\0" in value:
        raise InputError("this is not text; remove its null character")
    if field.check:
        field.check(value)
    return value


@dataclass(frozen=True)
class Section:
    """A table, and the dotted key at which it stands."""

    table: Mapping[str, Any]
    path: str = ""

    def name(self, key: str) -> str:
        """A key in full."""
        return ".".join(filter(None, (self.path, key if key.isprintable() else repr(key))))

    @contextmanager
    def at(self, key: str = "") -> Iterator[None]:
        """Names this key in any error that is raised inside."""
        try:
            yield
        except InputError as error:
            cause = " ".join(str(error).split()).replace(
                "with --encoding", "with the key `encoding`"
            )
            raise type(error)(f"{self.name(key)}: {cause}") from None

    def only(self, known: Collection[str]) -> None:
        """Refuses every other key."""
        for key in map(str, self.table):
            if key not in known:
                with self.at(key):
                    raise InputError(f"there is no such key here; {suggestion(key, known)}")

    def one(self, key: str, field: Field) -> Any:
        """The key's value, or its default."""
        with self.at(key):
            if key in self.table:
                return _typed(self.table[key], field)
            if field.default is REQUIRED:
                raise InputError(f"this key is missing; add it, with {_TYPES[field.type]}")
        return field.default

    def many(self, key: str, field: Field) -> list[Any]:
        """The values of an axis of the grid: those in a list, or else just one."""
        if not is_list(given := self.table.get(key)):
            return [self.one(key, field)]
        assert given is not None
        with self.at(key):
            check_size(len(given[: MAX_CELLS + 1]))
            values = [_typed(value, field) for value in given]
            if not values:
                raise InputError("this list is empty; give at least one value")
            if field.type is not object and len(set(values)) < len(values):
                raise InputError("this list has a value twice; remove one")
        return values

    def named(self, key: str) -> Iterator[tuple[str, Any, "Section"]]:
        """Each entry of a table or list, as its name, its value and its place.

        An entry of a list is its own name, or a function with one. A place's table is empty unless
        the value is one.
        """
        given = self.table[key]
        if not isinstance(given, Mapping):
            values = list(given) if is_list(given) else [given]
            names = [getattr(v, "__name__", v) if callable(v) else v for v in values]
            checked = Section({key: names}, self.path).many(key, Field(str))
            for name, value in zip(checked, values, strict=True):
                yield name, value if callable(value) else name, Section({}, self.name(key))
            return
        if not given:
            with self.at(key):
                raise InputError("this table is empty; give at least one entry")
        for name, value in given.items():
            path = Section({}, self.name(key)).name(str(name))
            yield str(name), value, Section(value if isinstance(value, Mapping) else {}, path)
