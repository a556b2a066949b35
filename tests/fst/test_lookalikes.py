import pynini
import pytest
from machines import listing
from pynini.lib import byte, utf8

from phonolearn.fst import Cascade, apply, compose, over
from phonolearn.fst.att import parse_att

PLURAL = listing("w ʌ ɡ z tʃ aː", ("w ʌ ɡ", "w ʌ ɡ z"), ("tʃ aː", "tʃ aː z"))


def devoicing(letter, sigma):
    return pynini.cdrewrite(pynini.cross(letter, "k"), "", "z", sigma.star)


def results(machine, *words):
    return apply(machine, words).column("output")


def test_words_are_respelled_for_a_machine_that_cannot_read_them():
    typed = "wʌg", "/wʌɡ/", "[w ʌ g]", "ʧa:", "t͡ʃaː", ["t͜ʃ", "a:"]
    assert results(PLURAL, *typed) == ["wʌɡz", "wʌɡz", "w ʌ ɡ z", "tʃaːz", "tʃaːz", "tʃ aː z"]
    assert results(pynini.cross("ʧag", "x"), "tʃaɡ") == ["x"]


def test_a_machine_that_tells_them_apart_is_believed():
    both = pynini.cross("g", "1") | pynini.cross("ɡ", "2") | pynini.cross("/g/", "3")
    assert results(both, "g", "ɡ", "/g/") == ["1", "2", "3"]
    writer = listing("a b g ɡ", ("a", "g"), ("b", "ɡ"))
    assert results(compose(writer, pynini.cross("g", "k")), "a", "b") == ["k", None]


@pytest.mark.parametrize("first", [PLURAL, Cascade({"plural": PLURAL})])
def test_symbols_are_respelled_for_the_next_machine(first, caplog):
    rule = devoicing("g", pynini.union(*"wʌgkzʧa:"))
    assert results(compose(first, rule), "wʌɡ", "tʃaː") == ["wʌkz", "ʧa:z"]
    assert not caplog.text


def test_what_a_machine_writes_is_never_respelled():
    to_ascii = (pynini.cross("ː", ":") | pynini.cross("ɡ", "g") | "a").star
    assert results(over(to_ascii, ["ɡ", "aː"]), "ɡaː") == ["ga:"]


@pytest.mark.parametrize("sigma", [byte.BYTE, utf8.VALID_UTF8_CHAR])
def test_a_machine_that_reads_anything_gets_a_remark(sigma, caplog):
    assert results(compose(PLURAL, devoicing("ɡ", sigma)), "wʌɡ") == ["wʌkz"]
    assert results(compose(PLURAL, devoicing("b", sigma)), "wʌɡ") == ["wʌɡz"]
    assert not caplog.text
    assert results(compose(PLURAL, devoicing("g", sigma)), "wʌɡ") == ["wʌɡz"]
    assert "names g (U+0067), so it takes ɡ (U+0261)" in caplog.text


def test_so_does_one_with_wildcards(caplog):
    rule = parse_att("0 0 g k\n0 0 @_IDENTITY_SYMBOL_@ @_IDENTITY_SYMBOL_@\n0")
    assert results(rule, "ag", "aɡ") == ["ak", "aɡ"]
    assert "names g" in caplog.text


def test_a_stress_mark_moves_to_its_nucleus():
    words = listing("p t a ˈa ˈA ˈn̩", *[(w, w) for w in ("p ˈA t a", "p ˈn̩ t a", "p t ˈa")])
    assert results(words, "ˈpAta", "ˈpn̩ta", "'pta") == ["pˈAta", "pˈn̩ta", "ptˈa"]
