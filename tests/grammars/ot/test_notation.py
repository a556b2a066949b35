"""System files, and users' machines as GEN, constraints and filters."""

import random
import re

import pynini
import pytest

from phonolearn.fst import InputError, apply, compose, write_machine
from phonolearn.grammars import ot, stress
from phonolearn.learners.stress.learn import learn_stress

CODAS = """
segments: a t d r
syllables: (C)(C)V(C)
change: voice
delete: [-syllabic]
Max = max
Onset = *[+nucleus +first]
*Complex = *[+onset][+onset]
NoCoda = *[+coda]
IdOnset = F: Ident(voice) [+onset]
*Voiced = *d
Id = Ident [voice]
"""


def test_syllables_and_positional_faithfulness():
    system = ot.parse_system(CODAS)
    grammar = system.ranked("Max >> IdOnset >> *Complex >> Onset >> *Voiced >> Id >> NoCoda")
    assert [row.form for row in grammar.evaluate("/dadrad/").winners] == ["dat.rat"]
    grammar = system.ranked("Max >> IdOnset >> NoCoda >> Onset >> *Voiced >> Id")
    assert [row.form for row in grammar.evaluate("t a d r a").winners] == ["ta.dra"]
    assert {row.form for row in grammar.evaluate("tatt").winners} == {"ta<t>t", "tat<t>"}


def test_exhaustive_feet_with_secondary_stress():
    text = "weights: L\nfeet: exhaustive\nstress: primary, secondary\n"
    text += "Bin = *[+first +last]\nTroch = *[+first -stress]\nL = Align [+first] left\n"
    grammar = ot.parse_system(text + "Main = Align [+primary] right").ranked(
        "Bin >> Troch >> L >> Main"
    )
    assert [row.form for row in grammar.evaluate("LLLLL").winners] == ["(L`) (L` L) (L' L)"]


def test_a_file_as_people_save_it(tmp_path):
    text = ot.built_in()["devoicing"].read_text().replace("segments:", "  Segments :\t")
    path = tmp_path / "mine.txt"
    path.write_bytes(text.replace("\n", " \r\n").replace(" = ", "\u00a0=  ").encode("utf-16"))
    assert ot.is_system(str(path))
    assert ot.system(path).ranked().apply("[bag]") == ["bak"]


def test_a_users_chart_beside_the_file(tmp_path):
    (tmp_path / "chart.tsv").write_text("\tvoice\tvowel\nT\t-\t-\nDD\t+\t-\nA\t+\t+\n")
    text = "segments: T DD A\nfeatures: chart.tsv\nchange: voice\nM = *DD#\nF = Ident [voice]"
    (tmp_path / "s.ot").write_text(text)
    assert ot.system(tmp_path / "s.ot").ranked("M >> F").apply("DDADD") == ["DD A T"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "GEN is not stated"),
        ("segments: a", "no constraints"),
        ("segment: a", "line 1: there is no setting 'segment' (did you mean 'segments'?)"),
        ("segments: a\nsegments: b", "line 2: give segments: once"),
        ("segments: a\nwhat", "line 2: expected a setting"),
        ("segments: ,", "there are no segments"),
        ("segments: a 7", "line 1: the chart has no segment '7'"),
        ("segments: a\nfeet: optional", "line 2: feet: does not go with segments:"),
        ("weights: L Q", "line 1: 'Q' is no syllable weight"),
        ("weights: L\nfeet: big", "line 2: feet cannot be 'big'"),
        ("segments: a\nsyllables: CVV", "line 2: cannot read the syllable shape"),
        ("segments: t\nsyllables: CV", "line 2: no segment is [+syllabic]"),
        ("segments: a\ninsertions: 0", "line 2: insertions must be"),
        ("segments: a\nchange: voise", "line 2: the chart has no feature 'voise'"),
        ("segments: a\ninsert: i", "line 2: the feature chart has no segment 'i'"),
        ("segments: a\nA = Max\nA = Dep", "line 3: two constraints are named A"),
        ("segments: a\n= Max", "line 2: a constraint needs a name"),
        ("segments: a\nA >> B = Max", "line 2: a constraint needs a name"),
        ("segments: a\nA = Mex", "line 2: cannot read 'Mex'"),
        ("segments: a\nA = *[+coda]", "line 2: the chart has no feature 'coda'"),
        ("segments: a\nsyllables: V\nA = Max [+coda]", "line 3: coda is a role"),
        ("segments: a\nsyllables: V\nA = Ident [coda]", "line 3: inputs have no coda"),
        ("segments: a\nfeatures: none\nA = Ident [^symbol]", "line 3: [^symbol] leaves no"),
        ("weights: L\nA = Align [] left; Align [] right", "line 2: a constraint may hold only"),
        ("weights: L\nA = machine absent.att", "absent.att: cannot read it"),
        ("segments: a\nA = Max\nranking: A >> B", "line 3: there is no constraint 'B'"),
        ("segments: a\nA = Max\nranking: A >> A", "line 3: the ranking names A twice"),
        ("segments: a\nA = Max\nranking: A >>", "line 3: the ranking has an empty place"),
        ("segments: a\nA = Max\nB = Dep\nranking: A > B", "put >> between"),
        ("segments: a\nA = Max\ninputs: ab", "line 3: the feature chart has no segment 'b'"),
        ("features: none\nsegments: " + " ".join(map(str, range(401))), "400 segments"),
        ("weights: L\n" + "".join(f"A{n} = Max\n" for n in range(201)), "200 constraints"),
    ],
    ids=lambda value: value[:30],
)
def test_bad_files(text, message):
    with pytest.raises(InputError, match=re.escape(message)):
        ot.parse_system(text)


