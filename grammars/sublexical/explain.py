"""A sublexical model, explained.

- `as_text`, `as_html`: each sublexicon with its size, examples and weightiest constraints.
- `sublexicon_table`, `weight_table`, `consumed_table`, `uncovered_table`: the same, whole.
- `tableaux`: how words' derivatives get their probabilities.
"""

import html

import numpy as np

from phonolearn.fst.results import Cell, ResultTable
from phonolearn.grammars.maxent import probabilities
from phonolearn.grammars.segments import Segmented
from phonolearn.grammars.sublexical.model import SublexicalModel
from phonolearn.grammars.sublexical.sublexicon import Grammar, Pair, Sublexicon

TOP = 6
_NEGLIGIBLE = 0.005
LEGEND = "A negative weight penalizes what the constraint describes; a positive one rewards it."


def _listed(pairs: tuple[Pair, ...]) -> str:
    return ", ".join(f"{base} ~ {derivative}" for base, derivative in pairs)


def weightiest(gatekeeper: Grammar, proper: Grammar) -> list[tuple[float, str, str]]:
    """Each weight with its constraint and what that assesses, the largest first."""
    weights = [(weight, constraint.text, "base") for constraint, weight in gatekeeper]
    weights += [(weight, constraint.text, "derivative") for constraint, weight in proper]
    return sorted(weights, key=lambda row: -abs(row[0]))


def _heading(number: int | str, sublexicon: Sublexicon) -> str:
    size = f"{sublexicon.size:,} pair{'s' * (sublexicon.size != 1)}"
    weight = f", total weight {sublexicon.weight:,.6g}" * (sublexicon.weight != sublexicon.size)
    return f"{number}. {sublexicon.operation} ({size}{weight})"


def combination_table(model: SublexicalModel) -> ResultTable:
    """Of a factored model: how much likelier each combination is than its factors make it."""
    affixes = {s.operation.changes: s.bias for s in model.affixes}
    stems = {s.operation.changes: s.bias for s in model.stem_changes}
    rows = []
    for s in model.sublexicons:
        own = s.bias - affixes.get(s.operation.affix, 0) - stems.get(s.operation.stem_change, 0)
        rows.append((f"{round(own, 2) + 0:+.2f}", s.size or "unseen", str(s.operation)))
    return ResultTable(("weight", "pairs", "operation"), rows)


def _sections(model: SublexicalModel, top: int) -> list[tuple[str, str, ResultTable]]:
    """Headings, each with a line of examples and a table of weights."""

    def table(gatekeeper: Grammar, proper: Grammar) -> ResultTable:
        weights = weightiest(gatekeeper, proper)[:top]
        rows = [(f"{w:+.2f}", *rest) for w, *rest in weights if abs(w) >= _NEGLIGIBLE]
        return ResultTable(("weight", "constraint", "on"), rows)

    def listed(label: str, parts: tuple[Sublexicon, ...]) -> list[tuple[str, str, ResultTable]]:
        return [
            (_heading(f"{label}{n}", s), _listed(s.examples[:3]), table(s.gatekeeper, s.proper))
            for n, s in enumerate(parts, 1)
        ]

    sections = listed("", model.sublexicons)
    if model.affixes:
        sections = [
            ("Factored: the affix and the stem change were learned separately", "", table((), ())),
            *listed("Affix ", model.affixes),
            *listed("Stem change ", model.stem_changes),
            ("How they combine", "", combination_table(model)),
        ]
    if model.shared:
        sections.append(("In all sublexicons", "", table((), model.shared)))
    if count := len(model.uncovered):
        examples = _listed(model.uncovered[:top]) + ", ..." * (count > top)
        heading = f"In no productive sublexicon ({count:,} pair{'s' * (count > 1)})"
        sections.append((heading, examples, table((), ())))
    return sections


