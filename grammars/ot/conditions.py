"""Ranking conditions (Prince 2002), and Recursive Constraint Demotion (Tesar & Smolensky 1998).

A condition compares a winner with one loser. It holds if some constraint that prefers the winner
outranks every constraint that prefers the loser. Constraints are numbers here.

- `Conditions`: a set of conditions, and what follows from it.
- `conditions_of`, `winning_conditions`: those under which one row of a tableau wins, or each row.
- `unbounded`: the rows that win under some ranking.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple, Self, TypeVar

Vector = tuple[float, ...]
Domination = tuple[tuple[int, ...], int]
"""One at least of these constraints outranks that one."""

_Row = TypeVar("_Row", bound=Vector)


def members(mask: int) -> Iterator[int]:
    """The bits that are set.

    >>> list(members(0b1010))
    [1, 3]
    """
    while mask:
        yield (mask & -mask).bit_length() - 1
        mask &= mask - 1


class Conditions(NamedTuple):
    """Bit i of `wins[c]` says that c prefers the winner of condition i; of `losses[c]`, its loser.

    So one operation on integers looks at a constraint in all the conditions at once.
    """

    wins: tuple[int, ...]
    losses: tuple[int, ...]
    size: int

    @classmethod
    def of(cls, constraints: int, dominations: Collection[Domination] = ()) -> Self:
        """The conditions that state these dominations."""
        wins, losses = [0] * constraints, [0] * constraints
        for row, (above, below) in enumerate(dominations):
            losses[below] |= 1 << row
            for constraint in above:
                wins[constraint] |= 1 << row
        return cls(tuple(wins), tuple(losses), len(dominations))

    def joined(self, other: "Conditions") -> "Conditions":
        """These conditions, and then the other's."""
        size = self.size
        return Conditions(
            tuple([a | b << size for a, b in zip(self.wins, other.wins, strict=True)]),
            tuple([a | b << size for a, b in zip(self.losses, other.losses, strict=True)]),
            size + other.size,
        )

    def demote(self, rows: int = -1) -> tuple[list[list[int]], int]:
        """Recursive Constraint Demotion: the strata, and the conditions that are left unmet.

        Rank next every constraint that prefers no loser; set aside the conditions that those
        settle; repeat. No ranking exists if constraints remain and each prefers some loser.
        """
        wins, losses, _ = self
        strata = []
        waiting = list(range(len(wins)))
        while stratum := [c for c in waiting if not losses[c] & rows]:
            waiting = [c for c in waiting if losses[c] & rows]
            strata.append(stratum)
            for constraint in stratum:
                rows &= ~wins[constraint]
        unmet = 0
        for constraint in waiting:
            unmet |= losses[constraint] & rows
        return strata, unmet

    def consistent(self) -> bool:
        """Whether some ranking meets every condition. Without strata to keep, this is quicker."""
        rows, waiting = -1, list(zip(self.wins, self.losses, strict=True))
        while waiting:
            demoted = []
            for column in waiting:
                if column[1] & rows:
                    demoted.append(column)
                else:
                    rows &= ~column[0]
            if len(demoted) == len(waiting):
                return False
            waiting = demoted
        return True

    def conflict(self) -> list[int]:
        """Conditions that no ranking meets together, though it could without any one of them."""
        rows = self.demote()[1]
        for row in reversed(list(members(rows))):
            if rows >> row & 1:
                rows = self.demote(rows & ~(1 << row))[1] or rows
        return list(members(rows))

    def entails(self, above: Iterable[int], below: int) -> bool:
        """Whether, in every ranking that meets the conditions, one of `above` outranks `below`."""
        denial = Conditions.of(len(self.wins), [((below,), constraint) for constraint in above])
        return not self.joined(denial).consistent()

    def dominators(self) -> list[list[int]]:
        """For each constraint, all those that must outrank it. There must be some ranking.

        They are the ones without which demotion never reaches it.
        """
        above: list[list[int]] = [[] for _ in self.wins]
        for withheld in (c for c, rows in enumerate(self.wins) if rows):
            wins = (*self.wins[:withheld], 0, *self.wins[withheld + 1 :])
            reached = {c for stratum in self._replace(wins=wins).demote()[0] for c in stratum}
            for constraint in set(range(len(above))) - reached:
                above[constraint].append(withheld)
        return above

    def basis(self) -> list[Domination]:
        """A short list of dominations that the same rankings meet. There must be some ranking.

        First come the edges of the Hasse diagram, and then the disjunctions that it cannot show.
        """
        count = len(self.wins)
        lowered = [c for c in range(count) if self.losses[c]]
        pairs = {(a, b) for b, above in enumerate(self.dominators()) for a in above}
        basis: list[Domination] = [
            ((a,), b)
            for a, b in sorted(pairs)
            if not any((a, c) in pairs and (c, b) in pairs for c in lowered)
        ]
        edges = len(basis)
        stated = {
            (tuple(c for c in range(count) if self.wins[c] >> row & 1), below)
            for below in lowered
            for row in members(self.losses[below])
        }
        for above, below in sorted(stated, key=lambda pair: (len(pair[0]), pair)):
            if not any((c, below) in pairs for c in above) and not _follows(
                count, basis, above, below
            ):
                for constraint in above:
                    fewer = tuple(c for c in above if c != constraint)
                    above = fewer if self.entails(fewer, below) else above
                basis.append((above, below))
        for domination in basis[edges:]:
            others = [other for other in basis if other != domination]
            basis = others if _follows(count, others, *domination) else basis
        return basis


def _follows(count: int, basis: list[Domination], above: tuple[int, ...], below: int) -> bool:
    return Conditions.of(count, basis).entails(above, below)


def conditions_of(winner: Vector, rows: Sequence[Vector]) -> Conditions:
    """Condition i compares the winner with row i."""
    wins, losses = [0] * len(winner), [0] * len(winner)
    for index, row in enumerate(rows):
        for constraint, count in enumerate(row):
            if count != winner[constraint]:
                (wins if count > winner[constraint] else losses)[constraint] |= 1 << index
    return Conditions(tuple(wins), tuple(losses), len(rows))


def winning_conditions(rows: Sequence[Vector]) -> list[Conditions]:
    """`conditions_of` for every row, in little more time than for one."""
    everyone = (1 << len(rows)) - 1
    wins, losses = [], []
    for column in zip(*rows, strict=True):
        holders: dict[float, int] = defaultdict(int)
        for row, count in enumerate(column):
            holders[count] |= 1 << row
        better, worse, fewer = {}, {}, 0
        for count in sorted(holders):
            better[count] = fewer
            fewer |= holders[count]
            worse[count] = everyone ^ fewer
        wins.append([worse[count] for count in column])
        losses.append([better[count] for count in column])
    columns = zip(zip(*wins, strict=True), zip(*losses, strict=True), strict=True)
    return [Conditions(won, lost, len(rows)) for won, lost in columns]


def unbounded(rows: Sequence[_Row]) -> list[_Row]:
    """The rows that are not harmonically bounded, by one rival or by several together.

    >>> unbounded([(0, 2), (1, 1), (2, 0), (2, 1)])
    [(0, 2), (2, 0)]
    """
    if len(rows) < 2:
        return list(rows)
    pairs = zip(rows, winning_conditions(rows), strict=True)
    return [row for row, conditions in pairs if conditions.consistent()]
