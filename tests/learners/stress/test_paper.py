"""Heinz (2007), section by section, and the results of his typology."""

import csv

import pynini
import pytest

from phonolearn.fst import InputError, canonical, equivalent
from phonolearn.fst.att import parse_att
from phonolearn.fst.counting import count_words, up_to
from phonolearn.grammars.stress import SYLLABLES, entries, pattern, sample
from phonolearn.learners.stress.analysis import analyze, head_canonical
from phonolearn.learners.stress.convergence import converge, convergence_table
from phonolearn.learners.stress.neighborhood import LEARNERS, forward, forward_backward
from phonolearn.learners.stress.steps import draw_steps, learning_steps
from support import command, data

FIGURE_2 = parse_att("0\t0\tL\tL\n0\t1\tL'\tL'\n0\t2\tH'\tH'\n2\t2\tL\tL\n2\t2\tH\tH\n1\n2\n")
SAMPLE_2 = SYLLABLES.pack(
    map(
        str.split,
        [
            "H'",
            " L'",
            " H' L",
            " H' H",
            " L H'",
            " L L'",
            " H' L L",
            " H' L H",
            " H' H L",
            " H' H H",
            " L H' L",
            " L H' H",
            " L L L'",
            "\n        L L H'",
            " L H' L L",
            " L H' L H",
            " H' L L L",
            " H' L L H",
            " H' H L L",
            " H' H L H",
            " L H' H L",
            " L H' H H",
            "\n        H' L H L",
            " H' L H H",
            " H' H H L",
            " H' H H H",
            " L L H' L",
            " L L H' H",
            " L L L L'",
            " L L L H'",
        ],
    )
)
CELLS = ("fnl", "bnl", "fbnl")


def published(name):
    with data(f"stress/{name}.tsv").open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def test_sample_2_gives_figure_2_with_the_neighborhoods_of_table_1():
    assert len(set(SAMPLE_2)) == 30
    learned = forward(SAMPLE_2, SYLLABLES)
    assert equivalent(learned, FIGURE_2)
    assert analyze(learned).tail.neighborhoods == (
        ({"L"}, {"L", "H'", "L'"}, False, True),
        ({"L'"}, set(), True, False),
        ({"H'", "L", "H"}, {"H", "L"}, True, False),
    )


@pytest.mark.parametrize(
    ("group", "table", "prefix", "cells"),
    [("unbounded", "unbounded-22", "", 66), ("typology", "typology", "typology/", 327)],
)
def test_every_published_cell(group, table, prefix, cells):
    expected = [
        {"pattern": prefix + row["pattern"]} | {learner: row[learner] for learner in CELLS}
        for row in published(table)
    ]
    assert len(expected) * len(CELLS) == cells
    assert command("stress", "converge", group).rows == expected


def clashes_in_file(name):
    """Definition (3), read straight off Heinz's file, which is the tail-canonical acceptor."""
    start, arcs, finals = data(f"stress/typology/{name}.fsa").read_text().split("!")
    arcs = [line.split(",") for line in arcs.split()]
    states = {state for arc in arcs for state in arc[:2]}
    neighborhoods = {
        (
            frozenset(label for _, target, label in arcs if target == state),
            frozenset(label for source, _, label in arcs if source == state),
            state in finals.strip().split(","),
            state == start.strip(),
        )
        for state in states
    }
    return len(states) - len(neighborhoods)


def test_the_distinctness_columns():
    """Four rows say tail-distinct although two states of their own acceptors clash."""
    differing = []
    for row in published("typology"):
        analysis = analyze(f"typology/{row['pattern']}")
        surplus = sum(len(states) - 1 for states in analysis.tail.clashes)
        assert surplus == clashes_in_file(row["pattern"])
        assert analysis.head.distinct == (row["head_distinct"] == "true"), row["pattern"]
        if analysis.tail.distinct != (row["tail_distinct"] == "true"):
            differing.append((row["pattern"], row["tail_distinct"], row["fnl"]))
    names = ["klamath", "arabic-cyrenaican-bedouin", "munsee", "arabic-negev-bedouin"]
    assert differing == [(name, "true", "x") for name in names]


def test_all_109_are_canonically_2_2_distinct():
    analyses = [analyze(e.grammar, (2, 2)) for e in entries() if e.group == "typology"]
    assert all(analysis.tail.distinct or analysis.head.distinct for analysis in analyses)


def test_section_2_the_unbounded_patterns_are_neighborhood_distinct():
    assert all(analyze(e.grammar).tail.distinct for e in entries() if e.group == "unbounded")


