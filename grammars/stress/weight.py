"""Syllable weight, from the rhyme.

- `CRITERIA`: the built-in criteria, simplest first, in the notation that users write too.
- `criterion`: a `Criterion` from its name or its pattern.

`S=VVC|VCC; H=VV|VC` gives a syllable the heaviest weight whose pattern its rhyme begins with, and
else `L`. A pattern is in the notation of constraints, where `#` ends the rhyme; `V` is any vowel
and `C` any consonant. A long vowel or diphthong stands twice. The clause `nofinal` hides a word's
last consonant.
"""

import re
from dataclasses import dataclass

import numpy as np

from phonolearn.fst.errors import InputError, suggestion
from phonolearn.fst.strings import Bools, Ints, Strings
from phonolearn.grammars.constraints import Evaluator, Markedness, parse_constraint, quote
from phonolearn.grammars.segments import Chart
from phonolearn.grammars.stress.syllabification import Syllables, between, kinds
from phonolearn.grammars.stress.syllables import WEIGHTS
from phonolearn.grammars.stress.transcriptions import (
    Transcriptions,
    boundaries,
    long_segments,
    vocoids,
)

NO_FINAL = "nofinal"
_BY_CODA = {
    "rhyme": "H=VV|VC",
    "sonorant": "H=VV|V[+sonorant]",
    "superheavy": "S=VV+C|VCC; H=VV|VC",
    "three-way": "S=VV; H=VC",
}
CRITERIA = (
    {"none": "", "vowel": "H=VV"}
    | _BY_CODA
    | {f"{name}-{NO_FINAL}": f"{text}; {NO_FINAL}" for name, text in _BY_CODA.items()}
    | {"full": "H=[^ə ɨ ᵻ]"}
)


def consonants(chart: Chart) -> Bools:
    """For each label, whether it is a consonant."""
    members: Bools = chart.members(()) & ~vocoids(chart) & ~boundaries(chart)
    return members


def moras(chart: Chart) -> Ints:
    """For each label, how many times it stands in a rhyme."""
    return 1 + (chart.is_vowel & long_segments(chart)).astype(np.int64)


@dataclass(frozen=True)
class Criterion:
    """A way to weigh syllables. `rules` pairs weights with their patterns, lightest first."""

    name: str
    rules: tuple[tuple[str, str], ...]
    hides_final: bool

    def __str__(self) -> str:
        return f"{self.name} ({CRITERIA[self.name]})" if CRITERIA.get(self.name) else self.name

    def tests(self, chart: Chart) -> list[tuple[int, Markedness]]:
        """Each rule's index in `WEIGHTS`, and a constraint that its rhymes violate at their end."""
        classes = {
            letter: f"[{' '.join(map(quote, chart.symbols_in(members))) or '^'}]"
            for letter, members in (("V", vocoids(chart)), ("C", consonants(chart)))
        }

        def expanded(match: re.Match[str]) -> str:
            return "".join(map(classes.__getitem__, match[1])) if match[1] else match[0]

        tests = []
        for weight, pattern in self.rules:
            text = re.sub(r'"[^"]*"|\[[^\]]*\]|\b([VC]+)\b', expanded, pattern)
            try:
                test = parse_constraint(f"*#({text})[]*#", chart)
            except InputError as error:
                cause = re.sub("^cannot read the constraint .*; ", "", error.cause)
                raise InputError(f"cannot read the weight {weight}={pattern}: {cause}") from None
            assert isinstance(test, Markedness)
            tests.append((WEIGHTS.index(weight), test))
        return tests

    def weigh(self, read: Transcriptions, syllables: Syllables) -> Ints:
        """Each syllable's weight, as an index into `WEIGHTS`."""
        ends = syllables.ends
        if self.hides_final:
            ends = ends - (syllables.is_last & consonants(read.chart)[read.words.labels[ends - 1]])
        rhymes, numbers = kinds(between(read.words, syllables.vowels, ends))
        times = moras(read.chart)[rhymes.labels]
        lengths = np.bincount(np.repeat(rhymes.owners, times), minlength=len(rhymes))
        evaluator = Evaluator(Strings(np.repeat(rhymes.labels, times), lengths), read.chart)
        weights = np.zeros(len(rhymes), dtype=np.int32)
        for weight, test in self.tests(read.chart):
            weights[evaluator.violations(test) > 0] = weight
        return weights[numbers]


def criterion(text: str) -> Criterion:
    """The criterion with this name or pattern.

    >>> criterion("rhyme").rules == criterion("H = VV|VC").rules
    True
    """
    name = text.strip()
    if name not in CRITERIA and "=" not in name:
        remedy = suggestion(name, ["auto", *CRITERIA])
        raise InputError(f"there is no weight criterion {name!r}; {remedy}")
    clauses = [clause.strip() for clause in CRITERIA.get(name, name).split(";")]
    rules: dict[str, str] = {}
    for clause in filter(lambda clause: clause not in ("", NO_FINAL), clauses):
        match = re.fullmatch(rf"([{WEIGHTS[1:]}])\s*=\s*(.+)", clause)
        if match is None or match[1] in rules:
            raise InputError(
                f"cannot read {clause!r} as a weight; give each of H, S, X and Y at most once, "
                "as in 'S=VVC; H=VV|VC'"
            )
        rules[match[1]] = match[2]
    ordered = tuple((weight, rules[weight]) for weight in WEIGHTS if weight in rules)
    return Criterion(name, ordered, NO_FINAL in clauses)
