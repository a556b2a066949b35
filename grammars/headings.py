"""Tables of words, under any title and header or none.

- `split_header`: tells the title and the header from the words below them.
- `word_columns`: `Table.select` for words, whose headings need not be ones that we know.
- `numeric_columns`, `number_column`, `check_commas`: where the numbers are.

A guess is always announced in a remark.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from difflib import SequenceMatcher
from statistics import fmean

from phonolearn.fst.errors import remark
from phonolearn.grammars.numerals import MISSING, is_number
from phonolearn.grammars.tables import Row, Table, places_of

GLANCE = 200
"""The rows at the top of a table that tell its layout."""
_TITLES = 5
_ASIDES = re.compile(r"(?:id|no|nr|number|index|gloss|meaning|translation|note|comment|class)s?\.?")
_LABEL = re.compile(
    "(?:base|derivative|derived|stem|root|lemma|lexeme|word|wordlist|form|nonce|wug|item|list"
    "|stimulus|stimuli|test|training|data|input|output|source|target|underlying|surface|ur|sr"
    "|ipa|arpabet|transcription|pronunciation|spelling|orthography|inflected|suffixed|affixed|bare"
    "|noun|verb|adjective|singular|plural|dual|sg|sing|pl|plur|masculine|feminine|masc|fem"
    "|nominative|accusative|genitive|dative|ablative|locative|ergative|absolutive|possessive"
    "|nom|acc|gen|dat|abl|loc|erg|abs|poss|present|past|future|pres|prs|pst|fut|tense|participle"
    "|infinitive|inf|imperative|perfective|imperfective|active|passive|diminutive|dim|citation"
    "|definite|indefinite|complete|incomplete|reduplicated|column|col|v|x"
    f"|weight|frequency|freq|count|token|rating|n|{_ASIDES.pattern})s?"
)
_ARROW = re.compile(r" ?(?:-+>|=>|→|⇒) ?| [~>] ")
_GAPS = ("-", "--", "–", "—", "?", "??", "#NAME?", "#VALUE!", "#REF!", "#N/A")
"""What people, and spreadsheets, leave where there is no word."""


def heading_words(cell: str) -> list[str]:
    """The words of a heading such as `Token_frequency (2019)`."""
    return re.findall(r"[^\W\d_]+", cell.casefold())


def _is_label(cell: str) -> bool:
    words = heading_words(cell)
    return cell.isascii() and bool(words) and all(map(_LABEL.fullmatch, words))


def _is_plain(cell: str) -> bool:
    return bool(re.fullmatch("[a-z]+", cell))


def _compared(*words: str) -> SequenceMatcher[str]:
    one, other = (word[:60].replace(" ", "").lower() for word in words)
    return SequenceMatcher(None, one, other)


def _likeness(one: str, other: str) -> float:
    return _compared(one, other).ratio()


def _replaced(one: str, other: str) -> int:
    """The letters that each word has and the other lacks; of the two counts, the smaller."""
    *shared, (*lengths, _) = _compared(one, other).get_matching_blocks()
    return min(lengths) - sum(block.size for block in shared)


def _column(rows: Sequence[Row], index: int) -> list[str]:
    return [row.cell(index) for row in rows[:GLANCE]]


def is_numeric(cells: Sequence[str]) -> bool:
    """Whether most of the cells that hold anything hold numbers."""
    filled = [cell for cell in cells if cell.casefold() not in MISSING]
    return 2 * sum(map(is_number, filled)) > len(filled)


def numeric_columns(rows: Sequence[Row]) -> list[int]:
    """The columns of numbers, except those that only number the rows."""
    width = max((len(row.cells) for row in rows[:GLANCE]), default=0)
    columns = (_column(rows, index) for index in range(width))
    return [
        index
        for index, cells in enumerate(columns)
        if is_numeric(cells)
        and (index > 0 or len(cells) < 3 or cells != [str(n) for n in range(1, len(cells) + 1)])
    ]


def _stands_out(cell: str, below: Sequence[str]) -> bool:
    """Whether it has a capital where no word below has one, or no spaces where they all do."""
    if re.fullmatch(r"\S{1,3}( \S{1,2})+", cell):  # Segments.
        return False
    text = "\n".join(below)
    spaced = len(cell) > 3 and " " not in cell and all(" " in word for word in below)
    capital = cell[:1].isupper() and (
        cell[0] not in text or (text.isupper() and not cell.isupper())
    )
    return len(below) > 1 and (spaced or (capital and not re.search("[A-Z][a-z]{2}", text)))


def _is_title(cell: str, below: Sequence[Row]) -> bool:
    """Whether a row of one cell is English, and the rows below it are not."""
    if not below or re.search(r"[ˈˌ]|\b[A-Z]{2}[012]\b", cell):
        return False
    words, firsts = heading_words(cell), _column(below, 0)
    plain = 2 * sum(map(_is_plain, firsts)) > len(firsts)
    if plain and _is_plain(cell) and len(below[-1].cells) == 1:
        return False  # test, blick, gutch
    if any(
        len(word) > 3 - cell[0].isupper() * (len(words) > 1) and _LABEL.fullmatch(word)
        for word in words
    ):
        return cell.isascii() or len(words) > 2
    prose = re.match("[A-Z][a-z]{2}|[A-Z][a-z]* [a-z]{3}|[A-Z]{4,} [A-Z]{4}", cell)
    return bool(prose) and (len(words) > 1 or not plain) and _stands_out(cell, firsts)


def _is_header(cells: list[str], below: Sequence[Row]) -> bool:
    """Whether a row of several cells is made of labels, or is unlike the rows below it."""
    if not below or any(map(is_number, cells)):
        return False
    numeric = [index for index in range(len(cells)) if is_numeric(_column(below, index))]
    if any(cells[i].casefold() not in MISSING and _is_label(cells[i]) for i in numeric):
        return True
    texts = [(cell, _column(below, i)) for i, cell in enumerate(cells) if cell and i not in numeric]
    words = [cell for cell, _ in texts[:2]]
    if len(words) == 2 and words[1].isalpha() and words[1].startswith(words[0]):
        return False  # form, forms
    if words and all(map(_is_label, words)):
        return True
    capitals = {word[0] for word in words if word[0].isupper()}
    unlike = len(words) < 2 or len(capitals) == 2 or _likeness(*words) < 0.5
    above_numbers = any(len(cells[i]) > 3 and heading_words(cells[i]) for i in numeric)
    return unlike and (
        (above_numbers and len(below) > 1)
        or (bool(texts) and all(_stands_out(*pair) for pair in texts[:2]))
    )


def split_header(
    table: Table,
    is_known: Callable[[list[str]], bool],
    is_data: Callable[[list[str]], bool] = lambda _: False,
) -> tuple[list[str], list[Row]]:
    """`Table.under_header`, also for a title or a header that `is_known` does not know.

    A row for which `is_data` holds is neither.
    """
    last = _column(table.rows[-3:], 0)
    is_wug = all(map(_is_plain, last))  # Among blick and gutch, wug is no heading.
    headings, rows = table.under_header(lambda r: is_known(r) and not (is_wug and r == ["wug"]))
    plain = list(map(_is_plain, _column(rows, 0)))
    if len(headings) == 1 and (any(plain) or headings == ["wug"]):
        remark(f"{table.name}: {headings[0]!r} is taken as a heading, and not as a word")
    if headings or not table.is_file:
        return headings, rows
    for index, row in enumerate(rows[:_TITLES]):
        below, filled = rows[index + 1 : index + GLANCE], list(filter(None, row.cells))
        if is_data(row.cells):
            break
        if len(filled) > 1:
            if not _is_header(row.cells, below):
                break
            body = [other for other in rows[index + 1 :] if other.cells != row.cells]
            return [cell.casefold() for cell in row.cells], body
        if not _is_title(filled[0], below[min(_TITLES, len(below) // 3) :]):
            break
        may_be_word = " " not in filled[0] and len(below[-1].cells) == 1
        remedy = "; if it is a word, put the heading `word` above it" * may_be_word
        remark(f"{table.name}, line {row.line}: taken as a title: {filled[0]}{remedy}")
    else:
        index = min(len(rows), _TITLES)
    return [], rows[index:]


def _untabbed(table: Table) -> Table:
    """Pairs that were typed with an arrow or a space between them."""
    top = [row.cells[0] for row in table.rows[:GLANCE]]
    if any(len(row.cells) > 1 for row in table.rows):
        return table
    splitter = _ARROW
    if 2 * sum(bool(_ARROW.search(text)) for text in top) <= len(top):
        splitter, parts = re.compile(" "), [text.split() for text in top]
        pairs = [p for p in parts if len(p) == 2 or (len(p) == 3 and is_number(p[2]))]
        if 2 * sum(_likeness(*pair[:2]) >= 0.5 for pair in pairs) <= len(top):
            return table
    rows = [Row(row.line, splitter.split(row.cells[0])) for row in table.rows]
    kept = [
        new if len(new.cells) == 2 or is_number(new.cells[-1]) else old
        for old, new in zip(table.rows, rows, strict=True)
    ]
    return Table(table.name, kept, table.is_file)


def _by_position(table: Table, rows: list[Row], required: int, count: int) -> list[int | None]:
    """With no header: the first columns of words, and then what follows them."""
    width = max(len(row.cells) for row in rows)
    filled = [index for index in range(width) if any(row.cell(index) for row in rows)]
    if len(filled) > required and all(map(is_number, _column(rows, filled[0]))):
        remark(f"{table.name}: column {filled.pop(0) + 1} is taken as row numbers")
    if required == 1 and table.is_file and len(rows) == 1 and not numeric_columns(rows):
        if len(filled) > 2:
            raise table.error("this is one row of many words; give one on each line", rows[0])
        if len(filled) == 2:
            remark(f"{table.name}: only the first column is read")
    if required == 2 and len(filled) > 2:
        first, second, third = (_column(rows, index) for index in filled[:3])
        if not any(map(is_number, third)) and not set(map(str.casefold, third)) <= set(MISSING):
            if fmean(map(_likeness, second, third)) > fmean(map(_likeness, first, second)):
                raise table.error("there are three columns of words; head two `base`, `derivative`")
            remark(f"{table.name}: column {filled[2] + 1} has no numbers, and is not used")
            del filled[2:]
    return [*filled, *[None] * count][:count]


def _by_heading(
    table: Table, headings: list[str], rows: list[Row], places: list[int | None], required: int
) -> list[int | None]:
    """Under a header that does not name them all: the first columns of words."""
    texts = [
        index
        for index, heading in enumerate(headings)
        if index not in places[required:]
        and not _ASIDES.fullmatch(heading)
        and any(_column(rows, index))
        and not is_numeric(_column(rows, index))
    ][:required]
    named = " and ".join(repr(headings[index]) for index in texts)
    if len(texts) < required:
        raise table.error("the header names too few columns of words; head them `base` and so on")
    remark(f"{table.name}: the first row is taken as a header, and the words from {named}")
    return [*texts, *places[required:]]


def number_column(
    table: Table, headings: list[str], rows: list[Row], names: Sequence[str]
) -> int | None:
    """The column under one of these names, or the only one of numbers whose heading has one."""
    if exact := [headings.index(name) for name in names if name in headings]:
        return exact[0]
    numeric = [index for index in numeric_columns(rows) if any(headings[index : index + 1])]
    loose = [index for index in numeric if set(heading_words(headings[index])) & set(names)]
    if len(loose) == 1:
        remark(f"{table.name}: column {headings[loose[0]]!r} is taken as the {names[0]}")
        return loose[0]
    if unused := [headings[index] for index in numeric if not _ASIDES.fullmatch(headings[index])]:
        remark(
            f"{table.name}: column {unused[0]!r} is not used; if it should be, head it {names[0]}"
        )
    return None


def _may_be_headings(cells: list[str]) -> bool:
    """Whether they have no phonetic letter, and are not spaced as segments."""
    return not any(re.search(r"[\u0250-\u02ff]|(?<!\S)\S{1,3} \S{1,3}(?!\S)", c) for c in cells)


def _check_pairs(table: Table, rows: list[Row], headed: bool) -> None:
    for row in rows:
        if row.cells[1] in _GAPS:
            raise table.error(f"{row.cells[1]!r} is not a word; fill it in, or remove the row", row)
    if table.is_file and not headed and len(rows) > 3 and _may_be_headings(rows[0].cells[:2]):
        first, *others = (_replaced(*row.cells[:2]) for row in rows[:GLANCE])
        if first > 1 and 10 * sum(other >= first for other in others) < len(others):
            pair = " and ".join(map(repr, rows[0].cells[:2]))
            remark(f"{table.name}: {pair} are taken as words; as headings, write base, derivative")


def word_columns(table: Table, columns: Mapping[str, Sequence[str]], required: int = 1) -> Table:
    """As `Table.select`. The `required` columns hold words, and the next one numbers.

    >>> rows = [Row(1, ["nom", "gen"]), Row(2, ["ruka", "ruki"])]
    >>> word_columns(Table("nouns", rows), {"base": (), "derivative": ()}, 2).rows
    [Row(line=2, cells=['ruka', 'ruki'])]
    """
    table = _untabbed(table) if required == 2 else table
    headings, rows = split_header(table, lambda row: None not in places_of(columns, row)[:required])
    if not rows:
        return Table(table.name, [], table.is_file)
    places = places_of(columns, headings)
    if headings and len(columns) > required:
        name = list(columns)[required]
        places[required] = number_column(table, headings, rows, [name, *columns[name]])
    if not headings:
        places = _by_position(table, rows, required, len(columns))
    elif None in places[:required]:
        places = _by_heading(table, headings, rows, places, required)
    elif required == 2 and headings[0] != "derivative" and places[:2] == [1, 0]:
        remark(f"{table.name}: the bases are taken from column 2, {headings[1]!r}")
    if len(places) > required and (place := places[required]) is not None:
        check_commas(table, rows, place, len(headings))
    selected = table.pick(rows, list(columns), places, required)
    if required == 2:
        _check_pairs(table, selected.rows, bool(headings))
    return selected


def check_commas(table: Table, rows: list[Row], column: int, width: int) -> None:
    """Refuses a number such as 1,000 that its comma cut in two. `width` is the header's, or 0."""
    usual = width or min((len(row.cells) for row in rows if row.cell(column)), default=0)
    for row in rows if table.is_file else ():
        whole, rest = row.cell(column), row.cell(column + 1)
        if rest.isdigit() and whole.isdigit() and (len(row.cells) > usual or rest == "000"):
            raise table.error(f"{whole},{rest} may be one number; write it without a comma", row)
