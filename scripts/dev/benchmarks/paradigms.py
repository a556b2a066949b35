"""UniMorph: accuracy on the test files beside the official baseline, and the commands' costs."""

import tempfile
from pathlib import Path
from statistics import mean
from typing import Any

from phonolearn.fst.results import ResultTable
from phonolearn.grammars.sublexical import load
from phonolearn.grammars.tables import read_table
from phonolearn.learners.sublexical.evaluation import evaluate
from phonolearn.scripts.dev.benchmarks.measure import DATA, command_cost

FOLDER = DATA / "unimorph"
COLUMNS = (
    "language",
    "accuracy",
    "baseline",
    "error_ratio",
    "learn_s",
    "learn_mb",
    "wug_s",
    "file_mb",
)


def scores(size: str, model: Path) -> ResultTable:
    """`size` is medium (1,000 rows) or high (10,000). `wug_s` is for the 1,000 test rows."""
    headings, *baselines = (row.cells for row in read_table(FOLDER / "baseline.tsv").rows)
    rows: list[list[Any]] = []
    for cells in baselines:
        language, baseline = cells[0], float(cells[headings.index(size)])
        test = FOLDER / f"{language}-test.tsv"
        cost = command_cost("sublex", "learn", FOLDER / f"{language}-train-{size}.tsv", "-o", model)
        seconds = command_cost("sublex", "wug", model, test).seconds
        accuracy = evaluate(load(model), test)["accuracy"]
        rows.append([language, accuracy, baseline, *cost, seconds, model.stat().st_size / 1e6])
    rows.append(["mean", *map(mean, list(zip(*rows, strict=True))[1:])])
    for row in rows:
        row.insert(3, (1 - row[1]) / (1 - row[2]))
    return ResultTable(COLUMNS, [[row[0], *(round(x, 3) for x in row[1:])] for row in rows])


def main() -> None:
    """Prints a table for each size of training file."""
    with tempfile.TemporaryDirectory() as folder:
        for size in ("medium", "high"):
            print(size, scores(size, Path(folder) / "model.json"), sep="\n", flush=True)


if __name__ == "__main__":
    main()
