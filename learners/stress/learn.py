"""`learn_stress`: from words to a stress grammar."""

import pynini

from phonolearn.fst.errors import InputError, suggestion
from phonolearn.grammars.stress import SYLLABLES, StressGrammar
from phonolearn.grammars.tables import Source
from phonolearn.learners.stress.neighborhood import LEARNERS
from phonolearn.learners.stress.samples import read_words


class LearnedStress(StressGrammar):
    """A stress grammar, with how it was learned. `merged` is the learner's unminimized machine."""

    def __init__(self, merged: pynini.Fst, learner: str, words: int) -> None:
        super().__init__(merged)
        self.merged = merged
        self.learner = learner
        self.words = words

    def summary(self) -> dict[str, object]:
        """What `--json` prints. The published learners accept their whole sample."""
        return {
            "learner": self.learner,
            "words": self.words,
            "states": self.states,
            "exceptions": [],
        }


def learn_stress(words: Source, learner: str = "fbnl", *, encoding: str = "utf-8") -> LearnedStress:
    """Learns a stress pattern from a file or list of words.

    >>> learn_stress(["L'", "L' L", "L' L L", "L' L L L"]).assign("L L L L L")
    ["L' L L L L"]
    """
    if learner not in LEARNERS:
        raise InputError(f"there is no learner {learner!r}; {suggestion(learner, LEARNERS)}")
    sample = SYLLABLES.pack(read_words(words, encoding))
    return LearnedStress(LEARNERS[learner](sample, SYLLABLES), learner, len(sample))
