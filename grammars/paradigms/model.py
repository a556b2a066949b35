"""`ParadigmModel`: inflects a lemma for any cell."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NoReturn

import numpy as np

from phonolearn.fst.errors import InputError, remark, suggestion
from phonolearn.fst.files import FileName
from phonolearn.fst.results import Cell, ResultTable
from phonolearn.grammars.operations import Operation
from phonolearn.grammars.paradigms.derivation import changes_of, operation_of, result
from phonolearn.grammars.paradigms.grammar import Grammar
from phonolearn.grammars.paradigms.letters import Letters
from phonolearn.grammars.paradigms.relatives import Lexicon
from phonolearn.grammars.paradigms.rows import Entry, Tags, parse_tags, read_requests
from phonolearn.grammars.paradigms.search import Outcome, search
from phonolearn.grammars.segments import Chart
from phonolearn.grammars.sublexical.wugs import COLUMNS, Derivative, rating
from phonolearn.grammars.tables import Source

_BATCH = 2000


def inapplicable(what: str, remedy: str) -> InputError:
    """The error for a command or option that paradigm models lack."""
    return InputError(f"{what} does not apply to a model of UniMorph rows; {remedy}")


@dataclass(frozen=True, repr=False, eq=False)
class ParadigmModel:
    """`grammars` has one grammar for each zone of the word, and `lexicon` the attested forms.

    A derivation's probability is the product of those of its choices.
    """

    letters: Letters
    grammars: tuple[Grammar, ...]
    lexicon: Lexicon

    @property
    def chart(self) -> Chart:
        """The letters of the training data."""
        return self.letters.chart

    @property
    def pairs(self) -> int:
        """How many distinct rows it was trained on."""
        return len(self.lexicon.forms)

    @cached_property
    def cells(self) -> tuple[Tags, ...]:
        """The attested cells, in alphabetical order."""
        return tuple(sorted({form.tags for form in self.lexicon.forms}))

    @cached_property
    def tags(self) -> frozenset[str]:
        """Those that some training row has."""
        return frozenset(tag for cell in self.cells for tag in cell)

    @cached_property
    def longest(self) -> int:
        """How many letters one change may add: room for affixes that no cell has combined."""
        changes = (c for f in self.lexicon.forms for c in changes_of(f.lemma, f.choices))
        return 2 * max((len(added) for _, _, added in changes), default=0)

    def known(self, cells: Sequence[Tags]) -> list[Tags]:
        """The cells without the tags that no training row has, which get a remark."""
        if unknown := sorted({tag for cell in cells for tag in cell} - self.tags):
            remark(
                f"ignored tags that no training row has: {' '.join(unknown[:20])} "
                f"({suggestion(unknown[0], sorted(self.tags))})"
            )
        return [tuple(tag for tag in cell if tag in self.tags) for cell in cells]

    def predict(
        self, requests: Sequence[Entry], file: str | None = None
    ) -> tuple[Letters, list[str], list[list[Outcome]]]:
        """The letters with any new ones, and in those each request's lemma and its derivatives.

        Attested forms are given as they are. With no known tag, there is no derivative.
        """
        letters, lemmas = self.letters.read(
            [r.lemma for r in requests], file, [r.line for r in requests]
        )
        cells = self.known([request.tags for request in requests])
        found: dict[tuple[str, Tags], list[Outcome]] = {}
        for lemma, tags in zip(lemmas, cells, strict=True):
            forms = self.lexicon.attested(lemma, tags)
            found[lemma, tags] = [
                Outcome(1 / len(forms), form.choices, result(lemma, form.choices)) for form in forms
            ]
        novel = [key for key, outcomes in found.items() if key[1] and not outcomes]
        for start in range(0, len(novel), _BATCH):
            batch = novel[start : start + _BATCH]
            words = [self.lexicon.word(*key) for key in batch]
            found.update(
                zip(batch, search(words, self.grammars, letters, self.longest), strict=True)
            )
        return letters, lemmas, [found[key] for key in zip(lemmas, cells, strict=True)]

    def _rows(self, requests: Sequence[Entry], file: str | None) -> Iterator[Sequence[Cell]]:
        letters, lemmas, found = self.predict(requests, file)
        ratings = iter(rating(np.array([o.probability for f in found for o in f]), self.pairs))
        served = set()
        for request, lemma, outcomes in zip(requests, lemmas, found, strict=True):
            rows: list[Sequence[Cell]] = [
                (letters.write(form), chance, float(next(ratings)), str(operation))
                for chance, choices, form in outcomes
                for operation in [operation_of(lemma, choices, letters)]
            ]
            if (lemma, request.tags) not in served:
                served.add((lemma, request.tags))
                for row in rows or [("", None, None, "")]:
                    yield (letters.write(lemma), *row, request.written)

    def wug(self, words: Source, encoding: str = "utf-8") -> ResultTable:
        """Inflects a file or list of lemmas with tags: a row for each derivative, best first."""
        file, requests = read_requests(words, encoding)
        return ResultTable((*COLUMNS, "tags"), list(self._rows(requests, file)))

    def derive(self, lemma: str, tags: str | Sequence[str] = "") -> list[Derivative]:
        """The lemma's derivatives in a cell such as `"V;PST"`, likeliest first."""
        rows = self._rows([request_for(lemma, tags)], None)
        return [Derivative._make(row[1:-1]) for row in rows if row[1]]

    def operation(self, lemma: str, tags: str | Sequence[str]) -> Operation | None:
        """What gives the likeliest derivative, if there is one. Its `fst` is a transducer."""
        letters, [spelled], [outcomes] = self.predict([request_for(lemma, tags)])
        return operation_of(spelled, outcomes[0].choices, letters) if outcomes else None

    def tableau(self, lemma: str, tags: str | Sequence[str] = "") -> ResultTable:
        """The choices behind the likeliest derivative, each with its rival and its reasons."""
        from phonolearn.grammars.paradigms.explain import tableau

        return tableau(self, request_for(lemma, tags))

    def to_fst(self, *_: object, **__: object) -> NoReturn:
        """Raises `InputError`: the whole model is no one machine."""
        raise inapplicable("export", "one word's transducer is model.operation(lemma, tags).fst")

    to_cascade = to_fst

    def save(self, path: FileName) -> None:
        """Writes the model as JSON."""
        from phonolearn.grammars.paradigms.storage import save

        save(self, path)

    def summary(self) -> dict[str, Any]:
        """What `--json` prints."""
        return {
            "pairs": self.pairs,
            "lemmas": self.lexicon.lemmas,
            "cells": len(self.cells),
            "weights": sum(int(grammar.weights.nnz) for grammar in self.grammars),
            "vowels": self.letters.show(" ".join(sorted(self.letters.vowels))).split(),
            "harmony": [self.letters.show(" ".join(v)).split() for v in self.letters.harmony],
        }

    def __repr__(self) -> str:
        return f"<ParadigmModel: {len(self.cells):,} cells from {self.pairs:,} rows>"

    def __str__(self) -> str:
        from phonolearn.grammars.paradigms.explain import as_text

        return as_text(self)

    def _repr_html_(self) -> str:
        from phonolearn.grammars.paradigms.explain import as_html

        return as_html(self)


def request_for(lemma: str, tags: str | Sequence[str]) -> Entry:
    """A row with no form."""
    written = tags if isinstance(tags, str) else ";".join(tags)
    return Entry(lemma, "", parse_tags(written), written, 0)
