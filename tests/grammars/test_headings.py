"""Tables of words as people keep them: each gives the clean file's words, or names its fault."""

import random

import pytest

from phonolearn.fst.errors import InputError
from phonolearn.grammars.constraints import read_constraints
from phonolearn.grammars.numerals import parse_column
from phonolearn.grammars.paradigms import rows
from phonolearn.grammars.segments import Chart
from phonolearn.grammars.sublexical.wugs import read_wugs
from phonolearn.grammars.tables import read_table
from phonolearn.learners.stress.samples import read_entries
from phonolearn.learners.sublexical.lexicon import read_lexicon

PAIRS = [("kæt", "kæts"), ("dɔɡ", "dɔɡz"), ("bʌs", "bʌsɪz"), ("hɛn", "hɛnz")]
CLEAN = "".join(f"{base}\t{form}\n" for base, form in PAIRS)
WORDS = ["ˈkata", "kaˈtama", "ˈpa", "makaˈtali"]
LIST = "\n".join(WORDS) + "\n"


@pytest.fixture
def saved(tmp_path):
    def save(text):
        (path := tmp_path / "table.txt").write_text(text, encoding="utf-8")
        return path

    return save


@pytest.mark.parametrize(
    "text",
    [
        *(f"{top}\n{CLEAN}" for top in ("nom\tgen", "Singular form\tPlural form", "SG\tPL")),
        *(f"{top}\n{CLEAN}" for top in ("past\tparticiple", "Einzahl\tMehrzahl", "My plurals")),
        f"Forms\t\tNumbers\nbase\tderivative\tweight\n{CLEAN}",
        f"```tsv\n{CLEAN}```\n",
        f"Table 2: nouns\n\nUR\tSR\n{CLEAN}",
        f"base\tderivative\n{CLEAN}base\tderivative\n",
        *(CLEAN.replace("\t", gap) for gap in (" ", "    ", " -> ", " ~ ", "→", "\t\t")),
        CLEAN.replace("\n", "\ta gloss\n"),
        "".join(f"{n}\t{line}\n" for n, line in enumerate(CLEAN.splitlines(), 1)),
        "Nouns\n" + "".join(f"\t{line}\n" for line in CLEAN.splitlines()),
        "gloss\tsg\tpl\n" + "".join(f"thing\t{line}\n" for line in CLEAN.splitlines()),
    ],
)
def test_pairs(saved, text):
    lexicon = read_lexicon(saved(text))
    assert (list(lexicon.typed), lexicon.weights.tolist()) == (PAIRS, [1] * 4)


@pytest.mark.parametrize(
    "first", ["form\tforms", "word\twords", "go\twent", "Test\tTests", "Aachen\tAachens"]
)
def test_a_first_pair_is_not_a_header(saved, first):
    lexicon = read_lexicon(saved(f"{first}\ncat\tcats\ndog\tdogs\nhen\thens\n"), "spelling")
    assert lexicon.typed[0] == tuple(first.split())


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("tekil\tçoğul\nev\tevler\nkol\tkollar\nel\teller\n", "'çoğul' are taken as words"),
        ("einzahl\tmehrzahl\nuhr\tuhren\nhut\thüte\ntag\ttage\n", "'mehrzahl' are taken as"),
        ("ein\tviel\ncat\tcats\ndog\tdogs\nhen\thens\n", "'ein' and 'viel' are taken as words"),
        (f"#kæt#\t#kæts#\n{CLEAN}", "line 1: skipped as a comment"),
        ("plural\tsingular\nkats\tkat\n", "the bases are taken from column 2"),
        ("base\tderivative\tzipf\nkat\tkats\t3\n", "column 'zipf' is not used"),
        ("child\tchildren\n", "add --spelling"),
    ],
)
def test_doubts_are_remarked_on(saved, caplog, text, said):
    read_lexicon(saved(text))
    assert said in caplog.text


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"{CLEAN}bɔ\t-\n", "line 5: '-' is not a word"),
        (f"{CLEAN}#NAME?\tka\n", "line 5: a spreadsheet made #NAME?"),
        (f"pɛn\n{CLEAN}", "line 1: this row has no derivative"),
        ("kat,kats,5\nmat,mats,1,250\n", "line 2: 1,250 may be one number"),
        ("kat\tkats\t35\nmat\tmats\t1.250\n", "line 2: the weight '1.250' is ambiguous"),
        ("dog\tpero\tperos\ncat\tgato\tgatos\n", "three columns of words"),
        ("sg\tgloss\tn\nkat\tcat\t5\n", "too few columns"),
    ],
)
def test_ambiguous_pairs(saved, text, cause):
    with pytest.raises(InputError, match=cause):
        read_lexicon(saved(text))


