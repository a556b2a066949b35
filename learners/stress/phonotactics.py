"""What a list of transcriptions shows about its syllables.

- `learn_syllabifier`: its nuclei and onsets.
- `learn_prosody`: those, and the weight criterion that explains its stress best.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from phonolearn.fst.errors import InputError
from phonolearn.fst.strings import Bools, Floats, Strings
from phonolearn.grammars.segments import Chart, segment
from phonolearn.grammars.segments.symbols import GLIDE, TIE, VOWELS, fold
from phonolearn.grammars.stress.model import simplified
from phonolearn.grammars.stress.prosody import Prosody, syllable_strings
from phonolearn.grammars.stress.syllabification import Labels, Syllabifier, between, kinds, spelled
from phonolearn.grammars.stress.transcriptions import Transcriptions, boundaries
from phonolearn.grammars.stress.weight import Criterion, criterion
from phonolearn.learners.stress.auto import stress_bits
from phonolearn.learners.stress.auto.predictability import adaptive_bits
from phonolearn.learners.stress.criteria import best_criterion, criterion_costs, distinct

RARE_ONSET = 1 / 4000
"""A cluster that begins a smaller share of the words is taken to be foreign."""
_TRIAL_WORDS, _TRIAL_PAIRS, _TRIAL_SEEN = 5000, 30, 5
"""In this many words, so many of the commonest vowel pairs are tried, if they are seen so often."""
_SELDOM = 0.1
"""How often stress may fall on the second vowel of a pair that is usually a diphthong."""
_TRIAL_BITS, _CLEARLY = 16, 0.5
"""The bits that a trial must save: in all, and for each time that the pair occurs."""


def _tallied(strings: Strings) -> Iterator[tuple[Labels, int]]:
    distinct, numbers = kinds(strings)
    return zip(distinct, np.bincount(numbers).tolist(), strict=True)


def _listed_nuclei(nuclei: str | Iterable[str], chart: Chart) -> tuple[dict[str, bool], bool]:
    """The user's nuclei with their beginnings, and whether they add to the usual ones."""
    text = (nuclei if isinstance(nuclei, str) else " ".join(nuclei)).strip()
    items = [
        item for item in re.split(r"[\s,]+", text.removeprefix("+")) if item not in ("", "none")
    ]
    read = segment(items, chart, "--nuclei")
    listed: dict[str, bool] = {}
    for item, labels in zip(items, read.words, strict=True):
        if not read.chart.is_vowel[list(labels)].all():
            raise InputError(f"the nucleus {item!r} is not all vowels; list ones such as ai, uo")
        listed |= {spelled(labels[:n], read.chart): True for n in range(2, len(labels) + 1)}
    return listed, text.startswith("+")


def _marks_diphthongs(read: Transcriptions) -> bool:
    """Whether the list says itself which vowels are one nucleus: by glide marks, ties or spaces."""
    chart = read.chart
    spaced = 2 * list(read.separators).count(" ") > len(read)
    signs = f"[{VOWELS}].*[{GLIDE}{TIE}]" + f"|[{VOWELS}].*[{VOWELS}]" * spaced
    used = chart.alphabet.decode(np.unique(read.words.labels).tolist())
    return chart.kind == "arpabet" or any(re.match(signs, fold(symbol)) for symbol in used)


def _after_vowel(read: Transcriptions) -> Bools:
    """For each segment, whether it is a vowel that follows another in its word."""
    is_vowel = read.chart.is_vowel[read.words.labels]
    follows: Bools = is_vowel & np.roll(is_vowel, 1)
    follows[read.words.starts] = False
    return follows


def _dotted_nuclei(read: Transcriptions) -> dict[str, bool]:
    """In a list with all its breaks marked: the vowel sequences that are mostly unbroken."""
    words, follows = read.words, _after_vowel(read)
    broken = read.dots | (read.stresses > 0)
    openings = np.flatnonzero(~follows | broken)
    later = np.flatnonzero(follows)
    starts = openings[np.searchsorted(openings, later) - 1]
    votes: Counter[Labels] = Counter()
    for sign, among in ((1, ~broken[later]), (-1, broken[later])):
        for vowels, count in _tallied(between(words, starts[among], later[among] + 1)):
            votes[vowels] += sign * count
    return {spelled(vowels, read.chart): vote > 0 for vowels, vote in votes.items()}


