"""`phonolearn demo`."""

from pathlib import Path

import click

from phonolearn.fst.files import make_folder, read_text, write_file
from phonolearn.fst.results import ResultTable
from phonolearn.grammars import stress
from phonolearn.grammars.stress import StressGrammar
from phonolearn.grammars.sublexical import SublexicalModel, explain
from phonolearn.learners import learn_stress, learn_sublexicons
from phonolearn.learners.sublexical.examples import EXAMPLES, example
from phonolearn.learners.sublexical.lexicon import read_lexicon
from phonolearn.scripts.cli.common import Command, inform

_NEW_SHAPES = ("L L L L L L", "L L L H L H L")
_GLOSSES = ("wug", "blick", "gutch", "heaf")


@click.command(cls=Command)
@click.option("--out", metavar="DIR", help="Keep the data, the grammars and a report here.")
def demo(out: str | None) -> None:
    """Run both learners on built-in data.

    Example: phonolearn demo --out demo
    """
    kwakwala = stress.pattern("kwakwala")
    words = [" ".join(word) for word in stress.sample(kwakwala, max_syllables=4)]
    grammar = learn_stress(words, learner="fbnl")
    verdict = "is" if grammar == kwakwala else "is not"
    click.echo(f"Kwakwala stress, from {len(words)} words such as {words[9]} and {words[14]}\n")
    click.echo(f"The learned grammar has {grammar.states} states, and {verdict} the true pattern:")
    click.echo("stress the leftmost heavy syllable, or else the last. On longer words:\n")
    click.echo(ResultTable(("weights", "stressed"), [(w, *grammar.assign(w)) for w in _NEW_SHAPES]))

    model = learn_sublexicons(read_lexicon(example("english")), min_size=10)
    click.echo(f"\n\nThe English plural, from {model.pairs:,} pairs\n")
    click.echo(f"{explain.sublexicon_table(model)}\n")
    rows = [
        (gloss, word, derivative.form, f"{derivative.probability:.3f}")
        for gloss, word in zip(_GLOSSES, EXAMPLES["english"].wugs, strict=True)
        for derivative in model.derive(word)
        if derivative.probability >= 0.05
    ]
    click.echo(ResultTable(("nonce word", "base", "plural", "probability"), rows))

    if out:
        make_folder(out)
        write_file(Path(out, "kwakwala.txt"), "\n".join(words) + "\n")
        for name in ("kwakwala.att", "kwakwala.svg"):
            grammar.save(Path(out, name))
        write_file(Path(out, "plurals.tsv"), read_text(example("english")))
        write_file(
            Path(out, "plurals.NOTICE"), read_text(example("english").with_suffix(".NOTICE"))
        )
        model.save(Path(out, "plurals.json"))
        _report(grammar, model, page := Path(out, "report.html"))
        inform(f"\nWrote the data and the grammars to {out}. Open {page} in a browser.")


def _report(grammar: StressGrammar, model: SublexicalModel, path: Path) -> None:
    from phonolearn.scripts.reports import Report, Section, report

    parts = {
        "Kwakwala": report(grammar),
        "Plural": report(model, model.wug(EXAMPLES["english"].wugs)),
    }
    sections = [
        Section(f"{name}: {section.heading.lower()}", *section.parts)
        for name, part in parts.items()
        for section in part.sections
    ]
    Report("Two learners", sections, "Kwakwala stress, and the English plural").save(path)
