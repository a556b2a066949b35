"""Stress descriptions and the neighborhood learners on acceptors.

The baseline is the same learner on the same words, listed and packed beforehand.
"""

from functools import partial

from phonolearn.fst.counting import count_words, up_to
from phonolearn.fst.results import Cell, ResultTable
from phonolearn.grammars.stress import SYLLABLES, entries, pattern, sample
from phonolearn.learners.stress.neighborhood import forward_backward
from phonolearn.scripts.dev.benchmarks.measure import call_seconds, command_cost

COMMANDS = (
    "converge typology",
    "converge unbounded",
    "analyze piraha",
    "sample piraha --max-syllables 8",
    "sample piraha --max-syllables 9 --words 1000000 --noise 0.05",
    "patterns",
)
LONGEST_LISTED = 8


def main() -> None:
    """Prints CPU seconds."""
    costs = [(line, *command_cost("stress", *line.split(), repeats=3)) for line in COMMANDS]
    print(ResultTable(("stress ...", "seconds", "megabytes"), costs), end="\n\n")

    descriptions = [entry.description for entry in entries() if entry.group == "typology"]
    seconds = call_seconds(lambda: list(map(pattern, descriptions)), 3)
    print(f"Compiling the {len(descriptions)} descriptions: {seconds:.2f} s\n")

    piraha = pattern("piraha")
    rows: list[list[Cell]] = []
    for length in (4, 6, 8, 20, 100):
        words = up_to(piraha.fst, length)
        folded = call_seconds(partial(forward_backward, words, SYLLABLES), 3)
        listed = None
        if length <= LONGEST_LISTED:
            packed = SYLLABLES.pack(sample(piraha, length))
            listed = call_seconds(partial(forward_backward, packed, SYLLABLES), 3)
        count = float(sum(count_words(words, length)))
        rows.append([length, count, folded, listed, listed and listed / folded])
    print(ResultTable(("Pirahã syllables", "words", "as an acceptor", "listed", "ratio"), rows))


if __name__ == "__main__":
    main()
