"""Tables for papers, to compile with XeLaTeX or LuaLaTeX.

- `escape`: any text, as LaTeX that prints exactly it.
- `latex_table`: a table or an OT tableau, alone or in a document.
"""

import re
import unicodedata
from collections.abc import Iterable

from phonolearn.fst.results import ResultTable
from phonolearn.grammars.ot import Tableau

_COMMANDS = {
    "\\": "textbackslash",
    "~": "textasciitilde",
    "^": "textasciicircum",
    "'": "textquotesingle",
    "`": "textasciigrave",
    '"': "textquotedbl",
}
_ESCAPES = str.maketrans(
    {c: f"\\{name}{{}}" for c, name in _COMMANDS.items()} | {c: f"\\{c}" for c in "&%$#_{}"}
)
_PREAMBLE = r"""% Compile with xelatex or lualatex. Any main font with IPA will do.
\documentclass{article}
\usepackage[paperwidth=WIDTHem,paperheight=29.7cm,margin=2cm]{geometry}
\usepackage{fontspec,booktabs,longtable}
\usepackage[table]{xcolor}
\setmainfont{DejaVuSans.ttf}
\pagestyle{empty}
\renewcommand{\arraystretch}{1.2}
\begin{document}
"""
_PAGE_ROWS = 30
_WRAPPED = 45
"""A column with more characters than this in a cell is set as paragraphs."""
_EMS_PER_CHARACTER = 0.65


def escape(text: str) -> str:
    r"""LaTeX's own characters are escaped, and pairs such as `--` and `>>` stay pairs.

    >>> print(escape("50% of H' >> #"))
    50\% of H\textquotesingle{} >\kern0pt> \#
    """
    text = "".join(" " if unicodedata.category(c) in ("Cc", "Zl", "Zp") else c for c in text)
    return re.sub(r"([-<>,])(?=\1)", r"\1\\kern0pt", text.translate(_ESCAPES))


def _line(cells: Iterable[str]) -> str:
    """The braces keep a first `*` or `[` from being read as part of the last line's end."""
    line = " & ".join(cells)
    return "{}" * line.lstrip().startswith(("*", "[")) + line + r" \\"


def latex_table(table: ResultTable | Tableau, caption: str = "", document: bool = False) -> str:
    r"""A `tabular`, or a `longtable` if it may not fit a page. A tableau is ruled and shaded.

    With `document`, a whole file, on paper as wide as the table needs.

    >>> print(latex_table(ResultTable(("word", "p"), [("wʌɡz", 0.5)])))
    \begin{tabular}{lr}
    \toprule
    word & p \\
    \midrule
    wʌɡz & 0.500 \\
    \bottomrule
    \end{tabular}
    """
    plain = table.drawn() if isinstance(table, Tableau) else table
    texts, numeric = plain.typeset()
    widths = [max(map(len, column)) for column in zip(plain.columns, *texts, strict=True)]
    rows = [list(map(escape, row)) for row in texts]
    wrapped = rf">{{\raggedright\arraybackslash}}p{{{_WRAPPED * _EMS_PER_CHARACTER:.0f}em}}"
    sides = ["r" if is_number else "l" for is_number in numeric]
    if isinstance(table, Tableau):
        sides[1 : len(table.constraints) + 1] = "c" * len(table.constraints)
    sides = [wrapped if size > _WRAPPED else s for s, size in zip(sides, widths, strict=True)]
    heading = _line(map(escape, plain.columns))
    if isinstance(table, Tableau):
        for row, idle in zip(rows, table.idle(), strict=True):
            for column in idle:
                row[column + 1] = r"\cellcolor{black!12}" + row[column + 1]
        layout, top = f"|{sides[0]}||{'|'.join(sides[1:])}|", [r"\hline", heading, r"\hline\hline"]
        body = [_line(row) + r" \hline" for row in rows]
    else:
        layout, top = "".join(sides), [r"\toprule", heading, r"\midrule"]
        body = [*map(_line, rows), r"\bottomrule"]
    title = [rf"\caption{{{escape(caption)}}}"] * bool(caption)
    if sum(max(map(len, row)) // _WRAPPED + 1 for row in texts) > _PAGE_ROWS:
        first = [*title, r"\\", *top, r"\endfirsthead"] * bool(caption)
        lines = [rf"\begin{{longtable}}{{{layout}}}", *first, *top, r"\endhead", *body]
        lines.append(r"\end{longtable}")
    else:
        lines = [rf"\begin{{tabular}}{{{layout}}}", *top, *body, r"\end{tabular}"]
        if caption:
            lines = [r"\begin{table}[htbp]", r"\centering", *title, *lines, r"\end{table}"]
    if not document:
        return "\n".join(lines)
    ems = 16 + sum(min(size, _WRAPPED) * _EMS_PER_CHARACTER + 2 for size in widths)
    preamble = _PREAMBLE.replace("WIDTH", f"{min(max(ems, 60), 1400):.0f}")
    return preamble + "\n".join([*lines, "\\end{document}\n"])
