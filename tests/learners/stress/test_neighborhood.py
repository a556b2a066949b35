import itertools
import random

import pynini
import pytest

from phonolearn.fst import Alphabet, InputError, LimitError, enumerate_words, equivalent
from phonolearn.fst.building import chain
from phonolearn.learners.stress.neighborhood import LEARNERS, learn_acceptor

ABC = Alphabet("abc")


def plain_forward(words, j, k):
    """Definition (4) on sets of strings: the start state, arcs and final states."""
    states = {word[:i] for word in words for i in range(len(word) + 1)}

    def name(state):
        incoming = state[max(len(state) - j, 0) :]
        ahead = (other[len(state) :] for other in states if other.startswith(state))
        outgoing = frozenset(path for path in ahead if len(path) <= k)
        return incoming, outgoing, state in words, state == ""

    names = {state: name(state) for state in states}
    arcs = {(names[state[:-1]], state[-1], names[state]) for state in states if state}
    return names[""], arcs, {names[word] for word in words}


def plain_language(machine, length):
    start, arcs, finals = machine
    paths, words = {("", start)}, set()
    for _ in range(length + 1):
        words |= {word for word, state in paths if state in finals}
        paths = {(word + s, to) for word, state in paths for at, s, to in arcs if at == state}
    return words


def random_sample(rng):
    symbols = "abc"[: rng.randint(1, 3)]
    return {"".join(rng.choices(symbols, k=rng.randint(0, 6))) for _ in range(rng.randint(1, 12))}


def acceptor(words):
    return ABC.attach(pynini.union(*(chain(ABC.encode(word)) for word in words)))


@pytest.mark.parametrize(("j", "k"), [(1, 1), (0, 0), (0, 1), (1, 0), (2, 1), (1, 2), (3, 3)])
def test_learners_agree_with_a_plain_reference(j, k):
    rng = random.Random(10 * j + k)
    for _ in range(25):
        words = random_sample(rng)
        forward = plain_language(plain_forward(words, j, k), 7)
        mirrored = plain_language(plain_forward({word[::-1] for word in words}, k, j), 7)
        backward = {word[::-1] for word in mirrored}
        for name, expected in {"fnl": forward, "bnl": backward, "fbnl": forward & backward}.items():
            learned = LEARNERS[name](ABC.pack(words), ABC, (j, k))
            assert set(map("".join, enumerate_words(learned, 7))) == expected


@pytest.mark.parametrize("neighborhood", list(itertools.product(range(4), range(3))))
def test_an_acceptor_gives_the_same_machine_as_its_words(neighborhood):
    rng = random.Random(str(neighborhood))
    for _ in range(12):
        words = random_sample(rng)
        for learn in LEARNERS.values():
            listed = learn(ABC.pack(words), ABC, neighborhood)
            folded = learn(acceptor(words), ABC, neighborhood)
            assert folded.num_states() == listed.num_states()
            assert equivalent(folded, listed)


def test_words_of_any_symbols():
    spaced = learn_acceptor(["sh a", "sh a sh a", "sh a sh a sh a", "sh"])
    listed = learn_acceptor([["sh", "a"], ["sh", "a"] * 2, ["sh", "a"] * 3, ["sh"]])
    assert equivalent(spaced, listed)
    assert ("sh", "a") * 5 in set(enumerate_words(spaced, 10))
    for machine in (acceptor(["ab", "abab"]), pynini.union("ab", "abab")):
        assert equivalent(learn_acceptor(machine), learn_acceptor(["ab", "abab"]))


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        (([],), InputError, "empty"),
        (("abab",), InputError, "one string"),
        ((["a"], "fbl"), InputError, "did you mean"),
        ((["a"], "fnl", (-1, 1)), InputError, "negative"),
        ((["a"], "bnl", (1, 9)), LimitError, "limit is 8"),
        ((acceptor(["a"]).closure(),), InputError, "infinitely many"),
    ],
)
def test_refusals(arguments, error, message):
    with pytest.raises(error, match=message):
        learn_acceptor(*arguments)
