"""Users' machines and learned acceptors, as constraints and as filters on GEN.

- `from_machine`: a constraint.
- `filtered`: GEN, for just the outputs that an acceptor takes.

A machine may be in any token type: labels are matched by symbol.
"""

from collections import defaultdict
from typing import TypeAlias

import pynini

from phonolearn.fst.alphabet import symbols_of
from phonolearn.fst.bridge import over
from phonolearn.fst.building import bare, has
from phonolearn.fst.errors import InputError, remark
from phonolearn.fst.language import canonical
from phonolearn.fst.tokens import with_arc_type
from phonolearn.grammars.ot.constraints import Constraint
from phonolearn.grammars.ot.gen import Gen
from phonolearn.grammars.ot.machines import Graph, looping, shortest, without
from phonolearn.grammars.stress import StressGrammar
from phonolearn.grammars.stress.syllables import unstressed

MARK = "*"
MAX_WEIGHT = 1_000
Machine: TypeAlias = pynini.Fst | StressGrammar


def _over(machine: Machine, gen: Gen) -> pynini.Fst:
    if not isinstance(machine, StressGrammar):
        return over(with_arc_type(machine, "standard"), gen.symbols)
    weights = unstressed(symbols_of(machine.fst).values())
    if lacking := " or ".join(weight for weight in gen.inputs if weight not in weights):
        remark(
            f"A stress pattern here has no {lacking}, so it rejects every word with one; "
            f'a description can add "weights {" ".join(gen.inputs)}".'
        )
    return over(machine.fst, gen.symbols)


def filtered(gen: Gen, acceptor: Machine) -> Gen:
    """GEN without the candidates whose output the acceptor rejects."""
    return gen.restricted(bare(canonical(_over(acceptor, gen))), "output")


def from_machine(name: str, machine: Machine, gen: Gen) -> Constraint:
    """The constraint that a machine states. Where it has several paths, the cheapest counts.

    - An acceptor without weights: one violation for an output that it rejects.
    - A weighted acceptor: an output's weight.
    - A transducer that writes `*` into an output: one violation for each.
    - Another weighted transducer: the weight of the candidate's input:output pairs.
    """
    if not isinstance(machine, StressGrammar):
        _check_weights(name, machine)
    fst = _over(machine, gen)
    marks = [label for label, s in symbols_of(fst, "output").items() if s == MARK]
    if marks and MARK not in gen.symbols:
        marking = looping((label, int(label in marks)) for label in symbols_of(fst, "output"))
        lifted = gen.lift(pynini.compose(bare(fst), marking).project("input"), "output")
    elif has(fst, pynini.ACCEPTOR):
        lifted = gen.lift(bare(fst if has(fst, pynini.WEIGHTED) else _binary(fst, gen)), "output")
    elif has(fst, pynini.WEIGHTED):
        lifted = _paired(fst, gen)
    else:
        raise InputError(
            f"{name} is a transducer with no weights; weigh its violations, or write {MARK} at each"
        )
    for candidate in shortest(without(gen.fst, lifted), 1):
        raise InputError(
            f"{name} has no path for the candidate {gen.show(candidate)} of "
            f"/{gen.read(candidate, 'input')}/; a constraint must give every candidate a count"
        )
    return Constraint(name, lifted.arcsort())


def _binary(acceptor: pynini.Fst, gen: Gen) -> pynini.Fst:
    """The complete acceptor in which a word costs 1 unless the given one takes it."""
    graph = Graph.of(canonical(acceptor))
    sink = len(graph.arcs)
    graph.arcs.append([])
    for arcs in graph.arcs:
        missing = set(range(1, len(gen.symbols) + 1)) - {label for label, _, _ in arcs}
        arcs += [(label, 0, sink) for label in sorted(missing)]
    finals = {state: int(state not in graph.finals) for state in range(sink + 1)}
    return Graph(0, graph.arcs, finals).to_fst()


def _paired(transducer: pynini.Fst, gen: Gen) -> pynini.Fst:
    """A transducer, as an acceptor of the steps that read and write what its arcs do."""
    steps = defaultdict(list)
    for label, step in enumerate(gen.steps):
        steps[step.input, step.output].append(label)
    fst = bare(transducer)
    for state in fst.states():
        arcs = list(fst.arcs(state))
        fst.delete_arcs(state)
        for arc in arcs:
            for label in steps[arc.ilabel, arc.olabel]:
                fst.add_arc(state, pynini.Arc(label, label, arc.weight, arc.nextstate))
    return fst.rmepsilon()


def _check_weights(name: str, fst: pynini.Fst) -> None:
    weights = {float(arc.weight) for state in fst.states() for arc in fst.arcs(state)}
    weights |= {float(fst.final(state)) for state in fst.states()}
    for weight in sorted(weights - {float("inf")}):
        if not (0 <= weight <= MAX_WEIGHT and weight.is_integer()):
            raise InputError(
                f"{name} has the weight {weight:g}; "
                f"violations must be whole numbers from 0 to {MAX_WEIGHT:,}"
            )
