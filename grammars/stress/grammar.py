"""`StressGrammar`: a stress pattern as the set of its well-formed words."""

from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

import pynini

from phonolearn.fst.alphabet import symbols_of, table_of
from phonolearn.fst.att import format_att, parse_att
from phonolearn.fst.automaton import is_final
from phonolearn.fst.bridge import segmented
from phonolearn.fst.building import chain, has, mapping, transduce
from phonolearn.fst.drawing import to_html
from phonolearn.fst.errors import InputError, located
from phonolearn.fst.files import FileName, display_name, read_document, write_document
from phonolearn.fst.formats import read_machine, write_machine
from phonolearn.fst.language import accepts, canonical, minimal, witness
from phonolearn.fst.results import Cell, ResultTable
from phonolearn.fst.wildcards import has_wildcards
from phonolearn.grammars.stress.syllables import (
    PRIMARY,
    SECONDARY,
    SYLLABLES,
    parse_syllables,
    unstressed,
)

FORMAT_VERSION = 1


def _over_syllables(fst: pynini.Fst) -> pynini.Fst:
    if has_wildcards(fst):
        raise InputError("this machine has a wildcard (?); name the syllables in its place")
    if not has(fst, pynini.ACCEPTOR):
        fst = pynini.project(fst, "output")
    table = table_of(fst)
    is_text = table is None or table.member(PRIMARY) or table.member(SECONDARY)
    words = minimal(segmented(fst, SYLLABLES) if is_text else fst)
    pairs = [(0, 0)]
    for label, symbol in symbols_of(words).items():
        syllables = parse_syllables(symbol.strip(" ."))
        if len(syllables) > 1:
            raise InputError(f"the symbol {symbol!r} is several syllables; give each its own arc")
        pairs.append((label, SYLLABLES.label(syllables[0]) if syllables else 0))
    return SYLLABLES.attach(words.relabel_pairs(pairs, pairs))


class StressGrammar:
    """A stress pattern, from any acceptor over syllables. Equal patterns compare equal.

    The acceptor's symbols may be in any notation that `parse_syllables` reads. One without a
    symbol table spells its words in our notation, with or without spaces. A transducer stands
    for its outputs.
    """

    def __init__(self, fst: pynini.Fst) -> None:
        self._fst = canonical(_over_syllables(fst))

    @property
    def fst(self) -> pynini.Fst:
        """The canonical acceptor: minimal, deterministic and epsilon-free."""
        return self._fst.copy()

    @property
    def states(self) -> int:
        """The size of the canonical acceptor."""
        return int(self._fst.num_states())

    @cached_property
    def transducer(self) -> pynini.Fst:
        """From weights to stressed syllables."""
        stressing = mapping((SYLLABLES.label(s[0]), SYLLABLES.label(s)) for s in SYLLABLES)
        return SYLLABLES.attach(
            pynini.compose(stressing.closure(), self._fst).rmepsilon().arcsort()
        )

    def accepts(self, word: str | Iterable[str]) -> bool:
        """Whether the word is stressed as the pattern says."""
        return self.check([word])[0]

    def check(self, words: Iterable[str | Iterable[str]]) -> list[bool]:
        """`accepts`, for many words."""
        return list(
            accepts(self._fst, SYLLABLES.pack(map(parse_syllables, words)), SYLLABLES).tolist()
        )

    def assign(self, word: str | Iterable[str]) -> list[str]:
        """Every stressing of the word's weights: none if its shape is ill-formed."""
        shape = chain(SYLLABLES.encode(unstressed(parse_syllables(word))))
        outputs = sorted(output for _, output in transduce(shape, self.transducer))
        return [" ".join(SYLLABLES.decode(output)) for output in outputs]

    def witness(self, other: "StressGrammar") -> str | None:
        """A shortest word that only one of the two patterns allows; `None` if they are equal."""
        word = witness(self._fst, other._fst)
        return None if word is None else " ".join(word)

    def state_table(self) -> ResultTable:
        """The acceptor: where each syllable leads from each state. Words start in state 0."""
        arcs = [{a.ilabel: a.nextstate for a in self._fst.arcs(s)} for s in self._fst.states()]
        labels = sorted(set().union(*arcs))
        rows: list[tuple[Cell, ...]] = [
            (state, *(out.get(label, "·") for label in labels), "yes" * is_final(self._fst, state))
            for state, out in enumerate(arcs)
        ]
        return ResultTable(("state", *SYLLABLES.decode(labels), "final"), rows)

    def save(self, path: FileName) -> None:
        """Saves a `.json` model, or the acceptor in any format of `write_machine`."""
        if Path(path).suffix.lower() == ".json":
            arcs = format_att(self._fst)[0].splitlines()
            write_document(path, "stress", FORMAT_VERSION, {"acceptor": arcs})
        else:
            write_machine(self._fst, path)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, StressGrammar) and pynini.equal(self._fst, other._fst)

    def __hash__(self) -> int:
        return hash(format_att(self._fst))

    def __repr__(self) -> str:
        syllables = " ".join(symbols_of(self._fst).values())
        return f"<StressGrammar: {self.states} states over {syllables}>"

    def __str__(self) -> str:
        return format_att(self._fst)[0].rstrip()

    def _repr_html_(self) -> str:
        return to_html(self._fst)


def load(path: FileName, encoding: str = "utf-8") -> StressGrammar:
    """The grammar in a saved model or a machine file."""
    if Path(path).suffix.lower() == ".json":
        with read_document(path, {"stress": FORMAT_VERSION}) as document:
            return StressGrammar(parse_att("\n".join(document["acceptor"])))
    with located(display_name(path)):
        return StressGrammar(read_machine(path, encoding))
