"""What is heard for each input.

- `read_observations`: rows of input, output and frequency; for stress, the words alone will do.
- `observed`: a tableau with those frequencies on its candidates.
"""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace

from phonolearn.fst.errors import LimitError, located
from phonolearn.grammars.ot import OTSystem, Tableau
from phonolearn.grammars.ot.otsoft import parse_count
from phonolearn.grammars.tables import Source, read_table

MAX_INPUTS = 20_000
Observations = dict[str, dict[str, float]]
"""For each input, the frequency of each output."""

_INPUT = {"input": ("inputs", "underlying", "ur", "word", "words", "base")}
_OUTPUT = {"output": ("outputs", "surface", "sr", "winner", "stressed", "derivative")}
_FREQUENCY = {"frequency": ("freq", "count", "counts", "n")}


def read_observations(system: OTSystem, source: Source, encoding: str = "utf-8") -> Observations:
    """The observations, shortest input first, spelled as the system spells them.

    >>> from phonolearn.grammars import ot
    >>> read_observations(ot.system("walker"), ["H'L", "H' L", "L'"])
    {'L': {"L'": 1.0}, 'H L': {"H' L": 2.0}}
    """
    table = read_table(source, encoding)
    seconds = [row.cells[1] for row in table.rows[-1:] if len(row.cells) > 1]
    alone = system.gen.stress and not any(cell.strip("0123456789.,") for cell in seconds)
    words = {"output": _INPUT["input"] + _OUTPUT["output"]}
    table = (
        table.select(words | _FREQUENCY)
        if alone
        else table.select(_INPUT | _OUTPUT | _FREQUENCY, 2)
    )
    counts: dict[tuple[int, ...], dict[str, float]] = defaultdict(lambda: defaultdict(float))
    for row in table.rows:
        with located(table.name, row.line):
            word, output = system.encode(row.cells[0]), system.encode(row.cells[-2], True)
            if frequency := parse_count(row.cells[-1] or "1", "frequency"):
                counts[word][system.gen.spell(output)] += frequency
            if len(counts) > MAX_INPUTS:
                raise LimitError(f"there are over {MAX_INPUTS:,} different inputs; use fewer")
    if not counts:
        raise table.error("there are no data here; give rows of input, output and frequency")
    ordered = sorted(counts, key=lambda word: (len(word), word))
    return {system.gen.spell(word): dict(counts[word]) for word in ordered}


def observed(tableau: Tableau, frequencies: Mapping[str, float]) -> Tableau:
    """The tableau with each output's frequency on the first candidate that has that output."""
    left = dict(frequencies)
    rows = tuple(row._replace(frequency=left.pop(row.output, 0)) for row in tableau.candidates)
    return replace(tableau, candidates=rows)


def frequencies_of(tableau: Tableau) -> dict[str, float]:
    """The outputs of a tableau that were observed, with their frequencies."""
    found: dict[str, float] = defaultdict(float)
    for row in tableau.candidates:
        if row.frequency:
            found[row.output] += row.frequency
    return dict(found)
