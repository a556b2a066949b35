"""A paradigm model, explained.

- `as_text`, `as_html`: its vowels, each cell's largest sublexicons, and the weightiest constraints.
- `cell_table`, `sublexicon_table`, `weight_table`: the same, whole.
- `tableau`: why one word gets its derivative.
"""

import html
from collections import defaultdict

import numpy as np

from phonolearn.fst.errors import InputError
from phonolearn.fst.markup import block, paragraph, scrolling
from phonolearn.fst.results import Cell, ResultTable
from phonolearn.grammars.paradigms.derivation import ZONES, Step, operation_of, result, walk
from phonolearn.grammars.paradigms.grammar import Grammar
from phonolearn.grammars.paradigms.letters import KEEP, Letters
from phonolearn.grammars.paradigms.model import ParadigmModel
from phonolearn.grammars.paradigms.relatives import Form
from phonolearn.grammars.paradigms.rows import Entry, Tags
from phonolearn.grammars.paradigms.search import search
from phonolearn.grammars.sublexical.explain import TOP

LEGEND = (
    "A positive weight favours its choice where the context holds, in cells with those tags; "
    "= marks one whole cell."
)
_REASONS = 3
_CERTAIN = 0.99


def _sublexicons(model: ParadigmModel) -> dict[Tags, list[tuple[str, int, str]]]:
    """Each cell's operations, commonest first, with their sizes and an example."""
    letters = model.letters
    members: dict[Tags, dict[str, list[Form]]] = {cell: defaultdict(list) for cell in model.cells}
    for form in model.lexicon.forms:
        members[form.tags][str(operation_of(form.lemma, form.choices, letters))].append(form)

    def example(form: Form) -> str:
        return letters.write(f"{form.lemma} ~ {result(form.lemma, form.choices)}")

    return {
        cell: [
            (operation, len(forms), example(forms[0]))
            for operation, forms in sorted(groups.items(), key=lambda item: -len(item[1]))
        ]
        for cell, groups in members.items()
    }


def sublexicon_table(model: ParadigmModel) -> ResultTable:
    """A row for each operation in each cell."""
    rows = [(";".join(cell), *row) for cell, rows in _sublexicons(model).items() for row in rows]
    return ResultTable(("tags", "operation", "pairs", "example"), rows)


def cell_table(model: ParadigmModel) -> ResultTable:
    """A row for each cell, with its commonest operation."""
    rows = [
        (";".join(cell), sum(size for _, size, _ in rows), len(rows), rows[0][0], rows[0][2])
        for cell, rows in _sublexicons(model).items()
    ]
    return ResultTable(("tags", "pairs", "sublexicons", "commonest", "example"), rows)


def _weights(grammar: Grammar, letters: Letters, top: int | None) -> list[tuple[Cell, ...]]:
    weights = grammar.weights.tocoo()
    order = np.argsort(-abs(weights.data), kind="stable")[:top]
    columns = (weights.data[order], weights.row[order], weights.col[order])
    return [
        (round(weight, 3), grammar.options.targets[target], *grammar.describe(row, letters)[::-1])
        for weight, row, target in zip(*(column.tolist() for column in columns), strict=True)
    ]


def weight_table(model: ParadigmModel) -> ResultTable:
    """Every weight, the largest in each zone first."""
    rows = [
        (zone, *row)
        for zone, grammar in zip(ZONES, model.grammars, strict=True)
        for row in _weights(grammar, model.letters, None)
    ]
    return ResultTable(("zone", "weight", "choice", "tags", "context"), rows)


def _sections(model: ParadigmModel, top: int) -> list[tuple[str, ResultTable]]:
    facts = model.summary()
    rows = [(name, f"{facts[name]:,}") for name in ("pairs", "lemmas", "cells", "weights")]
    rows.append(("vowels", " ".join(facts["vowels"])))
    rows += [("alternating in affixes", " ~ ".join(vowels)) for vowels in facts["harmony"]]
    sections = [("The model", ResultTable(rows[0], rows[1:]))]
    for cell, sublexicons in _sublexicons(model).items():
        heading = ";".join(cell) + f" (largest of {len(sublexicons):,})" * (len(sublexicons) > top)
        sections.append(
            (heading, ResultTable(("operation", "pairs", "example"), sublexicons[:top]))
        )
    for zone, grammar in zip(ZONES, model.grammars, strict=True):
        weights = _weights(grammar, model.letters, 3 * top)
        table = ResultTable(("weight", "choice", "tags", "context"), weights)
        sections.append((f"Weightiest constraints: {zone}", table))
    return [(heading, table) for heading, table in sections if table]


def as_text(model: ParadigmModel, top: int = TOP) -> str:
    """With `top` sublexicons for each cell, and three times as many constraints for each zone."""
    blocks = [
        "\n   ".join([head, *str(table).split("\n")]) for head, table in _sections(model, top)
    ]
    return "\n\n".join([*blocks, LEGEND])


def as_html(model: ParadigmModel, top: int = TOP) -> str:
    """`as_text`, as an HTML fragment."""
    sections = _sections(model, top)
    blocks = [f"<h4>{html.escape(head)}</h4>{table._repr_html_()}" for head, table in sections]
    return block(scrolling("\n".join(blocks)), paragraph(LEGEND))


def _explained(grammar: Grammar, step: Step, choice: str, letters: Letters) -> tuple[Cell, ...]:
    """The choice's probability, its best rival, and the contexts that most prefer it to that."""
    options, made = grammar.options, grammar.options.choices.index(choice)
    shares = grammar.probabilities([step], letters)[0].tolist()
    rival = max(range(len(shares)), key=lambda other: (other != made, shares[other]))
    applying, situation = grammar.applying([step], letters)
    rows = applying.indices
    echoes = situation.echoes.repeat(len(rows), axis=0)
    harmonies = options.harmonies(grammar.weights[rows].toarray(), echoes)
    margins = harmonies[:, made] - harmonies[:, rival]
    reasons = [
        f"{margins[i]:+.2f} {' in '.join(filter(None, grammar.describe(rows[i], letters)))}"
        for i in np.argsort(-margins, kind="stable")[:_REASONS]
    ]
    other = options.targets[rival] if rival != made else ""
    return options.targets[made], round(shares[made], 3), other, " | ".join(reasons)


def tableau(model: ParadigmModel, request: Entry) -> ResultTable:
    """A row for each choice that changes something or was in doubt, and one for the end.

    It shows what the grammars would do, even for an attested form.
    """
    letters, [lemma] = model.letters.read([request.lemma])
    [tags] = model.known([request.tags])
    word = model.lexicon.word(lemma, tags)
    [outcomes] = search([word], model.grammars, letters, model.longest)
    if not (tags and outcomes):
        raise InputError(
            f"{request.lemma!r} has no derivative for {request.written}; check the tags"
        )
    rows = []
    for step, choice in zip(walk(word, outcomes[0].choices), outcomes[0].choices, strict=True):
        explained = _explained(model.grammars[step.zone], step, choice, letters)
        if choice != KEEP or step.position == len(lemma) or float(explained[1] or 0) < _CERTAIN:
            place = letters.write(step.derivative), letters.write(lemma[step.position :])
            rows.append((*place, *explained))
    return ResultTable(("derivative", "rest", "choice", "probability", "rival", "reasons"), rows)
