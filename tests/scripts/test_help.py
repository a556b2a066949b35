"""The help of every command."""

import click

from phonolearn.scripts.cli.main import phonolearn


def commands(command, name):
    yield command, name
    if isinstance(command, click.Group):
        context = click.Context(command)
        for word in command.list_commands(context):
            yield from commands(command.get_command(context, word), f"{name} {word}")


def test_every_command_has_an_example_of_itself():
    for command, name in commands(phonolearn, "phonolearn"):
        assert f"Example: {name} " in command.get_help(click.Context(command)), name
