"""`harmonic_sets`: the vowels that alternate in affixes."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Iterable

from phonolearn.grammars.paradigms.letters import DROP, KEEP
from phonolearn.grammars.paradigms.relatives import Form

SHARE = 0.07
"""Two vowels alternate if they do so in this share of their occurrences, and at least thrice."""

_SHAPES = 12


def harmonic_sets(forms: Iterable[Form], vowels: str) -> tuple[str, ...]:
    """Compares the commonest shapes of each cell's prefix, and of its suffix.

    >>> plurals = [Form("at", ("PL",), "==lar="), Form("ev", ("PL",), "==ler=")]
    >>> harmonic_sets(3 * plurals, "aeiou")
    ('ae',)
    """
    affixes: dict[object, Counter[str]] = defaultdict(Counter)
    for form in forms:
        added = form.choices[:-1].replace(DROP, "").split(KEEP)
        for side in (0, -1):
            affixes[form.tags, side][added[side]] += 1
    occurrences: Counter[str] = Counter()
    swaps: Counter[tuple[str, str]] = Counter()
    for shapes in affixes.values():
        common = shapes.most_common(_SHAPES)
        for shape, count in common:
            occurrences.update(shape * count)
        for (one, _), (other, count) in itertools.combinations(common, 2):
            if len(one) == len(other) > 1:
                differing = [(min(p), max(p)) for p in zip(one, other, strict=True) if p[0] != p[1]]
                if all(a in vowels and b in vowels for a, b in differing):
                    swaps.update(differing * count)
    sets: dict[str, frozenset[str]] = {}
    for (a, b), count in swaps.items():
        if count >= 3 and count > SHARE * (occurrences[a] * occurrences[b]) ** 0.5:
            merged = frozenset({a, b, *sets.get(a, ()), *sets.get(b, ())})
            sets |= dict.fromkeys(merged, merged)
    return tuple(sorted("".join(sorted(members)) for members in set(sets.values())))
