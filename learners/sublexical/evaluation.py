"""Scoring a model that inflects words.

- `evaluate`: on a file of held-out pairs, or of human judgements.
- `score_pairs`, `cross_validate`: how often the likeliest derivative is attested.
- `score_judgements`: how well the model's ratings correlate with speakers'.
"""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, Protocol

import numpy as np

from phonolearn.fst.errors import InputError, remark
from phonolearn.fst.results import Cell, ResultTable
from phonolearn.fst.strings import Floats, Strings
from phonolearn.grammars.headings import heading_words, word_columns
from phonolearn.grammars.numerals import MISSING, is_number, parse_column
from phonolearn.grammars.paradigms import ParadigmModel, inapplicable
from phonolearn.grammars.segments import Chart
from phonolearn.grammars.sublexical.wugs import Predictions
from phonolearn.grammars.tables import Source, Table, read_table
from phonolearn.learners.sublexical.lexicon import (
    PAIR_COLUMNS,
    Lexicon,
    lexicon_of,
    segment_pairs,
)

_HUMAN = (
    *("rating", "ratings", "mean rating", "judgement", "judgment", "response", "acceptability"),
    *("score", "mean"),
)
_RESAMPLES = 1000


class Inflector(Protocol):
    """What evaluation asks of a model."""

    @property
    def chart(self) -> Chart: ...

    def predict(self, bases: Strings, chart: Chart) -> Predictions: ...


@dataclass(frozen=True, repr=False)
class Evaluation:
    """`scores` has the figures, its first row for all the data; `items` has what they come from."""

    scores: ResultTable
    items: ResultTable

    def __getitem__(self, name: str) -> Any:
        """One figure for all the data, such as "accuracy" or "pearson"."""
        return self.scores.column(name)[0]

    def summary(self) -> dict[str, Any]:
        """What `--json` prints."""
        whole, *classes = self.scores
        return {**whole, "classes": classes} if classes else whole

    def __repr__(self) -> str:
        return repr(self.scores)

    def _repr_html_(self) -> str:
        return self.scores._repr_html_()


def _predict(model: Inflector, lexicon: Lexicon) -> tuple[Predictions, list[int]]:
    """The predictions for the distinct bases, and which of them each pair is; -1 if none."""
    predictions = model.predict(lexicon.distinct_bases, lexicon.chart)
    keys = zip(predictions.base.tolist(), predictions.forms, strict=True)
    rows = {key: row for row, key in enumerate(keys)}
    pairs = zip(lexicon.base_numbers.tolist(), lexicon.derivatives, strict=True)
    return predictions, [rows.get(pair, -1) for pair in pairs]


def score_pairs(model: Inflector, lexicon: Lexicon) -> Evaluation:
    """`accuracy` is the share of bases whose likeliest derivative is one of their attested ones.

    `coverage` is the share for which any derivative is attested, and `probability` the mean
    probability of the attested ones together. A pair with weight 0 is not attested.
    """
    lexicon = lexicon.take(np.flatnonzero(lexicon.weights))
    predictions, found = _predict(model, lexicon)
    tops = np.flatnonzero(np.diff(predictions.base, prepend=-1))
    best = dict(zip(predictions.base[tops].tolist(), tops.tolist(), strict=True))
    forms = map(predictions.chart.alphabet.decode, predictions.forms.take(tops))
    guesses = dict(zip(best, forms, strict=True))
    pairs_of: dict[int, list[int]] = defaultdict(list)
    for pair, base in enumerate(lexicon.base_numbers.tolist()):
        pairs_of[base].append(pair)
    items, outcomes = [], []
    for base, pairs in pairs_of.items():
        rows = [found[pair] for pair in pairs if found[pair] >= 0]
        correct, chance = best.get(base) in rows, float(predictions.probability[rows].sum())
        attested = [lexicon.typed[pair][1] for pair in pairs]
        spaced = " " in attested[0] and lexicon.chart.kind != "spelling"
        guess = (" " * spaced).join(guesses.get(base, ()))
        word = lexicon.typed[pairs[0]][0]
        items.append((word, "; ".join(attested), guess, "yes" if correct else "no", chance))
        outcomes.append((correct, bool(rows), chance))
    means = np.mean(outcomes, axis=0).tolist()
    return Evaluation(
        ResultTable(("words", "accuracy", "coverage", "probability"), [(len(items), *means)]),
        ResultTable(("base", "attested", "predicted", "correct", "probability"), items),
    )


def cross_validate(
    lexicon: Lexicon, learn: Callable[[Lexicon], Inflector], folds: int = 5, seed: int = 0
) -> list[Evaluation]:
    """`score_pairs` on each fold, after learning from the rest. A base's pairs stay together."""
    return [score_fold(lexicon, learn, fold, folds, seed) for fold in range(folds)]


