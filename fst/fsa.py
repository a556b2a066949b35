"""Heinz's acceptor format, which StressTyp2 also uses: `starts ! from,to,label lines ! finals`.

- `parse_fsa`, `format_fsa`: labels stay as written, such as `W1_2` or `w1.s2`.
"""

import re

import numpy as np
import pynini

from phonolearn.fst.alphabet import Alphabet
from phonolearn.fst.automaton import Automaton
from phonolearn.fst.errors import InputError


def _fields(text: str) -> list[str]:
    return text.replace(",", " ").split()


def parse_fsa(text: str) -> pynini.Fst:
    """The acceptor that the text describes. Several start states hang by epsilons from one more.

    >>> parse_fsa("0! 0,1,W1_2 \\n 1,1,W0_0! 1").num_states()
    2
    """
    parts = text.split("!")
    if len(parts) != 3:
        raise InputError(
            "expected start states, '!', lines of from,to,label, '!' and final states; "
            f"found {len(parts) - 1} '!'"
        )
    arcs = []
    for number, line in enumerate(parts[1].split("\n"), parts[0].count("\n") + 1):
        if len(fields := _fields(line)) == 3:
            arcs.append(fields)
        elif fields:
            raise InputError("expected an arc: from,to,label", line=number)
    starts, finals = _fields(parts[0]), _fields(parts[2])
    if arcs and not (starts and finals):
        raise InputError("the start or final states are missing; the file may be cut short")
    names = {*starts, *finals, *(name for arc in arcs for name in arc[:2])}
    in_order = sorted(names, key=lambda name: (len(name), name))
    states = {name: state for state, name in enumerate(in_order)}
    alphabet = Alphabet(sorted(label for _, _, label in arcs))
    rows = [(states[a], alphabet.label(label), states[b]) for a, b, label in arcs]
    sources, labels, targets = np.array(rows, dtype=np.int64).reshape(-1, 3).T
    is_start, is_final = (
        np.isin(np.arange(len(states)), [states[name] for name in named])
        for named in (starts, finals)
    )
    return Automaton(alphabet, sources, labels, targets, is_start, is_final).to_fst()


def format_fsa(fst: pynini.Fst) -> str:
    """The text of an unweighted acceptor. Raises `InputError` for any other machine."""
    plain = pynini.ACCEPTOR | pynini.UNWEIGHTED
    if fst.properties(plain, True) != plain:
        raise InputError(".fsa holds only unweighted acceptors; write .att or .fst")
    machine = Automaton.from_fst(fst.copy().connect())
    for symbol in machine.alphabet:
        if re.search(r"[\s,!]", symbol):
            raise InputError(f".fsa cannot hold the symbol {symbol!r}; write .att or .fst")
    arcs = zip(machine.sources, machine.targets, machine.labels, strict=True)
    lines = "\n".join(f"{a},{b},{machine.alphabet.symbol(label)}" for a, b, label in arcs)
    starts, finals = (
        ",".join(map(str, np.flatnonzero(flags))) for flags in (machine.is_start, machine.is_final)
    )
    return f"{starts}!\n{lines}!\n{finals}\n"
