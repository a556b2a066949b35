"""Joining machines that label their symbols differently.

- `link`: composes two machines, matching labels by symbol.
- `spelled_for`: a machine that writes `g` for `ɡ`, and the like, if the next reads only that.
- `over`, `segmented`: a user's machine, in any token type, over our symbols.

A symbol that the next machine lacks is read as that machine would read its spelling: `tʃ` as `t`
and `ʃ`. Characters are joined into the next machine's symbols, the longest first.
"""

import contextlib
from collections.abc import Iterable

import pynini

from phonolearn.fst.alphabet import SIDES, Alphabet, relabel, symbols_of, table_of
from phonolearn.fst.building import has, rewriting
from phonolearn.fst.errors import InputError
from phonolearn.fst.lookalikes import Lookalikes
from phonolearn.fst.respelling import Splitter, rejoined, respelled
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


def _tabled(fst: pynini.Fst) -> pynini.Fst:
    tables = [table_of(fst, side) for side in SIDES]
    refuse_flags(fst)
    return fst.copy().set_input_symbols(tables[0]).set_output_symbols(tables[1])


def _adapted(
    first: pynini.Fst, second: pynini.Fst, reads: TokenType, writes: TokenType
) -> pynini.Fst:
    """`second`, reading the output labels of `first`, and with tables."""
    table, written = first.output_symbols(), symbols_of(first, "output")
    if reads == "symbol":
        wild = has_wildcards(second)
        readable = known_symbols(second) if wild else list(symbols_of(second).values())
        words = rewriting((label, [label]) for label in written).set_output_symbols(table)
        bridge = respelled(words, readable, wild)
        in_pieces = bridge is not words
        second = expanded(second, [*known_symbols(first), *known_symbols(bridge), *STAND_INS])
        labels = {symbol: label for label, symbol in symbols_of(second).items()}
        matching = symbols_of(bridge, "output").items()
        bridge = feed(bridge, rewriting((n, [labels[s]]) for n, s in matching if s in labels))
    else:
        if in_pieces := reads != "number":
            with contextlib.suppress(OpenAlphabetError):
                split = Splitter(characters_of(second, "input", reads))
                written = {label: "".join(split(symbol)) for label, symbol in written.items()}
        bridge = speller(written, reads)
    fst = feed(bridge, second).set_input_symbols(table).set_output_symbols(second.output_symbols())
    fst = tidied(decoded(fst, "output", writes))
    return tidied(rejoined(fst)) if in_pieces else fst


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


def spelled_for(writer: pynini.Fst, reader: pynini.Fst) -> pynini.Fst:
    """The writer, with the output symbols that the reader lacks renamed as their lookalikes."""
    table = table_of(writer, "output")
    if table is None or has_wildcards(writer):
        return writer
    respell = Lookalikes(reader)
    if all(respell(symbol) == symbol for _, symbol in table):  # This spares a look at every arc.
        return writer
    written = symbols_of(writer, "output")
    respell = Lookalikes(reader, written.values())
    names = {label: respell(symbol) for label, symbol in written.items()}
    if names == written:
        return writer
    alphabet = Alphabet(names.values())
    renamed = alphabet.table()
    renamed.set_name(table.name())
    pairs = [(label, alphabet.label(name)) for label, name in names.items()]
    return writer.copy().relabel_pairs(opairs=pairs).set_output_symbols(renamed)


def link(first: pynini.Fst, second: pynini.Fst) -> pynini.Fst:
    """`first` and then `second`: with tables, unless both are byte or both are UTF-8 machines."""
    first, second = spelled_for(_tabled(first), second), _tabled(second)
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
    second = _adapted(first, second, kinds[2], kinds[3])
    result = feed(first, second).set_input_symbols(first.input_symbols())
    result = tidied(decoded(result.set_output_symbols(second.output_symbols()), "input", kinds[0]))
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
    result = respelled(fst, symbols, False)
    if has(fst, pynini.ACCEPTOR):
        return tidied(result.copy().project("output"))
    return tidied(respelled(result.copy().invert(), symbols, False).copy().invert())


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
    result.mutable_output_symbols().set_name("symbols")  # `link` has joined what it should.
    result = tidied(respelled(result, alphabet.symbols, False))
    return relabel(result, alphabet.extended(symbols_of(result, "output").values()))
