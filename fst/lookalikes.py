"""Characters that people type for one another, such as `g` and `ɡ`.

- `USUAL`: the usual spelling of each. `VOWELS`: the letters on which a stress mark may stand.
- `Lookalikes`: respells text that a machine could not otherwise read.
- `remark_overlooked`: for a machine that reads anything, and so is never respelled.
"""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable

import pynini

from phonolearn.fst.alphabet import labels_of, symbols_of
from phonolearn.fst.binary import arc_array, arc_sources
from phonolearn.fst.errors import remark
from phonolearn.fst.tokens import OpenAlphabetError, characters_of, token_type
from phonolearn.fst.wildcards import has_wildcards, known_symbols

_TIE, _LOW_TIE = "\u0361", "\u035c"
_LETTERS = {"g": "ɡ", ":": "ː", "'": "ˈ", "’": "ˈ", "ε": "ɛ", "ǝ": "ə"}
_LIGATURES = {"ʧ": "tʃ", "ʤ": "dʒ", "ʦ": "ts", "ʣ": "dz", "ʨ": "tɕ", "ʥ": "dʑ"}
USUAL = _LETTERS | {_LOW_TIE: _TIE} | {one: _TIE.join(two) for one, two in _LIGATURES.items()}

VOWELS = "iyɨʉɯuɪʏʊeøɘɵɤoəɛœɜɞʌɔæɐaɶɑɒɚɝᵻᵿ"

_LETTER_GROUPS = [
    (usual, *(typed for typed in _LETTERS if _LETTERS[typed] == usual))
    for usual in dict.fromkeys(_LETTERS.values())
]
_AFFRICATES = [(one, _TIE.join(two), _LOW_TIE.join(two), two) for one, two in _LIGATURES.items()]
_MARKS, _SYLLABIC = "ˈˌ'’", "\u0329\u030d"


def _readable(fst: pynini.Fst) -> Collection[str] | None:
    """The symbols or characters that the machine reads; `None` if it reads any."""
    if (kind := token_type(fst)) == "symbol":
        return None if has_wildcards(fst) else symbols_of(fst).values()
    if kind == "byte" and set(range(0x80, 0xE0)) - {0xC0, 0xC1} <= set(labels_of(fst)):
        return None
    try:
        return characters_of(fst, "input", kind)
    except OpenAlphabetError:
        return None


class Lookalikes:
    """Respells what a machine cannot read as something alike that it can.

    Spellings that the `written` symbols tell apart are left alone. If the machine's stress marks
    are part of its vowels, as in `ˈa`, then `ˈpa` becomes `pˈa`.

    >>> Lookalikes(pynini.union("ɡ", "aː", "tʃ"))("ga:ʧx")
    'ɡaːtʃx'
    """

    def __init__(self, fst: pynini.Fst, written: Iterable[str] = ()) -> None:
        symbols = set(_readable(fst) or ())
        read, theirs = "\0".join(symbols), "\0".join(written)
        self._swaps: dict[str, str] = {}
        for group in (*_LETTER_GROUPS, *_AFFRICATES):
            known = [form for form in group if form in read or symbols.issuperset(form)]
            if known and sum(form in theirs for form in group) < 2:
                self._swaps |= {form: known[0] for form in group if form not in known}
        marked = [symbol[1:] for symbol in symbols if symbol[0] in _MARKS]
        vowels = re.escape(VOWELS + "εǝ" + "".join(symbol[:1] for symbol in marked))
        onset = f"([{_MARKS}]) ?((?:[^{vowels}{_MARKS}](?![{_SYLLABIC}]))+)"
        self._onset = re.compile(onset if marked and all(marked) else "(?!)()()")
        self._pattern = re.compile("|".join(map(re.escape, self._swaps)) or "(?!)")

    def __call__(self, text: str) -> str:
        text = self._pattern.sub(lambda found: self._swaps[found[0]], text)
        if self._onset.search(text):
            return self._onset.sub(r"\2\1", unicodedata.normalize("NFD", text))
        return text


def _named_bytes(fst: pynini.Fst) -> set[int]:
    """The bytes that it treats apart from most of ASCII, or from their block of UTF-8."""
    arcs = defaultdict(set)
    listed = zip(arc_sources(fst).tolist(), arc_array(fst).tolist(), strict=True)
    for source, (byte, written, weight, target) in listed:
        arcs[byte].add((source, -1 if written == byte else written, weight, target))
    sizes = Counter(map(frozenset, arcs.values()))
    return {b for b, own in arcs.items() if sizes[frozenset(own)] < (64 if b < 0x80 else 16)}


def remark_overlooked(fst: pynini.Fst, texts: Iterable[str]) -> None:
    """Remarks if the machine has a rule about `g`, and would pass the texts' `ɡ` as any symbol."""
    text = "".join(texts)
    groups = [group for group in _LETTER_GROUPS if any(form in text for form in group)]
    if not groups or _readable(fst) is not None:
        return
    if token_type(fst) == "symbol":
        named = set("".join(known_symbols(fst)))
    else:
        special = _named_bytes(fst)
        named = {form for group in groups for form in group if special.issuperset(form.encode())}
    for group in groups:
        known = [form for form in group if form in named]
        if known and (others := [form for form in group if form in text and form not in named]):
            ours, theirs = (f"{form} (U+{ord(form):04X})" for form in (known[0], others[0]))
            remark(f"The machine names {ours}, so it takes {theirs} for another symbol.")
