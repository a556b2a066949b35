"""`phonolearn sublex export`."""

from pathlib import Path

import click

from phonolearn.fst import Cascade, InputError, write_machine
from phonolearn.fst.building import arc_count
from phonolearn.grammars.paradigms import ParadigmModel
from phonolearn.grammars.sublexical import load
from phonolearn.grammars.sublexical.export import operation_machines
from phonolearn.scripts.cli.common import (
    Command,
    encoding_option,
    inform,
    output_option,
    words_or_file,
)


@click.command(cls=Command)
@click.argument("model_file", metavar="MODEL")
@output_option("One machine (.fst, .att or a picture), or a cascade (.far).", required=True)
@click.option("--words", metavar="WUGS", help="Also read these words' segments: a file or a word.")
@click.option("--operation", type=int, metavar="N", help="Only the Nth sublexicon's operation.")
@click.option("--operations", is_flag=True, help="Every operation, as 1, 2, ... in a .far.")
@encoding_option
def export(
    model_file: str,
    output: str,
    words: str | None,
    operation: int | None,
    operations: bool,
    encoding: str,
) -> None:
    """Write a model as a weighted transducer from bases to derivatives.

    `phonolearn fst apply` runs it in either direction, with the probabilities of `sublex wug`.

    Example: phonolearn sublex export plurals.json -o plurals.fst
    """
    model, wugs = load(model_file), words_or_file([words]) if words else None
    if isinstance(model, ParadigmModel):
        model.to_fst()  # Refuses, and says why.
    count = len(model.sublexicons)
    if operation is not None and (operations or not 1 <= operation <= count):
        raise InputError(f"give --operations, or --operation with a number from 1 to {count}")
    if operation or operations:
        machines = operation_machines(model, wugs, encoding)
        named = {str(number): fst for number, fst in enumerate(machines, 1)}
        write_machine(named if operations else named[str(operation)], output)
        return
    archive = Path(output).suffix.lower() == ".far"
    whole = (model.to_cascade if archive else model.to_fst)(wugs, encoding)
    write_machine(whole, output)
    if isinstance(whole, Cascade):
        inform(f"Wrote a cascade of {len(whole.stages)} machines.")
    else:
        inform(f"Wrote {whole.num_states():,} states and {arc_count(whole):,} arcs.")
    if wugs is None and model.chart.kind == "ipa":
        inform("It reads the segments of the training data; --words WUGS adds those of your wugs.")
