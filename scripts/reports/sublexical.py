"""The sections on a model that inflects words.

- `model_sections`: sublexicons, weights, and what was left out.
- `wug_sections`: predictions for nonce words, with their tableaux.
- `evaluation_sections`: the model against speakers, or against held-out words.
"""

from collections.abc import Iterator, Sequence
from itertools import groupby, islice

from phonolearn.fst.results import ResultTable
from phonolearn.grammars.segments import segment
from phonolearn.grammars.sublexical import SublexicalModel, explain
from phonolearn.grammars.sublexical.tableaux import LEGEND, wug_tableaux
from phonolearn.learners.sublexical.evaluation import Evaluation
from phonolearn.scripts.reports.charts import bar_chart, scatter_plot
from phonolearn.scripts.reports.page import Section, folded

MAX_TABLEAUX = 40
CHARTED_SUBLEXICONS = 8
CHARTED_WEIGHTS = 5
_CLASSES = 6


def model_sections(model: SublexicalModel, examples: bool = True) -> Iterator[Section]:
    """With `examples`, a tableau for one training word of each sublexicon."""
    rows = [
        (number, str(s.operation), s.size, ", ".join(map(" ~ ".join, s.examples[:2])))
        for number, s in enumerate(model.sublexicons, 1)
    ]
    count, uncovered = len(model.sublexicons), explain.uncovered_table(model)
    consumed = explain.consumed_table(model)
    yield Section(
        "Sublexicons",
        f"{count:,} productive operation{'s' * (count > 1)}, learned from {model.pairs:,} pairs.",
        ResultTable(("sublexicon", "operation", "pairs", "examples"), rows),
        Section(f"Pairs in no productive sublexicon ({len(uncovered):,})", uncovered)
        if uncovered
        else None,
        Section("Hypotheses that reduction removed", consumed) if consumed else None,
    )
    yield _weights(model)
    if examples:
        bases = [base for s in model.sublexicons for base, _ in s.examples[-1:]]
        yield _tableaux("Tableaux of training words", model, bases)


def _weights(model: SublexicalModel) -> Section:
    table = explain.weight_table(model)
    numbered = {str(s.operation): f"{n}. {s.operation}" for n, s in enumerate(model.sublexicons, 1)}
    titles = dict(islice(numbered.items(), CHARTED_SUBLEXICONS)) | {"all": "In all sublexicons"}
    weighty = (row for row in table.rows if row[2] != "bias" and abs(float(row[3] or 0)) >= 0.005)
    rows = [
        (titles[operation], f"{constraint} ({on})", weight)
        for operation, own in groupby(weighty, lambda row: str(row[0]))
        if operation in titles
        for _, constraint, on, weight in islice(own, CHARTED_WEIGHTS)
    ]
    if not rows:
        return Section("Weights", "No constraint has weight: biases alone decide.", table)
    which = (
        f"the first {CHARTED_SUBLEXICONS} sublexicons"
        if len(numbered) >= len(titles)
        else "each sublexicon"
    )
    chart = bar_chart(
        ResultTable(("sublexicon", "constraint", "weight"), rows),
        "constraint",
        "weight",
        "sublexicon",
        caption=f"The weightiest constraints of {which}, and the form that each assesses.",
    )
    return Section("Weights", explain.LEGEND, chart, Section("All weights", table))


def _tableaux(heading: str, model: SublexicalModel, bases: Sequence[str]) -> Section:
    bases = list(dict.fromkeys(bases))
    grids = wug_tableaux(model, segment(bases[:MAX_TABLEAUX], model.chart)).grids
    return Section(heading, LEGEND, *folded("tableaux", grids, len(bases)))


def wug_sections(predictions: ResultTable, model: object) -> Iterator[Section]:
    """`predictions` is what `model.wug` gives."""
    yield Section("Predictions", "Each word's derivatives, likeliest first.", predictions)
    bases = [str(row["base"]) for row in predictions if row["derivative"]]
    if bases and isinstance(model, SublexicalModel):
        yield _tableaux("Wug tableaux", model, bases)


def evaluation_sections(evaluation: Evaluation) -> Iterator[Section]:
    """Judgements are plotted against the model's ratings; of held-out words, errors are listed."""
    items = evaluation.items
    if "human" not in items.columns:
        wrong = [list(row.values()) for row in items if row["correct"] == "no"]
        yield Section(
            "Model against held-out words",
            "The accuracy is the share of words whose likeliest derivative is attested.",
            evaluation.scores,
            Section(f"Errors ({len(wrong):,})", ResultTable(items.columns, wrong))
            if wrong
            else None,
            Section("All words", items),
        )
        return
    classes = set(items.column("class"))
    if classes == {""}:
        items = ResultTable(("item", *items.columns[2:]), [(r[0], *r[2:]) for r in items.rows])
    axes = {"rating": "model's rating", "human": "speakers' rating"}
    plot = scatter_plot(
        ResultTable(tuple(axes.get(name, name) for name in items.columns), items.rows),
        *axes.values(),
        by="class" if 1 < len(classes) <= _CLASSES else None,
        label="item",
        caption="Each point is an item. Some that lie furthest from the line are named.",
    )
    rows = [
        (row["class"], row["items"], *(_interval(row, name) for name in ("pearson", "spearman")))
        for row in evaluation.scores
    ]
    scores = ResultTable(("class", "items", "Pearson's r (95%)", "Spearman's ρ (95%)"), rows)
    yield Section("Model against speakers", plot, scores, Section("All items", items))


def _interval(row: dict[str, str | float | None], name: str) -> str:
    value, low, high = (row[name + end] for end in ("", "_low", "_high"))
    return "" if None in (value, low, high) else f"{value:.2f} ({low:.2f} to {high:.2f})"
