import math
import random
from collections import Counter

import numpy as np
import pynini
import pytest

from phonolearn.fst import InputError, LimitError, enumerate_words, read_machine
from phonolearn.fst.strings import Strings
from phonolearn.grammars.stress import SYLLABLES, StressGrammar, pattern, sample
from phonolearn.learners.stress.auto import essence, learn_auto
from support import data


def learn(words):
    tally = Counter(words)
    listed = [tuple(w.split()) if isinstance(w, str) else w for w in tally]
    result = learn_auto(SYLLABLES.pack(listed), np.array(list(tally.values()), dtype=float))
    exceptions = {" ".join(w) for w, bad in zip(listed, result.exceptions, strict=True) if bad}
    return result, StressGrammar(result.acceptor), exceptions


def published(name):
    return StressGrammar(read_machine(data(f"stress/typology/{name}.fsa")))


def test_the_papers_thirty_words_give_lhor():
    result, grammar, exceptions = learn(sample(pattern("lhor"), 4))
    assert grammar == pattern("lhor")
    assert (exceptions, result.support, result.elicit) == (set(), "strong", ())


def test_one_wrong_word_among_them_is_an_exception():
    _, grammar, exceptions = learn([*sample(pattern("lhor"), 4), "L L' H L"])
    assert (grammar, exceptions) == (pattern("lhor"), {"L L' H L"})


def test_a_word_missing_from_them_is_predicted_and_asked_for():
    words = [word for word in sample(pattern("lhor"), 4) if word != ("H'", "L")]
    result, grammar, _ = learn(words)
    assert grammar == pattern("lhor")
    assert result.support == "weak"
    assert result.elicit[0] == ("H", "L")


@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize(
    "name",
    ["latin-classical", "icua-tupi", "bulgarian", "cambodian", "seneca", "estonian", "maori"],
)
def test_sparse_samples(name, mirrored):
    target = published(name)
    if mirrored:
        target = StressGrammar(pynini.reverse(target.fst))
    _, grammar, exceptions = learn(sample(target, words=300, seed=7))
    assert (grammar, exceptions) == (target, set())


@pytest.mark.parametrize("name", ["fijian", "klamath", "murik", "walmatjari", "cayuvava"])
def test_noisy_samples_list_just_the_noise(name):
    target = published(name)
    words = sample(target, words=3000, noise=0.05, seed=7)
    result, grammar, exceptions = learn(words)
    assert (grammar, result.support) == (target, "strong")
    assert exceptions == {" ".join(word) for word in set(words) if not target.accepts(word)}
    assert exceptions


@pytest.mark.parametrize(
    ("name", "length"),
    [("icua-tupi", 10), ("mohawk", 8), ("malakmalak", 10), ("arabic-palestinian", 6), ("hopi", 6)],
)
def test_complete_samples(name, length):
    assert learn(sample(published(name), length))[1] == published(name)


def test_words_left_out_by_thinning_still_correct_the_grammar(monkeypatch):
    monkeypatch.setattr(essence, "MAX_SYLLABLES", 150)
    target = published("hindi-per-fairbanks")
    assert learn(sample(target, 7))[1] == target


def test_frequencies_decide_which_stressing_is_the_exception():
    initial, final = sample(pattern("1L"), 5), sample(pattern("1R"), 5)
    assert learn(initial * 40 + final)[1] == pattern("1L")
    assert learn(initial + final * 40)[1] == pattern("1R")


def test_corpus_frequencies_do_not_turn_exceptions_into_states():
    target = published("fijian")
    words = dict.fromkeys(sample(target, words=500, noise=0.03, seed=2))
    ranked = sorted(words, key=lambda word: not target.accepts(word))
    _, grammar, exceptions = learn({word: 10**7 // n for n, word in enumerate(ranked, 1)})
    assert exceptions == {" ".join(word) for word in words if not target.accepts(word)}
    assert grammar.states <= target.states


def test_uneven_shapes_are_not_mistaken_for_bans():
    rng = random.Random(0)
    shapes = [
        [*rng.choices("LH", (1, 2), k=rng.randint(1, 4)), *rng.choices("LH", (30, 1))]
        for _ in range(2000)
    ]
    words = [f"{shape[0]}' " + " ".join(shape[1:]) for shape in shapes]
    _, grammar, exceptions = learn([*words, "L'", "H'"])
    assert not exceptions
    assert grammar.assign("L L L L L L H") == ["L' L L L L L H"]


def test_a_rare_shape_keeps_its_stressing_in_a_large_irregular_list():
    counts = {"H'": 9000, "L'": 1}
    for shape in ("L L", "L H", "H L", "H H"):
        counts |= {shape.replace(" ", "' "): 9000, shape + "'": 3000}
    assert learn(counts)[1].assign("L") == ["L'"]


def test_order_makes_no_difference():
    words = sample(published("manam"), words=60, noise=0.05, seed=1)
    (one, first, _), (other, second, _) = learn(words), learn(words[::-1])
    assert (first, one.bits, one.elicit) == (second, other.bits, other.elicit)


def test_rates_count_as_their_ratios():
    counts = {"L'": 8, "L' L": 16, "L L'": 1, "L' L L": 8}
    assert learn({word: n / 1024 for word, n in counts.items()})[0].bits == learn(counts)[0].bits


def test_a_word_or_two_is_weak_support():
    assert learn(["L'"])[0].support == learn(["L' L", "L' L L"])[0].support == "weak"


@pytest.mark.parametrize("seed", range(24))
def test_any_sample_gives_a_consistent_result(seed):
    rng = random.Random(seed)
    culminative, words = seed % 2, []
    for _ in range(rng.randint(1, 25)):
        marks = rng.choices(["", "", "`", "'"][: 4 - culminative], k=rng.randint(1, 6))
        if culminative:
            marks[rng.randrange(len(marks))] = "'"
        words += [" ".join(rng.choice("LLH") + mark for mark in marks)] * rng.choice([1, 1, 9])
    result, grammar, exceptions = learn(words)
    assert exceptions == {word for word in words if not grammar.accepts(word)}
    assert StressGrammar(result.weighted) == grammar
    assert math.isfinite(result.bits)
    assert not result.exceptions.all()
    assert result.margin >= 0
    if culminative:
        assert all("".join(w).count("'") == 1 for w in enumerate_words(grammar.fst, 5))


@pytest.mark.parametrize(
    ("words", "counts", "message"),
    [
        ([], [], "empty"),
        ([[3], []], [1, 1], "empty"),
        ([[3]], [0], "positive"),
        ([[3]], [math.nan], "positive"),
        ([[3]], [math.inf], "positive"),
        ([[3]], [1, 1], "positive"),
        ([[3], [3]], [1, 1], "repeats"),
    ],
)
def test_bad_samples_are_refused(words, counts, message):
    with pytest.raises(InputError, match=message):
        learn_auto(Strings.of(words), np.array(counts))


def test_the_longest_word():
    assert learn(["L'" + " L" * 99])[1].accepts("L'" + " L" * 99)
    with pytest.raises(LimitError, match="100"):
        learn(["L'" + " L" * 100])
