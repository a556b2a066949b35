"""The built-in OT systems by brute force: every candidate listed, every violation counted."""

import itertools
import re


def walker(word):
    for i, weight in enumerate(word):
        light, after = weight == "L", len(word) - 1 - i
        counts = {"PkProm": light, "PkL": i, "PkR": after, "NonFin": not after}
        counts |= {"LightL": light and i > 0, "LightR": light and after > 0}
        yield " ".join(w + "'" * (j == i) for j, w in enumerate(word)), counts


def _footings(size, start=0):
    """Lists of feet: (first syllable, last syllable, stressed syllable)."""
    if start >= size:
        yield []
        return
    yield from _footings(size, start + 1)
    for last, head in ((start, start), (start + 1, start), (start + 1, start + 1)):
        if last < size:
            yield from ([(start, last, head), *rest] for rest in _footings(size, last + 1))


def bakovic(word):
    end = len(word) - 1
    for feet in _footings(len(word)):
        heads = {head for _, _, head in feet}
        for first, last, main in feet:
            counts = {
                "WSP": sum(w == "H" and i not in heads for i, w in enumerate(word)),
                "Troch": sum(head != a for a, _, head in feet),
                "Iamb": sum(head != b for _, b, head in feet),
                "FtBin": sum(a == b and word[a] == "L" for a, b, _ in feet),
                "AllFtL": sum(a for a, _, _ in feet),
                "AllFtR": sum(end - b for _, b, _ in feet),
                "HdL": first,
                "HdR": end - last,
            }
            yield " ".join(w + "'" * (i == main) for i, w in enumerate(word)), counts


def gordon(word):
    for digits in map("".join, itertools.product("012", repeat=len(word))):
        if digits.count("2") != 1:
            continue
        grid = digits.replace("2", "1")
        places = [i for i, digit in enumerate(grid) if digit == "1"]
        before, after = digits.split("2")
        counts = {"A1L": sum(places), "A1R": sum(len(word) - 1 - i for i in places)}
        counts |= {"A2L": before.count("1"), "A2R": after.count("1")}
        patterns = {"Edges": "^0|0$", "NonFin": "1$", "Clash": "11", "Lapse": "00"}
        patterns |= {"ExtLapse": "000", "LapseL": "^00", "LapseR": "00$", "ExtLapseR": "000$"}
        counts |= {name: len(re.findall(f"(?={p})", grid)) for name, p in patterns.items()}
        yield " ".join("L" + ["", "`", "'"][int(digit)] for digit in digits), counts


def cv(word):
    """A vowel is deleted, or a nucleus with or without an inserted onset; and so on."""
    fates = {"C": ["", "O", "Ov", "K"], "V": ["", "N", "oN"]}
    for choice in itertools.product(*map(fates.get, word)):
        parse = "".join(choice)
        if re.fullmatch("([Oo]?[Nv]K?)*", parse):
            counts = {"Ons": len(re.findall("(?<![Oo])[Nv]", parse)), "NoCoda": parse.count("K")}
            counts |= {"Parse": choice.count(""), "FillNuc": parse.count("v")}
            counts |= {"FillOns": parse.count("o")}
            yield re.sub("[Nv]", "V", re.sub("[OoK]", "C", parse)) or "∅", counts


SYSTEMS = {"walker": walker, "bakovic": bakovic, "gordon": gordon, "cv": cv}


def winners(candidates, ranking):
    """The sorted optimal outputs."""
    scored = [([counts[name] for name in ranking], output) for output, counts in candidates]
    best = min(score for score, _ in scored)
    return sorted({output for score, output in scored if score == best})
