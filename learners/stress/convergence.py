"""Whether and when the neighborhood learners find a pattern (Heinz 2007, Table 2).

- `converge`: for one pattern, the length of words that each learner needs.
- `convergence_table`: that for many patterns, as the paper prints it.
- `identifies`: whether a learner's machine has exactly the pattern's words.
"""

from collections.abc import Iterable
from typing import NamedTuple

import pynini

from phonolearn.fst.counting import up_to
from phonolearn.fst.language import minimal
from phonolearn.fst.results import ResultTable
from phonolearn.grammars.stress.catalogue import GrammarSource, expanded, pattern
from phonolearn.grammars.stress.sampling import check_length
from phonolearn.grammars.stress.syllables import SYLLABLES
from phonolearn.learners.stress.neighborhood import Width, backward, forward


class Convergence(NamedTuple):
    """For each learner, the least n at which all words of 1 to n syllables teach it the pattern.

    `None` if no n that was tried does. A learner may lose the pattern again at a greater n.
    """

    fnl: int | None
    bnl: int | None
    fbnl: int | None


def converge(
    grammar: GrammarSource, max_syllables: int = 10, neighborhood: Width = (1, 1)
) -> Convergence:
    """Runs the three learners on ever longer words, given to them as acceptors.

    >>> converge("kashmiri")
    Convergence(fnl=None, bnl=6, fbnl=6)
    """
    check_length(max_syllables)
    target = pattern(grammar).fst
    found: dict[str, int] = {}
    for length in range(1, max_syllables + 1):
        sample = up_to(target, length)
        first = forward(sample, SYLLABLES, neighborhood)
        second = backward(sample, SYLLABLES, neighborhood)
        learned = first, second, pynini.intersect(first, second)
        for learner, machine in zip(Convergence._fields, learned, strict=True):
            if learner not in found and identifies(machine, target):
                found[learner] = length
        if len(found) == len(learned):
            break
    return Convergence(*map(found.get, Convergence._fields))


def identifies(machine: pynini.Fst, target: pynini.Fst) -> bool:
    """Whether a machine has just the words of `target`, a canonical acceptor with its labels.

    A machine that overgeneralizes, as most failures do, need not be determinized.
    """
    overgeneralizes = pynini.difference(machine, target).num_states()
    return not overgeneralizes and bool(pynini.equivalent(minimal(machine), target))


def convergence_table(
    grammars: Iterable[GrammarSource],
    max_syllables: int = 10,
    neighborhood: Width = (1, 1),
    encoding: str = "utf-8",
) -> ResultTable:
    """A row for each grammar, or for each pattern of a group. `x` means not learned."""
    rows = []
    for source, grammar in [(each, pattern(each, encoding)) for each in expanded(grammars)]:
        name = repr(grammar) if source is grammar or isinstance(source, pynini.Fst) else str(source)
        rows.append((name, *(n or "x" for n in converge(grammar, max_syllables, neighborhood))))
    return ResultTable(("pattern", *Convergence._fields), rows)
