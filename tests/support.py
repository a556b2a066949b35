"""What the tests share: the public data, and the command line run in this process."""

import contextlib
import csv
import io
import logging
import os
from pathlib import Path
from typing import NamedTuple

import pytest

from phonolearn.scripts.cli.main import run

ROOT = Path(__file__).resolve().parent.parent
DATA = Path(os.environ.get("PHONOLEARN_TEST_DATA", ROOT.parent / "shared" / "data"))


def data(name):
    """The path of a public data file. Skips the test where it is absent."""
    path = DATA / name
    if not path.exists():
        pytest.skip(
            f"the public data is absent: set PHONOLEARN_TEST_DATA to a folder with {name}",
            allow_module_level=True,
        )
    return path


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def rows(self):
        """Standard output as a table."""
        return list(csv.DictReader(io.StringIO(self.out), delimiter="\t"))


def command(*arguments):
    """Runs `phonolearn ARGUMENTS`. Remarks are part of `err`, as in a terminal."""
    out, err = io.StringIO(), io.StringIO()
    handler = logging.StreamHandler(err)
    logging.getLogger("phonolearn").addHandler(handler)
    try:
        with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
            status = run(list(map(str, arguments)))
    finally:
        logging.getLogger("phonolearn").removeHandler(handler)
    return Outcome(status, out.getvalue(), err.getvalue())


def refusal(*arguments):
    """The one line with which the command refuses its input."""
    outcome = command(*arguments)
    assert (outcome.status, outcome.out) == (2, "")
    assert outcome.err.count("\n") == 1
    return outcome.err
