"""`sublex run` on the original Sublexical Learner's folders, against that program's CPU time."""

import random
import tempfile
from pathlib import Path

from phonolearn.fst.results import ResultTable
from phonolearn.grammars.tables import read_table
from phonolearn.scripts.dev.benchmarks.measure import DATA, command_cost


def against_the_original() -> ResultTable:
    """The baseline is the published table of the original's times."""
    rows = []
    for _, (folder, config, pairs, seconds, _) in read_table(DATA / "original/timings.tsv").rows[
        1:
    ]:
        cost = command_cost("sublex", "run", DATA / "simulations" / folder / config, repeats=3)
        figures = (
            round(cost.seconds, 2),
            round(float(seconds) / cost.seconds),
            round(cost.megabytes),
        )
        rows.append((f"{folder}/{config}", pairs, seconds, *figures))
    return ResultTable(("simulation", "pairs", "original_s", "ours_s", "times_as_fast", "MB"), rows)


def scaling() -> ResultTable:
    """The English plural, with new syllables before each pair so that all are distinct."""
    folder, rng = DATA / "simulations" / "english_plural", random.Random(0)
    pairs = [row.cells for row in read_table(folder / "train.txt").rows]
    onsets, vowels = ["P", "T", "K", "B", "D", "M", "N", "S"], ["AH0", "IY0", "OW0", "IH0", "AA2"]
    syllables = [f"{onset} {vowel} " for onset in onsets for vowel in vowels]
    costs = {}
    with tempfile.TemporaryDirectory() as scratch:
        for times in (1, 10):
            path = Path(scratch, "pairs.tsv")
            with path.open("w", encoding="utf-8") as file:
                for base, derivative, *weight in pairs:
                    for start in ["", *rng.sample(syllables, times - 1)]:
                        print(start + base, start + derivative, *weight, sep="\t", file=file)
            costs[times * len(pairs)] = command_cost(
                *("sublex", "learn", path, "--fit", "original", "--min-size", 10 * times),
                *(
                    "--features",
                    folder / "features.txt",
                    "--constraints",
                    folder / "constraints.txt",
                ),
                repeats=2,
            )
    rows = [
        (size, round(seconds, 2), round(seconds / costs[len(pairs)].seconds, 1), round(megabytes))
        for size, (seconds, megabytes) in costs.items()
    ]
    return ResultTable(("pairs", "seconds", "ratio", "MB"), rows)


def main() -> None:
    """Prints both tables."""
    print(against_the_original(), scaling(), sep="\n\n")


if __name__ == "__main__":
    main()
