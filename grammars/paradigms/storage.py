"""Paradigm models as JSON. `grammars.sublexical.load` reads them.

- `save`: a model's file.
- `to_json`, `from_json`: its content.

A grammar maps each template to its contexts (their values, between spaces), and each of those to
weights: pairs of an index among `targets` and a number.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np

from phonolearn.fst.files import FileName, write_document
from phonolearn.grammars.paradigms.contexts import Template
from phonolearn.grammars.paradigms.derivation import ZONES, is_derivation
from phonolearn.grammars.paradigms.grammar import Context, Grammar, Options
from phonolearn.grammars.paradigms.letters import DROP, KEEP, Letters
from phonolearn.grammars.paradigms.model import ParadigmModel
from phonolearn.grammars.paradigms.relatives import Form, Lexicon
from phonolearn.grammars.segments import Chart

FORMAT_VERSION = 1


def _grammar_to_json(grammar: Grammar) -> dict[str, Any]:
    weights = grammar.weights
    cells = zip(weights.indices.tolist(), weights.data.tolist(), strict=True)
    entries, ends = [f"{target} {weight:.3f}" for target, weight in cells], weights.indptr.tolist()
    tables: list[dict[str, str]] = [{} for _ in grammar.templates]
    for row, (template, values) in enumerate(grammar.contexts):
        tables[template][" ".join(values)] = " ".join(entries[ends[row] : ends[row + 1]])
    return {
        "choices": grammar.options.choices,
        "targets": grammar.options.targets,
        "templates": dict(zip(map(str, grammar.templates), tables, strict=True)),
    }


def to_json(model: ParadigmModel) -> dict[str, Any]:
    """Everything that the model holds."""
    return {
        "chart": model.chart.to_json(),
        "harmony": model.letters.harmony,
        "grammars": dict(zip(ZONES, map(_grammar_to_json, model.grammars), strict=True)),
        "lexicon": [f"{f.lemma} {';'.join(f.tags)} {f.choices}" for f in model.lexicon.forms],
    }


def _grammar_from_json(saved: Mapping[str, Any], letters: Letters, may_drop: bool) -> Grammar:
    from scipy.sparse import csr_array

    choices = saved["choices"]
    known = {KEEP, *DROP * may_drop, *letters.symbols}
    if KEEP not in choices or len(known & set(choices)) < len(choices):
        raise ValueError("a grammar has impossible choices")
    options = Options(choices, letters)
    templates = tuple(map(Template.parse, saved["templates"]))
    if not templates or list(options.targets) != saved["targets"]:
        raise ValueError("a grammar has no templates, or the wrong targets")
    contexts, rows = [], []
    for index, table in enumerate(saved["templates"].values()):
        contexts += [Context(index, tuple(values.split(" "))) for values in table]
        rows += [entries.split() for entries in table.values()]
    if any(len(values) != len(templates[i].views) + 1 for i, values in contexts):
        raise ValueError("a context does not fit its template")
    targets, weights = np.array([x for row in rows for x in row], float).reshape(-1, 2).T
    if not (abs(weights) < 1e6).all() or not np.isin(targets, range(len(options.targets))).all():
        raise ValueError("a weight is out of range")
    owners = np.repeat(np.arange(len(rows)), [len(row) // 2 for row in rows])
    shape = (len(rows), len(options.targets))
    matrix = csr_array((weights.astype(np.float32), (owners, targets.astype(int))), shape=shape)
    return Grammar(options, templates, contexts, matrix)


def from_json(saved: Mapping[str, Any]) -> ParadigmModel:
    """The inverse of `to_json`."""
    letters = Letters(Chart.from_json(saved["chart"]), tuple(saved["harmony"]))
    if letters.chart.kind != "spelling" or not all(
        isinstance(vowels, str) and vowels for vowels in letters.harmony
    ):
        raise ValueError("its letters are not those of a spelling")
    known = set(letters.symbols)
    forms = []
    for entry in saved["lexicon"]:
        lemma, tags, choices = entry.split(" ")
        if (
            not is_derivation(lemma, choices)
            or {*lemma} - known
            or {*choices} - known - {KEEP, DROP}
        ):
            raise ValueError(f"{entry!r} is not a derivation")
        forms.append(Form(lemma, tuple(tags.split(";")), choices))
    if not forms:
        raise ValueError("it has no forms")
    grammars = tuple(
        _grammar_from_json(saved["grammars"][zone], letters, zone != ZONES[-1]) for zone in ZONES
    )
    return ParadigmModel(letters, grammars, Lexicon(forms))


def save(model: ParadigmModel, path: FileName) -> None:
    """Writes the model, all at once or not at all."""
    write_document(path, "paradigms", FORMAT_VERSION, to_json(model))
