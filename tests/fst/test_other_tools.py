"""Our files in the real OpenFst, foma and HFST, and theirs here."""

import itertools
import random
from collections import defaultdict

import pynini
import pytest
from machines import listing, outputs, random_machine, relation, rewrite_rule, tool

from phonolearn.fst import (
    InputError,
    apply,
    compose,
    over,
    read_machine,
    read_machines,
    write_machine,
)

SYMBOLS = ["a", "tʃ", "H'", "0"]
MACHINES = [random_machine(random.Random(seed), SYMBOLS, arcs=12) for seed in range(4)]
WORDS = ["".join(word) for n in (1, 2, 3) for word in itertools.product(SYMBOLS, repeat=n)]
RULES = ["z -> s || [k|t] _ .#.", "[..] -> ə || s _ z", "? -> x || a _", "a -> 0 || \\k _"]
TEXTS = ["katz", "kasz", "waʊz", "kaka", "aŋa", "ŋ"]


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def ours(fst, words):
    rows = [row for row in apply(fst, words, limit=5000) if row["output"] is not None]
    return {(row["input"], row["output"]): row.get("weight", 0) for row in rows}


def looked_up(*line, words):
    found = defaultdict(lambda: float("inf"))
    for row in filter(None, tool(*line, text="\n".join(words) + "\n").split("\n")):
        word, output, *weight = row.split("\t")
        if not output.endswith("+?"):
            found[word, output] = min(found[word, output], float(weight[0]) if weight else 0)
    return dict(found)


def foma(*commands):
    tool("foma", "-q", *(part for command in commands for part in ("-e", command)), "-s")


@pytest.mark.parametrize("fst", MACHINES)
def test_openfst_reads_ours_and_we_read_theirs(fst):
    write_machine(fst, "m.att")
    tables = "--isymbols=m.syms", "--osymbols=m.syms", "--keep_isymbols", "--keep_osymbols"
    tool("fstcompile", *tables, "m.att", "theirs.fst")
    assert relation(pynini.Fst.read("theirs.fst")) == relation(fst) != {}
    assert relation(read_machine("theirs.fst")) == relation(fst)
    write_machine(fst, "m.fst")
    tool("fstprint", "m.fst", "printed.txt")
    assert relation(read_machine("printed.txt")) == relation(fst)


@pytest.mark.parametrize("kind", ["sttable", "stlist"])
def test_archives_both_ways(kind):
    write_machine({"two": MACHINES[1], "one": MACHINES[0]}, "m.far")
    tool("farextract", "m.far")
    tool("farcreate", f"--far_type={kind}", "one", "two", "theirs.far")
    found = {name: relation(fst) for name, fst in read_machines("theirs.far").items()}
    assert found == {"one": relation(MACHINES[0]), "two": relation(MACHINES[1])}


@pytest.mark.parametrize("fst", MACHINES)
def test_foma_gives_our_answers(fst):
    write_machine(fst, "m.att")
    foma("read att m.att", "save stack m.foma")
    assert looked_up("flookup", "-i", "m.foma", words=WORDS).keys() == ours(fst, WORDS).keys()


@pytest.mark.parametrize("fst", MACHINES)
def test_hfst_gives_our_answers(fst):
    write_machine(fst, "m.att")
    write_machine(fst, "m.fst")
    tool("hfst-txt2fst", "m.att", "-o", "m.hfst")
    for name in ("m.hfst", "m.fst"):
        found = looked_up("hfst-lookup", "-q", name, words=WORDS)
        assert found == pytest.approx(ours(fst, WORDS))
    assert relation(read_machine("m.hfst")) == relation(fst)


@pytest.mark.parametrize("rule", RULES)
def test_we_give_fomas_answers(rule):
    foma(f"regex {rule};", "write att r.att", "save stack r.foma")
    theirs = looked_up("flookup", "-i", "r.foma", words=TEXTS)
    assert ours(read_machine("r.att"), TEXTS) == theirs
    write_machine(read_machine("r.att"), "again.att")
    foma("read att again.att", "save stack again.foma")
    assert looked_up("flookup", "-i", "again.foma", words=TEXTS) == theirs


