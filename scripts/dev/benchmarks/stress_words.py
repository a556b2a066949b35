"""`stress learn` as a whole command: a small sample, real word lists, and two million words.

Run with `python -m phonolearn.scripts.dev.benchmarks.stress_words`. The baseline for the long
lists is the forward-backward learner as one would first write it, with dictionaries for its trees.
"""

import gc
import itertools
import json
import subprocess
import tempfile
from collections.abc import Iterable
from pathlib import Path

import pynini

from phonolearn.fst.results import Cell, ResultTable
from phonolearn.grammars import stress
from phonolearn.scripts.dev.benchmarks.measure import DATA, PHONOLEARN, call_seconds, command_cost


def _merged_trie(words: Iterable[list[str]]) -> pynini.Fst:
    """The prefix tree, with the states of each neighborhood merged."""
    children: list[dict[str, int]] = [{}]
    incoming, finals = [""], set()
    for word in words:
        state = 0
        for symbol in word:
            if (child := children[state].get(symbol)) is None:
                child = children[state][symbol] = len(children)
                children.append({})
                incoming.append(symbol)
            state = child
        finals.add(state)
    names: dict[object, int] = {}
    blocks = [
        names.setdefault((incoming[state], frozenset(out), state in finals), len(names))
        for state, out in enumerate(children)
    ]
    arcs = {(blocks[s], a, blocks[t]) for s, out in enumerate(children) for a, t in out.items()}
    fst = pynini.Fst()
    fst.add_states(len(names))
    for source, symbol, target in arcs:
        label = stress.SYLLABLES.label(symbol)
        fst.add_arc(source, pynini.Arc(label, label, 0, target))
    for block in {blocks[state] for state in finals}:
        fst.set_final(block)
    return fst.set_start(0)


def plain_learner(path: Path) -> stress.StressGrammar:
    """The baseline. It holds one tree at a time, and no list of the words."""
    with path.open() as first, path.open() as second:
        forward = _merged_trie(line.split() for line in first)
        backward = pynini.reverse(_merged_trie(line.split()[::-1] for line in second))
    return stress.StressGrammar(stress.SYLLABLES.attach(pynini.intersect(forward, backward)))


def _write_lhor(path: Path, longest: int) -> int:
    """All the words of the paper's pattern up to a length: main stress on the first H, or last."""
    with path.open("w") as file:
        for length in range(1, longest + 1):
            shapes = map(" ".join, itertools.product("LH", repeat=length))
            file.writelines(f"{s.replace('H', 'H' + chr(39), 1)}\n" for s in shapes if "H" in s)
            file.write(" ".join("L" * length) + "'\n")
    return int(2 ** (longest + 1) - 2)


def _long_lists(folder: Path) -> ResultTable:
    rows: list[tuple[Cell, ...]] = []
    options = ("--learner", "fbnl", "-o", folder / "g.fst")
    for longest in (18, 19, 20):
        words = _write_lhor(path := folder / "long.txt", longest)
        cost = command_cost("stress", "learn", path, *options, repeats=3)
        rows.append((words, round(cost.seconds, 2), round(cost.megabytes), None, None))
    learned: list[stress.StressGrammar] = []
    gc.disable()  # The collector would only slow the baseline down.
    baseline = call_seconds(lambda: learned.append(plain_learner(path)), repeats=3)
    gc.enable()
    if learned[0] != stress.pattern(folder / "g.fst"):
        raise AssertionError("the baseline learned another grammar")
    rows[-1] = (*rows[-1][:3], round(baseline, 1), round(baseline / cost.seconds, 1))
    return ResultTable(("words", "seconds", "MB", "baseline seconds", "times as fast"), rows)


def _commands(folder: Path) -> ResultTable:
    lhor, lists = stress.pattern("lhor"), DATA / "stress" / "wordlists"
    for name, words in (
        ("30-words", stress.sample(lhor, 4)),
        ("3000-tokens", stress.sample(lhor, 9, 3000, noise=0.05)),
    ):
        (folder / name).write_text("".join(" ".join(word) + "\n" for word in words))
    runs: list[tuple[Path, str]] = [
        (folder / "30-words", "--learner fbnl"),
        (folder / "30-words", ""),
        (folder / "3000-tokens", ""),
        (lists / "finnish.txt", "--primary-only"),
        (lists / "finnish.txt", ""),
        *((lists / "cmudict.dict", f"--primary-only --holdout 0.2 --seed {s}") for s in range(3)),
        (lists / "cmudict.dict", ""),
    ]
    rows: list[tuple[Cell, ...]] = []
    for path, options in runs:
        if path.exists():
            arguments = ["stress", "learn", str(path), *options.split()]
            cost = command_cost(*arguments, repeats=3 if path.parent == folder else 1)
            run = subprocess.run(
                [PHONOLEARN, *arguments, "--json"], capture_output=True, check=True
            )
            found = map(json.loads(run.stdout).get, ("states", "weight", "heldout_accuracy"))
            rows.append((path.name, options, round(cost.seconds, 2), round(cost.megabytes), *found))
    return ResultTable(("list", "options", "seconds", "MB", "states", "weight", "held out"), rows)


def main() -> None:
    """Prints both tables. Times are CPU seconds."""
    with tempfile.TemporaryDirectory() as folder:
        print(_commands(Path(folder)), end="\n\n")
        print(_long_lists(Path(folder)))


if __name__ == "__main__":
    main()
