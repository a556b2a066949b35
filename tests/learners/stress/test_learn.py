"""`learn_stress`, on constructed languages and on real word lists."""

import json
import random

import pytest

from phonolearn import fst
from phonolearn.fst.counting import up_to
from phonolearn.fst.errors import InputError, LimitError
from phonolearn.grammars import stress
from phonolearn.grammars.stress.model import StressModel
from phonolearn.learners import learn_stress
from phonolearn.learners.stress.evaluation import assign_words, main_stress_accuracy
from phonolearn.learners.stress.learn import learn_symbols
from support import ROOT, data

LHOR = stress.pattern("lhor")
PAPER = stress.sample(LHOR, 4)
ONSETS, RHYMES = ("t", "k", "m", "tr"), ("a", "i", "u", "aː", "an", "ak")
HEAVY = {"none": (), "vowel": ("aː",), "sonorant": ("aː", "an"), "rhyme": ("aː", "an", "ak")}


def latin_like(heavy, size=400, seed=0, joint="", onsets=ONSETS, rhymes=RHYMES):
    """Stress on a heavy penult, and else on the antepenult."""
    rng, words = random.Random(seed), []
    for _ in range(size):
        parts = [(rng.choice(onsets), rng.choice(rhymes)) for _ in range(rng.randint(1, 6))]
        main = max(0, len(parts) - (2 if len(parts) > 1 and parts[-2][1] in heavy else 3))
        marked = ["ˈ" * (i == main) + "".join(part) for i, part in enumerate(parts)]
        words.append(joint.join(marked).replace(".ˈ", "ˈ"))
    return words


@pytest.fixture(scope="module")
def latin():
    return learn_stress(latin_like(HEAVY["rhyme"]))


@pytest.mark.parametrize("learner", ["auto", "fbnl"])
def test_the_papers_sample(learner, caplog):
    grammar = learn_stress(PAPER, learner)
    assert grammar == LHOR
    assert (grammar.accepts("L L H' L"), grammar.accepts("L' L H L")) == (True, False)
    assert grammar.assign("L L H L") == ["L L H' L"]
    assert (grammar.names[0], grammar.exceptions, grammar.words) == ("komi", [], 30)
    assert fst.equivalent(grammar.merged, grammar.fst)
    assert not caplog.messages


def test_exceptions_are_listed_with_what_was_expected():
    grammar = learn_stress([*stress.sample(LHOR, 6, 500), ("L'", "H"), ("L'", "H")])
    assert grammar == LHOR
    assert grammar.exception_table.rows == [["L' H", 501, 2, "L' H", "L H'"]]
    assert grammar.summary()["exceptions"] == ["L' H"]


def test_frequencies_decide_what_is_exceptional():
    initial = {"L' " + "L " * n: 1 for n in range(1, 7)}
    final = {"L " * n + "L'": 1 for n in range(1, 7)}
    for common, rare in ((initial, final), (final, initial)):
        assert len(learn_stress(dict.fromkeys(common, 200) | rare).exceptions) == 6
        assert learn_stress(dict.fromkeys(common, 200) | rare).accepts(next(iter(common)))


def test_a_sparse_sample_gets_shapes_to_elicit():
    grammar = learn_stress(["H' L", "L H'", "H' H", "L L'"])
    assert grammar.support != "strong"
    assert grammar.elicit
    assert grammar.elicit[0] in str(grammar)


@pytest.mark.parametrize(("words", "noise", "doubt"), [(20, 0, "sparse"), (3000, 0.05, "noisy")])
def test_the_published_learners_point_out_a_poor_sample(caplog, words, noise, doubt):
    learn_stress(stress.sample(LHOR, 6, words, noise), "fbnl")
    assert f"looks {doubt}" in caplog.text
    assert "--learner auto" in caplog.text


def test_digits_and_simplifications():
    digits = ["2", "2 0", "2 0 1", "2 0 1 0", "2 0 1 0 1", "2 0 1 0 1 0"]
    assert learn_stress(digits, "fbnl").assign("0 0 0") == ["L' L L`"]
    assert learn_stress(digits, "fbnl", primary_only=True) == stress.pattern("1L")
    weightless = learn_stress(["H'", "L' H", "H' L H", "L' H H L"], "fbnl", weight="none")
    assert weightless == stress.pattern("1L")
    assert weightless.accepts("H' H H H H")


