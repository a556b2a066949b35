"""`phonolearn stress`."""

import click

from phonolearn.fst.results import ResultTable
from phonolearn.grammars.stress import load
from phonolearn.learners.stress.learn import learn_stress
from phonolearn.learners.stress.neighborhood import LEARNERS
from phonolearn.learners.stress.samples import read_words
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


@click.group(cls=Group)
def stress() -> None:
    """Learn, compare and apply stress patterns.

    Syllables are L H S X Y from lightest to heaviest, with ' after for primary stress and ` for
    secondary. A GRAMMAR is a saved model or a machine file.
    """


@stress.command()
@click.argument("words")
@click.option("--learner", type=click.Choice(list(LEARNERS)), default="fbnl", show_default=True)
@output_option("Save the grammar: .json, .att or .fst, or a picture (.svg, .pdf, .png).")
@json_option
@encoding_option
def learn(words: str, learner: str, output: str | None, as_json: bool, encoding: str) -> None:
    """Learn a stress pattern from a list of words.

    Example: phonolearn stress learn words.txt -o grammar.att
    """
    grammar = learn_stress(words, learner, encoding=encoding)
    if output:
        grammar.save(output)
    if as_json:
        print_json(grammar.summary())
    else:
        inform(f"Learned {grammar.states} states from {grammar.words:,} words.")
        click.echo(grammar)


@stress.command()
@click.argument("first", metavar="GRAMMAR")
@click.argument("second", metavar="GRAMMAR")
def compare(first: str, second: str) -> int:
    """Say whether two grammars allow the same words.

    If not, print a shortest word that only one allows, and exit with 1.

    Example: phonolearn stress compare learned.att mine.fst
    """
    one, other = load(first), load(second)
    word = one.witness(other)
    if word is None:
        click.echo("equivalent")
        return 0
    click.echo(f"different: only {first if one.accepts(word) else second} accepts {word}")
    return 1


@stress.command()
@click.argument("grammar")
@click.argument("words", nargs=-1, required=True)
@encoding_option
def check(grammar: str, words: tuple[str, ...], encoding: str) -> int:
    """Say which words a grammar accepts; exit with 1 unless all.

    Example: phonolearn stress check grammar.att words.txt
    """
    sample = read_words(words_or_file(words), encoding)
    verdicts = load(grammar, encoding).check(sample)
    rows = [(" ".join(w), "yes" if ok else "no") for w, ok in zip(sample, verdicts, strict=True)]
    print_table(ResultTable(("word", "accepted"), rows))
    return int(not all(verdicts))


@stress.command()
@click.argument("grammar")
@click.argument("words", nargs=-1, required=True)
@encoding_option
def assign(grammar: str, words: tuple[str, ...], encoding: str) -> None:
    """Stress words as a grammar says, one row for each stressing.

    Example: phonolearn stress assign grammar.att "L L H L"
    """
    pattern = load(grammar, encoding)
    rows = [
        (" ".join(word), stressed)
        for word in read_words(words_or_file(words), encoding)
        for stressed in pattern.assign(word) or [""]
    ]
    print_table(ResultTable(("word", "stressed"), rows))
