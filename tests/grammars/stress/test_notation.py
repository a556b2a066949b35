import random
import re

import pytest

from phonolearn.fst import InputError, LimitError
from phonolearn.grammars.stress import entries, pattern
from phonolearn.grammars.stress.notation import parse_description


@pytest.mark.parametrize(
    ("marked", "cause"),
    [
        ("12..89/1▸", "expected the edge"),
        ("12..89/▸L", "expected positions"),
        ("12..▸/1L", "where the range ends"),
        ("1▸..3/1L", "a range joins"),
        ("12▸...89/1L", "expected the edge"),
        ("0▸/1L", "expected the edge"),
        ("1@▸w6/2R", "w1 to w5"),
        ("23▸@sR", "@s needs secondary stress"),
        ("▸1/1/1/1/1/1L", "only 5 weights"),
        ("1L ▸2R", "put ; between"),
        ("1L; ▸2R", "already assigned"),
        ("1L, ▸2R", "takes all words"),
        ("1L; secondary 1L, ▸H", "takes all words"),
        ("1L (▸3+", "a length"),
        ("1L (▸0+)", "from 1 to 10"),
        ("1L; ▸secundary H", "expected a code"),
        ("1L; secondary ▸h", "a position or syllable"),
        ("1L; secondary ▸9R", "from 1 to 6"),
        ("1L; secondary every ▸from 1L", "a number"),
        ("1L; secondary every ▸11 from 1L", "from 1 to 10"),
        ("1L; secondary every 2 ▸1L", "expected from"),
        ("1L; secondary every 2 from ▸left", "main, or a position"),
        ("secondary every 2 from ▸main; 1L", "no main stress yet"),
        ("1L; secondary H before ▸1R", "expected main"),
        ("1L; secondary H / _ L ▸before main", "has a context already"),
        ("1L; secondary H / L ▸# _", "expected _"),
        ("1L; feet ▸from 1L", "a foot"),
        ("1L; feet ▸(L L) from 1L", "on just one"),
        ("1L; feet (L' L ▸from 1L", "to close the foot"),
        ("1L; feet " + "(L')" * 10 + "▸(H') from 1L", "at most 10 feet"),
        ("1L; no ▸#", "expected syllables"),
        ("1L; no ▸" + "L" * 11, "at most 10 syllables"),
        ("weights ▸2; 1L", "expected weights"),
        ("weights L H; ▸1/2/3R", "needs the weight S"),
        ("secondary H▸", "no main stress"),
        ("▸", "no main stress"),
    ],
)
def test_an_error_points_at_the_place(marked, cause):
    with pytest.raises(InputError, match=re.escape(cause)) as caught:
        parse_description(marked.replace("▸", ""))
    place = marked.index("▸")
    assert str(caught.value).startswith(f"column {place + 1}, ")
    assert marked[max(place - 3, 0) : place + 4] in str(caught.value)


def test_an_error_in_a_file_names_its_line(tmp_path):
    path = tmp_path / "mine.spc"
    path.write_text("% My language\n12/2R\n\nsecondary h  % heavy\n", encoding="utf-8")
    with pytest.raises(InputError, match=r'mine.spc, line 4: column 11, at "secondary ▸h"'):
        pattern(path)


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        (" 12..89 / 1L (all) ;", "12..89/1L"),
        ("12…89/1L", "1..9/1L"),
        ("3R (3+),\r\n  1L (2–)", "3R (3+), 1L (2-)"),
        ("1L\nfeet (H’)(L’L) from 1R % trochees", "1L; feet (H')(L' L) from 1R"),
        ("1L;\u00a0no #ss#", "1L; no # σ σ #"),
        ("1L; secondary 2R (4+), 3R", "1L; secondary 2R (4+), secondary 3R"),
        ("weights H, L; 1L", "weights L H; 1L"),
    ],
)
def test_spellings_of_one_description(typed, clean):
    assert parse_description(typed) == parse_description(clean)


@pytest.mark.parametrize(
    ("text", "weights"),
    [("2R", "L"), ("2R; no # L #", "LH"), ("1/2/3R", "LHS"), ("1@w4/2R", "LHSX")],
)
def test_the_weights_are_those_named(text, weights):
    assert parse_description(text).weights == weights


def test_length_limit():
    with pytest.raises(LimitError, match="2,000 characters"):
        parse_description("1L" + "; secondary H" * 200)


def mutated(rng, texts):
    pieces = re.findall(r"[a-z]+|.", rng.choice(texts))
    others = [*re.findall(r"[a-z]+|.", rng.choice(texts)), *"\n%\0é٣²…*#_0"]
    for _ in range(rng.randint(1, 3)):
        at = rng.randrange(len(pieces) + 1)
        pieces[at : at + rng.randint(0, 2)] = rng.choices(others, k=rng.randint(0, 2))
    return "".join(pieces)


def test_any_text_gives_a_grammar_or_one_line():
    rng, texts = random.Random(0), [entry.description for entry in entries()]
    compiled = 0
    for _ in range(1500):
        try:
            compiled += pattern(mutated(rng, texts)).states > 0
        except InputError as error:
            assert "\n" not in str(error)
    assert 100 < compiled < 1400
