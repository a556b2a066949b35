"""The Minimal Generalization Learner, and factoring: speed and accuracy on the public data."""

import csv
import itertools
import random
from collections.abc import Collection, Sequence
from pathlib import Path

import numpy as np

from phonolearn.fst.results import Cell, ResultTable
from phonolearn.learners import learn_mgl, learn_sublexicons
from phonolearn.learners.sublexical.evaluation import evaluate, score_pairs
from phonolearn.learners.sublexical.lexicon import read_lexicon
from phonolearn.scripts.dev.benchmarks.measure import DATA, command_cost

JAVA_SECONDS = 24.0
"""Of Albright & Hayes's program, on the English past."""
SPLITS = 20
_SUFFIXES = dict(zip("aɯeiouøy", "ɯɯiiuuyy", strict=True))
_SETS = {
    "english_verbs": ("lexicons/english_verbs.tsv", None),
    "dutch_verbs": ("lexicons/dutch_verbs.tsv", None),
    "english_past": ("simulations/english_past/train.txt", "features.txt"),
    "spanish": ("simulations/spanish/spanish_train.txt", "spanish_features.txt"),
}
Kind = tuple[str, str]
Row = tuple[str, str, str]


def with_harmony(path: Path) -> list[tuple[Kind, Row]]:
    """The Turkish lexicon with harmonizing suffixes: each row, after its vowel and stem change."""
    rows = []
    for line in filter(None, path.read_text(encoding="utf-8").splitlines()):
        base, form, weight = line.split("\t")[:3]
        before, stem = base.split(), form.split()[:-1]
        vowel = [_SUFFIXES[symbol[0]] for symbol in before if symbol[0] in _SUFFIXES][-1]
        change = "faithful" if stem == before else "deletion" if stem == before[:-1] else "voicing"
        rows.append(((vowel, change), (base, " ".join([*stem, vowel]), weight)))
    return rows


def withholding(
    rows: Sequence[tuple[Kind, Row]], kinds: Collection[Kind]
) -> tuple[list[Row], list[Row]]:
    """The rows of other kinds, and the rows of these."""
    return [r for kind, r in rows if kind not in kinds], [r for kind, r in rows if kind in kinds]


def _side_by_side() -> ResultTable:
    rows: list[tuple[Cell, ...]] = []
    for name, (training, chart) in _SETS.items():
        pairs, judged = DATA / training, DATA / "judgements" / f"{name}.tsv"
        features = pairs.with_name(chart) if chart else None
        lexicon = read_lexicon(pairs, features)
        ours = evaluate(learn_mgl(lexicon), judged)
        sublexical = evaluate(learn_sublexicons(lexicon, fit="judgements"), judged)
        with judged.open(encoding="utf-8") as file:
            table = csv.DictReader(file, delimiter="\t")
            published = {f"{row['base']} ~ {row['derivative']}": float(row["mgl"]) for row in table}
        columns = [ours.items.column(column) for column in ("rating", "probability", "human")]
        theirs = [published[str(item)] for item in ours.items.column("item")]
        agreement = np.corrcoef(np.array([theirs, *columns], dtype=float))[0, 1:]
        scores = [e[f] for e in (ours, sublexical) for f in ("pearson", "pearson_probability")]
        seconds = command_cost(
            "mgl", pairs, judged, *["--features", features] * bool(chart)
        ).seconds
        rows.append((name, *np.round([*agreement, *scores, seconds], 3).tolist()))
        if name == "english_past":
            print(f"The English past: {JAVA_SECONDS / seconds:.0f} times as fast as the Java MGL")
    names = ("published~rating", "published~p", "published~human", "mgl", "mgl_p")
    return ResultTable(("set", *names, "sublexical", "sublexical_p", "mgl_seconds"), rows)


def _withheld(seed: int) -> ResultTable:
    rows, table = with_harmony(DATA / "simulations/turkish/training.txt"), []
    triples = itertools.combinations(sorted({kind for kind, _ in rows}), 3)
    # If all three have the same vowel, no training word has that suffix.
    possible = [kinds for kinds in triples if len({vowel for vowel, _ in kinds}) > 1]
    for kinds in random.Random(seed).sample(possible, SPLITS):
        training, held = withholding(rows, kinds)
        model = learn_sublexicons(lexicon := read_lexicon(training))
        scores = score_pairs(model, read_lexicon(held, model.chart))
        kept = score_pairs(model, lexicon)["accuracy"]
        table.append((", ".join(map(" ".join, kinds)), scores["words"], scores["accuracy"], kept))
    means = np.mean([row[2:] for row in table], axis=0).tolist()
    columns = ("withheld", "words", "accuracy", "training_accuracy")
    return ResultTable(columns, [*table, ("mean", None, *means)])


def main() -> None:
    """Prints correlations with speakers and with the published MGL, and withheld accuracy."""
    print(_side_by_side(), _withheld(0), _withheld(1), sep="\n\n")


if __name__ == "__main__":
    main()
