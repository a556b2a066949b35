"""What a stress description says: the syntax tree that `notation` reads and `compiler` builds.

A `Description` is a derivation. It starts from every string of unstressed syllables, and its
clauses apply in order: a `Rule` changes stress marks, and a `Filter` takes words away.
"""

from dataclasses import dataclass
from typing import Literal

Syllables = frozenset[str]
"""A class of syllables, such as the heavy ones, or those with secondary stress."""
Edge = Literal["L", "R"]
Side = Literal["before", "after"] | None
"""Which side of the main stress a rule keeps to."""


@dataclass(frozen=True)
class Run:
    """Any number of syllables of a class, even none."""

    syllables: Syllables


Template = tuple[Syllables | Run | Literal["#"], ...]
"""Syllables in a row. `#` is a word edge."""


@dataclass(frozen=True)
class Search:
    """Finds the first syllable of a class, going from one position to another.

    Positions count as Python's indices do: 0 is at the code's edge, and -1 farthest from it.
    """

    start: int
    stop: int
    syllables: Syllables


@dataclass(frozen=True)
class Code:
    """A Syllable Priority Code: the first search that succeeds gives the main stress.

    If none does, the farthest syllable takes it, unless the code allows `stressless` words.
    """

    searches: tuple[Search, ...]
    edge: Edge
    stressless: bool


@dataclass(frozen=True)
class Lexical:
    """Main stress on any one syllable."""


@dataclass(frozen=True)
class Mark:
    """Gives or takes secondary stress, wherever `focus` stands in this context.

    It applies to all such syllables at once, or in a `direction`, so that it can feed itself.
    Unless it is `obligatory`, it may pass over each of them.
    """

    stressed: bool
    focus: Syllables
    left: Template
    right: Template
    direction: str | None
    obligatory: bool


@dataclass(frozen=True)
class Foot:
    """A foot's syllables, and the index of its head."""

    syllables: tuple[Syllables, ...]
    head: int


@dataclass(frozen=True)
class Footing:
    """Builds feet away from an edge, after `skip` syllables, and gives heads secondary stress.

    At each step it takes the first of `feet` that fits, or else passes over one syllable.
    With a `side`, the stretch on that side of the main stress stands for the word.
    """

    feet: tuple[Foot, ...]
    edge: Edge
    skip: int
    side: Side


Step = Code | Lexical | Mark | Footing


@dataclass(frozen=True)
class Filter:
    """The words that contain the template or, if it is not `wanted`, those that do not."""

    template: Template
    wanted: bool


@dataclass(frozen=True)
class Case:
    """For words that pass the conditions: each option, a series of steps, gives an outcome."""

    options: tuple[tuple[Step, ...], ...]
    conditions: tuple[Filter, ...]


@dataclass(frozen=True)
class Rule:
    """A word undergoes the first case that it meets, and is unchanged if there is none."""

    cases: tuple[Case, ...]


@dataclass(frozen=True)
class Description:
    """A language's syllable weights, and its clauses in order."""

    weights: str
    clauses: tuple[Rule | Filter, ...]

    @property
    def stressless(self) -> bool:
        """Whether one of its codes has the level `0`, which leaves a word without main stress."""
        cases = (case for rule in self.clauses if isinstance(rule, Rule) for case in rule.cases)
        steps = (step for case in cases for option in case.options for step in option)
        return any(isinstance(step, Code) and step.stressless for step in steps)
