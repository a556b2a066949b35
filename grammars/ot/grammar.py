"""`OTGrammar`: a system under one ranking.

For one input, each constraint in turn keeps the cheapest candidates; ties stay. For all inputs at
once, each keeps what `compilation.optimal` does.
"""

import itertools
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

import pynini

from phonolearn.fst.building import chain
from phonolearn.fst.errors import InputError, LimitError, remark
from phonolearn.fst.language import canonical
from phonolearn.fst.markup import block, paragraph
from phonolearn.fst.results import ResultTable
from phonolearn.grammars.ot.compilation import optimal
from phonolearn.grammars.ot.constraints import Constraint
from phonolearn.grammars.ot.gen import Gen
from phonolearn.grammars.ot.machines import Labels, cheapest, least_cost, shortest, without
from phonolearn.grammars.ot.ranking import parse_ranking
from phonolearn.grammars.ot.tableaux import Candidate, Tableau, unordered
from phonolearn.grammars.stress import StressGrammar

if TYPE_CHECKING:
    from phonolearn.grammars.ot.systems import OTSystem, Text

MAX_TIES = 200
"""The most tied candidates that are listed."""


def _best(candidates: pynini.Fst, constraint: Constraint) -> pynini.Fst:
    return cheapest(constraint.weigh(candidates))


class OTGrammar:
    """A ranking of a system's constraints. Those that it does not name play no part."""

    def __init__(self, system: "OTSystem", ranking: str | Sequence[str]) -> None:
        self.system = system
        self.strata = parse_ranking(ranking, system.constraints)
        self.constraints = [system.constraints[name] for name in itertools.chain(*self.strata)]

    def __str__(self) -> str:
        return " >> ".join(map(", ".join, self.strata))

    def __repr__(self) -> str:
        return f"<OTGrammar {self.system.name}: {self}>"

    def table(self) -> ResultTable:
        """The constraints in rank order, with their definitions."""
        return ResultTable(
            ("constraint", "definition"), [(c.name, c.text) for c in self.constraints]
        )

    def _repr_html_(self) -> str:
        return block(paragraph(str(self)), self.table()._repr_html_())

    def _winners(
        self, candidates: pynini.Fst, keep: Callable[[pynini.Fst, Constraint], pynini.Fst]
    ) -> pynini.Fst:
        """Unordered constraints agree if the same candidates survive whichever comes first."""
        gen = self.system.gen
        for stratum in self.strata:
            outcomes = []
            for first in range(len(stratum)):
                outcomes.append(candidates)
                for name in stratum[first:] + stratum[:first]:
                    outcomes[-1] = keep(outcomes[-1], self.system.constraints[name])
            for one, other in itertools.permutations(outcomes, 2):
                for disputed in shortest(without(one, other), 1):
                    raise unordered(stratum, gen.read(disputed, "input"))
            candidates = outcomes[0]
        return candidates

    def apply(self, word: "Text") -> list[str]:
        """The optimal outputs, sorted: several if they tie."""
        gen = self.system.gen
        winners = self._winners(gen.candidates(self.system.encode(word)), _best)
        outputs = shortest(gen.project(winners, "output"), MAX_TIES + 1)
        if len(outputs) > MAX_TIES:
            raise LimitError(f"over {MAX_TIES} outputs tie; rank more of the constraints")
        return sorted(map(gen.spell, outputs))

    def evaluate(self, word: "Text", rivals: Iterable["Text"] = ()) -> Tableau:
        """The tableau: every winner, and for each constraint the best candidate that it rules out.

        `rivals` are further outputs to show, each by its best candidate.
        """
        gen, labels = self.system.gen, self.system.encode(word)
        candidates = gen.candidates(labels)
        winners = shortest(self._winners(candidates, _best), MAX_TIES + 1)
        if len(winners) > MAX_TIES:
            remark(f"Over {MAX_TIES} candidates tie for {gen.spell(labels)}: showing the shortest.")
        losers, alive = [], candidates
        for rank, constraint in enumerate(self.constraints):
            before, alive = alive, _best(alive, constraint)
            losers += self._best_of(without(before, alive), rank)
        for rival in rivals:
            found = self._best_of(gen.with_output(candidates, self.system.encode(rival, True)), 0)
            if not found:
                raise InputError(f"GEN cannot make {rival} from {gen.spell(labels)}; leave it out")
            losers += found
        rows = map(self._row, dict.fromkeys([*winners[:MAX_TIES], *reversed(losers)]))
        names = tuple(constraint.name for constraint in self.constraints)
        ordered = tuple(sorted(rows, key=lambda row: row.violations))
        return Tableau(gen.spell(labels), names, ordered, True, len(winners) <= MAX_TIES)

    def _best_of(self, candidates: pynini.Fst, rank: int) -> list[Labels]:
        """One that is best on the constraints from `rank` down, or none if there are none."""
        for constraint in self.constraints[rank:] if candidates.num_states() else ():
            candidates = _best(candidates, constraint)
        return shortest(candidates, MAX_TIES)[:1]

    def _row(self, candidate: Labels) -> Candidate:
        gen, path = self.system.gen, chain(candidate)
        counts = tuple(least_cost(constraint.weigh(path)) for constraint in self.constraints)
        return Candidate(gen.show(candidate), gen.read(candidate, "output"), counts)

    def compile(self, max_length: int | None = None) -> pynini.Fst:
        """The transducer from each input to its optimal outputs, with its symbol tables.

        Raises `NotCertifiedError` unless it is proved exact, for every input of up to `max_length`
        symbols if that is given, and otherwise for every input.
        """
        gen = self.system.gen
        return self._compiled(gen if max_length is None else gen.up_to(max_length))

    def _compiled(self, gen: Gen) -> pynini.Fst:
        return gen.transducer(self._winners(gen.fst, lambda fst, c: optimal(fst, c, gen)))

    @cached_property
    def _fst(self) -> pynini.Fst:
        return self.compile()

    @property
    def fst(self) -> pynini.Fst:
        """The compiled transducer, for inputs of any length."""
        return self._fst.copy()

    def range(self, max_length: int | None = None) -> pynini.Fst:
        """The minimal deterministic acceptor of the optimal outputs."""
        fst = self.fst if max_length is None else self.compile(max_length)
        return canonical(fst.project("output"))

    def stress(self) -> StressGrammar:
        """The range, as a stress pattern to sample, learn and compare."""
        return StressGrammar(self.range())
