"""The bulk routines, against OpenFst and plain counting."""

from collections import Counter

import numpy as np
import pytest

from phonolearn.fst import enumerate_words
from phonolearn.grammars.stress import SYLLABLES, StressGrammar, pattern, sample
from phonolearn.learners.stress.auto.description import Coder
from phonolearn.learners.stress.auto.editing import edits
from phonolearn.learners.stress.auto.effort import Effort
from phonolearn.learners.stress.auto.evidence import Evidence
from phonolearn.learners.stress.auto.futures import EXACT, Futures
from phonolearn.learners.stress.auto.merging import Merger
from phonolearn.learners.stress.auto.tables import accepted, from_fst, stressings, to_fst


def evidence_of(words):
    tally = Counter(words)
    return Evidence.of(SYLLABLES.pack(tally), np.array(list(tally.values()))), list(tally)


@pytest.mark.parametrize("seed", range(8))
def test_running_random_tables(seed):
    evidence, words = evidence_of(sample(pattern("lhor"), 5, words=60, noise=0.5, seed=seed))
    tables = np.random.default_rng(seed).integers(0, 5, (4, 5, len(evidence.symbols)))
    tables[:, :, 0] = tables[:, :, 0] > 1
    tables[:, 0] = 0
    results = zip(
        tables, accepted(tables, evidence.tree).T, stressings(tables, evidence), strict=True
    )
    for table, taken, choices in results:
        fst = to_fst(table, evidence.symbols)
        language = set(enumerate_words(fst, 5))
        shapes = Counter(tuple(s[0] for s in word) for word in language)
        assert taken.tolist() == [word in language for word in words]
        assert choices.tolist() == [shapes[tuple(s[0] for s in word)] for word in words]
        again = to_fst(from_fst(fst, evidence.symbols), evidence.symbols)
        assert set(enumerate_words(again, 5)) == language


def test_one_edit_restores_any_missing_loop():
    evidence, _ = evidence_of(sample(pattern("lhor"), words=200))
    table = from_fst(pattern("lhor").fst, evidence.symbols)
    loops = np.argwhere(table == np.arange(len(table))[:, None])[len(evidence.symbols) :]
    assert len(loops) >= 3
    for source, label in loops:
        broken = table.copy()
        broken[source, label] = 0
        tables = edits(broken, evidence)
        best = tables[Coder(evidence).bits(tables).argmin()]
        assert StressGrammar(to_fst(best, evidence.symbols)) == pattern("lhor")


def test_a_needless_stressing_costs_a_bit_for_each_token():
    evidence, _ = evidence_of([("L'", "L")] * 100)
    one = [[0, 0, 0], [0, 0, 2], [0, 3, 0], [1, 0, 0], [0, 0, 0]]
    two = [[0, 0, 0], [0, 4, 2], [0, 3, 0], [1, 0, 0], [0, 0, 3]]
    bits = Coder(evidence).sample_bits(np.array([one, two]))
    assert bits[1] - bits[0] == pytest.approx(100, abs=3)


def test_merging_alone_finds_a_pattern_and_stops_when_effort_runs_out():
    evidence, _ = evidence_of(sample(pattern("3R"), words=200))
    whole = Merger(evidence, Futures(evidence), EXACT).fold(Effort(1e9))
    assert StressGrammar(to_fst(whole, evidence.symbols)) == pattern("3R")
    merger, effort = Merger(evidence, Futures(evidence), EXACT), Effort(1e5)
    assert len(merger.fold(effort)) < len(whole)
    assert merger.fold(effort) is None
