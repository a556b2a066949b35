"""Crossed irregularity (handout, 69 to 71): the affix and the stem change, learned separately.

- `cross`: a partition as a table of affixes by stem changes.
- `Crossing.is_free`: whether the data show that the two are chosen independently.
- `fit_factored`: a grammar for each factor, and a weight for each combination, seen or not.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from phonolearn.fst.errors import remark
from phonolearn.fst.strings import Bools, Ints, Strings
from phonolearn.grammars.maxent import fit_maxent, sums
from phonolearn.grammars.operations import Change, Operation, Site, Words
from phonolearn.grammars.sublexical import SublexicalModel, Sublexicon
from phonolearn.learners.sublexical.coverage import Coverage
from phonolearn.learners.sublexical.induction.evidence import pair_weights
from phonolearn.learners.sublexical.lexicon import Lexicon
from phonolearn.learners.sublexical.partition import Partition

MAX_UNSEEN = 100
_FREE, _BOUND = 0.9, 0.75
"""How well an affix must carry over between stem changes to be free; how badly, to be bound."""
_JUDGED = 20
"""The fewest words that can show an affix to be bound."""
_RESTATEMENTS = 8
"""How many of the commonest stem changes are tried in place of a rarer one."""
_LOOSE, _TIGHT = 3.0, 0.3
"""The prior standard deviation of a combination's own weight, with a bound affix and without."""
_Factor = tuple[Change, ...]


