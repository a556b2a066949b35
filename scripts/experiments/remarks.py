"""`remarks_kept`: collects what the library tells the user, instead of printing it."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_REMARKS: ContextVar[list[str] | None] = ContextVar("remarks", default=None)


def _keep(record: logging.LogRecord) -> bool:
    if (remarks := _REMARKS.get()) is not None:
        remarks.append(record.getMessage())
    return remarks is None


@contextmanager
def remarks_kept() -> Iterator[list[str]]:
    """Those of this thread alone: a cluster's worker may run several cells at once."""
    logging.getLogger("phonolearn").addFilter(_keep)
    remarks: list[str] = []
    token = _REMARKS.set(remarks)
    try:
        yield remarks
    finally:
        _REMARKS.reset(token)
