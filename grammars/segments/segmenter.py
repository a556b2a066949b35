"""The one segmenter: from words as people type them to strings of a chart's labels.

- `segment`: reads many words, spaced or not, and returns them with the chart that holds them.
- `Style`: how a word was typed, so that its relatives can be written alike.

A stress mark belongs to the next vowel: `ˈset` and `sˈet` both have the segment `ˈe`. Spaced
tokens are one segment each. Unspaced text is cut into the longest symbols that the chart knows.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from phonolearn.fst.errors import InputError, LimitError, remark
from phonolearn.fst.strings import Strings
from phonolearn.grammars.segments import ipa
from phonolearn.grammars.segments.chart import Chart
from phonolearn.grammars.segments.symbols import (
    MODIFIERS,
    PRIMARY,
    SECONDARY,
    SEGMENT,
    SPACE,
    TIE,
    fold,
    loose,
)

MAX_SEGMENTS = 200
_STRESSES = (PRIMARY, SECONDARY, "'", "’")
_BRACKETS = ("//", "[]")


class Style(NamedTuple):
    """`leads` says how many segments stood between each stress mark and its vowel.

    `breaks` are the indices of the segments before which the word has a syllable dot.
    """

    separator: str
    leads: tuple[int, ...] = ()
    breaks: tuple[int, ...] = ()

    def write(self, word: Sequence[int], chart: Chart) -> str:
        """The word, typed in this style."""
        symbols = list(chart.alphabet.decode(word))
        if self.leads:
            stressed = [i for i, symbol in enumerate(symbols) if symbol.startswith(_STRESSES)]
            for vowel, lead in zip(stressed, self.leads, strict=False):
                onset = vowel
                while onset > max(vowel - lead, 0) and not chart.is_vowel[word[onset - 1]]:
                    onset -= 1
                mark, symbols[vowel] = symbols[vowel][0], symbols[vowel][1:]
                symbols[onset] = mark + symbols[onset]
        text = self.separator.join(symbols)
        return text if self.separator else text.replace(SPACE, " ")


@dataclass(frozen=True)
class Segmented:
    """Words as labels of `chart`, whose symbols are spelled as the words spell them."""

    chart: Chart
    words: Strings
    styles: list[Style]

    def __iter__(self) -> Iterator[tuple[str, ...]]:
        return map(self.chart.alphabet.decode, self.words)


_SPACED, _UNSPACED = Style(" "), Style("")


class _Splitter:
    """Cuts words into symbols for one chart."""

    def __init__(self, chart: Chart, mostly_spaced: bool) -> None:
        self.chart = chart
        self.mostly_spaced = mostly_spaced
        self.describe = cache(chart.describe)
        self.is_vowel = cache(lambda s: bool(chart.extended([s]).is_vowel[self._label(s)]))
        self.is_mark = cache(self._is_mark)
        self.pattern = re.compile(self._pattern(), re.S)
        self.simple: set[str] = set()

    def _label(self, symbol: str) -> int:
        return self.chart.find(symbol) or len(self.chart) + 1

    def _pattern(self) -> str:
        """The chart's longer symbols, where no diacritic follows; else any IPA segment."""
        chart = self.chart
        if chart.kind == "spelling":
            return ".[\u0300-\u036f]*"
        known = {unicodedata.normalize("NFD", symbol) for symbol in chart.alphabet}
        known |= set(map(fold, known))
        whole = re.compile(SEGMENT).fullmatch
        if chart.kind == "ipa":
            known = {s for s in known if not s.startswith(_STRESSES) and not whole(s)}
            fallback = SEGMENT
        else:
            known |= {key for key in map(loose, known) if whole(key)}
            fallback = f".(?:[{TIE}\u035c].)?[{MODIFIERS}]*"
        longest = "|".join(map(re.escape, sorted(known, key=lambda s: (-len(s), s))))
        listed = f"(?:{longest})(?![{MODIFIERS}{TIE}\u035c])|" if known else ""
        return f"{listed}[{''.join(_STRESSES)}.]|{fallback}"

    def _is_mark(self, token: str) -> bool:
        """Whether the token is a dot, or starts with a stress mark, and is not in the chart so."""
        marked = token == "." or token.startswith(_STRESSES)
        return marked and (self.chart.kind == "ipa" or not self.chart.find(token))

    def cut(self, text: str) -> list[str]:
        tokens: list[str] = self.pattern.findall(unicodedata.normalize("NFD", text))
        return tokens

    def split(self, text: str) -> tuple[list[str], Style]:
        if self.chart.kind == "spelling":
            return self.cut(" ".join(text.split()).replace(" ", SPACE)), _UNSPACED
        if text[:1] + text[-1:] in _BRACKETS and not self.chart.find(text[0]):
            text = text[1:-1]
        tokens, style = text.split(), _SPACED
        if len(tokens) == 1:
            tokens = self.cut(tokens[0])
            style = _SPACED if self.mostly_spaced and len(tokens) == 1 else _UNSPACED
        elif not self.mostly_spaced and any(map(self._is_word, tokens)):
            tokens, style = self.cut(SPACE.join(tokens)), _UNSPACED
        if self.simple.issuperset(tokens):
            return tokens, style
        self.simple.update(token for token in tokens if not self.is_mark(token))
        return self._without_marks(tokens, style)

    def _vowel_flags(self, token: str) -> list[bool]:
        pieces = [piece for piece in self.cut(token) if not self.is_mark(piece)]
        return [self.is_vowel(piece) for piece in pieces if self.describe(piece)]

    def _is_word(self, token: str) -> bool:
        return len(flags := self._vowel_flags(token)) > 1 and any(flags)

    def is_syllable(self, token: str) -> bool:
        """Whether the token has both a vowel and a consonant."""
        return len(set(self._vowel_flags(token))) == 2

    def _without_marks(self, tokens: list[str], style: Style) -> tuple[list[str], Style]:
        symbols: list[str] = []
        leads, breaks = [], []
        mark, start = "", 0
        for token in tokens:
            if token == "." and self.is_mark(token):
                breaks.append(len(symbols))
                continue
            if self.is_mark(token):
                if mark:
                    break
                mark, token, start = token[0], token[1:], len(symbols)
            if token and mark and (not self.describe(token) or self.is_vowel(token)):
                leads.append(len(symbols) - start)
                mark, token = "", mark + token
            if token:
                symbols.append(token)
        if mark:
            raise InputError(
                f"a stress mark in {style.separator.join(tokens)!r} has no vowel after it; "
                "put it before its syllable (ejectives are written with ʼ)"
            )
        if len(breaks) == len(symbols) - 1 > 0 and not all(map(self._could_be_syllable, symbols)):
            return symbols, Style(".", tuple(leads))
        return symbols, Style(style.separator, tuple(leads), tuple(breaks))

    def _could_be_syllable(self, symbol: str) -> bool:
        return self.describe(symbol) is not None and self.is_vowel(symbol)


