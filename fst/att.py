"""AT&T text.

- `format_att`: the one dialect that OpenFst, foma and HFST all read alike. Tabs and LF; both
  labels on every arc; epsilon as `@0@`; the start state is 0 and comes first; no `Infinity`; no
  white space in symbols. OpenFst also needs the `.syms` file that goes beside it.
- `parse_att`: any of the three tools' dialects. `parse_symbols`: a `.syms` file.
"""

import math
import re
from collections.abc import Mapping, Sequence

import pynini

from phonolearn.fst.alphabet import SIDES, Alphabet, symbols_of
from phonolearn.fst.automaton import is_final
from phonolearn.fst.errors import InputError, remark
from phonolearn.fst.tokens import with_symbols
from phonolearn.fst.wildcards import has_wildcards, known_symbols

_EPSILONS = ("@0@", "<eps>", "<epsilon>", "@_EPSILON_SYMBOL_@")
_ESCAPES = {" ": "@_SPACE_@", "\t": "@_TAB_@", "\n": "@_NEWLINE_@", "\r": "@_RETURN_@"}
_NUMBER = re.compile(r"[0-9]{1,9}")
_WEIGHT = re.compile(r"-?([0-9]+\.?[0-9]*|\.[0-9]+)(e[-+]?[0-9]+)?|inf(inity)?", re.IGNORECASE)
_Row = tuple[int, list[str]]


def _escape(symbol: str) -> str:
    if symbol in _EPSILONS:
        raise InputError(f"{symbol} would be read as epsilon; give it the label 0, or rename it")
    return symbol.translate(str.maketrans(_ESCAPES))


def _unescape(symbol: str) -> str:
    for character, name in _ESCAPES.items():
        symbol = symbol.replace(name, character)
    return symbol


def format_att(fst: pynini.Fst) -> tuple[str, str]:
    """The text of the machine, and of its `.syms` file."""
    fst = with_symbols(fst).connect()
    inputs, outputs = (
        {0: "@0@"} | {label: _escape(symbol) for label, symbol in symbols_of(fst, side).items()}
        for side in SIDES
    )
    order = sorted(fst.states(), key=lambda state: state != fst.start())
    numbers = {state: number for number, state in enumerate(order)}
    endings = {"0": "\n", "-0": "\n", "Infinity": ""}

    def ending(weight: pynini.Weight) -> str:
        text = str(weight)
        return endings.get(text, f"\t{text}\n")

    lines = []
    for source, state in enumerate(order):
        arcs = [
            f"{source}\t{numbers[arc.nextstate]}\t{inputs[arc.ilabel]}\t{outputs[arc.olabel]}{end}"
            for arc in fst.arcs(state)
            if (end := ending(arc.weight))
        ]
        if len(arcs) < fst.num_arcs(state):  # Impossible arcs go, with the states that need them.
            return format_att(_without_impossible_arcs(fst))
        lines += arcs
        if is_final(fst, state):
            lines.append(f"{source}{ending(fst.final(state))}")
    symbols = dict.fromkeys([*inputs.values(), *outputs.values()])
    if has_wildcards(fst):  # The tools learn what a wildcard leaves out only from the arcs.
        unused = [name for name in map(_escape, known_symbols(fst)) if name not in symbols]
        lines += [f"{len(order)}\t{len(order)}\t{name}\t{name}\n" for name in unused]
        symbols |= dict.fromkeys(unused)
    return "".join(lines), "".join(f"{symbol}\t{label}\n" for label, symbol in enumerate(symbols))


def _without_impossible_arcs(fst: pynini.Fst) -> pynini.Fst:
    for state in fst.states():
        arcs = [arc for arc in fst.arcs(state) if float(arc.weight) < math.inf]
        fst.delete_arcs(state)
        for arc in arcs:
            fst.add_arc(state, arc)
    return fst


def _rows(text: str, first_line: int = 1) -> list[_Row]:
    """With tabs, a space is a symbol, as foma writes it; without, spaces separate."""
    rows = []
    for number, line in enumerate(text.split("\n"), first_line):
        fields = line.split("\t") if "\t" in line else line.split(" ")
        if line.strip():
            rows.append((number, [field.strip(" ") or field for field in fields if field]))
    return rows


