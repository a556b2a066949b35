"""`learn_auto`: the stress grammar that describes a sample in the fewest bits."""

import math
from dataclasses import dataclass, replace

import numpy as np
import pynini

from phonolearn.fst.alphabet import Word
from phonolearn.fst.language import canonical
from phonolearn.fst.strings import Bools, Floats, Strings
from phonolearn.learners.stress.auto.effort import Effort
from phonolearn.learners.stress.auto.evidence import Evidence
from phonolearn.learners.stress.auto.probabilities import weighted_acceptor
from phonolearn.learners.stress.auto.search import Search
from phonolearn.learners.stress.auto.support import shapes_to_elicit, verdict
from phonolearn.learners.stress.auto.tables import accepted, to_fst

NEIGHBORHOODS = (1, 1), (2, 1), (1, 2), (2, 2)
_MAX_SYLLABLES = 60_000
"""The search sees at most this many syllables of distinct words."""
_MAX_MINORITY = 150
"""The search counts at most this many tokens against their shape's commonest stressing."""


@dataclass(frozen=True, eq=False)
class AutoResult:
    """What `learn_auto` found."""

    acceptor: pynini.Fst
    """The canonical acceptor of the well-formed words."""
    weighted: pynini.Fst
    """A deterministic acceptor of the same words, weighted by negative natural log probabilities.
    Of a shape's stressings, the likeliest is the shortest path."""
    exceptions: Bools
    """For each word of the sample, whether the grammar rejects it."""
    bits: float
    """The description length that the search reached. It compares grammars, not samples."""
    margin: float
    """How many more bits the best rival grammar needs; infinite if none was found."""
    support: str
    """`strong`, `moderate` or `weak`."""
    elicit: tuple[Word, ...]
    """Shapes, such as `("L", "H", "L")`, on which close rivals disagree; most useful first."""


def learn_auto(sample: Strings, counts: Floats) -> AutoResult:
    """Learns from distinct words over `SYLLABLES`, each with a positive count.

    Raises `InputError` for any other sample, and `LimitError` for a word of over 100 syllables.

    >>> from phonolearn.grammars.stress import SYLLABLES, StressGrammar
    >>> words = ["L'", "L' L", "L' L L", "L L' L", "L' L L L"]
    >>> result = learn_auto(SYLLABLES.pack(map(str.split, words)), np.array([5, 9, 9, 1, 6.0]))
    >>> StressGrammar(result.acceptor).assign("L L L L L"), result.exceptions.tolist()
    (["L' L L L L"], [False, False, False, True, False])
    """
    evidence = Evidence.of(sample, counts)
    essence = _tempered(_thinned(evidence))

    search = Search(essence)
    if not essence.minority:
        for neighborhood in NEIGHBORHOODS:
            search.merge_neighborhoods(neighborhood)
    search.merge_futures(Effort.granted(essence))
    search.refine(Effort.granted(essence))
    best, *rivals = search.ranked()

    table = best.tables[0]
    regular = accepted(table[None], evidence.tree)[:, 0]
    margin = rivals[0].bits - best.bits if rivals else math.inf
    return AutoResult(
        acceptor=canonical(to_fst(table, evidence.symbols)),
        weighted=weighted_acceptor(table, _thinned(evidence.take(np.flatnonzero(regular)))),
        exceptions=~regular,
        bits=best.bits,
        margin=margin,
        support=verdict(margin),
        elicit=tuple(shapes_to_elicit(best, rivals, evidence.symbols)),
    )


def _thinned(evidence: Evidence) -> Evidence:
    """The words in a standard order; of very many, those of each length's commonest shapes."""
    shapes, lengths = evidence.shape_numbers, evidence.words.lengths
    lots = np.random.default_rng(0).permutation(len(evidence.examples))[shapes]
    order = np.lexsort((evidence.tree.ends, lots, -evidence.shape_counts[shapes], lengths))
    places = np.empty_like(order)
    places[order] = np.arange(len(order)) - np.searchsorted(lengths[order], lengths[order])
    by_place = np.bincount(places, lengths).cumsum()
    kept = places[order] <= np.searchsorted(by_place, _MAX_SYLLABLES)
    return evidence.take(order[kept])


def _tempered(evidence: Evidence) -> Evidence:
    """Counts scaled down if they are very irregular, so that states go to the broad pattern.

    A large lexicon has enough of any quirk to pay for states of its own.
    """
    return replace(evidence, counts=evidence.counts / max(1, evidence.minority / _MAX_MINORITY))
