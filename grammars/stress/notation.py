"""`parse_description`: Syllable Priority Codes (Bailey 1995) and the clauses that extend them.

    description = clause {";" clause}                       a new line is a ";" too
    clause      = "weights" WEIGHT... | ("no" | "require") template | case {"," case}
    case        = ["optional"] action {"or" action} [LENGTH] {("if" | "unless") template}
    action      = CODE | "lexical" | ("secondary" | "destress") ["some"] sites
                | "secondary" "every" NUMBER origin | "feet" foot... origin
    sites       = (POSITION | SYLLABLE ["/" template "_" template]) [side] [DIRECTION]
    origin      = "from" (POSITION | "main") [side]
    side        = ("before" | "after") "main"

`templates` reads the smaller parts, and docs/stress-codes.md says what everything means.
"""

import re
from collections.abc import Callable

from phonolearn.fst.errors import LimitError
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
    Template,
)
from phonolearn.grammars.stress.syllables import SECONDARY, STRESSES, WEIGHTS
from phonolearn.grammars.stress.templates import ANY, MAIN, MAX_COUNT, TemplateReader, syllables

MAX_CHARACTERS = 2_000
"""Of a description without its comments."""

_PLACES = {str(n): n - 1 if n < 7 else n - 10 for n in range(1, 10)}
_ACTIONS = (
    "a code such as 12/2R, or one of lexical, secondary, destress, feet, no, require, weights"
)


