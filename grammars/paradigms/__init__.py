"""Paradigm models: one MaxEnt grammar of changes for all the cells of a UniMorph file."""

from phonolearn.grammars.paradigms.model import ParadigmModel, inapplicable
from phonolearn.grammars.paradigms.rows import has_tags, parse_tags

__all__ = ["ParadigmModel", "has_tags", "inapplicable", "parse_tags"]
