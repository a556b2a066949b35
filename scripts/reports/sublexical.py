"""The sections on a model that inflects words.

- `model_sections`: sublexicons, weights, and what was left out.
- `tableau_sections`: how nonce words get their derivatives.
- `evaluation_sections`: the model against speakers, or against held-out words.
"""

from collections.abc import Iterator, Sequence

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
        (number, str(s.operation), s.size, "".join(map(" ~ ".join, s.examples[:1])))
        for number, s in enumerate(model.sublexicons, 1)
    ]
    count, uncovered = len(model.sublexicons), explain.uncovered_table(model)
    consumed = explain.consumed_table(model)
    yield Section(
        "Sublexicons",
        f"{count:,} productive operation{'s' * (count > 1)}, learned from {model.pairs:,} pairs."
        + f" They leave out {len(uncovered):,}." * bool(uncovered),
        ResultTable(("sublexicon", "operation", "pairs", "example"), rows),
        Section("Pairs in no productive sublexicon", uncovered) if uncovered else None,
        Section("Hypotheses that reduction removed", consumed) if consumed else None,
    )
    if model.affixes:
        yield _factors(model)
    yield _weights(model)
    if examples:
        bases = [base for s in model.sublexicons for base, _ in s.examples[-1:]]
        yield from _tableaux("Tableaux of training words", model, bases)


def _factors(model: SublexicalModel) -> Section:
    factors = (("affix", model.affixes), ("stem change", model.stem_changes))
    rows = [(kind, str(s.operation), s.size) for kind, own in factors for s in own]
    return Section(
        "Factors",
        "Affixes and stem changes were learned separately. Each sublexicon combines one of each.",
        ResultTable(("factor", "operation", "pairs"), rows),
        Section("How they combine", explain.combination_table(model)),
    )


def _weights(model: SublexicalModel) -> Section:
    """The chart is of the largest sublexicons, or of the factors if there are any."""
    titled = [(f"{n}. {s.operation}", s) for n, s in enumerate(model.sublexicons, 1)]
    if model.affixes:
        titled = [(f"Affix: {s.operation}", s) for s in model.affixes]
        titled += [(f"Stem change: {s.operation}", s) for s in model.stem_changes]
    largest = sorted(titled, key=lambda pair: -pair[1].size)[:CHARTED_SUBLEXICONS]
    grammars = [(title, s.gatekeeper, s.proper) for title, s in titled if (title, s) in largest]
    rows = [
        (title, f"{constraint} ({on})", weight)
        for title, gatekeeper, proper in [*grammars, ("In all sublexicons", (), model.shared)]
        for weight, constraint, on in explain.weightiest(gatekeeper, proper)[:CHARTED_WEIGHTS]
        if round(weight, 2)
    ]
    table = explain.weight_table(model)
    if not rows:
        return Section("Weights", "No constraint has weight: biases alone decide.", table)
    which = f", for the {len(largest)} largest operations" * (len(largest) < len(titled))
    chart = bar_chart(
        ResultTable(("sublexicon", "constraint", "weight"), rows),
        "constraint",
        "weight",
        "sublexicon",
        caption=f"The weightiest constraints and the form that each assesses{which}.",
    )
    return Section("Weights", explain.LEGEND, chart, Section("All weights", table))


def _tableaux(heading: str, model: SublexicalModel, bases: Sequence[str]) -> Iterator[Section]:
    if bases := list(dict.fromkeys(bases)):
        grids = wug_tableaux(model, segment(bases[:MAX_TABLEAUX], model.chart)).grids
        yield Section(heading, LEGEND, *folded("tableaux", grids, len(bases)))


def tableau_sections(predictions: ResultTable, model: SublexicalModel) -> Iterator[Section]:
    """`predictions` is what `model.wug` gives."""
    bases = [str(row["base"]) for row in predictions if row["derivative"]]
    yield from _tableaux("Wug tableaux", model, bases)


def evaluation_sections(evaluation: Evaluation) -> Iterator[Section]:
    """Judgements are plotted against the model's ratings; of held-out words, errors are listed."""
    items = evaluation.items
    if "human" not in items.columns:
        wrong = [list(row.values()) for row in items if row["correct"] == "no"]
        yield Section(
            "Model against held-out words",
            "The accuracy is the share of words whose likeliest derivative is attested.",
            evaluation.scores,
            Section("Errors", ResultTable(items.columns, wrong)) if wrong else None,
            Section("All words", items),
        )
        return
    classes = set(items.column("class"))
    if classes == {""}:
        items = ResultTable(("item", *items.columns[2:]), [(r[0], *r[2:]) for r in items.rows])
    axes = {"rating": "model's rating", "human": "speakers' rating"}
    plot = scatter_plot(
        ResultTable(tuple(axes.get(name, name) for name in items.columns), items.rows),
        axes["rating"],
        axes["human"],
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
