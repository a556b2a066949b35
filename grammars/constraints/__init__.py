"""Constraints: one syntax tree, with one parser, one bulk evaluator and one compiler."""

from phonolearn.grammars.constraints.compiler import compile_constraint
from phonolearn.grammars.constraints.constraint import Constraint, Faithfulness, Markedness
from phonolearn.grammars.constraints.evaluator import Evaluator
from phonolearn.grammars.constraints.parser import (
    Prior,
    parse_class,
    parse_constraint,
    quote,
    read_constraints,
)

__all__ = [
    "Constraint",
    "Evaluator",
    "Faithfulness",
    "Markedness",
    "Prior",
    "compile_constraint",
    "parse_class",
    "parse_constraint",
    "quote",
    "read_constraints",
]
