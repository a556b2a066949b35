"""The tables and figures of each kind of experiment.

- `PRESENTERS`: for each kind, the function from its finished cells to a `Presentation`.
- `tabled`: rows whose columns may differ, as one table.
"""

import math
import statistics
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from phonolearn.fst.results import Cell, ResultTable, cell_text
from phonolearn.scripts.experiments.cells import Outcome, Plan, Point, plain
from phonolearn.scripts.experiments.kinds import NOT_LEARNED
from phonolearn.scripts.reports import Figure, bar_chart, line_chart, scatter_plot

FAILED = "failed"
_REPEATS = ("seed", "fold")
_PAGE_ROWS, _PANELS = 30, 9
"""A table of more patterns gets a figure; the curves of more datasets are averaged."""

Row = dict[str, Any]
Finished = Sequence[tuple[Point, Outcome]]


class Presentation(NamedTuple):
    """`note` says how to read `summary`. A figure is made by calling its entry."""

    summary: ResultTable
    note: str
    totals: ResultTable | None = None
    figures: Mapping[str, Callable[[], Figure]] = {}


def tabled(rows: Iterable[Mapping[str, Cell]]) -> ResultTable:
    """Columns stand in the order in which they first appear."""
    rows = list(rows)
    columns = tuple(dict.fromkeys(name for row in rows for name in row))
    return ResultTable(columns, [tuple(map(row.get, columns)) for row in rows])


def _grouped(rows: Iterable[Row], *columns: str) -> dict[tuple[Any, ...], list[Row]]:
    groups = defaultdict(list)
    for row in rows:
        groups[tuple(row[column] for column in columns)].append(row)
    return groups


def _rows(cells: Finished) -> list[Row]:
    """Each cell's figures, with its learner named by the settings that vary for it."""
    apart = ("data", "learner", "size", *_REPEATS)
    values = defaultdict(set)
    for point, _ in cells:
        for name, value in point.factors.items():
            values[point.factors["learner"], name].add(value)
    rows = []
    for point, outcome in cells:
        factors, label = point.factors, point.factors["learner"]
        varying = [name for name in factors if name not in apart and len(values[label, name]) > 1]
        series = " ".join([str(label), *(f"{name}={cell_text(factors[name])}" for name in varying)])
        about = point.dataset.about if point.dataset else {}
        own = {"learner": series, "about": about, "outcome": outcome}
        rows.append({**factors, **outcome.figures, **own})
    return rows


def _without_blanks(table: ResultTable) -> ResultTable:
    kept = [name for name in table.columns if any(map(cell_text, table.column(name)))]
    return tabled({name: row[name] for name in kept} for row in table)


def _convergence(plan: Plan, cells: Finished) -> Presentation:
    rows, summary = _rows(cells), []
    for (name,), own in _grouped(rows, "data").items():
        states = next((row["states"] for row in own if "states" in row), None)
        described = {"data": name, **own[0]["about"], "states": states}
        lengths = {row["learner"]: row.get("length", FAILED) for row in own}
        summary.append(described | {k + " " * (k in described): v for k, v in lengths.items()})
    totals, shares = [], []
    for (learner,), own in _grouped(rows, "learner").items():
        learned = [row for row in own if row.get("length", NOT_LEARNED) != NOT_LEARNED]
        total = {"learner": learner, "learned": len(learned), "of": len(own)}
        if attested := sum(bool(row["about"].get("attested")) for row in own):
            found = sum(bool(row["about"]["attested"]) for row in learned)
            total |= {"attested learned": found, "of attested": attested}
        totals.append(total)
        for length in range(1, own[0]["max_syllables"] + 1):
            share = sum(row["length"] <= length for row in learned) / len(own)
            shares.append({"learner": learner, "longest word": length, "share learned": share})
    caption = f"The share of the {len(summary):,} patterns that each learner has found."

    def figure() -> Figure:
        table = tabled(shares)
        return line_chart(table, "longest word", "share learned", "learner", caption=caption)

    return Presentation(
        _without_blanks(tabled(summary)),
        "Each learner's column has the least n at which all words of length 1 to n teach it "
        f"exactly the pattern; {NOT_LEARNED} means that no length that was tried does.",
        tabled(totals),
        {"figure": figure} if len(summary) > _PAGE_ROWS or plan.kind == "ot-typology" else {},
    )


def _means(cells: Finished) -> ResultTable:
    """Over seeds and folds: each figure's mean and, if any cell is repeated, its deviation."""
    factors = [name for name in cells[0][0].factors if name not in _REPEATS]
    groups = _grouped(({**point.factors, "": outcome} for point, outcome in cells), *factors)
    rows = []
    for values, own in groups.items():
        figures = tabled(row[""].figures for row in own if not row[""].error)
        row = dict(zip(factors, values, strict=True))
        if len(groups) < len(cells):
            row["cells"] = len(figures)
        for name in figures.columns:
            numbers = [cell for cell in figures.column(name) if isinstance(cell, int | float)]
            if len(groups) == len(cells):
                row[name] = figures.rows[0][figures.columns.index(name)]
            elif not all(map(math.isfinite, numbers)):  # As a log likelihood may be.
                row[name], row[f"{name}_sd"] = plain(sum(numbers)), None
            elif numbers:
                row[name] = statistics.fmean(numbers)
                row[f"{name}_sd"] = statistics.stdev(numbers) if numbers[1:] else None
        rows.append(row)
    return tabled(rows)


