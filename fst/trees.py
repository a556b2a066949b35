"""Prefix and suffix trees, built a level at a time for all words together.

- `prefix_tree`, `suffix_tree`: acceptors of exactly the sample (Heinz 2007, sections 3.1, 3.4).
- `folded_tree`: what stands for the prefix tree of a sample that is given as an acceptor.
- `identify`: a number for each string, the same for equal strings.

States are numbered by depth and then by label, so the order of the sample does not matter.
"""

import itertools

import numpy as np

from phonolearn.fst.alphabet import Alphabet
from phonolearn.fst.automaton import Automaton
from phonolearn.fst.errors import LimitError
from phonolearn.fst.strings import Ints, Strings, rank

MAX_FOLDED_ARCS = 5_000_000


def _grow(words: Strings) -> tuple[Ints, Ints, Ints]:
    """The parent and incoming label of each state after the root, and each word's last state."""
    symbols = np.ascontiguousarray(words.labels)
    base = int(symbols.max(initial=0)) + 1
    order = np.argsort(-words.lengths, kind="stable")  # The words still going come first.
    starts = words.starts[order]
    going = len(words) - np.cumsum(np.bincount(words.lengths))
    states = np.zeros(len(words), dtype=np.int64)  # Within its level, while a word is still going.
    parents, labels = [states[:0].copy()], [states[:0].copy()]
    first, width = 0, 1
    for depth, (count, later) in enumerate(itertools.pairwise(going.tolist())):
        keys = states[:count]  # In place: with millions of words, fresh arrays cost the most.
        keys *= base
        keys += symbols[depth:].take(starts[:count])
        arcs, keys[:] = rank(keys, width * base)
        parents.append(arcs // base)
        labels.append(np.subtract(arcs, parents[-1] * base, out=arcs))
        parents[-1] += first
        first, width = first + width, len(arcs)
        states[later:count] += first
    ends = np.empty_like(states)
    ends[order] = states
    return np.concatenate(parents), np.concatenate(labels), ends


def identify(words: Strings) -> Ints:
    """Numbers the distinct strings 0, 1, ..., shortest first.

    >>> identify(Strings.of([[2, 1], [1], [2, 1]])).tolist()
    [1, 0, 1]
    """
    parents, _, ends = _grow(words)
    return rank(ends, len(parents) + 1)[1]


def prefix_tree(words: Strings, alphabet: Alphabet) -> Automaton:
    """PT(S): one state for each prefix in the sample."""
    parents, labels, ends = _grow(words)
    states = np.arange(len(parents) + 1)
    finals = np.zeros(len(states), dtype=bool)
    finals[ends] = True
    return Automaton(alphabet, parents, labels, states[1:], states == 0, finals)


def suffix_tree(words: Strings, alphabet: Alphabet) -> Automaton:
    """ST(S): one state for each suffix in the sample, and so a start state for each word."""
    return prefix_tree(words.mirrored(), alphabet).reversed()


def folded_tree(sample: Automaton, memory: int) -> Automaton:
    """The prefix tree of a deterministic acyclic acceptor's words, without listing them.

    Prefixes share a state if they lead to the same state of `sample` and agree in their last
    `memory` symbols. They then have the same j-k neighborhood for any j up to `memory`, so
    merging by neighborhood gives the same machine here as in the tree itself.
    """
    base = len(sample.alphabet) + 1
    recent = np.zeros(sample.size, dtype=np.int64)  # A number for each state's last symbols.
    for _ in range(memory):
        endings, ending = rank(recent[sample.sources] * base + sample.labels, sample.size * base)
        width = len(endings) + 1
        starts = np.flatnonzero(sample.is_start)
        keys = np.concatenate([sample.targets * width + ending + 1, starts * width])
        states, entered = rank(keys, sample.size * width)
        origins, recent = np.divmod(states, width)
        fans = np.bincount(sample.sources, minlength=sample.size)
        if fans[origins].sum() > MAX_FOLDED_ARCS:
            raise LimitError(f"this needs over {MAX_FOLDED_ARCS:,} arcs; narrow the neighborhood")
        arcs = Strings(np.argsort(sample.sources, kind="stable"), fans).take(origins)
        recent = rank(recent, width)[1].astype(np.int64)
        sample = Automaton(
            sample.alphabet,
            arcs.owners,
            sample.labels[arcs.labels],
            entered[arcs.labels].astype(np.int64),
            sample.is_start[origins],
            sample.is_final[origins],
        )
    return sample
