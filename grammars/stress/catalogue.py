"""Named stress patterns, and the one reader of a GRAMMAR argument.

- `pattern`: a grammar from a name, a description, a file or a machine.
- `entries`, `entry_named`, `expanded`: the catalogue, one entry of it, and its groups.
- `catalogue_table`: the catalogue for people to read.
- `names_of`: the catalogue's names for a grammar.

The catalogue is `data/*.toml`: descriptions in the notation of `notation`, compiled on demand.
"""

import os
import re
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import TypeAlias

import pynini

from phonolearn.fst.errors import InputError, located, suggestion
from phonolearn.fst.files import FileName, display_name, read_text
from phonolearn.fst.formats import split_name
from phonolearn.fst.results import ResultTable
from phonolearn.grammars.stress.compiler import compile_description
from phonolearn.grammars.stress.grammar import StressGrammar, load
from phonolearn.grammars.stress.notation import parse_description

GrammarSource: TypeAlias = FileName | StressGrammar | pynini.Fst
GROUPS = {"unbounded": "", "typology": "typology/", "described": "described/", "controls": ""}
"""Each file of the catalogue, and how the names in it begin."""


@dataclass(frozen=True)
class Entry:
    """A named pattern.

    `states`, the size of its canonical acceptor, and `example`, one of its words, let `names_of`
    pass over most entries without compiling them.
    """

    name: str
    group: str
    kind: str
    description: str
    states: int
    example: str
    aliases: tuple[str, ...]
    note: str

    @property
    def names(self) -> tuple[str, ...]:
        """Its name and aliases."""
        return (self.name, *self.aliases)

    @property
    def grammar(self) -> StressGrammar:
        """The compiled description."""
        return _compiled(self.description)


def _described(text: str) -> StressGrammar:
    return StressGrammar(compile_description(parse_description(text)))


_compiled = cache(_described)


@cache
def entries() -> tuple[Entry, ...]:
    """The whole catalogue, in the order of `GROUPS`."""
    listed = []
    for group, prefix in GROUPS.items():
        text = (files(__package__) / "data" / f"{group}.toml").read_text(encoding="utf-8")
        for kind, patterns in tomllib.loads(text).items():
            for name, fields in patterns.items():
                aliases, note = tuple(fields.pop("aliases", ())), fields.pop("note", "")
                fields["description"] = "; ".join(fields["description"].splitlines())
                entry = Entry(prefix + name, group, kind, aliases=aliases, note=note, **fields)
                listed.append(entry)
    return tuple(listed)


@cache
def _index() -> dict[str, Entry]:
    """A name of the typology needs its prefix only if the paper's table has that name too."""
    bare = {entry.name.removeprefix("typology/"): entry for entry in entries()}
    return bare | {name: entry for entry in entries() for name in entry.names}


def entry_named(name: str) -> Entry | None:
    """The entry with this name or alias, in any letter case, and with spaces for hyphens."""
    return _index().get("-".join(name.casefold().replace("_", " ").split()))


def _group(name: str) -> list[Entry]:
    return [entry for entry in entries() if name.casefold().rstrip("/") in (entry.group, "all")]


def expanded(sources: Iterable[GrammarSource]) -> list[GrammarSource]:
    """The list, with the name of a group, or `all`, replaced by the names of its patterns."""
    listed: list[GrammarSource] = []
    for source in sources:
        group = _group(source) if isinstance(source, str) else []
        listed += [entry.name for entry in group] or [source]
    return listed


def catalogue_table(words: Iterable[str] = ()) -> ResultTable:
    """The entries of these groups, or with one of these words in a name; by default, all."""
    chosen: list[Entry] = []
    for word in map(str.casefold, list(words) or ["all"]):
        if not (found := _group(word) or [e for e in entries() if word in " ".join(e.names)]):
            raise InputError(f"no pattern's name has {word!r}; {suggestion(word, _index())}")
        chosen += found
    rows = [
        (e.name, e.kind, e.states, e.example, e.description, " ".join(e.aliases), e.note)
        for e in dict.fromkeys(chosen)
    ]
    columns = ("pattern", "class", "states", "example", "description", "aliases", "note")
    return ResultTable(columns, rows)


def pattern(source: GrammarSource, encoding: str = "utf-8") -> StressGrammar:
    """The grammar that a catalogue name, description, file or acceptor stands for.

    A file is a `.spc` description, a saved `.json` model or a machine. A catalogue name is never
    taken for a file: write `./amele` for a file of that name.

    >>> pattern("kwakwala").assign("L H H"), pattern("kwakwala") == pattern("12..89/9L")
    (["L H' H"], True)
    """
    if isinstance(source, StressGrammar):
        return source
    if isinstance(source, pynini.Fst):
        return StressGrammar(source)
    if isinstance(source, str) and not _is_file(source):
        if entry := entry_named(source):
            return entry.grammar
        if _group(source):
            raise InputError(f"{source!r} is a group; `stress patterns {source}` lists its names")
        if re.fullmatch(r"[^\W\d][\w/-]*", source) and source != "lexical":
            raise InputError(
                f"there is no pattern or file {source!r}; {suggestion(source.casefold(), _index())}"
            )
        return _described(source)
    if Path(source).suffix.lower() == ".spc":
        with located(display_name(source)):
            return _described(read_text(source, encoding))
    if Path(source).suffix.lower() == ".json":
        from phonolearn.grammars.stress.model import load_model  # It brings in the segments.

        return load_model(source)
    return load(source, encoding)


def _is_file(text: str) -> bool:
    if "\0" in text or "\n" in text:
        return False
    if text == "-" or re.search(r"\A[.~]{0,2}/|(?<!\.)\.[A-Za-z]{3,4}\Z", text):
        return True
    return os.path.isfile(split_name(text)[0]) and not entry_named(text)  # noqa: PTH113 (long)


def names_of(grammar: StressGrammar) -> list[str]:
    """The names of the catalogue's patterns that allow exactly the grammar's words.

    >>> names_of(pattern("12..89/9L"))
    ['komi', 'typology/komi']
    """
    alike = [entry for entry in entries() if entry.states == grammar.states]
    possible = zip(alike, grammar.check(entry.example for entry in alike), strict=True)
    return [entry.name for entry, accepted in possible if accepted and entry.grammar == grammar]
