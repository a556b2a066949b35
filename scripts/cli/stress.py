"""`phonolearn stress`."""

import click

from phonolearn.grammars.stress import load
from phonolearn.scripts.cli.common import Group
from phonolearn.scripts.cli.stress_words import assign, check, learn


@click.group(cls=Group)
def stress() -> None:
    """Learn, compare and apply stress patterns.

    Syllables are L H S X Y from lightest to heaviest, with ' after for primary stress and ` for
    secondary. A GRAMMAR is a saved model or a machine file.
    """


for command in (learn, check, assign):
    stress.add_command(command)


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
