"""The data of an experiment. A dataset holds its files' bytes, so a worker needs no shared disk.

- `Dataset`: one pattern, word list, lexicon or OT language.
- `SOURCES`: the reader of each key under which a spec lists data.
- `lexicon_in`, `corpus_in`: what an unpacked dataset holds.
"""

import hashlib
import os
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pynini

from phonolearn.fst.att import format_att
from phonolearn.fst.errors import InputError
from phonolearn.fst.files import read_bytes
from phonolearn.fst.results import Cell
from phonolearn.fst.strings import Strings
from phonolearn.grammars import stress
from phonolearn.grammars.stress.catalogue import entry_named, expanded
from phonolearn.scripts.experiments.fields import Field, Section, is_list, within

if TYPE_CHECKING:
    from phonolearn.learners.stress.corpus import Corpus
    from phonolearn.learners.sublexical.lexicon import Lexicon

Inputs = dict[str, Any]
"""A dataset's keys: each file as a path, and each other value as it was given."""

_CHARTS = ("ipa", "arpabet", "spelling")
_ENCODING = Field(str, "utf-8")


class File(NamedTuple):
    """A file, as it was when the experiment began."""

    path: str
    content: bytes


@dataclass(frozen=True, eq=False)
class Dataset:
    """`source` is the key that listed it, and `about` has columns that describe it in a table.

    `size` counts its distinct words or bases. `origins` are the files from which its acceptor was
    made; if none could be made, `problem` says why.
    """

    name: str
    source: str
    inputs: Inputs
    about: dict[str, Cell] = field(default_factory=dict)
    size: int = 0
    origins: tuple[File, ...] = ()
    problem: str = ""

    @cached_property
    def digest(self) -> str:
        """The SHA-256 of all that a learner is given. A file's extension says how to read it."""
        digest = hashlib.sha256(f"{self.source} {self.problem}".encode())
        for key, value in sorted(self.inputs.items()):
            if isinstance(value, File):
                value = Path(value.path).suffix, hashlib.sha256(value.content).hexdigest()
            digest.update(ascii((key, value)).encode())
        return digest.hexdigest()

    @property
    def files(self) -> list[File]:
        """Every file that was read for it."""
        return [*self.origins, *(v for v in self.inputs.values() if isinstance(v, File))]

    @contextmanager
    def unpacked(self) -> Iterator[Inputs]:
        """Its inputs and `digest`, with the files written out afresh, wherever this runs."""
        if self.problem:
            raise InputError(self.problem)
        files = {key: value for key, value in self.inputs.items() if isinstance(value, File)}
        inputs: Inputs = {**self.inputs, "digest": self.digest}
        with ExitStack() as stack:
            if files:
                folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="phonolearn-cell-"))
            for key, file in files.items():
                inputs[key] = Path(folder, key + Path(file.path).suffix)
                inputs[key].write_bytes(file.content)
            yield inputs


def _file(path: Path) -> File:
    return File(str(path), read_bytes(path))


def _origins(path: Path) -> tuple[File, ...]:
    return (_file(path),) if os.path.isfile(path) else ()  # noqa: PTH113 (a code may be long)


def _main(value: object, place: Section, key: str, keys: tuple[str, ...]) -> Section:
    """An entry is a table, or stands for one with just its main key."""
    place.only((key, *keys, "encoding"))
    if not isinstance(value, Mapping):
        return Section({key: value}, place.path)
    if key not in value:
        with place.at(key):
            raise InputError("this key is missing; add it")
    return place


def _table(entry: Section, key: str, folder: Path) -> File | list[Any]:
    """A file, or its rows written in the spec."""
    if not is_list(given := entry.table[key]):
        name = entry.one(key, Field(str))
        with entry.at(key):
            return _file(folder / name)
    rows = [list(row) if is_list(row) else row for row in given]
    for row in rows:
        cells, kinds = (row, (str, int, float)) if is_list(row) else ([row], (str,))
        if not all(isinstance(cell, kinds) for cell in cells):
            with entry.at(key):
                raise InputError("give a file's name, or a list of words or of rows")
    return rows


def _inputs(entry: Section, keys: tuple[str, ...], folder: Path) -> tuple[Inputs, Inputs]:
    """The entry's tables as they are kept, and as they are read here, under their own names."""
    kept: Inputs = {"encoding": entry.one("encoding", _ENCODING)}
    for key in filter(entry.table.__contains__, keys):
        given = entry.table[key]
        is_chart = key == "features" and isinstance(given, str) and given in _CHARTS
        kept[key] = given if is_chart else _table(entry, key, folder)
    here = {key: Path(v.path) if isinstance(v, File) else v for key, v in kept.items()}
    if "features" in here:
        from phonolearn.grammars.segments import choose_chart

        with entry.at("features"):
            choose_chart(here["features"], [], kept["encoding"])
    return kept, here


def _patterns(name: str, value: Any, place: Section, folder: Path) -> Iterator[Dataset]:
    entry = _main(value, place, "pattern", ())
    given, encoding = entry.table["pattern"], entry.one("encoding", _ENCODING)
    if not isinstance(given, stress.StressGrammar | pynini.Fst):
        given = entry.one("pattern", Field(str))
    for source in expanded([given]):
        label, about, origins = name if source is given else str(source), "", tuple[File, ...]()
        with place.at():
            if isinstance(source, str) and (listed := entry_named(source)):
                about = listed.description
            elif isinstance(source, str) and (
                (origins := _origins(folder / source)) or Path(source).suffix[1:].isalpha()
            ):
                source = folder / source
            elif isinstance(source, str) and (source == "-" or _origins(Path(source))):
                raise InputError(f"there is no pattern {source!r}, and no such file in {folder}")
            grammar = stress.pattern(source, encoding)
            if not grammar.states:
                raise InputError(f"{label} has no words; give another pattern")
        inputs = {"acceptor": format_att(grammar.fst)[0]}
        yield Dataset(label, "patterns", inputs, {"description": about}, origins=origins)


