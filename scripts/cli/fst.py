"""`phonolearn fst`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal

import click
import pynini

from phonolearn import fst as machines
from phonolearn.fst.errors import InputError, located
from phonolearn.fst.files import display_name
from phonolearn.fst.formats import PICTURES
from phonolearn.grammars.tables import read_table
from phonolearn.scripts.cli.common import (
    Group,
    encoding_option,
    json_option,
    output_option,
    print_json,
    print_table,
    words_or_file,
)

_HEADINGS = ("input", "word", "words", "wugs", "lemma")
_FORMATS = "Where to write: .att, .fst, .far, .fsa, .dot, .svg, .pdf or .png."


@click.group(cls=Group)
def fst() -> None:
    """Draw, convert, apply and compose machines.

    A MACHINE is a file: AT&T text (from foma, HFST or OpenFst), OpenFst or HFST binary, an
    archive (.far) or Heinz's .fsa. FILE:NAME picks one machine of several.

    Example: phonolearn fst apply rules.far:PLURAL wug
    """


def _words(words: Sequence[str], encoding: str) -> Sequence[str]:
    """The words themselves, or the first column of a file of them."""
    if isinstance(given := words_or_file(words), list | tuple):
        return given
    table = read_table(words[0], encoding, tabs_only=True, comments=False)  # `#pat#` is a word.
    return [row.cells[0] for row in table.select({"base": _HEADINGS}).rows]


@fst.command()
@click.argument("machine")
@output_option("The picture: .svg, .pdf or .png; or .dot for Graphviz source.")
@encoding_option
def draw(machine: str, output: str | None, encoding: str) -> None:
    """Draw a machine. Without -o, print Graphviz source.

    Triangles are start states, and shaded states are final.

    Example: phonolearn fst draw lhor.att -o lhor.svg
    """
    if output and Path(output).suffix.lower() not in (*PICTURES, ".dot"):
        raise InputError("this is not a picture; end the name in .svg, .pdf, .png or .dot", output)
    drawn = machines.read_machine(machine, encoding)
    if output:
        machines.write_machine(drawn, output)
    else:
        click.echo(machines.to_dot(drawn, limited=False), nl=False)


@fst.command()
@click.argument("machine")
@output_option(_FORMATS, required=True)
@click.option(
    "--alphabet",
    metavar="SYMBOLS",
    help="Keep the words made of these symbols (between spaces), and label the arcs with them.",
)
@click.option("--invert", is_flag=True, help="Swap inputs and outputs.")
@click.option("--project", type=click.Choice(["input", "output"]), help="Keep only this side.")
@click.option("--minimize", is_flag=True, help="Minimize over input:output pairs, as foma does.")
@click.option("--determinize", is_flag=True, help="Make deterministic on inputs, or say why not.")
@click.option(
    "--tokens",
    type=click.Choice(["symbol", "byte", "utf8"]),
    help="Label the arcs with a symbol table, or as pynini's byte or UTF-8 strings.",
)
@encoding_option
def convert(
    machine: str,
    output: str,
    alphabet: str | None,
    invert: bool,
    project: Literal["input", "output"] | None,
    minimize: bool,
    determinize: bool,
    tokens: Literal["symbol", "byte", "utf8"] | None,
    encoding: str,
) -> None:
    """Write a machine in another format.

    Example: phonolearn fst convert rules.far:DEVOICE -o devoice.att
    """
    result: pynini.Fst = machines.read_machine(machine, encoding)
    with located(display_name(machine)):
        result = machines.over(result, alphabet.split()) if alphabet else result
        result = result.invert() if invert else result
        result = result.project(project) if project else result
        result = machines.to_tokens(result, tokens) if tokens else result
        result = machines.minimize(result) if minimize else result
        result = machines.determinize(result) if determinize else result
    machines.write_machine(result, output)


@fst.command()
@click.argument("machine")
@click.argument("words", nargs=-1, required=True)
@click.option("--inverse", is_flag=True, help="Find the inputs that give each word.")
@click.option("--limit", default=100, show_default=True, help="The most outputs for one word.")
@json_option
@encoding_option
def apply(
    machine: str, words: tuple[str, ...], inverse: bool, limit: int, as_json: bool, encoding: str
) -> int:
    """Print each word's outputs, best first. Exit with 1 if a word has none.

    WORDS are the words themselves, or a file with one on each line. A weighted machine also
    gives each output's weight and its probability for that word.

    Example: phonolearn fst apply plurals.fst wʌɡ
    """
    if machine == "-" and words == ("-",):
        raise InputError("the machine and the words cannot both come from standard input")
    grammar = machines.read_grammar(machine, encoding)
    table = machines.apply(grammar, _words(words, encoding), inverse, limit)
    if as_json:
        print_json({"outputs": list(table)})
    else:
        print_table(table)
    return int(None in table.column("output"))


@fst.command()
@click.argument("names", metavar="MACHINE...", nargs=-1, required=True)
@output_option(_FORMATS, required=True)
@encoding_option
def compose(names: tuple[str, ...], output: str, encoding: str) -> None:
    """Compose machines: each reads what the one before it writes.

    Labels are matched by symbol, whatever tool or token type made each machine.

    Example: phonolearn fst compose plurals.fst rules.att -o grammar.fst
    """
    grammars = [machines.read_grammar(name, encoding) for name in names]
    machines.write_machine(machines.compose(*grammars), output)
