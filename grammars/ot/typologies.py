"""Factorial typology: the languages that all the rankings give.

An analysis is a choice of one winner in each tableau that some ranking makes. Analyses grow by one
tableau at a time, so that no ranking is ever enumerated.

- `beginnings`, `possible_winners`, `extended`: the analyses of no tableau, and then of one more.
- `allowed_by`: the rows of violations that might win under some analyses.
- `typology`: the analyses of all, grouped by what is heard.
"""

import itertools
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache, reduce
from operator import itemgetter
from typing import Any, NamedTuple

from phonolearn.fst.errors import InputError, LimitError
from phonolearn.fst.results import Cell, ResultTable
from phonolearn.grammars.ot.conditions import (
    Conditions,
    Vector,
    conditions_of,
    members,
    unbounded,
    winning_conditions,
)
from phonolearn.grammars.ot.contenders import Counts, Selection
from phonolearn.grammars.ot.ranking import Ranking
from phonolearn.grammars.ot.tableaux import TIE, Profile, Tableau, brief

MAX_LANGUAGES = 20_000
_FEW = 50
"""With more analyses, it is quicker to find all the contenders."""

Options = Sequence[tuple[Profile, Conditions]]


class Analysis(NamedTuple):
    """The conditions under which some `winners` all win: the latest, then those before it."""

    conditions: Conditions
    winners: tuple[Any, ...] = ()

    def outputs(self) -> tuple[tuple[str, ...], ...]:
        """For each tableau in turn, what is heard."""
        heard, winners = [], self.winners
        while winners:
            winner, winners = winners
            heard.append(winner.outputs)
        return tuple(reversed(heard))


def beginnings(constraints: Sequence[str], last: Sequence[str] = ()) -> list[Analysis]:
    """The analyses of no tableau: one for each constraint of which one must be ranked last."""
    count = len(constraints)
    lowest = [
        [((c,), constraints.index(name)) for c in range(count) if constraints[c] != name]
        for name in last
    ]
    return [Analysis(Conditions.of(count, dominations)) for dominations in lowest or [[]]]


def possible_winners(tableau: Tableau) -> Options:
    """The tableau's contenders, each with the conditions under which it beats the others."""
    profiles = tableau.whole().contenders().profiles
    conditions = winning_conditions([profile.violations for profile in profiles])
    return list(zip(profiles, conditions, strict=True))


@lru_cache(maxsize=MAX_LANGUAGES)
def _order(conditions: Conditions) -> tuple[Callable[[Vector], Any], list[list[int]]]:
    return itemgetter(*itertools.chain(*conditions.demote()[0])), conditions.dominators()


def _threats(winner: Conditions, dominators: list[list[int]]) -> int:
    """The rivals that might beat a winner with these conditions, as bits.

    A rival cannot if each constraint that prefers it is dominated by one that prefers the winner.
    """
    rows = 0
    for rivals, above in zip(winner.losses, dominators, strict=True):
        for constraint in above:
            rivals &= ~winner.wins[constraint]
        rows |= rivals
    return rows


def _plausible(conditions: Conditions, options: Options) -> Options:
    """The winner under one ranking that meets the conditions, and the rivals that might beat it."""
    key, dominators = _order(conditions)
    best = min(range(len(options)), key=lambda row: key(options[row][0].violations))
    return [options[row] for row in members(1 << best | _threats(options[best][1], dominators))]


def allowed_by(analyses: Sequence[Analysis]) -> Selection:
    """Keeps every row that wins under a ranking of one of the analyses, and few others."""
    if len(analyses) > _FEW:
        return unbounded
    orders = [_order(each.conditions) for each in analyses]

    def keep(rows: list[Counts]) -> list[Counts]:
        if len(rows) < 2:
            return rows
        kept = 0
        conditions = cache(lambda best: conditions_of(best, rows))
        for key, dominators in orders:
            best = min(rows, key=key)
            kept |= 1 << rows.index(best) | _threats(conditions(best), dominators)
        return unbounded([rows[row] for row in members(kept)])

    return keep


def extended(analyses: Sequence[Analysis], options: Options) -> list[Analysis]:
    """Each analysis with each of one more tableau's possible winners that it allows."""
    found = []
    for conditions, winners in analyses:
        allowed = _plausible(conditions, options)
        if len(allowed) > 1:
            joined = ((winner, conditions.joined(own)) for winner, own in allowed)
            allowed = [(winner, both) for winner, both in joined if both.consistent()]
        if len(allowed) == 1:  # Something must win, so its conditions were already entailed.
            allowed = [(allowed[0][0], conditions)]
        found += [Analysis(both, (winner, winners)) for winner, both in allowed]
        if len(found) > MAX_LANGUAGES:
            raise LimitError(
                f"there are over {MAX_LANGUAGES:,} languages; use fewer inputs or constraints"
            )
    return found


class Language(NamedTuple):
    """Each input's outputs (several if they tie), and a ranking for each way to derive them."""

    outputs: tuple[tuple[str, ...], ...]
    rankings: tuple[Ranking, ...]


@dataclass(frozen=True, repr=False)
class Typology:
    """The languages over some inputs. Those that differ only in hidden structure are one."""

    inputs: tuple[str, ...]
    languages: tuple[Language, ...]

    def __len__(self) -> int:
        return len(self.languages)

    def __iter__(self) -> Iterator[Language]:
        return iter(self.languages)

    def table(self) -> ResultTable:
        """One row for each language: its output for each input, and one ranking that gives it."""
        rows: list[Sequence[Cell]] = [
            (number, *map(TIE.join, language.outputs), str(language.rankings[0]))
            for number, language in enumerate(self.languages, 1)
        ]
        return ResultTable(("language", *(f"/{word}/" for word in self.inputs), "ranking"), rows)

    def summary(self) -> dict[str, object]:
        """What `--json` prints."""
        rows = [{"outputs": each.outputs, "ranking": str(each.rankings[0])} for each in self]
        return {"count": len(self), "inputs": self.inputs, "languages": rows}

    def _drawn(self) -> ResultTable:
        table = self.table()
        return ResultTable(table.columns, [[brief(str(c)) for c in row] for row in table.rows])

    def __repr__(self) -> str:
        return repr(self._drawn())

    def _repr_html_(self) -> str:
        return self._drawn()._repr_html_()


def typology(tableaux: Sequence[Tableau], last: Sequence[str] = ()) -> Typology:
    """The factorial typology of some tableaux. One of the constraints in `last` ranks last."""
    if not tableaux:
        raise InputError("a typology needs at least one input; give some")
    rankings = defaultdict(list)
    start = beginnings(tableaux[0].constraints, last)
    for analysis in reduce(extended, map(possible_winners, tableaux), start):
        rankings[analysis.outputs()].append(Ranking(tableaux[0].constraints, analysis.conditions))
    languages = (Language(outputs, tuple(rankings[outputs])) for outputs in sorted(rankings))
    return Typology(tuple(tableau.input for tableau in tableaux), tuple(languages))
