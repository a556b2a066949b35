"""`fit_dense`: a conditional MaxEnt grammar in which every sublexicon weighs every column."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from phonolearn.fst.strings import Floats
from phonolearn.grammars.maxent import log_totals, sums
from phonolearn.grammars.sublexical import Candidates
from phonolearn.learners.sublexical.induction.evidence import Evidence
from phonolearn.learners.sublexical.induction.shapes import FormTable

_STEPS = (10, 20, 60)
"""L-BFGS steps. Before each run, the weights' units are suited to the loss's curvature."""
_FLOOR = -40.0
"""Lower log probabilities are raised to this, since subnormal numbers are slow."""


class FormPrior(NamedTuple):
    """Constraints on the derivative, with Gaussian priors and an upper bound on their weights."""

    table: FormTable
    mu: Floats
    sigma: Floats
    ceiling: Floats | float


class DenseGrammar(NamedTuple):
    """`on_bases` has a row for each column and a weight for each operation."""

    on_bases: Floats
    on_forms: list[Floats]


class _Loss:
    """The negative log posterior. Tables have a row for each operation and a column for each base.

    The parameters are independent standard normals under the prior.
    """

    def __init__(
        self,
        candidates: Candidates,
        evidence: Evidence,
        columns: Floats,
        covariance: Floats,
        forms: Sequence[FormPrior],
    ) -> None:
        self.evidence, self.forms = evidence, forms
        self.totals = evidence.totals.astype(np.float32)
        self.columns = columns[: len(self.totals)].astype(np.float32)
        real = candidates.base < len(self.totals)
        self.cells = (candidates.operation * len(self.totals) + candidates.base)[real]
        self.rows = [form.table.rows[real] for form in forms]
        self.blocked = np.full((len(covariance), len(self.totals)), -1e9, dtype=np.float32)
        self.blocked.ravel()[self.cells] = 0
        # Combinations of operations that are independent in the prior, and nearly so in the data.
        shares = sums(evidence.operation, evidence.weights[evidence.pair], len(covariance))
        shares /= shares.sum()
        root = np.linalg.cholesky(covariance)
        spread = root.T @ (np.diag(shares) - np.outer(shares, shares)) @ root
        self.mixing = root @ np.linalg.eigh(spread)[1]
        self.ends = np.cumsum([len(covariance) * columns.shape[1], *(len(f.mu) for f in forms)])

    def grammar(self, parameters: Floats) -> DenseGrammar:
        on_bases, *on_forms = np.split(parameters, self.ends[:-1])
        return DenseGrammar(
            (self.mixing @ on_bases.reshape(len(self.mixing), -1)).T,
            [f.mu + f.sigma * part for f, part in zip(self.forms, on_forms, strict=True)],
        )

    def _predict(self, parameters: Floats) -> tuple[Floats, Floats]:
        """The probabilities, and the logs of those that the evidence mentions."""
        on_bases, on_forms = self.grammar(parameters)
        table = on_bases.T.astype(np.float32) @ self.columns.T + self.blocked
        for form, rows, weights in zip(self.forms, self.rows, on_forms, strict=True):
            table.ravel()[self.cells] += (form.table.violations @ weights).astype(np.float32)[rows]
        table -= table.max(axis=0)
        seen = table[self.evidence.operation, self.evidence.base].astype(float)
        np.exp(np.maximum(table, _FLOOR, out=table), out=table)
        totals = table.sum(axis=0, dtype=float)
        table /= totals.astype(np.float32)
        return table, seen - np.log(totals)[self.evidence.base]

    def _by_row(self, table: Floats) -> list[Floats]:
        values = table.ravel()[self.cells]
        pairs = zip(self.forms, self.rows, strict=True)
        return [sums(rows, values, len(form.table.violations)) for form, rows in pairs]

    def units(self, parameters: Floats) -> Floats:
        shares = self._predict(parameters)[0]
        mixing = self.mixing.T.astype(np.float32)
        variances = np.maximum(mixing**2 @ shares - (mixing @ shares) ** 2, 0) * self.totals
        curvatures = [(variances @ self.columns**2).ravel()]
        by_row = self._by_row(shares * (1 - shares) * self.totals)
        for form, spread in zip(self.forms, by_row, strict=True):
            curvatures.append(spread @ form.table.violations**2 * form.sigma**2)
        units: Floats = 1 / np.sqrt(1 + np.concatenate(curvatures, dtype=float))
        return units

    def __call__(self, scaled: Floats, units: Floats) -> tuple[float, Floats]:
        parameters = scaled * units
        pair, base, operation, weights, _ = self.evidence
        excess, logs = self._predict(parameters)
        likelihoods = log_totals(logs, pair, len(weights))[pair]
        credit = weights[pair] * np.exp(logs - likelihoods)
        excess *= self.totals
        excess[operation, base] -= credit
        slopes = [(self.mixing.T @ (excess @ self.columns)).ravel()]
        for form, by_row in zip(self.forms, self._by_row(excess), strict=True):
            slopes.append(by_row @ form.table.violations * form.sigma)
        loss = parameters @ parameters / 2 - credit @ likelihoods
        return float(loss), (np.concatenate(slopes) + parameters) * units


def fit_dense(
    candidates: Candidates,
    evidence: Evidence,
    columns: Floats,
    covariance: Floats,
    forms: Sequence[FormPrior],
) -> DenseGrammar:
    """The likeliest weights, summing the operations that give the same form.

    `columns` describe the bases. The operations' weights for each have mean 0 and `covariance`.
    """
    from scipy.optimize import Bounds, minimize

    loss = _Loss(candidates, evidence, columns, covariance, forms)
    ceilings = np.concatenate(
        [np.full(loss.ends[0], np.inf), *((form.ceiling - form.mu) / form.sigma for form in forms)]
    )
    parameters = np.minimum(ceilings, 0)
    for steps in _STEPS:
        units = loss.units(parameters)
        result = minimize(
            loss,
            parameters / units,
            (units,),
            jac=True,
            method="L-BFGS-B",
            bounds=Bounds(-np.inf, ceilings / units) if ceilings.min() < np.inf else None,
            options={"maxiter": steps, "ftol": 1e-5},
        )
        parameters = result.x * units
    return loss.grammar(parameters)
