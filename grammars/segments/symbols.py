"""Which spellings are one symbol, and what one IPA segment looks like.

- `fold`: the same key for `g` and `ɡ`, `:` and `ː`, `ʧ` and `t͡ʃ`, composed and decomposed letters.
- `loose`: also forgets ties and glide marks, so that `tʃ` finds `t͡ʃ` and `aɪ` finds `aɪ̯`.
- `typist`: respells text with the letters that one word was typed with.
- `SEGMENT`: a pattern for one segment of a decomposed, unspaced transcription.
"""

import re
import unicodedata
from collections.abc import Callable

from phonolearn.fst import lookalikes

PRIMARY, SECONDARY = "ˈ", "ˌ"
TIE, GLIDE = "\u0361", "\u032f"
SPACE = "␣"
"""The segment that stands for a space inside an entry of several words."""

VOWELS = lookalikes.VOWELS
MODIFIERS = "\u0300-\u035b\u035d-\u0360\u1dc0-\u1dffʰʱʲʳʷʸˠˤˀʼⁿˡᵊᶣːˑ:˞˥-˩⁰¹²³⁴-⁹"

_FOLDS = str.maketrans(lookalikes.USUAL | {"\u0311": GLIDE})
_MARKS = f"[{MODIFIERS}]*"

SEGMENT = (
    f"(?:[{VOWELS}]{_MARKS}(?:[{VOWELS}][{GLIDE}\u0311]|(?<!ː)(?<!:)[ɪʊʏ](?![ː:]))"
    f"|t[ʃɕ]|d[ʒʑ]|[ⁿᵐᵑ]?.(?:{_MARKS}[{TIE}\u035c].)?){_MARKS}"
)
"""A vowel with a marked or lax off-glide, an affricate, or one letter; then its diacritics."""


def fold(symbol: str) -> str:
    """One key for the spellings that IPA users take to be the same.

    >>> fold("g:") == fold("ɡː"), fold("ʧ") == fold("t͜ʃ")
    (True, True)
    """
    return unicodedata.normalize("NFD", symbol).translate(_FOLDS)


def typist(word: str, is_ipa: bool) -> Callable[[str], str]:
    """Writes as `word` is written: composed or not and, in IPA, with `g` or `ɡ`, `:` or `ː`.

    >>> typist("ga:", is_ipa=True)("ɡaːɡ")
    'ga:g'
    """
    pairs = ("gɡ", "ɡg", ":ː", "ː:", "'ˈ", "ˈ'") if is_ipa else ()
    swaps = {
        ord(other): own for own, other in map(tuple, pairs) if own in word and other not in word
    }
    if unicodedata.is_normalized("NFC", word):
        return (lambda text: text.translate(swaps)) if swaps else str
    return lambda text: unicodedata.normalize("NFD", text.translate(swaps))


def loose(symbol: str) -> str:
    """`fold`, without the marks that only say that several letters are one segment."""
    key = fold(symbol).replace(TIE, "")
    return re.sub(f"(?<=[{VOWELS}])({_MARKS}[{VOWELS}]){GLIDE}", r"\1", key)
