import pickle
import random

import pynini
import pytest

from phonolearn.fst import Alphabet, InputError
from phonolearn.fst.building import chain
from phonolearn.grammars.stress import SYLLABLES, StressGrammar, load, parse_syllables, pattern

LHOR = pattern("lhor")


def one_word(*symbols):
    alphabet = Alphabet(symbols)
    return alphabet.attach(chain(alphabet.encode(symbols)))


@pytest.mark.parametrize(
    "typed",
    ["H' L`", "H'L`", "H́ L̀", "ˈH ˌL", "ˈH.ˌL", "H’ L‘", "W1_2 W0_1", "w1.s2 w0.s1", ["H'", "L`"]],
)
def test_notations_of_one_word(typed):
    assert parse_syllables(typed) == ("H'", "L`")


@pytest.mark.parametrize("typed", ["H'' L", "ˈH'", "h l", "W5_0", "W1_3", "'"])
def test_what_is_not_syllables(typed):
    with pytest.raises(InputError, match="as syllables"):
        parse_syllables(typed)


def test_any_text_gives_syllables_or_an_input_error():
    rng, read = random.Random(0), 0
    for _ in range(3000):
        text = "".join(rng.choices("LHSLHW w012_.s'`ˈˌ\u0301\n\0é", k=rng.randint(0, 5)))
        try:
            word = parse_syllables(text)
        except InputError:
            continue
        read += 1
        assert set(word) <= set(SYLLABLES) and parse_syllables(word) == word
    assert read > 100


@pytest.mark.parametrize(
    "machine",
    [
        one_word("W1_2", "W0_0"),
        one_word("w1.s2", "w0.s0"),
        one_word("ˈH", ".", "L"),
        one_word("H", "'", "L"),
        pynini.accep("H' L"),
        pynini.accep("H'L", token_type="utf8"),
        pynini.accep("H'L", weight=2, arc_type="log"),
    ],
)
def test_machines_in_any_notation(machine):
    assert StressGrammar(machine) == StressGrammar(one_word("H'", "L"))


@pytest.mark.parametrize(
    ("machine", "message"),
    [
        (one_word("H'", "ta"), "cannot read 'ta'"),
        (pynini.accep("H'x"), "cannot read 'x'"),
        (one_word("H'L"), "several syllables"),
    ],
)
def test_machines_that_are_not_stress_patterns(machine, message):
    with pytest.raises(InputError, match=message):
        StressGrammar(machine)


def test_questions_about_words():
    assert LHOR.check(["L H' H", "L' H", "S'", ""]) == [True, False, False, False]
    assert LHOR.assign("L' L H L") == ["L L H' L"]
    assert LHOR.assign("S") == []
    assert LHOR.witness(pattern("lhol")) == "L L'"
    assert LHOR.witness(pattern("komi")) is None


def test_the_transducer_serves_pynini():
    table = LHOR.transducer.input_symbols()
    stressed = pynini.accep("L H H", token_type=table) @ LHOR.transducer
    assert stressed.string(table) == "L H' H"


def test_a_grammar_is_a_value():
    LHOR.fst.delete_states()
    assert LHOR.states == 3
    assert len({LHOR, pattern("12..89/9L"), pickle.loads(pickle.dumps(LHOR))}) == 1
    assert repr(LHOR) == "<StressGrammar: 3 states over L L' H H'>"
    assert LHOR._repr_html_().startswith("<svg")


def test_the_empty_language():
    nothing = StressGrammar(SYLLABLES.attach(pynini.Fst()))
    assert (nothing.states, nothing.accepts("L'"), nothing.assign("L")) == (0, False, [])
    assert nothing.witness(LHOR) == "L'"


@pytest.mark.parametrize("extension", ["json", "att", "fst", "fsa"])
def test_saving_and_loading(tmp_path, extension):
    grammar = pattern("typology/dutch")
    grammar.save(tmp_path / f"saved.{extension}")
    assert load(tmp_path / f"saved.{extension}") == grammar


def test_a_transducer_stands_for_its_outputs():
    assert StressGrammar(LHOR.transducer) == LHOR
    final = pynini.accep("L").plus + pynini.cross("", "'")
    assert StressGrammar(final).assign("L L") == ["L L'"]
