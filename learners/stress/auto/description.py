"""`Coder`: the description length of a machine, and of a sample under it, in bits.

The machine is spelled arc by arc. An arc is cheap if it goes where other arcs with its label go,
or where the same stress on a lighter syllable goes: the cheap machines are the local ones.

A regular word is picked out among the machine's words of its length, each as likely as its
weights make it. A machine that gives every shape one stressing therefore pays for the shapes
alone. Further stressings cost bits, and a ban on unattested shapes saves some. An exception pays
to be flagged, and spells out its stresses. The more uneven the frequencies of shapes, as in real
word lists, the more a word is instead picked out among the stressings of its own shape.

Every method takes a stack of tables and returns a figure for each.
"""

import numpy as np

from phonolearn.fst.strings import Bools, Floats, Ints
from phonolearn.learners.stress.auto.evidence import Evidence
from phonolearn.learners.stress.auto.predictability import log_gamma
from phonolearn.learners.stress.auto.tables import (
    END,
    MAX_TABLE,
    START,
    accepted,
    by_weight,
    stressings,
)

_REDUNDANCY = 0.6
"""The share of a machine's spelling that is charged: most tables are no stress pattern at all."""
_IRREGULAR_LENGTH = (1.5, 3.0, 6.0)
"""For not giving each shape one stressing: in monosyllables, disyllables, any longer words."""
_FIRST_EXCEPTIONS = (0.0, 8.0, 10.0, 12.0)
"""For having 0, 1, 2, or more exceptional tokens: the price of stating their rate."""
_UNEVEN = 1.5
"""The dispersion of shapes beyond which the stress is coded given the shape."""
_STRANDED = 50.0
"""For leaving an attested shape with no stressing, where it is too rare to weigh otherwise."""
_LONGEST = 8
"""Machines are judged on words of up to this length, or 2 more than the longest attested."""
_INCOMPLETE = 8.0
"""For a sample that looks complete and yet lacks some of the machine's words; half as much if it
has exceptions, which are already charged as a surprise."""

_FACTORIAL = log_gamma(np.arange(1, MAX_TABLE + 3, dtype=np.float64))
_HALF_FACTORIAL = log_gamma(np.arange(0.5, MAX_TABLE + 2, dtype=np.float64))


