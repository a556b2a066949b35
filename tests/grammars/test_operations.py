import random
from collections import Counter

import numpy as np
import pynini
import pytest

from phonolearn.fst.building import chain, transduce
from phonolearn.fst.errors import InputError, LimitError
from phonolearn.fst.strings import Strings
from phonolearn.grammars.operations import (
    Copy,
    Delete,
    Insert,
    Metathesize,
    Mutate,
    Operation,
    Overwrite,
    Replace,
    Site,
    Stretch,
    Template,
    Words,
    stretches,
    together,
)
from phonolearn.grammars.operations.sites import syllable_parts
from phonolearn.grammars.segments import Chart, segment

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
        ("add [k a] after stressed syllable", "kˈuhbil", "kˈuhkabil"),
        ("add [k a] after stressed syllable", "bˈas", "bˈaska"),
        ("add [k a] after stressed syllable", "bas", None),
        ("add [t] before final syllable", "pao", "pato"),
        ("make first segment of final syllable [+voice]", "aspa", "asba"),
        ("delete pretonic nucleus", "katˈab", "ktˈab"),
        ("shift stress to first nucleus", "rukˈa", "rˈuka"),
        ("shift stress to first nucleus", "rˈuka", None),
        ("add [a] at right edge, shift stress to posttonic nucleus", "pˈetiko", "petˈikoa"),
        ("replace first onset by [ʃ m]", "breɪk", "ʃmeɪk"),
        ("replace first onset by [ʃ m]", "æpəl", "ʃmæpəl"),
        ("delete final syllable", "pataskin", "patas"),
        ("delete final syllable", "pat", None),
        ("replace final rhyme by [ɔ t]", "θɪŋk", "θɔt"),
        ("fit consonants to [m a C1 C2 uː C3]", "katab", "maktuːb"),
        ("fit consonants to [C1 a C2 C2 a C3]", "drus", "darras"),
        ("fit consonants to [C1 u C2 i C3]", "tarʒam", None),
        ("add copy of (first segment through first nucleus) at left edge", "trabaho", "tratrabaho"),
        ("add copy of (first segment through first nucleus) at left edge", "strajk", None),
        ("add copy of (first segment) + copy of (first nucleus) at left edge", "tren", "tetren"),
        ("add [m a ɡ] + copy of (first two segments) at left edge", "sulat", "maɡsusulat"),
        (
            "add unstressed copy of (stressed syllable) before stressed syllable",
            "alˈofa",
            "alolˈofa",
        ),
        ("add copy of (first three segments) at right edge", "nute", "nutenut"),
        ("add copy of (first seven segments) at left edge", "patakama", None),
    ],
)
def test_operations_apply_as_worded(text, word, derivative):
    operation = Operation.parse(text)
    assert str(operation) == text
    assert operation(word) == derivative
    read = segment([word], operation.chart)
    [operation] = together([operation], read.chart)
    if "seven" not in text:
        outputs = [form for _, form in transduce(chain(next(iter(read.words))), operation.fst)]
        written = [read.styles[0].write(form, operation.chart) for form in outputs]
        assert written == [derivative] * bool(derivative)


@pytest.mark.parametrize(
    ("typed", "printed"),
    [
        ("add [-ɪz] after final segment", "add [ɪ z] at right edge"),
        ("“Add [in] before first segment”", "add [i n] at left edge"),
        ("insert [um] after the first onset", "add [u m] before first nucleus"),
        ("Move the stress to the last syllable", "shift stress to final nucleus"),
        ("delete the last rime", "delete final rhyme"),
        (
            "add copy of(the first vowel)+[ʔ] at left edge",
            "add copy of (first nucleus) + [ʔ] at left edge",
        ),
        ("metathesize the last 2 segments", "metathesize last two segments"),
        (
            "Delete final vowel and add [a] at the right edge",
            "add [a] at right edge, delete final nucleus",
        ),
    ],
)
def test_the_handouts_variants_are_read(typed, printed):
    assert str(Operation.parse(typed)) == printed


def random_site(rng, width):
    anchor = rng.choice(["left", "right", "nucleus", "stress"])
    if anchor in ("left", "right"):
        return Site(anchor, rng.randint(0, 2) if anchor == "left" else -width - rng.randint(0, 2))
    index = rng.randint(-2, 1) if anchor == "nucleus" else rng.choice([0, 0, 0, -2, -1, 1, 2])
    return Site(
        anchor, rng.choice([0, 0, -2, -1, 1, 2]), index, rng.choice(["", "", "start", "end"])
    )


