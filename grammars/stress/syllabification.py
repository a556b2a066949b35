"""From segments to syllables.

- `Syllabifier`: which vowel sequences are one nucleus, and which clusters are onsets.
- `Syllables`: where the syllables of many words stand.
- `kinds`: the distinct strings among many, so that each is judged once.

A user's own syllable break is always kept. Elsewhere each nucleus is as long as it may be, from
left to right, and then each onset is as long as it may be.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from phonolearn.fst.strings import Bools, Ints, Strings, spans
from phonolearn.fst.trees import identify
from phonolearn.grammars.segments import Chart
from phonolearn.grammars.segments.symbols import loose
from phonolearn.grammars.stress.transcriptions import (
    Transcriptions,
    boundaries,
    long_segments,
    vocoids,
)

Labels = tuple[int, ...]


def kinds(strings: Strings) -> tuple[Strings, Ints]:
    """The distinct strings, and each string's index among them."""
    numbers = identify(strings)
    examples = np.zeros(numbers.max(initial=-1) + 1, dtype=np.int64)
    examples[numbers] = np.arange(len(numbers))
    return strings.take(examples), numbers


def between(words: Strings, starts: Ints, ends: Ints) -> Strings:
    """The stretches from each of `starts` up to its end; both index the words' labels."""
    return Strings(words.labels[spans(starts, ends - starts)], ends - starts)


def spelled(labels: Labels, chart: Chart) -> str:
    """The key of a sequence in a `Syllabifier`: the same for all its spellings."""
    return " ".join(map(loose, chart.alphabet.decode(labels)))


class Syllables(NamedTuple):
    """Each syllable's start, first vowel and end, as indices into the words' segments."""

    starts: Ints
    vowels: Ints
    ends: Ints
    lengths: Ints
    """The number of syllables in each word."""

    @property
    def is_last(self) -> Bools:
        """Whether the syllable ends its word."""
        last = np.zeros(len(self.vowels), dtype=bool)
        last[np.cumsum(self.lengths[self.lengths > 0]) - 1] = True
        return last


class Clusters(NamedTuple):
    """What stands between two nuclei of a word."""

    syllables: Ints
    """The syllable before the cluster."""
    segments: Strings
    onsets: Ints
    """How many of the segments follow the user's break, or -1 if there is none."""


