"""The words of an acceptor by length, counted, drawn or cut off without listing them.

- `count_words`: how many words there are of each length, exactly.
- `draw_words`: words of given lengths, uniformly at random.
- `up_to`: the acceptor of the words of up to some length.
"""

import numpy as np
import pynini

from phonolearn.fst.alphabet import Alphabet
from phonolearn.fst.automaton import Automaton
from phonolearn.fst.building import one_of
from phonolearn.fst.errors import InputError
from phonolearn.fst.language import canonical
from phonolearn.fst.strings import Ints, Strings


def _completions(machine: Automaton, max_length: int) -> list[list[int]]:
    """For each length, how many paths of that length lead from each state to a final one."""
    counts = [list(map(int, machine.is_final))]
    arcs = list(zip(machine.sources.tolist(), machine.targets.tolist(), strict=True))
    for _ in range(max_length):
        longer = [0] * machine.size
        for source, target in arcs:
            longer[source] += counts[-1][target]
        counts.append(longer)
    return counts


def count_words(fst: pynini.Fst, max_length: int) -> list[int]:
    """The number of words of 0, 1, ... `max_length` symbols.

    >>> count_words(Alphabet("ab").attach(one_of([1, 2]).closure(1)), 3)
    [0, 2, 4, 8]
    """
    machine = Automaton.from_fst(canonical(fst))
    return [sum(counts[:1]) for counts in _completions(machine, max_length)]


def draw_words(
    fst: pynini.Fst, alphabet: Alphabet, lengths: Ints, rng: np.random.Generator
) -> Strings:
    """One word of each of the lengths, in the labels of `alphabet`.

    Raises `InputError` if the acceptor has no word of one of them.
    """
    machine = Automaton.from_fst(canonical(fst), alphabet)
    counts = _completions(machine, int(lengths.max(initial=0)))
    for length in np.unique(lengths).tolist():
        if not any(counts[length][:1]):
            raise InputError(f"there is no word of length {length} to draw")
    arcs = list(zip(machine.sources.tolist(), machine.targets.tolist(), strict=True))
    words = Strings(np.zeros(lengths.sum(), dtype=np.int32), lengths)
    states = np.zeros(len(lengths), dtype=np.int64)
    for left in range(len(counts) - 1, 0, -1):
        # Each state shares a stretch of length 1 among its arcs, by the words that they lead to.
        shares = np.array([counts[left - 1][to] / (counts[left][at] or 1) for at, to in arcs])
        usable = np.flatnonzero(shares)
        edges = np.cumsum(shares[usable])
        rows = np.flatnonzero(lengths >= left)
        first, after = (
            np.searchsorted(machine.sources[usable], states[rows], side)
            for side in ("left", "right")
        )
        points = edges[after - 1] - rng.random(len(rows))
        taken = usable[np.searchsorted(edges, points).clip(first, after - 1)]
        words.labels[words.starts[rows] + lengths[rows] - left] = machine.labels[taken]
        states[rows] = machine.targets[taken]
    return words


def up_to(fst: pynini.Fst, max_length: int) -> pynini.Fst:
    """The acceptor of the words of 1 to `max_length` symbols."""
    labels = {arc.ilabel for state in fst.states() for arc in fst.arcs(state)} - {0}
    short = one_of(sorted(labels)).closure(1, max_length).rmepsilon()
    words = pynini.intersect(fst, short.arcsort())
    return words.set_input_symbols(fst.input_symbols()).set_output_symbols(fst.input_symbols())
