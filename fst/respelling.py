"""Splitting symbols into pieces, and joining pieces into symbols, the longest first.

- `Splitter`, `spellings`: for text.
- `respelled`: a machine that writes the symbols which another reads.
- `rejoined`: a machine that writes whole again the symbols which it read in pieces.
"""

import re
import unicodedata
from collections.abc import Collection, Iterable

import pynini

from phonolearn.fst.alphabet import Alphabet, Word, symbols_of
from phonolearn.fst.building import add_path, epsilon, rewriting
from phonolearn.fst.tokens import CHARACTERS, feed
from phonolearn.fst.wildcards import STAND_INS

_BOUNDARY = "@_BOUNDARY_@"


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
    runs = {split(symbol): symbol for symbol in (*symbols, *units)}
    longer = {run: {r[len(run) :] for r in runs if r[: len(run)] == run != r} for run in runs}
    # A state is what must not come next, because it would have made a longer symbol.
    order: list[frozenset[Word]] = [frozenset()]
    states = {order[0]: 0}
    longest = epsilon()
    for banned in order:
        state = states[banned]
        for run, symbol in runs.items():
            if not any(run[: len(rest)] == rest for rest in banned):
                left = {rest[len(run) :] for rest in banned if rest[: len(run)] == run}
                if (after := frozenset(left | longer[run])) not in states:
                    states[after] = longest.add_state()
                    order.append(after)
                add_path(
                    longest, state, alphabet.label(symbol), alphabet.encode(run), states[after]
                )
        longest.set_final(state)
    return longest.invert()


def respelled(fst: pynini.Fst, readable: Collection[str], open_ended: bool) -> pynini.Fst:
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


def rejoined(fst: pynini.Fst) -> pynini.Fst:
    """The machine, with tables, writing its input symbols wherever its outputs spell them.

    No symbol is formed across the start of one that is copied: `T HH` does not become `TH H`.
    """
    read, written = symbols_of(fst), symbols_of(fst, "output")
    split = Splitter(written.values())
    pieces = {symbol: split(symbol) for symbol in read.values()}
    joinable = [s for s, parts in pieces.items() if parts[1:] and split.symbols.issuperset(parts)]
    if not joinable:
        return fst
    alphabet = Alphabet([*written.values(), *joinable, _BOUNDARY])
    marked, one = fst.copy().set_output_symbols(None), pynini.Weight.one(fst.weight_type())
    for state in range(fst.num_states()):
        marked.delete_arcs(state)
        marked.add_arc(state, pynini.Arc(0, len(alphabet), one, past := marked.add_state()))
        for arc in fst.arcs(state):
            copies = arc.ilabel and pieces[read[arc.ilabel]][0] == written.get(arc.olabel)
            arc.olabel = arc.olabel and alphabet.label(written[arc.olabel])
            marked.add_arc(past if copies else state, arc)
    result = feed(marked, _joiner([*written.values(), _BOUNDARY], joinable, alphabet))
    result.relabel_pairs(opairs=[(len(alphabet), 0)])
    table = Alphabet(alphabet.symbols[:-1]).table()
    table.set_name(fst.output_symbols().name())
    return result.set_input_symbols(fst.input_symbols()).set_output_symbols(table)