class _Parser(TemplateReader):
    def __init__(self, text: str) -> None:
        super().__init__(text)
        self.has_main = self.has_secondary = False  # From the clauses before this one.
        self.verbs: list[str] = []  # Of this clause's actions.

    def description(self) -> Description:
        clauses: list[Rule | Filter] = []
        weights = ""
        while self.take(r"[\s;]*") and self.at < len(self.text):
            if self.keyword("weights"):
                listed = self.need(r"(?:[LHSXY][ ,]*)+", "weights, such as L H S")[0]
                weights = "".join(weight for weight in WEIGHTS if weight in weights + listed)
            elif word := self.keyword("no|require"):
                clauses.append(self.filter(word == "require"))
            else:
                clauses.append(self.rule())
            self.need(r"[;\n]|\Z", "the end of the clause; put ; between clauses")
        if not self.has_main:
            self.fail("there is no main stress; add a code such as 1L, or 0L for none")
        level, place = self.heaviest
        if weights and WEIGHTS.index(weights[-1]) < level:
            self.fail(f"this needs the weight {WEIGHTS[level]}; add it to the weights", place)
        named = WEIGHTS[: max(level + 1, 2)] if level >= 0 else "L"  # To name L is to imply H.
        return Description(weights or named, tuple(clauses))

    def filter(self, wanted: bool) -> Filter:
        start, template = self.at, self.template()
        if not set(template) - {"#"}:
            self.fail("expected syllables, such as # L # or H ... H", start)
        return Filter(template, wanted)

    def rule(self) -> Rule:
        self.verbs = []
        cases = [self.case()]
        while self.take(r",\s*"):
            if not cases[-1].conditions:
                self.fail("the case before this one takes all words; put ; between two rules")
            cases.append(self.case())
        self.has_main |= "main" in self.verbs
        self.has_secondary |= not {"secondary", "feet"}.isdisjoint(self.verbs)
        return Rule(tuple(cases))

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
        """A clause's verb holds until another is given: `secondary 2R or 3R`."""
        verb = self.keyword("secondary|destress|feet") or (self.verbs or ["main"])[-1]
        self.verbs.append(verb)
        if verb == "main":
            start, step = self.at, Lexical() if self.keyword("lexical") else self.code()
            if self.has_main:
                self.fail("main stress is already assigned; is `secondary` missing?", start)
            return (step,)
        if verb == "feet":
            feet = [self.foot()]
            while self.take(r"(?=\()"):
                if len(feet) == MAX_COUNT:
                    self.fail(f"a rule has at most {MAX_COUNT} feet; join some, with σ, + or -")
                feet.append(self.foot())
            return self.footings(lambda edge, outwards: tuple(feet))
        if verb == "secondary" and self.keyword("every"):
            return self.every(self.count(self.need("([0-9]+)", "a number, as in every 2")))
        return (self.sites(verb == "secondary"),)

    def code(self) -> Code:
        start = self.need("(?=[0-9])", _ACTIONS).end()
        levels = [self.level()]
        while levels[-1][0] and self.take("/"):
            levels.append(self.level())
        stressless = not levels[-1][0]
        edge = self.edge("the edge, L or R" + ("" if stressless else ", or / and another level"))
        searches = []
        for index, (ranges, weights, marks) in enumerate(levels, 1):
            if not (taken := weights or WEIGHTS[len(levels) - index :]):
                self.fail(f"there are only {len(WEIGHTS)} weights; give fewer levels", start)
            if weights or index < len(levels):
                self.mention(taken[0], start)
            searches += [Search(*ends, syllables(taken, marks)) for ends in ranges]
        return Code(tuple(searches), edge, stressless)

    def level(self) -> tuple[list[tuple[int, int]], str, tuple[str, ...]]:
        """Its ranges of positions (none for `0`), any weights that it names, and its marks."""
        if self.take("0"):
            return [], "", STRESSES
        ranges, weights = self.ranges(), ""
        marks: tuple[str, ...] = STRESSES
        while sign := self.take("@"):
            found = self.need("(s)|w([1-5])|([LHSXY])", "s, w1 to w5, or one weight such as L")
            if not found[1]:
                weights = found[3] or WEIGHTS[int(found[2]) - 1 :]
            elif self.has_secondary:
                marks = (SECONDARY,)
            else:
                cause = "@s needs secondary stress; assign it first: secondary every 2 from 2L; ..."
                self.fail(cause, sign.start())
        return ranges, weights, marks

    def ranges(self) -> list[tuple[int, int]]:
        """The digits that count up to `..` and on from it make one range: `23..89` is 2 to 9."""
        before = [_PLACES[d] for d in self.need("([1-9]+)", "positions, such as 12 or 12..89")[1]]
        if not (dots := self.take(r"\.\.(?!\.)|…")):
            return list(zip(before, before, strict=True))
        after = [_PLACES[d] for d in self.need("([1-9]+)", "where the range ends, such as 89")[1]]
        start, stop = before.pop(), after.pop(0)
        if (start < 0) == (stop < 0):
            self.fail("a range joins 1-6 to 7-9, as in 12..89; list other positions", dots.start())
        step = 1 if start >= 0 else -1
        while before and before[-1] == start - step and start not in (0, -1):
            start = before.pop()
        while after and after[0] == stop + step and stop not in (0, -1):
            stop = after.pop(0)
        return [*zip(before, before, strict=True), (start, stop), *zip(after, after, strict=True)]

    def main(self, what: str) -> None:
        start = self.need("main", what).start()
        if not self.has_main:
            self.fail("there is no main stress yet; put its code before this clause", start)

    def side(self) -> Side:
        if not (word := self.keyword("before|after")):
            return None
        self.main(f"main, as in {word} main")
        return "before" if word == "before" else "after"

    def sites(self, stressed: bool) -> Mark:
        obligatory = not self.keyword("some")
        left: Template = ()
        right: Template = ()
        if position := self.position():
            focus, between = ANY, (ANY,) * position[0]
            if position[1] == "L":
                left = ("#", *between)
            else:
                right = (*between, "#")
        else:
            focus = self.syllable() or self.fail("expected a position or syllable, such as 2R or H")
            if self.take("/"):
                left = self.template(closes=False)
                self.need("_+", "_, for the syllable's place in its context")
                right = self.template(opens=False)
        start, side = self.at, self.side()
        if (side == "before" and right) or (side == "after" and left):
            self.fail("this side has a context already; write the main stress in it, as σ'", start)
        if side == "before":
            right = (Run(ANY), MAIN)
        elif side == "after":
            left = (MAIN, Run(ANY))
        return Mark(stressed, focus, left, right, self.keyword("rightwards|leftwards"), obligatory)

    def every(self, size: int) -> tuple[Step, ...]:
        """Feet of this size. Their head comes first from a position, and last from main stress."""

        def feet(edge: Edge, outwards: bool) -> tuple[Foot, ...]:
            head = size - 1 if outwards else 0
            sizes = range(size, head, -1)
            return tuple(Foot((ANY,) * n, head if edge == "L" else n - 1 - head) for n in sizes)

        return self.footings(feet)

    def footings(self, feet: Callable[[Edge, bool], tuple[Foot, ...]]) -> tuple[Step, ...]:
        self.need("from", "from, as in from 1L or from main")
        if position := self.position():
            skip, edge = position
            return (Footing(feet(edge, False), edge, skip, self.side()),)
        self.main("main, or a position such as 1L")
        side = self.side()
        both = Footing(feet("R", True), "R", 0, "before"), Footing(feet("L", True), "L", 0, "after")
        return tuple(footing for footing in both if side in (None, footing.side))


def parse_description(text: str) -> Description:
    """The description's syntax tree. An `InputError` marks the place of a mistake with ▸.

    >>> parse_description("12..89/1L; secondary H").weights
    'LH'
    """
    parser = _Parser(text)
    if len(re.sub(r"\s+", " ", parser.text)) > MAX_CHARACTERS:
        raise LimitError(f"the description is too long; the limit is {MAX_CHARACTERS:,} characters")
    return parser.description()
