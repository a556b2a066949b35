"""What the search gets to see of a sample.

- `thinned`: the words in a standard order, and not too many of them.
- `counterexamples`: shapes that thinning should not have left out.
- `tempered`: counts that let the broad pattern decide, not a large lexicon's quirks.
- `looks_complete`: whether it seems to list every word up to some length.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from phonolearn.fst.strings import Ints
from phonolearn.fst.trees import identify
from phonolearn.learners.stress.auto.evidence import Evidence
from phonolearn.learners.stress.auto.tables import accepted, stressings

MAX_SYLLABLES = 30_000
MAX_MINORITY = 150
MAX_DISPERSION = 20
_CHECKED_SHAPES, _COUNTEREXAMPLES = 100_000, 100


def thinned(evidence: Evidence, needed: Sequence[int] = ()) -> Evidence:
    """At most about `MAX_SYLLABLES` of distinct words: the commonest shapes of each length.

    Shapes with the `needed` numbers are kept as well. Ties are broken by lot, with a fixed seed,
    so that the order of the sample makes no difference.
    """
    shapes, lengths = evidence.shape_numbers, evidence.words.lengths
    lots = np.random.default_rng(0).permutation(len(evidence.examples))[shapes]
    order = np.lexsort((lots, -evidence.shape_counts[shapes], lengths))
    shapes, lengths = shapes[order], lengths[order]
    places = np.arange(len(order)) - np.searchsorted(lengths, lengths)
    quota = np.searchsorted(np.bincount(places, lengths).cumsum(), MAX_SYLLABLES)
    kept = np.isin(shapes, np.append(shapes[places <= quota], needed))
    whole = int(lengths[~kept].min(initial=lengths[-1] + 1)) - 1
    rows = order[kept]
    runs = np.cumsum(np.diff(shapes[kept], prepend=-1) != 0)
    rows = rows[np.lexsort((identify(evidence.words.take(rows)), runs))]
    return replace(evidence.take(rows), complete=whole * looks_complete(evidence))


def counterexamples(table: Ints, evidence: Evidence) -> list[int]:
    """The shortest shapes that the table does not stress in just the ways that are listed."""
    checked = evidence.take(np.flatnonzero(evidence.shape_numbers < _CHECKED_SHAPES))
    listed = np.bincount(checked.shape_numbers)[checked.shape_numbers]
    wrong = stressings(table[None], checked)[0] != listed
    wrong |= ~accepted(table[None], checked.tree)[:, 0]
    return list(np.unique(checked.shape_numbers[wrong])[:_COUNTEREXAMPLES].tolist())


def tempered(evidence: Evidence) -> Evidence:
    """Counts that are worth as much as that many independent tokens.

    Corpus frequencies are far more uneven than chance, and would let one frequent word buy states
    of its own. So the shapes' totals are flattened until their dispersion is `MAX_DISPERSION`.
    A large lexicon has enough of any quirk to do the same. So all counts then shrink until only
    `MAX_MINORITY` tokens lack their shape's usual stressing. The stressings of one shape keep
    their proportions throughout.
    """
    if evidence.complete:
        return evidence
    counts, totals = evidence.counts, evidence.shape_counts[evidence.shape_numbers]
    for power in 0.8, 0.6, 0.4, 0.2:
        if evidence.dispersion > MAX_DISPERSION:
            evidence = replace(evidence, counts=counts / totals * (totals / totals.min()) ** power)
    return replace(evidence, counts=evidence.counts / max(1, evidence.minority / MAX_MINORITY))


def looks_complete(evidence: Evidence) -> bool:
    """Whether the sample seems to list all words up to some length, as the paper's samples do.

    Each word occurs once, the longest words are the most numerous, and nearly every shape is a
    shorter one of the next length down, extended at either end.
    """
    tokens = evidence.length_counts
    if (evidence.counts != 1).any() or tokens[-1] + 1 < 0.9 * tokens.max():
        return False
    shapes = set(evidence.shapes.take(evidence.examples[:_CHECKED_SHAPES]))
    below = {longer: shorter for shorter, longer in pairwise(np.flatnonzero(tokens).tolist())}
    grown = [s[:n] in shapes or s[-n:] in shapes for s in shapes if (n := below.get(len(s), 0)) > 1]
    return sum(grown) >= 0.9 * len(grown) > 0
