import itertools
import random

import pytest

from phonolearn.fst.errors import InputError
from phonolearn.grammars.sublexical import load
from phonolearn.learners import learn_sublexicons
from phonolearn.learners.sublexical import gaps
from phonolearn.learners.sublexical.crossing import cross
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


@pytest.mark.parametrize(
    "withheld",
    [
        [("i", "faithful"), ("u", "deletion"), ("y", "voicing")],
        [("i", "deletion"), ("u", "faithful"), ("ɯ", "voicing")],
        [("i", "faithful"), ("u", "faithful"), ("y", "deletion")],
        [("i", "deletion"), ("i", "voicing"), ("u", "faithful")],
    ],
)
def test_withheld_turkish_combinations_are_generated_and_the_others_kept(withheld):
    """Not every choice of three reaches 0.7: voicing is too often lexical. See the benchmark."""
    rows = with_harmony(data("simulations/turkish/training.txt"))
    assert len({kind for kind, _ in rows}) == 12
    training, held = withholding(rows, withheld)
    model = learn_sublexicons(training)
    assert sorted(s.size > 0 for s in model.sublexicons) == [False] * 3 + [True] * 9
    assert sum(s.size for s in model.stem_changes) == sum(s.size for s in model.sublexicons)
    assert score_pairs(model, read_lexicon(held, model.chart))["accuracy"] >= 0.7
    assert score_pairs(model, read_lexicon(training, model.chart))["accuracy"] >= 0.8


@pytest.mark.parametrize("step", [1, -1])
def test_a_real_gap_is_not_filled(step):
    """Constructed: [t] palatalizes beside [i] alone. The mirror image has prefixes."""
    pairs = [
        (base[::step], (base[:-1] + "ʃi" if base.endswith("et") else form)[::step])
        for base, form in crossed()
    ]
    pairs = [(base, form.replace("d", "t")) for base, form in pairs if "d" not in base]
    model = learn_sublexicons(pairs)
    assert model.affixes
    for base, form in ("zat", "zatɯ"), ("zot", "zotu"), ("zet", "zeʃi"):
        assert model.derive(base[::step])[0][:2] == (form[::step], pytest.approx(1, abs=0.2))


@pytest.mark.parametrize("step", [1, -1])
def test_an_affix_that_follows_vowels_is_no_reason_to_delete_them(step):
    pairs = crossed("ok") + [
        (f"{onset}{vowel}", f"{onset}{vowel}s{suffix}")
        for onset, (vowel, suffix) in itertools.product(["m", "l", "b", "sal"], HARMONY.items())
    ]
    model = learn_sublexicons([(b[::step], d[::step]) for b, d in pairs], delete="product")
    for base, form in ("zo", "zosu"), ("za", "zasɯ"), ("zok", "zou"), ("zon", "zonu"):
        assert model.derive(base[::step])[0].form == form[::step]


@pytest.mark.parametrize(("step", "edge"), [(1, "right"), (-1, "left")])
def test_an_affix_stays_whole_beside_a_deletion(step, edge):
    """The cheapest alignment of *mak* with *maɯn* changes [k] to [n]."""
    model = learn_sublexicons([(b[::step], f"{d}n"[::step]) for b, d in crossed("ok")])
    assert {str(s.operation) for s in model.affixes} == {
        f"add [{' '.join((vowel + 'n')[::step])}] at {edge} edge" for vowel in HARMONY.values()
    }
    assert model.derive("zok"[::step])[0].form == "zoun"[::step]


def test_a_gap_is_filled_with_the_stress_of_its_models():
    """Constructed: a final [k] is lost only after an unstressed vowel, never [o] in the sample."""
    pairs = [
        (stem + last, stem + last * (last != "k" or stem.startswith(onset + vowel)) + suffix)
        for onset, (vowel, suffix), last in itertools.product("mlbs", HARMONY.items(), "snk")
        for stem in (f"{onset}ˈ{vowel}l{vowel}", f"{onset}{vowel}lˈ{vowel}")
    ]
    model = learn_sublexicons([pair for pair in pairs if not pair[1].endswith("ou")])
    assert [model.derive(word)[0].form for word in ("zˈolok", "zolˈok")] == ["zˈolou", "zolˈoku"]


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
    assert cross(partition).counts.shape == (3, 3)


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
    monkeypatch.setattr(gaps, "MAX_UNSEEN", 1)
    assert len(learn_sublexicons(crossed("ok", "et", "ep")).sublexicons) == 8
    assert "likeliest unseen combinations" in caplog.text
