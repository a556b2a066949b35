"""`search`: the likeliest derivatives of many words, by a beam over their derivations."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from phonolearn.grammars.paradigms.derivation import Step, Word
from phonolearn.grammars.paradigms.grammar import Grammar
from phonolearn.grammars.paradigms.letters import KEEP, Letters

BEAM = 5
MARGIN = 0.01
"""A derivation is given up when it is this much less likely than the best."""


class Outcome(NamedTuple):
    """A derivative, with the likeliest `choices` that give it."""

    probability: float
    choices: str
    form: str


class _Path(NamedTuple):
    probability: float
    choices: str
    step: Step


def _outcomes(ended: list[_Path]) -> list[Outcome]:
    """Derivations of one form add up, and the forms that were found share all the probability."""
    total = sum(path.probability for path in ended)
    forms: dict[str, Outcome] = {}
    for probability, choices, step in sorted(ended, key=lambda path: -path.probability):
        so_far, choices, form = forms.get(step.derivative, (0.0, choices, step.derivative))
        forms[form] = Outcome(so_far + probability / total, choices, form)
    return sorted(forms.values(), key=lambda outcome: -outcome.probability)


def search(
    words: Sequence[Word], grammars: Sequence[Grammar], letters: Letters, longest: int
) -> list[list[Outcome]]:
    """Each word's derivatives, likeliest first. No change adds more than `longest` letters."""
    beams = {index: [_Path(1.0, "", Step(word))] for index, word in enumerate(words)}
    ended: list[list[_Path]] = [[] for _ in words]
    while beams:
        offers: dict[int, list[tuple[float, str, _Path]]] = {index: [] for index in beams}
        zones: list[list[tuple[int, _Path]]] = [[] for _ in grammars]
        for index, beam in beams.items():
            for path in beam:
                zones[path.step.zone].append((index, path))
        for grammar, paths in zip(grammars, zones, strict=True):
            if not paths:
                continue
            choices = grammar.options.choices
            shares = grammar.probabilities([path.step for _, path in paths], letters).astype(float)
            full = np.array([len(path.step.added) >= longest for _, path in paths])
            shares[full] = (shares[full] + 1e-9) * [choice == KEEP for choice in choices]
            rows, columns = np.nonzero(shares >= MARGIN * shares.max(axis=1, keepdims=True))
            for row, column, share in zip(
                rows.tolist(), columns.tolist(), shares[rows, columns].tolist(), strict=True
            ):
                index, path = paths[row]
                offers[index].append((path.probability * share, choices[column], path))
        beams = {}
        for index, offered in offers.items():
            offered.sort(key=lambda offer: -offer[0])
            floor = MARGIN * max([offered[0][0], *(path.probability for path in ended[index])])
            for probability, choice, (_, made, step) in offered[:BEAM]:
                if probability > floor:
                    path = _Path(probability, made + choice, step.after(choice))
                    if path.step.position <= len(step.word.lemma):
                        beams.setdefault(index, []).append(path)
                    elif step.derivative:
                        ended[index].append(path)
    return list(map(_outcomes, ended))
