"""Questions about the language of an acceptor. Weights play no part.

- `minimal`: the minimal deterministic acceptor.
- `canonical`: that, numbered so that the same language gives the same machine.
- `witness`, `equivalent`: a shortest word that only one of two acceptors takes.
- `enumerate_words`: the words up to a length.
- `accepts`: which of many words an acceptor takes.

Words come shortest first, and words of one length in the order of their labels.
"""

from collections.abc import Iterator

import numpy as np
import pynini

from phonolearn.fst.alphabet import Alphabet, Word, relabel, symbols_of
from phonolearn.fst.automaton import Automaton, check_acceptor, is_final
from phonolearn.fst.building import has
from phonolearn.fst.errors import LimitError
from phonolearn.fst.strings import Bools, Strings

MAX_STATES = 50_000


def minimal(fst: pynini.Fst, max_states: int = MAX_STATES) -> pynini.Fst:
    """The minimal deterministic acceptor, with sorted arcs and its states in no stated order.

    Raises `InputError` for a transducer, and `LimitError` if determinizing passes `max_states`.
    """
    check_acceptor(fst)
    plain = pynini.arcmap(fst, map_type="rmweight")
    if plain.arc_type() != "standard":
        plain = pynini.arcmap(plain, map_type="to_std")
    plain.rmepsilon()
    if not has(plain, pynini.I_DETERMINISTIC):
        plain = pynini.determinize(plain, nstate=max_states)
        if plain.num_states() >= max_states:
            raise LimitError(f"the deterministic machine needs over {max_states:,} states")
    # On cyclic machines OpenFst keeps equivalent states apart if their arcs differ in order.
    return plain.arcsort().minimize().arcsort()


def canonical(fst: pynini.Fst) -> pynini.Fst:
    """The tail-canonical acceptor: `minimal`, with states numbered breadth first from 0."""
    plain = minimal(fst)
    result = pynini.Fst()
    order = [plain.start()] if plain.num_states() else []
    numbers = dict.fromkeys(order, 0)
    result.add_states(plain.num_states())
    for number, state in enumerate(order):
        result.set_start(0).set_final(number, plain.final(state))
        for arc in plain.arcs(state):
            if arc.nextstate not in numbers:
                numbers[arc.nextstate] = len(order)
                order.append(arc.nextstate)
            arc.nextstate = numbers[arc.nextstate]
            result.add_arc(number, arc)
    return result.set_input_symbols(fst.input_symbols()).set_output_symbols(fst.input_symbols())


def enumerate_words(fst: pynini.Fst, max_length: int) -> Iterator[Word]:
    """Yields each word of up to `max_length` symbols once."""
    fst = canonical(fst)
    names = symbols_of(fst)
    arcs = [[(names[arc.ilabel], arc.nextstate) for arc in fst.arcs(s)] for s in fst.states()]
    ending = [{state for state in fst.states() if is_final(fst, state)}]  # In exactly i steps.
    for length in range(max_length + 1):
        stack: list[tuple[Word, int]] = [((), 0)] if 0 in ending[length] else []
        while stack:
            word, state = stack.pop()
            if len(word) == length:
                yield word
            else:
                onward = ending[length - len(word) - 1]
                stack += [((*word, s), to) for s, to in reversed(arcs[state]) if to in onward]
        ending.append({s for s, out in enumerate(arcs) if any(to in ending[-1] for _, to in out)})


def witness(first: pynini.Fst, second: pynini.Fst) -> Word | None:
    """A shortest word that exactly one of the acceptors takes, or `None` if there is none.

    Labels are matched by symbol, so the two may have different symbol tables.
    """
    alphabet = Alphabet([*symbols_of(first).values(), *symbols_of(second).values()])
    one, other = (canonical(relabel(fst, alphabet)) for fst in (first, second))
    if pynini.equal(one, other):
        return None
    differing = pynini.union(pynini.difference(one, other), pynini.difference(other, one))
    return next(enumerate_words(alphabet.attach(differing), differing.num_states()))


def equivalent(first: pynini.Fst, second: pynini.Fst) -> bool:
    """Whether the acceptors take the same words."""
    return witness(first, second) is None


def accepts(fst: pynini.Fst, words: Strings, alphabet: Alphabet) -> Bools:
    """For each word, in the labels of `alphabet`, whether the acceptor takes it."""
    machine = Automaton.from_fst(canonical(fst), alphabet.extended(symbols_of(fst).values()))
    dead = machine.size
    step = np.full((dead + 1, len(machine.alphabet) + 1), dead, dtype=np.int32)
    step[machine.sources, machine.labels] = machine.targets
    states = np.zeros(len(words), dtype=np.int32)
    rows = np.arange(len(words))
    for depth in range(words.lengths.max(initial=0)):
        rows = rows[words.lengths[rows] > depth]
        states[rows] = step[states[rows], words.labels[words.starts[rows] + depth]]
    taken: Bools = np.append(machine.is_final, False)[states]
    return taken
