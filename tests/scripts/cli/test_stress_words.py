import json
from pathlib import Path

import pytest

from phonolearn import fst
from phonolearn.grammars import stress
from phonolearn.scripts.dev.benchmarks.stress_words import plain_learner
from support import command, refusal

PENULT = "ˈpa ˈtaka taˈkapa kataˈmari pakataˈmari tapakataˈmari".split()  # noqa: SIM905


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("lhor.txt").write_text(command("stress", "sample", "lhor", "--max-syllables", 4).out)
    Path("ipa.txt").write_text("\n".join([*PENULT * 20, "ˈkatamari"]), "utf-8")


def test_learn_reports_and_saves():
    done = command("stress", "learn", "lhor.txt", "-o", "g.att")
    assert "3 states from 30 words, by auto" in done.out
    assert "12..89/9L, as in komi, lhor" in done.out
    assert stress.pattern("g.att") == stress.pattern("lhor")


def test_summary_and_exceptions():
    done = command("stress", "learn", "ipa.txt", "--json", "--exceptions", "odd.tsv")
    summary = json.loads(done.out)
    assert (summary["exceptions"], summary["weight"]) == (["ˈkatamari"], "none")
    assert (
        Path("odd.tsv").read_text("utf-8").split("\n")[1] == "ˈkatamari\t121\t1\tL' L L L\tL L L' L"
    )
    summary = json.loads(command("stress", "learn", "ipa.txt", "--json", "--holdout", 0.2).out)
    assert (summary["words"], summary["heldout_words"]) == (97, 24)
    assert summary["heldout_accuracy"] > 0.9


def test_a_model_checks_and_assigns():
    command("stress", "learn", "ipa.txt", "-o", "m.json")
    done = command("stress", "check", "m.json", "loˈkomo", "ˈlokomo")
    assert (done.status, [row["accepted"] for row in done.rows]) == (1, ["yes", "no"])
    done = command("stress", "check", "m.json", "ipa.txt", "--json")
    assert json.loads(done.out) == {"words": 121, "rejected": ["ˈkatamari"]}
    done = command("stress", "assign", "m.json", "ipa", "lokomo", "pst")
    assert [row["stressed"] for row in done.rows] == ["ˈipa", "loˈkomo", ""]
    assert "left unstressed: 1" in done.err
    assert "its own syllables" in refusal("stress", "assign", "m.json", "ta", "--weight", "rhyme")


def test_a_catalogue_grammar_takes_transcriptions():
    done = command("stress", "assign", "lhor", "takaːma", "takama", "--weight", "vowel", "--json")
    assert [row["stressed"] for row in json.loads(done.out)["stressings"]] == [
        "taˈkaːma",
        "takaˈma",
    ]
    assert command("stress", "check", "1L", "K AE1 T AH2", "--primary-only").status == 0
    assert command("stress", "check", "1L", "K AE1 T AH2").status == 1
    assert command("stress", "check", "1L", "1 0 0").status == 0
    assert "--weight rhyme" in refusal("stress", "assign", "lhor", "takama")


@pytest.mark.parametrize(
    ("machine", "word", "output"),
    [("segments", "tapaka", "tapˈaka"), ("transducer", "L L L", "LL'L")],
)
def test_transducers(machine, word, output):
    command("stress", "learn", "ipa.txt", "--machine", machine, "-o", "t.att")
    [found] = fst.apply(fst.read_machine("t.att"), word).column("output")
    assert found.replace(" ", "") == output


def test_the_published_learners_options():
    learn = ("stress", "learn", "--learner", "fbnl")
    command(*learn, "lhor.txt", "--machine", "merged", "-o", "m.fst", "--steps", "steps")
    assert fst.read_machine("m.fst").num_states() > stress.pattern("m.fst").states == 3
    assert len(list(Path("steps").glob("*.svg"))) == 6
    assert (
        json.loads(command(*learn, "lhor.txt", "--neighborhood", "3,3", "--json").out)["states"] > 3
    )
    fst.write_machine(fst.counting.up_to(stress.pattern("lhor").fst, 30), "sample.att")
    assert "komi" in json.loads(command(*learn, "sample.att", "--json").out)["names"]


def test_other_symbols():
    Path("cv.txt").write_text("CV\nCVCV\nCVCVCV\n")
    done = command("stress", "learn", "cv.txt", "--symbols", "--learner", "fnl", "-o", "cv.att")
    assert done.out == Path("cv.att").read_text()
    assert len(list(fst.enumerate_words(fst.read_machine("cv.att"), 10))) == 5


def test_fbnl_agrees_with_the_benchmarks_plain_learner():
    drawn = command(
        "stress", "sample", "lhor", "--max-syllables", 9, "--words", 5000, "--noise", 0.01
    )
    Path("long.txt").write_text(drawn.out)
    command("stress", "learn", "long.txt", "--learner", "fbnl", "-o", "g.fst")
    assert stress.pattern("g.fst") == plain_learner(Path("long.txt"))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("missing.txt", "missing.txt: cannot read it"),
        ("empty.txt", "empty.txt: the sample is empty"),
        ("empty.txt --symbols --learner fnl", "empty.txt: the sample is empty"),
        ("lhor.txt --machine merged", "add -o FILE"),
        ("lhor.txt --machine segments -o t.fst", "knows syllables but no segments"),
        ("lhor.txt --symbols --learner fnl --holdout 0.2", "knows nothing of stress"),
        ("lhor.txt -o lhor.txt", "also an input"),
        ("lhor.txt -o g.txt", "which format"),
    ],
)
def test_refusals(arguments, message):
    Path("empty.txt").touch()
    assert message in refusal("stress", "learn", *arguments.split())
