"""OTSoft files, and how results show themselves."""

import random
import re
from xml.etree import ElementTree

import pytest

from phonolearn.fst import InputError
from phonolearn.grammars import ot
from phonolearn.grammars.ot.ranking import parse_ranking
from support import data

CLEAN = "\t\t\tMax\t*Coda\n\t\t\tM\tC\n#at\ta\t3\t1\t0\n\tat\t0\t0\t2\n-pa\t-pa\t1\t0\t0\n"


def read(tmp_path, text, name="t.txt", encoding="utf-8"):
    (tmp_path / name).write_bytes(text.encode(encoding))
    return ot.read_tableaux(tmp_path / name)


@pytest.mark.parametrize(
    ("name", "languages"), [("TinyIllustrativeFile.txt", 4), ("IlokanoHiatusResolution.txt", 12)]
)
def test_published_typologies(name, languages):
    assert len(ot.typology(ot.read_tableaux(data(f"ot/tableaux/{name}")))) == languages


def test_both_layouts_of_maxent_ot_agree():
    one, other = (
        ot.read_tableaux(data(f"ot/tableaux/sample_data_{name}"))
        for name in ("file_otsoft.txt", "frame.csv")
    )
    assert one == other
    assert one[0].candidates[1] == ("Output1-2", "Output1-2", (0, 1), 1)


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace("\n", "\t\r\n"),
        CLEAN.replace("\t0", "\t").replace("\n\tat", "\n\n \tat"),
        CLEAN.replace("\t\t\tM\tC\n", "").replace("\n\tat", "\n#at\tat"),
        "Codas\n# a comment\n" + CLEAN.replace("\t2", "\t**!").replace("\t", ";"),
        CLEAN.replace("\t\t\tMax", "Input\tOutput\tFrequency\tMax"),
    ],
)
def test_files_as_people_save_them(tmp_path, text):
    clean = read(tmp_path, CLEAN)
    assert [tableau.input for tableau in clean] == ["#at", "-pa"]
    assert read(tmp_path, text) == read(tmp_path, text, encoding="utf-16") == clean


def test_round_trip(tmp_path):
    tableaux = read(tmp_path, CLEAN.replace("\t3", "\t1234567.25"))
    ot.write_tableaux(tableaux, tmp_path / "out.txt")
    assert ot.read_tableaux(tmp_path / "out.txt") == tableaux
    assert not re.search(r"(?m)(^|\t)-", (tmp_path / "out.txt").read_text())
    with pytest.raises(InputError, match="same constraints"):
        ot.write_tableaux([tableaux[0], tableaux[1].ranked("Max")], tmp_path / "out.txt")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "must name the constraints"),
        ("a\tb\t1\t0\n", "line 1: the first row must name"),
        ("\t\t\tA\tA\n", "two constraints are named A"),
        ("\t\t\tA\t\tB\n", "has no name"),
        ("\t\t\tA\n", "no candidates"),
        ("\t\t\tA\n\tb\t1\n", "line 2: this row has no input"),
        ("\t\t\tA\na\t\t1\n", "line 2: this row has no candidate"),
        ("\t\t\tA\na\tb\t1\t1\t1\n", "line 2: this row has more counts"),
        ("\t\t\tA\na\tb\t1\tx\n", "line 2: the violation count 'x' is not a number"),
        ("\t\t\tA\na\tb\t1\t-1\n", "line 2: the violation count -1 is negative"),
        ("\t\t\tA\na\tb\t1e300\t1\n", "line 2: the frequency 1e300 is too large"),
    ],
)
def test_bad_files(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, text)


def test_any_table_gives_tableaux_or_an_input_error(trials=500):
    rng, usable = random.Random(2), 0
    cells = ["", "", "", "1", "0", "2", "a", "b", "*", "#", "# x", "1,5", "nan", "!", '"']
    for _ in range(trials):
        rows = [rng.choices(cells, k=rng.randint(0, 5)) for _ in range(rng.randint(0, 3))]
        try:
            tableaux = ot.read_tableaux([["", "", "", "A", "B"]] * rng.randint(0, 1) + rows)
        except InputError:
            continue
        usable += bool(repr(ot.typology(tableaux)))
    assert usable > 5


def test_names_with_commas():
    names = ["Align(Ft,L)", "*{a,b}", "Max"]
    assert parse_ranking("Align(Ft,L), Max ≫ *{a,b}", names) == ((names[0], "Max"), (names[1],))


def test_a_tableau_is_drawn_as_on_paper():
    tableau = ot.system("walker").ranked("LightR >> PkL").evaluate("L H H", rivals=["L'HH"])
    assert repr(tableau).splitlines() == [
        "/L H H/   LightR  PkL",
        "☞ L H' H          *",
        "  L H H'          **!",
        "  L' H H  *!",
    ]
    cells = ElementTree.fromstring(tableau._repr_html_()).findall("tr/td")
    assert [index for index, cell in enumerate(cells) if "background" in cell.get("style")] == [8]


def test_users_text_stays_text():
    name, form = '<b>"&\\N', "<script>"
    tableaux = ot.read_tableaux(
        [["", "", "", name, "B"], [form, form, 1, 0, 1], ["", "x", 0, 1, 0]]
    )
    found = tableaux[0].contenders()
    for result in (tableaux[0], found, ot.typology(tableaux), found.rankings[0]):
        page = ElementTree.fromstring(result._repr_html_())
        assert name in "".join(page.itertext())
        assert not [element for element in page.iter() if element.tag in ("b", "script")]
    assert list(found.rankings[0].graph().edges) == [(name, "B")]


def test_rows_that_all_name_their_input_may_be_shuffled():
    header = ["", "", "", "A"]
    rows = [["é", "p", 1, 0], ["y", "q", 1, 0], ["e\u0301", "r", 0, 1], ["y", "s", 0, 1]]
    found = ot.read_tableaux([header, *rows])
    assert [[row.form for row in each.candidates] for each in found] == [["p", "r"], ["q", "s"]]
    assert len(ot.read_tableaux([header, *rows[:2], rows[0]])) == 3  # The same candidate again.
