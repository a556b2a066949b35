"""Input that is past a limit, or that cannot be what the user meant, is refused before the work."""

import random

import pytest

from phonolearn.fst.errors import InputError, LimitError
from phonolearn.learners import learn_stress, learn_sublexicons
from phonolearn.learners.sublexical.config import read_config

PAIRS = [("ka", "kat"), ("pi", "pin"), ("mu", "mus")]


@pytest.mark.parametrize(
    ("limit", "things"),
    [
        ("learners.sublexical.lexicon.MAX_PAIRS", "pairs"),
        ("learners.sublexical.lexicon.MAX_INVENTORY", "different segments"),
        ("learners.sublexical.learn.MAX_SUBLEXICONS", "sublexicons"),
        ("grammars.constraints.parser.MAX_CONSTRAINTS", "constraints"),
        ("grammars.constraints.evaluator.MAX_STEPS", "steps"),
    ],
)
def test_limits(monkeypatch, limit, things):
    monkeypatch.setattr(f"phonolearn.{limit}", 2)
    with pytest.raises(LimitError, match=f"over 2 {things}"):
        learn_sublexicons(PAIRS, constraints=["*a#", "*i#", "*u#"])


def test_a_file_without_line_ends(tmp_path):
    (path := tmp_path / "words.txt").write_text("ka\n" + "ka" * 60_000)
    with pytest.raises(LimitError, match="line 2: this line has over"):
        learn_stress(path)


def test_columns_that_are_out_of_step():
    rng = random.Random(0)
    words = ["".join(rng.choice("ptkmnsl") + rng.choice("aiu") for _ in "123") for _ in range(61)]
    with pytest.raises(InputError, match="seem unrelated"):
        learn_sublexicons(zip(words, (f"{word}s" for word in words[1:]), strict=False))


def test_a_misspelt_setting():
    with pytest.raises(InputError, match="did you mean 'min_size'"):
        learn_sublexicons(PAIRS, minsize=2)


@pytest.mark.parametrize(("stressed", "cause"), [("-", "no vowels"), ("+", "only under stress")])
def test_a_chart_without_vowels(stressed, cause):
    chart = [("", "syllabic"), ("t", "-"), ("a", "-"), ("ˈa", stressed)]
    with pytest.raises(InputError, match=cause):
        learn_stress(["t ˈa t a"], features=chart)


def test_a_windows_path_in_a_config(tmp_path):
    (path := tmp_path / "conf.txt").write_text(r'{"files": {"training": "data\train.txt"}}')
    with pytest.raises(InputError, match="write / for"):
        read_config(path)
