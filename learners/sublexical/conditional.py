"""`fit_conditional`: one MaxEnt choice among the sublexicons that apply to each base.

A dense grammar is fitted first, with the analyst's constraints and every candidate constraint.
The analyst's keep their weights, and a few of the candidates are selected to stand for them all.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from phonolearn.fst.strings import Bools, Floats, Strings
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
from phonolearn.learners.sublexical.induction.frames import Side, frames_for, touched
from phonolearn.learners.sublexical.induction.mimic import Mimic
from phonolearn.learners.sublexical.induction.selection import select
from phonolearn.learners.sublexical.induction.shapes import analyst_table, shape_table
from phonolearn.learners.sublexical.induction.sharing import groups_of
from phonolearn.learners.sublexical.induction.similarity import coordinates
from phonolearn.learners.sublexical.induction.tiers import (
    Predictors,
    find_tiers,
    telling_length,
    telling_side,
)
from phonolearn.learners.sublexical.partition import Partition

_BIAS, _ANALYST, _INDUCED = 3.0, 3.0, 8.0
"""Prior standard deviations: of a bias, an analyst's constraint, and all candidates on the base."""
_SHAPE = {"lexicon": 1.0, "judgements": 12.0}
"""The same for each candidate on the derivative. Speakers judge a form largely by its shape."""
_REMEMBERED = 150.0
"""The most words that a lexicon counts for, in the fit to judgements."""
_SIGMAS = (1e-6, 100.0)
_PRICE, _SOFT_PRICE = 0.2, 0.04
"""The fewest nats that a selected weight must gain. A softer grammar has fewer to give."""
_OBSERVED = 0.4
"""In the fit to the lexicon, the share of what is mimicked that is the data itself."""
_NEGLIGIBLE = 1e-4


class _Weights:
    """A model's weights, as they are added up."""

    def __init__(self, count: int) -> None:
        self.biases = np.zeros(count)
        self.on_bases: dict[Constraint, Floats] = defaultdict(lambda: np.zeros(count))
        self.on_forms: dict[Constraint, float] = defaultdict(float)

    def fill(self, model: SublexicalModel) -> SublexicalModel:
        sublexicons = []
        for index, sublexicon in enumerate(model.sublexicons):
            gatekeeper = tuple(
                (constraint, float(row[index]))
                for constraint, row in self.on_bases.items()
                if abs(row[index]) > _NEGLIGIBLE and isinstance(constraint, Markedness)
            )
            bias = float(self.biases[index])
            sublexicons.append(replace(sublexicon, bias=bias, gatekeeper=gatekeeper))
        shared = tuple((c, float(w)) for c, w in self.on_forms.items() if abs(w) > _NEGLIGIBLE)
        return replace(model, sublexicons=tuple(sublexicons), shared=shared)


class _Induction:
    """Where a lexicon's conditions may lie, and nonce words on which to try the constraints."""

    def __init__(self, partition: Partition, weights: Floats) -> None:
        lexicon, owners, chart = partition.lexicon, partition.owners, partition.operations[0].chart
        sizes = np.bincount(owners + 1, minlength=len(partition.operations) + 1)[1:]
        self.places = touched(partition.operations, sizes)
        sides: tuple[Side, Side] = ("left", "right")
        heard = np.where(weights > 0, owners, -1)
        views = {side: Predictors(lexicon.bases, heard, side, len(chart) + 1) for side in sides}
        for far, near in (sides, sides[::-1]):
            if (far, 0) not in self.places and telling_side(
                views[far], views[near], chart.is_vowel
            ):
                self.places.append((far, 0))
        self.sides = [side for side in sides if (side, 0) in self.places]
        self.tiers: list[tuple[Side, Bools]] = [
            (side, tier) for side in self.sides for tier in find_tiers(views[side], chart.is_vowel)
        ]
        self.length = telling_length(views["right"], chart.is_vowel)
        self.rarity = sums(lexicon.base_numbers, (weights > 0) / np.sqrt(sizes[owners] + 1))


def _student_weights(totals: Floats, count: int) -> Floats:
    """The bases' weights, then those of blends, which together count for no more than they do."""
    blended = count - len(totals)
    return np.append(totals, np.full(blended, totals.sum() / max(blended, len(totals))))


