"""`Automaton`: an acceptor as arrays, the form in which trees are built and states merged.

Unlike a `pynini.Fst` it may have several start states, as a suffix tree does.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pynini

from phonolearn.fst.alphabet import Alphabet, relabel, symbols_of
from phonolearn.fst.building import has
from phonolearn.fst.errors import InputError
from phonolearn.fst.strings import Bools, Ints, rank


def is_final(fst: pynini.Fst, state: int) -> bool:
    """Whether a word may end in the state."""
    return float(fst.final(state)) != float("inf")


def check_acceptor(fst: pynini.Fst) -> None:
    """Raises `InputError` for a transducer."""
    if not has(fst, pynini.ACCEPTOR):
        raise InputError(
            "this machine is a transducer; project it, as `fst convert --project` does"
        )


@dataclass(frozen=True, eq=False, repr=False)
class Automaton:
    """An epsilon-free acceptor. Arc i goes from `sources[i]` to `targets[i]` on `labels[i]`."""

    alphabet: Alphabet
    sources: Ints
    labels: Ints
    targets: Ints
    is_start: Bools
    is_final: Bools

    @classmethod
    def from_fst(cls, fst: pynini.Fst, alphabet: Alphabet | None = None) -> Self:
        """The states and arcs of an acceptor, without its weights and epsilons."""
        check_acceptor(fst)
        if alphabet is None:
            alphabet = Alphabet(symbols_of(fst).values())
        fst = relabel(fst, alphabet)
        if has(fst, pynini.EPSILONS):
            fst.rmepsilon()
        arcs = [(s, arc.ilabel, arc.nextstate) for s in fst.states() for arc in fst.arcs(s)]
        sources, labels, targets = np.array(arcs, dtype=np.int64).reshape(-1, 3).T
        finals = np.array([is_final(fst, state) for state in fst.states()], dtype=bool)
        return cls(
            alphabet, sources, labels, targets, np.arange(len(finals)) == fst.start(), finals
        )

    @property
    def size(self) -> int:
        """The number of states."""
        return len(self.is_final)

    def __repr__(self) -> str:
        return f"<Automaton: {self.size} states, {len(self.labels)} arcs>"

    def reversed(self) -> "Automaton":
        """The acceptor of the words read backwards. States keep their numbers."""
        return replace(
            self,
            sources=self.targets,
            targets=self.sources,
            is_start=self.is_final,
            is_final=self.is_start,
        )

    def merged(self, blocks: Ints) -> "Automaton":
        """The quotient by a partition: states with the same number in `blocks` become one.

        Merging is renaming, so every arc survives. The new states are in their blocks' order.
        """
        names, blocks = rank(blocks, int(blocks.max(initial=0)) + 1)
        shape = (max(len(names), 1), len(self.alphabet) + 1, max(len(names), 1))
        keys = np.ravel_multi_index(
            (blocks[self.sources], self.labels, blocks[self.targets]), shape
        )
        sources, labels, targets = np.unravel_index(rank(keys, int(np.prod(shape)))[0], shape)
        starts, finals = (
            np.bincount(blocks[flags], minlength=len(names)) > 0
            for flags in (self.is_start, self.is_final)
        )
        return Automaton(self.alphabet, sources, labels, targets, starts, finals)

    def to_fst(self) -> pynini.Fst:
        """The same states and arcs; several start states hang by epsilons from one more state."""
        fst = pynini.Fst()
        one = pynini.Weight.one(fst.weight_type())
        fst.add_states(self.size)
        arcs = zip(self.sources.tolist(), self.labels.tolist(), self.targets.tolist(), strict=True)
        for source, label, target in arcs:
            fst.add_arc(source, pynini.Arc(label, label, one, target))
        for state in np.flatnonzero(self.is_final).tolist():
            fst.set_final(state)
        starts = np.flatnonzero(self.is_start).tolist()
        if len(starts) == 1:
            fst.set_start(starts[0])
        elif starts:
            fst.set_start(fst.add_state())
            for state in starts:
                fst.add_arc(fst.start(), pynini.Arc(0, 0, one, state))
        return self.alphabet.attach(fst)
