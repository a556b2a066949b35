"""Morphological operations: changes at sites, which compile to rewrite transducers."""

from phonolearn.grammars.operations.changes import (
    Change,
    Delete,
    Insert,
    Metathesize,
    Mutate,
    Replace,
)
from phonolearn.grammars.operations.operation import Operation, together
from phonolearn.grammars.operations.sites import Site, Words

__all__ = [
    "Change",
    "Delete",
    "Insert",
    "Metathesize",
    "Mutate",
    "Operation",
    "Replace",
    "Site",
    "Words",
    "together",
]
