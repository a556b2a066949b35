"""System files. Each line is a comment (`# ...`), a setting (`key: value`) or `Name = definition`.

- `system`: a built-in system by name, or the one in a file.
- `parse_system`: the system in some text.
- `built_in`: the built-in names, with their files.
- `is_system`: whether an argument names a system or tableaux.
"""

import itertools
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import pynini

from phonolearn.fst.building import has
from phonolearn.fst.errors import InputError, LimitError, located, remark, suggestion
from phonolearn.fst.files import FileName, display_name, read_text
from phonolearn.fst.formats import read_machine
from phonolearn.grammars.constraints import parse_class
from phonolearn.grammars.ot import generators
from phonolearn.grammars.ot.definitions import define, load_machine, named_features, with_roles
from phonolearn.grammars.ot.gen import Gen
from phonolearn.grammars.ot.ranking import parse_ranking
from phonolearn.grammars.ot.systems import OTSystem, featureless, on_inventory
from phonolearn.grammars.segments import Chart, choose_chart
from phonolearn.grammars.segments.chart import feature_name

MAX_SEGMENTS = 400
_KINDS = {
    "weights": ("weights", "stress", "feet"),
    "gen": ("gen", "features"),
    "segments": ("segments", "features", "change", "delete", "insert", "insertions", "syllables"),
}
"""The setting that picks each kind of GEN, with all those that go with it."""
_COMMON = ("filter", "ranking", "last", "inputs")
_KEYS = (*dict.fromkeys(itertools.chain(*_KINDS.values())), *_COMMON)
_SETTING = re.compile(r"(feature\s+[^\W\d]\w*|[A-Za-z]+)\s*:\s*(.*)", re.IGNORECASE)

Inventory = str | Iterable[str] | Chart


def built_in() -> dict[str, Path]:
    """The built-in systems' files, by name."""
    return {path.stem: path for path in sorted(Path(__file__).with_name("data").glob("*.ot"))}


def is_system(source: str, encoding: str = "utf-8") -> bool:
    """Whether an argument is meant as a system, and not as tableaux. Standard input is tableaux."""
    extension = Path(source).suffix.lower()
    if source in built_in() or extension == ".ot":
        return True
    if not os.path.isfile(source):  # noqa: PTH113 (the name may be too long for Path)
        return source != "-" and not extension
    states_gen = re.compile(rf"^[ \t]*({'|'.join(_KINDS)})\s*:", re.IGNORECASE | re.MULTILINE)
    return extension in ("", ".txt") and bool(states_gen.search(read_text(source, encoding)))


def system(
    source: FileName | OTSystem, segments: Inventory | None = None, encoding: str = "utf-8"
) -> OTSystem:
    """A built-in system, or a file's. `segments` replaces its segments or syllable weights.

    A chart as `segments`, or the name of a saved sublexical model, brings its features too.

    >>> system("devoicing", "b p a z s").ranked().apply("baz")
    ['bas']
    """
    if isinstance(source, OTSystem):
        if segments is not None:
            raise InputError("this system is already built; give its name or file with segments")
        return source
    if isinstance(segments, str) and segments.lower().endswith(".json"):
        from phonolearn.grammars.sublexical import load  # It is slow to import.

        segments = load(segments).chart
    path = built_in().get(source, source) if isinstance(source, str) else source
    name = display_name(source)
    if re.fullmatch(r"\w[\w-]*", os.fspath(path)) and not os.path.isfile(path):  # noqa: PTH113
        raise InputError(f"there is no system or file {name!r}; {suggestion(name, built_in())}")
    return parse_system(read_text(path, encoding), segments, name, Path(path).parent)


