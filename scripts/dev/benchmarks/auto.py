"""How many of the 109 attested stress patterns `auto` identifies, beside the paper's learner.

    python -m phonolearn.scripts.dev.benchmarks.auto [--seeds 101 102 103] [--only 100 complete]

Tokens are drawn by `stress.sample`. Each pattern is also learned in mirror image, from other
draws. A complete sample has every word of up to 12 syllables, or as long as keeps it within
40,000 words.
"""

import argparse
import time
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

import numpy as np
import pynini

from phonolearn.fst.alphabet import Word
from phonolearn.fst.counting import count_words
from phonolearn.grammars.stress import SYLLABLES, StressGrammar, entries, sample
from phonolearn.learners.stress.auto import learn_auto
from phonolearn.learners.stress.neighborhood import forward_backward

CONDITIONS = {
    "30": (30, 0.0),
    "100": (100, 0.0),
    "300": (300, 0.0),
    "3000": (3000, 0.0),
    "300-noisy": (300, 0.05),
    "3000-noisy": (3000, 0.05),
    "complete": (None, 0.0),
}
LONGEST, MOST_WORDS = 12, 40_000


class Trial(NamedTuple):
    """One pattern, learned from one sample."""

    name: str
    auto: bool
    fbnl: bool
    support: str
    seconds: float


def draw(grammar: StressGrammar, condition: str, seed: int) -> list[Word]:
    """A sample of the pattern."""
    tokens, noise = CONDITIONS[condition]
    if tokens:
        return sample(grammar, words=tokens, noise=noise, seed=seed)
    sizes = accumulate(count_words(grammar.fst, LONGEST)[1:])
    return sample(grammar, sum(size <= MOST_WORDS for size in sizes))


def trials(condition: str, seed: int, mirrored: bool) -> Iterator[Trial]:
    """Learns each pattern once. The paper's learner is not run on noise, which it cannot take."""
    for number, entry in enumerate(e for e in entries() if e.group == "typology"):
        grammar = StressGrammar(pynini.reverse(entry.grammar.fst)) if mirrored else entry.grammar
        tally = Counter(draw(grammar, condition, seed * 1000 + number * 2 + mirrored))
        words, counts = SYLLABLES.pack(tally), np.array(list(tally.values()), dtype=float)
        start = time.process_time()
        result = learn_auto(words, counts)
        seconds = time.process_time() - start
        auto = StressGrammar(result.acceptor) == grammar
        fbnl = not CONDITIONS[condition][1] and (
            StressGrammar(forward_backward(words, SYLLABLES)) == grammar
        )
        name = entry.name.removeprefix("typology/")
        yield Trial(name, auto, fbnl, result.support, seconds)


def report(condition: str, seeds: list[int], mirrored: bool) -> str:
    """One row of the table."""
    seeds = seeds if CONDITIONS[condition][0] else seeds[:1]
    runs = [list(trials(condition, seed, mirrored)) for seed in seeds]
    pooled = [trial for run in runs for trial in run]
    auto, fbnl = sum(t.auto for t in pooled), sum(t.fbnl for t in pooled)
    verdicts = Counter(trial.support for trial in pooled)
    right = Counter(trial.support for trial in pooled if trial.auto)
    seconds = [trial.seconds for trial in pooled]
    cells = [
        condition + " mirrored" * mirrored,
        f"{auto / len(seeds):.1f}",
        " ".join(str(sum(trial.auto for trial in run)) for run in runs),
        f"{fbnl / len(seeds):.1f}\t{auto / fbnl:.2f}" if fbnl else "-\t-",
        f"{np.mean(seconds):.2f}\t{max(seconds):.2f}",
        *(f"{right[word]}/{verdicts[word]}" for word in ("strong", "moderate", "weak")),
        " ".join(
            f"{n}:{k}" for n, k in Counter(t.name for t in pooled if not t.auto).most_common(12)
        ),
    ]
    return "\t".join(cells)


def main() -> None:
    """Prints a row for each condition."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, nargs="+", default=[101, 102, 103])
    parser.add_argument("--only", nargs="+", choices=CONDITIONS, default=list(CONDITIONS))
    options = parser.parse_args()
    print("sample\tauto\tby seed\tfbnl\tratio\tmean s\tmost s\tstrong\tmoderate\tweak\tmissed")
    for condition in options.only:
        for mirrored in (False, True):
            print(report(condition, options.seeds, mirrored), flush=True)


if __name__ == "__main__":
    main()
