import json
import math
import random

import numpy as np
import pytest

from phonolearn.fst.errors import InputError
from phonolearn.fst.strings import Strings
from phonolearn.grammars.sublexical import Candidates, load
from phonolearn.learners import learn_sublexicons
from phonolearn.learners.sublexical.examples import example
from phonolearn.learners.sublexical.lexicon import read_lexicon
from phonolearn.learners.sublexical.original import OriginalFit
from phonolearn.learners.sublexical.partition import discover
from phonolearn.learners.sublexical.settings import Settings
from support import ROOT

PAIRS = [("kat", "kats"), ("map", "maps"), ("bak", "baks"), ("dog", "dogz"), ("man", "men")]


def learn(pairs=PAIRS, **settings):
    return learn_sublexicons(pairs, **{"fit": "original", "constraints": [], **settings})


def test_every_random_pair_is_covered_by_its_own_sublexicon():
    rng = random.Random(6)
    for _ in range(30):
        words = [" ".join(rng.choices("ptdsnai", k=rng.randint(1, 6))) for _ in range(16)]
        lexicon = read_lexicon(list(zip(words[::2], words[1::2], strict=True)))
        partition = discover(lexicon, Settings())
        assert (partition.owners >= 0).all()
        assert partition.candidates.forms.take(partition.attested).equals(lexicon.derivatives).all()


def test_pairs_under_the_threshold_are_listed():
    model = learn(min_size=2)
    assert model.uncovered == (("dog", "dogz"), ("man", "men"))
    assert model.pairs == 5
    with pytest.raises(InputError, match="lower the productivity threshold"):
        learn(min_size=4)


def test_weights_and_repeats_count_alike():
    weighted = learn([("ta", "tas", 3), ("ta", "taz", "1,0")]).derive("pa")
    repeated = learn([("ta", "tas")] * 3 + [("t a", "t a z")]).derive("pa")
    assert weighted == repeated
    assert [d.probability for d in weighted] == pytest.approx([0.75, 0.25])


def test_forms_that_two_operations_give_are_summed():
    model = learn([("pat", "inpat"), ("pra", "prina"), ("ta", "tas"), ("bla", "blina")])
    assert [(d.form, d.probability) for d in model.derive("ab")] == [("inab", 0.75), ("abs", 0.25)]


def test_the_original_fit_follows_its_formula():
    pairs = [("ta", "tas"), ("pa", "pas"), ("da", "das"), ("ba", "baz"), ("ka", "kaz")]
    pairs += [("ɡa", "ɡaz"), ("za", "zaz")]
    constraints = ["*#[+voice]", "*#[-voice]"]
    fit = OriginalFit(use_proper=False)
    # Two classes of base and a weight for each: the fit recovers the lexicon's own rates.
    assert learn(pairs, constraints=constraints, fit=fit).derive("va")[0][:2] == (
        "vaz",
        pytest.approx(3 / 4, abs=1e-3),
    )
    uniform = learn(
        pairs, constraints=constraints, fit=OriginalFit(use_proper=False, use_size=False)
    )
    assert uniform.derive("va")[0].probability == pytest.approx((3 / 4) / (3 / 4 + 1 / 3), abs=1e-3)


@pytest.mark.parametrize("fit", ["original", "lexicon"])
def test_a_tight_prior_holds_a_weight_at_mu(fit):
    pairs = [("lif", "livz"), ("bif", "bifs"), ("mif", "mifs")]
    model = learn(pairs, constraints=[("F: Ident [voice]", -2, 0.0001)], fit=fit)
    weights = [w for s in model.sublexicons for _, w in s.proper] + [w for _, w in model.shared]
    assert weights
    assert weights == pytest.approx([-2] * len(weights), abs=0.01)


def test_transducers_and_arrays_give_a_model_the_same_candidates():
    model = learn(example("turkish"))
    rng = random.Random(7)
    labels = range(1, len(model.chart) + 1)
    bases = Strings.of(rng.choices(labels, k=rng.randint(1, 5)) for _ in range(60))
    composed = model.candidates(bases, model.chart)
    bulk = Candidates(composed.operations, bases)
    assert list(composed.forms) == list(bulk.forms)
    assert np.array_equal(composed.base, bulk.base)


def test_a_word_that_no_operation_fits_keeps_its_row(caplog):
    table = learn([("pat", "pit")]).wug(["pst", "bad"])
    assert table.column("derivative") == ["", "bid"]
    assert "no operation applies to 1" in caplog.text


def test_derivatives_are_spelled_as_their_base():
    model = learn([("b a k", "b a ɡ i"), ("t o p", "t o b i"), ("a t", "a d i")])
    assert model.wug(["gaʧ", "t a: p"]).column("derivative") == ["gad͡ʒi", "t a: b i"]


def test_a_tableau_adds_up():
    model = learn(constraints=["*[+voice]#", "*[-voice]#"], fit=OriginalFit(sigma=2))
    rows = list(model.tableau("wʌɡ"))
    total = sum(math.exp(row["harmony"]) for row in rows)
    for row in rows:
        terms = [term.split()[-1].split("×") for term in row["violations"].split("; ") if term]
        harmony = row["bias"] + sum(float(count) * float(weight) for count, weight in terms)
        assert row["harmony"] == pytest.approx(harmony, abs=0.03)
        assert row["probability"] == pytest.approx(math.exp(row["harmony"]) / total)


def test_a_saved_model_comes_back_whole(tmp_path):
    model = learn(example("russian"), constraints=["*[-syll][-syll]#", "t$", "F: Max"])
    model.save(tmp_path / "model.json")
    loaded = load(tmp_path / "model.json")
    assert (loaded.sublexicons, loaded.consumed) == (model.sublexicons, model.consumed)
    assert loaded.derive("ʒʲeloŋ") == model.derive("ʒʲeloŋ")


def test_a_model_of_format_1_opens():
    model = load(ROOT / "tests" / "saved" / "sublexical-1.json")
    assert model.derive("wʌɡ")[0].form == "wʌɡz"
    assert model.derive("wʌɡ")[0].probability == pytest.approx(0.8409733, abs=1e-6)


def test_a_damaged_model_gives_our_error_or_works(tmp_path):
    path = tmp_path / "model.json"
    learn(constraints=["*[+voice]#", "F: Max"]).save(path)
    text, rng, refused = path.read_text("utf-8"), random.Random(8), 0
    for _ in range(300):
        place = document = json.loads(text)
        while True:
            key = rng.choice(list(place) if isinstance(place, dict) else range(len(place)))
            if not (isinstance(place[key], dict | list) and place[key] and rng.random() < 0.8):
                break
            place = place[key]
        place[key] = rng.choice([None, -1, 1e999, "x", "", [], {}, [[1]], 10**400])
        path.write_text(json.dumps(document), "utf-8")
        try:
            model = load(path)
            str(model), model.derive("wʌɡ"), model.tableau("bat")
        except InputError:
            refused += 1
    assert refused > 100


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"fit": "lexikon"}, "did you mean 'lexicon'"),
        ({"mutations": "all"}, "mutations cannot be 'all'"),
        ({"substitution": 0}, "must be above 0"),
        ({"operations": []}, "there are no operations"),
        ({"pairs": [("a", "b", -1)]}, "line 1: a weight must be"),
        ({"pairs": [("a", "b", 0)]}, "every weight is 0"),
        ({"pairs": [("a", "b"), ("c",)]}, "line 2: this row has no derivative"),
    ],
)
def test_mistakes_are_named(settings, message):
    with pytest.raises(InputError, match=message):
        learn(**settings)