@dataclass(frozen=True, eq=False, repr=False)
class Crossing:
    """Operation i has `affixes[affix[i]]` and `stems[stem[i]]`. Both lists are commonest first."""

    partition: Partition
    affixes: Sequence[_Factor]
    stems: Sequence[_Factor]
    affix: Ints
    stem: Ints

    @cached_property
    def rows(self) -> Ints:
        """The pairs that are in a sublexicon, and have some weight."""
        return np.flatnonzero((self.partition.owners >= 0) & (self.partition.lexicon.weights > 0))

    @cached_property
    def counts(self) -> Ints:
        """How many pairs have each affix (a row) with each stem change (a column)."""
        owners = self.partition.owners[self.rows]
        counts = np.zeros((len(self.affixes), len(self.stems)), dtype=np.int64)
        np.add.at(counts, (self.affix[owners], self.stem[owners]), 1)
        return counts

    @cached_property
    def transfer(self) -> tuple[Ints, Ints]:
        """Laid out as `counts`: the pairs whose affix can be guessed, and those guessed rightly.

        The guess is the commonest affix of the words with other stem changes and the same outermost
        vowel, or segment, or both: whichever does best.
        """
        lexicon, owners = self.partition.lexicon, self.partition.owners[self.rows]
        affix, stem, words = (
            self.affix[owners],
            self.stem[owners],
            Words(lexicon.bases, lexicon.chart),
        )

        def labels(site: Site) -> Ints:
            gaps = words.gaps(site, self.rows)
            return words.window(self.rows, gaps, 1)[:, 0] * (gaps >= 0)

        tallies = []
        for sites in (Site("nucleus", 0, -1), Site("right", -1)), (Site("nucleus"), Site("left")):
            vowel, segment = map(labels, sites)
            for keys in vowel, segment, vowel * (len(lexicon.chart) + 1) + segment:
                context = np.unique(keys, return_inverse=True)[1]
                cells, cell = np.unique(context * len(self.stems) + stem, return_inverse=True)
                own = np.zeros((len(cells), len(self.affixes)), dtype=np.int64)
                np.add.at(own, (cell, affix), 1)
                every = np.zeros((context.max() + 1, len(self.affixes)), dtype=np.int64)
                np.add.at(every, (context, affix), 1)
                others = every[cells // len(self.stems)] - own
                judged = others.sum(axis=1)[cell] > 0
                right = judged & (others.argmax(axis=1)[cell] == affix)
                tally = np.zeros((2, *self.counts.shape), dtype=np.int64)
                for table, marked in zip(tally, (judged, right), strict=True):
                    np.add.at(table, (affix[marked], stem[marked]), 1)
                tallies.append(tally)
        judged, right = max(tallies, key=lambda tally: 2 * tally[1].sum() - tally[0].sum())
        return judged, right

    @property
    def _carries_over(self) -> float:
        """The share of right guesses for the commonest stem change or, if less, for the rest."""
        judged, right = self.transfer
        parts = (slice(1), slice(1, None))
        return float(min(right[:, part].sum() / max(judged[:, part].sum(), 1) for part in parts))

    @property
    def is_free(self) -> bool:
        """Whether several affixes go with several stem changes, chosen alike with each."""
        if ((self.counts > 0).sum(axis=0) > 1).sum() < 2:
            return False
        return (
            bool(((self.transfer[1] > 1).sum(axis=0) > 1).sum() > 1) and self._carries_over >= _FREE
        )

    @property
    def is_bound(self) -> bool:
        """Whether the affix plainly depends on the stem change, so that a gap is no accident."""
        return bool(self.transfer[0].sum() >= _JUDGED) and self._carries_over < _BOUND


def _commonest(factors: Sequence[_Factor], sizes: Sequence[int]) -> list[_Factor]:
    """The distinct factors, commonest first."""
    totals: Counter[_Factor] = Counter()
    for factor, size in zip(factors, sizes, strict=True):
        totals[factor] += size
    return [factor for factor, _ in totals.most_common()]


def _restated(partition: Partition, sizes: Sequence[int]) -> list[Operation]:
    """Each operation with the commonest stem change that gives all its pairs.

    The few words with a rare affix may all end in [t], but their "change to [d]" is voicing.
    """
    operations, chart = list(partition.operations), partition.lexicon.chart
    coverage = Coverage(partition.lexicon)
    stems = _commonest([operation.stem_change for operation in operations], sizes)
    for index, operation in enumerate(operations):
        pairs = np.flatnonzero(partition.owners == index)
        for stem in filter(None, stems[: min(stems.index(operation.stem_change), _RESTATEMENTS)]):
            other = Operation(operation.affix + stem, chart)
            if other not in operations and len(coverage.covered(other, pairs)) == len(pairs):
                operations[index] = other
                break
    return operations


def cross(partition: Partition) -> Crossing:
    """Splits each operation in two, and names each stem change alike with every affix."""
    sizes = np.bincount(partition.owners + 1, minlength=len(partition.operations) + 1)[1:].tolist()
    operations = _restated(partition, sizes)
    halves = [op.affix for op in operations], [op.stem_change for op in operations]
    affixes, stems = (_commonest(half, sizes) for half in halves)
    affix, stem = (
        np.array(list(map(affixes.index, halves[0]))),
        np.array(list(map(stems.index, halves[1]))),
    )
    return Crossing(replace(partition, operations=operations), affixes, stems, affix, stem)


def _blocked(lexicon: Lexicon, rivals: Bools) -> Bools:
    """For each distinct base, what is a rival for none of its pairs, given a row for each pair."""
    blocked = np.ones((len(lexicon.distinct_bases), rivals.shape[1]), dtype=bool)
    np.logical_and.at(blocked, lexicon.base_numbers, ~rivals)
    return blocked


def _projected(
    crossing: Crossing, factors: Sequence[_Factor], factor: Ints, rivals: Bools | None = None
) -> Partition:
    """The lexicon as it would be if each operation i were `factors[factor[i]]`.

    `rivals` has a row for each operation, of the factors with which its own competes.
    """
    lexicon, owners = crossing.partition.lexicon, crossing.partition.owners
    operations = [Operation(changes, lexicon.chart) for changes in factors]
    words, owned = Words(lexicon.bases, lexicon.chart), factor[owners[crossing.rows]]
    made = [op.apply(words, crossing.rows[owned == index]) for index, op in enumerate(operations)]
    rows = np.concatenate([rows for rows, _ in made])
    order = np.argsort(rows)
    rows, forms = rows[order], Strings.joined([forms for _, forms in made]).take(order)
    lexicon = replace(lexicon.take(rows), derivatives=forms)
    blocked = None if rivals is None else _blocked(lexicon, rivals[owners[rows]])
    return Partition(lexicon, operations, factor[owners[rows]], blocked=blocked)


def _comparable(stems: Partition, unchanged: int) -> Partition:
    """Silences words that the sample never leaves unchanged, if others have their stem change.

    They show only which change is made. A fit would take that for a reason to make one at all.
    """
    if stems.blocked is None:
        return stems
    lexicon = stems.lexicon
    silent = stems.blocked[lexicon.base_numbers, unchanged]
    silent &= np.isin(stems.owners, stems.owners[~silent])
    return replace(stems, lexicon=replace(lexicon, weights=lexicon.weights * ~silent))


def _unseen(crossing: Crossing) -> list[tuple[Operation, int, int]]:
    """The missing combinations that apply to some base, likeliest first, with their factors."""
    lexicon, counts = crossing.partition.lexicon, crossing.counts
    expected = np.outer(counts.sum(axis=1), counts.sum(axis=0))
    words = Words(lexicon.distinct_bases, lexicon.chart)
    known = set(crossing.partition.operations)
    unseen: list[tuple[Operation, int, int]] = []
    for affix, stem in sorted(np.argwhere(counts == 0).tolist(), key=lambda c: -expected[*c]):
        if len(unseen) == MAX_UNSEEN:
            remark(f"only the {MAX_UNSEEN} likeliest unseen combinations were added")
            break
        operation = Operation(crossing.affixes[affix] + crossing.stems[stem], lexicon.chart)
        if operation not in known and len(operation.apply(words)[0]):
            known.add(operation)
            unseen.append((operation, affix, stem))
    return unseen


def _joined(combination: Sublexicon, affix: Sublexicon, stem: Sublexicon) -> Sublexicon:
    weights = dict(affix.gatekeeper)
    for constraint, weight in stem.gatekeeper:
        weights[constraint] = weights.get(constraint, 0) + weight
    return replace(combination, bias=affix.bias + stem.bias, gatekeeper=tuple(weights.items()))


def _cooccurring(model: SublexicalModel, partition: Partition, sigma: float) -> SublexicalModel:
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
        sigma=sigma,
        ceiling=np.inf,
        outcomes=outcomes,
        offsets=fitted.harmonies(candidates),
        tolerance=1e-6,
    )
    own = np.pad(weights, (0, len(model.sublexicons) - count)).tolist()
    pairs = zip(model.sublexicons, own, strict=True)
    return replace(model, sublexicons=tuple(replace(s, bias=s.bias + w) for s, w in pairs))


