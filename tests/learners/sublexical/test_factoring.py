import itertools
import random

import pytest

from phonolearn.fst.errors import InputError
from phonolearn.grammars.sublexical import load
from phonolearn.learners import learn_sublexicons
from phonolearn.learners.sublexical import factoring
from phonolearn.learners.sublexical.evaluation import score_pairs
from phonolearn.learners.sublexical.lexicon import read_lexicon
from phonolearn.learners.sublexical.partition import discover
from phonolearn.learners.sublexical.settings import Settings
from phonolearn.scripts.dev.benchmarks.factor import with_harmony, withholding
from support import command, data

HARMONY = {"a": "ɯ", "e": "i", "o": "u"}
STEM_CHANGES = {"s": "s", "n": "n", "t": "d", "p": "b", "k": ""}


def crossed(*missing):
    """Constructed: the suffix harmonizes; a final [k] is lost, and other stops are voiced."""
    return [
        (f"{onset}{vowel}{last}", f"{onset}{vowel}{STEM_CHANGES[last]}{HARMONY[vowel]}")
        for onset, vowel, last in itertools.product(["m", "l", "b", "sal", "der"], HARMONY, "sntpk")
        if vowel + last not in missing
    ]


def test_withheld_turkish_combinations_are_generated_on_average():
    """Single choices of three range from 0.6 to over 0.9; the benchmark lists twenty."""
    rows = with_harmony(data("simulations/turkish/training.txt"))
    assert len({kind for kind, _ in rows}) == 12
    accuracies = []
    for withheld in (
        [("i", "faithful"), ("u", "deletion"), ("y", "voicing")],
        [("i", "deletion"), ("u", "faithful"), ("ɯ", "voicing")],
    ):
        training, held = withholding(rows, withheld)
        model = learn_sublexicons(training)
        assert sorted(s.size > 0 for s in model.sublexicons) == [False] * 3 + [True] * 9
        accuracies.append(score_pairs(model, read_lexicon(held, model.chart))["accuracy"])
    assert sum(accuracies) / len(accuracies) >= 0.7


def test_an_unseen_combination_comes_first_only_if_factored():
    pairs = crossed("ok", "et", "ep")
    model = learn_sublexicons(pairs)
    assert [model.derive(word)[0].form for word in ("zok", "zet", "zos")] == ["zou", "zedi", "zosu"]
    plain = learn_sublexicons(pairs, factored=False)
    assert "zou" not in [derivative.form for derivative in plain.derive("zok")]
    assert (len(plain.sublexicons), plain.summary()["factored"]) == (7, False)


def test_a_stem_change_has_one_name_with_every_affix():
    partition = discover(read_lexicon(crossed("op", "ep")), Settings())
    assert any("to [d]" in str(operation) for operation in partition.operations)
    assert factoring.cross(partition).counts.shape == (3, 3)


def plurals():
    """Constructed: the suffix agrees in voicing with the stem as it surfaces."""
    onsets = ["l", "w", "k", "b", "ʃ", "m", "n", "ɹ"]
    ends = {"if": "ivz", "æf": "æfs", "ɛf": "ɛfs", "æp": "æps", "ib": "ibz", "im": "imz"}
    return [(onset + end, onset + plural) for onset in onsets for end, plural in ends.items()]


def test_an_affix_that_depends_on_the_stem_change_is_not_factored_unless_forced():
    assert not learn_sublexicons(plurals()).affixes
    forced = learn_sublexicons(plurals(), factored=True)
    assert [s.size for s in forced.sublexicons][3:] == [0]
    chances = {derivative.form: derivative.probability for derivative in forced.derive("zif")}
    assert max(chances, key=chances.get) == "zivz"
    assert 0 < chances["zivs"] < 0.1


def test_show_says_how_the_factors_combine(tmp_path):
    pairs, path = tmp_path / "pairs.tsv", tmp_path / "model.json"
    pairs.write_text("".join(f"{b}\t{d}\n" for b, d in crossed("ok")), encoding="utf-8")
    learned = command("sublex", "learn", pairs, "--factored", "-o", path)
    assert (learned.rows[-1]["pairs"], learned.rows[-1]["example"]) == ("0", "(unseen)")
    shown = " ".join(command("sublex", "show", path).out.split())
    assert shown.startswith("Factored")
    assert "Affix 3. add [u] at right edge (20 pairs)" in shown
    assert "+0.00 unseen add [u] at right edge, delete final segment" in shown
    assert load(path).derive("zok")[0].form == "zou"
    assert len(command("sublex", "learn", pairs, "--no-factored").rows) == 8


def test_any_lexicon_can_be_factored():
    rng = random.Random(1)
    for size in (1, 2, 5, 12, 25):
        words = ["".join(rng.choices("ptai", k=rng.randint(1, 4))) for _ in range(2 * size)]
        rows = [
            (b, d, str(int(i % 4 != 1)))
            for i, (b, d) in enumerate(zip(words, words[size:], strict=False))
        ]
        model = learn_sublexicons(rows, factored=True, min_size=1 + (size > 20))
        for base, derivative, weight in rows:
            if weight == "1" and (base, derivative) not in model.uncovered:
                assert derivative in [found.form for found in model.derive(base)]


def test_guards(monkeypatch, caplog):
    with pytest.raises(InputError, match="original fit cannot be factored"):
        learn_sublexicons(crossed(), factored=True, fit="original")
    monkeypatch.setattr(factoring, "MAX_UNSEEN", 1)
    assert len(learn_sublexicons(crossed("ok", "et", "ep")).sublexicons) == 8
    assert "likeliest unseen combinations" in caplog.text
