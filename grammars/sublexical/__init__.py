"""Sublexical models: operations with MaxEnt grammars, which inflect nonce words."""

from phonolearn.grammars.sublexical.candidates import Candidates
from phonolearn.grammars.sublexical.model import SublexicalModel
from phonolearn.grammars.sublexical.storage import load
from phonolearn.grammars.sublexical.sublexicon import Sublexicon
from phonolearn.grammars.sublexical.wugs import Derivative

__all__ = ["Candidates", "Derivative", "SublexicalModel", "Sublexicon", "load"]
