"""`compile_description`: a description's acceptor, for words of all lengths.

Each step of the derivation is a transducer that changes stress marks. The words so far are
composed with it, and its output side is the next set of words.
"""

import math
from collections.abc import Iterable
from functools import reduce

import pynini

from phonolearn.fst.building import concatenated, epsilon, ignoring, mapping, one_of
from phonolearn.fst.errors import InputError, LimitError
from phonolearn.fst.language import enumerate_words, minimal
from phonolearn.grammars.stress.rules import (
    Code,
    Description,
    Filter,
    Footing,
    Lexical,
    Mark,
    Rule,
    Run,
    Search,
    Step,
    Syllables,
    Template,
)
from phonolearn.grammars.stress.syllables import PRIMARY, SECONDARY, STRESSES, SYLLABLES

MAX_STATES = 1_000
"""Of any minimal acceptor on the way. The largest attested pattern has 33."""
_DIRECTIONS = {None: "sim", "rightwards": "ltr", "leftwards": "rtl"}


def _check_size(states: int) -> None:
    if states > MAX_STATES:
        raise LimitError(f"this description needs over {MAX_STATES:,} states; count less far")


def _minimal(fst: pynini.Fst) -> pynini.Fst:
    fst = minimal(fst)
    _check_size(fst.num_states())
    return fst


def _image(words: pynini.Fst, step: pynini.Fst) -> pynini.Fst:
    return _minimal(pynini.compose(words, step.arcsort()).project("output"))


def _without(words: pynini.Fst, others: pynini.Fst) -> pynini.Fst:
    return _minimal(pynini.difference(words, _minimal(others)))


