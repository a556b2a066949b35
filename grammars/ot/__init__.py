"""Finite-state Optimality Theory (Riggle 2004): systems, grammars, tableaux and typologies."""

from phonolearn.grammars.ot.compilation import NotCertifiedError
from phonolearn.grammars.ot.grammar import OTGrammar
from phonolearn.grammars.ot.notation import built_in, is_system, parse_system, system
from phonolearn.grammars.ot.otsoft import read_tableaux, write_tableaux
from phonolearn.grammars.ot.ranking import Ranking
from phonolearn.grammars.ot.systems import OTSystem
from phonolearn.grammars.ot.tableaux import Candidate, Contenders, Tableau
from phonolearn.grammars.ot.typologies import Language, Typology, typology

__all__ = [
    "Candidate",
    "Contenders",
    "Language",
    "NotCertifiedError",
    "OTGrammar",
    "OTSystem",
    "Ranking",
    "Tableau",
    "Typology",
    "built_in",
    "is_system",
    "parse_system",
    "read_tableaux",
    "system",
    "typology",
    "write_tableaux",
]
