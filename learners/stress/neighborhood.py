"""The neighborhood learners of Heinz (2007), "Learning Unbounded Stress Systems via Local
Inference". They work over any alphabet, and return their machines unminimized.

- `forward`: the Forward Neighborhood Learner, definition (4).
- `backward`: the Backward Neighborhood Learner, footnote 10.
- `forward_backward`: the Forward Backward Neighborhood Learner, definition (5).
"""

import pynini

from phonolearn.fst.alphabet import Alphabet
from phonolearn.fst.automaton import Automaton
from phonolearn.fst.merging import neighborhood_partition
from phonolearn.fst.strings import Strings
from phonolearn.fst.trees import prefix_tree, suffix_tree


def merge_neighborhoods(tree: Automaton) -> Automaton:
    """M_nd: merges all states that have the same neighborhood."""
    return tree.merged(neighborhood_partition(tree))


def forward(sample: Strings, alphabet: Alphabet) -> pynini.Fst:
    """M_nd(PT(S))."""
    return merge_neighborhoods(prefix_tree(sample, alphabet)).to_fst()


def backward(sample: Strings, alphabet: Alphabet) -> pynini.Fst:
    """M_nd(ST(S))."""
    return merge_neighborhoods(suffix_tree(sample, alphabet)).to_fst()


def forward_backward(sample: Strings, alphabet: Alphabet) -> pynini.Fst:
    """Keeps the generalizations that are made in both directions."""
    first = forward(sample, alphabet)
    second = backward(sample, alphabet)
    return pynini.intersect(first, second)


LEARNERS = {"fbnl": forward_backward, "fnl": forward, "bnl": backward}
