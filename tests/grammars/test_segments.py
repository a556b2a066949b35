import unicodedata

import pytest

from phonolearn.fst.errors import InputError, LimitError
from phonolearn.grammars.segments import Chart, arpabet, choose_chart, read_chart, segment
from phonolearn.grammars.tables import read_table
from support import data


def symbols(word, chart=None):
    return next(iter(segment([word], chart or Chart.ipa())))


def value(symbol, feature):
    return Chart.ipa([symbol]).column(feature)[1]


@pytest.mark.parametrize(
    "spellings",
    [
        ["w ʌ ɡ", "wʌɡ", "/wʌɡ/", "[wʌɡ]", "wʌg", "w.ʌ.ɡ"],
        ["ʧaː", "t͡ʃa:", "t͜ʃaː", "tʃ aː", "tʃaː"],
        ["ˈset", "sˈet", "'set", "’set", "ˈ s e t", "s ˈe t"],
        ["çé", unicodedata.normalize("NFD", "çé")],
        ["kaʊ", "kaʊ̯", "k aʊ"],
        ["h.e.l.o", "he.lo", "helo"],
    ],
)
def test_spellings_of_one_word(spellings):
    assert len(set(segment(spellings, Chart.ipa()).words)) == 1


def test_segments_keep_their_diacritics():
    assert symbols("kʲtʰaːsãn̩çeɪ̯") == ("kʲ", "tʰ", "aː", "s", "ã", "n̩", "ç", "eɪ̯")
    assert symbols("ˈkeˌke") == ("k", "ˈe", "k", "ˌe")
    assert symbols("kats") == ("k", "a", "t", "s")
    assert symbols("E+ sh a") == ("E+", "sh", "a")


def test_features_come_from_letter_and_diacritic():
    assert [value(s, "syllabic") for s in ("n", "n̩", "aʊ", "i̯")] == ["-", "+", "+", "-"]
    assert [value(s, "long") for s in ("a", "aː", "aɪ")] == ["-", "+", "+"]
    assert [value(s, "primary_stress") for s in ("ˈe", "ˌe")] == ["+", "-"]
    assert value("ç", "continuant") == value("ʧ", "strident") == value("ã", "nasal") == "+"


def test_a_stray_letter_has_its_bases_features_and_a_remark(caplog):
    chart = segment(["šå", "sa", "é"], Chart.ipa()).chart
    assert caplog.messages == ["not IPA, so given the features of the base letter: š å"]
    assert [name for name, _ in chart.difference(chart.find("s"), chart.find("š"))] == ["mark"]


@pytest.mark.parametrize("word", ["ˈstaˌpi", "stˈa", "s t a", "s.t.a", "ga:", "aɪs kɹim"])
def test_words_are_written_as_typed(word):
    read = segment([word, "ta", "pa"], Chart.ipa())
    assert read.styles[0].write(next(iter(read.words)), read.chart) == word


def test_a_users_chart_decides_what_is_one_symbol():
    rows = [("", "syll", "voice"), ("sh", "-", "-"), ("s", "-", "-"), ("a", "+", "+")]
    chart = read_chart([*rows, ("g", "-", "+"), ("ɡ", "-", "-"), ("aɪ̯", "+", "0")])
    assert symbols("shasaɪ", chart) == ("sh", "a", "s", "aɪ")
    assert len(set(segment(["ga", "ɡa"], chart).words)) == 2
    assert chart.symbols_in(chart.is_vowel) == ("a", "aɪ̯")


def test_unknown_symbols_are_listed_with_name_and_line():
    chart = read_chart([("", "syllabic"), ("a", "+")])
    with pytest.raises(InputError) as error:
        segment(["a", "aq", "aʃq"], chart, "words.txt", [1, 4, 7])
    assert "'q' (LATIN SMALL LETTER Q, line 4), 'ʃ' (LATIN SMALL LETTER ESH, line 7)" in str(
        error.value
    )


@pytest.mark.parametrize(
    ("word", "error"), [("taˈ", InputError), ("//", InputError), ("ta" * 200, LimitError)]
)
def test_bad_words(word, error):
    with pytest.raises(error):
        symbols(word)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([("", "voice")], "no segments"),
        ([("p", "-"), ("b", "+")], "must name each feature"),
        ([("", "voice", "Voice"), ("b", "+", "+")], "named twice"),
        ([("", "voice"), ("b", "+"), ("b", "-")], "listed twice"),
        ([("", "voice"), ("p", "-"), ("b", "+", "+")], "at most 1 values"),
    ],
)
def test_bad_charts(rows, message):
    with pytest.raises(InputError, match=message):
        read_chart(rows)


def test_mutation_is_never_vacuous_and_may_reach_unseen_segments():
    voice = (("voice", "+"),)
    chart = Chart.ipa(["k", "z", "ʧ", "tʲ", "ʔ"]).closed_under([voice])
    results = map(chart.alphabet.symbol, chart.mutation(voice)[1:6])
    assert list(results) == ["ɡ", "<eps>", "d͡ʒ", "dʲ", "<eps>"]


def test_spelling_has_no_ipa_equivalences():
    assert symbols("g'ö a.ɡ", Chart.spelling()) == ("g", "'", "ö", "␣", "a", ".", "ɡ")


def test_arpabet_is_recognised():
    assert choose_chart(None, ["W AH1 G"]) is arpabet()
    assert choose_chart(None, ["w A g"]).kind == "ipa"
    assert symbols("WAH1G", arpabet()) == ("W", "AH1", "G")


def test_built_in_features_agree_with_the_originals_chart():
    theirs = read_chart(data("simulations/default_feature_file.txt"))
    ours = Chart.ipa(theirs.alphabet)
    assert set(theirs.features) <= set(ours.features)
    for feature in ("syllabic", "sonorant", "voice", "nasal", "long", "round"):
        differing = [
            s
            for s in theirs.alphabet
            if theirs.column(feature)[theirs.find(s)] != ours.column(feature)[ours.find(s)]
        ]
        assert len(differing) <= 4, (feature, differing)


def test_other_programs_charts():
    assert len(read_chart(data("formats/ucla-features-aymara.txt"))) == 39
    chart = read_chart(data("formats/mgl-english.fea"), "macintosh")
    assert {"a", "i"} <= set(chart.symbols_in(chart.is_vowel))
    assert chart.column("voice")[chart.find("b")] == "+"


def test_spaced_and_unspaced_lexicons_mostly_agree():
    words = [row.cells[0] for row in read_table(data("lexicons/english_verbs.tsv")).rows]
    read = list(segment(words + [w.replace(" ", "") for w in words], Chart.ipa()).words)
    assert sum(a == b for a, b in zip(read, read[len(words) :], strict=False)) > 0.9 * len(words)


def test_spaced_words_show_how_to_cut_the_others():
    words = ["t ai", "l o ts", "lots", "mai", "ai", "tak", "pa"]
    cut = ["t ai", "l o ts", "l o ts", "m ai", "ai", "t a k", "p a"]
    assert list(map(" ".join, segment(words, Chart.ipa()))) == cut


def test_a_segment_seen_only_under_stress_is_known():
    assert symbols("ˈmai", segment(["t ˈai"], Chart.ipa()).chart) == ("m", "ˈai")


def test_a_lone_phrase_is_not_two_segments():
    assert symbols("aɪs kɹim") == ("aɪ", "s", "␣", "k", "ɹ", "i", "m")
