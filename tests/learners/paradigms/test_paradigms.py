"""Learning paradigms: a constructed language, real ones, and the commands."""

import contextlib
import copy
import itertools
import json
import pickle
import random

import numpy as np
import pytest

from phonolearn.fst.errors import InputError, LimitError
from phonolearn.grammars.paradigms.derivation import is_derivation, result
from phonolearn.grammars.sublexical import load
from phonolearn.grammars.tables import read_table
from phonolearn.learners import learn_paradigms, learn_sublexicons
from phonolearn.learners.paradigms import alignment, fitting, learn
from phonolearn.learners.sublexical.evaluation import evaluate
from support import ROOT, command, data, refusal

NUMBERS, CASES = {"SG": "", "PL": "lAr"}, {"NOM": "", "LOC": "dA", "ABL": "tAn", "GEN": "nIn"}
OWNERS = {"PSS1": "mI", "PSS2": "sI", "PSS3": ""}
CELLS = list(itertools.product(NUMBERS, OWNERS, CASES))
WITHHELD = ("PL", "PSS1", "ABL")


def stems(seed, count):
    rng = random.Random(seed)
    for vowels in rng.choices(["aou", "eiü"], k=count):
        yield "".join(rng.choice("bgkpvz") + rng.choice(vowels) for _ in range(3))


def row(stem, cell):
    """Three suffixes with vowel harmony."""
    suffix = NUMBERS[cell[0]] + OWNERS[cell[1]] + CASES[cell[2]]
    harmony = str.maketrans("AI", "au" if stem[-1] in "aou" else "ei")
    return stem, stem + suffix.translate(harmony), ";".join(("N", *cell))


SEEN = [cell for cell in CELLS if cell != WITHHELD]
ROWS = [row(stem, cell) for stem, cell in zip(stems(0, 345), itertools.cycle(SEEN))]


@pytest.fixture(scope="module")
def model():
    return learn_sublexicons(ROWS)


@pytest.fixture(scope="module")
def saved(model, tmp_path_factory):
    model.save(path := tmp_path_factory.mktemp("paradigms") / "model.json")
    return path


def test_harmony_is_found_and_an_unseen_cell_is_built_from_its_pieces(model):
    assert model.summary()["harmony"] == [["a", "e"], ["i", "u"]]
    assert evaluate(model, [row(stem, WITHHELD) for stem in stems(1, 30)])["accuracy"] >= 0.9
    assert evaluate(model, [row(s, c) for s in stems(2, 5) for c in SEEN])["accuracy"] >= 0.97


def test_an_arbitrary_class_is_carried_over_from_the_lemmas_other_cells():
    rng, rows, held = random.Random(0), [], []
    for index, stem in enumerate(stems(3, 150)):
        plural = rng.choice(["s", "n", "r"])
        forms = [
            (stem, stem + plural + end, f"N;PL;{case}") for case, end in [("NOM", ""), ("GEN", "o")]
        ]
        rows += forms[: 1 + (index >= 30)]
        held += forms[1:] * (index < 30)
    assert evaluate(learn_paradigms(rows), held)["accuracy"] >= 0.9


def test_a_particle_that_was_never_seen_moves_to_the_end():
    particles = itertools.cycle(["an", "aus", "mit", "ab", "ein", "um"])
    rows = [
        (f"{p}-{s}n", f"{s}t {p}", "V;3") for s, p in zip(stems(4, 90), particles, strict=False)
    ]
    assert learn_paradigms(rows).derive("mus-bakon", "V;3")[0].form == "bakot mus"


@pytest.mark.parametrize(("language", "least"), [("turkish", 0.7), ("arabic", 0.62)])
def test_real_languages_on_a_split_of_their_training_rows(language, least):
    rows = [row.cells for row in read_table(data(f"unimorph/{language}-train-medium.tsv")).rows]
    assert evaluate(learn_paradigms(rows[:850]), rows[850:])["accuracy"] >= least