def _onsets(read: Transcriptions, rules: Syllabifier) -> dict[str, bool]:
    """The clusters that begin words, unless the list's own breaks mostly go against them."""
    words, chart = read.words, read.chart
    nuclei = rules.find_nuclei(read)
    owners, firsts = np.unique(words.owners[nuclei[0]], return_index=True)
    initial = _tallied(between(words, words.starts[owners], nuclei[0][firsts]))
    verdicts = {c: True for c, count in initial if len(c) > 1 and count >= RARE_ONSET * len(words)}
    clusters = rules.find_clusters(read, nuclei, marks=True)
    votes: Counter[Labels] = Counter()
    for onset in np.unique(clusters.onsets[clusters.onsets >= 0]).tolist():
        rows = np.flatnonzero(clusters.onsets == onset)
        for cluster, count in _tallied(clusters.segments.take(rows)):
            for size in range(max(onset, 1), len(cluster) + 1):
                votes[cluster[-size:]] += count if size == onset else -count
    verdicts |= {cluster: vote > 0 for cluster, vote in votes.items() if vote}
    is_boundary = boundaries(chart)
    return {
        spelled(cluster, chart): verdict
        for cluster, verdict in verdicts.items()
        if verdict != rules.is_onset(cluster, chart) and not is_boundary[list(cluster)].any()
    }


def learn_syllabifier(
    read: Transcriptions, nuclei: str | Iterable[str] | None = None
) -> Syllabifier:
    """Rules that follow the list's dots and stress marks, and else its word-initial clusters.

    `nuclei` lists all of the language's vowel sequences that are one nucleus; after a `+`, those
    besides the ones that would be found anyway.
    """
    rules = Syllabifier(diphthongs=not _marks_diphthongs(read))
    found = rules.find_nuclei(read)
    dots, either = (rules.find_clusters(read, found, marks).onsets for marks in (False, True))
    if np.count_nonzero(dots >= 0) > np.count_nonzero(either < 0):
        rules = replace(rules, nuclei=_dotted_nuclei(read), dotted=True)
    if nuclei is not None:
        listed, added = _listed_nuclei(nuclei, read.chart)
        rules = replace(
            rules,
            nuclei={**rules.nuclei, **listed} if added else listed,
            diphthongs=rules.diphthongs and added,
        )
    return replace(rules, onsets=_onsets(read, rules))


def _refined(
    read: Transcriptions, counts: Floats, rules: Syllabifier, primary_only: bool
) -> Syllabifier:
    """Overrules the guess about a pair of vowels where the stress clearly goes against it.

    Stress seldom falls on the second vowel of a diphthong, and it counts the two as one syllable.
    So each doubtful pair is tried the other way, which must explain the stress in fewer bits.
    """
    rows = np.sort(np.random.default_rng(0).permutation(len(read))[:_TRIAL_WORDS])
    read, counts = read.take(rows), counts[rows]
    later = np.flatnonzero(_after_vowel(read) & ~read.dots)
    pairs, numbers = kinds(between(read.words, later - 1, later + 1))
    seen = np.bincount(numbers)
    split = np.bincount(numbers[read.stresses[later] > 0], minlength=len(seen))
    tokens = np.bincount(numbers, counts[read.words.owners[later]])

    def cost(rules: Syllabifier) -> float:
        words = syllable_strings(read, rules.syllabify(read), criterion("three-way"))
        return stress_bits(*distinct(simplified(words, primary_only), counts))

    bits, listed = None, list(pairs)
    for number in np.argsort(-seen, kind="stable")[:_TRIAL_PAIRS].tolist():
        pair, share = listed[number], split[number] / seen[number]
        joined = rules.is_nucleus(pair, read.chart)
        if seen[number] >= _TRIAL_SEEN and joined == (share > _SELDOM):
            other = replace(rules, nuclei={**rules.nuclei, spelled(pair, read.chart): not joined})
            splitting = adaptive_bits(tokens[number] * np.array([[share, 1 - share]]), 0.5)
            bits, trial = bits or cost(rules), cost(other)
            saved = bits - trial + (splitting if joined else -splitting)
            if saved > max(_TRIAL_BITS, _CLEARLY * tokens[number]):
                rules, bits = other, trial
    return rules


def learn_prosody(
    read: Transcriptions,
    counts: Floats,
    weight: Criterion | None = None,
    nuclei: str | Iterable[str] | None = None,
    primary_only: bool = False,
) -> tuple[Prosody, dict[str, float]]:
    """The prosody; and if no `weight` is given, the bits that stress costs under each criterion."""
    rules = learn_syllabifier(read, nuclei)
    if nuclei is None and rules.diphthongs and not rules.dotted:
        rules = _refined(read, counts, rules, primary_only)
    costs = {} if weight else criterion_costs(read, counts, rules, primary_only)
    segments = read.chart.alphabet.decode(np.unique(read.words.labels).tolist())
    return Prosody(
        read.chart, segments, rules, weight or best_criterion(costs), read.marking
    ), costs
