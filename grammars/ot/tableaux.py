"""Tableaux, which render themselves as text, TSV and HTML.

- `Candidate`: one row.
- `Tableau`: the candidates for one input. `ranked` marks the winners of a ranking.
- `Contenders`: the candidates that can win, each with the ranking that it needs.
- `joined`: several tableaux as one table.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import NamedTuple

from phonolearn.fst.errors import InputError, LimitError
from phonolearn.fst.markup import NO_MATH, cell
from phonolearn.fst.results import Cell, ResultTable, cell_text
from phonolearn.grammars.ot.conditions import Vector, unbounded, winning_conditions
from phonolearn.grammars.ot.ranking import Ranking, parse_ranking

TIE = " ~ "


def brief(tied: str) -> str:
    """Tied forms, cut short for reading.

    >>> brief("a ~ b"), brief("a ~ b ~ c ~ d ~ e")
    ('a ~ b', 'a ~ b ~ (3 more)')
    """
    forms = tied.split(TIE)
    return tied if len(forms) < 4 else TIE.join([*forms[:2], f"({len(forms) - 2} more)"])


class Candidate(NamedTuple):
    """`form` shows hidden structure, such as feet; `output` is what is heard."""

    form: str
    output: str
    violations: Vector
    frequency: float = 0


@dataclass(frozen=True)
class Profile:
    """The candidates that have the same violations, so that no ranking can tell them apart."""

    violations: Vector
    candidates: tuple[Candidate, ...]

    @property
    def forms(self) -> str:
        """All of them, as text."""
        return TIE.join(dict.fromkeys(candidate.form for candidate in self.candidates))

    @cached_property
    def outputs(self) -> tuple[str, ...]:
        """Their distinct outputs, sorted."""
        return tuple(sorted({candidate.output for candidate in self.candidates}))


def unordered(stratum: Sequence[str], word: str) -> InputError:
    """The error for constraints that a ranking leaves unordered, but which disagree."""
    return InputError(
        f"the order of {' and '.join(stratum)} matters for the input {word}; put >> between them"
    )


@dataclass(frozen=True, repr=False)
class Tableau:
    """If `is_ranked`, the constraints are in rank order. `complete` is false if ties were cut."""

    input: str
    constraints: tuple[str, ...]
    candidates: tuple[Candidate, ...]
    is_ranked: bool = False
    complete: bool = True

    @cached_property
    def profiles(self) -> list[Profile]:
        """The candidates, grouped by their violations."""
        groups = defaultdict(list)
        for candidate in self.candidates:
            groups[candidate.violations].append(candidate)
        return [Profile(violations, tuple(group)) for violations, group in groups.items()]

    @cached_property
    def _best(self) -> Vector | None:
        return min(c.violations for c in self.candidates) if self.is_ranked else None

    @property
    def winners(self) -> list[Candidate]:
        """The optimal candidates, ties included; none if the tableau is not ranked."""
        return [candidate for candidate in self.candidates if candidate.violations == self._best]

    def whole(self) -> "Tableau":
        """This tableau, for a use that needs every tie. Raises `LimitError` if some were cut."""
        if not self.complete:
            raise LimitError(
                f"too many candidates tie for the input {self.input}; "
                "use shorter inputs, or add a constraint that tells them apart, such as Dep"
            )
        return self

    def ranked(self, ranking: str | Sequence[str]) -> "Tableau":
        """The same candidates under a ranking. Constraints that it does not name are left out."""
        strata = parse_ranking(ranking, self.constraints)
        names = tuple(name for stratum in strata for name in stratum)
        columns = [self.constraints.index(name) for name in names]
        rows = [
            row._replace(violations=tuple(row.violations[column] for column in columns))
            for row in self.candidates
        ]
        alive = [row.violations for row in rows]
        for stratum in strata:
            least = {c: min(row[c] for row in alive) for c in map(names.index, stratum)}
            if not (alive := [row for row in alive if all(row[c] == least[c] for c in least)]):
                raise unordered(stratum, self.input)
        return replace(self, constraints=names, candidates=tuple(rows), is_ranked=True)

    def contenders(self) -> "Contenders":
        """The tableau without its harmonically bounded candidates."""
        kept = set(unbounded([profile.violations for profile in self.profiles]))
        rows = tuple(row for row in self.candidates if row.violations in kept)
        return Contenders(self.input, self.constraints, rows, self.is_ranked, self.complete)

    def _fatal(self, violations: Vector) -> int:
        """The column in which a loser falls behind the winner; -1 for a winner."""
        pairs = enumerate(zip(violations, self._best or violations, strict=True))
        return next((column for column, (own, best) in pairs if own != best), -1)

    def _rows(self) -> list[tuple[str, str, Vector, tuple[Cell, ...]]]:
        return [(row.form, row.output, row.violations, ()) for row in self.candidates]

    def _extra_columns(self) -> tuple[str, ...]:
        return ()

    def table(self) -> ResultTable:
        """One row for each candidate, with its violations as numbers."""
        winner = ("winner",) if self.is_ranked else ()
        rows = []
        for form, output, counts, extra in self._rows():
            verdict = ["yes" if counts == self._best else "no" for _ in winner]
            rows.append((self.input, form, output, *verdict, *counts, *extra))
        headings = ("input", "candidate", "output", *winner, *self.constraints)
        return ResultTable((*headings, *self._extra_columns()), rows)

    def summary(self) -> dict[str, object]:
        """What `--json` prints."""
        rows = [
            {"candidate": form, "output": output, "violations": counts}
            | dict(zip(self._extra_columns(), extra, strict=True))
            for form, output, counts, extra in self._rows()
        ]
        winners = list(dict.fromkeys(row.output for row in self.winners))
        heading = {"input": self.input, "constraints": self.constraints, "winners": winners}
        return {**heading, "candidates": rows, "complete": self.complete}

    def drawn(self) -> ResultTable:
        """As on paper: a hand at each winner, and `!` at each loser's fatal violation."""
        rows = []
        for form, _, counts, extra in self._rows():
            fatal = self._fatal(counts)
            marks = [_marks(n) + "!" * (column == fatal) for column, n in enumerate(counts)]
            hand = "☞ " if counts == self._best else "  " * self.is_ranked
            rows.append((hand + brief(form), *marks, *extra))
        return ResultTable((f"/{self.input}/", *self.constraints, *self._extra_columns()), rows)

    def idle(self) -> list[range]:
        """For each row, the constraints after its fatal one, which are shaded on paper."""
        rows = (counts for _, _, counts, _ in self._rows())
        return [range(self._fatal(counts) + 1 or len(counts), len(counts)) for counts in rows]

    def __len__(self) -> int:
        return len(self._rows())

    def __repr__(self) -> str:
        return repr(self.drawn())

    def _repr_html_(self) -> str:
        drawn, ruled = self.drawn(), "border:1px solid #999"
        sides = [
            "left",
            *["center"] * len(self.constraints),
            *["left"] * len(self._extra_columns()),
        ]
        headings = zip(drawn.columns, sides, strict=True)
        lines = ["".join(cell("th", text, side, ruled) for text, side in headings)]
        for row, idle in zip(drawn.rows, self.idle(), strict=True):
            styles = [ruled + ";background:#8883" * (n - 1 in idle) for n in range(len(row))]
            texts = [re.sub("^  ", "\u2003", cell_text(text)) for text in row]  # A hand's width.
            lines.append("".join(map(partial(cell, "td"), texts, sides, styles)))
        body = "\n".join(f"<tr>{line}</tr>" for line in lines)
        return f'<table class="tableau {NO_MATH}" style="border-collapse:collapse">{body}</table>'


def joined(tableaux: Sequence[Tableau]) -> ResultTable:
    """The tables of one or more tableaux that have the same columns, as one."""
    tables = [tableau.table() for tableau in tableaux]
    return ResultTable(tables[0].columns, [row for table in tables for row in table.rows])


def _marks(count: float) -> str:
    return "*" * int(count) if count in range(5) else cell_text(count)


class Contenders(Tableau):
    """A tableau with one row for each set of tied candidates that some ranking makes optimal."""

    @cached_property
    def rankings(self) -> list[Ranking]:
        """For each of `profiles`, the rankings under which it wins."""
        conditions = winning_conditions([profile.violations for profile in self.profiles])
        return [Ranking(self.constraints, each) for each in conditions]

    def __len__(self) -> int:
        return len(self.profiles)

    def _extra_columns(self) -> tuple[str, ...]:
        return ("conditions",)

    def _rows(self) -> list[tuple[str, str, Vector, tuple[Cell, ...]]]:
        return [
            (row.forms, TIE.join(row.outputs), row.violations, ("; ".join(ranking.requirements),))
            for row, ranking in zip(self.profiles, self.rankings, strict=True)
        ]
