"""Where charts come from.

- `read_chart`: a user's feature file.
- `arpabet`: the built-in chart for CMUdict's symbols.
- `spelling_chart`: the chart for some words in plain spelling.
- `choose_chart`: the user's chart, a built-in one by name, or the one that fits the words.
"""

import re
from collections.abc import Sequence
from functools import cache

from phonolearn.fst.errors import remark
from phonolearn.grammars.segments import ipa, spelling
from phonolearn.grammars.segments.chart import Chart, feature_name
from phonolearn.grammars.segments.symbols import PRIMARY, SECONDARY, fold
from phonolearn.grammars.tables import Source, read_table

_ARPABET = (  # noqa: SIM905
    "P p B b T t D d K k G ɡ CH tʃ JH dʒ F f V v TH θ DH ð S s Z z SH ʃ ZH ʒ HH h M m N n NG ŋ "
    "L l R ɹ W w Y j IY iː IH ɪ EY eɪ EH ɛ AE æ AA ɑ AO ɔ OW oʊ UH ʊ UW uː AH ʌ ER ɚ "
    "AY aɪ AW aʊ OY ɔɪ"
).split()
ARPABET_TO_IPA = dict(zip(_ARPABET[::2], _ARPABET[1::2], strict=True))
_SIGNS = {"−": "-", "–": "-", "": "0"}


@cache
def arpabet() -> Chart:
    """ARPAbet, with the IPA chart's features. A vowel may carry a stress digit, 1 for primary."""
    rows = {}
    for symbol, letter in ARPABET_TO_IPA.items():
        digits = {"0": "", "1": PRIMARY, "2": SECONDARY} if symbol[0] in "AEIOU" else {}
        for digit, stress in (digits | {"": ""}).items():
            values = dict(zip(ipa.FEATURES, ipa.features_of(stress + letter) or (), strict=True))
            unmarked = {"stress": "0", "primary_stress": "0"} if digits and not digit else {}
            rows[symbol + digit] = list((values | unmarked).values())
    return Chart(ipa.FEATURES, rows, "arpabet")


def read_chart(source: Source, encoding: str = "utf-8", nucleus: str = "syllabic") -> Chart:
    """A header of feature names, then each symbol with its values. A blank value is 0.

    Also reads the Minimal Generalization Learner's `.fea` charts, whose first column is a code.
    """
    table = read_table(source, encoding)
    rows = [row for row in table.rows if row.cells[0] != "empty"]
    while len(rows) > 1 and len(rows[0].cells) == 1 < len(rows[1].cells) - 1:  # A title.
        del rows[0]
    if rows and rows[0].cells[0].casefold() == "ascii":
        rows = [row._replace(cells=row.cells[1:]) for row in rows if row.cells[0]]
        rows = [row._replace(cells=_from_mgl(row.cells)) for row in rows]
    if len(rows) < 2:
        raise table.error("this chart has no segments; give a header, then a row for each")
    header, *rows = rows
    lacks_corner = all(len(row.cells) == len(header.cells) + 1 for row in rows)
    names = list(map(feature_name, header.cells if lacks_corner else header.cells[1:]))
    if not names or any(re.fullmatch(r"[-+−\d]*", name) for name in names):
        raise table.error("the header must name each feature, with a tab between columns", header)
    if repeated := [name for name in names if names.count(name) > 1]:
        raise table.error(f"the feature {repeated[0]!r} is named twice; rename one", header)
    segments: dict[str, list[str]] = {}
    seen: set[tuple[str, ...]] = set()
    for row in rows:
        symbol, *cells = row.cells
        if not symbol or " " in symbol or len(cells) > len(names):
            raise table.error(f"give one symbol and then at most {len(names)} values", row)
        cells += [""] * (len(names) - len(cells))
        values = [_SIGNS.get(cell, cell).replace(" ", "_") for cell in cells]
        if segments.get(symbol, values) != values:
            raise table.error(f"{symbol!r} is listed twice with different values; keep one", row)
        if (fold(symbol), *values) not in seen:  # `g` beside an identical `ɡ` is one segment.
            seen.add((fold(symbol), *values))
            segments[symbol] = values
    return Chart(names, segments, "user", feature_name(nucleus))


def _from_mgl(cells: list[str]) -> list[str]:
    """There 1 is plus, 0 is minus and -1 is unspecified; scales keep their higher numbers."""
    return cells[:1] + [{"1": "+", "0": "-", "-1": "0"}.get(cell, cell) for cell in cells[1:]]


def spelling_chart(words: Sequence[str]) -> Chart:
    """The open chart for plain spelling, with these words' vowels if they must be inferred."""
    rows = {v: ("+", *spelling.features_of(v)[1:]) for v in spelling.inferred_vowels(words)}
    return Chart(spelling.FEATURES, rows, "spelling")


def choose_chart(
    features: Chart | Source | None, words: Sequence[str], encoding: str = "utf-8"
) -> Chart:
    """`features` is a chart, a file, or "ipa", "arpabet" or "spelling".

    Without it, words that are mostly in ARPAbet symbols get that chart, and all others IPA.
    """
    if features is None:
        tokens = " ".join(words[:200]).split()
        capitals = [token for token in tokens if token.isupper() and token in arpabet().alphabet]
        features = "arpabet" if 2 * len(capitals) > len(tokens) else "ipa"
        spelled = [token for token in tokens if re.search("[cstpw]h|ck|[a-z]'s$", token)]
        if "".join(tokens).isascii() and 20 * sum(len(t) > 2 for t in spelled) > len(tokens):
            remark(
                f"words such as {spelled[0]!r} are read as IPA; for plain spelling, add --spelling"
            )
    if isinstance(features, Chart):
        return features
    if features == "arpabet":
        return arpabet()
    if features in ("ipa", "spelling"):
        return Chart.ipa() if features == "ipa" else spelling_chart(words)
    return read_chart(features, encoding)
