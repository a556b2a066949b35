import contextlib
import random
import struct

import pynini
import pytest
from machines import listing, outputs, random_machine, relation, tool

from phonolearn.fst import (
    Cascade,
    InputError,
    apply,
    enumerate_words,
    equivalent,
    from_networkx,
    read_grammar,
    read_machine,
    read_machines,
    to_networkx,
    write_machine,
)
from phonolearn.fst.att import format_att, parse_att
from phonolearn.fst.binary import parse_binary
from phonolearn.fst.fsa import parse_fsa
from support import data

SYMBOLS = ["a", "tʃ", "H'", "0", " ", "+Pl", "é", "55"]
PLURAL = listing("w ʌ ɡ z s", ("w ʌ ɡ", "w ʌ ɡ z", 0.5), ("w ʌ ɡ", "w ʌ ɡ s", 2))


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def saved(name, content):
    with open(name, "wb") as file:  # noqa: PTH123
        file.write(content.encode() if isinstance(content, str) else content)
    return name


@pytest.mark.parametrize("name", ["m.att", "m.fst", "m.far", "M.ATT"])
def test_round_trip(name):
    for seed in range(40):
        fst = random_machine(random.Random(seed), SYMBOLS)
        write_machine(fst, name)
        assert relation(read_machine(name)) == relation(fst)


def test_networkx_round_trip():
    for seed in range(20):
        fst = random_machine(random.Random(seed), SYMBOLS)
        graph = to_networkx(fst)
        assert (len(graph), graph.size()) == (4, 9)
        assert relation(from_networkx(graph)) == relation(fst)


def test_graph_guards():
    graph = to_networkx(PLURAL)
    with pytest.raises(InputError, match="directed"):
        from_networkx(graph.to_undirected())
    graph.add_edge(0, 1)
    with pytest.raises(InputError, match="no `input`"):
        from_networkx(graph)


@pytest.mark.parametrize("name", ["m.att", "m.fst", "m.far", "m.fsa"])
def test_empty_language_and_empty_word(name):
    write_machine(pynini.Fst(), name)
    assert outputs(read_machine(name), "") == set()
    write_machine(pynini.accep(""), name)
    assert outputs(read_machine(name), "") == {""}


@pytest.mark.parametrize("arc_type", ["log", "log64"])
def test_log_machines_keep_their_semiring(arc_type):
    fst = pynini.arcmap(PLURAL, map_type=f"to_{arc_type}")
    for name in ("m.fst", "m.far"):
        write_machine(fst, name)
        assert pynini.equal(read_machine(name), fst)


def test_impossible_arcs_are_left_out(tmp_path):
    write_machine(parse_att("0 1 a a\n0 2 b b Infinity\n1\n2"), "m.att")
    assert (tmp_path / "m.att").read_text() == "0\t1\ta\ta\n1\n"


@pytest.mark.parametrize(
    "text",
    [
        "0\t1\ta\t@0@\n1\t2\tb\tb\t0.5\n2\n",
        "\ufeff7 3 a <eps>\r\n\r\n3  9 b b .5\r\n9 0\r\n5 Infinity",
        "0\t1\ta\t@_EPSILON_SYMBOL_@\t0.000000\t\n1\t2\tb \tb\t5e-1\n2\t0.000000\n",
    ],
)
def test_att_dialects(text):
    assert relation(read_machine(saved("m.txt", text))) == {(("a", "b"), ("b",)): 0.5}


def test_att_acceptors():
    assert relation(parse_att("0 1 a\n1 2 b 2\n2")) == {(("a", "b"), ("a", "b")): 2}
    assert relation(parse_att("0 1 a 0.5\n1")) == {(("a",), ("a",)): 0.5}
    assert relation(parse_att("0 1 a 2\n1")) == {(("a",), ("2",)): 0}


def test_att_numbers(caplog):
    assert outputs(read_machine(saved("m.att", str(pynini.cross("wʌɡ", "ɡz")))), "wʌɡ") == {"ɡz"}
    assert "read as labels" in caplog.text
    assert outputs(read_machine(saved("m.att", "0 1 2 0\n1")), "2") == {"0"}
    saved("m.syms", "eps 0\nx 1\ny 2\n")
    assert outputs(read_machine("m.att"), "y") == {""}
    assert outputs(read_machine(saved("m.att", "0 1 eps x\n1")), "") == {"x"}
    saved("m.syms", "x 1\ny\n")
    with pytest.raises(InputError, match=r"m\.syms, line 2"):
        read_machine("m.att")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("m.att", "0\t1\ta\tb\n1\t2\tc", "line 2: expected an arc"),
        ("m.att", "0\t1\ta\tb\n0\n1\t2\tc\td\n", "line 3: state 2 .* cut short"),
        ("m.att", "0\t0\ta\tb\n", "no state is final"),
        ("m.att", "0\t1\ta\tb\tnan\n1\n", "line 1"),
        ("m.att", "0\t1\ta\tb\t-1e99\n1\n", "line 1"),
        ("m.att", "0\n--\n0\n0 x a b\n", "line 4"),
        ("m.att", "", "empty"),
        ("m.att", "0\n--\n0\n", "holds 2 machines"),
        ("m.foma", b"\x1f\x8b\x08", "write att"),
        ("m.fst", pynini.accep("a", weight=-1e35).write_to_string(), "damaged"),
        ("m.fst", "0 1 a b\n1\n", "not an OpenFst file"),
        ("m.hfst", b"HFST\0\4\0\0FOMA", "hfst-fst2txt"),
        ("m.fsa", "0!\n0,1,W0_0\n", "found 1 '!'"),
        ("m.fsa", "0!\n0,1,W0_0\n1,W0_0!\n1", "line 3"),
        ("m.fsa", "0!\n0,1,W0_0!\n", "cut short"),
    ],
)
def test_bad_files(name, content, message):
    with pytest.raises(InputError, match=f"{name}.*{message}"):
        read_machine(saved(name, content))


