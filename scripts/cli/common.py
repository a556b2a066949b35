"""What all commands share.

- `Command`, `Group`: report an `InputError` in one line, and never overwrite an input.
- `encoding_option`, `json_option`, `output_option`: the usual options.
- `report_option`, `write_report`: `--report FILE.html`. Reports are imported only if it is given.
- `print_table`, `print_json`, `inform`: results on standard output, remarks on standard error.
- `words_or_file`: an argument that is either a file or the words themselves.
"""

import json
import os
import re
import sys
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

import click

from phonolearn.fst.errors import InputError
from phonolearn.fst.files import display_name, guarding_inputs
from phonolearn.fst.results import ResultTable
from phonolearn.grammars.tables import Source

_Function = TypeVar("_Function", bound=Callable[..., Any])
OUTPUT = click.Path(dir_okay=False, readable=False)
"""The type of every parameter that names a file to write."""


class Command(click.Command):
    """A command whose bad input ends in one line and exit status 2."""

    def invoke(self, ctx: click.Context) -> Any:
        written = [p.name for p in self.params if p.type is OUTPUT and p.name]
        read = [
            item
            for name, value in ctx.params.items()
            if name not in written
            for item in (value if isinstance(value, tuple) else [value])
            if isinstance(item, str) and os.path.isfile(item)  # noqa: PTH113 (words may be long)
        ]
        try:
            for output in filter(None, map(ctx.params.get, written)):
                if Path(output).exists() and any(map(Path(output).samefile, read)):
                    raise InputError("this is also an input; write to another name", output)
            with guarding_inputs():  # For the files that only other files name.
                return super().invoke(ctx)
        except InputError as error:
            raise click.ClickException(str(error)) from None


class Group(click.Group):
    """A group of `Command`s, listed in the order of their definition."""

    command_class = Command

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


encoding_option = click.option(
    "--encoding", default="utf-8", metavar="NAME", help="Of the text files, if not UTF-8."
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print a summary as JSON.")


def output_option(text: str, required: bool = False) -> Callable[[_Function], _Function]:
    """`-o FILE`, with this help text."""
    return click.option("-o", "--output", type=OUTPUT, required=required, help=text)


def _report_name(ctx: click.Context, param: click.Parameter, path: str | None) -> str | None:
    if path is not None:
        from phonolearn.scripts.reports.page import check_name

        try:
            check_name(path)
        except InputError as error:
            raise click.ClickException(str(error)) from None
    return path


report_option = click.option(
    "--report",
    type=OUTPUT,
    callback=_report_name,
    metavar="FILE.html",
    help="Write a report; as FILE.zip, with its figures and tables as files.",
)


def write_report(path: str | None, sources: Sequence[str | None], *results: object) -> None:
    """Saves the report on the results, if `--report` gave a path.

    Its subtitle names the `sources`, without their folders: a report is passed on to others.
    """
    if path:
        from phonolearn.scripts.reports import report

        names = (
            Path(source).name if os.path.isfile(source) else display_name(source)  # noqa: PTH113
            for source in filter(None, sources)
        )
        report(*results, subtitle=click.format_filename(" on ".join(names))).save(path)


def print_table(table: ResultTable) -> None:
    """Aligned for a terminal, and TSV for anything else."""
    click.echo(f"{table}\n" if sys.stdout.isatty() else table.tsv(), nl=False)


def print_json(summary: Mapping[str, object]) -> None:
    """One JSON object."""
    click.echo(json.dumps(summary, ensure_ascii=False))


def inform(text: str) -> None:
    """A remark, kept apart from the results."""
    click.echo(text, err=True)


def words_or_file(arguments: Sequence[str]) -> Source:
    """One argument is a file if it exists, is `-`, or ends as the name of a table does."""
    first = arguments[0]
    table = re.search(r"\.(txt|tsv|csv|tab|dict|xlsx?|ods)$", first, re.IGNORECASE)
    exists = os.path.exists(first) and not Path(first).is_dir()  # noqa: PTH110 (words may be long)
    return first if len(arguments) == 1 and (first == "-" or table or exists) else arguments
