"""`fit_conditional`: one MaxEnt choice among the sublexicons that apply to each base.

A dense grammar is fitted first, with the analyst's constraints and every candidate constraint.
The analyst's keep their weights, and a few of the candidates are selected to stand for them all.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from phonolearn.fst.strings import Floats, Strings
from phonolearn.grammars.constraints import Constraint, Markedness, Prior, parse_constraint
from phonolearn.grammars.maxent import sums
from phonolearn.grammars.sublexical import Candidates, SublexicalModel
from phonolearn.learners.sublexical.induction.classes import Inventory
from phonolearn.learners.sublexical.induction.dense import FormPrior, fit_dense
from phonolearn.learners.sublexical.induction.evidence import (
    blends,
    evidence_of,
    neighbors,
    pair_weights,
)
from phonolearn.learners.sublexical.induction.frames import frames_for, touched
from phonolearn.learners.sublexical.induction.selection import select
from phonolearn.learners.sublexical.induction.shapes import analyst_table, shape_table
from phonolearn.learners.sublexical.induction.sharing import groups_of
from phonolearn.learners.sublexical.induction.similarity import coordinates
from phonolearn.learners.sublexical.partition import Partition

_BIAS, _ANALYST, _INDUCED, _SHAPE = 3.0, 3.0, 6.0, 0.5
"""Prior standard deviations: of a bias, of an analyst's constraint, of all the candidates on the
base together, and of one on the derivative."""
_REMEMBERED = 300.0
"""The most words that a lexicon counts for, in the fit to judgements."""
_BLENDS = 1000


def fit_conditional(
    partition: Partition, priors: Sequence[Prior], fit: str, induce: bool
) -> SublexicalModel:
    """Each sublexicon weighs constraints on the base; all share the weights on the derivative.

    Sublexicons that make the same change share evidence, so an operation may own no pair.
    """
    lexicon, operations = partition.lexicon, partition.operations
    chart, bases = operations[0].chart, lexicon.distinct_bases
    sizes = np.bincount(partition.owners + 1, minlength=len(operations) + 1)[1:]
    places = touched(operations, sizes)
    sides = sorted({side for side, _ in places})
    induce = induce and len(operations) > 1
    words = Strings.joined([bases, blends(bases, chart.is_vowel, sides, _BLENDS * induce)])
    candidates, groups = Candidates(operations, words), groups_of(operations)

    weights = pair_weights(partition)
    if fit == "judgements":
        weights = weights / np.sqrt(neighbors(bases, sides))[lexicon.base_numbers]
    totals = sums(lexicon.base_numbers, weights)
    if fit == "judgements":
        weights = weights * min(1, _REMEMBERED / weights.sum())
    evidence = evidence_of(partition, candidates, weights)

    sigmas = np.array([min(max(prior.sigma or _ANALYST, 1e-6), 100) for prior in priors])
    given = [prior.constraint for prior in priors]
    marked = [constraint for constraint in given if isinstance(constraint, Markedness)]
    scales = np.append(_BIAS, sigmas[[isinstance(c, Markedness) for c in given]])
    counts = np.column_stack([np.ones(len(words)), candidates.on_bases.table(marked)])
    columns, forms = counts * scales, []
    if priors:
        means = np.array([prior.mu or 0.0 for prior in priors])
        forms.append(FormPrior(analyst_table(candidates, given), means, sigmas, 0.0))
    if induce:
        inventory = Inventory(chart)
        frames, shapes = frames_for(words, inventory, places), shape_table(candidates, inventory)
        rarity = sums(lexicon.base_numbers, (weights > 0) / np.sqrt(sizes[partition.owners] + 1))
        columns = np.hstack([columns, _INDUCED * coordinates(frames, evidence.totals, rarity)])
        zeros = np.zeros(len(shapes.constraints))
        forms.append(FormPrior(shapes, zeros, zeros + _SHAPE, np.inf))
    dense = fit_dense(candidates, evidence, columns, groups.covariance, forms)

    biases, *on_bases = dense.on_bases[: len(scales)] * scales[:, None]
    # Adding the same to a constraint's weight in every sublexicon changes no probability.
    gatekeepers: dict[Any, Floats] = defaultdict(lambda: np.zeros(len(operations)))
    for constraint, row in zip(marked, on_bases, strict=True):
        gatekeepers[constraint] += row - row.max()
    shared: dict[Constraint, float] = defaultdict(float)
    for constraint, weight in zip(given, dense.on_forms[0] if priors else (), strict=True):
        shared[constraint] += weight
    if induce:
        cells = candidates.base, candidates.operation
        on_forms = [(f.table.violations @ w)[f.table.rows] for f, w in zip(forms, dense.on_forms)]
        target = (columns @ dense.on_bases)[cells] + sum(on_forms)
        fixed = (columns[:, 1 : len(scales)] @ dense.on_bases[1 : len(scales)])[cells]
        fixed += sum(on_forms[:-1])
        invented = len(words) - len(bases)
        totals = np.append(
            totals, np.full(invented, min(totals.mean(), totals.sum() / (invented + 1)))
        )
        biases = np.zeros(len(operations))
        for term, weight in select(candidates, target, fixed, totals, frames, shapes, groups):
            if not term.text:
                biases[term.group] = weight
            elif term.group < 0:
                shared[parse_constraint(term.text, chart)] += weight
            else:
                gatekeepers[parse_constraint(term.text, chart)] += (
                    weight * groups.members[term.group]
                )
    model = partition.to_model()
    sublexicons = tuple(
        replace(
            sublexicon,
            bias=float(biases[index]),
            gatekeeper=tuple(
                (c, float(row[index])) for c, row in gatekeepers.items() if abs(row[index]) > 1e-4
            ),
        )
        for index, sublexicon in enumerate(model.sublexicons)
    )
    kept = tuple((c, float(weight)) for c, weight in shared.items() if abs(weight) > 1e-4)
    return replace(model, sublexicons=sublexicons, shared=kept, fit=fit)
