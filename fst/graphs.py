"""Machines as networkx graphs.

- `to_networkx`, `from_networkx`: a `MultiDiGraph` with a node for each state. Nodes have `start`
  and `final`, and final ones a `weight`; edges have `input`, `output` ("" is epsilon) and `weight`.
"""

import math
from typing import TYPE_CHECKING, Any

import pynini

from phonolearn.fst.alphabet import SIDES, Alphabet, symbols_of
from phonolearn.fst.errors import InputError
from phonolearn.fst.tokens import with_symbols

if TYPE_CHECKING:
    import networkx


def to_networkx(fst: pynini.Fst) -> "networkx.MultiDiGraph[int]":
    """The machine's states and arcs.

    >>> list(to_networkx(pynini.cross("ə", "")).edges(data=True))
    [(0, 1, {'input': 'ə', 'output': '', 'weight': 0.0})]
    """
    import networkx

    fst = with_symbols(fst)
    inputs, outputs = (symbols_of(fst, side) | {0: ""} for side in SIDES)
    graph: networkx.MultiDiGraph[int] = networkx.MultiDiGraph()
    for state in fst.states():
        weight = float(fst.final(state))
        graph.add_node(state, start=state == fst.start(), final=weight < math.inf)
        if weight < math.inf:
            graph.nodes[state]["weight"] = weight
    for state in fst.states():
        for arc in fst.arcs(state):
            upper, lower, weight = inputs[arc.ilabel], outputs[arc.olabel], float(arc.weight)
            graph.add_edge(state, arc.nextstate, input=upper, output=lower, weight=weight)
    return graph


def from_networkx(graph: "networkx.DiGraph[Any]") -> pynini.Fst:
    """The tropical machine of a directed graph. `output` defaults to `input`, `weight` to 0."""
    states = {node: state for state, node in enumerate(graph)}
    starts = [states[node] for node, data in graph.nodes.items() if data.get("start")]
    edges = list(graph.edges(data=True))
    if not graph.is_directed() or len(starts) != min(len(states), 1):
        raise InputError("the graph must be directed, and have one node with start=True")
    if any("input" not in data for _, _, data in edges):
        raise InputError("an edge has no `input`; give each a symbol, or '' for epsilon")
    pairs = [(str(data["input"]), str(data.get("output", data["input"]))) for _, _, data in edges]
    alphabet = Alphabet(symbol for pair in pairs for symbol in pair if symbol)
    fst = pynini.Fst()
    fst.add_states(len(states))
    for (source, target, data), pair in zip(edges, pairs, strict=True):
        upper, lower = (alphabet.label(symbol) if symbol else 0 for symbol in pair)
        fst.add_arc(states[source], pynini.Arc(upper, lower, data.get("weight", 0), states[target]))
    for node, data in graph.nodes.items():
        if data.get("final"):
            fst.set_final(states[node], data.get("weight", 0))
    return alphabet.attach(fst.set_start(starts[0]) if starts else fst)