def fit_conditional(
    partition: Partition, priors: Sequence[Prior], fit: str, induce: bool, whole: bool = True
) -> SublexicalModel:
    """Each sublexicon weighs constraints on the base; all share the weights on the derivative.

    `fit` is "lexicon" or "judgements". Constraints on the derivative are induced only if the
    operations are `whole`: a factor's derivatives are not those that the model will give.
    """
    lexicon, operations = partition.lexicon, partition.operations
    model, chart = replace(partition.to_model(), fit=fit), operations[0].chart
    if len(operations) == 1 and not priors:
        return model
    induce = induce and len(operations) > 1
    weights, words = pair_weights(partition), lexicon.distinct_bases
    found = _Induction(partition, weights)
    if fit == "judgements":
        weights /= np.sqrt(neighbors(words, found.sides))[lexicon.base_numbers]
    totals = sums(lexicon.base_numbers, weights)
    softening = min(1.0, _REMEMBERED / weights.sum()) if fit == "judgements" else 1.0
    weights *= softening
    if induce:
        words = Strings.joined([words, blends(words, found.rarity, chart.is_vowel, found.sides)])
    candidates, groups = Candidates(operations, words), groups_of(operations)
    evidence = evidence_of(partition, candidates, weights)

    given = [prior.constraint for prior in priors]
    marked = [constraint for constraint in given if isinstance(constraint, Markedness)]
    means = np.array([prior.mu or 0.0 for prior in priors])
    sigmas = np.clip([prior.sigma or _ANALYST for prior in priors], *_SIGMAS)
    scales = np.append(_BIAS, sigmas[[isinstance(c, Markedness) for c in given]])
    columns = np.column_stack([np.ones(len(words)), candidates.on_bases.table(marked)]) * scales
    ceilings = np.where(means > 0, np.inf, 0)
    forms = [FormPrior(analyst_table(candidates, given), means, sigmas, ceilings)] if priors else []
    if induce:
        inventory = Inventory(chart)
        frames = frames_for(words, inventory, found.places, found.tiers, found.length)
        shapes = shape_table(candidates, inventory) if whole else analyst_table(candidates, [])
        induced = coordinates(frames, evidence.totals, found.rarity)
        columns = np.hstack([columns, _INDUCED * induced])
        zeros = np.zeros(len(shapes.constraints))
        forms.append(FormPrior(shapes, zeros, zeros + _SHAPE[fit], np.inf))
    dense = fit_dense(candidates, evidence, columns, groups.covariance, forms)

    result = _Weights(len(operations))
    result.biases, *rows = dense.on_bases[: len(scales)] * scales[:, None]
    for markedness, row in zip(marked, rows, strict=True):
        result.on_bases[markedness] += row - row.max()  # The same probabilities, by penalties.
    for constraint, weight in zip(given, dense.on_forms[0] if priors else (), strict=True):
        result.on_forms[constraint] += weight
    if induce:
        cells, analysts = (candidates.base, candidates.operation), slice(1, len(scales))
        *given_part, shape_part = (
            (form.table.violations @ weights)[form.table.rows]
            for form, weights in zip(forms, dense.on_forms, strict=True)
        )
        fixed = (columns[:, analysts] @ dense.on_bases[analysts])[cells] + sum(given_part)
        target = (columns @ dense.on_bases)[cells] + sum(given_part) + shape_part
        if fit == "lexicon":
            target = evidence.mixed(candidates, target, _OBSERVED)
        mimic = Mimic(candidates, target, fixed, _student_weights(totals, len(words)))
        result.biases = np.zeros(len(operations))
        price = max(_PRICE * softening**2, _SOFT_PRICE)
        for term, weight in select(mimic, frames, shapes, groups, price):
            if not term.text:
                result.biases += weight * groups.members[term.group]
            elif term.group < 0:
                result.on_forms[parse_constraint(term.text, chart)] += weight
            else:
                constraint = parse_constraint(term.text, chart)
                result.on_bases[constraint] += weight * groups.members[term.group]
    return result.fill(model)
