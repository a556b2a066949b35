"""Constraints as a system's file defines them.

- `define`: the machine for `*[+voice]#`, `Max`, `Dep`, `Ident [voice]`, `Align [+stress] left`,
  `machine FILE`, or several of those with `;` between them.
- `with_roles`: a chart that also has the features of hidden structure.
- `load_machine`: the machine that a system's file names.
"""

import re
from dataclasses import replace
from functools import reduce
from operator import add
from pathlib import Path

import numpy as np

from phonolearn.fst.building import bare
from phonolearn.fst.errors import InputError
from phonolearn.fst.formats import read_machine
from phonolearn.grammars import stress
from phonolearn.grammars.constraints import (
    Faithfulness,
    Markedness,
    compile_constraint,
    parse_class,
    parse_constraint,
)
from phonolearn.grammars.constraints.patterns import (
    ANY,
    Choice,
    Pattern,
    Repeat,
    Segments,
    Series,
)
from phonolearn.grammars.ot.constraints import Constraint, Precedence
from phonolearn.grammars.ot.gen import Gen
from phonolearn.grammars.ot.importing import Machine, from_machine
from phonolearn.grammars.ot.machines import looping
from phonolearn.grammars.segments import Chart

_CLASS = r"\[[^\]]*\]"
_FAITHFULNESS = re.compile(
    rf"(?:F:\s*)?(?:(max|dep)|ident\s*[\[(]([^\])]*)[\])])\s*({_CLASS})?", re.IGNORECASE
)
_ALIGN = re.compile(rf"align\s*({_CLASS})\s*(left|right)(?:\s+over\s*({_CLASS}))?", re.IGNORECASE)


def with_roles(chart: Chart, gen: Gen) -> Chart:
    """A closed chart of GEN's symbols, and after them its surface symbols with their roles."""
    features = [name for name in chart.features if name not in gen.roles]
    columns = [chart.features.index(name) for name in features]
    plain = {symbol: [row[c] for c in columns] for symbol, row in chart.rows.items()}
    rows = {symbol: [*plain[symbol], *"0" * len(gen.roles)] for symbol in gen.symbols}
    for step in {step.surface: step for step in gen.steps if step.surface}.values():
        roles = ["+" if role in step.roles else "-" for role in gen.roles]
        rows[gen.surfaces.symbol(step.surface)] = plain[gen.symbols.symbol(step.output)] + roles
    return Chart([*features, *gen.roles], rows)


def load_machine(name: str, folder: Path, gen: Gen) -> Machine:
    """A machine file; in a stress system, also a saved model, a catalogue name or a code."""
    path = folder / name
    if not gen.stress or path.suffix.lower() in (".att", ".fst", ".far"):
        return read_machine(path)
    return stress.pattern(path if re.search(r"\.[A-Za-z]{3,4}$", name) else name)


