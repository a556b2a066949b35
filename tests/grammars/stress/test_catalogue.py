import csv
from collections import Counter

import pynini
import pytest

from phonolearn.fst import InputError
from phonolearn.grammars.stress import catalogue, entries, names_of, pattern
from support import ROOT, data


def published(name):
    with data(f"stress/{name}.tsv").open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def test_the_groups():
    sizes = Counter(entry.group for entry in entries())
    assert sizes == {"unbounded": 22, "typology": 109, "described": 22, "controls": 7}
    names = [name for entry in entries() for name in entry.names]
    assert len(set(names)) == len(names)
    assert not set(names) & {*catalogue.GROUPS, "all"}


def test_each_of_the_109_equals_its_acceptor():
    rows = published("typology")
    assert catalogue.expanded(["typology"]) == [f"typology/{row['pattern']}" for row in rows]
    for row in rows:
        entry = catalogue.entry_named(f"typology/{row['pattern']}")
        acceptor = pattern(data(f"stress/typology/{row['pattern']}.fsa"))
        assert entry.grammar.witness(acceptor) is None, entry.name
        assert (entry.states, entry.kind) == (int(row["states"]), row["class"])


def test_the_22_have_the_published_codes_and_equivalences():
    for row in published("unbounded-22"):
        entry = catalogue.entry_named(row["pattern"])
        assert entry.description.startswith(row["spc"]) or entry.name == "seneca"
        same = [name[9:] for name in names_of(entry.grammar) if name.startswith("typology/")]
        assert (same or ["-"]) == [row["same_as_typology"]]


def test_every_disagreement_is_real_noted_and_documented():
    docs = (ROOT / "docs" / "stress-codes.md").read_text(encoding="utf-8")
    for entry in entries():
        if entry.group == "described":
            name = entry.name.removeprefix("described/")
            acceptor = catalogue.entry_named(f"typology/{name}")
            word = entry.grammar.witness(acceptor.grammar)
            assert word and acceptor.note
            row = next(line for line in docs.splitlines() if line.startswith(f"| `{name}`"))
            assert word in row


def test_states_and_examples_are_those_of_the_compiled_descriptions():
    for entry in entries():
        assert (entry.name, entry.states) == (entry.name, entry.grammar.states)
        assert entry.grammar.accepts(entry.example), entry.name


def test_naming_finds_every_equal_entry():
    for entry in entries():
        equal = [other.name for other in entries() if other.grammar == entry.grammar]
        assert names_of(entry.grammar) == equal
    assert names_of(pattern("5R")) == []


def test_naming_compiles_few_entries():
    grammar = pattern("12..89/9L")
    catalogue._compiled.cache_clear()
    assert "komi" in names_of(grammar)
    assert catalogue._compiled.cache_info().misses <= 5


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("lhor", "12..89/9L"),
        ("Kwakwala", "12..89/9L"),
        ("lhol", "12..89/1L"),
        ("rhol", "12..89/9R"),
        ("rhor", "12..89/1R"),
        ("piraha", "123/123/123/123/1R"),
        ("sindhi", "23..891/2R"),
        ("typology/sindhi", "23..891/2R; secondary H"),
        ("bulgarian", "lexical"),
    ],
)
def test_names_and_aliases(name, code):
    assert pattern(name) == pattern(code)


def test_files_and_machines(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    komi = pattern("komi")
    (tmp_path / "mine.spc").write_text("% Komi\r\n12..89/9L\r\n", encoding="utf-16")
    komi.save("saved.att")
    (tmp_path / "amele").write_bytes((tmp_path / "saved.att").read_bytes())
    for source in ("mine.spc", tmp_path / "saved.att", "./amele", komi, komi.fst):
        assert pattern(source) == komi
    assert pattern("amele") != komi
    assert pattern(pynini.accep("L'") + pynini.accep(" L").star) == pattern("1L")


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("kwakwalla", "did you mean 'kwakwala'"),
        ("typology/pirahã", "did you mean 'typology/piraha'"),
        ("typology", "is a group"),
        ("absent.att", "cannot read it"),
        ("absent.spc", "cannot read it"),
        ("./absent", "cannot read it"),
        ("12..89/1", "column 9"),
    ],
)
def test_refusals(source, message):
    with pytest.raises(InputError, match=message):
        pattern(source)