class _File:
    """A file's settings and definitions, each with its line."""

    def __init__(self, text: str, name: str, folder: Path) -> None:
        self.name, self.folder = name, folder
        self.settings: dict[str, tuple[int | None, str]] = {}
        self.definitions: list[tuple[int, str, str]] = []
        for number, typed in enumerate(text.split("\n"), 1):
            line = " ".join(typed.split())
            if line and not line.startswith("#"):
                with located(name, number):
                    self._add(number, line)

    def _add(self, number: int, line: str) -> None:
        if "\0" in line:
            raise InputError("this is not text; save it as UTF-8")
        setting = _SETTING.fullmatch(line)
        key = setting[1].lower() if setting else ""
        if setting and (key in _KEYS or key.startswith("feature ")):
            if key in self.settings or not setting[2]:
                raise InputError(f"give {key}: once, with a value after it")
            self.settings[key] = number, setting[2]
        elif "=" in line:
            name, definition = line.split(" = " if " = " in line else "=", 1)
            self.definitions.append((number, name.strip(), definition.strip()))
        elif setting:
            raise InputError(
                f"there is no setting {key!r} ({suggestion(key, _KEYS)}); "
                "a constraint is written Name = definition"
            )
        else:
            raise InputError("expected a setting (key: value) or a constraint (Name = definition)")

    @contextmanager
    def at(self, key: str) -> Iterator[str]:
        """A setting's value, empty if it is absent. Errors inside name its line."""
        line, value = self.settings.get(key, (None, ""))
        with located(self.name, line):
            yield value

    def choice(self, key: str, *options: str) -> str:
        with self.at(key) as value:
            value = " ".join(_items(value.lower()))
            if value and value not in options:
                raise InputError(
                    f"{key} cannot be {value!r}; write {' or '.join(map(repr, options))}"
                )
        return value

    def kind(self) -> str:
        kind = next((kind for kind in _KINDS if kind in self.settings), None)
        if kind is None:
            raise InputError("GEN is not stated; add a line segments:, weights: or gen:", self.name)
        for key in self.settings:
            if key.replace("feature ", "features ").split()[0] not in _KINDS[kind] + _COMMON:
                with self.at(key):
                    raise InputError(f"{key}: does not go with {kind}:; remove one of them")
        return kind


def _items(text: str) -> list[str]:
    return list(dict.fromkeys(text.replace(",", " ").split()))


def _chart(file: _File, symbols: list[str], given: Chart | None) -> Chart:
    """A closed chart of just these symbols, with the features that the file adds."""
    with file.at("features") as value:
        if value.lower() == "none":
            given = featureless(symbols)
        elif given is None:
            named = value.lower() if value.lower() in ("ipa", "arpabet", "spelling") else None
            given = choose_chart(
                named or (file.folder / value if value else None), [" ".join(symbols)]
            )
    with file.at("segments" if "segments" in file.settings else "gen"):
        if len(symbols) > MAX_SEGMENTS:
            raise LimitError(f"a system may have {MAX_SEGMENTS} segments; remove some")
        rows = {}
        for symbol in symbols:
            if (values := given.describe(symbol)) is None:
                raise InputError(
                    f"the chart has no segment {symbol!r}; put spaces between segments, "
                    "and name your chart (or none) on a line features:"
                )
            rows[symbol] = dict(zip(given.features, values, strict=True))
    chart = Chart(given.features, {symbol: list(row.values()) for symbol, row in rows.items()})
    for key in (key for key in file.settings if key.startswith("feature ")):
        with file.at(key) as value:
            members = _members(value, chart)
        for symbol, row in rows.items():
            row[feature_name(key.split()[1])] = "+" if symbol in members else "-"
        chart = Chart(list(rows[symbols[0]]), {s: list(row.values()) for s, row in rows.items()})
    return chart


def _members(text: str, chart: Chart) -> tuple[str, ...]:
    """`all`, `none`, a class in brackets, or a list of symbols."""
    if text.lower() in ("", "none", "all"):
        return chart.alphabet.symbols if text.lower() == "all" else ()
    with on_inventory():
        return chart.symbols_in(parse_class(text, chart).members(chart)[:-1])


