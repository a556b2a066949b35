"""Finite-state OT: whole commands against their targets, and evaluation against brute force.

Run it with `python -m phonolearn.scripts.dev.benchmarks.ot`.
"""

import itertools
import tempfile
from functools import partial
from pathlib import Path

from phonolearn.fst.results import Cell, ResultTable
from phonolearn.grammars import ot, stress
from phonolearn.scripts.dev.benchmarks.measure import call_seconds, command_cost

SEGMENTS = " ".join(
    [letter + mark for mark in ("", "ʷ", "ː", "ʰ") for letter in "pbtdʈɖcɟkɡqɢfvθðszʃʒ"]
    + list("aeiouəɛɔyømnŋɲlrjwɾʎ")
)
"""100 of them."""
RANKING = "Clash >> Lapse >> A1L >> A2R"


def commands(output: Path) -> ResultTable:
    """Each command's CPU seconds, start-up included, and its share of the target."""
    lhor = ("--range", "-o", output, "--ranking")
    words = output.with_name("words.txt")
    words.write_text("\n".join(map(" ".join, stress.sample(stress.pattern("lhor"), 9))))
    jobs: list[tuple[str, tuple[object, ...], float | None]] = [
        ("start-up (`ot systems`)", ("systems",), None),
        ("compile LHOR, walker", ("compile", "walker", *lhor, "LightR >> PkL"), 0.5),
        ("compile LHOR, bakovic", ("compile", "bakovic", *lhor, "WSP>>Iamb>>AllFtR>>HdL"), 0.5),
        ("Gordon's typology", ("typology", "gordon", "--max-length", 8), 2),
        (
            "devoicing, 100 segments",
            ("compile", "devoicing", "--segments", SEGMENTS, "-o", output),
            2,
        ),
        ("refuse majority rules", ("compile", "majority", "-o", output), 2),
        ("bakovic's typology", ("typology", "bakovic"), None),
        ("rank LHOR, walker", ("rank", "walker", "lhor"), None),
        ("rank LHOR, bakovic", ("rank", "bakovic", "lhor"), None),
        ("rank 1,022 LHOR words, bakovic", ("rank", "bakovic", words), None),
        ("refuse 2,000 vowels", ("compile", "majority", "--max-length", 2000, "-o", output), None),
    ]
    rows: list[tuple[Cell, ...]] = []
    for name, arguments, target in jobs:
        cost = command_cost("ot", *arguments, repeats=3, status=2 * name.startswith("refuse"))
        share = round(cost.seconds / target, 2) if target else None
        rows.append((name, round(cost.seconds, 2), round(cost.megabytes), target, share))
    return ResultTable(("command", "seconds", "MB", "target", "of target"), rows)


def brute_force(length: int) -> tuple[int, ...]:
    """The winner of `RANKING`, by scoring every stress grid in plain Python."""

    def violations(grid: tuple[int, ...]) -> tuple[int, ...]:
        pairs = list(itertools.pairwise(grid))
        return (
            pairs.count((1, 1)),
            pairs.count((0, 0)),
            sum(itertools.compress(range(length), grid)),
        )

    return min(filter(any, itertools.product((0, 1), repeat=length)), key=violations)


def evaluation() -> ResultTable:
    """Milliseconds for one word of Gordon's system."""
    grammar = ot.system("gordon").ranked(RANKING)
    rows: list[tuple[Cell, ...]] = []
    for length in (8, 16, 100, 1000):
        ours = 1e3 * call_seconds(partial(grammar.apply, "L" * length), 3)
        plain = 1e3 * call_seconds(partial(brute_force, length)) if length <= 16 else None
        rows.append(
            (length, round(ours, 1), plain and round(plain, 1), plain and round(plain / ours, 1))
        )
    return ResultTable(("syllables", "ms", "brute force, ms", "times faster"), rows)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        print(commands(Path(folder) / "machine.att"), evaluation(), sep="\n\n")
    gordon = ot.system("gordon")
    grammars = [gordon.ranked(str(language.rankings[0])) for language in gordon.typology()]
    seconds = call_seconds(lambda: [grammar.compile() for grammar in grammars])
    print(f"\nCompiling all {len(grammars)} of Gordon's grammars: {seconds:.2f} s")


if __name__ == "__main__":
    main()
