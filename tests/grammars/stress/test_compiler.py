"""The compiler, against worked examples and an interpreter that stresses one word at a time."""

import itertools
import random

import pytest

from phonolearn.fst import InputError, LimitError, enumerate_words
from phonolearn.grammars.stress import pattern
from phonolearn.grammars.stress.notation import parse_description
from phonolearn.grammars.stress.rules import Code, Filter, Lexical, Mark, Run


def begins(word, template):
    if not template:
        return True
    item, rest = template[0], template[1:]
    if isinstance(item, Run):
        return begins(word, rest) or (word[0] in item.syllables and begins(word[1:], template))
    return bool(word) and word[0] in item and begins(word[1:], rest)


def passes(word, condition):
    edged = ("#", *word, "#")
    template = condition.template
    found = any(begins((*edged[i:], "$"), template) for i in range(len(edged)))
    return found == condition.wanted


def marked(word, index, mark):
    return (
        word if "'" in word[index] else (*word[:index], word[index][0] + mark, *word[index + 1 :])
    )


def coded(word, code):
    order = list(range(len(word)))[:: 1 if code.edge == "L" else -1]
    for search in code.searches:
        start, stop = (n if n >= 0 else len(word) + n for n in (search.start, search.stop))
        for place in range(start, stop + 1) if search.start >= 0 else range(start, stop - 1, -1):
            if 0 <= place < len(word) and word[order[place]] in search.syllables:
                return marked(word, order[place], "'")
    return word if code.stressless else marked(word, order[-1], "'")


def rewritten(word, mark):
    outcomes = {word}
    for i in range(len(word))[:: -1 if mark.direction == "leftwards" else 1]:
        before, outcomes = outcomes, set()
        for now in before:
            seen = now if mark.direction else word
            applies = (
                seen[i] in mark.focus
                and begins((*seen[:i][::-1], "#", "$"), mark.left[::-1])
                and begins((*seen[i + 1 :], "#", "$"), mark.right)
            )
            if applies:
                outcomes.add(marked(now, i, "`" * mark.stressed))
            if not (applies and mark.obligatory):
                outcomes.add(now)
    return outcomes


def footed(word, footing):
    places = list(range(len(word)))
    if footing.side:
        main = next((i for i in places if "'" in word[i]), None)
        if main is None:
            return word
        places = places[:main] if footing.side == "before" else places[main + 1 :]
    way = 1 if footing.edge == "L" else -1
    places = places[::way][footing.skip :]
    while places:
        size = 1
        for foot in footing.feet:
            span = places[: len(foot.syllables)][::way]
            if begins([word[i] for i in span], foot.syllables):
                word, size = marked(word, span[foot.head], "`"), len(span)
                break
        places = places[size:]
    return word


def stepped(word, step):
    if isinstance(step, Lexical):
        return {marked(word, i, "'") for i in range(len(word))}
    if isinstance(step, Mark):
        return rewritten(word, step)
    return {coded(word, step) if isinstance(step, Code) else footed(word, step)}


def derived(word, clause):
    if isinstance(clause, Filter):
        return {word} if passes(word, clause) else set()
    for case in clause.cases:
        if all(passes(word, condition) for condition in case.conditions):
            outcomes = set()
            for option in case.options:
                words = {word}
                for step in option:
                    words = {after for before in words for after in stepped(before, step)}
                outcomes |= words
            return outcomes
    return {word}


def interpreted(text, length):
    description = parse_description(text)
    shapes = (itertools.product(description.weights, repeat=n + 1) for n in range(length))
    words = set(itertools.chain(*shapes))
    for clause in description.clauses:
        words = {after for before in words for after in derived(before, clause)}
    return words


