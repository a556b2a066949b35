"""`Lexicon`: the attested forms. `Relatives`: what a lemma's other forms say about one more."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from phonolearn.grammars.paradigms.derivation import Step, Word
from phonolearn.grammars.paradigms.letters import DROP, KEEP
from phonolearn.grammars.paradigms.rows import Tags

MAX_RELATIVES = 24
"""Only so many are consulted, those that differ from the cell in the fewest tags."""


class Form(NamedTuple):
    """An attested form, as the choices that derive it."""

    lemma: str
    tags: Tags
    choices: str


class Precedent(NamedTuple):
    """What the relatives chose at the same point of the lemma, having added the same letters.

    `number` says how many came that way, up to three. `nearest` is the choice of the one in the
    most similar `cell`. `by_tag` has, for each tag of the word, the choices of those that share it.
    """

    choices: str | None = None
    number: str | None = None
    nearest: str | None = None
    cell: str | None = None
    by_tag: tuple[str, ...] = ()


_NO_PRECEDENT = Precedent()


def _first(mask: int) -> int:
    return (mask & -mask).bit_length() - 1


class Relatives:
    """Forms of one lemma, the nearest to the cell `tags` first. Sets of them are bit masks."""

    def __init__(self, forms: list[Form], tags: Tags) -> None:
        self._forms = forms
        suffixes = [form.choices[:-1].rpartition(KEEP)[2] for form in forms]
        self.prefix = forms[0].choices.partition(KEEP)[0]
        self.suffix = suffixes[0]
        self.suffixes = "".join(reversed(suffixes)).replace(DROP, "")
        self._sharing = {
            tag: sum(1 << i for i, form in enumerate(forms) if tag in form.tags) for tag in tags
        }
        nearest = {t: forms[_first(mask)].choices for t, mask in self._sharing.items() if mask}
        self.prefix_ends = tuple(f"{t}:{c.partition(KEEP)[0][-2:]}" for t, c in nearest.items())
        self.suffix_starts = tuple(
            f"{t}:{c[:-1].rpartition(KEEP)[2].lstrip(DROP)[:2]}" for t, c in nearest.items()
        )
        self._votes: dict[tuple[int, str], dict[str, int]] = defaultdict(dict)
        self._precedents: dict[tuple[tuple[str, int], ...], Precedent] = {(): Precedent("", "0")}
        for index, form in enumerate(forms):
            position, added = 0, ""
            for choice in form.choices:
                votes = self._votes[position, added]
                votes[choice] = votes.get(choice, 0) | 1 << index
                if choice in (KEEP, DROP):
                    position, added = position + 1, ""
                else:
                    added += choice

    def at(self, position: int, added: str) -> Precedent:
        """The precedent for one step."""
        votes = tuple(self._votes.get((position, added), {}).items())
        if votes not in self._precedents:
            nearest, voters = votes[0]
            ordered = sorted(votes)
            shared = (
                (tag, "".join([choice for choice, mask in ordered if mask & sharing]))
                for tag, sharing in self._sharing.items()
            )
            self._precedents[votes] = Precedent(
                "".join([choice for choice, _ in ordered]),
                str(min(3, sum(mask.bit_count() for _, mask in votes))),
                nearest,
                ";".join(self._forms[_first(voters)].tags),
                tuple(f"{tag}:{choices}" for tag, choices in shared if choices),
            )
        return self._precedents[votes]


def precedent(step: Step) -> Precedent:
    """What the word's relatives chose at this step, if it has any."""
    relatives = step.word.relatives
    return relatives.at(step.position, step.added) if relatives else _NO_PRECEDENT


class Lexicon:
    """Distinct attested forms, found by their lemmas."""

    def __init__(self, forms: Iterable[Form]) -> None:
        self.forms = tuple(forms)
        self._paradigms: dict[str, list[Form]] = defaultdict(list)
        for form in self.forms:
            self._paradigms[form.lemma].append(form)

    @property
    def lemmas(self) -> int:
        """How many there are."""
        return len(self._paradigms)

    def attested(self, lemma: str, tags: Tags) -> list[Form]:
        """The lemma's forms in this cell."""
        return [form for form in self._paradigms.get(lemma, ()) if form.tags == tags]

    def word(self, lemma: str, tags: Tags) -> Word:
        """The lemma in this cell, with its forms in all other cells as its relatives."""
        cell = set(tags)
        others = [form for form in self._paradigms.get(lemma, ()) if form.tags != tags]
        others.sort(key=lambda f: (cell.isdisjoint(f.tags), len(cell.symmetric_difference(f.tags))))
        return Word(lemma, tags, Relatives(others[:MAX_RELATIVES], tags) if others else None)
