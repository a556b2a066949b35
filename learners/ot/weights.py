"""MaxEnt weights from frequencies (Goldwater & Johnson 2003).

- `fit_tableaux`: for tableaux with frequencies.
- `fit`: for a system's inputs and outputs.

As in OTSoft, a weight is a penalty and is not negative: P(candidate) ∝ exp(-weights · violations).
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from types import MappingProxyType

import numpy as np

from phonolearn.fst.errors import InputError, remark
from phonolearn.fst.results import Cell, ResultTable
from phonolearn.grammars import ot
from phonolearn.grammars.maxent import fit_maxent, log_totals
from phonolearn.grammars.ot import OTSystem, Tableau
from phonolearn.grammars.ot.machines import count_paths
from phonolearn.grammars.tables import Source
from phonolearn.learners.ot.observations import frequencies_of, observed, read_observations

MAX_CANDIDATES = 100_000
"""Past this many in all, a system's candidates are its contenders and the observed outputs."""
SIGMA = 1e5


@dataclass(frozen=True, repr=False)
class Weights:
    """A fitted grammar. `predictions` has each output's observed and predicted probability."""

    weights: Mapping[str, float]
    log_likelihood: float
    predictions: ResultTable

    def table(self) -> ResultTable:
        """Each constraint with its weight."""
        return ResultTable(("constraint", "weight"), list(self.weights.items()))

    def summary(self) -> dict[str, object]:
        """What `--json` prints."""
        return {
            "weights": dict(self.weights),
            "log_likelihood": self.log_likelihood,
            "predictions": list(self.predictions),
        }

    def __repr__(self) -> str:
        return repr(self.table())

    def _repr_html_(self) -> str:
        return self.table()._repr_html_() + self.predictions._repr_html_()


def fit_tableaux(tableaux: Sequence[Tableau], mu: float = 0.0, sigma: float = SIGMA) -> Weights:
    """The likeliest weights, under a Gaussian prior on each.

    Candidates of a tableau that have the same output share its frequency, as hidden structure.

    >>> rows = [["", "", "", "*Coda"], ["at", "a", 3, 0], ["", "at", 1, 1]]
    >>> round(math.exp(fit_tableaux(ot.read_tableaux(rows)).weights["*Coda"]), 3)
    3.0
    """
    if not (math.isfinite(mu) and mu >= 0 and sigma > 0):
        raise InputError("mu must be at least 0, and sigma above 0; correct them")
    heard = list(map(frequencies_of, tableaux))
    if not any(heard):
        raise InputError("no candidate has a frequency; put them in the third column")
    rows = [(index, row) for index, tableau in enumerate(tableaux) for row in tableau.candidates]
    numbers: dict[tuple[int, str], int] = {}
    outcomes = np.array([numbers.setdefault((i, row.output), len(numbers)) for i, row in rows])
    counts = np.array([heard[index].get(output, 0.0) for index, output in numbers], dtype=float)
    groups = np.array([index for index, _ in rows])
    violations = np.array([row.violations for _, row in rows], dtype=float)

    weights = fit_maxent(violations, groups, counts, mu=-mu, sigma=sigma, outcomes=outcomes)

    harmonies = violations @ weights
    harmonies -= log_totals(harmonies, groups, len(tableaux))[groups]
    logs = log_totals(harmonies, outcomes, len(numbers))
    totals = [sum(frequencies.values()) for frequencies in heard]
    table: list[Sequence[Cell]] = [
        (tableaux[i].input, output, count, count / totals[i] if totals[i] else None, math.exp(log))
        for (i, output), count, log in zip(numbers, counts.tolist(), logs.tolist(), strict=True)
    ]
    return Weights(
        MappingProxyType(dict(zip(tableaux[0].constraints, np.abs(weights).tolist(), strict=True))),
        float(counts @ logs),
        ResultTable(("input", "output", "frequency", "observed", "predicted"), table),
    )


def fit(
    system: OTSystem | str,
    data: Source,
    mu: float = 0.0,
    sigma: float = SIGMA,
    encoding: str = "utf-8",
) -> Weights:
    """`fit_tableaux` over all of GEN's candidates, for data as `read_observations` takes them."""
    system = ot.system(system)
    observations = read_observations(system, data, encoding)
    sizes = (count_paths(system.gen.candidates(system.encode(word))) for word in observations)
    full = sum(min(size, MAX_CANDIDATES + 1) for size in sizes) <= MAX_CANDIDATES
    if not full:
        remark(
            f"GEN has over {MAX_CANDIDATES:,} candidates for these inputs: "
            "fitting over the contenders and the observed outputs."
        )
    tableaux = []
    for word, frequencies in observations.items():
        tableau = (
            system.tableau(word, ties=MAX_CANDIDATES, keep=list)
            if full
            else system.tableau(word, frequencies).whole()
        )
        tableaux.append(observed(tableau, frequencies))
        for output in sorted(frequencies.keys() - frequencies_of(tableaux[-1]).keys()):
            raise InputError(f"GEN cannot make {output} from {word}; correct it, or widen GEN")
    return fit_tableaux(tableaux, mu, sigma)
