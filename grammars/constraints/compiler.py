"""`compile_constraint`: a markedness constraint as a machine that counts its violations."""

import numpy as np
import pynini

from phonolearn.fst.automaton import is_final
from phonolearn.fst.building import chain, concatenated, epsilon, mapping, one_of
from phonolearn.fst.errors import InputError
from phonolearn.fst.language import canonical
from phonolearn.grammars.constraints.constraint import Markedness
from phonolearn.grammars.constraints.patterns import (
    START,
    Choice,
    Edge,
    Lookahead,
    Pattern,
    Repeat,
    Segments,
    Series,
    widths,
)
from phonolearn.grammars.segments import Chart


class _Languages:
    """Acceptors over the chart's labels and three more: the space and the two word edges."""

    def __init__(self, constraint: Markedness, chart: Chart) -> None:
        self.constraint, self.chart = constraint, chart
        self.space, self.start, self.end = range(len(chart) + 1, len(chart) + 4)
        self.inside = one_of(range(1, self.start)).closure()
        self.anything = one_of(range(1, self.end + 1)).closure()

    def refusal(self, reason: str) -> InputError:
        return InputError(
            f"the constraint {self.constraint.text!r} cannot be made a machine, because {reason}; "
            "restate it in the notation *[+voice]#"
        )

    def matches(self, pattern: Pattern, may_start: bool = True) -> pynini.Fst:
        match pattern:
            case Segments():
                return one_of(np.flatnonzero(pattern.members(self.chart)).tolist())
            case Edge():
                if pattern == START and not may_start:
                    raise self.refusal("it has ^ in or after a lookahead")
                return chain([self.start if pattern == START else self.end])
            case Series(parts):
                return concatenated(self.matches(part, may_start) for part in parts)
            case Choice(options):
                return pynini.union(*(self.matches(option, may_start) for option in options))
            case Repeat(body, least, most):
                once = self.matches(body, may_start)
                optional = pynini.union(once, epsilon())
                more = [pynini.closure(once)] if most is None else [optional] * (most - least)
                return concatenated([once] * least + more)
        raise self.refusal("its lookahead is inside brackets, or it is tied to no word edge")

    def single_edges(self, language: pynini.Fst) -> pynini.Fst:
        """An edge takes no room, so a pattern may name it twice running."""
        start, end = (
            (chain([mark]) + mapping([(mark, 0)]).closure()).ques for mark in (self.start, self.end)
        )
        merging = start + self.inside + end
        return canonical(pynini.compose(language.arcsort("olabel"), merging).project("output"))

    def from_here(self, parts: tuple[Pattern, ...], may_start: bool = True) -> pynini.Fst:
        """The ends of words that begin with a match. A lookahead is an intersection."""
        ahead = next((i for i, part in enumerate(parts) if isinstance(part, Lookahead)), None)
        if ahead is None:
            before = self.matches(Series(parts), may_start)
            return self.single_edges(before + self.anything)
        look = parts[ahead]
        assert isinstance(look, Lookahead)
        rest, seen = (self.from_here(p, False) for p in (parts[ahead + 1 :], (look.body,)))
        rest = pynini.intersect(rest, canonical(self.inside + chain([self.end])))
        allowed = (pynini.difference if look.negated else pynini.intersect)(rest, seen)
        return self.single_edges(self.matches(Series(parts[:ahead]), may_start) + allowed)


def compile_constraint(constraint: Markedness, chart: Chart) -> pynini.Fst:
    """A deterministic acceptor of all words, each with its number of violations as its weight.

    Raises `InputError`, naming the constraint, for a regular expression whose count needs
    unbounded lookahead.
    """
    languages = _Languages(constraint, chart)
    pattern, once = constraint.pattern, constraint.matches_once
    restarts = constraint.is_regex and not once
    if once:
        matches = languages.from_here(pattern.parts if isinstance(pattern, Series) else (pattern,))
    elif restarts and not 0 < widths(pattern)[0] == widths(pattern)[1]:
        raise languages.refusal("its matches vary in length and it is tied to no word edge")
    else:
        matches = languages.single_edges(languages.matches(pattern))
    finder = canonical(languages.anything + matches)
    steps = [{arc.ilabel: arc.nextstate for arc in finder.arcs(s)} for s in finder.states()]
    found = [is_final(finder, state) for state in finder.states()]
    if not steps:
        steps, found = [dict.fromkeys(range(languages.end + 1), 0)], [False]

    def read(state: int, labels: list[int]) -> tuple[int, int]:
        count = 0
        for label in labels:
            state = steps[state][label]
            count += found[state] and not once
            state = 0 if restarts and found[state] else state
        return state, count

    visible = (constraint.tier or Segments()).members(chart).tolist()
    first, opening = read(0, [languages.start])
    fst = pynini.Fst()
    fst.add_states(len(steps) + 1)  # The last is the start, where no space comes first.
    for number, state in enumerate([*range(len(steps)), first]):
        space = [languages.space] if constraint.is_regex and number < len(steps) else []
        for label in range(1, len(chart) + 1):
            target, count = read(state, [*space, label]) if visible[label] else (state, 0)
            fst.add_arc(number, pynini.Arc(label, label, count, target))
        closing = found[steps[state][languages.end]] and (once or not found[state])
        fst.set_final(number, opening + closing)
    encoder = pynini.EncodeMapper(fst.arc_type(), encode_weights=True)
    fst.set_start(len(steps)).connect().encode(encoder).arcsort().minimize().decode(encoder)
    return chart.alphabet.attach(fst.arcsort())
