"""Transcribed words, with their stress held apart from their segments.

- `transcribe`: reads words in IPA, ARPAbet or a user's symbols.
- `Transcriptions`: the bare segments, and where the stresses and syllable breaks stand.
- `with_stress`: a vowel's symbol under a stress.
"""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, get_args

import numpy as np

from phonolearn.fst.errors import InputError
from phonolearn.fst.strings import Bools, Ints, Strings, spans
from phonolearn.grammars.segments import Chart, Segmented, segment
from phonolearn.grammars.segments.symbols import GLIDE, PRIMARY, SECONDARY, SPACE, VOWELS, fold

Marking = Literal["syllable", "vowel", "accent", "digit"]
"""How a list writes stress: `ˈset`, `sˈet`, `sét` or `S EH1 T`."""
MARKINGS: tuple[Marking, ...] = get_args(Marking)
MAIN = 2
"""Stress levels are 0, 1 for secondary, and this."""

_MARKS, _ACCENTS, _DIGITS = ("", SECONDARY, PRIMARY), ("", "\u0300", "\u0301"), ("0", "2", "1")
_ACCENTED = 0.8
"""The share of words with exactly one acute from which it is stress, not tone or vowel quality."""


def with_stress(vowel: str, level: int, marking: Marking) -> str:
    """The symbol of a vowel with this level of stress.

    >>> with_stress("a", 2, "vowel"), with_stress("ai", 2, "accent"), with_stress("AH", 2, "digit")
    ('ˈa', 'ái', 'AH1')
    """
    if marking == "accent":
        return unicodedata.normalize("NFC", vowel[0] + _ACCENTS[level] + vowel[1:])
    return vowel + _DIGITS[level] if marking == "digit" else _MARKS[level] + vowel


def _bare(symbol: str, chart: Chart, accents: bool) -> tuple[str, int]:
    """A vowel without its stress, and the level of that stress."""
    if len(fold(symbol)) == 1:  # In plain spelling, even a lone mark may pass for a vowel.
        return symbol, 0
    if (mark := fold(symbol[0])) in _MARKS:
        return symbol[1:], _MARKS.index(mark)
    if symbol[-1] in _DIGITS and chart.kind != "ipa" and chart.find(symbol[:-1]):
        return symbol[:-1], _DIGITS.index(symbol[-1])
    letters = unicodedata.normalize("NFD", symbol)
    for level in (MAIN, 1) if accents else ():
        if _ACCENTS[level] in letters:
            return unicodedata.normalize("NFC", letters.replace(_ACCENTS[level], "")), level
    return symbol, 0


def vocoids(chart: Chart) -> Bools:
    """For each label, whether it can stand in a nucleus: a vowel, or a glide written like `ɪ̯`."""
    glides = [GLIDE in key and key[0] in VOWELS for key in map(fold, chart.alphabet)]
    members: Bools = chart.is_vowel | np.array([False, *glides])
    return members


def boundaries(chart: Chart) -> Bools:
    """For each label, whether it is the space or hyphen inside an entry."""
    return np.array([False, *(symbol in (SPACE, "-") for symbol in chart.alphabet)])


def long_segments(chart: Chart) -> Bools:
    """For each label, whether it is long: a long vowel, a diphthong or a geminate."""
    marked = np.array([False, *("ː" in fold(symbol) for symbol in chart.alphabet)])
    return marked | chart.members((("long", "+"),)) if "long" in chart.features else marked


@dataclass(frozen=True, eq=False)
class Transcriptions:
    """`words` holds stressless labels of `chart`; the three arrays after it run alongside."""

    chart: Chart
    words: Strings
    stresses: Ints
    dots: Bools
    """Whether a syllable dot stands before the segment."""
    marks: Bools
    """Whether a stress mark stands before the segment, as the start of its syllable."""
    separators: Sequence[str]
    """What each word has between its segments."""
    marking: Marking

    def __len__(self) -> int:
        return len(self.words)

    @cached_property
    def main_stresses(self) -> Ints:
        """How many main stresses each word has."""
        return np.bincount(self.words.owners[self.stresses == MAIN], minlength=len(self))

    def take(self, rows: Ints) -> "Transcriptions":
        """The words with these indices."""
        at = spans(self.words.starts[rows], self.words.lengths[rows])
        return replace(
            self,
            words=self.words.take(rows),
            stresses=self.stresses[at],
            dots=self.dots[at],
            marks=self.marks[at],
            separators=[self.separators[row] for row in rows.tolist()],
        )

    def unstressed(self) -> "Transcriptions":
        """The words without their stresses. In a word with dots, a stress mark becomes one."""
        dotted = np.bincount(self.words.owners[self.dots], minlength=len(self)) > 0
        dots = self.dots | (self.marks & dotted[self.words.owners])
        dots[self.words.starts] = False
        return replace(self, stresses=self.stresses * 0, dots=dots, marks=self.marks & False)

    def write(self, row: int, syllables: Iterable[tuple[int, int, int]], marking: Marking) -> str:
        """A word as it was typed, with each (start, vowel, stress level) of `syllables` marked."""
        first = int(self.words.starts[row])
        span = slice(first, first + int(self.words.lengths[row]))
        symbols = list(self.chart.alphabet.decode(self.words.labels[span].tolist()))
        before = ["." * dot for dot in self.dots[span].tolist()]
        separator = self.separators[row]
        for start, vowel, level in syllables:
            if marking != "syllable" or separator == ".":
                symbols[vowel - first] = with_stress(symbols[vowel - first], level, marking)
            elif level:
                before[start - first + (symbols[start - first] in (SPACE, "-"))] = _MARKS[level]
        spaced = {".": "." + separator}
        text = separator.join(spaced.get(b, b) + s for b, s in zip(before, symbols, strict=True))
        return text if separator else text.replace(SPACE, " ")


