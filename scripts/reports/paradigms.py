"""The sections on a model of UniMorph rows.

- `model_sections`: its cells, sublexicons and weights.
- `tableau_sections`: the choices behind some derivatives.
"""

from collections.abc import Iterator
from itertools import groupby, islice

from phonolearn.fst.results import ResultTable
from phonolearn.grammars.paradigms import ParadigmModel, explain
from phonolearn.grammars.paradigms.model import request_for
from phonolearn.scripts.reports.page import Section

MAX_TABLEAUX = 20
LISTED_WEIGHTS = 100


def model_sections(model: ParadigmModel) -> Iterator[Section]:
    """Such a model has very many weights, so only the largest are listed."""
    summary = model.summary()
    facts = {
        "Learned from": "{pairs:,} forms of {lemmas:,} lemmas, in {cells:,} cells".format(
            **summary
        ),
        "Weights": f"{summary['weights']:,}",
        "Vowels": " ".join(summary["vowels"]),
        "Alternating in affixes": "; ".join(map(" ~ ".join, summary["harmony"])),
    }
    yield Section("Summary", {name: text for name, text in facts.items() if text})
    yield Section(
        "Cells",
        "Each cell, with its commonest operation.",
        explain.cell_table(model),
        Section("All sublexicons", explain.sublexicon_table(model)),
    )
    table = explain.weight_table(model)
    zones = groupby(table.rows, lambda row: row[0])
    rows = [row for _, own in zones for row in islice(own, LISTED_WEIGHTS)]
    legend = f"The {LISTED_WEIGHTS} largest in each zone of the word. {explain.LEGEND}"
    yield Section("Weights", legend, ResultTable(table.columns, rows))


def tableau_sections(predictions: ResultTable, model: ParadigmModel) -> Iterator[Section]:
    """`predictions` is what `model.wug` gives."""
    asked = {(str(row["base"]), str(row["tags"])): 0 for row in predictions if row["derivative"]}
    tableaux = [
        Section(f"{lemma} {tags}", model.tableau(lemma, known))
        for lemma, tags in islice(asked, MAX_TABLEAUX)
        for known in [sorted(model.tags.intersection(request_for(lemma, tags).tags))]
    ]
    if tableaux:
        which = f"the first {MAX_TABLEAUX} words" if len(asked) > MAX_TABLEAUX else "each word"
        why = f"The choices that derive {which}, with their rivals and what most favours them."
        yield Section("Wug tableaux", why, *tableaux)