def _brief_means(cells: Finished, measure: str) -> ResultTable:
    """`_means`, without the factors that are the same throughout, or minor deviations."""
    table, factors = _means(cells), cells[0][0].factors
    idle = {n for n in table.columns if n in factors and len(set(table.column(n))) == 1}
    idle |= {n for n in table.columns if n.endswith("_sd") and n != f"{measure}_sd"}
    kept = [name for name in table.columns if name not in idle - {"data", "learner", "size"}]
    return tabled({name: row[name] for name in kept if name != "tested"} for row in table)


def _curve(plan: Plan, cells: Finished) -> Presentation:
    rows = [row for row in _rows(cells) if not row["outcome"].error]
    measure = "accuracy" if "holdout" in cells[0][0].factors else "identified"
    note = {
        "accuracy": "The share of held-out words that the likeliest output has right",
        "identified": "The share of samples that teach the learner exactly the pattern",
    }[measure]
    totals = [
        {"size": size}
        | {
            learner + " " * (learner == "size"): statistics.fmean(row[measure] for row in own)
            for (learner,), own in _grouped(sized, "learner").items()
        }
        for (size,), sized in _grouped(rows, "size").items()
    ]
    count = len(_grouped(rows, "data"))
    pooled = f", over {count:,} datasets" * (count > _PANELS)
    caption = f"{note}{pooled}. Bands are one standard error."

    def figure() -> Figure:
        panel = None if pooled else "data"
        return line_chart(
            tabled(rows), "size", measure, "learner", panel, log_x=True, caption=caption
        )

    return Presentation(
        _brief_means(cells, measure),
        f"{note}, by the size of the sample.",
        tabled(totals) if count > 1 else None,
        {"figure": figure} if rows else {},
    )


def _cross_validation(plan: Plan, cells: Finished) -> Presentation:
    note = "The share of held-out words that the likeliest output has right, as a mean over folds."
    rows = (row for row in _rows(cells) if not row["outcome"].error)
    means = tabled(
        {"data": name, "learner": learner, "accuracy": statistics.fmean(r["accuracy"] for r in own)}
        for (name, learner), own in _grouped(rows, "data", "learner").items()
    )
    figures = {"figure": lambda: bar_chart(means, "learner", "accuracy", "data", caption=note)}
    return Presentation(_brief_means(cells, "accuracy"), note, None, figures if means else {})


def _wug_test(plan: Plan, cells: Finished) -> Presentation:
    """A panel for each learner against speakers; and the first two learners against each other."""
    rows = _rows(cells)
    items = [
        {
            "data": row["data"],
            "learner": row["learner"],
            "panel": f"{row['data']}: {row['learner']}",
        }
        | {"item": item, "class": group or "", "speakers": human, "model": rating}
        for row in rows
        for item, group, human, rating, _ in row["outcome"].details.get("items", ())[1:]
    ]
    figures: dict[str, Callable[[], Figure]] = {}
    if items:
        caption = "Speakers' judgements against each model's scores."
        figures["figure"] = lambda: scatter_plot(
            tabled(items), "model", "speakers", "class", "panel", caption=caption
        )
    if len(learners := [name for (name,) in _grouped(items, "learner")]) > 1:
        axes = [f"by {name}" for name in learners[:2]]
        both = tabled(
            {"data": name, "class": group} | {f"by {r['learner']}": r["model"] for r in own}
            for (name, group, _), own in _grouped(items, "data", "class", "item").items()
        )
        figures["comparison"] = lambda: scatter_plot(
            both, axes[1], axes[0], "class", "data", caption="The first two models' scores."
        )
    shown = ("data", "learner", "items", "pearson", "pearson_low", "pearson_high", "spearman")
    return Presentation(
        tabled({name: row.get(name) for name in shown} for row in rows),
        "Correlations of the models' scores with speakers' judgements. Pearson's has its 95% "
        "interval over resampled items.",
        None,
        figures,
    )


def _inflection(plan: Plan, cells: Finished) -> Presentation:
    rows = []
    for row in _rows(cells):
        derivatives = row["outcome"].details.get("derivatives", ())[1:]
        likeliest = {base: form for base, form, *_ in reversed(derivatives)}
        bases = dict.fromkeys(base for base, *_ in derivatives)
        wugs = ", ".join(f"{base} → {likeliest[base] or '?'}" for base in list(bases)[:5])
        named = {"data": row["data"], **row["about"], "learner": row["learner"]}
        rows.append({**named, **row["outcome"].figures, "wugs": wugs})
    note = "What was learned, and the likeliest derivatives of the first nonce words."
    return Presentation(_without_blanks(tabled(rows)), note)


def _sweep(plan: Plan, cells: Finished) -> Presentation:
    return Presentation(_means(cells), "Means are over the arguments seed and fold, if any.")


PRESENTERS: dict[str, Callable[[Plan, Finished], Presentation]] = {
    "convergence": _convergence,
    "ot-typology": _convergence,
    "curve": _curve,
    "cross-validation": _cross_validation,
    "wug-test": _wug_test,
    "inflection": _inflection,
    "sweep": _sweep,
}
