import random

import numpy as np
import pynini
import pytest

from phonolearn.fst.building import chain
from phonolearn.fst.errors import InputError
from phonolearn.fst.strings import Strings
from phonolearn.grammars.operations import (
    Delete,
    Insert,
    Metathesize,
    Mutate,
    Operation,
    Replace,
    Site,
    Words,
)
from phonolearn.grammars.segments import Chart

SYMBOLS = ["p", "b", "t", "s", "z", "a", "ˈa", "i", "ˈi"]
CHART = Chart.ipa(SYMBOLS)


@pytest.mark.parametrize(
    ("text", "word", "derivative"),
    [
        ("no change", "ʃip", "ʃip"),
        ("add [t] at left edge, add [t] at right edge", "akli", "taklit"),
        ("add [i n] before first nucleus", "problema", "prinoblema"),
        ("add [i n] after first segment", "problema", "pinroblema"),
        ("add [a] at right edge, delete final nucleus", "asʲotr", "asʲtra"),
        ("delete final nucleus", "pst", None),
        ("delete final segment", "a", None),
        ("delete final segment [k]", "at", None),
        ("delete last two segments", "amar", "am"),
        ("metathesize last two segments", "bufo", "buof"),
        ("metathesize last two segments", "buff", None),
        ("make final segment [+voice]", "bak", "baɡ"),
        ("make final segment [+voice]", "bad", None),
        ("make final segment [+voice]", "baʔ", None),
        ("make final segment [-voice] instead of [+continuant]", "bad", None),
        ("change final segment from [f] to [v]", "lif", "liv"),
        ("change final segment to [v]", "li", None),
        ("replace stressed nucleus by [w ˈe]", "ˈkonta", "ˈkwenta".replace("ˈkw", "kˈw")),
        ("make segment before final nucleus [+voice]", "apas", "abas"),
        ("add [a] after second segment, add [i] before final segment", "pst", None),
        ("delete first nucleus, delete final nucleus", "pat", None),
    ],
)
def test_operations_apply_as_worded(text, word, derivative):
    operation = Operation.parse(text)
    assert str(operation) == text
    assert operation(word) == derivative


@pytest.mark.parametrize(
    ("typed", "printed"),
    [
        ("add [-ɪz] after final segment", "add [ɪ z] at right edge"),
        ("“Add [in] before first segment”", "add [i n] at left edge"),
        ("metathesize the last 2 segments", "metathesize last two segments"),
        (
            "Delete final vowel and add [a] at the right edge",
            "add [a] at right edge, delete final nucleus",
        ),
    ],
)
def test_the_handouts_variants_are_read(typed, printed):
    assert str(Operation.parse(typed)) == printed


def random_operation(rng):
    def change():
        anchor = rng.choice(["left", "right", "nucleus", "stress"])
        kind = rng.choice([Insert, Insert, Delete, Replace, Mutate, Metathesize])
        width = {Insert: 0, Metathesize: 2, Delete: rng.randint(1, 2)}.get(kind, 1)
        offset = {"left": rng.randint(0, 2), "right": -width - rng.randint(0, 2)}
        index = rng.randint(-2, 1) * (anchor == "nucleus")
        site = Site(anchor, offset.get(anchor, rng.randint(-2, 2)), index)
        new = tuple(rng.choices(SYMBOLS, k=rng.randint(1, 2)))
        source = tuple(rng.choices(SYMBOLS, k=width * (rng.random() < 0.2)))
        feature = (rng.choice(["voice", "continuant"]), rng.choice("+-"))
        arguments = {
            Insert: (new,),
            Delete: (width, source),
            Replace: (new, source),
            Mutate: ((feature,),),
            Metathesize: (source,),
        }
        return kind(site, *arguments[kind])

    return Operation([change() for _ in range(rng.choice([1, 1, 2, 2, 3]))], CHART)


def test_transducer_and_arrays_agree_on_random_words_and_operations():
    rng = random.Random(3)
    labels = range(1, len(CHART) + 1)
    words = [rng.choices(labels, k=rng.randint(1, 7)) for _ in range(40)]
    bulk = Words(Strings.of(words), CHART)
    costs = np.random.default_rng(0).integers(0, 5, (len(CHART) + 1,) * 2).astype(float)
    applied = 0
    for _ in range(200):
        operation = random_operation(rng)
        rows, outputs = operation.apply(bulk)
        fst, found = operation.to_fst(costs), []
        for row, word in enumerate(words):
            paths = pynini.compose(chain(word), fst).paths()
            while not paths.done():
                found.append((row, tuple(filter(None, paths.olabels())), float(paths.weight())))
                paths.next()
        expected = zip(rows.tolist(), outputs, operation.cost(bulk, rows, costs), strict=True)
        assert found == list(expected), operation
        applied += len(found)
    assert applied > 1000


def test_every_operation_reads_back_from_its_wording():
    rng = random.Random(4)
    for _ in range(500):
        operation = random_operation(rng)
        assert Operation.parse(str(operation), CHART) == operation


def test_odd_symbols_read_back():
    chart = Chart(["syllabic"], {symbol: ["+"] for symbol in ["]", '"', "a,", "-", "and"]})
    for segments in [*zip(chart.alphabet), chart.alphabet.symbols]:
        operation = Operation([Insert(Site("right"), segments)], chart)
        assert Operation.parse(str(operation), chart) == operation


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("add [z] at the end", "not a gap"),
        ("delete final syllable", "not a position"),
        ("delete umpteenth segment", "not a number"),
        ("delete 900th segment", "past the longest word"),
        ("add [] at right edge", "no segment between"),
        ("make final segment [+voise]", "did you mean 'voice'"),
        ("metathesize final segment", "write each change like"),
    ],
)
def test_mistakes_are_named(text, message):
    with pytest.raises(InputError, match=message):
        Operation.parse(text)


def test_any_text_gives_an_operation_or_our_error():
    rng = random.Random(5)
    pieces = [*" ".join(str(random_operation(rng)) for _ in range(60)).split(), '"', "[]", "0"]
    parsed = 0
    for _ in range(1500):
        words = str(random_operation(rng)).split()
        words[rng.randrange(len(words))] = rng.choice(pieces)
        try:
            Operation.parse(" ".join(words), CHART).apply(Words(Strings.of([[1, 6, 2]]), CHART))
            parsed += 1
        except InputError:
            pass
    assert 30 < parsed < 1500
