"""`phonolearn stress`, and its commands that take grammars."""

import sys

import click

from phonolearn.fst.counting import up_to
from phonolearn.fst.formats import write_machine
from phonolearn.grammars.stress import pattern, sampling
from phonolearn.grammars.stress.catalogue import catalogue_table
from phonolearn.learners.stress import analysis
from phonolearn.learners.stress.convergence import convergence_table
from phonolearn.learners.stress.neighborhood import parse_neighborhood
from phonolearn.scripts.cli.common import (
    Group,
    encoding_option,
    json_option,
    output_option,
    print_json,
    print_table,
    report_option,
    write_report,
)
from phonolearn.scripts.cli.stress_words import assign, check, learn

neighborhood_option = click.option(
    "--neighborhood",
    default="1,1",
    show_default=True,
    metavar="J,K",
    help="The longest incoming and outgoing paths that tell states apart.",
)


@click.group(cls=Group)
def stress() -> None:
    """Learn, compare and apply stress patterns.

    Syllables are L H S X Y from lightest to heaviest, with ' after for primary stress and ` for
    secondary. A GRAMMAR is a name that `stress patterns` lists, a description such as
    "12..89/1L; secondary H", a .spc file that holds one, a saved model or a machine file.

    Example: phonolearn stress converge kwakwala
    """


for command in (learn, check, assign):
    stress.add_command(command)


@stress.command()
@click.argument("words", nargs=-1, metavar="[GROUP|NAME]...")
@json_option
def patterns(words: tuple[str, ...], as_json: bool) -> None:
    """List the catalogue of stress patterns.

    The groups are unbounded (the paper's 22), typology (Heinz's 109), described and controls.
    Any other word is looked for in the names.

    Example: phonolearn stress patterns arabic
    """
    table = catalogue_table(words)
    if as_json:
        print_json({"patterns": list(table)})
        return
    if not sys.stdout.isatty():
        print_table(table)
        return
    for row in table:  # Descriptions and notes are too wide for aligned columns.
        aliases = f" ({row['aliases']})" if row["aliases"] else ""
        click.echo(f"{click.style(row['pattern'], bold=True)}{aliases}:  {row['description']}")
        if row["note"]:
            indent = " " * 4
            click.echo(click.wrap_text(str(row["note"]), 80, indent, indent))


@stress.command()
@click.argument("grammar")
@click.option("--max-syllables", type=int, required=True, metavar="N", help="The longest words.")
@click.option("--words", type=int, metavar="K", help="Draw K tokens instead of listing all words.")
@click.option("--noise", default=0.0, metavar="P", help="The chance of a misplaced main stress.")
@click.option("--seed", default=0, show_default=True, metavar="S", help="Of the random draws.")
@encoding_option
def sample(
    grammar: str, max_syllables: int, words: int | None, noise: float, seed: int, encoding: str
) -> None:
    """Print a grammar's words, one on each line.

    Example: phonolearn stress sample kwakwala --max-syllables 9 --words 300 --noise 0.05
    """
    drawn = sampling.sample(pattern(grammar, encoding), max_syllables, words, noise, seed)
    click.echo("\n".join(map(" ".join, drawn)))


@stress.command()
@click.argument("grammars", nargs=-1, required=True, metavar="GRAMMAR...")
@click.option(
    "--max-syllables", default=10, show_default=True, metavar="N", help="The longest words to try."
)
@neighborhood_option
@json_option
@encoding_option
def converge(
    grammars: tuple[str, ...], max_syllables: int, neighborhood: str, as_json: bool, encoding: str
) -> None:
    """Say when each published learner finds a pattern.

    A cell is the least n at which all words of 1 to n syllables give exactly the pattern, or x.
    For a GRAMMAR, give unbounded for the paper's 22 patterns, or typology for Heinz's 109.

    Example: phonolearn stress converge unbounded
    """
    table = convergence_table(grammars, max_syllables, parse_neighborhood(neighborhood), encoding)
    if as_json:
        print_json({"patterns": list(table)})
    else:
        print_table(table)


@stress.command()
@click.argument("first", metavar="GRAMMAR")
@click.argument("second", metavar="GRAMMAR")
@json_option
@encoding_option
def compare(first: str, second: str, as_json: bool, encoding: str) -> int:
    """Say whether two grammars allow the same words.

    If not, print a shortest word that only one allows, and exit with 1.

    Example: phonolearn stress compare kwakwala 12..89/1L
    """
    one, other = pattern(first, encoding), pattern(second, encoding)
    word = one.witness(other)
    taker = None if word is None else first if one.accepts(word) else second
    if as_json:
        print_json({"equivalent": word is None, "witness": word, "accepted_by": taker})
    elif word is None:
        click.echo("equivalent")
    else:
        click.echo(f"different: only {taker} accepts {word or 'the empty word'}")
    return int(word is not None)


@stress.command()
@click.argument("grammar")
@neighborhood_option
@report_option
@json_option
@encoding_option
def analyze(
    grammar: str, neighborhood: str, report: str | None, as_json: bool, encoding: str
) -> None:
    """Say whether a grammar is neighborhood-distinct, and name it.

    Prints the catalogue patterns that it equals, the states of its tail- and head-canonical
    acceptors that share a neighborhood, and the table of all neighborhoods.

    Example: phonolearn stress analyze kwakwala
    """
    result = analysis.analyze(grammar, parse_neighborhood(neighborhood), encoding)
    write_report(report, [grammar], result)
    if as_json:
        print_json(result.summary())
    elif sys.stdout.isatty():
        click.echo(repr(result))
    else:
        print_table(result.flat_table())


@stress.command()
@click.argument("grammar")
@output_option("A machine (.att, .fst, .fsa), model (.json) or picture (.svg, .pdf, .png).", True)
@click.option(
    "--machine",
    type=click.Choice(["tail", "head", "transducer"]),
    default="tail",
    show_default=True,
    help="A canonical acceptor, or the transducer from weights to stressed syllables.",
)
@click.option("--max-syllables", type=int, metavar="N", help="Keep only words of up to N.")
@encoding_option
def export(
    grammar: str, output: str, machine: str, max_syllables: int | None, encoding: str
) -> None:
    """Save or draw a grammar's machine.

    Example: phonolearn stress export kwakwala -o kwakwala.svg
    """
    chosen = pattern(grammar, encoding)
    if max_syllables is not None:
        sampling.check_length(max_syllables)
        chosen = pattern(up_to(chosen.fst, max_syllables))
    if machine == "tail":
        chosen.save(output)
    elif machine == "head":
        write_machine(analysis.head_canonical(chosen.fst).to_fst(), output)
    else:
        write_machine(chosen.transducer, output)