def segment(
    words: Sequence[str],
    chart: Chart,
    file: str | None = None,
    lines: Sequence[int] = (),
    syllables: bool = False,
) -> Segmented:
    """Segments words, which stand on `lines` of `file` if those are given.

    With `syllables`, spaces are not between segments if most tokens hold a whole syllable.
    Raises `InputError`, listing every symbol that the chart lacks and cannot work out.

    >>> list(segment(["/ˈkʲaʊtʃ/", "w ʌ g"], Chart.ipa()))
    [('kʲ', 'ˈaʊ', 'tʃ'), ('w', 'ʌ', 'g')]
    """
    splitter = _Splitter(chart, 2 * sum(" " in word for word in words) > len(words))
    if syllables and splitter.mostly_spaced:
        first = " ".join(words[:100]).split()
        splitter.mostly_spaced = 2 * sum(map(splitter.is_syllable, first)) < len(first)
    tokens: list[str] = []
    lengths, styles = [], []
    for index, word in enumerate(words):
        try:
            symbols, style = splitter.split(word.strip())
            if len(symbols) > MAX_SEGMENTS:
                raise LimitError(f"a word has over {MAX_SEGMENTS} segments; give one in each cell")
            if not symbols:
                raise InputError(f"the word {word!r} has no segments; correct it")
        except InputError as error:
            error.file, error.line = file, lines[index] if lines else None
            raise
        tokens += symbols
        lengths.append(len(symbols))
        styles.append(style)
    typed = {token: unicodedata.normalize("NFC", token) for token in dict.fromkeys(tokens)}
    if unknown := [token for token in typed if splitter.describe(token) is None]:
        firsts = np.searchsorted(np.cumsum(lengths), [*map(tokens.index, unknown[:30])], "right")
        places = [lines[index] if lines else None for index in firsts]
        raise InputError(_unknown(unknown, places, chart), file, places[0])
    strays = [s for s in typed.values() if chart.kind == "ipa" and ipa.is_stray(s)]
    if strays := [symbol for symbol in strays if not chart.find(symbol)]:
        remark(f"not IPA, so given the features of the base letter: {' '.join(strays)}")
    chart = chart.extended(typed.values())
    label_of = {token: chart.find(symbol) for token, symbol in typed.items()}
    chart = chart.respelled({label_of[token]: symbol for token, symbol in reversed(typed.items())})
    labels = np.fromiter(map(label_of.__getitem__, tokens), dtype=np.int32, count=len(tokens))
    return Segmented(chart, Strings(labels, np.array(lengths, dtype=np.int64)), styles)


def _unknown(symbols: list[str], lines: Sequence[int | None], chart: Chart) -> str:
    def named(symbol: str, line: int | None) -> str:
        names = " + ".join(unicodedata.name(c, f"U+{ord(c):04X}") for c in symbol[:4])
        return f"{symbol[:20]!r} ({names}{f', line {line}' if line else ''})"

    listed = ", ".join(map(named, symbols, lines))
    more = f" and {len(symbols) - len(lines)} more" if len(symbols) > len(lines) else ""
    remedy = (
        "correct the word, or add the segment to the chart"
        if chart.kind == "user"
        else "correct the word, give a chart with --features, or use --spelling for plain spelling"
    )
    name = {"ipa": "IPA chart", "arpabet": "ARPAbet chart"}.get(chart.kind, "feature chart")
    return f"the {name} has no segment {listed}{more}; {remedy}"
