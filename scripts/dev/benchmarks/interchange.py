"""Machine files, `fst apply` and `sublex export`.

The baselines are pynini's own calls, which check nothing and match labels by number.
"""

import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import pynini
from pynini.lib import rewrite

from phonolearn import fst
from phonolearn.fst.building import arc_count
from phonolearn.fst.results import Cell, ResultTable
from phonolearn.grammars.tables import read_table
from phonolearn.learners.sublexical.learn import learn_sublexicons
from phonolearn.learners.sublexical.lexicon import read_lexicon
from phonolearn.scripts.dev.benchmarks.measure import DATA, call_seconds, command_cost

FOLDER = DATA / "simulations"
MODELS = {
    "English plural": ("english_plural/train.txt", "english_plural/features.txt"),
    "English past": ("english_past/train.txt", "english_past/features.txt"),
    "Turkish": ("turkish/training.txt", None),
}


def exports(folder: Path) -> ResultTable:
    """Induced models: their size, the command's cost, and the gap to `sublex wug`."""
    rows: list[list[Cell]] = []
    for name, (pairs, features) in MODELS.items():
        model = learn_sublexicons(
            read_lexicon(FOLDER / pairs, FOLDER / features if features else None)
        )
        model.save(saved := folder / "model.json")
        cost = command_cost("sublex", "export", saved, "-o", folder / "model.fst", repeats=3)
        machine = fst.read_machine(folder / "model.fst")
        words = [row.cells[0] for row in read_table(FOLDER / pairs).rows[:1000]]
        wanted = {(r["base"], r["derivative"]): r["probability"] for r in model.wug(words)}
        found = fst.apply(machine, {str(base) for base, _ in wanted}, limit=1000)
        gap = max(abs(float(p or 0) - float(wanted[a, b] or 0)) for a, b, _, p in found.rows)
        rows.append([name, machine.num_states(), arc_count(machine), cost.seconds, gap])
    return ResultTable(("model", "states", "arcs", "export seconds", "largest gap"), rows)


def calls(folder: Path) -> ResultTable:
    """A lexicon of English plurals and a devoicing rule, in bytes."""
    pairs = [row.cells[:2] for row in read_table(FOLDER / MODELS["English plural"][0]).rows]
    words = [base for base, _ in pairs]
    lexicon = pynini.string_map(pairs)
    sigma = pynini.union(*map(chr, range(ord(" "), ord("Z") + 1))).closure()
    rule = pynini.cdrewrite(pynini.cross("Z", "S"), "", "[EOS]", sigma).optimize()
    tabled = fst.with_symbols(lexicon)
    lexicon = fst.to_tokens(tabled, "byte")
    fst.write_machine(tabled, binary := folder / "lexicon.fst")
    fst.write_machine(tabled, text := folder / "lexicon.att")
    jobs: dict[str, tuple[Callable[[], object], Callable[[], object]]] = {
        f"read {arc_count(tabled):,} arcs, binary": (
            partial(fst.read_machine, binary),
            partial(pynini.Fst.read, str(binary)),
        ),
        "read them as AT&T text": (
            partial(fst.read_machine, text),
            partial(pynini.Fst.read, str(binary)),
        ),
        "compose symbols with a byte rule": (
            partial(fst.compose, tabled, rule),
            partial(pynini.compose, lexicon, rule),
        ),
        f"apply the rule to {len(words):,} words": (
            partial(fst.apply, rule, words),
            lambda: [rewrite.rewrites(word, rule) for word in words],
        ),
    }
    timed = {name: [call_seconds(call, 3) for call in both] for name, both in jobs.items()}
    rows = [(name, ours, theirs, ours / theirs) for name, (ours, theirs) in timed.items()]
    return ResultTable(("call", "seconds", "pynini", "ratio"), rows)


def main() -> None:
    """Prints CPU seconds."""
    with tempfile.TemporaryDirectory() as folder:
        print(calls(Path(folder)), end="\n\n", flush=True)
        print(exports(Path(folder)))


if __name__ == "__main__":
    main()
