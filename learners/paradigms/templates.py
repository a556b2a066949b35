"""`TEMPLATES`: the kinds of constraint that are tried in each zone, the same for all languages.

A line has some views (see `grammars.paradigms.contexts`), the tags that they are crossed with, and
a factor on its rate of learning if it is to be preferred.
"""

from phonolearn.grammars.paradigms.contexts import Template

_LEFT_EDGE = """
added removed                                   | any cell tag
added removed rest:1                            | any cell tag
added removed rest:2                            | any cell tag
added removed rest:3                            | any cell
added removed rest:4                            | any
added                                           | any cell tag pair | 2
added rest:1                                    | any tag
derivative:-1                                   | any tag
derivative:-2                                   | any tag
derivative:-1 rest:1                            | any tag
derivative:-2 rest:2                            | any
derivative:-1 rest/CV:3                         | any tag
added rest/CV                                   | any tag
added lemma:2                                   | any cell tag
added lemma:3                                   | any tag
added removed lemma:-2                          | any tag
added removed lemma:-3                          | any
added removed lemma/case:1                      | any
added removed rest:6                            | any
added rest/vowels:2                             | any
added relative_prefix                           | any cell          | 2.5
derivative:-3                                   | any tag           | 2
derivative:-2                                   | pair
added relative_prefix_ends                      | any               | 2.5
derivative:-1 relative_prefix_ends              | any               | 2.5
derivative:-2 relative_prefix_ends              | any               | 2.5
"""
_STEM = """
added removed                                   | any tag
added removed rest:1                            | any tag
added removed rest:2                            | any tag
added removed rest:3                            | any tag
added removed rest:4                            | any
added removed rest:6                            | any
added rest                                      | any cell tag      | 2
added removed derivative:-1 rest:1              | any tag
added removed derivative:-1 rest:2              | any
added removed derivative:-2 rest:1              | any
added removed derivative:-2 rest:2              | any
added derivative:-3 rest:3                      | any
added derivative:-1 rest                        | any tag
added derivative:-2 rest                        | any
added derivative:-3 rest                        | any
added derivative:-4 rest                        | any
added removed rest/CV                           | any cell tag
added read/CV rest/CV                           | any tag
added read/CV rest:1                            | any tag
added rest:1 last_change                        | any tag
added rest/CV changes                           | any tag
added rest:1 first_change                       | any
added rest:1 rest/X:8                           | any cell tag
added rest:1 rest/nuclei                        | any tag
added rest:1 lemma:-2                           | any tag
added rest:1 lemma:-3                           | any
added rest:1 lemma:3                            | any
added derivative/CV:-3 rest                     | any
added derivative/CV:-3 rest:1 rest/CV:3         | any
added rest:1 derivative/vowels:-1 rest/X:8      | any
added rest lemma/nuclei:4                       | any
added rest relative_suffix                      | any               | 2.5
"""
_RIGHT_EDGE = """
added/harmony                                   | any cell tag pair | 2
added                                           | any cell tag
added/harmony removed                           | any cell tag
added/harmony lemma:-1                          | any cell tag
added/harmony lemma:-2                          | any cell tag
added/harmony lemma:-3                          | any tag
added/harmony lemma:-4                          | any tag
added/harmony lemma:-6                          | any
derivative:-1                                   | any tag
derivative:-2                                   | any tag
derivative:-3                                   | any tag
derivative:-4                                   | any
derivative:-6                                   | any
derivative/harmony:-1                           | any cell tag
derivative/harmony:-2                           | any cell tag      | 2
derivative/harmony:-3                           | any cell tag
derivative/harmony:-5                           | any tag
added/harmony derivative/CV:-3                  | any cell tag
derivative/vowels:-1                            | any               | 4
derivative/vowels:-2                            | any               | 4
derivative/harmonic:-1                          | any               | 4
derivative/harmony:-1 derivative/vowels:-1      | any               | 4
derivative/harmony:-2 derivative/vowels:-1      | any               | 4
derivative/harmony:-2 derivative/harmonic:-1    | any               | 4
added/harmony derivative/vowels:-1              | any cell
added/harmony derivative/vowels:-2              | any
added/harmony derivative/harmonic:-1            | any cell
added/harmony last_change                       | any tag
added/harmony first_change                      | any tag
added/harmony changes                           | any
added/harmony read/CV                           | any tag
added/harmony lemma/nuclei:4                    | any tag
added/harmony removed lemma/nuclei:4            | any
added/harmony lemma:3                           | any
added/harmony lemma/case:1                      | any
moved                                           | any
relative_suffixes/harmonic:-1                   | any               | 2.5
relative_suffixes/harmonic:-1 added/harmony     | any               | 2.5
added/harmony relative_suffix                   | any tag           | 2.5
added/harmony relative_suffix relative_cell     | cell              | 2.5
added relative_suffix_starts                    | any               | 2.5
derivative/harmony:-1                           | pair
derivative/harmony:-2                           | pair
"""
_RELATIVES = """
relative_choices                                | any tag           | 2.5
relative_choices relative_number                | any               | 2.5
relative_nearest                                | any cell          | 2.5
relative_nearest relative_cell                  | any cell          | 2.5
relative_by_tag                                 | any cell          | 2.5
"""


def parse_templates(text: str) -> dict[Template, float]:
    """Each template, with its factor."""
    templates = {}
    for line in filter(None, text.splitlines()):
        views, conditions, *factor = line.split("|")
        for condition in conditions.split():
            templates[Template.parse(f"{views} {condition}")] = float(factor[0]) if factor else 1
    return templates


TEMPLATES = [parse_templates(zone + _RELATIVES) for zone in (_LEFT_EDGE, _STEM, _RIGHT_EDGE)]
