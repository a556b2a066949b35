"""Running a machine on words.

- `apply`: a table of each word's outputs, or of the inputs that give it.

Outputs come lightest first; ties are shortest first, then in Unicode order.
"""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np
import pynini

from phonolearn.fst.alphabet import Word, labels_of, symbols_of
from phonolearn.fst.binary import arc_array
from phonolearn.fst.building import arc_count, bare, chain, has
from phonolearn.fst.cascade import Cascade, Grammar
from phonolearn.fst.errors import InputError, remark
from phonolearn.fst.lookalikes import Lookalikes, remark_overlooked
from phonolearn.fst.respelling import Splitter, spellings
from phonolearn.fst.results import Cell, ResultTable
from phonolearn.fst.tokens import spelled, token_type, unspelled, with_arc_type
from phonolearn.fst.wildcards import UNKNOWN, expanded, has_wildcards, known_symbols, refuse_flags

MAX_PATHS = 5_000
"""Past this many paths for one word, only the lightest are found, without probabilities."""
_STEP = 2**-10  # A weight for each symbol, so that a search among endless outputs ends.
_Path = tuple[tuple[int, ...], float]


def _all_paths(lattice: pynini.Fst) -> list[_Path] | None:
    """Each path's output and weight; `None` if there are too many."""
    if has(lattice, pynini.CYCLIC):
        return None
    found: list[_Path] = []
    paths = lattice.paths()
    while not paths.done():
        if len(found) == MAX_PATHS:
            return None
        found.append((tuple(filter(None, paths.olabels())), float(paths.weight())))
        paths.next()
    return found


def _lightest_paths(lattice: pynini.Fst, count: int) -> list[_Path]:
    """The lightest path of each of the `count` lightest outputs."""
    if has(lattice, pynini.CYCLIC) and np.any(arc_array(lattice)["weight"] < 0):
        raise InputError("a word has endless outputs with negative weights, so none is the best")
    outputs = pynini.project(lattice, "output").rmepsilon()
    stepped = pynini.arcmap(outputs, map_type="times", weight=_STEP)
    best = pynini.shortestpath(stepped, nshortest=count, unique=True)
    paths = best.paths()
    found = []
    while not paths.done():
        labels = tuple(filter(None, paths.olabels()))
        found.append((labels, round(float(paths.weight()) - _STEP * (len(labels) + 1), 5) + 0.0))
        paths.next()
    return found


class _Stage:
    """One machine. If it guesses much, it is tried backwards as well, and kept the faster way."""

    def __init__(self, fst: pynini.Fst) -> None:
        self.fst = with_arc_type(bare(fst), "standard").arcsort("ilabel")
        self.backward = False
        self.patience: float = arc_count(fst) / 10  # In states tried: about the cost of reversing.

    def __call__(self, lattice: pynini.Fst) -> pynini.Fst:
        if self.backward:
            return pynini.reverse(pynini.compose(pynini.reverse(lattice), self.fst))
        tried = pynini.compose(lattice, self.fst, connect=False)
        self.patience -= tried.num_states()
        if self.patience < 0:
            self.patience = math.inf
            turned = pynini.reverse(self.fst).arcsort("ilabel")
            rival = pynini.compose(pynini.reverse(lattice), turned, connect=False)
            if 2 * rival.num_states() < tried.num_states():
                self.fst, self.backward = turned, True
        return tried.connect()


