"""AT&T text, in the one dialect that OpenFst, foma and HFST all read alike.

Tabs and LF; both labels on every arc; epsilon as `@0@`; the start state is 0 and comes first;
no `Infinity`; no white space in symbols. OpenFst also needs the `.syms` file that goes beside it.
"""

import math
from collections.abc import Mapping

import pynini

from phonolearn.fst.alphabet import Alphabet, symbols_of
from phonolearn.fst.automaton import is_final
from phonolearn.fst.errors import InputError

_EPSILONS = ("@0@", "<eps>", "<epsilon>", "@_EPSILON_SYMBOL_@")
_ESCAPES = {" ": "@_SPACE_@", "\t": "@_TAB_@"}


def _escape(symbol: str) -> str:
    return symbol.translate(str.maketrans(_ESCAPES))


def _unescape(symbol: str) -> str:
    for character, name in _ESCAPES.items():
        symbol = symbol.replace(name, character)
    return symbol


def format_att(fst: pynini.Fst) -> tuple[str, str]:
    """The text of the machine, and of its `.syms` file."""
    fst = fst.copy().connect()
    inputs, outputs = (
        {0: "@0@"} | {label: _escape(symbol) for label, symbol in side.items()}
        for side in (symbols_of(fst, "input"), symbols_of(fst, "output"))
    )
    order = sorted(fst.states(), key=lambda state: state != fst.start())
    numbers = {state: number for number, state in enumerate(order)}

    def weighted(weight: pynini.Weight) -> str:
        return f"\t{float(weight):.9g}\n" if float(weight) else "\n"

    lines = []
    for state in order:
        for arc in fst.arcs(state):
            if math.isfinite(float(arc.weight)):
                ends = f"{numbers[state]}\t{numbers[arc.nextstate]}"
                lines.append(
                    f"{ends}\t{inputs[arc.ilabel]}\t{outputs[arc.olabel]}{weighted(arc.weight)}"
                )
        if is_final(fst, state):
            lines.append(f"{numbers[state]}{weighted(fst.final(state))}")
    symbols = dict.fromkeys([*inputs.values(), *outputs.values()])
    return "".join(lines), "".join(f"{symbol}\t{label}\n" for label, symbol in enumerate(symbols))


def parse_att(text: str) -> pynini.Fst:
    """The machine that AT&T text describes. The first line's state is the start."""
    rows = [
        (number, line.split("\t") if "\t" in line else line.split())
        for number, line in enumerate(text.split("\n"), 1)
        if line.strip()
    ]
    names = {name for _, fields in rows if len(fields) > 2 for name in fields[2:4]}
    alphabet = Alphabet(sorted(_unescape(name) for name in names if name not in _EPSILONS))
    labels = {name: 0 if name in _EPSILONS else alphabet.label(_unescape(name)) for name in names}
    fst = pynini.Fst()
    states: dict[int, int] = {}
    for number, fields in rows:
        try:
            _add_line(fst, fields, states, labels)
        except ValueError:
            raise InputError(
                "expected an arc (from, to, input, output, weight) or a final state", line=number
            ) from None
    return alphabet.attach(fst.set_start(0) if states else fst)


def _add_line(
    fst: pynini.Fst, fields: list[str], states: dict[int, int], labels: Mapping[str, int]
) -> None:
    def state(field: str) -> int:
        if int(field) not in states:
            states[int(field)] = fst.add_state()
        return states[int(field)]

    weight = float(fields[-1]) if len(fields) in (2, 5) else 0.0
    if len(fields) > 5 or not weight > -math.inf:
        raise ValueError
    if len(fields) <= 2:
        fst.set_final(state(fields[0]), weight)
    else:
        source, target = state(fields[0]), state(fields[1])
        fst.add_arc(source, pynini.Arc(labels[fields[2]], labels[fields[:4][-1]], weight, target))