def fit_factored(
    crossing: Crossing, fit: Callable[[Partition], SublexicalModel]
) -> SublexicalModel:
    """A combination's harmony is its affix's, plus its stem change's, plus a weight of its own.

    Unless the affix `is_bound`, a combination that no pair has is taken as missing from the sample,
    not from the language: it is no evidence against its stem change, and its own weight is 0.
    """
    seen = crossing.partition
    affixes = fit(_projected(crossing, crossing.affixes, crossing.affix))
    # The commonest affix stands in for them all, so that constraints see whole derivatives.
    inflected = [crossing.affixes[0] + stem for stem in crossing.stems]
    rivals = None if crossing.is_bound else crossing.counts[crossing.affix] > 0
    changed = _projected(crossing, inflected, crossing.stem, rivals)
    stems = fit(_comparable(changed, crossing.stems.index(())) if () in crossing.stems else changed)
    combinations = [
        *zip(seen.operations, crossing.affix, crossing.stem, strict=True),
        *_unseen(crossing),
    ]
    whole = replace(seen, operations=[operation for operation, _, _ in combinations])
    model = whole.to_model()
    sublexicons = tuple(
        _joined(sublexicon, affixes.sublexicons[affix], stems.sublexicons[stem])
        for sublexicon, (_, affix, stem) in zip(model.sublexicons, combinations, strict=True)
    )
    weights = sums(changed.owners, changed.lexicon.weights, len(inflected)).tolist()
    alone = (
        replace(sublexicon, operation=Operation(stem, model.chart), weight=weight)
        for sublexicon, stem, weight in zip(stems.sublexicons, crossing.stems, weights, strict=True)
    )
    model = replace(
        model,
        sublexicons=sublexicons,
        shared=tuple((dict(affixes.shared) | dict(stems.shared)).items()),
        fit=stems.fit,
        affixes=affixes.sublexicons,
        stem_changes=tuple(alone),
    )
    if rivals is None:
        return _cooccurring(model, whole, _LOOSE)
    tried = rivals[:, crossing.stem] | np.eye(len(crossing.stem), dtype=bool)
    return _cooccurring(
        model, replace(seen, blocked=_blocked(seen.lexicon, tried[seen.owners])), _TIGHT
    )
