"""What the tests of machine files and bridges share."""

import shutil
import subprocess

import pynini
import pytest

from phonolearn.fst import Alphabet, apply
from phonolearn.fst.building import chain

PACKAGES = {"fst": "libfst-tools", "far": "libfst-tools", "hfs": "hfst", "thr": "thrax"}


def tool(*arguments, text=""):
    """The output of one of the OpenFst, foma or HFST programs. Skips the test if it is absent."""
    if not shutil.which(arguments[0]):
        pytest.skip(f"{arguments[0]} is absent: install {PACKAGES.get(arguments[0][:3], 'foma')}")
    line = list(map(str, arguments))
    done = subprocess.run(line, input=text, capture_output=True, encoding="utf-8", timeout=60)
    assert done.returncode == 0, done.stderr
    return done.stdout


def outputs(machine, word, **options):
    """The set of a word's outputs, without spaces between symbols."""
    found = apply(machine, [word], **options).column("output")
    return {output.replace(" ", "") for output in found if output is not None}


def listing(symbols, *pairs):
    """A machine with a table, from pairs of spaced words and perhaps a weight."""
    alphabet, paths = Alphabet(symbols.split()), []
    for upper, lower, *weight in pairs:
        path = pynini.cross(*(chain(alphabet.encode(word.split())) for word in (upper, lower)))
        paths.append(path + pynini.accep("", weight=weight[0]) if weight else path)
    return alphabet.attach(pynini.union(*paths))


def random_machine(generator, symbols, states=4, arcs=9, weighted=True):
    """A transducer with any start state, and epsilons, but none that loops on the input."""
    fst = pynini.Fst()
    fst.add_states(states)
    for _ in range(arcs):
        source, target = generator.randrange(states), generator.randrange(states)
        upper = generator.randint(int(target <= source), len(symbols))
        weight = generator.choice([0, 0.5, 1.25, -2]) if weighted else 0
        fst.add_arc(source, pynini.Arc(upper, generator.randint(0, len(symbols)), weight, target))
    for state in generator.sample(range(states), 2):
        fst.set_final(state, generator.choice([0, 0.75]) if weighted else 0)
    return Alphabet(symbols).attach(fst.set_start(generator.randrange(states)))


def relation(fst, max_length=3):
    """Each pair of words up to a length of input, with its least weight: a plain reference."""
    found, pending = {}, [(fst.start(), (), (), 0.0)] * (fst.start() >= 0)
    while pending:
        state, upper, lower, weight = pending.pop()
        total = weight + float(fst.final(state))
        if total < found.get((upper, lower), float("inf")):
            found[upper, lower] = round(total, 4)
        for arc in fst.arcs(state):
            read = upper + (fst.input_symbols().find(arc.ilabel),) * bool(arc.ilabel)
            written = lower + (fst.output_symbols().find(arc.olabel),) * bool(arc.olabel)
            if len(read) <= max_length:
                pending.append((arc.nextstate, read, written, weight + float(arc.weight)))
    return found


def rewrite_rule(kind, symbols, before, after, left="", right=""):
    """A user's `cdrewrite` rule over `byte`, `utf8`, a `symbol` table, or `any` byte."""
    table = Alphabet(sorted(symbols, reverse=True)).table()
    tokens = {"symbol": table, "any": "byte"}.get(kind, kind)

    def one_of(options):
        if options in ("", "[EOS]"):
            return pynini.accep(options)
        return pynini.union(*(pynini.accep(s, token_type=tokens) for s in options.split()))

    sigma = one_of(" ".join(symbols))
    if kind == "any":
        sigma = pynini.union(*(f"[{byte}]" for byte in range(1, 256)))
    change = pynini.cross(one_of(before), one_of(after))
    rule = pynini.cdrewrite(change, one_of(left), one_of(right), sigma.closure().optimize())
    return rule.set_input_symbols(table).set_output_symbols(table) if kind == "symbol" else rule
