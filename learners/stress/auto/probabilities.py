"""`weighted_acceptor`: arc probabilities that say which stressing of a shape is likeliest.

They begin as the arcs' relative frequencies. If the grammar gives some attested shape several
stressings, they are then fitted to the stress given the shape, and a state is split wherever the
way into it helps to predict the way out. Splitting leaves the accepted words as they are.
"""

import math
from typing import NamedTuple

import numpy as np
import pynini

from phonolearn.fst.strings import Floats, Ints
from phonolearn.grammars.stress.syllables import SYLLABLES
from phonolearn.learners.stress.auto.evidence import Evidence
from phonolearn.learners.stress.auto.tables import (
    DEAD,
    END,
    START,
    accepted,
    by_weight,
    flows,
    run,
    stressings,
)

MAX_STATES = 40
_SMOOTHING = 0.5
_ROUNDS = 12
"""Of iterative scaling, after each split."""
_STATE_BITS, _STATE_SHARE = 20.0, 0.0001
"""A split must save this many bits, and this share of all the bits that the stresses cost."""
_TRIES = 5
"""How many of the most promising splits may fail before splitting stops."""


class _Model(NamedTuple):
    """A table with a positive value for each arc, and the bits of the stresses given the shapes."""

    table: Ints
    values: Floats
    bits: float


class _Passes(NamedTuple):
    forward: Floats
    """`[prefix, state]`: the sum over the stressings of the prefix that lead to the state."""
    ahead: Floats
    """`[prefix, next weight or END, next state]`: the tokens for each unit of that sum."""
    totals: float
    """The sum, over tokens, of the log of their shape's total."""


class _Fitter:
    """Conditional maximum likelihood, for words that the table accepts."""

    def __init__(self, evidence: Evidence) -> None:
        self._evidence, self._shapes = evidence, evidence.shape_tree
        self._ending = np.bincount(self._shapes.ends, evidence.counts)
        self._traffic = np.bincount(
            evidence.tree.paths.ravel(), evidence.counts.repeat(evidence.tree.paths.shape[1])
        )
        self._children = np.zeros((len(self._ending), evidence.weights[-1] + 1), dtype=np.int64)
        nodes = np.arange(1, len(self._ending))
        self._children[self._shapes.parents[nodes], self._shapes.labels[nodes]] = nodes

    def _steps(self, table: Ints) -> tuple[Ints, Ints, Floats]:
        """Each step of the words: the arc before (0 if none), the arc taken, and its tokens."""
        tree, width = self._evidence.tree, table.shape[1]
        states = run(table[None], tree)[:, 0]
        arcs = np.append([0], states[tree.parents[1:]] * width + tree.labels[1:])
        before = np.append(arcs[tree.parents[1:]], arcs[tree.ends])
        taken = np.append(arcs[1:], states[tree.ends] * width + END)
        return before, taken, np.append(self._traffic[1:], self._evidence.counts)

    def observed(self, table: Ints) -> Floats:
        """The tokens that take each arc."""
        _, taken, tokens = self._steps(table)
        return np.bincount(taken, tokens, table.size).reshape(table.shape).astype(float)

    def _passes(self, table: Ints, values: Floats) -> _Passes:
        """Forward-backward over the tree of shapes."""
        shapes = self._shapes
        moves = by_weight(table[None], self._evidence.weights, values)
        forward = flows(moves, shapes)[0]
        totals = np.where(self._ending > 0, forward @ values[:, END], 1)
        backward = np.outer(self._ending / totals, values[:, END])
        onward = moves[0].reshape(len(table), -1).T
        for level in shapes.levels[-2::-1]:
            backward[level] += backward[self._children[level]].reshape(-1, len(onward)) @ onward
        ahead = backward[self._children]
        ahead[:, END, START] = self._ending / totals
        return _Passes(forward, ahead, float(self._ending @ np.log2(totals)))

    def _expected(self, model: _Model, passes: _Passes, sums: Floats, states: Ints) -> Floats:
        """The tokens expected on each arc out of `states`, of the `sums` there at each prefix."""
        pairs = np.tensordot(sums, passes.ahead, (0, 0))
        rows = np.arange(len(states))[:, None]
        tokens: Floats = pairs[rows, self._evidence.weights, model.table[states]]
        return tokens * model.values[states]

    def fit(self, table: Ints, values: Floats) -> _Model:
        """Iterative scaling from these values; a step that overshoots is halved."""
        observed, present = self.observed(table), table > 0
        best, step, ratios = _Model(table, values, math.inf), 1.0, np.ones(table.shape)
        for _ in range(_ROUNDS):
            values = best.values * ratios**step
            passes = self._passes(table, values)
            bits = passes.totals - float(observed[present] @ np.log2(values[present]))
            if bits < best.bits:
                best, step = _Model(table, values, bits), min(step * 1.25, 1)
                expected = self._expected(best, passes, passes.forward, np.arange(len(table)))
                ratios = (observed + _SMOOTHING) / (expected + _SMOOTHING)
            else:
                step /= 2
        return best

    def splits(self, model: _Model) -> Ints:
        """The arcs into shared states, those first after which the model predicts worst."""
        (table, values, _), shapes = model, self._shapes
        passes = self._passes(table, values)
        before, taken, tokens = self._steps(table)
        width = table.shape[1]
        observed = np.bincount(before * width + taken % width, tokens, table.size * width)
        shared = np.bincount(np.append(table[:, 1:], START)) > 1
        arcs = np.flatnonzero(shared[table] & (table != DEAD) & (np.arange(width) != END))
        sources, labels = np.divmod(arcs, width)
        entering = passes.forward[shapes.parents][:, sources] * values[sources, labels]
        entering *= shapes.labels[:, None] == self._evidence.weights[labels]
        expected = self._expected(model, passes, entering, table[sources, labels])
        found = observed.reshape(-1, width)[arcs]
        misfit = ((found - expected) ** 2 / (found + expected + 1)).sum(axis=1)
        return arcs[np.argsort(-misfit, kind="stable")]


