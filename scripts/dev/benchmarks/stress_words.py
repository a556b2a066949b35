"""`stress learn` as a whole command: a small sample, real word lists, and two million words.

Run with `python -m phonolearn.scripts.dev.benchmarks.stress_words`. The baseline for the long
lists is the forward-backward learner as one would first write it, with dictionaries for its trees.
"""

import gc
import itertools
import json
import random
import subprocess
import tempfile
from collections.abc import Iterable
from concurrent.futures import ProcessPoolExecutor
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


def _shuffle(source: Path, target: Path) -> None:
    lines = source.read_bytes().splitlines(keepends=True)
    random.Random(0).shuffle(lines)
    target.write_bytes(b"".join(lines))


def _baseline_seconds(path: Path) -> float:
    learned: list[stress.StressGrammar] = []
    gc.disable()  # The collector would only slow the baseline down.
    seconds = call_seconds(lambda: learned.append(plain_learner(path)), repeats=2)
    gc.enable()
    if learned[0] != stress.pattern(path.with_suffix(".fst")):
        raise AssertionError("the baseline learned another grammar")
    return seconds


def _long_lists(folder: Path) -> ResultTable:
    lists = [(folder / f"{longest}.txt", "sorted") for longest in (18, 19, 20)]
    sizes = [_write_lhor(path, int(path.stem)) for path, _ in lists]
    with ProcessPoolExecutor(1) as pool:  # A command would count our peak memory as its own.
        pool.submit(_shuffle, lists[-1][0], folder / "shuffled.txt").result()
    lists.append((folder / "shuffled.txt", "shuffled"))
    costs = [  # All before the baseline, for the same reason.
        command_cost("stress", "learn", p, "--learner=fbnl", "-o", p.with_suffix(".fst"), repeats=2)
        for p, _ in lists
    ]
    rows: list[tuple[Cell, ...]] = []
    for (path, order), words, cost in zip(lists, [*sizes, sizes[-1]], costs, strict=True):
        plain = _baseline_seconds(path) if words == sizes[-1] else None
        beside = (round(plain, 1), round(plain / cost.seconds, 1)) if plain else (None, None)
        rows.append((words, order, round(cost.seconds, 2), round(cost.megabytes), *beside))
    return ResultTable(("words", "order", "seconds", "MB", "baseline", "times as fast"), rows)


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
