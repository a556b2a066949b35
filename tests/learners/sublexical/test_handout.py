"""The analyses of Allen & Becker's handout. Numbers in parentheses are its examples."""

import pytest

from phonolearn.grammars.sublexical import explain
from phonolearn.learners import learn_sublexicons
from phonolearn.learners.sublexical.examples import EXAMPLES, example

VOICING = "add [z] at right edge, make final segment [+voice]"


def learn(name, **settings):
    return learn_sublexicons(example(name), **{"fit": "original", "constraints": [], **settings})


def sizes(model):
    return {str(sublexicon.operation): sublexicon.size for sublexicon in model.sublexicons}


def forms(model, word):
    return [derivative.form for derivative in model.derive(word)]


def test_english_has_three_sublexicons_19():
    assert sizes(learn("english-regular")) == {
        "add [z] at right edge": 8,
        "add [s] at right edge": 5,
        "add [ɪ z] at right edge": 5,
    }


def test_the_suffix_consumes_the_infixes_of_rose_and_kiss_18():
    model = learn_sublexicons([("kɪs", "kɪsɪz"), ("bɹʌʃ", "bɹʌʃɪz"), ("ɹoʊz", "ɹoʊzɪz")])
    assert sizes(model) == {"add [ɪ z] at right edge": 3}
    alone = learn_sublexicons([("ɹoʊz", "ɹoʊzɪz")], operations=["add [z ɪ] before final segment"])
    assert forms(alone, "ɹoʊz") == ["ɹoʊzɪz"]
    consumed = {row["hypothesis"]: row for row in explain.consumed_table(model)}
    assert consumed["add [ɪ z] after third segment"]["consumed_by"] == "add [ɪ z] at right edge"
    assert consumed["add [ɪ z] after third segment"]["why"].startswith("single reduction")


def test_gatekeepers_choose_the_plural_of_wug_10():
    constraints = ["*[-strident]#", "*[0strident]#", "*[+strident]#", "*[+voice]#", "*[-voice]#"]
    model = learn("english-regular", constraints=constraints)
    for wug, plural in [("wʌɡ", "wʌɡz"), ("blɪk", "blɪks"), ("ɡʌtʃ", "ɡʌtʃɪz")]:
        assert model.derive(wug)[0][:2] == (plural, pytest.approx(1, abs=0.01))
    assert set(forms(model, "wʌɡ")) == {"wʌɡz", "wʌɡs", "wʌɡɪz"}


def test_features_put_all_alternators_in_one_sublexicon_28_29_36():
    segmental = sizes(learn("english-voicing", mutations="segmental", mutate="source"))
    assert segmental["add [z] at right edge, change final segment from [f] to [v]"] == 3
    assert segmental["add [z] at right edge, change final segment from [θ] to [ð]"] == 2
    featural = learn("english-voicing")
    assert sizes(featural)[VOICING] == 5
    assert "haʊzz" in forms(featural, "haʊs")


def test_baska_joins_the_left_oriented_infix_14():
    model = learn("ulwa", nuclei=False)
    assert sizes(model) == {"add [k a] after third segment": 3, "add [k a] at right edge": 1}
    assert ("bas", "baska") in model.sublexicons[0].examples
    assert ("bas", "baska") in learn("ulwa").sublexicons[0].examples
    assert "right edge" not in str(learn("ulwa").sublexicons[0].operation)


def test_tagalog_needs_multiple_reduction_50():
    model = learn("tagalog", nuclei=False)
    assert set(sizes(model)) == {
        "add [i n] at left edge",
        "add [i n] after first segment",
        "add [i n] after second segment",
    }
    consumed = {row["hypothesis"]: row for row in explain.consumed_table(model)}
    split = consumed["add [i n] before antepenultimate segment"]
    assert split["why"].startswith("multiple reduction")
    assert split["consumed_by"] == "add [i n] after first segment; add [i n] after second segment"


def test_nuclei_unite_the_tagalog_infix():
    assert sizes(learn("tagalog")) == {
        "add [i n] before first nucleus": 17,
        "add [i n] after first segment": 1,
    }


def test_rotuman_metathesis_applies_to_unseen_segments_55_56():
    model = learn("rotuman", nuclei=False)
    assert set(sizes(model)) == {
        "metathesize last two segments",
        "make antepenultimate segment [+front, -back], delete final segment",
    }
    assert set(forms(model, "ʒʊχɛ")) == {"ʒʊɛχ", "ʒʏχ"}


def test_russian_deletes_the_final_nucleus_61():
    model = learn("russian")
    assert "add [a] at right edge, delete final nucleus" in sizes(model)
    assert "astra" in forms(model, "asʲotr")
    assert "asʲora" not in forms(model, "asʲotr")


def test_an_analyst_compares_the_rival_russian_analyses_59_60():
    plain = "add [a] at right edge"
    nucleus, penult = (
        learn("russian", operations=[plain, f"Delete {what}, {plain}"])
        for what in ("final vowel", "penultimate segment")
    )
    assert nucleus.uncovered == penult.uncovered != ()
    assert forms(penult, "asʲotr") == ["asʲotra", "asʲora"]
    assert forms(nucleus, "asʲotr") == ["asʲotra", "asʲtra"]


def test_spanish_diphthongs_66():
    model = learn("spanish")
    assert len(model.sublexicons) == 3
    assert {"retolb", "retwelb"} <= set(forms(model, "retolb"))
    assert {"bekt", "bjekt"} <= set(forms(model, "bekt"))


@pytest.mark.parametrize("name", EXAMPLES)
def test_each_example_inflects_its_wugs(name):
    model = learn(name)
    assert not model.uncovered
    for wug in EXAMPLES[name].wugs:
        assert sum(derivative.probability for derivative in model.derive(wug)) == pytest.approx(1)
