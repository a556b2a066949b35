"""Induced grammars: agreement with speakers, accuracy on held-out words, and time.

Run `python -m phonolearn.scripts.dev.benchmarks.induction [judgements] [heldout] [speed]`.
"""

import random
import sys
import tempfile
from functools import partial
from pathlib import Path
from statistics import fmean

from phonolearn.grammars.sublexical import SublexicalModel
from phonolearn.learners.sublexical.evaluation import cross_validate, evaluate
from phonolearn.learners.sublexical.learn import learn_sublexicons
from phonolearn.learners.sublexical.lexicon import Lexicon, read_lexicon
from phonolearn.scripts.dev.benchmarks.measure import DATA, command_cost

LEXICONS = {
    "english_plural": ("simulations/english_plural/train.txt", "features.txt"),
    "turkish": ("simulations/turkish/training.txt", None),
    "spanish": ("simulations/spanish/spanish_train.txt", "spanish_features.txt"),
    "russian": ("simulations/russian/train.txt", "features.txt"),
    "english_past": ("simulations/english_past/train.txt", "features.txt"),
    "english_verbs": ("lexicons/english_verbs.tsv", None),
    "dutch_verbs": ("lexicons/dutch_verbs.tsv", None),
    "hebrew": ("simulations/hebrew/training.txt", "features.txt"),
}
PEERS = dict(zip(LEXICONS, (0.506, 0.759, 0.507, 0.456, 0.818, 0.514, 0.513), strict=False))
"""The better r of the original Sublexical Learner and the Minimal Generalization Learner."""
JAVA_MGL_SECONDS = 24
"""What Albright and Hayes's program takes to learn the English past."""
WUGS = 100_000


def _files(name: str) -> tuple[Path, Path | None]:
    pairs, chart = LEXICONS[name]
    return DATA / pairs, (DATA / pairs).with_name(chart) if chart else None


def _lexicon(name: str) -> Lexicon:
    return read_lexicon(*_files(name))


def _constraints(model: SublexicalModel) -> int:
    grammars = [model.shared, *(sublexicon.gatekeeper for sublexicon in model.sublexicons)]
    return len({constraint for grammar in grammars for constraint, _ in grammar})


def judgements() -> None:
    """Pearson's r between `rating` and speakers' judgements."""
    print("set\tr\tbest_peer\tratio\tconstraints")
    scores = []
    for name, peer in PEERS.items():
        model = learn_sublexicons(_lexicon(name), fit="judgements")
        scores.append(r := evaluate(model, DATA / "judgements" / f"{name}.tsv")["pearson"])
        print(f"{name}\t{r:.3f}\t{peer}\t{r / peer:.2f}\t{_constraints(model)}", flush=True)
    ours, peers = fmean(scores), fmean(PEERS.values())
    print(f"mean\t{ours:.3f}\t{peers:.3f}\t{ours / peers:.2f}")


def heldout() -> None:
    """Five-fold accuracy, beside that of the same sublexicons with no constraints."""
    print("lexicon\taccuracy\tno_constraints\tratio_of_errors")
    for name in ("turkish", "russian", "english_past", "hebrew"):
        learners = (partial(learn_sublexicons, induce=induce) for induce in (True, False))
        ours, bare = (
            fmean(fold["accuracy"] for fold in cross_validate(_lexicon(name), learn))
            for learn in learners
        )
        print(f"{name}\t{ours:.3f}\t{bare:.3f}\t{(1 - ours) / (1 - bare):.2f}", flush=True)


def _write_wugs(name: str, path: Path) -> None:
    """Each is the start of one base with the end of another."""
    bases, rng = [base.split() for base, _ in _lexicon(name).typed], random.Random(0)
    wugs: dict[str, None] = {}
    while len(wugs) < WUGS:
        wugs[" ".join(rng.choice(bases)[:3] + rng.choice(bases)[-3:])] = None
    path.write_text("\n".join(wugs), encoding="utf-8")


def speed() -> None:
    """CPU seconds and peak memory of whole commands."""
    print("command\tseconds\tmegabytes\tjava_mgl_ratio")

    def report(label: str, *arguments: object, baseline: float = 0) -> None:
        seconds, megabytes = command_cost("sublex", *arguments)
        ratio = f"{seconds / baseline:.2f}" if baseline else ""
        print(f"{label}\t{seconds:.1f}\t{megabytes:.0f}\t{ratio}", flush=True)

    with tempfile.TemporaryDirectory() as folder:
        model, wugs = Path(folder, "model.json"), Path(folder, "wugs.txt")
        for name in LEXICONS:
            pairs, chart = _files(name)
            arguments = [pairs, "-o", model, *(["--features", chart] if chart else [])]
            baseline = JAVA_MGL_SECONDS * (name == "english_past")
            for fit in ("judgements", "lexicon"):
                report(
                    f"learn {name} --fit {fit}",
                    "learn",
                    *arguments,
                    "--fit",
                    fit,
                    baseline=baseline,
                )
            if name in ("english_plural", "turkish", "english_past"):
                _write_wugs(name, wugs)
                report(f"wug {name}, {WUGS:,} words", "wug", model, wugs)


def main() -> None:
    """Runs the parts that are named on the command line, or all of them."""
    parts = {part.__name__: part for part in (judgements, heldout, speed)}
    for name in [name for name in sys.argv[1:] if name in parts] or parts:
        parts[name]()


if __name__ == "__main__":
    main()
