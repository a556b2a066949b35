"""Learning one model for all the cells of a UniMorph file."""

from phonolearn.learners.paradigms.learn import learn_paradigms

__all__ = ["learn_paradigms"]