def _split(model: _Model, arc: int) -> tuple[Ints, Floats]:
    """The arc gets its own copy of the state that it enters."""
    states = np.append(np.arange(len(model.table)), model.table.flat[arc])
    table = model.table[states]
    table.flat[arc] = len(model.table)
    return table, model.values[states]


def _normalized(table: Ints, values: Floats) -> Floats:
    """Values that sum to 1 at each state, and rank the words of each length as before."""
    moves = by_weight(table[None], np.arange(table.shape[1]).clip(0, 1), values)[0, :, 1]
    shrink = min(1.0, 0.99 / max(np.abs(np.linalg.eigvals(moves)).max(), 0.5))
    totals = np.linalg.solve(np.eye(len(table)) - moves * shrink, values[:, END])
    onward = np.column_stack([values[:, END], values[:, 1:] * shrink * totals[table[:, 1:]]])
    onward[START:] /= totals[START:, None]
    return onward


def _fitted(table: Ints, regular: Evidence) -> _Model:
    """Fits values to words that the table accepts, splitting states while that pays."""
    values = (_Fitter(regular).observed(table) + _SMOOTHING) * (table > 0)
    values /= values.sum(axis=1, keepdims=True).clip(_SMOOTHING)
    if not len(choices := np.flatnonzero(stressings(table[None], regular) > 1)):
        return _Model(table, values, 0.0)
    fitter = _Fitter(regular.take(choices))
    model = fitter.fit(table, values)
    while len(model.table) <= MAX_STATES and model.bits > _STATE_BITS:
        model = fitter.fit(model.table, model.values)
        needed = model.bits - max(_STATE_BITS, _STATE_SHARE * model.bits)
        tried = (fitter.fit(*_split(model, arc)) for arc in fitter.splits(model)[:_TRIES].tolist())
        if (better := next((new for new in tried if new.bits < needed), None)) is None:
            break
        model = better
    return model


def weighted_acceptor(table: Ints, evidence: Evidence) -> pynini.Fst:
    """A minimal table as a probabilistic acceptor. It must accept some words; only those count."""
    model = _fitted(table, evidence.take(np.flatnonzero(accepted(table[None], evidence.tree))))
    fst = pynini.Fst()
    fst.add_states(len(model.table) - 1)
    chances = _normalized(model.table, model.values)
    for source, label in np.argwhere(model.table).tolist():
        cost, symbol = max(0.0, -math.log(chances[source, label])), int(evidence.symbols[label])
        if label == END:
            fst.set_final(source - 1, cost)
        else:
            fst.add_arc(
                source - 1, pynini.Arc(symbol, symbol, cost, model.table[source, label] - 1)
            )
    return SYLLABLES.attach(fst.set_start(0))
