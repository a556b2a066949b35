"""`fit_factored`: a grammar for the affix, one for the stem change, and how they combine."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from phonolearn.fst.strings import Floats, Ints, Strings
from phonolearn.grammars.maxent import fit_maxent, sums
from phonolearn.grammars.operations import Operation, Words
from phonolearn.grammars.sublexical import SublexicalModel, Sublexicon
from phonolearn.learners.sublexical.crossing import Crossing, Factor
from phonolearn.learners.sublexical.gaps import Gap, gaps_of
from phonolearn.learners.sublexical.induction.evidence import pair_weights
from phonolearn.learners.sublexical.partition import Partition

_LOOSE, _TIGHT = 3.0, 0.3
"""The prior width of a combination's own weight: for a bound affix or a real gap, and otherwise."""
_FAVOR, _OVERTURNED = 3.0, 0.1
"""The most that an excluded combination's odds are multiplied by, and the largest share of its
affix's training words that this may overturn."""
_CLEAR = 0.01
"""What is left of the lead of the first word that is not overturned."""


def _projected(
    partition: Partition, factors: Sequence[Factor], factor: Ints, rows: Ints, bases: Strings
) -> Partition:
    """These pairs, with these bases, as they would be if operation i were `factors[factor[i]]`."""
    chart, owners = partition.lexicon.chart, factor[partition.owners[rows]]
    operations, words = [Operation(changes, chart) for changes in factors], Words(bases, chart)
    made = [op.apply(words, np.flatnonzero(owners == i)) for i, op in enumerate(operations)]
    kept = np.concatenate([kept for kept, _ in made])
    order = np.argsort(kept)
    kept, forms = kept[order], Strings.joined([forms for _, forms in made]).take(order)
    lexicon = replace(partition.lexicon.take(rows[kept]), bases=bases.take(kept), derivatives=forms)
    return Partition(lexicon, operations, owners[kept])


def _joined(combination: Sublexicon, affix: Sublexicon, stem: Sublexicon) -> Sublexicon:
    weights, bias = dict(affix.gatekeeper), affix.bias + stem.bias
    for constraint, weight in stem.gatekeeper:
        weights[constraint] = weights.get(constraint, 0) + weight
    return replace(combination, bias=bias, gatekeeper=tuple(weights.items()))


def _shifted(model: SublexicalModel, biases: Floats) -> SublexicalModel:
    pairs = zip(model.sublexicons, biases.tolist(), strict=True)
    return replace(model, sublexicons=tuple(replace(s, bias=s.bias + w) for s, w in pairs))


def _cooccurring(model: SublexicalModel, partition: Partition, sigmas: Floats) -> SublexicalModel:
    """Fits a further bias for each of the partition's operations, which are the model's first."""
    from scipy.sparse import csr_array

    candidates, count = partition.candidates, len(partition.operations)
    fitted = replace(model, sublexicons=model.sublexicons[:count])
    each = (np.ones(len(candidates)), (np.arange(len(candidates)), candidates.operation))
    outcomes, covered = candidates.outcome, partition.owners >= 0
    attested = outcomes[partition.attested[covered]]
    weights = fit_maxent(
        csr_array(each, (len(candidates), count)),
        candidates.base,
        sums(attested, pair_weights(partition)[covered], outcomes.max() + 1),
        sigma=sigmas,
        ceiling=np.inf,
        outcomes=outcomes,
        offsets=fitted.harmonies(candidates),
        tolerance=1e-6,
    )
    return _shifted(model, np.pad(weights, (0, len(model.sublexicons) - count)))


def _favoring(
    model: SublexicalModel, crossing: Crossing, whole: Partition, gaps: Sequence[Gap]
) -> SublexicalModel:
    """Raises the combinations that were kept out of the sample, as far as the sample allows.

    New words include all of such a kind, but of other kinds only those that the sample missed.
    """
    own, candidates = np.zeros(len(model.sublexicons)), whole.candidates
    harmonies = model.harmonies(candidates)
    for index, gap in enumerate(gaps, len(own) - len(gaps)):
        if gap.is_excluded:
            rival, is_gap = np.full(len(candidates.bases), -np.inf), candidates.operation == index
            rival[candidates.base[is_gap]] = harmonies[is_gap]
            attested = whole.attested[crossing.rows[crossing.cells[0] == gap.affix]]
            leads = harmonies[attested] - rival[candidates.base[attested]]
            leads = np.append(leads[leads > 0], [np.inf])
            allowed = np.quantile(leads, _OVERTURNED, method="lower") - _CLEAR
            own[index] = np.clip(allowed, 0, np.log(_FAVOR))
    return _shifted(model, own)


def fit_factored(
    crossing: Crossing, fit: Callable[[Partition], SublexicalModel]
) -> SublexicalModel:
    """A combination's harmony is its affix's, plus its stem change's, plus a weight of its own.

    A real gap is evidence like any other. The rest are filled before stem changes are learned.
    """
    seen, rows, bases = crossing.partition, crossing.rows, crossing.words.strings
    affixes = fit(_projected(seen, crossing.affixes, crossing.affix, rows, bases))
    gaps = gaps_of(crossing, affixes)
    # The commonest affix stands in for them all, so that constraints see whole derivatives.
    inflected = [crossing.affixes[0] + stem for stem in crossing.stems]
    models = np.concatenate([rows, *(gap.models for gap in gaps)])
    filled = Strings.joined([bases, *(gap.bases for gap in gaps)])
    stems = fit(_projected(seen, inflected, crossing.stem, models, filled))
    attested = _projected(seen, crossing.stems, crossing.stem, rows, bases).to_model()

    whole = replace(seen, operations=[*seen.operations, *(gap.operation for gap in gaps)])
    cells = [*zip(crossing.affix, crossing.stem, strict=True), *((g.affix, g.stem) for g in gaps)]
    model = whole.to_model()
    # An analyst's constraint on the derivative keeps the weight from the factor that it matters to.
    model = replace(
        model,
        sublexicons=tuple(
            _joined(sublexicon, affixes.sublexicons[affix], stems.sublexicons[stem])
            for sublexicon, (affix, stem) in zip(model.sublexicons, cells, strict=True)
        ),
        shared=tuple(dict(sorted(affixes.shared + stems.shared, key=lambda c: abs(c[1]))).items()),
        fit=stems.fit,
        affixes=affixes.sublexicons,
        stem_changes=tuple(
            replace(alone, bias=fitted.bias, gatekeeper=fitted.gatekeeper)
            for alone, fitted in zip(attested.sublexicons, stems.sublexicons, strict=True)
        ),
    )
    sigmas = [_LOOSE if crossing.is_bound else _TIGHT] * len(seen.operations)
    sigmas += [_LOOSE for gap in gaps if gap.is_real]
    fitted = replace(seen, operations=whole.operations[: len(sigmas)])
    model = _cooccurring(model, fitted, np.array(sigmas))
    return _favoring(model, crossing, whole, gaps)
