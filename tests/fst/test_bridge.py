import itertools
import math
import random
import re
import unicodedata

import pynini
import pytest
from machines import listing, outputs, random_machine, relation, rewrite_rule
from pynini.lib import rewrite

from phonolearn.fst import (
    Alphabet,
    Cascade,
    InputError,
    LimitError,
    apply,
    compose,
    enumerate_words,
    over,
    segmented,
    to_tokens,
    token_type,
    wildcards,
    with_symbols,
)
from phonolearn.fst.att import parse_att
from phonolearn.fst.respelling import Splitter

KINDS = ["byte", "utf8", "symbol", "any"]
SEGMENTS = ["w", "ɪ", "tʃ", "t", "s", "z", "ə", "é", "aː"]
PLURAL = listing(" ".join(SEGMENTS), *((word, f"{word} z") for word in ("w ɪ tʃ", "w aː t", "w é")))


@pytest.mark.parametrize(
    ("text", "tokens", "found"),
    [
        ("abc", "byte", "utf8"),
        ("é", "byte", "byte"),
        ("é", "utf8", "utf8"),
        ("¿qué", "utf8", "utf8"),
        ("ʃ", "byte", "byte"),
        ("ʃé", "utf8", "utf8"),
        ("ẽ[PL]", "byte", "byte"),
        ("[1][2][40]", "byte", "number"),
    ],
)
def test_token_type(text, tokens, found):
    assert token_type(pynini.accep(text, token_type=tokens)) == found


@pytest.mark.parametrize(("one", "two"), list(itertools.product(KINDS, repeat=2)))
def test_rules_of_any_token_types_compose(one, two):
    epenthesis = rewrite_rule(one, SEGMENTS, "", "ə", "tʃ s z", "z")
    devoicing = rewrite_rule(two, SEGMENTS, "z", "s", "t", "[EOS]")
    grammars = [
        compose(PLURAL, epenthesis, devoicing),
        compose(PLURAL, compose(epenthesis, devoicing)),
        compose(Cascade({"plural": PLURAL}), epenthesis, devoicing),
    ]
    for grammar in grammars:
        assert apply(grammar, ["wɪtʃ", "waːt", "wé"]).column("output") == ["wɪtʃəz", "waːts", "wéz"]
        assert outputs(grammar, "wɪtʃəz", inverse=True) == {"wɪtʃ"}


@pytest.mark.parametrize("kind", KINDS)
def test_a_rule_feeds_segments(kind):
    rule = rewrite_rule(kind, [*SEGMENTS, "ç"], "ç", "tʃ")
    assert outputs(compose(rule, PLURAL), "wɪç") == {"wɪtʃz"}
    assert outputs(compose(rule, Cascade({"plural": PLURAL})), "wɪç") == {"wɪtʃz"}


def test_composition_matches_a_plain_reference():
    for seed in range(60):
        generator = random.Random(seed)
        first = random_machine(generator, ["a", "ts", "t", "s"], arcs=12)
        second = random_machine(generator, ["s", "t", "ts", "a"], arcs=30)
        if len({symbol for (word, _) in relation(second, 2) for symbol in word}) < 4:
            continue
        expected = {}
        for (upper, middle), weight in relation(first, 1).items():
            for row in apply(second, [middle], limit=10**6):
                if row["output"] is not None:
                    pair = upper, tuple(row["output"].split())
                    expected[pair] = min(expected.get(pair, math.inf), weight + row["weight"])
        if expected:
            assert relation(compose(first, second), 1) == expected


@pytest.mark.parametrize("kind", ["byte", "utf8"])
def test_characters_join_into_the_longest_symbols(kind):
    generator = random.Random(1)
    for _ in range(30):
        symbols = {"".join(generator.choices("aʃç", k=generator.randint(1, 3))) for _ in range(5)}
        words = {"".join(generator.choices("aʃç", k=generator.randint(0, 6))) for _ in range(6)}
        fst = pynini.union(*(pynini.accep(word, token_type=kind) for word in words))
        longest = "|".join([*sorted(symbols, key=len, reverse=True), "."])
        expected = {tuple(re.findall(longest, word)) for word in words}
        assert set(enumerate_words(segmented(fst, sorted(symbols)), 6)) == expected


def test_segmented_transducer():
    fst = segmented(pynini.cross("tʃax", "aːtʃ"), ["tʃ", "aː", "a"])
    assert relation(fst) == {(("tʃ", "a", "x"), ("aː", "tʃ")): 0}


def test_symbols_that_both_know_are_not_joined():
    reader = listing("t s ts 1 2", ("t s", "1"), ("ts", "2"))
    assert outputs(compose(listing("x t s", ("x", "t s")), reader), "x") == {"1"}
    assert outputs(compose(pynini.cross("x", "ts"), reader), "x") == {"2"}


@pytest.mark.parametrize("kind", KINDS)
def test_over(kind):
    alphabet = Alphabet(["z", "tʃ", "aː"])
    fst = over(rewrite_rule(kind, SEGMENTS, "", "ə", "tʃ", "z"), alphabet)
    assert list(fst.input_symbols()) == list(alphabet.extended("ə").table())
    assert apply(fst, "aː tʃ z").column("output") == ["aː tʃ ə z"]


