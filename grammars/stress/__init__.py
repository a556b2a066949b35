"""Stress patterns, as acceptors over syllables."""

from phonolearn.grammars.stress.grammar import StressGrammar, load
from phonolearn.grammars.stress.syllables import SYLLABLES, parse_syllables

__all__ = ["SYLLABLES", "StressGrammar", "load", "parse_syllables"]
