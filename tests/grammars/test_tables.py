import random
import zipfile

import pytest

from phonolearn.fst.errors import InputError
from phonolearn.grammars.numerals import parse_number
from phonolearn.grammars.tables import read_long_list, read_table
from support import data

COLUMNS = {"base": ("stem",), "derivative": (), "weight": ()}
ROWS = [["wʌɡ", "wʌɡz", "2"], ["nan", "NA", ""], ["=k ɪ s", "-null", "3"]]
CLEAN = "wʌɡ\twʌɡz\t2\nnan\tNA\n=k ɪ s\t-null\t3\n"


@pytest.fixture
def saved(tmp_path):
    def save(content, name="table.txt"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


def selected(path, **options):
    return [row.cells for row in read_table(path, **options).select(COLUMNS, 2).rows]


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.rstrip(),
        CLEAN.replace("\t", ","),
        CLEAN.replace("\t", ";"),
        CLEAN.replace("\t", " , "),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "\t\t\n\n\t\n"),
        CLEAN.replace("k ɪ s", "k  ɪ\xa0s\u200b "),
        CLEAN.replace("2\n", "2\ta note, or two\n"),
        CLEAN.replace("2\n", '2\t"a note\non ""two"" lines"\n'),
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        "# from, my; notes\n" + CLEAN,
        "Base\tDERIVATIVE\tWeight\n" + CLEAN,
        "My plurals\n\nstem\tderivative\tweight\n" + CLEAN,
        'weight,gloss,derivative,base\n2,"a, b",wʌɡz,"wʌɡ"\n,,NA,nan\n3,,-null,=k ɪ s\n',
    ],
)
def test_a_table_as_people_save_it(saved, content):
    assert selected(saved(content)) == ROWS


def test_rows_from_python():
    assert selected([("wʌɡ", "wʌɡz", 2.0), ("nan", "NA", None), ("=k ɪ s", "-null", 3)]) == ROWS


def test_a_title_is_remarked_on(saved, caplog):
    selected(saved("My plurals\nbase\tderivative\na\tb\n"))
    assert "line 1: taken as a title: My plurals" in caplog.text


def test_decimal_commas_stay_in_their_cells(saved):
    assert selected(saved("a;b;0,5\nc;d;1,5\n"))[1] == ["c", "d", "1,5"]


def test_a_stray_tab_does_not_undo_a_csv_file(saved):
    assert selected(saved("a,b\nc\td,e\nf,g\n", "t.csv"))[1] == ["c d", "e", ""]
    assert selected(saved("a\tb,c\nd\te,f\n", "t.csv"))[1] == ["d", "e,f", ""]


def test_quotation_marks_inside_words_are_kept(saved):
    table = read_table(saved('"kata\tka"ta\n"mari\tx\na"b\t<b>\n'))
    assert [row.cells for row in table.rows] == [['"kata', 'ka"ta'], ['"mari', "x"], ['a"b', "<b>"]]


def test_lines_are_counted_past_blanks_comments_and_tall_cells(saved):
    table = read_table(saved('a,b\n\n# c\nd,"e\nf"\ng,h\n'))
    assert [row.line for row in table.rows] == [1, 4, 6]


def test_options(saved):
    path = saved("#a,b\nc,d\n")
    assert [r.cells for r in read_table(path, comments=False).rows] == [["#a", "b"], ["c", "d"]]
    assert [r.cells for r in read_table(path, tabs_only=True).rows] == [["c,d"]]


def test_another_encoding_must_be_named(saved):
    path = saved("a\tb\né\tç\n".encode("cp1252"))
    with pytest.raises(InputError, match=r"line 2: .*--encoding"):
        read_table(path)
    assert selected(path, encoding="windows-1252")[1] == ["é", "ç", ""]


def test_a_missing_cell_is_reported_by_line(saved):
    with pytest.raises(InputError, match="line 3: this row has no derivative"):
        selected(saved("a\tb\n\nc\n"))


def test_spreadsheets(tmp_path, caplog):
    def cell(value):
        if value.isdigit():
            return f'<table:table-cell office:value-type="float" office:value="{value}"/>'
        return f'<table:table-cell office:value-type="string"><text:p>{value}</text:p></table:table-cell>'  # noqa: E501

    rows = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in ROWS)
    sheets = "".join(f'<table:table table:name="{name}">{rows}</table:table>' for name in "AB")
    with zipfile.ZipFile(path := tmp_path / "t.ods", "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        book.writestr("content.xml", f"<office:spreadsheet>{sheets}</office:spreadsheet>")
    assert selected(path) == ROWS
    assert "only the first sheet, 'A'" in caplog.text


def test_a_real_xls_file():
    assert len(read_table(data("formats/ah2003_results.xls")).rows) > 50


def test_a_damaged_spreadsheet(saved):
    with pytest.raises(InputError, match="cannot read this spreadsheet"):
        read_table(saved(CLEAN, "t.xlsx"))


def test_numbers():
    assert [parse_number(text, "weight") for text in ("1,5", "−2", "1e3")] == [1.5, -2, 1000]
    for text, cause in (("1,000", "ambiguous"), ("nan", "not a number"), ("x", "not a number")):
        with pytest.raises(InputError, match=cause):
            parse_number(text, "weight")


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_a_long_list_is_split_between_table_and_blocks(saved, end):
    lines = ["# é", "word", *(f"a{' b' * (n % 9)}" for n in range(30_000))]
    table, blocks, line = read_long_list(saved(end.join(lines)), b"ab ")
    rest = b"".join(blocks).decode().split("\n")
    assert [row.cells[0] for row in table.rows] + rest == [*lines[1:], ""]
    assert line == table.rows[-1].line + 1 < 3000


@pytest.mark.parametrize(
    "content", ["a\n" * 9000 + "c\n", "a\t1\n" + "a\n" * 9000, ("a\n" * 9000).encode("utf-16")]
)
def test_any_other_long_list_is_all_in_the_table(saved, content):
    table, blocks, _ = read_long_list(path := saved(content), b"ab ")
    assert (table, list(blocks)) == (read_table(path), [])


def test_any_bytes_give_a_table_or_an_input_error(saved):
    rng, read = random.Random(0), 0
    pieces = [*(c.encode() for c in 'ab\t,;"\n\r #é\ufeff'), b"base", b"derivative", b"\xff", b"\0"]
    for _ in range(500):
        content = b"".join(rng.choices(pieces, [9] * 14 + [1, 1], k=rng.randrange(20)))
        try:
            read += all(len(cells) == 3 for cells in selected(saved(content)))
        except InputError as error:
            assert "\n" not in str(error)
    assert read > 20
