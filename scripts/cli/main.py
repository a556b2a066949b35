"""The `phonolearn` command. A subcommand's module is imported only when it runs."""

import gc
import importlib
import os
import signal
import sys
from typing import Any

import click

COMMANDS = {
    "demo": "Run both learners on built-in data.",
    "stress": "Learn, compare and apply stress patterns.",
    "sublex": "Learn morphophonology from word pairs, and inflect nonce words.",
    "mgl": "Rate nonce derivatives with the Minimal Generalization Learner.",
    "ot": "Evaluate, rank and compile Optimality Theory grammars.",
    "fst": "Draw, convert, apply and compose machines.",
    "experiment": "Run a grid of data, learners, settings and seeds.",
}
"""Each is the function of that name in the module of that name."""
_CLOSED_PIPE = 141


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module = importlib.import_module(f"phonolearn.scripts.cli.{cmd_name}")
        command: click.Command = getattr(module, cmd_name)
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:  # Left to click, it would be status 1, which means "no".
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return _CLOSED_PIPE
        except MemoryError:
            raise click.ClickException("out of memory; give less data, or more memory") from None
        except OSError as error:  # Such as a full disk under standard output.
            raise click.ClickException(str(error)) from None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="phonolearn")
def phonolearn() -> None:
    """Learn phonological grammars from data.

    Exit status: 0 done; 1 a question answered "no"; 2 bad input.

    Example: phonolearn demo
    """


def run(arguments: list[str] | None = None) -> int:
    """Runs one command line and returns its exit status."""
    try:
        status = phonolearn.main(arguments, "phonolearn", standalone_mode=False)
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message(), err=True)
        return 2
    except click.ClickException as error:
        text = " ".join(error.format_message().split())
        if isinstance(error, click.NoSuchOption) and not error.option_name.startswith("--"):
            text += " Put -- before words that start with a hyphen."
        click.echo(f"phonolearn: {text}", err=True)
        return 2
    except click.Abort:
        return 128 + signal.SIGINT
    return int(status or 0)


def main() -> None:
    """The installed command."""
    # Our matrices are small: more BLAS threads only burn time waiting for each other.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(100_000)  # Long tables are many small objects, none of them garbage.
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="backslashreplace")  # type: ignore[union-attr]
    sys.exit(run())
