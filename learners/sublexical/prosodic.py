"""Hypotheses that no single alignment shows, because they are about shapes and not segments.

- `copies`: reduplication, where many different insertions are one copy.
- `templates`: a vowel pattern, where every vowel of a base gives way.
- `overwrites`: an onset, rhyme or syllable that is lost or replaced, whatever its length.

Each needs `LEAST` different witnesses, since any one of them could be chance.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np

from phonolearn.fst.strings import Strings
from phonolearn.fst.trees import identify
from phonolearn.grammars.operations import Copy, Overwrite, Site, Stretch, Template, Words
from phonolearn.grammars.operations.sites import syllable_parts
from phonolearn.grammars.segments import Chart
from phonolearn.learners.sublexical.alignment import Labels
from phonolearn.learners.sublexical.lexicon import Lexicon

LEAST = 3
_MOSTLY = 0.75
_RIVAL = 4
"""A copy is not proposed where another gives the same string, and so many times as many others."""
_SAMPLES = 6
"""How many of the words with one inserted string are searched for what it could be a copy of."""
_LEFT, _RIGHT = Site("left"), Site("right")
_FIRST, _FINAL = Site("nucleus"), Site("nucleus", 0, -1)


Insertion = tuple[Labels, tuple[tuple[int, Labels, Labels], ...]]
"""A base, and the `slides` of an insertion in it."""


@cache
def _copyable() -> list[tuple[Stretch, ...]]:
    """Counted segments, the shapes around one nucleus, two syllables, and C and V apart."""
    stretches = [Stretch(_LEFT, _LEFT.moved(count)) for count in (1, 2, 3)]
    stretches += [Stretch(_RIGHT.moved(-count), _RIGHT) for count in (1, 2, 3)]
    second, penult = Site("nucleus", 0, 1), Site("nucleus", 0, -2)
    for nucleus in (_FIRST, second, penult, _FINAL, Site("stress")):
        syllable = syllable_parts(nucleus)["syllable"]
        start = _LEFT if nucleus == _FIRST else syllable.start
        for begin in (start, nucleus):
            stretches += [Stretch(begin, nucleus.moved(count)) for count in (1, 2)]
        stretches += [syllable, Stretch(nucleus, syllable.end), Stretch(nucleus.moved(-1), nucleus)]
    stretches += [Stretch(_LEFT, second.moved(1)), Stretch(_LEFT, second._replace(edge="end"))]
    stretches += [Stretch(penult._replace(edge="start"), _RIGHT)]
    apart = (stretches[0], Stretch(_FIRST, _FIRST.moved(1)))
    return [*zip(stretches), apart]


def _around(inserted: Labels, copied: Sequence[Labels]) -> list[Labels] | None:
    """What the inserted string has before, between and after the copied ones, if it has those."""
    rest = []
    for part in copied:
        starts = range(len(inserted) - len(part) + 1)
        start = next((i for i in starts if inserted[i : i + len(part)] == part), None)
        if start is None:
            return None
        rest.append(inserted[:start])
        inserted = inserted[start + len(part) :]
    return [*rest, inserted]


def _as_copies(insertions: Sequence[Insertion], chart: Chart) -> list[set[Copy]]:
    """The ways in which each is a copy of something beside it, or at an edge."""
    words, rows = (
        Words(Strings.of(base for base, _ in insertions), chart),
        np.arange(len(insertions)),
    )
    weak = np.maximum(Copy(_LEFT, (), unstressed=True).copies(chart), 0).tolist()
    found: list[set[Copy]] = [set() for _ in insertions]
    for stretches in _copyable():
        bounds = np.array([words.gaps(site, rows) for s in stretches for site in s])
        fits = (bounds[0] >= 0) & (bounds[-1] <= words.strings.lengths)
        fits &= (np.diff(bounds, axis=0) >= 0).all(axis=0) & (bounds[::2] < bounds[1::2]).all(
            axis=0
        )
        for row, gaps in zip(rows[fits].tolist(), bounds.T[fits].tolist(), strict=True):
            base, places = insertions[row]
            sites = {gaps[0]: stretches[0].start, gaps[-1]: stretches[-1].end}
            exact = [base[start:end] for start, end in zip(gaps[::2], gaps[1::2], strict=True)]
            plain = [tuple(map(weak.__getitem__, part)) for part in exact]
            for gap, _, inserted in places:
                named = [sites.get(gap), {0: _LEFT, len(base): _RIGHT}.get(gap)]
                for copied in [exact, plain][: any(named) * (1 + (plain != exact))]:
                    if (rest := _around(inserted, copied)) is not None:
                        first, *fixed = map(chart.alphabet.decode, rest)
                        mixed = (p for pair in zip(stretches, fixed, strict=True) for p in pair)
                        pieces = tuple(filter(None, (first, *mixed)))
                        found[row] |= {Copy(s, pieces, copied != exact) for s in named if s}
    return found


def copies(insertions: Sequence[Sequence[Insertion]], chart: Chart) -> dict[Insertion, set[Copy]]:
    """The copies that some insertions may be. Each list has the insertions of one string.

    A string that also turns up where there is nothing to copy is an affix in its own right. So a
    copy must account for most uses of the strings that it gives: vowel harmony is not copying.
    """
    if len(insertions) < LEAST:
        return {}
    samples = [group[:: -(-len(group) // _SAMPLES)] for group in insertions]
    flat = [insertion for sample in samples for insertion in sample]
    found = dict(zip(flat, _as_copies(flat, chart), strict=True))
    evidence: dict[Copy, list[tuple[float, int]]] = defaultdict(list)
    for group, sample in zip(insertions, samples, strict=True):
        for copy, count in Counter(c for insertion in sample for c in found[insertion]).items():
            evidence[copy].append((len(group) * count / len(sample), len(group)))
    likely = {
        copy
        for copy, uses in evidence.items()
        if len(uses) >= LEAST and sum(n for n, _ in uses) >= _MOSTLY * sum(n for _, n in uses)
    }

    def widest(ways: set[Copy]) -> set[Copy]:
        most = max(len(evidence[copy]) for copy in ways)
        return {copy for copy in ways if _RIVAL * len(evidence[copy]) >= most}

    return {key: widest(ways & likely) for key, ways in found.items() if ways & likely}


def _pattern(root: Labels, form: Labels, chart: Chart) -> tuple[int | str, ...] | None:
    """The form with numbers for the root's consonants, if it has them all."""
    pattern: list[int | str] = []
    count = 0
    for label in form:
        count += count < len(root) and label == root[count]
        pattern.append(
            count if count and label == root[count - 1] else chart.alphabet.symbol(label)
        )
    return tuple(pattern) if count == len(root) else None


