"""From a list of words to a grammar.

- `learn_stress`: read the list, hold some words out, find syllables and weights, run a learner.
- `learn_symbols`: a published learner on a list of words in any alphabet.
"""

import os
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pynini

from phonolearn.fst.errors import InputError, located, remark, suggestion
from phonolearn.fst.files import FileName, display_name
from phonolearn.fst.formats import read_machine, split_name
from phonolearn.fst.strings import Strings
from phonolearn.grammars.segments import Chart
from phonolearn.grammars.stress import SYLLABLES, StressGrammar
from phonolearn.grammars.stress.model import simplified
from phonolearn.grammars.stress.weight import criterion
from phonolearn.grammars.tables import Source, read_table
from phonolearn.learners.stress import neighborhood as published
from phonolearn.learners.stress.auto import diagnose, learn_auto
from phonolearn.learners.stress.corpus import Corpus, read_corpus
from phonolearn.learners.stress.criteria import distinct
from phonolearn.learners.stress.phonotactics import learn_prosody
from phonolearn.learners.stress.result import LearnedStress, Training
from phonolearn.learners.stress.samples import WordList
from phonolearn.learners.stress.steps import draw_steps

LEARNERS = ("auto", *published.LEARNERS)
MACHINE_FILES = (".att", ".fst", ".fsa", ".far", ".hfst")
_DIAGNOSED_WORDS, _DIAGNOSED_LENGTH = 50_000, 8
"""Of a sample of more words, that many of the short ones are looked at for gaps and noise."""


def _name(words: object) -> str | None:
    return display_name(words) if isinstance(words, str | os.PathLike) else None


def _machine_sample(words: object, encoding: str = "utf-8") -> pynini.Fst | None:
    """The sample, if it is a machine or the name of a machine's file."""
    if isinstance(words, str | os.PathLike):
        is_machine = Path(split_name(words)[0]).suffix.lower() in MACHINE_FILES
        return read_machine(words, encoding) if is_machine else None
    return words if isinstance(words, pynini.Fst) else None


def _training(
    corpus: Corpus,
    held_out: Corpus | None,
    weight: str,
    nuclei: str | Iterable[str] | None,
    primary_only: bool,
) -> Training:
    """The words as strings of syllables."""
    words, prosody, costs = corpus.words, None, dict[str, float]()
    given = None if weight == "auto" else criterion(weight)
    if not isinstance(words, Strings):
        prosody, costs = learn_prosody(words, corpus.counts, given, nuclei, primary_only)
        words, weight = prosody.syllables(words)[1], prosody.weight.name
    elif weight not in ("auto", "none") or nuclei is not None:
        raise InputError(
            "these words are already syllables; drop --weight and --nuclei, or give transcriptions",
            corpus.name,
        )
    words = simplified(words, primary_only, weight == "none")
    return Training(corpus, words, held_out, prosody, costs, primary_only, weight == "none")


def _remark_on_sample(training: Training) -> None:
    words, counts = training.syllables, training.corpus.counts
    if len(words) > _DIAGNOSED_WORDS:
        longest = max(_DIAGNOSED_LENGTH, words.lengths.min())
        rows = np.flatnonzero(words.lengths <= longest)[:_DIAGNOSED_WORDS]
        words, counts = words.take(rows), counts[rows]
    if doubt := diagnose(*distinct(words, counts)):
        remark(f"{training.corpus.name}: {doubt}; try --learner auto")


def learn_stress(
    words: WordList | pynini.Fst,
    learner: str = "auto",
    *,
    neighborhood: published.Width | None = None,
    weight: str = "auto",
    nuclei: str | Iterable[str] | None = None,
    features: Chart | Source | None = None,
    primary_only: bool = False,
    primary_digit: int | None = None,
    holdout: float | None = None,
    seed: int = 0,
    steps: FileName | None = None,
    encoding: str = "utf-8",
) -> LearnedStress:
    """Learns a stress pattern from strings of syllables or from transcriptions.

    `words` is a file, a list of words or of rows, or a dictionary of words and their frequencies.
    The published learners, `fbnl`, `fnl` and `bnl`, also take an acceptor of finitely many words,
    a `neighborhood`, and a folder in which to draw their `steps`. `weight` names a criterion or
    states one; `nuclei` lists the vowel sequences that are one nucleus; `holdout` is the share of
    words that is kept back to test on. Raises `InputError` for input that cannot be used.

    >>> learn_stress(["L'", "L' L", "L' L L", "L' L L L"], "fbnl").assign("L L L L L")
    ["L' L L L L"]
    >>> learn_stress("ˈpa ˈtaka taˈkapa kataˈmari pakataˈmari".split() * 4).assign("kalamata")
    ['kalaˈmata']
    """
    if learner not in LEARNERS:
        raise InputError(f"there is no learner {learner!r}; {suggestion(learner, LEARNERS)}")
    machine = _machine_sample(words, encoding)
    if learner == "auto" and (machine is not None or neighborhood or steps):
        raise InputError(
            "a neighborhood, steps and a machine as the sample are for the published learners; "
            "add --learner fbnl"
        )
    sample: published.Sample
    if machine is not None:
        if holdout or primary_only or nuclei or features or weight != "auto":
            raise InputError("a machine is learned as it is; drop the options for lists of words")
        name, training = _name(words), None
        with located(name):
            sample = StressGrammar(machine).fst
            if not sample.num_states():
                raise InputError("the sample is empty; give a machine that accepts some word")
    else:
        corpus, held_out = read_corpus(words, features, primary_digit, encoding), None
        if holdout:
            corpus, held_out = corpus.split(holdout, seed)
        training = _training(corpus, held_out, weight, nuclei, primary_only)
        name, sample = corpus.name, training.syllables
    with located(name):
        if training and learner == "auto":
            found = learn_auto(*distinct(training.syllables, training.corpus.counts))
            return LearnedStress(found, learner, training)
        merged = published.LEARNERS[learner](sample, SYLLABLES, neighborhood or (1, 1))
    if training:
        _remark_on_sample(training)
    if steps:
        draw_steps(sample, SYLLABLES, steps, learner, neighborhood or (1, 1))
    with located(name):
        return LearnedStress(merged, learner, training)


def learn_symbols(
    words: Source | pynini.Fst,
    learner: str = "fbnl",
    neighborhood: published.Width = (1, 1),
    steps: FileName | None = None,
    encoding: str = "utf-8",
) -> pynini.Fst:
    """`neighborhood.learn_acceptor` on a file: a machine, or words in its first column."""
    if learner == "auto":
        raise InputError("the auto learner knows only stress; add --learner fbnl")
    if (given := _machine_sample(words, encoding)) is None:
        table = read_table(words, encoding, tabs_only=True, comments=False)
        given = [row.cells[0] for row in table.select({"word": ("words",)}).rows]
    with located(_name(words)):
        sample, alphabet = published.packed_sample(given)
        merged = published.learner_named(learner)(sample, alphabet, neighborhood)
    if steps:
        draw_steps(sample, alphabet, steps, learner, neighborhood)
    return merged
