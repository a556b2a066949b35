"""GEN, the set of all candidates, as one acceptor (Riggle 2004).

A candidate is a string of steps. Each step reads at most one input symbol and writes at most one
surface symbol, which is an output symbol together with its hidden structure (`(H'`: a stressed
heavy syllable that opens a foot).

- `Step`: one step.
- `Gen`: the steps, and the acceptor of the strings of them that are candidates.
"""

import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, NamedTuple

import pynini

from phonolearn.fst.alphabet import Alphabet
from phonolearn.fst.building import chain, mapping, one_of
from phonolearn.fst.determinizing import minimize
from phonolearn.fst.errors import InputError, LimitError
from phonolearn.fst.language import canonical

MAX_INPUT_LENGTH = 2_000
MAX_ARCS = 5_000_000
EMPTY = "∅"
"""How the word with no symbols is written."""

Side = Literal["input", "surface", "output"]


class Step(NamedTuple):
    """Labels: `input` is 0 in an insertion, and the other two are 0 in a deletion."""

    input: int
    surface: int
    output: int
    roles: frozenset[str] = frozenset()
    """The features of hidden structure that are + for the surface symbol."""


NO_STEP = Step(0, 0, 0)


def _letters(symbol: str) -> int:
    """A diacritic is no letter, and a tie bar makes two letters one."""
    plain = sum(unicodedata.category(letter) not in ("Mn", "Lm", "Sk") for letter in symbol)
    return plain - symbol.count("\u0361") - symbol.count("\u035c")


@dataclass(frozen=True, eq=False, repr=False)
class Gen:
    """Label i of `fst` is `steps[i]`. `symbols` names inputs and outputs, `surfaces` the rest."""

    symbols: Alphabet
    surfaces: Alphabet
    steps: tuple[Step, ...]
    fst: pynini.Fst
    roles: tuple[str, ...] = ()
    """The features of hidden structure, which constraints may name."""
    stress: bool = False
    """Whether the symbols are syllables, which GEN stresses."""

    def __repr__(self) -> str:
        return f"<Gen: {len(self.steps) - 1} steps, {self.fst.num_states()} states>"

    @cached_property
    def inputs(self) -> tuple[str, ...]:
        """The symbols that an input may hold."""
        return self.symbols.decode(sorted({step.input for step in self.steps}))

    @cached_property
    def _sides(self) -> dict[Side, list[tuple[int, int]]]:
        sides: tuple[Side, ...] = ("input", "surface", "output")
        return {
            side: [(label, getattr(step, side)) for label, step in enumerate(self.steps)]
            for side in sides
        }

    @cached_property
    def _reader(self) -> pynini.Fst:
        return self.fst.copy().relabel_pairs(ipairs=self._sides["input"]).arcsort()

    def candidates(self, word: Sequence[int]) -> pynini.Fst:
        """All the candidates for one input. Raises `InputError` if there is none."""
        if len(word) > MAX_INPUT_LENGTH:
            raise LimitError(f"an input may have {MAX_INPUT_LENGTH:,} symbols; use a shorter one")
        found = pynini.compose(chain(word), self._reader).project("output")
        if not found.num_states():
            raise InputError(f"GEN has no candidate for {self.spell(word)}; give it more freedom")
        return found

    def lift(self, acceptor: pynini.Fst, side: Side) -> pynini.Fst:
        """An acceptor over one side's labels, as an acceptor of the steps that spell them."""
        if acceptor.num_states() * len(self.steps) > MAX_ARCS:
            raise LimitError(
                f"a machine of {acceptor.num_states():,} states over GEN's {len(self.steps):,} "
                f"steps may need over {MAX_ARCS:,} arcs; simplify it, or let GEN change less"
            )
        spelling = mapping(self._sides[side][1:]).closure().optimize()
        return pynini.compose(spelling, acceptor).project("input").rmepsilon().arcsort()

    def project(self, candidates: pynini.Fst, side: Side) -> pynini.Fst:
        """One side of these candidates."""
        pairs = self._sides[side]
        return candidates.copy().relabel_pairs(pairs, pairs).rmepsilon()

    def with_output(self, candidates: pynini.Fst, word: Sequence[int]) -> pynini.Fst:
        """Those of the candidates that have this output."""
        writer = candidates.copy().relabel_pairs(opairs=self._sides["output"])
        return pynini.compose(writer, chain(word)).project("input")

    def transducer(self, candidates: pynini.Fst) -> pynini.Fst:
        """These candidates as a transducer from inputs to outputs, with its symbol tables."""
        fst = candidates.copy().relabel_pairs(self._sides["input"], self._sides["output"])
        return self.symbols.attach(minimize(fst).arcsort())

    def restricted(self, acceptor: pynini.Fst, side: Side) -> "Gen":
        """The GEN of the candidates whose input or output the acceptor takes."""
        return replace(self, fst=canonical(pynini.intersect(self.fst, self.lift(acceptor, side))))

    def up_to(self, length: int) -> "Gen":
        """The GEN of the inputs that have at most so many symbols."""
        if not 0 < length <= MAX_INPUT_LENGTH:
            raise LimitError(f"the length must be from 1 to {MAX_INPUT_LENGTH:,}")
        return self.restricted(one_of(self.symbols.encode(self.inputs)).closure(0, length), "input")

    @cached_property
    def _space(self) -> str:
        return " " if self.stress or any(_letters(s) > 1 for s in self.symbols) else ""

    def spell(self, word: Iterable[int]) -> str:
        """An input or output as text, with spaces if its symbols need them."""
        return self._space.join(self.symbols.decode(word)) or EMPTY

    def read(self, candidate: Iterable[int], side: Literal["input", "output"]) -> str:
        """One side of one candidate, as text."""
        return self.spell(self._sides[side][label][1] for label in candidate)

    def show(self, candidate: Iterable[int]) -> str:
        """A candidate with its feet or syllables, `[inserted]` and `<deleted>` symbols."""
        parts, started = [], False
        for step in map(self.steps.__getitem__, candidate):
            if "first" in step.roles and not self.stress:
                parts += ["."] * started
                started = True
            text = self.symbols.symbol(step.output or step.input)
            if self.stress:
                text = self.surfaces.symbol(step.surface).split()[0]
            parts.append(f"<{text}>" if not step.output else text if step.input else f"[{text}]")
        return self._space.join(parts) or EMPTY