class _Compiler:
    """Builds machines over the syllables of one language."""

    def __init__(self, weights: str) -> None:
        self.syllables = frozenset(weight + mark for weight in weights for mark in STRESSES)
        self.any = self.one(self.syllables)
        self.run = self.any.star.rmepsilon()
        self.main = self.one(weight + PRIMARY for weight in weights)
        self.shapes = self.one(weights).plus

    def one(self, syllables: Iterable[str]) -> pynini.Fst:
        return one_of(sorted(SYLLABLES.encode(self.syllables.intersection(syllables))))

    def exactly(self, count: int) -> pynini.Fst:
        return concatenated([self.any] * count)

    def marking(self, syllables: Syllables, mark: str) -> pynini.Fst:
        """Gives one such syllable the mark. A main stress stays as it is."""
        return mapping(
            (SYLLABLES.label(s), SYLLABLES.label(s if PRIMARY in s else s[0] + mark))
            for s in sorted(syllables & self.syllables)
        )

    def template(self, template: Template, edge: pynini.Fst) -> pynini.Fst:
        return concatenated(edge if item == "#" else self.item(item) for item in template)

    def item(self, item: Syllables | Run) -> pynini.Fst:
        return self.one(item.syllables).star if isinstance(item, Run) else self.one(item)

    def passing(self, words: pynini.Fst, condition: Filter) -> pynini.Fst:
        first, last = (epsilon() if condition.template[i] == "#" else self.run for i in (0, -1))
        matching = first + self.template(condition.template, epsilon()) + last
        return _image(words, matching) if condition.wanted else _without(words, matching)

    def rule(self, words: pynini.Fst, rule: Rule) -> pynini.Fst:
        outcomes = pynini.Fst()
        for case in rule.cases:
            meeting = reduce(self.passing, case.conditions, words)
            for steps in case.options:
                outcomes.union(reduce(self.step, steps, meeting))
            words = _without(words, meeting) if case.conditions else pynini.Fst()
        return outcomes.union(words)

    def step(self, words: pynini.Fst, step: Step) -> pynini.Fst:
        match step:
            case Code():
                return self.code(words, step)
            case Lexical():
                return _image(words, self.run + self.marking(self.syllables, PRIMARY) + self.run)
            case Mark():
                return _image(words, self.mark(step))
            case Footing():
                return _image(words, self.footing(step))

    def code(self, words: pynini.Fst, code: Code) -> pynini.Fst:
        """Each search stresses the words that it can, and leaves the rest to the next."""
        stressed = pynini.Fst()
        farthest = () if code.stressless else (Search(-1, -1, self.syllables),)
        for search in (*code.searches, *farthest):
            stressing = self.search(search)
            stressing = stressing if code.edge == "L" else pynini.reverse(stressing)
            stressed.union(_image(words, stressing))
            words = _without(words, stressing.project("input"))
            if not words.num_states():
                break
        return stressed.union(words)

    def search(self, search: Search) -> pynini.Fst:
        """Stresses the syllable that the search finds, counting from the left."""
        start, stop = search.start, search.stop
        if start < 0:
            return pynini.reverse(self.search(Search(~start, ~stop, search.syllables)))
        found = self.marking(search.syllables, PRIMARY)
        if start == stop:
            return self.exactly(start) + found + self.run
        passed = self.one(self.syllables - search.syllables).star
        return self.exactly(start) + passed + found + self.exactly(~stop) + self.run

    def mark(self, mark: Mark) -> pynini.Fst:
        change = self.marking(mark.focus, SECONDARY if mark.stressed else "")
        left = self.template(mark.left, pynini.accep("[BOS]", token_type="byte"))
        right = self.template(mark.right, pynini.accep("[EOS]", token_type="byte"))
        # The rule's machine remembers how far each context has matched, so it may be this large.
        memories = (self.template(side, epsilon()) for side in (mark.left, mark.right[::-1]))
        _check_size(math.prod(_minimal(self.run + each).num_states() for each in memories))
        direction, mode = _DIRECTIONS[mark.direction], "obl" if mark.obligatory else "opt"
        return pynini.cdrewrite(change, left, right, self.run, direction, mode)

    def footing(self, footing: Footing) -> pynini.Fst:
        skipped = self.exactly(footing.skip) + self.parse(footing)
        stretch = skipped | (self.any.ques ** (0, footing.skip) if footing.skip else epsilon())
        stretch = stretch if footing.edge == "L" else pynini.reverse(stretch)
        if footing.side is None:
            return stretch
        rest = self.one(s for s in self.syllables if PRIMARY not in s).star
        before, after = (stretch, rest) if footing.side == "before" else (rest, stretch)
        return rest | before + self.main + after

    def parse(self, footing: Footing) -> pynini.Fst:
        """Greedy footing from the left, with each foot mirrored if it is built from the right.

        Every parse is generated, with a bracket for each kind of foot. Those go in which a
        bracket stands where an earlier kind would have fitted.
        """
        feet = []
        for foot in footing.feet:
            parts = [self.one(syllables) for syllables in foot.syllables]
            parts[foot.head] = self.marking(foot.syllables[foot.head], SECONDARY)
            feet.append(concatenated(parts if footing.edge == "L" else reversed(parts)))
        feet.append(self.any)
        brackets = range(len(SYLLABLES) + 1, len(SYLLABLES) + 1 + len(feet))
        anything = (self.any | one_of(brackets)).star
        stressings, earlier = pynini.Fst(), pynini.Fst()
        for bracket, built in zip(brackets, feet, strict=True):
            stressings.union(mapping([(bracket, 0)]) + built)
        parses = _minimal(pynini.project(stressings, "input").star)
        for bracket, built in zip(brackets, feet, strict=True):
            hasty = anything + one_of([bracket]) + ignoring(earlier, brackets) + anything
            parses = _without(parses, pynini.intersect(hasty, parses))
            earlier = _minimal(earlier | pynini.project(built, "input"))
        bracketing = (self.any | mapping((0, bracket) for bracket in brackets)).star
        return (bracketing @ parses @ stressings.star).rmepsilon()


def compile_description(description: Description) -> pynini.Fst:
    """The acceptor of the description's words, over `SYLLABLES`.

    Raises `InputError` if it has none, or if its codes leave a word without main stress and none
    of them says so with `0`.
    """
    compiler = _Compiler(description.weights)
    words = compiler.shapes
    for clause in description.clauses:
        if isinstance(clause, Filter):
            words = compiler.passing(words, clause)
        else:
            words = _minimal(compiler.rule(words, clause))
    if not words.num_states():
        raise InputError("this description allows no word; loosen its restrictions")
    if not description.stressless:
        missed = SYLLABLES.attach(_without(words, compiler.run + compiler.main + compiler.run))
        for word in enumerate_words(missed, missed.num_states()):
            raise InputError(
                f"no code gives main stress to the word {' '.join(word)}; "
                "add a case for such words, as in 3R (3+), 1L, or ban them"
            )
    return SYLLABLES.attach(words)
