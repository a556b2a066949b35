"""Joining machines that label their symbols differently.

- `link`: composes two machines, matching labels by symbol.
- `over`, `segmented`: a user's machine, in any token type, over our symbols.
- `Splitter`: text as a machine's symbols.

A symbol that the next machine lacks is read as that machine would read its spelling: `tʃ` as `t`
and `ʃ`. Characters are joined into the next machine's symbols, the longest first.
"""

import re
import unicodedata
from collections.abc import Collection, Iterable

import pynini

from phonolearn.fst.alphabet import SIDES, Alphabet, Word, relabel, symbols_of, table_of
from phonolearn.fst.building import add_path, has, rewriting
from phonolearn.fst.errors import InputError
from phonolearn.fst.tokens import (
    CHARACTERS,
    OpenAlphabetError,
    TokenType,
    characters_of,
    decoded,
    feed,
    speller,
    tidied,
    token_type,
    with_one_table,
    with_symbols,
)
from phonolearn.fst.wildcards import (
    IDENTITY,
    STAND_INS,
    expanded,
    has_wildcards,
    known_symbols,
    refuse_flags,
    restored,
)


def spellings(text: str) -> list[str]:
    """The text as it is, then composed (é), then decomposed (e and an accent)."""
    return [text, unicodedata.normalize("NFC", text), unicodedata.normalize("NFD", text)]


class Splitter:
    """Splits text into the longest known symbols, and single characters where none fits.

    >>> Splitter(["t", "tʃ", "a"])("tʃatx")
    ('tʃ', 'a', 't', 'x')
    """

    def __init__(self, symbols: Iterable[str]) -> None:
        self.symbols = frozenset(symbols)
        longer = sorted((s for s in self.symbols if len(s) > 1), key=len, reverse=True)
        self._pattern = re.compile("|".join([*map(re.escape, longer), "."]), re.DOTALL)

    def __call__(self, text: str) -> Word:
        pieces = tuple(self._pattern.findall(text))
        if self.symbols.issuperset(pieces):
            return pieces
        choices = (tuple(self._pattern.findall(form)) for form in spellings(text))
        return min(choices, key=lambda pieces: sum(p not in self.symbols for p in pieces))


def _joiner(units: Collection[str], symbols: Iterable[str], alphabet: Alphabet) -> pynini.Fst:
    """Rewrites strings of units, joining the longest runs that spell one of `symbols`."""
    split = Splitter(units)
    runs = {split(symbol): symbol for symbol in symbols}
    unfinished = {run[:size] for run in runs for size in range(1, len(run))}

    def settled(waiting: Word, ended: bool) -> tuple[tuple[int, ...], Word]:
        joined = []
        while waiting and (ended or waiting not in unfinished):
            size = next((n for n in range(len(waiting), 1, -1) if waiting[:n] in runs), 1)
            joined.append(runs.get(waiting[:size], waiting[0]))
            waiting = waiting[size:]
        return alphabet.encode(joined), waiting

    states = {waiting: state for state, waiting in enumerate([(), *sorted(unfinished)])}
    fst = pynini.Fst()
    fst.add_states(end := len(states) + 1)
    for waiting, state in states.items():
        for unit in units:
            outputs, rest = settled((*waiting, unit), ended=False)
            add_path(fst, state, alphabet.label(unit), outputs, states[rest])
        if waiting:
            add_path(fst, state, 0, settled(waiting, ended=True)[0], end - 1)
    return fst.set_start(0).set_final(0).set_final(end - 1).connect()


def _respelled(fst: pynini.Fst, readable: Collection[str], open_ended: bool) -> pynini.Fst:
    """The machine, with tables, writing `readable` symbols wherever its own spell them.

    If `open_ended`, the reader takes other symbols as well.
    """
    written, split = symbols_of(fst, "output"), Splitter(readable)
    pieces = {}
    for label, symbol in written.items():
        parts = split(symbol)
        fits = (any if open_ended else all)(part in split.symbols for part in parts)
        pieces[label] = parts if fits and symbol not in STAND_INS else (symbol,)
    units = dict.fromkeys(part for parts in pieces.values() for part in parts)
    is_text = fst.output_symbols().name() == CHARACTERS
    split = Splitter(units)
    joinable = [
        symbol
        for symbol in readable
        if symbol not in units
        and split.symbols.issuperset(parts := split(symbol))
        and (is_text or any(part not in readable for part in parts))
    ]
    if not joinable and all(pieces[label] == (symbol,) for label, symbol in written.items()):
        return fst
    alphabet = Alphabet([*units, *joinable])
    splitting = rewriting((label, alphabet.encode(parts)) for label, parts in pieces.items())
    result = feed(fst, splitting, _joiner(units, joinable, alphabet))
    return result.set_input_symbols(fst.input_symbols()).set_output_symbols(alphabet.table())


def _tabled(fst: pynini.Fst) -> pynini.Fst:
    tables = [table_of(fst, side) for side in SIDES]
    refuse_flags(fst)
    return fst.copy().set_input_symbols(tables[0]).set_output_symbols(tables[1])


def _into_text(first: pynini.Fst, second: pynini.Fst, kind: TokenType) -> pynini.Fst:
    """The composition by label of a machine that writes symbols and one that reads text."""
    written = symbols_of(first, "output")
    try:
        characters = characters_of(second, "input", kind)
    except OpenAlphabetError:
        return feed(first, speller(written, kind), second)
    if kind != "number":
        split = Splitter(characters)
        written = {label: "".join(split(symbol)) for label, symbol in written.items()}
    return feed(first, speller(written, kind), second)


