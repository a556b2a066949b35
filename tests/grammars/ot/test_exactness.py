"""Evaluation, compilation, contenders and typology, against brute force."""

import itertools
import random
import re

import pytest
from plain_ot import SYSTEMS, winners

from phonolearn.fst import InputError, LimitError
from phonolearn.fst.building import chain, transduce
from phonolearn.grammars import ot
from phonolearn.grammars.ot import compilation, contenders
from phonolearn.grammars.ot.conditions import Conditions
from phonolearn.grammars.ot.rivalry import Budget

EDITS = """
segments: a t d
change: voice
delete: [-syllabic]
insert: a
insertions: 1
Max = Max
Dep = Dep
Ident = Ident [voice]
*CC = *[-syllabic][-syllabic]
*VV = *aa
*d# = *d#
*VTV = *a t a
Harmony = *t d on [-syllabic]
Initial = Align [d] left over [t]
"""


def edits(word):
    fates = {"a": ["a"], "t": ["t", "D", "-"], "d": ["d", "T", "-"]}
    slots = [["", "A"]]
    for segment in word:
        slots += [fates[segment], ["", "A"]]
    for parse in map("".join, itertools.product(*slots)):
        if "AA" in parse.replace("-", ""):
            continue
        output = parse.replace("-", "").lower()
        counts = {"Max": parse.count("-"), "Dep": parse.count("A")}
        counts["Ident"] = parse.count("D") + parse.count("T")
        for name, pattern in {"*CC": "[td]{2}", "*VV": "aa", "*d#": "d$", "*VTV": "ata"}.items():
            counts[name] = len(re.findall(f"(?={pattern})", output))
        counts["Harmony"] = output.replace("a", "").count("td")
        counts["Initial"] = sum(output[:i].count("t") for i, s in enumerate(output) if s == "d")
        yield output or "∅", counts


def cases():
    yield from (pytest.param(ot.system(name), plain, id=name) for name, plain in SYSTEMS.items())
    yield pytest.param(ot.parse_system(EDITS), edits, id="edits")


def compiled_outputs(system, fst, word):
    paths = transduce(chain(system.encode(word)), fst)
    return sorted({system.gen.spell(output) for _, output in paths})


@pytest.mark.parametrize(("system", "plain"), list(cases()))
def test_random_rankings_agree_with_brute_force(system, plain, monkeypatch):
    monkeypatch.setattr(compilation, "MAX_WORK", 60_000)
    rng, names, compiled = random.Random(7), list(system.constraints), 0
    for _ in range(25):
        ranking = rng.sample(
            names, len(names) if plain.__name__ == "cv" else rng.randint(2, len(names))
        )
        grammar = system.ranked(ranking)
        try:
            fst = grammar.fst
            compiled += 1
        except ot.NotCertifiedError:
            assert plain is edits
            fst = None
        for _ in range(4):
            word = rng.choices(system.gen.inputs, k=rng.randint(1, 3 if plain is edits else 5))
            expected = winners(plain(word), ranking)
            assert grammar.apply(word) == expected
            assert fst is None or compiled_outputs(system, fst, word) == expected
        rows = {(out, tuple(counts[name] for name in ranking)) for out, counts in plain(word)}
        tableau = grammar.evaluate(word)
        shown = tableau.winners if plain.__name__ == "cv" else tableau.candidates  # It is endless.
        assert {(row.output, row.violations) for row in shown} <= rows
        assert sorted({row.output for row in tableau.winners}) == expected
    assert compiled >= 10


@pytest.mark.parametrize("name", ["walker", "cv"])
def test_contenders_and_their_conditions_match_every_ranking(name):
    system = ot.system(name)
    names = list(system.constraints)
    for word in system.inputs(3):
        rows = {tuple(counts[name] for name in names) for _, counts in SYSTEMS[name](word)}
        found = system.contenders(word)
        needs = [[need.split(" >> ") for need in each.requirements] for each in found.rankings]
        seen = set()
        for order in itertools.permutations(range(len(names))):
            seen.add(best := min(rows, key=lambda row: [row[c] for c in order]))
            place = {names[c]: rank for rank, c in enumerate(order)}
            for profile, pairs in zip(found.profiles, needs, strict=True):
                met = all(min(map(place.get, a.split(" or "))) < place[b] for a, b in pairs)
                assert met == (profile.violations == best)
        assert seen == {profile.violations for profile in found.profiles}


