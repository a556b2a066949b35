"""The learners of an experiment.

- `Method`: a learner under one choice of its settings.
- `settings_of`: the built-in learners for some data, each with its settings.
- `check_together`: whether a method's settings suit each other.
- `learn_pattern`, `learn_list`, `learn_pairs`: a method, run on each kind of data.
"""

import dataclasses
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

import pynini

from phonolearn.fst.alphabet import Word
from phonolearn.fst.errors import InputError
from phonolearn.fst.results import Cell
from phonolearn.grammars import stress
from phonolearn.learners.stress.neighborhood import LEARNERS, parse_neighborhood
from phonolearn.scripts.experiments.datasets import Inputs
from phonolearn.scripts.experiments.fields import Field, among

if TYPE_CHECKING:
    from phonolearn.grammars.stress.model import StressModel
    from phonolearn.learners.sublexical.lexicon import Lexicon


class Method(NamedTuple):
    """`learner` is the name of a built-in one, or a function given in Python.

    `shown` has the settings as a table names them.
    """

    label: str
    learner: str | Callable[..., Any]
    settings: dict[str, Any]
    shown: dict[str, Cell]


def _weight(text: str) -> None:
    from phonolearn.grammars.stress.weight import criterion

    if text != "auto":
        criterion(text)


def _confidence(level: float) -> None:
    if not 0.5 <= level < 1:
        raise InputError(f"{level} is out of range; give 0.5 or more, below 1")


def _pair_learners() -> dict[str, dict[str, Field]]:
    from phonolearn.learners.mgl import CONFIDENCE
    from phonolearn.learners.sublexical.learn import FITS
    from phonolearn.learners.sublexical.settings import Settings

    def check(name: str) -> Callable[[Any], Settings]:
        return lambda value: Settings(**{name: value})

    sublexical = {
        "fit": Field(str, FITS[0], among(FITS)),
        "constraints": Field(str, "given", among(("given", "induced", "both"))),
        "factored": Field(bool),
    }
    for each in dataclasses.fields(Settings):
        sublexical[each.name] = Field(type(each.default), each.default, check(each.name))
    sublexical["min_size"] = Field(int, None, check("min_size"))  # It follows the lexicon's size.
    return {"sublexical": sublexical, "mgl": {"confidence": Field(float, CONFIDENCE, _confidence)}}


def settings_of(source: str) -> dict[str, dict[str, Field]]:
    """The learners that can use the data that a spec lists under this key."""
    if source == "lexicons":
        return _pair_learners()
    reading = {"weight": Field(str, "auto", _weight), "primary_only": Field(bool, False)}
    common = reading if source == "wordlists" else {}
    published = common | {"neighborhood": Field(str, "1,1", parse_neighborhood)}
    return {"auto": common, **dict.fromkeys(LEARNERS, published)}


def check_together(method: Method) -> None:
    """Raises `InputError` for settings that exclude each other."""
    settings = method.settings
    is_original = method.learner == "sublexical" and settings["fit"] == "original"
    if is_original and (settings["constraints"] != "given" or settings["factored"]):
        raise InputError(
            "the original fit neither induces constraints nor is factored; "
            "give it a table of its own"
        )


def _learn_stress(name: str, words: Any, **settings: Any) -> "StressModel":
    from phonolearn.learners.stress.learn import learn_stress

    if name in LEARNERS:
        settings["neighborhood"] = parse_neighborhood(settings["neighborhood"])
    return learn_stress(words, name, **settings)


def learn_pattern(method: Method, words: list[Word]) -> stress.StressGrammar:
    """The grammar learned from strings of syllables."""
    if method.learner in LEARNERS:
        width = parse_neighborhood(method.settings["neighborhood"])
        sample = stress.SYLLABLES.pack(words)
        return stress.StressGrammar(LEARNERS[method.learner](sample, stress.SYLLABLES, width))
    texts = list(map(" ".join, words))
    if isinstance(method.learner, str):
        return _learn_stress(method.learner, texts)
    learned = method.learner(texts, **method.settings)
    if not isinstance(learned, stress.StressGrammar | pynini.Fst):
        raise InputError(
            f"the learner gave a {type(learned).__name__}; return a StressGrammar or a pynini.Fst"
        )
    return stress.pattern(learned)


def learn_list(method: Method, words: dict[str, float], inputs: Inputs) -> "StressModel":
    """The model learned from words with their frequencies."""
    if isinstance(method.learner, str):
        reading = {key: inputs.get(key) for key in ("features", "nuclei", "encoding")}
        return _learn_stress(method.learner, words, **reading, **method.settings)
    model: StressModel = method.learner(words, **method.settings)
    return model


def learn_pairs(method: Method, lexicon: "Lexicon", inputs: Inputs) -> Any:
    """A model with `chart` and `predict`. The lexicon's own constraints are used if it has any."""
    from phonolearn import learners
    from phonolearn.scripts.experiments.adapters import Guesser

    settings = dict(method.settings)
    if callable(method.learner):
        model = method.learner(lexicon, **settings)
        return model if hasattr(model, "predict") else Guesser(model, lexicon)
    if method.learner == "mgl":
        return learners.learn_mgl(lexicon, **settings)
    which = settings.pop("constraints")
    settings = {name: value for name, value in settings.items() if value is not None}
    return learners.learn_sublexicons(
        lexicon,
        constraints=None if which == "induced" else inputs.get("constraints"),
        induce=None if which == "given" else True,
        operations=inputs.get("operations"),
        encoding=inputs["encoding"],
        **settings,
    )
