"""A report: one HTML file, with no script in it and nothing to fetch.

- `Section`: a heading over text, facts, tables, figures and results.
- `folded`: many parts, of which only the first few show at once.
- `Report`: a title over sections. Each table and figure in it is also a set of files.
"""

import base64
import html
import io
import itertools
import re
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence, Sized
from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple, Protocol

from phonolearn.fst import markup
from phonolearn.fst.errors import InputError
from phonolearn.fst.files import FileName, display_name, make_folder, read_text, write_file
from phonolearn.fst.results import ResultTable
from phonolearn.grammars.ot import Tableau
from phonolearn.scripts.reports.figures import FORMATS, Figure
from phonolearn.scripts.reports.latex import latex_table

MAX_LATEX_CELLS = 20_000
"""A larger table is offered only as TSV."""
_UNFOLDED = 4
_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"
_KINDS = {
    "svg": ("SVG", "image/svg+xml"),
    "pdf": ("PDF", "application/pdf"),
    "png": ("PNG", "image/png"),
    "tsv": ("TSV", "text/tab-separated-values"),
    "tex": ("LaTeX", "application/x-tex"),
}


class Displayable(Protocol):
    """Anything that a notebook displays."""

    def _repr_html_(self) -> str: ...


Part = str | Mapping[str, object] | Displayable | None


class Section:
    """A string is a paragraph, a mapping is a list of facts, and `None` is left out.

    A section within a section is folded away until its heading is clicked.
    """

    def __init__(self, heading: str, *parts: "Part | Section") -> None:
        self.heading = heading
        self.parts = [part for part in parts if part is not None]


def folded(what: str, parts: Sequence[Part], total: int) -> list[Part | Section]:
    """The first few parts, and the others folded away. They are the first of `total`."""
    if len(parts) <= _UNFOLDED + 1:
        return list(parts)
    cut = f"Only the first {len(parts):,} of {total:,} are here." if total > len(parts) else None
    return [*parts[:_UNFOLDED], Section(f"More {what}", *parts[_UNFOLDED:]), cut]


class _Layout(NamedTuple):
    html: str
    files: dict[str, bytes]


def _files(part: object) -> dict[str, bytes]:
    """A table's or figure's files, by extension."""
    if isinstance(part, Figure):
        return {extension: part.draw(extension) for extension in FORMATS}
    if not isinstance(part, ResultTable | Tableau):
        return {}
    table = part.table() if isinstance(part, Tableau) else part
    files = {"tsv": table.tsv().encode()}
    if len(table) * len(table.columns) <= MAX_LATEX_CELLS:
        files["tex"] = latex_table(part, document=True).encode()
    return files


def _link(name: str, extension: str, content: bytes) -> str:
    label, kind = _KINDS[extension]
    address = f"data:{kind};base64,{base64.b64encode(content).decode()}"
    return f'<a download="{name}.{extension}" href="{address}">{label}</a>'


def _slug(heading: str) -> str:
    return "-".join(re.findall("[a-z0-9]+", heading.lower()))[:40].strip("-") or "part"


def _parts(section: Section, files: dict[str, bytes]) -> Iterator[str]:
    """The HTML of each part. Its files are added to `files`, named after the heading."""
    slug = _slug(section.heading)
    for part in section.parts:
        if isinstance(part, str):
            yield markup.paragraph(part)
        elif isinstance(part, Mapping):
            yield markup.facts(part)
        elif isinstance(part, Section):
            inner = "\n".join(_parts(part, files))
            yield f"<details><summary>{html.escape(part.heading)}</summary>{inner}</details>"
        elif own := _files(part):
            names = itertools.chain([slug], (f"{slug}-{n}" for n in itertools.count(2)))
            name = next(name for name in names if f"{name}.{next(iter(own))}" not in files)
            files |= {f"{name}.{extension}": content for extension, content in own.items()}
            links = " ".join(_link(name, *file) for file in own.items())
            yield _exhibit(part, f'<span class="files">{links}</span>')
        else:
            yield part._repr_html_()


