"""Reading constraints.

- `parse_constraint`: `*[+strident]#` (the handout's notation, with tiers), `F: Ident [voice]`, or
  a regular expression of the original Sublexical Learner.
- `parse_class`: one class of segments, such as `[+high, -back]`.
- `quote`: a symbol as the handout's notation must write it.
- `read_constraints`: a file of them, each with an optional mu and sigma.
"""

import re
import unicodedata
from typing import NamedTuple

from phonolearn.fst.errors import InputError, LimitError, located, remark
from phonolearn.grammars.constraints.constraint import Constraint, Faithfulness, Markedness
from phonolearn.grammars.constraints.patterns import (
    ANY,
    END,
    START,
    Choice,
    Lookahead,
    Pattern,
    Repeat,
    Segments,
    Series,
    named_symbols,
)
from phonolearn.grammars.numerals import parse_number
from phonolearn.grammars.segments import Chart, segment
from phonolearn.grammars.tables import Source, read_table

MAX_CONSTRAINTS = 20_000
MAX_NESTING = 20
MAX_SIZE = 2000
"""Segments in one pattern, with counted repeats written out and each open one counted 10 times."""

_QUOTED = r'"(?:[^"]|"")+"'
_CLASS = rf'\[(?:{_QUOTED}|[^\]"])*\]'
_LITERAL = r'[^\s\[\]()|*+?{}#"]+'
_REGEX_LITERAL = r"(?:\\[^\w\s]|[^\s\[\]()|*+?{}.^$\\])+"
_FEATURES = re.compile(r"\s*(?:[-+−–\d]+\s*[^\W\d]|[^\W\d]\w*\s*=)")
_UNTABBED = re.compile(r"(.+?)([,;]) ?([-−]?[\d.,]*?\d)(?:\2 ?([\d.,]+))?")
"""A constraint, its mu and its sigma, with commas or semicolons between them."""
_SHORTHANDS = {".": Segments(space=True), " ": Segments(symbols=(), space=True), r"\S": ANY}
_SHORTHANDS |= {r"\s": _SHORTHANDS[" "], r"\ ": _SHORTHANDS[" "]}


def quote(symbol: str) -> str:
    """The symbol, in quotation marks if it could be taken for anything else."""
    plain = all(unicodedata.category(character)[0] in "LM" for character in symbol)
    return symbol if plain and symbol != "on" else '"' + symbol.replace('"', '""') + '"'


def _symbols(text: str, chart: Chart) -> list[str]:
    """Symbols that are quoted, spaced, or run together."""
    symbols = []
    for token in re.findall(rf'{_QUOTED}|[^\s,"]+', text):
        if token.startswith('"'):
            symbols.append(chart.require(token[1:-1].replace('""', '"')))
        elif chart.find(token):
            symbols.append(token)
        else:
            symbols += next(iter(segment([token], chart)))
    return symbols


def parse_class(text: str, chart: Chart) -> Segments:
    """`[+high, -back]`, a list `[f θ]`, the complement `[^...]` of either, or `[]` for any."""
    body = text.strip().removeprefix("[").removesuffix("]")
    negated = body.startswith("^")
    body = body.removeprefix("^")
    if _FEATURES.match(body) or not body:
        return Segments(chart.parse_features(body), negated=negated)
    if body.strip().casefold() in chart.features and len(body.strip()) > 2:
        raise InputError(f"[{body}] has no value; write [+{body}] or [-{body}]")
    return Segments(symbols=tuple(_symbols(body, chart)), negated=negated)


class _Parser:
    """Recursive descent. The notations differ only in their atoms."""

    def __init__(self, text: str, chart: Chart, is_regex: bool) -> None:
        self.text, self.chart, self.is_regex = text, chart, is_regex
        self.position = 0 if is_regex else 1

    def take(self, pattern: str) -> re.Match[str] | None:
        match = re.compile(pattern if self.is_regex else rf"\s*(?:{pattern})").match(
            self.text, self.position
        )
        self.position = match.end() if match else self.position
        return match

    def fail(self, expected: str) -> InputError:
        rest = self.text[self.position :].strip()
        place = f"at {rest[:30]!r}" if rest else "at its end"
        return InputError(f"cannot read the constraint {self.text[:80]!r} {place}; {expected}")

    def choice(self, depth: int, leading: bool) -> Pattern:
        if depth > MAX_NESTING:
            raise LimitError(f"a constraint has over {MAX_NESTING} levels of brackets; simplify it")
        options = [self.series(depth, leading)]
        while self.take(r"\|"):
            options.append(self.series(depth, leading))
        return options[0] if len(options) == 1 else Choice(tuple(options))

    def series(self, depth: int, leading: bool) -> Pattern:
        parts: list[Pattern] = []
        while atoms := self.atoms(depth, leading and not parts):
            parts += [*atoms[:-1], self.repeated(atoms[-1])]
        if not parts and not self.is_regex:
            raise self.fail("expected a segment, a class such as [+voice], or #")
        return parts[0] if len(parts) == 1 else Series(tuple(parts))

    def repeated(self, body: Pattern) -> Pattern:
        if sign := self.take("([*+?])"):
            return Repeat(body, int(sign[1] == "+"), 1 if sign[1] == "?" else None)
        if count := self.take(r"\{([0-9]{1,6})(,([0-9]{1,6})?)?\}"):
            least = int(count[1])
            most = int(count[3]) if count[3] else None if count[2] else least
            if most is not None and most < least:
                raise self.fail("put the smaller count first")
            return Repeat(body, least, most)
        return body

    def atoms(self, depth: int, leading: bool) -> list[Pattern]:
        """The next atom, or several if they are segments run together."""
        if opening := self.take(r"\((\?[:=!])?" if self.is_regex else r"\(()"):
            body = self.choice(depth + 1, leading)
            if not self.take(r"\)"):
                raise self.fail("expected )")
            return [Lookahead(body, opening[1] == "?!") if opening[1] in ("?=", "?!") else body]
        return self._regex_atoms() if self.is_regex else self._handout_atoms(leading)

    def _handout_atoms(self, leading: bool) -> list[Pattern]:
        if self.take("#"):
            return [START if leading else END]
        if match := self.take(f"({_CLASS})"):
            return [parse_class(match[1], self.chart)]
        match = self.take(rf"(?!(?<=\s)on\s*\[)({_QUOTED}|{_LITERAL})")
        return self._literals(match[1]) if match else []

    def _regex_atoms(self) -> list[Pattern]:
        if match := self.take(r"[$^]"):
            return [START if match[0] == "^" else END]
        if match := self.take(r"[. ]|\\[sS ]"):
            return [_SHORTHANDS[match[0]]]
        if match := self.take(r"\[[^\]]+\]"):
            found = parse_class(match[0], self.chart)
            spaced = found.symbols is not None and (" " in match[0]) != found.negated
            return [Segments(found.features, found.symbols, found.negated, spaced)]
        match = self.take(_REGEX_LITERAL)
        if match is None:
            return []
        symbol = re.sub(r"\\(.)", r"\1", match[0])
        if not self.chart.find(symbol) and len(symbol) > 1 < len(self._literals(symbol)):
            raise self.fail(f"{symbol!r} is not one segment, so put spaces between its segments")
        return [Segments(symbols=(symbol,))]

    def _literals(self, text: str) -> list[Pattern]:
        return [Segments(symbols=(symbol,)) for symbol in _symbols(text, self.chart)]


