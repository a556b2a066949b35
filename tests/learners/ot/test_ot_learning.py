"""Rankings and weights from data."""

import math
import random
from collections import Counter

import numpy as np
import pytest
from plain_ot import SYSTEMS

from phonolearn.fst import InputError, apply, compose
from phonolearn.grammars import ot, stress
from phonolearn.grammars.ot import compilation
from phonolearn.grammars.ot.conditions import unbounded
from phonolearn.learners import learn_stress, learn_sublexicons
from phonolearn.learners.ot import demotion, fit, fit_tableaux, rank, rank_pattern, rank_tableaux
from support import data

HEADER = ["", "", "", "A", "B", "C"]


def test_published_tableaux():
    result = rank_tableaux(ot.read_tableaux(data("ot/tableaux/TinyIllustrativeFile.txt")))
    assert result.ranking.dominations == [("*No Onset", "Dep(?)"), ("*Coda", "Max(t)")]
    tableaux = ot.read_tableaux(data("ot/tableaux/IlokanoHiatusResolution.txt"))
    ranking = rank_tableaux(tableaux).ranking
    for order in (str(ranking), " >> ".join(map(", ".join, ranking.strata))):
        assert all(row.frequency for t in tableaux for row in t.ranked(order).winners)
    assert ("Max", "Dep") in ranking.dominations
    assert ("Max", "Ident(high)") not in ranking.dominations  # It follows from two other edges.


def test_a_conflict_names_only_the_data_that_matter(caplog):
    rows = [HEADER, ["w", "a", 1, 0, 1, 0], ["", "b", 0, 1, 0, 0], ["silent", "a", 0, 0, 0, 0]]
    rows += [
        ["x", "a", 1, 0, 0, 1],
        ["", "b", 0, 1, 0, 0],
        ["y", "a", 1, 1, 0, 0],
        ["", "b", 0, 0, 1, 0],
    ]
    result = rank_tableaux(ot.read_tableaux(rows))
    assert not result and result.ranking is None
    assert result.conflict.mappings == (("w", ("a",)), ("y", ("a",)))
    assert [row[3:] for row in result.conflict.comparisons.rows] == [("W", "L", ""), ("L", "W", "")]
    assert "/silent/ has no winner" in caplog.text
    assert "<table>" in result._repr_html_()


@pytest.mark.parametrize(
    ("system", "rows", "cause"),
    [
        ("cv", [("CV", "CVC")], "harmonically bounded"),
        ("cv", [("V", "V"), ("V", "CV")], "ot fit"),
        ("cv", [("V", "VCCC")], "GEN cannot make VCCC"),
        ("majority", [("iu", "ii")], "no constraint tells ii from uu"),
        ("bakovic", ["L' L", "L L L'"], "however they are parsed"),
    ],
)
def test_why_there_is_no_ranking(system, rows, cause):
    assert cause in str(rank(system, rows).conflict)


def test_the_constraint_that_ranks_last_is_respected():
    text = "weights: L\nLeft = Align [+stress] left\nRight = Align [+stress] right\nlast: Left"
    assert "ranks Left last" in str(rank(ot.parse_system(text), ["L' L"]).conflict)


@pytest.mark.parametrize("name", ["bakovic", "gordon", "cv"])
def test_the_outputs_of_any_ranking_are_ranked_again(name):
    rng, system = random.Random(4), ot.system(name)
    for _ in range(5):
        order = rng.sample(list(system.constraints), len(system.constraints))
        grammar = system.ranked(sorted(order, key=lambda name: name == "A2L"))
        words = [" ".join(rng.choices(system.gen.inputs, k=rng.randint(1, 5))) for _ in range(6)]
        result = rank(system, [(word, output) for word in words for output in grammar.apply(word)])
        assert result
        for ranking in result.rankings[:3]:
            assert all(system.ranked(str(ranking)).apply(w) == grammar.apply(w) for w in words)


def test_a_ranking_for_a_learned_pattern():
    lhor = stress.pattern("lhor")
    learned = learn_stress([" ".join(word) for word in stress.sample(lhor, 5)], learner="fbnl")
    result = rank_pattern("walker", learned)
    assert result.certified and ("LightR", "PkL") in result.ranking.dominations
    assert ot.system("walker").ranked(str(result.ranking)).stress() == lhor
    assert "<svg" in result._repr_html_()


def test_a_pattern_that_differs_only_in_long_words_has_no_ranking(monkeypatch):
    short = ot.system("walker").ranked("PkL").range(8)
    longer = ot.system("walker").ranked("PkR")
    odd = short | (longer.range() - longer.range(8))
    assert len(rank_pattern("walker", odd).conflict.mappings[-1][0].split()) == 9
    monkeypatch.setattr(compilation, "MEMORIES", ())
    assert not rank_pattern("walker", odd)
    result = rank_pattern("walker", "amele")
    assert result.certified is False and "beyond 12 syllables" in repr(result)


