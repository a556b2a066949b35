"""Features for plain spelling.

- `features_of`: whether a letter is a vowel, its base letter, and its accents.
- `inferred_vowels`: the vowels of a script that has no known ones.
"""

import itertools
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable

import numpy as np

FEATURES = ("syllabic", "letter", "mark", "segment")
_VOWELS = "aeiouyæøœıəɛɔɨʉʊɪɑɐɒɯʌɵǝ" + "аеиоуыэюяієәөүұѣѫѧ" + "αεηιουω" + "աեէըիոօ" + "აეიოუ"
_POINTS = re.compile("[\u064b-\u0650\u05b1-\u05bb]")
"""The vowel marks of Arabic and Hebrew."""
_MAX_LETTERS = 200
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
    """Splits the letters into the two sets that most alternate; the commoner letters are vowels.

    The split is by the last eigenvector of the normalised counts of neighbors. There is nothing to
    infer if over a twentieth of the text is known vowels, or if it is in no alphabet.

    >>> inferred_vowels(["ᛒᛟᛏ", "ᛏᛟᛒᛟ", "ᛗᛟᛗ"]), inferred_vowels(["bot", "tobo"])
    (['ᛟ'], [])
    """
    text = unicodedata.normalize("NFD", " ".join(words))
    counts = {letter: count for letter, count in Counter(text).items() if not letter.isspace()}
    if 20 * sum(n for c, n in counts.items() if features_of(c)[0] == "+") > sum(counts.values()):
        return []
    pairs = Counter(itertools.pairwise(text))
    pairs = Counter({(a, b): n for (a, b), n in pairs.items() if a != b and (a + b).isalpha()})
    letters = sorted({letter for pair in pairs for letter in pair})
    if not 0 < len(letters) <= _MAX_LETTERS:
        return []
    neighbors = np.array([[pairs[a, b] + pairs[b, a] for b in letters] for a in letters])
    totals = neighbors.sum(axis=1)
    side = np.linalg.eigh(neighbors / np.sqrt(np.outer(totals, totals)))[1][:, 0] > 0
    vowels = max(side, ~side, key=lambda members: np.average(totals, weights=totals * members))
    return list(itertools.compress(letters, vowels))
