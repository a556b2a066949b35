"""Features for plain spelling: whether a letter is a vowel, its base letter, and its accents."""

import unicodedata

FEATURES = ("syllabic", "letter", "mark", "segment")
_VOWELS = "aeiouyæøœıəɛɔ" + "аеиоуыэюяієәөүұ" + "αεηιουω" + "աեէըիոօ" + "აეიოუ"
_ARABIC_VOWELS = "\u064b\u064c\u064d\u064e\u064f\u0650"


def features_of(letter: str) -> tuple[str, ...]:
    """The values of `FEATURES`.

    >>> features_of("ö")[:2]
    ('+', 'o')
    """
    base, *marks = list(unicodedata.normalize("NFD", letter.lower()))
    is_vowel = (base in _VOWELS + _ARABIC_VOWELS and letter.lower() != "й") or any(
        word in unicodedata.name(base, "") for word in ("VOWEL", "JUNGSEONG")
    )
    mark = "".join(marks) + "^" * letter.isupper()
    return ("+" if is_vowel else "-", base, mark or "0", "+")
