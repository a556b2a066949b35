"""A neighborhood learner's work, machine by machine, as in the paper's Figures 2, 3 and 5.

- `learning_steps`: the trees, the merged machines, their intersection and the result.
- `draw_steps`: those as pictures in a folder.
"""

from pathlib import Path

import pynini

from phonolearn.fst.alphabet import Alphabet
from phonolearn.fst.automaton import Automaton
from phonolearn.fst.drawing import render, to_dot
from phonolearn.fst.errors import InputError, LimitError, remark
from phonolearn.fst.files import FileName, make_folder, write_file
from phonolearn.fst.language import canonical
from phonolearn.learners.stress.neighborhood import (
    Sample,
    Width,
    learner_named,
    merge_neighborhoods,
    prefixes,
    suffixes,
)

FORMATS = ("svg", "pdf", "png", "dot")


def learning_steps(
    sample: Sample, alphabet: Alphabet, learner: str = "fbnl", neighborhood: Width = (1, 1)
) -> dict[str, Automaton | pynini.Fst]:
    """Each machine that the learner builds, in order, and then the canonical acceptor.

    Merged states keep the order of the tree's states, so the root is still 0.
    """
    learned = learner_named(learner)(sample, alphabet, neighborhood)
    steps: dict[str, Automaton | pynini.Fst] = {}
    for name, build, other in (("prefix", prefixes, "bnl"), ("suffix", suffixes, "fnl")):
        if learner != other:
            tree = steps[f"{name}-tree"] = build(sample, alphabet, neighborhood)
            steps[f"{name}-tree-merged"] = merge_neighborhoods(tree, neighborhood)
    if learner == "fbnl":
        steps["intersection"] = learned.rmepsilon()
    return steps | {"canonical": canonical(learned)}


def draw_steps(
    sample: Sample,
    alphabet: Alphabet,
    folder: FileName,
    learner: str = "fbnl",
    neighborhood: Width = (1, 1),
    extension: str = "svg",
) -> list[Path]:
    """Writes `1-prefix-tree.svg` and so on, and returns their paths.

    A machine too large to lay out is passed over, with a remark; `dot` has no such limit.
    """
    if extension not in FORMATS:
        raise InputError(f"cannot draw {extension!r}; choose from {', '.join(FORMATS)}")
    steps = learning_steps(sample, alphabet, learner, neighborhood)
    make_folder(folder)
    written = []
    for number, (name, machine) in enumerate(steps.items(), 1):
        path = Path(folder, f"{number}-{name}.{extension}")
        try:
            dot = to_dot(machine, limited=extension != "dot")
        except LimitError:
            remark(f"{path}: not drawn, as this machine is too large; give fewer words to see it")
            continue
        write_file(path, dot if extension == "dot" else render(dot, extension))
        written.append(path)
    return written