def _stressable(chart: Chart) -> Chart:
    """A user's chart need not list its vowels again with stress marks."""
    vowels = [v for v in chart.symbols_in(chart.is_vowel) if fold(v[0]) not in _MARKS]
    rows = {m + v: chart.rows[v] for v in vowels for m in _MARKS[1:] if not chart.find(m + v)}
    return Chart(chart.features, chart.rows | rows, chart.kind, chart.nucleus)


def _marks(read: Segmented) -> tuple[Bools, Marking]:
    """Where the stress marks stand, if the list puts them before syllables and not vowels."""
    words, chart = read.words, read.chart
    marked = np.array([False, *(fold(s[0]) in _MARKS for s in chart.alphabet)]) & chart.is_vowel
    vowels = np.flatnonzero(marked[words.labels])
    leads = Strings.of(style.leads for style in read.styles)
    marks = np.zeros(len(words.labels), dtype=bool)
    if not len(vowels):
        return marks, "syllable"
    if len(leads.labels) == len(vowels):
        initial = vowels == words.starts[words.owners[vowels]]
        after_consonant = ~initial & ~chart.is_vowel[words.labels[vowels - 1]]
        if 2 * np.count_nonzero(leads.labels) >= after_consonant.sum():
            marks[vowels - leads.labels] = True
            return marks, "syllable"
    return marks, "vowel"


def _has_accents(texts: Sequence[str]) -> bool:
    if any(re.search("[ˈˌ'’]", text) for text in texts):
        return False
    acutes = [unicodedata.normalize("NFD", text).count(_ACCENTS[MAIN]) for text in texts]
    return acutes.count(1) >= _ACCENTED * len(texts)


def transcribe(
    texts: Sequence[str],
    chart: Chart,
    file: str | None = None,
    lines: Sequence[int] = (),
    accents: bool | None = None,
) -> Transcriptions:
    """Reads words, which stand on `lines` of `file` if those are given.

    With `accents`, acute and grave are main and secondary stress. By default they are so in a
    list without stress marks, if most of its words have exactly one acute.

    >>> transcribe(["ˌkataˈma"], Chart.ipa()).stresses.tolist()
    [0, 1, 0, 0, 0, 2]
    """
    accents = _has_accents(texts) if accents is None else accents
    if chart.kind == "user" and not chart.is_vowel.any():
        raise InputError("the feature chart has no vowels; give them + in a column `syllabic`")
    chart = _stressable(chart) if chart.kind == "user" else chart
    read = segment(texts, chart, file, lines)
    marks, marking = _marks(read)
    parts = [
        _bare(symbol, read.chart, accents) if is_vowel else (symbol, 0)
        for symbol, is_vowel in zip(read.chart.alphabet, read.chart.is_vowel[1:], strict=True)
    ]
    if chart.kind == "user":  # It may have á and no a.
        known = zip(parts, read.chart.alphabet, strict=True)
        parts = [(bare if read.chart.find(bare) else s, level) for (bare, level), s in known]
    chart = read.chart.extended(bare for bare, _ in parts)
    for bare, level in parts:
        if level and chart.kind == "user" and not chart.is_vowel[chart.find(bare)]:
            raise InputError(f"the chart has {bare!r} as a vowel only under stress; correct it")
    labels = np.array([0, *(chart.find(bare) for bare, _ in parts)], dtype=np.int32)
    levels = np.array([0, *(level for _, level in parts)], dtype=np.int8)
    breaks = Strings.of(style.breaks for style in read.styles)
    breaks = breaks.keep((breaks.labels > 0) & (breaks.labels < read.words.lengths[breaks.owners]))
    dots = np.zeros(len(marks), dtype=bool)
    dots[read.words.starts[breaks.owners] + breaks.labels] = True
    if chart.kind == "arpabet" or any(s[-1] in _DIGITS for s in chart.symbols_in(levels > 0)):
        marking = "digit"
    return Transcriptions(
        chart,
        Strings(labels[read.words.labels], read.words.lengths),
        levels[read.words.labels],
        dots,
        marks,
        [style.separator for style in read.styles],
        "accent" if accents else marking,
    )
