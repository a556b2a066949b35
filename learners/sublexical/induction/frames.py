"""The places in a base that constraints may mention.

- `Frame`: some places that one constraint can mention together, and how to write it.
- `frames_for`: the frames at the edges and nuclei that a lexicon's operations touch.
- `touched`: those edges and nuclei.

Frames are described from the right edge. Those of the left edge are their mirror images.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from phonolearn.fst.strings import Bools, Floats, Ints, Strings
from phonolearn.grammars.operations import Operation, Site, Words
from phonolearn.learners.sublexical.induction.classes import Classes, Inventory

Side = Literal["left", "right"]
Choice = tuple[int, ...]
"""A class for each slot of a frame; -1 leaves the slot open."""
_Names = list[str | None]

_TOUCHING = 0.1
"""A site counts if it is changed in this share of the pairs outside the largest sublexicon."""
_EDGE = (0.03, 0.1, 0.6, 0.9)
_VOWELS, _TIER = (0.05, 0.2, 0.7), (0.1, 0.9)
_NUCLEUS = (0.05, 0.2, 0.6, 0.6, 0.35)
_RHYME = (0.2, 0.6, 0.7)
"""The salience of each frame's slots, from left to right. It falls off with distance."""
_LONG = (4, 5, 6)
"""The numbers of syllables from which a word may count as long."""
_REMOTE = 1.5
"""What it costs, in features, to mention a slot with no salience."""


class Slot(NamedTuple):
    """One place: what may stand there, what does in each base, and its salience from 0 to 1."""

    classes: Classes
    labels: Ints
    salience: float

    @property
    def costs(self) -> Floats:
        """For each class, how much there is to read in it here, in features."""
        return self.classes.costs + _REMOTE * (1 - self.salience)


@dataclass(frozen=True, eq=False)
class Frame:
    """`spell` puts the names of the slots' classes in a pattern that ends at the right edge."""

    slots: Sequence[Slot]
    spell: Callable[[_Names], list[str]]
    side: Side
    tier: str = ""
    shorter: "Frame | None" = None
    """A frame with a plainer way to write what leaves this one's last slot open."""

    def matches(self, choice: Choice) -> Bools:
        """The bases that violate the constraint."""
        chosen = zip(self.slots, choice, strict=True)
        found: Bools = np.logical_and.reduce(
            [slot.classes.members[index][slot.labels] for slot, index in chosen if index >= 0]
        )
        return found

    def cost(self, choice: Choice) -> float:
        """How much there is to read in the constraint, in features."""
        chosen = zip(self.slots, choice, strict=True)
        return sum(float(slot.costs[index]) for slot, index in chosen if index >= 0)

    def text(self, choice: Choice) -> str:
        """The constraint, in the handout's notation."""
        if self.shorter and choice[-1] < 0:
            same = tuple(map(_same_class, choice, self.slots, self.shorter.slots))
            if same.count(-1) == choice[:-1].count(-1):
                return self.shorter.text(same)
        chosen = zip(self.slots, choice, strict=True)
        parts = self.spell([slot.classes.names[i] if i >= 0 else None for slot, i in chosen])
        text = "*"
        for part in parts if self.side == "right" else reversed(parts):
            text += " " * (text[-1] not in "*#]" and part[0] not in "#[") + part
        return text + f" on {self.tier}" * bool(self.tier)


def _same_class(index: int, slot: Slot, other: Slot) -> int:
    """The other slot's class with the same members; -1 if there is none, or no class was given."""
    same = np.flatnonzero((other.classes.members == slot.classes.members[index]).all(axis=1))
    return int(same[0]) if index >= 0 and len(same) else -1


def _leading(names: _Names, anything: str) -> list[str]:
    """The names from the first that is given, with `anything` for the open slots after it."""
    first = next((index for index, name in enumerate(names) if name), len(names))
    return [name or anything for name in names[first:]]


