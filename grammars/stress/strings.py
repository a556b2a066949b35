"""Many stress strings at once, as labels of `SYLLABLES`.

- `are_stress_strings`: whether words are written as syllables, and not as segments.
- `pack_syllables`: words in any notation, digits too.
- `scan_syllables`: millions of lines in our own notation, without a Python object for each.
- `weights_and_stresses`, `syllable_labels`: a label's two parts, and back.
- `written`: a word's labels as text.
"""

import re
from collections.abc import Iterable, Sequence
from functools import cache

import numpy as np

from phonolearn.fst.errors import InputError, LimitError, located
from phonolearn.fst.strings import Ints, Strings
from phonolearn.grammars.stress.syllables import STRESSES, SYLLABLES, WEIGHTS, parse_syllables

MAX_LENGTH = 1000
"""Syllables in one word."""
PLAIN = f"{WEIGHTS}{''.join(STRESSES)} .".encode()
"""The characters that `scan_syllables` reads, besides line ends."""

_DIGITS = re.compile(r"[\s.]*[012][012\s.]*")
_GLANCE = 200
"""The words at the top of a list that tell its notation."""
_END, _GAP, _MARK = 16, 32, 64
"""Codes beside the labels. A mark's is its stress level times `_MARK`."""
_CODES = bytes.maketrans(
    PLAIN + b"\n", bytes([*SYLLABLES.encode(WEIGHTS), _MARK, 2 * _MARK, _GAP, _GAP, _END])
)


def weights_and_stresses(labels: Ints) -> tuple[Ints, Ints]:
    """Indices into `WEIGHTS` and `STRESSES`."""
    return np.divmod(labels - 1, len(STRESSES))


def syllable_labels(weights: Ints | int, stresses: Ints | int) -> Ints:
    """The inverse of `weights_and_stresses`."""
    return np.asarray(weights * len(STRESSES) + stresses + 1)


def written(labels: Sequence[int]) -> str:
    """The word in our notation."""
    return " ".join(SYLLABLES.decode(labels))


def are_stress_strings(texts: Sequence[str]) -> bool:
    """Whether most letters are weights, so that one slip does not turn a list into IPA.

    >>> are_stress_strings(["L Q' L"]), are_stress_strings(["2 0"]), are_stress_strings(["L IY1"])
    (True, True, False)
    """
    text = re.sub(r"[Ww]\d[_.][Ss]?\d", "L", " ".join(texts[:_GLANCE]))
    if 2 * len(re.findall(r"\b[AEIOU][AEHORWY][012]?\b", text)) > len(texts[:_GLANCE]):
        return False
    letters = re.findall(r"[^\W_ˈˌ]", text)
    return 2 * sum(letter in WEIGHTS + "012" for letter in letters) >= len(letters)


def _main_digit(texts: Sequence[str]) -> int:
    """The digit that is the only one used, or that more words have exactly once."""
    used = [digit for digit in "12" if any(digit in text for text in texts)]
    once = {digit: sum(text.count(digit) == 1 for text in texts) for digit in used}
    if len(used) == 2 and once["1"] == once["2"]:
        raise InputError("either 1 or 2 could be the main stress; say which with --primary-digit")
    return int(max(used, key=once.__getitem__, default="2"))


def _check_length(length: int) -> None:
    if length > MAX_LENGTH:
        raise LimitError(f"a word has over {MAX_LENGTH:,} syllables; give one word on each line")


def pack_syllables(
    texts: Sequence[str],
    file: str | None = None,
    lines: Sequence[int] = (),
    primary_digit: int | None = None,
) -> Strings:
    """Reads words, which stand on `lines` of `file` if those are given.

    If most are digits, all are: light syllables, of which `primary_digit` has main stress.

    >>> [SYLLABLES.decode(word) for word in pack_syllables(["1 0 2", "20"])]
    [('L`', 'L', "L'"), ("L'", 'L')]
    """
    if primary_digit not in (None, 1, 2):
        raise InputError(f"the digit for main stress is 1 or 2, not {primary_digit}")
    digits = None
    if 2 * sum(map(bool, map(_DIGITS.fullmatch, texts[:_GLANCE]))) > len(texts[:_GLANCE]):
        with located(file):
            main = primary_digit or _main_digit(texts)
        digits = str.maketrans({"0": "L", str(main): "L'", str(3 - main): "L`"})

    @cache
    def token(text: str) -> bytes:
        return bytes(SYLLABLES.encode(parse_syllables(text)))

    def word(text: str) -> bytes:
        if digits and not _DIGITS.fullmatch(text):
            raise InputError(f"cannot read {text[:80]!r} as stress digits; write only 0, 1 and 2")
        try:
            labels = b"".join(map(token, (text.translate(digits) if digits else text).split()))
        except InputError:  # The message should quote the word; and a dot may stand alone.
            labels = token(text.translate(digits) if digits else text)
        if not labels:
            raise InputError("this word has no syllables; correct it")
        _check_length(len(labels))
        return labels

    words: list[bytes] = []
    try:
        words.extend(map(word, texts))
    except InputError as error:
        error.file, error.line = file, lines[len(words)] if len(lines) else None
        raise
    lengths = np.fromiter(map(len, words), dtype=np.int64, count=len(words))
    return Strings(np.frombuffer(b"".join(words), dtype=np.int8), lengths)


def scan_syllables(blocks: Iterable[bytes], file: str, first_line: int) -> tuple[Strings, Ints]:
    """The words in blocks of lines of `PLAIN` characters, and the line of each."""
    labels, lengths, line = bytearray(), [np.zeros(0, dtype=np.int64)], first_line
    for block in blocks:
        codes = np.frombuffer(block.translate(_CODES), dtype=np.uint8)
        levels = codes[1:] // _MARK
        if codes[0] >= _MARK or (levels.astype(bool) & (codes[:-1] >= _END)).any():
            for number, text in enumerate(block.decode().split("\n"), line):
                with located(file, number):
                    parse_syllables(text.strip())
        kept = (codes[:-1] + levels).tobytes().translate(None, bytes([_GAP, _MARK, 2 * _MARK]))
        ends = np.flatnonzero(np.frombuffer(kept, dtype=np.uint8) == _END)
        lengths.append(np.diff(ends, prepend=-1, append=len(kept)) - 1)
        labels += kept.translate(None, bytes([_END]))
        line += len(ends) + 1
    sizes = np.concatenate(lengths)
    if len(sizes):
        with located(file, first_line + int(sizes.argmax())):
            _check_length(sizes.max())
    filled = np.flatnonzero(sizes)
    return Strings(np.frombuffer(labels, dtype=np.int8), sizes[filled]), filled + first_line