@pytest.mark.parametrize("weight", HEAVY)
def test_the_weight_criterion_is_found(weight):
    grammar = learn_stress(latin_like(HEAVY[weight]), holdout=0.25)
    assert grammar.prosody.weight.name == weight
    assert f"Weight:     {weight}" in str(grammar)
    assert (grammar.words, grammar.heldout_accuracy, grammar.exceptions) == (300, 1, [])


@pytest.mark.parametrize("weight", HEAVY)
def test_a_few_dozen_words_show_the_criterion(weight):
    assert learn_stress(latin_like(HEAVY[weight], 60), "fnl").prosody.weight.name == weight


def test_new_words_are_stressed_as_the_list_writes_them(latin):
    assert latin.assign("patetra") == ["ˈpatetra"]
    assert latin.assign("/paˈtentra/") == ["paˈtentra"]
    assert latin.assign("pa.tet.ra") == ["paˈtet.ra"]
    assert latin.assign("k a t r aː m a") == ["k a ˈt r aː m a"]
    assert latin.assign("pst") == []
    assert latin.check(["kaˈtaːma", "ˈkataːma"]) == [True, False]
    assert latin.assign("L H L") == ["L H' L"]


def test_accents_are_written_back():
    words = [w.replace("ˈta", "tá") for w in latin_like((), 60, onsets="t", rhymes="a")]
    assert learn_stress(words).assign("pekolimu") == ["pekólimu"]


def test_plain_spelling_with_accents():
    words = ["да́", "ма́ма", "маши́на", "литера́ту", "литерату́ра", "бумаломаши́на"] * 5
    assert learn_stress(words, features="spelling").assign("корова") == ["коро́ва"]


def test_the_lists_breaks_overrule_its_initial_clusters():
    words = latin_like(["at"], joint=".", onsets=("r", "m"), rhymes=("a", "at", "ia"))
    grammar = learn_stress([*words, "ˈtra", "ˈtra.ma"])
    assert grammar.assign("maratra") == ["maˈratra"]
    assert grammar.assign("mariamara") == ["maˈriamara"]


@pytest.mark.parametrize(
    ("onsets", "rhymes", "word", "stressed"),
    [
        (("t", "m"), ("a", "uo"), "matuotama", "maˈtuotama"),
        (("t", "m", ""), ("a", "i"), "tamataita", "tamaˈtaita"),
    ],
)
def test_stress_shows_which_vowels_are_one_nucleus(onsets, rhymes, word, stressed):
    grammar = learn_stress(latin_like((), 800, onsets=onsets, rhymes=rhymes))
    assert (grammar.assign(word), grammar.exceptions) == ([stressed], [])


def test_listed_nuclei():
    words = latin_like((), 80, rhymes=("a", "i"))
    for nuclei, stressed in (("uo", "tuoˈtaita"), ("+uo", "ˈtuotaita"), ("none", "tuoˈtaita")):
        assert learn_stress(words, nuclei=nuclei).assign("tuotaita") == [stressed]


def test_a_users_chart():
    chart = [("", "syll"), ("sh", "-"), ("t", "-"), ("A", "+"), ("A:", "+")]
    words = latin_like(["A:"], onsets=("sh", "t"), rhymes=("A", "A:"))
    grammar = learn_stress(words, features=chart)
    assert (grammar.prosody.weight.name, grammar.assign("tAshA:tA")) == ("vowel", ["tAˈshA:tA"])


def test_held_out_words_without_a_stressing_count_as_wrong():
    model = StressModel(learn_stress(["L' L", "L' H"], "fbnl").fst)
    words = stress.SYLLABLES.pack(map(str.split, ["L' L", "L' L`", "L L'", "L' L L"]))
    assert main_stress_accuracy(model, words) == 0.5


def test_a_published_learners_stressings_are_ranked_by_frequency():
    grammar = learn_stress({"L' L": 10, "L L'": 990}, "fbnl")
    assert grammar.assign("L L") == ["L L'", "L' L"]
    assert grammar.assign_table(["L L"]).column("probability") == pytest.approx(
        [0.99, 0.01], abs=0.01
    )


def test_too_many_stressings():
    model = StressModel(learn_stress(["L L` L` L L", "L`", "L"], "fnl", neighborhood=(0, 0)).fst)
    with pytest.raises(LimitError, match="--best"):
        model.assign("L " * 14)
    assert len(model.assign_table(["L " * 14], best=True)) == 1


