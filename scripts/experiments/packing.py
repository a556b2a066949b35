"""Tasks as bytes, for another process.

- `packer`: packs tasks with the user's own functions, as they are now in this process.
- `run_packed`: the outcome of a packed task.
"""

import functools
import io
import pickle
import sys
import uuid
from collections.abc import Callable, Collection
from contextlib import ExitStack, suppress
from typing import Any

import cloudpickle

from phonolearn.fst.errors import InputError
from phonolearn.scripts.experiments.cells import Outcome, Task

_CACHED = type(functools.cache(len))


@functools.lru_cache(maxsize=1)
def _caches(run: str) -> dict[int, Any]:
    return {}


def _recached(run: str, number: int, function: Callable[..., Any], options: dict[str, Any]) -> Any:
    """A worker keeps one cache for each cached function, for as long as the run lasts."""
    return _caches(run).setdefault(number, functools.lru_cache(**options)(function))


def _dumps(task: Task, modules: Collection[str], run: str) -> bytes:
    """What belongs to `modules` goes whole. All else goes by name, for the worker to import."""

    class Pickler(cloudpickle.Pickler):  # type: ignore[misc]
        def reducer_override(self, value: Any) -> Any:
            if type(value) is _CACHED and value.__module__ in (*modules, "__main__"):
                return _recached, (run, id(value), value.__wrapped__, value.cache_parameters())
            return super().reducer_override(value)

    with ExitStack() as stack:
        for name in set(modules) & set(sys.modules) - cloudpickle.list_registry_pickle_by_value():
            cloudpickle.register_pickle_by_value(sys.modules[name])
            stack.callback(cloudpickle.unregister_pickle_by_value, sys.modules[name])
        Pickler(file := io.BytesIO()).dump(task)
    return file.getvalue()


def packer(modules: Collection[str]) -> Callable[[Task], bytes]:
    """A worker that imported the user's `modules` could get other code than was fingerprinted.

    So they travel with each task, unless they hold something that cannot be pickled.
    """
    run = uuid.uuid4().hex

    def pack(task: Task) -> bytes:
        with suppress(Exception):  # Pickling may raise anything.
            return _dumps(task, modules, run)
        try:
            return _dumps(task, (), run)
        except Exception as error:
            raise InputError(
                f"the function cannot be sent to another process ({error}); "
                "make that object inside the function, or give jobs=1"
            ) from None

    return pack


def run_packed(key: str, content: bytes) -> Outcome:
    """Never raises: a task that cannot be unpacked is a failed cell."""
    return Task(key, lambda: pickle.loads(content).work()).run()
