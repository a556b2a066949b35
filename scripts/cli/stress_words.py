"""The `phonolearn stress` commands that take words: `learn`, `check` and `assign`."""

import click

from phonolearn.fst.results import ResultTable
from phonolearn.grammars.stress import load
from phonolearn.learners.stress.learn import learn_stress
from phonolearn.learners.stress.neighborhood import LEARNERS
from phonolearn.learners.stress.samples import read_words
from phonolearn.scripts.cli.common import (
    Command,
    encoding_option,
    inform,
    json_option,
    output_option,
    print_json,
    print_table,
    words_or_file,
)


@click.command(cls=Command)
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


@click.command(cls=Command)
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


@click.command(cls=Command)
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
