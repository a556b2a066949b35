import json
from pathlib import Path

import pynini
import pytest
from machines import listing, outputs, rewrite_rule

from phonolearn.fst import read_machine, token_type, write_machine
from support import command, refusal


@pytest.fixture(autouse=True)
def machines(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_machine(listing("w ʌ k tʃ z", ("w ʌ k", "w ʌ k z"), ("tʃ ʌ", "tʃ ʌ z")), "plural.att")
    rules = {"DEVOICE": rewrite_rule("any", "", "z", "s", "k"), "OTHER": pynini.accep("x")}
    write_machine(rules, "rules.far")


def test_compose_and_apply():
    assert command("fst", "compose", "plural.att", "rules.far:DEVOICE", "-o", "g.fst").status == 0
    Path("words.txt").write_bytes("Word\r\nwʌk\tgloss\r\n\r\ntʃ ʌ\r\n".encode("utf-16"))
    outcome = command("fst", "apply", "g.fst", "words.txt")
    assert outcome == (0, "input\toutput\nwʌk\twʌks\ntʃ ʌ\ttʃ ʌ z\n", "")
    outcome = command("fst", "apply", "g.fst", "--inverse", "wʌks", "wʌkz")
    assert (outcome.status, [row["output"] for row in outcome.rows]) == (1, ["wʌk", ""])


def test_convert():
    options = "--invert", "--minimize", "--tokens", "byte"
    assert command("fst", "convert", "plural.att", "-o", "p.fst", *options).status == 0
    assert token_type(read_machine("p.fst")) == "byte"
    assert ("wʌkz" @ pynini.Fst.read("p.fst")).string() == "wʌk"
    options = "--alphabet", "k z tʃ", "--determinize"
    assert command("fst", "convert", "rules.far:DEVOICE", "-o", "d.att", *options).status == 0
    assert outputs(read_machine("d.att"), "tʃzkz") == {"tʃzks"}


def test_project_and_json():
    assert command("fst", "convert", "plural.att", "--project", "output", "-o", "o.att").status == 0
    printed = json.loads(command("fst", "apply", "o.att", "wʌkz", "wʌk", "--json").out)
    assert [row["output"] for row in printed["outputs"]] == ["wʌkz", None]


def test_an_input_table_is_not_overwritten():
    table = Path("plural.syms").read_bytes()
    Path("plural.att").rename("plural.txt")
    line = "fst", "convert", "plural.txt", "--alphabet"
    assert "plural.syms: this is also an input" in refusal(*line, "tʃ ʌ", "-o", "plural.att")
    assert (Path("plural.syms").read_bytes(), Path("plural.att").exists()) == (table, False)
    assert command("fst", "convert", "plural.txt", "-o", "plural.att").status == 0  # No change.


def test_draw():
    assert command("fst", "draw", "plural.att").out.startswith("digraph")
    assert command("fst", "draw", "plural.att", "-o", "p.svg").status == 0
    assert "tʃ" in Path("p.svg").read_text("utf-8")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("draw plural.att -o p.fst", "not a picture"),
        ("apply rules.far wug", "rules.far:NAME; choose from DEVOICE, OTHER"),
        ("apply absent.fst wug", "cannot read it"),
        ("apply plural.att absent.txt", "absent.txt: cannot read it"),
        ("apply model.json wug", "`sublex export`"),
        ("convert g.dot -o x.att", "a picture cannot be read"),
        ("apply - -", "both"),
        ("convert rules.far:OTHER -o rules.far", "also an input"),
        ("compose plural.att rules.far:OTHER -o x.fst", "composition is empty"),
        ("convert cut.fst -o x.att", "cut.fst: this machine file is damaged or cut short"),
        ("convert two.att --determinize -o x.att", "two.att: the machine cannot be determinized"),
    ],
)
def test_refusals(line, message):
    Path("cut.fst").write_bytes(pynini.accep("wug").write_to_string()[:-9])
    Path("model.json").write_text("{}")
    Path("g.dot").write_text("digraph {}")
    Path("two.att").write_text("0 1 a b\n0 1 a c\n1\n")
    assert message in refusal("fst", *line.split())
    assert not list(Path().glob("x.*"))
