"""Pictures of machines, as the stress paper draws them: triangles start, shaded states are final.

- `to_dot`: Graphviz source.
- `render`: SVG, PDF or PNG from Graphviz source.
- `to_svg`: an `<svg>` element for a page or notebook.
"""

from collections import defaultdict

import numpy as np
import pynini

from phonolearn.fst.alphabet import symbols_of
from phonolearn.fst.automaton import Automaton, is_final
from phonolearn.fst.errors import LimitError

MAX_DRAWN_STATES = 300
_FONT = 'fontname="DejaVu Sans"'


def quoted(text: str) -> str:
    """Text as a Graphviz string that shows exactly these characters."""
    escaped = text.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;")
    return '"' + escaped.replace("\n", "\\n") + '"'


def _weight(weight: pynini.Weight) -> str:
    return f"/{float(weight):.3g}" if float(weight) else ""


def to_dot(machine: pynini.Fst | Automaton) -> str:
    """Graphviz source. Arcs between the same two states share one arrow."""
    if isinstance(machine, Automaton):
        fst, size = machine.to_fst(), machine.size
        starts = set(np.flatnonzero(machine.is_start).tolist())
    else:
        fst, size, starts = machine, machine.num_states(), {machine.start()}
    if size > MAX_DRAWN_STATES:
        raise LimitError(f"{size:,} states are too many to draw; the limit is {MAX_DRAWN_STATES}")
    inputs, outputs = symbols_of(fst, "input"), symbols_of(fst, "output")
    lines = ["digraph {", "rankdir=LR", f"node [{_FONT} margin=0.02]", f"edge [{_FONT}]"]
    for state in range(size):
        final = is_final(fst, state)
        name = f"{state}{_weight(fst.final(state)) if final else ''}"
        shape = "triangle" if state in starts else "circle"
        fill = "lightgrey" if final else "white"
        lines.append(f"{state} [label={quoted(name)} shape={shape} style=filled fillcolor={fill}]")
        arrows = defaultdict(list)
        for arc in fst.arcs(state):
            upper, lower = inputs.get(arc.ilabel, "ε"), outputs.get(arc.olabel, "ε")
            text = upper if upper == lower else f"{upper}:{lower}"
            arrows[arc.nextstate].append(text + _weight(arc.weight))
        for target, texts in arrows.items():
            label = "\n".join(", ".join(texts[i : i + 6]) for i in range(0, len(texts), 6))
            lines.append(f"{state} -> {target} [label={quoted(label)}]")
    return "\n".join([*lines, "}\n"])


def render(dot: str, extension: str) -> bytes:
    """Lays out Graphviz source as `svg`, `pdf` or `png`."""
    import pygraphviz

    picture: bytes = pygraphviz.AGraph(string=dot).draw(format=extension, prog="dot")
    return picture


def to_svg(machine: pynini.Fst | Automaton) -> str:
    """The picture as an `<svg>` element."""
    document = render(to_dot(machine), "svg").decode()
    return document[document.index("<svg") :]
