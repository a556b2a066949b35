"""`Search`: the grammars proposed for a sample, ranked by description length.

A pattern can be simple from one edge of the word and intricate from the other. So all work is done
in both directions, and a grammar is charged for the smaller of its two canonical machines.
"""

import itertools
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pynini

from phonolearn.fst.errors import LimitError
from phonolearn.fst.strings import Ints, Strings
from phonolearn.grammars.stress.syllables import SYLLABLES
from phonolearn.learners.stress.auto.description import Coder
from phonolearn.learners.stress.auto.editing import edits
from phonolearn.learners.stress.auto.effort import Effort
from phonolearn.learners.stress.auto.evidence import Evidence
from phonolearn.learners.stress.auto.futures import EXACT, LISTED, NOISY, VARIABLE, Futures
from phonolearn.learners.stress.auto.merging import Merger
from phonolearn.learners.stress.auto.tables import (
    DEAD,
    END,
    START,
    accepted,
    after_main,
    from_fst,
    to_fst,
)
from phonolearn.learners.stress.neighborhood import forward_backward

_FOLDS = 2
"""Machines from each direction and tolerance."""
_CLIMBS = 3
"""How many of the best proposals are refined."""
_KEPT = 3
"""How many of a machine's best edits become candidates."""
_PROBE, _SLACK = 48, 4
"""Edits are first run on this many words, and dropped if they lose this many more of them."""
_CHUNK = 400_000
"""Edits are scored in stacks of about this many cells, to bound the memory."""
_MAX_EDITED = 24
"""Larger machines have too many edits to try."""


@dataclass(eq=False)
class Candidate:
    """A grammar, as its minimal tables for reading forwards and backwards."""

    bits: float
    tables: tuple[Ints, Ints]
    examined: bool = False
    """Whether the grammars one edit away have been tried."""


class Search:
    """Collects candidates. If each word has one main stress, so has each word of a candidate.

    The first candidate accepts all else, so that there always is one.
    """

    def __init__(self, evidence: Evidence) -> None:
        self._sides = evidence, evidence.reversed()
        self._coders = [Coder(side) for side in self._sides]
        rows = np.unique(np.linspace(0, len(evidence.words) - 1, _PROBE).astype(int))
        self._probes = [side.take(rows).tree for side in self._sides]
        self._candidates: dict[bytes, Candidate] = {}
        anything = np.array([[0], [2], [2]]).repeat(len(evidence.symbols), axis=1)
        if (main := after_main(anything, evidence)[1]).any():
            anything[START, ~main], anything[2, main] = START, DEAD
        anything[:, END] = 0, 0, 1
        self._anything = to_fst(anything, evidence.symbols).arcsort()
        self._add(self._anything)

    def ranked(self) -> list[Candidate]:
        """All candidates, best first. Of equals, the first proposed comes first."""
        return sorted(self._candidates.values(), key=lambda candidate: candidate.bits)

    def merge_neighborhoods(self, width: tuple[int, int]) -> None:
        """Proposes what the Forward Backward Neighborhood Learner makes of the sample."""
        evidence = self._sides[0]
        words = Strings(evidence.symbols[evidence.words.labels], evidence.words.lengths)
        self._add(pynini.intersect(forward_backward(words, SYLLABLES, width), self._anything))

    def merge_futures(self, effort: Effort) -> None:
        """Proposes machines by red-blue merging, from either edge and with each tolerance."""
        tolerances = (EXACT, NOISY)
        if self._sides[0].minority:
            tolerances = (LISTED, NOISY) if self._sides[0].complete else (NOISY, VARIABLE)
        futures = [Futures(side) for side in self._sides]
        mergers = [
            (side, Merger(self._sides[side], futures[side], tolerance))
            for tolerance, side in itertools.product(tolerances, (0, 1))
        ]
        for side, merger in mergers * _FOLDS:
            if (table := merger.fold(effort)) is not None:
                self._add_table(table, side)

    def refine(self, effort: Effort) -> None:
        """Edits the best proposals for as long as that shortens their description."""
        for candidate in self.ranked()[:_CLIMBS]:
            while effort.left and not candidate.examined:
                edited = [new for side in (0, 1) for new in self._edit(candidate, side, effort)]
                if not edited:
                    break
                candidate = min([candidate, *edited], key=lambda new: new.bits)

    def _edit(self, candidate: Candidate, side: int, effort: Effort) -> list[Candidate]:
        table, evidence = candidate.tables[side], self._sides[side]
        if len(table) > min(_MAX_EDITED, 2 * len(candidate.tables[1 - side])):
            return []
        candidate.examined = True
        tables = edits(table, evidence)
        taken = accepted(tables, self._probes[side]).sum(axis=0)
        effort.spend(tables.size * 2)
        tables = tables[taken >= accepted(table[None], self._probes[side]).sum() - _SLACK]
        if not len(tables):
            return []
        cells = len(tables) * self._coders[side].cells(len(table))
        effort.spend(cells)
        chunks = np.array_split(tables, cells // _CHUNK + 1)
        bits = np.concatenate([self._coders[side].bits(chunk) for chunk in chunks if len(chunk)])
        best = np.unique(bits.round(6), return_index=True)[1][:_KEPT]
        effort.spend(_KEPT * 1000 * table.size)
        best = best[np.isfinite(bits[best])]
        return [new for index in best if (new := self._add_table(tables[index], side))]

    def _add_table(self, table: Ints, side: int) -> Candidate | None:
        fst = to_fst(table, self._sides[0].symbols)
        return self._add(pynini.reverse(fst) if side else fst)

    def _add(self, fst: pynini.Fst) -> Candidate | None:
        """Scores an acceptor, unless it has too many states in either direction."""
        symbols, coder = self._sides[0].symbols, self._coders[0]
        with suppress(LimitError):
            table = from_fst(fst, symbols)
            if (key := table.tobytes()) not in self._candidates:
                tables = table, from_fst(pynini.reverse(fst), symbols)
                machine = min(coder.machine_bits(either[None])[0] for either in tables)
                bits = float(machine + coder.sample_bits(table[None])[0])
                self._candidates[key] = Candidate(bits, tables)
            return self._candidates[key]
        return None
