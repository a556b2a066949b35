"""`phonolearn mgl`."""

import click

from phonolearn.fst.errors import InputError
from phonolearn.fst.results import ResultTable
from phonolearn.learners.mgl import CONFIDENCE, learn_mgl
from phonolearn.learners.sublexical.evaluation import evaluate
from phonolearn.scripts.cli.common import Command, encoding_option, print_table, words_or_file
from phonolearn.scripts.cli.sublex import chart_source, features_option, spelling_option


@click.command(cls=Command)
@click.argument("pairs")
@click.argument("wugs", nargs=-1)
@features_option
@spelling_option
@click.option(
    "--confidence",
    default=CONFIDENCE,
    show_default=True,
    help="The level of the lower confidence limit; a higher one trusts small rules less.",
)
@click.option(
    "--rules", type=click.IntRange(1), metavar="N", help="Print the N most confident rules."
)
@click.option(
    "--evaluate", "test", metavar="FILE", help="Score on human judgements or held-out pairs."
)
@encoding_option
def mgl(
    pairs: str,
    wugs: tuple[str, ...],
    features: str | None,
    spelling: bool,
    confidence: float,
    rules: int | None,
    test: str | None,
    encoding: str,
) -> None:
    """Rate nonce words' derivatives with the Minimal Generalization Learner.

    Each row of PAIRS has a base and its derivative. WUGS is a file, or the words themselves.

    Example: phonolearn mgl pasts.tsv splɪŋ
    """
    if sum(map(bool, (wugs, rules, test))) != 1:
        raise InputError("after PAIRS, give one of: nonce words, --rules N, --evaluate FILE")
    chart = chart_source(features, spelling)
    model = learn_mgl(pairs, features=chart, confidence=confidence, encoding=encoding)
    if rules:
        print_table(model.table(rules))
    elif test:
        print_table(evaluate(model, test, encoding=encoding).scores)
    else:
        rows = model.wug(words_or_file(wugs), encoding).rows
        columns = ("base", "derivative", "rating", "rule")
        print_table(ResultTable(columns, [(*row[:2], *row[3:]) for row in rows]))
