"""Small machines over labels, from which pynini's operators build larger ones.

- `epsilon`, `one_of`, `chain`: the empty word, any one label, a string of labels.
- `mapping`, `rewriting`: one label rewritten as another; every label rewritten as a string.
- `add_path`: an arc with a string for its output.
- `has`, `arc_count`: a machine's properties and size.
- `bare`: a machine without its symbol tables.
- `concatenated`, `ignoring`: machines in a row; a machine that lets some labels pass anywhere.
- `transduce`: a transducer's outputs for many words, in one composition.

They carry no symbol table: attach one to the finished machine with `Alphabet.attach`.
"""

from collections.abc import Iterable, Iterator, Sequence

import pynini

_ONE = pynini.Weight.one("tropical")


def chain(labels: Sequence[int]) -> pynini.Fst:
    """Accepts just this string."""
    fst = pynini.Fst()
    fst.add_states(len(labels) + 1)
    for state, label in enumerate(labels):
        fst.add_arc(state, pynini.Arc(label, label, _ONE, state + 1))
    return fst.set_start(0).set_final(len(labels))


def epsilon() -> pynini.Fst:
    """Accepts just the empty word."""
    return chain(())


def mapping(pairs: Iterable[tuple[int, int]]) -> pynini.Fst:
    """Rewrites the first label of any one pair as its second; 0 is nothing."""
    fst = pynini.Fst()
    fst.add_states(2)
    for before, after in pairs:
        fst.add_arc(0, pynini.Arc(before, after, _ONE, 1))
    return fst.set_start(0).set_final(1)


def add_path(fst: pynini.Fst, source: int, label: int, outputs: Sequence[int], target: int) -> None:
    """Adds arcs that read one label and write several, or none."""
    for output in outputs[:-1]:
        fst.add_arc(source, pynini.Arc(label, output, _ONE, between := fst.add_state()))
        source, label = between, 0
    fst.add_arc(source, pynini.Arc(label, outputs[-1] if outputs else 0, _ONE, target))


def rewriting(rules: Iterable[tuple[int, Sequence[int]]]) -> pynini.Fst:
    """Rewrites any string of these labels, each as its own string."""
    fst = epsilon()
    for label, outputs in rules:
        add_path(fst, 0, label, outputs, 0)
    return fst


def has(fst: pynini.Fst, properties: pynini.FstProperties) -> bool:
    """Whether the machine has all these properties, such as `pynini.ACCEPTOR`."""
    return bool(fst.properties(properties, True) == properties)


def bare(fst: pynini.Fst) -> pynini.Fst:
    """A copy without symbol tables."""
    return fst.copy().set_input_symbols(None).set_output_symbols(None)


def arc_count(fst: pynini.Fst) -> int:
    """The number of arcs."""
    return sum(map(fst.num_arcs, fst.states()))


def one_of(labels: Iterable[int]) -> pynini.Fst:
    """Accepts any one of the labels."""
    return mapping((label, label) for label in labels)


def concatenated(parts: Iterable[pynini.Fst]) -> pynini.Fst:
    """The machines one after another."""
    fst = epsilon()
    for part in parts:
        fst.concat(part)
    return fst


def ignoring(fst: pynini.Fst, labels: Sequence[int]) -> pynini.Fst:
    """A copy of the machine that also passes these labels, wherever they stand."""
    fst = fst.copy()
    for state in fst.states():
        for label in labels:
            fst.add_arc(state, pynini.Arc(label, label, _ONE, state))
    return fst


def transduce(
    words: pynini.Fst, transducer: pynini.Fst
) -> Iterator[tuple[tuple[int, ...], tuple[int, ...]]]:
    """The input and output labels of each path of `transducer` on a finite acceptor's words."""
    paths = pynini.compose(words, transducer).paths()
    while not paths.done():
        yield tuple(filter(None, paths.ilabels())), tuple(filter(None, paths.olabels()))
        paths.next()
