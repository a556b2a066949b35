"""Charts of a table's columns.

- `line_chart`: means against a number, such as a learning curve.
- `scatter_plot`: one number against another, such as speakers against a model.
- `bar_chart`: a number for each name, such as weights.

`by` names a column whose values each get a colour, and `panel` one whose values each get axes.
A row is left out if a cell that should hold its number does not.
"""

import io
import math
import textwrap
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import cycle
from typing import TYPE_CHECKING, Any

import numpy as np

from phonolearn.fst.errors import InputError, LimitError, remark, suggestion
from phonolearn.fst.results import ResultTable, cell_text
from phonolearn.scripts.reports.figures import Figure

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure as Canvas

MAX_PANELS = 60
MAX_BARS = 200
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#555555")
"""Okabe and Ito's, which colour-blind readers can tell apart."""
_MARKERS = "os^Dv"
_NAMED_POINTS = 4
_NAME_LINES = 6
"""The names of an experiment's panels and series may differ only in their last setting."""
_STYLE: dict[Any, Any] = {
    "text.parse_math": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "phonolearn",
    "pdf.fonttype": 42,
    "font.size": 9,
    "axes.titlesize": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.grid": True,
    "grid.color": "#e8e8e8",
    "legend.frameon": False,
}
_UNDATED: dict[str, Any] = {"svg": {"Date": None}, "pdf": {"CreationDate": None}, "png": {}}

_Row = dict[str, Any]
_Style = dict[str, Any]


def _rows(table: ResultTable, numbers: Sequence[str], *others: str | None) -> list[_Row]:
    for name in (*numbers, *filter(None, others)):
        if name not in table.columns:
            raise InputError(f"there is no column {name!r}; {suggestion(name, table.columns)}")
    rows: Iterable[_Row] = table
    return [
        row
        for row in rows
        if all(isinstance(row[name], int | float) and math.isfinite(row[name]) for name in numbers)
    ]


def _groups(rows: Iterable[_Row], column: str | None) -> dict[str, list[_Row]]:
    groups = defaultdict(list)
    for row in rows:
        groups[cell_text(row[column]) if column else ""].append(row)
    return groups


def _short(text: str, width: int = 44, lines: int = 2) -> str:
    text = "".join(c if c.isprintable() else " " for c in text)
    wrapped = textwrap.wrap(text[: 2 * lines * width], width, max_lines=lines, placeholder="…")
    return "\n".join(wrapped)


def _extra_lines(texts: Iterable[str]) -> int:
    return max((text.count("\n") for text in texts), default=0)


def _missing(canvas: "Canvas") -> list[str]:
    """The characters that the font lacks."""
    from matplotlib.font_manager import findfont, get_font
    from matplotlib.text import Text

    known = get_font(findfont("DejaVu Sans")).get_charmap()
    used = {character for text in canvas.findobj(Text) for character in text.get_text()}
    return sorted(character for character in used - {"\n"} if ord(character) not in known)


def _figure(paint: Callable[["Canvas"], None], caption: str) -> Figure:
    """Paints when a format is first asked for, whatever the user's matplotlib settings."""

    @cache
    def canvas() -> "Canvas":
        from matplotlib.figure import Figure as Canvas

        blank = Canvas(layout="constrained")
        paint(blank)
        blank.draw_without_rendering()
        blank.set_layout_engine("none")
        return blank

    @cache
    def draw(extension: str) -> bytes:
        import matplotlib.style

        content = io.BytesIO()
        with matplotlib.style.context(_STYLE, after_reset=True), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph")  # One for each character, each time.
            canvas().savefig(content, format=extension, dpi=200, metadata=_UNDATED[extension])
        if extension == "pdf" and (missing := _missing(canvas())):
            remark(f"as PDF or PNG, a chart cannot show {' '.join(missing[:10])}; use its SVG")
        return content.getvalue()

    return Figure(draw, caption)