def as_text(model: SublexicalModel, top: int = TOP) -> str:
    """With at most `top` constraints for each sublexicon."""
    sections = _sections(model, top)
    blocks = [
        "\n   ".join(filter(None, [heading, examples, *(str(table).split("\n") if table else [])]))
        for heading, examples, table in sections
    ]
    return "\n\n".join(blocks + [LEGEND] * any(table for _, _, table in sections))


def as_html(model: SublexicalModel, top: int = TOP) -> str:
    """`as_text`, as an HTML fragment."""
    sections = _sections(model, top)
    blocks = [
        f"<h4>{html.escape(heading)}</h4><p>{html.escape(examples)}</p>"
        + (table._repr_html_() if table else "")
        for heading, examples, table in sections
    ]
    return "\n".join(blocks + [f"<p>{LEGEND}</p>"] * any(table for _, _, table in sections))


def sublexicon_table(model: SublexicalModel) -> ResultTable:
    """A row for each sublexicon."""
    rows = [
        (str(s.operation), s.size, s.weight, _listed(s.examples[:1]) or "(unseen)")
        for s in model.sublexicons
    ]
    return ResultTable(("operation", "pairs", "weight", "example"), rows)


def weight_table(model: SublexicalModel) -> ResultTable:
    """Every weight. A sublexicon's bias is on no constraint; a shared weight is in `all`."""
    rows: list[tuple[Cell, ...]] = []
    for s in model.sublexicons:
        weights = [(s.bias, "", "bias"), *weightiest(s.gatekeeper, s.proper)]
        rows += [(str(s.operation), text, on, weight) for weight, text, on in weights]
    rows += [("all", text, on, weight) for weight, text, on in weightiest((), model.shared)]
    return ResultTable(("operation", "constraint", "on", "weight"), rows)


def consumed_table(model: SublexicalModel) -> ResultTable:
    """The largest hypotheses that reduction removed, and why."""
    rows = []
    for operation, size, by in model.consumed:
        winners = [model.sublexicons[index] for index in by]
        if len(winners) > 1:
            why = "multiple reduction: together these give all of its pairs"
        elif size < winners[0].size:
            why = "single reduction: this gives all of its pairs, and more"
        else:
            why = "this gives all of its pairs, and is simpler or more widely applicable"
        rows.append((operation, size, "; ".join(str(s.operation) for s in winners), why))
    return ResultTable(("hypothesis", "pairs", "consumed_by", "why"), rows)


def uncovered_table(model: SublexicalModel) -> ResultTable:
    """The training pairs that no productive sublexicon covers."""
    return ResultTable(("base", "derivative"), model.uncovered)


def tableaux(model: SublexicalModel, words: Segmented) -> ResultTable:
    """For each word, a row for each operation that applies, likeliest first.

    `violations` lists the terms that, with the bias, add up to the harmony.
    """
    candidates = model.candidates(words.words, words.chart)
    harmonies = model.harmonies(candidates)
    shares = probabilities(harmonies, candidates.base)
    terms: list[list[tuple[float, str]]] = [[] for _ in harmonies]
    for constraint, on, counts, weights in model.terms(candidates):
        for row in np.flatnonzero(abs(counts * weights) >= _NEGLIGIBLE).tolist():
            text = f"{constraint} ({on}) {counts[row]:g}×{weights[row]:+.2f}"
            terms[row].append((-abs(counts[row] * weights[row]), text))
    bases, forms = list(words.words), list(candidates.forms)
    rows = []
    for row in np.lexsort((-harmonies, candidates.base)).tolist():
        base, sublexicon = candidates.base[row], model.sublexicons[candidates.operation[row]]
        pair = (words.styles[base].write(w, candidates.chart) for w in (bases[base], forms[row]))
        numbers = (float(shares[row]), float(harmonies[row]), sublexicon.bias)
        listed = "; ".join(text for _, text in sorted(terms[row]))
        rows.append((*pair, str(sublexicon.operation), *numbers, listed))
    columns = ("base", "derivative", "operation", "probability", "harmony", "bias", "violations")
    return ResultTable(columns, rows)