def _changes(text: str, chart: Chart) -> list[tuple[str, str]]:
    """The pairs of segments that differ only in the named features."""
    if text.lower() in ("", "none"):
        return []
    free = chart.features if text.lower() == "all" else named_features(text.strip("[]"), chart)
    fixed = [column for column, name in enumerate(chart.features) if name not in free]
    kept = {symbol: tuple(row[column] for column in fixed) for symbol, row in chart.rows.items()}
    return [(one, other) for one in kept for other in kept if kept[one] == kept[other]]


def _editing(file: _File, chart: Chart) -> Gen:
    with file.at("change") as value:
        changes = _changes(value, chart)
    with file.at("delete") as value:
        delete = _members(value, chart)
    with file.at("insert") as value:
        insert = _members(value, chart)
    with file.at("insertions") as value:
        allowed = map(str, range(1, generators.MAX_INSERTIONS + 1))
        if value and value not in allowed:
            raise InputError(f"insertions must be a number from 1 to {generators.MAX_INSERTIONS}")
        insertions = int(value) if value else None
    with file.at("syllables") as shape:
        vowels = chart.symbols_in(chart.is_vowel)
        if shape and not vowels:
            raise InputError("no segment is [+syllabic]; list the vowels after feature syllabic:")
        symbols = chart.alphabet.symbols
        return generators.editing(
            symbols, changes, delete, insert, insertions=insertions, syllables=shape, vowels=vowels
        )


def _generator(file: _File, segments: Inventory | None) -> tuple[Gen, Chart]:
    kind, given = file.kind(), segments if isinstance(segments, Chart) else None
    with file.at(kind) as value:
        if kind == "gen":
            if segments is not None:
                raise InputError("this GEN is a machine, so its segments cannot be replaced")
            gen = generators.from_transducer(read_machine(file.folder / value))
            return gen, _chart(file, list(gen.symbols), None)
    if segments is not None:
        file.settings[kind] = None, value
    listed = given.alphabet if given else value if segments is None else segments
    assert not isinstance(listed, Chart)
    symbols = _items(listed) if isinstance(listed, str) else list(dict.fromkeys(listed))
    with file.at(kind):
        if not symbols:
            raise InputError(f"there are no {kind}; list some")
        if kind == "segments":
            chart = _chart(file, symbols, given)
            return _editing(file, chart), chart
        secondary = "secondary" in file.choice("stress", "primary", "primary secondary")
        feet = file.choice("feet", "optional", "exhaustive")
        gen = generators.stressing(symbols, secondary, feet or None)
    return gen, featureless(gen.symbols)


def parse_system(
    text: str, segments: Inventory | None = None, name: str = "the system", folder: Path = Path()
) -> OTSystem:
    """The system that the text states. The files that it names are looked for in `folder`.

    >>> parse_system("weights: L\\nLeft = Align [+stress] left").ranked("Left").apply("L L")
    ["L' L"]
    """
    file = _File(text, name, folder)
    gen, chart = _generator(file, segments)
    result = OTSystem(name, gen, chart, {})
    with file.at("filter") as value:
        result = result.filtered(load_machine(value, folder, gen)) if value else result
    roles = with_roles(chart, gen)
    for line, label, definition in file.definitions:
        with located(name, line), on_inventory():
            constraint = define(label, definition, result.gen, roles, folder)
            result = result.with_constraint(label, constraint)
        if segments is None and not constraint.alignment and has(constraint.fst, pynini.UNWEIGHTED):
            remark(f"{name}, line {line}: nothing that GEN makes violates {label}.")
    if not result.constraints:
        raise InputError("there are no constraints; add lines such as Name = definition", name)
    with file.at("ranking") as ranking:
        if ranking:
            parse_ranking(ranking, result.constraints)
    with file.at("last") as value:
        last = tuple(itertools.chain(*parse_ranking(value, result.constraints))) if value else ()
    with file.at("inputs") as value:
        examples = tuple(filter(None, map(str.strip, value.split(",")))) if segments is None else ()
        for word in examples:
            result.encode(word)
    return replace(result, ranking=ranking or None, last=last, examples=examples)
