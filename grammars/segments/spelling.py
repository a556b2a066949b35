"""Features for plain spelling.

- `features_of`: whether a letter is a vowel, its base letter, and its accents.
- `inferred_vowels`: the vowels of a script that has no known ones.
"""

import itertools
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable

FEATURES = ("syllabic", "letter", "mark", "segment")
_VOWELS = "aeiouyæøœıəɛɔɨʉʊɪɑɐɒɯʌɵǝ" + "аеиоуыэюяієәөүұѣѫѧ" + "αεηιουω" + "աեէըիոօ" + "აეიოუ"
_POINTS = re.compile("[\u064b-\u0650\u05b1-\u05bb]")
"""The vowel marks of Arabic and Hebrew."""
_VOWEL_NAME = re.compile("VOWEL|JUNGSEONG|CHARACTER SARA|^[A-Z]+ LETTER [AEIOU]{1,2}$")


def features_of(letter: str) -> tuple[str, ...]:
    """The values of `FEATURES`.

    >>> features_of("ö")[:2]
    ('+', 'o')
    """
    base, *marks = list(unicodedata.normalize("NFD", letter.lower()))
    name = unicodedata.name(base, "")
    named = _VOWEL_NAME.search(name) and not name.startswith("ARABIC")
    is_vowel = (base in _VOWELS or _POINTS.match(base) or named) and letter.lower() not in "йў"
    mark = "".join(marks) + "^" * letter.isupper()
    return ("+" if is_vowel else "-", base, mark or "0", "+")


def inferred_vowels(words: Iterable[str]) -> list[str]:
    """Sukhotin's algorithm: vowels are the letters that most often stand next to the others.

    There are none to infer if over a twentieth of the letters are known vowels.

    >>> inferred_vowels(["ᛒᛟᛏ", "ᛏᛟᛒᛟ", "ᛗᛟᛗ"]), inferred_vowels(["bot", "tobo"])
    (['ᛟ'], [])
    """
    text = unicodedata.normalize("NFD", " ".join(words))
    counts = {letter: count for letter, count in Counter(text).items() if not letter.isspace()}
    if 20 * sum(n for c, n in counts.items() if features_of(c)[0] == "+") > sum(counts.values()):
        return []
    neighbors: dict[str, Counter[str]] = defaultdict(Counter)
    for (one, other), count in Counter(itertools.pairwise(text)).items():
        if one != other and one.isalpha() and other.isalpha():
            neighbors[one][other] += count
            neighbors[other][one] += count
    # For each supposed consonant: its consonant neighbors less its vowel neighbors.
    excess = {letter: counted.total() for letter, counted in neighbors.items()}
    vowels = []
    while excess and excess[vowel := max(excess, key=excess.__getitem__)] > 0:
        vowels.append(vowel)
        excess = {c: n - 2 * neighbors[vowel][c] for c, n in excess.items() if c != vowel}
    return vowels