def score_fold(
    lexicon: Lexicon, learn: Callable[[Lexicon], Inflector], fold: int, folds: int, seed: int
) -> Evaluation:
    """One fold of `cross_validate`, counting from 0."""
    count = len(lexicon.distinct_bases)
    if not 2 <= folds <= count:
        raise InputError(f"{count:,} bases cannot make {folds} folds; use 2 or more, but fewer")
    held = np.random.default_rng(seed).permutation(count)[lexicon.base_numbers] % folds == fold
    model = learn(lexicon.take(np.flatnonzero(~held)))
    return score_pairs(model, lexicon.take(np.flatnonzero(held)))


def _pearson(x: Floats, y: Floats) -> Floats:
    """Along the last axis; NaN where either does not vary."""
    varies = (np.ptp(x, axis=-1) > 1e-12) & (np.ptp(y, axis=-1) > 1e-12)
    x, y = (v - v.mean(axis=-1, keepdims=True) for v in (x, y))
    scale = np.sqrt((x * x).sum(axis=-1) * (y * y).sum(axis=-1))
    return np.asarray((x * y).sum(axis=-1) / np.where(varies, scale, np.nan))


def _correlations(human: Floats, rating: Floats, probability: Floats) -> list[Cell]:
    """Pearson's and Spearman's, each with its 95% percentile interval over resampled items."""
    from scipy.stats import rankdata

    def spearman(x: Floats, y: Floats) -> Floats:
        return _pearson(rankdata(x, axis=-1), rankdata(y, axis=-1))

    rng, figures = np.random.default_rng(0), []
    for measure in (_pearson, spearman):
        draws = (rng.integers(len(human), size=(50, len(human))) for _ in range(_RESAMPLES // 50))
        spread = np.concatenate([measure(human[rows], rating[rows]) for rows in draws])
        spread = spread[~np.isnan(spread)]
        interval = np.percentile(spread, [2.5, 97.5]) if len(spread) else [np.nan] * 2
        figures += [measure(human, rating), *interval]
    figures.append(_pearson(human, probability))
    return [None if np.isnan(figure) else float(figure) for figure in figures]


def score_judgements(model: Inflector, table: Table) -> Evaluation:
    """Rows of `base`, `derivative`, `human`, and optionally `class` and an `item` to average."""
    table = word_columns(table, PAIR_COLUMNS | {"human": _HUMAN, "class": (), "item": ()}, 2)
    rows = [row for row in table.rows if row.cells[2].casefold() not in MISSING]
    if len(rows) < 3:
        raise table.error("a correlation needs three or more rows with a rating, under `human`")
    if len(rows) < len(table.rows):
        remark(f"{table.name}: left out {len(table.rows) - len(rows):,} rows with no rating")
    pairs = [(row.cells[0], row.cells[1]) for row in rows]
    lines = [row.line for row in rows]
    humans = parse_column([row.cells[2] for row in rows], "rating", table.name, lines)
    lexicon = segment_pairs(pairs, model.chart, table.name, lines)
    predictions, found = _predict(model, lexicon)
    ratings = np.append(predictions.rating, predictions.floor)[found]
    chances = np.append(predictions.probability, 0)[found]
    trials: dict[tuple[str, str], list[tuple[float, float, float]]] = defaultdict(list)
    for row, trial in zip(rows, zip(humans, ratings, chances, strict=True), strict=True):
        base, derivative, _, group, item = row.cells
        trials[item or f"{base} ~ {derivative}", group].append(trial)
    means = np.array([np.mean(values, axis=0) for values in trials.values()])
    classes = np.array([group for _, group in trials])
    subsets = [("all", means)] + [
        (c, means[classes == c]) for c in dict.fromkeys(classes.tolist()) if c
    ]
    figures = [f"{m}{end}" for m in ("pearson", "spearman") for end in ("", "_low", "_high")]
    return Evaluation(
        ResultTable(
            ("class", "items", *figures, "pearson_probability"),
            [(name, len(values), *_correlations(*values.T)) for name, values in subsets],
        ),
        ResultTable(
            ("item", "class", "human", "rating", "probability"),
            [(*key, *values) for key, values in zip(trials, means.tolist(), strict=True)],
        ),
    )


def evaluate(
    model: Inflector | ParadigmModel,
    source: Source,
    kind: Literal["pairs", "judgements"] | None = None,
    encoding: str = "utf-8",
) -> Evaluation:
    """A file with a column headed `human` or `rating` has judgements, and any other has pairs."""
    table = read_table(source, encoding)
    if isinstance(model, ParadigmModel):
        from phonolearn.learners.paradigms.evaluation import score_paradigms

        if kind == "judgements":
            raise inapplicable("scoring judgements", "compare the ratings that `wug` prints")
        return score_paradigms(model, table)
    top = next((row.cells for row in table.rows[:10] if len(list(filter(None, row.cells))) > 2), [])
    is_rated = not any(map(is_number, top)) and any(
        {"human", *_HUMAN} & set(heading_words(cell)) for cell in top
    )
    if kind == "judgements" or (kind is None and is_rated):
        return score_judgements(model, table)
    lexicon = lexicon_of(table, model.chart)
    if kind is None and any(map(is_number, top[2:])) and (lexicon.weights != 1).any():
        remark(f"{table.name}: column 3 is taken as weights; if it has ratings, head it `human`")
    return score_pairs(model, lexicon)
