"""`sample`: the words of a stress pattern, all of them or a random draw with errors."""

import numpy as np

from phonolearn.fst.alphabet import Word
from phonolearn.fst.counting import count_words, draw_words
from phonolearn.fst.errors import InputError, LimitError
from phonolearn.fst.language import enumerate_words
from phonolearn.fst.strings import Strings
from phonolearn.grammars.stress.grammar import StressGrammar
from phonolearn.grammars.stress.syllables import PRIMARY, STRESSES, SYLLABLES

MAX_SYLLABLES = 100
MAX_WORDS = 5_000_000
COMMONEST_LENGTH, DECAY = 3, 0.75


def check_length(max_syllables: int) -> None:
    """Raises `InputError` unless this is a length from 1 to `MAX_SYLLABLES`."""
    if max_syllables < 1:
        raise InputError(f"words cannot have at most {max_syllables} syllables; give 1 or more")
    if max_syllables > MAX_SYLLABLES:
        raise LimitError(f"{max_syllables:,} syllables are too many; the limit is {MAX_SYLLABLES}")


def sample(
    grammar: StressGrammar,
    max_syllables: int = 9,
    words: int | None = None,
    noise: float = 0.0,
    seed: int = 0,
) -> list[Word]:
    """Every word of 1 to `max_syllables` syllables, shortest first; or else `words` tokens.

    Tokens are drawn with replacement: a length n, with weight 0.75^|n-3| among the lengths that
    the pattern allows, and then any of its words of that length. With probability `noise`, a
    word's main-stressed syllable swaps stress marks with another of its syllables.

    >>> from phonolearn.grammars.stress import pattern
    >>> sample(pattern("2R"), 3)
    [("L'",), ("L'", 'L'), ('L', "L'", 'L')]
    """
    check_length(max_syllables)
    if not 0 <= noise <= 1:
        raise InputError(f"the noise {noise} is not a probability; give one from 0 to 1")
    if seed < 0 or (words is not None and words < 1):
        raise InputError("the number of words must be 1 or more, and the seed 0 or more")
    counts = count_words(grammar.fst, max_syllables)[1:]
    if not any(counts):
        raise InputError(f"the pattern has no word of up to {max_syllables} syllables; allow more")
    if (size := words or sum(counts)) > MAX_WORDS:
        raise LimitError(
            f"{size:,} words are too many; the limit is {MAX_WORDS:,}: draw fewer, with --words"
        )
    rng = np.random.default_rng(seed)
    if words is None:
        listed = list(filter(None, enumerate_words(grammar.fst, max_syllables)))
        if not noise:
            return listed
        drawn = SYLLABLES.pack(listed)
    else:
        lengths = np.flatnonzero(list(map(bool, counts))) + 1
        weights = DECAY ** np.abs(lengths - COMMONEST_LENGTH)
        chosen = rng.choice(lengths, words, p=weights / weights.sum())
        drawn = draw_words(grammar.fst, SYLLABLES, chosen, rng)
    return list(map(SYLLABLES.decode, _misplaced(drawn, noise, rng)))


def _misplaced(words: Strings, noise: float, rng: np.random.Generator) -> Strings:
    """Monosyllables and words with no main stress have nothing to swap, and stay as they are."""
    marks = (words.labels - 1) % len(STRESSES)
    mains = np.flatnonzero(marks == STRESSES.index(PRIMARY))
    rows, firsts = np.unique(words.owners[mains], return_index=True)
    hit = (words.lengths[rows] > 1) & (rng.random(len(rows)) < noise)
    mains, starts, lengths = mains[firsts[hit]], words.starts[rows[hit]], words.lengths[rows[hit]]
    others = starts + (mains - starts + rng.integers(1, lengths)).astype(np.int64) % lengths
    swapped = marks.copy()
    swapped[mains], swapped[others] = marks[others], marks[mains]
    return Strings(words.labels - marks + swapped, words.lengths)
