"""Words as strings of syllables: `L H S X Y` from lightest to heaviest, then the stress.

`'` marks primary stress and a backtick secondary stress: `L H' L`.

- `SYLLABLES`: the alphabet of every stress machine, so that labels agree between them.
- `parse_syllables`: a word in any of the usual notations.
- `unstressed`: a word's weights alone.
"""

import re
import unicodedata
from collections.abc import Iterable

from phonolearn.fst.alphabet import Alphabet, Word
from phonolearn.fst.errors import InputError

WEIGHTS = "LHSXY"
PRIMARY, SECONDARY = "'", "`"
STRESSES = ("", SECONDARY, PRIMARY)
"""In the order of Heinz's digits: 0, 1, and 2 for primary."""

SYLLABLES = Alphabet(weight + stress for weight in WEIGHTS for stress in STRESSES)

_MARKS = dict.fromkeys("'’′´ˈ\u0301", PRIMARY) | dict.fromkeys("`‘ˌ\u0300", SECONDARY) | {"": ""}
_SYLLABLE = re.compile(
    r"[\s.]*(?:[Ww](?P<level>[0-4])(?:_|\.[Ss])(?P<digit>[0-2])"
    r"|(?P<before>[ˈˌ]?)(?P<weight>[LHSXY])(?P<after>['’′´`‘\u0301\u0300]?))[\s.]*"
)


def parse_syllables(word: str | Iterable[str]) -> Word:
    """The syllables of a word, in our notation.

    >>> parse_syllables("H́ L"), parse_syllables("ˈHL"), parse_syllables("W1_2 w0.s0")
    (("H'", 'L'), ("H'", 'L'), ("H'", 'L'))
    """
    typed = word if isinstance(word, str) else " ".join(word)
    text = unicodedata.normalize("NFD", typed)
    syllables, position = [], 0
    while position < len(text):
        match = _SYLLABLE.match(text, position)
        if match is None or (match["before"] and match["after"]):
            raise InputError(
                f"cannot read {text[position:]!r} in {typed!r} as syllables; "
                "write weights L H S X Y, with ' or ` after a stressed one"
            )
        if match["weight"]:
            syllables.append(match["weight"] + _MARKS[match["before"] or match["after"]])
        else:
            syllables.append(WEIGHTS[int(match["level"])] + STRESSES[int(match["digit"])])
        position = match.end()
    return tuple(syllables)


def unstressed(word: Iterable[str]) -> Word:
    """The word without its stress marks."""
    return tuple(syllable[0] for syllable in word)
