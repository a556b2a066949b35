"""`phonolearn experiment`: Table 2, and the wall time of two jobs against one.

The second needs two idle cores, so the machine's load is printed beside it.
"""

import os
import tempfile
import time
from pathlib import Path

from phonolearn.fst.results import ResultTable
from phonolearn.scripts.dev.benchmarks.measure import command_cost

SWEEP = """
kind = "curve"
patterns = "typology"
learners = ["auto", "fbnl"]
sizes = [30, 100, 300, 1000, 3000]
"""
"""1,090 cells."""


def table_2(scratch: Path) -> ResultTable:
    """The baseline prints the same table, and saves nothing."""
    plain = command_cost("stress", "converge", "unbounded", repeats=3).seconds
    folders = (scratch / f"table-{n}" for n in range(3))
    saved = min(command_cost("experiment", "table-2", "--out", out) for out in folders).seconds
    times = {"stress converge unbounded": plain, "experiment table-2": saved}
    rows = [(name, round(each, 2), round(each / plain, 2)) for name, each in times.items()]
    return ResultTable(("command", "CPU_s", "ratio"), rows)


def jobs(scratch: Path) -> ResultTable:
    """The whole command, with its start-up and figures. The baseline is one job."""
    spec, rows, walls = scratch / "sweep.toml", [], []
    spec.write_text(SWEEP, "utf-8")
    for name, count in (("one job", 1), ("two jobs", 2), ("all cells reused", 2)):
        out, load, start = scratch / f"jobs-{count}", os.getloadavg()[0], time.perf_counter()
        command_cost("experiment", spec, "--out", out, "--jobs", count)
        walls.append(time.perf_counter() - start)
        if (out / "results.tsv").read_bytes() != (scratch / "jobs-1/results.tsv").read_bytes():
            raise SystemExit("the results differ from those of one job")
        rows.append((name, round(walls[-1], 1), round(walls[0] / walls[-1], 2), round(load, 2)))
    return ResultTable(("run", "wall_s", "times_as_fast", "load_before"), rows)


def main() -> None:
    """Prints both tables."""
    with tempfile.TemporaryDirectory() as scratch:
        print(table_2(Path(scratch)), jobs(Path(scratch)), sep="\n\n")


if __name__ == "__main__":
    main()
