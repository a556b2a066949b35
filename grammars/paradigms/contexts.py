"""What a constraint can see at a step of a derivation.

- `View`: part of the lemma, the derivative or the relatives, on a tier.
- `Template`: some views, crossed with tags. Filling them in gives one constraint's context.
- `Contexts`: the contexts of many steps, as numbers.
"""

import itertools
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from phonolearn.fst.strings import Ints
from phonolearn.grammars.paradigms.derivation import Step
from phonolearn.grammars.paradigms.letters import BECOMES, EDGE, THEN, TIERS, Letters
from phonolearn.grammars.paradigms.relatives import Precedent, precedent
from phonolearn.grammars.paradigms.rows import Tags
from phonolearn.grammars.segments.symbols import SPACE

Keys = NDArray[np.uint64]
_MIXER = np.uint64(0x9E3779B97F4A7C15)


def _rest(step: Step) -> str:
    word, space, _ = step.word.lemma[step.position :].partition(SPACE)
    return word + EDGE + space


def _moved(step: Step) -> str | None:
    """The next letter, if what left the left edge is coming back as a last word: *wandert aus*."""
    _, space, begun = step.added.rpartition(SPACE)
    lost = step.changes.partition(BECOMES)[0] if space else ""
    return lost[len(begun) : len(begun) + 1] if lost and lost.startswith(begun) else None


SOURCES: dict[str, Callable[[Step], str | None]] = {
    "lemma": lambda step: step.word.lemma,
    "read": lambda step: step.word.lemma[: step.position],
    "rest": _rest,
    "derivative": lambda step: EDGE + step.derivative,
    "removed": lambda step: step.removed,
    "added": lambda step: step.added,
    "changes": lambda step: step.changes,
    "first_change": lambda step: step.changes.partition(THEN)[0],
    "last_change": lambda step: step.changes[:-1].rpartition(THEN)[2],
    "moved": _moved,
    "relative_prefix": lambda step: r.prefix if (r := step.word.relatives) else None,
    "relative_suffix": lambda step: r.suffix if (r := step.word.relatives) else None,
    "relative_suffixes": lambda step: r.suffixes if (r := step.word.relatives) else None,
}
LISTS: dict[str, Callable[[Step], tuple[str, ...]]] = {
    "relative_by_tag": lambda step: precedent(step).by_tag,
    "relative_prefix_ends": lambda step: r.prefix_ends if (r := step.word.relatives) else (),
    "relative_suffix_starts": lambda step: r.suffix_starts if (r := step.word.relatives) else (),
}
"""Sources with a value for each tag of the word, and no tier or span. A template may have one."""
PRECEDENTS = {f"relative_{field}": index for index, field in enumerate(Precedent._fields[:-1])}

CONDITIONS: dict[str, Callable[[Tags], Iterable[str]]] = {
    "any": lambda tags: [""],
    "cell": lambda tags: ["=" + ";".join(tags)],
    "tag": lambda tags: tags,
    "pair": lambda tags: map(";".join, itertools.combinations(tags, 2)),
}
"""A constraint holds in all cells, in one, in those with a tag, or in those with two."""


class View(NamedTuple):
    """The first `span` letters of a source on a tier; the last, if it is negative; all, if 0."""

    source: str
    tier: str = "letters"
    span: int = 0

    @classmethod
    def parse(cls, text: str) -> "View":
        """The view that prints as `text`. Raises `ValueError` if none does.

        >>> View.parse("derivative/vowels:-2").describe("aı")
        'derivative/vowels ends [aı]'
        """
        match = re.fullmatch(r"(\w+)(?:/(\w+))?(?::(-?\d\d?))?", text)
        known = {*SOURCES, *LISTS, *PRECEDENTS}
        if not match or match[1] not in known or match[2] not in (None, *TIERS):
            raise ValueError(f"{text!r} is not a view")
        return cls(match[1], match[2] or "letters", int(match[3] or 0))

    @property
    def _name(self) -> str:
        return self.source + f"/{self.tier}" * (self.tier != "letters")

    def __str__(self) -> str:
        return self._name + f":{self.span}" * bool(self.span)

    def describe(self, value: str) -> str:
        """That the view has this value, in words."""
        verb = "is" if len(value) < abs(self.span) or not self.span else "starts"
        return f"{self._name} {'ends' if verb == 'starts' and self.span < 0 else verb} [{value}]"


