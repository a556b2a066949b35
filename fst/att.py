"""AT&T text.

- `format_att`: the one dialect that OpenFst, foma and HFST all read alike. Tabs and LF; both
  labels on every arc; epsilon as `@0@`; the start state is 0 and comes first; no `Infinity`; no
  white space in symbols. OpenFst also needs the `.syms` file that goes beside it.
- `parse_att`: any of the three tools' dialects. `parse_symbols`: a `.syms` file.
"""

import itertools
import math
import re
from collections.abc import Mapping, Sequence

import numpy as np
import pynini

from phonolearn.fst.alphabet import SIDES, Alphabet, symbols_of
from phonolearn.fst.automaton import is_final
from phonolearn.fst.binary import MAX_WEIGHT, arc_array, from_arrays
from phonolearn.fst.errors import InputError, remark
from phonolearn.fst.tokens import with_symbols
from phonolearn.fst.wildcards import has_wildcards, known_symbols

_EPSILONS = ("@0@", "<eps>", "<epsilon>", "@_EPSILON_SYMBOL_@")
_ESCAPES = {" ": "@_SPACE_@", "\t": "@_TAB_@", "\n": "@_NEWLINE_@", "\r": "@_RETURN_@"}
_NUMBER = re.compile(r"[0-9]{1,9}")
_WEIGHT = re.compile(r"-?([0-9]+\.?[0-9]*|\.[0-9]+)(e[-+]?[0-9]+)?|inf(inity)?", re.IGNORECASE)
_Row = tuple[str, ...]


def _escape(symbol: str) -> str:
    if symbol in _EPSILONS:
        raise InputError(f"{symbol} would be read as epsilon; give it the label 0, or rename it")
    return symbol.translate(str.maketrans(_ESCAPES))


def _unescape(symbol: str) -> str:
    for character, name in _ESCAPES.items():
        symbol = symbol.replace(name, character)
    return symbol


def _ending(weight: float) -> str:
    return f"\t{weight:.9g}\n" if weight else "\n"


def format_att(fst: pynini.Fst) -> tuple[str, str]:
    """The text of the machine, and of its `.syms` file."""
    fst = with_symbols(fst).connect()
    arcs = arc_array(fst)
    if np.any(arcs["weight"] == math.inf):
        return format_att(_without_impossible_arcs(fst))
    inputs, outputs = (
        {0: "@0@"} | {label: _escape(symbol) for label, symbol in symbols_of(fst, side).items()}
        for side in SIDES
    )
    order = sorted(fst.states(), key=lambda state: state != fst.start())
    numbers = [str(number) for number in np.argsort(order).tolist()]
    firsts = [0, *itertools.accumulate(map(fst.num_arcs, fst.states()))]
    endings = {weight: _ending(weight) for weight in np.unique(arcs["weight"]).tolist()}
    lines = []
    for state in order:
        source = numbers[state]
        own = (
            f"{source}\t{numbers[target]}\t{inputs[upper]}\t{outputs[lower]}{endings[weight]}"
            for upper, lower, weight, target in arcs[firsts[state] : firsts[state + 1]].tolist()
        )
        lines.append("".join(own))
        if is_final(fst, state):
            lines.append(source + _ending(float(fst.final(state))))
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


def _fields(line: str) -> tuple[str, ...]:
    """With tabs, a space is a symbol, as foma writes it; without, spaces separate."""
    fields = line.split("\t") if "\t" in line else line.split(" ")
    if " " not in line and "" not in fields:
        return tuple(fields)
    return tuple(field.strip(" ") or field for field in fields if field) if line.strip() else ()


def parse_symbols(text: str) -> dict[str, int]:
    """The label of each symbol in OpenFst's text table."""
    labels = {}
    for number, fields in enumerate(map(_fields, text.split("\n")), 1):
        if len(fields) == 2 and _NUMBER.fullmatch(fields[1]):
            labels[fields[0]] = int(fields[1])
        elif fields:
            raise InputError("expected a symbol and its number", line=number)
    return labels


