"""`Effort`: a limit on the search, counted in work so that every computer gets the same result."""

from phonolearn.learners.stress.auto.evidence import Evidence

_OVERHEAD = 30_000
"""What any step costs, however small its arrays."""
_BASE, _BASE_SYLLABLES = 32e6, 13_000
"""The allowance for samples up to this size, which is about that of 3,000 tokens."""


class Effort:
    """An allowance of work, in array cells. A cell takes some ten nanoseconds."""

    def __init__(self, cells: float) -> None:
        self._cells = cells

    @classmethod
    def granted(cls, evidence: Evidence) -> "Effort":
        """For one stage of the search. A larger sample has costlier steps, and supports more."""
        return cls(_BASE * max(1, len(evidence.words.labels) / _BASE_SYLLABLES) ** 2)

    @property
    def left(self) -> bool:
        """Whether another step may begin."""
        return self._cells > 0

    def spend(self, cells: float) -> None:
        """Counts one step of this size."""
        self._cells -= cells + _OVERHEAD
