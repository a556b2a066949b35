"""`learn_paradigms`: align, find the harmonic vowels, and fit a grammar for each zone."""

import random
from collections.abc import Sequence

import numpy as np

from phonolearn.fst.errors import LimitError, remark
from phonolearn.grammars.paradigms import ParadigmModel
from phonolearn.grammars.paradigms.derivation import ZONES, Step, walk
from phonolearn.grammars.paradigms.grammar import Grammar
from phonolearn.grammars.paradigms.letters import DROP, KEEP, Letters
from phonolearn.grammars.paradigms.relatives import Form, Lexicon
from phonolearn.grammars.paradigms.rows import read_entries
from phonolearn.grammars.segments import choose_chart
from phonolearn.grammars.tables import Source, Table, read_table
from phonolearn.learners.paradigms.alignment import align
from phonolearn.learners.paradigms.fitting import fit_grammar
from phonolearn.learners.paradigms.harmony import harmonic_sets
from phonolearn.learners.paradigms.templates import TEMPLATES

MAX_ROWS = 200_000
MAX_ADDED_LETTERS = 500
MAX_CHOICES = 250_000
"""The grammars are fitted to a sample of the rows, if theirs are more choices than this."""


def _aligned(table: Table) -> tuple[Letters, list[Form]]:
    entries = read_entries(table)
    words = [word for entry in entries for word in entry[:2]]
    lines = [entry.line for entry in entries for _ in range(2)]
    letters, spelled = Letters(choose_chart("spelling", words)).read(words, table.name, lines)
    rows = dict.fromkeys(zip(spelled[::2], spelled[1::2], (e.tags for e in entries), strict=True))
    lemmas, forms, cells = zip(*rows, strict=True)
    numbers = {cell: number for number, cell in enumerate(dict.fromkeys(cells))}
    choices = align(lemmas, forms, np.array([numbers[cell] for cell in cells]))
    return letters, list(map(Form, lemmas, cells, choices))


def _sample(forms: Sequence[Form]) -> Sequence[Form]:
    count = len(forms) * MAX_CHOICES // sum(len(form.choices) for form in forms)
    if count >= len(forms):
        return forms
    remark(f"the weights are fitted to {count:,} of the {len(forms):,} rows; all rows are listed")
    return random.Random(0).sample(forms, count)


def _grammars(lexicon: Lexicon, letters: Letters) -> tuple[Grammar, ...]:
    steps: list[list[Step]] = [[] for _ in ZONES]
    choices: list[list[str]] = [[] for _ in ZONES]
    for lemma, tags, made in _sample(lexicon.forms):
        for step, choice in zip(walk(lexicon.word(lemma, tags), made), made, strict=True):
            steps[zone := step.zone].append(step)
            choices[zone].append(choice)
    zones = zip(steps, map("".join, choices), TEMPLATES, strict=True)
    return tuple(fit_grammar(*zone, letters) for zone in zones)


def learn_paradigms(rows: Source | Table, encoding: str = "utf-8") -> ParadigmModel:
    """Learns from a file, or rows, of a lemma, a form and tags. Repeated rows count once.

    >>> verbs = [(v, v + "ed", "V;PST") for v in ("walk", "talk", "jump")]
    >>> model = learn_paradigms(verbs + [(v, v + "s", "V;3;SG") for v in ("walk", "sing")])
    >>> model.derive("blick", "PST;V")[0].form, model.operation("blick", "V;3;SG")
    ('blicked', add [s] at right edge)
    """
    table = rows if isinstance(rows, Table) else read_table(rows, encoding)
    if len(table.rows) > MAX_ROWS:
        raise LimitError(f"there are over {MAX_ROWS:,} rows; give a sample of them", table.name)
    letters, forms = _aligned(table)
    if (
        len({choice for form in forms for choice in form.choices} - {KEEP, DROP})
        > MAX_ADDED_LETTERS
    ):
        cause = f"the forms add over {MAX_ADDED_LETTERS} different letters to their lemmas"
        raise LimitError(f"{cause}; give them in a phonetic script", table.name)
    letters = Letters(letters.chart, harmonic_sets(forms, letters.vowels))
    lexicon = Lexicon(forms)
    return ParadigmModel(letters, _grammars(lexicon, letters), lexicon)
