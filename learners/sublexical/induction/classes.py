"""`Inventory`: a chart's natural classes, each under its shortest name."""

import contextlib
from dataclasses import dataclass
from functools import cached_property
from operator import itemgetter

import numpy as np

from phonolearn.fst.errors import InputError
from phonolearn.fst.strings import Bools, Floats
from phonolearn.grammars.constraints import parse_class, quote
from phonolearn.grammars.segments import Chart
from phonolearn.grammars.segments.chart import format_features

MAX_FEATURES = 3
_MAX_CLASSES = 4000
"""Once there are this many classes, none is named with more features."""
_DISCOUNT = 0.3
"""How much less a class counts towards similarity for each feature in its name."""
_MAJOR, _MAJOR_FEATURES = 0.5, ("syl", "son", "stress", "long")
"""The share of similarity that comes from the features of prosody, by how their names begin."""
_OBSCURE = 0.5
"""What a name costs, in features, for a value such as 0 or for being a complement."""

_Names = dict[int, tuple[float, tuple[str, ...]]]
"""For each set of labels (a bit for each), the cost of its name and the values in it."""


@dataclass(frozen=True, eq=False)
class Classes:
    """What may stand in one place of a constraint. `members` has a row for each class.

    Its columns are the edge (label 0), the chart's segments, and one for a place that a word
    lacks. Class 0 is the edge, `#`, and class 1 is every segment that can stand there.
    `major` has the classes of one feature of prosody.
    """

    names: list[str]
    costs: Floats
    members: Bools
    major: Bools

    @cached_property
    def similarity(self) -> Floats:
        """From 0 to 1, how many classes each two labels share."""
        major = _overlap(np.vstack([self.members[:2], self.major & self.members[1]]), 1.0)
        return (1 - _MAJOR) * _overlap(self.members, _DISCOUNT**self.costs) + _MAJOR * major


def _overlap(members: Bools, weights: Floats | float) -> Floats:
    shared = (members.T * weights) @ members
    shared[-1, -1] = 1
    norms = np.sqrt(np.maximum(shared.diagonal(), 1e-9))
    overlap: Floats = shared / norms / norms[:, None]
    return overlap


def _bits(members: Bools) -> int:
    return sum(1 << label for label in np.flatnonzero(members).tolist())


class Inventory:
    """Of equally short names, a class gets the one whose features come first in the chart.

    >>> Inventory(Chart.ipa("p t b d a".split())).consonants.names[:3]
    ['#', '[-syllabic]', '[-voice]']
    """

    def __init__(self, chart: Chart) -> None:
        self.chart = chart
        self._all = (1 << len(chart) + 1) - 2
        self._vowels = _bits(chart.is_vowel)

    @cached_property
    def _values(self) -> list[tuple[int, float, str]]:
        """The feature values that the notation can write, with their members and costs."""
        values = []
        for index, feature in enumerate(self.chart.features):
            for value in sorted(set(self.chart.column(feature)[1:].tolist())):
                text = format_features(((feature, value),))
                with contextlib.suppress(InputError):
                    found = parse_class(f"[{text}]", self.chart)
                    if found.features == ((feature, value),) and not set(text) & set('[]"'):
                        plain = value in ("+", "-") or feature == self.chart.nucleus
                        cost = 1 + _OBSCURE * (not plain) + index / 1000
                        values.append((_bits(found.members(self.chart)), cost, text))
        return sorted(values, key=lambda value: value[1])

    def _within(self, domain: int, cost: float = 0.0, name: tuple[str, ...] = ()) -> _Names:
        """The classes made by adding feature values to the name of `domain`."""
        names: _Names = {domain: (cost, name)}
        newest = dict(names)
        for _ in range(MAX_FEATURES):
            longer: _Names = {}
            for members, (cost, name) in newest.items():
                for others, more, text in self._values:
                    both = members & others
                    if both and both not in names and cost + more < longer.get(both, (np.inf,))[0]:
                        longer[both] = cost + more, (*name, text)
            names |= (newest := longer)
            if len(names) > _MAX_CLASSES:
                break
        return names

    @cached_property
    def _names(self) -> _Names:
        names = self._within(self._all)
        for members, cost, text in self._values:
            if members != self._all:
                complement = (cost + _OBSCURE, ("^" + text,))
                names[self._all ^ members] = min(
                    names.get(self._all ^ members, complement), complement
                )
        return names

    @cached_property
    def _major(self) -> Bools:
        features = [name for name in self.chart.features if name.startswith(_MAJOR_FEATURES)]
        rows = [self.chart.members(((name, value),)) for name in features for value in "+-"]
        return np.pad(np.array(rows, dtype=bool).reshape(-1, len(self.chart) + 1), ((0, 0), (0, 1)))

    def _classes(self, domain: int, names: _Names) -> Classes:
        written = {bits: (cost, f"[{', '.join(name)}]") for bits, (cost, name) in names.items()}
        rows = {1: (1.0, "#"), domain: written[domain]}
        for label, symbol in enumerate(self.chart.rows, 1):
            if domain >> label & 1:
                written[1 << label] = (1 + _OBSCURE, quote(symbol))
        del written[domain]
        rows |= sorted(written.items(), key=itemgetter(1))
        width = len(self.chart) + 2
        packed = np.frombuffer(b"".join(b.to_bytes(width, "little") for b in rows), np.uint8)
        members = np.unpackbits(packed.reshape(-1, width), axis=1, count=width, bitorder="little")
        costs, texts = zip(*rows.values(), strict=True)
        return Classes(list(texts), np.array(costs), members.astype(bool), self._major)

    def _subclasses(self, domain: int) -> Classes:
        names = self._within(domain, *self._names[domain])
        names |= {
            bits: name
            for bits, name in self._names.items()
            if bits & domain == bits and name < names.get(bits, (np.inf,))
        }
        return self._classes(domain, names)

    @property
    def has_syllables(self) -> bool:
        """Whether there are both vowels and consonants."""
        return 0 < self._vowels < self._all and self._vowels in self._names

    @cached_property
    def segments(self) -> Classes:
        """Every class."""
        return self._classes(self._all, self._names)

    @cached_property
    def vowels(self) -> Classes:
        """The classes of vowels."""
        return self._subclasses(self._vowels)

    @cached_property
    def consonants(self) -> Classes:
        """The classes of consonants."""
        return self._subclasses(self._all ^ self._vowels)

    def on_tier(self, tier: Bools) -> Classes:
        """The classes of a tier, named as if there were no other segments."""
        return self._classes(_bits(tier), self._within(_bits(tier)))

    def name(self, members: Bools, among: Bools | None = None) -> str:
        """The shortest name that picks out `members` (from `among`); failing that, their list."""
        wanted, seen = _bits(members), self._all if among is None else _bits(among)
        if names := [name for bits, name in self._names.items() if bits & seen == wanted]:
            return f"[{', '.join(min(names)[1])}]"
        return f"[{' '.join(map(quote, self.chart.symbols_in(members)))}]"
