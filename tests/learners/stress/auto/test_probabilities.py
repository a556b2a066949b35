import itertools
import math

import numpy as np
import pynini
import pytest

from phonolearn.fst.building import chain
from phonolearn.grammars.stress import SYLLABLES, StressGrammar, pattern, sample
from phonolearn.learners.stress.auto import learn_auto, probabilities


def chance(fst, word):
    path = pynini.compose(chain(SYLLABLES.encode(word)), fst)
    return math.exp(-float(pynini.shortestdistance(path, reverse=True)[0]))


def stressed(shape, place):
    return tuple(weight + "'" * (i == place) for i, weight in enumerate(shape))


def variable():
    """Stress is on either of the first two syllables: the second by 2 to 1 only before a heavy."""
    counts = {}
    for length in (3, 4, 5):
        for shape in itertools.product("LH", repeat=length):
            for place in (0, 1):
                counts[stressed(shape, place)] = 400 if place == (shape[2] == "H") else 200
    return counts, learn_auto(SYLLABLES.pack(counts), np.array(list(counts.values())))


def test_states_are_split_until_the_rates_are_matched():
    counts, result = variable()
    assert not result.exceptions.any()
    assert result.weighted.num_states() > result.acceptor.num_states()
    assert StressGrammar(result.weighted) == StressGrammar(result.acceptor)
    for word, count in counts.items():
        rivals = sum(chance(result.weighted, stressed([s[0] for s in word], i)) for i in (0, 1))
        assert chance(result.weighted, word) / rivals == pytest.approx(count / 600, abs=0.02)


def test_splitting_stops_at_the_limit(monkeypatch):
    monkeypatch.setattr(probabilities, "MAX_STATES", 1)
    result = variable()[1]
    assert result.weighted.num_states() == result.acceptor.num_states()


def test_each_states_probabilities_sum_to_one():
    words = sample(pattern("lhor"), 4)
    for result in variable()[1], learn_auto(SYLLABLES.pack(words), np.ones(len(words))):
        fst = result.weighted
        for state in fst.states():
            costs = [fst.final(state), *(arc.weight for arc in fst.arcs(state))]
            assert sum(math.exp(-float(cost)) for cost in costs) == pytest.approx(1, abs=1e-4)
