import itertools
import random

import numpy as np
import pytest

from phonolearn.fst import Alphabet, enumerate_words, prefix_tree, suffix_tree
from phonolearn.fst.strings import Strings, rank
from phonolearn.fst.trees import identify

ABC = Alphabet("abc")


def random_strings(rng, count):
    return [tuple(rng.choices([1, 2, 3], k=rng.randint(0, 4))) for _ in range(count)]


def shared(first, second):
    return sum(itertools.takewhile(bool, (a == b for a, b in zip(first, second, strict=False))))


@pytest.mark.parametrize("count", [0, 1, 2, 7, 60])
def test_strings_behave_as_lists_of_tuples(count):
    rng = random.Random(count)
    mine, others = random_strings(rng, count), random_strings(rng, count)
    one, other = Strings.of(mine), Strings.of(others)
    rows = np.array(rng.choices(range(count), k=count), dtype=int)
    pairs = list(zip(mine, others, strict=True))
    assert list(one) == mine
    assert list(Strings.joined([one, other])) == mine + others
    assert list(one.take(rows)) == [mine[row] for row in rows]
    assert list(one.reversed()) == [string[::-1] for string in mine]
    assert list(one.keep(one.labels != 2)) == [tuple(n for n in s if n != 2) for s in mine]
    assert one.shared_prefix(other).tolist() == [shared(*pair) for pair in pairs]
    assert one.equals(other).tolist() == [first == second for first, second in pairs]


@pytest.mark.parametrize("bound", [10, 10**12])
def test_rank_with_few_and_many_possible_keys(bound):
    distinct, index = rank(np.array([9, 2, 9, 0]), bound)
    assert (distinct.tolist(), index.tolist()) == ([0, 2, 9], [2, 1, 2, 0])


@pytest.mark.parametrize("count", [0, 1, 2, 7, 60])
def test_trees_have_a_state_for_each_affix_and_accept_just_the_sample(count):
    strings = random_strings(random.Random(count), count)
    ordered = sorted(set(strings), key=lambda string: (len(string), string))
    assert identify(Strings.of(strings)).tolist() == list(map(ordered.index, strings))
    prefixes = {string[:i] for string in strings for i in range(5)}
    suffixes = {string[i:] for string in strings for i in range(5)}
    for build, affixes in ((prefix_tree, prefixes), (suffix_tree, suffixes)):
        tree = build(Strings.of(strings), ABC)
        assert tree.size == len(affixes | {()})
        assert list(enumerate_words(tree.to_fst(), 6)) == list(map(ABC.decode, ordered))