@dataclass(frozen=True)
class Syllabifier:
    """Rules for syllables. The keys of both mappings are segments with spaces between them.

    A sequence that `nuclei` does not mention is one nucleus if `diphthongs` holds and it is a long
    vowel (`aa`) or a closing diphthong (`ai`, `ou`). A sequence that `onsets` does not
    mention is an onset if it is one short consonant. With `dotted`, a word that has a dot has all
    of its breaks marked, by dots or stress marks.
    """

    nuclei: Mapping[str, bool] = field(default_factory=dict)
    onsets: Mapping[str, bool] = field(default_factory=dict)
    diphthongs: bool = True
    dotted: bool = False

    def is_nucleus(self, vowels: Labels, chart: Chart) -> bool:
        """Whether two or more vowels are one nucleus."""
        if (listed := self.nuclei.get(spelled(vowels, chart))) is not None:
            return listed
        symbols = chart.alphabet.decode(vowels)
        if not self.diphthongs or len(vowels) > 2 or long_segments(chart)[list(vowels)].any():
            return False
        high = chart.column("high")[list(vowels)] == "+" if "high" in chart.features else [0, 0]
        return bool(high[1] and not high[0]) or symbols[0] == symbols[1]

    def is_onset(self, cluster: Labels, chart: Chart) -> bool:
        """Whether consonants may begin a syllable inside a word."""
        if (listed := self.onsets.get(spelled(cluster, chart))) is not None:
            return listed
        return len(cluster) == 1 and not long_segments(chart)[cluster[0]]

    def _heads(self, run: Labels, chart: Chart) -> list[int]:
        """For each of some adjacent vowels and glides, 1 if it starts a nucleus."""
        heads: list[int] = []
        nucleus: Labels = ()
        for label in run:
            is_vowel = bool(chart.is_vowel[label])
            joins = is_vowel and bool(nucleus) and self.is_nucleus((*nucleus, label), chart)
            heads.append(is_vowel and not joins)
            nucleus = (*nucleus, label) if joins else (label,) * is_vowel
        return heads

    def find_nuclei(self, read: Transcriptions) -> tuple[Ints, Ints]:
        """Where each nucleus starts and ends. A stressed vowel always starts one."""
        words, chart = read.words, read.chart
        inside, is_vowel = vocoids(chart)[words.labels], chart.is_vowel[words.labels]
        opens = inside & (~np.roll(inside, 1) | read.dots | read.marks | (read.stresses > 0))
        opens[words.starts] = inside[words.starts]
        sizes = np.bincount((np.cumsum(opens) - 1)[inside])
        runs, numbers = kinds(Strings(words.labels[inside], sizes))
        heads = np.zeros(len(inside), dtype=bool)
        heads[inside] = Strings.of(self._heads(run, chart) for run in runs).take(numbers).labels
        if self.dotted:
            has_dot = np.bincount(words.owners[read.dots], minlength=len(words)) > 0
            heads &= opens | ~(has_dot[words.owners] & np.roll(is_vowel, 1))
        starts = np.flatnonzero(heads)
        stops = np.append(np.flatnonzero(~inside | heads | opens), len(heads))
        return starts, stops[np.searchsorted(stops, starts, "right")]

    def find_clusters(
        self, read: Transcriptions, nuclei: tuple[Ints, Ints], marks: bool
    ) -> Clusters:
        """The clusters between `nuclei`. With `marks`, a stress mark is a break like a dot."""
        words, (vowels, ends) = read.words, nuclei
        medial = np.flatnonzero(np.diff(words.owners[vowels]) == 0)
        breaks = read.dots | boundaries(read.chart)[words.labels] | (read.marks & marks)
        places = np.append(-1, np.flatnonzero(breaks))
        starts, stops = ends[medial], vowels[medial + 1]
        last = places[np.searchsorted(places, stops, "right") - 1]
        onsets = np.where(last >= starts, stops - last, -1)
        return Clusters(medial, between(words, starts, stops), onsets)

    def _onset_length(self, cluster: Labels, chart: Chart) -> int:
        sizes = range(len(cluster), 0, -1)
        return next((size for size in sizes if self.is_onset(cluster[-size:], chart)), 0)

    def syllabify(self, read: Transcriptions) -> Syllables:
        """The syllables of all the words. A word without a vowel has none."""
        words, nuclei = read.words, self.find_nuclei(read)
        medial, segments, given = self.find_clusters(read, nuclei, self.dotted)
        clusters, numbers = kinds(segments)
        longest = np.array([self._onset_length(c, read.chart) for c in clusters], dtype=np.int64)
        vowels = nuclei[0]
        owners = words.owners[vowels]
        starts = words.starts[owners]
        ends = starts + words.lengths[owners]
        onsets = np.where(given >= 0, given, longest[numbers])
        starts[medial + 1] = ends[medial] = vowels[medial + 1] - onsets
        return Syllables(starts, vowels, ends, np.bincount(owners, minlength=len(words)))

    def to_json(self) -> dict[str, Any]:
        """The rules, for a saved model."""
        return {
            "nuclei": dict(sorted(self.nuclei.items())),
            "onsets": dict(sorted(self.onsets.items())),
            "diphthongs": self.diphthongs,
            "dotted": self.dotted,
        }

    @classmethod
    def from_json(cls, saved: Mapping[str, Any]) -> "Syllabifier":
        """The inverse of `to_json`."""
        nuclei, onsets = ({k: bool(v) for k, v in saved[n].items()} for n in ("nuclei", "onsets"))
        return cls(nuclei, onsets, bool(saved["diphthongs"]), bool(saved["dotted"]))
