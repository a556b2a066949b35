"""The HTML that results are made of, for notebooks and reports alike.

- `paragraph`, `facts`, `cell`: from plain text, which stays text.
- `seated`: text whose lone accents can be seen.
- `picture`: from an SVG document.
- `scrolling`, `block`: from other HTML.

A fragment carries what style it needs, since a notebook has none of ours.
"""

import html
import re
import unicodedata
from collections.abc import Mapping

NO_MATH = "tex2jax_ignore mathjax_ignore"
"""The classes that keep a notebook from typesetting text between dollar signs."""
SHORT = 25
_SMALLEST_TYPE = 7
"""In points."""
_UNBROKEN = 40


def paragraph(text: str) -> str:
    """The text with its line breaks, or nothing if there is none."""
    return f"<p>{'<br/>'.join(map(html.escape, text.splitlines()))}</p>" if text else ""


def facts(items: Mapping[str, object]) -> str:
    """Names beside their values."""
    plain = "float:none;width:auto;margin:0;padding:0"
    rows = "".join(
        f'<dt style="{plain};font-weight:600">{html.escape(name)}</dt>'
        f'<dd style="{plain}">{html.escape(seated(str(value)))}</dd>'
        for name, value in items.items()
    )
    grid = "display:grid;grid-template-columns:fit-content(40%) minmax(0,1fr);gap:.3em 1.5em"
    return f'<dl style="{grid}">{rows}</dl>'


def seated(text: str) -> str:
    """The text with a dotted circle under each accent that has no letter to stand on."""
    if text.isascii():
        return text
    pairs = zip(" " + text, text, strict=False)
    return "".join("◌" * bool(last in " [" and unicodedata.combining(c)) + c for last, c in pairs)


def cell(tag: str, text: str, side: str = "left", style: str = "") -> str:
    """A `td` or `th`. A transcription stays on one line, and a heading breaks only at spaces."""
    content = html.escape(seated(text))
    if tag == "th" and " " in text and not text.startswith("/"):
        content = re.sub(r"\S+", r'<span style="white-space:nowrap">\g<0></span>', content)
        wrapping = "vertical-align:bottom"
    elif len(text) > _UNBROKEN:
        wrapping = "min-width:20em"
    else:
        wrapping = "white-space:pre" + ";vertical-align:bottom" * (tag == "th")
    return f'<{tag} style="text-align:{side};{wrapping};{style}">{content}</{tag}>'


def picture(svg: bytes) -> str:
    """The document's `<svg>` element. It shrinks to fit the page, while it stays legible."""
    text = svg.decode()
    rest = text[text.index("<svg") + len("<svg") :]
    width = float(re.findall(r'\swidth="([\d.]+)pt"', rest)[0])
    size = re.search(r'<text [^>]*?font(?:-size)?(?:="|: )([1-9][\d.]*)', rest)
    least = width * min(_SMALLEST_TYPE / float(size[1]), 1) if size else 0
    return f'<svg style="max-width:100%;min-width:{least:.0f}pt;height:auto"{rest}'


def scrolling(content: str) -> str:
    """A box that scrolls if its content is wider than the page, or has over `SHORT` rows."""
    height = "max-height:34em;" * (content.count("<tr>") > SHORT + 1)
    return f'<div class="scroll" style="{height}overflow:auto">{content}</div>'


def block(*parts: str) -> str:
    """Several fragments as one."""
    return f'<div class="{NO_MATH}">{"".join(parts)}</div>'
