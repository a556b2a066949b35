"""A sublexical model as weighted machines.

- `to_fst`: one transducer, with a path for each sublexicon that applies to a base.
- `to_cascade`: the same paths from several small machines, where one would be too large.
- `operation_machines`: each sublexicon's operation alone.

A path's weight is minus its harmony, so exp(-weight), normalised over a base's paths and summed
over those with one output, is the model's probability. Weights are tropical, as HFST needs: the
shortest path is the likeliest sublexicon. Do not determinize: that would merge paths.
"""

import itertools
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

import numpy as np
import pynini

from phonolearn.fst.alphabet import Alphabet
from phonolearn.fst.building import arc_count, bare, chain, mapping
from phonolearn.fst.cascade import Cascade
from phonolearn.fst.errors import LimitError
from phonolearn.grammars.constraints import Faithfulness
from phonolearn.grammars.operations import together
from phonolearn.grammars.segments.symbols import SPACE
from phonolearn.grammars.sublexical.scorers import Scorers
from phonolearn.grammars.sublexical.sublexicon import Grammar, Sublexicon
from phonolearn.grammars.sublexical.wugs import read_wugs
from phonolearn.grammars.tables import Source

if TYPE_CHECKING:
    from phonolearn.grammars.sublexical.model import SublexicalModel

MAX_ARCS = 5_000_000
"""Of one machine for the whole model: 80 MB as a file."""
STAGE_STATES = 200
"""Of one sublexicon's share of a stage in a cascade, unless a constraint alone has more."""
_MAX_PAIRS = 100_000_000  # Of arcs and states in a composition; it meets few of those pairs.


def _too_large() -> LimitError:
    return LimitError(
        f"the model needs over {MAX_ARCS:,} arcs as one machine; "
        "export a cascade: end the name in .far, or call to_cascade"
    )


class _Parts:
    """The model's operations and constraints, over its segments and those of `words`."""

    def __init__(self, model: "SublexicalModel", words: Source | None, encoding: str) -> None:
        self.model = model
        chart = model.chart if words is None else read_wugs(words, model.chart, encoding).chart
        self.operations = together((s.operation for s in model.sublexicons), chart)
        self.chart = chart = self.operations[0].chart
        spaces = {SPACE: " "} if chart.kind == "spelling" else {}
        self.alphabet = Alphabet(spaces.get(symbol, symbol) for symbol in chart.alphabet)

    def scorers(self) -> tuple[Scorers, Scorers]:
        """For bases, and for derivatives."""
        sublexicons = self.model.sublexicons
        propers = [*(s.proper for s in sublexicons), self.model.shared]
        return Scorers((s.gatekeeper for s in sublexicons), self.chart), Scorers(
            propers, self.chart
        )

    def rewriters(self) -> Iterator[tuple[Sublexicon, pynini.Fst]]:
        """Each sublexicon's operation, weighted by its bias and its faithfulness constraints."""
        for sublexicon, operation in zip(self.model.sublexicons, self.operations, strict=True):
            costs = np.zeros((len(self.chart) + 1,) * 2)
            for constraint, weight in (*sublexicon.proper, *self.model.shared):
                if isinstance(constraint, Faithfulness):
                    costs -= weight * constraint.costs(self.chart)
            fst = bare(operation.to_fst(costs))
            for state in fst.states():
                fst.set_final(state, float(fst.final(state)) - sublexicon.bias)
            yield sublexicon, fst


def operation_machines(
    model: "SublexicalModel", words: Source | None = None, encoding: str = "utf-8"
) -> list[pynini.Fst]:
    """Each sublexicon's unweighted transducer, with the labels that `to_fst` has."""
    parts = _Parts(model, words, encoding)
    return [parts.alphabet.attach(operation.fst.copy()) for operation in parts.operations]


