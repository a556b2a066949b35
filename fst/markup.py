"""The HTML that results are made of, for notebooks and reports alike.

- `paragraph`, `facts`: from plain text, which stays text.
- `picture`: from an SVG document.
- `scrolling`, `block`: from other HTML.

A fragment carries what style it needs, since a notebook has none of ours.
"""

import html
from collections.abc import Mapping


def paragraph(text: str) -> str:
    """The text with its line breaks, or nothing if there is none."""
    return f"<p>{'<br/>'.join(map(html.escape, text.splitlines()))}</p>" if text else ""


def facts(items: Mapping[str, object]) -> str:
    """Names beside their values."""
    plain = "float:none;width:auto;margin:0;padding:0"
    rows = "".join(
        f'<dt style="{plain};font-weight:600">{html.escape(name)}</dt>'
        f'<dd style="{plain}">{html.escape(str(value))}</dd>'
        for name, value in items.items()
    )
    grid = "display:grid;grid-template-columns:fit-content(40%) minmax(0,1fr);gap:.3em 1.5em"
    return f'<dl style="{grid}">{rows}</dl>'


def picture(svg: bytes) -> str:
    """The document's `<svg>` element, which shrinks to fit a narrow page."""
    text = svg.decode()
    return '<svg style="max-width:100%;height:auto"' + text[text.index("<svg") + len("<svg") :]


def scrolling(content: str) -> str:
    """A box that scrolls once its content is wider than the page, or some twenty lines long."""
    return f'<div class="scroll" style="max-height:34em;overflow:auto">{content}</div>'


def block(*parts: str) -> str:
    """Several fragments as one."""
    return f"<div>{''.join(parts)}</div>"