def _size(pattern: Pattern) -> int:
    match pattern:
        case Series(parts) | Choice(parts):
            return max(1, sum(map(_size, parts)))
        case Repeat(body, least, most):
            return _size(body) * (least + 10 if most is None else max(most, 1))
        case Lookahead(body):
            return _size(body)
    return 1


def _faithfulness(text: str, chart: Chart) -> Faithfulness:
    match = re.fullmatch(
        rf"F:\s*(?:ident\s*[\[(]([^\])]*)[\])]|(max|dep))\s*({_CLASS})?", text, re.IGNORECASE
    )
    if match is None:
        raise InputError(
            f"cannot read {text[:80]!r}; write F: Ident [voice], F: Max or F: Dep, "
            "and then a class such as [+continuant] if it holds only for some segments"
        )
    context = parse_class(match[3], chart) if match[3] else ANY
    if match[2]:
        return Faithfulness(text, "max" if match[2].lower() == "max" else "dep", "", context)
    return Faithfulness(text, "ident", chart.feature(match[1]), context)


def parse_constraint(text: str, chart: Chart) -> Constraint:
    """Raises `InputError` for bad syntax, and for a feature or segment that the chart lacks.

    The original's files name letters that their charts lack, so a regular expression may.

    >>> parse_constraint("*[+high][+high]# on [+syllabic]", Chart.ipa()).tier.features
    (('syllabic', '+'),)
    """
    text = text.strip()
    if text.startswith("F:"):
        return _faithfulness(text, chart)
    parser = _Parser(text, chart, is_regex=not text.startswith("*"))
    pattern = parser.choice(0, leading=True)
    tier = None if parser.is_regex else parser.take(rf"on\s*({_CLASS})")
    if not text or not parser.take(r"\Z"):
        raise parser.fail("expected a segment or a class such as [+voice]")
    if _size(pattern) > MAX_SIZE:
        raise LimitError(f"the constraint {text[:80]!r} repeats too much; simplify it")
    return Markedness(text, pattern, tier and parse_class(tier[1], chart), parser.is_regex)


class Prior(NamedTuple):
    """A constraint with the Gaussian prior on its weight. `None` leaves a value to the learner."""

    constraint: Constraint
    mu: float | None = None
    sigma: float | None = None


def read_constraints(source: Source, chart: Chart, encoding: str = "utf-8") -> list[Prior]:
    """One constraint on each line, then optionally mu (a penalty is negative) and sigma."""
    columns = {"constraint": ("constraints",), "mu": (), "sigma": ()}
    table = read_table(source, encoding, tabs_only=True).select(columns)
    if len(table.rows) > MAX_CONSTRAINTS:
        raise LimitError(f"there are over {MAX_CONSTRAINTS:,} constraints; use fewer", table.name)
    priors = []
    for row in table.rows:
        text, mu, sigma = row.cells
        if not (mu or sigma) and (untabbed := _UNTABBED.fullmatch(text)):
            text, mu, sigma = (
                untabbed[1].strip('"' * text.startswith('"')),
                *untabbed.groups("")[2:],
            )
        with located(table.name, row.line):
            prior = Prior(
                parse_constraint(text, chart),
                parse_number(mu, "mu") if mu else None,
                parse_number(sigma, "sigma") if sigma else None,
            )
        if prior.sigma is not None and prior.sigma <= 0:
            raise table.error("sigma must be above 0; a small one holds the weight near mu", row)
        priors.append(prior)
    patterns = (c.pattern for c, _, _ in priors if isinstance(c, Markedness))
    named = dict.fromkeys(symbol for pattern in patterns for symbol in named_symbols(pattern))
    if unknown := [symbol for symbol in named if chart.describe(symbol) is None]:
        remark(f"{table.name}: not in the chart, so matching nothing: {' '.join(unknown)}")
    return priors
