"""Automata with no linguistics in them: alphabets, trees, merging, comparison, files, pictures."""

from phonolearn.fst.alphabet import Alphabet, relabel
from phonolearn.fst.automaton import Automaton
from phonolearn.fst.drawing import to_dot, to_svg
from phonolearn.fst.errors import InputError, LimitError
from phonolearn.fst.formats import read_machine, write_machine
from phonolearn.fst.language import canonical, enumerate_words, equivalent, witness
from phonolearn.fst.merging import merge_states, neighborhoods
from phonolearn.fst.results import ResultTable
from phonolearn.fst.trees import prefix_tree, suffix_tree

__all__ = [
    "Alphabet",
    "Automaton",
    "InputError",
    "LimitError",
    "ResultTable",
    "canonical",
    "enumerate_words",
    "equivalent",
    "merge_states",
    "neighborhoods",
    "prefix_tree",
    "read_machine",
    "relabel",
    "suffix_tree",
    "to_dot",
    "to_svg",
    "witness",
    "write_machine",
]
