"""Machines in a row.

- `Cascade`: machines that run one after another, where their composition would be too large.
- `compose`: one machine, or one cascade, that does what several do in turn.
"""

from collections.abc import Iterable, Mapping
from typing import TypeAlias

import pynini

from phonolearn.fst.alphabet import SIDES, Alphabet, relabel, symbols_of
from phonolearn.fst.bridge import link, over, spelled_for
from phonolearn.fst.errors import InputError, remark
from phonolearn.fst.lookalikes import remark_overlooked
from phonolearn.fst.respelling import Splitter
from phonolearn.fst.tokens import (
    OpenAlphabetError,
    characters_of,
    token_type,
    with_symbols,
)
from phonolearn.fst.wildcards import expanded, has_wildcards, known_symbols


class Cascade:
    """Named machines that share one symbol table. Each reads what the one before it writes.

    Wildcards come to stand for the symbols of that table alone.
    `apply`, `compose`, `write_machine` (to `.far`) and `read_grammar` take or give one.
    """

    def __init__(self, stages: Mapping[str, pynini.Fst]) -> None:
        if not stages:
            raise InputError("a cascade needs at least one machine")
        tabled = {name: with_symbols(fst) for name, fst in stages.items()}
        self.alphabet = Alphabet(s for fst in tabled.values() for s in known_symbols(fst))
        self.stages = {
            name: relabel(expanded(fst, self.alphabet), self.alphabet).arcsort()
            for name, fst in tabled.items()
        }

    def __repr__(self) -> str:
        states = sum(fst.num_states() for fst in self.stages.values())
        return f"<Cascade: {len(self.stages)} machines, {states:,} states>"


Grammar: TypeAlias = pynini.Fst | Cascade


def _listed(symbols: Iterable[str]) -> str:
    names = list(symbols)
    return " ".join(names[:20]) + " ..." * (len(names) > 20)


def _unread(first: pynini.Fst, second: pynini.Fst) -> list[str]:
    """The symbols that `first` writes and `second` cannot read, whole or in pieces."""
    if has_wildcards(first) or has_wildcards(second):
        return []
    try:
        written, read = (
            list(symbols_of(fst, side).values())
            if (kind := token_type(fst, side)) == "symbol"
            else characters_of(fst, side, kind)
            for fst, side in zip((first, second), SIDES[::-1], strict=True)
        )
    except OpenAlphabetError:
        return []
    split, inside = Splitter(read), "\0".join(read)
    return [s for s in written if s not in inside and not split.symbols.issuperset(split(s))]


def _then(first: Grammar, second: Grammar, place: int) -> Grammar:
    """The composition; `second` is the machine at this place in the user's list."""
    writer = [*first.stages.values()][-1] if isinstance(first, Cascade) else first
    reader = next(iter(second.stages.values())) if isinstance(second, Cascade) else second
    unread = _unread(spelled_for(writer, reader), reader)
    if token_type(writer, "output") == "symbol":
        remark_overlooked(reader, symbols_of(writer, "output").values())
    cause = f"machine {place} cannot read {_listed(unread)}, which the one before it writes"
    if isinstance(first, Cascade):
        written = over(reader, symbols_of(writer, "output").values())
        later = (
            {f"{place}.{k}": v for k, v in second.stages.items()} if second is not reader else {}
        )
        result = Cascade(first.stages | later | {next(iter(later), f"machine-{place}"): written})
    elif isinstance(second, Cascade):
        stages = second.stages | {next(iter(second.stages)): link(first, reader)}
        result = Cascade(stages)
    else:
        result = link(first, second)
        if not result.num_states():
            raise InputError(
                f"the composition is empty: {cause}; spell their symbols alike"
                if unread
                else f"the composition is empty: machine {place} reads no word that the one "
                "before it writes; check their order"
            )
    if unread:
        remark(f"Some words have no output: {cause}.")
    return result


def compose(first: Grammar, *others: Grammar) -> Grammar:
    """The machines in turn, each reading the outputs of the one before, whatever their token types.

    Labels are matched by symbol, and segments are spelled for byte and UTF-8 machines. If one is
    a `Cascade`, so is the result. Raises `InputError` if no word gets through, and remarks on
    symbols that a machine cannot read.

    >>> from phonolearn.fst.applying import apply
    >>> voice = pynini.cross("ks", "ɡz"), pynini.accep("ɡz", token_type="utf8")
    >>> apply(compose(*voice), "ks").column("output")
    ['ɡz']
    """
    for place, second in enumerate(others, 2):
        first = _then(first, second, place)
    return first
