"""Constraints on the derivative, whose weights all sublexicons share.

- `FormTable`: many candidates' violations, with equal rows kept once.
- `shape_table`: of short sequences of vowels, sonorants, obstruents and edges.
- `analyst_table`: of an analyst's constraints.
"""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from phonolearn.fst.strings import Floats, Ints, Strings
from phonolearn.fst.trees import identify
from phonolearn.grammars.constraints import Constraint, Evaluator, Markedness, parse_constraint
from phonolearn.grammars.sublexical import Candidates
from phonolearn.learners.sublexical.induction.classes import Inventory

_FINE, _COARSE = 4, 5
"""The longest sequence of sonorants and obstruents, and of consonants. An edge counts as one."""


class FormTable(NamedTuple):
    """Candidate i has `violations[rows[i]]` more violations of `constraints` than its base."""

    constraints: Sequence[Constraint]
    violations: Floats
    rows: Ints


def _sequences(names: Sequence[str], longest: int) -> list[str]:
    return [
        f"*{start}{''.join(middle)}{end}"
        for length in range(1, longest + 1)
        for middle in itertools.product(names, repeat=length)
        for start, end in (("", ""), ("#", ""), ("", "#"))
        if 2 <= length + len(start + end) <= longest
    ]


def _distinct(keys: Floats | Ints) -> tuple[Ints, Ints]:
    return np.unique(keys, return_index=True, return_inverse=True)[1:]


def shape_table(candidates: Candidates, inventory: Inventory) -> FormTable:
    """Sequences such as `*[-syllabic][-syllabic]#`."""
    chart = inventory.chart
    if not inventory.has_syllables:
        return analyst_table(candidates, [])
    vowel, consonant = inventory.vowels.names[1], inventory.consonants.names[1]
    texts = _sequences([vowel, consonant], _COARSE)
    kinds = chart.is_vowel.astype(int)
    if feature := next((name for name in chart.features if name.startswith("son")), None):
        sonorants = chart.members(((feature, "+"),)) & ~chart.is_vowel
        obstruents = chart.members(()) & ~sonorants & ~chart.is_vowel
        if sonorants.any() and obstruents.any():
            texts += _sequences(
                [vowel, inventory.name(sonorants), inventory.name(obstruents)], _FINE
            )
            kinds += 2 * sonorants
    parsed = (parse_constraint(text, chart) for text in dict.fromkeys(texts))
    constraints = [constraint for constraint in parsed if isinstance(constraint, Markedness)]
    # One segment stands for each kind, so that words of one shape are assessed once.
    stand_ins = np.array([1 + np.argmax(kinds[1:] == kind) for kind in kinds], dtype=np.int32)
    words = Strings.joined([candidates.bases, candidates.forms])
    words = Strings(stand_ins[words.labels], words.lengths)
    firsts, shapes = _distinct(identify(words))
    table = Evaluator(words.take(firsts), chart).table(constraints)
    before, after = shapes[candidates.base], shapes[len(candidates.bases) :]
    keys = table @ np.random.default_rng(0).integers(2**40, size=len(constraints))
    firsts, rows = _distinct(keys[after] - keys[before])
    return FormTable(
        constraints, (table[after[firsts]] - table[before[firsts]]).astype(float), rows
    )


def analyst_table(candidates: Candidates, constraints: Sequence[Constraint]) -> FormTable:
    """Markedness and faithfulness alike."""
    table = np.zeros((len(constraints), len(candidates)), dtype=np.int16)
    keys, random = np.zeros(len(candidates)), np.random.default_rng(0)
    for row, constraint in zip(table, constraints, strict=True):
        row[:] = candidates.violations(constraint)
        if isinstance(constraint, Markedness):
            row -= candidates.on_bases.violations(constraint)[candidates.base]
        keys += random.random() * row
    firsts, rows = _distinct(keys)
    return FormTable(constraints, table[:, firsts].T.astype(float), rows)
