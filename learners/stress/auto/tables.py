"""Deterministic acceptors as transition tables, which can be stacked and run in bulk.

`table[state, label]` is the next state. State 0 is dead and state 1 is the start. Label 0 is the
end of the word: it leads to 1 from a final state and to 0 from any other.

- `to_fst`, `from_fst`: between a table and an acceptor.
- `run`, `accepted`: the state at each node of a prefix tree; the words that are accepted.
- `by_weight`, `flows`, `stressings`: the same for shapes, which may have several stressings.
- `after_main`: the states that follow the main stress.
"""

import numpy as np
import pynini

from phonolearn.fst.automaton import Automaton, is_final
from phonolearn.fst.language import canonical, minimal
from phonolearn.fst.strings import Bools, Floats, Ints
from phonolearn.grammars.stress.syllables import SYLLABLES
from phonolearn.learners.stress.auto.evidence import MAIN, Evidence, Tree

DEAD, START, END = 0, 1, 0
MAX_TABLE = 300


def to_fst(table: Ints, symbols: Ints) -> pynini.Fst:
    """The acceptor, where column i of the table is the label `symbols[i]`."""
    sources, columns = np.nonzero(table[:, 1:])
    targets, labels = table[sources, columns + 1], symbols[columns + 1]
    starts = np.arange(len(table)) == START
    return Automaton(SYLLABLES, sources, labels, targets, starts, table[:, END] > 0).to_fst()


def from_fst(fst: pynini.Fst, symbols: Ints) -> Ints:
    """The minimal table of any acceptor: the same table for the same words.

    Raises `LimitError` if determinizing passes `MAX_TABLE` states.
    """
    fst = canonical(minimal(fst, MAX_TABLE))
    table = np.zeros((max(fst.num_states(), 1) + 1, len(SYLLABLES) + 1), dtype=np.int64)
    for state in fst.states():
        table[state + 1, END] = is_final(fst, state)
        for arc in fst.arcs(state):
            table[state + 1, arc.ilabel] = arc.nextstate + 1
    return table.take(symbols, axis=1)


def run(tables: Ints, tree: Tree) -> Ints:
    """For each node of the tree (rows) and each of the stacked tables, the state reached."""
    count, size, width = tables.shape
    firsts = np.arange(count) * size
    steps = (tables + firsts[:, None, None]).ravel()
    places = np.empty((len(tree.parents), count), dtype=np.int64)
    places[0] = firsts + START
    for level in tree.levels:
        places[level] = steps.take(places[tree.parents[level]] * width + tree.labels[level, None])
    places -= firsts
    return places


def accepted(tables: Ints, tree: Tree) -> Bools:
    """For each word of the tree (rows) and each of the stacked tables, whether it is accepted."""
    taken: Bools = tables[np.arange(len(tables)), run(tables, tree)[tree.ends], END] > 0
    return taken


def by_weight(tables: Ints, weights: Ints, values: Floats | float = 1.0) -> Floats:
    """`[table, source, weight, target]`: the sum of the `values` of such arcs."""
    count, size, _ = tables.shape
    kinds = weights[-1] + 1
    keys = (np.arange(count * size).reshape(count, size, 1) * kinds + weights) * size + tables
    live = values * (tables > 0) * (weights > 0)
    sums = np.bincount(keys.ravel(), live.ravel(), count * size * kinds * size)
    return sums.reshape(count, size, kinds, size).astype(float, copy=False)


def flows(moves: Floats, shapes: Tree) -> Floats:
    """`[table, node, state]`: the sum over the stressings of a prefix that lead to the state."""
    count, size, kinds, _ = moves.shape
    sums = np.zeros((count, len(shapes.parents), size))
    sums[:, 0, START] = 1
    first = 0
    for level in shapes.levels:
        onward = sums[:, first : level.start] @ moves.reshape(count, size, -1)
        arcs = (shapes.parents[level] - first) * kinds + shapes.labels[level]
        sums[:, level] = onward.reshape(count, -1, size)[:, arcs]
        first = level.start
    return sums


def stressings(tables: Ints, evidence: Evidence) -> Floats:
    """`[table, word]`: how many stressings the word's shape has."""
    reached = flows(by_weight(tables, evidence.weights), evidence.shape_tree)
    ending: Floats = reached @ tables[:, :, END, None].astype(float)
    return ending[:, evidence.shape_tree.ends, 0]


def after_main(table: Ints, evidence: Evidence) -> tuple[Bools, Bools]:
    """Which states come after the main stress, and which labels bear it.

    States on different sides of it are never worth merging. That holds only if every word has
    one main stress: otherwise nothing is marked.
    """
    main = (evidence.stresses == MAIN) & (evidence.mains == 1).all()
    after = np.zeros(len(table), dtype=bool)
    while not after[reached := table[:, 1:][after[:, None] | main[1:]]].all():
        after[reached] = True
    return after, main