def _panelled(
    rows: list[_Row],
    labels: tuple[str, str],
    by: str | None,
    panel: str | None,
    plot: Callable[["Axes", list[tuple[list[_Row], _Style]]], None],
    caption: str,
    shared: bool,
) -> Figure:
    """`plot` draws one panel, from each series' rows and style."""
    panels = _groups(rows, panel) or {"": []}
    if len(panels) > MAX_PANELS:
        raise LimitError(f"a chart may have {MAX_PANELS} panels, not {len(panels):,}; split it")
    looks = zip(_groups(rows, by), cycle(_COLOURS), cycle(_MARKERS))
    styles: dict[str, _Style] = {
        name: {"color": colour, "marker": marker} for name, colour, marker in looks
    }

    def paint(canvas: "Canvas") -> None:
        from matplotlib.lines import Line2D

        across = len(panels) if len(panels) < 4 else 2 if len(panels) == 4 else 3
        down = -(-len(panels) // across)
        width, height = (5.2, 3.8) if len(panels) == 1 else (3.1 * across, 2.7 * down + 0.3)
        titles = [_short(name, 34, _NAME_LINES) for name in panels]
        names = [_short(name, lines=_NAME_LINES) for name in styles]
        height += 0.17 * down * _extra_lines(titles)
        keyed, key_height = len(styles) > 1, 0.22 + 0.15 * _extra_lines(names)
        key_columns = max(1, min(len(styles), int(width * 11 / (max(map(len, [*styles, ""])) + 6))))
        canvas.set_size_inches(width, height + keyed * key_height * -(-len(styles) // key_columns))
        first = None
        for index, (title, part) in enumerate(zip(titles, panels.values(), strict=True)):
            axes = canvas.add_subplot(down, across, index + 1, sharey=first if shared else None)
            first = first or axes
            plot(axes, [(own, styles[series]) for series, own in _groups(part, by).items()])
            axes.set_title(title)
            axes.set_xlabel(_short(labels[0]) if index + across >= len(panels) else "")
            axes.set_ylabel(_short(labels[1]) if index % across == 0 else "")
        if keyed:
            keys = [Line2D([], [], linestyle="", **style) for style in styles.values()]
            key = canvas.legend(
                keys, ["-"] * len(keys), loc="outside upper center", ncols=key_columns
            )
            for text, name in zip(key.get_texts(), names, strict=True):
                text.set_text(name)  # A legend would drop a name that starts with `_`.

    return _figure(paint, caption)


def line_chart(
    table: ResultTable,
    x: str,
    y: str,
    by: str | None = None,
    panel: str | None = None,
    *,
    log_x: bool = False,
    caption: str = "",
) -> Figure:
    """The mean of `y` at each `x`, in a band of one standard error where rows repeat."""

    def plot(axes: "Axes", series: list[tuple[list[_Row], _Style]]) -> None:
        ticks: set[float] = set()
        for rows, style in series:
            values = defaultdict(list)
            for row in sorted(rows, key=lambda row: row[x]):
                values[row[x]].append(row[y])
            means = np.array([np.mean(v) for v in values.values()])
            errors = np.array([np.std(v) / math.sqrt(max(len(v) - 1, 1)) for v in values.values()])
            band = list(values), means - errors, means + errors
            axes.fill_between(*band, color=style["color"], alpha=0.15, linewidth=0)
            axes.plot(list(values), means, markersize=4, **style)
            ticks.update(values)
        if log_x:
            axes.set_xscale("log")
            axes.minorticks_off()
        if log_x or len(ticks) <= 8:
            shown = sorted(ticks)[:: len(ticks) // 9 + 1]
            axes.set_xticks(shown, map(cell_text, shown))

    rows = [row for row in _rows(table, (x, y), by, panel) if row[x] > 0 or not log_x]
    return _panelled(rows, (x, y), by, panel, plot, caption, shared=True)


def scatter_plot(
    table: ResultTable,
    x: str,
    y: str,
    by: str | None = None,
    panel: str | None = None,
    *,
    label: str | None = None,
    caption: str = "",
) -> Figure:
    """With the least-squares line and Pearson's r. `label` names the points furthest from it."""

    def plot(axes: "Axes", series: list[tuple[list[_Row], _Style]]) -> None:
        for own, style in series:
            points = [row[x] for row in own], [row[y] for row in own]
            axes.scatter(
                *points, s=18, alpha=0.7, linewidths=0, rasterized=len(own) > 2000, **style
            )
        rows = [row for own, _ in series for row in own]
        xs, ys = (np.array([row[name] for row in rows], dtype=float) for name in (x, y))
        if len(rows) < 3 or min(np.ptp(xs), np.ptp(ys)) < 1e-12:
            return
        line = np.polynomial.Polynomial.fit(xs, ys, 1)
        axes.plot(*line.linspace(2), color="#444444", linewidth=1)
        r = f"r = {np.corrcoef(xs, ys)[0, 1]:.2f}"
        axes.set_title(r, loc="right", fontsize=9, y=0.01, pad=2, x=0.99)
        for index in _outliers(xs, ys, abs(ys - line(xs))) if label else ():
            side = 1 if xs[index] < xs.min() + np.ptp(xs) / 2 else -1
            axes.annotate(
                _short(cell_text(rows[index][label or ""])),
                (xs[index], ys[index]),
                (4 * side, 0),
                textcoords="offset points",
                ha="left" if side > 0 else "right",
                va="center",
                fontsize=7.5,
                bbox={"facecolor": "white", "alpha": 0.7, "linewidth": 0, "pad": 0.5},
                in_layout=False,
            )

    rows = _rows(table, (x, y), by, panel, label)
    return _panelled(rows, (x, y), by, panel, plot, caption, shared=False)


def _outliers(xs: Any, ys: Any, misses: Any) -> Iterator[int]:
    """The worst misses, but for those whose names would overlap."""
    free = misses > 0.1 * np.ptp(ys)
    for _ in range(_NAMED_POINTS):
        if free.any():
            yield (worst := int(np.argmax(misses * free)))
            free &= (abs(ys - ys[worst]) > np.ptp(ys) / 18) | (
                abs(xs - xs[worst]) > np.ptp(xs) * 0.8
            )


def bar_chart(
    table: ResultTable, name: str, value: str, panel: str | None = None, *, caption: str = ""
) -> Figure:
    """A bar for each row, in the table's order. Negative values have another colour."""
    rows = _rows(table, (value,), name, panel)
    if len(rows) > MAX_BARS:
        raise LimitError(f"a chart may have {MAX_BARS} bars, not {len(rows):,}; keep fewer rows")
    panels = _groups(rows, panel) or {"": []}

    def paint(canvas: "Canvas") -> None:
        names = [[_short(cell_text(row[name]), 60) for row in part] for part in panels.values()]
        heights = [len(own) * (1.5 if "\n" in "".join(own) else 1) + 0.2 for own in names]
        canvas.set_size_inches(7.5, 0.6 + 0.21 * sum(heights) + 0.36 * len(panels) * bool(panel))
        grid = canvas.subplots(len(panels), sharex=True, squeeze=False, height_ratios=heights)
        for axes, own, (title, part) in zip(grid.flat, names, panels.items(), strict=True):
            values = [row[value] for row in part]
            bars = axes.barh(range(len(part)), values, color=[_COLOURS[v < 0] for v in values])
            texts = [f"{v:z.2f}" if abs(v) < 100 else f"{v:,.0f}" for v in values]
            axes.bar_label(bars, texts, padding=3, fontsize=8)
            axes.set_yticks(range(len(part)), own)
            axes.set_ylim(len(part) - 0.4, -0.6)
            axes.axvline(0, color="#444444", linewidth=0.8)
            axes.set_title(_short(title, 50), loc="left", fontweight="bold", fontsize=9)
            axes.margins(x=0.15)
            axes.grid(axis="y", visible=False)
            axes.tick_params(left=False)
            axes.spines["left"].set_visible(False)
        grid[-1, 0].set_xlabel(value)

    return _figure(paint, caption)