@pytest.mark.parametrize("name", ["buriat", "kelkar-hindi", "kashmiri", "klamath", "sindhi"])
def test_section_3_the_forward_learner_fails_by_overgeneralizing(name):
    target = pattern(name).fst
    learned = canonical(forward(up_to(target, 8), SYLLABLES))
    assert pynini.difference(learned, target).num_states() > 0
    assert pynini.difference(target, learned).num_states() == 0


@pytest.mark.parametrize(("size", "learned"), [(2, True), (3, True), (4, False), (5, False)])
def test_section_4_feet_of_four_or_more_are_not_learned(size, learned):
    assert (converge(f"feet-{size}", 16).fbnl is not None) == learned
    analysis = analyze(f"feet-{size}")
    assert (analysis.tail.distinct or analysis.head.distinct) == learned


@pytest.mark.parametrize("name", ["seneca", "klamath"])
def test_section_4_secondary_stress_makes_a_pattern_learnable(name):
    bare = pattern(f"{name}-without-secondary")
    stripped = {tuple(s.rstrip("`") for s in word) for word in sample(pattern(name), 6)}
    assert set(sample(bare, 6)) == stripped
    assert converge(name).fbnl is not None
    assert converge(bare, 16).fbnl is None
    assert analyze(bare).tail.distinct  # Not as the paper explains it: only the trees clash.


def test_section_4_the_unattested_llor_is_learned():
    assert [pattern("llor").assign(word) for word in ("H L L", "H H")] == [["H L' L"], ["H H'"]]
    assert converge("llor") == converge("lhor") == (4, 4, 4)


def test_a_wider_neighborhood_learns_longer_feet():
    assert converge("feet-4", 12, (2, 2)).fbnl is not None


@pytest.mark.parametrize("name", ["piraha", "typology/hindi-per-kelkar", "seneca"])
def test_listed_words_teach_what_their_acceptor_does(name):
    grammar = pattern(name)
    words = SYLLABLES.pack(sample(grammar, 6))
    for learn in LEARNERS.values():
        assert equivalent(learn(words, SYLLABLES), learn(up_to(grammar.fst, 6), SYLLABLES))


def test_all_piraha_words_of_up_to_20_syllables():
    words = up_to(pattern("piraha").fst, 20)
    assert sum(count_words(words, 20)) == sum(5**n for n in range(1, 21))
    learned = canonical(forward_backward(words, SYLLABLES))
    assert pynini.difference(words, learned).num_states() == 0
    assert pattern(learned) != pattern("piraha")


def test_a_table_of_machines_and_grammars():
    nothing = SYLLABLES.attach(pynini.Fst())
    table = convergence_table([FIGURE_2, pattern("amele"), nothing], max_syllables=4)
    assert [row[1:] for row in table.rows] == [(4, 4, 4), (4, "x", "x"), (1, 1, 1)]


def test_the_head_canonical_acceptor_is_backward_deterministic():
    machine = head_canonical(pattern("buriat").fst)
    assert equivalent(machine.to_fst(), pattern("buriat").fst)
    assert len(set(zip(machine.targets, machine.labels, strict=True))) == len(machine.labels)
    assert machine.is_final.sum() == 1
    assert "<svg" in analyze("buriat")._repr_html_()


def test_steps(tmp_path, caplog):
    steps = learning_steps(SAMPLE_2, SYLLABLES)
    assert (steps["prefix-tree"].size, steps["prefix-tree-merged"].size) == (34, 10)
    assert pynini.equal(steps["canonical"], pattern("lhor").fst)
    written = draw_steps(SAMPLE_2, SYLLABLES, tmp_path / "new", "bnl")
    names = ["1-suffix-tree.svg", "2-suffix-tree-merged.svg", "3-canonical.svg"]
    assert [path.name for path in written] == names
    assert all("<svg" in path.read_text(encoding="utf-8") for path in written)

    many = SYLLABLES.pack(sample(pattern("lhor"), 8))
    assert len(draw_steps(many, SYLLABLES, tmp_path, "fnl")) == 2
    assert "1-prefix-tree.svg: not drawn" in caplog.text
    assert len(draw_steps(many, SYLLABLES, tmp_path, "fnl", extension="dot")) == 3
    with pytest.raises(InputError, match="cannot make this folder"):
        draw_steps(SAMPLE_2, SYLLABLES, written[0])
    with pytest.raises(InputError, match="cannot draw"):
        draw_steps(SAMPLE_2, SYLLABLES, tmp_path, extension="gif")
