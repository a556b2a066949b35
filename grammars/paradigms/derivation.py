"""A derivation reads the lemma from left to right, and makes one choice at a time.

A choice is `KEEP` or `DROP` the next letter, or a letter to add. Keeping the final edge ends it.
So `==×ies=` takes *fly* to *flies*.

- `Word`: a lemma in a cell.
- `Step`: a point in its derivation; `walk` gives them all.
- `changes_of`, `operation_of`: what a derivation does, as changes and as an `Operation`.
"""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from phonolearn.grammars.operations import Change, Delete, Insert, Operation, Replace, Site
from phonolearn.grammars.paradigms.letters import BECOMES, DROP, KEEP, THEN, Letters
from phonolearn.grammars.paradigms.rows import Tags

if TYPE_CHECKING:
    from phonolearn.grammars.paradigms.relatives import Relatives

ZONES = ("left edge", "stem", "right edge")
"""Before any letter is kept; from there on; and once the whole lemma is read."""

_CHANGE = re.compile(f"({DROP}*)([^{KEEP}]*){KEEP}")


class Word(NamedTuple):
    """`relatives` are the lemma's known forms in other cells."""

    lemma: str
    tags: Tags
    relatives: "Relatives | None" = None


class Step(NamedTuple):
    """`position` letters are read. `removed` and `added` are of the change that is under way.

    `changes` lists those that are over, starting with that at the left edge even if it is empty.
    """

    word: Word
    position: int = 0
    derivative: str = ""
    removed: str = ""
    added: str = ""
    changes: str = ""

    @property
    def zone(self) -> int:
        """Its index in `ZONES`."""
        return 2 if self.position == len(self.word.lemma) else 1 if self.changes else 0

    def after(self, choice: str) -> "Step":
        """The next step."""
        word, position, derivative, removed, added, changes = self
        letter = word.lemma[position : position + 1]
        if choice == KEEP:
            if removed or added or not changes:
                changes += removed + BECOMES + added + THEN
            return Step(word, position + 1, derivative + letter, "", "", changes)
        if choice == DROP:
            return Step(word, position + 1, derivative, removed + letter, added, changes)
        return Step(word, position, derivative + choice, removed, added + choice, changes)


def walk(word: Word, choices: str) -> Iterator[Step]:
    """The step at which each choice is made."""
    step = Step(word)
    for choice in choices:
        yield step
        step = step.after(choice)


def result(lemma: str, choices: str) -> str:
    """The derivative.

    >>> result("fly", "==×ies=")
    'flies'
    """
    return [*walk(Word(lemma, ()), choices)][-1].derivative


def is_derivation(lemma: str, choices: str) -> bool:
    """Whether the choices read the whole lemma, and each change removes before it adds."""
    complete = choices.count(KEEP) + choices.count(DROP) == len(lemma) + 1
    return complete and choices.endswith(KEEP) and not re.search(f"[^{KEEP}{DROP}]{DROP}", choices)


def changes_of(lemma: str, choices: str) -> Iterator[tuple[int, str, str]]:
    """Where each change starts, what it removes, and what it adds.

    >>> list(changes_of("fly", "==×ies="))
    [(2, 'y', 'ies')]
    """
    position = 0
    for drops, added in _CHANGE.findall(choices):
        if drops or added:
            yield position, lemma[position : position + len(drops)], added
        position += len(drops) + 1


def _site(lemma: str, start: int, vowels: str) -> Site:
    """Counted from the nearer edge: in nuclei at a vowel, and otherwise in letters."""
    from_left = 2 * start < len(lemma) - 1
    if lemma[start] not in vowels:
        return Site("left", start) if from_left else Site("right", start - len(lemma))
    passed = sum(letter in vowels for letter in (lemma[:start] if from_left else lemma[start:]))
    return Site("nucleus", 0, passed if from_left else -passed)


def operation_of(lemma: str, choices: str, letters: Letters) -> Operation:
    """An operation that makes the same derivative of this lemma."""
    changes: list[Change] = []
    for start, removed, added in changes_of(lemma, choices):
        old, new = (tuple(map(letters.symbols.__getitem__, text)) for text in (removed, added))
        if start + len(old) == len(lemma):
            site, gap = Site("right", -len(old)), Site("right")
        elif not start:
            site = gap = Site("left")
        else:
            site = gap = _site(lemma, start, letters.vowels)
            if len(old) == 1 and new and new != old:
                changes.append(Replace(site, new, old))
                continue
        changes += [Delete(site, len(old), old)] * bool(old) + [Insert(gap, new)] * bool(new)
    return Operation(changes, letters.chart)
