"""Operations in the handout's words, written and read.

- `describe`: "add [z] at right edge", "delete final nucleus", "make final segment [+voice]".
- `describe_all`: an operation's changes, with a loss and a gain of stress as one shift.
- `parse_changes`: reads those back, with or without "the", and with "last" for "final".
"""

import re
from collections.abc import Sequence
from itertools import groupby

from phonolearn.fst.errors import InputError
from phonolearn.grammars.operations.changes import (
    Change,
    Delete,
    Insert,
    Metathesize,
    Mutate,
    Replace,
    Symbols,
    stress_values,
)
from phonolearn.grammars.operations.positions import (
    gap_at,
    is_uncounted,
    parse_gap,
    parse_segment,
    parse_span,
    parse_stretch,
    segment_at,
    span_at,
    stretch_of,
)
from phonolearn.grammars.operations.sites import Site, Stretch
from phonolearn.grammars.operations.stretches import Copy, Overwrite, Template
from phonolearn.grammars.segments import Chart, format_features, segment

_ANCHORS = ("left", "nucleus", "stress", "right")
_QUOTED = r'"(?:[^"]|"")+"'
_BRACKETS = rf'\[(?:{_QUOTED}|[^\]"])*\]'
_TOKEN = rf'{_QUOTED}|[^\s"]+'
_SLOT = r"C([0-9]{1,3})"
_PIECE = r"\[\]|(?:unstressed )?copy of \([^()\[+]+\)"


def reading_order(change: Change) -> tuple[object, ...]:
    """Affixes first, as in the handout; then roughly from left to right."""
    anchor, offset, index, _ = change.site
    return (change.width > 0, _ANCHORS.index(anchor), index < 0, index, offset, repr(change))


def _listed(symbols: Sequence[str | int]) -> str:
    def written(symbol: str | int) -> str:
        if isinstance(symbol, int):
            return f"C{symbol}"
        odd = re.search(rf'["\[\]]|^{_SLOT}$', symbol)
        return '"' + symbol.replace('"', '""') + '"' if odd else symbol

    return f"[{' '.join(map(written, symbols))}]"


def describe(change: Change) -> str:
    """One change, in words."""
    match change:
        case Insert(site, segments):
            return f"add {_listed(segments)} {gap_at(site)}"
        case Copy(site, pieces, unstressed):
            copy = "unstressed " * unstressed + "copy of"
            parts = (
                f"{copy} ({stretch_of(piece)})" if isinstance(piece, Stretch) else _listed(piece)
                for piece in pieces
            )
            return f"add {' + '.join(parts)} {gap_at(site)}"
        case Template(_, pattern):
            return f"fit consonants to {_listed(pattern)}"
        case Overwrite(site, end, segments):
            old = stretch_of(Stretch(site, end), counted=False)
            return f"replace {old} by {_listed(segments)}" if segments else f"delete {old}"
    span = span_at(change.site, change.width)
    match change:
        case Mutate(_, features, source):
            old = f" instead of [{format_features(source)}]" if source else ""
            return f"make {span} [{format_features(features)}]{old}"
        case Replace(_, [new], source):
            old = f" from {_listed(source)}" if source else ""
            return f"change {span}{old} to {_listed((new,))}"
        case Replace(_, segments, source):
            return f"replace {span}{f' {_listed(source)}' * bool(source)} by {_listed(segments)}"
        case Delete(source=source) | Metathesize(source=source):
            verb = "delete" if isinstance(change, Delete) else "metathesize"
            return f"{verb} {span}{f' {_listed(source)}' * bool(source)}"
    raise TypeError(change)


def _stress_shift(site: Site, chart: Chart) -> list[Change]:
    return [
        Mutate(Site("stress"), stress_values(chart, "-")),
        Mutate(site, stress_values(chart, "+")),
    ]


def describe_all(changes: Sequence[Change], chart: Chart) -> str:
    """One operation, in words."""
    for site in (change.site for change in changes if isinstance(change, Mutate)):
        shift = _stress_shift(site, chart)
        if all(changes.count(change) == 1 for change in shift):
            others = (describe(change) for change in changes if change not in shift)
            return ", ".join([*others, f"shift stress to {segment_at(site)}"])
    return ", ".join(map(describe, changes)) or "no change"


def _parse_symbols(text: str, chart: Chart) -> Symbols:
    """Symbols are spaced; one token that is not in the chart is segmented, less an affix's dash."""
    tokens = re.findall(_TOKEN, text)
    if not tokens:
        raise InputError("there is no segment between the brackets")
    if len(tokens) == 1 and not text.startswith('"') and not chart.find(tokens[0]):
        return next(iter(segment([tokens[0].strip("-") or "-"], chart)))
    return tuple(chart.require(t[1:-1].replace('""', '"') if t[0] == '"' else t) for t in tokens)


