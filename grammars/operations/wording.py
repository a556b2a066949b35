"""Operations in the handout's words, written and read.

- `describe`: "add [z] at right edge", "delete final nucleus", "make final segment [+voice]".
- `parse_changes`: reads those back, with or without "the", and with "last" for "final".
"""

import re

from phonolearn.fst.errors import InputError, LimitError
from phonolearn.grammars.operations.changes import (
    Change,
    Delete,
    Insert,
    Metathesize,
    Mutate,
    Replace,
    Symbols,
)
from phonolearn.grammars.operations.sites import Site
from phonolearn.grammars.segments import Chart, format_features, segment
from phonolearn.grammars.segments.segmenter import MAX_SEGMENTS

_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth")
_FROM_END = ("final", "penultimate", "antepenultimate")
_NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_ANCHORS = ("left", "nucleus", "stress", "right")
_QUOTED = r'"(?:[^"]|"")+"'
_BRACKETS = rf'\[(?:{_QUOTED}|[^\]"])*\]'


def reading_order(change: Change) -> tuple[object, ...]:
    """Affixes first, as in the handout; then roughly from left to right."""
    anchor, offset, index = change.site
    return (change.width > 0, _ANCHORS.index(anchor), index < 0, index, offset, repr(change))


def _ordinal(index: int) -> str:
    """0 is "first" and -1 "final"."""
    if index < 0:
        return _FROM_END[~index] if ~index < len(_FROM_END) else f"{_ordinal(~index)}-last"
    number = index + 1
    ending = "th" if number % 100 // 10 == 1 else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return _ORDINALS[index] if index < len(_ORDINALS) else f"{number}{ending}"


def _segment_at(site: Site) -> str:
    if site.anchor in ("left", "right"):
        return f"{_ordinal(site.offset)} segment"
    nucleus = "stressed nucleus" if site.anchor == "stress" else f"{_ordinal(site.index)} nucleus"
    if not site.offset:
        return nucleus
    nth = f"{_ordinal(abs(site.offset) - 1)} " * (abs(site.offset) > 1)
    return f"{nth}segment {'after' if site.offset > 0 else 'before'} {nucleus}"


def _gap_at(site: Site) -> str:
    if site in (Site("left"), Site("right")):
        return f"at {site.anchor} edge"
    if site.offset > 0:
        return f"after {_segment_at(site._replace(offset=site.offset - 1))}"
    return f"before {_segment_at(site)}"


def _span(site: Site, width: int) -> str:
    count = _NUMBERS[width - 1] if width <= len(_NUMBERS) else width
    if width == 1:
        return _segment_at(site)
    if site in (Site("left"), Site("right", -width)):
        return f"{'first' if site.anchor == 'left' else 'last'} {count} segments"
    return f"{count} segments from {_segment_at(site)}"


def _listed(symbols: Symbols) -> str:
    quoted = ('"' + s.replace('"', '""') + '"' if re.search(r'["\[\]]', s) else s for s in symbols)
    return f"[{' '.join(quoted)}]"


def describe(change: Change) -> str:
    """One change, in words."""
    if isinstance(change, Insert):
        return f"add {_listed(change.segments)} {_gap_at(change.site)}"
    span = _span(change.site, change.width)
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


def _number(text: str, names: tuple[str, ...]) -> int:
    digits = re.fullmatch(r"0*([1-9][0-9]{0,8})(st|nd|rd|th)?", text)
    if not digits and text not in names:
        raise InputError(f"{text!r} is not a number here; write {names[1]!r}, for example")
    if digits and int(digits[1]) > MAX_SEGMENTS:
        raise LimitError(f"{text!r} counts past the longest word, of {MAX_SEGMENTS} segments")
    return int(digits[1]) if digits else names.index(text) + 1


def _parse_ordinal(text: str) -> int:
    text = "final" if text == "last" else text
    if text in _FROM_END:
        return ~_FROM_END.index(text)
    number = _number(text.removesuffix("-last"), _ORDINALS)
    return -number if text.endswith("-last") else number - 1


