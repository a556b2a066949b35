"""`phonolearn ot`."""

import sys
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import replace

import click

from phonolearn.fst.building import arc_count
from phonolearn.fst.errors import InputError, located, suggestion
from phonolearn.fst.files import display_name, read_text
from phonolearn.fst.formats import write_machine
from phonolearn.fst.results import ResultTable
from phonolearn.grammars import ot as theory
from phonolearn.grammars import stress
from phonolearn.grammars.ot.tableaux import joined
from phonolearn.grammars.tables import read_table
from phonolearn.scripts.cli.common import (
    Group,
    encoding_option,
    inform,
    json_option,
    output_option,
    print_json,
    print_table,
    report_option,
    words_or_file,
    write_report,
)
from phonolearn.scripts.cli.ot_learning import file_tableaux, fit, rank, segments_option

ranking_option = click.option("--ranking", metavar='"A >> B"', help="Others play no part.")
otsoft_option = output_option("Also save the tableaux, as OTSoft reads them.")
length_type = click.IntRange(min=1)


@click.group(cls=Group)
def ot() -> None:
    """Evaluate, rank and compile Optimality Theory grammars.

    A SYSTEM is GEN with its constraints: a built-in name (see `ot systems`) or a .ot file.
    TABLEAUX is a file in OTSoft's layout.

    Example: phonolearn ot eval walker "L H H" --ranking "LightR >> PkL"
    """


def _words(system: theory.OTSystem, arguments: Sequence[str], encoding: str) -> list[str]:
    source = words_or_file(arguments) if arguments else []
    table = read_table(source, encoding)
    rows = table.select({"input": ("inputs", "word", "words")}).rows
    if not rows:
        raise table.error("there is no input; give at least one")
    for row in rows:
        with located(table.name, row.line) if isinstance(source, str) else nullcontext():
            system.encode(row.cells[0])
    return [row.cells[0] for row in rows]


def _print(
    tableaux: Sequence[theory.Tableau], output: str | None, as_json: bool, drawn: bool
) -> None:
    if output:
        theory.write_tableaux(tableaux, output)
    if as_json:
        print_json({"tableaux": [tableau.summary() for tableau in tableaux]})
    elif drawn or sys.stdout.isatty():
        click.echo("\n\n".join(map(repr, tableaux)))
    else:
        print_table(joined(tableaux))


drawn_option = click.option("--drawn", is_flag=True, help="As on paper, even into a pipe.")


@ot.command()
@click.argument("name", required=False)
def systems(name: str | None) -> None:
    """List the built-in systems, or print one's file, to copy and edit.

    Example: phonolearn ot systems devoicing > mine.ot
    """
    files = theory.built_in()
    if name is None:
        firsts = (read_text(path).split("\n")[0].removeprefix("# ") for path in files.values())
        print_table(ResultTable(("system", "description"), list(zip(files, firsts, strict=True))))
    elif name in files:
        click.echo(read_text(files[name]), nl=False)
    else:
        raise InputError(f"there is no system {name!r}; {suggestion(name, files)}")


@ot.command("eval")
@click.argument("source", metavar="SYSTEM|TABLEAUX")
@click.argument("inputs", nargs=-1)
@ranking_option
@click.option("--candidate", "rivals", multiple=True, metavar="OUTPUT", help="Show this one too.")
@click.option("--winners", is_flag=True, help="Print only inputs and their optimal outputs.")
@segments_option
@otsoft_option
@drawn_option
@report_option
@json_option
@encoding_option
def evaluate(
    source: str,
    inputs: tuple[str, ...],
    ranking: str | None,
    rivals: tuple[str, ...],
    winners: bool,
    segments: str | None,
    output: str | None,
    drawn: bool,
    report: str | None,
    as_json: bool,
    encoding: str,
) -> None:
    """Find the optimal candidates for some inputs, or a file of them.

    The tableau has every winner, and for each constraint the best candidate that it rules out.

    Example: phonolearn ot eval walker "L H H" --ranking "LightR >> PkL"
    """
    grammar = None
    if theory.is_system(source, encoding):
        grammar = theory.system(source, segments, encoding).ranked(ranking)
        words = _words(grammar.system, inputs or grammar.system.examples, encoding)
        if winners and not (output or as_json):
            pairs = [(word, optimal) for word in words for optimal in grammar.apply(word)]
            table = ResultTable(("input", "output"), pairs)
            write_report(report, [source], grammar, table)
            return print_table(table)
        tableaux = [grammar.evaluate(word, rivals) for word in words]
    else:
        tableaux = file_tableaux(source, inputs, encoding, segments, rivals)
        if ranking is None:
            raise InputError('give a ranking, as in --ranking "A >> B"; `ot rank` finds one')
        tableaux = [tableau.ranked(ranking) for tableau in tableaux]
    if winners:
        tableaux = [replace(each, candidates=tuple(each.winners)) for each in tableaux]
    write_report(report, [source], tableaux, grammar)
    return _print(tableaux, output, as_json, drawn)


