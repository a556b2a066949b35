"""`read_entries`: the words of a list, as people keep them, and their frequencies.

A list is a column of words, a wider table, a CMUdict file or an ipa-dict file. In a wider table
the words are under a heading such as `transcription`, or else in the column that looks most like
stressed or transcribed words.
"""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import islice, takewhile

import numpy as np

from phonolearn.fst.errors import remark
from phonolearn.fst.strings import Floats, Ints, Strings
from phonolearn.grammars.headings import check_commas, number_column, numeric_columns, split_header
from phonolearn.grammars.numerals import parse_column
from phonolearn.grammars.stress.strings import PLAIN, scan_syllables
from phonolearn.grammars.tables import Row, Source, Table, read_long_list, read_table

WordList = Source | Mapping[str, float]
"""A file, words or rows in Python, or words with their frequencies."""

_TRANSCRIPTIONS = (
    *("transcription", "ipa", "arpabet", "pronunciation", "pron", "phonetic", "phonemic"),
    *("stressed", "stress", "pattern"),
)
_WORDS = ("word", "words", "form", "forms")
_FREQUENCIES = ("frequency", "freq", "count", "counts", "tokens", "n")
_GLANCE = 200
_VOWEL = r"\b[AEIOU][AEHORWY]"
_SYLLABLE = r"(?:[ˈˌ]?[LHSXY]['’′´`‘\u0301\u0300]?|[Ww]\d[_.][Ss]?\d)"
_LOOKS = (
    (4, rf"(?=.*['’′´ˈ\u03012])(?:{_SYLLABLE}[ .]*)+|.*(?:ˈ|{_VOWEL}1).*|[^ ]*['’][^ ]*[^ '’]"),
    (3, r"/.+/|\[.+\]|[^ ]*\u0301[^ ]*"),
    (2, rf"(?:{_SYLLABLE}[ .]*)+|(?=.*0)[012][012 .]+|(?:[^\W\d][^ ]{{0,2}} )+[^ ]{{1,3}}"),
)
"""How surely a cell is the word: it has stress, it is transcribed, it is spaced as segments."""
_CMUDICT = re.compile(r"(?![A-Z]{1,2}[012]? )\S+((?: [A-Z]{1,2}[012]?| [-.])+)(?: #.*)?")
_SLASHED = re.compile(r"/[^/]+/")


@dataclass(frozen=True, eq=False)
class Entries:
    """The words of a list. Those of `bulk`, in a long list of plain syllables, follow `texts`."""

    name: str
    texts: list[str]
    lines: Ints
    frequencies: Floats | None
    bulk: Strings | None = None


def _look(cells: Sequence[str]) -> int:
    texts = [unicodedata.normalize("NFD", cell[:200]) for cell in cells]
    scores = (
        score
        for score, pattern in _LOOKS
        if 2 * sum(bool(re.fullmatch(pattern, text)) for text in texts) >= len(texts)
    )
    return next(scores, any(re.search(r"[^\W\d]", text) for text in texts))


def _is_header(cells: list[str]) -> bool:
    known = {*_TRANSCRIPTIONS, *_WORDS, *_FREQUENCIES[:-1]}
    return not known.isdisjoint(cells) and all(_look([cell]) < 2 for cell in cells)


def _is_data(cells: list[str]) -> bool:
    return any(_look([cell]) > 2 or re.fullmatch(_LOOKS[-1][1], cell) for cell in cells)


def _counted(rows: list[Row]) -> list[Row]:
    """Parts the words from counts that a space sets before or after them all, as `uniq -c` does."""
    for pattern in (r"(?P<word>[\d\s.]*+[^\d].*) (?P<count>\d+)", r"(?P<count>\d+) (?P<word>\D.*)"):
        found = (len(row.cells) == 1 and re.fullmatch(pattern, row.cells[0]) for row in rows)
        matches = [match for match in takewhile(bool, found) if match]
        if len(matches) == len(rows):
            pairs = zip(rows, matches, strict=True)
            return [Row(row.line, [match["word"], match["count"]]) for row, match in pairs]
    return rows


def _columns(table: Table, headings: list[str], rows: list[Row]) -> tuple[int, int | None]:
    """Where the words are, and their frequencies if there are any."""
    top = rows[:_GLANCE]
    columns = [[row.cell(i) for row in top] for i in range(max(len(row.cells) for row in top))]
    looks = list(map(_look, columns))
    named = [headings.index(name) for name in (*_TRANSCRIPTIONS, *_WORDS) if name in headings]
    named = [column for column in named if column < len(columns)]
    word = max(named, key=looks.__getitem__, default=None)
    if word is None or looks[word] < 2 < max(looks):
        word = looks.index(max(looks))
        if (
            looks.count(looks[word]) > 1
            and looks[word] > 2
            and not top[0].cell(word).startswith("/")
        ):
            if len(rows) == 1:
                raise table.error("this is one row of many words; give one on each line", rows[0])
            remark(f"{table.name}: the words are taken from column {word + 1} alone")
    if headings:
        others = ["" if index == word else heading for index, heading in enumerate(headings)]
        return word, number_column(table, others, rows, _FREQUENCIES)
    numeric = [column for column in numeric_columns(rows) if column != word]
    if len(numeric) == 2:
        check_commas(table, rows, numeric[0], 0)
    if len(numeric) > 1:
        raise table.error("several columns hold numbers; add a header such as: word, frequency")
    if numeric:
        remark(f"{table.name}: column {numeric[0] + 1} is taken as the words' frequencies")
    return word, next(iter(numeric), None)


