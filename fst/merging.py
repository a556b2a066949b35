"""State merging, and the neighborhoods that say which states to merge (Heinz 2007).

- `merge_states`: the quotient of a machine by any partition, as a `pynini.Fst`.
- `neighborhoods`: each state's incoming and outgoing paths, finality and startness.
- `neighborhood_partition`: the partition into states with the same neighborhood.

A j-k neighborhood holds the incoming paths of up to j symbols and the outgoing paths of up to k.
The paper's neighborhood is the 1-1 one.
"""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np
import pynini

from phonolearn.fst.automaton import Automaton
from phonolearn.fst.errors import InputError, LimitError
from phonolearn.fst.strings import Ints, Strings, rank
from phonolearn.fst.trees import identify

MAX_PATH_LENGTH = 8
MAX_PATHS = 5_000_000
_FEW_SYMBOLS = 15


class Neighborhood(NamedTuple):
    """The four parts of definition (3). A path is its symbols, with spaces between them."""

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


def check_neighborhood(j: int, k: int) -> None:
    """Raises `InputError` unless both path lengths are from 0 to `MAX_PATH_LENGTH`."""
    if min(j, k) < 0:
        raise InputError(f"the neighborhood {j},{k} is negative; the paper's is 1,1")
    if max(j, k) > MAX_PATH_LENGTH:
        raise LimitError(f"the neighborhood {j},{k} is too wide; the limit is {MAX_PATH_LENGTH}")


def _paths(machine: Automaton, depth: int) -> Iterator[tuple[Strings, Ints, Ints]]:
    """For each length up to `depth`: the paths that leave each state, as sorted numbers from 1.

    Path p + 1 is the label `heads[p]`, then the path `tails[p]` of the previous length.
    """
    heads = np.arange(1, len(machine.alphabet) + 1)
    owners, paths, tails = machine.sources, machine.labels, heads * 0
    for length in range(1, depth + 1):
        base = len(heads) + 1
        pairs = rank(owners * base + paths, machine.size * base)[0]
        leaving = Strings(pairs % base, np.bincount(pairs // base, minlength=machine.size))
        yield leaving, heads, tails
        if length < depth:
            if leaving.lengths[machine.targets].sum() > max(MAX_PATHS, len(machine.labels)):
                raise LimitError(f"there are over {MAX_PATHS:,} paths; narrow the neighborhood")
            onward = leaving.take(machine.targets)
            keys = machine.labels[onward.owners].astype(np.int64) * base + onward.labels
            names, paths = rank(keys, (len(machine.alphabet) + 1) * base)
            owners, paths = machine.sources[onward.owners], paths + 1
            heads, tails = np.divmod(names, base)


def _path_sets(machine: Automaton, depth: int) -> Iterator[Ints]:
    """For each length up to `depth`: a number for each state, the same if the same paths leave."""
    if depth != 1 or len(machine.alphabet) > _FEW_SYMBOLS:
        yield from (identify(paths).astype(np.int64) for paths, _, _ in _paths(machine, depth))
        return
    sets = np.zeros(machine.size, dtype=np.int16)  # The paper's case: a bit for each symbol.
    np.bitwise_or.at(sets, machine.sources, np.int16(1) << (machine.labels.astype(np.int16) - 1))
    yield sets.astype(np.int64)


def _spelled(machine: Automaton, depth: int, order: int) -> list[frozenset[str]]:
    """The paths that leave each state, each written forwards (`order` 1) or backwards (-1)."""
    found: list[set[str]] = [set() for _ in range(machine.size)]
    words: list[tuple[str, ...]] = [()]
    for leaving, heads, tails in list(_paths(machine, depth)):  # Any refusal comes first.
        longer = zip(machine.alphabet.decode(heads.tolist()), tails.tolist(), strict=True)
        words = [(), *[(head, *words[tail]) for head, tail in longer]]
        for known, paths in zip(found, leaving, strict=True):
            known.update(" ".join(words[path][::order]) for path in paths)
    return list(map(frozenset, found))


def neighborhoods(machine: Automaton, j: int = 1, k: int = 1) -> list[Neighborhood]:
    """The j-k neighborhood of each state, as in Table 1."""
    check_neighborhood(j, k)
    incoming, outgoing = _spelled(machine.reversed(), j, -1), _spelled(machine, k, 1)
    flags = machine.is_final.tolist(), machine.is_start.tolist()
    return list(map(Neighborhood, incoming, outgoing, *flags))


def neighborhood_partition(machine: Automaton, j: int = 1, k: int = 1) -> Ints:
    """A number for each state, the same for states with the same j-k neighborhood.

    The numbers 0, 1, ... go to the blocks in the order of their first states.
    """
    check_neighborhood(j, k)
    blocks: Ints = machine.is_final.astype(np.int8) * 2 + machine.is_start
    for keys in chain(_path_sets(machine.reversed(), j), _path_sets(machine, k)):
        keys *= int(blocks.max(initial=0)) + 1
        keys += blocks
        blocks = rank(keys, int(keys.max(initial=0)) + 1)[1]
    firsts = np.full(blocks.max(initial=0) + 1, machine.size)
    np.minimum.at(firsts, blocks, np.arange(machine.size))
    numbers: Ints = np.argsort(np.argsort(firsts))
    return numbers[blocks]
