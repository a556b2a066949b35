"""From alignments to a flurry of hypotheses (handout, 16).

- `hypothesize`: each edit of each pair, stated in every way and anchored at every nearby site.
- `cost`: how unnatural an operation is, which decides between those that cover the same pairs.

A pair with several edits would give the product of their statements. Only the `BEAM` combinations
whose changes are commonest in the whole lexicon are kept, and the most natural one.
"""

import heapq
import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial

import numpy as np

from phonolearn.grammars.operations import (
    Change,
    Delete,
    Insert,
    Metathesize,
    Mutate,
    Replace,
    Site,
)
from phonolearn.grammars.segments import Chart
from phonolearn.learners.sublexical.alignment import Aligner, Alignment, Labels, slides
from phonolearn.learners.sublexical.lexicon import Lexicon
from phonolearn.learners.sublexical.settings import Settings

BEAM = 6
_EDGE_REACH, _NUCLEUS_REACH = 3, 2
_MAX_FEATURES = 3
"""Where more values change, a linguist would name the resulting segment."""
_Options = tuple[int, ...]
"""The numbers of the changes that could state one edit, the most natural first."""


def _distance(site: Site, width: int) -> int:
    """From the anchor; a segment next to a nucleus is at 1, but a gap next to it at 0."""
    if site.anchor in ("left", "right"):
        return site.offset if site.anchor == "left" else -site.offset - width
    if not width:
        return max(-site.offset, site.offset - 1)
    return max(site.offset, 1 - site.offset - width, 0)


def cost(changes: Iterable[Change]) -> float:
    """Fewer changes; then affixes at edges; then nuclei before segments (61); then no features."""
    total = 0.0
    for change in changes:
        site, distance = change.site, _distance(change.site, change.width)
        if site.anchor in ("left", "right"):
            total += (1.5 + distance) * bool(distance or change.width) + 0.05 * (
                site.anchor == "left"
            )
        else:
            depth = 2 * site.index + 1 if site.index >= 0 else -2 * site.index - 2
            total += 1 + distance + (0.25 if site.anchor == "stress" else 0.1 * depth)
            total += change.width > 1
        total += 100 + (0.01 * len(change.features) if isinstance(change, Mutate) else 0)
    return total


def _sites(shape: bytes, gap: int, width: int, nuclei: bool) -> tuple[Site, ...]:
    """The nearby anchors. In `shape`, 0 is a consonant, 1 a nucleus and 2 a stressed one."""
    edges = [Site("left", gap), Site("right", gap - len(shape))]
    reach = max(_EDGE_REACH, min(_distance(site, width) for site in edges))
    sites = [site for site in edges if _distance(site, width) <= reach]
    places = [place for place, kind in enumerate(shape) if kind and nuclei]
    following = sum(place < gap for place in places)
    on_nucleus = width and shape[gap]
    for number in range(max(following - (not on_nucleus), 0), min(following + 1, len(places))):
        offset, from_end = gap - places[number], number - len(places)
        near = [Site("nucleus", offset, number)] * (number < max(2, -from_end - 1))
        near += [Site("nucleus", offset, from_end)] * (-from_end <= max(3, number + 1))
        near += [Site("stress", offset)] * (shape.find(2) == places[number])
        sites += [site for site in near if _distance(site, width) <= _NUCLEUS_REACH]
    return tuple(sites)


