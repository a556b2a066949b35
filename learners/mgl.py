"""The Minimal Generalization Learner (Albright & Hayes 2002, 2003; the handout's section 5).

- `learn_mgl`: parse each pair into a rule, generalize, and score.
- `parse`: a pair's change, and where in the base it is.
- `lower_limit`: confidence, from hits and scope.

Two rules with one change generalize to the segments that their contexts share, then the features
that the first unlike segments share, then anything. Comparing rules in pairs, over and over, is
what makes the original slow. Here words with the same context are grouped in a tree, and each
group's rules are the intersections of its members' next segments' features. The rules are the same.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from phonolearn.fst.errors import InputError, LimitError
from phonolearn.fst.strings import Floats, Ints, rank
from phonolearn.grammars.maxent import sums
from phonolearn.grammars.rules import (
    ANYTHING,
    EDGE,
    Beyond,
    Environment,
    Labels,
    RuleModel,
    Text,
    members,
)
from phonolearn.grammars.segments import Chart
from phonolearn.grammars.tables import Source
from phonolearn.learners.sublexical.lexicon import Lexicon, read_lexicon

CONFIDENCE = 0.75
MAX_RULES = 5_000_000
_Contexts = list[tuple[Labels, Labels]]
"""What stands left and right of a change in some words, from the change out to a 0 for the edge."""


def parse(base: Labels, form: Labels) -> tuple[int, Labels, Labels]:
    """A gap, and what becomes what there: a suffix, else a prefix, else the least that differs."""
    shortest = min(len(base), len(form))
    head = next((i for i in range(shortest) if base[i] != form[i]), shortest)
    tail = next((i for i in range(shortest) if base[~i] != form[~i]), shortest)
    head = 0 if head < tail == shortest else head
    tail = min(tail, shortest - head)
    return head, base[head : len(base) - tail], form[head : len(form) - tail]


def lower_limit(hits: Floats, scope: Ints, level: float) -> Floats:
    """The reliability that a rule has at least, with this confidence."""
    from scipy.special import stdtrit

    sizes, size = np.unique(scope, return_inverse=True)
    smoothed = (hits + 0.5) / (scope + 1)
    margin = stdtrit(sizes - 1, level)[size] * np.sqrt(smoothed * (1 - smoothed) / scope)
    return np.maximum(smoothed - margin, 0)


class _Generalizer:
    """Works on sets of feature values as bits, so that `&` gives what segments share.

    A segment also has a bit that says it is one, and a bit of its own; the edge has bit 0 alone.
    """

    def __init__(self, chart: Chart) -> None:
        rows = [tuple(zip(chart.features, row, strict=True)) for row in chart.rows.values()]
        self._values = sorted(set().union(*rows), key=lambda v: (chart.features.index(v[0]), v[1]))
        bits = {value: 4 << index for index, value in enumerate(self._values)}
        own = 4 << len(bits)
        self._bits = [1] + [
            sum(map(bits.__getitem__, r)) + 2 + (own << i) for i, r in enumerate(rows)
        ]
        self._width = own.bit_length() + len(rows)
        self._own = ((1 << self._width) - own) * (1 + (1 << self._width))
        self._numbers: dict[int, int] = {}
        self.environments: list[Environment] = []
        self.beyond: list[int] = []

    @property
    def classes(self) -> list[Beyond]:
        """What the numbers in `beyond` stand for."""
        return [
            tuple(value for index, value in enumerate(self._values) if bits & 4 << index)
            if bits > 1
            else (ANYTHING, EDGE)[bits]
            for bits in self._numbers
        ]

    def _add_rules(self, here: Environment, neighbors: set[tuple[int, int]]) -> None:
        """One for each set of words that, on both sides, differ in the next segment or end."""
        width, numbers, start = self._width, self._numbers, len(self.beyond) // 2
        shared: set[int] = set()
        for before, after in neighbors:
            bits = self._bits[before] << width | self._bits[after]
            shared |= {bits & other for other in shared}
            shared.add(bits)
            if start + len(shared) > MAX_RULES:
                raise LimitError(
                    f"the pairs give over {MAX_RULES:,} rules; use fewer pairs, or fewer features"
                )
        shared.discard(1 << width | 1)  # That would be one word's own rule.
        for bits in sorted(bits for bits in shared if not bits & self._own):
            self.beyond += (numbers.setdefault(s, len(numbers)) for s in divmod(bits, 1 << width))
        here.rules = range(start, len(self.beyond) // 2)
        self.environments += [here] * bool(here.rules)

    def generalize(self, change: Environment, contexts: _Contexts) -> None:
        """Gives the change its rules, and every narrower environment that two words share."""
        stack = [(change, contexts)]
        while stack:
            here, contexts = stack.pop()
            i, j = len(here.left), len(here.right)
            self._add_rules(here, {(left[i], right[j]) for left, right in contexts})
            for side, label, group in _groups(contexts, (i, j)):
                left, right = here.left + (label,) * (side == 0), here.right + (label,) * side
                here.narrower.append(Environment(here.source, here.target, left, right))
                stack.append((here.narrower[-1], group))


def _groups(contexts: _Contexts, depths: Sequence[int]) -> Iterator[tuple[int, int, _Contexts]]:
    """Words with the same next segment. The left is fixed first, so no environment comes twice."""
    for side in (1,) if depths[1] else (0, 1):
        groups: dict[int, _Contexts] = defaultdict(list)
        for context in contexts:
            groups[context[side][depths[side]]].append(context)
        yield from ((side, s, group) for s, group in groups.items() if s and len(group) > 1)


def learn_mgl(
    pairs: Source | Lexicon,
    *,
    features: Chart | Source | None = None,
    confidence: float = CONFIDENCE,
    encoding: str = "utf-8",
) -> RuleModel:
    """Every rule that two or more pairs generalize to, scored on the lexicon.

    Each base counts once, and its derivatives share that count by their weights.

    >>> model = learn_mgl([("kæt", "kæts"), ("kæp", "kæps"), ("bʊk", "bʊks"), ("dɔɡ", "dɔɡz")])
    >>> model.derive("blɪk")[0].form
    'blɪks'
    """
    if not 0.5 <= confidence < 1:
        raise InputError(f"the confidence level cannot be {confidence}; give 0.5 or more, below 1")
    lexicon = read_lexicon(pairs, features, encoding)
    lexicon = lexicon.take(np.flatnonzero(lexicon.weights)).merged()
    contexts: dict[tuple[Labels, Labels], _Contexts] = defaultdict(list)
    rows: dict[tuple[Labels, Labels], list[tuple[int, int]]] = defaultdict(list)
    for row, (base, form) in enumerate(zip(lexicon.bases, lexicon.derivatives, strict=True)):
        gap, source, target = parse(base, form)
        contexts[source, target].append(((*base[:gap][::-1], 0), (*base[gap + len(source) :], 0)))
        rows[source, target].append((row, gap))
    changes = [Environment(*change) for change, words in contexts.items() if len(words) > 1]
    if not changes:
        raise InputError("no two pairs have the same change, so there is no rule; give more pairs")
    generalizer = _Generalizer(lexicon.chart)
    for change in changes:
        generalizer.generalize(change, contexts[change.source, change.target])
    classes, beyond = generalizer.classes, np.array(generalizer.beyond).reshape(-1, 2)
    sites = [np.array(rows[change.source, change.target]) for change in changes]
    hits, scope = _count(lexicon, changes, sites, classes, beyond)
    limits = lower_limit(hits, scope, confidence)
    environments = generalizer.environments
    return RuleModel(lexicon.chart, changes, environments, classes, beyond, hits, scope, limits)


def _count(
    lexicon: Lexicon,
    changes: Sequence[Environment],
    sites: Sequence[Ints],
    classes: Sequence[Beyond],
    beyond: Ints,
) -> tuple[Floats, Ints]:
    """Each rule's hits and scope. A change's `sites` are rows of a pair and the gap in its base."""
    text, bases = Text(lexicon.distinct_bases), lexicon.base_numbers
    shares = lexicon.weights / sums(bases, lexicon.weights)[bases]
    matching, size = members(classes, lexicon.chart), len(lexicon.chart) + 1
    figures, right = np.zeros((2, len(beyond))), np.zeros(len(text.labels))
    for change, (rows, gaps) in zip(changes, map(np.transpose, sites), strict=True):
        attested = text.starts[bases[rows]] + gaps
        right[attested] = shares[rows]
        for here, places, before, after in change.walk(text):
            rules = slice(here.rules.start, here.rules.stop)
            (befores, i), (afters, j) = rank(before, size), rank(after, size)
            lefts = matching[beyond[rules, :1], befores]
            rights = matching[beyond[rules, 1:], afters]
            for figure, weights in zip(figures, (right[places], None), strict=True):
                table = np.bincount(i * len(afters) + j, weights, len(befores) * len(afters))
                figure[rules] = (lefts @ table.reshape(len(befores), -1) * rights).sum(axis=1)
        right[attested] = 0
    return figures[0], figures[1].astype(np.int64)
