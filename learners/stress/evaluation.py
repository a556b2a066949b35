"""Trying a stress grammar on a list of words.

- `check_words`, `assign_words`: what `stress check` and `stress assign` print.
- `main_stress_accuracy`: how often the likeliest stressing has the main stress right.
- `counted_acceptor`: probabilities for a grammar that was learned without any.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pynini

from phonolearn.fst.alphabet import symbols_of
from phonolearn.fst.automaton import Automaton
from phonolearn.fst.errors import InputError, remark
from phonolearn.fst.results import ResultTable
from phonolearn.fst.strings import Floats, Strings, spans
from phonolearn.grammars.segments import Chart, choose_chart
from phonolearn.grammars.stress import SYLLABLES, pattern
from phonolearn.grammars.stress.catalogue import GrammarSource
from phonolearn.grammars.stress.model import StressModel
from phonolearn.grammars.stress.strings import are_stress_strings, weights_and_stresses
from phonolearn.grammars.stress.transcriptions import MAIN, Transcriptions, transcribe
from phonolearn.grammars.stress.weight import criterion
from phonolearn.grammars.tables import Source
from phonolearn.learners.stress.phonotactics import learn_prosody
from phonolearn.learners.stress.samples import Entries, WordList, read_entries

_SMOOTHING = 0.5


@dataclass(frozen=True)
class Reading:
    """How to read words for a grammar that does not know itself, such as one of the catalogue."""

    weight: str | None = None
    nuclei: str | Iterable[str] | None = None
    features: Chart | Source | None = None
    primary_only: bool = False
    encoding: str = "utf-8"


def _model(source: GrammarSource, entries: Entries, how: Reading) -> StressModel:
    """The grammar, with syllables learned from the words themselves if it has none of its own."""
    grammar = pattern(source, how.encoding)
    model = grammar if isinstance(grammar, StressModel) else StressModel(grammar.fst)
    prosody, weightless = model.prosody, model.weightless or how.weight == "none"
    if prosody and (how.weight or how.nuclei or how.features):
        raise InputError("this model has its own syllables; drop --weight, --nuclei and --features")
    if prosody is None and (how.features or not are_stress_strings(entries.texts)):
        weights = sorted({symbol[0] for symbol in symbols_of(model.fst).values()})
        if how.weight in (None, "auto") and weights != ["L"]:
            raise InputError(
                f"the grammar tells {', '.join(weights)} apart but not how; "
                "name a criterion, such as --weight rhyme"
            )
        chart = choose_chart(how.features, entries.texts, how.encoding)
        read = transcribe(entries.texts, chart, entries.name, entries.lines.tolist())
        weight = criterion("none" if how.weight in (None, "auto") else str(how.weight))
        prosody = learn_prosody(read, np.ones(len(read)), weight, how.nuclei)[0]
    primary_only = model.primary_only or how.primary_only
    return StressModel(model.fst, model.weighted, prosody, primary_only, weightless, model.attested)


def check_words(
    grammar: GrammarSource,
    words: WordList,
    how: Reading | None = None,
    primary_digit: int | None = None,
) -> ResultTable:
    """Whether the grammar accepts each word.

    >>> check_words("kwakwala", ["taˈkaː"], Reading(weight="vowel"))
    word    accepted  syllables
    taˈkaː  yes       L H'
    """
    how = how or Reading()
    entries = read_entries(words, how.encoding)
    model = _model(grammar, entries, how)
    return model.check_table(entries.texts, entries.name, entries.lines.tolist(), primary_digit)


def assign_words(
    grammar: GrammarSource, words: WordList, how: Reading | None = None, best: bool = False
) -> ResultTable:
    """Each word's stressings, likeliest first; with `best`, only the first."""
    how = how or Reading()
    entries = read_entries(words, how.encoding)
    model = _model(grammar, entries, how)
    table = model.assign_table(entries.texts, entries.name, entries.lines.tolist(), best)
    if none := table.column("stressed").count(""):
        remark(f"Words whose shape the grammar does not allow, and so left unstressed: {none:,}.")
    return table


def main_stress_accuracy(model: StressModel, words: Strings | Transcriptions) -> float:
    """The share of words whose likeliest stressing has their main stress; having none is wrong.

    Transcriptions are syllabified without their stress marks, as new words would be.
    """
    if isinstance(words, Strings):
        shapes, segments = words, words
        places, stresses = np.arange(len(words.labels)), weights_and_stresses(words.labels)[1]
    else:
        assert model.prosody is not None
        syllables, shapes = model.prosody.syllables(words.unstressed())
        segments, places, stresses = words.words, syllables.vowels, words.stresses
    guesses = Strings.of(found[0][0] if found else () for found in model.stressings(shapes, True))
    guessed = np.zeros(len(stresses), dtype=bool)
    guessed[places[spans(shapes.starts, guesses.lengths)]] = (
        weights_and_stresses(guesses.labels)[1] == MAIN
    )
    misses = np.bincount(segments.owners[guessed != (stresses == MAIN)], minlength=len(shapes))
    return float(np.mean((misses == 0) & (guesses.lengths > 0)))


def counted_acceptor(canonical: pynini.Fst, words: Strings, counts: Floats) -> pynini.Fst:
    """An acceptor of these words, weighted by how often they take each arc."""
    machine, width = Automaton.from_fst(canonical, SYLLABLES), len(SYLLABLES) + 1
    step = np.zeros(machine.size * width, dtype=np.int64)
    step[machine.sources * width + machine.labels] = machine.targets
    tallies = np.zeros(len(step))
    tallies[machine.sources * width + machine.labels] = _SMOOTHING
    tallies[::width] = _SMOOTHING * machine.is_final
    states, rows = np.zeros(len(words), dtype=np.int64), np.arange(len(words))
    for depth in range(words.lengths.max()):
        rows = rows[words.lengths[rows] > depth]
        arcs = states[rows] * width + words.labels[words.starts[rows] + depth]
        np.add.at(tallies, arcs, counts[rows])
        states[rows] = step[arcs]
    np.add.at(tallies, states * width, counts)
    fst = pynini.Fst()
    fst.add_states(machine.size)
    for state, row in enumerate(tallies.reshape(-1, width)):
        for label in np.flatnonzero(row).tolist():
            cost = math.log(row.sum() / row[label])
            if label:
                fst.add_arc(state, pynini.Arc(label, label, cost, step[state * width + label]))
            else:
                fst.set_final(state, cost)
    return SYLLABLES.attach(fst.set_start(0))
