"""Finding a ranking, by Recursive Constraint Demotion (Tesar & Smolensky 1998).

- `rank_tableaux`: for tableaux whose winners have frequencies.
- `rank`: for a system's inputs and outputs, against every candidate of GEN.
- `rank_pattern`: for a stress pattern, at every word length.

Where an output has several parses, every consistent choice among them is followed. The winners
of an input must be exactly its observed outputs, so a tie with any other is a failure.
"""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from functools import reduce
from typing import NamedTuple

import pynini

from phonolearn.fst.alphabet import symbols_of
from phonolearn.fst.building import bare
from phonolearn.fst.counting import up_to
from phonolearn.fst.errors import InputError, LimitError, remark
from phonolearn.fst.results import ResultTable
from phonolearn.grammars import ot, stress
from phonolearn.grammars.ot import NotCertifiedError, OTSystem, Ranking, Tableau
from phonolearn.grammars.ot.conditions import Conditions, winning_conditions
from phonolearn.grammars.ot.contenders import Counts
from phonolearn.grammars.ot.typologies import (
    Analysis,
    Options,
    allowed_by,
    beginnings,
    extended,
    possible_winners,
)
from phonolearn.grammars.stress.syllables import unstressed
from phonolearn.grammars.tables import Source
from phonolearn.learners.ot.observations import frequencies_of, read_observations
from phonolearn.learners.ot.results import CHECKED_LENGTH, Conflict, RankResult

MAX_WORK = 150_000
"""The partial candidates that `rank` compares, before it only learns from its errors."""


class _Datum(NamedTuple):
    tableau: Tableau
    outputs: tuple[str, ...]
    options: Options


def _datum(tableau: Tableau, outputs: Iterable[str]) -> _Datum:
    return _Datum(tableau, tuple(sorted(outputs)), possible_winners(tableau))


class _Search:
    """The analyses that give all the data so far."""

    def __init__(self, constraints: tuple[str, ...], system: OTSystem | None = None) -> None:
        self.constraints, self.system = constraints, system
        self.start = self.analyses = beginnings(constraints, system.last if system else ())
        self.data: list[_Datum] = []
        self.evidence: list[Tableau] = []
        self.entailed = self.work = 0

    def _is_news(self, after: list[Analysis]) -> bool:
        return [each.conditions for each in self.analyses] != [each.conditions for each in after]

    def add(self, tableau: Tableau, outputs: Iterable[str]) -> bool:
        """Whether some analysis remains."""
        self.data.append(_datum(tableau, outputs))
        if self._is_news(after := _after(self.analyses, self.data[-1])):
            self.evidence.append(tableau)
        self.analyses = after
        return bool(after)

    def add_input(self, word: str, outputs: Collection[str]) -> bool:
        """As `add`. Most inputs say nothing new, which the few contenders still allowed show."""
        assert self.system
        allowed = allowed_by(self.analyses)

        def keep(rows: list[Counts]) -> list[Counts]:
            self.work += len(rows)
            return allowed(rows)

        narrowed = _datum(self.system.tableau(word, keep=keep), outputs)
        if self._is_news(_after(self.analyses, narrowed)):
            return self.add(self.system.tableau(word), outputs)
        self.entailed += 1
        return True

    def result(self, certified: bool | None = None) -> RankResult:
        rankings = tuple(Ranking(self.constraints, each.conditions) for each in self.analyses)
        conflict = None if rankings else _explained(self._core(), self.system)
        inputs = len(self.data) + self.entailed
        return RankResult(rankings, conflict, inputs, certified, tuple(self.evidence))

    def _core(self) -> list[_Datum]:
        """A minimal set of data with no analysis: each pass finds one more that it needs."""
        core: list[_Datum] = []
        while analyses := reduce(_after, core, self.start):
            core.append(next(d for d in self.data if not (analyses := _after(analyses, d))))
        return core[::-1]


def _after(analyses: list[Analysis], datum: _Datum) -> list[Analysis]:
    grown = extended(analyses, datum.options)
    return [each for each in grown if each.winners[0].outputs == datum.outputs]


