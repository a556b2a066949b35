"""`score_paradigms`: how often a paradigm model's likeliest derivative is attested."""

from collections import defaultdict

import numpy as np

from phonolearn.fst.results import Cell, ResultTable
from phonolearn.grammars.paradigms import ParadigmModel
from phonolearn.grammars.paradigms.rows import Entry, Tags, read_entries
from phonolearn.grammars.tables import Table
from phonolearn.learners.sublexical.evaluation import Evaluation


def score_paradigms(model: ParadigmModel, table: Table) -> Evaluation:
    """The figures of `score_pairs`, where a word is a lemma in a cell."""
    entries = read_entries(table)
    lines = [entry.line for entry in entries for _ in range(2)]
    read, words = model.letters.read([w for e in entries for w in e[:2]], table.name, lines)
    variants: dict[tuple[str, Tags], dict[str, Entry]] = defaultdict(dict)
    for entry, lemma, form in zip(entries, words[::2], words[1::2], strict=True):
        variants[lemma, entry.tags].setdefault(read.write(form), entry)
    requests = [next(iter(forms.values())) for forms in variants.values()]
    letters, _, found = model.predict(requests, table.name)
    items: list[tuple[Cell, ...]] = []
    figures = []
    for request, attested, outcomes in zip(requests, variants.values(), found, strict=True):
        chances = {letters.write(form): chance for chance, _, form in outcomes}
        guess = next(iter(chances), "")
        chance = float(sum(chances.get(form, 0) for form in attested))
        verdict = "yes" if guess in attested else "no"
        items.append((request.lemma, "; ".join(attested), guess, verdict, chance, request.written))
        figures.append((guess in attested, chance > 0, chance))
    means = np.mean(figures, axis=0).tolist()
    return Evaluation(
        ResultTable(("words", "accuracy", "coverage", "probability"), [(len(items), *means)]),
        ResultTable(("base", "attested", "predicted", "correct", "probability", "tags"), items),
    )
