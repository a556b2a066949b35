import json

import pytest

from phonolearn.fst import equivalent, read_machine, write_machine
from phonolearn.grammars.stress import pattern
from phonolearn.learners.stress.analysis import analyze
from support import command, refusal


def test_patterns():
    rows = command("stress", "patterns").rows
    assert len(rows) == 160
    assert all(pattern(row["description"]) == pattern(row["pattern"]) for row in rows[::10])
    assert len(command("stress", "patterns", "typology", "unbounded").rows) == 131
    assert [row["pattern"] for row in command("stress", "patterns", "LHOR").rows] == ["komi"]


def test_patterns_in_a_terminal(monkeypatch, capsys):
    from phonolearn.scripts.cli.main import run

    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    run(["stress", "patterns", "lhor", "llor"])
    assert "(lhor kwakwala):  12..89/9L\n" in capsys.readouterr().out


def test_sample():
    assert command("stress", "sample", "2R", "--max-syllables", 3).out == "L'\nL' L\nL L' L\n"
    drawn = ["stress", "sample", "lhor", "--max-syllables", 9, "--words", 40, "--noise", 0.5]
    words = command(*drawn).out.splitlines()
    assert len(words) == 40 and not all(pattern("lhor").check(words))
    assert command(*drawn).out != command(*drawn, "--seed", 1).out


def test_converge():
    outcome = command("stress", "converge", "kashmiri", "12..89/9L")
    assert outcome.out == "pattern\tfnl\tbnl\tfbnl\nkashmiri\tx\t6\t6\n12..89/9L\t4\t4\t4\n"
    short = command("stress", "converge", "amele", "--max-syllables", 4, "--json")
    assert json.loads(short.out)["patterns"] == [
        {"pattern": "amele", "fnl": 4, "bnl": "x", "fbnl": "x"}
    ]
    assert command("stress", "converge", "kashmiri", "--neighborhood", "2,2").rows[0]["fnl"] != "x"


def test_compare():
    assert command("stress", "compare", "lhor", "12..89/9L")[:2] == (0, "equivalent\n")
    assert command("stress", "compare", "lhol", "lhor")[:2] == (
        1,
        "different: only lhor accepts L L'\n",
    )
    summary = json.loads(command("stress", "compare", "lhor", "lhol", "--json").out)
    assert summary == {"equivalent": False, "witness": "L L'", "accepted_by": "lhor"}


def test_analyze():
    rows = command("stress", "analyze", "sorbian").rows
    assert {(r["acceptor"], r["distinct"], r["equals"]) for r in rows} == {
        ("tail", "no", "typology/sorbian"),
        ("head", "yes", "typology/sorbian"),
    }
    assert [(r["state"], r["clashes"]) for r in rows if r["clashes"]] == [("2", "3"), ("3", "2")]
    assert repr(analyze("sorbian")).startswith(
        "equals: typology/sorbian\n"
        "tail-canonical: 7 states, not neighborhood-distinct (states 2 = 3)\n"
        "head-canonical: 6 states, neighborhood-distinct\n"
    )
    summary = json.loads(command("stress", "analyze", "5R", "--neighborhood", "2,1", "--json").out)
    assert (summary["equals"], summary["tail_distinct"]) == ([], False)
    assert summary["neighborhoods"][0]["incoming"] == "{}"


def test_patterns_as_json():
    listed = json.loads(command("stress", "patterns", "unbounded", "--json").out)["patterns"]
    assert (len(listed), listed[0]["pattern"]) == (22, "amele")


def test_other_ways_to_name_a_grammar(tmp_path):
    archive = tmp_path / "all.far"
    write_machine({"STRESS": pattern("lhor").transducer, "OTHER": pattern("2R").fst}, archive)
    assert command("stress", "compare", f"{archive}:STRESS", "lhor").out == "equivalent\n"
    assert "also an input" in refusal("stress", "export", f"{archive}:OTHER", "-o", archive)
    assert command("stress", "compare", "Classical Arabic", "classical_arabic").status == 0
    wild = tmp_path / "wild.att"
    wild.write_text("0 1 L' L'\n1 1 @_IDENTITY_SYMBOL_@ @_IDENTITY_SYMBOL_@\n1\n")
    assert "wildcard" in refusal("stress", "analyze", wild)


def test_export(tmp_path):
    path, buriat = tmp_path / "machine.att", pattern("buriat")
    command("stress", "export", "buriat", "-o", path, "--machine", "head")
    assert equivalent(read_machine(path), buriat.fst)
    command("stress", "export", "buriat", "-o", path, "--machine", "transducer")
    assert equivalent(read_machine(path).project("output"), buriat.fst)
    command("stress", "export", "buriat", "-o", path, "--max-syllables", 2)
    assert pattern(path).witness(buriat) == "L L H'"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["patterns", "klingon"], "no pattern's name has"),
        (["converge", "lhor", "12..89/1Q"], 'column 9, at "12..89/1▸Q"'),
        (["converge", "lhor", "--neighborhood", "2"], "two numbers"),
        (["converge", "lhor", "--max-syllables", 0], "1 or more"),
        (["analyze", "lhor", "--neighborhood", "1,9"], "limit is 8"),
        (["sample", "piraha", "--max-syllables", 20], "--words"),
        (["export", "lhor", "-o", "x.att", "--max-syllables", 500], "limit is 100"),
    ],
)
def test_refusals(arguments, message):
    assert message in refusal("stress", *arguments)
