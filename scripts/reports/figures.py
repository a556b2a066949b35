"""`Figure`: a picture that displays itself, and saves as SVG, PDF or PNG.

- `diagram`: the figure of some Graphviz source.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from phonolearn.fst.drawing import render
from phonolearn.fst.errors import InputError
from phonolearn.fst.files import FileName, display_name, write_file
from phonolearn.fst.markup import block, paragraph, picture

FORMATS = ("svg", "pdf", "png")
_SMALL = 40
"""With up to this many arrows, a diagram's PNG has more pixels than a screen needs."""


@dataclass(frozen=True, repr=False)
class Figure:
    """`draw` takes one of `FORMATS`, and gives the content of such a file."""

    draw: Callable[[str], bytes]
    caption: str = ""

    def save(self, path: FileName) -> None:
        """Writes the figure in the format that the name ends with."""
        extension = Path(path).suffix.lower()[1:]
        if extension not in FORMATS:
            raise InputError("end a figure's name in .svg, .pdf or .png", display_name(path))
        write_file(path, self.draw(extension))

    def __repr__(self) -> str:
        return f"<Figure: {self.caption}>"

    def _repr_html_(self) -> str:
        return block(picture(self.draw("svg")), paragraph(self.caption))


def diagram(dot: str, caption: str = "") -> Figure:
    """A figure that Graphviz lays out."""
    sharp = dot.replace("{", "{ dpi=200", 1) if dot.count("->") <= _SMALL else dot
    return Figure(cache(lambda kind: render(sharp if kind == "png" else dot, kind)), caption)