def _composed(first: pynini.Fst, second: pynini.Fst, room: int) -> pynini.Fst:
    pairs = min(arc_count(a) * b.num_states() for a, b in ((first, second), (second, first)))
    if pairs > _MAX_PAIRS:
        raise _too_large()
    fst = pynini.compose(first.arcsort("olabel"), second.arcsort("ilabel"))
    if arc_count(fst) > room:
        raise _too_large()
    return fst


def to_fst(
    model: "SublexicalModel", words: Source | None = None, encoding: str = "utf-8"
) -> pynini.Fst:
    """The whole model, over its own segments and those of `words`.

    Raises `LimitError` past `MAX_ARCS`, and `InputError` for a constraint that has no machine.
    """
    parts = _Parts(model, words, encoding)
    on_bases, on_derivatives = parts.scorers()
    whole, room = pynini.Fst(), MAX_ARCS
    whole.set_start(whole.add_state())
    for sublexicon, fst in parts.rewriters():
        states = room // len(parts.chart)
        proper: Grammar = (*sublexicon.proper, *model.shared)
        scorers = [
            *((scorer, False) for scorer in on_derivatives.build(proper, states)),
            *((scorer, True) for scorer in on_bases.build(sublexicon.gatekeeper, states)),
        ]
        for backward in (True, False):  # Each is composed in the direction in which it is sure.
            fst = pynini.reverse(fst)
            for scorer, before in scorers:
                if scorer.backward == backward:
                    pair = (scorer.fst, fst) if before else (fst, scorer.fst)
                    fst = _composed(*pair, room)
        if (room := room - arc_count(fst)) < 0:
            raise _too_large()
        whole.union(fst)
    return parts.alphabet.attach(whole.arcsort())


def _tagged(tags: list[int], machines: Iterable[pynini.Fst]) -> pynini.Fst:
    """Runs the machine that the word's first symbol names."""
    whole = pynini.union(*(chain([tag]) + fst for tag, fst in zip(tags, machines, strict=True)))
    # Without the union's epsilons, the tag is read at once and no other machine is tried.
    start = whole.start()
    firsts = [[arc] if arc.ilabel else list(whole.arcs(arc.nextstate)) for arc in whole.arcs(start)]
    whole.delete_arcs(start)
    for arc in itertools.chain(*firsts):
        whole.add_arc(start, arc)
    return whole.connect()


def to_cascade(
    model: "SublexicalModel", words: Source | None = None, encoding: str = "utf-8"
) -> Cascade:
    """The model in stages: tag the word with a sublexicon, score it, rewrite it, score that."""
    parts = _Parts(model, words, encoding)
    on_bases, on_derivatives = parts.scorers()
    alphabet = parts.alphabet.extended(
        f"<sublexicon {n + 1}>" for n in range(len(parts.operations))
    )
    tags = list(range(len(parts.alphabet) + 1, len(alphabet) + 1))
    anything = on_bases.anything

    def layers(name: str, scorers: Scorers, grammars: Iterable[Grammar]) -> dict[str, pynini.Fst]:
        """Each stage reads in one direction, so that it can be run without guessing."""
        built = [scorers.build(grammar, STAGE_STATES) for grammar in grammars]
        rows = (
            row
            for backward in (True, False)
            for row in itertools.zip_longest(
                *([s.forward() for s in own if s.backward == backward] for own in built),
                fillvalue=anything,
            )
        )
        return {f"{name}-{number}": _tagged(tags, row) for number, row in enumerate(rows, 1)}

    shared = on_derivatives.build(model.shared, STAGE_STATES)
    stages = {
        "choice": mapping((0, tag) for tag in tags) + anything,
        **layers("gatekeeper", on_bases, (s.gatekeeper for s in model.sublexicons)),
        "operation": _tagged(tags, (fst for _, fst in parts.rewriters())),
        **layers("proper", on_derivatives, (s.proper for s in model.sublexicons)),
        "untag": mapping((tag, 0) for tag in tags) + anything,
        **{f"shared-{n}": scorer.forward() for n, scorer in enumerate(shared, 1)},
    }
    return Cascade({name: alphabet.attach(fst) for name, fst in stages.items()})
