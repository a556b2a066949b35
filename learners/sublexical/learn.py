"""`learn_sublexicons`: from pairs of words to a model that inflects new ones."""

from typing import Any

from phonolearn.fst.errors import InputError, suggestion
from phonolearn.grammars.constraints import read_constraints
from phonolearn.grammars.segments import Chart
from phonolearn.grammars.sublexical import SublexicalModel
from phonolearn.grammars.tables import Source
from phonolearn.learners.sublexical.conditional import fit_conditional
from phonolearn.learners.sublexical.lexicon import Lexicon, read_lexicon
from phonolearn.learners.sublexical.original import OriginalFit, fit_original
from phonolearn.learners.sublexical.partition import discover, impose
from phonolearn.learners.sublexical.settings import Settings

FITS = ("lexicon", "judgements", "original")


def learn_sublexicons(
    pairs: Source | Lexicon,
    *,
    features: Chart | Source | None = None,
    constraints: Source | None = None,
    induce: bool | None = None,
    fit: str | OriginalFit = "lexicon",
    operations: Source | None = None,
    encoding: str = "utf-8",
    **settings: Any,
) -> SublexicalModel:
    """Partitions a lexicon by operation, and fits each sublexicon's grammar.

    `pairs`, `features`, `constraints` and `operations` are files, or their rows. Constraints are
    induced unless some are given; `induce=True` uses both. `settings` are those of `Settings`.

    >>> model = learn_sublexicons([("kæt", "kæts"), ("dɔɡ", "dɔɡz"), ("kæp", "kæps")])
    >>> [sublexicon.operation for sublexicon in model.sublexicons]
    [add [s] at right edge, add [z] at right edge]
    """
    if isinstance(fit, str) and fit not in FITS:
        raise InputError(f"there is no fit {fit!r}; {suggestion(fit, FITS)}")
    lexicon = read_lexicon(pairs, features, encoding)
    priors = [] if constraints is None else read_constraints(constraints, lexicon.chart, encoding)
    if operations is None:
        partition = discover(lexicon, Settings(**settings))
    else:
        partition = impose(lexicon, operations, Settings(**settings), encoding)
    if isinstance(fit, OriginalFit) or fit == "original":
        return fit_original(
            partition, priors, fit if isinstance(fit, OriginalFit) else OriginalFit()
        )
    return fit_conditional(
        partition, priors, fit, constraints is None if induce is None else induce
    )
