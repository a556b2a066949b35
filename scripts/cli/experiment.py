"""`phonolearn experiment`."""

from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from phonolearn.fst.errors import InputError
from phonolearn.fst.files import make_folder, read_text
from phonolearn.fst.results import cell_text
from phonolearn.scripts.cli.common import (
    Command,
    inform,
    json_option,
    print_json,
    print_table,
    report_option,
)
from phonolearn.scripts.experiments import built_in, run_experiment
from phonolearn.scripts.experiments.fields import among

_SHOWN_FAILURES = 5


class _Experiment(Command):
    """The report may go in the folder of results, which a first run has yet to make."""

    def invoke(self, ctx: click.Context) -> Any:
        out, report = ctx.params["out"], ctx.params["report"]
        if out and report and Path(report).absolute().parent == Path(out).absolute():
            with suppress(InputError):  # The check of the report's name then fails.
                make_folder(out)
        return super().invoke(ctx)


@click.command(cls=_Experiment)
@click.argument("spec")
@click.option("--out", metavar="DIR", help="Save the cells, tables and figures here, and resume.")
@click.option("--jobs", type=int, metavar="N", help="Processes to use.  [default: one a core]")
@click.option("--scheduler", metavar="ADDRESS", help="Run on this dask cluster instead.")
@click.option("--data", metavar="DIR", help="Where the spec's files are, if not beside it.")
@click.option("--show", is_flag=True, help="Print a built-in spec, to copy and change.")
@report_option
@json_option
def experiment(
    spec: str,
    out: str | None,
    jobs: int | None,
    scheduler: str | None,
    data: str | None,
    show: bool,
    report: str | None,
    as_json: bool,
) -> int:
    """Run a grid of data, learners, settings and seeds, and print its summary.

    SPEC is a TOML file, or a built-in spec: table-2, section-4, typology, noisy-samples, gordon,
    handout, wugs-35 or wugs-68. The last two need --data. Exit status 1 means that a cell failed.

    Example: phonolearn experiment table-2 --out table-2
    """
    if show:
        among(built_in())(spec)
        click.echo(read_text(built_in()[spec]), nl=False)
        return 0
    if out is None:
        raise InputError("give a folder for the results, with --out DIR")
    results = run_experiment(spec, out, jobs=jobs, scheduler=scheduler, data=data)
    if report:
        results.report().save(report)
    if as_json:
        print_json({**results.counts, "summary": list(results.summary)})
    else:
        print_table(results.summary)
    for row in list(results.failures)[:_SHOWN_FAILURES]:
        error = row.pop("error")
        cell = " ".join(f"{name}={cell_text(v)}" for name, v in row.items() if v is not None)
        inform(f"failed: {cell}: {error}")
    counts = "{computed:,} computed, {reused:,} reused, {failed:,} failed".format_map(
        results.counts
    )
    inform(f"Cells: {counts}. Results: {Path(out, 'results.tsv')}")
    return int(bool(results.failures))
