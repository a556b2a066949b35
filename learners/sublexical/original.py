"""`fit_original`: the grammars of the original Sublexical Learner.

Each sublexicon has two phonotactic MaxEnt grammars, each a distribution over all training bases:
a gatekeeper, which sees the bases, and a grammar proper, which sees what the operation makes of
them. Then P(sublexicon | base) is proportional to

    size × exp(H_gatekeeper + H_proper) / Z_gatekeeper
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from phonolearn.fst.errors import InputError
from phonolearn.fst.strings import Floats, Ints
from phonolearn.grammars.constraints import Markedness, Prior
from phonolearn.grammars.maxent import fit_maxent, log_totals, sums
from phonolearn.grammars.sublexical import SublexicalModel
from phonolearn.learners.sublexical.partition import Partition


@dataclass(frozen=True)
class OriginalFit:
    """`mu` and `sigma` serve constraints that have none. `use_size` and `use_z` are the two
    factors of the formula, which the authors' own saved outputs mostly leave out.

    The original stops after 10,000 small steps, which holds its weights back as a prior would. We
    converge, so no sigma counts for more than `max_sigma`, which reproduces its predictions.
    """

    mu: float = 0.0
    sigma: float = 100_000.0
    positive_weights: bool = False
    use_proper: bool = True
    use_size: bool = True
    use_z: bool = True
    max_sigma: float = 100.0

    def __post_init__(self) -> None:
        if not (self.sigma > 0 and self.max_sigma > 0):
            raise InputError("sigma must be above 0")


def _fit(violations: Ints, observed: Floats, priors: Sequence[Prior], fit: OriginalFit) -> Floats:
    """One distribution over the rows. Equal rows are fitted once."""
    from scipy.sparse import csr_array

    mu = np.array([fit.mu if prior.mu is None else prior.mu for prior in priors])
    sigma = np.minimum([prior.sigma or fit.sigma for prior in priors], fit.max_sigma)
    matrix = csr_array(violations)
    keys = np.asarray(matrix @ np.random.default_rng(0).random(len(priors)))
    _, firsts, numbers = np.unique(keys, return_index=True, return_inverse=True)
    return fit_maxent(
        matrix[firsts],
        np.zeros(len(firsts), dtype=np.int64),
        sums(numbers, observed) / observed.sum(),
        mu=mu,
        sigma=sigma,
        ceiling=np.inf if fit.positive_weights else 0.0,
        offsets=np.log(np.bincount(numbers)),
    )


def fit_original(
    partition: Partition, priors: Sequence[Prior], fit: OriginalFit
) -> SublexicalModel:
    """Fits each sublexicon's grammars. Constraints that get no weight are left out."""
    model, candidates = partition.to_model(), partition.candidates
    marked = [(p.constraint, p) for p in priors if isinstance(p.constraint, Markedness)]
    on_bases = candidates.on_bases.table([constraint for constraint, _ in marked])
    priors = priors if fit.use_proper else []
    on_forms = np.zeros((len(priors), len(candidates)), dtype=np.int16)
    for row, prior in zip(on_forms, priors, strict=True):
        row[:] = candidates.violations(prior.constraint)
    covered = partition.attested >= 0
    observed = sums(
        partition.attested[covered], partition.lexicon.weights[covered], len(candidates)
    )
    sublexicons = []
    for index, sublexicon in enumerate(model.sublexicons):
        own = slice(*np.searchsorted(candidates.operation, [index, index + 1]))
        members = sums(candidates.base[own], observed[own], len(on_bases))
        gatekeeper = _fit(on_bases, members, [prior for _, prior in marked], fit)
        proper = _fit(on_forms[:, own].T, observed[own], priors, fit)
        log_z = log_totals(on_bases @ gatekeeper, np.zeros(len(on_bases), dtype=np.int64), 1)[0]
        fitted = replace(
            sublexicon,
            bias=float(sublexicon.bias * fit.use_size - log_z * fit.use_z),
            gatekeeper=tuple(
                (c, w) for (c, _), w in zip(marked, gatekeeper.tolist(), strict=True) if w
            ),
            proper=tuple(
                (p.constraint, w) for p, w in zip(priors, proper.tolist(), strict=True) if w
            ),
        )
        sublexicons.append(fitted)
    return replace(model, sublexicons=tuple(sublexicons), fit="original")
