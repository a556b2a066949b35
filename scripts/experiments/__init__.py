"""Experiments: a grid of data, learners, settings and seeds, run here or on a cluster."""

from phonolearn.scripts.experiments.experiment import run_experiment, sweep
from phonolearn.scripts.experiments.results import Results
from phonolearn.scripts.experiments.spec import built_in

__all__ = ["Results", "built_in", "run_experiment", "sweep"]
