"""What a machine's labels stand for: the symbols of a table, bytes, or Unicode characters.

- `token_type`: which of these one side of a machine uses.
- `spelled`, `unspelled`, `speller`: between text and byte or character labels.
- `decoded`, `with_symbols`: a byte or UTF-8 machine as one whose symbols are characters.
- `to_tokens`: any machine as a byte or UTF-8 machine.
- `feed`, `tidied`: composition by label alone; a machine without needless epsilons.

pynini's generated symbols, such as `[foo]`, count as characters, brackets included.
"""

import re
from collections.abc import Iterable, Sequence
from typing import Literal

import pynini

from phonolearn.fst.alphabet import (
    EPSILON,
    SIDES,
    Alphabet,
    Side,
    labels_of,
    symbols_of,
    table_of,
)
from phonolearn.fst.binary import arc_array
from phonolearn.fst.building import bare, has, rewriting
from phonolearn.fst.errors import InputError, LimitError
from phonolearn.fst.language import minimal

TokenType = Literal["symbol", "byte", "utf8", "number"]
CHARACTERS = "characters"
"""The name of a table whose symbols are the characters of a text, and not its segments."""
GENERATED = 0xF0000
"""The first label of pynini's generated symbols."""
MAX_CHARACTERS = 20_000
_CONTINUATIONS = frozenset(range(0x80, 0xC0))
_SURROGATES = frozenset(range(0xD800, 0xE000))
_CONTROLS = frozenset(range(1, 32)) - set(b"\t\n\v\f\r")


class OpenAlphabetError(LimitError):
    """A byte machine takes too many characters to list."""


def _side_alone(fst: pynini.Fst, side: Side) -> pynini.Fst:
    alone = with_arc_type(pynini.project(fst, side), "standard")
    return pynini.arcmap(alone, map_type="rmweight").rmepsilon()


def _is_bytes(fst: pynini.Fst, side: Side, labels: set[int]) -> bool:
    """Labels from 128 to 255 are bytes of UTF-8, or else characters such as é and ð."""
    if max(labels, default=0) > 0xFF or not labels & _CONTINUATIONS:
        return False
    if any(0x80 <= label < 0xA0 for label in labels):  # No text has these characters.
        return True
    alone = _side_alone(fst, side)
    after = {a.nextstate for s in alone.states() for a in alone.arcs(s) if 0xC0 <= a.ilabel <= 0xFF}
    return bool(after) and all(
        float(alone.final(state)) and all(a.ilabel in _CONTINUATIONS for a in alone.arcs(state))
        for state in after
    )


def token_type(fst: pynini.Fst, side: Side = "input") -> TokenType:
    """`symbol` if the side has a table; else `byte` or `utf8`, or `number` if it spells no text.

    A side of plain ASCII is `utf8`, though it is the same in bytes.

    >>> token_type(pynini.accep("wʌɡ")), token_type(pynini.accep("wʌɡ", token_type="utf8"))
    ('byte', 'utf8')
    """
    if table_of(fst, side) is not None:
        return "symbol"
    labels = {label for label in labels_of(fst, side) if label < GENERATED}
    if (labels & _CONTROLS and not labels >= set(range(1, 127))) or labels & _SURROGATES:
        return "number"
    return "byte" if _is_bytes(fst, side, labels) else "utf8"


def spelled(text: str, kind: TokenType) -> tuple[int, ...]:
    """The labels of a text, as bytes or characters, or of one number."""
    if kind == "number":
        return (int(text) if re.fullmatch(r"[1-9][0-9]{0,8}", text) else 2**31 - 1,)
    labels: list[int] = []
    for index, part in enumerate(re.split(r"\[([^][]+)\]", text) if "[" in text else [text]):
        if index % 2 and (label := pynini.generated_symbols().find(part)) >= GENERATED:
            labels.append(label)
        elif index % 2 and re.fullmatch(r"[0-9]{6,7}", part) and int(part) >= GENERATED:
            labels.append(int(part))
        else:
            part = f"[{part}]" if index % 2 else part
            labels += part.encode(errors="replace") if kind == "byte" else map(ord, part)
    return tuple(labels)


def unspelled(labels: Iterable[int], kind: TokenType) -> str:
    """The text that byte or character labels spell. Broken UTF-8 shows as `\\xNN`."""
    if kind == "number":
        return " ".join(map(str, filter(None, labels)))
    data = bytearray()
    for label in filter(None, labels):
        if label >= GENERATED:
            data += f"[{pynini.generated_symbols().find(label) or label}]".encode()
        else:
            data += bytes([label]) if kind == "byte" else chr(label).encode(errors="replace")
    return data.decode(errors="backslashreplace")


def speller(symbols: dict[int, str], kind: TokenType) -> pynini.Fst:
    """Rewrites any string of these labels as the bytes or characters of their symbols."""
    return rewriting((label, spelled(symbol, kind)) for label, symbol in symbols.items())


def feed(*machines: pynini.Fst) -> pynini.Fst:
    """The composition by label, without tables. Unlike arc types all become tropical."""
    kinds = {fst.arc_type() for fst in machines if not has(fst, pynini.UNWEIGHTED)}
    wanted = kinds.pop() if len(kinds) == 1 else "standard" if kinds else machines[0].arc_type()
    result, *others = (with_arc_type(bare(fst), wanted) for fst in machines)
    for fst in others:
        result = pynini.compose(result, fst.arcsort("ilabel"))
    return result


def with_arc_type(fst: pynini.Fst, arc_type: str) -> pynini.Fst:
    """The same arcs and weights in the `standard` (tropical), `log` or `log64` semiring."""
    if fst.arc_type() == arc_type:
        return fst
    return pynini.arcmap(fst, map_type="to_std" if arc_type == "standard" else f"to_{arc_type}")


