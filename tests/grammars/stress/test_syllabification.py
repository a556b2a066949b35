"""Transcriptions, syllables, weights, and the transducer over segments."""

import random

import numpy as np
import pynini
import pytest

from phonolearn import fst
from phonolearn.fst.building import chain, transduce
from phonolearn.fst.errors import InputError
from phonolearn.grammars import stress
from phonolearn.grammars.segments import Chart, choose_chart
from phonolearn.grammars.stress.model import StressModel
from phonolearn.grammars.stress.prosody import Prosody, syllable_strings
from phonolearn.grammars.stress.strings import written
from phonolearn.grammars.stress.syllabification import Syllabifier
from phonolearn.grammars.stress.transcriptions import transcribe
from phonolearn.grammars.stress.weight import CRITERIA, criterion

RULES = Syllabifier(onsets={"t r": True, "s t r": True, "ŋ": False})


def read(*words):
    return transcribe(words, choose_chart(None, words))


def dotted(word, rules=RULES):
    found = rules.syllabify(words := read(word))
    symbols = words.chart.alphabet.decode(words.words.labels.tolist())
    return ".".join("".join(symbols[a:b]) for a, b in zip(found.starts, found.ends, strict=True))


def weighed(word, weight):
    words = read(word)
    return written(next(iter(syllable_strings(words, RULES.syllabify(words), criterion(weight)))))


@pytest.mark.parametrize(
    "expected",
    [
        *("a.stra", "a.tra", "as.ta", "aŋ.a", "atː.a", "ptak.ta", "n̩.ta"),
        *("kai.ta", "kaʊ.a", "keɪ̯.a", "ki.a", "kaa.ta", "kaː.i.ta", "kai.u", "ki.u"),
    ],
)
def test_longest_nuclei_then_longest_onsets(expected):
    assert dotted(expected.replace(".", "")) == expected


def test_the_users_breaks_are_kept():
    assert [dotted(word) for word in ("at.ra", "ka.ita", "kaˈita")] == ["at.ra", *["ka.i.ta"] * 2]
    assert dotted("kat-ara") == "kat.-a.ra"
    assert dotted("ˈpia.natˌra", Syllabifier(onsets={"t r": True}, dotted=True)) == "pia.nat.ra"


def test_listed_nuclei():
    rules = Syllabifier({"u o": True, "u o i": True}, diphthongs=False)
    assert dotted("suoikaita", rules) == "suoi.ka.i.ta"


@pytest.mark.parametrize(
    "word",
    [
        "ˌkataˈmaːr",
        "kˌatamˈaːr",
        "/ˌka.ta'ma:r/",
        "k ˌa t a m ˈaː r",
        "kàtamáːr",
        "ˌka ta ˈmaːr",
        "ˌka-ta-ˈmaːr",
    ],
)
def test_ways_to_mark_stress(word):
    assert weighed(word, "vowel") == "L` L H'"


def test_arpabet_has_a_nucleus_for_each_vowel():
    assert weighed("K AE2 T AH0 M IY1 R", "vowel") == "L` L H'"


def test_accents_are_not_stress_in_a_tone_language():
    assert not read("kátá", "kàtà", "káta").stresses.any()


@pytest.mark.parametrize(
    ("weight", "expected"),
    [
        ("none", "L L L L L L L"),
        ("vowel", "L H L L H L L"),
        ("rhyme", "L H H H H L H"),
        ("sonorant", "L H H L H L L"),
        ("superheavy", "L H H H S L H"),
        ("three-way", "L S H H S L H"),
        ("rhyme-nofinal", "L H H H H L L"),
        ("full", "H H H H H L H"),
        ("X=V[+nasal]; H=VC#", "L L X H L L H"),
        ("H=VV|ə", "L H L L H H L"),
    ],
)
def test_weight_criteria(weight, expected):
    assert weighed("ta.taː.tan.tak.tain.tə.tak", weight) == expected


@pytest.mark.parametrize(
    ("weight", "message"),
    [
        ("rime", "did you mean 'rhyme'"),
        ("L=V", "give each of H"),
        ("H=V; H=VV", "at most once"),
        ("H=(VV", r"the weight H=\(VV: expected \)"),
        ("H=[+lnog]", "did you mean 'long'"),
    ],
)
def test_bad_criteria(weight, message):
    with pytest.raises(InputError, match=message):
        weighed("ta", weight)


def test_any_criterion_gives_weights_or_an_input_error():
    rng, read = random.Random(0), 0
    pieces = [*'VVCC|()#*?;[]"a ', "S=", "[+long]", "nofinal", " on [", "{2}"]
    for _ in range(300):
        try:
            read += bool(weighed("taːnta", "H=" + "".join(rng.choices(pieces, k=rng.randrange(5)))))
        except InputError as error:
            assert "\n" not in str(error)
    assert read > 20


SEGMENTS = ("t", "r", "s", "ŋ", "tː", "i̯", "a", "i", "ə", "aː")


def model(weight, description="12..89/12..89/1L; secondary H", rules=RULES):
    prosody = Prosody(Chart.ipa(SEGMENTS), SEGMENTS, rules, criterion(weight), "vowel")
    return StressModel(stress.pattern(description).fst, prosody=prosody)


@pytest.mark.parametrize("weight", [*list(CRITERIA)[::2], "S=V[+nasal]#; H=VVV|VCr; nofinal"])
def test_the_transducer_agrees_with_the_arrays(weight):
    rules = Syllabifier({"i a": True, "i a i": True, "ə i": False}, RULES.onsets)
    grammar, rng = model(weight, rules=rules), random.Random(0)
    machine = grammar.segment_transducer
    alphabet = fst.Alphabet(symbol for label, symbol in machine.input_symbols() if label)
    words = {" ".join(rng.choices(SEGMENTS, k=rng.randint(2, 10))): set() for _ in range(400)}
    for row in grammar.assign_table(list(words)):
        words[row["word"]] |= {row["stressed"]} - {""}
    for word, expected in words.items():
        paths = transduce(chain(alphabet.encode(word.split())), machine)
        assert [" ".join(alphabet.decode(output)) for _, output in paths] == list(expected), word
    assert np.mean(list(map(bool, words.values()))) > 0.8


def test_the_transducer_composes_with_a_users_rule():
    letters = pynini.union(*(pynini.accep(c, token_type="utf8") for c in "trsŋːi̯aəˈˌe")).closure()
    a, e, mark = (pynini.accep(c, token_type="utf8") for c in "aeˈ")
    raising = pynini.cdrewrite(pynini.cross(a, e), mark, "", letters)
    both = fst.compose(model("rhyme", "2R").segment_transducer, raising)
    assert fst.apply(model("none", "2R").segment_transducer, "tatara").column("output")
    assert [out.replace(" ", "") for out in fst.apply(both, "tatara").column("output")] == [
        "tatˈera"
    ]
