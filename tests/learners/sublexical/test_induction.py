"""Induced and conditional grammars, on constructed languages and on the public data."""

import random
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from phonolearn.grammars.constraints import Markedness, compile_constraint
from phonolearn.grammars.operations import Operation, together
from phonolearn.grammars.sublexical import load
from phonolearn.learners.sublexical.conditional import fit_conditional
from phonolearn.learners.sublexical.evaluation import evaluate, score_fold
from phonolearn.learners.sublexical.learn import learn_sublexicons
from phonolearn.learners.sublexical.lexicon import read_lexicon
from phonolearn.learners.sublexical.partition import discover
from phonolearn.learners.sublexical.settings import Settings
from support import data

PLURALS = [
    *[(base, base + "s") for base in ["kæt", "kʌp", "bʊk", "ɹuf", "mɪθ", "ʃip"]],
    *[(base, base + "z") for base in ["dɔɡ", "bi", "kæb", "pɛn", "hɪl", "bɛd", "ʃu"]],
    *[(base, base + "ɪz") for base in ["kɪs", "ɹoz", "dɪʃ", "bʌs", "mez"]],
]


def stems(count, seed, consonants="ptkbdmnsl", vowels="aeiou", syllables=(1, 2, 3), coda=True):
    rng, made = random.Random(seed), {}
    while len(made) < count:
        parts = [rng.choice(consonants) + rng.choice(vowels) for _ in range(rng.choice(syllables))]
        made["".join(parts) + rng.choice(consonants) * coda] = True
    return list(made)


def last(word, among):
    return next((letter for letter in reversed(word) if letter in among), "")


def chance(model, base, form):
    return sum(d.probability for d in model.derive(base) if d.form == form)


def weightiest(model):
    pairs = [pair for sublexicon in model.sublexicons for pair in sublexicon.gatekeeper]
    return max(pairs, key=lambda pair: abs(pair[1]))[0].text


