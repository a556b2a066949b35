"""From data to an OT ranking, or to MaxEnt weights."""

from phonolearn.learners.ot.demotion import rank, rank_pattern, rank_tableaux
from phonolearn.learners.ot.results import Conflict, RankResult
from phonolearn.learners.ot.weights import Weights, fit, fit_tableaux

__all__ = [
    "Conflict",
    "RankResult",
    "Weights",
    "fit",
    "fit_tableaux",
    "rank",
    "rank_pattern",
    "rank_tableaux",
]
