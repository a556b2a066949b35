"""A cell: one point of an experiment's grid.

- `Task`: what a cell computes, whole, so that it can be sent anywhere.
- `Outcome`: what came of it.
- `Point`: a task with its place in the grid; `Plan`: all of an experiment's.
"""

import logging
import re
import time
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from phonolearn.fst.errors import InputError
from phonolearn.fst.results import Cell
from phonolearn.scripts.experiments.datasets import Dataset
from phonolearn.scripts.experiments.kinds import Measured

_REMARKS: ContextVar[list[str] | None] = ContextVar("remarks", default=None)
_SCRATCH = re.compile(r"\S*phonolearn-cell-\w+[/\\]")


class Outcome(NamedTuple):
    """Plain data, as it is saved. Each of `details` is a list of rows, its header first."""

    key: str
    figures: Mapping[str, Cell] = {}
    details: Mapping[str, list[list[Cell]]] = {}
    remarks: tuple[str, ...] = ()
    seconds: float = 0.0
    error: str = ""


def plain(value: object) -> Cell:
    """A value as a table holds it. A function or class goes by its name."""
    value = value.item() if isinstance(value, np.generic) else value
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return None if np.isnan(value) else float(value)
    if value is None or type(value) is int:
        return value
    text = str(getattr(value, "__name__", value))
    return text.encode(errors="backslashreplace").decode()


def _keep_remark(record: logging.LogRecord) -> bool:
    if (remarks := _REMARKS.get()) is not None:
        remarks.append(_SCRATCH.sub("", record.getMessage()))
    return remarks is None


@contextmanager
def _remarks_kept() -> Iterator[list[str]]:
    """A cluster's worker may run several cells at once, each in its own thread."""
    logging.getLogger("phonolearn").addFilter(_keep_remark)
    remarks: list[str] = []
    token = _REMARKS.set(remarks)
    try:
        yield remarks
    finally:
        _REMARKS.reset(token)


def _described(error: BaseException) -> str:
    if isinstance(error, InputError):
        return _SCRATCH.sub("", str(error))
    place = traceback.extract_tb(error.__traceback__)[-1]
    return " ".join(f"{type(error).__name__}: {error} (in {place.name})".split())


@dataclass(frozen=True)
class Task:
    """`key` is a hash of all that the outcome depends on."""

    key: str
    work: Callable[[], Measured]

    def run(self) -> Outcome:
        """Never raises: a failure is an outcome."""
        start = time.thread_time()
        try:
            with _remarks_kept() as remarks:
                figures, tables = self.work()
            details = {
                name: [list(map(plain, row)) for row in (table.columns, *table.rows)]
                for name, table in tables.items()
            }
            figures = {str(name): plain(value) for name, value in figures.items()}
        except (Exception, SystemExit) as error:
            return Outcome(self.key, error=str(plain(_described(error))))
        seconds = round(time.thread_time() - start, 4)
        return Outcome(self.key, figures, details, tuple(dict.fromkeys(remarks)), seconds)


class Point(NamedTuple):
    """`factors` are the columns that say which cell this is."""

    factors: dict[str, Cell]
    task: Task
    dataset: Dataset | None = None


@dataclass(frozen=True)
class Plan:
    """A checked experiment.

    `settings` names the factors that belong to a learner, `modules` the user's own that its
    functions need, and `read` every file that it reads. `quick` cells take milliseconds.
    """

    kind: str
    title: str
    points: list[Point]
    spec: dict[str, Any]
    settings: tuple[str, ...] = ()
    modules: frozenset[str] = frozenset()
    read: list[str] = field(default_factory=list)
    quick: bool = False
