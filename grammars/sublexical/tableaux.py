"""`wug_tableaux`: how words' derivatives get their probabilities, laid out as on paper."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from phonolearn.fst.markup import block, paragraph
from phonolearn.fst.results import Cell, ResultTable
from phonolearn.grammars.maxent import probabilities
from phonolearn.grammars.segments import Segmented
from phonolearn.grammars.sublexical.explain import tableaux
from phonolearn.grammars.sublexical.model import SublexicalModel

MAX_CONSTRAINTS = 4
MAX_CANDIDATES = 8
LEGEND = (
    "Each row is the derivative of one sublexicon, by its number. A constraint's cell is its "
    "violations times its weight there. With the bias, these add up to the harmony."
)
_NEGLIGIBLE = 0.005


@dataclass(frozen=True, repr=False)
class WugTableaux(ResultTable):
    """The table of `explain.tableaux`, which a page shows as a tableau for each word."""

    model: SublexicalModel
    words: Segmented

    @cached_property
    def grids(self) -> list[ResultTable]:
        """For each word, its likeliest candidates under the constraints that most tell them apart.

        The other constraints share one column.
        """
        model, words = self.model, self.words
        candidates = model.candidates(words.words, words.chart)
        harmonies, forms = model.harmonies(candidates), list(candidates.forms)
        shares = probabilities(harmonies, candidates.base)
        terms = {f"{c} ({on})": n * weights for c, on, n, weights in model.terms(candidates)}
        biases = np.array([s.bias for s in model.sublexicons])[candidates.operation]
        grids = []
        for base, (word, style) in enumerate(zip(words.words, words.styles, strict=True)):
            rows = np.flatnonzero(candidates.base == base)
            rows = rows[np.argsort(-harmonies[rows], kind="stable")][:MAX_CANDIDATES]
            spreads = {name: np.ptp(term[rows]) if len(rows) else 0 for name, term in terms.items()}
            ranked = sorted(spreads, key=lambda name: -spreads[name])[:MAX_CONSTRAINTS]
            shown = {name: terms[name] for name in ranked if spreads[name] >= _NEGLIGIBLE}
            others = harmonies - biases - sum(shown.values())
            if (abs(others[rows]) >= _NEGLIGIBLE).any():
                shown["other constraints"] = others
            lines: list[list[Cell]] = [
                [
                    style.write(forms[row], candidates.chart),
                    int(candidates.operation[row]) + 1,
                    *(float(column[row]) for column in (shares, harmonies, biases)),
                    *(float(t[row]) if round(t[row], 2) else None for t in shown.values()),
                ]
                for row in rows.tolist()
            ]
            first = f"/{style.write(word, candidates.chart)}/"
            columns = (first, "sublexicon", "probability", "harmony", "bias", *shown)
            grids.append(ResultTable(columns, lines))
        return grids

    def _repr_html_(self) -> str:
        return block(*(grid._repr_html_() for grid in self.grids), paragraph(LEGEND))


def wug_tableaux(model: SublexicalModel, words: Segmented) -> WugTableaux:
    """The tableaux of words that are already segmented."""
    table = tableaux(model, words)
    return WugTableaux(table.columns, table.rows, model, words)
