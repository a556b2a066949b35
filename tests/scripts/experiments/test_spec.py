"""A mistake in a spec is reported with its key, before any work starts."""

import copy
import datetime
import random

import pynini
import pytest

from phonolearn.fst.errors import InputError, LimitError
from phonolearn.grammars.stress import SYLLABLES
from phonolearn.scripts.experiments import run_experiment, sweep
from phonolearn.scripts.experiments.spec import plan_spec
from support import refusal

CURVE = 'kind = "curve"\npatterns = "amele"\nsizes = 10\n'
FOLDS = 'kind = "cross-validation"\n'
ULWA = FOLDS + 'lexicons = "ulwa"\nfolds = 2\n'
WUGS = 'kind = "wug-test"\n[lexicons.a]\npairs = "ulwa"\n'
SPOKEN = FOLDS + 'folds = 2\n[wordlists.a]\nwords = ["ˈpata", "ˈtaka"]\n'
SYLLABIC = FOLDS + 'folds = 2\n[wordlists.a]\nwords = ["2 0", "2 0 0"]\n'
MISTAKES = [
    ("", "kind: this key is missing; choose from convergence"),
    ("kind = curve", "this is not TOML: Invalid value (at line 1"),
    ("a = " + "[" * 5000, "nested too deeply"),
    ('kind = "curves"', "kind: there is no 'curves'; did you mean 'curve'?"),
    ('kind = "curve"', "patterns or wordlists or lexicons: list the data"),
    (CURVE + 'lexicons = "ulwa"', "patterns and lexicons: list the data, under exactly one"),
    (CURVE + "seed = 3", "seed: there is no such key here; did you mean 'seeds'?"),
    (CURVE + "holdout = 0.1", "holdout: there is no such key here"),
    (CURVE + "version = 2", "version: 2 is out of range"),
    (CURVE + "needs_data = true", "needs_data: this spec's files are elsewhere; add --data"),
    (CURVE + 'needs_data = "no"', "needs_data: 'no' will not do; give true or false"),
    (CURVE + "noise = [0, 5]", "noise: 5.0 is out of range"),
    (CURVE + "noise = nan", "noise: nan will not do; give a number"),
    (CURVE + "noise = []", "noise: this list is empty"),
    (CURVE + "seeds = [1, 1]", "seeds: this list has a value twice"),
    (CURVE + "seeds = 0", "seeds: 0 is out of range"),
    (CURVE + "seeds = true", "seeds: True will not do; give a whole number"),
    (CURVE + "seeds = 200000\nnoise = [0, 1]", "seeds: this makes over 200,000 cells"),
    (CURVE + "max_syllables = 101", "max_syllables: 101 syllables are too many"),
    (CURVE + 'learners = ["mgl"]', "learners: there is no 'mgl'"),
    (CURVE + 'learners = ["os.system"]', "learners: there is no 'os.system'"),
    (CURVE + "[learners]", "learners: this table is empty"),
    (CURVE + '[learners.a]\nlearner = "fbml"', "learners.a.learner: there is no 'fbml'"),
    (CURVE + '[learners.auto]\nneighborhood = "2,2"', "learners.auto.neighborhood: there is no"),
    (CURVE + "[learners.fnl]\nneighborhood = [2, 2]", "learners.fnl.neighborhood: 2 will not do"),
    (CURVE + '[learners.fnl]\nneighborhood = "2"', "learners.fnl.neighborhood: cannot read"),
    (CURVE + "[learners.fnl]\nseeds = 3", "learners.fnl.seeds: this key belongs above the first"),
    ('kind = "curve"\npatterns = "amele"', "sizes: this key is missing"),
    ('kind = "convergence"\npatterns = ["amele", "amel"]', "patterns: there is no pattern or file"),
    ('kind = "convergence"\npatterns = "-"', "patterns: there is no pattern '-'"),
    ('kind = "convergence"\npatterns = "none.att"', "none.att: cannot read it"),
    ('kind = "convergence"\npatterns = {a = "unbounded", amele = "1R"}', "are named amele"),
    ('kind = "ot-typology"\nsystems = "gordan"', "systems: there is no system or file"),
    (FOLDS + 'lexicons = "ulwaa"', "lexicons: there is no example 'ulwaa'"),
    (FOLDS + 'lexicons = "bad.tsv"', "bad.tsv, line 2: this row has no derivative"),
    (FOLDS + 'lexicons = "latin.tsv"', "name its encoding with the key `encoding`"),
    (FOLDS + 'lexicons = "a\\u0000.tsv"', "lexicons: this is not text"),
    (FOLDS + 'lexicons = "ulwa"', "folds: ulwa has only 4 words"),
    (FOLDS + '[lexicons.a]\nwugs = ["a"]', "lexicons.a.pairs: this key is missing"),
    (FOLDS + "[lexicons.a]\npairs = [1]", "lexicons.a.pairs: give a file's name, or a list"),
    (FOLDS + 'wordlists = {a = ["pata"]}', "wordlists.a: the data: no word has a mark"),
    (FOLDS + 'wordlists = "a"\n[learners.auto]\nweight = "rime"', "learners.auto.weight: there"),
    ('kind = "curve"\nlexicons = "ulwa"\nsizes = 4', "sizes: ulwa has 3 words that are not held"),
    ('kind = "curve"\nlexicons = "ulwa"\nsizes = 2\nholdout = 1', "holdout: 1.0 is out of range"),
    (ULWA + "[learners.mgl]\nconfidence = 1", "learners.mgl.confidence: 1.0 is out of range"),
    (ULWA + '[learners.sublexical]\nmutations = "all"', "learners.sublexical.mutations: "),
    (ULWA + '[learners.sublexical]\nfit = "original"\nfactored = true', "learners.sublexical: "),
    (SPOKEN + 'nuclei = "a+i"', "wordlists.a.nuclei: "),
    (SPOKEN + '[learners.auto]\nweight = "H=[+lung]"', "learners.auto.weight: a: cannot read"),
    (SYLLABIC + 'nuclei = "ai"', "wordlists.a.nuclei: these words are already syllables"),
    (SYLLABIC + '[learners.fnl]\nweight = "rhyme"', "learners.fnl.weight: a: its words are"),
    (WUGS, "lexicons.a: a has no judgements"),
    (WUGS + 'judgments = "x"', "lexicons.a.judgments: there is no such key here; did you mean"),
    (WUGS + 'judgements = [["a", "b", 1]]', "lexicons.a.judgements: the data: a correlation"),
    (WUGS + 'constraints = ["*[+voise]"]', "lexicons.a.constraints: "),
    (WUGS + 'operations = ["frobnicate"]', "lexicons.a.operations: "),
    (WUGS + 'features = [["a"]]', "lexicons.a.features: "),
    (WUGS + "wugs = []", "lexicons.a.wugs: the data: there are no words"),
]