@pytest.mark.parametrize(
    ("fst", "name", "message"),
    [
        (PLURAL, "m.txt", "which format"),
        (PLURAL, "m.fsa", "unweighted acceptors"),
        (pynini.accep("a,b"), "m.fsa", "cannot hold the symbol ','"),
        (listing("@0@", ("@0@", "")), "m.att", "read as epsilon"),
        ({"a": PLURAL}, "m.fst", r"\.far"),
        ({}, "m.far", "one or more"),
    ],
)
def test_what_a_format_cannot_hold(fst, name, message, tmp_path):
    with pytest.raises(InputError, match=f"{name}: .*{message}"):
        write_machine(fst, name)
    assert not list(tmp_path.iterdir())


def test_a_users_table_is_never_replaced(tmp_path):
    saved("m.syms", "<eps> 0\n")
    with pytest.raises(InputError, match=r"replace your m\.syms"):
        write_machine(PLURAL, "m.att")
    assert (tmp_path / "m.syms").read_text() == "<eps> 0\n"


def test_archives():
    write_machine({"z": PLURAL, "a:b": pynini.accep("x")}, "m.far")
    assert list(read_machines("m.far")) == ["a:b", "z"]
    assert outputs(read_machine("m.far:a:b"), "x") == {"x"}
    with pytest.raises(InputError, match="no machine 'zz'; did you mean 'z'"):
        read_machine("m.far:zz")
    write_machine(Cascade({"z": PLURAL, "a": pynini.invert(PLURAL)}), "m.far")
    assert list(read_grammar("m.far").stages) == ["z", "a"]
    assert outputs(read_grammar("m.far"), "wʌɡ") == {"wʌɡ"}
    with pytest.raises(InputError, match=r"a cascade.*m\.far:stage-0001-z"):
        read_machine("m.far")


def test_heinz_files():
    for path in sorted(data("stress/typology").glob("*.fsa")):
        write_machine(fst := read_machine(path), "m.fsa")
        assert equivalent(read_machine("m.fsa"), fst)
    komi = read_machine(data("stress/typology/komi.fsa"))
    assert list(enumerate_words(komi, 1)) == [("W0_2",), ("W1_2",)]


def test_heinz_format_with_several_starts():
    fst = parse_fsa("a, b!\r\na,c,w0.s2\r\nb, c, w1.s2\r\n!c")
    assert list(enumerate_words(fst, 3)) == [("w0.s2",), ("w1.s2",)]


def damaged(generator, content):
    changed = bytearray(content)
    for _ in range(generator.randint(1, 3)):
        at = generator.randrange(len(changed))
        size = generator.choice([1, 1, 4, 8])
        extreme = struct.pack("<q", generator.choice([-1, -2, 0, 7, 2**31 - 1, 2**40]))[:size]
        changed[at : at + generator.choice([size, size, size, 0])] = generator.choice(
            [extreme, generator.randbytes(size), bytes(generator.choices(b"\t\n !,-0e@", k=size))]
        )
    return bytes(changed)


def binaries(tmp_path):
    for name in ("m.fst", "m.far"):
        write_machine(PLURAL, name)
        yield (tmp_path / name).read_bytes()
    yield pynini.cross("wʌɡ", "ɡz").closure().write_to_string()


def test_every_truncated_binary_is_refused(tmp_path):
    for content in binaries(tmp_path):
        for size in range(4, len(content)):
            with pytest.raises(InputError, match="damaged or cut short"):
                parse_binary(content[:size])


def test_any_file_gives_a_machine_or_our_error(tmp_path, capfd):
    write_machine(PLURAL, "m.att")
    write_machine(pynini.accep("wʌɡ").closure(), "m.fsa")
    files = [(name, (tmp_path / name).read_bytes()) for name in ("m.att", "m.fsa")]
    files += [("m.fst", content) for content in binaries(tmp_path)]
    generator, read = random.Random(0), 0
    for number in range(1500):
        name, content = generator.choice(files)
        with contextlib.suppress(InputError):
            fst = read_machine(saved(f"{number}{name}", damaged(generator, content)))
            assert fst.start() < 0 or fst.verify()
            apply(fst, "wʌɡ")
            format_att(fst)
            read += 1
    assert 50 < read < 1000
    assert capfd.readouterr().err == ""


@pytest.mark.parametrize("options", [[], ["--fst_align"]])
@pytest.mark.parametrize("arc_type", ["std", "log64"])
def test_const_machines(options, arc_type):
    fst = pynini.arcmap(PLURAL, map_type="to_log64") if arc_type == "log64" else PLURAL
    write_machine(fst, "m.fst")
    tool("fstconvert", "--fst_type=const", *options, "m.fst", "c.fst")
    assert pynini.equal(read_machine("c.fst"), fst)


def test_other_layouts_are_refused_by_name():
    write_machine(pynini.accep("ab"), "m.fst")
    tool("fstconvert", "--fst_type=compact_string", "m.fst", "c.fst")
    with pytest.raises(InputError, match="compact_string"):
        read_machine("c.fst")
