"""`learn_auto`: the stress grammar that describes a sample in the fewest bits."""

import math
from dataclasses import dataclass

import pynini

from phonolearn.fst.alphabet import Word
from phonolearn.fst.language import accepts, canonical
from phonolearn.fst.strings import Bools, Floats, Strings
from phonolearn.grammars.stress.syllables import SYLLABLES
from phonolearn.learners.stress.auto.effort import Effort
from phonolearn.learners.stress.auto.essence import counterexamples, tempered, thinned
from phonolearn.learners.stress.auto.evidence import Evidence
from phonolearn.learners.stress.auto.probabilities import weighted_acceptor
from phonolearn.learners.stress.auto.search import Candidate, Search
from phonolearn.learners.stress.auto.support import shapes_to_elicit, verdict
from phonolearn.learners.stress.auto.tables import to_fst

NEIGHBORHOODS = (1, 1), (2, 1), (1, 2), (2, 2)
_FEW_WORDS = 500
"""The neighborhood learners are slow on a larger sample, unless it is complete."""
_RETRIES = 3
"""Further searches, if words thinned out of a complete sample show the result to be wrong."""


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

    >>> import numpy as np
    >>> from phonolearn.grammars.stress import StressGrammar
    >>> words = ["L'", "L' L", "L' L L", "L L' L", "L' L L L"]
    >>> result = learn_auto(SYLLABLES.pack(map(str.split, words)), np.array([5, 9, 9, 1, 6.0]))
    >>> StressGrammar(result.acceptor).assign("L L L L L"), result.exceptions.tolist()
    (["L' L L L L"], [False, False, False, True, False])
    """
    evidence = Evidence.of(sample, counts)
    seen, needed = thinned(evidence), set[int]()
    best, *rivals = _search(tempered(seen))
    for _ in range(_RETRIES if seen.complete and len(seen.words) < len(sample) else 0):
        if not (mistaken := set(counterexamples(best.tables[0], evidence)) - needed):
            break
        needed |= mistaken
        best, *rivals = _search(tempered(thinned(evidence, sorted(needed))))

    table = best.tables[0]
    acceptor = canonical(to_fst(table, evidence.symbols))
    margin = rivals[0].bits - best.bits if rivals else math.inf
    return AutoResult(
        acceptor=acceptor,
        weighted=weighted_acceptor(table, seen),
        exceptions=~accepts(acceptor, sample, SYLLABLES),
        bits=best.bits,
        margin=margin,
        support=verdict(best, margin, evidence.counts.sum()),
        elicit=tuple(shapes_to_elicit(best, rivals, evidence.symbols)),
    )


def _search(evidence: Evidence) -> list[Candidate]:
    """Merges states in several ways, refines the best results, and ranks them by their bits."""
    search = Search(evidence)
    if not evidence.minority and (evidence.complete or len(evidence.words) <= _FEW_WORDS):
        for neighborhood in NEIGHBORHOODS:
            search.merge_neighborhoods(neighborhood)
    search.merge_futures(Effort.granted(evidence))
    search.refine(Effort.granted(evidence))
    return search.ranked()
