"""What `sublex show` prints for a model of UniMorph rows."""

import click

from phonolearn.fst.errors import InputError
from phonolearn.grammars.paradigms import ParadigmModel, explain, inapplicable
from phonolearn.scripts.cli.common import print_json, print_table

_TABLES = {"sublexicons": explain.sublexicon_table, "weights": explain.weight_table}


def show_paradigms(
    model: ParadigmModel, word: str | None, table: str | None, top: int, as_json: bool
) -> None:
    """`word` is a lemma, a space and tags."""
    if word is not None:
        lemma, _, tags = " ".join(word.split()).rpartition(" ")
        if not lemma:
            raise InputError("this model needs tags after the lemma, as in: --word 'walk V;PST'")
        print_table(model.tableau(lemma, tags))
    elif table in _TABLES:
        print_table(_TABLES[table](model))
    elif table:
        raise inapplicable(f"--table {table}", "choose sublexicons or weights")
    elif as_json:
        print_json(model.summary())
    else:
        click.echo(explain.as_text(model, top))