class _Runner:
    """A grammar made ready to read these words."""

    def __init__(self, stages: list[pynini.Fst], words: Sequence[str | Sequence[str]]) -> None:
        refuse_flags(stages[0])
        remark_overlooked(stages[0], map("".join, words))
        self.reader = stages[0]
        self.kinds = token_type(stages[0], "input"), token_type(stages[-1], "output")
        self.sums = stages[0].arc_type() != "standard"
        self.weighted = not all(has(fst, pynini.UNWEIGHTED) for fst in stages)
        if self.kinds[0] == "symbol":
            wild = has_wildcards(stages[0])
            read = symbols_of(stages[0])
            self.split = Splitter(known_symbols(stages[0]) if wild else read.values())
            self.reads_spaces = any(" " in symbol for symbol in self.split.symbols)
            if wild:
                new = sorted({symbol for word in words for symbol in self.symbols(word)})
                stages = [expanded(stages[0], new, keep=True)]
                read = symbols_of(stages[0])
            self.labels = {symbol: label for label, symbol in read.items()}
        else:
            self.read = frozenset(labels_of(stages[0]))
            self.reads_spaces = self.kinds[0] != "number" and ord(" ") in self.read
        if self.kinds[1] == "symbol":
            written = symbols_of(stages[-1], "output").items()
            self.names = {label: "?" if name == UNKNOWN else name for label, name in written}
        self.stages = list(map(_Stage, stages))

    def pieces(self, word: str | Sequence[str]) -> Sequence[str]:
        if not isinstance(word, str):
            return word
        return [word] if self.reads_spaces else word.split()

    def symbols(self, word: str | Sequence[str]) -> Word:
        return tuple(symbol for piece in self.pieces(word) for symbol in self.split(piece))

    @cached_property
    def lookalikes(self) -> Lookalikes:
        return Lookalikes(self.reader)

    def encode(self, word: str | Sequence[str]) -> tuple[list[int], list[str]]:
        """The word's labels, and those of its symbols that the machine never reads.

        A word that cannot be read as it is loses its slashes or brackets, and is respelled.
        """
        labels, unread = self._as_typed(word)
        if not unread:
            return labels, unread
        if not isinstance(word, str):
            return self._as_typed(list(map(self.lookalikes, word)))
        return self._as_typed(self.lookalikes(re.sub(r"^/(.+)/$|^\[(.+)\]$", r"\1\2", word)))

    def _as_typed(self, word: str | Sequence[str]) -> tuple[list[int], list[str]]:
        if (kind := self.kinds[0]) == "symbol":
            symbols = self.symbols(word)
            unread = [symbol for symbol in symbols if symbol not in self.labels]
            return [] if unread else [self.labels[symbol] for symbol in symbols], unread
        labels: list[int] = []
        for piece in self.pieces(word):
            forms = (spelled(form, kind) for form in spellings(piece))
            if (readable := next(filter(self.read.issuperset, forms), None)) is None:
                units = () if kind == "number" else piece
                unread = [unit for unit in units if not self.read.issuperset(spelled(unit, kind))]
                return [], unread or [piece]
            labels += readable
        return labels, []

    def decode(self, labels: Sequence[int], spaced: bool) -> str:
        if self.kinds[1] == "symbol":
            return (" " * spaced).join(map(self.names.__getitem__, labels))
        return unspelled(labels, self.kinds[1])

    def outputs(
        self, labels: Sequence[int], spaced: bool, limit: int
    ) -> list[tuple[str, float, float | None]]:
        """At most `limit` outputs, each with its weight and probability."""
        lattice = chain(labels)
        for stage in self.stages:
            lattice = stage(lattice)
        if not lattice.num_states():
            return []
        every = _all_paths(lattice)
        weights = defaultdict(list)
        for output, weight in _lightest_paths(lattice, limit) if every is None else every:
            if weight < math.inf:
                weights[self.decode(output, spaced)].append(weight)
        sums = {output: _log_sum(paths) for output, paths in weights.items()}
        total = _log_sum(list(sums.values())) if sums else 0.0
        rows = [
            (text, sums[text] if self.sums else min(paths), math.exp(total - sums[text]))
            for text, paths in weights.items()
        ]
        rows.sort(key=lambda row: (sums[row[0]] if self.weighted else 0, len(row[0]), row[0]))
        return [(text, weight, None if every is None else p) for text, weight, p in rows[:limit]]


def _log_sum(weights: Sequence[float]) -> float:
    """The weight of several paths together, where a weight is a negative log."""
    least = min(weights)
    return least - math.log(sum(math.exp(least - weight) for weight in weights))


def apply(
    machine: Grammar,
    words: str | Iterable[str | Sequence[str]],
    inverse: bool = False,
    limit: int = 100,
) -> ResultTable:
    """Each word's first `limit` outputs; with `inverse`, the inputs that give the word.

    A word is text, which is split into the machine's longest symbols, or a sequence of symbols.
    Where the machine reads no spaces, they separate symbols, and do so in the output too.
    A word with no output has one row, whose `output` is `None`. A weighted machine also gives
    `weight`, in its own semiring, and `probability`: the output's share of the sum of
    exp(-weight) over all of the word's paths.

    >>> apply(pynini.cross("wʌɡ", pynini.union("wʌɡz", pynini.accep("wʌɡs", weight=2))), "wʌɡ")
    input  output  weight  probability
    wʌɡ    wʌɡz    0       0.880797
    wʌɡ    wʌɡs    2       0.119203
    """
    if limit < 1:
        raise InputError("the limit on outputs must be at least 1")
    listed = [words] if isinstance(words, str) else list(words)
    stages = list(machine.stages.values()) if isinstance(machine, Cascade) else [machine]
    runner = _Runner([pynini.invert(fst) for fst in stages[::-1]] if inverse else stages, listed)
    rows: list[tuple[Cell, ...]] = []
    unread: dict[str, None] = {}
    cut = []
    mostly_spaced = 2 * sum(len(runner.pieces(word)) > 1 for word in listed) > len(listed)
    for word in listed:
        text = word if isinstance(word, str) else " ".join(word)
        labels, lacking = runner.encode(word)
        unread |= dict.fromkeys(lacking)
        spaced = not isinstance(word, str) or len(runner.pieces(word)) > 1
        spaced |= mostly_spaced and len(labels) == 1
        outputs = [] if lacking else runner.outputs(labels, spaced, limit + 1)
        cut += [text] * (len(outputs) > limit)
        rows += [(text, *output) for output in outputs[:limit]] or [(text, None, None, None)]
    if unread:
        remark(f"Some words have no output: the machine never reads {' '.join([*unread][:20])}.")
    if cut:
        others = f" and {len(cut) - 1:,} more words" * (len(cut) > 1)
        remark(f"Only the first {limit:,} outputs of {cut[0]}{others} are shown; raise --limit.")
    columns = ("input", "output", "weight", "probability")[: 4 if runner.weighted else 2]
    return ResultTable(columns, [row[: len(columns)] for row in rows])
