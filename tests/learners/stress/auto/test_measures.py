"""The quick measures that need no grammar."""

import math
import random
from collections import Counter

import numpy as np
import pytest

from phonolearn.grammars.stress import SYLLABLES, pattern, sample
from phonolearn.learners.stress.auto import diagnose, stress_bits
from phonolearn.learners.stress.auto.predictability import adaptive_bits


def tallied(words):
    tally = Counter(words)
    return SYLLABLES.pack(tally), np.array(list(tally.values()), dtype=float)


def test_adaptive_bits_is_the_cost_of_predicting_each_outcome_in_turn():
    rng, tallies, bits = random.Random(0), np.zeros((4, 3)), 0
    for _ in range(200):
        row, outcome = rng.randrange(4), rng.choice([0, 0, 1, 2])
        bits -= math.log2((tallies[row, outcome] + 0.1) / (tallies[row].sum() + 0.3))
        tallies[row, outcome] += 1
    assert adaptive_bits(tallies, 0.1) == pytest.approx(bits)


@pytest.mark.parametrize("name", ["lhor", "typology/latin-classical", "typology/fijian"])
def test_the_right_weights_explain_the_stress_best(name):
    rng, words = random.Random(0), sample(pattern(name), words=300)
    coarser = [tuple("L" + s[1:] for s in word) for word in words]
    finer = [tuple(s.replace("H", rng.choice("HS")) for s in word) for word in words]
    right = stress_bits(*tallied(words))
    assert right < stress_bits(*tallied(coarser))
    assert right < stress_bits(*tallied(finer))


def test_stress_bits_has_no_favourite_edge():
    words, counts = tallied(sample(pattern("lhor"), words=100, noise=0.1))
    assert stress_bits(words, counts) == stress_bits(words.reversed(), counts)


@pytest.mark.parametrize(
    "name", ["lhor", "2R", "typology/cambodian", "typology/murik", "typology/bulgarian"]
)
def test_complete_samples_pass(name):
    assert diagnose(*tallied(sample(pattern(name), 6))) is None


def test_sparse_and_noisy_samples_are_pointed_out():
    lhor = pattern("lhor")
    assert "sparse" in diagnose(*tallied(sample(lhor, words=50)))
    assert "15 of the 16 shapes of 4" in diagnose(*tallied(sample(lhor, 4)[:-1]))
    assert "noisy" in diagnose(*tallied(sample(lhor, words=3000, noise=0.05)))
    assert "1 of its 30" in diagnose(*tallied([*sample(lhor, 4), ("H", "L'")]))
