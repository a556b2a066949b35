"""The wildcards of foma and HFST, which stand for every symbol that a machine's tables lack.

`IDENTITY` copies such a symbol. `UNKNOWN` is any one; on both sides of an arc, two different ones.

- `known_symbols`, `has_wildcards`, `refuse_flags`: what a machine names.
- `expanded`: gives new symbols the arcs that the wildcards promise them.
- `STAND_INS`, `restored`: carry wildcards through a composition.
"""

import re
from collections.abc import Iterable

import pynini

from phonolearn.fst.alphabet import EPSILON, SIDES, Alphabet, relabel, symbols_of, table_of
from phonolearn.fst.errors import InputError, LimitError

IDENTITY = "@_IDENTITY_SYMBOL_@"
UNKNOWN = "@_UNKNOWN_SYMBOL_@"
WILDCARDS = (IDENTITY, UNKNOWN)
STAND_INS = ("@_OTHER_1_@", "@_OTHER_2_@", "@_OTHER_3_@")
"""Enough to show each way in which the three symbols of two composed arcs can differ."""
MAX_NEW_ARCS = 5_000_000


def known_symbols(fst: pynini.Fst) -> list[str]:
    """The symbols in the machine's tables, used or not, without epsilon and the wildcards."""
    tables = [table for side in SIDES if (table := table_of(fst, side)) is not None]
    names = dict.fromkeys(symbol for table in tables for label, symbol in table if label)
    return [name for name in names if name not in (*WILDCARDS, EPSILON)]


def has_wildcards(fst: pynini.Fst) -> bool:
    """Whether an arc has a wildcard."""
    return any(
        (table := table_of(fst, side)) is not None
        and any(map(table.member, WILDCARDS))
        and not set(WILDCARDS).isdisjoint(symbols_of(fst, side).values())
        for side in SIDES
    )


def refuse_flags(fst: pynini.Fst) -> None:
    """Raises `InputError` for flag diacritics, which OpenFst would take for plain symbols."""
    flags = {name for name in known_symbols(fst) if re.fullmatch(r"@[PNRDCUE]\..+@", name)}
    if flags and (used := flags.intersection(symbols_of(fst).values())):
        raise InputError(
            f"the machine has flag diacritics, such as {min(used)}; "
            "remove them with foma's `eliminate flags` or hfst-eliminate-flags"
        )


def expanded(fst: pynini.Fst, symbols: Iterable[str], keep: bool = False) -> pynini.Fst:
    """The machine with arcs for those of `symbols` that only its wildcards covered.

    The wildcards go, unless `keep`: then they stay, and an unknown output stays unknown.
    """
    if not has_wildcards(fst):
        return fst
    known = Alphabet(known_symbols(fst))
    alphabet = known.extended(name for name in symbols if name not in WILDCARDS)
    new = range(len(known) + 1, len(alphabet) + 1)
    wild = alphabet.extended(WILDCARDS)
    identity, unknown = wild.encode(WILDCARDS)
    result, added = relabel(fst, wild), 0
    for state in result.states():
        arcs = list(result.arcs(state))
        result.delete_arcs(state)
        for arc in arcs:
            upper, lower = arc.ilabel, arc.olabel
            if keep or not {upper, lower} & {identity, unknown}:
                result.add_arc(state, arc)
            if upper == identity:
                pairs = [(label, label) for label in new]
            elif upper == unknown or (lower == unknown and not keep):
                uppers = new if upper == unknown else [upper]
                lowers = new if lower == unknown and not keep else [lower]
                pairs = [(a, b) for a in uppers for b in lowers if a != b]
            else:
                continue
            if (added := added + len(pairs)) > MAX_NEW_ARCS:
                raise LimitError(f"the wildcards need over {MAX_NEW_ARCS:,} arcs for these symbols")
            for pair in pairs:
                result.add_arc(state, pynini.Arc(*pair, arc.weight, arc.nextstate))
    return (wild if keep else alphabet).attach(result)


def restored(fst: pynini.Fst) -> pynini.Fst:
    """The machine with wildcards in place of `STAND_INS`."""
    known = [name for name in known_symbols(fst) if name not in STAND_INS]
    alphabet = Alphabet([*known, *WILDCARDS])
    identity, unknown = alphabet.encode(WILDCARDS)
    result = relabel(fst, alphabet.extended(STAND_INS))
    for state in result.states():
        arcs = {}
        for index, arc in enumerate(result.arcs(state)):
            upper, lower = arc.ilabel, arc.olabel
            if max(upper, lower) <= unknown:
                arcs[index, 0, 0, 0.0] = arc
                continue
            copies = upper == lower
            arc.ilabel = identity if copies else min(upper, unknown)
            arc.olabel = identity if copies else min(lower, unknown)
            arcs[arc.ilabel, arc.olabel, arc.nextstate, float(arc.weight)] = arc
        result.delete_arcs(state)
        for arc in arcs.values():
            result.add_arc(state, arc)
    return alphabet.attach(result)
