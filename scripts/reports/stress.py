"""The sections on a stress grammar.

- `grammar_sections`: for a given or learned grammar.
- `analysis_sections`: for its canonical acceptors and their neighborhoods.
"""

from collections.abc import Iterator
from statistics import fmean

import pynini

from phonolearn.fst.counting import count_words
from phonolearn.fst.errors import LimitError
from phonolearn.fst.results import Cell, ResultTable
from phonolearn.grammars.stress import StressGrammar, entries
from phonolearn.grammars.stress.catalogue import Entry
from phonolearn.learners.stress.analysis import Analysis, analyze
from phonolearn.learners.stress.result import LearnedStress
from phonolearn.scripts.reports.charts import bar_chart
from phonolearn.scripts.reports.machines import machine_figure
from phonolearn.scripts.reports.page import Section

NEAREST = 5
LEAST_OVERLAP = 0.4
COMPARED_LENGTH = 7
_NOTATION = (
    "The smallest deterministic acceptor of the pattern's words. Syllables are L H S X Y from "
    "lightest to heaviest, with ' after for primary stress and ` for secondary."
)


def grammar_sections(grammar: StressGrammar) -> Iterator[Section]:
    """A learned grammar also has its findings, weight criteria and exceptions."""
    if not isinstance(grammar, LearnedStress):
        yield from analysis_sections(analyze(grammar))
        return
    yield Section("Summary", grammar.findings())
    yield _machine(grammar)
    if examples := grammar.example_table():
        yield Section("Examples", "The likeliest stressings of some short words.", examples)
    if grammar.training and len(bits := grammar.training.weight_bits) > 1:
        table = ResultTable(("criterion", "bits"), sorted(bits.items(), key=lambda row: row[1]))
        caption = "What the stress costs to state under each criterion. Fewer bits are better."
        yield Section("Weight", bar_chart(table, "criterion", "bits", caption=caption))
    if exceptions := grammar.exception_table:
        why = "The words that the grammar rejects, each with the stress that it expects."
        yield Section("Exceptions", why, exceptions)
    else:
        yield Section("Exceptions", "None: the grammar accepts every word that it learned from.")
    yield _matches(grammar, tuple(grammar.names))
    try:
        yield _neighborhoods(analyze(grammar))
    except LimitError as error:
        yield Section("Neighborhoods", f"Not found: {error}.")


def analysis_sections(analysis: Analysis) -> Iterator[Section]:
    """The machine, the patterns that it matches, and its neighborhoods."""
    grammar = StressGrammar(analysis.tail.machine.to_fst())
    yield _machine(grammar)
    yield _matches(grammar, analysis.names)
    yield _neighborhoods(analysis)


def _machine(grammar: StressGrammar) -> Section:
    table = Section(
        "Transitions", "Where each syllable leads from each state.", grammar.state_table()
    )
    return Section("Machine", _NOTATION, machine_figure(grammar.fst), table)


def _neighborhoods(analysis: Analysis) -> Section:
    return Section(
        "Neighborhoods",
        "A state's neighborhood is what leads into it, what leads out, and whether it starts or "
        "ends words. The tail-canonical acceptor is the smallest that is deterministic from the "
        "left, and the head-canonical one from the right.",
        analysis.verdicts(),
        analysis.table,
        Section("Head-canonical acceptor", machine_figure(analysis.head.machine)),
    )


def _label(entry: Entry) -> str:
    return entry.name + f" ({', '.join(entry.aliases)})" * bool(entry.aliases)


def _matches(grammar: StressGrammar, names: tuple[str, ...]) -> Section:
    heading = "Matching languages"
    if names:
        rows = [(_label(e), e.description, e.note) for e in entries() if e.name in names]
        columns = ("pattern", "description", "note")[: 2 + any(row[2] for row in rows)]
        table = ResultTable(columns, [row[: len(columns)] for row in rows])
        return Section(heading, "These patterns of the catalogue have exactly its words.", table)
    if not (nearest := _nearest(grammar)):
        return Section(heading, "No pattern of the catalogue has its words, or comes near.")
    return Section(
        heading,
        "No pattern of the catalogue has exactly its words. These are the nearest. The overlap is "
        "the share of either's words that both allow, as a mean over lengths of up to "
        f"{COMPARED_LENGTH} syllables.",
        nearest,
    )


def _nearest(grammar: StressGrammar) -> ResultTable:
    """The catalogue's patterns with the most words in common, and a word that tells each apart."""
    fst = grammar.fst.arcsort()
    own = count_words(fst, COMPARED_LENGTH)
    overlaps: dict[Entry, float] = {}
    for entry in entries():
        if any(both := count_words(pynini.intersect(fst, entry.grammar.fst), COMPARED_LENGTH)):
            counts = zip(both, own, count_words(entry.grammar.fst, COMPARED_LENGTH), strict=True)
            overlaps[entry] = fmean(n / (a + b - n) for n, a, b in counts if a + b)
    rows: list[tuple[Cell, ...]] = []
    shown: list[StressGrammar] = []
    for entry in sorted(overlaps, key=lambda entry: -overlaps[entry]):
        if len(rows) < NEAREST and overlaps[entry] >= LEAST_OVERLAP and entry.grammar not in shown:
            shown.append(entry.grammar)
            word = grammar.witness(entry.grammar) or ""
            verb = "lacks" if grammar.accepts(word) else "allows"
            difference = f"{verb} {word or 'the empty word'}"
            rows.append((_label(entry), overlaps[entry], difference, entry.description))
    return ResultTable(("pattern", "overlap", "unlike this grammar, it", "description"), rows)