def _is_acceptor(arcs: Sequence[_Row], table: Mapping[str, int]) -> bool:
    """Whether each arc has one label, so that a fourth column is a weight."""
    widths = set(map(len, arcs))
    if max(widths, default=0) > 4:
        return False
    fourths = {arc[3] for arc in arcs if len(arc) == 4}
    return all(_WEIGHT.fullmatch(f) and f not in table for f in fourths) and (
        3 in widths or all(arc[2] in table for arc in arcs) or any("." in f for f in fourths)
    )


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


def _weight(text: str) -> float:
    """The weight, or NaN if it is none that a machine can hold."""
    weight = float(text) if _WEIGHT.fullmatch(text) else math.nan
    return weight if abs(weight) < MAX_WEIGHT or weight == math.inf else math.nan


def _is_sound(row: _Row) -> bool:
    states, weights = (row[:1], row[1:]) if len(row) <= 2 else (row[:2], row[4:])
    readable = all(map(_NUMBER.fullmatch, states)) and not any(
        map(math.isnan, map(_weight, weights))
    )
    return readable and len(row) in (0, 1, 2, 4, 5)


def parse_att(text: str, table: Mapping[str, int] | None = None, first_line: int = 1) -> pynini.Fst:
    """The machine that AT&T text describes, given its `.syms` file's table if there is one.

    The first line's state is the start.

    >>> print(parse_att("0 1 a <eps> 0.5\\n1"), end="")  # doctest: +NORMALIZE_WHITESPACE
    0 1 a <eps> 0.5
    1
    """
    rows = list(map(_fields, text.split("\n")))
    if _is_acceptor([row for row in rows if len(row) > 2], table or {}):
        rows = [row[:3] + row[2:] for row in rows]
    arcs, ends = [row for row in rows if len(row) > 2], [row for row in rows if 0 < len(row) <= 2]
    states = {name: n for n, name in enumerate(dict.fromkeys(row[0] for row in rows if row))}
    costs = [arc[4] if len(arc) > 4 else "0" for arc in arcs]
    weights = {text: _weight(text) for text in {*costs, *(end[1] for end in ends if end[1:])}}
    targets = [states.get(arc[1], -1) for arc in arcs]
    readable = all(map(_NUMBER.fullmatch, states)) and not any(map(math.isnan, weights.values()))
    if not readable or -1 in targets or not set(map(len, arcs)) <= {4, 5}:
        raise _fault(rows, states, first_line)
    if arcs and not ends:
        raise InputError("no state is final; the file may be cut short")
    labels, alphabet = _labels({arc[2] for arc in arcs} | {arc[3] for arc in arcs}, table or {})
    finals = [math.inf] * len(states)
    for state, *weight in ends:
        finals[states[state]] = weights[weight[0]] if weight else 0.0
    fst = from_arrays(
        finals,
        [states[arc[0]] for arc in arcs],
        ilabel=[labels[arc[2]] for arc in arcs],
        olabel=[labels[arc[3]] for arc in arcs],
        weight=list(map(weights.__getitem__, costs)),
        target=targets,
    )
    return fst if alphabet is None else alphabet.attach(fst)


def _fault(rows: Sequence[_Row], states: Mapping[str, int], first_line: int) -> InputError:
    """Tools give every state a line, so one without is the mark of a file that was cut short."""
    for number, row in enumerate(rows, first_line):
        if not _is_sound(row):
            cause = "expected an arc (from, to, input, output, weight) or a final state"
            return InputError(cause, line=number)
    index = next(i for i, row in enumerate(rows) if len(row) > 2 and row[1] not in states)
    return InputError(
        f"state {rows[index][1]} has no arcs and is not final; the file may be cut short "
        f"(if not, add the line '{rows[index][1]} Infinity')",
        line=first_line + index,
    )
