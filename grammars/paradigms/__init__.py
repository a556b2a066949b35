"""Paradigm models: one MaxEnt grammar of changes for all the cells of a UniMorph file."""

from phonolearn.grammars.paradigms.model import ParadigmModel
from phonolearn.grammars.paradigms.rows import parse_tags

__all__ = ["ParadigmModel", "parse_tags"]