def test_typologies_of_random_tableaux_match_every_ranking():
    rng = random.Random(3)
    for _ in range(40):
        rows = [["", "", "", *"ABCDE"]]
        for word, candidate in itertools.product("wxyz", "pqrs"):
            rows.append([word, candidate, 0, *rng.choices([0, 0, 1, 2], k=5)])
        tableaux = ot.read_tableaux(rows)

        def language(order, tableaux=tableaux):
            return tuple(tuple(row.output for row in t.ranked(order).winners) for t in tableaux)

        found = ot.typology(tableaux)
        assert [each.outputs for each in found] == sorted(
            set(map(language, itertools.permutations("ABCDE")))
        )
        assert all(language(str(each.rankings[0])) == each.outputs for each in found)


def test_a_conflict_is_minimal():
    rng, conflicts = random.Random(5), 0

    def possible(dominations):
        orders = itertools.permutations(range(4))
        return any(all(min(o[c] for c in a) < o[b] for a, b in dominations) for o in orders)

    for _ in range(100):
        picks = [rng.sample(range(4), rng.randint(2, 3)) for _ in range(6)]
        dominations = [(tuple(above), below) for below, *above in picks]
        conditions = Conditions.of(4, dominations)
        assert conditions.consistent() == possible(dominations)
        if core := [dominations[row] for row in conditions.conflict()]:
            conflicts += 1
            assert not possible(core)
            assert all(map(possible, itertools.combinations(core, len(core) - 1)))
    assert conflicts > 20


def test_alignment_is_exact_on_a_long_word():
    tableau = ot.system("gordon").ranked("Lapse >> A1L >> A2R").evaluate("L" * 301)
    assert tableau.winners[0].output == "L L` " * 149 + "L L' L"
    assert tableau.winners[0].violations == (0, sum(range(1, 300, 2)), 0)


def test_unordered_constraints_must_agree():
    walker = ot.system("walker")
    assert (
        walker.ranked("PkProm, LightR >> PkL").fst == walker.ranked("LightR >> PkProm >> PkL").fst
    )
    assert walker.ranked("PkProm, PkL").apply("H L") == ["H' L"]
    with pytest.raises(InputError, match="order of PkProm and PkL matters for the input L H;"):
        walker.ranked("PkProm, PkL").compile()
    with pytest.raises(InputError, match="matters for the input L L H"):
        walker.ranked("PkProm, PkL").apply("L L H")
    with pytest.raises(InputError, match="matters for the input L H"):
        walker.tableau("L H").ranked("PkProm, PkL")


def test_endless_ties_are_never_cut_silently(caplog):
    grammar = ot.system("cv").ranked("Ons >> Parse")
    assert not grammar.evaluate("V").complete
    assert "candidates tie" in caplog.text
    with pytest.raises(LimitError, match="outputs tie"):
        grammar.apply("V")
    free = ot.parse_system("segments: a t\ninsert: all\nMax = Max")
    assert not free.contenders("a").complete
    with pytest.raises(LimitError, match="too many candidates tie"):
        free.typology(["a"])


def test_limits(monkeypatch):
    gordon = ot.system("gordon")
    with pytest.raises(LimitError, match="2,000 symbols"):
        gordon.contenders("L" * 2001)
    with pytest.raises(LimitError, match="from 1 to"):
        gordon.ranked("A1L").compile(10**9)
    with pytest.raises(LimitError, match="5,000 inputs"):
        ot.system("walker").typology(max_length=40)
    endless = ot.parse_system("segments: a t\ninsert: all\nA = Align [a] left")
    with pytest.raises(InputError, match="insertions: 2"):
        endless.contenders("ta")
    with monkeypatch.context() as patch, pytest.raises(LimitError, match="over 10,000 arcs"):
        patch.setattr(ot.gen, "MAX_ARCS", 10_000)
        ot.system("devoicing").with_constraint("Far", "*a []{4} t")
    with monkeypatch.context() as patch, pytest.raises(ot.NotCertifiedError, match="too large"):
        patch.setattr(compilation, "MAX_ARCS", 2)
        gordon.ranked("Lapse").compile()
    monkeypatch.setattr(compilation, "MAX_WORK", 10)
    with pytest.raises(ot.NotCertifiedError, match="too large"):
        gordon.ranked("Lapse").compile()
    monkeypatch.setattr(ot.typologies, "MAX_LANGUAGES", 10)
    with pytest.raises(LimitError, match="languages"):
        gordon.typology()
    monkeypatch.setattr(contenders, "MAX_PREFIXES", 10)
    with pytest.raises(LimitError, match="too many contenders"):
        gordon.contenders("L L L L")


def test_a_hopeless_length_is_refused_long_before_the_work_runs_out(monkeypatch):
    monkeypatch.setattr(compilation, "MAX_WORK", 100_000)
    budgets = []
    monkeypatch.setattr(
        compilation, "Budget", lambda work: budgets.append(Budget(work)) or budgets[-1]
    )
    with pytest.raises(ot.NotCertifiedError, match="lower --max-length"):
        ot.system("majority").ranked().compile(300)
    assert budgets[-1].left > 50_000
