"""What a report costs. The baseline is the same command without `--report`."""

from pathlib import Path
from tempfile import TemporaryDirectory

from phonolearn.fst.results import Cell, ResultTable
from phonolearn.learners.sublexical.examples import example
from phonolearn.scripts.dev.benchmarks.measure import DATA, command_cost

COMMANDS: dict[str, tuple[object, ...]] = {
    "stress analyze": ("piraha",),
    "stress learn": (DATA / "stress" / "wordlists" / "cmudict.dict",),
    "sublex learn": (example("english"),),
    "ot typology": ("gordon", "--max-length", 8),
    "ot rank": ("bakovic", "lhor"),
}


def main() -> None:
    """Prints CPU seconds, and each report's size."""
    rows: list[list[Cell]] = []
    with TemporaryDirectory() as folder:
        page = Path(folder, "report.html")
        for name, arguments in COMMANDS.items():
            line = (*name.split(), *arguments)
            plain, reported = (
                command_cost(*line, *more).seconds for more in ((), ("--report", page))
            )
            rows.append([name, plain, reported, reported / plain, page.stat().st_size / 1e6])
    print(ResultTable(("command", "seconds", "with a report", "ratio", "megabytes"), rows))


if __name__ == "__main__":
    main()
