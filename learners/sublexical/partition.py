"""Dividing a lexicon into sublexicons.

- `discover`: align, hypothesize, reduce.
- `impose`: by an analyst's operations.
- `Partition`: the result, which `to_model` makes a model without grammars.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from operator import attrgetter

import numpy as np

from phonolearn.fst.errors import InputError, located, remark
from phonolearn.fst.strings import Ints
from phonolearn.grammars.operations import Change, Delete, Operation, Replace, Words, together
from phonolearn.grammars.sublexical import Candidates, SublexicalModel, Sublexicon
from phonolearn.grammars.sublexical.sublexicon import Consumed
from phonolearn.grammars.tables import Source, read_table
from phonolearn.learners.sublexical.coverage import Coverage
from phonolearn.learners.sublexical.hypotheses import complexity, cost, hypothesize, least_pairs
from phonolearn.learners.sublexical.lexicon import Lexicon
from phonolearn.learners.sublexical.reduction import (
    Hypothesis,
    assign,
    biggest_first,
    reduce_multiply,
    reduce_singly,
)
from phonolearn.learners.sublexical.settings import Settings

_AGREEING = 10
"""How many pairs must all lose the same segment before "auto" orientation names it."""
_CREDIT = 0.9
"""Each further change must win a tenth more pairs."""
_EXAMPLES, _CONSUMED = 5, 200


@dataclass(frozen=True, eq=False, repr=False)
class Partition:
    """Pair i of the lexicon is in the sublexicon of `operations[owners[i]]`, or in none if -1."""

    lexicon: Lexicon
    operations: Sequence[Operation]
    owners: Ints
    consumed: tuple[Consumed, ...] = ()

    @cached_property
    def candidates(self) -> Candidates:
        """What each operation makes of each of the lexicon's `distinct_bases`."""
        return Candidates(self.operations, self.lexicon.distinct_bases)

    @cached_property
    def attested(self) -> Ints:
        """For each pair, the candidate that its own sublexicon gives; -1 if it is in none."""
        count = len(self.candidates.bases)
        keys = self.candidates.operation * count + self.candidates.base
        found = np.searchsorted(keys, self.owners * count + self.lexicon.base_numbers)
        return np.where(self.owners >= 0, found, -1)

    def to_model(self) -> SublexicalModel:
        """Sublexicons that compete by their weight alone."""
        sublexicons = []
        for index, operation in enumerate(self.operations):
            members = np.flatnonzero(self.owners == index)
            weight = float(self.lexicon.weights[members].sum())
            chosen = members[:: max(len(members) // _EXAMPLES, 1)][:_EXAMPLES].tolist()
            examples = tuple(self.lexicon.typed[row] for row in chosen)
            bias = float(np.log(weight or 1e-9))  # An operation may own no pair.
            sublexicons.append(Sublexicon(operation, len(members), weight, examples, bias))
        uncovered = tuple(
            self.lexicon.typed[row] for row in np.flatnonzero(self.owners < 0).tolist()
        )
        return SublexicalModel(tuple(sublexicons), uncovered=uncovered, consumed=self.consumed)


def discover(lexicon: Lexicon, settings: Settings) -> Partition:
    """Finds few operations that between them cover the lexicon."""
    hypotheses = _with_coverage(hypothesize(lexicon, settings), lexicon, settings)
    survivors = reduce_multiply(reduce_singly(hypotheses), len(lexicon), max(settings.min_size, 1))
    survivors = _productive(survivors, lexicon, settings.min_size)
    bases = Words(lexicon.bases, lexicon.chart)
    return _partition(lexicon, survivors, hypotheses, lambda h: _oriented(h, bases, settings))


def impose(lexicon: Lexicon, source: Source, settings: Settings, encoding: str) -> Partition:
    """Each pair goes to the biggest of the listed operations that covers it."""
    table = read_table(source, encoding, tabs_only=True).select({"operation": ("operations",)})
    typed = []
    for row in table.rows:
        with located(table.name, row.line):
            typed.append(Operation.parse(row.cells[0], lexicon.chart))
    if not typed:
        raise table.error("there are no operations; give one on each line")
    operations = together(dict.fromkeys(typed), lexicon.chart)
    coverage = Coverage(replace(lexicon, chart=operations[0].chart))
    hypotheses = [Hypothesis(op, coverage.covered(op), i) for i, op in enumerate(operations)]
    survivors = _productive(biggest_first(hypotheses), lexicon, settings.min_size)
    kept = [hypothesis.operation for hypothesis in survivors]
    for operation in operations:
        if operation not in kept:
            remark(f"left out, since too few pairs need it: {operation}")
    return _partition(lexicon, survivors, [h for h in hypotheses if len(h.pairs)])


def _partition(
    lexicon: Lexicon,
    survivors: Sequence[Hypothesis],
    hypotheses: Sequence[Hypothesis],
    stated: Callable[[Hypothesis], Operation] = attrgetter("operation"),
) -> Partition:
    """Each pair goes to the first survivor that covers it. The largest sublexicon comes first."""
    owners = assign(survivors, len(lexicon))
    order = np.argsort(-np.bincount(owners + 1)[1:], kind="stable")
    owners = np.append(np.argsort(order), -1)[owners]
    survivors = [survivors[index] for index in order]
    operations = together(map(stated, survivors), lexicon.chart)
    consumed = _consumed(hypotheses, survivors, owners)
    return Partition(replace(lexicon, chart=operations[0].chart), operations, owners, consumed)


def _with_coverage(
    proposals: Sequence[Sequence[Change]], lexicon: Lexicon, settings: Settings
) -> list[Hypothesis]:
    coverage = Coverage(lexicon)
    credit = _CREDIT if settings.simple_changes else 1.0
    hypotheses = []
    settled: set[bytes] = set()
    for changes in sorted(proposals, key=cost):
        possible, least = coverage.possible(changes), least_pairs(changes, settings)
        # One that can at best tie with a more natural one for a few pairs is not worth trying.
        if len(possible) >= least and (len(possible) > 2 or possible.tobytes() not in settled):
            operation = Operation(changes, lexicon.chart)
            if len(pairs := coverage.covered(operation, possible)) >= least:
                hypotheses.append(
                    Hypothesis(operation, pairs, cost(changes), credit ** complexity(changes))
                )
                settled.add(pairs.tobytes())
    return hypotheses


def _productive(hypotheses: list[Hypothesis], lexicon: Lexicon, least: int) -> list[Hypothesis]:
    """Drops, smallest first, those that are left with under `least` pairs, or with no weight."""
    hypotheses = list(hypotheses)
    while hypotheses:
        owners = assign(hypotheses, len(lexicon)) + 1
        sizes = np.bincount(owners, minlength=len(hypotheses) + 1)[1:]
        sizes[np.bincount(owners, lexicon.weights, len(hypotheses) + 1)[1:] == 0] = 0
        if sizes.min() >= max(least, 1):
            return hypotheses
        del hypotheses[int(np.argmin(sizes))]
    raise InputError(
        f"no operation covers {max(least, 1)} or more of the {len(lexicon):,} pairs; "
        "lower the productivity threshold (--min-size), or check the operations"
    )


def _oriented(hypothesis: Hypothesis, bases: Words, settings: Settings) -> Operation:
    """Names what a change removes, if many pairs agree on it: "delete final segment [k]"."""
    operation, pairs = hypothesis[:2]
    changes = []
    for change in operation.changes:
        orientation = settings.delete if isinstance(change, Delete) else settings.mutate
        if isinstance(change, Delete | Replace) and orientation == "auto":
            windows = bases.window(pairs, bases.gaps(change.site, pairs), change.width)
            if len(pairs) >= _AGREEING and (windows == windows[0]).all():
                change = replace(change, source=bases.chart.alphabet.decode(windows[0].tolist()))
        changes.append(change)
    return Operation(changes, operation.chart)


def _consumed(
    hypotheses: Sequence[Hypothesis], survivors: Sequence[Hypothesis], owners: Ints
) -> tuple[Consumed, ...]:
    """The biggest hypotheses that the survivors make needless."""
    kept = {survivor.operation for survivor in survivors}
    consumed: list[Consumed] = []
    for operation, pairs, *_ in sorted(hypotheses, key=lambda h: -len(h.pairs)):
        if operation not in kept and owners[pairs].min() >= 0 and len(consumed) < _CONSUMED:
            by = np.unique(owners[pairs]).tolist()
            alone = [index for index in by if np.isin(pairs, survivors[index].pairs).all()]
            consumed.append(Consumed(str(operation), len(pairs), tuple(alone[:1] or by)))
    return tuple(consumed)