def _explained(core: list[_Datum], system: OTSystem | None) -> Conflict:
    """The comparisons that conflict, for the first parse of each output."""
    names = core[0].tableau.constraints
    conditions, pairs, cause = Conditions.of(len(names)), [], ""
    hidden = False
    for tableau, outputs, options in core:
        if system:
            tableau = system.tableau(tableau.input, outputs)
        rows = tableau.profiles
        winning = winning_conditions([row.violations for row in rows])
        for output in outputs:
            parses = [index for index, row in enumerate(rows) if output in row.outputs]
            if not parses:
                cause = f"GEN cannot make {output}"
                continue
            hidden |= sum(output in row.outputs for row, _ in options) > 1
            parse = min(parses, key=lambda index: not winning[index].consistent())
            conditions = conditions.joined(winning[parse])
            pairs += [(tableau.input, rows[parse], loser) for loser in rows]
            for other in sorted(set(rows[parse].outputs) - set(outputs))[:1]:
                cause = cause or f"no constraint tells {output} from {other}"
    table = []
    for word, winner, loser in map(pairs.__getitem__, conditions.conflict()):
        counts = zip(winner.violations, loser.violations, strict=True)
        marks = ["W" if own < rival else "L" * (own > rival) for own, rival in counts]
        table.append((word, winner.forms, loser.forms, *marks))
    if table and not cause.startswith("GEN"):
        bounded = len(core) == len(core[0].outputs) == 1
        cause = "it is harmonically bounded" if bounded else "their ranking conditions conflict"
        if any(len(datum.outputs) > 1 for datum in core):
            cause += " (`ot fit` models variation)"
        cause += ", however they are parsed; one parse is shown" * hidden
    last = " or ".join(system.last) if system else ""
    mappings = tuple((datum.tableau.input, datum.outputs) for datum in core)
    comparisons = ResultTable(("input", "winner", "loser", *names), table)
    return Conflict(mappings, cause or f"the system ranks {last} last", comparisons)


def rank_tableaux(tableaux: Sequence[Tableau]) -> RankResult:
    """The rankings under which the candidates that have a frequency win.

    >>> rows = [["", "", "", "Max", "*Coda"], ["at", "a", 1, 1, 0], ["", "at", 0, 0, 1]]
    >>> rank_tableaux(ot.read_tableaux(rows)).ranking.dominations
    [('*Coda', 'Max')]
    """
    data = [(tableau, frequencies_of(tableau)) for tableau in tableaux]
    if not any(outputs for _, outputs in data):
        raise InputError("no candidate has a frequency; put 1 in the third column of each winner")
    search = _Search(tableaux[0].constraints)
    for tableau, outputs in data:
        if not outputs:
            remark(f"/{tableau.input}/ has no winner, so it says nothing about the ranking.")
        elif not search.add(tableau, outputs):
            break
    return search.result()


def _gives(grammar: ot.OTGrammar, word: str, outputs: Collection[str]) -> bool:
    try:
        return grammar.apply(word) == sorted(outputs)
    except LimitError:
        return False


def rank(system: OTSystem | str, data: Source, encoding: str = "utf-8") -> RankResult:
    """The rankings that give these outputs. `data` is as `read_observations` takes it.

    Short inputs come first. Past `MAX_WORK`, only those that the total order gets wrong are added.

    >>> rank("cv", [("CVC", "CV"), ("V", "CV")]).ranking.strata
    (('Ons', 'NoCoda', 'FillNuc'), ('Parse',), ('FillOns',))
    """
    system = ot.system(system)
    search = _Search(tuple(system.constraints), system)
    waiting = read_observations(system, data, encoding)
    for word in list(waiting):
        if search.work > MAX_WORK or not search.add_input(word, waiting.pop(word)):
            break
    while result := search.result():
        grammar = system.ranked(str(result.ranking))
        wrong = next((w for w in waiting if not _gives(grammar, w, waiting[w])), None)
        if wrong is None:
            return replace(result, checked=len(waiting))
        search.add_input(wrong, waiting.pop(wrong))
    return result


def rank_pattern(
    system: OTSystem | str, pattern: stress.StressGrammar | pynini.Fst | str
) -> RankResult:
    """A ranking that stresses every word as the pattern does.

    Rank the short words; compile the ranking; add a word on which it differs from the pattern;
    repeat. Shapes that the pattern forbids are left out, since OT gives every input an output.

    >>> rank_pattern("walker", "lhor").certified
    True
    """
    system, target = ot.system(system), stress.pattern(pattern)
    if not system.gen.stress:
        raise InputError(f"{system.name} does not assign stress; give rows of input and output")
    shapes = bare(target.transducer).project("input").rmepsilon()
    for weight in sorted(set(unstressed(symbols_of(target.fst).values()))):
        system.encode(weight)
    if not target.states:
        raise InputError("this pattern has no words; give another")
    limited = replace(system, gen=system.gen.restricted(shapes, "input"))
    search = _Search(tuple(system.constraints), system)
    words = [" ".join(word) for word in limited.inputs()]
    while all(search.add_input(word, target.assign(word)) for word in words):
        grammar = limited.ranked(str(search.result().ranking))
        try:
            witness, certified = grammar.stress().witness(target), True
        except NotCertifiedError:
            short = stress.StressGrammar(up_to(target.fst, CHECKED_LENGTH))
            witness = stress.StressGrammar(grammar.range(CHECKED_LENGTH)).witness(short)
            certified = False
        if witness is None:
            return search.result(certified)
        words = [" ".join(unstressed(witness.split()))]
    return search.result()
