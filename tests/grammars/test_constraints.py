import random
import re

import pynini
import pytest

from phonolearn.fst.building import chain
from phonolearn.fst.errors import InputError, LimitError
from phonolearn.grammars.constraints import (
    Evaluator,
    compile_constraint,
    parse_constraint,
    quote,
    read_constraints,
)
from phonolearn.grammars.segments import Chart, read_chart, segment
from phonolearn.grammars.tables import read_table
from support import data

CHART = Chart.ipa(["t", "d", "s", "a", "i"])


def counts(text, words, chart=CHART):
    read = segment(words, chart)
    return Evaluator(read.words, read.chart).violations(parse_constraint(text, read.chart)).tolist()


def machine_counts(text, words, chart=CHART):
    read = segment(words, chart)
    fst = compile_constraint(parse_constraint(text, read.chart), read.chart)
    assert fst.properties(pynini.I_DETERMINISTIC, True) == pynini.I_DETERMINISTIC
    paths = [pynini.compose(chain(word), fst) for word in read.words]
    return [float(pynini.shortestdistance(path, reverse=True)[path.start()]) for path in paths]


@pytest.mark.parametrize(
    ("text", "words", "expected"),
    [
        ("*[+strident]#", ["tas", "sat"], [1, 0]),
        ("*#[-syll][-syll]", ["sta", "tast"], [1, 0]),
        ("*[-syll][-syll]", ["stda"], [2]),
        ("[-syllabic] [-syllabic]", ["stda", "stdsa"], [1, 2]),
        ("*[+high][+low] on [+syllabic]", ["tista", "tasi"], [1, 0]),
        ("*#[][]# on [+syllabic]", ["tista", "tas", "atata"], [1, 0, 0]),
        ("*## on [+syllabic]", ["st", "sa"], [1, 0]),
        ("*(t|d)#", ["at", "ad", "as"], [1, 1, 0]),
        ("*[^t d]#", ["at", "as"], [0, 1]),
        ("*ta", ["tata"], [2]),
        ("*(#|[+syllabic])s", ["sas", "tsa"], [2, 0]),
        ("^(?!.*(t|d)$)", ["at", "ta"], [0, 1]),
        ("t$", ["a t", "a tʲ", "a t͡s"], [1, 0, 0]),
    ],
)
def test_evaluator_and_machine_count_as_documented(text, words, expected):
    assert counts(text, words) == expected
    assert machine_counts(text, words) == expected


def random_pattern(rng, depth=2):
    """The same pattern in the handout's notation and in Python's."""
    kind = rng.random()
    if depth == 0 or kind < 0.3:
        return rng.choice(
            [("t", "t"), ("a", "a"), ("[+syll]", "[ai]"), ("[^t]", "[^t]"), ("[]", ".")]
        )
    (a, x), (b, y) = random_pattern(rng, depth - 1), random_pattern(rng, depth - 1)
    if kind < 0.65:
        return f"{a} {b}", x + y
    if kind < 0.8:
        return f"({a}|{b})", f"({x}|{y})"
    sign = rng.choice(["*", "+", "?", "{2}", "{1,2}"])
    return f"({a}){sign}", f"({x}){sign}"


def test_random_patterns_agree_with_pythons_regular_expressions():
    rng = random.Random(1)
    words = [" ".join(rng.choices("tdsai", k=rng.randint(1, 6))) for _ in range(25)]
    for _ in range(80):
        ours, theirs = random_pattern(rng, 3)
        start, end, tier = (rng.random() < 0.3 for _ in range(3))
        text = f"*{'#' * start}{ours}{'#' * end}{' on [+syllabic]' * tier}"
        seen = [re.sub("[tds ]" if tier else " ", "", word) for word in words]
        expected = [
            sum(
                bool(re.search(f"{'^' * start}{theirs}$", word[:stop]))
                for stop in range(len(word) * end, len(word) + 1)
            )
            for word in seen
        ]
        assert counts(text, words) == expected, text
        assert machine_counts(text, words) == expected, text


