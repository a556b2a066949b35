"""`SublexicalModel`: sublexicons that compete to inflect a word."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
import pynini

from phonolearn.fst.cascade import Cascade
from phonolearn.fst.files import FileName
from phonolearn.fst.results import ResultTable
from phonolearn.fst.strings import Floats, Strings
from phonolearn.grammars.constraints import Constraint
from phonolearn.grammars.maxent import probabilities, sums
from phonolearn.grammars.operations import together
from phonolearn.grammars.segments import Chart, Segmented, segment
from phonolearn.grammars.sublexical import export
from phonolearn.grammars.sublexical.candidates import Candidates
from phonolearn.grammars.sublexical.sublexicon import Consumed, Grammar, Pair, Sublexicon
from phonolearn.grammars.sublexical.wugs import (
    Derivative,
    Predictions,
    rating,
    read_wugs,
    wug_table,
)
from phonolearn.grammars.tables import Source

_C = TypeVar("_C", bound=Constraint)


@dataclass(frozen=True, repr=False, eq=False)
class SublexicalModel:
    """P(derivative | base) is proportional to exp(harmony), summed over sublexicons that give it.

    `shared` is a grammar proper that all sublexicons have. `uncovered` are the training pairs that
    no productive sublexicon covers, and `fit` says how the weights were found.

    A factored model also lists its `affixes` and `stem_changes`. They only explain it: each
    sublexicon has the sum of its two factors' weights.
    """

    sublexicons: tuple[Sublexicon, ...]
    shared: Grammar = ()
    fit: str = ""
    uncovered: tuple[Pair, ...] = ()
    consumed: tuple[Consumed, ...] = ()
    affixes: tuple[Sublexicon, ...] = ()
    stem_changes: tuple[Sublexicon, ...] = ()

    @property
    def chart(self) -> Chart:
        """The segments of the training data, and those that the operations make of them."""
        return self.sublexicons[0].operation.chart

    @property
    def pairs(self) -> int:
        """How many distinct pairs it was trained on."""
        return sum(sublexicon.size for sublexicon in self.sublexicons) + len(self.uncovered)

    def candidates(self, bases: Strings, chart: Chart) -> Candidates:
        """Each sublexicon's derivative of each base. `chart` is the model's, or extends it."""
        return Candidates.derive(together((s.operation for s in self.sublexicons), chart), bases)

    def terms(self, candidates: Candidates) -> Iterator[tuple[Constraint, str, Floats, Floats]]:
        """Each constraint, what it assesses, and each candidate's violations of it and weight."""
        which = candidates.operation
        for markedness, weights in self._by_constraint(s.gatekeeper for s in self.sublexicons):
            counts = candidates.on_bases.violations(markedness).astype(float)
            yield markedness, "base", counts[candidates.base], weights[which]
        propers = ((*sublexicon.proper, *self.shared) for sublexicon in self.sublexicons)
        for constraint, weights in self._by_constraint(propers):
            yield constraint, "derivative", candidates.violations(constraint), weights[which]

    def harmonies(self, candidates: Candidates) -> Floats:
        """Each candidate's harmony."""
        harmonies: Floats = np.array([s.bias for s in self.sublexicons])[candidates.operation]
        for _, _, counts, weights in self.terms(candidates):
            harmonies += counts * weights
        return harmonies

    def _by_constraint(
        self, grammars: Iterable[Iterable[tuple[_C, float]]]
    ) -> Iterable[tuple[_C, Floats]]:
        """Each constraint once, with its weight in each sublexicon."""
        weights: dict[_C, Floats] = defaultdict(lambda: np.zeros(len(self.sublexicons)))
        for index, grammar in enumerate(grammars):
            for constraint, weight in grammar:
                weights[constraint][index] += weight
        return weights.items()

    def predict(self, bases: Strings, chart: Chart) -> Predictions:
        """`derive`, for many bases that are already segmented."""
        candidates = self.candidates(bases, chart)
        shares = probabilities(self.harmonies(candidates), candidates.base)
        totals = sums(candidates.outcome, shares)[candidates.outcome]
        peaks = np.zeros(len(candidates))
        np.maximum.at(peaks, candidates.outcome, shares)
        leading = np.flatnonzero(shares == peaks[candidates.outcome])
        order = leading[np.unique(candidates.outcome[leading], return_index=True)[1]]
        order = order[np.lexsort((-totals[order].round(12), candidates.base[order]))]
        return Predictions(
            candidates.chart,
            candidates.base[order],
            candidates.forms.take(order),
            totals[order],
            self.rating(totals[order]),
            candidates.operation[order],
            float(self.rating(np.zeros(1))[0]),
        )

    def rating(self, probability: Floats) -> Floats:
        """The score to compare with speakers' graded ratings."""
        return rating(probability, self.pairs)

    def wug(self, words: Source, encoding: str = "utf-8") -> ResultTable:
        """Inflects a file or list of nonce words: a row for each derivative, likeliest first."""
        return self.table(read_wugs(words, self.chart, encoding))

    def table(self, read: Segmented) -> ResultTable:
        """`wug`, for words that are already segmented."""
        names = [str(sublexicon.operation) for sublexicon in self.sublexicons]
        return wug_table(read, self.predict(read.words, read.chart), names)

    def derive(self, word: str) -> list[Derivative]:
        """The word's derivatives, likeliest first; none if no operation applies."""
        rows = self.table(segment([word], self.chart)).rows
        return [Derivative._make(row[1:]) for row in rows if row[1]]

    def tableau(self, word: str) -> ResultTable:
        """How each sublexicon's derivative of the word gets its probability."""
        from phonolearn.grammars.sublexical.tableaux import wug_tableaux

        return wug_tableaux(self, segment([word], self.chart))

    def to_fst(self, words: Source | None = None, encoding: str = "utf-8") -> pynini.Fst:
        """One weighted transducer, which also reads the segments of `words`. See `export`."""
        return export.to_fst(self, words, encoding)

    def to_cascade(self, words: Source | None = None, encoding: str = "utf-8") -> Cascade:
        """What `to_fst` gives, as several small machines."""
        return export.to_cascade(self, words, encoding)

    def save(self, path: FileName) -> None:
        """Writes the model as JSON."""
        from phonolearn.grammars.sublexical.storage import save

        save(self, path)

    def summary(self) -> dict[str, Any]:
        """What `--json` prints."""
        sublexicons = [
            {"operation": str(s.operation), "size": s.size, "weight": s.weight}
            for s in self.sublexicons
        ]
        return {
            "pairs": self.pairs,
            "fit": self.fit,
            "factored": bool(self.affixes),
            "sublexicons": sublexicons,
            "uncovered": self.uncovered,
        }

    def __repr__(self) -> str:
        return f"<SublexicalModel: {len(self.sublexicons)} sublexicons from {self.pairs:,} pairs>"

    def __str__(self) -> str:
        from phonolearn.grammars.sublexical.explain import as_text

        return as_text(self)

    def _repr_html_(self) -> str:
        from phonolearn.grammars.sublexical.explain import as_html

        return as_html(self)
