import dataclasses
import functools
import itertools
import random

import pynini
import pytest
from machines import outputs, rewrite_rule, tool

from phonolearn.fst import (
    InputError,
    LimitError,
    apply,
    compose,
    read_machine,
    read_machines,
    write_machine,
)
from phonolearn.fst.building import chain
from phonolearn.grammars.constraints import parse_constraint
from phonolearn.grammars.operations import Operation, together
from phonolearn.grammars.segments import Chart
from phonolearn.grammars.sublexical import SublexicalModel, Sublexicon, export
from phonolearn.learners.sublexical.learn import learn_sublexicons
from support import command, data, refusal

PAIRS = [
    *((base, base + "z") for base in ("dɔɡ", "kæb", "hɛn", "biː", "lɛɡ", "wɪɡ", "bʌd")),
    *((base, base + "s") for base in ("kæt", "kæp", "bʊk", "hæt", "lɪp", "wɪk")),
    *((base, base + "əz") for base in ("bʌs", "wɪtʃ", "dɪʃ", "bʌz", "kɪs")),
]
OPERATIONS = [
    "add [s] at right edge",
    "add [s] at right edge, make final segment [-voice]",
    "add [i] at right edge, delete final segment",
    "add [t a] at left edge",
    "change final nucleus to [i]",
    "no change",
]
MARKEDNESS = [
    "*[+voice]#",
    "*#[-syll][+high]",
    "*[-son][-son]",
    "*[+high][+low]# on [+syll]",
    "*#[+syll][+syll]# on [+syll]",
    "*[+low][-syll]*#",
    "*tʃ",
    "[+syll] [-voice]$",
    "[-syll] [-syll]",
    "*a[-syll]*i",
]
FAITHFULNESS = ["F: Ident [voice]", "F: Ident [high]", "F: Max", "F: Dep"]
SEGMENTS = ["t", "d", "tʃ", "s", "z", "a", "i"]


def constructed(seed):
    generator = random.Random(seed)
    chart = Chart.ipa(SEGMENTS)
    operations = together((Operation.parse(text, chart) for text in OPERATIONS), chart)

    def grammar(texts):
        chosen = generator.sample(texts, 6)
        return tuple((parse_constraint(text, chart), generator.gauss(0, 1.5)) for text in chosen)

    sublexicons = (
        Sublexicon(op, 1, 1, (), generator.gauss(0, 1), *map(grammar, (MARKEDNESS, everything)))
        for everything in [MARKEDNESS + FAITHFULNESS]
        for op in operations
    )
    return SublexicalModel(tuple(sublexicons), grammar(MARKEDNESS + FAITHFULNESS))


@functools.cache
def plurals():
    return learn_sublexicons(PAIRS, constraints=["*[+voice]#", "*[-voice]#", "*[+strident]#"])


def assert_same_probabilities(model, machine, words):
    wanted = {(r["base"], r["derivative"]): r["probability"] for r in model.wug(words)}
    bases = list(dict.fromkeys(base for base, _ in wanted))
    rows = apply(machine, bases, limit=1000)
    found = {(r["input"], r["output"] or ""): r["probability"] for r in rows}
    assert len(found) > len(bases)
    assert found == pytest.approx(wanted, abs=1e-5)


@pytest.mark.parametrize("seed", range(4))
def test_any_weights_give_the_models_probabilities(seed, monkeypatch):
    model = constructed(seed)
    words = [" ".join(word) for n in (2, 3) for word in itertools.product(SEGMENTS, repeat=n)]
    assert_same_probabilities(model, model.to_fst(), words)
    monkeypatch.setattr(export, "STAGE_STATES", 6)
    cascade = model.to_cascade()
    assert len(cascade.stages) > 8
    operation = cascade.stages["operation"]  # A tag picks its branch, with no guessing.
    assert operation.num_input_epsilons(operation.start()) == 0
    assert_same_probabilities(model, cascade, words[::5])


def test_the_analysts_english_plural():
    folder = data("simulations/english_plural")
    model = learn_sublexicons(
        folder / "train_small.txt",
        features=folder / "features.txt",
        constraints=folder / "constraints.txt",
        fit="original",
    )
    assert any("(?!" in c.text for s in model.sublexicons for c, _ in s.gatekeeper + s.proper)
    assert_same_probabilities(model, model.to_fst(), folder / "test.txt")


@pytest.mark.parametrize(
    ("pairs", "features", "wugs"),
    [
        ("english_plural/train.txt", "english_plural/features.txt", "english_plural/test.txt"),
        ("turkish/training.txt", None, "turkish/testing.txt"),
    ],
)
def test_induced_models(pairs, features, wugs):
    folder = data("simulations")
    model = learn_sublexicons(
        folder / pairs, features=features and folder / features, fit="judgements"
    )
    assert sum(len(sublexicon.gatekeeper) for sublexicon in model.sublexicons) > 5
    assert_same_probabilities(model, model.to_fst(folder / wugs), folder / wugs)


def test_the_inverse_finds_every_base():
    model = constructed(0)
    words = [" ".join(w) for n in (2, 3) for w in itertools.product(model.chart.alphabet, repeat=n)]
    rows = list(model.wug(words))
    for machine in (model.to_fst(), model.to_cascade()):
        for derivative in ("a t s", "t a i"):
            bases = {r["base"].replace(" ", "") for r in rows if r["derivative"] == derivative}
            assert outputs(machine, derivative, inverse=True) - {"i"} == bases


