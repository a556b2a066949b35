"""`harmonic_sets`: the vowels that alternate in affixes, by the stem's nearest vowel."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Iterable

from phonolearn.grammars.paradigms.letters import DROP, KEEP
from phonolearn.grammars.paradigms.relatives import Form

SHARE = 0.07
"""Two vowels alternate if they do so in this share of their occurrences, and at least thrice."""
CONTRAST = 0.6
"""And if the stem vowels beside them differ this much (total variation distance)."""

_SHAPES = 12


def _affixes(forms: Iterable[Form], vowels: str) -> Iterable[dict[str, Counter[str]]]:
    """For each cell's prefix, and its suffix: each shape, with the stem vowels nearest to it."""
    affixes: dict[object, dict[str, Counter[str]]] = defaultdict(lambda: defaultdict(Counter))
    for lemma, tags, choices in forms:
        added = choices[:-1].replace(DROP, "").split(KEEP)
        fates = (choice for choice in choices if choice in (KEEP, DROP))
        kept = [c for c, fate in zip(lemma, fates, strict=False) if fate == KEEP and c in vowels]
        for side in (0, -1) if kept else ():
            affixes[tags, side][added[side]][kept[side]] += 1
    return affixes.values()


def harmonic_sets(forms: Iterable[Form], vowels: str) -> tuple[str, ...]:
    """Compares the commonest shapes of each affix.

    >>> plurals = [Form("at", ("PL",), "==lar="), Form("ev", ("PL",), "==ler=")]
    >>> harmonic_sets(3 * plurals, "aeiou")
    ('ae',)
    """
    occurrences: Counter[str] = Counter()
    beside: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    swaps: Counter[tuple[str, str]] = Counter()
    for shapes in _affixes(forms, vowels):
        common = sorted(shapes, key=lambda shape: -shapes[shape].total())[:_SHAPES]
        for shape in common:
            occurrences.update(shape * shapes[shape].total())
        for one, other in itertools.combinations(common, 2):
            differing = [(a, b) for a, b in zip(one, other, strict=False) if a != b]
            if len(one) == len(other) > 1 and all(c in vowels for pair in differing for c in pair):
                for a, b in differing:
                    swaps[min(a, b), max(a, b)] += shapes[other].total()
                    beside[a, b] += shapes[one]
                    beside[b, a] += shapes[other]
    sets: dict[str, frozenset[str]] = {}
    for (a, b), count in swaps.items():
        first, second = beside[a, b], beside[b, a]
        overlap = sum(min(first[v] / first.total(), second[v] / second.total()) for v in first)
        frequent = count >= max(3, SHARE * (occurrences[a] * occurrences[b]) ** 0.5)
        if frequent and 1 - overlap >= CONTRAST:
            merged = frozenset({a, b, *sets.get(a, ()), *sets.get(b, ())})
            sets |= dict.fromkeys(merged, merged)
    return tuple(sorted("".join(sorted(members)) for members in set(sets.values())))
