"""`Gap`, `gaps_of`: combinations of an affix and a stem change that no pair has.

One that the language may have is filled with made-up bases, so that a fit does not learn the gap.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from phonolearn.fst.errors import remark
from phonolearn.fst.strings import Floats, Ints, Strings
from phonolearn.grammars.maxent import probabilities
from phonolearn.grammars.operations import Operation, Site
from phonolearn.grammars.operations.changes import stress_values
from phonolearn.grammars.segments import Chart
from phonolearn.grammars.sublexical import Candidates, SublexicalModel
from phonolearn.learners.sublexical.alignment import Labels
from phonolearn.learners.sublexical.crossing import Crossing, tally

MAX_UNSEEN = 100
_PRIORS = {"chance": 1.0, "excluded": 0.01, "real": 0.2}
"""The prior odds of each reason for a gap."""
_USUAL = 0.1
"""The share of an affix's words that a stem change must have, to be usual with it."""
_REGULAR = 0.75
"""The rate at which a stem change counts as the rule in some context."""


class Gap(NamedTuple):
    """`bases` fill it, each modelled on the pair in `models`."""

    operation: Operation
    affix: int
    stem: int
    is_real: bool
    is_excluded: bool = False
    models: Ints = np.arange(0)
    bases: Strings = Strings.of([])


def _expected(counts: Ints) -> Floats:
    """The product of a row and a column that best fits the cells that are not empty."""
    seen, columns = counts > 0, np.ones(counts.shape[1])
    for _ in range(20):
        rows = counts.sum(axis=1) / (seen @ columns + 1e-9)
        columns = counts.sum(axis=0) / (rows @ seen + 1e-9)
    expected: Floats = np.minimum(np.outer(rows, columns), counts.sum())
    return expected


def _is_final(site: Site) -> bool:
    return min(site.offset, site.index) < 0


def _contexts(crossing: Crossing, site: Site) -> Ints:
    """For each word: its segment there, the stress at that end, and if it is a monosyllable."""
    chart, bases = crossing.partition.lexicon.chart, crossing.words.strings
    is_long = bases.keep(chart.is_vowel[bases.labels]).lengths > 1
    is_stressed = chart.is_stressed[crossing.segments(Site("nucleus", 0, -_is_final(site)))]
    contexts: Ints = 4 * crossing.segments(site) + 2 * is_stressed + is_long
    return contexts


def _likeliest(rates: Floats, own: Ints, others: Ints) -> str:
    """Given, for each context, the rate of the change and the words with this affix and others."""
    # The rates are those of other affixes, so fewer words than they imply may have been left out.
    lost = np.outer([1, 0.5], rates)
    kept = np.log1p(-lost) @ own
    excluded = kept - own.sum() * np.log1p(-(lost @ others) / max(others.sum(), 1))
    likelihoods = {"chance": kept[0], "excluded": excluded.max(), "real": 0.0}
    return max(_PRIORS, key=lambda reason: likelihoods[reason] + np.log(_PRIORS[reason]))


def _reason(crossing: Crossing, affix: int, stem: int) -> str:
    """Whether a gap is due to "chance", or its words were "excluded", or it is "real".

    It is real if the affix has its share of the bases that take the stem change with other affixes:
    as many in [t], say, though none palatalizes. If those bases are lacking too, it is an accident
    or, if they are too many for that, they were left out.
    """
    (affixes, stems), counts = crossing.cells, crossing.counts
    context = _contexts(
        crossing, (crossing.stems[stem] or next(filter(None, crossing.stems)))[0].site
    )
    usual = counts[affix] >= _USUAL * counts[affix].sum()
    compared = ((counts[:, stem] > 0) & (counts[:, usual] > 0).all(axis=1))[affixes]
    compared &= (stems == stem) | (counts[affix, stems] > 0)
    changed, every, own = (
        tally((context[rows],), (context.max() + 1,))
        for rows in (compared & (stems == stem), compared, affixes == affix)
    )
    rates = changed / (every + 0.5)
    # Affixes differ in their bases anyway, so a lack is first looked for where it is plainest.
    plain = _likeliest(rates * (rates >= _REGULAR), own, every)
    return plain if plain == "excluded" else _likeliest(rates, own, every)


def _grafted(base: Labels, donor: Labels, sites: Sequence[Site], chart: Chart) -> Labels:
    """With the donor's outermost segment, or its vowels from that edge on. Stress stays put."""
    step = -1 if any(map(_is_final, sites)) else 1
    new, donor = list(base[::step]), donor[::step]
    vowels = [label for label in donor if chart.is_vowel[label]]
    if vowels and any(site.anchor == "nucleus" for site in sites):
        for number, place in enumerate(np.flatnonzero(chart.is_vowel[new]).tolist()):
            vowel, stressed = vowels[min(number, len(vowels) - 1)], chart.is_stressed[new[place]]
            if stressed != chart.is_stressed[vowel]:
                restressed = chart.mutation(stress_values(chart, "+" if stressed else "-"))[vowel]
                vowel = int(restressed) if restressed > 0 else vowel
            new[place] = vowel
    if any(site.anchor != "nucleus" for site in sites):
        new[0] = donor[0]
    return tuple(new[::step])


def _analogues(
    crossing: Crossing, affix: int, stem: int, count: int, selector: SublexicalModel
) -> tuple[Ints, Strings]:
    """Up to `count` pairs with the stem change, and their bases made over to select the affix."""
    (affixes, stems), random = crossing.cells, np.random.default_rng(0)
    models = np.resize(random.permutation(np.flatnonzero(stems == stem)), count)
    donors = random.choice(np.flatnonzero(affixes == affix), count)
    changed = {change.site for change in crossing.stems[stem]}
    sites = [s for s in crossing.transfer.sites if s.anchor == "nucleus" or s not in changed]
    chart, bases = selector.chart, crossing.words.strings
    pairs = zip(bases.take(models), bases.take(donors), strict=True)
    made = Strings.of(_grafted(base, donor, sites, chart) for base, donor in pairs)
    candidates = Candidates([s.operation for s in selector.sublexicons], made)
    is_chosen = probabilities(selector.harmonies(candidates), candidates.base) > 0.5
    kept = candidates.base[is_chosen & (candidates.operation == affix)]
    return crossing.rows[models[kept]], made.take(kept)


def gaps_of(crossing: Crossing, selector: SublexicalModel) -> list[Gap]:
    """Those that apply to some base, the real ones first. `selector` chooses among the affixes."""
    expected, chart = _expected(crossing.counts), crossing.partition.lexicon.chart
    known, is_bound = set(crossing.partition.operations), crossing.is_bound
    gaps: list[Gap] = []
    cells = np.argwhere(crossing.counts == 0).tolist()
    for affix, stem in sorted(cells, key=lambda cell: -expected[*cell]):
        if len(gaps) == MAX_UNSEEN:
            remark(f"only the {MAX_UNSEEN} likeliest unseen combinations were added")
            break
        operation = Operation(crossing.affixes[affix] + crossing.stems[stem], chart)
        if operation in known or not len(operation.apply(crossing.words)[0]):
            continue
        known.add(operation)
        reason = "real" if is_bound else _reason(crossing, affix, stem)
        gap = Gap(operation, affix, stem, reason == "real")
        if not gap.is_real and (count := round(expected[affix, stem])):
            models, bases = _analogues(crossing, affix, stem, count, selector)
            is_excluded = reason == "excluded" and 2 * len(models) > count
            gap = gap._replace(is_excluded=is_excluded, models=models, bases=bases)
        gaps.append(gap)
    return sorted(gaps, key=lambda gap: not gap.is_real)