def parse_symbols(text: str) -> dict[str, int]:
    """The label of each symbol in OpenFst's text table."""
    labels = {}
    for number, fields in _rows(text):
        if len(fields) != 2 or not _NUMBER.fullmatch(fields[1]):
            raise InputError("expected a symbol and its number", line=number)
        labels[fields[0]] = int(fields[1])
    return labels


def _as_transducer(rows: list[_Row], table: Mapping[str, int]) -> list[_Row]:
    """Doubles the labels of an acceptor's text, which has one for each arc."""
    widths = {len(fields) for _, fields in rows}
    fourths = {fields[3] for _, fields in rows if len(fields) == 4}
    weighted = 5 not in widths and all(_WEIGHT.fullmatch(f) and f not in table for f in fourths)
    named = all(fields[2] in table for _, fields in rows if len(fields) > 2)
    if weighted and (3 in widths or named or any("." in field for field in fourths)):
        return [(number, [*fields[:3], *fields[2:]]) for number, fields in rows]
    return rows


def _labels(names: set[str], table: Mapping[str, int]) -> tuple[dict[str, int], Alphabet | None]:
    """The label of each name on the arcs, and their alphabet unless they are bare numbers."""
    numeric = all(map(_NUMBER.fullmatch, names))
    if numeric and not table and any(len(name) > 1 for name in names):
        remark("The arcs' numbers were read as labels; if they are symbols, add a .syms file.")
        return {name: int(name) for name in names}, None
    symbols = {name: name for name in names}
    if numeric and not names <= table.keys():
        numbered = {str(label): symbol for symbol, label in table.items()}
        symbols = {name: numbered[name] for name in names} if names <= numbered.keys() else symbols
    epsilons = {*_EPSILONS, *(symbol for symbol, label in table.items() if label == 0)}
    in_order = [*sorted(table, key=table.__getitem__), *sorted(symbols.values())]
    alphabet = Alphabet(_unescape(symbol) for symbol in in_order if symbol not in epsilons)
    return {
        name: 0 if symbol in epsilons else alphabet.label(_unescape(symbol))
        for name, symbol in symbols.items()
    }, alphabet


def _check_whole(rows: Sequence[_Row]) -> None:
    """Tools give every state a line, so one without is the mark of a file that was cut short."""
    described = {fields[0] for _, fields in rows}
    for number, fields in rows:
        if len(fields) > 2 and fields[1] not in described:
            raise InputError(
                f"state {fields[1]} has no arcs and is not final; the file may be cut short "
                f"(if not, add the line '{fields[1]} Infinity')",
                line=number,
            )
    if rows and all(len(fields) > 2 for _, fields in rows):
        raise InputError("no state is final; the file may be cut short")


def parse_att(text: str, table: Mapping[str, int] | None = None, first_line: int = 1) -> pynini.Fst:
    """The machine that AT&T text describes, given its `.syms` file's table if there is one.

    The first line's state is the start.

    >>> print(parse_att("0 1 a <eps> 0.5\\n1"), end="")  # doctest: +NORMALIZE_WHITESPACE
    0 1 a <eps> 0.5
    1
    """
    rows = _as_transducer(_rows(text, first_line), table or {})
    names = {name for _, fields in rows if len(fields) > 2 for name in fields[2:4]}
    labels, alphabet = _labels(names, table or {})
    fst = pynini.Fst()
    states: dict[str, int] = {}
    weights = {"0": pynini.Weight.one("tropical")}
    for number, fields in rows:
        ends, weight = fields[: 1 + (len(fields) > 2)], fields[-1] if len(fields) in (2, 5) else "0"
        if weight not in weights and _WEIGHT.fullmatch(weight) and float(weight) > -3e38:
            weights[weight] = pynini.Weight("tropical", float(weight))
        for name in ends:
            if name not in states and _NUMBER.fullmatch(name):
                states[name] = fst.add_state()
        try:
            if len(fields) > 5:
                raise LookupError
            if len(fields) <= 2:
                fst.set_final(states[fields[0]], weights[weight])
            else:
                upper, lower, target = labels[fields[2]], labels[fields[3]], states[fields[1]]
                fst.add_arc(states[fields[0]], pynini.Arc(upper, lower, weights[weight], target))
        except LookupError:
            raise InputError(
                "expected an arc (from, to, input, output, weight) or a final state", line=number
            ) from None
    _check_whole(rows)
    if states:
        fst.set_start(0)
    return fst if alphabet is None else alphabet.attach(fst)
