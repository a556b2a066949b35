"""Sublexical models as JSON. Operations and constraints are stored as they are printed.

- `save`, `load`: a model's file.
- `to_json`, `from_json`: its content.
"""

import math
from collections.abc import Mapping
from functools import cache
from typing import TYPE_CHECKING, Any

from phonolearn.fst.files import FileName, read_document, write_document
from phonolearn.grammars.constraints import Markedness, parse_constraint
from phonolearn.grammars.operations import Operation
from phonolearn.grammars.segments import Chart
from phonolearn.grammars.sublexical.model import SublexicalModel
from phonolearn.grammars.sublexical.sublexicon import Consumed, Grammar, Pair, Sublexicon

if TYPE_CHECKING:
    from phonolearn.grammars.paradigms import ParadigmModel

FORMAT_VERSION = 1


def _grammar(grammar: Grammar) -> dict[str, float]:
    weights: dict[str, float] = {}
    for constraint, weight in grammar:
        weights[constraint.text] = weights.get(constraint.text, 0) + weight
    return weights


def _entries(sublexicons: tuple[Sublexicon, ...]) -> list[dict[str, Any]]:
    return [
        {
            "operation": str(sublexicon.operation),
            "size": sublexicon.size,
            "weight": sublexicon.weight,
            "examples": sublexicon.examples,
            "bias": sublexicon.bias,
            "gatekeeper": _grammar(sublexicon.gatekeeper),
            "proper": _grammar(sublexicon.proper),
        }
        for sublexicon in sublexicons
    ]


def to_json(model: SublexicalModel) -> dict[str, Any]:
    """Everything that the model holds."""
    return {
        "fit": model.fit,
        "sublexicons": _entries(model.sublexicons),
        "affixes": _entries(model.affixes),
        "stem_changes": _entries(model.stem_changes),
        "shared": _grammar(model.shared),
        "uncovered": model.uncovered,
        "consumed": [consumed._asdict() for consumed in model.consumed],
        "chart": model.chart.to_json(),
    }


def _number(value: Any) -> float:
    if not math.isfinite(value) or abs(value) > 1e100:
        raise ValueError(f"{value} is out of range")
    return float(value)


def _pairs(saved: Any) -> tuple[Pair, ...]:
    return tuple((str(base), str(derivative)) for base, derivative in saved)


def from_json(saved: Mapping[str, Any]) -> SublexicalModel:
    """The inverse of `to_json`."""
    chart = Chart.from_json(saved["chart"])
    constraint = cache(lambda text: parse_constraint(text, chart))

    def grammar(weights: Mapping[str, float], kind: type = object) -> Any:
        if not all(isinstance(constraint(text), kind) for text in weights):
            raise ValueError("a gatekeeper has a faithfulness constraint")
        return tuple((constraint(text), _number(weight)) for text, weight in weights.items())

    def read(entry: Mapping[str, Any]) -> Sublexicon:
        return Sublexicon(
            Operation.parse(entry["operation"], chart),
            abs(int(_number(entry["size"]))),
            _number(entry["weight"]),
            _pairs(entry["examples"]),
            _number(entry["bias"]),
            grammar(entry["gatekeeper"], Markedness),
            grammar(entry["proper"]),
        )

    sublexicons = tuple(map(read, saved["sublexicons"]))
    if not sublexicons:
        raise ValueError("it has no sublexicon")
    indices = range(len(sublexicons))
    consumed = tuple(
        Consumed(
            str(entry["operation"]), int(entry["size"]), tuple(map(indices.index, entry["by"]))
        )
        for entry in saved["consumed"]
    )
    if not all(entry.by for entry in consumed):
        raise ValueError("a hypothesis is consumed by no sublexicon")
    return SublexicalModel(
        sublexicons,
        grammar(saved["shared"]),
        str(saved["fit"]),
        _pairs(saved["uncovered"]),
        consumed,
        tuple(map(read, saved.get("affixes", ()))),
        tuple(map(read, saved.get("stem_changes", ()))),
    )


def save(model: SublexicalModel, path: FileName) -> None:
    """Writes the model, all at once or not at all."""
    write_document(path, "sublexical", FORMAT_VERSION, to_json(model))


def load(path: FileName) -> "SublexicalModel | ParadigmModel":
    """The model that `save` wrote: a `ParadigmModel`, if it was learned from UniMorph rows."""
    from phonolearn.grammars.paradigms import storage as paradigms

    versions = {"sublexical": FORMAT_VERSION, "paradigms": paradigms.FORMAT_VERSION}
    with read_document(path, versions) as document:
        is_paradigms = document["format"].endswith("paradigms")
        return paradigms.from_json(document) if is_paradigms else from_json(document)
