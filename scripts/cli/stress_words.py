"""The `phonolearn stress` commands that take words: `learn`, `check` and `assign`."""

from collections.abc import Callable
from typing import Any

import click

from phonolearn.fst.att import format_att
from phonolearn.fst.errors import InputError
from phonolearn.fst.files import write_file
from phonolearn.fst.formats import PICTURES, write_machine
from phonolearn.fst.language import canonical
from phonolearn.grammars.stress.weight import CRITERIA
from phonolearn.learners.stress.evaluation import Reading, assign_words, check_words
from phonolearn.learners.stress.learn import LEARNERS, learn_stress, learn_symbols
from phonolearn.learners.stress.neighborhood import parse_neighborhood
from phonolearn.scripts.cli.common import (
    OUTPUT,
    Command,
    check_format,
    encoding_option,
    json_option,
    output_option,
    print_json,
    print_table,
    report_option,
    words_or_file,
    write_report,
)

_FORMATS = (".att", ".fst", ".far", ".fsa", ".dot", *PICTURES)
_MACHINES = ("acceptor", "merged", "weighted", "transducer", "segments")
_CRITERIA = f"{', '.join(CRITERIA)}, or a pattern such as 'H=VV|V[+nasal]'"
_primary_only = click.option("--primary-only", is_flag=True, help="Overlook secondary stress.")
_primary_digit = click.option(
    "--primary-digit", type=int, metavar="1|2", help="Main stress in words such as 2 0 1 0."
)


def _transcription_options(command: Callable[..., Any]) -> Callable[..., Any]:
    nuclei = click.option(
        "--nuclei",
        metavar="LIST",
        help="All vowel sequences that are one nucleus: 'aa ai'. With '+ie uo', add to the usual.",
    )
    features = click.option(
        "--features", metavar="FILE", help="A feature chart, or ipa, arpabet or spelling."
    )
    spelling = click.option(
        "--spelling", "features", flag_value="spelling", help="Short for --features spelling."
    )
    return nuclei(features(spelling(encoding_option(command))))


@click.command(cls=Command)
@click.argument("words")
@click.option("--learner", type=click.Choice(LEARNERS), default=LEARNERS[0], show_default=True)
@click.option("--neighborhood", metavar="J,K", help="For fbnl, fnl and bnl; the paper's is 1,1.")
@click.option("--weight", default="auto", metavar="NAME", help=f"auto (the default), {_CRITERIA}.")
@_transcription_options
@_primary_only
@_primary_digit
@click.option("--holdout", type=float, metavar="P", help="Test on this share of the words.")
@click.option("--seed", default=0, show_default=True, metavar="S", help="Of the held-out draw.")
@click.option("--symbols", is_flag=True, help="Words of any symbols, for fbnl, fnl and bnl.")
@click.option("--steps", metavar="DIR", help="Draw the trees and merges of fbnl, fnl or bnl here.")
@click.option("--exceptions", type=OUTPUT, help="Write all the exceptions to this file, as TSV.")
@output_option("Save the model (.json), a machine (.att, .fst) or its picture (.svg, .pdf, .png).")
@click.option(
    "--machine",
    type=click.Choice(_MACHINES),
    default=_MACHINES[0],
    show_default=True,
    help="Which machine -o writes; segments is the transducer that stresses transcriptions.",
)
@report_option
@json_option
def learn(
    words: str,
    neighborhood: str | None,
    symbols: bool,
    exceptions: str | None,
    output: str | None,
    machine: str,
    report: str | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Learn a stress pattern from a list of words.

    WORDS holds syllables (L H' L), IPA or ARPAbet, and may have a column of frequencies.

    Example: phonolearn stress learn words.txt --holdout 0.2 -o model.json
    """
    width = parse_neighborhood(neighborhood) if neighborhood else None
    check_format(output, *[".json"] * (not symbols), *_FORMATS)
    if machine != _MACHINES[0] and not output:
        raise InputError("--machine says what to write; add -o FILE")
    if symbols:
        kept = {name: options.pop(name) for name in ("learner", "steps", "encoding")}
        given = [value for value in options.values() if value and value != "auto"]
        if given or exceptions or machine not in _MACHINES[:2]:
            raise InputError("--symbols knows nothing of stress; drop the options that concern it")
        merged = learn_symbols(words, neighborhood=width or (1, 1), **kept)
        acceptor = canonical(merged)
        if output:
            write_machine(merged if machine == "merged" else acceptor, output)
        write_report(report, [words], acceptor)
        if as_json:
            states = acceptor.num_states()
            print_json({"learner": kept["learner"], "states": states, "exceptions": []})
        else:
            click.echo(format_att(acceptor)[0], nl=False)
        return
    grammar = learn_stress(words, neighborhood=width, **options)
    if output:
        grammar.save(output, machine)
    if exceptions:
        write_file(exceptions, grammar.exception_table.tsv())
    write_report(report, [words], grammar)
    if as_json:
        print_json(grammar.summary())
    else:
        click.echo(grammar)


_weight = click.option(
    "--weight", metavar="NAME", help=f"For a grammar that has no criterion: {_CRITERIA}."
)


@click.command(cls=Command)
@click.argument("grammar")
@click.argument("words", nargs=-1, required=True)
@_weight
@_transcription_options
@_primary_only
@_primary_digit
@json_option
def check(
    grammar: str, words: tuple[str, ...], primary_digit: int | None, as_json: bool, **how: Any
) -> int:
    """Say which words a grammar accepts; exit with 1 unless all.

    WORDS is a file, or the words themselves.

    Example: phonolearn stress check kwakwala "L H' H" "L' L"
    """
    table = check_words(grammar, words_or_file(words), Reading(**how), primary_digit)
    rejected = [row["word"] for row in table if row["accepted"] == "no"]
    if as_json:
        print_json({"words": len(table), "rejected": rejected})
    else:
        print_table(table)
    return int(bool(rejected))


@click.command(cls=Command)
@click.argument("grammar")
@click.argument("words", nargs=-1, required=True)
@click.option("--best", is_flag=True, help="Only the likeliest stressing of each word.")
@_weight
@_transcription_options
@json_option
def assign(grammar: str, words: tuple[str, ...], best: bool, as_json: bool, **how: Any) -> None:
    """Stress words: a row for each stressing, likeliest first.

    WORDS is a file, or the words themselves: weights (L L H L) or transcriptions.

    Example: phonolearn stress assign kwakwala takaːma --weight vowel
    """
    table = assign_words(grammar, words_or_file(words), Reading(**how), best)
    if as_json:
        print_json({"stressings": list(table)})
    else:
        print_table(table)
