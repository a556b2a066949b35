import random

import pytest

from phonolearn.fst.errors import InputError, LimitError
from phonolearn.grammars.stress import SYLLABLES, parse_syllables
from phonolearn.grammars.stress.strings import pack_syllables, scan_syllables, written


def packed(*words, **options):
    return list(map(written, pack_syllables(words, **options)))


def test_notations():
    assert set(packed("H́ L", "ˈH L", "H' L", "H'L", "H’ . L", "W1_2 W0_0", "w1.s2 w0.s0")) == {
        "H' L"
    }


def test_the_main_digit_is_the_one_that_each_word_has_once():
    assert packed("2 0 1 0", "20") == packed("1020", "1 0") == ["L' L L` L", "L' L"]
    assert packed("0 1 0") == packed("0 2 0") == ["L L' L"]
    assert packed("2 0 1", primary_digit=1) == ["L` L L'"]


@pytest.mark.parametrize(
    ("words", "options", "message"),
    [
        (["2 0 1"], {}, "--primary-digit"),
        (["2 0"], {"primary_digit": 3}, "1 or 2"),
        (["2 0", "2", "2 3"], {"file": "f", "lines": [1, 2, 5]}, "f, line 5: .* as stress digits"),
        (["L'", "L Q"], {"file": "f", "lines": [1, 4]}, "f, line 4: cannot read 'Q' in 'L Q'"),
        (["L'", ""], {}, "no syllables"),
        (["L " * 1001], {}, "over 1,000 syllables"),
    ],
)
def test_bad_words(words, options, message):
    with pytest.raises(InputError, match=message):
        pack_syllables(words, **options)


def test_scanning_agrees_with_parsing():
    rng, refused = random.Random(0), 0
    for _ in range(1000):
        text = "".join(rng.choices("LHSXY'`  \n", k=rng.randrange(12))) + "\n"
        expected, lines = [], []
        try:
            for line, word in enumerate(("L\n" + text).split("\n"), 7):
                if word.strip():
                    expected.append(SYLLABLES.encode(parse_syllables(word.strip())))
                    lines.append(line)
        except InputError:
            refused += 1
            with pytest.raises(InputError, match=f"f, line {line}: "):
                scan_syllables([b"L\n", text.encode()], "f", 7)
        else:
            words, found = scan_syllables([b"L\n", text.encode()], "f", 7)
            assert (list(words), found.tolist()) == (expected, lines)
    assert 100 < refused < 900


def test_scanning_refuses_an_endless_word():
    with pytest.raises(LimitError, match="line 2"):
        scan_syllables([b"L\n" + b"L" * 1001 + b"\n"], "f", 1)