def mutated(text, rng):
    pieces = re.findall(r"\w+|\W", text)
    for _ in range(rng.randint(1, 3)):
        place = rng.randrange(len(pieces))
        pieces[place : place + rng.randint(0, 2)] = rng.choices(
            [*pieces, *'"^;\0'], k=rng.randint(0, 2)
        )
    return "".join(pieces)


def test_any_text_gives_a_system_or_an_input_error(trials=300):
    rng, usable = random.Random(11), 0
    texts = [
        re.sub("(?m)^#.*\n", "", ot.built_in()[n].read_text())
        for n in ("cv", "bakovic", "majority")
    ]
    for _ in range(trials):
        try:
            system = ot.parse_system(mutated(rng.choice([*texts, CODAS]), rng))
            system.ranked(list(system.constraints)).evaluate(system.gen.inputs[:2])
            usable += 1
        except InputError:
            pass
    assert 0.05 < usable / trials < 0.9


@pytest.mark.parametrize("tokens", ["byte", "utf8", "table"])
def test_gen_and_constraints_as_pynini_machines(tokens):
    table = pynini.SymbolTable()
    for symbol in ["<eps>", "*", "ʃ", "ʒ", "ə"]:
        table.add_symbol(symbol)

    def one(symbol, weight=0):
        return pynini.accep(symbol, weight, token_type=table if tokens == "table" else tokens)

    def done(fst):
        return fst.set_input_symbols(table).set_output_symbols(table) if tokens == "table" else fst

    same = pynini.union(*map(one, "ʃʒə"))
    devoice = pynini.cross(one("ʒ"), one("ʃ"))
    star = pynini.cross(one(""), one("*"))
    constraints = {
        "Final": same.closure(0) @ (same.star + (one("ʃ") | one("ə"))).ques,
        "Ident": (same | devoice + one("", 1)).star,
        "Weighted": (one("ʒ", 1) | one("ʃ") | one("ə")).star,
        "Marked": (one("ʒ") + star | one("ʃ") | one("ə")).star,
    }
    machines = {name: done(fst) for name, fst in constraints.items()}
    system = ot.OTSystem.from_machines(done((same | devoice).star), machines)
    grammar = system.ranked("Final >> Ident >> Weighted >> Marked")
    rows = [(row.output, row.violations) for row in grammar.evaluate("ʒəʒ").candidates]
    assert rows == [("ʒəʃ", (0, 1, 1, 1)), ("ʃəʃ", (0, 2, 0, 0)), ("ʒəʒ", (1, 0, 2, 2))]
    assert apply(grammar.fst, "ʒʒ").column("output") == ["ʒʃ"]
    assert len(system.typology(["ʒəʒ"])) == 3


def test_machine_files_in_a_system_file(tmp_path):
    write_machine(pynini.union("t", "d", "a", pynini.cross("d", "t")).star, tmp_path / "gen.fst")
    write_machine(pynini.union("t", "d", "a").star + pynini.union("t", "a"), tmp_path / "end.att")
    path = tmp_path / "s.ot"
    path.write_text("gen: gen.fst\nFinal = machine end.att\nId = Ident [voice]")
    assert ot.system(path).ranked("Final >> Id").apply("dad") == ["dat"]
    with pytest.raises(InputError, match="cannot be replaced"):
        ot.system(path, "a")


@pytest.mark.parametrize(
    ("machine", "message"),
    [
        (pynini.union(pynini.accep("i", 0.5), "u").star, "whole numbers"),
        (pynini.union(pynini.accep("i", -1), "u").star, "whole numbers"),
        (pynini.accep("i", 1).star, "no path for the candidate u of /./"),
        (pynini.cross("i", "u").star, "no weights"),
    ],
)
def test_machines_that_are_no_constraints(machine, message):
    with pytest.raises(InputError, match=message):
        ot.system("majority").with_constraint("Mine", machine)


def test_a_learned_acceptor_as_a_constraint_and_as_a_filter(tmp_path):
    walker = ot.system("walker")
    lhor = walker.ranked("LightR >> PkL").stress()
    learned = learn_stress([" ".join(word) for word in stress.sample(lhor, 5)], learner="fbnl")
    system = walker.with_constraint("Learned", learned)
    assert system.ranked("Learned >> PkR").stress() == lhor
    assert system.ranked("NonFin >> Learned >> PkR").apply("L L L") == ["L L' L"]
    assert walker.filtered(learned).ranked("NonFin >> PkR").stress() == lhor
    learned.save(tmp_path / "learned.json")
    path = tmp_path / "s.ot"
    path.write_text("weights: L H\nfilter: learned.json\nA = machine amele")
    assert ot.system(path).ranked("A").stress() == lhor
    with pytest.raises(InputError, match="no candidate for uu"):
        ot.system("majority").filtered(pynini.accep("i")).ranked().apply("uu")


def test_a_compiled_phonology_takes_another_machines_output():
    suffix = pynini.union(*"bat").star + pynini.cross("", "ʒ")
    phonology = ot.system("devoicing").ranked().fst
    assert apply(compose(suffix, phonology), "ba").column("output") == ["baʃ"]
