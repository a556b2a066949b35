"""The two kinds of constraint. Each prints as the text that `parse_constraint` reads back.

- `Markedness`: a pattern that words should not have.
- `Faithfulness`: a change that segments should not undergo.
"""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from phonolearn.fst.strings import Ints
from phonolearn.grammars.constraints.patterns import (
    ANY,
    END,
    START,
    Pattern,
    Segments,
    is_anchored,
    widths,
)
from phonolearn.grammars.segments import Chart


@dataclass(frozen=True, repr=False)
class Markedness:
    """One violation for each position at which a match of `pattern` ends.

    With a `tier`, the other segments are invisible. A regular expression (`is_regex`) instead sees
    the spaces between segments, and counts leftmost, longest matches that do not overlap.
    """

    text: str
    pattern: Pattern = field(compare=False)
    tier: Segments | None = field(default=None, compare=False)
    is_regex: bool = field(default=False, compare=False)

    def __repr__(self) -> str:
        return self.text

    @property
    def matches_once(self) -> bool:
        """Whether this is a regular expression that no word can match twice."""
        return self.is_regex and (
            is_anchored(self.pattern, START)
            or (is_anchored(self.pattern, END) and widths(self.pattern)[0] > 0)
        )


@dataclass(frozen=True, repr=False)
class Faithfulness:
    """Ident of a feature, Max (no deletion) or Dep (no insertion), for segments in `context`.

    The context is of the base's segment; for Dep, of the inserted one.
    """

    text: str
    kind: Literal["ident", "max", "dep"] = field(compare=False)
    feature: str = field(default="", compare=False)
    context: Segments = field(default=ANY, compare=False)

    def __repr__(self) -> str:
        return self.text

    def costs(self, chart: Chart) -> Ints:
        """The violations of rewriting one label (the row) as another; 0 is no segment."""
        members = self.context.members(chart)[:-1]
        costs = np.zeros((len(members), len(members)), dtype=np.int64)
        if self.kind == "ident":
            values = chart.column(self.feature)
            costs[:, 1:] = (values[:, None] != values[1:]) & members[:, None]
        else:
            (costs if self.kind == "max" else costs.T)[:, 0] = members
        return costs


Constraint = Markedness | Faithfulness