class Template(NamedTuple):
    """`conditions` is one of `CONDITIONS`."""

    views: tuple[View, ...]
    conditions: str

    @classmethod
    def parse(cls, text: str) -> "Template":
        """The template that prints as `text`. Raises `ValueError` if none does."""
        *views, conditions = text.split()
        lists = sum(view.startswith(tuple(LISTS)) for view in views)
        if conditions not in CONDITIONS or not views or lists > 1:
            raise ValueError(f"{text!r} is not a template")
        return cls(tuple(map(View.parse, views)), conditions)

    def __str__(self) -> str:
        return " ".join([*map(str, self.views), self.conditions])

    @property
    def sees_relatives(self) -> bool:
        """Whether it says nothing of a lemma with no other known form."""
        return any(view.source.startswith("relative") for view in self.views)


def keys_of(template: int, values: Sequence[Ints]) -> Keys:
    """One 64-bit number for each way of filling a template; 0 where a value is 0."""
    keys = np.array([template + 1], dtype=np.uint64)
    for numbers in values:
        keys = (keys * _MIXER + numbers.astype(np.uint64)) * ((numbers != 0) & (keys != 0))
    return keys


class Contexts:
    """`number` numbers each value, and gives 0 for `None` and for what no constraint names."""

    def __init__(
        self, steps: Sequence[Step], letters: Letters, number: Callable[[str | None], int]
    ) -> None:
        self.steps, self._letters, self._number = steps, letters, number
        self._texts: dict[tuple[str, str], tuple[list[str | None], Ints]] = {}
        self._numbers: dict[View | str, Ints] = {}

    @cached_property
    def _precedents(self) -> list[Precedent]:
        return list(map(precedent, self.steps))

    def _distinct(self, source: str, tier: str) -> tuple[list[str | None], Ints]:
        """The distinct texts of a source, on a tier, and which one each step has."""
        if (source, tier) not in self._texts:
            if tier != "letters":
                texts, which = self._distinct(source, "letters")
                table = self._letters.tiers[tier]
                self._texts[source, tier] = [t and t.translate(table) for t in texts], which
            elif source in SOURCES:
                self._texts[source, tier] = _distinct(map(SOURCES[source], self.steps))
            else:
                field = PRECEDENTS[source]
                self._texts[source, tier] = _distinct([p[field] for p in self._precedents])
        return self._texts[source, tier]

    def texts(self, view: View) -> tuple[list[str | None], Ints]:
        """Some values of the view, and which one each step has."""
        texts, which = self._distinct(view.source, view.tier)
        part = slice(view.span, None) if view.span <= 0 else slice(view.span)
        return [text and text[part] for text in texts], which

    def _padded(self, lists: Iterable[Iterable[str]]) -> Ints:
        rows = [list(map(self._number, values)) for values in lists]
        width = max(map(len, rows))
        return np.array([row + [0] * (width - len(row)) for row in rows], dtype=np.int32)

    def _view(self, view: View) -> Ints:
        if view not in self._numbers:
            if view.source in LISTS:
                lists, which = _distinct(map(LISTS[view.source], self.steps))
                numbers = self._padded(lists)
            else:
                texts, which = self.texts(view)
                numbers = np.fromiter(map(self._number, texts), np.int32, len(texts))[:, None]
            self._numbers[view] = numbers[which]
        return self._numbers[view]

    def _conditions(self, kind: str) -> Ints:
        if kind not in self._numbers:
            cells, which = _distinct([step.word.tags for step in self.steps])
            self._numbers[kind] = self._padded(map(CONDITIONS[kind], cells))[which]
        return self._numbers[kind]

    def values(self, template: Template) -> list[Ints]:
        """Each view's numbers, then the tags'. They broadcast to step × value × condition."""
        views = [self._view(view)[:, :, None] for view in template.views]
        return [*views, self._conditions(template.conditions)[:, None, :]]


def _distinct(items: Iterable[Any]) -> tuple[list[Any], Ints]:
    index: dict[Any, int] = defaultdict(itertools.count().__next__)
    which = np.fromiter(map(index.__getitem__, items), np.int32)
    return list(index), which
