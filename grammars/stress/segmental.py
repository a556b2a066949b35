"""`segment_transducer`: a stress grammar as a machine from bare segments to stressed segments.

It is the composition of four steps, which talk through marks inside the word:
syllabify (`s t < a > r . t < a >`), weigh (`<` becomes `H'`, `L` and so on), keep the stressings
that the grammar allows, and move each stress onto its vowel.
"""

from collections.abc import Iterable, Sequence

import numpy as np
import pynini

from phonolearn.fst.alphabet import Alphabet, relabel
from phonolearn.fst.building import (
    chain,
    concatenated,
    epsilon,
    ignoring,
    mapping,
    one_of,
    rewriting,
)
from phonolearn.fst.language import minimal
from phonolearn.fst.strings import Bools
from phonolearn.grammars.constraints import compile_constraint
from phonolearn.grammars.segments import Chart
from phonolearn.grammars.stress.prosody import Prosody
from phonolearn.grammars.stress.syllabification import Labels, Syllabifier
from phonolearn.grammars.stress.syllables import STRESSES, SYLLABLES
from phonolearn.grammars.stress.transcriptions import Marking, vocoids, with_stress
from phonolearn.grammars.stress.weight import Criterion, consonants, moras


def _any_of(strings: Iterable[Sequence[int]]) -> pynini.Fst:
    return minimal(pynini.union(pynini.Fst(), *map(chain, strings)))


def _then(first: pynini.Fst, second: pynini.Fst) -> pynini.Fst:
    bare = second.copy().set_input_symbols(None).set_output_symbols(None)
    return pynini.compose(first, bare.arcsort())


