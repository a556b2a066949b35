"""`TemplateReader`: the text of a description, and the small things that its clauses are made of.

template = ["#"] {SYLLABLE ["*"] | "..."} ["#"]
foot     = "(" SYLLABLE... ")"
SYLLABLE = ("σ" | WEIGHT ["+" | "-"]) ["'" | "`" | "!" | "0"]
POSITION = DIGIT ("L" | "R")
"""

import re
from typing import Literal, NoReturn

from phonolearn.fst.errors import InputError
from phonolearn.grammars.stress.rules import Edge, Foot, Run, Syllables, Template
from phonolearn.grammars.stress.syllables import PRIMARY, SECONDARY, STRESSES, WEIGHTS

MAX_COUNT = 10
"""Of the syllables in a foot or a template, of the feet in a rule, and of any other number."""

_MARKS = {"": STRESSES, "0": ("",), "!": STRESSES[1:], "`": (SECONDARY,), "'": (PRIMARY,)}
_TYPOGRAPHY = str.maketrans("’′´‘−–", "'''`--", "\ufeff\u200b")
_SYLLABLE = r"(?:[σs](?![a-rt-z])|([LHSXY])([+-]?))([0!`']?)"


def syllables(weights: str, marks: tuple[str, ...] = STRESSES) -> Syllables:
    """The syllables with any of these weights and any of these stress marks."""
    return frozenset(weight + mark for weight in weights for mark in marks)


ANY, MAIN = syllables(WEIGHTS), syllables(WEIGHTS, (PRIMARY,))


class TemplateReader:
    """A place in the text, from which things are taken and at which errors point."""

    def __init__(self, text: str) -> None:
        lines = re.sub(r"\r\n?", "\n", text).translate(_TYPOGRAPHY)
        self.text = re.sub("%.*", "", lines).rstrip()
        self.at = 0
        self.heaviest = (-1, 0)
        """The heaviest weight named so far, and where."""

    def take(self, expression: str) -> re.Match[str] | None:
        """Moves past the expression, if it comes next on this line."""
        found = re.compile(rf"[^\S\n]*+(?:{expression})").match(self.text, self.at)
        self.at = found.end() if found else self.at
        return found

    def keyword(self, words: str) -> str | None:
        """Takes one of the words."""
        found = self.take(rf"({words})(?![a-z])")
        return found[1] if found else None

    def need(self, expression: str, what: str) -> re.Match[str]:
        """Takes the expression, or fails."""
        return self.take(expression) or self.fail(f"expected {what}")

    def fail(self, cause: str, at: int | None = None) -> NoReturn:
        """Raises an error that shows the place, by default the current one."""
        self.at = self.at if at is None else at
        self.take("")
        before = self.text[: self.at].split("\n")
        after = self.text[self.at :].split("\n")[0]
        shown = " ".join(f"{before[-1][-40:]}▸{after[:30]}".split())
        shown = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in shown)
        line = len(before) if "\n" in self.text else None
        raise InputError(f'column {len(before[-1]) + 1}, at "{shown}": {cause}', line=line)

    def count(self, found: re.Match[str]) -> int:
        """The number in the match's first group."""
        if len(found[1]) > 2 or not 1 <= int(found[1]) <= MAX_COUNT:
            self.fail(f"give a number from 1 to {MAX_COUNT}", found.start(1))
        return int(found[1])

    def mention(self, weight: str, at: int) -> None:
        """Notes that the language must have this weight."""
        if WEIGHTS.index(weight) > self.heaviest[0]:
            self.heaviest = WEIGHTS.index(weight), at

    def edge(self, what: str = "the edge, L or R") -> Edge:
        """Takes `L` or `R`."""
        return "L" if self.need("([LR])", what)[1] == "L" else "R"

    def position(self) -> tuple[int, Edge] | None:
        """Takes a position: how many syllables lie between it and its edge, and the edge."""
        if not (found := self.take("([0-9]+)")):
            return None
        if found[1] not in ("1", "2", "3", "4", "5", "6"):
            self.fail("give one position from 1 to 6, as in 2R", found.start())
        return int(found[1]) - 1, self.edge()

    def syllable(self) -> Syllables | None:
        """Takes a class of syllables."""
        if not (found := self.take(_SYLLABLE)):
            return None
        weights = WEIGHTS
        if found[1]:
            self.mention(found[1], found.start())
            level = WEIGHTS.index(found[1])
            weights = {"": found[1], "+": WEIGHTS[level:], "-": WEIGHTS[: level + 1]}[found[2]]
        return syllables(weights, _MARKS[found[3]])

    def foot(self) -> Foot:
        """Takes a foot. Its `'` marks the head, whatever stress that syllable has so far."""
        start = self.need(r"\(", "a foot, such as (L' L)").start()
        parts: list[Syllables] = []
        heads = []
        while part := self.syllable():
            if part <= MAIN:
                heads.append(len(parts))
                part = syllables("".join(head[0] for head in part))
            parts.append(part)
        self.need(r"\)", "a syllable, or ) to close the foot")
        if len(heads) != 1 or len(parts) > MAX_COUNT:
            self.fail(f"a foot has up to {MAX_COUNT} syllables, and ' on just one: (L' L)", start)
        return Foot(tuple(parts), heads[0])

    def template(self, opens: bool = True, closes: bool = True) -> Template:
        """Takes a template. `opens` and `closes` allow the word's beginning and its end."""
        start = self.at
        items: list[Syllables | Run | Literal["#"]] = ["#"] if opens and self.take("#") else []
        while True:
            if self.take(r"\.\.\.|…"):
                items.append(Run(ANY))
            elif part := self.syllable():
                items.append(Run(part) if self.take(r"\*") else part)
            else:
                break
        if sum(item != "#" for item in items) > MAX_COUNT:
            self.fail(f"a template has at most {MAX_COUNT} syllables; shorten it", start)
        return (*items, "#") if closes and self.take("#") else tuple(items)
