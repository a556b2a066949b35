"""Derivations, their operations, and the rows that they come from."""

import contextlib
import random

import pytest

from phonolearn.fst.errors import InputError, LimitError
from phonolearn.grammars.operations import Operation
from phonolearn.grammars.paradigms import has_tags, parse_tags
from phonolearn.grammars.paradigms.contexts import Template
from phonolearn.grammars.paradigms.derivation import is_derivation, operation_of, result
from phonolearn.grammars.paradigms.letters import Letters
from phonolearn.grammars.paradigms.relatives import Form, Lexicon
from phonolearn.grammars.paradigms.rows import read_entries, read_requests
from phonolearn.grammars.segments import Chart, choose_chart, segment
from phonolearn.grammars.segments.spelling import features_of, inferred_vowels
from phonolearn.grammars.tables import read_table
from support import data


def test_a_derivation_and_its_printed_operation_give_one_form_by_transducer():
    rng = random.Random(0)
    letters, [alphabet] = Letters(Chart.spelling()).read(['aą́tk#=×[",'])
    for _ in range(150):
        lemma = "".join(rng.choices(alphabet, k=rng.randint(1, 6)))
        choices = ""
        for fate in [*rng.choices("==×", k=len(lemma)), "="]:
            choices += "".join(rng.choices(alphabet, k=rng.choice([0, 0, 1, 2]))) * (fate == "=")
            choices += fate
        assert is_derivation(lemma, choices)
        printed = str(operation_of(lemma, choices, letters))
        derived = Operation.parse(printed, letters.chart)(letters.write(lemma))
        assert (derived or "") == letters.write(result(lemma, choices))


@pytest.mark.parametrize("word", ["a b.c'", "#=×→¦", "łį́į́ʼ", "먹었다", "كَتَبَ", "\U000f0001x"])
def test_any_spelling_is_written_as_it_was_read(word):
    letters, [spelled] = Letters(Chart.spelling()).read([word])
    assert letters.write(spelled) == word
    assert not set(spelled) & set("#=×→¦ ")


def test_relatives_are_the_other_cells_with_the_nearest_first():
    forms = [("GEN;PL", "=×ä=e="), ("DAT;SG", "===="), ("DAT;PL", "===x=")]
    lexicon = Lexicon(Form("bar", parse_tags("N;" + tags), made) for tags, made in forms)
    precedent = lexicon.word("bar", parse_tags("N;DAT;PL")).relatives.at(1, "")
    assert precedent == ("=×", "2", "×", "GEN;N;PL", ("DAT:=", "N:=×", "PL:×"))
    assert lexicon.word("bar", parse_tags("N;DAT;PL")).relatives.at(3, "").choices == "=e"
    assert lexicon.word("foo", ("N",)).relatives is None


@pytest.mark.parametrize(
    "text",
    [
        "go\twent\tV;PST\n",
        "go\twent\tpst; v;\textra\r\n",
        "go\tV;PST\twent\n",
        "go,went,V;PST\n",
        'go;went;"V;PST"\n',
        "Verbs\n\nLemma\tForm\tTags\ngo\twent\tV;PST\n",
        "features\tform\tlemma\nV;PST\twent\tgo\n",
        "lemma\tform\tunimorph\ngo\twent\tV;PST\n",
    ],
)
def test_rows_as_people_save_them(text, tmp_path):
    (path := tmp_path / "rows.txt").write_text(text)
    assert [entry[:3] for entry in read_entries(read_table(path))] == [("go", "went", ("PST", "V"))]
    assert [(r.lemma, r.tags) for r in read_requests(path)[1]] == [("go", ("PST", "V"))]


@pytest.mark.parametrize(
    "rows",
    [
        [("a", "b")],
        [("a", "b", 2), ("c", "d", "NA")],
        [("AH0", "AH0 Z"), ("K", "S")],
        [("base", "derivative", "gloss"), ("kat", "kats", "cat; tom")],
    ],
)
def test_pairs_are_not_taken_for_tagged_rows(rows):
    assert not has_tags(read_table(rows))


@pytest.mark.parametrize(
    ("row", "message"),
    [
        (("", "went", "V;PST"), "line 3: this row has no lemma"),
        (("go", "", "V;PST"), "line 3: this row has no form"),
        (("go", "went"), "line 3: this row has no tags"),
        (("go", "went", ";"), "line 3: there are no tags"),
    ],
)
def test_a_faulty_row_is_named(row, message):
    with pytest.raises(InputError, match=message):
        read_entries(read_table([("a", "as", "N;PL"), ("b", "bs", "N;PL"), row]))


def test_typed_words_pair_up_with_their_tags():
    requests = read_requests(["go", "V;PST", "V;PRS", "give up", "V", ("be", "was", "V;PST")])[1]
    assert [(r.lemma, r.written) for r in requests] == [
        ("go", "V;PST"),
        ("go", "V;PRS"),
        ("give up", "V"),
        ("be", "V;PST"),
    ]
    for words, message in [
        (["go"], "needs tags"),
        (["go", "V;PST", "be"], "no tags"),
        ([], "no rows"),
    ]:
        with pytest.raises(InputError, match=message):
            read_requests(words)
    with pytest.raises(LimitError, match="tags"):
        parse_tags(";".join(map(str, range(17))))


def test_any_rows_are_read_or_refused():
    rng = random.Random(0)
    cells = ["", "a", "V;PST", ";", "(", "N", "lemma", "form", "tags", "x;(y", "#", "1"]
    for _ in range(3000):
        rows = [rng.choices(cells, k=rng.randint(0, 4)) for _ in range(rng.randint(0, 4))]
        with contextlib.suppress(InputError):
            assert all(e.lemma and e.form and e.tags for e in read_entries(read_table(rows)))
        with contextlib.suppress(InputError):
            assert all(r.lemma and r.tags for r in read_requests(rows)[1])


@pytest.mark.parametrize(
    "text", ["any", "rest", "nothing any", "rest/none any", "relative_by_tag relative_by_tag any"]
)
def test_a_bad_template_is_refused(text):
    with pytest.raises(ValueError, match="is not a"):
        Template.parse(text)


def test_vowels_of_common_scripts():
    assert {features_of(letter)[0] for letter in "aÖıяёωեაआिเ\u064e\u05b8\u1161"} == {"+"}
    assert {features_of(letter)[0] for letter in "kйЙўьλकกعב\u0652 -"} == {"-"}


def test_vowels_are_inferred_for_finnish_in_an_unknown_script():
    words = [
        row.cells[1].lower() for row in read_table(data("unimorph/finnish-train-medium.tsv")).rows
    ]
    cipher = {letter: chr(0x4E00 + i) for i, letter in enumerate(sorted({*"".join(words)} - {" "}))}
    signs = [word.translate(str.maketrans(cipher)) for word in words]
    chart = segment(signs, choose_chart("spelling", signs)).chart
    vowels = {letter for letter, sign in cipher.items() if chart.is_vowel[chart.find(sign)]}
    assert set("aeiouyäö") <= vowels
    assert not vowels & set("hjklmnprstv")
    assert inferred_vowels(words) == []
