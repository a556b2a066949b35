"""`Corpus`: the words of a list that a stress learner can use, and `read_corpus` to get them."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from phonolearn.fst.errors import InputError
from phonolearn.fst.strings import Floats, Ints, Strings
from phonolearn.grammars.segments import Chart, choose_chart
from phonolearn.grammars.stress.strings import are_stress_strings, pack_syllables, written
from phonolearn.grammars.stress.transcriptions import Transcriptions, transcribe
from phonolearn.grammars.tables import Source
from phonolearn.learners.stress.samples import WordList, read_entries


@dataclass(frozen=True, eq=False)
class Corpus:
    """Strings of syllables or transcriptions, with their counts and their places in the list."""

    name: str
    words: Strings | Transcriptions
    counts: Floats
    lines: Ints
    texts: Sequence[str] = ()
    """Transcriptions as they were typed."""
    set_aside: dict[str, int] = field(default_factory=dict)
    """How many entries are not here, for each reason."""

    def __len__(self) -> int:
        return len(self.words)

    def take(self, rows: Ints) -> "Corpus":
        """The words with these indices."""
        texts = [self.texts[row] for row in rows.tolist()] if self.texts else ()
        words, counts, lines = self.words.take(rows), self.counts[rows], self.lines[rows]
        return replace(self, words=words, counts=counts, lines=lines, texts=texts)

    def spellings(self) -> Sequence[str]:
        """Transcriptions as they were typed, and strings of syllables in our notation."""
        return list(map(written, self.words)) if isinstance(self.words, Strings) else self.texts

    def split(self, share: float, seed: int) -> tuple["Corpus", "Corpus"]:
        """The words to learn from, and this share of them, drawn at random, to test on."""
        if not 0 < share < 1 or seed < 0:
            raise InputError("hold out a share between 0 and 1, such as 0.2, with a seed from 0")
        size = round(share * len(self))
        if not 0 < size < len(self):
            cause = f"{share:g} of {len(self):,} words leaves none to test, or none to learn from"
            raise InputError(f"{cause}; give more words, or another share", self.name)
        order = np.random.default_rng(seed).permutation(len(self))
        return self.take(np.sort(order[size:])), self.take(np.sort(order[:size]))


def read_corpus(
    source: WordList,
    features: Chart | Source | None = None,
    primary_digit: int | None = None,
    encoding: str = "utf-8",
) -> Corpus:
    """Sets aside the words of frequency 0, and transcriptions without exactly one main stress."""
    entries = read_entries(source, encoding, bulk=features is None)
    name, texts, lines = entries.name, entries.texts, entries.lines[: len(entries.texts)].tolist()
    counts = np.ones(len(entries.lines)) if entries.frequencies is None else entries.frequencies
    reasons = {"frequency 0": counts == 0}
    if entries.bulk is not None or (features is None and are_stress_strings(texts)):
        words = pack_syllables(texts, name, lines, primary_digit)
        if entries.bulk is not None:
            words = Strings.joined([words, entries.bulk])
        corpus = Corpus(name, words, counts, entries.lines)
    else:
        read = transcribe(texts, choose_chart(features, texts, encoding), name, lines)
        if read.chart.kind == "spelling" and not read.main_stresses.any():
            raise InputError("in plain spelling, mark each main stress with an acute: káta", name)
        if not read.main_stresses.any():
            raise InputError(
                "no word has a mark of main stress (WikiPron's lists, for one, leave stress out); "
                "give words with ˈ before the stressed syllable, or ARPAbet with its digits",
                name,
            )
        reasons["no main stress"] = (read.main_stresses == 0) & (counts > 0)
        reasons["several main stresses"] = (read.main_stresses > 1) & (counts > 0)
        corpus = Corpus(name, read, counts, entries.lines, texts)
    if set_aside := {why: int(flags.sum()) for why, flags in reasons.items() if flags.any()}:
        corpus = corpus.take(np.flatnonzero(~np.any(list(reasons.values()), axis=0)))
    if not len(corpus):
        cause = f"every word has {' or '.join(set_aside)}; give words with one main stress each"
        raise InputError(cause, name)
    if (least := corpus.counts.min()) < 1:  # They are rates, and the rarest word was seen once.
        corpus = replace(corpus, counts=corpus.counts / least)
    return replace(corpus, set_aside=set_aside)
