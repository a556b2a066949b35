"""Models made of other things, to be evaluated.

- `Guesser`: a plain function from a base to its derivatives.
- `Chooser`: a model whose ratings are its probabilities.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from phonolearn.fst.strings import Strings
from phonolearn.grammars.segments import Chart, segment
from phonolearn.grammars.sublexical.wugs import Predictions
from phonolearn.learners.sublexical.evaluation import Inflector
from phonolearn.learners.sublexical.lexicon import Lexicon


@dataclass(frozen=True)
class Guesser:
    """`guess` gives one derivative, or several with their probabilities, which are the ratings.

    It gets each base written as the first of `lexicon` is: with spaces, or without.
    """

    guess: Callable[[str], str | Mapping[str, float]]
    lexicon: Lexicon

    @property
    def chart(self) -> Chart:
        """The lexicon's."""
        return self.lexicon.chart

    def predict(self, bases: Strings, chart: Chart) -> Predictions:
        """Each base's derivatives, likeliest first."""
        spaced = chart.kind != "spelling" and " " in "".join(self.lexicon.typed[0])
        owners, forms, chances = [], [], []
        for number, base in enumerate(bases):
            found = self.guess((" " * spaced).join(chart.alphabet.decode(base)))
            options = {found: 1.0} if isinstance(found, str) else found
            for form in sorted(options, key=options.__getitem__, reverse=True):
                owners.append(number)
                forms.append(form)
                chances.append(options[form])
        read, scores = segment(forms, chart), np.array(chances, dtype=float)
        rows = np.array(owners, dtype=np.int64)
        return Predictions(read.chart, rows, read.words, scores, scores, np.zeros_like(rows))


@dataclass(frozen=True)
class Chooser:
    """For a test in which speakers chose between forms."""

    model: Inflector

    @property
    def chart(self) -> Chart:
        """The model's."""
        return self.model.chart

    def predict(self, bases: Strings, chart: Chart) -> Predictions:
        """The model's predictions, rated by their probabilities."""
        found = self.model.predict(bases, chart)
        return found._replace(rating=found.probability, floor=0.0)