def test_a_weight_under_a_longer_heading(saved):
    lexicon = read_lexicon(saved("sg\tpl\tToken count\nka\tkat\t12 000\nma\tmat\tNA\n"))
    assert lexicon.weights.tolist() == [12000, 1]


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["4,435", "5,28"], [4.435, 5.28]),
        (["1.250", "2.000.000"], [1250, 2e6]),
        (["1.250", "0.333", "12"], [1.25, 0.333, 12]),
        (["1.200", "2,5"], [1200, 2.5]),
        (["1,200", "2.5"], [1200, 2.5]),
        (["1,234.5", "50%"], [1234.5, 0.5]),
    ],
)
def test_a_column_shows_what_its_commas_mean(cells, numbers):
    assert parse_column(cells, "weight", "file", range(len(cells))) == numbers


@pytest.mark.parametrize(
    "given",
    [
        dict(PAIRS),
        [{"derivative": form, "base": base} for base, form in PAIRS],
        [(*pair, float("nan")) for pair in PAIRS],
        CLEAN.splitlines(keepends=True),
    ],
)
def test_pairs_from_python(given):
    assert list(read_lexicon(given).typed) == PAIRS


@pytest.mark.parametrize("top", ["Nonce words", "stimuli", "Wug list 1", "wug", "Polish"])
def test_a_title_over_wugs(saved, top):
    assert read_wugs(saved(f"{top}\nwʌɡ\nblɪk\n"), Chart.ipa()).texts == ["wʌɡ", "blɪk"]


@pytest.mark.parametrize(
    "words",
    [
        ["wug", "blick"],
        ["Blick", "gutch", "heaf"],
        ["ka", "stem"],
        ["test", "blick", "wug"],
        ["Blick", "wug", "gutch", "heaf", "plo"],
    ],
)
def test_a_first_wug_is_not_a_title(saved, words):
    assert read_wugs(saved("\n".join(words)), Chart.ipa()).texts == words


def test_a_title_that_may_be_a_wug_has_a_remedy(saved, caplog):
    read_wugs(saved("test\nwʌɡ\nblɪk\n"), Chart.ipa())
    assert "if it is a word, put the heading `word` above it" in caplog.text
    assert read_wugs(saved("word\ntest\nwʌɡ\n"), Chart.ipa()).texts == ["test", "wʌɡ"]


def test_wugs_given_directly_have_no_heading_or_comment():
    words = ["word", "#stem", "-a"]
    assert read_wugs(words, Chart.spelling()).texts == words


def test_wugs_beside_their_spelling(saved):
    assert read_wugs(saved("word\tipa\nwug\twʌɡ\n"), Chart.ipa()).texts == ["wʌɡ"]


@pytest.mark.parametrize("read", [read_entries, lambda path: read_wugs(path, Chart.ipa())])
def test_one_row_of_many_words(saved, read):
    with pytest.raises(InputError, match="one on each line"):
        read(saved(", ".join(WORDS)))


@pytest.mark.parametrize("words", [WORDS, ["L' L", "L H' L", "H'"]])
@pytest.mark.parametrize("top", ["Latin", "Latin nouns", "Word list (2019)"])
def test_a_title_over_stressed_words(saved, words, top):
    assert read_entries(saved("\n".join([top, *words]))).texts == words


@pytest.mark.parametrize(
    "text",
    [
        LIST.replace("\n", " 7\n"),
        "".join(f"      7 {word}\n" for word in WORDS),
        "item\tn\n" + LIST.replace("\n", "\t7\n"),
        "Wort\tToken frequency\n" + LIST.replace("\n", "\t7\n"),
    ],
)
def test_stressed_words_with_counts(saved, text):
    entries = read_entries(saved(text))
    assert (entries.texts, entries.frequencies.tolist()) == (WORDS, [7] * 4)


def test_a_comma_for_secondary_stress_does_not_cut_a_word(saved):
    assert read_entries(saved("'kata\n'kata,mari\n")).texts == ["'kata", "'kata,mari"]


def test_a_title_over_unimorph_rows(saved):
    table = read_table(saved("English verbs\nwalk\twalked\tV;PST\ngo\twent\tV;PST\n"))
    assert [entry.lemma for entry in rows.read_entries(table)] == ["walk", "go"]


@pytest.mark.parametrize("line", ["*[+syll, -high]#,-1.5,10", "*[+syll, -high]#;-1,5;10"])
def test_priors_after_commas_or_semicolons(saved, line):
    [(constraint, *prior)] = read_constraints(saved(line), Chart.ipa())
    assert (constraint.text, prior) == ("*[+syll, -high]#", [-1.5, 10])


def test_any_table_gives_words_or_an_input_error(saved):
    rng, read = random.Random(0), 0
    cells = ["", "ka", "kat", "k a", "ˈka", "base", "pl", "weight", "My list", "1", "1,000", "NA"]
    for _ in range(300):
        lines = (rng.choices(cells, k=rng.randrange(4)) for _ in range(rng.randrange(6)))
        path = saved("\n".join(map(rng.choice("\t\t, ").join, lines)))
        for reader in (read_lexicon, read_entries, lambda path: read_wugs(path, Chart.ipa())):
            try:
                read += reader(path) is not None
            except InputError as error:
                assert "\n" not in str(error)
    assert read > 100