def test_a_saved_model_is_a_grammar(latin, tmp_path):
    latin.save(path := tmp_path / "m.json")
    loaded, words = stress.pattern(path), latin_like((), 50, seed=1)
    assert loaded == latin
    assert loaded.assign_table(words) == latin.assign_table(words)
    assert fst.apply(loaded.segment_transducer, "takantra").column("output") == (
        fst.apply(latin.segment_transducer, "takantra").column("output")
    )
    assert json.loads(path.read_text("utf-8"))["learning"]["weight"] == "rhyme"


def test_a_model_of_format_1_opens():
    model = stress.pattern(ROOT / "tests" / "saved" / "stress-1.json")
    table = model.assign_table(["takantra", "takatra"], best=True)
    assert list(table.column("stressed")) == ["taˈkantra", "ˈtakatra"]


@pytest.mark.parametrize(
    "damage",
    [
        {"version": 99},
        {"weighted": ["0\t1\tL'\tL'", "1"]},
        {"prosody": {"weight": "rhyme"}},
        {"acceptor": 3},
    ],
)
def test_a_damaged_model(latin, tmp_path, damage):
    latin.save(path := tmp_path / "m.json")
    path.write_text(json.dumps(json.loads(path.read_text("utf-8")) | damage))
    with pytest.raises(InputError, match=r"m\.json: .*(damaged|version)"):
        stress.pattern(path)


def test_it_shows_itself_in_a_notebook():
    page = learn_stress(
        [*latin_like((), 200), "/tatataˈta/"], weight='H=[+long]|[^"a"]'
    )._repr_html_()
    assert "<svg" in page
    assert ">/tatataˈta/</td>" in page
    assert "&quot;a&quot;" in page


def test_an_acceptor_as_the_sample():
    grammar = learn_stress(up_to(LHOR.fst, 40), "fbnl")
    assert grammar == LHOR
    assert "a machine's words" in str(grammar)


@pytest.mark.parametrize(
    ("words", "options", "message"),
    [
        (PAPER, {"learner": "fbln"}, "did you mean 'fbnl'"),
        (PAPER, {"neighborhood": (2, 2)}, "add --learner fbnl"),
        (PAPER, {"weight": "rhyme"}, "already syllables"),
        (PAPER, {"holdout": 20}, "between 0 and 1"),
        (PAPER, {"holdout": 0.001}, "leaves none"),
        (["ˈkata"], {"nuclei": "at"}, "not all vowels"),
        (["ˈr"], {"features": "spelling"}, "with an acute"),
        (LHOR.fst, {}, "add --learner fbnl"),
        (LHOR.fst, {"learner": "fbnl"}, "infinitely many"),
        (LHOR.fst, {"learner": "fbnl", "holdout": 0.2}, "drop the options"),
        (LHOR.fst.delete_states(), {"learner": "fbnl"}, "the sample is empty"),
    ],
)
def test_bad_requests(words, options, message):
    with pytest.raises(InputError, match=message):
        learn_stress(words, **options)


def test_other_alphabets():
    words = fst.enumerate_words(learn_symbols(["CV", "CVCV", "CVCVCV"]), 8)
    assert list(map(len, words)) == [2, 4, 6, 8]
    with pytest.raises(InputError, match="knows only stress"):
        learn_symbols(["CV"], "auto")


def test_finnish():
    lines = data("stress/wordlists/finnish.txt").read_text("utf-8").splitlines()[::5]
    rows = [line.split("\t") for line in lines]
    assert learn_stress(rows, primary_only=True) == stress.pattern("1L")
    grammar = learn_stress(rows)
    assert grammar.states <= 15
    assert grammar.assign("L " * 6)[0] == "L' L L` L L` L"
    assert set(grammar.findings()["Nuclei"].split()) == {"ie", "uo", "yø", "ui"}


def test_cmudict():
    grammar = learn_stress(data("stress/wordlists/cmudict.dict"), primary_only=True, holdout=0.2)
    assert grammar.states <= grammar.weighted.num_states() <= 40
    assert grammar.heldout_accuracy >= 0.76
    assert grammar.assign("W AH G AH")[0] == "W AH1 G AH0"


def test_an_attested_shape_is_stressed_though_the_grammar_rejects_it(tmp_path):
    shape = " ".join("L" * 9)
    grammar = learn_stress(["L' L"] * 300 + [f"{shape}'"])
    grammar.save(path := tmp_path / "model.json")
    assert grammar.exceptions == grammar.assign(shape) == [f"{shape}'"]
    assert assign_words(path, [shape, "H H"]).column("stressed") == [f"{shape}'", ""]
