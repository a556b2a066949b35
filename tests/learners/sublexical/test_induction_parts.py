"""The steps of induction, each against a plain reference."""

import itertools
import random

import numpy as np
import pytest

from phonolearn.grammars.constraints import Evaluator, parse_class, parse_constraint
from phonolearn.grammars.maxent import fit_maxent, probabilities, sums
from phonolearn.grammars.segments import Chart, segment
from phonolearn.learners.sublexical.induction.classes import Inventory
from phonolearn.learners.sublexical.induction.dense import FormPrior, fit_dense
from phonolearn.learners.sublexical.induction.evidence import evidence_of, pair_weights
from phonolearn.learners.sublexical.induction.frames import frames_for
from phonolearn.learners.sublexical.induction.shapes import shape_table
from phonolearn.learners.sublexical.induction.sharing import groups_of
from phonolearn.learners.sublexical.induction.similarity import coordinates, similarities
from phonolearn.learners.sublexical.lexicon import read_lexicon
from phonolearn.learners.sublexical.partition import discover
from phonolearn.learners.sublexical.settings import Settings

CHARTS = {"ipa": (Chart.ipa(), "ptkdszmlaeiu"), "spelling": (Chart.spelling(), 'n"#](^+1aoéÖ')}


def words(letters, count, longest=7):
    rng = random.Random(0)
    return ["".join(rng.choices(letters, k=rng.randint(1, longest))) for _ in range(count)]


def test_each_class_has_a_shortest_name():
    chart = Chart.ipa(["p", "t", "k", "b", "d", "s", "z", "m", "n", "l", "a", "e", "i", "u"])
    classes = Inventory(chart).segments
    values = [(name, value) for name in chart.features for value in "+-"]
    single = {chart.members((value,)).tobytes() for value in values}
    double = {chart.members(pair).tobytes() for pair in itertools.combinations(values, 2)}
    for name, members in zip(classes.names[1:], classes.members[1:, :-1], strict=True):
        assert (parse_class(name, chart).members(chart)[:-1] == members).all()
        most = 1 if members.tobytes() in single else 2 if members.tobytes() in double else 3
        assert name.count(",") < most
    assert {row[:-1].tobytes() for row in classes.members} >= double - {bytes(len(chart) + 1)}


@pytest.mark.parametrize("kind", CHARTS)
def test_a_frame_writes_the_constraint_that_it_matches(kind):
    chart, letters = CHARTS[kind]
    read, rng = segment(words(letters, 300), chart), random.Random(1)
    tier = np.isin(np.arange(len(read.chart) + 1), [1, 2, 5])
    places = list(itertools.product(["left", "right"], [0, 1]))
    tiers = [("left", tier), ("right", tier)]
    frames = frames_for(read.words, Inventory(read.chart), places, tiers, length=True)
    evaluator = Evaluator(read.words, read.chart)
    for frame in frames * 40:
        word = rng.randrange(len(read.words))
        fitting = [np.flatnonzero(s.classes.members[:, s.labels[word]]) for s in frame.slots]
        choice = [rng.choice(f) if len(f) and rng.random() < 0.5 else -1 for f in fitting]
        if max(choice) >= 0:
            counts = evaluator.violations(parse_constraint(frame.text(choice), read.chart))
            assert (counts == frame.matches(choice)).all(), frame.text(choice)


def test_coordinates_give_back_the_similarities():
    read = segment(words("ptkmnaiu", 50), Chart.ipa())
    frames = frames_for(read.words, Inventory(read.chart), [("right", 0)])
    rows = coordinates(frames, np.ones(50), np.ones(50))
    centring = np.eye(50) - 1 / 50
    expected = centring @ similarities(frames, np.arange(50)) @ centring
    assert np.allclose(rows @ rows.T, expected, atol=1e-3)


@pytest.fixture(scope="module")
def partition():
    """Final deletion and `no change` both lead to an [a] suffix, so some forms have two sources."""
    rng = random.Random(2)
    bases = [word + rng.choice("tka") for word in words("ptmnlaiu", 80, 4)]
    pairs = [(base, rng.choice([base, base[:-1] + "a", base + "u"])) for base in bases]
    return discover(read_lexicon(pairs), Settings())


def test_the_table_of_shapes_holds_each_candidates_violations(partition):
    candidates = partition.candidates
    table = shape_table(candidates, Inventory(candidates.chart))
    before = candidates.on_bases.table(table.constraints)[candidates.base]
    assert (
        table.violations[table.rows] == candidates.on_forms.table(table.constraints) - before
    ).all()
    assert len(table.violations) < len(candidates)


def test_the_dense_fit_agrees_with_the_general_fitter(partition):
    candidates, groups = partition.candidates, groups_of(partition.operations)
    columns = np.random.default_rng(0).normal(size=(len(candidates.bases), 4))
    weights, shapes = pair_weights(partition), shape_table(candidates, Inventory(candidates.chart))
    count = len(shapes.constraints)
    prior = FormPrior(shapes, np.full(count, -0.1), np.full(count, 0.5), 0.0)
    evidence = evidence_of(partition, candidates, weights)
    dense = fit_dense(candidates, evidence, columns, groups.covariance, [prior])
    on_forms = shapes.violations[shapes.rows]
    ours = (columns @ dense.on_bases)[candidates.base, candidates.operation]
    ours += on_forms @ dense.on_forms[0]

    blocks = [columns[candidates.base] * row[candidates.operation, None] for row in groups.members]
    matrix, free, outcomes = np.hstack([*blocks, on_forms]), 4 * len(blocks), candidates.outcome
    plain = fit_maxent(
        matrix,
        candidates.base,
        sums(outcomes[partition.attested], weights, outcomes.max() + 1),
        mu=[0] * free + [-0.1] * count,
        sigma=[*np.repeat(np.sqrt(groups.variances), 4), *prior.sigma],
        ceiling=[np.inf] * free + [0] * count,
        outcomes=outcomes,
    )
    expected = probabilities(matrix @ plain, candidates.base)
    assert np.allclose(probabilities(ours, candidates.base), expected, atol=0.01)