def _parse_segment(text: str) -> Site:
    if match := re.fullmatch(r"(\S+) segment", text):
        offset = _parse_ordinal(match[1])
        return Site("left" if offset >= 0 else "right", offset)
    match = re.fullmatch(r"(?:(?:(\S+) )?segment (before|after) )?(\S+) (?:nucleus|vowel)", text)
    if match is None:
        raise InputError(
            f"{text!r} is not a position; write, for example, "
            "final segment, first nucleus, or segment before stressed nucleus"
        )
    distance = _number(match[1] or "first", _ORDINALS)
    offset = {"before": -distance, "after": distance}.get(match[2], 0)
    if match[3] == "stressed":
        return Site("stress", offset)
    return Site("nucleus", offset, _parse_ordinal(match[3]))


def _parse_gap(text: str) -> Site:
    if text in ("at left edge", "at right edge"):
        return Site("left" if "left" in text else "right")
    side, _, rest = text.partition(" ")
    if side not in ("before", "after"):
        raise InputError(
            f"{text!r} is not a gap; write at right edge, or before or after a segment"
        )
    site = _parse_segment(rest)
    return site._replace(offset=site.offset + (side == "after"))


def _parse_span(text: str) -> tuple[Site, int]:
    if match := re.fullmatch(r"(first|last|final) (\S+) segments", text):
        width = _number(match[2], _NUMBERS)
        return Site("left") if match[1] == "first" else Site("right", -width), width
    if match := re.fullmatch(r"(\S+) segments from (.+)", text):
        return _parse_segment(match[2]), _number(match[1], _NUMBERS)
    return _parse_segment(text), 1


def _parse_symbols(text: str, chart: Chart) -> Symbols:
    """Symbols are spaced; one token that is not in the chart is segmented, less an affix's dash."""
    tokens = re.findall(rf'{_QUOTED}|[^\s"]+', text)
    if not tokens:
        raise InputError("there is no segment between the brackets")
    if len(tokens) == 1 and not text.startswith('"') and not chart.find(tokens[0]):
        return next(iter(segment([tokens[0].strip("-") or "-"], chart)))
    return tuple(chart.require(t[1:-1].replace('""', '"') if t[0] == '"' else t) for t in tokens)


def _parse_change(words: str, lists: list[str], chart: Chart) -> Change:
    """In `words`, `[]` stands for each of the bracketed `lists`."""
    if match := re.fullmatch(r"(?:add|insert) \[\] ([^\[]+)", words):
        return Insert(_parse_gap(match[1]), _parse_symbols(lists[0], chart))
    if match := re.fullmatch(r"make ([^\[]+) \[\]( instead of \[\])?", words):
        return Mutate(_parse_segment(match[1]), *map(chart.parse_features, lists))
    if match := re.fullmatch(
        r"(?:change|replace) ([^\[]+?)(?:(?: from)? \[\])? (to|by) \[\]", words
    ):
        *old, new = (_parse_symbols(text, chart) for text in lists)
        if not old or len(old[0]) == 1:
            return Replace(_parse_segment(match[1]), new, *old)
    elif match := re.fullmatch(r"(delete|metathesi[sz]e) ([^\[]+?)( \[\])?", words):
        site, width = _parse_span(match[2])
        source = _parse_symbols(lists[0], chart) if lists else ()
        if len(source) in (0, width) and (match[1] == "delete" or width == 2):
            return (
                Delete(site, width, source) if match[1] == "delete" else Metathesize(site, source)
            )
    raise InputError(
        "write each change like one of: add [z] at right edge; delete final nucleus; change final "
        "segment from [f] to [v]; make final segment [+voice]; metathesize last two segments"
    )


def parse_changes(text: str, chart: Chart) -> list[Change]:
    """The changes of one operation, which commas separate. "no change" has none."""
    lists = [brackets[1:-1].strip() for brackets in re.findall(_BRACKETS, text)]
    outline = re.sub(_BRACKETS, " [] ", text).casefold().strip(' "“”')
    changes = []
    for clause in re.split(r",\s*and\b|,|\band\b", outline):
        words = " ".join(word for word in clause.split() if word != "the")
        count = words.count("[]")
        try:
            if words != "no change":
                changes.append(_parse_change(words, lists[:count], chart))
        except InputError as error:
            error.cause = f"cannot read the operation {text[:120]!r}: {error.cause}"
            raise
        del lists[:count]
    return changes
