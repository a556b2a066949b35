"""State merging, and the neighborhoods that say which states to merge (Heinz 2007).

- `merge_states`: the quotient of a machine by any partition, as a `pynini.Fst`.
- `neighborhoods`: each state's incoming and outgoing symbols, finality and startness.
- `neighborhood_partition`: the partition into states with the same neighborhood.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pynini

from phonolearn.fst.automaton import Automaton
from phonolearn.fst.errors import InputError
from phonolearn.fst.strings import Ints, Strings, rank
from phonolearn.fst.trees import identify


class Neighborhood(NamedTuple):
    """The four parts of definition (3)."""

    incoming: frozenset[str]
    outgoing: frozenset[str]
    is_final: bool
    is_start: bool


def merge_states(machine: Automaton, partition: Iterable[Iterable[int]]) -> pynini.Fst:
    """Makes one state of each block of states; states in no block stay apart."""
    blocks = np.arange(machine.size)
    seen: set[int] = set()
    for block in map(sorted, partition):
        if seen.intersection(block) or not all(0 <= state < machine.size for state in block):
            raise InputError(f"the block {block} repeats a state, or names one that is not there")
        seen.update(block)
        blocks[block] = block[:1]
    return machine.merged(blocks).to_fst()


def _outgoing(machine: Automaton) -> Strings:
    """For each state, its distinct outgoing labels in order."""
    base = len(machine.alphabet) + 1
    pairs = rank(machine.sources * base + machine.labels, machine.size * base)[0]
    return Strings(pairs % base, np.bincount(pairs // base, minlength=machine.size))


def neighborhoods(machine: Automaton) -> list[Neighborhood]:
    """The neighborhood of each state, as in Table 1."""
    decode = machine.alphabet.decode
    return [
        Neighborhood(frozenset(decode(incoming)), frozenset(decode(outgoing)), final, start)
        for incoming, outgoing, final, start in zip(
            _outgoing(machine.reversed()),
            _outgoing(machine),
            machine.is_final.tolist(),
            machine.is_start.tolist(),
            strict=True,
        )
    ]


def neighborhood_partition(machine: Automaton) -> Ints:
    """A number for each state, the same for states with the same neighborhood."""
    incoming = identify(_outgoing(machine.reversed())).astype(np.int64)
    outgoing = identify(_outgoing(machine))
    paths = incoming * (outgoing.max(initial=0) + 1) + outgoing
    keys = paths * 4 + machine.is_final * 2 + machine.is_start
    return rank(keys, int(keys.max(initial=0)) + 1)[1]