def _cmudict(rows: list[Row]) -> list[Row] | None:
    """The pronunciations, if each line is a spelling and then ARPAbet."""

    def entry(row: Row) -> str:
        return " ".join(filter(None, row.cells)).split(" #")[0]

    def is_entry(row: Row) -> bool:
        return row.cells[:3] != [""] * 3 and not row.cells[0].startswith(";;;")

    top = [_CMUDICT.fullmatch(row.cells[0]) for row in islice(filter(is_entry, rows), _GLANCE)]
    if 2 * sum(bool(match and re.search(_VOWEL, match[1])) for match in top) <= len(top):
        return None
    rows = list(filter(is_entry, rows))
    spoken = (entry(row).split(" ", 1)[-1].replace(" - ", " . ") for row in rows)
    return [Row(row.line, [text]) for row, text in zip(rows, spoken, strict=True)]


def _is_one_word_a_row(rows: list[Row]) -> bool:
    """Whether each cell is a syllable or a segment, as in a word given as a tuple."""
    cells = {unicodedata.normalize("NFD", cell) for row in rows[:_GLANCE] for cell in row.cells}
    widths = {len(row.cells) for row in rows[:_GLANCE]}
    segments = len(widths) > 2 and all(len(cell) <= 3 and " " not in cell for cell in cells)
    return segments or any(
        all(re.fullmatch(pattern, cell) for cell in cells) for pattern in (_SYLLABLE, "[012]")
    )


def _variants(row: Row, column: int, headed: bool) -> list[str]:
    """ipa-dict writes several pronunciations as `/a/, /b/`, in one cell or split by the commas."""
    text = row.cell(column)
    if not text.startswith("/"):
        return [text]
    rest = [] if headed else row.cells[column + 1 :]
    return [*re.split(r"(?<=/) ?[,;~]? ?(?=/)", text), *filter(_SLASHED.fullmatch, rest)]


def _frequencies(table: Table, cells: list[str], lines: list[int]) -> Floats:
    numbers = np.array(parse_column(cells, "frequency", table.name, lines))
    for index in np.flatnonzero((numbers < 0) | (numbers > 1e15))[:1]:
        cause = f"the frequency {cells[index]!r} is negative or too large; correct it"
        raise table.error(cause, Row(lines[index], []))
    return numbers


def read_entries(source: WordList, encoding: str = "utf-8", bulk: bool = False) -> Entries:
    """The words, of which there must be one at least. With `bulk`, they need not all be texts.

    >>> read_entries([("gloss", "IPA"), ("either", "/ˈiðɚ/, /ˈaɪðɚ/")]).texts
    ['/ˈiðɚ/', '/ˈaɪðɚ/']
    """
    given = source.items() if isinstance(source, Mapping) else source
    table, rest, line = (
        read_long_list(given, PLAIN, encoding) if bulk else (read_table(given, encoding), (), 0)
    )
    headings, rows = split_header(table, _is_header, _is_data)
    if isinstance(source, Mapping):
        headings, rows = [_WORDS[0], _FREQUENCIES[0]], table.rows
    if not headings and _is_one_word_a_row(rows):
        rows = [Row(row.line, [" ".join(row.cells)]) for row in rows]
    elif not headings:
        rows = _cmudict(rows) or _counted(rows)
    texts: list[str] = []
    lines, frequencies = [], []
    word, counted = _columns(table, headings, rows) if rows else (0, None)
    if counted is not None:
        check_commas(table, rows, counted, len(headings))
    for row in rows:
        variants = _variants(row, word, bool(headings))
        if not variants[0]:
            raise table.error(f"this row has no word in column {word + 1}; fill it in", row)
        texts += variants
        lines += [row.line] * len(variants)
        if counted is not None:
            frequencies += [row.cell(counted)] * len(variants)
    plain, later = scan_syllables(rest, table.name, line)
    if not texts and not len(plain):
        raise table.error("the sample is empty; give one word on each line, such as L H' L")
    return Entries(
        table.name,
        texts,
        np.concatenate([np.array(lines, dtype=np.int64), later]),
        None if counted is None or len(plain) else _frequencies(table, frequencies, lines),
        plain if len(plain) else None,
    )