def test_weights_recover_the_grammar_that_made_the_frequencies():
    true = {"WSP": 2, "Troch": 1, "Iamb": 0.3, "FtBin": 1.5, "AllFtL": 0.2, "AllFtR": 0.5}
    true |= {"HdL": 0.7, "HdR": 0.1}
    system, rows = ot.system("bakovic"), []
    for word in system.inputs(4):
        scores = Counter()
        for output, counts in SYSTEMS["bakovic"](word):
            scores[output] += math.exp(-sum(true[name] * counts[name] for name in true))
        rows += [
            (output, f"{1e4 * score / scores.total():.6f}") for output, score in scores.items()
        ]
    result = fit(system, rows)
    table = result.predictions
    assert np.allclose(table.column("observed"), table.column("predicted"), atol=1e-3)
    assert result.weights["WSP"] == pytest.approx(2, abs=0.05)


def test_the_prior_and_the_likelihood():
    tableaux = ot.read_tableaux([HEADER, ["w", "a", 9, 0, 0, 0], ["", "b", 1, 1, 0, 0]])
    free = fit_tableaux(tableaux)
    assert free.weights["A"] == pytest.approx(math.log(9), abs=1e-4)
    assert free.log_likelihood == pytest.approx(9 * math.log(0.9) + math.log(0.1))
    weight = fit_tableaux(tableaux, mu=1, sigma=0.5).weights["A"]
    assert 10 / (1 + math.exp(weight)) - 1 == pytest.approx((weight - 1) / 0.25, abs=1e-3)


def test_an_endless_gen_is_fitted_over_its_contenders(caplog):
    result = fit("cv", [("CVC", "CVC", 3), ("CVC", "CV", 1)])
    predicted = dict(zip(*map(result.predictions.column, ("output", "predicted")), strict=True))
    assert predicted["CVC"] == pytest.approx(0.75, abs=1e-3)
    assert "over the contenders" in caplog.text


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: rank("cv", []), "no data"),
        (lambda: rank("cv", ["CV"]), "line 1: this row has no output"),
        (lambda: rank("cv", [("CV", "CV", -1)]), "line 1: the frequency -1 is negative"),
        (lambda: rank_pattern("cv", "lhor"), "does not assign stress"),
        (lambda: rank_pattern("gordon", "lhor"), "--segments"),
        (lambda: fit("walker", ["L' L'"]), "GEN cannot make L' L'"),
        (lambda: fit("walker", ["L' L"], sigma=0), "sigma above 0"),
        (lambda: fit_tableaux(ot.read_tableaux([HEADER, ["a", "b"]])), "no candidate has a"),
        (lambda: rank_tableaux(ot.read_tableaux([HEADER, ["a", "b"]])), "no candidate has a"),
    ],
)
def test_bad_data(call, message):
    with pytest.raises(InputError, match=message):
        call()


def test_a_sublexical_model_feeds_a_compiled_phonology():
    pairs = [(stem, stem + "z") for stem in ("bad", "kaɡ", "pan", "mib", "nak", "tip")]
    pairs += [(stem, stem + "iz") for stem in ("bas", "niz", "kaʃ", "mit͡ʃ")]
    model = learn_sublexicons(pairs)
    phonology = ot.system("devoicing", model.chart).ranked().fst
    table = apply(compose(model.to_fst(), phonology), "zit͡ʃ")
    expected = {each.form[:-1] + "s": each.probability for each in model.derive("zit͡ʃ")}
    found = dict(zip(table.column("output"), table.column("probability"), strict=True))
    assert "zit͡ʃis" in found
    assert found == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("name", ["cv", "walker", "bakovic"])
def test_shortcuts_in_ranking_change_no_answer(name, monkeypatch):
    system, rng = ot.system(name), random.Random(name)
    words = [" ".join(word) for word in system.inputs(4)]
    for spoiled in (False, False, True):
        grammar = system.ranked(rng.sample(list(system.constraints), len(system.constraints)))
        rows = [(word, output) for word in words for output in grammar.apply(word)]
        if spoiled:
            rows[-1] = (words[-1], rng.choice(system.tableau(words[-1]).candidates).output)
        quick = rank(system, rows)
        with monkeypatch.context() as patch:
            patch.setattr(demotion, "allowed_by", lambda analyses: unbounded)
            assert rank(system, rows).summary() == quick.summary()
            patch.setattr(demotion, "MAX_WORK", 0)
            driven = rank(system, rows)
        assert bool(driven) == bool(quick)
        if driven:
            learned = system.ranked(str(driven.ranking))
            assert {(w, output) for w in words for output in learned.apply(w)} == {*rows}
            assert driven.inputs + driven.checked == len(words)
            assert f"gives the other {driven.checked} too" in driven.note
