"""A stress grammar with all that applying it to real words needs.

- `StressModel`: checks and stresses transcribed words as well as strings of syllables.
- `load_model`: reads one from the `.json` file that it saves.
- `simplified`: strings of syllables without their secondary stresses, or their weights.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pynini

from phonolearn.fst.alphabet import relabel
from phonolearn.fst.att import format_att, parse_att
from phonolearn.fst.building import chain
from phonolearn.fst.errors import InputError, LimitError, suggestion
from phonolearn.fst.files import FileName, read_document, write_document
from phonolearn.fst.formats import write_machine
from phonolearn.fst.language import accepts
from phonolearn.fst.results import Cell, ResultTable
from phonolearn.fst.strings import Strings
from phonolearn.grammars.segments.symbols import typist
from phonolearn.grammars.stress.grammar import FORMAT_VERSION, StressGrammar
from phonolearn.grammars.stress.prosody import Prosody
from phonolearn.grammars.stress.strings import (
    are_stress_strings,
    pack_syllables,
    syllable_labels,
    weights_and_stresses,
    written,
)
from phonolearn.grammars.stress.syllabification import Labels, kinds
from phonolearn.grammars.stress.syllables import SYLLABLES
from phonolearn.grammars.stress.transcriptions import MAIN

MAX_STRESSINGS = 1000
"""Of one word."""
Stressings = list[tuple[Labels, float]]


def simplified(words: Strings, primary_only: bool = False, weightless: bool = False) -> Strings:
    """The words with secondary stress taken as none, or with every syllable light."""
    if not (primary_only or weightless):
        return words
    weights, stresses = weights_and_stresses(np.arange(1, len(SYLLABLES) + 1))
    kept = np.where(primary_only & (stresses != MAIN), 0, stresses)
    labels = np.append([0], syllable_labels(0 if weightless else weights, kept))
    return Strings(labels.astype(words.labels.dtype)[words.labels], words.lengths)


def _text(word: str | Iterable[str]) -> str:
    return word if isinstance(word, str) else " ".join(word)


class StressModel(StressGrammar):
    """A stress grammar that may know how likely each stressing is, and how to find syllables.

    With `primary_only` it overlooks the secondary stresses of the words that it is given, and if
    `weightless`, their weights. `attested` counts the words of the sample, such as `L'`, whose
    whole shape the grammar rejects; `assign` falls back on them.
    """

    def __init__(
        self,
        fst: pynini.Fst,
        weighted: pynini.Fst | None = None,
        prosody: Prosody | None = None,
        primary_only: bool = False,
        weightless: bool = False,
        attested: Mapping[str, float] | None = None,
    ) -> None:
        super().__init__(fst)
        self._weighted = weighted
        self.prosody = prosody
        self.primary_only = primary_only
        self.weightless = weightless
        self._attested = dict(attested or {})

    @property
    def attested(self) -> Mapping[str, float]:
        """The sample's words of the shapes that have no stressing, with their counts."""
        return self._attested

    @cached_property
    def _fallbacks(self) -> dict[Labels, Stressings]:
        words = pack_syllables(list(self.attested))
        counted: dict[Labels, Stressings] = {}
        for shape, word, n in zip(self._shapes(words), words, self.attested.values(), strict=True):
            counted.setdefault(shape, []).append((word, n))
        for found in counted.values():
            total = sum(count for _, count in found)
            found[:] = sorted(
                ((word, round(n / total, 4)) for word, n in found), key=lambda f: -f[1]
            )
        return counted

    def _shapes(self, words: Strings) -> Strings:
        weights = weights_and_stresses(simplified(words, weightless=self.weightless).labels)[0]
        return Strings(syllable_labels(weights, 0), words.lengths)

    @property
    def weighted(self) -> pynini.Fst | None:
        """The acceptor with costs, as negative natural logarithms, if it was learned from words."""
        return None if self._weighted is None else self._weighted.copy()

    @cached_property
    def _stresser(self) -> pynini.Fst:
        weighted = self.weighted
        if weighted is None:
            return self.transducer
        return pynini.compose(self.transducer, relabel(weighted, SYLLABLES).arcsort()).arcsort()

    @cached_property
    def segment_transducer(self) -> pynini.Fst:
        """From a word's bare segments to its stressed ones; the likeliest is the shortest path."""
        from phonolearn.grammars.stress.segmental import segment_transducer

        weighted = self.weighted
        return segment_transducer(self._fst if weighted is None else weighted, self._prosody())

    def _prosody(self) -> Prosody:
        if self.prosody is None:
            raise InputError(
                "this grammar knows syllables but no segments; learn it from transcriptions "
                "and save it as .json, or give words such as L H L"
            )
        return self.prosody

    def stressings(self, words: Strings, best: bool = False) -> list[Stressings]:
        """Each word's stressings, likeliest first, with their probabilities given its weights.

        With `best`, only one that is as likely as any.
        """
        shapes, numbers = kinds(self._shapes(words))
        found = [self._stressings(shape, best) if shape else [] for shape in shapes]
        return [found[number] for number in numbers.tolist()]

    def _stressings(self, shape: Labels, best: bool) -> Stressings:
        lattice = pynini.compose(chain(shape), self._stresser)
        if not lattice.num_states():
            return []
        in_logs = pynini.arcmap(lattice, map_type="to_log")
        total = float(pynini.shortestdistance(in_logs, reverse=True)[lattice.start()])
        paths = pynini.shortestpath(lattice, nshortest=1 if best else MAX_STRESSINGS + 1).paths()
        found = []
        while not paths.done():
            found.append((float(paths.weight()), tuple(filter(None, paths.olabels()))))
            paths.next()
        if len(found) > MAX_STRESSINGS:
            raise LimitError(
                f"the shape {' '.join(SYLLABLES.decode(shape))} has over {MAX_STRESSINGS:,} "
                "stressings; ask for the likeliest with --best"
            )
        return [(word, float(f"{math.exp(total - cost):.4g}")) for cost, word in sorted(found)]

    def check_table(
        self,
        texts: Sequence[str],
        file: str | None = None,
        lines: Sequence[int] = (),
        primary_digit: int | None = None,
    ) -> ResultTable:
        """For words on `lines` of `file`: is each accepted, and as which syllables was it read?"""
        if are_stress_strings(texts):
            words = pack_syllables(texts, file, lines, primary_digit)
        else:
            words = self._prosody().syllables(self._prosody().read(texts, file, lines))[1]
        words = simplified(words, self.primary_only, self.weightless)
        verdicts = ["yes" if ok else "no" for ok in accepts(self._fst, words, SYLLABLES).tolist()]
        rows = list(zip(texts, verdicts, map(written, words), strict=True))
        return ResultTable(("word", "accepted", "syllables"), rows)

    def assign_table(
        self,
        texts: Sequence[str],
        file: str | None = None,
        lines: Sequence[int] = (),
        best: bool = False,
    ) -> ResultTable:
        """A row for each stressing of each word, or an empty one if its shape is unheard of.

        Any stress that the words have is set aside.
        """
        if are_stress_strings(texts):
            words, read = pack_syllables(texts, file, lines, MAIN), None
        else:
            read = self._prosody().read(texts, file, lines).unstressed()
            found, words = self._prosody().syllables(read)
            starts, vowels = found.starts.tolist(), found.vowels.tolist()
        has_costs = self.weighted is not None
        rows: list[tuple[Cell, ...]] = []
        shaped = zip(self._shapes(words), self.stressings(words, best), strict=True)
        for row, (shape, allowed) in enumerate(shaped):
            stressings = allowed or self._fallbacks.get(shape, [])[: 1 if best else None]
            for labels, probability in stressings:
                stressed = syllables = written(labels)
                if read is not None:
                    span = slice(words.starts[row], words.starts[row] + len(labels))
                    levels = weights_and_stresses(np.array(labels))[1].tolist()
                    places = zip(starts[span], vowels[span], levels, strict=True)
                    typed = typist(texts[row], read.chart.kind == "ipa")
                    stressed = typed(read.write(row, places, self._prosody().marking))
                rows.append((texts[row], stressed, syllables, probability if has_costs else None))
            if not stressings:
                rows.append((texts[row], "", "", None))
        return ResultTable(("word", "stressed", "syllables", "probability"), rows)

    def check(self, words: Iterable[str | Iterable[str]]) -> list[bool]:
        """`accepts`, for many words: all strings of syllables, or all transcriptions."""
        texts = list(map(_text, words))
        if self.prosody is None and not all(texts):
            return super().check(texts)
        return [verdict == "yes" for verdict in self.check_table(texts).column("accepted")]

    def assign(self, word: str | Iterable[str]) -> list[str]:
        """Every stressing of the word, likeliest first: none if its shape is ill-formed."""
        return [str(cell) for cell in self.assign_table([_text(word)]).column("stressed") if cell]

    def machines(self) -> dict[str, str]:
        """The machines that `save` can write, each with the attribute that holds it."""
        return {
            "acceptor": "fst",
            "weighted": "weighted",
            "transducer": "transducer",
            "segments": "segment_transducer",
        }

    def _document(self) -> dict[str, Any]:
        weighted = self.weighted
        return {
            "primary_only": self.primary_only,
            "weightless": self.weightless,
            "acceptor": format_att(self._fst)[0].splitlines(),
            "weighted": None if weighted is None else format_att(weighted)[0].splitlines(),
            "attested": self.attested,
            "prosody": self.prosody and self.prosody.to_json(),
        }

    def save(self, path: FileName, machine: str = "acceptor") -> None:
        """Saves the whole model as `.json`, or one of `machines` in a format of `write_machine`."""
        if machine not in self.machines():
            remedy = suggestion(machine, self.machines())
            raise InputError(f"this grammar has no machine {machine!r}; {remedy}")
        if Path(path).suffix.lower() == ".json":
            write_document(path, "stress", FORMAT_VERSION, self._document())
        elif (fst := getattr(self, self.machines()[machine])) is None:
            raise InputError("this grammar has no probabilities; learn it from a list of words")
        else:
            write_machine(fst, path)


def load_model(path: FileName) -> StressModel:
    """The model in a `.json` file that a stress grammar saved."""
    with read_document(path, {"stress": FORMAT_VERSION}) as document:
        weighted, prosody = document.get("weighted"), document.get("prosody")
        model = StressModel(
            parse_att("\n".join(document["acceptor"])),
            relabel(parse_att("\n".join(weighted)), SYLLABLES) if weighted else None,
            Prosody.from_json(prosody) if prosody else None,
            bool(document.get("primary_only")),
            bool(document.get("weightless")),
            {word: float(count) for word, count in document.get("attested", {}).items()},
        )
        if not all(0 < count < math.inf for count in model.attested.values()):
            raise ValueError("a count is out of range")
        if weighted and StressGrammar(model.weighted) != model:
            raise ValueError("its two acceptors differ")
        return model
