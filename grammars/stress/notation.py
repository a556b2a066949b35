"""`parse_description`: Syllable Priority Codes (Bailey 1995) and the clauses that extend them.

    description = clause {";" clause}                       a new line is a ";" too
    clause      = "weights" WEIGHT... | ("no" | "require") template | case {"," case}
    case        = ["optional"] action {"or" action} [LENGTH] {("if" | "unless") template}
    action      = CODE | "lexical" | ("secondary" | "destress") ["some"] sites
                | "secondary" "every" NUMBER origin | "feet" FOOT... origin
    sites       = (POSITION | SYLLABLE ["/" template "_" template]) [side] [DIRECTION]
    origin      = "from" (POSITION | "main") [side]
    side        = ("before" | "after") "main"

docs/stress-codes.md says what each means.
"""

import re
from collections.abc import Callable
from typing import Literal, NoReturn

from phonolearn.fst.errors import InputError, LimitError
from phonolearn.grammars.stress.rules import (
    Case,
    Code,
    Description,
    Edge,
    Filter,
    Foot,
    Footing,
    Lexical,
    Mark,
    Rule,
    Run,
    Search,
    Side,
    Step,
    Syllables,
    Template,
)
from phonolearn.grammars.stress.syllables import PRIMARY, SECONDARY, STRESSES, SYLLABLES, WEIGHTS

MAX_CHARACTERS = 2_000
"""Of a description without its comments."""
MAX_COUNT = 12
"""Of the syllables in a foot or a template, and of any other number."""

ANY = frozenset(SYLLABLES)
_MAIN = frozenset(weight + PRIMARY for weight in WEIGHTS)
_MARKS = {"": STRESSES, "0": ("",), "!": STRESSES[1:], "`": (SECONDARY,), "'": (PRIMARY,)}
_TYPOGRAPHY = str.maketrans("’′‘−–", "''`--")
_SYLLABLE = r"(?:[σs](?![a-z])|([LHSXY])([+-]?))([0!`']?)"
_PLACES = {str(n): n - 1 if n < 7 else n - 10 for n in range(1, 10)}


def _syllables(weights: str, marks: tuple[str, ...] = STRESSES) -> Syllables:
    return frozenset(weight + mark for weight in weights for mark in marks)


class _Scanner:
    """A place in the text, from which words are taken and at which errors point."""

    def __init__(self, text: str) -> None:
        self.text = re.sub("%.*", "", text).translate(_TYPOGRAPHY).rstrip()
        self.at = 0

    def take(self, expression: str) -> re.Match[str] | None:
        found = re.compile(rf"[^\S\n]*(?:{expression})").match(self.text, self.at)
        self.at = found.end() if found else self.at
        return found

    def keyword(self, words: str) -> str | None:
        found = self.take(rf"({words})(?![a-z])")
        return found[1] if found else None

    def need(self, expression: str, what: str) -> re.Match[str]:
        return self.take(expression) or self.fail(f"expected {what}")

    def fail(self, cause: str, at: int | None = None) -> NoReturn:
        self.at = self.at if at is None else at
        self.take("")
        before = self.text[: self.at].split("\n")
        after = self.text[self.at :].split("\n")[0]
        shown = " ".join(f"{before[-1][-40:]}▸{after[:30]}".split())
        line = len(before) if "\n" in self.text else None
        raise InputError(f'column {len(before[-1]) + 1}, at "{shown}": {cause}', line=line)

    def count(self, found: re.Match[str]) -> int:
        if len(found[1]) > 2 or not 1 <= int(found[1]) <= MAX_COUNT:
            self.fail(f"give a number from 1 to {MAX_COUNT}", found.start(1))
        return int(found[1])


