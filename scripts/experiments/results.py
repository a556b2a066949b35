"""`Results`: an experiment's cells, as tables, figures, files and a report."""

import hashlib
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from phonolearn.fst import markup
from phonolearn.fst.errors import LimitError, remark
from phonolearn.fst.files import write_file
from phonolearn.fst.results import ResultTable
from phonolearn.scripts.experiments.cells import Outcome, Plan, Point
from phonolearn.scripts.experiments.fingerprints import versions
from phonolearn.scripts.experiments.folder import Folder
from phonolearn.scripts.experiments.summaries import PRESENTERS, Presentation, Row, tabled
from phonolearn.scripts.reports import Figure, Report, Section, latex_table
from phonolearn.scripts.reports.figures import FORMATS
from phonolearn.scripts.reports.page import MAX_LATEX_CELLS

_FOR_PAPERS = ("summary", "totals", "sublexicons", "derivatives", "classes")
_SHOWN_ROWS = 2_000


@dataclass(frozen=True, repr=False, eq=False)
class Results:
    """Rows are in the order of the grid, however the cells were run.

    `reused` has the keys of the cells that an earlier run had saved.
    """

    plan: Plan
    outcomes: Mapping[str, Outcome]
    reused: frozenset[str]

    @cached_property
    def _cells(self) -> list[tuple[Point, Outcome]]:
        return [(point, self.outcomes[point.task.key]) for point in self.plan.points]

    @cached_property
    def _presentation(self) -> Presentation:
        return PRESENTERS[self.plan.kind](self.plan, self._cells)

    @cached_property
    def table(self) -> ResultTable:
        """A row for each cell: its factors, its figures, and what is needed to repeat it."""
        figures = dict.fromkeys(name for _, outcome in self._cells for name in outcome.figures)
        version = "{phonolearn}+{code}".format_map(versions())
        return tabled(
            {**point.factors, **figures, **outcome.figures, "error": outcome.error}
            | ({"input": point.dataset.digest[:16]} if point.dataset else {})
            | {"version": version, "cell": outcome.key}
            for point, outcome in self._cells
        )

    @property
    def summary(self) -> ResultTable:
        """The table for a paper."""
        return self._presentation.summary

    @cached_property
    def failures(self) -> ResultTable:
        """The cells that failed, each with its error."""
        return tabled(p.factors | {"error": o.error} for p, o in self._cells if o.error)

    @property
    def counts(self) -> dict[str, int]:
        """How many cells there are, and how many were computed now, were reused, and failed."""
        reused = sum(outcome.key in self.reused for _, outcome in self._cells)
        cells, failed = len(self._cells), len(self.failures)
        computed = cells - reused - failed
        return {"cells": cells, "computed": computed, "reused": reused, "failed": failed}

    @cached_property
    def tables(self) -> dict[str, ResultTable]:
        """Every table that has rows, under the name of its file."""
        rows: dict[str, list[Row]] = defaultdict(list)
        for point, outcome in self._cells:
            for name, (columns, *body) in outcome.details.items():
                named = (dict(zip(map(str, columns), row, strict=True)) for row in body)
                rows[name] += (point.factors | row for row in named)
        for point, outcome in self._cells:
            rows["remarks"] += (point.factors | {"remark": text} for text in outcome.remarks)
        for dataset in dict.fromkeys(filter(None, (point.dataset for point, _ in self._cells))):
            known = {"data": dataset.name, "input": dataset.digest[:16]}
            rows["inputs"] += [
                known | {"file": file.path, "sha256": hashlib.sha256(file.content).hexdigest()}
                for file in dataset.files
            ] or [known]
        found = {
            "summary": self.summary,
            "totals": self._presentation.totals,
            "failures": self.failures,
            **{name: tabled(own) for name, own in rows.items()},
            "results": self.table,
        }
        return {name: table for name, table in found.items() if table}

    @cached_property
    def figures(self) -> dict[str, Figure]:
        """The figures, under the names of their files."""
        figures = {}
        for name, make in self._presentation.figures.items():
            try:
                figures[name] = make()
            except LimitError as error:
                remark(f"no {name} is drawn: {error}")
        return figures

    def record(self) -> dict[str, Any]:
        """The spec, every learner's settings in full, and the versions."""
        plan = self.plan
        return {"kind": plan.kind, "title": plan.title, "versions": versions(), **plan.spec}

    def save(self, folder: Folder) -> None:
        """Writes the record, the tables as TSV and LaTeX, and the figures."""
        texts = {f"{name}.tsv": table.tsv() for name, table in self.tables.items()}
        for name, table in self.tables.items():
            if name in _FOR_PAPERS and len(table) * len(table.columns) <= MAX_LATEX_CELLS:
                texts[f"{name}.tex"] = latex_table(table) + "\n"
        drawn = {f"{name}.{ext}": each for name, each in self.figures.items() for ext in FORMATS}
        folder.begin_results(self.record(), [*texts, *drawn])
        for name, text in texts.items():
            write_file(folder.path / name, text)
        for name, figure in drawn.items():
            figure.save(folder.path / name)

    def report(self) -> Report:
        """One page, with the figures, the tables and the versions."""
        tables = {
            name: _shown(name, _without_folders(table) if name == "inputs" else table)
            for name, table in self.tables.items()
        }
        folded = [name for name in ("results", "items", "remarks", "inputs") if name in tables]
        details = [Section(name.capitalize(), *tables.pop(name)) for name in folded]
        failures, summary = tables.pop("failures", None), tables.pop("summary")
        sections = [
            Section("Failed cells", *failures) if failures else None,
            Section("Figures", *self.figures.values()) if self.figures else None,
            Section("Summary", self._presentation.note, *summary),
            *(Section(name.capitalize(), *parts) for name, parts in tables.items()),
            Section("To repeat it", versions(), *details),
        ]
        count = len(self._cells)
        return Report(self.plan.title, sections, f"{count:,} cell{'s' * (count != 1)}")

    def __repr__(self) -> str:
        failed = f"\n{len(self.failures):,} failed: see .failures" * bool(self.failures)
        return f"{self.summary}{failed}"

    def _repr_html_(self) -> str:
        shown = [figure._repr_html_() for figure in self.figures.values()]
        shown += [table._repr_html_() for table in (self.summary, self.failures) if table]
        return markup.block(markup.paragraph(self._presentation.note), *shown)


def _without_folders(inputs: ResultTable) -> ResultTable:
    """A report is passed on to others."""
    return tabled(
        row | {"file": Path(str(row["file"])).name} if row.get("file") else row for row in inputs
    )


def _shown(name: str, table: ResultTable) -> tuple[str | None, ResultTable]:
    if len(table) <= _SHOWN_ROWS:
        return None, table
    note = f"The first {_SHOWN_ROWS:,} of {len(table):,} rows; {name}.tsv has them all."
    return note, ResultTable(table.columns, table.rows[:_SHOWN_ROWS])
