"""The parts of a sublexical model.

- `Sublexicon`: an operation, the words that take it, and its grammars (handout, 9).
- `Consumed`: a hypothesis that reduction removed.
"""

from dataclasses import dataclass
from typing import NamedTuple

from phonolearn.grammars.constraints import Constraint, Markedness
from phonolearn.grammars.operations import Operation

Pair = tuple[str, str]
Grammar = tuple[tuple[Constraint, float], ...]
"""Constraints with their weights. A negative weight is a penalty."""


@dataclass(frozen=True, repr=False)
class Sublexicon:
    """`size` counts its distinct pairs, and `weight` adds up their weights.

    A derivative's harmony is `bias`, plus the `gatekeeper` grammar's score of the base, plus the
    grammar `proper`'s score of the derivative.
    """

    operation: Operation
    size: int
    weight: float
    examples: tuple[Pair, ...] = ()
    bias: float = 0.0
    gatekeeper: tuple[tuple[Markedness, float], ...] = ()
    proper: Grammar = ()

    def __repr__(self) -> str:
        return f"<Sublexicon: {self.operation}; {self.size:,} pairs>"


class Consumed(NamedTuple):
    """A hypothesis, how many pairs it covers, and the sublexicons (by index) that cover them."""

    operation: str
    size: int
    by: tuple[int, ...]
