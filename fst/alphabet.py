"""Symbols and their labels.

- `Alphabet`: symbols of any length, labelled 1, 2, ... in the order given; 0 is epsilon.
- `labels_of`, `table_of`, `symbols_of`: what one side of a machine uses.
- `relabel`: carries a machine into an alphabet, matching labels by symbol.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import Literal

import numpy as np
import pynini

from phonolearn.fst.binary import arc_array
from phonolearn.fst.building import has
from phonolearn.fst.errors import InputError
from phonolearn.fst.strings import Strings

EPSILON = "<eps>"
Word = tuple[str, ...]
Side = Literal["input", "output"]
SIDES: tuple[Side, Side] = ("input", "output")


class Alphabet:
    """An immutable, ordered set of symbols. Extending it never changes a label.

    >>> syllables = Alphabet(["L", "H'"])
    >>> syllables.encode(["H'", "L"]), syllables.extended(["H"]).label("H'")
    ((2, 1), 2)
    """

    def __init__(self, symbols: Iterable[str]) -> None:
        self.symbols = tuple(dict.fromkeys(symbols))
        self._labels = {symbol: label for label, symbol in enumerate(self.symbols, 1)}
        self._names = (EPSILON, *self.symbols)
        if EPSILON in self._labels or "" in self._labels:
            raise InputError(f"{EPSILON} and the empty string cannot be symbols; rename them")

    def __len__(self) -> int:
        return len(self.symbols)

    def __iter__(self) -> Iterator[str]:
        return iter(self.symbols)

    def __contains__(self, symbol: object) -> bool:
        return symbol in self._labels

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Alphabet) and self.symbols == other.symbols

    def __hash__(self) -> int:
        return hash(self.symbols)

    def __repr__(self) -> str:
        return f"Alphabet({list(self.symbols)})"

    def extended(self, symbols: Iterable[str]) -> "Alphabet":
        """This alphabet, followed by the symbols that it lacks."""
        return Alphabet((*self.symbols, *symbols))

    def label(self, symbol: str) -> int:
        """The symbol's label."""
        return self.encode([symbol])[0]

    def symbol(self, label: int) -> str:
        """The label's symbol; `EPSILON` for 0."""
        return self._names[label]

    def encode(self, word: Iterable[str]) -> tuple[int, ...]:
        """A word's labels. Raises `InputError` for a symbol that is not here."""
        try:
            return tuple(map(self._labels.__getitem__, word))
        except KeyError as error:
            raise InputError(f"the symbol {error.args[0]!r} is not in the alphabet") from None

    def decode(self, labels: Iterable[int]) -> Word:
        """The word that these labels spell, without epsilons."""
        return tuple(map(self._names.__getitem__, filter(None, labels)))

    def pack(self, words: Iterable[Sequence[str]]) -> Strings:
        """Many words' labels."""
        return Strings.of(map(self.encode, words))

    def spell(self, words: Strings) -> list[str]:
        """Many words as text, with a space between symbols.

        >>> Alphabet(["a", "sh"]).spell(Strings.of([[2, 1], [], [1]]))
        ['sh a', '', 'a']
        """
        pieces = np.array(["\n", *(f"{symbol} " for symbol in self.symbols)], dtype=object)
        ended = np.insert(words.labels, words.starts + words.lengths, 0)
        return "".join(pieces[ended].tolist()).replace(" \n", "\n").split("\n")[:-1]

    def table(self) -> pynini.SymbolTable:
        """The OpenFst symbol table, which also serves as a pynini token type."""
        table = pynini.SymbolTable()
        for label, symbol in enumerate(self._names):
            table.add_symbol(symbol, label)
        return table

    def attach(self, fst: pynini.Fst) -> pynini.Fst:
        """Gives both sides of `fst` this alphabet's table, in place, and returns it."""
        table = self.table()
        return fst.set_input_symbols(table).set_output_symbols(table)


def labels_of(fst: pynini.Fst, side: Side = "input") -> list[int]:
    """The labels that one side of the machine uses, in order, without epsilon."""
    labels: list[int] = np.unique(
        arc_array(fst)["ilabel" if side == "input" else "olabel"]
    ).tolist()
    return [label for label in labels if label]


def table_of(fst: pynini.Fst, side: Side = "input") -> pynini.SymbolTable | None:
    """One side's table. If it has none, the other side's serves, unless this side spells text."""
    own, other = (fst.input_symbols(), fst.output_symbols())[:: 1 if side == "input" else -1]
    if own is not None or other is None:
        return own
    labels = labels_of(fst, side)
    shared = min(labels, default=0) < ord(" ") or has(fst, pynini.ACCEPTOR)
    return other if shared and all(map(other.member, labels)) else None


def symbols_of(fst: pynini.Fst, side: Side = "input") -> dict[int, str]:
    """The symbol of each label that one side of the machine uses, in label order."""
    table, labels = table_of(fst, side), labels_of(fst, side)
    if labels and (table is None or not all(map(table.member, labels))):
        raise InputError("the machine has labels without symbols; attach its symbol table")
    return {label: table.find(label) for label in labels if table is not None}


def relabel(fst: pynini.Fst, alphabet: Alphabet) -> pynini.Fst:
    """A copy of the machine with the labels, and the symbol table, of `alphabet`."""
    inputs, outputs = (
        [(0, 0), *((label, alphabet.label(symbol)) for label, symbol in side.items())]
        for side in (symbols_of(fst, "input"), symbols_of(fst, "output"))
    )
    return alphabet.attach(fst.copy().relabel_pairs(inputs, outputs))
