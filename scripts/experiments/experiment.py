"""Running an experiment from start to end.

- `run_experiment`: a spec, with the built-in learners or the user's own.
- `sweep`: any function, over a grid of its arguments.
"""

from collections.abc import Callable, Mapping
from contextlib import ExitStack, closing
from typing import Any

from phonolearn.fst.errors import InputError
from phonolearn.fst.files import FileName
from phonolearn.scripts.experiments.cells import Plan
from phonolearn.scripts.experiments.folder import Folder
from phonolearn.scripts.experiments.progress import progress_bar
from phonolearn.scripts.experiments.results import Results
from phonolearn.scripts.experiments.running import in_processes, on_cluster
from phonolearn.scripts.experiments.spec import Spec, plan_spec, plan_sweep

MAX_JOBS = 1024
_FEW = 500
"""This many quick cells are done sooner than worker processes would start."""


def run_plan(plan: Plan, out: FileName | None, jobs: int | None, scheduler: str | None) -> Results:
    """Computes the cells that `out` lacks, saving each, and then writes the results there."""
    if jobs is not None and scheduler is not None:
        raise InputError("a scheduler brings its own workers; give --jobs or --scheduler, not both")
    if jobs is not None and not 1 <= jobs <= MAX_JOBS:
        raise InputError(f"there cannot be {jobs} jobs; give a number from 1 to {MAX_JOBS:,}")
    tasks = {point.task.key: point.task for point in plan.points}
    folder = None if out is None else Folder(out, plan.read)
    outcomes = folder.saved(tasks) if folder else {}
    reused, failed = frozenset(outcomes), 0
    if waiting := [task for key, task in tasks.items() if key not in reused]:
        if scheduler is not None:
            finished = on_cluster(waiting, scheduler, plan.modules)
        else:
            finished = in_processes(waiting, jobs or _usual_jobs(plan, len(waiting)), plan.modules)
        with ExitStack() as stack:
            save = stack.enter_context(folder.journal()) if folder else None
            advance = stack.enter_context(progress_bar(plan.title, len(tasks), len(reused)))
            for outcome in stack.enter_context(closing(finished)):
                outcomes[outcome.key] = outcome
                if save and not outcome.error:
                    save(outcome)
                advance(failed := failed + bool(outcome.error))
    results = Results(plan, outcomes, reused)
    if folder:
        results.save(folder)
    return results


def _usual_jobs(plan: Plan, count: int) -> int:
    if plan.quick and count <= _FEW:
        return 1
    from joblib import cpu_count

    return min(int(cpu_count()), count)


def run_experiment(
    spec: Spec,
    out: FileName | None = None,
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    data: FileName | None = None,
    **changes: Any,
) -> Results:
    """Runs a spec: a TOML file, a built-in one's name, or a dictionary with the same keys.

    Other keywords replace the spec's keys; in `learners`, a function may stand for a name. The
    results and each finished cell are saved in `out`, from which a later run resumes. Cells run
    in `jobs` processes, by default one for each core, or on the dask cluster at `scheduler`.
    Files are looked for in `data`, or else beside the spec. A mistake in the spec raises
    `InputError` before any cell runs; a cell that fails is listed in `failures`.

    >>> run_experiment("table-2", patterns=["kashmiri"]).summary
    data      description      states  fnl  bnl  fbnl
    kashmiri  12..78/12..78/1L  9      x    6    6
    """
    return run_plan(plan_spec(spec, data, changes), out, jobs, scheduler)


def sweep(
    function: Callable[..., Any],
    grid: Mapping[str, Any],
    out: FileName | None = None,
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    title: str = "Sweep",
) -> Results:
    """Calls `function` with each combination of the keyword arguments that `grid` lists.

    It returns one figure, or a dictionary of them. The rest is as in `run_experiment`.

    >>> sweep(lambda n, k: n**k, {"n": [2, 3], "k": 2}, jobs=1).table.column("value")
    [4, 9]
    """
    return run_plan(plan_sweep(function, grid, title), out, jobs, scheduler)
