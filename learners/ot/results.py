"""What `rank` finds: a ranking, or the conflict that rules every ranking out."""

import html
from dataclasses import dataclass

from phonolearn.fst.results import ResultTable
from phonolearn.grammars.ot import Ranking, Tableau

CHECKED_LENGTH = 12
"""A ranking that cannot be compiled is compared with a pattern on words of up to this length."""


@dataclass(frozen=True, repr=False)
class Conflict:
    """Mappings that no ranking gives together, though one would without any one of them.

    `comparisons` is their comparative tableau: W where a constraint prefers the winner, and L
    where the loser. Every constraint with a W also has an L, so none can rank highest.
    """

    mappings: tuple[tuple[str, tuple[str, ...]], ...]
    cause: str
    comparisons: ResultTable

    def __str__(self) -> str:
        pairs = (f"/{word}/ → {' ~ '.join(outputs)}" for word, outputs in self.mappings)
        return f"No ranking gives {' and '.join(pairs)}: {self.cause}."

    def __repr__(self) -> str:
        return f"{self}\n{self.comparisons}" if self.comparisons.rows else str(self)

    def _repr_html_(self) -> str:
        table = self.comparisons._repr_html_() if self.comparisons.rows else ""
        return f"<p>{html.escape(str(self))}</p>{table}"


@dataclass(frozen=True, repr=False)
class RankResult:
    """True if there is a `ranking`; otherwise there is a `conflict`.

    `rankings` has one for each way to give the data hidden structure. `inputs` is how many were
    compared. For a stress pattern, `certified` says whether the total order of `ranking` was
    compiled and found to give the pattern at every length.
    """

    rankings: tuple[Ranking, ...]
    conflict: Conflict | None
    inputs: int
    certified: bool | None = None
    evidence: tuple[Tableau, ...] = ()
    """The tableaux that narrowed down the rankings, in the order in which they did."""
    checked: int = 0
    """The further inputs that the total order gives, whose requirements were not sought."""

    @property
    def ranking(self) -> Ranking | None:
        """The first of `rankings`."""
        return next(iter(self.rankings), None)

    @property
    def arguments(self) -> list[Tableau]:
        """`evidence` under the total order of `ranking`; none if there is a conflict."""
        plain = (Tableau(t.input, t.constraints, t.candidates) for t in self.evidence)
        return [tableau.ranked(str(self.ranking)) for tableau in plain] if self else []

    def __bool__(self) -> bool:
        return bool(self.rankings)

    @property
    def note(self) -> str:
        """What the ranking rests on."""
        parts = [f"From {self.inputs:,} input{'s' * (self.inputs != 1)}."]
        if self.checked:
            parts.append(f"The total order gives the other {self.checked:,} too.")
        if self.certified:
            parts.append("Compiled, the total order gives the pattern at every length.")
        elif self.certified is not None:
            parts.append(f"Not certified beyond {CHECKED_LENGTH} syllables, but right up to there.")
        if len(self.rankings) > 1:
            parts.append(f"These are the requirements of one of {len(self.rankings)} analyses.")
        return " ".join(parts)

    def summary(self) -> dict[str, object]:
        """What `--json` prints."""
        ranking, conflict = self.ranking, self.conflict
        return {
            "ranking": ranking and str(ranking),
            "strata": ranking and ranking.strata,
            "dominations": ranking and ranking.dominations,
            "requirements": ranking and ranking.requirements,
            "analyses": len(self.rankings),
            "inputs": self.inputs,
            "checked": self.checked,
            "certified": self.certified,
            "conflict": conflict and str(conflict),
            "comparisons": conflict and list(conflict.comparisons),
        }

    def __repr__(self) -> str:
        return f"{self.ranking!r}\n{self.note}" if self else repr(self.conflict)

    def _repr_html_(self) -> str:
        if self.conflict:
            return self.conflict._repr_html_()
        return f"{self.rankings[0]._repr_html_()}<p>{self.note}</p>"