def _parse_template(text: str, chart: Chart) -> Template:
    pattern: list[int | str] = []
    for token in re.findall(_TOKEN, text):
        slot = re.fullmatch(_SLOT, token)
        pattern += [int(slot[1])] if slot else _parse_symbols(token, chart)
    numbers = [number for number, _ in groupby(s for s in pattern if isinstance(s, int))]
    if not numbers or numbers != list(range(1, len(numbers) + 1)):
        raise InputError("number the consonants in order, with spaces, as in [C1 a C2 C2 a C3]")
    return Template(Site("left"), tuple(pattern))


def _require_stress(chart: Chart) -> None:
    if not stress_values(chart, "+"):
        raise InputError("the chart has no feature `stress`; add it there")


def _parse_copy(text: str, gap: str, lists: list[str], chart: Chart) -> Copy:
    fixed, pieces = iter(lists), re.findall(_PIECE, text)
    kinds = {piece.startswith("unstressed") for piece in pieces if piece != "[]"}
    if len(kinds) != 1:
        raise InputError("pieces joined by + need a copy, and all copies or none be unstressed")
    if True in kinds:
        _require_stress(chart)
    parts = (
        _parse_symbols(next(fixed), chart)
        if piece == "[]"
        else parse_stretch(piece.partition("(")[2][:-1].strip())
        for piece in pieces
    )
    return Copy(parse_gap(gap), tuple(parts), True in kinds)


def _parse_change(words: str, lists: list[str], chart: Chart) -> Change:
    """In `words`, `[]` stands for each of the bracketed `lists`."""
    if match := re.fullmatch(r"(?:add|insert) \[\] ([^\[(]+)", words):
        return Insert(parse_gap(match[1]), _parse_symbols(lists[0], chart))
    pieces = rf"(?:{_PIECE})(?: ?\+ ?(?:{_PIECE}))*"
    if match := re.fullmatch(rf"(?:add|insert) ({pieces}) ([^\[(]+)", words):
        return _parse_copy(match[1], match[2], lists, chart)
    if words == "fit consonants to []":
        return _parse_template(lists[0], chart)
    if match := re.fullmatch(r"make ([^\[]+) \[\]( instead of \[\])?", words):
        return Mutate(parse_segment(match[1]), *map(chart.parse_features, lists))
    match = re.fullmatch(r"delete ([^\[]+)|(?:change|replace) ([^\[]+) (?:to|by) \[\]", words)
    if match and is_uncounted(stretch := match[1] or match[2]):
        return Overwrite(*parse_stretch(stretch), _parse_symbols(lists[0], chart) if lists else ())
    if match := re.fullmatch(
        r"(?:change|replace) ([^\[]+?)(?:(?: from)? \[\])? (to|by) \[\]", words
    ):
        *old, new = (_parse_symbols(text, chart) for text in lists)
        if not old or len(old[0]) == 1:
            return Replace(parse_segment(match[1]), new, *old)
    elif match := re.fullmatch(r"(delete|metathesi[sz]e) ([^\[]+?)( \[\])?", words):
        site, width = parse_span(match[2])
        source = _parse_symbols(lists[0], chart) if lists else ()
        if len(source) in (0, width) and (match[1] == "delete" or width == 2):
            return (
                Delete(site, width, source) if match[1] == "delete" else Metathesize(site, source)
            )
    raise InputError(
        "write each change like one of: add [z] at right edge; delete final nucleus; change final "
        "segment from [f] to [v]; make final segment [+voice]; metathesize last two segments; "
        "shift stress to final nucleus; fit consonants to [C1 u C2 i C3]; "
        "add copy of (first syllable) at left edge"
    )


def parse_changes(text: str, chart: Chart) -> list[Change]:
    """The changes of one operation, which commas separate. "no change" has none."""
    lists = [brackets[1:-1].strip() for brackets in re.findall(_BRACKETS, text)]
    outline = re.sub(_BRACKETS, " [] ", text).casefold().strip(' "“”')
    changes: list[Change] = []
    for clause in re.split(r",\s*and\b|,|\band\b", outline):
        words = " ".join(word for word in clause.replace("(", " ( ").split() if word != "the")
        words, count = words.replace("( ", "("), words.count("[]")
        try:
            if match := re.fullmatch(r"(?:shift|move) stress to ([^\[]+)", words):
                _require_stress(chart)
                goal = (
                    match[1].replace("syllable", "nucleus") if is_uncounted(match[1]) else match[1]
                )
                changes += _stress_shift(parse_segment(goal), chart)
            elif words != "no change":
                changes.append(_parse_change(words, lists[:count], chart))
        except InputError as error:
            error.cause = f"cannot read the operation {text[:120]!r}: {error.cause}"
            raise
        del lists[:count]
    return changes