class _Steps:
    """Labels are the chart's, then the three marks, then those of `SYLLABLES`."""

    def __init__(self, chart: Chart, symbols: Sequence[str]) -> None:
        self.chart = chart
        used = np.isin(np.arange(len(chart) + 1), [*map(chart.find, symbols)])

        def labels(members: Bools) -> list[int]:
            return list(np.flatnonzero(members & used).tolist())

        self.vowels, self.consonants = labels(chart.is_vowel), labels(consonants(chart))
        self.glides = labels(vocoids(chart) & ~chart.is_vowel)
        self.margins = self.consonants + self.glides
        self.segments = sorted(self.vowels + self.margins)
        self.open, self.close, self.dot = range(len(chart) + 1, len(chart) + 4)
        self.plain = [*self.segments, self.close, self.dot]

    def _onsets(self, rules: Syllabifier) -> list[Labels]:
        listed = (tuple(map(self.chart.find, onset.split())) for onset in rules.onsets)
        clusters = dict.fromkeys([*((label,) for label in self.margins), *listed])
        known = filter(set(self.margins).issuperset, clusters)
        return [cluster for cluster in known if cluster and rules.is_onset(cluster, self.chart)]

    def syllabified(self, rules: Syllabifier) -> pynini.Fst:
        """Accepts each word with its marks in the one way that `rules` allows."""
        nuclei: list[Labels] = [(vowel,) for vowel in self.vowels]
        for nucleus in nuclei:  # The list grows as it is read.
            longer = ((*nucleus, vowel) for vowel in self.vowels)
            nuclei += [vowels for vowels in longer if rules.is_nucleus(vowels, self.chart)]
        onsets, margin = self._onsets(rules), one_of(self.margins).closure()
        glides = one_of(self.glides)
        peak = [chain([self.open]), _any_of(nuclei), glides.star, chain([self.close])]
        rhyme = concatenated([*peak, margin])
        words = margin + rhyme + (chain([self.dot]) + _any_of([(), *onsets]) + rhyme).star
        short_onsets = _any_of(
            (*onset[:size], self.dot, *onset[size:], self.open)
            for onset in onsets
            for size in range(1, len(onset) + 1)
        )
        short_nuclei = _any_of(
            (self.open, *nucleus[:-1], self.close, self.dot, self.open, nucleus[-1])
            for nucleus in nuclei
        )
        stray_glides = chain([self.close]) + chain([self.dot]).ques + glides
        anything = one_of([*self.plain, self.open]).closure()
        for banned in (short_onsets, short_nuclei, stray_glides):
            words = minimal(pynini.difference(words, minimal(anything + banned + anything)))
        return words

    def _rhymes(self, criterion: Criterion) -> dict[int, pynini.Fst]:
        """The rhymes of each weight."""
        times = moras(self.chart)
        doubling = rewriting((label, [label] * times[label]) for label in self.segments)
        lighter, rhymes = minimal(one_of(self.segments).plus), {}
        for weight, test in reversed(criterion.tests(self.chart)):
            matching = compile_constraint(test, self.chart)
            for state in matching.states():
                if not float(matching.final(state)):
                    matching.set_final(state, pynini.Weight.zero("tropical"))
            heavy = minimal(_then(doubling, matching).project("input"))
            rhymes[weight] = pynini.intersect(lighter, heavy)
            lighter = minimal(pynini.difference(lighter, heavy))
        return rhymes | {0: lighter}

    def weighed(self, criterion: Criterion) -> pynini.Fst:
        """Rewrites each opening mark as its syllable's weight, with any stress."""
        onset, consonant = one_of(self.margins).closure(), one_of(self.consonants)
        vocalic = minimal(one_of(self.segments).star + one_of(self.vowels + self.glides))
        medial, last = pynini.Fst(), pynini.Fst()
        for weight, rhymes in self._rhymes(criterion).items():
            first = self.dot + 1 + weight * len(STRESSES)
            opening = onset + mapping((self.open, first + s) for s in range(len(STRESSES)))
            medial.union(opening + ignoring(minimal(rhymes), [self.close]))
            if criterion.hides_final:
                rhymes = pynini.union(pynini.intersect(rhymes, vocalic), rhymes + consonant)
            last.union(opening + ignoring(minimal(rhymes), [self.close]))
        return ((medial + chain([self.dot])).star + last).optimize()

    def allowed(self, grammar: pynini.Fst) -> pynini.Fst:
        """The grammar, blind to all but the syllables' labels."""
        shift = [(label, self.dot + label) for label in range(1, len(SYLLABLES) + 1)]
        return ignoring(relabel(grammar, SYLLABLES).relabel_pairs(shift, shift), self.plain)

    def spelled(self, alphabet: Alphabet, marking: Marking) -> pynini.Fst:
        """Drops the marks, and writes each stress on its vowel."""
        names = {label: self.chart.alphabet.symbol(label) for label in self.segments}
        pieces = [mapping((label, alphabet.label(name)) for label, name in names.items())]
        pieces.append(mapping([(self.close, 0), (self.dot, 0)]))
        for level in range(len(STRESSES)):
            marks = range(self.dot + 1 + level, self.dot + 1 + len(SYLLABLES), len(STRESSES))
            stressed = (alphabet.label(with_stress(names[v], level, marking)) for v in self.vowels)
            pieces.append(
                mapping((mark, 0) for mark in marks)
                + mapping(zip(self.vowels, stressed, strict=True))
            )
        return pynini.union(epsilon(), *pieces).closure().optimize()


def segment_transducer(grammar: pynini.Fst, prosody: Prosody) -> pynini.Fst:
    """Reads one word made of the language's segments, and writes each of its stressings.

    `grammar` is an acceptor over syllables, whose weights carry over.
    """
    chart, marking = prosody.chart, prosody.marking
    steps = _Steps(chart, prosody.segments)
    vowels = chart.alphabet.decode(steps.vowels)
    alphabet = Alphabet(chart.alphabet.decode(steps.segments)).extended(
        with_stress(vowel, level, marking) for level in range(len(STRESSES)) for vowel in vowels
    )
    fst = steps.syllabified(prosody.syllabifier)
    fst = _then(_then(fst, steps.weighed(prosody.weight)), steps.allowed(grammar))
    fst = _then(fst, steps.spelled(alphabet, marking))
    inputs = [(label, alphabet.label(chart.alphabet.symbol(label))) for label in steps.segments]
    fst.relabel_pairs(ipairs=[*inputs, *((m, 0) for m in (steps.open, steps.close, steps.dot))])
    return alphabet.attach(fst.optimize().arcsort())
