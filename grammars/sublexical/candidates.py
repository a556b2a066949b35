"""`Candidates`: the derivatives that some operations give some bases, and their violations."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from phonolearn.fst.building import transduce
from phonolearn.fst.strings import Floats, Ints, Strings, rank
from phonolearn.fst.trees import identify, prefix_tree
from phonolearn.grammars.constraints import Constraint, Evaluator, Markedness
from phonolearn.grammars.operations import Operation, Words

MAX_COMPOSED = 5000
"""Past this many bases times operations, `Candidates.derive` uses the operations' array form."""


class Candidates:
    """Candidate i is `forms[i]`, which operation `operation[i]` makes of base `base[i]`.

    They are in the order of the operations, which must share a chart (see `together`).
    """

    def __init__(
        self,
        operations: Sequence[Operation],
        bases: Strings,
        outputs: Sequence[tuple[Ints, Strings]] | None = None,
    ) -> None:
        self.operations, self.bases = operations, bases
        self.chart = operations[0].chart
        self._words = Words(bases, self.chart)
        outputs = outputs or [operation.apply(self._words) for operation in operations]
        self._rows = [rows for rows, _ in outputs]
        self.base = np.concatenate(self._rows)
        self.operation = np.repeat(np.arange(len(operations)), list(map(len, self._rows)))
        self.forms = Strings.joined([forms for _, forms in outputs])
        self.on_bases = Evaluator(bases, self.chart)
        self.on_forms = Evaluator(self.forms, self.chart)

    @classmethod
    def derive(cls, operations: Sequence[Operation], bases: Strings) -> "Candidates":
        """Composes the prefix tree of the bases with each operation's transducer."""
        if len(bases) * len(operations) > MAX_COMPOSED or any(op.copies for op in operations):
            return cls(operations, bases)
        tree = prefix_tree(bases, operations[0].chart.alphabet).to_fst()
        words = list(bases)
        outputs = []
        for operation in operations:
            derivatives = dict(transduce(tree, operation.fst))
            rows = [row for row, word in enumerate(words) if word in derivatives]
            forms = Strings.of(derivatives[words[row]] for row in rows)
            outputs.append((np.array(rows, dtype=np.int64), forms))
        return cls(operations, bases, outputs)

    def __len__(self) -> int:
        return len(self.base)

    @cached_property
    def outcome(self) -> Ints:
        """A number for each candidate, the same where operations give one base the same form."""
        forms = identify(self.forms)
        count = int(forms.max(initial=0)) + 1
        return rank(self.base * count + forms, len(self.bases) * count)[1]

    def violations(self, constraint: Constraint) -> Floats:
        """Each candidate's: markedness of its form, or faithfulness to its base."""
        if isinstance(constraint, Markedness):
            return self.on_forms.violations(constraint).astype(float)
        costs = constraint.costs(self.chart).astype(float)
        pairs = zip(self.operations, self._rows, strict=True)
        return np.concatenate([op.cost(self._words, rows, costs) for op, rows in pairs])
