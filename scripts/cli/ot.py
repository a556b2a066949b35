"""`phonolearn ot`."""

import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import click

from phonolearn.fst.errors import InputError, located, suggestion
from phonolearn.fst.files import display_name, read_text
from phonolearn.fst.formats import write_machine
from phonolearn.fst.results import ResultTable
from phonolearn.grammars import ot as theory
from phonolearn.grammars import stress
from phonolearn.grammars.tables import read_table
from phonolearn.learners import ot as learning
from phonolearn.learners.ot.weights import SIGMA
from phonolearn.scripts.cli.common import (
    Group,
    encoding_option,
    inform,
    json_option,
    output_option,
    print_json,
    print_table,
    words_or_file,
)

ranking_option = click.option("--ranking", metavar='"A >> B"', help="Others play no part.")
segments_option = click.option(
    "--segments", metavar='"a b c"', help="Replace the system's segments or syllable weights."
)
otsoft_option = output_option("Also save the tableaux, as OTSoft reads them.")
length_type = click.IntRange(min=1)


@click.group(cls=Group)
def ot() -> None:
    """Evaluate, rank and compile Optimality Theory grammars.

    A SYSTEM is GEN with its constraints: a built-in name (see `ot systems`) or a .ot file.
    TABLEAUX is a file in OTSoft's layout.

    Example: phonolearn ot eval walker "L H H" --ranking "LightR >> PkL"
    """


def _words(arguments: Sequence[str], encoding: str) -> list[str]:
    table = read_table(words_or_file(arguments) if arguments else [], encoding)
    rows = table.select({"input": ("inputs", "word", "words")}).rows
    if not rows:
        raise table.error("there is no input; give at least one")
    return [row.cells[0] for row in rows]


def _file_tableaux(
    source: str, inputs: Sequence[str], encoding: str, *unused: object
) -> list[theory.Tableau]:
    if any(unused):
        raise InputError("tableaux have no GEN; drop --segments, --candidate and --max-length")
    tableaux = theory.read_tableaux(source, encoding)
    known = [tableau.input for tableau in tableaux]
    for word in inputs:
        if word not in known:
            raise InputError(f"there is no tableau for {word!r}; {suggestion(word, known)}", source)
    return [tableau for tableau in tableaux if tableau.input in (inputs or known)]


def _report(
    tableaux: Sequence[theory.Tableau], output: str | None, as_json: bool, drawn: bool
) -> None:
    if output:
        theory.write_tableaux(tableaux, output)
    if as_json:
        print_json({"tableaux": [tableau.summary() for tableau in tableaux]})
    elif drawn or sys.stdout.isatty():
        click.echo("\n\n".join(map(repr, tableaux)))
    else:
        tables = [tableau.table() for tableau in tableaux]
        print_table(ResultTable(tables[0].columns, [row for t in tables for row in t.rows]))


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
    as_json: bool,
    encoding: str,
) -> None:
    """Find the optimal candidates for some inputs, or a file of them.

    The tableau has every winner, and for each constraint the best candidate that it rules out.

    Example: phonolearn ot eval walker "L H H" --ranking "LightR >> PkL"
    """
    if theory.is_system(source, encoding):
        grammar = theory.system(source, segments, encoding).ranked(ranking)
        words = _words(inputs or grammar.system.examples, encoding)
        if winners and not (output or as_json):
            pairs = [(word, optimal) for word in words for optimal in grammar.apply(word)]
            return print_table(ResultTable(("input", "output"), pairs))
        tableaux = [grammar.evaluate(word, rivals) for word in words]
    else:
        tableaux = _file_tableaux(source, inputs, encoding, segments, rivals)
        if ranking is None:
            raise InputError('give a ranking, as in --ranking "A >> B"; `ot rank` finds one')
        tableaux = [tableau.ranked(ranking) for tableau in tableaux]
    if winners:
        tableaux = [replace(each, candidates=tuple(each.winners)) for each in tableaux]
    return _report(tableaux, output, as_json, drawn)


@ot.command()
@click.argument("source", metavar="SYSTEM|TABLEAUX")
@click.argument("inputs", nargs=-1)
@ranking_option
@segments_option
@otsoft_option
@drawn_option
@json_option
@encoding_option
def contenders(
    source: str,
    inputs: tuple[str, ...],
    ranking: str | None,
    segments: str | None,
    output: str | None,
    drawn: bool,
    as_json: bool,
    encoding: str,
) -> None:
    """List the candidates that can win, each with the ranking that it needs.

    Candidates that always tie share a row. --ranking selects constraints and marks its winner.

    Example: phonolearn ot contenders cv CVC
    """
    if theory.is_system(source, encoding):
        system = theory.system(source, segments, encoding)
        found = [system.contenders(w, ranking) for w in _words(inputs or system.examples, encoding)]
    else:
        tableaux = _file_tableaux(source, inputs, encoding, segments)
        found = [(t if ranking is None else t.ranked(ranking)).contenders() for t in tableaux]
    _report(found, output, as_json, drawn)