def random_description(rng):
    def pick(choices):
        return rng.choice(choices.split("|"))

    def template(least=0):
        items = "σ|L|H|H+|H-|σ'|σ`|L0|σ!|L*|..."
        return " ".join(pick(items) for _ in range(rng.randint(least, 2)))

    def condition():
        return pick(f" (2-)| (3+)| (4)| if {template(1)} #| unless # {template(1)}")

    def code():
        places = "1|2|21|9|8|132|12..89|23..891|12..78|98..21|87..32|2@s|2..9@s@w1|1..9@L"
        levels = [pick(places) for _ in range(rng.randint(0, 2))] + [pick("1|2|3|9|8|0|12@s")]
        return "/".join(levels) + pick("L|R") if rng.random() < 0.9 else "lexical"

    def action(main):
        side = pick("|| before main| after main") if main else ""
        origin = pick("1L|2L|1R|3R" + "|main" * main) + side
        feet = "".join(pick("(H+')|(L' L)|(L σ')|(σ' L0 σ)|(σ')") for _ in range(rng.randint(1, 3)))
        verb = pick("secondary|secondary|destress") + pick("|| some")
        context = f"{pick('|#')} {template()} _ {template()} {pick('|#')}"
        return pick(
            f"{verb} {pick('1L|2L|1R|3R')}|{verb} {pick('H|σ')}{side}|feet {feet} from {origin}"
            f"|{verb} {pick('L|σ|H+')} / {context} {pick('|rightwards|leftwards')}"
            f"|secondary every {pick('1|2|3')} from {origin}"
        )

    def clause(main):
        one, other = action(main), action(main)
        ban = f"{pick('no|require')} {template(1)}"
        return pick(
            f"{one}|{one}|optional {one}|{one} or {other}|{one}{condition()}, {other}|{ban}"
        )

    main = pick(f"{code()}|{code()} or {code()}|{code()}{condition()}, {code()}")
    return "; ".join(["secondary H / _ L", clause(False), main, clause(True), clause(True)])


@pytest.mark.parametrize("seed", range(4))
def test_machines_agree_with_an_interpreter(seed):
    rng = random.Random(seed)
    for _ in range(40):
        text = random_description(rng)
        length = 5 if "S" in parse_description(text).weights else 7
        expected = interpreted(text, length)
        try:
            words = set(enumerate_words(pattern(text).fst, length))
        except InputError as error:
            assert "allows no word" in str(error), text
            words = set()
        assert words == expected, text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("12..89/1L", ["L' L L", "L H' H"]),
        ("12..89/9L", ["L L L'"]),
        ("23..891/9R", ["H H' H", "L L H'", "L' L L"]),
        ("12..78/1L", ["L' H", "L H' H"]),
        ("12..89/23/3R", ["S L S' H", "L H' H", "L L' L H", "L' L"]),
        ("1/0R", ["H L", "L H'"]),
        ("4R", ["L' L L", "L L' L L L"]),
        ("1L (2-), 3R (3+)", ["L' L", "L L' L L"]),
        ("2R; secondary every 2 from main", ["L L` L L' L"]),
        ("2L; secondary every 3 from 2L", ["L L' L L L` L"]),
        ("feet (H')(L' L) from 1R; 12@sL", ["L L' L H` L` L"]),
        ("1R; secondary H before main", ["H` L H` H'"]),
        ("1L; secondary L / σ! L _ rightwards", ["L' L L` L L` H L"]),
        ("1L; secondary L / σ! L _", ["L' L L` L L"]),
    ],
)
def test_worked_examples(text, expected):
    grammar = pattern(text)
    assert [grammar.assign(word) for word in expected] == [[word] for word in expected]


def test_options_and_restrictions():
    assert pattern("1L; secondary 2R or 3R").assign("L L L L") == ["L' L L` L", "L' L` L L"]
    assert pattern("1L; no H ... H").assign("H L H") == []
    assert pattern("weights L S; 1L").check(["L' S", "L' H"]) == [True, False]


@pytest.mark.parametrize(
    ("text", "error", "message"),
    [
        ("3R (3+)", InputError, "no code gives main stress to the word L;"),
        ("1L; no σ", InputError, "allows no word"),
        ("1L; no H σ σ σ σ σ σ σ σ L; no L σ σ σ σ σ σ σ σ S", LimitError, "1,000 states"),
        ("1L; secondary σ / H σ σ σ σ σ σ _ σ σ σ σ σ σ H", LimitError, "states"),
    ],
)
def test_refusals(text, error, message):
    with pytest.raises(error, match=message):
        pattern(text)
