"""What all commands share.

- `Command`, `Group`: report an `InputError` in one line, and never overwrite an input.
- `check_format`: refuses an output's extension before the work.
- `encoding_option`, `json_option`, `output_option`: the usual options.
- `report_option`, `write_report`: `--report FILE.html`. Reports are imported only if it is given.
- `print_table`, `print_json`, `inform`: results on standard output, remarks on standard error.
- `as_utf8`: a word on the command line, in any locale.
- `words_or_file`: an argument that is either a file or the words themselves.
"""

import difflib
import json
import os
import re
import sys
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

import click

from phonolearn.fst.errors import InputError, remark
from phonolearn.fst.files import display_name, guarding_inputs
from phonolearn.fst.results import ResultTable
from phonolearn.grammars.tables import Source

_Function = TypeVar("_Function", bound=Callable[..., Any])
OUTPUT = click.Path(dir_okay=False, readable=False)
"""The type of every parameter that names a file to write."""


def _check_outputs(outputs: list[str], inputs: list[str]) -> None:
    """Before the work, and not after it."""
    places = [os.path.realpath(output) for output in outputs]
    for output, place in zip(outputs, places, strict=True):
        exists, folder = os.path.exists(output), os.path.dirname(place)  # noqa: PTH110, PTH120
        if output == "-":
            raise InputError("a file is written by its name; give one in place of -")
        if exists and any(map(Path(output).samefile, inputs)):
            raise InputError("this is also an input; write to another name", output)
        if places.count(place) > 1:
            raise InputError("two results would go here; give each its own name", output)
        if not exists and not os.access(folder, os.W_OK):
            raise InputError("cannot write it (no such folder, or locked); check the path", output)


def check_format(output: str | None, *extensions: str) -> None:
    """Refuses a name that ends in none of these, before the work is done."""
    if output and Path(output).suffix.lower() not in extensions:
        ends = ", ".join(filter(None, extensions))
        raise InputError(f"the name does not say which format to write; end it in {ends}", output)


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
            _check_outputs(list(filter(None, map(ctx.params.get, written))), read)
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
    sys.stdout.writelines([f"{table}\n"] if sys.stdout.isatty() else table.tsv_blocks())
    sys.stdout.flush()


def print_json(summary: Mapping[str, object]) -> None:
    """One JSON object."""
    click.echo(json.dumps(summary, ensure_ascii=False))


def inform(text: str) -> None:
    """A remark, kept apart from the results."""
    click.echo(text, err=True)


def _is_table_name(text: str) -> bool:
    """Whether it ends as a table's name does, or nearly: `wugs.tvs`, but not `ki.tab`."""
    if re.search(r"\.(txt|tsv|csv|dict|xlsx?|ods)$", text, re.IGNORECASE):
        return True
    ending = re.fullmatch(r"[!-~]{3,200}\.([cstvx]{2,4})", text)
    return bool(ending and difflib.get_close_matches(ending[1], ["txt", "tsv", "csv"]))


def as_utf8(word: str) -> str:
    """The word, also if the locale could not decode it."""
    try:
        return word.encode(errors="surrogateescape").decode()
    except UnicodeError:
        raise InputError(
            f"{word!a} is not UTF-8; put the words in a file, with --encoding"
        ) from None


def words_or_file(arguments: Sequence[str]) -> Source:
    """One argument is a file if it exists, is `-`, or ends as the name of a table does."""
    first = arguments[0]
    if len(arguments) > 1:
        if named := next(filter(_is_table_name, arguments), None):
            raise InputError("this names a file; give one file, or else only words", named)
    elif os.path.exists(first) and not Path(first).is_dir():  # noqa: PTH110 (words may be long)
        if first.isalpha():
            remark(f"{first} is read as a file; ./{first} says so, and '{first} ' is the word")
        return first
    elif first == "-" or _is_table_name(first):
        return first
    elif first.isalpha() and len(first) < 50 and (like := next(Path().glob(f"{first}.*"), None)):
        remark(f"{first} is taken as a word; the file is {like}")
    return list(map(as_utf8, arguments))