def templates(lexicon: Lexicon, revoweled: Sequence[int]) -> list[Template]:
    """The patterns of the `revoweled` pairs, where others have the same vowels in their places."""
    if not revoweled:
        return []
    chart, bases, forms = lexicon.chart, lexicon.bases, lexicon.derivatives
    roots = bases.keep(~chart.is_vowel[bases.labels])
    outlines = identify(Strings(forms.labels * chart.is_vowel[forms.labels] + 1, forms.lengths))
    rows = np.array(revoweled)
    rows = rows[(np.bincount(outlines)[outlines[rows]] >= LEAST) & (roots.lengths[rows] > 1)]
    pairs = zip(roots.take(rows), forms.take(rows), strict=True)
    patterns = dict.fromkeys(_pattern(root, form, chart) for root, form in pairs)
    return [Template(_LEFT, pattern) for pattern in patterns if pattern]


def overwrites(lexicon: Lexicon) -> Iterator[Overwrite]:
    """Parts of the outermost syllables, where stretches of no one length give way to the same."""
    bases, forms = lexicon.bases, lexicon.derivatives
    words, everyone = Words(bases, lexicon.chart), np.arange(len(lexicon))
    heads, tails = lexicon.shared_ends
    first, final = syllable_parts(_FIRST), syllable_parts(_FINAL)
    for stretch in (first["onset"], first["syllable"], final["rhyme"], final["syllable"]):
        starts, ends = (words.gaps(site, everyone) for site in stretch)
        kept = starts + bases.lengths - ends
        rows = np.flatnonzero((heads >= starts) & (tails >= bases.lengths - ends) & (starts < ends))
        # All of it must change, unless it is simply lost.
        whole = (heads[rows] == starts[rows]) & (heads[rows] + tails[rows] == kept[rows])
        rows = rows[whole | (forms.lengths[rows] == kept[rows])]
        olds: dict[Labels, list[Labels]] = defaultdict(list)
        spans = zip(starts[rows].tolist(), ends[rows].tolist(), strict=True)
        for base, form, (start, end) in zip(bases.take(rows), forms.take(rows), spans, strict=True):
            olds[form[start : len(form) - len(base) + end]].append(base[start:end])
        for new, old in olds.items():
            if len(set(old)) >= LEAST and max(Counter(map(len, old)).values()) <= _MOSTLY * len(
                old
            ):
                yield Overwrite(*stretch, lexicon.chart.alphabet.decode(new))