def test_every_alignment_derives_its_form(monkeypatch):
    monkeypatch.setattr(alignment, "_CELLS", 2000)
    rng = random.Random(0)
    lemmas, forms = (
        ["".join(rng.choices("abc", k=rng.randint(1, 9))) for _ in range(300)] for _ in range(2)
    )
    found = alignment.align(lemmas, forms, np.arange(300) % 3)
    assert all(map(is_derivation, lemmas, found))
    assert list(map(result, lemmas, found)) == forms


def test_derivatives_are_a_distribution_and_their_operations_give_them(model):
    derivatives = model.derive("xaße", ["GEN", "N", "PL", "PSS2"])
    chances = [derivative.probability for derivative in derivatives]
    assert sum(chances) == pytest.approx(1)
    assert chances == sorted(chances, reverse=True)
    assert model.operation("xaße", "N;PL;PSS2;GEN")("xaße") == derivatives[0].form == "xaßelersinin"


def test_attested_forms_are_listed_and_repeats_count_once():
    rows = [
        ("dream", "dreamt", "V;PST"),
        ("dream", "dreamed", "PST;V"),
        ("dream", "dreamt", "PST;V"),
    ]
    model = learn_paradigms(rows)
    assert [d[:2] for d in model.derive("dream", "V;PST")] == [("dreamt", 0.5), ("dreamed", 0.5)]
    assert evaluate(model, rows).summary() == dict.fromkeys(
        ["words", "accuracy", "coverage", "probability"], 1
    )


def test_any_small_lexicon_gives_a_model_that_ends_and_reloads(tmp_path, monkeypatch):
    monkeypatch.setattr(fitting, "LEAST_BATCHES", 0)
    rng = random.Random(0)

    def word():
        return rng.choice("ab=ą") + "".join(rng.choices("ab #=×\u0301", k=rng.randint(0, 3)))

    for _ in range(25):
        tags = ["N;A", "N;B", "N;A;(B"]
        rows = [
            (w := word(), rng.choice([w, word()]), rng.choice(tags))
            for _ in range(rng.randint(1, 5))
        ]
        model = learn_paradigms(rows)
        model.save(tmp_path / "m.json")
        wugs = [(word(), rng.choice(tags)) for _ in range(3)]
        assert load(tmp_path / "m.json").wug(wugs).rows == model.wug(wugs).rows
        assert evaluate(model, rows)["accuracy"] == 1
        assert "The model" in str(model)


def test_learning_is_repeatable_and_models_travel(model, saved):
    wugs = [row(stem, WITHHELD) for stem in stems(5, 5)]
    for other in (load(saved), pickle.loads(pickle.dumps(model)), learn_paradigms(ROWS)):
        assert other.wug(wugs).rows == model.wug(wugs).rows


def test_a_file_of_the_first_format_version_is_read():
    assert load(ROOT / "tests/saved/paradigms-1.json").derive("wug", "N;PL")[0].form == "wugs"


def test_a_damaged_model_works_or_is_refused(tmp_path):
    rng, refused = random.Random(0), 0
    whole = json.loads((ROOT / "tests/saved/paradigms-1.json").read_text())
    junk = [None, 3, "", "x", "0 nan", "99 1", "0", "a N ==", "=×", [], {}, ["x"], [""], {"a": "b"}]
    for _ in range(300):
        node = document = copy.deepcopy(whole)
        while True:
            key = rng.choice(list(node) if isinstance(node, dict) else range(len(node)))
            if not (node[key] and isinstance(node[key], dict | list)) or rng.random() < 0.15:
                break
            node = node[key]
        node[key] = rng.choice(junk)
        (path := tmp_path / "m.json").write_text(json.dumps(document))
        refused += 1
        with contextlib.suppress(InputError):
            load(path).derive("wug", "N;PL")
            refused -= 1
    assert refused > 150


