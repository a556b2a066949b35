"""The published results of the built-in systems."""

import csv
import itertools
import pickle

import pynini
import pytest

from phonolearn.fst import InputError, apply, equivalent, read_machine
from phonolearn.fst.att import format_att
from phonolearn.fst.building import mapping, one_of
from phonolearn.grammars import ot, stress
from support import data

RANGES = [
    ("walker", "LightR >> PkL", "komi"),
    ("walker", "LightL >> PkR", "chuvash"),
    ("walker", "PkProm >> PkL", "amele"),
    ("walker", "PkProm >> PkR", "golin"),
    ("walker", "NonFin >> PkProm >> PkR", "cheremis-mountain"),
    ("walker", "PkProm >> NonFin >> PkR", "hindi-per-jones"),
    ("bakovic", "WSP >> Iamb >> AllFtR >> HdL", "komi"),
    ("bakovic", "WSP >> Troch >> AllFtL >> HdR", "chuvash"),
    ("bakovic", "Troch >> Iamb >> FtBin >> HdL", "amele"),
    ("bakovic", "Troch >> Iamb >> FtBin >> HdR", "golin"),
]
OBSTRUENTS = "pbtdʈɖcɟkɡqɢfvθðszʃʒ"


@pytest.mark.parametrize(("system", "ranking", "name"), RANGES)
def test_ranges_are_heinzs_acceptors(system, ranking, name):
    published = stress.pattern(data(f"stress/typology/{name}.fsa"))
    assert ot.system(system).ranked(ranking).stress() == published


def test_two_analyses_of_lhor_both_give_figure_2(tmp_path):
    figure = tmp_path / "figure.att"
    arcs = ["0 0 L L", "0 1 H' H'", "0 2 L' L'", "1 1 L L", "1 1 H H", "1", "2"]
    figure.write_text("\n".join(arcs))
    for system, ranking, _ in (RANGES[0], RANGES[6]):
        acceptor = ot.system(system).ranked(ranking).range()
        assert acceptor.num_states() == 3
        assert equivalent(acceptor, read_machine(figure))


def test_the_720_rankings_of_walker_give_13_grammars():
    walker = ot.system("walker")
    orders = itertools.permutations(walker.constraints)
    grammars = {walker.ranked(order).stress() for order in orders}
    assert len(grammars) == 13
    assert {walker.ranked(str(each.rankings[0])).stress() for each in walker.typology()} == grammars


def digits(word):
    return "".join({"L": "0", "L`": "1", "L'": "2"}[syllable] for syllable in word.split())


def test_gordons_contenders_and_languages():
    gordon = ot.system("gordon")
    tableaux = gordon.tableaux(max_length=8)
    assert [len(tableau.profiles) for tableau in tableaux] == [1, 4, 9, 20, 31, 42, 46, 56]
    assert len(gordon.typology()) == 152
    assert len(ot.typology(tableaux)) == 302


def test_gordons_152_languages_are_the_listed_ones_and_compile():
    gordon = ot.system("gordon")
    with data("ot/gordon-152.tsv").open() as file:
        listed = {row["forms"]: row["ranking"] for row in csv.DictReader(file, delimiter="\t")}
    found = [" ".join(digits(word) for (word,) in each.outputs) for each in gordon.typology()]
    assert sorted(found) == sorted(listed)
    for forms, ranking in listed.items():
        grammar = gordon.ranked(ranking).stress()
        words = [word for size in range(1, 9) for word in grammar.assign("L" * size)]
        assert " ".join(map(digits, words)) == forms


def test_basic_syllable_theory():
    cv = ot.system("cv")
    assert [len(cv.contenders(word)) for word in ("V", "CVC", "VC")] == [3, 3, 8]
    assert len(cv.typology(["V", "CVC"])) == 9
    grammars = [cv.ranked(order) for order in itertools.permutations(cv.constraints)]
    words = ["".join(word) for word in cv.inputs(4)]
    machines = {format_att(grammar.fst): grammar for grammar in grammars}.values()
    assert len({apply(grammar.fst, words).tsv() for grammar in machines}) == 12
    assert len({format_att(grammar.range()) for grammar in machines}) == 4
    assert len(cv.typology()) == 12


def test_final_devoicing_over_100_segments_is_the_rewrite_rule():
    obstruents = [letter + mark for mark in ("", "ʷ", "ː", "ʰ") for letter in OBSTRUENTS]
    segments = [*obstruents, *"aeiouəɛɔyømnŋɲlrjwɾʎ"]
    assert len(segments) == 100
    system = ot.system("devoicing", segments)
    labels = system.gen.symbols.encode(obstruents)
    anything = one_of(range(1, 101)).closure()
    devoicing = mapping(zip(labels[1::2], labels[::2], strict=True))
    rule = pynini.cdrewrite(devoicing, "", "[EOS]", anything).rmepsilon()
    encoder = pynini.EncodeMapper("standard", encode_labels=True)
    ours = system.ranked().fst.set_input_symbols(None).set_output_symbols(None)
    pair = (pynini.determinize(fst.encode(encoder)) for fst in (ours, rule))
    assert pynini.equivalent(*pair)


def test_majority_rules_is_refused_with_a_witness_but_compiles_under_a_cap():
    grammar = ot.system("majority").ranked()
    with pytest.raises(ot.NotCertifiedError, match="not certified: Ident") as refusal:
        grammar.compile()
    witness = refusal.value.witness
    assert witness in str(refusal.value)
    assert grammar.apply(witness) == [max("iu", key=witness.count) * len(witness)]
    capped = grammar.compile(max_length=70)
    assert apply(capped, witness).column("output") == grammar.apply(witness)
    assert apply(capped, ["iuu", "iu", "i" * 71]).column("output") == ["uuu", "ii", "uu", None]


def test_grammars_can_be_sent_to_worker_processes():
    grammar = ot.system("devoicing").ranked()
    assert grammar.apply("bad") == pickle.loads(pickle.dumps(grammar)).apply("bad") == ["bat"]


def test_a_built_system_does_not_ignore_new_segments():
    with pytest.raises(InputError, match="already built"):
        ot.system(ot.system("walker"), "L H S")
