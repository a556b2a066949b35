"""From alignments to a flurry of hypotheses (handout, 16).

- `hypothesize`: each edit of each pair, stated in every way and anchored at every nearby site.
- `cost`: how unnatural an operation is, which decides between those that cover the same pairs.
- `complexity`, `least_pairs`: how many changes it counts for, and how many pairs it needs.

A pair with several edits would give the product of their statements. Only the `BEAM` combinations
whose changes are commonest in the whole lexicon are kept, and the most natural one.
"""

import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial

from phonolearn.grammars.operations import (
    Change,
    Copy,
    Delete,
    Insert,
    Metathesize,
    Mutate,
    Overwrite,
    Replace,
    Site,
    Template,
)
from phonolearn.grammars.segments import Chart
from phonolearn.learners.sublexical.alignment import Alignment, Labels, aligned, slides
from phonolearn.learners.sublexical.lexicon import Lexicon
from phonolearn.learners.sublexical.prosodic import LEAST, Insertion, copies, overwrites, templates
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
    if site.edge:
        return abs(site.offset)
    if not width:
        return max(-site.offset, site.offset - 1)
    return max(site.offset, 1 - site.offset - width, 0)


def _site_cost(site: Site, width: int) -> float:
    distance = _distance(site, width)
    if site.anchor in ("left", "right"):
        return (1.5 + distance) * bool(distance or width) + 0.05 * (site.anchor == "left")
    depth = 0.1 * (2 * site.index + 1 if site.index >= 0 else -2 * site.index - 2)
    if site.anchor == "stress":
        depth = 0.25 + 0.5 * abs(site.index)
    return 1 + distance + depth + (width > 1) + 0.6 * bool(site.edge)


def _copy_cost(copy: Copy) -> float:
    """Least that is fixed; then whole syllables, and a copy that comes first."""
    total = len(copy.pieces) + len(copy.symbols) + 0.1 * copy.unstressed
    for start, end in copy.stretches:
        whole = (start.edge, end.edge) == ("start", "end")
        total += 0.1 * (_site_cost(start, 0) + _site_cost(end, 0)) * (
            not whole
        ) + 0.01 * _site_cost(start, 0)
    return (
        total
        + 0.01 * (copy.site != copy.bounds[0])
        + 0.005 * (copy.site.anchor not in ("left", "right"))
    )


def complexity(changes: Iterable[Change]) -> int:
    """How many changes there are. A template stands for at least two."""
    return sum(1 + isinstance(change, Template) for change in changes)


def cost(changes: Iterable[Change]) -> float:
    """Fewer changes; then affixes at edges; then nuclei before segments (61); then no features."""
    total = 0.0
    for change in changes:
        total += 100 * complexity([change])
        total += (
            _copy_cost(change)
            if isinstance(change, Copy)
            else _site_cost(change.site, change.width)
        )
        if isinstance(change, Mutate):
            total += 0.01 * len(change.features)
        total += 5 * isinstance(change, Overwrite)
    return total


def least_pairs(changes: Iterable[Change], settings: Settings) -> int:
    """The fewest pairs that a hypothesis must cover to be considered."""
    least = 1 if all(change.fixed for change in changes) else LEAST
    return max(settings.min_size, settings.min_hypothesis, least)


def _sites(shape: bytes, gap: int, width: int, settings: Settings) -> tuple[Site, ...]:
    """The nearby anchors. In `shape`, 0 is a consonant, 1 a nucleus and 2 a stressed one."""
    edges = [Site("left", gap), Site("right", gap - len(shape))]
    reach = max(_EDGE_REACH, min(_distance(site, width) for site in edges))
    sites = [site for site in edges if _distance(site, width) <= reach]
    places = [place for place, kind in enumerate(shape) if kind and settings.nuclei]
    following = sum(place < gap for place in places)
    on_nucleus = width and shape[gap]
    stressed = places.index(shape.find(2)) if places and 2 in shape else None
    prosodic = settings.simple_changes
    between_syllables = prosodic and not width and 0 < following < len(places)
    between_syllables = between_syllables and gap == max(
        places[following] - 1, places[following - 1] + 1
    )
    for number in range(max(following - (not on_nucleus), 0), min(following + 1, len(places))):
        offset, from_end = gap - places[number], number - len(places)
        near = [Site("nucleus", offset, number)] * (number < max(2, -from_end - 1))
        near += [Site("nucleus", offset, from_end)] * (-from_end <= max(3, number + 1))
        if stressed is not None and abs(number - stressed) <= bool(prosodic and on_nucleus):
            near.append(Site("stress", offset, number - stressed))
        sites += [site for site in near if _distance(site, width) <= _NUCLEUS_REACH]
        if between_syllables:
            sites += [s._replace(offset=0, edge="end" if offset > 0 else "start") for s in near]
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


