"""Alphabets, building blocks, errors, files and result tables."""

import os
from pathlib import Path

import pynini
import pytest
from machines import listing, relation

from phonolearn.fst import Alphabet, InputError, ResultTable, relabel
from phonolearn.fst.alphabet import symbols_of
from phonolearn.fst.building import chain, concatenated, ignoring, mapping, one_of, transduce
from phonolearn.fst.errors import located, suggestion
from phonolearn.fst.files import read_document, read_text, write_document, write_file


def test_alphabet():
    alphabet = Alphabet(["tʃ", "a", "tʃ"])
    assert alphabet.decode([2, 0, 1]) == ("a", "tʃ")
    assert alphabet.extended(["b", "a"]) == Alphabet(["tʃ", "a", "b"])
    with pytest.raises(InputError, match="'x' is not in"):
        alphabet.encode("ax")
    for symbol in ("", "<eps>"):
        with pytest.raises(InputError, match="cannot be symbols"):
            Alphabet([symbol])


def test_relabel_matches_by_symbol():
    fst = listing("a b c", ("a b", "c"))
    assert relation(relabel(fst, Alphabet("cxba"))) == relation(fst)
    assert symbols_of(fst.copy().set_output_symbols(None), "output") == {3: "c"}
    with pytest.raises(InputError, match="without symbols"):
        symbols_of(chain([1]))


def test_building_blocks():
    fst = ignoring(concatenated([one_of([1, 2]), mapping([(3, 0), (3, 4)])]), [9])
    found = set(transduce(pynini.union(chain([2, 9, 3]), chain([3])), fst))
    assert found == {((2, 9, 3), (2, 9)), ((2, 9, 3), (2, 9, 4))}


def test_errors_keep_the_innermost_place():
    with pytest.raises(InputError, match=r"^b, line 3: bad$"), located("a", 1), located("b"):
        raise InputError("bad", line=3)
    assert suggestion("q", "abcdefghijklmn").endswith("k, l, ...")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_text_as_editors_save_it(encoding, tmp_path):
    (tmp_path / "t").write_bytes("ʃ\r\né\rx\n".encode(encoding))
    assert read_text(tmp_path / "t") == "ʃ\né\nx\n"


@pytest.mark.parametrize(
    ("content", "encoding", "message"),
    [
        (b"a\n\xe9", "utf-8", "line 2: .*--encoding"),
        (b"a\0b\0", "utf-8", "not text"),
        (b"a", "klingon", "unknown encoding"),
        (None, "utf-8", "cannot read it"),
    ],
)
def test_unreadable_text(content, encoding, message, tmp_path):
    if content:
        (tmp_path / "t").write_bytes(content)
    with pytest.raises(InputError, match=message):
        read_text(tmp_path / "t", encoding)


def test_writing_keeps_links_modes_and_old_content(tmp_path, monkeypatch):
    target, link = tmp_path / "target", tmp_path / "link"
    target.write_text("old")
    target.chmod(0o600)
    link.symlink_to(target)
    write_file(link, "ʃ")
    assert (link.is_symlink(), read_text(target), target.stat().st_mode & 0o777) == (
        True,
        "ʃ",
        0o600,
    )

    def full_disk(path, content):
        path.touch()
        raise OSError(28, os.strerror(28))

    monkeypatch.setattr(Path, "write_bytes", full_disk)
    with pytest.raises(InputError, match="cannot write it"):
        write_file(target, "new")
    assert (read_text(target), len(list(tmp_path.iterdir()))) == ("ʃ", 2)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"format": ', "cut short"),
        ("[]", "not a saved toy model"),
        ('{"format": "phonolearn-toy", "version": 3}', "upgrade"),
        ('{"format": "phonolearn-toy", "version": 1}', "damaged"),
    ],
)
def test_documents(content, message, tmp_path):
    write_document(path := tmp_path / "d.json", "toy", 2, {"size": 4})
    with read_document(path, {"toy": 2}) as document:
        assert document["size"] == 4
    path.write_text(content)
    with pytest.raises(InputError, match=message), read_document(path, {"toy": 2}) as document:
        document["size"]


def test_result_tables_keep_text_as_text():
    table = ResultTable(("word", "p"), [("=1+1", -0.25), ("<n̩>", None), ('"a\tb', 1 / 3)])
    assert table.tsv() == 'word\tp\n =1+1\t-0.25\n<n̩>\t\n"""a\tb"\t0.333333\n'
    assert "&lt;n̩&gt;" in table._repr_html_()
    assert repr(ResultTable(("w", "p"), [("n̩a", 1), ("abc", 2)])) == "w    p\nn̩a   1\nabc  2"
    assert next(iter(table)) == {"word": "=1+1", "p": -0.25}


def test_a_missing_column_is_named():
    with pytest.raises(InputError, match="no column 'ward'; did you mean 'word'"):
        ResultTable(("word",), []).column("ward")


def test_a_lone_accent_is_shown_on_a_dotted_circle():
    page = ResultTable(("operation",), [("add [\u064e n\u0329 \u0650]",)])._repr_html_()
    assert "add [◌\u064e n\u0329 ◌\u0650]" in page
