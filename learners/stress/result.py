"""`LearnedStress`: a stress model with how it was learned, as text, JSON and HTML."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pynini

from phonolearn.fst.alphabet import symbols_of
from phonolearn.fst.language import accepts
from phonolearn.fst.markup import block, facts
from phonolearn.fst.results import ResultTable
from phonolearn.fst.strings import Ints, Strings
from phonolearn.grammars.stress import SYLLABLES, names_of
from phonolearn.grammars.stress.catalogue import entry_named
from phonolearn.grammars.stress.model import StressModel
from phonolearn.grammars.stress.prosody import Prosody
from phonolearn.grammars.stress.strings import written
from phonolearn.learners.stress.auto import AutoResult
from phonolearn.learners.stress.corpus import Corpus
from phonolearn.learners.stress.criteria import WORTHWHILE
from phonolearn.learners.stress.evaluation import counted_acceptor, main_stress_accuracy

_SHOWN = 10
_SHOWN_STATES = 60
_SUPPORT = {"strong": "no rival grammar comes close", "moderate": "a rival grammar is not far off"}


@dataclass(frozen=True, eq=False)
class Training:
    """What a grammar was learned from. `syllables` are the words as the learner saw them."""

    corpus: Corpus
    syllables: Strings
    held_out: Corpus | None = None
    prosody: Prosody | None = None
    weight_bits: Mapping[str, float] = field(default_factory=dict)
    """What the stress costs under each criterion, if the criterion was chosen for the user."""
    primary_only: bool = False
    weightless: bool = False


def _some(items: list[str], most: int) -> str:
    return ", ".join(items[:most]) + (f" and {len(items) - most} more" if items[most:] else "")


class LearnedStress(StressModel):
    """A learned stress grammar. `merged` is the learner's own machine, not minimized.

    `support` and `elicit` are `auto`'s: how well the sample supports the grammar, and the shapes
    that would decide between it and its rivals. `training` is `None` if the sample was a machine.
    """

    def __init__(
        self, found: pynini.Fst | AutoResult, learner: str, training: Training | None = None
    ) -> None:
        self._auto = auto = found if isinstance(found, AutoResult) else None
        self.merged: pynini.Fst = auto.acceptor if auto else found
        reading = (training.prosody, training.primary_only, training.weightless) if training else ()
        super().__init__(self.merged, auto and auto.weighted, *reading)
        self.learner, self.training = learner, training
        self.words = len(training.corpus) if training else None
        self.support = auto.support if auto else None
        self.elicit = list(map(" ".join, auto.elicit)) if auto else []

    @property
    def weighted(self) -> pynini.Fst | None:
        if self._weighted is None and (seen := self.training):
            self._weighted = counted_acceptor(self._fst, seen.syllables, seen.corpus.counts)
        return super().weighted

    def machines(self) -> dict[str, str]:
        return super().machines() | {"merged": "merged"}

    @cached_property
    def names(self) -> list[str]:
        """The catalogue's names for this pattern, looked up only now that it is learned."""
        return names_of(self)

    @cached_property
    def heldout_accuracy(self) -> float | None:
        """The share of held-out words whose main stress the likeliest stressing has right."""
        held_out = self.training and self.training.held_out
        return main_stress_accuracy(self, held_out.words) if held_out else None

    @cached_property
    def _rejected(self) -> Ints:
        if self._auto is None or self.training is None:  # The published learners reject none.
            return np.zeros(0, dtype=np.int64)
        return np.flatnonzero(~accepts(self._fst, self.training.syllables, SYLLABLES))

    @cached_property
    def exception_table(self) -> ResultTable:
        """Each word that the grammar rejects, once, with its first line and the expected stress."""
        rows: dict[str, list[Any]] = {}
        if self.training and len(self._rejected):
            corpus = self.training.corpus.take(self._rejected)
            words = self.training.syllables.take(self._rejected)
            places = zip(corpus.lines.tolist(), corpus.counts.tolist(), strict=True)
            for text, (line, count), word, best in zip(
                corpus.spellings(), places, words, self.stressings(words, best=True), strict=True
            ):
                expected = written(best[0][0]) if best else ""
                rows.setdefault(text, [text, line, 0.0, written(word), expected])[2] += count
        return ResultTable(("word", "line", "count", "syllables", "expected"), [*rows.values()])

    @property
    def attested(self) -> Mapping[str, float]:
        counts: dict[str, float] = {}
        for *_, count, syllables, expected in self.exception_table.rows:
            if isinstance(syllables, str) and syllables and not expected:
                counts[syllables] = counts.get(syllables, 0) + float(count or 0)
        return counts

    @property
    def exceptions(self) -> list[str]:
        """The words of the sample that the grammar rejects."""
        return list(map(str, self.exception_table.column("word")))

    def summary(self) -> dict[str, object]:
        """What `--json` prints."""
        seen, auto = self.training, self._auto
        summary: dict[str, object] = {
            "learner": self.learner,
            "words": self.words,
            "set_aside": seen.corpus.set_aside if seen else {},
            "states": self.states,
            "names": self.names,
            "weight": self.prosody.weight.name if self.prosody else None,
        }
        if seen and seen.weight_bits:
            summary["weight_bits"] = {k: round(v, 1) for k, v in seen.weight_bits.items()}
        if auto:
            margin = round(auto.margin, 1) if np.isfinite(auto.margin) else None
            summary |= {"support": self.support, "margin_bits": margin, "elicit": self.elicit}
        if seen and seen.held_out:
            summary["heldout_words"] = len(seen.held_out)
            summary["heldout_accuracy"] = self.heldout_accuracy
        return summary | {"exceptions": self.exceptions}

    def _document(self) -> dict[str, Any]:
        return super()._document() | {"learning": self.summary()}

    def findings(self) -> dict[str, str]:
        """The summary in words, under headings."""
        seen, auto = self.training, self._auto
        source = f"{self.words:,} word{'s' * (self.words != 1)}" if seen else "a machine's words"
        found = {"Learned": f"{self.states} states from {source}, by {self.learner}"}
        if seen and seen.corpus.set_aside:
            reasons = seen.corpus.set_aside.items()
            found["Set aside"] = ", ".join(f"{count:,} with {why}" for why, count in reasons)
        if seen and self.prosody:
            others = {k: v for k, v in seen.weight_bits.items() if k != self.prosody.weight.name}
            found["Weight"] = str(self.prosody.weight)
            if others:
                rival = min(others, key=others.__getitem__)
                bits = seen.weight_bits[self.prosody.weight.name]
                simpler = " but is less simple" * (others[rival] < bits + WORTHWHILE)
                found["Weight"] += (
                    f", chosen as it explains the stress in {bits:,.0f} bits;"
                    f" {rival} needs {others[rival]:,.0f}{simpler}"
                )
        if self.prosody and not self.prosody.syllabifier.dotted:
            listed = self.prosody.syllabifier.nuclei.items()
            for heading, joined in (("Nuclei", True), ("Hiatus", False)):
                if pairs := [pair.replace(" ", "") for pair, one in listed if one == joined]:
                    found[heading] = " ".join(pairs)
        if entry := self.names and entry_named(self.names[0]):
            names = [*self.names[:1], *entry.aliases, *self.names[1:]]
            found["Pattern"] = f"{entry.description}, as in {_some(names, 5)}"
        if auto:
            why = _SUPPORT.get(auto.support, "a rival grammar fits about as well")
            found["Support"] = f"{auto.support}: {why}"
        if self.elicit:
            found["Elicit"] = _some(self.elicit, _SHOWN)
        if seen and seen.held_out:
            share, size = self.heldout_accuracy, len(seen.held_out)
            found["Held out"] = f"main stress right in {share:.1%} of {size:,} words"
        if auto and seen:
            count = len(self._rejected)
            found["Exceptions"] = f"{count:,} ({count / len(seen.corpus):.1%})" if count else "none"
        return found

    def example_table(self) -> ResultTable:
        """The likeliest stressings of some short shapes."""
        weights = list(dict.fromkeys(symbol[0] for symbol in symbols_of(self._fst).values()))
        shapes = [weights[:1] * length for length in range(1, 8)]
        for heavier in weights[1:]:
            shapes += [[*weights[:1] * n, heavier, *weights[:1] * (3 - n)] for n in range(4)]
            shapes.append([heavier] * 4)
        best = self.stressings(SYLLABLES.pack(shapes), best=True)
        rows = [
            (" ".join(s), written(b[0][0]), b[0][1]) for s, b in zip(shapes, best, strict=True) if b
        ]
        return ResultTable(("shape", "likeliest", "probability"), rows)

    def _first_exceptions(self) -> ResultTable:
        table = self.exception_table
        return ResultTable(("exception", *table.columns[1:]), table.rows[:_SHOWN])

    def __str__(self) -> str:
        parts = ["\n".join(f"{name + ':':<12}{text}" for name, text in self.findings().items())]
        if self.states <= _SHOWN_STATES:
            parts.append(str(self.state_table()))
        if self._auto:
            parts.append(str(self.example_table()))
        if count := len(self.exception_table):
            more = f"\n... and {count - _SHOWN:,} more exceptions" * (count > _SHOWN)
            parts.append(f"{self._first_exceptions()}{more}")
        return "\n\n".join(parts)

    def __repr__(self) -> str:
        return f"<LearnedStress: {self.findings()['Learned']}>"

    def _repr_html_(self) -> str:
        exceptions = self._first_exceptions()._repr_html_() if len(self._rejected) else ""
        return block(facts(self.findings()), super()._repr_html_(), exceptions)