@pytest.mark.parametrize("folder", ["hebrew", "english_plural", "russian"])
def test_the_originals_constraints_agree_with_pythons_regular_expressions(folder):
    path = data(f"simulations/{folder}")
    training = next(path.glob("train*.txt"))
    words = [row.cells[0] for row in read_table(training).rows[::20]]
    read = segment(words, read_chart(path / "features.txt"))
    chart = read.chart
    letters = {symbol: chr(0x4E00 + chart.find(symbol)) for symbol in chart.alphabet}

    def translate(match):
        if match[1]:
            members = chart.symbols_in(chart.members(chart.parse_features(match[1])))
            return "[" + "".join(map(letters.get, members)) + "\uffff]"
        return chr(0x4E00 + chart.find(match[0]))

    texts = [" ".join(map(letters.get, word)) for word in read]
    for constraint, _, _ in read_constraints(path / "constraints.txt", chart):
        if not constraint.text.startswith("F:"):
            theirs = re.sub(r"\[([^\]]*)\]|\w+", translate, constraint.text)
            expected = [len(re.findall(theirs, text)) for text in texts]
            assert counts(constraint.text, words, chart) == expected, constraint
            if ".*" not in constraint.text or "$" in constraint.text:
                assert machine_counts(constraint.text, words[:40], chart) == expected[:40]


def test_faithfulness_costs():
    t, d, s, a = map(CHART.find, "tdsa")
    ident = parse_constraint("F: Ident [voice] [-continuant]", CHART).costs(CHART)
    assert (ident[t, d], ident[d, t], ident[s, d], ident[t, s], ident[t, 0]) == (1, 1, 0, 0, 0)
    deletion = parse_constraint("F: Max [+syllabic]", CHART).costs(CHART)
    assert (deletion[a, 0], deletion[t, 0], deletion[0, a]) == (1, 0, 0)
    assert parse_constraint("F: Dep", CHART).costs(CHART)[0, t] == 1


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("*[+voise]#", "no feature 'voise'; did you mean 'voice'"),
        ("[+voise]$", "no feature 'voise'"),
        ("*[voice]", "has no value"),
        ("*(t|d", r"expected \)"),
        ("*t{3,1}", "smaller count first"),
        ("ta$", "put spaces between"),
        ("F: Idnet [voice]", "write F: Ident"),
        ("*§", "no segment '§'"),
        ("a.*?t", "cannot read"),
    ],
)
def test_mistakes_are_named(text, message):
    with pytest.raises(InputError, match=message):
        parse_constraint(text, CHART)


@pytest.mark.parametrize("text", ["*" + "(" * 50 + "a" + ")" * 50, "*((((a*)*)*)*)*", "a{99999}"])
def test_huge_patterns_are_refused(text):
    with pytest.raises(LimitError):
        parse_constraint(text, CHART)


@pytest.mark.parametrize("text", ["a .* a", "(a(?! t)|t) s$"])
def test_an_uncompilable_expression_is_refused_by_name(text):
    with pytest.raises(InputError, match=re.escape(text)):
        compile_constraint(parse_constraint(text, CHART), CHART)


def test_odd_symbols_are_quoted():
    symbols = ["E+", "#", '"', "]", "on", "a,"]
    chart = Chart(["syllabic"], {symbol: ["+"] for symbol in symbols})
    for symbol in symbols:
        for text in (f"*{quote(symbol)}#", f"*[{quote(symbol)}]#"):
            assert counts(text, [f"on {s}" for s in symbols], chart) == [
                s == symbol for s in symbols
            ]


def test_priors():
    priors = read_constraints([("constraint", "sigma", "mu"), ("*t", "2", "-1,5"), ("*d",)], CHART)
    assert [prior[1:] for prior in priors] == [(-1.5, 2), (None, None)]
    with pytest.raises(InputError, match="line 1: sigma must be above 0"):
        read_constraints([("*t", "0", "0")], CHART)


def test_any_text_gives_a_constraint_or_our_error():
    rng = random.Random(2)
    pieces = [*'*#[]()|+?{}^$.\\ ",-=!:ta2', "voice", " on ", "F:", "Ident", "(?!", "{2}", "ˈ"]
    parsed = 0
    for _ in range(3000):
        text = "".join(rng.choices(pieces, k=rng.randint(0, 7)))
        try:
            parse_constraint(text, CHART)
            parsed += 1
            if not text.strip().startswith("F:"):
                assert counts(text, ["tat", "a"]) == machine_counts(text, ["tat", "a"]), text
        except InputError:
            pass
    assert parsed > 50