def hypothesize(lexicon: Lexicon, settings: Settings) -> list[tuple[Change, ...]]:
    """Distinct sets of changes, each with its rarest change first."""
    chart = lexicon.chart
    kinds = (chart.is_vowel.astype(int) + chart.is_stressed).tolist()
    numbers: dict[Change, int] = {}
    sites = cache(partial(_sites, settings=settings))
    statements = cache(lambda source, target: list(_statements(source, target, chart, settings)))

    @cache
    def anchored(places: tuple[Site, ...], source: Labels, target: Labels) -> _Options:
        changes = [state(site) for state in statements(source, target) for site in places]
        changes.sort(key=lambda change: cost([change]))
        return tuple(numbers.setdefault(change, len(numbers)) for change in changes)

    analyses: Counter[tuple[_Options, ...]] = Counter()
    insertions: dict[Labels, dict[Insertion, tuple[list[_Options], int]]] = defaultdict(dict)
    revoweled = []
    for row, (base, alignments) in enumerate(aligned(lexicon, settings)):
        shape = bytes(map(kinds.__getitem__, base))
        for edits in alignments:
            analysis: list[_Options] = []
            low = 0
            for index, (gap, source, target) in enumerate(edits, 1):
                high = edits[index].gap if index < len(edits) else len(base)
                options: _Options = ()
                places = slides(gap, source, target, base, low, high)
                for at, old, new in places:
                    options += anchored(sites(shape, at, len(old)), old, new)
                if not source:
                    insertions[target][base, tuple(places)] = (analysis, index - 1)
                analysis.append(options)
                low = gap + len(source)
            analyses[tuple(analysis)] += 1
            if len(edits) > 1 and _is_revoweled(shape, edits, kinds):
                revoweled.append(row)
    wholes: list[Change] = []
    if settings.simple_changes and settings.nuclei:
        wholes += [*templates(lexicon, revoweled), *overwrites(lexicon)]
        homes = {key: home for group in insertions.values() for key, home in group.items()}
        for insertion, ways in copies(list(map(list, insertions.values())), chart).items():
            analysis, index = homes[insertion]
            for copy in sorted(ways, key=repr):
                number = numbers.setdefault(copy, len(numbers))
                analyses[(*analysis[:index], (number,), *analysis[index + 1 :])] += 1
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
    listed = [tuple(changes[number] for number in combination) for combination in combinations]
    return [*listed, *zip(wholes)]


def _is_revoweled(shape: bytes, edits: Alignment, kinds: Sequence[int]) -> bool:
    """Whether every vowel of the base is edited, and several are lost or come inside it."""
    lost = sum(kinds[label] > 0 for edit in edits for label in edit.source)
    inside = (edit for edit in edits if 0 < edit.gap < len(shape))
    gained = sum(kinds[label] > 0 for edit in inside for label in edit.target)
    return lost == len(shape) - shape.count(0) and max(lost, gained) > 1


def _beam(analysis: tuple[_Options, ...], scores: list[float]) -> list[tuple[int, ...]]:
    """One change for each edit: the combinations with the lowest total scores, and the first."""
    beam: list[tuple[float, tuple[int, ...]]] = [(0.0, ())]
    for options in analysis:
        best = sorted(options, key=scores.__getitem__)[:BEAM]
        longer = ((total + scores[n], (*chosen, n)) for total, chosen in beam for n in best)
        beam = heapq.nsmallest(BEAM, longer)
    return [chosen for _, chosen in beam] + [tuple(options[0] for options in analysis)]