def _traceable(svg: str) -> str:
    """In a Graphviz picture, pointing at a node fades all arrows but those that leave it."""
    svg = re.sub(r'(class="node")(>\s*<title>(\d+)<)', r'\1 data-node="\3"\2', svg)
    svg = re.sub(r'(class="edge")(>\s*<title>(\d+)&)', r'\1 data-from="\3"\2', svg)
    rules = "".join(
        f'svg:has([data-node="{node}"]:hover) .edge:not([data-from="{node}"]){{opacity:.1}}'
        for node in re.findall(r'class="node" data-node="(\d+)"', svg)
    )
    return f"<style>{rules}</style>" * bool(rules) + svg


def _exhibit(part: Displayable, links: str) -> str:
    if not isinstance(part, Figure):
        count = len(part) if isinstance(part, Sized) else 0
        rows = f"{count:,} rows: scroll for more" * (count > markup.SHORT)
        caption = f"<figcaption><span>{rows}</span>{links}</figcaption>"
        table = part._repr_html_()
        table = markup.scrolling(table) if isinstance(part, Tableau) else table
        return f'<figure class="table">{table}{caption}</figure>'
    svg = _traceable(markup.picture(part.draw("svg")))
    zoom = '<label class="zoom"><input type="checkbox"/> Full size</label>'
    caption = f"<figcaption><span>{html.escape(part.caption)}</span>{zoom}{links}</figcaption>"
    return f'<figure><div class="picture">{svg}</div>{caption}</figure>'


def check_name(path: FileName) -> None:
    """Raises `InputError` unless a report can be saved under this name."""
    if Path(path).suffix.lower() not in (".html", ".htm", ".zip"):
        raise InputError(
            "end a report's name in .html, or in .zip to have its figures and tables as files",
            display_name(path),
        )


class Report:
    """A page of sections. `None` among them is left out.

    >>> table = ResultTable(("word", "p"), [("wʌɡz", 0.5)])
    >>> list(Report("Wugs", [Section("Plurals", "One word.", table)]).files)
    ['plurals.tsv', 'plurals.tex']
    """

    def __init__(self, title: str, sections: Iterable[Section | None], subtitle: str = "") -> None:
        self.title, self.subtitle = title, subtitle
        self.sections = [section for section in sections if section]

    @cached_property
    def _layout(self) -> _Layout:
        files: dict[str, bytes] = {}
        contents, body = [], []
        for number, section in enumerate(self.sections, 1):
            heading, parts = html.escape(section.heading), "\n".join(_parts(section, files))
            contents.append(f'<a href="#section-{number}">{heading}</a>')
            body.append(f'<section id="section-{number}"><h2>{heading}</h2>\n{parts}</section>')
        title = html.escape(self.title)
        lines = [
            '<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8">',
            f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">',
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            f'<title>{title}</title><link rel="icon" href="data:,">',
            f"<style>\n{read_text(Path(__file__).parent / 'data' / 'report.css')}</style>",
            f"</head><body><header><h1>{title}</h1>{markup.paragraph(self.subtitle)}",
            f"<nav>{' '.join(contents)}</nav>" * (len(contents) > 2) + "</header><main>",
            *body,
            f"</main><footer>Made with phonolearn {version('phonolearn')}</footer></body></html>\n",
        ]
        return _Layout("\n".join(lines), files)

    @property
    def html(self) -> str:
        """The whole page."""
        return self._layout.html

    @property
    def files(self) -> dict[str, bytes]:
        """Each figure as SVG, PDF and PNG, and each table as TSV and LaTeX, by file name."""
        return dict(self._layout.files)

    def save(self, path: FileName) -> None:
        """Writes the page as `.html`, or the page and its `files` as a `.zip`."""
        check_name(path)
        if Path(path).suffix.lower() != ".zip":
            write_file(path, self.html)
            return
        content = io.BytesIO()
        with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, data in {"report.html": self.html.encode(), **self.files}.items():
                archive.writestr(name, data)
        write_file(path, content.getvalue())

    def export(self, folder: FileName) -> None:
        """Writes `files` into a folder, replacing any of the same names."""
        make_folder(folder)
        for name, content in self.files.items():
            write_file(Path(folder, name), content)

    def __repr__(self) -> str:
        return f"<Report: {self.title}; {', '.join(each.heading for each in self.sections)}>"

    def _repr_html_(self) -> str:
        """In a frame, so that the page's style and the notebook's leave each other alone."""
        page = html.escape(self.html.replace('href="#section-', 'href="about:srcdoc#section-'))
        return f'<iframe style="width:100%;height:50em;border:0" srcdoc="{page}"></iframe>'
