import random

import pytest

from phonolearn.fst.errors import InputError
from phonolearn.grammars import stress
from phonolearn.learners.stress.corpus import read_corpus
from phonolearn.learners.stress.samples import read_entries


@pytest.fixture
def saved(tmp_path):
    def save(text):
        (tmp_path / "words.txt").write_text(text, "utf-8")
        return tmp_path / "words.txt"

    return save


@pytest.mark.parametrize(
    "text",
    [
        "ˈkata\ntaˈmari\n",
        "Word\nˈkata\ntaˈmari\n",
        "ˈkata\t'dog'\ntaˈmari\t'small cat'\n",
        "kata\tˈkata\ntamari\ttaˈmari\n",
        "Field notes\nword,gloss,IPA\nkata,dog,ˈkata\ntamari,cat,taˈmari\n",
        "word;surface\nkata;ˈkata\ntamari;taˈmari\n",
        "id\tform\n1\tˈkata\n2\ttaˈmari\n",
    ],
)
def test_the_column_of_words_is_found(saved, text):
    entries = read_entries(saved(text))
    assert (entries.texts, entries.frequencies) == (["ˈkata", "taˈmari"], None)


@pytest.mark.parametrize(
    "source",
    [
        "H' L\t12\nL H'\t0,5\nL'\n",
        "12,H' L\n0.5,L H'\n1,L'\n",
        "page\tCount\tword\n7\t12\tH' L\n7\t.5\tL H'\n9\tNA\tL'\n",
        {"H' L": 12, "L H'": 0.5, "L'": 1},
        [("H' L", 12), ("L H'", 0.5), ("L'", 1)],
    ],
)
def test_frequencies(saved, source):
    entries = read_entries(saved(source) if isinstance(source, str) else source)
    assert (entries.texts, entries.frequencies.tolist()) == (["H' L", "L H'", "L'"], [12, 0.5, 1])


def test_row_numbers_are_not_frequencies(saved):
    assert read_entries(saved("1\tL'\n2\tH'\n3\tH' L\n")).frequencies is None


def test_digit_words_beside_their_frequencies(saved):
    entries = read_entries(saved("2 0\t10\n2\t20\n0 2 0\t2\n"))
    assert (entries.texts, entries.frequencies.tolist()) == (["2 0", "2", "0 2 0"], [10, 20, 2])


@pytest.mark.parametrize(
    "words",
    [
        [("H'", "L"), ("L", "H'")],
        [("2", "0"), ("0", "2", "0")],
        [("ˈa",), ("t", "ˈa"), ("t", "ˈaː", "k", "a")],
    ],
)
def test_a_row_of_syllables_or_segments_is_one_word(words):
    assert read_entries(words).texts == list(map(" ".join, words))


@pytest.mark.parametrize(
    "text",
    [
        "a AH0\na(2) EY1\nwug W AH1 G # made up, of course\nwugga W AH1 G AH0\n",
        ";;; an older form\nA  AH0\nA(1)  EY1\nWUG  W AH1 G\nWUGGA  W AH1 G AH0\n",
        "a\tAH0\na(2)\tEY1\nwug\tW AH1 G\nwugga\tW AH1 G AH0\n",
        "a AH0\na(2) EY1\nwug W AH1 G\nwugga W AH1 G AH0 # a, b\n",
        "AH0\nEY1\nW AH1 G\nW AH1 G AH0\n",
    ],
)
def test_cmudict(saved, text):
    assert read_entries(saved(text)).texts == ["AH0", "EY1", "W AH1 G", "W AH1 G AH0"]


@pytest.mark.parametrize("text", ["ta\t/ˈta/, /ˈda/\nka\t/ˈka/\n", "/ˈta/, /ˈda/\n/ˈka/\n"])
def test_ipa_dict(saved, text):
    entries = read_entries(saved(text))
    assert (entries.texts, entries.lines.tolist()) == (["/ˈta/", "/ˈda/", "/ˈka/"], [1, 1, 2])


def test_unusable_entries_are_counted():
    corpus = read_corpus({"ˈkata": 0.25, "ta": 1, "pst": 1, "ˈkaˈta": 1, "ˈpa": 0, "ˈma": 0.5})
    assert (corpus.texts, corpus.counts.tolist()) == (["ˈkata", "ˈma"], [1, 2])
    assert corpus.set_aside == {"frequency 0": 1, "no main stress": 2, "several main stresses": 1}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "the sample is empty"),
        ("# nothing\nword\n", "the sample is empty"),
        ("wug\tw ʌ ɡ\nwugga\tw ʌ ɡ ə\n", "WikiPron"),
        ("ˈkaˈta\n", "every word has several main stresses"),
        ("L'\t1\t5\nH'\t7\t2\n", "several columns hold numbers"),
        ("L'\t1\nH'\t-2\n", "line 2: the frequency '-2' is negative"),
        ("word\tfreq\nL'\tmany\n", "line 2: the frequency 'many' is not a number"),
        ("dog\tˈkata\ncat\n", "line 2: this row has no word in column 2"),
        ("L' L\nL Q'\n", "line 2: cannot read"),
        ("ˈkata\nˈka7a\n", "line 2: the IPA chart has no segment '7'"),
    ],
)
def test_bad_lists(saved, text, message):
    with pytest.raises(InputError, match=message):
        read_corpus(saved(text))


def test_a_long_list_is_read_like_a_short_one(saved):
    words = stress.sample(stress.pattern("lhor"), 9, 4000)
    lines = ["# drawn", "word", "H́ L", *map(" ".join, words), "", "L'"]
    path = saved("\r\n".join(lines))
    assert read_entries(path, bulk=True).bulk is not None
    corpus = read_corpus(path)
    assert corpus.spellings() == ["H' L", *lines[3:-2], "L'"]
    assert corpus.lines.tolist() == [*range(3, 4004), 4005]
    with pytest.raises(InputError, match="line 4006: cannot read"):
        read_corpus(saved("\n".join([*lines, "L 'H"])))


def test_any_list_gives_a_corpus_or_an_input_error(saved):
    rng, read = random.Random(0), 0
    pieces = [*"LH'` \t\n\n,/.ˈˌaiktː012#-\u0301", "word", "freq", "AH1", "K ", "ˈta", "L'"]
    for _ in range(400):
        try:
            corpus = read_corpus(saved("".join(rng.choices(pieces, k=rng.randrange(9)))))
            read += len(corpus) == len(corpus.counts) == len(corpus.lines)
        except InputError as error:
            assert "\n" not in str(error)
    assert read > 20
