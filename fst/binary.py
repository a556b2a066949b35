"""OpenFst's binary files. OpenFst trusts them, and aborts or crashes on a damaged one, so every
count, state and label is checked here before it sees them.

- `is_binary`, `parse_binary`: the machines in an OpenFst file, an archive (FAR) or an HFST file.
- `format_archive`: an archive's bytes.
- `arc_array`, `arc_sources`, `from_arrays`: all of a machine's arcs at once.
"""

import struct
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pynini
from numpy.typing import ArrayLike, NDArray

from phonolearn.fst.building import bare
from phonolearn.fst.errors import InputError

_MACHINE, _SYMBOLS, _TABLE, _LIST = (
    struct.pack("<i", magic) for magic in (2125659606, 2125658996, 2125656924, 5656924)
)
MAX_WEIGHT = 1e30
"""Sums of weights past this size could overflow to minus infinity, which is no weight."""
_HFST = b"HFST\0"
_WEIGHTS = {"standard": "f", "log": "f", "log64": "d"}
_HEADER = "<iiQqqq"  # Version, flags, properties, start state, states, arcs.
_ALIGNED = 4
_MUTABLE = 3  # No other stored property is believed: OpenFst works them out when it needs them.


def _require(condition: object) -> None:
    if not condition:
        raise InputError("this machine file is damaged or cut short; write it again")


def _arc_type(weight: str) -> np.dtype[Any]:
    fields = [("ilabel", "<i4"), ("olabel", "<i4"), ("weight", "<" + weight), ("target", "<i4")]
    return np.dtype(fields)


def _text(text: str) -> bytes:
    return struct.pack("<i", len(text)) + text.encode()


def _load(arc_type: str, start: int, states: int, body: list[bytes]) -> pynini.Fst:
    header = struct.pack(_HEADER, 2, 0, _MUTABLE, start, states, 0)
    parts = [_MACHINE, _text("vector"), _text(arc_type), header, *body]
    return pynini.Fst.read_from_string(b"".join(parts))


class _Reader:
    """Takes a file apart from the front."""

    def __init__(self, data: bytes) -> None:
        self.data = data
        self.at = 0

    def take(self, size: int) -> bytes:
        _require(0 <= size <= len(self.data) - self.at)
        self.at += size
        return self.data[self.at - size : self.at]

    def unpack(self, layout: str) -> tuple[Any, ...]:
        return struct.unpack(layout, self.take(struct.calcsize(layout)))

    def text(self) -> str:
        return self.take(*self.unpack("<i")).decode()

    def symbols(self) -> pynini.SymbolTable:
        _require(self.take(4) == _SYMBOLS)
        table = pynini.SymbolTable(self.text())
        for _ in range(self.unpack("<qq")[1]):
            symbol, (label,) = self.text(), self.unpack("<q")
            _require(symbol and 0 <= label < 2**31 and not table.member(symbol))
            table.add_symbol(symbol, label)
        if not table.member(0):
            _require(not table.member("<eps>"))
            table.add_symbol("<eps>", 0)
        return table

    def header(self) -> tuple[str, str, int, int, int, int]:
        _require(self.take(4) == _MACHINE)
        layout, arc_type = self.text(), self.text()
        version, flags, _, start, states, arcs = self.unpack(_HEADER)
        _require((layout + arc_type).isidentifier() and -1 <= start < states)
        if layout not in ("vector", "const") or arc_type not in _WEIGHTS:
            raise InputError(
                f"cannot read a {layout[:40]} machine with {arc_type[:40]} arcs; "
                "convert it to a vector machine with standard, log or log64 arcs"
            )
        _require(version == 2 or (layout, version) == ("const", 1))
        return layout, arc_type, flags | _ALIGNED * (version == 1), start, states, arcs

    def vector(self, states: int, weight: str) -> tuple[list[float], NDArray[Any]]:
        """The final weights and arcs of states that are each followed by their arcs."""
        head, arc = struct.Struct(f"<{weight}q"), _arc_type(weight)
        data, at, finals, runs = self.data, self.at, [], []
        for _ in range(states):
            final, count = head.unpack_from(data, at)
            first = at + head.size
            at = first + count * arc.itemsize
            _require(first <= at <= len(data))
            finals.append(final)
            runs.append(data[first:at])
        self.at = at
        return finals, np.frombuffer(b"".join(runs), arc)

    def const_as_vector(self, states: int, arcs: int, weight: str, aligned: bool) -> bytes:
        """Const machines hold two C arrays, of states and of arcs."""
        state, arc = struct.Struct(f"<{weight}4I"), _arc_type(weight)
        padded = np.dtype(arc.descr, align=True)
        self.take(-self.at % 16 * aligned)
        heads = list(state.iter_unpack(self.take(states * state.size)))
        self.take(-self.at % 16 * aligned)
        packed = np.frombuffer(self.take(arcs * padded.itemsize), padded).astype(arc)
        _require(sum(count for _, _, count, _, _ in heads) == arcs)
        _require(all(first + count <= arcs for _, first, count, _, _ in heads))
        return b"".join(
            struct.pack(f"<{weight}q", final, count) + packed[first : first + count].tobytes()
            for final, first, count, _, _ in heads
        )

    def machine(self) -> pynini.Fst:
        layout, arc_type, flags, start, states, count = self.header()
        tables = [self.symbols() if flags & bit else None for bit in (1, 2)]
        weight, body = _WEIGHTS[arc_type], self
        if layout == "const":
            body = _Reader(self.const_as_vector(states, count, weight, bool(flags & _ALIGNED)))
        first = body.at
        finals, arcs = body.vector(states, weight)
        _require(np.all(np.array(finals) > -MAX_WEIGHT) and np.all(arcs["weight"] > -MAX_WEIGHT))
        _require(np.all((arcs["target"] >= 0) & (arcs["target"] < states)))
        for labels, table in zip((arcs["ilabel"], arcs["olabel"]), tables, strict=True):
            _require(np.all(labels >= 0))
            _require(table is None or all(map(table.member, np.unique(labels).tolist())))
        fst = _load(arc_type, start, states, [body.data[first : body.at]])
        return fst.set_input_symbols(tables[0]).set_output_symbols(tables[1])

    def archive(self) -> dict[str, pynini.Fst]:
        """Entries end with an empty key (a list), or with an index of their places (a table)."""
        is_table = self.take(8).startswith(_TABLE)
        machines: dict[str, pynini.Fst] = {}
        if is_table:
            for _ in range(struct.unpack("<q", self.data[-8:])[0]):
                _require((key := self.text()) not in machines)
                machines[key] = self.machine()
            _require(self.unpack("<q") == (len(machines),))
            self.take(8 * len(machines) + 8)
        else:
            while key := self.text():
                _require(key not in machines)
                machines[key] = self.machine()
        return machines

    def stream(self) -> dict[str, pynini.Fst]:
        """Machines one after another; HFST puts a header of its own before each."""
        machines: dict[str, pynini.Fst] = {}
        while self.at < len(self.data):
            if self.data.startswith(_HFST, self.at):
                if b"_OPENFST\0" not in self.take(*self.unpack("<5xHx")):
                    raise InputError("this HFST file is not of an OpenFst type; use hfst-fst2txt")
                fst = self.machine()
                fst.set_output_symbols(fst.input_symbols())
            else:
                fst = self.machine()
            machines[str(len(machines) + 1)] = fst
        return machines


