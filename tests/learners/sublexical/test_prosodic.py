"""Constructed words, in patterns modelled on the languages that are named."""

import random

import pytest

from phonolearn.learners import learn_sublexicons
from phonolearn.learners.sublexical.hypotheses import hypothesize
from phonolearn.learners.sublexical.lexicon import read_lexicon
from phonolearn.learners.sublexical.partition import discover
from phonolearn.learners.sublexical.settings import Settings
from support import data

CONSONANTS, VOWELS = "ptkbdmnslrhw", "aiueo"


def syllables(rng, least=2, codas=0.3, clusters=0.0):
    """Each is an onset, a nucleus and a coda."""
    word = [
        [rng.choice(CONSONANTS), rng.choice(VOWELS), rng.choice("mnlr") * (rng.random() < codas)]
        for _ in range(rng.randint(least, 4))
    ]
    if rng.random() < clusters:
        word[0][0] = rng.choice(["pl", "kr", "br", "tr", ""])
    return word


def said(word, stress=None):
    marks = ["ˈ" * (stress is not None and i == stress % len(word)) for i in range(len(word))]
    return "".join(c + mark + v + coda for (c, v, coda), mark in zip(word, marks, strict=True))


def ulwa(rng):
    word = syllables(rng, 1)
    head = 1 if word[0][2] or len(word) == 1 else 2
    return said(word, head - 1), said(word[:head], -1) + "ka" + said(word[head:])


def samoan(rng):
    word = syllables(rng, codas=0)
    return said(word, -2), said(word[:-1]) + said(word[-2:], 0)


def ilokano(rng):
    word = syllables(rng, clusters=0.4)
    return said(word), said(word)[: len(word[0][0]) + 2] + said(word)


def tagalog(rng):
    word = syllables(rng)
    word[0][0] += rng.choice(["", "j"])
    return said(word), "maɡ" + word[0][0][0] + word[0][1] + said(word)


def greek(rng):
    word = said(syllables(rng))
    return word, word[0] + "e" + word + "ka"


def arabic(rng):
    a, b, c = rng.sample("ktbdmnlr", 3)
    return a + rng.choice("aiu") + b + rng.choice(["", "a", "aː"]) + c, f"ʔa{a}{b}uː{c}"


def russian(rng):
    word = syllables(rng)
    return said(word, rng.randrange(1, len(word))), said(word, 0)


def english(rng):
    word = syllables(rng)
    return said(word, rng.randrange(len(word) - 1)), said(word, -1) + "ʔɪti"


def rightwards(rng):
    word = syllables(rng, 3)
    stress = rng.randrange(len(word) - 1)
    return said(word, stress), said(word, stress + 1)


def yiddish(rng):
    word = syllables(rng, clusters=0.5)
    return said(word), "ʃm" + said(word)[len(word[0][0]) :]


def truncating(rng):
    word = syllables(rng, codas=0.5)
    return said(word), said(word[:-1])


PATTERNS = {
    ulwa: "add [k a] after stressed syllable",
    samoan: "add unstressed copy of (penultimate syllable) before penultimate syllable",
    ilokano: "add copy of (first segment through segment after first nucleus) at left edge",
    tagalog: "add [m a ɡ] + copy of (first segment) + copy of (first nucleus) at left edge",
    greek: "add copy of (first segment) + [e] at left edge, add [k a] at right edge",
    arabic: "fit consonants to [ʔ a C1 C2 uː C3]",
    russian: "shift stress to first nucleus",
    english: "add [ʔ ɪ t i] at right edge, shift stress to final nucleus",
    rightwards: "shift stress to posttonic nucleus",
    yiddish: "replace first onset by [ʃ m]",
    truncating: "delete final syllable",
}


@pytest.mark.parametrize("pattern", PATTERNS, ids=lambda pattern: pattern.__name__)
def test_one_operation_is_found_and_extends_to_new_words(pattern):
    rng = random.Random(0)
    pairs = [pattern(rng) for _ in range(40)]
    model = learn_sublexicons(pairs[:30])
    assert [str(s.operation) for s in model.sublexicons] == [PATTERNS[pattern]]
    assert [model.derive(base)[0].form for base, _ in pairs[30:]] == [d for _, d in pairs[30:]]
    original = discover(read_lexicon(pairs), Settings(simple_changes=False)).operations
    changes = [change for operation in original for change in operation.changes]
    assert all(change.fixed and not change.site.edge for change in changes)
    assert not any(change.site.index for change in changes if change.site.anchor == "stress")


def test_vowel_harmony_is_not_copying():
    rng = random.Random(1)
    harmony = dict(zip("aiueo", "aiuiu", strict=True))
    words = [syllables(rng, codas=1) for _ in range(60)]
    pairs = [(said(word), said(word) + harmony[word[-1][1]]) for word in words]
    assert not any(op.copies for op in discover(read_lexicon(pairs), Settings()).operations)
    echoes = [(said(word), said(word) + word[-1][1]) for word in words]
    [operation] = discover(read_lexicon(echoes), Settings()).operations
    assert str(operation) == "add copy of (final nucleus) at right edge"


def test_parts_of_a_long_copy_are_not_each_proposed_with_a_fixed_rest():
    rng = random.Random(0)
    words = [
        [s for _ in range(3) for s in (rng.choice("ptkmns"), rng.choice("aiu"))] for _ in range(300)
    ]
    lexicon = read_lexicon([("".join(word), "".join(word[:4] + word)) for word in words])
    copies = [c for changes in hypothesize(lexicon, Settings()) for c in changes if not c.fixed]
    assert 0 < len(copies) < 100


def test_two_examples_do_not_show_a_copy():
    pairs = [("sulat", "susulat"), ("bili", "bibili")]
    assert len(discover(read_lexicon(pairs), Settings()).operations) == 2
    assert len(discover(read_lexicon([*pairs, ("takbo", "tatakbo")]), Settings()).operations) == 1


def test_english_ought_is_one_sublexicon():
    folder = data("simulations/english_past")
    lexicon = read_lexicon(folder / "train.txt", folder / "features.txt")
    assert "replace final rhyme by [ɔ t]" in map(str, discover(lexicon, Settings()).operations)
