"""`Settings`, `default_min_size`: how sublexicons are discovered, in the original's terms."""

from dataclasses import dataclass
from typing import Literal, get_args

from phonolearn.fst.errors import InputError, suggestion

Orientation = Literal["auto", "product", "source"]
Mutations = Literal["both", "featural", "segmental"]


def default_min_size(pairs: int) -> int:
    """The threshold of the conditional fits. In a large lexicon, a pair or two predict nothing.

    >>> [default_min_size(pairs) for pairs in (999, 1000, 3000)]
    [1, 2, 3]
    """
    return 1 + (pairs >= 1000) + (pairs >= 3000)


@dataclass(frozen=True)
class Settings:
    """
    min_size: the productivity threshold: the fewest distinct pairs that a sublexicon may have.
    min_hypothesis: the same for a hypothesis, before reduction.
    mutations: whether a changed segment is stated by its features, by its result, or either way.
    delete, mutate, metathesize: a "source" change names what it applies to, and a "product" one
        does not. "auto" names a deleted or replaced segment if many pairs all have the same.
    nuclei: whether positions may be counted from nuclei, as well as from the edges.
    simple_changes: whether to prefer fewer changes to slightly wider coverage, and to take a
        changed vowel with what is added beside it as one replacement.
    insert_delete, substitution, metathesis: the costs of alignment.
    tolerance: how much more than the best an alignment may cost and still be used.
    """

    min_size: int = 1
    min_hypothesis: int = 1
    mutations: Mutations = "both"
    delete: Orientation = "auto"
    mutate: Orientation = "auto"
    metathesize: Orientation = "auto"
    nuclei: bool = True
    simple_changes: bool = True
    insert_delete: float = 1.5
    substitution: float = 2.0
    metathesis: float = 1.5
    tolerance: float = 0.0

    def __post_init__(self) -> None:
        for name in ("mutations", "delete", "mutate", "metathesize"):
            known = get_args(Mutations if name == "mutations" else Orientation)
            if (value := getattr(self, name)) not in known:
                raise InputError(f"{name} cannot be {value!r}; {suggestion(str(value), known)}")
        if not min(self.insert_delete, self.substitution, self.metathesis) > 0 <= self.tolerance:
            raise InputError("the costs of alignment must be above 0, and its tolerance at least 0")
