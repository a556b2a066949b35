"""The original learner's folders, against what it gave on them."""

import csv
import json
from functools import cache

import numpy as np
import pytest

from phonolearn.fst.errors import InputError
from phonolearn.learners.sublexical.config import read_config
from phonolearn.learners.sublexical.simulation import run_simulation
from support import DATA, command, data, refusal

CONFIGS = [f"{p.parent.name}-{p.stem[1:]}" for p in sorted(DATA.glob("simulations/*/_conf*.txt"))]


@cache
def simulation(name):
    folder, config = name.split("-")
    return run_simulation(data(f"simulations/{folder}/_{config}.txt"))


def rows(name):
    with data(name).open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def original_sizes(name):
    table = rows("original/sublexicons.tsv")
    return [int(row["pairs"]) for row in table if f"{row['dataset']}-{row['config']}" == name]


@pytest.mark.parametrize("name", CONFIGS)
def test_each_config_runs_and_needs_no_more_operations(name):
    run = simulation(name)
    totals = {}
    for row in run.predictions:
        totals[row["base"]] = totals.get(row["base"], 0) + (row["probability"] or 0)
    assert list(totals.values()) == pytest.approx([1] * len(totals))
    theirs = original_sizes(name)
    # For Tuareg the original counts a change that changes nothing, which joins two of ours.
    assert not theirs or len(run.model.sublexicons) <= len(theirs) + (name == "berber-conf2")
    if name.startswith(("english", "polish", "rotuman")) and theirs:
        assert sorted(s.size for s in run.model.sublexicons) == sorted(theirs)
    elif not name.startswith(("hebrew", "russian-conf_large")):
        assert not run.model.uncovered


def test_what_russian_leaves_uncovered_is_the_adjectives_which_no_original_operation_gives():
    assert all(form.endswith("g o") for _, form in simulation("russian-conf_large").model.uncovered)


def test_hebrew_covers_more_than_the_originals_operations():
    """Its seven operations, done to the text, with a change that changes nothing allowed."""
    run = simulation("hebrew-conf2")

    def derivatives(word):
        def changed(place, to):
            inside = -len(word) <= place < len(word)
            return [*word[:place], to(word[place]), *word[place:][1:]] if inside else word

        def destressed(symbol):
            return symbol.lower() if symbol in "IEAOU" else symbol

        last = max((i for i, symbol in enumerate(word) if symbol in "ieaouIEAOU"), default=0)
        yield [*changed(-1, lambda symbol: {"a": "o", "A": "O"}.get(symbol, symbol)), "t"]
        yield [*changed(-2, destressed), "I", "m"]
        yield [*changed(last, lambda _: "O"), "t"]
        yield [*changed(-2, destressed)[:-1], "j", "O", word[-1]]
        yield [*word, "i", "m"]
        yield [*changed(last, lambda _: "a"), "I", "m"]
        yield [*changed(3, destressed), "I", "m"]

    pairs = run.partition.lexicon.typed
    theirs = sum(form.split() in derivatives(base.split()) for base, form in pairs)
    assert len(pairs) - len(run.model.uncovered) >= theirs > 8000


@pytest.mark.parametrize(
    "name",
    [
        "english_plural-conf1segmental",
        "english_plural-conf2featural",
        "english_plural-conf3small",
        "english_past-conf1",
        "english_past-conf1sorted8",
        "rotuman-conf",
        "tagalog-conf2",
    ],
)
def test_probabilities_agree_with_the_originals(name):
    ours = {(r["base"], r["derivative"]): r["probability"] for r in simulation(name).predictions}
    theirs = rows(f"original/predictions/{name}.tsv")
    pairs = [(float(r["probability"]), ours.get((r["base"], r["derivative"]), 0)) for r in theirs]
    assert np.corrcoef(np.transpose(pairs))[0, 1] > 0.99


def test_an_unbounded_sigma_parts_from_the_original():
    path = data("simulations/english_plural/_conf3small.txt")
    bounded, free = (
        command("sublex", "run", path, *options).rows[0] for options in ([], ["--max-sigma", "inf"])
    )
    assert (bounded["derivative"][-3:], free["derivative"][-3:]) == ("F S", "F Z")


@pytest.fixture
def config(tmp_path):
    (tmp_path / "train.txt").write_text("t a\tt a s\np a\tp a s\nd a\td a z\nm a\tm e\n")
    (tmp_path / "test.txt").write_text("b a\n")

    def write(**sections):
        files = {"training": "train.txt", "testing": "test.txt", **sections.pop("files", {})}
        text = json.dumps({"files": files, **sections})
        (tmp_path / "_conf.txt").write_text(text[:-1] + ",\r\n}")
        return tmp_path / "_conf.txt"

    return write


def test_settings_are_honoured_or_reported(config, caplog):
    learner = {"useGrammarsProper": False, "minProductiveSize": "2", "verboseReduction": True}
    learner |= {"changeOrientations": {"delete": "source"}, "nucleusFeature": "low"}
    read = read_config(config(learner=learner, maxent={"noPositiveWeights": False, "rate": 1}))
    assert (read.fit.use_proper, read.fit.positive_weights, read.nucleus) == (False, True, "low")
    assert (read.settings.min_size, read.settings.delete) == (2, "source")
    assert caplog.messages[0].endswith("without effect here: learner.verboseReduction, maxent.rate")


def test_run_writes_both_tables(config, tmp_path):
    path = config(files={"testOutputFile": "../tableaux.txt"}, learner={"minProductiveSize": 2})
    outcome = command("sublex", "run", path, "--out", tmp_path / "out")
    assert [row["derivative"] for row in outcome.rows] == ["b a s"]
    assert "2 of 4 pairs are in no productive sublexicon" in outcome.err
    assert "b a s\tadd [s] at right edge" in (tmp_path / "out" / "tableaux.txt").read_text()
    training = (tmp_path / "out" / "analysed-training.tsv").read_text().splitlines()
    assert [line.split("\t")[3] for line in training[1:]] == ["add [s] at right edge"] * 2 + [
        ""
    ] * 2


def test_run_never_overwrites_an_input(config, tmp_path):
    path = config(files={"output": "test.txt"})
    assert "would overwrite an input" in refusal("sublex", "run", path, "--out", tmp_path)
    assert (tmp_path / "test.txt").read_text() == "b a\n"


@pytest.mark.parametrize(
    ("sections", "message"),
    [
        ({"files": {"training": ""}}, "names no training file"),
        ({"files": {"training": "lost.txt"}}, "lost.txt: cannot read it"),
        ({"learner": {"minProductiveSize": "many"}}, "minProductiveSize must be a number"),
        ({"learner": {"mutationType": "feature"}}, "did you mean 'featural'"),
        ({"learner": {"nucleusFeature": "silabic"}}, "no feature 'silabic'"),
        ({"maxent": {"defaultSigma": 0}}, "sigma must be above 0"),
    ],
)
def test_mistakes_are_named(config, sections, message):
    with pytest.raises(InputError, match=message):
        run_simulation(config(**sections))