def test_limits(monkeypatch, caplog):
    monkeypatch.setattr(learn, "MAX_CHOICES", 600)
    monkeypatch.setattr(fitting, "MAX_WEIGHTS", 2000)
    small = learn_paradigms(ROWS)
    assert "of the 345 rows" in caplog.text
    assert small.pairs == 345
    assert all(np.prod(grammar.weights.shape) <= 2000 for grammar in small.grammars)
    with pytest.raises(LimitError, match="500 different letters"):
        learn_paradigms([("a", chr(0x4E00 + i), "N;PL") for i in range(501)])
    monkeypatch.setattr(learn, "MAX_ROWS", 344)
    with pytest.raises(LimitError, match="344 rows"):
        learn_paradigms(ROWS)


def test_wug_takes_words_and_files_with_or_without_forms(saved, tmp_path):
    typed = command("sublex", "wug", saved, "bako", "PL;N;PSS3;LOC")
    assert list(typed.rows[0]) == [
        "base",
        "derivative",
        "probability",
        "rating",
        "operation",
        "tags",
    ]
    best = [typed.rows[0][column] for column in ("derivative", "operation", "tags")]
    assert best == ["bakolarda", "add [l a r d a] at right edge", "PL;N;PSS3;LOC"]
    for between in ("\t", "\t\t", "\twrong\t"):
        (path := tmp_path / "wugs.tsv").write_text(f"bako{between}PL;N;PSS3;LOC\n" * 2)
        assert command("sublex", "wug", saved, path).out == typed.out


def test_unknown_tags_get_a_remark(saved):
    outcome = command("sublex", "wug", saved, "bako", "N;PL;PSS3;LOC;LOCC", "V;PST")
    assert "LOCC PST V (did you mean 'LOC'?)" in outcome.err
    assert [outcome.rows[i]["derivative"] for i in (0, -1)] == ["bakolarda", ""]


def test_show(saved, model):
    assert "a ~ e" in command("sublex", "show", saved).out
    sublexicons = command("sublex", "show", saved, "--table", "sublexicons").rows
    assert sum(int(row["pairs"]) for row in sublexicons) == len(ROWS)
    weights = command("sublex", "show", saved, "--table", "weights").rows
    assert len(weights) == json.loads(command("sublex", "show", saved, "--json").out)["weights"]
    steps = command("sublex", "show", saved, "--word", "bako N;SG;PSS3;LOC").rows
    assert [step["choice"] for step in steps] == ["add [d]", "add [a]", "keep"]
    assert "LOC" in steps[0]["reasons"]
    assert "<b>" not in learn_paradigms([("<b>", "<b>s", "N;<b>")])._repr_html_().lower()


def test_what_does_not_apply_is_refused_in_a_line(saved, tmp_path):
    (rows := tmp_path / "rows.tsv").write_text("go\twent\tV;PST\n")
    (pairs := tmp_path / "pairs.tsv").write_text("go\twent\n")
    for option in ["--fit=original", "--min-size=2", "--features=ipa", "--orientation=source"]:
        assert f"{option.split('=')[0]} does not apply" in refusal("sublex", "learn", rows, option)
    assert command("sublex", "learn", rows, "--spelling").rows[0]["tags"] == "PST;V"
    assert "does not apply" in refusal("sublex", "export", saved, "-o", tmp_path / "m.fst")
    assert "does not apply" in refusal("sublex", "show", saved, "--table", "consumed")
    assert "does not apply" in refusal("sublex", "evaluate", saved, rows, "--as", "judgements")
    assert "no tags" in refusal("sublex", "evaluate", saved, pairs)
    assert "needs tags" in refusal("sublex", "show", saved, "--word", "bako")
    assert "needs tags" in refusal("sublex", "wug", saved, "bako")
    assert "UniMorph tags" in refusal("mgl", rows, "wug")
    with pytest.raises(InputError, match="no derivative"):
        load(saved).tableau("bako", "V")
