import pytest
from scipy import stats

from phonolearn.fst.errors import InputError
from phonolearn.learners import learn_sublexicons
from phonolearn.learners.sublexical.evaluation import cross_validate, evaluate
from phonolearn.learners.sublexical.examples import example
from phonolearn.learners.sublexical.lexicon import read_lexicon


def learn(pairs):
    constraints = [("*[+voice]#", 0, 3), ("*[-voice]#", 0, 3), ("*[+strident]#", 0, 3)]
    return learn_sublexicons(pairs, constraints=constraints, fit="original")


MODEL = learn(example("english-regular"))
TRIALS = [
    ("wʌɡ", "wʌɡz", 7, "regular"),
    ("wʌɡ", "wʌɡs", 3, "odd"),
    ("wʌɡ", "wɛɡ", 1, "odd"),
    ("blɪk", "blɪks", 6.5, "regular"),
    ("blɪk", "blɪkz", 2, "odd"),
    ("ɡʌtʃ", "ɡʌtʃɪz", 6, "regular"),
]


def test_held_out_pairs():
    result = evaluate(MODEL, [("wʌɡ", "wʌɡz"), ("wʌɡ", "wʌɡs"), ("blɪk", "blɪkz"), ("mæn", "mɛn")])
    assert (result["words"], result["accuracy"], result["coverage"]) == (3, 1 / 3, 2 / 3)
    assert result.items.column("predicted") == ["wʌɡz", "blɪks", "mænz"]


def test_correlations_agree_with_scipy():
    result = evaluate(MODEL, [("base", "derivative", "Rating", "class"), *TRIALS, ("a", "b", "NA")])
    ratings = {d.form: d.rating for base, *_ in TRIALS for d in MODEL.derive(base)}
    ours = result.items.column("rating")
    assert ours[:2] == [ratings["wʌɡz"], ratings["wʌɡs"]]
    assert ours[2] <= min(ratings.values())
    human = [trial[2] for trial in TRIALS]
    assert result["pearson"] == pytest.approx(stats.pearsonr(human, ours).statistic)
    assert result["spearman"] == pytest.approx(stats.spearmanr(human, ours).statistic)
    assert result["pearson_low"] < result["pearson"] < result["pearson_high"]
    assert result.scores.column("class") == ["all", "regular", "odd"]


def test_trials_are_averaged_within_items():
    result = evaluate(MODEL, [("base", "derivative", "human", "item"), *TRIALS])
    assert result.items.column("human") == [6.5, 2]


def test_too_few_judgements():
    with pytest.raises(InputError, match="three or more"):
        evaluate(MODEL, [trial[:3] for trial in TRIALS[:2]], kind="judgements")


def test_folds_test_each_base_once():
    lexicon = read_lexicon(example("tagalog"))
    folds = cross_validate(lexicon, learn, folds=3)
    tested = [base for fold in folds for base in fold.items.column("base")]
    assert sorted(tested) == sorted({base for base, _ in lexicon.typed})
    with pytest.raises(InputError, match="cannot make 50 folds"):
        cross_validate(lexicon, learn, folds=50)