@pytest.mark.parametrize(("text", "message"), MISTAKES, ids=range(len(MISTAKES)))
def test_a_mistake(text, message, tmp_path):
    (tmp_path / "spec.toml").write_text(text, "utf-8")
    (tmp_path / "bad.tsv").write_text("a\tb\nc\n")
    (tmp_path / "latin.tsv").write_bytes(b"caf\xe9\tcaf\xe9s\n")
    line = refusal("experiment", tmp_path / "spec.toml", "--out", tmp_path / "out")
    assert line.startswith(f"phonolearn: {tmp_path / 'spec.toml'}: ")
    assert message in line
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["table2"], "did you mean 'table-2'?"),
        (["table2", "--show"], "did you mean 'table-2'?"),
        (["wugs-35"], "add --data FOLDER"),
        (["wugs-35", "--data", "no/such"], "this is not a folder"),
        (["section-4", "--jobs", 0], "there cannot be 0 jobs"),
        (["section-4", "--jobs", 2, "--scheduler", ""], "not both"),
        (["section-4", "--scheduler", ""], "the scheduler's address is empty"),
    ],
)
def test_a_mistake_on_the_command_line(arguments, message, tmp_path):
    assert message in refusal("experiment", *arguments, "--out", tmp_path)


def test_the_folder_is_required():
    assert "--out DIR" in refusal("experiment", "table-2")


def test_mistakes_in_python():
    with pytest.raises(InputError, match=r"patterns\.none: none has no words"):
        run_experiment("table-2", patterns={"none": SYLLABLES.attach(pynini.Fst())})
    with pytest.raises(InputError, match=r"grid: the function cannot be called so: .*'b'"):
        sweep(lambda a: a, {"a": 1, "b": 2})
    with pytest.raises(InputError, match=r"grid\.cell: the results have a column"):
        sweep(lambda cell: cell, {"cell": 1})
    with pytest.raises(InputError, match=r"grid\.cells: the results have a column"):
        sweep(lambda cells, seed: seed, {"cells": [4, 8], "seed": [0, 1]})
    with pytest.raises(LimitError, match="200,000 cells"):
        sweep(lambda a: a, {"a": range(10**30)})
    with pytest.raises(InputError, match=r"learners\.mine: the function cannot be called so"):
        run_experiment("table-2", learners={"mine": lambda words, k: None})
    [row] = sweep(lambda a: {"a": 1}, {"a": 1}).failures
    assert "already have a column 'a'" in row["error"]
    [row] = run_experiment("table-2", patterns="1L", learners={"mine": len}).failures
    assert row["error"] == "the learner gave a int; return a StressGrammar or a pynini.Fst"


SPECS = [
    {"kind": "curve", "patterns": {"a": {"pattern": "1L"}}, "sizes": [5], "learners": {"fnl": {}}},
    {"kind": "inflection", "lexicons": {"a": {"pairs": [["a", "ab"]], "wugs": ["b"]}}},
    {"kind": "cross-validation", "wordlists": {"a": {"words": ["L'", "L' L"]}}, "folds": 2},
    {"kind": "ot-typology", "systems": {"a": {"system": "devoicing", "max_length": 1}}},
]
KEYS = "kind title seeds noise folds learners learner pairs features encoding nuclei segments"
VALUES = [
    *(0, -1, 2, 10**40, 0.5, float("inf"), True, datetime.date(2000, 1, 1)),
    *("", " ", "-", ".", "/", "\0", "a\nb", "x" * 5000, "ipa", "fnl", "mgl", "1L", "a.b", "ulwa"),
    *([], [[]], [""], [["", ""]], [{}], [1, "a"], {}, {"": {}}, {"a": {"learner": []}}),
]


def tables(table):
    yield table
    for value in table.values():
        if isinstance(value, dict):
            yield from tables(value)


def fuzz(seed, folder):
    rng = random.Random(seed)
    spec = copy.deepcopy(rng.choice(SPECS))
    for _ in range(rng.randint(1, 2)):
        table = rng.choice(list(tables(spec)))
        table[rng.choice([*table] * 4 + KEYS.split())] = copy.deepcopy(rng.choice(VALUES))
    try:
        return bool(plan_spec(spec, folder).points)
    except InputError as error:
        assert "\n" not in str(error), spec
        return False


def test_any_spec_gives_a_plan_or_an_input_error(tmp_path):
    assert {fuzz(seed, tmp_path) for seed in range(150)} == {True, False}
