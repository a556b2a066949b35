"""`edits`: the machines that are one step from a given one, as a stack of tables.

A step adds, removes or redirects an arc, merges two states, or splits one.
"""

import numpy as np

from phonolearn.fst.strings import Bools, Ints
from phonolearn.learners.stress.auto.evidence import Evidence, Tree
from phonolearn.learners.stress.auto.tables import DEAD, END, START, after_main, run


def edits(table: Ints, evidence: Evidence) -> Ints:
    """Each table has one more state than the given one, which only a split uses."""
    after, main = after_main(table, evidence)
    spacious = np.vstack([table, table[DEAD]])
    splits = _pruned(_splits(spacious), evidence.tree)
    return np.concatenate([_redirections(spacious, after, main), _merges(spacious, after), splits])


def _copies(table: Ints, count: int) -> tuple[Ints, Ints]:
    return np.repeat(table[None], count, axis=0), np.arange(count)


def _redirections(table: Ints, after: Bools, main: Bools) -> Ints:
    fitting = (after[:, None] | main)[:, :, None] == after
    fitting[after[:, None] & main] = False
    fitting[:, END] = (np.arange(len(after)) == START) & (after | ~main.any())[:, None]
    fitting[:, :, DEAD] = True
    fitting[DEAD] = False
    sources, labels, targets = np.nonzero(fitting & (table[:-1, :, None] != np.arange(len(after))))
    tables, each = _copies(table, len(sources))
    tables[each, sources, labels] = targets
    return tables


def _merges(table: Ints, after: Bools) -> Ints:
    """One state replaces another, with and without taking over the arcs that it lacks."""
    pairs = (after[:, None] == after) & ~np.eye(len(after), dtype=bool)
    pairs[: START + 1] = pairs[:, DEAD] = False
    lost, kept = np.nonzero(pairs)
    plain, each = _copies(table, len(lost))
    united = plain.copy()
    united[each, kept] = np.where(table[kept] > 0, table[kept], table[lost])
    return np.concatenate(
        [np.where(t == lost[:, None, None], kept[:, None, None], t) for t in (plain, united)]
    )


def _splits(table: Ints) -> Ints:
    """One arc into a state gets its own copy of it; or all arcs into the start do."""
    spare = len(table) - 1
    shared = np.bincount(np.append(table[:, 1:], START), minlength=len(table)) > 1
    shared[DEAD] = False
    sources, columns = np.nonzero(shared[table[:, 1:]])
    tables, each = _copies(table, len(sources) + 1)
    tables[:, spare] = table[np.append(table[sources, columns + 1], START)]
    tables[each[:-1], sources, columns + 1] = spare
    arcs = tables[-1, :, 1:]
    arcs[arcs == START] = spare
    return tables


def _pruned(tables: Ints, tree: Tree) -> Ints:
    """The tables, which accept the same words, less the arcs that no such word takes."""
    count, size, width = tables.shape
    states = run(tables, tree)
    taken = tables[0, states[tree.ends, 0], END] > 0
    nodes = np.flatnonzero(np.bincount(tree.paths[taken].ravel()))[1:]
    places = (states + np.arange(count) * size) * width
    used = np.zeros(tables.size, dtype=bool)
    used[places[tree.parents[nodes]] + tree.labels[nodes, None]] = True
    used[places[tree.ends[taken]] + END] = True
    return tables * used.reshape(tables.shape)