@pytest.mark.parametrize("kind", ["byte", "utf8", "symbol", "any"])
def test_a_learned_plural_feeds_a_users_rule(kind):
    model = plurals()
    raising = rewrite_rule(kind, [*model.chart.alphabet, "ɨ"], "ə", "ɨ", "tʃ ʃ", "z")
    wanted = {d.form.replace("ə", "ɨ"): d.probability for d in model.derive("hɪtʃ")}
    for machine in (model.to_fst(), model.to_cascade()):
        rows = list(apply(compose(machine, raising), "hɪtʃ"))
        assert rows[0]["output"] == "hɪtʃɨz"
        assert {r["output"]: r["probability"] for r in rows} == pytest.approx(wanted, abs=1e-5)


def test_paths_that_a_rule_merges_are_summed():
    model = plurals()
    both = compose(model.to_fst(), rewrite_rule("byte", model.chart.alphabet, "z", "s"))
    chances = {d.form: d.probability for d in model.derive("wʌɡ")}
    best = next(iter(apply(both, "wʌɡ")))
    assert best["output"] == "wʌɡs"
    assert best["probability"] == pytest.approx(chances["wʌɡz"] + chances["wʌɡs"], abs=1e-5)


def test_other_tools_run_the_model(tmp_path):
    fst = plurals().to_fst()
    write_machine(fst, tmp_path / "m.fst")
    write_machine(fst, tmp_path / "m.att")
    wanted = {row["output"]: row["weight"] for row in apply(fst, "hɪtʃ")}
    lines = tool("hfst-lookup", "-q", tmp_path / "m.fst", text="hɪtʃ\n").split("\n")
    found = {line.split()[1]: float(line.split()[2]) for line in lines if line}
    assert found == pytest.approx(wanted, abs=1e-4)
    text = tool("foma", "-q", "-e", f"read att {tmp_path}/m.att", "-e", "down hɪtʃ", "-s")
    assert set(wanted) <= set(text.split())
    word = pynini.accep("h ɪ tʃ", token_type=fst.input_symbols())
    assert pynini.shortestpath(word @ fst).string(fst.output_symbols()) == "h ɪ tʃ ə z"


def test_stress_marks_may_stand_before_the_onset():
    shifting = ("ˈpata", "paˈtami"), ("ˈkilo", "kiˈlomi"), ("taˈbeli", "tabeˈlimi")
    model = learn_sublexicons([*shifting, ("ˈmol", "ˈmolu"), ("ˈtak", "ˈtaku"), ("ˈbin", "ˈbinu")])
    expected = {r["derivative"]: r["probability"] for r in model.wug(["palˈota"])}
    assert set(expected) == {"palotˈami", "palˈotau"}
    for word in ("paˈlota", "pa'lota", "p a ˈl o t a", "p a ˈ l o t a"):
        found = {
            r["output"].replace(" ", ""): r["probability"] for r in apply(model.to_fst(), word)
        }
        assert found == pytest.approx(expected, abs=1e-4)
    assert "palˈota" in apply(model.to_fst(), "paloˈtami", inverse=True).column("output")
    assert apply(model.to_fst(), "ˈpəta").column("output") == [None]  # The mark skips no vowel.


def test_openfst_runs_the_cascade_in_the_order_of_its_keys(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_machine(cascade := constructed(1).to_cascade(), "m.far")
    tool("farextract", "m.far")
    write_machine(cascade.alphabet.attach(chain(cascade.alphabet.encode("dat"))), "0.fst")
    for number, stage in enumerate(sorted(tmp_path.glob("stage-*"))):
        tool("fstcompose", f"{number}.fst", stage, last := f"{number + 1}.fst")
    assert_same_probabilities(constructed(1), read_machine(last), ["dat"])


def test_a_spelling_model_reads_spaces():
    model = learn_sublexicons(
        [("ice cream", "ice creams"), ("cat", "cats"), ("ox", "oxen")], features=Chart.spelling()
    )
    assert_same_probabilities(model, model.to_fst(), ["ice cat"])


def test_refusals(monkeypatch):
    model = constructed(0)
    loose = parse_constraint("(t )+a", model.chart)
    with pytest.raises(InputError, match=r"'\(t \)\+a' cannot be made a machine"):
        dataclasses.replace(model, shared=((loose, -1.0),)).to_fst()
    for limit in ("MAX_ARCS", "_MAX_PAIRS"):
        with monkeypatch.context() as patch:
            patch.setattr(export, limit, 50)
            with pytest.raises(LimitError, match="cascade"):
                model.to_fst()


def test_command(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    plurals().save("m.json")
    wanted = {r["derivative"]: r for r in command("sublex", "wug", "m.json", "ʒʌɡ").rows}
    for name in ("m.fst", "m.att", "m.far"):
        assert command("sublex", "export", "m.json", "-o", name).status == 0
        assert "never reads ʒ" in command("fst", "apply", name, "ʒʌɡ").err
        command("sublex", "export", "m.json", "-o", name, "--words", "ʒʌɡ")
        rows = command("fst", "apply", name, "ʒʌɡ").rows
        assert [row["output"] for row in rows] == list(wanted)
        for row in rows:
            chance = float(wanted[row["output"]]["probability"])
            assert float(row["probability"]) == pytest.approx(chance, abs=1e-5)
    command("sublex", "export", "m.json", "--operations", "-o", "ops.far")
    found = {name: outputs(fst, "kɪs") for name, fst in read_machines("ops.far").items()}
    assert found == {"1": {"kɪsz"}, "2": {"kɪss"}, "3": {"kɪsəz"}}
    command("sublex", "export", "m.json", "--operation", 3, "-o", "op.att")
    assert command("fst", "apply", "op.att", "kɪs").rows == [{"input": "kɪs", "output": "kɪsəz"}]
    assert "from 1 to 3" in refusal("sublex", "export", "m.json", "--operation", 4, "-o", "x.att")