def tidied(fst: pynini.Fst) -> pynini.Fst:
    """Without epsilon arcs or twin states, unless it has weights, whose paths must not merge."""
    if not has(fst, pynini.UNWEIGHTED) or fst.arc_type() != "standard":
        return fst
    pairs = pynini.EncodeMapper("standard", encode_labels=True)
    fst = fst.copy().rmepsilon()
    try:
        return minimal(fst.copy().encode(pairs), 2 * fst.num_states() + 100).decode(pairs)
    except LimitError:
        return fst


def characters_of(fst: pynini.Fst, side: Side, kind: TokenType) -> list[str]:
    """The characters on one side. Raises `OpenAlphabetError` if bytes spell too many."""
    labels = labels_of(fst, side)
    single = [label for label in labels if kind != "byte" or not 0x80 <= label <= 0xFF]
    found: set[Sequence[int]] = {(label,) for label in single}
    if len(single) < len(labels):
        alone = _side_alone(fst, side)
        arcs = arc_array(alone)
        leads = arcs[(arcs["ilabel"] >= 0xC2) & (arcs["ilabel"] <= 0xF4)]
        pending = [(bytes([a]), s) for a, s in set(leads[["ilabel", "target"]].tolist())]
        while pending:
            data, state = pending.pop()
            if len(data) < 2 + (data[0] >= 0xE0) + (data[0] >= 0xF0):
                onward = (arc for arc in alone.arcs(state) if arc.ilabel in _CONTINUATIONS)
                pending += [(data + bytes([arc.ilabel]), arc.nextstate) for arc in onward]
            elif data.decode(errors="ignore"):
                found.add(data)
            if len(found) > MAX_CHARACTERS:
                raise OpenAlphabetError(
                    f"this byte machine takes over {MAX_CHARACTERS:,} characters; "
                    "name the symbols that matter with --alphabet"
                )
    return sorted({unspelled(labels, kind) for labels in found})


def decoded(
    fst: pynini.Fst, side: Side, kind: TokenType, characters: Iterable[str] | None = None
) -> pynini.Fst:
    """The machine with a table of characters on one side, which was of this kind.

    Paths that spell other characters than those given, or broken UTF-8, are left out.
    """
    if kind == "symbol":
        return fst
    alphabet = Alphabet(characters_of(fst, side, kind) if characters is None else characters)
    table = alphabet.table()
    table.set_name("numbers" if kind == "number" else CHARACTERS)
    spelling = speller(dict(enumerate(alphabet, 1)), kind)
    if side == "input":
        return feed(spelling, fst).set_input_symbols(table).set_output_symbols(fst.output_symbols())
    result = feed(fst, spelling.invert())
    return result.set_input_symbols(fst.input_symbols()).set_output_symbols(table)


def with_symbols(fst: pynini.Fst) -> pynini.Fst:
    """The machine with a table on both sides: its own, or else one of its characters.

    >>> list(symbols_of(with_symbols(pynini.accep("wʌɡ"))).values())
    ['w', 'ɡ', 'ʌ']
    """
    kinds = [token_type(fst, side) for side in SIDES]
    tables = [table_of(fst, side) for side in SIDES]
    result = fst.copy().set_input_symbols(tables[0]).set_output_symbols(tables[1])
    if kinds == ["symbol", "symbol"]:
        return result
    result = decoded(result, "input", kinds[0])
    if has(fst, pynini.ACCEPTOR):
        return tidied(result.project("input"))
    return with_one_table(tidied(decoded(result, "output", kinds[1])))


def with_one_table(fst: pynini.Fst) -> pynini.Fst:
    """The machine with its two tables made one, as HFST needs. The input's symbols come first."""
    tables = fst.input_symbols(), fst.output_symbols()
    alphabet = Alphabet(s for table in tables for label, s in table if label and s != EPSILON)
    table = alphabet.table()
    table.set_name(tables[1].name())
    pairs = ([(0, 0), *((label, table.find(s)) for label, s in own if label)] for own in tables)
    return fst.copy().relabel_pairs(*pairs).set_input_symbols(table).set_output_symbols(table)


def with_generated_symbols(fst: pynini.Fst, names: pynini.SymbolTable | None) -> pynini.Fst:
    """A saved machine with this process's labels for its generated symbols.

    Thrax saves their `names`; pynini does not, and then each is named by its number.
    """
    pairs = [(0, 0)]
    for label, name in names or ():
        if label >= GENERATED and re.fullmatch(r"[^][\\\s]+", name):
            pairs += [(label, new) for new in labels_of(pynini.accep(f"[{name}]"))]
    if len(pairs) > 1 and fst.input_symbols() is None and fst.output_symbols() is None:
        fst.relabel_pairs(pairs, pairs)
    return fst


def to_tokens(fst: pynini.Fst, kind: Literal["symbol", "byte", "utf8"]) -> pynini.Fst:
    """The machine with one table, or over its symbols' bytes or characters, as pynini's strings."""
    if kind == "symbol":
        return with_one_table(with_symbols(fst))
    if all(token_type(fst, side) == kind for side in SIDES):
        return fst.copy()
    fst = with_symbols(fst)
    inputs, outputs = (symbols_of(fst, side) for side in SIDES)
    if special := [s for s in (*inputs.values(), *outputs.values()) if re.fullmatch("@.+@", s)]:
        raise InputError(
            f"{special[0]} has no spelling; name the machine's symbols with --alphabet"
        )
    if has(fst, pynini.ACCEPTOR):
        return tidied(feed(fst, speller(outputs, kind)).project("output"))
    return tidied(feed(speller(inputs, kind).invert(), fst, speller(outputs, kind)))
