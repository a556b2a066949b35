"""`Chart`: segments with their features, and the natural classes that those define."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, Literal, get_args

import numpy as np

from phonolearn.fst.alphabet import Alphabet
from phonolearn.fst.errors import InputError, suggestion
from phonolearn.fst.results import ResultTable
from phonolearn.fst.strings import Bools, Ints
from phonolearn.grammars.segments import ipa, spelling
from phonolearn.grammars.segments.symbols import fold, loose

Kind = Literal["ipa", "spelling", "arpabet", "user"]
Features = tuple[tuple[str, str], ...]
"""Some features with their values: `(("voice", "+"),)`."""


def feature_name(text: str) -> str:
    """A feature's name, whatever its case and spacing."""
    return re.sub(r"\s+", "_", text.strip().casefold())


def format_features(features: Features) -> str:
    """`+voice, -nasal`; a value that is not a sign or a whole number is written `place=velar`."""
    return ", ".join(
        value + name if re.fullmatch(r"[+-]|-?\d+", value) else f"{name}={value}"
        for name, value in features
    )


class Chart:
    """An immutable feature chart. Arrays about segments are indexed by label; 0 is no segment.

    An `ipa` or `spelling` chart is open: it holds the segments met so far; `extended` adds more.

    >>> chart = Chart.ipa("p b m a".split())
    >>> chart.symbols_in(chart.members(chart.parse_features("+voice, -syll")))
    ('b', 'm')
    """

    def __init__(
        self,
        features: Sequence[str],
        rows: Mapping[str, Sequence[str]],
        kind: Kind = "user",
        nucleus: str = "syllabic",
    ) -> None:
        self.features = tuple(features)
        self.rows = {symbol: tuple(values) for symbol, values in rows.items()}
        self.kind = kind
        self.nucleus = nucleus
        self.alphabet = Alphabet(self.rows)
        blank = [""] * len(self.features)
        self.values = np.array([blank, *self.rows.values()], dtype=str).reshape(-1, len(blank))
        self._mutations: dict[Features, Ints] = {}

    @classmethod
    def ipa(cls, symbols: Iterable[str] = ()) -> "Chart":
        """The built-in IPA chart, holding these segments."""
        return cls(ipa.FEATURES, {}, "ipa").extended(symbols)

    @classmethod
    def spelling(cls, letters: Iterable[str] = ()) -> "Chart":
        """The chart for plain spelling, holding these letters."""
        return cls(spelling.FEATURES, {}, "spelling").extended(letters)

    def __len__(self) -> int:
        return len(self.rows)

    def __bool__(self) -> bool:
        return True  # An open chart is a chart before it has any segment.

    def __repr__(self) -> str:
        return f"<Chart ({self.kind}): {len(self)} segments, {len(self.features)} features>"

    def _repr_html_(self) -> str:
        rows = [(symbol, *values) for symbol, values in self.rows.items()]
        return ResultTable(("symbol", *self.features), rows)._repr_html_()

    # Symbols

    def _keys(self, symbol: str) -> tuple[str, ...]:
        """From the strictest to the loosest."""
        exact = unicodedata.normalize("NFD", symbol)
        return (exact,) if self.kind == "spelling" else (exact, fold(symbol), loose(symbol))

    @cached_property
    def _labels(self) -> dict[tuple[int, str], int]:
        labels: dict[tuple[int, str], int] = {}
        for label, symbol in enumerate(self.rows, 1):
            for key in enumerate(self._keys(symbol)):
                labels.setdefault(key, label)
        return labels | {(-1, symbol): label for label, symbol in enumerate(self.rows, 1)}

    def find(self, symbol: str) -> int:
        """The label of the symbol in any of its spellings; 0 if it is not here."""
        return self._labels.get((-1, symbol)) or next(
            filter(None, map(self._labels.get, enumerate(self._keys(symbol)))), 0
        )

    def describe(self, symbol: str) -> tuple[str, ...] | None:
        """The values of a symbol that is here or could be added; `None` for any other."""
        if label := self.find(symbol):
            return self.rows[self.alphabet.symbol(label)]
        if self.kind == "spelling":
            return spelling.features_of(symbol)
        return ipa.features_of(symbol) if self.kind == "ipa" else None

    def require(self, symbol: str) -> str:
        """The symbol, if it is here or could be added. Raises `InputError` if not."""
        if self.describe(symbol) is None:
            raise InputError(f"the chart has no segment {symbol!r}; correct it, or add it there")
        return symbol

    def symbols_in(self, members: Bools) -> tuple[str, ...]:
        """The symbols of a class."""
        return self.alphabet.decode(np.flatnonzero(members).tolist())

    def _with(self, rows: Mapping[str, Sequence[str]]) -> "Chart":
        return Chart(self.features, rows, self.kind, self.nucleus)

    def extended(self, symbols: Iterable[str]) -> "Chart":
        """This chart with the symbols that it lacks; labels stay. A closed chart must have them."""
        new: dict[str, str] = {}
        for symbol in symbols:
            if not self.find(symbol):
                new.setdefault(self._keys(symbol)[-1], self.require(symbol))
        rows = {symbol: self.describe(symbol) or () for symbol in new.values()}
        return self._with(self.rows | rows) if rows else self

    def respelled(self, spellings: Mapping[int, str]) -> "Chart":
        """The same labels and features, with these labels' symbols spelled otherwise."""
        rows = {spellings.get(i, s): row for i, (s, row) in enumerate(self.rows.items(), 1)}
        return self if list(rows) == list(self.rows) or len(rows) < len(self) else self._with(rows)

    # Features

    def feature(self, text: str) -> str:
        """The full name of a feature, which may be cut short (`syll`) if that is unambiguous."""
        name = feature_name(text)
        for wanted in (name, name.replace("constr_", "constricted_")):
            if wanted in self.features:
                return wanted
        longer = [feature for feature in self.features if name and feature.startswith(name)]
        if len(longer) == 1:
            return longer[0]
        remedy = "say " + " or ".join(longer) if longer else suggestion(name, self.features)
        raise InputError(f"the chart has no feature {text.strip()!r}; {remedy}")

    def parse_features(self, text: str) -> Features:
        """Reads `+voice, -son, 2hi, place=velar`. Commas between signed features are optional."""
        features = []
        items = re.split(r",|\s+(?=[+\-−–0]\s*[^\W\d])", text.strip())
        for item in filter(None, map(str.strip, items)):
            if "=" in item:
                name, value = map(str.strip, item.split("=", 1))
            elif match := re.fullmatch(r"([-−–]?\d+|[-+−–])\s*(.+)", item):
                value, name = re.sub("[−–]", "-", match[1]), match[2]
            else:
                raise InputError(f"{item!r} has no value; write +{item} or -{item}")
            name = self.feature(name)
            known = sorted(set(self.column(name)[1:].tolist()))
            if value not in ("+", "-", "0", *known) and self.kind not in ("ipa", "spelling"):
                raise InputError(f"no segment has {item!r}; {name} is one of {', '.join(known)}")
            features.append((name, value))
        return tuple(features)

    def column(self, feature: str) -> np.ndarray[Any, np.dtype[np.str_]]:
        """Each segment's value of one feature."""
        return self.values[:, self.features.index(feature)]

    def members(self, features: Features) -> Bools:
        """The natural class with all of these values."""
        members = np.arange(len(self) + 1) > 0
        for name, value in features:
            members &= self.column(name) == value
        return members

    def _having(self, *names: str) -> Bools:
        """The segments that are + for the first of these features that the chart has."""
        name = next((name for name in names if name in self.features), None)
        return self.members(((name, "+"),)) if name else np.zeros(len(self) + 1, dtype=bool)

    @cached_property
    def is_vowel(self) -> Bools:
        """The nuclei: segments that are + for the feature `nucleus`, or its usual short forms."""
        return self._having(self.nucleus, "syll", "syl", "vocalic", "vowel")

    @cached_property
    def is_stressed(self) -> Bools:
        """The nuclei with main stress."""
        return self._having("primary_stress", "stress") & self.is_vowel

    def difference(self, source: int, target: int) -> Features:
        """The values of `target` that `source` lacks."""
        pairs = zip(self.features, self.values[source], self.values[target].tolist(), strict=True)
        return tuple((name, new) for name, old, new in pairs if old != new)

    def _changed(self, row: Sequence[str], features: Features) -> tuple[str, ...]:
        return tuple((dict(zip(self.features, row, strict=True)) | dict(features)).values())

    def mutation(self, features: Features) -> Ints:
        """What each segment becomes with these values; 0 if it has them, or if no segment would."""
        if features not in self._mutations:
            labels = {row: self.find(symbol) for symbol, row in reversed(self.rows.items())}
            changed = [(self._changed(row, features), row) for row in self.rows.values()]
            self._mutations[features] = np.array(
                [0, *(labels.get(new, 0) if new != old else 0 for new, old in changed)]
            )
        return self._mutations[features]

    def closed_under(self, mutations: Iterable[Features]) -> "Chart":
        """An IPA chart, with the segments that one of these changes makes of its own."""
        if self.kind != "ipa":
            return self
        known = set(self.rows.values())
        results = (
            ipa.neighbors(symbol).get(new)
            for features in dict.fromkeys(mutations)
            for (symbol, row), vowel in zip(self.rows.items(), self.is_vowel[1:], strict=False)
            if (new := self._changed(row, features)) not in known
            and (vowel or ("stress", "+") not in features)  # In a word, `ˈp` is never one segment.
        )
        return self.extended(filter(None, results))

    # Storage

    def to_json(self) -> dict[str, Any]:
        """The chart, for a saved model. Values hold no white space."""
        rows = {symbol: " ".join(values) for symbol, values in self.rows.items()}
        return {"kind": self.kind, "nucleus": self.nucleus, "features": self.features, "rows": rows}

    @classmethod
    def from_json(cls, saved: Mapping[str, Any]) -> "Chart":
        """The inverse of `to_json`."""
        rows = {symbol: values.split(" ") for symbol, values in saved["rows"].items()}
        if saved["kind"] not in get_args(Kind):
            raise ValueError(f"no chart is of the kind {saved['kind']!r}")
        return cls(list(map(str, saved["features"])), rows, saved["kind"], str(saved["nucleus"]))
