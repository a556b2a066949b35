"""`fit_conditional`: one MaxEnt choice among the sublexicons that apply to each base."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from phonolearn.grammars.constraints import Markedness, Prior
from phonolearn.grammars.maxent import fit_maxent, sums
from phonolearn.grammars.sublexical import SublexicalModel
from phonolearn.learners.sublexical.partition import Partition

_SIGMA = 3.0


def fit_conditional(
    partition: Partition, priors: Sequence[Prior], fit: str, induce: bool
) -> SublexicalModel:
    """Each sublexicon weighs markedness on the base; all share the weights on the derivative."""
    from scipy.sparse import csr_array, hstack

    model, candidates = partition.to_model(), partition.candidates
    marked = [p.constraint for p in priors if isinstance(p.constraint, Markedness)]
    count = len(model.sublexicons)
    on_bases = np.column_stack([np.ones(len(candidates.bases)), candidates.on_bases.table(marked)])
    own = csr_array(on_bases)[candidates.base].tocoo()
    columns = own.col + candidates.operation[own.row] * on_bases.shape[1]
    shape = (len(candidates), count * on_bases.shape[1])
    blocks = [csr_array((own.data, (own.row, columns)), shape)]
    blocks += [csr_array(candidates.violations(p.constraint)[:, None]) for p in priors]
    covered = partition.attested >= 0
    outcomes = candidates.outcome
    weights = fit_maxent(
        csr_array(hstack(blocks)),
        candidates.base,
        sums(
            outcomes[partition.attested[covered]],
            partition.lexicon.weights[covered],
            outcomes.max() + 1,
        ),
        mu=[0.0] * shape[1] + [p.mu or 0.0 for p in priors],
        sigma=[_SIGMA] * shape[1] + [p.sigma or _SIGMA for p in priors],
        ceiling=([np.inf] + [0.0] * len(marked)) * count + [0.0] * len(priors),
        outcomes=outcomes,
        tolerance=1e-7,
    )
    sublexicons = tuple(
        replace(
            s, bias=bias, gatekeeper=tuple((c, w) for c, w in zip(marked, rest, strict=True) if w)
        )
        for s, (bias, *rest) in zip(
            model.sublexicons, weights[: shape[1]].reshape(count, -1).tolist(), strict=True
        )
    )
    shared = zip(priors, weights[shape[1] :].tolist(), strict=True)
    return replace(
        model,
        sublexicons=sublexicons,
        shared=tuple((p.constraint, w) for p, w in shared if w),
        fit=fit,
    )