def is_binary(data: bytes) -> bool:
    """Whether the bytes begin as a file that `parse_binary` reads."""
    return data.startswith((_MACHINE, _TABLE, _LIST, _HFST))


def parse_binary(data: bytes) -> dict[str, pynini.Fst]:
    """The machines by name: an archive's keys, or else 1, 2, ..."""
    reader = _Reader(data)
    try:
        machines = reader.archive() if data.startswith((_TABLE, _LIST)) else reader.stream()
    except (struct.error, UnicodeDecodeError):
        _require(False)
    _require(reader.at == len(data))
    return machines


def format_archive(machines: Mapping[str, pynini.Fst]) -> bytes:
    """A FAR of machines with one arc type. It keeps them in the order of their names."""
    arc_types = {fst.arc_type() for fst in machines.values()}
    if len(arc_types) != 1 or "" in machines:
        raise InputError("an archive needs one or more named machines, all of one arc type")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "draft.far")
        with pynini.Far(str(path), "w", arc_types.pop()) as archive:
            for name in sorted(machines):
                archive[name] = machines[name]
        return path.read_bytes()


def arc_array(fst: pynini.Fst) -> NDArray[Any]:
    """The arcs, state by state, as records: `ilabel`, `olabel`, `weight` and `target`."""
    reader = _Reader(bare(fst).write_to_string())
    _, arc_type, _, _, states, _ = reader.header()
    return reader.vector(states, _WEIGHTS[arc_type])[1]


def arc_sources(fst: pynini.Fst) -> NDArray[Any]:
    """The state that each arc of `arc_array` leaves."""
    return np.repeat(np.arange(fst.num_states()), list(map(fst.num_arcs, fst.states())))


def from_arrays(finals: Sequence[float], sources: ArrayLike, **fields: ArrayLike) -> pynini.Fst:
    """The tropical machine that starts in state 0. `fields` are those of `arc_array`, unchecked."""
    order = np.argsort(sources, kind="stable")
    arcs = np.zeros(len(order), _arc_type("f"))
    for name, values in fields.items():
        arcs[name] = np.asarray(values)[order]
    ends = np.searchsorted(np.asarray(sources)[order], np.arange(len(finals) + 1)).tolist()
    body = [
        struct.pack("<fq", final, end - first) + arcs[first:end].tobytes()
        for final, first, end in zip(finals, ends, ends[1:], strict=False)
    ]
    return _load("standard", 0 if body else -1, len(body), body)
