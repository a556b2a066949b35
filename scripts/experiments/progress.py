"""`progress_bar`: how far an experiment has got, in a terminal or a notebook."""

import html
import itertools
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

Advance = Callable[[int], None]
_PER_SECOND = 4


def _failures(count: int) -> str:
    return f"{count} failed" * bool(count)


@contextmanager
def _in_terminal(title: str, total: int, done: int) -> Iterator[Advance]:
    from rich import progress
    from rich.console import Console

    columns = (
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeRemainingColumn(),
        progress.TextColumn("{task.fields[failed]}", "red"),
    )
    with progress.Progress(
        *columns, console=Console(stderr=True), transient=True, refresh_per_second=_PER_SECOND
    ) as bar:
        task = bar.add_task(title[:40], total=total, completed=done, failed="")
        yield lambda failed: bar.update(task, advance=1, failed=_failures(failed))


@contextmanager
def _in_notebook(title: str, total: int, done: int) -> Iterator[Advance]:
    """Plain HTML, since rich's bar needs ipywidgets."""
    counts, due = itertools.count(done + 1), 0.0

    def bar(count: int, failed: int) -> dict[str, str]:
        meter = f'<progress value="{count}" max="{total}"></progress>'
        return {"text/html": f"{html.escape(title)} {meter} {count}/{total} {_failures(failed)}"}

    def advance(failed: int) -> None:
        nonlocal due
        count = next(counts)
        if time.monotonic() >= due:
            shown.update(bar(count, failed), raw=True)
            due = time.monotonic() + 1 / _PER_SECOND

    shown = sys.modules["IPython.display"].display(bar(done, 0), raw=True, display_id=True)
    try:
        yield advance
    finally:
        shown.update({"text/html": ""}, raw=True)


def progress_bar(title: str, total: int, done: int) -> AbstractContextManager[Advance]:
    """It gives a function to call after each cell, with the number that have failed."""
    shell = sys.modules["IPython"].get_ipython() if "IPython.display" in sys.modules else None
    if hasattr(shell, "kernel"):
        return _in_notebook(title, total, done)
    if sys.stderr.isatty():
        return _in_terminal(title, total, done)
    return nullcontext(lambda failed: None)
