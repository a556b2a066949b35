"""`Letters`: words as strings with one character for each letter, and the tiers that project them.

A letter stands for itself, unless it takes several characters (`ą́`) or is one of the marks below:
then a private-use character stands in.
"""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from phonolearn.grammars.segments import Chart, segment
from phonolearn.grammars.segments.symbols import SPACE

EDGE, KEEP, DROP, BECOMES, THEN = MARKS = "#=×→¦"
TIERS = ("letters", "harmony", "CV", "X", "vowels", "harmonic", "nuclei", "case")
_PRIVATE = 0xF0000


@dataclass(frozen=True)
class Letters:
    """`harmony` has the sets of vowels that alternate in affixes, such as Turkish `ae`."""

    chart: Chart
    harmony: tuple[str, ...] = ()

    @cached_property
    def symbols(self) -> dict[str, str]:
        """The chart's symbol for each character, in the order of the labels."""
        return {
            s if len(s) == 1 and s not in MARKS and ord(s) < _PRIVATE else chr(_PRIVATE + label): s
            for label, s in enumerate(self.chart.rows, 1)
        }

    @cached_property
    def vowels(self) -> str:
        """The characters of the vowels."""
        return "".join(c for c, v in zip(self.symbols, self.chart.is_vowel[1:], strict=True) if v)

    def read(
        self, words: Sequence[str], file: str | None = None, lines: Sequence[int] = ()
    ) -> tuple["Letters", list[str]]:
        """These letters with any new ones, and the words in their characters."""
        read = segment(words, self.chart, file, lines)
        letters = self if read.chart is self.chart else replace(self, chart=read.chart)
        characters = ["", *letters.symbols]
        return letters, ["".join(map(characters.__getitem__, word)) for word in read.words]

    @cached_property
    def _spellings(self) -> dict[int, str]:
        return {ord(c): s for c, s in self.symbols.items() if c != s}

    def show(self, text: str) -> str:
        """The text in the chart's symbols, where a space is `␣`."""
        return text.translate(self._spellings)

    def write(self, word: str) -> str:
        """The word as people write it."""
        return unicodedata.normalize("NFC", self.show(word).replace(SPACE, " "))

    @cached_property
    def tiers(self) -> dict[str, dict[int, str]]:
        """For each of `TIERS`, what `str.translate` makes of each letter. Marks stay."""
        heads = {vowel: vowels[0].upper()[0] for vowels in self.harmony for vowel in vowels}
        tiers: dict[str, dict[int, str]] = {tier: {} for tier in TIERS}
        for c, symbol in self.symbols.items():
            vowel = c in self.vowels
            shape = "V" if vowel else "C" if symbol[0].isalpha() else c
            case = "A" if symbol.isupper() else "a"
            images = (
                c,
                heads.get(c, c),
                shape,
                "X",
                c * vowel,
                c * (c in heads),
                "V" * vowel,
                case,
            )
            for tier, image in zip(TIERS, images, strict=True):
                tiers[tier][ord(c)] = image
        return tiers
