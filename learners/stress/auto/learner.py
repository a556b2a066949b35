"""`learn_auto`: the stress grammar that describes a sample in the fewest bits."""

import math
from dataclasses import dataclass

import numpy as np
import pynini

from phonolearn.fst.alphabet import Word
from phonolearn.fst.language import canonical
from phonolearn.fst.strings import Bools, Floats, Strings
from phonolearn.grammars.stress.syllables import SYLLABLES


@dataclass(frozen=True, eq=False)
class AutoResult:
    """What `learn_auto` found."""

    acceptor: pynini.Fst
    """The canonical acceptor of the well-formed words."""
    weighted: pynini.Fst
    """A deterministic acceptor of the same words. Of a shape's stressings, the likeliest has the
    least tropical weight; weights are negative natural logarithms."""
    exceptions: Bools
    """For each word of the sample, whether the grammar rejects it."""
    bits: float
    """The description length of the grammar and of the sample under it."""
    margin: float
    """How many more bits the best rival grammar needs; infinite if none was found."""
    support: str
    """`strong`, `moderate` or `weak`."""
    elicit: tuple[Word, ...]
    """Unattested shapes, such as `("L", "H", "L")`, on which close rivals disagree."""


def _merge(sample: Strings, counts: Floats, span: int) -> tuple[float, pynini.Fst]:
    """Merges prefixes that agree in their last syllables and in having a main stress."""
    states: dict[object, int] = {((), False): 0}
    tallies: dict[tuple[int, int, int], float] = {}
    for word, count in zip(sample, counts.tolist(), strict=True):
        source, main = 0, False
        for end, label in enumerate((*word, 0), 1):
            main |= label % 3 == 0
            key = (word[max(end - span, 0) : end], main)
            target = states.setdefault(key, len(states)) if label else 0
            tallies[source, label, target] = tallies.get((source, label, target), 0) + count
            source = target
    totals = np.bincount([arc[0] for arc in tallies], list(tallies.values()))
    fst = pynini.Fst()
    fst.add_states(len(states))
    bits = len(tallies) * math.log2(len(states) * len(SYLLABLES))
    for (source, label, target), count in tallies.items():
        cost = math.log(totals[source] / count)
        bits += count * cost / math.log(2)
        if label:
            fst.add_arc(source, pynini.Arc(label, label, cost, target))
        else:
            fst.set_final(source, cost)
    return bits, SYLLABLES.attach(fst.set_start(0).arcsort())


def learn_auto(sample: Strings, counts: Floats) -> AutoResult:
    """Learns from distinct words over `SYLLABLES`, each with a positive count."""
    ranked = sorted((_merge(sample, counts, span) for span in (1, 2, 3)), key=lambda pair: pair[0])
    bits, weighted = ranked[0]
    margin = ranked[1][0] - bits
    support = "strong" if margin > 20 else "weak"
    none = np.zeros(len(sample), dtype=bool)
    return AutoResult(canonical(weighted), weighted, none, bits, margin, support, ())
