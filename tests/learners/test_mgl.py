import csv
import itertools
import random

import numpy as np
import pytest
from scipy.stats import t

from phonolearn.fst.building import chain, transduce
from phonolearn.fst.errors import InputError, LimitError
from phonolearn.fst.strings import Strings
from phonolearn.grammars.segments import Chart
from phonolearn.learners import learn_mgl, mgl
from phonolearn.learners.sublexical.evaluation import evaluate
from phonolearn.learners.sublexical.lexicon import read_lexicon
from support import command, data, refusal

PLURALS = [("kɪs", "kɪsɪz"), ("ɹoz", "ɹozɪz"), ("kæt", "kæts"), ("kæp", "kæps"), ("bʊk", "bʊks")]


def random_pairs(rng):
    pairs = {}
    for _ in range(22):
        base = "".join(rng.choices("ptdnai", k=rng.randint(1, 4)))
        pairs[base] = rng.choice([base + "d", base + "d", "n" + base, base.replace("i", "a", 1)])
    return [(" ".join(base), " ".join(form)) for base, form in pairs.items()]


def plain_rules(lexicon):
    """Albright & Hayes's procedure: compare rules in pairs until no new one comes."""
    rows = [
        None,
        *(
            set(zip(lexicon.chart.features, row, strict=True))
            for row in lexicon.chart.rows.values()
        ),
    ]

    def side(one, other):
        shared = 0
        while shared < min(len(one[0]), len(other[0])) and one[0][shared] == other[0][shared]:
            shared += 1
        a, b = (rows[c[0][shared]] if shared < len(c[0]) else c[1] for c in (one, other))
        if isinstance(a, str) or isinstance(b, str):
            return one[0][:shared], "#" if a == b == "#" else "X"
        return one[0][:shared], frozenset(a & b)

    words = set()
    for base, form in zip(lexicon.bases, lexicon.derivatives, strict=True):
        gap, old, new = mgl.parse(base, form)
        words.add((old, new, (base[:gap][::-1], "#"), (base[gap + len(old) :], "#")))
    rules, fresh = set(words), set(words)
    while fresh:
        pairs = ((a, b) for a, b in itertools.product(fresh, rules) if a[:2] == b[:2])
        fresh = {(*a[:2], side(a[2], b[2]), side(a[3], b[3])) for a, b in pairs} - rules
        rules |= fresh
    return rules - words


@pytest.mark.parametrize("seed", range(4))
def test_rules_are_those_of_pairwise_generalization(seed):
    lexicon = read_lexicon(random_pairs(random.Random(seed)))
    found = [
        (*rule[:2], *((s, b if isinstance(b, str) else frozenset(b)) for s, b in rule[2:4]))
        for rule in learn_mgl(lexicon).rules()
    ]
    assert len(found) == len(set(found)) > 10
    assert set(found) == plain_rules(lexicon)


@pytest.mark.parametrize("seed", range(3))
def test_predictions_are_those_of_the_rules_transducers(seed):
    rng = random.Random(seed)
    model = learn_mgl(random_pairs(rng))
    chart = model.chart.extended(["m", "u"])
    words = [tuple(rng.choices(range(1, len(chart) + 1), k=rng.randint(1, 5))) for _ in range(25)]
    expected = {}
    for rule in model.rules():
        fst = rule.to_fst(chart)
        for row, word in enumerate(words):
            for _, form in transduce(chain(word), fst):
                expected.setdefault((row, form), rule.confidence)
    found = model.predict(Strings.of(words), chart)
    keys = zip(found.base.tolist(), found.forms, strict=True)
    assert dict(zip(keys, found.rating, strict=True)) == expected
    assert len(found.base) == len(expected) > 25
    assert np.allclose(np.bincount(found.base, found.probability)[found.base], 1)


def test_hits_and_scope_are_counted_on_the_lexicon():
    lexicon = read_lexicon(random_pairs(random.Random(9)))
    model = learn_mgl(lexicon)
    for rule in (rule for rule in model.rules() if rule.source):
        fst = rule.to_fst(model.chart)
        outputs = [[form for _, form in transduce(chain(base), fst)] for base in lexicon.bases]
        assert rule.scope == sum(map(len, outputs))
        assert rule.hits == sum(map(list.count, outputs, lexicon.derivatives))


def test_confidence_is_the_lower_limit_of_reliability():
    limits = mgl.lower_limit(np.array([5.0, 1000, 6]), np.array([5, 1000, 7]), 0.75)
    assert limits[:2].round(3).tolist() == [0.825, 0.999]
    assert limits[2] == pytest.approx(6.5 / 8 - t.ppf(0.75, 6) * (6.5 * 1.5 / 64 / 7) ** 0.5)


@pytest.mark.parametrize(
    ("base", "form", "parsed"),
    [
        ("rose", "roses", (4, "", "s")),
        ("abot", "aabot", (0, "", "a")),
        ("sing", "sang", (1, "i", "a")),
        ("keep", "kept", (2, "ep", "pt")),
        ("hit", "hit", (3, "", "")),
        ("tata", "ta", (2, "ta", "")),
    ],
)
def test_a_suffix_is_preferred_then_a_prefix(base, form, parsed):
    assert mgl.parse(base, form) == parsed


def test_a_bases_derivatives_share_one_count():
    pairs = [("pa", "pas", 300), ("pa", "pan", 100), ("ta", "tas", 1), ("ta", "tan", 0)]
    [rule] = learn_mgl([tuple(map(str, pair)) for pair in pairs]).rules()
    assert (rule.hits, rule.scope, rule.reliability) == (1.75, 2, 0.875)


def test_the_command_prints_ratings_and_rules(tmp_path):
    path = tmp_path / "plurals.tsv"
    path.write_text("".join(f"{base}\t{form}\n" for base, form in PLURALS), encoding="utf-8")
    first, second = command("mgl", path, "nəs", "nəm").rows
    assert list(first) == ["base", "derivative", "rating", "rule"]
    assert (first["derivative"], first["rule"]) == ("nəsɪz", "∅ → ɪ z / [+strident] _ # (2/2)")
    assert (second["base"], second["derivative"]) == ("nəm", "")
    assert [row["scope"] for row in command("mgl", path, "--rules", 2).rows] == ["3", "2"]
    assert command("mgl", path, "--evaluate", path).rows[0]["accuracy"] == "1"
    assert "give one of" in refusal("mgl", path)
    assert "confidence level" in refusal("mgl", path, "nəs", "--confidence", "nan")


def test_guards(monkeypatch):
    with pytest.raises(InputError, match="no two pairs"):
        learn_mgl(PLURALS[1:3], features=Chart.ipa())
    monkeypatch.setattr(mgl, "MAX_RULES", 3)
    with pytest.raises(LimitError, match="over 3 rules"):
        learn_mgl(PLURALS)


def test_ratings_agree_with_the_published_learners():
    path = data("judgements/english_verbs.tsv")
    ours = evaluate(learn_mgl(data("lexicons/english_verbs.tsv")), path).items
    with path.open(encoding="utf-8") as file:
        rows = csv.DictReader(file, delimiter="\t")
        theirs = {f"{row['base']} ~ {row['derivative']}": float(row["mgl"]) for row in rows}
    assert np.corrcoef(ours.column("rating"), [theirs[i] for i in ours.column("item")])[0, 1] >= 0.9
