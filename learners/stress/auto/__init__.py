"""The stress learner for sparse and noisy samples."""
