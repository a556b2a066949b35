"""The stress learner for sparse and noisy samples.

- `learn_auto`, `AutoResult`: the grammar that describes a sample in the fewest bits.
- `stress_bits`: a quick measure of how well syllable weights predict the stress.
- `diagnose`: why the published learners would fail on a sample, if they would.
"""

from phonolearn.learners.stress.auto.diagnosis import diagnose
from phonolearn.learners.stress.auto.learner import AutoResult, learn_auto
from phonolearn.learners.stress.auto.predictability import stress_bits

__all__ = ["AutoResult", "diagnose", "learn_auto", "stress_bits"]
