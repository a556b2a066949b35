"""The `phonolearn ot` commands that learn, `rank` and `fit`, and what the others share."""

from collections.abc import Sequence
from pathlib import Path

import click

from phonolearn.fst.errors import InputError, located, suggestion
from phonolearn.fst.files import display_name
from phonolearn.grammars import ot as theory
from phonolearn.grammars import stress
from phonolearn.learners import ot as learning
from phonolearn.learners.ot.weights import SIGMA
from phonolearn.scripts.cli.common import (
    Command,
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

segments_option = click.option(
    "--segments",
    metavar='"a b c"|MODEL.json',
    help="Replace the system's segments or syllable weights; or take a sublexical model's.",
)


def file_tableaux(
    source: str, inputs: Sequence[str], encoding: str, *unused: object
) -> list[theory.Tableau]:
    """The file's tableaux for these inputs, or all. `unused` are options that need a GEN."""
    if any(unused):
        raise InputError("tableaux have no GEN; drop --segments, --candidate and --max-length")
    tableaux = theory.read_tableaux(source, encoding)
    known = [tableau.input for tableau in tableaux]
    for word in inputs:
        if word not in known:
            raise InputError(f"there is no tableau for {word!r}; {suggestion(word, known)}", source)
    return [tableau for tableau in tableaux if tableau.input in (inputs or known)]


def _data_tableaux(source: str, segments: str | None, encoding: str) -> list[theory.Tableau]:
    if theory.is_system(source, encoding):
        theory.system(source, segments, encoding)
        raise InputError(f"give DATA after the system {source}: a file of inputs and outputs")
    return file_tableaux(source, (), encoding, segments)


def _data_system(source: str, segments: str | None, encoding: str) -> theory.OTSystem:
    if not theory.is_system(source, encoding) and Path(source).is_file():
        raise InputError("tableaux hold their own frequencies; give no DATA after them", source)
    return theory.system(source, segments, encoding)


@click.command(cls=Command)
@click.argument("source", metavar="SYSTEM|TABLEAUX")
@click.argument("data", required=False)
@segments_option
@output_option("Draw the Hasse diagram: .svg, .pdf, .png or .dot.")
@report_option
@json_option
@encoding_option
def rank(
    source: str,
    data: str | None,
    segments: str | None,
    output: str | None,
    report: str | None,
    as_json: bool,
    encoding: str,
) -> int:
    """Find a ranking, or show why there is none and exit with 1.

    DATA has rows of input and output. For a stress system it may also be a list of stressed
    words, or any stress GRAMMAR. The first line printed is a total order, for --ranking.

    Example: phonolearn ot rank bakovic lhor -o hasse.svg
    """
    system = None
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
    write_report(report, [source, data], result, system)
    if as_json:
        print_json(result.summary())
    else:
        click.echo(repr(result))
    return int(not result)


def _is_grammar(data: str) -> bool:
    machine = Path(data).suffix.lower() in (".json", ".att", ".fst", ".far", ".fsa", ".spc")
    return machine or words_or_file([data]) != data


@click.command(cls=Command)
@click.argument("source", metavar="SYSTEM|TABLEAUX")
@click.argument("data", required=False)
@click.option("--mu", default=0.0, show_default=True, help="The prior's mean, for every weight.")
@click.option("--sigma", default=SIGMA, show_default=True, help="Its standard deviation.")
@click.option("--predictions", is_flag=True, help="Print each output's probability instead.")
@segments_option
@report_option
@json_option
@encoding_option
def fit(
    source: str,
    data: str | None,
    mu: float,
    sigma: float,
    predictions: bool,
    segments: str | None,
    report: str | None,
    as_json: bool,
    encoding: str,
) -> None:
    """Fit MaxEnt weights to frequencies. A weight is a penalty, 0 or more.

    DATA has rows of input, output and frequency; for stress, of word and frequency.

    Example: phonolearn ot fit tableaux.txt --sigma 10
    """
    system = None
    if data is None:
        result = learning.fit_tableaux(_data_tableaux(source, segments, encoding), mu, sigma)
    else:
        system = _data_system(source, segments, encoding)
        result = learning.fit(system, data, mu, sigma, encoding)
    write_report(report, [source, data], result, system)
    if as_json:
        print_json(result.summary())
    else:
        inform(f"Log likelihood: {result.log_likelihood:z.4f}.")
        if sigma == SIGMA and set(result.predictions.column("observed")) <= {0, 1, None}:
            inform("Nothing varies, so weights may grow without bound; --sigma reins them in.")
        print_table(result.predictions if predictions else result.table())