class Coder:
    """Description lengths for one sample."""

    def __init__(self, evidence: Evidence) -> None:
        self._evidence = evidence
        self._by_shape = evidence.dispersion > _UNEVEN or evidence.counts.min() < 1
        lengths, tokens = evidence.words.lengths, evidence.length_counts
        unattested = (0, max(_LONGEST + 1 - len(tokens), 2))
        self._tokens = np.pad(tokens, unattested)
        self._room = np.pad(tokens + tokens.sum() / (len(self._tokens) - 1) / 2, unattested)
        stresses = evidence.stresses.tolist()
        self._lighter = [
            max((other for other in range(1, label) if stresses[other] == stress), default=END)
            for label, stress in enumerate(stresses)
        ][1:]
        secondaries = 0.7 * (lengths - 1) * (1 in stresses)
        self._spelling = np.log2(lengths) + secondaries + (evidence.mains != 1) * lengths

    def cells(self, states: int) -> int:
        """The work that `bits` does for one table, as `Effort` counts it."""
        evidence = self._evidence
        shapes = len(evidence.shape_tree.parents) if self._by_shape else 0
        return len(evidence.tree.parents) + states * (10 * len(evidence.symbols) + shapes)

    def bits(self, tables: Ints) -> Floats:
        """For the machines and the sample together."""
        masses, reachable = self._masses(tables, self._evidence.weight_shares)
        return self.machine_bits(tables * reachable[:, :, None]) + self._sample_bits(tables, masses)

    def sample_bits(self, tables: Ints) -> Floats:
        """For the sample, given the machine and the shapes that a machine would leave free."""
        return self._sample_bits(tables, self._masses(tables, self._evidence.weight_shares)[0])

    def machine_bits(self, tables: Ints) -> Floats:
        """For the machines alone."""
        present = tables > 0
        size = present.any(axis=2).sum(axis=1, keepdims=True).clip(1)
        uses = present.sum(axis=1)
        halves = 2 * _HALF_FACTORIAL[0] - _HALF_FACTORIAL[uses] - _HALF_FACTORIAL[size - uses]
        which_arcs = (_FACTORIAL[size] + halves).sum(axis=1)

        targets, present = tables[:, :, 1:], present[:, :, 1:]
        repeats = np.zeros(targets.shape)
        for state in range(START, targets.shape[1]):
            repeats[:, state + 1 :] += targets[:, state + 1 :] == targets[:, state, None]
        chances = (repeats + 1 / size[:, :, None]) / present.cumsum(axis=1).clip(1)
        lighter = tables[:, :, self._lighter] * (np.array(self._lighter) != END)
        chances = np.where(lighter > 0, (chances + (lighter == targets)) / 2, chances)
        where_to = -(np.log2(chances) * present).sum(axis=(1, 2))
        numbering = _FACTORIAL[size[:, 0] - 1]
        bits: Floats = _REDUNDANCY * (size[:, 0] + which_arcs + where_to - numbering)
        return bits

    def _masses(self, tables: Ints, shares: Floats) -> tuple[Floats, Bools]:
        """For each length, the sum over its words of their weights' shares; and the states used.

        With the true shares, that is the mean number of stressings of a shape.
        """
        weights = self._evidence.weights
        moves = by_weight(tables, weights, shares[weights]).sum(axis=2)
        mass = np.zeros((len(tables), len(self._tokens), tables.shape[1]))
        mass[:, 0, START] = 1
        for n in range(1, len(self._tokens)):
            mass[:, n : n + 1] = mass[:, n - 1 : n] @ moves
        return (mass @ tables[:, :, END, None])[:, :, 0], np.asarray(mass.any(axis=1))

    def _sample_bits(self, tables: Ints, masses: Floats) -> Floats:
        evidence, total = self._evidence, self._tokens.sum()
        allowed = masses > 0
        rejected = ~accepted(tables, evidence.tree).T * evidence.counts
        each = np.log2(np.where(allowed, masses, 1))[:, evidence.words.lengths]
        words = np.zeros(len(tables))
        if self._by_shape:
            choices = stressings(tables, evidence)
            given_shape = np.log2(choices.clip(1))
            each = given_shape + (each - given_shape) * min(_UNEVEN / evidence.dispersion, 1)
            words += _STRANDED * (choices[:, evidence.examples] == 0).sum(axis=1)
        words += (each * (evidence.counts - rejected)).sum(axis=1)
        spare_lengths = (allowed & (self._tokens == 0)) @ self._room
        lengths = total * np.log2(1 + spare_lengths / self._room[self._tokens > 0].sum())

        odd = np.abs(masses - 1) > 1e-9
        irregular = np.column_stack([odd[:, 1:3], odd[:, 3:].any(axis=1)]) @ _IRREGULAR_LENGTH

        exceptions = rejected.sum(axis=1)
        flags = _entropy(exceptions, total)
        flags += np.interp(exceptions, range(len(_FIRST_EXCEPTIONS)), _FIRST_EXCEPTIONS)
        bits = words + lengths + irregular + flags + rejected @ self._spelling
        if evidence.complete:
            bits += self._omission_bits(tables, rejected)
        return np.where(allowed[:, 0] | rejected.all(axis=1), np.inf, bits)

    def _omission_bits(self, tables: Ints, rejected: Floats) -> Floats:
        """For saying which of the machine's words a seemingly complete sample leaves out."""
        evidence = self._evidence
        words = self._masses(tables, np.ones_like(evidence.weight_shares))[0]
        possible = words[:, : evidence.complete + 1].sum(axis=1).clip(1)
        listed = (1 - rejected) @ (evidence.words.lengths <= evidence.complete)
        omitted = possible - listed
        flag = _INCOMPLETE * np.where(rejected.any(axis=1), 0.5, omitted > 0)
        bits: Floats = flag + _entropy(omitted, possible)
        return bits


def _entropy(some: Floats, total: Floats | float) -> Floats:
    """The bits that say which `some` of `total` things are meant."""
    rate = (some / total).clip(1e-15, 0.5)
    bits: Floats = -some * np.log2(rate) - (total - some) * np.log2(1 - rate)
    return bits
