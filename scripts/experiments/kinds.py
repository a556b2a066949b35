"""The kinds of experiment: what each takes, and what one of its cells measures.

- `KINDS`: each `Kind`, by the name that a spec gives it.
- `Measured`: a cell's figures, and any tables of details.
- `check_weight`: whether a weight criterion suits a word list.
"""

from collections import Counter
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pynini

from phonolearn.fst.alphabet import Alphabet, relabel, symbols_of
from phonolearn.fst.att import parse_att
from phonolearn.fst.building import chain
from phonolearn.fst.counting import up_to
from phonolearn.fst.errors import InputError
from phonolearn.fst.language import canonical
from phonolearn.fst.results import Cell, ResultTable
from phonolearn.fst.strings import Ints, Strings
from phonolearn.grammars import stress
from phonolearn.grammars.stress.sampling import MAX_WORDS, check_length
from phonolearn.learners.stress.convergence import identifies
from phonolearn.learners.stress.neighborhood import LEARNERS, parse_neighborhood
from phonolearn.scripts.experiments.datasets import Inputs, corpus_in, lexicon_in
from phonolearn.scripts.experiments.fields import REQUIRED, Field, among, within
from phonolearn.scripts.experiments.methods import Method, learn_list, learn_pairs, learn_pattern
from phonolearn.scripts.experiments.remarks import remarks_kept

if TYPE_CHECKING:
    from phonolearn.learners.stress.corpus import Corpus

NOT_LEARNED = "x"


class Measured(NamedTuple):
    """`figures` go in the cell's row of the results; `details` in tables of their own."""

    figures: dict[str, Cell]
    details: Mapping[str, ResultTable] = {}


def convergence(method: Method, inputs: Inputs, max_syllables: int) -> Measured:
    """The least n at which all words of 1 to n symbols teach the learner exactly the language.

    The empty word, which no sample has, does not count.
    """
    target = parse_att(inputs["acceptor"])
    alphabet = Alphabet(sorted(symbols_of(target).values()))
    target = relabel(target, alphabet)
    target = canonical(alphabet.attach(pynini.difference(target, chain([]))))

    def learns(sample: pynini.Fst, length: int) -> bool:
        if method.learner in LEARNERS:
            width = parse_neighborhood(method.settings["neighborhood"])
            return identifies(LEARNERS[method.learner](sample, alphabet, width), target)
        grammar = stress.StressGrammar(target)
        return learn_pattern(method, stress.sample(grammar, length)) == grammar

    samples = ((n, up_to(target, n)) for n in range(1, max_syllables + 1))
    least = next((n for n, words in samples if words.num_states() and learns(words, n)), None)
    return Measured({"states": target.num_states(), "length": least or NOT_LEARNED})


def pattern_curve(
    method: Method, inputs: Inputs, size: int, noise: float, max_syllables: int, seed: int
) -> Measured:
    """Whether some tokens, drawn at random, teach the learner exactly the pattern."""
    target = stress.StressGrammar(parse_att(inputs["acceptor"]))
    learned = learn_pattern(method, stress.sample(target, max_syllables, size, noise, seed))
    return Measured({"identified": int(learned == target), "states": learned.states})


def held_out_count(count: int, holdout: float) -> int:
    """How many of some words a curve tests on."""
    return max(1, round(holdout * count))


_LAST_CORPUS: dict[str, "Corpus"] = {}


def _corpus(inputs: Inputs) -> "Corpus":
    """Reading a long list takes longer than learning from part of it, so the last one is kept."""
    if (corpus := _LAST_CORPUS.get(inputs["digest"])) is None:
        with remarks_kept():  # They were made when the spec was checked.
            corpus = corpus_in(inputs)
        _LAST_CORPUS.clear()
        _LAST_CORPUS[inputs["digest"]] = corpus
    return corpus


def check_weight(weight: str, inputs: Inputs) -> None:
    """Raises `InputError` unless the criterion can weigh the syllables of a word list."""
    from phonolearn.grammars.stress.weight import criterion

    if isinstance(words := _corpus(inputs).words, Strings):
        raise InputError("its words are already syllables; drop this key, or give transcriptions")
    criterion(weight).tests(words.chart)


def _held_out(
    method: Method, inputs: Inputs, seed: int, split: Callable[[Ints], tuple[Any, Any]]
) -> Measured:
    """Deals a place to each distinct word or base; `split` says which train, and which test."""
    if "pairs" in inputs:
        from phonolearn.learners.sublexical.evaluation import score_pairs

        lexicon = lexicon_in(inputs)
        places = np.random.default_rng(seed).permutation(len(lexicon.distinct_bases))
        known, new = (lexicon.take(np.flatnonzero(f[lexicon.base_numbers])) for f in split(places))
        scores = score_pairs(learn_pairs(method, known, inputs), new).summary()
        return Measured({"tested": scores.pop("words"), **scores})
    from phonolearn.learners.stress.evaluation import main_stress_accuracy

    corpus = _corpus(inputs)
    counts, rows = Counter[str](), dict[str, int]()
    for row, (word, count) in enumerate(
        zip(corpus.spellings(), corpus.counts.tolist(), strict=True)
    ):
        counts[word] += count
        rows.setdefault(word, row)
    trains, tests = split(np.random.default_rng(seed).permutation(len(rows)))
    words = {word: float(counts[word]) for word, used in zip(rows, trains, strict=True) if used}
    model = learn_list(method, words, inputs)
    held = corpus.take(np.array(list(rows.values()))[tests])
    accuracy = main_stress_accuracy(model, held.words)
    return Measured({"tested": len(held), "accuracy": accuracy, "states": model.states})