@pytest.mark.parametrize("rules", list(itertools.permutations(RULES, 2)))
def test_wildcards_compose_as_in_foma(rules):
    for name, rule in zip("ab", rules, strict=True):
        foma(f"regex {rule};", f"write att {name}.att")
    foma(f"regex [{rules[0]}] .o. [{rules[1]}];", "save stack both.foma")
    both = compose(read_machine("a.att"), read_machine("b.att"))
    assert ours(both, TEXTS) == looked_up("flookup", "-i", "both.foma", words=TEXTS)


def test_we_give_hfsts_answers():
    tool("hfst-regexp2fst", "-o", "r.hfst", text='z (->) s::1.5 || k _\n" " -> 0\n')
    tool("hfst-fst2txt", "r.hfst", "-o", "r.att")
    for name in ("r.hfst", "r.att"):
        assert ours(read_machine(f"{name}:1"), ["ŋkz"]) == {("ŋkz", "ŋkz"): 0, ("ŋkz", "ŋks"): 1.5}
        assert ours(read_machine(f"{name}:2"), ["a b"]) == {("a b", "ab"): 0}


def test_segments_feed_a_foma_rule_and_back():
    foma("regex [..] -> ə || ʃ _ z;", "write att r.att")
    plural = listing("w ɪ tʃ aʊ z", ("w ɪ tʃ", "w ɪ tʃ z"), ("w aʊ", "w aʊ z"))
    both = compose(plural, read_machine("r.att"))
    assert ours(both, ["wɪtʃ", "waʊ"]).keys() == {("wɪtʃ", "wɪtʃəz"), ("waʊ", "waʊz")}
    rule = over(read_machine("r.att"), ["tʃ", "z", "aʊ"])
    assert apply(rule, "aʊ tʃ z").column("output") == ["aʊ tʃ ə z"]
    after = rewrite_rule("byte", list("ʃəzɪ"), "ə", "ɪ")
    assert outputs(compose(read_machine("r.att"), after), "ʃz") == {"ʃɪz"}
    assert outputs(compose(after, read_machine("r.att")), "əʃz") == {"ɪʃəz"}


def test_a_foma_rule_feeds_segments():
    foma("regex s -> ʃ , ʃ -> s;", "write att swap.att", "regex ? -> x;", "write att x.att")
    plural = listing("w t s ʃ tʃ z", ("w tʃ", "w tʃ z"), ("t s", "z"), ("ʃ", "ʃ"))
    both = compose(read_machine("swap.att"), plural)
    assert apply(both, ["wts", "tʃ", "wtʃ"]).column("output") == ["wtʃz", "z", None]
    assert outputs(compose(read_machine("x.att"), pynini.accep("xx")), "ŋa") == {"xx"}


@pytest.mark.parametrize("kind", ["byte", "utf8"])
def test_a_pynini_rule_runs_in_foma(kind):
    write_machine(rewrite_rule(kind, list("aʃzəɡ"), "", "ə", "ʃ", "z"), "r.att")
    foma("read att r.att", "save stack r.foma")
    assert looked_up("flookup", "-i", "r.foma", words=["ɡaʃz"]) == {("ɡaʃz", "ɡaʃəz"): 0}


def test_flag_diacritics_are_refused():
    foma('regex "@P.X.Y@" a "@R.X.Y@";', "write att r.att")
    with pytest.raises(InputError, match="eliminate flags"):
        apply(read_machine("r.att"), "a")
    with pytest.raises(InputError, match="eliminate flags"):
        compose(pynini.accep("a"), read_machine("r.att"))


def test_thrax_archive(tmp_path):
    (tmp_path / "g.grm").write_text('export PLURAL = Optimize["wʌɡ" ("[PL]" : "z")];\n', "utf-8")
    tool("thraxcompiler", "--input_grammar=g.grm", "--output_far=g.far")
    assert outputs(read_machine("g.far"), "wʌɡ[PL]") == {"wʌɡz"}