class _Definer:
    def __init__(self, name: str, gen: Gen, chart: Chart) -> None:
        self.name, self.gen, self.chart = name, gen, chart
        self.surface = Chart(chart.features, {s: chart.rows[s] for s in gen.surfaces})

    def on_surface(self, segments: Segments) -> Segments:
        """A symbol that is named stands for itself in every role."""
        if segments.symbols is None:
            return segments
        labels = set(map(self.chart.find, segments.symbols))
        surfaces = {step.surface for step in self.gen.steps if step.output in labels}
        return replace(segments, symbols=self.gen.surfaces.decode(sorted(surfaces)))

    def pattern(self, pattern: Pattern) -> Pattern:
        match pattern:
            case Segments():
                return self.on_surface(pattern)
            case Series(parts) | Choice(parts):
                return type(pattern)(tuple(map(self.pattern, parts)))
            case Repeat(body):
                return replace(pattern, body=self.pattern(body))
        return pattern

    def steps(self, segments: Segments) -> frozenset[int]:
        """The steps that write a member of the class."""
        members = self.on_surface(segments).members(self.surface).tolist()
        return frozenset(
            label for label, step in enumerate(self.gen.steps) if members[step.surface]
        )

    def markedness(self, text: str) -> Constraint:
        tree = parse_constraint(text, self.chart)
        assert isinstance(tree, Markedness)
        tier = tree.tier and self.on_surface(tree.tier)
        tree = replace(tree, pattern=self.pattern(tree.pattern), tier=tier)
        counter = bare(compile_constraint(tree, self.surface))
        return Constraint(self.name, self.gen.lift(counter, "surface"))

    def alignment(self, target: str, edge: str, between: str | None) -> Constraint:
        pairs = Precedence(
            *(self.steps(parse_class(c or "[]", self.chart)) for c in (target, between))
        )
        return Constraint(self.name, None, pairs if edge.lower() == "right" else pairs.reversed())

    def faithfulness(
        self, kind: str | None, features: str | None, within: str | None
    ) -> Constraint:
        """The class is of the input's segment (for Dep, the output's), in the output's role."""
        gen, context = self.gen, parse_class(within, self.chart) if within else ANY
        roles = tuple(pair for pair in context.features if pair[0] in gen.roles)
        if roles and (context.negated or (kind or "").lower() == "max"):
            raise InputError(f"{roles[0][0]} is a role of outputs; remove it from this class")
        context = replace(context, features=tuple(p for p in context.features if p not in roles))
        trees = (
            [Faithfulness(kind, "max" if kind.lower() == "max" else "dep", "", context)]
            if kind
            else [
                Faithfulness(name, "ident", name, context) for name in self.features(features or "")
            ]
        )
        plain = Chart(self.chart.features, {s: self.chart.rows[s] for s in gen.symbols})
        costs = np.max([tree.costs(plain) for tree in trees], axis=0).tolist()
        counted = self.steps(Segments(roles)) if roles else range(len(gen.steps))
        arcs = (
            (label, costs[step.input][step.output] * (label in counted))
            for label, step in enumerate(gen.steps[1:], 1)
        )
        return Constraint(self.name, looping(arcs))

    def features(self, text: str) -> list[str]:
        return named_features(text, self.chart, self.gen.roles)


def named_features(text: str, chart: Chart, hidden: tuple[str, ...] = ()) -> list[str]:
    """The features in `high, low`, or all but those in `^voice`. An empty list is all of them."""
    names = [chart.feature(name) for name in re.findall(r"[^\s,^]+", text)]
    for name in set(names) & set(hidden):
        raise InputError(f"inputs have no {name}, so it cannot change; name another feature")
    if names and not text.strip().startswith("^"):
        return names
    if others := [name for name in chart.features if name not in (*names, *hidden)]:
        return others
    raise InputError(f"[{text}] leaves no feature; name some")


def define(name: str, definition: str, gen: Gen, chart: Chart, folder: Path = Path()) -> Constraint:
    """The constraint with this definition. `chart` comes from `with_roles`."""
    definer, parts = _Definer(name, gen, chart), []
    for text in map(str.strip, re.findall(r'(?:"[^"]*"|[^;])+', definition) or [""]):
        if text.startswith("*"):
            parts.append(definer.markedness(text))
        elif match := _FAITHFULNESS.fullmatch(text):
            parts.append(definer.faithfulness(*match.groups()))
        elif match := _ALIGN.fullmatch(text):
            parts.append(definer.alignment(*match.groups()))
        elif match := re.fullmatch(r"machine\s+(.+)", text, re.IGNORECASE):
            parts.append(from_machine(name, load_machine(match[1], folder, gen), gen))
        else:
            raise InputError(
                f"cannot read {text[:80]!r}; write a pattern such as *[+voice]#, Max, Dep, "
                "Ident [voice], Align [+stress] left, or machine FILE"
            )
    return replace(reduce(add, parts), text=definition)