def corpus_in(inputs: Inputs) -> "Corpus":
    """The words of a word list."""
    from phonolearn.learners.stress.corpus import read_corpus

    digit = inputs.get("primary_digit")
    return read_corpus(inputs["words"], inputs.get("features"), digit, inputs["encoding"])


def _wordlists(name: str, value: Any, place: Section, folder: Path) -> Iterator[Dataset]:
    from phonolearn.learners.stress.phonotactics import learn_syllabifier

    entry = _main(value, place, "words", ("features", "nuclei", "primary_digit"))
    kept, here = _inputs(entry, ("words", "features"), folder)
    reading = {
        "nuclei": entry.one("nuclei", Field(str)),
        "primary_digit": entry.one("primary_digit", Field(int, None, within(1, 2))),
    }
    with place.at():
        corpus = corpus_in(here | reading)
    if reading["nuclei"] is not None:
        with entry.at("nuclei"):
            if isinstance(first := corpus.take(np.arange(1)).words, Strings):
                raise InputError("these words are already syllables; drop this key")
            learn_syllabifier(first, reading["nuclei"])
    yield Dataset(name, "wordlists", kept | reading, size=len(set(corpus.spellings())))


def lexicon_in(inputs: Inputs) -> "Lexicon":
    """The pairs of a lexicon."""
    from phonolearn.learners.sublexical.lexicon import read_lexicon

    return read_lexicon(inputs["pairs"], inputs.get("features"), inputs["encoding"])


def _lexicons(name: str, value: Any, place: Section, folder: Path) -> Iterator[Dataset]:
    from phonolearn.grammars.constraints import read_constraints
    from phonolearn.grammars.sublexical.wugs import read_wugs
    from phonolearn.grammars.tables import read_table
    from phonolearn.learners.sublexical.evaluation import score_judgements
    from phonolearn.learners.sublexical.examples import EXAMPLES, example
    from phonolearn.learners.sublexical.partition import impose
    from phonolearn.learners.sublexical.settings import Settings
    from phonolearn.scripts.experiments.adapters import Guesser

    keys = ("features", "constraints", "operations", "judgements", "wugs")
    entry, about = _main(value, place, "pairs", keys), ""
    if isinstance(given := entry.table["pairs"], str):
        if given in EXAMPLES:
            about, wugs = EXAMPLES[given]
            entry = replace(entry, table={"wugs": wugs, **entry.table, "pairs": example(given)})
        elif given.replace("-", "").isalpha() and not _origins(folder / given):
            with place.at():
                example(given)
    kept, here = _inputs(entry, ("pairs", *keys), folder)
    with place.at():
        lexicon, encoding = lexicon_in(here), here["encoding"]
    checks: dict[str, Callable[[Any], object]] = {
        "constraints": lambda table: read_constraints(table, lexicon.chart, encoding),
        "operations": lambda table: impose(lexicon, table, Settings(), encoding),
        "wugs": lambda table: read_wugs(table, lexicon.chart, encoding),
        "judgements": lambda table: score_judgements(
            Guesser(lambda _: {}, lexicon), read_table(table, encoding)
        ),
    }
    for key in filter(here.__contains__, checks):
        with entry.at(key):
            checks[key](here[key])
    yield Dataset(name, "lexicons", kept, {"topic": about}, len(lexicon.distinct_bases))


def _systems(name: str, value: Any, place: Section, folder: Path) -> Iterator[Dataset]:
    """A dataset for each language of the typology: the words that its first ranking makes."""
    from phonolearn.grammars import ot

    entry = _main(value, place, "system", ("segments", "max_length"))
    given, origins = entry.table["system"], tuple[File, ...]()
    if not isinstance(given, ot.OTSystem):
        given = entry.one("system", Field(str))
        if given not in ot.built_in() and (origins := _origins(folder / given)):
            given = folder / given
        elif given not in ot.built_in() and (Path(given).suffix or given == "-"):
            given = folder.absolute() / given
    segments, encoding = entry.one("segments", Field(str)), entry.one("encoding", _ENCODING)
    length = entry.one("max_length", Field(int, None, within(1, 100)))
    with place.at():
        system = ot.system(given, segments, encoding)
        languages = system.typology(max_length=length)
    for number, language in enumerate(languages, 1):
        about: dict[str, Cell] = {"ranking": str(language.rankings[0]), "attested": ""}
        dataset = Dataset(f"{name}/{number}", "systems", {}, about, origins=origins)
        try:
            words = system.ranked(str(about["ranking"])).range()
        except ot.NotCertifiedError as error:
            yield replace(dataset, problem=str(error))
            continue
        if system.gen.stress:
            words = (grammar := stress.StressGrammar(words)).fst
            names = stress.names_of(grammar)
            about["attested"] = " ".join(n for n in names if _is_attested(n))
        yield replace(dataset, inputs={"acceptor": format_att(words)[0]})


def _is_attested(name: str) -> bool:
    entry = entry_named(name)
    return entry is not None and entry.group != "controls"


SOURCES = {
    "patterns": _patterns,
    "wordlists": _wordlists,
    "lexicons": _lexicons,
    "systems": _systems,
}