def _into_symbols(first: pynini.Fst, second: pynini.Fst) -> pynini.Fst:
    """The composition by label of two machines that have tables where they meet."""
    read = {symbol: label for label, symbol in symbols_of(second).items()}
    pairs = [(label, read.get(s, 2**31 - 1)) for label, s in symbols_of(first, "output").items()]
    bare = first.copy().set_output_symbols(None)
    return feed(bare.relabel_pairs(opairs=[(0, 0), *pairs]), second)


def _opened(first: pynini.Fst, second: pynini.Fst) -> pynini.Fst:
    """`first`, which has wildcards, over the symbols of `second` and the stand-ins.

    If it knows `ʃ` but not the other's `tʃ`, it reads that in pieces, and writes characters.
    """
    split = Splitter(known_symbols(first))
    new = [symbol for symbol in known_symbols(second) if symbol not in split.symbols]
    if pieced := [symbol for symbol in new if not split.symbols.isdisjoint(split(symbol))]:
        first = link(_any_words([*pieced, IDENTITY]), first)
    theirs = Splitter(known_symbols(second))
    pieces = [part for symbol in known_symbols(first) for part in theirs(symbol)]
    first = expanded(first, [*new, *pieces, *STAND_INS])
    if pieced:
        first.mutable_output_symbols().set_name(CHARACTERS)
    return first


def _any_words(symbols: Iterable[str]) -> pynini.Fst:
    alphabet = Alphabet(symbols)
    return alphabet.attach(rewriting((label, [label]) for label in range(1, len(alphabet) + 1)))


def link(first: pynini.Fst, second: pynini.Fst) -> pynini.Fst:
    """`first` and then `second`: with tables, unless both are byte or both are UTF-8 machines."""
    first, second = _tabled(first), _tabled(second)
    kinds: list[TokenType] = [token_type(fst, side) for fst in (first, second) for side in SIDES]
    if "symbol" not in kinds and _same_tokens([first, first, second, second], kinds):
        return feed(first, second)
    wild = has_wildcards(first), has_wildcards(second)
    try:
        first = decoded(first, "output", kinds[1])
    except OpenAlphabetError:
        if wild[1]:
            raise
        read = symbols_of(decoded(second, "input", kinds[2])).values()
        first = decoded(first, "output", kinds[1], [c for s in read for c in (s, *s)])
    if wild[0]:
        second = with_symbols(second)
        kinds[2:] = "symbol", "symbol"
        first = _opened(first, second)
    if kinds[2] == "symbol":
        readable = known_symbols(second) if wild[1] else list(symbols_of(second).values())
        first = _respelled(first, readable, wild[1])
        second = expanded(second, [*known_symbols(first), *STAND_INS])
        result = _into_symbols(first, second)
    else:
        result = _into_text(first, second, kinds[2])
    result.set_input_symbols(first.input_symbols()).set_output_symbols(second.output_symbols())
    result = tidied(decoded(decoded(result, "input", kinds[0]), "output", kinds[3]))
    return restored(result) if any(wild) else with_one_table(result)


def _same_tokens(machines: list[pynini.Fst], kinds: list[TokenType]) -> bool:
    """Whether these inputs and outputs, in turn, are of one kind, counting ASCII as bytes."""
    return len(set(kinds)) == 1 or all(
        kind == "byte" or (kind == "utf8" and "".join(characters_of(fst, side, kind)).isascii())
        for fst, side, kind in zip(machines, SIDES * 2, kinds, strict=True)
    )


def segmented(fst: pynini.Fst, symbols: Iterable[str]) -> pynini.Fst:
    """The machine, with tables, with its characters joined into `symbols`. No path is lost.

    Raises `LimitError` for a byte machine that takes any character: use `over` for those.

    >>> list(symbols_of(segmented(pynini.accep("LH'x"), ["L", "H", "H'"])).values())
    ['L', 'x', "H'"]
    """
    symbols = list(symbols)
    fst = expanded(with_symbols(_tabled(fst)), symbols)
    result = _respelled(fst, symbols, False)
    if has(fst, pynini.ACCEPTOR):
        return tidied(result.copy().project("output"))
    return tidied(_respelled(result.copy().invert(), symbols, False).copy().invert())


def over(fst: pynini.Fst, symbols: Iterable[str]) -> pynini.Fst:
    """The machine for just those words that are made of `symbols`, with their labels and table.

    Whatever else it writes extends the table. Raises `InputError` if it reads none of the words.

    >>> rule = over(pynini.cross("tʃa", "tʃə"), ["a", "tʃ"])
    >>> symbols_of(rule, "output")
    {2: 'tʃ', 3: 'ə'}
    """
    alphabet = Alphabet(symbols)
    result = expanded(link(_any_words(alphabet), fst), ())
    if not result.num_states() and fst.copy().connect().num_states():
        raise InputError(
            f"the machine reads no word made of {' '.join(alphabet.symbols[:12])}"
            f"{' ...' * (len(alphabet) > 12)}; check how it spells its symbols"
        )
    if has(expanded(fst, STAND_INS), pynini.ACCEPTOR):
        return relabel(tidied(result.project("input")), alphabet)
    result = tidied(_respelled(result, alphabet.symbols, False))
    return relabel(result, alphabet.extended(symbols_of(result, "output").values()))
