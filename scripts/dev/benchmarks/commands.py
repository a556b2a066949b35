"""Every command and its library call, at a small size, a usual one, and ten times that.

The baseline is the same path at the usual size: `growth` is what ten times the input costs.
Name some commands to time only those: `scripts/dev/benchmark commands "sublex wug"`.
"""

import contextlib
import itertools
import logging
import random
import shlex
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from phonolearn import fst
from phonolearn.fst.results import Cell, ResultTable
from phonolearn.grammars import ot, stress
from phonolearn.grammars.sublexical import load
from phonolearn.learners import learn_mgl, learn_stress, learn_sublexicons
from phonolearn.learners import ot as ot_learners
from phonolearn.learners.stress.analysis import analyze
from phonolearn.learners.stress.convergence import convergence_table
from phonolearn.learners.stress.evaluation import assign_words, check_words
from phonolearn.learners.sublexical.evaluation import evaluate
from phonolearn.learners.sublexical.simulation import run_simulation
from phonolearn.scripts.dev.benchmarks.measure import DATA, call_seconds, command_cost
from phonolearn.scripts.experiments import run_experiment

Case = tuple[str, int, Callable[[], object]]
"""A command line, the size of its input, and the library call that does the same."""

SCALES = (0.03, 1, 10)
RANKING = "WSP >> Iamb >> AllFtR >> HdL"


def _write(name: str, lines: Iterable[str]) -> None:
    Path(name).write_text("".join(f"{line}\n" for line in lines), "utf-8")


def _some(name: str, count: int) -> list[str]:
    lines = (DATA / name).read_text("utf-8").splitlines()
    return random.Random(0).sample(lines, count)


def _stress(scale: float) -> Iterator[Case]:
    words, patterns = round(3000 * scale), max(round(10 * scale), 1)
    latin = stress.pattern("typology/latin-classical")
    _write("words.txt", map(" ".join, stress.sample(latin, 9, words)))
    _write("cmu.dict", _some("stress/wordlists/cmudict.dict", words))
    latin.save("latin.att")
    line = f"stress sample latin.att --max-syllables 9 --words {words}"
    yield line, words, lambda: stress.sample(latin, 9, words)
    yield "stress learn words.txt", words, lambda: learn_stress("words.txt")
    yield "stress learn words.txt --learner fbnl", words, lambda: learn_stress("words.txt", "fbnl")
    yield "stress learn cmu.dict", words, lambda: learn_stress("cmu.dict")
    yield "stress check latin.att words.txt", words, lambda: check_words(latin, "words.txt")
    yield "stress assign latin.att words.txt", words, lambda: assign_words(latin, "words.txt")
    names = [entry.name for entry in stress.entries() if entry.group == "typology"][:patterns]
    yield f"stress converge {' '.join(names)}", patterns, lambda: convergence_table(names)
    name = {SCALES[0]: "lhor", 1: "typology/sindhi"}.get(scale, "typology/piraha")
    states = stress.pattern(name).states
    yield f"stress analyze {name}", states, lambda: analyze(name)
    yield f"stress compare {name} {name}", states, lambda: stress.pattern(name).witness(latin)
    yield f"stress export {name} -o out.fst", states, lambda: stress.pattern(name).save("out.fst")


def _sublexical(scale: float) -> Iterator[Case]:
    pairs = round(700 * scale)
    _write("pairs.tsv", _some("lexicons/dutch_verbs.tsv", pairs))
    _write("cells.tsv", _some("unimorph/hungarian-train-high.tsv", pairs))
    _write("constraints.txt", ["[-voice] ə$", "[+voice] ə$", "[+long] [-syllabic] ə$"])
    files = '"training": "pairs.tsv", "testing": "pairs.tsv", "constraints": "constraints.txt"'
    _write("conf.txt", ['{"files": {', files, "}}"])
    model = learn_sublexicons("pairs.tsv")
    model.save("model.json")
    yield "sublex learn pairs.tsv", pairs, lambda: learn_sublexicons("pairs.tsv")
    yield "sublex learn cells.tsv", pairs, lambda: learn_sublexicons("cells.tsv")
    yield "sublex show model.json", pairs, lambda: str(load("model.json"))
    yield "sublex wug model.json pairs.tsv", pairs, lambda: model.wug("pairs.tsv")
    yield "sublex evaluate model.json pairs.tsv", pairs, lambda: evaluate(model, "pairs.tsv")
    yield "sublex run conf.txt", pairs, lambda: run_simulation("conf.txt").predictions
    yield "sublex export model.json -o model.far", pairs, model.to_cascade
    yield "mgl pairs.tsv pairs.tsv", pairs, lambda: learn_mgl("pairs.tsv").wug("pairs.tsv")


