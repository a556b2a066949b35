"""Weighted constraints multiplied into few small machines.

- `Scorers`: builds them for several grammars that have constraints in common.
- `Scorer`: one such machine, and the direction in which it reads.

Two things keep the products small. Segments that no constraint tells apart are one symbol until
the end. And constraints on the right edge read the word backwards: forwards, a machine must
remember at every segment what it would need if the word ended there.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pynini

from phonolearn.fst.binary import arc_array
from phonolearn.fst.building import bare, rewriting
from phonolearn.fst.determinizing import determinize, minimize
from phonolearn.fst.errors import InputError
from phonolearn.grammars.constraints import Markedness, compile_constraint
from phonolearn.grammars.constraints.patterns import END, START, is_anchored
from phonolearn.grammars.segments import Chart
from phonolearn.grammars.sublexical.sublexicon import Grammar


class Scorer(NamedTuple):
    """An acceptor with one path for each word, or for each word read `backward`."""

    fst: pynini.Fst
    backward: bool

    def forward(self) -> pynini.Fst:
        """The same weights, for words read from the left."""
        return pynini.reverse(self.fst) if self.backward else self.fst


def _lean(constraint: Markedness) -> int:
    """1 if it is tied to the right edge alone, -1 if to the left alone, and else 0."""
    return is_anchored(constraint.pattern, END) - is_anchored(constraint.pattern, START)


def _directed(counter: pynini.Fst, backward: bool) -> Scorer:
    """Forwards, if the counter has no deterministic reverse."""
    try:
        return Scorer(determinize(pynini.reverse(counter)) if backward else counter, backward)
    except InputError:
        return Scorer(counter, False)


class Scorers:
    """Compiles each markedness constraint of the grammars once."""

    def __init__(self, grammars: Iterable[Grammar], chart: Chart) -> None:
        weighted = (c for g in grammars for c, weight in g if weight and isinstance(c, Markedness))
        counters = {c: bare(compile_constraint(c, chart)) for c in dict.fromkeys(weighted)}
        labels = range(1, len(chart) + 1)
        self.anything = rewriting((label, [label]) for label in labels)
        rows = [
            arc_array(fst).reshape(-1, len(chart)) for fst in (self.anything, *counters.values())
        ]
        columns = np.vstack([row[field] for row in rows for field in ("weight", "target")])
        _, firsts, classes = np.unique(columns, axis=1, return_index=True, return_inverse=True)
        self._to_class = rewriting(zip(labels, (firsts[classes, None] + 1).tolist(), strict=True))
        some = rewriting((label, [label]) for label in (firsts + 1).tolist())
        usual = sum(map(_lean, counters)) >= 0
        self._counters = {
            c: _directed(some @ fst, _lean(c) > 0 if _lean(c) else usual)
            for c, fst in counters.items()
        }

    def build(self, grammar: Grammar, max_states: int) -> list[Scorer]:
        """Machines whose weights for a word add up to minus its harmony, faithfulness aside.

        There is one for each direction, and another whenever a product would pass `max_states`.
        """
        products: dict[bool, list[pynini.Fst]] = {True: [], False: []}
        for constraint, weight in grammar:
            if weight and isinstance(constraint, Markedness):
                counter, backward = self._counters[constraint]
                fst = pynini.arcmap(counter, map_type="power", power=-weight)
                built = products[backward]
                if built and (both := pynini.intersect(built[-1], fst)).num_states() <= max_states:
                    built[-1] = both
                else:
                    built.append(fst)
        return [
            Scorer((self._to_class @ minimize(fst)).project("input"), backward)
            for backward, built in products.items()
            for fst in built
        ]
