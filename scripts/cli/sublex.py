"""`phonolearn sublex`."""

from typing import Any

import click

from phonolearn.fst.errors import InputError
from phonolearn.fst.files import read_text
from phonolearn.fst.results import ResultTable
from phonolearn.grammars.paradigms import ParadigmModel
from phonolearn.grammars.paradigms.explain import cell_table
from phonolearn.grammars.sublexical import explain, load
from phonolearn.learners.sublexical import evaluation
from phonolearn.learners.sublexical.examples import EXAMPLES, example
from phonolearn.learners.sublexical.learn import FITS, learn_sublexicons
from phonolearn.learners.sublexical.original import OriginalFit
from phonolearn.learners.sublexical.simulation import run_simulation
from phonolearn.scripts.cli.common import (
    Group,
    as_utf8,
    check_format,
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
from phonolearn.scripts.cli.sublex_export import export
from phonolearn.scripts.cli.sublex_paradigms import show_paradigms

features_option = click.option(
    "--features",
    metavar="FILE",
    help="A feature chart, or ipa, arpabet or spelling. Without it: IPA or ARPAbet, by the words.",
)
spelling_option = click.option("--spelling", is_flag=True, help="Take each letter as a segment.")
_TABLES = {
    "sublexicons": explain.sublexicon_table,
    "weights": explain.weight_table,
    "consumed": explain.consumed_table,
    "uncovered": explain.uncovered_table,
}


def chart_source(features: str | None, spelling: bool) -> str | None:
    """What `--features` and `--spelling` ask for."""
    if features and spelling:
        raise InputError("--spelling needs no chart; give it or --features, not both")
    return "spelling" if spelling else features


@click.group(cls=Group)
def sublex() -> None:
    """Learn morphophonology from word pairs, and inflect nonce words.

    Example: phonolearn sublex learn plurals.tsv -o plurals.json
    """


@sublex.command()
@click.argument("pairs")
@features_option
@spelling_option
@click.option("--constraints", metavar="FILE", help="Use these constraints, and induce none.")
@click.option("--induce", is_flag=True, default=None, help="Induce constraints as well.")
@click.option(
    "--fit",
    type=click.Choice(FITS),
    default=FITS[0],
    show_default=True,
    help="Predict real words, predict speakers' ratings, or do as the original learner does.",
)
@click.option(
    "--min-size",
    type=click.IntRange(1),
    help="The fewest pairs in a sublexicon: by default 1, 2 from 1,000 pairs and 3 from 3,000.",
)
@click.option(
    "--factored/--no-factored",
    default=None,
    help="Learn affixes and stem changes apart, and combine them freely. Default: by the data.",
)
@click.option("--operations", metavar="FILE", help="Use these operations, as `show` prints them.")
@click.option(
    "--mutations",
    type=click.Choice(["both", "featural", "segmental"]),
    help="State a changed segment by its features, by its result, or either way (the default).",
)
@click.option(
    "--orientation",
    type=click.Choice(["auto", "product", "source"]),
    help="Whether a change names the segment that it applies to (source).",
)
@click.option("--nuclei/--no-nuclei", default=None, help="Count positions from nuclei too.")
@output_option("Save the model, as JSON.")
@report_option
@json_option
@encoding_option
def learn(
    pairs: str,
    features: str | None,
    spelling: bool,
    orientation: str | None,
    output: str | None,
    report: str | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Learn sublexicons and their grammars.

    Each row of PAIRS has a base, its derivative and an optional weight. Rows of a lemma, a form
    and UniMorph tags give one model for all cells.

    Example: phonolearn sublex learn plurals.tsv -o plurals.json
    """
    check_format(output, ".json", "")
    options |= dict.fromkeys(["delete", "mutate", "metathesize"], orientation)
    given = {name: value for name, value in options.items() if value is not None}
    model = learn_sublexicons(pairs, features=chart_source(features, spelling), **given)
    if output:
        model.save(output)
    write_report(report, [pairs], model)
    if as_json:
        print_json(model.summary())
    elif isinstance(model, ParadigmModel):
        print_table(cell_table(model))
    else:
        print_table(explain.sublexicon_table(model))
    if not isinstance(model, ParadigmModel) and (count := len(model.uncovered)):
        inform(
            f"{count:,} of {model.pairs:,} pairs are in no productive sublexicon; "
            "`sublex show --table uncovered` lists them."
        )


@sublex.command()
@click.argument("model_file", metavar="MODEL")
@click.option("--word", help="Print this word's tableau; for a UniMorph model, 'walk V;PST'.")
@click.option("--table", type=click.Choice(list(_TABLES)), help="Print one table, whole.")
@click.option("--top", type=click.IntRange(0), default=explain.TOP, help="Constraints to show.")
@report_option
@json_option
def show(
    model_file: str,
    word: str | None,
    table: str | None,
    top: int,
    report: str | None,
    as_json: bool,
) -> None:
    """Explain a model: its sublexicons, examples and weightiest constraints.

    `--table consumed` says why hypotheses were consumed.

    Example: phonolearn sublex show plurals.json --word wʌɡ
    """
    model, word = load(model_file), word and as_utf8(word)
    if isinstance(model, ParadigmModel):
        show_paradigms(model, word, table, top, as_json)
        write_report(report, [model_file], model)
        return
    if report:
        write_report(report, [model_file], model, None if word is None else model.wug([word]))
    if word is not None:
        print_table(model.tableau(word))
    elif table:
        print_table(_TABLES[table](model))
    elif as_json:
        print_json(model.summary())
    else:
        click.echo(explain.as_text(model, top))


@sublex.command()
@click.argument("model_file", metavar="MODEL")
@click.argument("wugs", nargs=-1, required=True)
@report_option
@encoding_option
def wug(model_file: str, wugs: tuple[str, ...], report: str | None, encoding: str) -> None:
    """Inflect nonce words: each derivative, with its probability.

    WUGS is a file, or the words themselves. For a UniMorph model, tags follow each lemma.

    Example: phonolearn sublex wug plurals.json wʌɡ blɪk
    """
    model = load(model_file)
    predictions = model.wug(words_or_file(wugs), encoding)
    write_report(report, [model_file], model, predictions)
    print_table(predictions)


@sublex.command()
@click.argument("model_file", metavar="MODEL")
@click.argument("file")
@click.option("--as", "kind", type=click.Choice(["pairs", "judgements"]), help="What FILE holds.")
@click.option("--items", is_flag=True, help="Print each item's scores instead.")
@report_option
@json_option
@encoding_option
def evaluate(
    model_file: str,
    file: str,
    kind: Any,
    items: bool,
    report: str | None,
    as_json: bool,
    encoding: str,
) -> None:
    """Score a model on held-out pairs, or against human judgements.

    Judgements have the headings base, derivative and human, and optionally class and item.

    Example: phonolearn sublex evaluate plurals.json ratings.tsv
    """
    model = load(model_file)
    result = evaluation.evaluate(model, file, kind, encoding)
    write_report(report, [model_file, file], result, model)
    if as_json:
        print_json(result.summary())
    else:
        print_table(result.items if items else result.scores)


@sublex.command()
@click.argument("config")
@click.option("--out", metavar="DIR", help="Write the result tables and the model here.")
@click.option("--size/--no-size", "use_size", default=True, help="Favor large sublexicons.")
@click.option("--z/--no-z", "use_z", default=True, help="Normalise each gatekeeper.")
@click.option(
    "--max-sigma",
    default=OriginalFit.max_sigma,
    show_default=True,
    help="The widest prior. It stands for the original's early stop.",
)
@report_option
@json_option
@encoding_option
def run(config: str, out: str | None, report: str | None, as_json: bool, **options: Any) -> None:
    """Run a simulation of the original Sublexical Learner, unedited.

    Example: phonolearn sublex run english_plural/_conf.txt --out results
    """
    simulation = run_simulation(config, **options)
    if out:
        simulation.save(out)
    write_report(report, [config], simulation)
    if as_json:
        print_json(simulation.model.summary())
    else:
        print_table(simulation.predictions)


@sublex.command()
@click.argument("name", required=False)
def examples(name: str | None) -> None:
    """List the built-in lexicons, or print one.

    Example: phonolearn sublex examples tagalog > tagalog.tsv
    """
    if name:
        click.echo(read_text(example(name)), nl=False)
    else:
        rows = [(name, topic, " ".join(wugs)) for name, (topic, wugs) in EXAMPLES.items()]
        print_table(ResultTable(("name", "topic", "wugs"), rows))


sublex.add_command(export)