def test_over_changes_no_words_text():
    symbols = ["p", "t", "k", "s", "z", "ʃ", "tʃ", "t͡s", "kʲ", "aː", "ˈa", "ˌe", "n̩", "<b>"]
    fst = over(rewrite_rule("byte", symbols, "z", "s", "p t k", "[EOS]"), symbols)
    found = sorted(relation(fst, 2))
    assert [upper for upper, _ in found] == sorted(
        word for size in range(3) for word in itertools.product(symbols, repeat=size)
    )
    for upper, lower in found:
        assert "".join(lower) == re.sub("(?<=[ptk])z$", "s", "".join(upper))


@pytest.mark.parametrize("kind", ["byte", "utf8", "any"])
def test_segments_come_out_of_a_text_rule_whole(kind):
    symbols = "T TH HH N G NG AY1 S Z"
    plural = listing(symbols, ("AY1 T HH N G", "AY1 T HH N G Z"), ("NG TH", "NG TH Z"))
    both = compose(plural, rewrite_rule(kind, symbols.split(), "Z", "S", "TH"))
    assert apply(both, ["AY1 T HH N G", "NG TH"]).column("output") == ["AY1 T HH N G Z", "NG TH S"]
    long = over(rewrite_rule(kind, ["a", "h", "ː"], "h", "ː", "a"), ["a", "aː", "h"])
    assert apply(long, "h a h").column("output") == ["h aː"]


def test_over_keeps_an_acceptors_weights():
    fst = over(pynini.accep("H'L", weight=2), ["L", "H", "H'"])
    assert relation(fst) == {(("H'", "L"), ("H'", "L")): 2}
    with pytest.raises(InputError, match="reads no word made of a b"):
        over(fst, "ab")


@pytest.mark.parametrize("kind", ["byte", "utf8", "symbol"])
def test_accents_match_composed_or_not(kind):
    decomposed = [unicodedata.normalize("NFD", symbol) for symbol in SEGMENTS]
    rule = rewrite_rule(kind, decomposed, "e\u0301", "ə")
    assert outputs(compose(PLURAL, rule), "wé") == outputs(rule, "wéz") == {"wəz"}
    assert Splitter(["é"])("e\u0301") == ("é",)


@pytest.mark.parametrize("kind", ["byte", "utf8"])
def test_to_tokens_serves_pynini(kind):
    fst = to_tokens(PLURAL, kind)
    assert (
        rewrite.one_top_rewrite(pynini.accep("waːt", token_type=kind), fst, None, kind) == "waːtz"
    )
    assert list(to_tokens(pynini.accep("é"), "utf8").paths(None, "utf8").ostrings()) == ["é"]


def test_default_token_type_plays_no_part():
    rule = rewrite_rule("byte", SEGMENTS, "z", "s")
    with pynini.default_token_type("utf8"):
        assert outputs(compose(PLURAL, rule), "wé") == {"wés"}


def test_generated_symbols():
    tagged = compose(pynini.cross("wʌɡ", "wʌɡ[PL]"), listing("w ʌ ɡ [PL] z", ("w ʌ ɡ [PL]", "z")))
    assert outputs(tagged, "wʌɡ") == {"z"}
    assert outputs(pynini.cross("a[PL]", "[SG]"), "a[PL]") == {"[SG]"}


def test_unlike_semirings_compose():
    log = pynini.arcmap(pynini.cross("a", "b") + pynini.accep("", weight=1), map_type="to_log")
    assert compose(log, pynini.cross("b", "c")).arc_type() == "log"
    assert apply(compose(log, pynini.accep("b", weight=2)), "a").column("weight") == [3]


def test_nothing_is_lost_silently(caplog):
    compose(PLURAL, rewrite_rule("utf8", SEGMENTS[:-1], "z", "s"))
    assert "machine 2 cannot read aː" in caplog.text
    with pytest.raises(InputError, match="empty: machine 2 cannot read ɡ"):
        compose(pynini.accep("ɡ"), pynini.accep("g"))
    with pytest.raises(InputError, match="check their order"):
        compose(pynini.accep("ab"), pynini.accep("ba"))
    with pytest.raises(InputError, match="at least one"):
        Cascade({})


def test_limits(monkeypatch):
    with pytest.raises(LimitError, match="--alphabet"):
        with_symbols(rewrite_rule("any", SEGMENTS, "z", "s"))
    swap = parse_att(f"0 0 {wildcards.UNKNOWN} {wildcards.UNKNOWN}\n0")
    assert outputs(over(swap, "abc"), "a") == {"b", "c"}
    assert outputs(swap, "a") == {"?"}
    with pytest.raises(InputError, match="has no spelling"):
        to_tokens(swap, "byte")
    monkeypatch.setattr(wildcards, "MAX_NEW_ARCS", 5)
    with pytest.raises(LimitError, match="wildcards"):
        over(swap, "abc")