@ot.command()
@click.argument("source", metavar="SYSTEM|TABLEAUX")
@click.argument("inputs", nargs=-1)
@ranking_option
@segments_option
@otsoft_option
@drawn_option
@report_option
@json_option
@encoding_option
def contenders(
    source: str,
    inputs: tuple[str, ...],
    ranking: str | None,
    segments: str | None,
    output: str | None,
    drawn: bool,
    report: str | None,
    as_json: bool,
    encoding: str,
) -> None:
    """List the candidates that can win, each with the ranking that it needs.

    Candidates that always tie share a row. --ranking selects constraints and marks its winner.

    Example: phonolearn ot contenders cv CVC
    """
    system = None
    if theory.is_system(source, encoding):
        system = theory.system(source, segments, encoding)
        words = _words(system, inputs or system.examples, encoding)
        found = [system.contenders(word, ranking) for word in words]
    else:
        tableaux = file_tableaux(source, inputs, encoding, segments)
        found = [(t if ranking is None else t.ranked(ranking)).contenders() for t in tableaux]
    write_report(report, [source], found, system)
    _print(found, output, as_json, drawn)


@ot.command("compile")
@click.argument("source", metavar="SYSTEM")
@ranking_option
@click.option("--range", "outputs", is_flag=True, help="The acceptor of the optimal outputs.")
@click.option("--max-length", type=length_type, metavar="N", help="Only inputs up to this long.")
@segments_option
@output_option("A machine (.att, .fst, .far), a picture, or with --range a stress .json.", True)
@report_option
@json_option
@encoding_option
def compile_(
    source: str,
    ranking: str | None,
    outputs: bool,
    max_length: int | None,
    segments: str | None,
    output: str,
    report: str | None,
    as_json: bool,
    encoding: str,
) -> None:
    """Compile a ranking to one transducer, certified exact or refused with a witness.

    The range of a stress system is a GRAMMAR for every `stress` command.

    Example: phonolearn ot compile walker --ranking "LightR >> PkL" --range -o lhor.att
    """
    if not theory.is_system(source, encoding):
        raise InputError("tableaux have no GEN to compile; give a system", display_name(source))
    grammar = theory.system(source, segments, encoding).ranked(ranking)
    fst = grammar.range(max_length) if outputs else grammar.compile(max_length)
    if outputs and grammar.system.gen.stress:
        stress.StressGrammar(fst).save(output)
    else:
        write_machine(fst, output)
    write_report(report, [source], grammar, fst)
    states, arcs = fst.num_states(), arc_count(fst)
    if as_json:
        print_json(
            {"ranking": str(grammar), "states": states, "arcs": arcs, "max_length": max_length}
        )
    else:
        scope = f"inputs of up to {max_length} symbols" if max_length else "every input"
        inform(f"{states:,} states and {arcs:,} arcs, certified exact for {scope}.")


@ot.command()
@click.argument("source", metavar="SYSTEM|TABLEAUX")
@click.argument("inputs", nargs=-1)
@click.option("--max-length", type=length_type, metavar="N", help="All inputs up to this long.")
@segments_option
@otsoft_option
@report_option
@json_option
@encoding_option
def typology(
    source: str,
    inputs: tuple[str, ...],
    max_length: int | None,
    segments: str | None,
    output: str | None,
    report: str | None,
    as_json: bool,
    encoding: str,
) -> None:
    """List the languages that all the rankings give, one in each row.

    Without inputs or a length, use the system's own inputs, or else about 100 of the shortest.

    Example: phonolearn ot typology gordon --max-length 8
    """
    system = None
    if theory.is_system(source, encoding):
        system = theory.system(source, segments, encoding)
        words = _words(system, inputs, encoding) if inputs else None
        tableaux = system.tableaux(words, max_length)
    else:
        tableaux = file_tableaux(source, inputs, encoding, segments, max_length)
    languages = theory.typology(tableaux, system.last if system else ())
    if output:
        theory.write_tableaux(tableaux, output)
    write_report(report, [source], languages, tableaux, system)
    if as_json:
        print_json(languages.summary())
    else:
        inform(f"{len(languages):,} languages over {len(tableaux):,} inputs.")
        click.echo(f"{languages}\n" if sys.stdout.isatty() else languages.table().tsv(), nl=False)


ot.add_command(rank)
ot.add_command(fit)
