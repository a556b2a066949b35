"""Rankings, as they are written and as they are found.

- `parse_ranking`: `A >> B, C >> D` as strata of names.
- `Ranking`: all the rankings that meet some conditions, with their Hasse diagram.
"""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from phonolearn.fst.drawing import quoted, render
from phonolearn.fst.errors import InputError, suggestion
from phonolearn.fst.files import FileName, display_name, write_file
from phonolearn.fst.markup import block, facts, picture
from phonolearn.grammars.ot.conditions import Conditions

if TYPE_CHECKING:
    import networkx

OUTRANKS = ">>|≫|»"
Strata = tuple[tuple[str, ...], ...]


def parse_ranking(ranking: str | Sequence[str], known: Collection[str]) -> Strata:
    """The strata of a ranking, given as text or as a list. Commas join unordered constraints.

    >>> parse_ranking("Max » {Dep, *Coda}", ["Max", "Dep", "*Coda"])
    (('Max',), ('Dep', '*Coda'))
    """
    levels = re.split(OUTRANKS, ranking) if isinstance(ranking, str) else ranking
    strata = tuple(_stratum(" ".join(level.split()), known) for level in levels)
    names = Counter(name for stratum in strata for name in stratum)
    if not names or "" in names:
        raise InputError('the ranking has an empty place; write it as "A >> B >> C"')
    for name, count in names.items():
        if name not in known:
            remedy = "put >> between constraints" if ">" in name else suggestion(name, known)
            raise InputError(f"there is no constraint {name!r}; {remedy}")
        if count > 1:
            raise InputError(f"the ranking names {name} twice; remove one")
    return strata


def _stratum(text: str, known: Collection[str]) -> tuple[str, ...]:
    """A name may itself hold commas, as `Align(Ft,L)` does."""
    if text not in known and text.startswith("{") and text.endswith("}"):
        text = text[1:-1]
    pieces, names = text.split(","), []
    while pieces:
        sizes = range(len(pieces), 0, -1)
        size = next((n for n in sizes if ",".join(pieces[:n]).strip() in known), 1)
        names.append(",".join(pieces[:size]).strip())
        del pieces[:size]
    return tuple(names)


@dataclass(frozen=True, repr=False)
class Ranking:
    """What some winners require of a ranking. `str` gives one total order that meets it."""

    constraints: tuple[str, ...]
    conditions: Conditions

    @cached_property
    def strata(self) -> Strata:
        """The strata of Recursive Constraint Demotion: each constraint as high as it can be."""
        return tuple(tuple(self.constraints[c] for c in s) for s in self.conditions.demote()[0])

    @cached_property
    def _basis(self) -> list[tuple[tuple[str, ...], str]]:
        names = self.constraints
        return [(tuple(names[c] for c in above), names[b]) for above, b in self.conditions.basis()]

    @property
    def dominations(self) -> list[tuple[str, str]]:
        """The edges of the Hasse diagram: (higher, lower) in every ranking that works."""
        return [(above[0], below) for above, below in self._basis if len(above) == 1]

    @property
    def requirements(self) -> list[str]:
        """The dominations, then the disjunctions: a ranking works if and only if it meets all."""
        return [f"{' or '.join(above)} >> {below}" for above, below in self._basis]

    def graph(self) -> "networkx.DiGraph[str]":
        """The Hasse diagram as a networkx graph."""
        import networkx

        graph: networkx.DiGraph[str] = networkx.DiGraph(self.dominations)
        graph.add_nodes_from(self.constraints)
        return graph

    def to_dot(self) -> str:
        """The Hasse diagram for Graphviz. Of the dashed lines into an "or", one must hold."""
        number = {name: index for index, name in enumerate(self.constraints)}
        lines = ["digraph {", 'node [fontname="DejaVu Sans" shape=plaintext]', "edge [dir=none]"]
        lines += [f"{index} [label={quoted(name)}]" for name, index in number.items()]
        for index, (above, below) in enumerate(self._basis):
            if len(above) == 1:
                lines.append(f"{number[above[0]]} -> {number[below]}")
            else:
                lines.append(f"or{index} [label=or shape=circle fontsize=9 margin=0 width=0.3]")
                lines += [
                    f"{number[name]} -> or{index} [style=dashed dir=forward]" for name in above
                ]
                lines.append(f"or{index} -> {number[below]} [style=dashed dir=forward]")
        return "\n".join([*lines, "}\n"])

    def draw(self, path: FileName) -> None:
        """Saves the Hasse diagram as `.svg`, `.pdf`, `.png` or `.dot`."""
        extension = Path(path).suffix.lower()[1:]
        if extension not in ("svg", "pdf", "png", "dot"):
            raise InputError("end a diagram's name in .svg, .pdf, .png or .dot", display_name(path))
        write_file(path, self.to_dot() if extension == "dot" else render(self.to_dot(), extension))

    def __str__(self) -> str:
        return " >> ".join(name for stratum in self.strata for name in stratum)

    def findings(self) -> dict[str, str]:
        """One total order, the strata, and what every order must have."""
        return {
            "One order": str(self),
            "Strata": " >> ".join(map(", ".join, self.strata)),
            "Required": "; ".join(self.requirements) or "nothing",
        }

    def __repr__(self) -> str:
        lines = (f"{heading}: {text}" for heading, text in self.findings().items())
        return "\n".join(lines).removeprefix("One order: ")

    def _repr_html_(self) -> str:
        return block(facts(self.findings()), picture(render(self.to_dot(), "svg")))