class _Builder:
    """Makes the frames of one side."""

    def __init__(self, bases: Strings, inventory: Inventory, side: Side) -> None:
        self.inventory, self.side, self.chart = inventory, side, inventory.chart
        self.bases = bases if side == "right" else bases.reversed()
        self.absent = len(self.chart) + 1

    def _at(self, words: Strings, places: Ints) -> Ints:
        """The label at a place in each word; 0 just outside it."""
        labels = np.append(words.labels, [0]).take(words.starts + places, mode="clip")
        outside = np.where((places == -1) | (places == words.lengths), 0, self.absent)
        return np.where((places >= 0) & (places < words.lengths), labels, outside)

    def _last(self, words: Strings, classes: Classes, saliences: Sequence[float]) -> list[Slot]:
        return [
            Slot(classes, self._at(words, words.lengths + place), salience)
            for place, salience in enumerate(saliences, -len(saliences))
        ]

    def _only(self, tier: Bools) -> Strings:
        return self.bases.keep(tier[self.bases.labels])

    def edge(self) -> Frame:
        """The last segments: `*[+nasal][-voice]#`."""
        slots = self._last(self.bases, self.inventory.segments, _EDGE)
        return Frame(slots, lambda names: [*_leading(names, "[]"), "#"], self.side)

    def tier(self, tier: Bools, saliences: Sequence[float], among: Bools | None = None) -> Frame:
        """The last segments of a tier, or their number: `*#[+high]# on [+syllabic]`."""
        slots = self._last(self._only(tier), self.inventory.on_tier(tier), saliences)
        name = self.inventory.name(tier, among)
        return Frame(slots, lambda names: [*_leading(names, "[]"), "#"], self.side, name)

    def nucleus(self, later: int) -> Frame:
        """A nucleus that `later` others follow, with two segments before and consonants after."""
        segments, vowels = self.inventory.segments, self.inventory.vowels
        consonants = self.inventory.consonants
        vowel, consonant = vowels.names[1], consonants.names[1]
        site = Site("nucleus", 0, -1 - later)
        places = Words(self.bases, self.chart).gaps(site, np.arange(len(self.bases)))
        labels = [self._at(self.bases, places + offset) for offset in range(-2, 3)]
        is_vowel = np.append(self.chart.is_vowel, False)
        labels[3:] = [np.where(is_vowel[after], 0, after) for after in labels[3:]]
        labels[4][labels[3] == 0] = self.absent

        def spell(names: _Names) -> list[str]:
            coda = _leading(names[:2:-1], consonant)[::-1]
            coda = coda[:-1] if "#" in coda else [*coda, consonant + "*"]
            rest = [vowel, consonant + "*"] * later
            return [*_leading(names[:2], "[]"), names[2] or vowel, *coda, *rest, "#"]

        kinds = (segments, segments, vowels, consonants, consonants)
        return Frame(list(map(Slot, kinds, labels, _NUCLEUS)), spell, self.side)

    def rhyme(self) -> Frame:
        """The final consonant with the last two vowels, or in a monosyllable."""
        vowels, consonants = self.inventory.vowels, self.inventory.consonants
        vowel, margin = vowels.names[1], consonants.names[1] + "*"
        slots = self._last(self._only(self.chart.is_vowel), vowels, _RHYME[:2])
        final = self._at(self.bases, self.bases.lengths - 1)
        slots.append(Slot(consonants, np.where(self.chart.is_vowel[final], 0, final), _RHYME[2]))

        def spell(names: _Names) -> list[str]:
            parts = [part for name in _leading(names[:2], vowel) for part in (name, margin)]
            if names[2] == "#":
                return [*(parts[:-1] or [vowel]), "#"]
            return [*parts, *filter(None, names[2:]), "#"]

        tier = self.tier(self.chart.is_vowel, _RHYME[:2])
        return Frame(slots, spell, self.side, shorter=tier)

    def length(self) -> Frame:
        """An even number of syllables, `*#([][])*# on [+syllabic]`; an odd one; or many."""
        counts = self._only(self.chart.is_vowel).lengths
        possible = np.arange(counts.max() + 2)
        rows = {"([][])*#": possible % 2 == 0, "[]([][])*#": possible % 2 == 1}
        rows |= {f"[]{{{least}}}": possible >= least for least in _LONG}
        members = np.array(list(rows.values()))
        slot = Slot(Classes(list(rows), np.ones(len(rows)), members, members), counts, _TIER[-1])
        name = self.inventory.name(self.chart.is_vowel)
        return Frame([slot], lambda names: ["#", *filter(None, names)], "right", name)


def _places(site: Site) -> set[tuple[Side, int]]:
    if site.anchor == "left" or site.anchor == "right":
        return {(site.anchor, 0)}
    if site.anchor == "stress":
        return {("right", 0), ("right", 1)}
    if site.index < 0:
        return {("right", 0), ("right", -1 - site.index)}
    return {("left", 0), ("left", site.index)}


def touched(operations: Sequence[Operation], sizes: Ints) -> list[tuple[Side, int]]:
    """Each side that the operations work from, with the nuclei (0 is the outermost) they reach."""
    counts: Counter[tuple[Side, int]] = Counter()
    for operation, size in zip(operations, sizes.tolist(), strict=True):
        for place in set().union(*(_places(change.site) for change in operation.changes)):
            counts[place] += size
    least = _TOUCHING * (sizes.sum() - sizes.max())
    return sorted(place for place, count in counts.items() if count >= least) or [("right", 0)]


def frames_for(
    bases: Strings,
    inventory: Inventory,
    places: Sequence[tuple[Side, int]],
    tiers: Sequence[tuple[Side, Bools]] = (),
    length: bool = False,
) -> list[Frame]:
    """For the places that `touched` gives, some tiers besides the vowels', and perhaps length."""
    frames = [_Builder(bases, inventory, "right").length()] if length else []
    attested = np.bincount(bases.labels, minlength=len(inventory.chart) + 1) > 0
    for side, later in places:
        builder = _Builder(bases, inventory, side)
        if later == 0:
            frames.append(builder.edge())
            frames += [builder.tier(tier, _TIER, attested) for at, tier in tiers if at == side]
        if inventory.has_syllables:
            if later == 0:
                frames += [builder.tier(inventory.chart.is_vowel, _VOWELS), builder.rhyme()]
            frames.append(builder.nucleus(later))
    return frames