LANGUAGES = {
    "voicing": (lambda w: w + ("ka" if w[-1] in "ptks" else "ɡa"), {}, "voice]#"),
    "harmony": (lambda w: w + ("ly" if last(w, "aeiou") in "ou" else "li"), {}, "on [+syllabic]"),
    "syllable count": (lambda w: w + ("aɾ" if len(w) == 3 else "ɡu"), {}, "[]# on [+syllabic]"),
    "odd or even": (
        lambda w: w + ("aɾ" if len(w) // 2 % 2 else "ɡu"),
        {"syllables": (1, 2, 3, 4, 5, 6)},
        "([][])*# on [+syllabic]",
    ),
    "long words": (
        lambda w: w + ("aɾ" if len(w) // 2 > 3 else "ɡu"),
        {"syllables": (2, 3, 4, 5)},
        "*#[]{4} on [+syllabic]",
    ),
    "prefix": (lambda w: ("ɾa" if w[0] in "mn" else "ɡu") + w, {}, "nasal]"),
    "far edge": (lambda w: ("ɾa" if w[-1] in "mn" else "ɡu") + w, {}, "nasal]#"),
    "infix": (lambda w: "ɾa" + w if w[0] in "mnl" else w[0] + "aɾ" + w[1:], {}, "*#["),
    "distant liquid": (
        lambda w: w + ("aɾis" if last(w, "lɾ") == "l" else "alis"),
        {"consonants": "ptkmnslɾlɾ", "syllables": (2, 3, 4)},
        " on [",
    ),
    "transparent vowels": (
        lambda w: w + ("ssa" if last(w, "aouæøy") in tuple("aou") else "ssæ"),
        {"vowels": "aouæøyieieie", "syllables": (3, 4, 5)},
        " on [",
    ),
}


@pytest.mark.parametrize("name", LANGUAGES)
def test_the_condition_is_found_wherever_it_lies(name):
    inflect, shape, mention = LANGUAGES[name]
    pairs = [(word, inflect(word)) for word in stems(300, 0, **shape)]
    model = learn_sublexicons(pairs[:200], factored=False)
    assert evaluate(model, pairs[200:])["accuracy"] >= 0.96
    assert mention in weightiest(model)


def test_plain_spelling():
    words = stems(150, 1, 'bdgsxz"(ñ', "aeiöé")
    pairs = [(word, word + ("es" if word[-1] in 'sxz"' else "n")) for word in words]
    model = learn_sublexicons(pairs[:100], features="spelling")
    assert evaluate(model, pairs[100:])["accuracy"] == 1


@pytest.mark.parametrize("words", [["pst", "tk", "kp", "sm", "tn"], ["ae", "ia", "oa", "au", "eu"]])
def test_words_with_no_vowel_or_no_consonant(words):
    suffixes = ("f", "x") if words[0] == "pst" else ("y", "ø")
    pairs = [(word, word + suffixes[index > 2]) for index, word in enumerate(words)]
    assert evaluate(learn_sublexicons(pairs), pairs)["accuracy"] == 1


@pytest.mark.parametrize("fit", ["lexicon", "judgements"])
def test_a_small_lexicon_gives_general_constraints_and_modest_confidence(fit):
    model = learn_sublexicons(PLURALS, fit=fit)
    for base, form in [("wʌɡ", "wʌɡz"), ("blɪk", "blɪks"), ("ɡʌʃ", "ɡʌʃɪz"), ("tæm", "tæmz")]:
        assert 0.5 < chance(model, base, form) < 0.99
    assert sum(len(sublexicon.gatekeeper) for sublexicon in model.sublexicons) <= 10


def test_one_sublexicon_needs_no_constraint():
    model = learn_sublexicons(PLURALS[:3])
    assert (model.sublexicons[0].gatekeeper, model.shared) == ((), ())
    assert chance(model, "wʌɡ", "wʌɡs") == 1


def test_nothing_is_made_of_chance():
    rng = random.Random(0)
    pairs = [(word, word + rng.choice(["ɡa", "ɡa", "ɡa", "ɾu"])) for word in stems(600, 2)]
    model = learn_sublexicons(pairs[:500], fit="judgements")
    chances = [chance(model, word, word + "ɡa") for word, _ in pairs[500:530]]
    assert np.mean(chances) == pytest.approx(0.75, abs=0.07)
    assert min(chances) > 0.25


@pytest.mark.parametrize("scale", [2.0**-30, 2.0**30])
def test_the_scale_of_the_weights_does_not_matter(scale):
    plain, scaled = (
        learn_sublexicons([(*pair, str(by * (1 + i % 3))) for i, pair in enumerate(PLURALS)])
        for by in (1, scale)
    )
    assert chance(scaled, "wʌɡ", "wʌɡz") == pytest.approx(chance(plain, "wʌɡ", "wʌɡz"), abs=0.01)


def test_one_frequent_word_does_not_drown_the_rest():
    model = learn_sublexicons([*PLURALS, ("ɑks", "ɑksən", "1e9")])
    assert chance(model, "wʌɡ", "wʌɡz") > 0.5


def test_variation_within_words_is_matched():
    rows = [(w, w + suffix, n) for w in stems(60, 3) for suffix, n in (("ɡa", "80"), ("ɾu", "20"))]
    assert chance(learn_sublexicons(rows), "tapis", "tapisɡa") == pytest.approx(0.8, abs=0.03)


def test_an_operation_with_no_pair_gets_weights_from_those_that_share_its_changes():
    def inflect(word):
        stem = word[:-1] if word[-1] == "k" else word
        return stem + ("y" if last(word, "ieou") in "ou" else "ɯ")

    words = stems(300, 4, "ptkkmns", "ieou", (2,))
    seen = [word for word in words if not (word[-1] == "k" and word[-2] in "ou")]
    operations = ["add [y] at right edge", "add [ɯ] at right edge"]
    operations += [f"{operation}, delete final segment [k]" for operation in operations]
    lexicon = read_lexicon([(word, inflect(word)) for word in seen])
    listed = together((Operation.parse(text, lexicon.chart) for text in operations), lexicon.chart)
    owners = np.array([(word[-2] in "ie") + 2 * (word[-1] == "k") for word in seen])
    partition = replace(discover(lexicon, Settings()), operations=listed, owners=owners)
    model = fit_conditional(partition, [], "lexicon", True)
    assert model.sublexicons[2].size == 0
    assert chance(model, "tamok", "tamoy") > max(0.2, 10 * chance(model, "tamek", "tamey"))


def test_an_analysts_constraints_alone():
    given = ["*[+voice]#", "*[-voice]#", "*[+strident]#", "*[^+strident]#", "F: Dep"]
    model = learn_sublexicons(PLURALS, constraints=[[text] for text in given])
    weights = [pair for s in model.sublexicons for pair in s.gatekeeper] + list(model.shared)
    assert {constraint.text for constraint, _ in weights} <= set(given)
    assert max(weight for _, weight in weights) < 0
    assert chance(model, "wʌɡ", "wʌɡz") > 0.8 < chance(model, "ɡʌʃ", "ɡʌʃɪz")


@pytest.mark.parametrize("induce", [False, True])
@pytest.mark.parametrize("mu", [-4, 2])
def test_a_narrow_prior_holds_a_weight(induce, mu):
    rows = [["*[+strident][+strident]", str(mu), "0.001"], ["F: Dep", "-1", "0.001"]]
    model = learn_sublexicons(PLURALS, constraints=rows, induce=induce)
    shared = {constraint.text: weight for constraint, weight in model.shared}
    assert [shared[row[0]] for row in rows] == pytest.approx([mu, -1], abs=0.01)
    assert any(s.gatekeeper for s in model.sublexicons) == induce


def test_the_threshold_rises_with_the_lexicon_unless_it_is_given():
    pairs = [(word, word + "ɡa") for word in stems(1000, 5)] + [("ɑks", "ɑksən")]
    assert learn_sublexicons(pairs).uncovered == (("ɑks", "ɑksən"),)
    assert learn_sublexicons(pairs[-20:]).uncovered == ()
    assert learn_sublexicons(pairs, min_size=1, induce=False).uncovered == ()


def simulation(name, train="train.txt"):
    chart = None if name == "turkish" else data(f"simulations/{name}/features.txt")
    return read_lexicon(data(f"simulations/{name}/{train}"), chart)


@cache
def english():
    return learn_sublexicons(simulation("english_plural"))


def test_the_english_plural_passes_the_wug_test():
    for base, suffix in [("W AH1 G", "Z"), ("B L IH1 K", "S"), ("G AH1 CH", "IH0 Z")]:
        assert chance(english(), base, f"{base} {suffix}") >= 0.97


def test_the_english_plural_is_stated_by_stridency_and_voicing():
    tops = [sorted(s.gatekeeper, key=lambda p: -abs(p[1]))[:2] for s in english().sublexicons]
    z, s, iz = (" ".join(constraint.text for constraint, _ in top) for top in tops[:3])
    assert "voice]#" in z
    assert "voice]#" in s
    assert "strident]#" in iz


def test_induced_constraints_are_saved_and_compile(tmp_path):
    english().save(tmp_path / "model.json")
    model = load(tmp_path / "model.json")
    assert model.derive("B EY1 F") == english().derive("B EY1 F")
    for constraint, _ in model.sublexicons[0].gatekeeper:
        assert isinstance(constraint, Markedness)
        assert 0 < compile_constraint(constraint, model.chart).num_states() < 100


def test_turkish_real_words_and_judgements():
    lexicon = simulation("turkish", "training.txt")
    assert score_fold(lexicon, learn_sublexicons, 0, 5, 0)["accuracy"] >= 0.88
    model = learn_sublexicons(lexicon, fit="judgements")
    assert evaluate(model, data("judgements/turkish.tsv"))["pearson"] > 0.759