def random_stretch(rng):
    start = random_site(rng, 1)
    parts = syllable_parts(Site("nucleus", 0, rng.randint(-2, 1))).values()
    loose = Stretch(start, random_site(rng, 1).moved(1))
    return rng.choice([*parts, loose, loose, Stretch(start, start.moved(1))])


def random_stretch_change(rng):
    new = tuple(rng.choices(SYMBOLS, k=rng.randint(0, 2)))
    pattern = []
    for number in range(1, rng.randint(2, 4)):
        pattern += rng.choice([[number], [number, "a"], ["t", number], [number, "i", number]])
    pieces = [random_stretch(rng), *[new] * bool(new)][:: rng.choice([1, -1])]
    if rng.random() < 0.2:
        pieces = [Stretch(Site("left"), Site("left", 1)), *pieces]
    stretch = next(piece for piece in pieces if isinstance(piece, Stretch))
    copy = Copy(rng.choice([*stretch, random_site(rng, 0)]), tuple(pieces), rng.random() < 0.3)
    overwrite = Overwrite(*random_stretch(rng), new)
    return rng.choice([copy, copy, overwrite, Template(Site("left"), tuple(pattern))])


def random_operation(rng):
    def change():
        kind = rng.choice([Insert, Insert, Delete, Replace, Mutate, Metathesize])
        width = {Insert: 0, Metathesize: 2, Delete: rng.randint(1, 2)}.get(kind, 1)
        site = random_site(rng, width)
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

    changes = [change() for _ in range(rng.choice([1, 1, 1, 2, 2, 3]))]
    if rng.random() < 0.45:
        changes[0] = random_stretch_change(rng)
    return Operation(changes, CHART)


def test_transducer_and_arrays_agree_on_random_words_and_operations(monkeypatch):
    monkeypatch.setattr(stretches, "MAX_COPY", 3)  # Small machines, and a bound that is often met.
    rng = random.Random(3)
    labels = range(1, len(CHART) + 1)
    words = [rng.choices(labels, k=rng.randint(1, 7)) for _ in range(40)]
    bulk = Words(Strings.of(words), CHART)
    costs = np.random.default_rng(0).integers(0, 5, (len(CHART) + 1,) * 2).astype(float)
    applied = Counter()
    for _ in range(300):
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
        applied.update({type(change): len(found) for change in operation.changes})
    assert len(applied) == 8
    assert min(applied.values()) > 30


def test_every_operation_reads_back_from_its_wording():
    rng = random.Random(4)
    for _ in range(500):
        operation = random_operation(rng)
        assert Operation.parse(str(operation), CHART) == operation


def test_odd_symbols_read_back():
    chart = Chart(["syllabic"], {symbol: ["+"] for symbol in ["]", '"', "a,", "-", "and", "C1"]})
    for segments in [*zip(chart.alphabet), chart.alphabet.symbols]:
        for change in Insert(Site("right"), segments), Template(Site("left"), (1, *segments)):
            operation = Operation([change], chart)
            assert Operation.parse(str(operation), chart) == operation


@pytest.mark.parametrize(
    "text", ["shift stress to first nucleus", "add unstressed copy of (first rhyme) at left edge"]
)
def test_stress_needs_its_feature(text):
    with pytest.raises(InputError, match="no feature `stress`"):
        Operation.parse(text, Chart.spelling("pa"))


def test_too_large_a_copying_transducer_is_refused(monkeypatch):
    monkeypatch.setattr(stretches, "MAX_ARCS", 100)
    with pytest.raises(LimitError, match="over 100 arcs"):
        Operation.parse("add copy of (first three segments) at left edge", CHART).to_fst()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("add [z] at the end", "not a gap"),
        ("delete final foot", "not a position"),
        ("make final syllable [+voice]", "not a position"),
        ("fit consonants to [C2 a C1]", "number the consonants in order"),
        ("fit consonants to [a]", "number the consonants in order"),
        ("add [a] + [i] at left edge", "need a copy"),
        (
            "add copy of (first onset) at left edge, add copy of (final coda) at right edge",
            "one copy",
        ),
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