def _optimality(scale: float) -> Iterator[Case]:
    syllables, words = max(round(8 * scale), 2), round(100 * scale)
    word, system = " ".join(itertools.islice(itertools.cycle("LLH"), syllables)), "bakovic"
    yield (
        f'ot eval {system} "{word}" --ranking "{RANKING}"',
        syllables,
        lambda: ot.system(system).ranked(RANKING).evaluate(word),
    )
    yield f'ot contenders walker "{word}"', syllables, lambda: ot.system("walker").contenders(word)
    consonants = (c + mark for mark in ("", "ʲ", "ʷ", "ː", "ˤ") for c in "pbtdkɡfvszʃʒxɣmnlrqɢ")
    segments = ["a", *itertools.islice(consonants, max(round(10 * scale), 3) - 1)]
    yield (
        f'ot compile devoicing --segments "{" ".join(segments)}" -o out.fst',
        len(segments),
        lambda: ot.system("devoicing", segments).ranked().compile(),
    )
    length = {SCALES[0]: 2, 1: 5}.get(scale, 8)
    yield (
        f"ot typology walker --max-length {length}",
        2 ** (length + 1) - 2,
        lambda: ot.system("walker").typology(max_length=length),
    )
    sample = stress.sample(stress.pattern("lhor"), 9, words)
    _write("mappings.tsv", (f"{' '.join(s[0] for s in w)}\t{' '.join(w)}" for w in sample))
    yield "ot rank walker mappings.tsv", words, lambda: ot_learners.rank("walker", "mappings.tsv")
    yield "ot fit walker mappings.tsv", words, lambda: ot_learners.fit("walker", "mappings.tsv")


def _machines(scale: float) -> Iterator[Case]:
    def tree(count: int) -> fst.Automaton:
        words = stress.sample(stress.pattern("typology/sindhi"), 9, count)
        return fst.prefix_tree(stress.SYLLABLES.pack(words), stress.SYLLABLES)

    large, small = tree(round(3000 * scale)).to_fst(), tree(max(round(6 * scale), 1)).to_fst()
    fst.write_machine(large, "large.att")
    fst.write_machine(small, "small.att")
    words, states = Path("words.txt").read_text("utf-8").splitlines(), large.num_states()
    yield (
        "fst convert large.att -o out.fst",
        states,
        lambda: fst.write_machine(fst.read_machine("large.att"), "out.fst"),
    )
    yield "fst compose large.att large.att -o out.fst", states, lambda: fst.compose(large, large)
    yield "fst draw small.att -o out.svg", small.num_states(), lambda: fst.to_svg(small)
    latin = fst.read_machine("latin.att")
    yield "fst apply latin.att words.txt", len(words), lambda: fst.apply(latin, words)


def _experiments(scale: float) -> Iterator[Case]:
    cells = max(round(30 * scale), 1)
    grid = ['patterns = ["lhor"]', 'learners = ["fbnl"]', "sizes = [100]", f"seeds = {cells}"]
    _write("spec.toml", ['kind = "curve"', *grid])
    yield (
        "experiment spec.toml --jobs 1 --out out",
        cells,
        lambda: run_experiment("spec.toml", jobs=1),
    )


def main(names: Iterable[str] = ()) -> None:
    """Prints each command's CPU seconds at the three sizes, and its peak memory at the last."""
    logging.getLogger("phonolearn").disabled = True
    wanted = tuple(names) or ("",)
    figures: dict[tuple[str, int], list[tuple[int, float, float, float]]] = {}
    titles = {}
    for scale in SCALES:
        with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
            for group in (_stress, _sublexical, _optimality, _machines, _experiments):
                for index, (line, size, call) in enumerate(group(scale)):
                    if line.startswith(wanted):
                        words = shlex.split(line)
                        titles[key := (group.__name__, index)] = " ".join(words[:2])
                        titles[key] += f" {' '.join(words[2:])}" * (words[1] == "learn")
                        seconds, megabytes = command_cost(*words)
                        library = call_seconds(call, repeats=2 if scale < 10 else 1)
                        figures.setdefault(key, []).append((size, seconds, library, megabytes))
    rows: list[tuple[Cell, ...]] = []
    for key, runs in figures.items():
        sizes, command, library_, memory = zip(*runs, strict=True)
        growth = f"{library_[2] / library_[1]:.1f} for {sizes[2] / sizes[1]:.1f}"
        times = (" / ".join(f"{s:.2f}" for s in column) for column in (command, library_))
        rows.append((titles[key], " / ".join(map(str, sizes)), *times, growth, round(memory[2])))
    for line in ("--help", "stress patterns", "demo"):
        cost = command_cost(*line.split(), repeats=3)
        rows.append((line, None, f"{cost.seconds:.2f}", None, None, round(cost.megabytes)))
    print(ResultTable(("command", "sizes", "command_s", "library_s", "growth", "MB"), rows))


if __name__ == "__main__":
    main(sys.argv[1:])
