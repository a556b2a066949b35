"""`Folder`: where an experiment keeps its finished cells, and writes its results."""

import json
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from phonolearn.fst.errors import InputError
from phonolearn.fst.files import FileName, make_folder, read_bytes, read_document, write_document
from phonolearn.scripts.experiments.cells import Outcome

FORMAT_VERSION = 1
JOURNAL, RECORD = "cells.jsonl", "experiment.json"
_TABLES = (
    *("results", "inputs", "failures", "remarks"),
    *("summary", "totals", "items", "classes", "derivatives", "sublexicons"),
)
_OUTPUTS = (
    *(f"{name}.{extension}" for name in _TABLES for extension in ("tsv", "tex")),
    *(f"{name}.{ext}" for name in ("figure", "comparison") for ext in ("svg", "pdf", "png")),
)


class Folder:
    """Making one refuses a folder in which a result would replace a file that is not ours."""

    def __init__(self, path: FileName, inputs: Collection[str] = ()) -> None:
        self.path, self._written = Path(path), set[str]()
        if (self.path / RECORD).exists():
            try:
                versions = {"experiment": FORMAT_VERSION}
                with read_document(self.path / RECORD, versions, guard=False) as record:
                    self._written = set(record["files"]) & set(_OUTPUTS)
            except InputError:
                raise InputError(
                    "this version of phonolearn did not write this; give another folder",
                    str(self.path / RECORD),
                ) from None
        else:
            self._refuse(JOURNAL, "no experiment wrote this file, and one would")
        read = {Path(name).resolve() for name in inputs}
        for name in _OUTPUTS:
            if (self.path / name).resolve() in read:
                self._refuse(name, "this is an input, and the results would")
            if name not in self._written:
                self._refuse(name, "no experiment wrote this file, and one would")
        make_folder(path)
        if not (self.path / RECORD).exists():
            self.begin_results({}, ())

    def _refuse(self, name: str, cause: str) -> None:
        if (self.path / name).exists():
            raise InputError(f"{cause} overwrite it; give another folder", str(self.path / name))

    def saved(self, keys: Collection[str]) -> dict[str, Outcome]:
        """Those of these cells that are finished. A line that was cut short counts for nothing."""
        found, journal = {}, self.path / JOURNAL
        for line in read_bytes(journal).splitlines() if journal.exists() else ():
            with suppress(ValueError, TypeError, LookupError, RecursionError):
                version, *fields = json.loads(line)
                outcome = Outcome(*fields)
                if version == FORMAT_VERSION and outcome.key in keys and len(fields) == 5:
                    found[outcome.key] = outcome
        return found

    @contextmanager
    def journal(self) -> Iterator[Callable[[Outcome], None]]:
        """A function that saves a finished cell, as one more line, before it returns."""
        path = self.path / JOURNAL

        def save(outcome: Outcome) -> None:
            with _writing(path):
                file.write(f"\n{json.dumps([FORMAT_VERSION, *outcome[:5]])}".encode())

        with _writing(path):
            file = path.open("ab", buffering=0)
        with file:
            yield save

    def begin_results(self, record: Mapping[str, Any], files: Collection[str]) -> None:
        """Removes the results of any earlier run, and records the files that will follow."""
        for name in self._written:
            with _writing(self.path / name):
                (self.path / name).unlink(missing_ok=True)
        self._written = set(files)
        body = {**record, "files": sorted(files)}
        write_document(self.path / RECORD, "experiment", FORMAT_VERSION, body)


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"cannot write it ({error.strerror}); check the disk", str(path)) from None
