"""`phonolearn ot`."""

import json

import pytest

from phonolearn.fst import apply, read_machine
from phonolearn.grammars import ot
from support import command, refusal

LHOR = ("walker", "--ranking", "LightR >> PkL")


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_eval(tmp_path):
    rows = command("ot", "eval", *LHOR, "L H H", "L L").rows
    assert [row["output"] for row in rows if row["winner"] == "yes"] == ["L H' H", "L L'"]
    (tmp_path / "words.txt").write_text("input\nbad\nbaza\n")
    rows = command("ot", "eval", "devoicing", "words.txt", "--winners").rows
    assert [row["output"] for row in rows] == ["bat", "baza"]
    summary = json.loads(command("ot", "eval", "majority", "iu", "--json").out)
    assert summary["tableaux"][0]["winners"] == ["ii", "uu"]


def test_contenders_have_one_row_each():
    assert len(command("ot", "contenders", "cv", "VC").rows) == 8
    rows = command(
        "ot", "contenders", "cv", "V", "--ranking", "Ons >> FillNuc >> Parse >> FillOns >> NoCoda"
    ).rows
    assert [(row["output"], row["conditions"]) for row in rows if row["winner"] == "yes"] == [
        ("CV", "Ons >> FillOns; Parse >> FillOns")
    ]


@pytest.mark.parametrize("name", ["lhor.att", "lhor.fst", "lhor.json"])
def test_a_range_is_a_stress_grammar(name):
    assert command("ot", "compile", *LHOR, "--range", "-o", name).status == 0
    assert command("stress", "compare", name, "kwakwala").status == 0
    ranking = command("ot", "rank", "walker", name).out.splitlines()[0]
    assert command("ot", "eval", "walker", "LL", "--ranking", ranking, "--winners").rows == [
        {"input": "LL", "output": "L L'"}
    ]


def test_compile(tmp_path):
    assert (
        json.loads(command("ot", "compile", "devoicing", "-o", "d.att", "--json").out)["states"]
        == 3
    )
    assert apply(read_machine("d.att"), "bad").column("output") == ["bat"]
    assert "on the input iii" in refusal("ot", "compile", "majority", "-o", "m.att")
    assert not (tmp_path / "m.att").exists()


def test_tableaux_go_out_and_come_back(tmp_path):
    languages = command("ot", "typology", "cv", "V", "CVC", "-o", "cv.txt").rows
    assert len(languages) == len(command("ot", "typology", "cv.txt").rows) == 9
    command("ot", "eval", *LHOR, "LHH", "LL", "-o", "lhor.txt")
    assert command("ot", "rank", "lhor.txt", "-o", "hasse.svg").out.startswith("LightR >> PkL\n")
    assert "LightR" in (tmp_path / "hasse.svg").read_text()
    rows = command("ot", "eval", "lhor.txt", "L L", "--ranking", "PkL", "--winners").rows
    assert [row["output"] for row in rows] == ["L' L"]
    assert len(command("ot", "contenders", "lhor.txt").rows) == 4
    weights = json.loads(command("ot", "fit", "lhor.txt", "--json").out)["weights"]
    assert weights["LightR"] > weights["PkL"] > 0


def test_no_ranking_is_a_question_answered_no():
    outcome = command("ot", "rank", "walker", "khalkha", "--json")
    assert outcome.status == 1
    assert json.loads(outcome.out)["conflict"].startswith("No ranking gives /L L/")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("eval", "walkr", "L"), "did you mean 'walker'?"),
        (("systems", "walkr"), "did you mean 'walker'?"),
        (("eval", "walker", "L"), "give a ranking"),
        (("eval", *LHOR), "there is no input"),
        (("eval", *LHOR, "L S"), "--segments"),
        (("eval", *LHOR, "L", "--candidate", "H'"), "GEN cannot make H'"),
        (("eval", "devoicing", "bah"), "no segment 'h'"),
        (("eval", "t.txt"), "give a ranking"),
        (("contenders", "t.txt", "x"), "no tableau for 'x'"),
        (("compile", "t.txt", "-o", "x.att"), "no GEN"),
        (("typology", "t.txt", "--max-length", "2"), "no GEN"),
        (("typology", "cv", "V", "--max-length", "2"), "not both"),
        (("typology", "t.txt", "-o", "t.txt"), "also an input"),
        (("typology", "cv", "V", "-o", "t.xlsx"), "end the name in .txt"),
        (("rank", "walker"), "give DATA"),
        (("rank", "t.txt", "t.txt"), "give no DATA"),
        (("rank", "t.txt", "-o", "x.gif"), ".svg"),
        (("fit", "absent.txt"), "cannot read it"),
    ],
)
def test_refusals(tmp_path, arguments, message):
    (tmp_path / "t.txt").write_text("\t\t\tA\na\tb\t1\n")
    assert message in refusal("ot", *arguments)


def test_a_file_that_the_system_names_is_not_overwritten(tmp_path):
    (tmp_path / "s.ot").write_text("segments: t d\nchange: all\nfilter: t.att\nId = Ident [voice]")
    (tmp_path / "t.att").write_text("0 0 t\n0\n")
    assert "also an input" in refusal("ot", "compile", "s.ot", "--ranking", "Id", "-o", "t.att")
    assert (tmp_path / "t.att").read_text() == "0 0 t\n0\n"


def test_a_bad_input_is_located(tmp_path):
    (tmp_path / "words.txt").write_text("bad\nbaθ\n", "utf-8")
    message = refusal("ot", "eval", "devoicing", "words.txt")
    assert "words.txt, line 2" in message
    assert "--segments" in message


def test_a_sublexical_model_feeds_a_compiled_phonology(tmp_path):
    (tmp_path / "pairs.csv").write_text("bʌd,bʌdz\ntæd,tædz\npʌs,pʌsz\n", "utf-8")
    for line in (
        "sublex learn pairs.csv -o m.json",
        "sublex export m.json -o m.fst",
        "ot compile devoicing --segments m.json -o d.fst",
        "fst compose m.fst d.fst -o both.fst",
    ):
        assert command(*line.split()).status == 0
    assert command("fst", "apply", "both.fst", "dæb").rows[0]["output"] == "dæbs"


def test_sigma_is_a_syllable():
    assert command("ot", "eval", *LHOR, "σσσ", "--winners").rows[0]["output"] == "L L L'"


def test_remarks_on_constraints_that_cannot_be_meant(tmp_path):
    (tmp_path / "s.ot").write_text("segments: a t\nMax = Max\n*t = *t")
    remarks = command("ot", "contenders", "s.ot", "at").err
    assert remarks == "s.ot, line 2: nothing that GEN makes violates Max.\n"
    (tmp_path / "s.ot").write_text("weights: L H\nPenult = machine 2R")
    assert "has no H" in command("ot", "contenders", "s.ot", "L H").err
    for name in ot.built_in():
        assert not command("ot", "contenders", name, ot.system(name).gen.inputs[0]).err
