"""Automata with no linguistics in them: alphabets, trees, merging, comparison, files, pictures."""

from phonolearn.fst.alphabet import Alphabet, relabel
from phonolearn.fst.applying import apply
from phonolearn.fst.automaton import Automaton
from phonolearn.fst.bridge import over, segmented
from phonolearn.fst.cascade import Cascade, compose
from phonolearn.fst.counting import count_words, draw_words
from phonolearn.fst.determinizing import determinize, minimize
from phonolearn.fst.drawing import to_dot, to_svg
from phonolearn.fst.errors import InputError, LimitError
from phonolearn.fst.formats import read_grammar, read_machine, read_machines, write_machine
from phonolearn.fst.graphs import from_networkx, to_networkx
from phonolearn.fst.language import canonical, enumerate_words, equivalent, witness
from phonolearn.fst.merging import merge_states, neighborhood_partition, neighborhoods
from phonolearn.fst.results import ResultTable
from phonolearn.fst.tokens import to_tokens, token_type, with_symbols
from phonolearn.fst.trees import prefix_tree, suffix_tree

__all__ = [
    "Alphabet",
    "Automaton",
    "Cascade",
    "InputError",
    "LimitError",
    "ResultTable",
    "apply",
    "canonical",
    "compose",
    "count_words",
    "determinize",
    "draw_words",
    "enumerate_words",
    "equivalent",
    "from_networkx",
    "merge_states",
    "minimize",
    "neighborhood_partition",
    "neighborhoods",
    "over",
    "prefix_tree",
    "read_grammar",
    "read_machine",
    "read_machines",
    "relabel",
    "segmented",
    "suffix_tree",
    "to_dot",
    "to_networkx",
    "to_svg",
    "to_tokens",
    "token_type",
    "with_symbols",
    "witness",
    "write_machine",
]
