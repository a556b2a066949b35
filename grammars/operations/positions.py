"""Places in a word, in the handout's words.

- `segment_at`, `gap_at`, `span_at`, `stretch_of`: "final nucleus", "after stressed syllable",
  "last two segments", "first onset".
- `parse_segment`, `parse_gap`, `parse_span`, `parse_stretch`: read those back.
"""

import re

from phonolearn.fst.errors import InputError, LimitError
from phonolearn.grammars.operations.sites import Site, Stretch, syllable_parts
from phonolearn.grammars.segments.segmenter import MAX_SEGMENTS

_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth")
_FROM_END = ("final", "penultimate", "antepenultimate")
_NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_RANK = r"((?:\S+ )?(?:pre|post)tonic|\S+)"
_PART = rf"{_RANK} (syllable|onset|rhyme|rime|coda)"


def _ordinal(index: int) -> str:
    """0 is "first" and -1 "final"."""
    if index < 0:
        return _FROM_END[~index] if ~index < len(_FROM_END) else f"{_ordinal(~index)}-last"
    number = index + 1
    ending = "th" if number % 100 // 10 == 1 else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return _ORDINALS[index] if index < len(_ORDINALS) else f"{number}{ending}"


def _nth(distance: int) -> str:
    return f"{_ordinal(abs(distance) - 1)} " * (abs(distance) > 1)


def _rank(site: Site) -> str:
    """Which nucleus or syllable it is counted from."""
    if site.anchor == "nucleus":
        return _ordinal(site.index)
    if not site.index:
        return "stressed"
    return _nth(site.index) + ("posttonic" if site.index > 0 else "pretonic")


def segment_at(site: Site) -> str:
    """The segment that starts at the site."""
    if site.anchor in ("left", "right"):
        return f"{_ordinal(site.offset)} segment"
    unit = f"{_rank(site)} {'syllable' if site.edge else 'nucleus'}"
    if site.edge == ("start" if site.offset >= 0 else "end"):
        return f"{_ordinal(site.offset)} segment of {unit}"
    distance = site.offset + (site.edge == "end")
    return (
        f"{_nth(distance)}segment {'after' if distance > 0 else 'before'} {unit}"
        if distance
        else unit
    )


def gap_at(site: Site) -> str:
    """The site itself."""
    if site in (Site("left"), Site("right")):
        return f"at {site.anchor} edge"
    if site.edge and not site.offset:
        return f"{'before' if site.edge == 'start' else 'after'} {_rank(site)} syllable"
    return (
        f"after {segment_at(site.moved(-1))}" if site.offset > 0 else f"before {segment_at(site)}"
    )


def span_at(site: Site, width: int) -> str:
    """That many segments from the site on."""
    count = _NUMBERS[width - 1] if width <= len(_NUMBERS) else width
    if width == 1:
        return segment_at(site)
    if site in (Site("left"), Site("right", -width)):
        return f"{'first' if site.anchor == 'left' else 'last'} {count} segments"
    return f"{count} segments from {segment_at(site)}"


def stretch_of(stretch: Stretch, counted: bool = True) -> str:
    """With `counted`, one that always has the same length is named as a span."""
    start, end = stretch
    for name, part in syllable_parts(start._replace(offset=0, edge="")).items():
        if part == stretch:
            return f"{_rank(start)} {name}"
    width = end.offset - start.offset
    if counted and width > 0 and start.moved(width) == end:
        return span_at(start, width)
    first, last = segment_at(start), segment_at(end.moved(-1))
    if (start.edge, start.offset) == ("start", 0):
        first = f"{_rank(start)} syllable"
    if (end.edge, end.offset) == ("end", 0):
        last = f"{_rank(end)} syllable"
    return f"{first} through {last}"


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


def _parse_rank(text: str) -> Site:
    if match := re.fullmatch(r"(?:(\S+) )?(pre|post)tonic", text):
        distance = _number(match[1] or "first", _ORDINALS)
        return Site("stress", 0, distance if match[2] == "post" else -distance)
    return Site("stress") if text == "stressed" else Site("nucleus", 0, _parse_ordinal(text))


def parse_segment(text: str) -> Site:
    """The inverse of `segment_at`."""
    if match := re.fullmatch(rf"(\S+) segment(?: of {_RANK} syllable)?", text):
        offset = _parse_ordinal(match[1])
        if match[2]:
            return _parse_rank(match[2])._replace(
                offset=offset, edge="end" if offset < 0 else "start"
            )
        return Site("left" if offset >= 0 else "right", offset)
    beside = r"(?:(?:(\S+) )?segment (before|after) )?"
    match = re.fullmatch(rf"{beside}{_RANK} (nucleus|vowel|syllable)", text)
    if match is None or (match[4] == "syllable" and not match[2]):
        raise InputError(
            f"{text!r} is not a position; write, for example, "
            "final segment, first nucleus, or segment before stressed nucleus"
        )
    nucleus, distance = _parse_rank(match[3]), _number(match[1] or "first", _ORDINALS)
    start, end = nucleus, nucleus.moved(1)
    if match[4] == "syllable":
        start, end = syllable_parts(nucleus)["syllable"]
    return {"before": start.moved(-distance), "after": end.moved(distance - 1)}.get(match[2], start)


def parse_gap(text: str) -> Site:
    """The inverse of `gap_at`."""
    if text in ("at left edge", "at right edge"):
        return Site("left" if "left" in text else "right")
    side, _, rest = text.partition(" ")
    if side not in ("before", "after"):
        raise InputError(
            f"{text!r} is not a gap; write at right edge, or before or after a segment"
        )
    return parse_stretch(rest)[side == "after"]


def parse_span(text: str) -> tuple[Site, int]:
    """The inverse of `span_at`."""
    if match := re.fullmatch(r"(first|last|final) (\S+) segments", text):
        width = _number(match[2], _NUMBERS)
        return Site("left") if match[1] == "first" else Site("right", -width), width
    if match := re.fullmatch(r"(\S+) segments from (.+)", text):
        return parse_segment(match[2]), _number(match[1], _NUMBERS)
    return parse_segment(text), 1


def is_uncounted(text: str) -> bool:
    """Whether the words name a stretch otherwise than by its number of segments."""
    return " through " in text or re.fullmatch(_PART, text) is not None


def parse_stretch(text: str) -> Stretch:
    """The inverse of `stretch_of`."""
    if text.count(" through ") == 1:
        first, last = map(parse_stretch, text.split(" through "))
        return Stretch(first.start, last.end)
    if match := re.fullmatch(_PART, text):
        return syllable_parts(_parse_rank(match[1]))[match[2].replace("rime", "rhyme")]
    site, width = parse_span(text)
    return Stretch(site, site.moved(width))
