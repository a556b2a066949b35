"""The neighborhood learners of Heinz (2007), "Learning Unbounded Stress Systems via Local
Inference". They work over any alphabet, and return their machines unminimized.

- `forward`: the Forward Neighborhood Learner, definition (4).
- `backward`: the Backward Neighborhood Learner, footnote 10.
- `forward_backward`: the Forward Backward Neighborhood Learner, definition (5).
- `learn_acceptor`, `packed_sample`: any of them, on words of any symbols.
- `prefixes`, `suffixes`, `merge_neighborhoods`: their steps.
- `learner_named`, `parse_neighborhood`: their settings, as users type them.

A sample is packed words, or an acceptor of finitely many words, which are never listed.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import TypeAlias

import pynini

from phonolearn.fst.alphabet import Alphabet, relabel, symbols_of
from phonolearn.fst.automaton import Automaton
from phonolearn.fst.building import has
from phonolearn.fst.errors import InputError, suggestion
from phonolearn.fst.language import canonical
from phonolearn.fst.merging import check_neighborhood, neighborhood_partition
from phonolearn.fst.strings import Strings
from phonolearn.fst.tokens import with_symbols
from phonolearn.fst.trees import folded_tree, prefix_tree

Sample: TypeAlias = Strings | pynini.Fst
Width = tuple[int, int]
"""The j and k of a j-k neighborhood: the longest incoming and outgoing paths that count."""


def parse_neighborhood(text: str) -> Width:
    """The j and k of `2,1` or `2-1`."""
    if not (found := re.fullmatch(r"\s*([0-9]{1,9})\s*[,-]\s*([0-9]{1,9})\s*", text)):
        raise InputError(f"cannot read the neighborhood {text!r}; give two numbers, such as 2,1")
    j, k = map(int, found.groups())
    check_neighborhood(j, k)
    return j, k


def prefixes(sample: Sample, alphabet: Alphabet, neighborhood: Width = (1, 1)) -> Automaton:
    """PT(S); for an acceptor, folded as far as this neighborhood allows."""
    check_neighborhood(*neighborhood)
    if isinstance(sample, Strings):
        return prefix_tree(sample, alphabet)
    words = canonical(sample)
    if has(words, pynini.CYCLIC):
        raise InputError("this sample has infinitely many words; limit their length")
    return folded_tree(Automaton.from_fst(words, alphabet), neighborhood[0])


def suffixes(sample: Sample, alphabet: Alphabet, neighborhood: Width = (1, 1)) -> Automaton:
    """ST(S): the reverse of the prefix tree of the reversed words (footnote 8)."""
    backwards = sample.mirrored() if isinstance(sample, Strings) else pynini.reverse(sample)
    return prefixes(backwards, alphabet, neighborhood[::-1]).reversed()


def merge_neighborhoods(tree: Automaton, neighborhood: Width = (1, 1)) -> Automaton:
    """M_nd: merges all states that have the same neighborhood."""
    return tree.merged(neighborhood_partition(tree, *neighborhood))


def forward(sample: Sample, alphabet: Alphabet, neighborhood: Width = (1, 1)) -> pynini.Fst:
    """M_nd(PT(S))."""
    return merge_neighborhoods(prefixes(sample, alphabet, neighborhood), neighborhood).to_fst()


def backward(sample: Sample, alphabet: Alphabet, neighborhood: Width = (1, 1)) -> pynini.Fst:
    """M_nd(ST(S))."""
    return merge_neighborhoods(suffixes(sample, alphabet, neighborhood), neighborhood).to_fst()


def forward_backward(
    sample: Sample, alphabet: Alphabet, neighborhood: Width = (1, 1)
) -> pynini.Fst:
    """Keeps the generalizations that are made in both directions."""
    first = forward(sample, alphabet, neighborhood)
    second = backward(sample, alphabet, neighborhood)
    return pynini.intersect(first, second)


LEARNERS = {"fbnl": forward_backward, "fnl": forward, "bnl": backward}


def learner_named(name: str) -> Callable[[Sample, Alphabet, Width], pynini.Fst]:
    """One of `LEARNERS`. Raises `InputError` for any other name."""
    if name not in LEARNERS:
        raise InputError(f"there is no learner {name!r}; {suggestion(name, LEARNERS)}")
    return LEARNERS[name]


def packed_sample(sample: Iterable[Sequence[str]] | pynini.Fst) -> tuple[Sample, Alphabet]:
    """Words of any symbols, or an acceptor in any token type, as the learners take them.

    A word is a sequence of symbols. If any word is a string with a space in it, spaces divide
    the symbols of all strings; if none is, each character is a symbol.
    """
    if isinstance(sample, str):
        raise InputError("the sample is one string; give a list of words")
    if isinstance(sample, pynini.Fst):
        machine = with_symbols(sample)
        alphabet = Alphabet(symbols_of(machine).values())
        packed = relabel(machine, alphabet)
    else:
        words = list(sample)
        if any(isinstance(word, str) and len(word.split()) > 1 for word in words):
            words = [word.split() if isinstance(word, str) else word for word in words]
        alphabet = Alphabet(sorted({symbol for word in words for symbol in word}))
        packed = alphabet.pack(words)
    if not alphabet:
        raise InputError("the sample is empty; give at least one word")
    return packed, alphabet


def learn_acceptor(
    sample: Iterable[Sequence[str]] | pynini.Fst,
    learner: str = "fbnl",
    neighborhood: Width = (1, 1),
) -> pynini.Fst:
    """Learns any phonotactic pattern, from what `packed_sample` takes: the merged machine.

    >>> from phonolearn.fst import enumerate_words
    >>> syllables = learn_acceptor(["CV", "CVCV", "CVCVCV"])
    >>> ["".join(word) for word in enumerate_words(syllables, 8)]
    ['CV', 'CVCV', 'CVCVCV', 'CVCVCVCV']
    """
    return learner_named(learner)(*packed_sample(sample), neighborhood)
