"""Stress patterns, as acceptors over syllables."""

from phonolearn.grammars.stress.catalogue import Entry, entries, names_of, pattern
from phonolearn.grammars.stress.grammar import StressGrammar, load
from phonolearn.grammars.stress.sampling import sample
from phonolearn.grammars.stress.syllables import SYLLABLES, parse_syllables

__all__ = [
    "SYLLABLES",
    "Entry",
    "StressGrammar",
    "entries",
    "load",
    "names_of",
    "parse_syllables",
    "pattern",
    "sample",
]
