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
from phonolearn.grammars.operations.sites import Site, Stretch, Words
from phonolearn.grammars.operations.stretches import Copy, Overwrite, Template

__all__ = [
    "Change",
    "Copy",
    "Delete",
    "Insert",
    "Metathesize",
    "Mutate",
    "Operation",
    "Overwrite",
    "Replace",
    "Site",
    "Stretch",
    "Template",
    "Words",
    "together",
]