def _statements(
    source: Labels, target: Labels, chart: Chart, settings: Settings
) -> Iterator[Callable[[Site], Change]]:
    """The ways to say that `source` becomes `target`, each waiting for its site."""
    old, new = chart.alphabet.decode(source), chart.alphabet.decode(target)
    if not source:
        yield partial(Insert, segments=new)
    elif not target:
        yield partial(Delete, count=len(old), source=old * (settings.delete == "source"))
    elif len(source) == 2:
        yield partial(Metathesize, source=old * (settings.metathesize == "source"))
    else:
        named = settings.mutate == "source"
        features = chart.difference(source[0], target[0]) if len(target) == 1 else ()
        specified = sum(value != "0" for _, value in features)
        wanted = {"both": specified <= _MAX_FEATURES, "featural": True}.get(settings.mutations)
        by_features = bool(wanted and features)
        if by_features := by_features and chart.mutation(features)[source[0]] == target[0]:
            yield partial(
                Mutate, features=features, source=chart.difference(target[0], source[0]) * named
            )
        if settings.mutations != "featural" or not by_features:
            yield partial(Replace, segments=new, source=old * named)


def _aligned(lexicon: Lexicon, settings: Settings) -> Iterator[tuple[Labels, int, list[Alignment]]]:
    """Each base, how many segments it starts with unchanged, and its alignments from there on."""
    aligner = Aligner(lexicon.chart, settings)
    bases, derivatives = lexicon.bases, lexicon.derivatives
    heads = bases.shared_prefix(derivatives)
    tails = bases.reversed().shared_prefix(derivatives.reversed())
    tails = np.minimum(tails, np.minimum(bases.lengths, derivatives.lengths) - heads)
    for base, form, head, tail in zip(
        bases, derivatives, heads.tolist(), tails.tolist(), strict=True
    ):
        yield (
            base,
            head,
            aligner.align(base[head : len(base) - tail], form[head : len(form) - tail]),
        )


def hypothesize(lexicon: Lexicon, settings: Settings) -> list[tuple[Change, ...]]:
    """Distinct sets of changes, each with its rarest change first."""
    chart = lexicon.chart
    kinds = (chart.is_vowel.astype(int) + chart.is_stressed).tolist()
    numbers: dict[Change, int] = {}
    sites = cache(partial(_sites, nuclei=settings.nuclei))
    statements = cache(lambda source, target: list(_statements(source, target, chart, settings)))

    @cache
    def anchored(places: tuple[Site, ...], source: Labels, target: Labels) -> _Options:
        changes = [state(site) for state in statements(source, target) for site in places]
        changes.sort(key=lambda change: cost([change]))
        return tuple(numbers.setdefault(change, len(numbers)) for change in changes)

    analyses: Counter[tuple[_Options, ...]] = Counter()
    for base, head, alignments in _aligned(lexicon, settings):
        shape = bytes(map(kinds.__getitem__, base))
        for edits in alignments:
            analysis, low = [], 0
            for index, (gap, source, target) in enumerate(edits, 1):
                high = head + edits[index].gap if index < len(edits) else len(base)
                options: _Options = ()
                for at, old, new in slides(head + gap, source, target, base, low, high):
                    options += anchored(sites(shape, at, len(old)), old, new)
                analysis.append(options)
                low = head + gap + len(source)
            analyses[tuple(analysis)] += 1
    changes = list(numbers)
    counts = [0] * len(changes)
    for analysis_, count in analyses.items():
        for number in set().union(*analysis_):
            counts[number] += count
    scores = [1e-6 * cost([c]) - math.log(n) for c, n in zip(changes, counts, strict=True)]
    combinations = {
        tuple(sorted(combination, key=lambda number: (counts[number], number))): None
        for analysis_ in analyses
        for combination in _beam(analysis_, scores)
    }
    return [tuple(changes[number] for number in combination) for combination in combinations]


def _beam(analysis: tuple[_Options, ...], scores: list[float]) -> list[tuple[int, ...]]:
    """One change for each edit: the combinations with the lowest total scores, and the first."""
    beam: list[tuple[float, tuple[int, ...]]] = [(0.0, ())]
    for options in analysis:
        best = sorted(options, key=scores.__getitem__)[:BEAM]
        longer = ((total + scores[n], (*chosen, n)) for total, chosen in beam for n in best)
        beam = heapq.nsmallest(BEAM, longer)
    return [chosen for _, chosen in beam] + [tuple(options[0] for options in analysis)]
