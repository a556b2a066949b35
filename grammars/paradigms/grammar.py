"""The MaxEnt grammar that makes the choices in one zone of the word.

- `Options`: the choices that compete, and the sets of them that a weight can favour.
- `Context`: when a constraint applies.
- `Grammar`: a weight for some pairs of a context and a target.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from phonolearn.fst.strings import Bools, Ints
from phonolearn.grammars.paradigms.contexts import Contexts, Keys, Template, View, keys_of
from phonolearn.grammars.paradigms.derivation import Step
from phonolearn.grammars.paradigms.letters import DROP, KEEP, Letters

if TYPE_CHECKING:
    from scipy.sparse import csr_array

Singles = NDArray[np.float32]
ECHOES = {
    "repeat the last letter": View("derivative", span=-1),
    "repeat the last vowel": View("derivative", "vowels", -1),
    "restore the moved letter": View("moved"),
}
"""Targets whose letter depends on the step."""


class Situation(NamedTuple):
    """For each step, the choice that each echo is (or one past the last), and those allowed."""

    echoes: Ints
    allowed: Bools


class Options:
    """A target is one choice, the vowels of a harmonic set, any vowel, any letter, or an echo.

    A choice's harmony is the sum of the scores of the targets that it belongs to.
    """

    def __init__(self, choices: str, letters: Letters) -> None:
        self.choices = choices
        names = {KEEP: "keep", DROP: "delete"}
        sets = {names.get(c) or f"add [{letters.show(c)}]": c for c in choices}
        sets |= {f"add one of [{letters.show(vowels)}]": vowels for vowels in letters.harmony}
        sets |= {"add a vowel": letters.vowels, "add a letter": "".join(letters.symbols)}
        self.targets = (*sets, *ECHOES)
        self._members = np.array([[c in s for c in choices] for s in sets.values()], np.float32)

    def situation(self, contexts: Contexts) -> Situation:
        """A change removes letters before it adds any."""
        index: dict[str | None, int] = {choice: i for i, choice in enumerate(self.choices)}
        echoes = [
            np.array([index.get(text, len(index)) for text in texts])[which]
            for texts, which in map(contexts.texts, ECHOES.values())
        ]
        allowed = np.ones((len(contexts.steps), len(index)), dtype=bool)
        if DROP in index:
            allowed[:, index[DROP]] = [not step.added for step in contexts.steps]
        return Situation(np.column_stack(echoes), allowed)

    def harmonies(self, scores: Singles, echoes: Ints) -> Singles:
        """Each choice's, from each target's score."""
        sets, choices = self._members.shape
        harmonies = np.zeros((len(scores), choices + 1), np.float32)
        harmonies[:, :-1] = scores[:, :sets] @ self._members
        np.add.at(harmonies, (np.arange(len(scores))[:, None], echoes), scores[:, sets:])
        return harmonies[:, :-1]

    def probabilities(self, scores: Singles, situation: Situation) -> Singles:
        """Each choice's, from each target's score."""
        harmonies = np.where(situation.allowed, self.harmonies(scores, situation.echoes), -np.inf)
        odds: Singles = np.exp(harmonies - harmonies.max(axis=1, keepdims=True))
        odds /= odds.sum(axis=1, keepdims=True)
        return odds

    def by_target(self, amounts: Singles, echoes: Ints) -> Singles:
        """For each target, the total of its choices' amounts."""
        padded = np.hstack([amounts, np.zeros((len(amounts), 1), np.float32)])
        return np.hstack([amounts @ self._members.T, np.take_along_axis(padded, echoes, axis=1)])


class Context(NamedTuple):
    """The index of a template, with a value for each of its views and then the tags."""

    template: int
    values: tuple[str, ...]


def indicator(
    columns: Ints, lengths: Ints, width: int, dtype: type[Any] = np.float32
) -> "csr_array":
    """A matrix whose rows have a 1 in the next so many of the `columns`."""
    from scipy.sparse import csr_array

    starts = np.append([0], np.cumsum(lengths)).astype(np.int32)
    entries = (np.ones(len(columns), dtype), columns.astype(np.int32, copy=False), starts)
    return csr_array(entries, shape=(len(lengths), width))


@dataclass(frozen=True, eq=False, repr=False)
class Grammar:
    """`weights` has a row for each of `contexts` and a column for each target."""

    options: Options
    templates: tuple[Template, ...]
    contexts: Sequence[Context]
    weights: "csr_array"

    @cached_property
    def _index(self) -> tuple[dict[str | None, int], Keys, Ints]:
        """The number of each value; the contexts' keys in order, and then their rows."""
        numbers: dict[str | None, int] = {}
        rows = defaultdict(list)
        for row, (template, values) in enumerate(self.contexts):
            rows[template].append([row, *[numbers.setdefault(v, len(numbers) + 1) for v in values]])
        keys = np.full(len(self.contexts) + 1, np.iinfo(np.uint64).max)
        for template, table in rows.items():
            places, *columns = np.array(table).T
            keys[places] = keys_of(template, columns)
        order = np.argsort(keys)
        return numbers, keys[order], order

    def applying(self, steps: Sequence[Step], letters: Letters) -> tuple["csr_array", Situation]:
        """A row for each step, with a 1 for each context that it is in."""
        numbers, known, rows = self._index
        contexts = Contexts(steps, letters, lambda value: numbers.get(value, 0))
        parts = [keys_of(i, contexts.values(t)) for i, t in enumerate(self.templates)]
        keys = np.hstack([part.reshape(len(steps), -1) for part in parts])
        places = np.searchsorted(known, keys)
        found = known[places] == keys
        applying = indicator(rows[places[found]], found.sum(axis=1), len(self.contexts))
        return applying, self.options.situation(contexts)

    def probabilities(self, steps: Sequence[Step], letters: Letters) -> Singles:
        """A row for each step and a column for each of `options.choices`."""
        applying, situation = self.applying(steps, letters)
        return self.options.probabilities((applying @ self.weights).toarray(), situation)

    def describe(self, row: int, letters: Letters) -> tuple[str, str]:
        """A context in words, and its tags: `=` marks a whole cell, and none means all cells."""
        template, (*values, tags) = self.contexts[row]
        views = zip(self.templates[template].views, values, strict=True)
        return ", ".join(view.describe(letters.show(value)) for view, value in views), tags