class _Parser(_Scanner):
    def __init__(self, text: str) -> None:
        super().__init__(text)
        self.heaviest = (-1, 0)  # The heaviest weight named so far, and where.
        self.mains: list[int] = []  # Where the current clause assigns main stress.

    def description(self) -> Description:
        clauses: list[Rule | Filter] = []
        weights, has_main = "", False
        while self.take(r"[\s;]*") and self.at < len(self.text):
            if self.keyword("weights"):
                listed = self.need(r"(?:[LHSXY] *)+", "weights, such as L H S")[0]
                weights = "".join(weight for weight in WEIGHTS if weight in weights + listed)
            elif word := self.keyword("no|require"):
                clauses.append(self.filter(word == "require"))
            else:
                self.mains = []
                cases = [self.case()]
                while self.take(r",\s*"):
                    cases.append(self.case())
                if has_main and self.mains:
                    self.fail(
                        "main stress is already assigned; join codes with , or `or`",
                        *self.mains[:1],
                    )
                has_main |= bool(self.mains)
                clauses.append(Rule(tuple(cases)))
            self.need(r"[;\n]|\Z", "the end of the clause; put ; between clauses")
        if not has_main:
            self.fail("there is no main stress; add a code such as 1L, or 0L for none")
        level, place = self.heaviest
        if weights and WEIGHTS.index(weights[-1]) < level:
            self.fail(f"this needs the weight {WEIGHTS[level]}; add it to the weights", place)
        named = WEIGHTS[: max(level + 1, 2)] if level >= 0 else "L"  # To name L is to imply H.
        return Description(weights or named, tuple(clauses))

    def mention(self, level: int, at: int) -> None:
        self.heaviest = max(self.heaviest, (level, at), key=lambda mention: mention[0])

    def case(self) -> Case:
        options: list[tuple[Step, ...]] = [()] if self.keyword("optional") else []
        options.append(self.action())
        while self.keyword("or"):
            options.append(self.action())
        conditions = []
        if not self.take(r"\(all\)") and self.take(r"\("):
            found = self.need(r"([0-9]+)([+-]?)\)", "a length, such as (3+), (2-) or (4)")
            size = self.count(found)
            if found[2] != "-":
                conditions.append(Filter(("#", *[ANY] * size), True))
            if found[2] != "+":
                conditions.append(Filter(("#", *[ANY] * (size + 1)), False))
        while word := self.keyword("if|unless"):
            conditions.append(self.filter(word == "if"))
        return Case(tuple(options), tuple(conditions))

    def action(self) -> tuple[Step, ...]:
        match self.keyword("secondary|destress|feet"):
            case "secondary" if self.keyword("every"):
                return self.every(self.count(self.need("([0-9]+)", "a number, as in every 2")))
            case "feet":
                feet = [self.foot()]
                while self.take(r"(?=\()"):
                    feet.append(self.foot())
                return self.origin(lambda _: tuple(feet))
            case None:
                self.mains.append(self.at)
                return (Lexical() if self.keyword("lexical") else self.code(),)
            case word:
                return (self.sites(word == "secondary"),)

    def code(self) -> Code:
        start = self.at
        self.need("(?=[0-9])", "a code such as 12/2R, or: lexical, secondary, destress, feet, no")
        levels = [self.level()]
        while levels[-1][0] and self.take("/"):
            levels.append(self.level())
        edge = self.edge("the edge, L or R" + (", or / and another level" if levels[-1][0] else ""))
        searches = []
        for index, (ranges, weights, marks) in enumerate(levels, 1):
            if not (taken := weights or WEIGHTS[len(levels) - index :]):
                self.fail(f"there are only {len(WEIGHTS)} weights; give fewer levels", start)
            if weights or index < len(levels):
                self.mention(WEIGHTS.index(taken[0]), start)
            searches += [Search(*ends, _syllables(taken, marks)) for ends in ranges]
        return Code(tuple(searches), edge, stressless=not levels[-1][0])

    def level(self) -> tuple[list[tuple[int, int]], str, tuple[str, ...]]:
        """Its ranges of positions (none for `0`), any weights that it names, and its marks."""
        if self.take("0"):
            return [], "", STRESSES
        digits = self.need("([1-9]+)", "positions, such as 12 or 12..89")[1]
        ranges = [(_PLACES[digit], _PLACES[digit]) for digit in digits]
        while dots := self.take(r"\.\.(?!\.)|…"):
            more = [
                _PLACES[d] for d in self.need("([1-9]+)", "where the range ends, such as 89")[1]
            ]
            start, stop = ranges.pop()[0], more.pop(0)
            if (start < 0) == (stop < 0):
                self.fail("a range joins 1-6 to 7-9, as in 12..89; list others", dots.start())
            step = 1 if start >= 0 else -1
            while ranges and ranges[-1] == (start - step,) * 2 and start not in (0, -1):
                start = ranges.pop()[0]
            while more and more[0] == stop + step and stop not in (0, -1):
                stop = more.pop(0)
            ranges += [(start, stop), *zip(more, more, strict=True)]
        weights, marks = "", _MARKS[""]
        while self.take("@"):
            found = self.need("(s)|w([1-5])|([LHSXY])", "s, w1 to w5, or one weight such as L")
            if found[1]:
                marks = (SECONDARY,)
            else:
                weights = found[3] or WEIGHTS[int(found[2]) - 1 :]
        return ranges, weights, marks

    def edge(self, what: str) -> Edge:
        return "L" if self.need("([LR])", what)[1] == "L" else "R"

    def position(self) -> tuple[int, Edge] | None:
        """How many syllables lie between it and its edge."""
        if not (found := self.take("([0-9]+)")):
            return None
        if found[1] not in ("1", "2", "3", "4", "5", "6"):
            self.fail("give one position from 1 to 6, as in 2R", found.start())
        return int(found[1]) - 1, self.edge("the edge, L or R")

    def side(self) -> Side:
        if not (word := self.keyword("before|after")):
            return None
        self.need("main", f"main, as in {word} main")
        return "before" if word == "before" else "after"

    def sites(self, stressed: bool) -> Mark:
        obligatory = not self.keyword("some")
        left: Template = ()
        right: Template = ()
        if position := self.position():
            focus, between = ANY, (ANY,) * position[0]
            left, right = (("#", *between), ()) if position[1] == "L" else ((), (*between, "#"))
        else:
            focus = self.syllable() or self.fail(
                "expected a position such as 2R, or a syllable such as H"
            )
            if self.take("/"):
                left = self.template(opens=True, closes=False)
                self.need("_+", "_, for the syllable's place in its context")
                right = self.template(opens=False, closes=True)
        start, side = self.at, self.side()
        if right if side == "before" else left if side else ():
            self.fail("this side has a context already; write the main stress in it, as σ'", start)
        if side:
            left, right = (
                (left, (Run(ANY), _MAIN)) if side == "before" else ((_MAIN, Run(ANY)), right)
            )
        return Mark(stressed, focus, left, right, self.keyword("rightwards|leftwards"), obligatory)

    def every(self, size: int) -> tuple[Step, ...]:
        """Feet of that size: they begin with their head at a position, and end with it from main."""

        def feet(edge: Edge, head: int) -> tuple[Foot, ...]:
            sizes = range(size, head, -1)
            return tuple(Foot((ANY,) * n, head if edge == "L" else n - 1 - head) for n in sizes)

        head = size - 1 if re.match(r"\s*from\s*main", self.text[self.at :]) else 0
        return self.origin(lambda edge: feet(edge, head))

    def origin(self, feet: Callable[[Edge], tuple[Foot, ...]]) -> tuple[Step, ...]:
        self.need("from", "from, as in from 1L or from main")
        if position := self.position():
            return (Footing(feet(position[1]), position[1], position[0], self.side()),)
        self.need("main", "main, or a position such as 1L")
        side = self.side()
        outwards = Footing(feet("R"), "R", 0, "before"), Footing(feet("L"), "L", 0, "after")
        return tuple(footing for footing in outwards if side in (None, footing.side))

    def foot(self) -> Foot:
        start = self.need(r"\(", "a foot, such as (L' L)").end() - 1
        syllables, heads = [], []
        while syllable := self.syllable():
            if syllable <= _MAIN:
                heads.append(len(syllables))
                syllable = _syllables("".join(head[0] for head in syllable))
            syllables.append(syllable)
        self.need(r"\)", "a syllable, or ) to close the foot")
        if len(heads) != 1 or len(syllables) > MAX_COUNT:
            self.fail(f"a foot has up to {MAX_COUNT} syllables, and ' on just one: (L' L)", start)
        return Foot(tuple(syllables), heads[0])

    def syllable(self) -> Syllables | None:
        if not (found := self.take(_SYLLABLE)):
            return None
        weights = WEIGHTS
        if found[1]:
            level = WEIGHTS.index(found[1])
            self.mention(level, found.start())
            weights = {"": found[1], "+": WEIGHTS[level:], "-": WEIGHTS[: level + 1]}[found[2]]
        return _syllables(weights, _MARKS[found[3]])

    def template(self, opens: bool, closes: bool) -> Template:
        """`opens` and `closes` say whether it may hold the word's beginning and its end."""
        start = self.at
        items: list[Syllables | Run | Literal["#"]] = ["#"] if opens and self.take("#") else []
        while True:
            if self.take(r"\.\.\.|…"):
                items.append(Run(ANY))
            elif syllable := self.syllable():
                items.append(Run(syllable) if self.take(r"\*") else syllable)
            else:
                break
        if sum(item != "#" for item in items) > MAX_COUNT:
            self.fail(f"a template has at most {MAX_COUNT} syllables; shorten it", start)
        return (*items, "#") if closes and self.take("#") else tuple(items)

    def filter(self, wanted: bool) -> Filter:
        start, template = self.at, self.template(opens=True, closes=True)
        if not set(template) - {"#"}:
            self.fail("expected syllables, such as # L # or H ... H", start)
        return Filter(template, wanted)


def parse_description(text: str) -> Description:
    """The description's syntax tree. An `InputError` marks the place of a mistake with ▸.

    >>> parse_description("12..89/1L; secondary H").weights
    'LH'
    """
    parser = _Parser(text)
    if len(" ".join(parser.text.split())) > MAX_CHARACTERS:
        raise LimitError(f"the description is too long; the limit is {MAX_CHARACTERS:,} characters")
    return parser.description()
