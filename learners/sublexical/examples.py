"""Built-in lexicons, one for each language of the handout.

- `EXAMPLES`: each one's topic, and nonce words to try.
- `example`: its file, which any call that takes pairs accepts.
"""

from pathlib import Path
from typing import NamedTuple

from phonolearn.fst.errors import InputError, suggestion


class Example(NamedTuple):
    """The numbers in `topic` are the handout's."""

    topic: str
    wugs: tuple[str, ...]


EXAMPLES = {
    "english": Example("the plurals of real nouns (31)", ("wʌɡ", "blɪk", "ɡʌtʃ", "hiːf")),
    "english-regular": Example("the three regular plurals (19)", ("wʌɡ", "blɪk", "ɡʌtʃ")),
    "english-voicing": Example("irregular voicing of f and θ (24)", ("hiːf", "pɹaʊθ")),
    "ulwa": Example("a left-oriented infix (14)", ("taamu", "nul")),
    "tagalog": Example("an infix with several positions (42)", ("ulam", "dapo", "ɡrapo")),
    "rotuman": Example("metathesis and fusion (54)", ("liba", "nuki")),
    "russian": Example("deletion of the last vowel (58)", ("asʲotr", "pʲilʲon")),
    "spanish": Example("diphthongs under stress (66)", ("retolb", "lerr", "bekt")),
    "turkish": Example("voicing, deletion and vowel harmony (69, 70)", ("banɯk", "ɡevyt")),
}


def example(name: str) -> Path:
    """The file of a built-in lexicon.

    >>> example("ulwa").name
    'ulwa.tsv'
    """
    if name not in EXAMPLES:
        raise InputError(f"there is no example {name!r}; {suggestion(name, EXAMPLES)}")
    return Path(__file__).with_name("data") / f"{name}.tsv"