@ot.command("compile")
@click.argument("source", metavar="SYSTEM")
@ranking_option
@click.option("--range", "outputs", is_flag=True, help="The acceptor of the optimal outputs.")
@click.option("--max-length", type=length_type, metavar="N", help="Only inputs up to this long.")
@segments_option
@output_option("A machine (.att, .fst, .far), a picture, or with --range a stress .json.", True)
@json_option
@encoding_option
def compile_(
    source: str,
    ranking: str | None,
    outputs: bool,
    max_length: int | None,
    segments: str | None,
    output: str,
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
    states, arcs = fst.num_states(), sum(map(fst.num_arcs, fst.states()))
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
@json_option
@encoding_option
def typology(
    source: str,
    inputs: tuple[str, ...],
    max_length: int | None,
    segments: str | None,
    output: str | None,
    as_json: bool,
    encoding: str,
) -> None:
    """List the languages that all the rankings give, one in each row.

    Without inputs or a length, use the system's own inputs, or else about 100 of the shortest.

    Example: phonolearn ot typology gordon --max-length 8
    """
    last: tuple[str, ...] = ()
    if theory.is_system(source, encoding):
        system = theory.system(source, segments, encoding)
        tableaux = system.tableaux(_words(inputs, encoding) if inputs else None, max_length)
        last = system.last
    else:
        tableaux = _file_tableaux(source, inputs, encoding, segments, max_length)
    languages = theory.typology(tableaux, last)
    if output:
        theory.write_tableaux(tableaux, output)
    if as_json:
        print_json(languages.summary())
    else:
        inform(f"{len(languages):,} languages over {len(tableaux):,} inputs.")
        click.echo(f"{languages}\n" if sys.stdout.isatty() else languages.table().tsv(), nl=False)


def _data_tableaux(source: str, segments: str | None, encoding: str) -> list[theory.Tableau]:
    if theory.is_system(source, encoding):
        theory.system(source, segments, encoding)
        raise InputError(f"give DATA after the system {source}: a file of inputs and outputs")
    return _file_tableaux(source, (), encoding, segments)


def _data_system(source: str, segments: str | None, encoding: str) -> theory.OTSystem:
    if not theory.is_system(source, encoding) and Path(source).is_file():
        raise InputError("tableaux hold their own frequencies; give no DATA after them", source)
    return theory.system(source, segments, encoding)


@ot.command()
@click.argument("source", metavar="SYSTEM|TABLEAUX")
@click.argument("data", required=False)
@segments_option
@output_option("Draw the Hasse diagram: .svg, .pdf, .png or .dot.")
@json_option
@encoding_option
def rank(
    source: str,
    data: str | None,
    segments: str | None,
    output: str | None,
    as_json: bool,
    encoding: str,
) -> int:
    """Find a ranking, or show why there is none and exit with 1.

    DATA has rows of input and output. For a stress system it may also be a list of stressed
    words, or any stress GRAMMAR. The first line printed is a total order, for --ranking.

    Example: phonolearn ot rank bakovic lhor -o hasse.svg
    """
    if data is None:
        tableaux = _data_tableaux(source, segments, encoding)
        with located(display_name(source)):
            result = learning.rank_tableaux(tableaux)
    elif (system := _data_system(source, segments, encoding)).gen.stress and _is_grammar(data):
        result = learning.rank_pattern(system, stress.pattern(data, encoding))
    else:
        result = learning.rank(system, data, encoding)
    if output and result.ranking:
        result.ranking.draw(output)
    if as_json:
        print_json(result.summary())
    else:
        click.echo(repr(result))
    return int(not result)


def _is_grammar(data: str) -> bool:
    machine = Path(data).suffix.lower() in (".json", ".att", ".fst", ".far", ".fsa", ".spc")
    return machine or words_or_file([data]) != data


@ot.command()
@click.argument("source", metavar="SYSTEM|TABLEAUX")
@click.argument("data", required=False)
@click.option("--mu", default=0.0, show_default=True, help="The prior's mean, for every weight.")
@click.option("--sigma", default=SIGMA, show_default=True, help="Its standard deviation.")
@click.option("--predictions", is_flag=True, help="Print each output's probability instead.")
@segments_option
@json_option
@encoding_option
def fit(
    source: str,
    data: str | None,
    mu: float,
    sigma: float,
    predictions: bool,
    segments: str | None,
    as_json: bool,
    encoding: str,
) -> None:
    """Fit MaxEnt weights to frequencies. A weight is a penalty, 0 or more.

    DATA has rows of input, output and frequency; for stress, of word and frequency.

    Example: phonolearn ot fit tableaux.txt --sigma 10
    """
    if data is None:
        result = learning.fit_tableaux(_data_tableaux(source, segments, encoding), mu, sigma)
    else:
        result = learning.fit(_data_system(source, segments, encoding), data, mu, sigma, encoding)
    if as_json:
        print_json(result.summary())
    else:
        inform(f"Log likelihood: {result.log_likelihood:.4f}.")
        if sigma == SIGMA and set(result.predictions.column("observed")) <= {0, 1, None}:
            inform("Nothing varies, so weights may grow without bound; --sigma reins them in.")
        print_table(result.predictions if predictions else result.table())
