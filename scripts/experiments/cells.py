"""A cell: one point of an experiment's grid.

- `Task`: what a cell computes, whole, so that it can be sent anywhere.
- `Outcome`: what came of it; `plain`, `labels`: values as tables hold them.
- `Point`: a task with its place in the grid; `Plan`: all of an experiment's.
"""

import re
import time
import traceback
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from phonolearn.fst.errors import InputError
from phonolearn.fst.results import Cell
from phonolearn.scripts.experiments.datasets import Dataset
from phonolearn.scripts.experiments.kinds import Measured
from phonolearn.scripts.experiments.remarks import remarks_kept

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
    text = text if isinstance(value, str) else re.sub(" at 0x[0-9a-fA-F]+", "", text)
    return text.encode(errors="backslashreplace").decode()


def labels(values: Sequence[object]) -> list[Cell]:
    """Short names for the values of an axis. Any that would be alike are numbered."""
    short = [c if len(str(c)) <= 60 else f"{str(c)[:57]}..." for c in map(plain, values)]
    counts = Counter(short)
    return [name if counts[name] == 1 else f"{name} #{n}" for n, name in enumerate(short, 1)]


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
            with remarks_kept() as remarks:
                figures, tables = self.work()
            details = {
                name: [list(map(plain, row)) for row in (table.columns, *table.rows)]
                for name, table in tables.items()
            }
            figures = {
                str(name): int(value) if isinstance(value, bool | np.bool) else plain(value)
                for name, value in figures.items()
            }
        except (Exception, SystemExit) as error:
            return Outcome(self.key, error=str(plain(_described(error))))
        seconds = round(time.thread_time() - start, 4)
        said = tuple(dict.fromkeys(_SCRATCH.sub("", text) for text in remarks))
        return Outcome(self.key, figures, details, said, seconds)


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
