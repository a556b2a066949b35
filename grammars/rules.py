"""Rules A → B / C _ D with confidences, as Albright & Hayes's learner has them.

- `Context`, `Rule`: one side of an environment; one rule, which compiles to a transducer.
- `Environment`: the rules of one change that name the same segments, in a tree.
- `Text`: words in a row, in which `Environment.walk` finds where rules apply.
- `RuleModel`: rates each derivative by the most confident rule that gives it.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from itertools import islice
from typing import NamedTuple

import numpy as np
import pynini

from phonolearn.fst.building import chain, concatenated, epsilon, mapping, one_of
from phonolearn.fst.results import ResultTable
from phonolearn.fst.strings import Bools, Floats, Ints, Strings, rank, spans
from phonolearn.fst.trees import identify
from phonolearn.grammars.maxent import sums
from phonolearn.grammars.segments import Chart, Features, Segmented, format_features, segment
from phonolearn.grammars.sublexical.wugs import Derivative, Predictions, read_wugs, wug_table
from phonolearn.grammars.tables import Source

Labels = tuple[int, ...]
Beyond = Features | str
"""What lies past a context's segments: a natural class and then anything, `EDGE`, or `ANYTHING`."""
EDGE, ANYTHING = "#", "X"
_CELLS = 1 << 20
"""How many comparisons of a rule with a place are held in memory at once."""


def members(classes: Sequence[Beyond], chart: Chart) -> Bools:
    """A row for each class, of the labels that it matches. Label 0 is the word's edge."""
    having = cache(lambda value: chart.members((value,)))
    table = np.ones((len(classes), len(chart) + 1), dtype=bool)
    for row, beyond in zip(table, classes, strict=True):
        if beyond == EDGE:
            row[1:] = False
        elif not isinstance(beyond, str):
            row[0] = False
            for value in beyond:
                row &= having(value)
    return table


def _name(beyond: Beyond, chart: Chart) -> str:
    """A class by enough of its features to pick it out, taking first those that exclude most."""
    if isinstance(beyond, str):
        return beyond
    values = sorted(beyond, key=lambda value: value[1] == "0")
    excluded, named = ~members([(value,) for value in values], chart)[:, 1:], set()
    while excluded.any():
        best = int(excluded.sum(axis=1).argmax())
        named.add(values[best])
        excluded &= ~excluded[best]
    return f"[{format_features(tuple(value for value in beyond if value in named))}]"


class Context(NamedTuple):
    """`segments` are listed from the change outwards."""

    segments: Labels
    beyond: Beyond

    def acceptor(self, chart: Chart) -> pynini.Fst:
        """What may stand on this side, read from the change outwards."""
        if self.beyond == EDGE:
            return chain(self.segments)
        labels = np.flatnonzero(members([self.beyond], chart)[0]).tolist()
        first = epsilon() if self.beyond == ANYTHING else one_of(labels)
        return chain(self.segments) + first + one_of(range(1, len(chart) + 1)).closure()


class Rule(NamedTuple):
    """Of the `scope` places in the lexicon where it could apply, it is right in `hits`."""

    source: Labels
    target: Labels
    left: Context
    right: Context
    hits: float
    scope: int
    confidence: float

    @property
    def reliability(self) -> float:
        """Hits over scope."""
        return self.hits / self.scope

    def to_fst(self, chart: Chart) -> pynini.Fst:
        """Rewrites any one place that meets the rule's description."""
        edits = [*((old, 0) for old in self.source), *((0, new) for new in self.target)]
        change = concatenated(mapping([edit]) for edit in edits)
        fst = pynini.reverse(self.left.acceptor(chart)) + change + self.right.acceptor(chart)
        return chart.alphabet.attach(fst.optimize().arcsort())