def held_out_curve(
    method: Method, inputs: Inputs, size: int, holdout: float, seed: int
) -> Measured:
    """For one seed, the test words are the same at every size, and the samples are nested."""

    def split(places: Ints) -> tuple[Any, Any]:
        return places < size, places >= len(places) - held_out_count(len(places), holdout)

    return _held_out(method, inputs, seed, split)


def one_fold(method: Method, inputs: Inputs, folds: int, seed: int, fold: int) -> Measured:
    """Counting from 1. For a lexicon, these are the folds of `evaluation.cross_validate`."""
    return _held_out(
        method,
        inputs,
        seed,
        lambda places: (places % folds != fold - 1, places % folds == fold - 1),
    )


def wug_test(method: Method, inputs: Inputs, score: str) -> Measured:
    """How well the model's ratings or probabilities correlate with speakers'."""
    from phonolearn.learners.sublexical.evaluation import evaluate
    from phonolearn.scripts.experiments.adapters import Chooser

    model = learn_pairs(method, lexicon_in(inputs), inputs)
    model = Chooser(model) if score == "probability" else model
    found = evaluate(model, inputs["judgements"], "judgements", inputs["encoding"])
    figures = next(iter(found.scores))
    del figures["class"]
    classes = {"classes": found.scores} if len(found.scores) > 1 else {}
    return Measured(figures, {"items": found.items, **classes})


def inflection(method: Method, inputs: Inputs) -> Measured:
    """The sublexicons that are found, and the derivatives of some nonce words."""
    from phonolearn.grammars.sublexical import SublexicalModel, explain
    from phonolearn.grammars.sublexical.wugs import read_wugs, wug_table

    lexicon = lexicon_in(inputs)
    model = learn_pairs(method, lexicon, inputs)
    figures: dict[str, Cell] = {"pairs": len(lexicon)}
    if hasattr(model, "wug"):
        details = {"derivatives": model.wug(inputs["wugs"], inputs["encoding"])}
    else:
        wugs = read_wugs(inputs["wugs"], model.chart, inputs["encoding"])
        predictions = model.predict(wugs.words, wugs.chart)
        unnamed = [""] * (predictions.operation.max(initial=0) + 1)
        details = {"derivatives": wug_table(wugs, predictions, unnamed)}
    if isinstance(model, SublexicalModel):
        figures |= {"sublexicons": len(model.sublexicons), "uncovered": len(model.uncovered)}
        details["sublexicons"] = explain.sublexicon_table(model)
    return Measured(figures, details)


class Design(NamedTuple):
    """A kind of experiment on one kind of data.

    `measure` gets a method, a dataset's inputs, and a value for each of `options`, whose keys it
    names in the singular. `needs` is a key that every dataset must have.
    """

    measure: Callable[..., Measured]
    learners: tuple[str, ...]
    options: dict[str, Field]
    needs: str | None = None


Kind = dict[str, Design]
"""A design for each key under which the spec may list its data."""

_SEEDS = Field(int, 1, within(0, 2**63))
_SIZES = Field(int, REQUIRED, within(1, MAX_WORDS))
_CONVERGENCE = Design(
    convergence, ("fnl", "bnl", "fbnl"), {"max_syllables": Field(int, 10, check_length)}
)
_SAMPLING = {
    "sizes": _SIZES,
    "noise": Field(float, 0.0, within(0, 1)),
    "max_syllables": Field(int, 9, check_length),
    "seeds": _SEEDS,
}
_HOLDING = {"sizes": _SIZES, "holdout": Field(float, 0.2, within(0, 1, False)), "seeds": _SEEDS}
_FOLDS = {"folds": Field(int, 5, within(2, 10_000)), "seeds": _SEEDS}
_SCORE = {"score": Field(str, "rating", among(("rating", "probability")))}
_STRESS, _PAIRS = ("auto", "fbnl"), ("sublexical", "mgl")

KINDS: dict[str, Kind] = {
    "convergence": {"patterns": _CONVERGENCE},
    "curve": {
        "patterns": Design(pattern_curve, _STRESS, _SAMPLING),
        "wordlists": Design(held_out_curve, _STRESS, _HOLDING),
        "lexicons": Design(held_out_curve, _PAIRS, _HOLDING),
    },
    "cross-validation": {
        "wordlists": Design(one_fold, _STRESS, _FOLDS),
        "lexicons": Design(one_fold, _PAIRS, _FOLDS),
    },
    "wug-test": {"lexicons": Design(wug_test, _PAIRS, _SCORE, "judgements")},
    "inflection": {"lexicons": Design(inflection, _PAIRS[:1], {}, "wugs")},
    "ot-typology": {"systems": _CONVERGENCE},
}
