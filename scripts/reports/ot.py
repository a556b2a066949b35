"""The sections on an Optimality Theory analysis.

- `system_sections`, `grammar_sections`: the constraints, and a ranking of them.
- `tableau_sections`, `typology_sections`: the winners of one ranking, and of all.
- `rank_sections`, `weight_sections`: a learned ranking, or learned weights.
"""

from collections.abc import Iterator, Sequence

from phonolearn.fst.results import ResultTable
from phonolearn.grammars.ot import OTGrammar, OTSystem, Ranking, Tableau, Typology
from phonolearn.grammars.ot.tableaux import brief, joined
from phonolearn.learners.ot import RankResult, Weights
from phonolearn.scripts.reports.charts import MAX_BARS, bar_chart, scatter_plot
from phonolearn.scripts.reports.figures import diagram
from phonolearn.scripts.reports.page import Part, Section, folded

MAX_TABLEAUX = 100
MAX_CONDITIONS = 500
_MARKS = "☞ marks a winner, and ! a fatal violation; the shaded cells after it do not matter."
_HASSE = "Each constraint dominates those joined below it."


def system_sections(system: OTSystem) -> Iterator[Section]:
    """Each constraint's definition."""
    yield Section("Constraints", system.table())


def grammar_sections(grammar: OTGrammar) -> Iterator[Section]:
    """The ranking, with the definitions of the constraints in it."""
    facts = {"System": grammar.system.name, "Ranking": grammar}
    yield Section("Ranking", facts, grammar.table())


def _drawn(tableaux: Sequence[Tableau]) -> list[Part | Section]:
    legend = _MARKS if any(tableau.is_ranked for tableau in tableaux) else None
    return [legend, *folded("tableaux", tableaux[:MAX_TABLEAUX], len(tableaux))]


def tableau_sections(tableaux: Sequence[Tableau]) -> Iterator[Section]:
    """Several tableaux also come as one table, if they have the same constraints."""
    alike = len({(type(each), each.constraints, each.is_ranked) for each in tableaux}) == 1
    whole = Section("All candidates", joined(tableaux)) if alike and tableaux[1:] else None
    yield Section("Tableaux", *_drawn(tableaux), whole)


def typology_sections(typology: Typology) -> Iterator[Section]:
    """The languages, and what each requires of a ranking."""
    count, inputs, table = len(typology), len(typology.inputs), typology.table()
    yield Section(
        "Languages",
        f"The rankings give {count:,} language{'s' * (count != 1)} over {inputs:,} "
        f"input{'s' * (inputs != 1)}. Outputs that tie are joined by ~.",
        ResultTable(table.columns[:-1], [row[:-1] for row in table.rows]),
    )
    rankings = [language.rankings for language in typology.languages[:MAX_CONDITIONS]]
    rows = [
        (number, str(first), "; ".join(first.requirements) or "nothing")
        for number, (first, *_) in enumerate(rankings, 1)
    ]
    yield Section(
        "Ranking conditions",
        f"For the first {len(rows)} languages." if len(rows) < count else None,
        "Where a language has several analyses, these are the first one's conditions."
        if any(analyses[1:] for analyses in rankings)
        else None,
        ResultTable(("language", "one order", "required"), rows),
    )


def ranking_sections(ranking: Ranking, note: str = "") -> Iterator[Section]:
    """A total order, what every order must have, and the Hasse diagram."""
    choice = len(ranking.requirements) > len(ranking.dominations)
    caption = _HASSE + ' Of the dashed arrows into an "or", one must hold.' * choice
    yield Section("Ranking", ranking.findings(), note, diagram(ranking.to_dot(), caption))


def rank_sections(result: RankResult) -> Iterator[Section]:
    """The ranking with the tableaux that argue for it, or else the conflict."""
    if conflict := result.conflict:
        legend = "W: the constraint prefers the winner. L: it prefers the loser."
        table = conflict.comparisons
        yield Section("No ranking", str(conflict), table or None, legend if table else None)
        return
    yield from ranking_sections(result.rankings[0], result.note)
    if result.arguments:
        why = "These inputs, in turn, narrowed down the ranking."
        yield Section("Ranking arguments", why, *_drawn(result.arguments))


def weight_sections(weights: Weights) -> Iterator[Section]:
    """The weights, and the predicted shares against the observed ones."""
    table, predictions = weights.table(), weights.predictions
    heaviest = sorted(weights.weights.items(), key=lambda row: -row[1])[:MAX_BARS]
    yield Section(
        "Weights",
        f"A weight is a penalty. The data's log likelihood is {weights.log_likelihood:z,.2f}.",
        bar_chart(ResultTable(table.columns, heaviest), *table.columns),
        Section("Table of weights", table),
    )
    points = [(f"/{row[0]}/ → {brief(str(row[1]))}", *row[3:]) for row in predictions.rows]
    plot = scatter_plot(
        ResultTable(("mapping", "observed", "predicted"), points),
        "predicted",
        "observed",
        label="mapping",
        caption="Each point is one output's share of its input.",
    )
    yield Section("Model against data", plot, predictions)
