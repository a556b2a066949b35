"""`learn_sublexicons`: from pairs of words to a model that inflects new ones."""

from dataclasses import fields
from functools import partial
from typing import Any, overload

from phonolearn.fst.errors import InputError, LimitError, located, suggestion
from phonolearn.grammars.constraints import read_constraints
from phonolearn.grammars.paradigms import ParadigmModel, has_tags, inapplicable
from phonolearn.grammars.segments import Chart
from phonolearn.grammars.sublexical import SublexicalModel
from phonolearn.grammars.tables import Source, Table, read_table
from phonolearn.learners.paradigms import learn_paradigms
from phonolearn.learners.sublexical.conditional import fit_conditional
from phonolearn.learners.sublexical.crossing import cross
from phonolearn.learners.sublexical.factoring import fit_factored
from phonolearn.learners.sublexical.lexicon import Lexicon, lexicon_of
from phonolearn.learners.sublexical.original import OriginalFit, fit_original
from phonolearn.learners.sublexical.partition import Partition, discover, impose
from phonolearn.learners.sublexical.settings import Settings, default_min_size

FITS = ("lexicon", "judgements", "original")
MAX_SUBLEXICONS = 1000
_UNRELATED = 50
"""Past this many operations, nearly one for each pair, the columns are probably out of step."""


def _check_size(partition: Partition) -> None:
    count, pairs = len(partition.operations), len(partition.lexicon)
    if count > _UNRELATED and count > 0.97 * pairs:
        raise InputError(
            f"{pairs:,} pairs need {count:,} operations, so their words seem unrelated; check that "
            "each row has two forms of one word, or keep only shared operations with --min-size 2"
        )
    if count > MAX_SUBLEXICONS:
        raise LimitError(f"there are over {MAX_SUBLEXICONS:,} sublexicons; raise --min-size")


@overload
def learn_sublexicons(pairs: Lexicon, **options: Any) -> SublexicalModel: ...
@overload
def learn_sublexicons(pairs: Source, **options: Any) -> SublexicalModel | ParadigmModel: ...
def learn_sublexicons(
    pairs: Source | Lexicon,
    *,
    features: Chart | Source | None = None,
    constraints: Source | None = None,
    induce: bool | None = None,
    fit: str | OriginalFit = "lexicon",
    operations: Source | None = None,
    factored: bool | None = None,
    encoding: str = "utf-8",
    **settings: Any,
) -> SublexicalModel | ParadigmModel:
    """Partitions a lexicon by operation, and fits each sublexicon's grammar.

    `pairs`, `features`, `constraints` and `operations` are files, or their rows. Constraints are
    induced unless some are given; `induce=True` uses both. `settings` are those of `Settings`.
    Affixes and stem changes are `factored` apart if the pairs show that they combine freely.

    Rows with UniMorph tags give a `ParadigmModel` instead (see `learn_paradigms`).

    >>> model = learn_sublexicons([("kæt", "kæts"), ("dɔɡ", "dɔɡz"), ("kæp", "kæps")])
    >>> [sublexicon.operation for sublexicon in model.sublexicons]
    [add [s] at right edge, add [z] at right edge]
    """
    if isinstance(fit, str) and fit not in FITS:
        raise InputError(f"there is no fit {fit!r}; {suggestion(fit, FITS)}")
    known = [*(field.name for field in fields(Settings)), *learn_sublexicons.__annotations__]
    if unknown := next((name for name in settings if name not in known), None):
        raise InputError(f"there is no setting {unknown!r}; {suggestion(unknown, known)}")
    read = pairs if isinstance(pairs, Lexicon) else read_table(pairs, encoding)
    if isinstance(read, Table) and has_tags(read):
        given = {"constraints": constraints, "operations": operations, **settings}
        given |= {"features": None if features == "spelling" else features}
        given |= {"fit": None if fit == "lexicon" else fit}
        given |= {"factored": False if factored is False else None}
        if name := next((name for name, value in given.items() if value is not None), None):
            option = "orientation" if name in ("delete", "mutate", "metathesize") else name
            raise inapplicable(f"--{option.replace('_', '-')}", "leave it out")
        return learn_paradigms(read)
    lexicon = lexicon_of(read, features, encoding) if isinstance(read, Table) else read
    priors = [] if constraints is None else read_constraints(constraints, lexicon.chart, encoding)
    if operations is None:
        if isinstance(fit, str) and fit != "original":
            settings.setdefault("min_size", default_min_size(len(lexicon)))
        partition = discover(lexicon, Settings(**settings))
        with located(read.name if isinstance(read, Table) else None):
            _check_size(partition)
    else:
        partition = impose(lexicon, operations, Settings(**settings), encoding)
    if isinstance(fit, OriginalFit) or fit == "original":
        if factored:
            raise InputError("the original fit cannot be factored; choose another fit")
        return fit_original(
            partition, priors, fit if isinstance(fit, OriginalFit) else OriginalFit()
        )
    induced = constraints is None if induce is None else induce
    fitted = partial(fit_conditional, priors=priors, fit=fit, induce=induced)
    if factored or (factored is None and operations is None):
        crossing = cross(partition)
        if factored or crossing.is_free:
            return fit_factored(crossing, partial(fitted, whole=False))
    return fitted(partition)
