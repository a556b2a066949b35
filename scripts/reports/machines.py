"""Machines in a report.

- `machine_figure`: the picture, or why there is none.
- `machine_sections`: for any `pynini.Fst`.
"""

from collections.abc import Iterator

import pynini

from phonolearn.fst.automaton import Automaton
from phonolearn.fst.drawing import to_dot
from phonolearn.fst.errors import LimitError
from phonolearn.scripts.reports.figures import Figure, diagram
from phonolearn.scripts.reports.page import Section

_LEGEND = "Triangles start, and shaded states are final. Point at a state to see only its arrows."


def machine_figure(machine: pynini.Fst | Automaton) -> Figure | str:
    """A sentence stands in for a machine that is too large to draw."""
    try:
        return diagram(to_dot(machine), _LEGEND)
    except LimitError as error:
        return f"{error.cause.partition(';')[0]}."


def machine_sections(fst: pynini.Fst) -> Iterator[Section]:
    """Its size and picture."""
    arcs = sum(map(fst.num_arcs, fst.states()))
    yield Section("Machine", f"{fst.num_states():,} states and {arcs:,} arcs.", machine_figure(fst))
