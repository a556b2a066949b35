from collections import Counter

import pytest

from phonolearn.fst import InputError, LimitError
from phonolearn.grammars.stress import pattern, sample

LHOR = pattern("lhor")


def test_sample_2_of_the_paper():
    words = sample(LHOR, 4)
    assert Counter(map(len, set(words))) == {1: 2, 2: 4, 3: 8, 4: 16}
    assert words[:3] == [("L'",), ("H'",), ("L", "L'")]
    assert all(LHOR.check(words))


def test_lengths_follow_the_protocol():
    grammar = pattern("mohawk")
    words = sample(grammar, 9, words=20_000)
    weights = {n: 0.75 ** abs(n - 3) for n in range(2, 10)}
    shares = {n: count / len(words) for n, count in Counter(map(len, words)).items()}
    total = sum(weights.values())
    assert shares == pytest.approx({n: weight / total for n, weight in weights.items()}, abs=0.01)
    assert all(grammar.check(set(words)))


def test_the_seed_fixes_the_draw():
    first, again, other = (sample(LHOR, 9, 50, 0.2, seed) for seed in (1, 1, 2))
    assert first == again != other


def test_noise_swaps_the_main_stress_with_another_syllable():
    grammar = pattern("garawa")
    clean, noisy = sample(grammar, 9, 5000), sample(grammar, 9, 5000, noise=0.2)
    places = Counter()
    for before, after in zip(clean, noisy, strict=True):
        if before != after:
            (place,) = (i for i in range(1, len(after)) if before[i] != after[i])
            assert (after[0], after[place]) == (before[place], before[0])
            places[place] += 1
    assert places.total() / sum(len(word) > 1 for word in clean) == pytest.approx(0.2, abs=0.02)
    assert set(places) == set(range(1, 9))


def test_noise_keeps_weights_and_spares_words_that_have_nothing_to_swap():
    noisy = sample(pattern("1/0L"), 2, noise=1)
    assert list(map(" ".join, noisy)) == ["L", "H'", "L L", "L H", "H L'", "H H'"]


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ((LHOR, 0), InputError, "1 or more"),
        ((LHOR, 101, 5), LimitError, "limit is 100"),
        ((LHOR, 30), LimitError, "2,147,483,646 words"),
        ((LHOR, 3, 10**7), LimitError, "too many"),
        ((LHOR, 3, 0), InputError, "1 or more"),
        ((LHOR, 3, 5, 0, -1), InputError, "seed"),
        ((LHOR, 3, 5, 5.0), InputError, "not a probability"),
        ((LHOR, 3, 5, float("nan")), InputError, "not a probability"),
        ((pattern("mohawk"), 1), InputError, "no word"),
    ],
)
def test_refusals(arguments, error, message):
    with pytest.raises(error, match=message):
        sample(*arguments)
