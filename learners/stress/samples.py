"""`read_words`: a list of words as syllables, from a file or from Python."""

from phonolearn.fst.alphabet import Word
from phonolearn.fst.errors import located
from phonolearn.grammars.stress.syllables import parse_syllables
from phonolearn.grammars.tables import Source, read_table


def read_words(source: Source, encoding: str = "utf-8") -> list[Word]:
    """The words in the first column, or under the heading `word`. There must be at least one."""
    table = read_table(source, encoding).select({"word": ("words", "form", "forms")})
    if not table.rows:
        raise table.error("the sample is empty; give one word on each line, such as L H' L")
    words = []
    for row in table.rows:
        with located(table.name, row.line):
            words.append(parse_syllables(row.cells[0]))
    return words
