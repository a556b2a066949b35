"""Determinization that always ends. OpenFst's runs for ever on a machine that has no
deterministic form, so that is ruled out first.

- `determinize`: the minimal machine that has at most one arc for each input symbol in each state.
- `minimize`: the minimal machine over input:output/weight triples, which every machine has.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pynini

from phonolearn.fst.alphabet import symbols_of, table_of
from phonolearn.fst.binary import arc_array, arc_sources, from_arrays
from phonolearn.fst.building import has
from phonolearn.fst.errors import InputError, LimitError
from phonolearn.fst.language import MAX_STATES, canonical, minimal
from phonolearn.fst.tokens import token_type, unspelled, with_arc_type

MAX_STEPS = 1_000_000
_GRID = 2**-16  # Weights on this grid add exactly, so rounding cannot make a loop drift.
_REMEDY = "keep it nondeterministic, or use --minimize"


class _Race(NamedTuple):
    """Two paths on one input: their states, each one's lead in output, and the gap in weight."""

    states: tuple[int, int]
    leads: tuple[tuple[int, ...], tuple[int, ...]]
    gap: float


def _without_epsilons(fst: pynini.Fst) -> pynini.Fst:
    fst = fst.copy().connect()
    arcs = arc_array(fst)
    empty = (arcs["ilabel"] == 0) & (arcs["olabel"] == 0)
    if fst.arc_type() != "standard" or np.any(arcs["weight"][empty] < 0):
        finals = [0.0] * fst.num_states()
        loops = from_arrays(finals, arc_sources(fst)[empty], target=arcs["target"][empty])
        if has(loops, pynini.CYCLIC):
            raise InputError(
                "the machine has epsilon loops with negative or log weights; remove them"
            )
    return fst.rmepsilon()


def minimize(fst: pynini.Fst) -> pynini.Fst:
    """The machine made small, as foma does it. Raises `LimitError` past `MAX_STATES` states.

    Paths with the same labels and weights become one.
    """
    mapper = pynini.EncodeMapper(fst.arc_type(), encode_labels=True, encode_weights=True)
    encoded = _without_epsilons(fst).encode(mapper)
    if fst.arc_type() != "standard" and not has(encoded, pynini.I_DETERMINISTIC):
        raise InputError("minimizing would merge paths whose log weights add up; determinize first")
    return with_arc_type(minimal(encoded), fst.arc_type()).decode(mapper)


def _shown(fst: pynini.Fst, labels: list[int]) -> str:
    if table_of(fst) is None:
        return repr(unspelled(labels, token_type(fst)))
    return repr(" ".join(map(symbols_of(fst).__getitem__, filter(None, labels))))


def _check_twins(fst: pynini.Fst) -> None:
    """Raises `InputError` unless any two paths on one input stay a bounded distance apart.

    This is the twins property (Choffrut 1977, Mohri 1997), tested depth first on pairs of states.
    """
    arcs: list[dict[int, list[tuple[tuple[int, ...], float, int]]]] = []
    for state in fst.states():
        arcs.append(defaultdict(list))
        for arc in fst.arcs(state):
            written = (arc.olabel,) * bool(arc.olabel)
            arcs[-1][arc.ilabel].append((written, float(arc.weight), arc.nextstate))
    finals = {state for state in fst.states() if float(fst.final(state)) < np.inf}

    def onward(race: _Race) -> Iterator[tuple[int, _Race]]:
        for label, choices in arcs[race.states[0]].items():
            for mine, weight, target in choices:
                for yours, rival, other in arcs[race.states[1]].get(label, ()):
                    one, two = race.leads[0] + mine, race.leads[1] + yours
                    if one and one[:1] == two[:1]:
                        one, two = one[1:], two[1:]
                    yield label, _Race((target, other), (one, two), race.gap + weight - rival)

    start = _Race((fst.start(), fst.start()), ((), ()), 0.0)
    seen, on_path, stack = {start}, {start.states}, [(0, start, onward(start))]
    for _ in range(MAX_STEPS):
        if (step := next(stack[-1][2], None)) is None:
            on_path.remove(stack.pop()[1].states)
            if not stack:
                return
        elif (race := step[1]) not in seen:
            forks = any(race.leads) and finals.issuperset(race.states)
            if forks or race.states in on_path:
                word = _shown(fst, [*(label for label, _, _ in stack), step[0]])
                cause = "it has two outputs for" if forks else "its paths drift apart on a loop in"
                raise InputError(f"the machine cannot be determinized: {cause} {word}; {_REMEDY}")
            seen.add(race)
            on_path.add(race.states)
            stack.append((*step, onward(race)))
    raise LimitError(
        f"the machine is too ambiguous to determinize ({MAX_STEPS:,} steps); {_REMEDY}"
    )


def determinize(fst: pynini.Fst) -> pynini.Fst:
    """The minimal deterministic machine; as in OpenFst, an epsilon input counts as a symbol.

    Raises `InputError`, with an input that shows why, if there is none or it cannot be certified.

    >>> determinize(pynini.cross("a", "b") | pynini.cross("a", "c"))  # doctest: +ELLIPSIS
    Traceback (most recent call last):
    phonolearn.fst.errors.InputError: ... it has two outputs for 'a'; ...
    """
    if has(fst, pynini.ACCEPTOR | pynini.UNWEIGHTED):
        return canonical(fst)
    result = minimize(fst) if fst.arc_type() == "standard" else _without_epsilons(fst)
    result = _without_epsilons(result)
    if result.num_states() and not has(result, pynini.I_DETERMINISTIC):
        if fst.arc_type() != "standard" and has(result, pynini.CYCLIC):
            raise InputError("a log machine with loops may never determinize; make it tropical")
        result = pynini.arcmap(result, map_type="quantize", delta=_GRID)
        _check_twins(result)
        _check_size(result)
        result = pynini.determinize(result, delta=_GRID)
    return minimize(result)


def _check_size(fst: pynini.Fst) -> None:
    """Raises `LimitError` if the subsets of states that the inputs reach are too many."""
    inputs = pynini.arcmap(with_arc_type(fst, "standard"), map_type="rmweight").project("input")
    if pynini.determinize(inputs, nstate=MAX_STATES).num_states() >= MAX_STATES:
        raise LimitError(f"the deterministic machine needs over {MAX_STATES:,} states; {_REMEDY}")
