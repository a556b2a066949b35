import math
import random

import pynini
import pytest
from machines import listing, outputs, random_machine, relation, rewrite_rule

from phonolearn.fst import InputError, LimitError, apply, determinize, determinizing, minimize
from phonolearn.fst.att import parse_att
from phonolearn.fst.building import has

TWO_WAYS = listing("a b c", ("a", "b", 1), ("a", "b", 1), ("a", "c", 0.5))


def test_outputs_match_a_plain_reference():
    for seed in range(60):
        fst = random_machine(random.Random(seed), ["a", "tʃ", "ə"])
        expected = relation(fst)
        rows = apply(fst, list({upper for upper, _ in expected}), limit=5000)
        found = {
            (tuple(row["input"].split()), tuple(row["output"].split())): row.get("weight", 0)
            for row in rows
        }
        assert found == expected


def test_probability_sums_paths_and_weight_follows_the_semiring():
    share = 2 * math.exp(-1) / (2 * math.exp(-1) + math.exp(-0.5))
    table = apply(TWO_WAYS, "a")
    assert table.column("output") == ["b", "c"]
    assert table.column("probability") == pytest.approx([share, 1 - share])
    assert table.column("weight") == [1, 0.5]
    logs = apply(pynini.arcmap(TWO_WAYS, map_type="to_log"), "a")
    assert logs.column("weight") == pytest.approx([1 - math.log(2), 0.5])


def test_words_as_people_type_them(caplog):
    fst = listing("L H H'", ("L H", "L H'"))
    assert apply(fst, ["LH", "L  H", ["L", "H"]]).column("output") == ["LH'", "L H'", "L H'"]
    doubling = listing("L", ("L", "L L"), ("L L", "L"))
    assert apply(doubling, ["L", "L L", "L L"]).column("output") == ["L L", "L", "L"]
    assert apply(fst, ["HL", "Lx"]).column("output") == [None, None]
    assert "never reads x" in caplog.text
    assert apply(pynini.cross("a b", "c"), "a b").column("output") == ["c"]
    assert apply(pynini.cross("ab", "c"), ["a b", "aʃ"]).column("output") == ["c", None]
    assert "never reads ʃ" in caplog.text
    assert apply(pynini.cross("[1][2]", "[3][4]"), "1 2").column("output") == ["3 4"]


def test_endless_outputs_give_the_shortest(caplog):
    deletion = rewrite_rule("byte", "ah", "h", "")
    assert outputs(deletion, "a", inverse=True, limit=3) == {"a", "ah", "ha"}
    assert "Only the first 3 outputs of a" in caplog.text
    with pytest.raises(InputError, match="negative weights"):
        apply(parse_att("0 0 <eps> a -1\n0"), "")
    with pytest.raises(InputError, match="at least 1"):
        apply(deletion, "a", limit=0)


def test_exponentially_many_outputs():
    table = apply(parse_att("0 0 a a\n0 0 a b 1\n0"), "a" * 200, limit=2)
    assert (table.column("weight"), table.column("probability")) == ([0, 1], [None, None])
    assert len(apply(parse_att("0 0 a a\n0 0 a b\n0"), "a" * 200, limit=5)) == 5


def test_determinize_keeps_the_relation_or_refuses():
    done = 0
    for seed in range(300):
        fst = random_machine(random.Random(seed), "ab", arcs=6, weighted=seed % 2)
        assert relation(minimize(fst)) == relation(fst)
        try:
            result = determinize(fst)
        except InputError:
            continue
        assert relation(result) == pytest.approx(relation(fst), abs=1e-3)
        for state in result.states():
            labels = [arc.ilabel for arc in result.arcs(state) if arc.ilabel]
            assert len(labels) == len(set(labels))
        done += 1
    assert 100 < done < 290


def test_a_rewrite_rule_determinizes():
    fst = determinize(rewrite_rule("utf8", "abd", "b", "d", "", "a"))
    assert has(fst, pynini.I_DETERMINISTIC)
    assert outputs(fst, "bbab") == {"bdab"}


@pytest.mark.parametrize(
    "text",
    [
        "0 1 a x\n1 1 a x\n1 3 b b\n0 2 a y\n2 2 a y\n2 3 c c\n3",
        "0 1 a a\n1 1 a a 1\n1 3 b b\n0 2 a a\n2 2 a a 2\n2 3 c c\n3",
        "0 1 a a\n1 1 a a 1\n1 3 b b\n0 2 a a\n2 2 a a 1.0001\n2 3 c c\n3",
    ],
)
def test_machines_on_which_openfst_never_ends(text):
    with pytest.raises(InputError, match="drift apart on a loop in 'a a"):
        determinize(parse_att(text))


def test_log_weights_stay_sums():
    twice = parse_att("0 1 a a 1\n0 2 a a 1\n1 3 b b\n2 3 b b\n3")
    log = pynini.arcmap(twice, map_type="to_log")
    assert apply(determinize(log), "ab").column("weight") == pytest.approx([1 - math.log(2)], 1e-3)
    with pytest.raises(InputError, match="determinize first"):
        minimize(log)
    with pytest.raises(InputError, match="log machine with loops"):
        determinize(log.closure())


def test_a_machine_that_guesses_is_run_backwards():
    lines = [f"0 0 {s} {s}\n0 1 {s} x 0.5" for s in "ab"]
    lines += [f"{n} {n + 1} {s} {s}" for n in range(1, 6) for s in "ab"]
    words = ["ab" * n + "babba" for n in range(1, 9)]
    found = apply(parse_att("\n".join([*lines, "6"])), words[::-1])
    assert found.column("output") == [f"{word[:-6]}xbabba" for word in words[::-1]]
    assert set(found.column("weight")) == {0.5}


def test_determinizing_limits(monkeypatch):
    with pytest.raises(InputError, match="epsilon loops"):
        minimize(parse_att("0 0 <eps> <eps> -1\n0 0 a a\n0"))
    late = "0 0 a x\n0 0 b x\n0 1 a x\n" + "".join(
        f"{n} {n + 1} {symbol} x\n" for n in range(1, 8) for symbol in "ab"
    )
    monkeypatch.setattr(determinizing, "MAX_STATES", 20)
    monkeypatch.setattr(determinizing, "minimize", lambda fst: fst)
    with pytest.raises(LimitError, match="over 20 states"):
        determinize(parse_att(late + "8"))
    monkeypatch.setattr(determinizing, "MAX_STEPS", 5)
    with pytest.raises(LimitError, match="too ambiguous"):
        determinize(parse_att(late + "8"))