class Text:
    """The words one after another, with a 0 before and after each."""

    def __init__(self, words: Strings) -> None:
        self.starts = words.starts + np.arange(len(words)) + 1
        self.labels = np.zeros(len(words.labels) + len(words) + 1, dtype=np.int64)
        self.labels[spans(self.starts, words.lengths)] = words.labels
        self._places: dict[Labels, Ints] = {(): np.arange(1, len(self.labels))}

    def find(self, source: Labels) -> Ints:
        """Each place where these segments start."""
        if source not in self._places:
            places = self.find(source[:-1])
            found = self.labels[places + len(source) - 1] == source[-1]
            self._places[source] = places[found]
        return self._places[source]

    def words_at(self, places: Ints) -> Ints:
        """The word that each place is in."""
        return np.searchsorted(self.starts, places, "right") - 1


@dataclass(eq=False, repr=False)
class Environment:
    """The rules that name just these segments. `rules` are their numbers in the model.

    Each of `narrower` names one segment more.
    """

    source: Labels
    target: Labels
    left: Labels = ()
    right: Labels = ()
    narrower: list["Environment"] = field(default_factory=list)
    rules: range = range(0)

    def walk(self, text: Text) -> Iterator[tuple["Environment", Ints, Ints, Ints]]:
        """Each environment from here down that has rules and is met: where, and between what."""
        stack = [(self, text.find(self.source))]
        while stack:
            here, places = stack.pop()
            before = text.labels[places - (len(here.left) + 1)]
            after = text.labels[places + (len(here.source) + len(here.right))]
            if here.rules and len(places):
                yield here, places, before, after
            for child in here.narrower:
                leftwards = len(child.left) > len(here.left)
                inside = places[before == child.left[-1] if leftwards else after == child.right[-1]]
                if len(inside):
                    stack.append((child, inside))


