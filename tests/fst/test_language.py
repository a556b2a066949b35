"""Languages, counting and neighborhoods, against the paths of random nondeterministic machines."""

import itertools
import random
from collections import Counter

import numpy as np
import pynini
import pytest

from phonolearn.fst import Alphabet, Automaton, InputError, LimitError, merging, trees
from phonolearn.fst.building import chain, one_of
from phonolearn.fst.counting import count_words, draw_words, up_to
from phonolearn.fst.language import accepts, canonical, enumerate_words, minimal, witness
from phonolearn.fst.merging import merge_states, neighborhood_partition, neighborhoods

AB = Alphabet("ab")
WORDS = [word for n in range(7) for word in itertools.product("ab", repeat=n)]
ANY = AB.attach(one_of([1, 2]))


def random_machine(seed):
    rng = np.random.default_rng(seed)
    size = rng.integers(1, 5)
    sources, targets = rng.integers(size, size=(2, 2 * size))
    starts, finals = rng.random((2, size)) < 0.6
    return Automaton(AB, sources, rng.integers(1, 3, 2 * size), targets, starts, finals)


def reached(machine, states, word):
    for label in AB.encode(word):
        arcs = zip(machine.sources, machine.labels, machine.targets, strict=True)
        states = {to for at, symbol, to in arcs if at in states and symbol == label}
    return states


def language(machine):
    starts, finals = (set(np.flatnonzero(flags)) for flags in (machine.is_start, machine.is_final))
    return [word for word in WORDS if reached(machine, starts, word) & finals]


@pytest.mark.parametrize("seed", range(30))
def test_questions_about_a_language(seed):
    machine = random_machine(seed)
    fst, words = machine.to_fst(), language(machine)
    assert list(enumerate_words(fst, 6)) == words
    assert language(Automaton.from_fst(fst, AB)) == words
    assert sorted(language(machine.reversed())) == sorted(word[::-1] for word in words)
    assert accepts(fst, AB.pack(WORDS), AB).tolist() == [word in words for word in WORDS]
    assert count_words(fst, 6) == [sum(len(word) == n for word in words) for n in range(7)]
    assert list(enumerate_words(up_to(fst, 3), 6)) == [w for w in words if 1 <= len(w) <= 3]
    assert pynini.equal(canonical(fst), canonical(pynini.reverse(canonical(pynini.reverse(fst)))))

    other = random_machine(seed + 100)
    differing = set(words) ^ set(language(other))
    shortest = witness(fst, other.to_fst())
    if differing:
        assert shortest in differing and len(shortest) == min(map(len, differing))
    assert witness(fst, canonical(fst)) is None


@pytest.mark.parametrize("seed", range(30))
def test_neighborhoods_are_the_paths_into_and_out_of_a_state(seed):
    machine = random_machine(seed)
    j, k = random.Random(seed).choices(range(4), k=2)
    states = set(range(machine.size))
    found = neighborhoods(machine, j, k)
    for state, (incoming, outgoing, final, start) in enumerate(found):
        into = (w for w in WORDS if 0 < len(w) <= j and state in reached(machine, states, w))
        out = (w for w in WORDS if 0 < len(w) <= k and reached(machine, {state}, w))
        assert (incoming, outgoing) == (set(map(" ".join, into)), set(map(" ".join, out)))
        assert (final, start) == (machine.is_final[state], machine.is_start[state])
    blocks = list(dict.fromkeys(found))
    assert neighborhood_partition(machine, j, k).tolist() == list(map(blocks.index, found))


def test_merging_as_in_figure_4():
    machine = Automaton.from_fst(AB.attach(chain([1, 1, 1])))
    merged = merge_states(machine, [{1, 2}])
    assert list(map(len, enumerate_words(merged, 5))) == [2, 3, 4, 5]
    for partition in ([{1, 2}, {2, 3}], [{1, 4}]):
        with pytest.raises(InputError, match="repeats a state, or names one"):
            merge_states(machine, partition)


def test_words_of_a_length_are_drawn_uniformly():
    no_bb = pynini.difference(ANY.star, (ANY.star + chain([2, 2]) + ANY.star).optimize())
    lengths = np.tile([4, 0, 2], 8000)
    drawn = draw_words(AB.attach(no_bb), AB, lengths, np.random.default_rng(0))
    assert drawn.lengths.tolist() == lengths.tolist()
    counts = Counter(map(AB.decode, drawn))
    allowed = [word for word in WORDS if len(word) in (0, 2, 4) and "bb" not in "".join(word)]
    expected = {word: 8000 / {0: 1, 2: 3, 4: 8}[len(word)] for word in allowed}
    assert counts == pytest.approx(expected, rel=0.1)


def test_counts_and_draws_past_the_range_of_floats():
    assert count_words(ANY.star, 1100)[-1] == 2**1100
    drawn = draw_words(ANY.star, AB, np.array([1100]), np.random.default_rng(0))
    assert 450 < np.count_nonzero(drawn.labels == 1) < 650


def test_refusals(monkeypatch):
    with pytest.raises(InputError, match="no word of length 2"):
        draw_words(ANY, AB, np.array([1, 2]), np.random.default_rng(0))
    for function in (canonical, Automaton.from_fst):
        with pytest.raises(InputError, match="transducer"):
            function(AB.attach(pynini.cross(chain([1]), chain([2]))))
    seventh_last_is_a = ANY.star + chain([1]) + ANY**6
    assert minimal(seventh_last_is_a).num_states() == 128
    for limit in range(2, 128, 7):
        with pytest.raises(LimitError, match=f"over {limit} states"):
            minimal(seventh_last_is_a, limit)

    monkeypatch.setattr(merging, "MAX_PATHS", 100)
    monkeypatch.setattr(trees, "MAX_FOLDED_ARCS", 100)
    short = Automaton.from_fst(up_to(ANY.star, 8))
    with pytest.raises(LimitError, match="paths"):
        neighborhood_partition(short, 1, 6)
    with pytest.raises(LimitError, match="arcs"):
        trees.folded_tree(short, 6)
