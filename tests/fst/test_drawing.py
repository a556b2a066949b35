import html
import re

import pynini
import pytest
from machines import listing, rewrite_rule

from phonolearn.fst import Alphabet, LimitError, suffix_tree, to_dot, to_svg, write_machine
from phonolearn.fst.building import chain, one_of


def texts(machine):
    return [html.unescape(text) for text in re.findall(r">([^<]*)</text>", to_svg(machine))]


@pytest.mark.parametrize(
    "symbol", ["H'", "L`", "ˈaː", "t͡ʃ", "<b>", '"', "\\N", "\\", "&amp;", "{|}"]
)
def test_symbols_are_drawn_as_they_are(symbol):
    assert symbol in texts(Alphabet([symbol]).attach(chain([1])))


def test_pairs_weights_and_hidden_characters():
    assert {"a:ε", "b:a"} <= set(texts(listing("a b", ("b a", "a"))))
    assert "1/2.5" in texts(pynini.accep("a", weight=2.5))
    assert {"ʃ", "␣", "◌̃", "\\t"} <= set(texts(pynini.accep("ʃ \u0303\t")))


def test_start_and_final_states():
    alphabet = Alphabet("ab")
    dot = to_dot(suffix_tree(alphabet.pack(["a", "ab"]), alphabet))
    assert (dot.count("triangle"), dot.count("lightgrey")) == (2, 1)


def test_long_labels_are_counted():
    assert "(40 more)" in to_dot(Alphabet(map(str, range(100))).attach(one_of(range(1, 101))))
    assert "more)" in to_dot(rewrite_rule("any", "ab", "a", "b"))


@pytest.mark.parametrize(
    ("name", "magic"), [("m.png", b"\x89PNG"), ("m.pdf", b"%PDF"), ("m.dot", b"digraph")]
)
def test_picture_formats(name, magic, tmp_path):
    write_machine(pynini.accep("wʌɡ"), tmp_path / name)
    assert (tmp_path / name).read_bytes().startswith(magic)


def test_large_machines_are_refused_but_written_as_dot(tmp_path):
    for size in (400, 5000):
        with pytest.raises(LimitError, match=f"{size + 1:,} states"):
            to_svg(pynini.accep("a" * size))
    dense = Alphabet("a").attach(chain([1] * 29))
    for source in range(30):
        for target in range(30):
            dense.add_arc(source, pynini.Arc(1, 1, 0, target))
    with pytest.raises(LimitError, match="900 arrows"):
        to_svg(dense)
    write_machine(dense, tmp_path / "m.dot")
    assert (tmp_path / "m.dot").read_text().count("->") == 900