@dataclass(frozen=True, eq=False, repr=False)
class RuleModel:
    """`changes` has the widest environment of each change, and `environments` all with rules.

    Rule i has the `classes` numbered by `beyond[i]`, to its left and its right.
    """

    chart: Chart
    changes: Sequence[Environment]
    environments: Sequence[Environment]
    classes: Sequence[Beyond]
    beyond: Ints
    hits: Floats
    scope: Ints
    confidence: Floats

    def __len__(self) -> int:
        return len(self.confidence)

    def __repr__(self) -> str:
        return f"<RuleModel: {len(self):,} rules for {len(self.changes):,} changes>"

    def _repr_html_(self) -> str:
        return self.table(20)._repr_html_()

    def rules(self, numbers: Ints | None = None) -> Iterator[Rule]:
        """The rules with these numbers; by default all, the most confident first."""
        numbers = np.argsort(-self.confidence, kind="stable") if numbers is None else numbers
        homes = np.searchsorted([e.rules.stop for e in self.environments], numbers, "right")
        for number, home in zip(numbers.tolist(), homes.tolist(), strict=True):
            here, (left, right) = self.environments[home], self.beyond[number]
            sides = Context(here.left, self.classes[left]), Context(here.right, self.classes[right])
            figures = (f[number].item() for f in (self.hits, self.scope, self.confidence))
            yield Rule(here.source, here.target, *sides, *figures)

    def describe(self, rules: Sequence[Rule]) -> list[str]:
        """Each as `∅ → d / [+voice] _ #`."""
        name, decode = cache(partial(_name, chart=self.chart)), self.chart.alphabet.decode

        def side(context: Context) -> list[str]:
            return [
                *decode(context.segments),
                *[name(context.beyond)] * (context.beyond != ANYTHING),
            ]

        return [
            " ".join([*(decode(source) or "∅"), "→", *(decode(target) or "∅"), "/"])
            + " ".join(["", *side(left)[::-1], "_", *side(right)])
            for source, target, left, right, *_ in rules
        ]

    def table(self, count: int | None = None) -> ResultTable:
        """The `count` most confident rules, or all."""
        rules = list(islice(self.rules(), count))
        rows = [
            (text, rule.hits, rule.scope, rule.reliability, rule.confidence)
            for text, rule in zip(self.describe(rules), rules, strict=True)
        ]
        return ResultTable(("rule", "hits", "scope", "reliability", "confidence"), rows)

    def _best(self, change: Environment, text: Text, matching: Bools) -> tuple[Ints, Ints]:
        """The places where the change applies, and the most confident of its rules at each."""
        size, everywhere = matching.shape[1], text.find(change.source)
        best, confidences = np.zeros(len(text.labels), dtype=int), np.full(len(text.labels), -1.0)
        for here, places, before, after in change.walk(text):
            rules = slice(here.rules.start, here.rules.stop)
            kinds, kind = rank(before * size + after, size * size)
            left, right = self.beyond[rules].T
            winners, scores = np.zeros(len(kinds), dtype=int), np.zeros(len(kinds))
            step = max(_CELLS // len(left), 1)
            for part in (slice(start, start + step) for start in range(0, len(kinds), step)):
                met = (
                    matching[:, kinds[part] // size][left] & matching[:, kinds[part] % size][right]
                )
                rated = np.where(met, self.confidence[rules, None], -1)
                winners[part], scores[part] = rated.argmax(axis=0), rated.max(axis=0)
            better = scores[kind] > confidences[places]
            best[places[better]] = winners[kind[better]] + rules.start
            confidences[places[better]] = scores[kind[better]]
        places = everywhere[confidences[everywhere] >= 0]
        return places, best[places]

    def predict(self, bases: Strings, chart: Chart) -> Predictions:
        """`derive`, for many bases that are already segmented. `operation` numbers the rule."""
        text, matching = Text(bases), members(self.classes, chart)
        found = []
        for change in self.changes:
            places, rules = self._best(change, text, matching)
            rows, width = text.words_at(places), len(change.source)
            gaps, ones = places - text.starts[rows], np.ones_like(rows)
            starts = [text.starts[rows], ones * len(text.labels), places + width]
            counts = [gaps, ones * len(change.target), bases.lengths[rows] - gaps - width]
            pieces = spans(np.column_stack(starts).ravel(), np.column_stack(counts).ravel())
            labels = np.concatenate([text.labels, change.target]).astype(np.int32)[pieces]
            found.append((rows, rules, Strings(labels, np.sum(counts, axis=0))))
        base, rule = (np.concatenate([part[i] for part in found]) for i in (0, 1))
        forms = Strings.joined([part[2] for part in found])
        order = np.lexsort((-self.confidence[rule], base))
        order = order[forms.lengths[order] > 0]
        keys = base[order] * len(forms) + identify(forms)[order]
        order = order[np.sort(np.unique(keys, return_index=True)[1])]
        base, rating = base[order], self.confidence[rule[order]]
        shares = np.maximum(rating, 1e-12)
        shares /= sums(base, shares)[base]
        return Predictions(chart, base, forms.take(order), shares, rating, rule[order], 0.0)

    def _table(self, read: Segmented) -> ResultTable:
        predictions = self.predict(read.words, read.chart)
        used, index = np.unique(predictions.operation, return_inverse=True)
        rules = list(self.rules(used))
        names = [
            f"{text} ({round(rule.hits, 1):g}/{rule.scope})"
            for text, rule in zip(self.describe(rules), rules, strict=True)
        ]
        return wug_table(read, predictions._replace(operation=index), names)

    def wug(self, words: Source, encoding: str = "utf-8") -> ResultTable:
        """Inflects a file or list of nonce words: a row for each derivative, best first.

        `rating` is the rule's confidence, and `probability` its share of the word's ratings.
        """
        return self._table(read_wugs(words, self.chart, encoding))

    def derive(self, word: str) -> list[Derivative]:
        """The word's derivatives, best first; none if no rule applies."""
        rows = self._table(segment([word], self.chart)).rows
        return [Derivative._make(row[1:]) for row in rows if row[1]]
