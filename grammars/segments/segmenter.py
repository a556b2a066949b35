"""The one segmenter: from words as people type them to strings of a chart's labels.

- `segment`: reads many words, spaced or not, and returns them with the chart that holds them.
- `Style`: how a word was typed, so that its relatives can be written alike.

A stress mark belongs to the next vowel: `ˈset` and `sˈet` both have the segment `ˈe`. Spaced
tokens are one segment each. Unspaced text is cut into the longest symbols that the chart knows.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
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
_TOO_LONG = f"a word has over {MAX_SEGMENTS} segments; give one in each cell"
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
        return self._separated(" ".join(symbols))

    def write_spaced(self, words: Sequence[str], chart: Chart) -> str:
        """`write`, a line for each of many words that are already text with spaces."""
        if self.leads:
            return "\n".join(self.write(chart.alphabet.encode(w.split()), chart) for w in words)
        return self._separated("\n".join(words))

    def _separated(self, spaced: str) -> str:
        text = spaced.replace(" ", self.separator)
        return text if self.separator else text.replace(SPACE, " ")


@dataclass(frozen=True)
class Segmented:
    """Words as labels of `chart`, whose symbols are spelled as the words spell them."""

    chart: Chart
    words: Strings
    styles: list[Style]
    texts: Sequence[str]
    """The words as they were typed."""

    def __iter__(self) -> Iterator[tuple[str, ...]]:
        return map(self.chart.alphabet.decode, self.words)


_SPACED, _UNSPACED = Style(" "), Style("")


class _Splitter:
    """Cuts words into symbols for one chart."""

    def __init__(self, chart: Chart, words: Sequence[str]) -> None:
        self.chart = chart
        self.describe = cache(chart.describe)
        self.is_vowel = cache(lambda s: bool(chart.extended([s]).is_vowel[self._label(s)]))
        self.is_mark = cache(self._is_mark)
        self.is_syllable = cache(self._is_syllable)
        self.pattern = re.compile(self._pattern(chart.alphabet), re.S)
        self.simple: set[str] = set()
        spaced = [word for word in words if " " in word] if chart.kind != "spelling" else []
        whole = list(map(self.is_syllable, " ".join(spaced[:100]).split()))
        self.mostly_spaced = 2 * len(spaced) > len(words) and 2 * sum(whole) < len(whole)
        if chart.kind == "ipa" and 0 < len(spaced) < len(words):
            # The spaced words show what is one segment in the others.
            split = (self._unbracketed(word).split() for word in spaced)
            tokens = {token for word in split if not self._is_phrase(word) for token in word}
            shown = (token for token in tokens if self.describe(token) and "." not in token)
            self.pattern = re.compile(self._pattern([*chart.alphabet, *shown]), re.S)

    def _label(self, symbol: str) -> int:
        return self.chart.find(symbol) or len(self.chart) + 1

    def _pattern(self, symbols: Iterable[str]) -> str:
        """The chart's longer symbols, where no diacritic follows; else any IPA segment."""
        chart = self.chart
        if chart.kind == "spelling":
            return ".[\u0300-\u036f]*"
        known = {unicodedata.normalize("NFD", symbol) for symbol in symbols}
        known |= set(map(fold, known))
        whole = re.compile(SEGMENT).fullmatch
        if chart.kind == "ipa":
            bare = (symbol.lstrip("".join(_STRESSES)) for symbol in known)
            known = {symbol for symbol in bare if symbol and not whole(symbol)}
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
        tokens, style = self._unbracketed(text).split(), _SPACED
        if len(tokens) == 1:
            tokens = self.cut(tokens[0])
            style = _SPACED if self.mostly_spaced and len(tokens) == 1 else _UNSPACED
        elif self._is_phrase(tokens):
            tokens, style = self.cut(SPACE.join(tokens)), _UNSPACED
        if self.simple.issuperset(tokens):
            return tokens, style
        self.simple.update(token for token in tokens if not self.is_mark(token))
        return self._without_marks(tokens, style)

    def _unbracketed(self, text: str) -> str:
        bracketed = text[:1] + text[-1:] in _BRACKETS and not self.chart.find(text[0])
        return text[1:-1] if bracketed else text

    def _is_syllable(self, token: str) -> bool:
        """Whether the token has both a vowel and a consonant, as `ai`, `aj` and `ts` have not."""
        pieces = [p for p in self.cut(token) if not self.is_mark(p) and self.describe(p)]
        flags = [self.is_vowel(piece) for piece in pieces] if len(pieces) > 1 else []
        return len(set(flags)) == 2 and pieces[1:] not in (["j"], ["w"])

    def _is_phrase(self, tokens: list[str]) -> bool:
        """Whether the spaces are between words or syllables, and not between segments."""
        return not self.mostly_spaced and any(map(self.is_syllable, tokens))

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
                "put it before its syllable (ejectives take ʼ; plain spelling needs --spelling)"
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
) -> Segmented:
    """Segments words, which stand on `lines` of `file` if those are given.

    Spaces are between segments, unless the tokens hold whole syllables.
    Raises `InputError`, listing every symbol that the chart lacks and cannot work out.

    >>> list(segment(["/ˈkʲaʊtʃ/", "w ʌ g"], Chart.ipa()))
    [('kʲ', 'ˈaʊ', 'tʃ'), ('w', 'ʌ', 'g')]
    """
    if overlong := [i for i, word in enumerate(words) if len(word) > 20 * MAX_SEGMENTS]:
        raise LimitError(_TOO_LONG, file, lines[overlong[0]] if lines else None)
    splitter = _Splitter(chart, words)
    tokens: list[str] = []
    lengths, styles = [], []
    for index, word in enumerate(words):
        try:
            symbols, style = splitter.split(word.strip())
            if len(symbols) > MAX_SEGMENTS:
                raise LimitError(_TOO_LONG)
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
    if chart.kind == "ipa" and SPACE in typed and tokens.count(SPACE) >= len(words):
        remark(
            "spaces are taken as part of an entry; give one word a line, and a tab before a gloss"
        )
    strays = [s for s in typed.values() if chart.kind == "ipa" and ipa.is_stray(s)]
    if strays := [symbol for symbol in strays if not chart.find(symbol)]:
        remark(f"not IPA, so given the features of the base letter: {' '.join(strays)}")
    chart = chart.extended(typed.values())
    label_of = {token: chart.find(symbol) for token, symbol in typed.items()}
    chart = chart.respelled({label_of[token]: symbol for token, symbol in reversed(typed.items())})
    labels = np.fromiter(map(label_of.__getitem__, tokens), dtype=np.int32, count=len(tokens))
    return Segmented(chart, Strings(labels, np.array(lengths, dtype=np.int64)), styles, words)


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
    remedy = "put tabs between columns, and ˌ for secondary stress" if symbols == [","] else remedy
    name = {"ipa": "IPA chart", "arpabet": "ARPAbet chart"}.get(chart.kind, "feature chart")
    return f"the {name} has no segment {listed}{more}; {remedy}"
