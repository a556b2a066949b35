"""`Prosody`: all that leads from a transcribed word to its string of syllables."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from phonolearn.fst.strings import Strings
from phonolearn.grammars.segments import Chart
from phonolearn.grammars.stress.strings import syllable_labels
from phonolearn.grammars.stress.syllabification import Syllabifier, Syllables
from phonolearn.grammars.stress.transcriptions import MARKINGS, Marking, Transcriptions, transcribe
from phonolearn.grammars.stress.weight import Criterion, criterion


def syllable_strings(read: Transcriptions, syllables: Syllables, weight: Criterion) -> Strings:
    """The words as labels of `SYLLABLES`."""
    labels = syllable_labels(weight.weigh(read, syllables), read.stresses[syllables.vowels])
    return Strings(labels, syllables.lengths)


@dataclass(frozen=True, eq=False)
class Prosody:
    """A language's segments, syllables and weights, and how its list writes stress."""

    chart: Chart
    segments: tuple[str, ...]
    """The stressless symbols that its words use."""
    syllabifier: Syllabifier
    weight: Criterion
    marking: Marking

    def read(
        self, texts: Sequence[str], file: str | None = None, lines: Sequence[int] = ()
    ) -> Transcriptions:
        """More words of the language. They may have new segments, if the chart is IPA."""
        return transcribe(texts, self.chart, file, lines, accents=self.marking == "accent")

    def syllables(self, read: Transcriptions) -> tuple[Syllables, Strings]:
        """Where the words' syllables stand, and their weights and stresses."""
        found = self.syllabifier.syllabify(read)
        return found, syllable_strings(read, found, self.weight)

    def to_json(self) -> dict[str, Any]:
        """For a saved model."""
        return {
            "weight": self.weight.name,
            "marking": self.marking,
            "segments": " ".join(self.segments),
            **self.syllabifier.to_json(),
            "chart": self.chart.to_json(),
        }

    @classmethod
    def from_json(cls, saved: Mapping[str, Any]) -> "Prosody":
        """The inverse of `to_json`."""
        chart, segments = Chart.from_json(saved["chart"]), tuple(saved["segments"].split())
        chart.alphabet.encode(segments)
        marking = MARKINGS[MARKINGS.index(saved["marking"])]
        return cls(
            chart, segments, Syllabifier.from_json(saved), criterion(saved["weight"]), marking
        )
