"""Pictures of machines, as the stress paper draws them: triangles start, shaded states are final.

- `to_dot`: Graphviz source.
- `render`: SVG, PDF or PNG from Graphviz source.
- `to_svg`, `to_html`: an `<svg>` element for a page or notebook.
"""

import math
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import pynini

from phonolearn.fst.alphabet import SIDES, labels_of, symbols_of
from phonolearn.fst.automaton import Automaton, is_final
from phonolearn.fst.errors import LimitError
from phonolearn.fst.markup import paragraph, picture, seated
from phonolearn.fst.tokens import OpenAlphabetError, unspelled, with_symbols
from phonolearn.fst.wildcards import IDENTITY, UNKNOWN

MAX_DRAWN_STATES = 300
MAX_DRAWN_ARROWS = 600
MAX_LISTED = 60
"""The most arcs that one arrow names; it counts the rest."""
_LINE = 40
_CROWDED = 30
"""With more arrows than this, or long labels, each has the colour of its label."""
_INKS = ("black", "#0060a8", "#c04a00", "#007a50", "#a0308c", "#806600", "#5040c0")
_TANGLED = 180
"""With more, arrows are straight: routing curves among 300 can take 20 seconds."""
_HASTE = ("splines=line", "nslimit=2", "mclimit=0.3")
_LARGE_TYPE = ("node [fontsize=19]", "edge [fontsize=21 penwidth=1.3 arrowsize=0.9]")
"""A crowded picture is shrunk to fit a page."""
_SIGNS = {" ": "␣", IDENTITY: "@", UNKNOWN: "?"}
_FONT = 'fontname="DejaVu Sans,Verdana,sans-serif"'
_STYLE = (
    "rankdir=LR",
    "pad=0.15",
    "ranksep=0.4",
    "nodesep=0.2",
    f"node [{_FONT} margin=0.02]",
    f"edge [{_FONT} arrowsize=0.7]",
)


def quoted(text: str) -> str:
    """Text as a Graphviz string that shows exactly these characters."""
    escaped = text.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;")
    return '"' + escaped.replace("\n", "\\n") + '"'


def _weight(weight: pynini.Weight) -> str:
    return f"/{float(weight):.3g}" if float(weight) else ""


def _visible(symbol: str) -> str:
    """A symbol as it is drawn: a lone accent stands on a dotted circle, and no character hides."""
    symbol = seated(symbol)
    shown = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in _SIGNS.get(symbol, symbol))
    return shown if len(shown) <= _LINE else shown[: _LINE - 1] + "…"


def _label(texts: Sequence[str]) -> str:
    """The texts in a block that is about three times as wide as it is high."""
    if len(texts) > MAX_LISTED:
        texts = [*texts[:MAX_LISTED], f"… ({len(texts) - MAX_LISTED:,} more)"]
    width = max(12, math.isqrt(6 * sum(len(text) + 2 for text in texts)))
    lines = [texts[0]]
    for text in texts[1:]:
        if len(lines[-1]) + len(text) < width:
            lines[-1] += ", " + text
        else:
            lines.append(text)
    return ",\n".join(lines)


def _too_many(count: int, what: str, limit: int) -> LimitError:
    return LimitError(
        f"{count:,} {what} are too many to draw (the limit is {limit:,}); "
        "minimize the machine, or write .dot"
    )


def _named(fst: pynini.Fst) -> tuple[pynini.Fst, list[dict[int, str]]]:
    """The machine over symbols or characters, and their names; bytes if those are too many."""
    try:
        fst = with_symbols(fst)
    except OpenAlphabetError:
        return fst, [{n: unspelled([n], "byte") for n in labels_of(fst, side)} for side in SIDES]
    return fst, [symbols_of(fst, side) for side in SIDES]


def to_dot(machine: pynini.Fst | Automaton, limited: bool = True) -> str:
    """Graphviz source. Arcs between the same two states share one arrow.

    If `limited`, raises `LimitError` for a machine that is too large to lay out and read.
    """
    size = machine.size if isinstance(machine, Automaton) else machine.num_states()
    if limited and size > 4 * MAX_DRAWN_STATES:  # A character may take four states as bytes.
        raise _too_many(size, "states", MAX_DRAWN_STATES)
    fst, names = _named(machine.to_fst() if isinstance(machine, Automaton) else machine)
    if isinstance(machine, Automaton):
        starts = set(np.flatnonzero(machine.is_start).tolist())
    else:
        size, starts = fst.num_states(), {fst.start()}
    if limited and size > MAX_DRAWN_STATES:
        raise _too_many(size, "states", MAX_DRAWN_STATES)
    inputs, outputs = ({0: "ε"} | {n: _visible(s) for n, s in side.items()} for side in names)
    nodes, edges = [], []
    for state in range(size):
        final = is_final(fst, state)
        name = f"{state}{_weight(fst.final(state)) if final else ''}"
        shape = "triangle margin=0" if state in starts else "circle"
        fill = "lightgrey" if final else "white"
        nodes.append(f"{state} [label={quoted(name)} shape={shape} style=filled fillcolor={fill}]")
        arrows = defaultdict(list)
        for arc in fst.arcs(state):
            upper, lower = inputs[arc.ilabel], outputs[arc.olabel]
            text = upper if upper == lower != "?" else f"{upper}:{lower}"
            arrows[arc.nextstate].append(text + _weight(arc.weight))
        edges += [(state, target, texts) for target, texts in arrows.items()]
    if limited and len(edges) > MAX_DRAWN_ARROWS:
        raise _too_many(len(edges), "arrows", MAX_DRAWN_ARROWS)
    wordy = any("\n" in _label(texts) for _, _, texts in edges)
    inks = _INKS if wordy or len(edges) > _CROWDED else ("black",)
    lines = ["digraph {", *_STYLE, *_LARGE_TYPE * (len(edges) > _CROWDED), *nodes]
    lines += ["ranksep=1.4", "nodesep=0.6"] * (wordy and len(edges) <= _CROWDED)
    lines += ["ranksep=0.9"] * (len(edges) > 3 * _CROWDED)
    lines += _HASTE * (len(edges) > _TANGLED)
    for index, (source, target, texts) in enumerate(edges):
        ink = inks[index % len(inks)]
        label = quoted(_label(texts))
        lines.append(f'{source} -> {target} [label={label} color="{ink}" fontcolor="{ink}"]')
    return "\n".join([*lines, "}\n"])


def render(dot: str, extension: str) -> bytes:
    """Lays out Graphviz source as `svg`, `pdf` or `png`."""
    import pygraphviz

    content: bytes = pygraphviz.AGraph(string=dot).draw(format=extension, prog="dot")
    return content


def to_svg(machine: pynini.Fst | Automaton) -> str:
    """The picture as an `<svg>` element."""
    return picture(render(to_dot(machine), "svg"))


def to_html(machine: pynini.Fst | Automaton) -> str:
    """`to_svg`, or a sentence if the machine is too large to draw."""
    try:
        return to_svg(machine)
    except LimitError:
        return paragraph("The machine is too large to draw.")
