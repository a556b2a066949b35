"""Maximum Entropy grammars: P(candidate) is proportional to exp(violations · weights).

- `sums`, `log_totals`, `probabilities`: normalise harmonies within each tableau.
- `fit_maxent`: the weights that make the observed outcomes likeliest, under Gaussian priors.

A penalty is a negative weight, as in the Sublexical Learner.
"""

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from phonolearn.fst.strings import Floats, Ints

if TYPE_CHECKING:
    from scipy.sparse import csr_array

    Matrix = NDArray[Any] | csr_array


def sums(groups: Ints, values: Floats, count: int = 0) -> Floats:
    """The total of each group's values, for at least `count` groups."""
    return np.bincount(groups, values, count).astype(float, copy=False)


def log_totals(harmonies: Floats, groups: Ints, count: int) -> Floats:
    """For each of `count` groups, the log of its members' summed exp(harmony)."""
    peaks = np.full(count, -np.inf)
    np.maximum.at(peaks, groups, harmonies)
    totals = np.bincount(groups, np.exp(harmonies - peaks[groups]), count)
    result: Floats = peaks + np.log(np.maximum(totals, 1))
    return result


def probabilities(harmonies: Floats, tableaux: Ints) -> Floats:
    """Each candidate's probability within its tableau."""
    totals = log_totals(harmonies, tableaux, int(tableaux.max(initial=-1)) + 1)
    return np.exp(harmonies - totals[tableaux])


def fit_maxent(
    violations: "Matrix",
    tableaux: Ints,
    counts: Floats,
    *,
    mu: ArrayLike = 0.0,
    sigma: ArrayLike = 1e5,
    ceiling: ArrayLike = 0.0,
    outcomes: Ints | None = None,
    offsets: Floats | float = 0.0,
    start: Floats | None = None,
    tolerance: float = 1e-10,
) -> Floats:
    """The weights, one for each column of `violations`, at most `ceiling` (which may be `inf`).

    Each row is a candidate, in the tableau that `tableaux` numbers, and was observed `counts`
    times. Where candidates of a tableau cannot be told apart, `outcomes` numbers what each looks
    like, and `counts` is of those outcomes. `offsets` are added to the harmonies.

    >>> weights = fit_maxent(np.array([[1.0], [0.0]]), np.array([0, 0]), np.array([1.0, 3.0]))
    >>> np.exp(weights).round(3).tolist()
    [0.333]
    """
    from scipy.optimize import Bounds, minimize

    size = violations.shape[1]
    if not size or not len(tableaux):
        return np.array(np.minimum(np.broadcast_to(mu, size), ceiling), dtype=float)
    means, sigmas, ceilings = (np.broadcast_to(x, size).astype(float) for x in (mu, sigma, ceiling))
    matrix: Any = violations.astype(float)
    observed = counts
    if outcomes is not None:
        observed = counts[outcomes] / np.bincount(outcomes)[outcomes]
    trials = np.bincount(tableaux, observed)
    heard = np.flatnonzero(observed)
    precision = 1 / np.clip(sigmas, 1e-6, 1e12) ** 2
    # Each weight is measured in units that make the loss about equally steep in all of them.
    expected = trials[tableaux] / np.bincount(tableaux)[tableaux]
    units = 1 / np.sqrt(
        (matrix * matrix).T @ (observed + expected) / 8
        + precision
        + 1e-3 * trials.sum() / len(trials)
    )

    def loss(scaled: Floats) -> tuple[float, Floats]:
        weights = scaled * units
        harmonies = matrix @ weights + offsets
        logs = harmonies - log_totals(harmonies, tableaux, len(trials))[tableaux]
        excess = np.exp(logs) * trials[tableaux]
        if outcomes is None:
            likelihood = counts[heard] @ logs[heard]
            excess -= counts
        else:
            seen = outcomes[heard]
            totals = log_totals(logs[heard], seen, len(counts))[seen]
            likelihood = observed[heard] @ totals
            excess[heard] -= counts[seen] * np.exp(logs[heard] - totals)
        pull = (weights - means) * precision
        return pull @ (weights - means) / 2 - likelihood, (matrix.T @ excess + pull) * units

    result = minimize(
        loss,
        np.minimum(means if start is None else start, ceilings) / units,
        jac=True,
        method="L-BFGS-B",
        bounds=Bounds(-np.inf, ceilings / units),
        options={"ftol": tolerance, "gtol": 1e-7, "maxiter": 2000},
    )
    weights: Floats = result.x * units
    return weights
