"""Kinds of GEN.

- `stressing`: stress, with or without feet, on strings of syllables.
- `editing`: deletion, insertion and substitution of segments, with or without syllables.
- `from_transducer`: a user's own.
"""

import itertools
import re
from collections.abc import Collection, Iterable, Iterator, Sequence

import pynini

from phonolearn.fst.alphabet import Alphabet, relabel, symbols_of
from phonolearn.fst.automaton import is_final
from phonolearn.fst.errors import InputError, LimitError
from phonolearn.fst.language import canonical
from phonolearn.fst.tokens import with_symbols
from phonolearn.grammars.ot.gen import NO_STEP, Gen, Step
from phonolearn.grammars.ot.machines import Graph
from phonolearn.grammars.stress.syllables import PRIMARY, SECONDARY, SYLLABLES, WEIGHTS

MAX_STEPS = 200_000
MAX_INSERTIONS = 10
STRESS_ROLES = ("heavy", "superheavy", "stress", "primary", "foot", "first", "last", "head")
SYLLABLE_ROLES = ("onset", "nucleus", "coda", "first")


class _Builder:
    """Numbers steps and surface symbols as arcs are added."""

    def __init__(self, symbols: Alphabet, states: int) -> None:
        self.symbols = symbols
        self.surfaces: dict[str, int] = {}
        self.steps = {NO_STEP: 0}
        self.graph = Graph(0, [[] for _ in range(states)], {})

    def step(self, before: str, surface: str, after: str, roles: frozenset[str]) -> int:
        """The label of a step. An empty string is no symbol."""
        read, written = (self.symbols.label(symbol) if symbol else 0 for symbol in (before, after))
        shown = self.surfaces.setdefault(surface, len(self.surfaces) + 1) if surface else 0
        if len(self.steps) > MAX_STEPS:
            raise LimitError(f"GEN has over {MAX_STEPS:,} kinds of step; let it change less")
        return self.steps.setdefault(Step(read, shown, written, roles), len(self.steps))

    def gen(self, fst: pynini.Fst, roles: tuple[str, ...] = (), stress: bool = False) -> Gen:
        surfaces = Alphabet(self.surfaces)
        return Gen(self.symbols, surfaces, tuple(self.steps), canonical(fst), roles, stress)


def _chunks(secondary: bool, feet: str | None) -> Iterator[tuple[tuple[str, ...], bool]]:
    """The stresses of each kind of foot or lone syllable, and whether it is a foot."""
    if feet != "exhaustive":
        yield ("",), False
    for mark in [PRIMARY] + [SECONDARY] * bool(secondary or feet):
        yield (mark,), bool(feet)
        if feet:
            yield from (((mark, ""), True), (("", mark), True))


def stressing(weights: Sequence[str], secondary: bool = False, feet: str | None = None) -> Gen:
    """Every way to give a word one primary stress.

    `feet` is `optional` or `exhaustive`: feet have one or two syllables, and one stress. Without
    `secondary`, the output shows only the primary stress.
    """
    if unknown := [weight for weight in weights if weight not in tuple(WEIGHTS)]:
        raise InputError(f"{unknown[0]!r} is no syllable weight; choose from L H S X Y")
    builder = _Builder(SYLLABLES, 2)  # Before the primary stress, and after it.
    arcs = builder.graph.arcs
    for (marks, footed), source in itertools.product(_chunks(secondary, feet), (0, 1)):
        if source and PRIMARY in marks:
            continue
        state = source
        for place, mark in enumerate(marks, 1):
            first, last = footed and place == 1, footed and place == len(marks)
            target = source + (PRIMARY in marks) if place == len(marks) else len(arcs)
            arcs.append([])
            for weight in weights:
                values = [weight != "L", weight not in "LH", bool(mark), mark == PRIMARY]
                values += [footed, first, last, footed and PRIMARY in marks]
                roles = frozenset(itertools.compress(STRESS_ROLES, values))
                surface = "(" * first + weight + mark + ")" * last + " head" * ("head" in roles)
                output = weight + (mark if secondary or mark == PRIMARY else "")
                arcs[state].append((builder.step(weight, surface, output, roles), 0, target))
            state = target
    builder.graph.finals[1] = 0
    return builder.gen(builder.graph.to_fst(), STRESS_ROLES, stress=True)


def _slots(template: str) -> tuple[list[tuple[int, frozenset[str], int]], list[int]]:
    """A template as arcs that bear roles, and the states in which a word may end."""
    parts = re.fullmatch(r"((?:C|\(C\)){0,5})V((?:C|\(C\)){0,5})", template.replace(" ", ""))
    if not parts:
        raise InputError(f"cannot read the syllable shape {template!r}; write one like (C)V(C)")
    (fewest, most), (shortest, longest) = (
        (margin.count("C") - margin.count("("), margin.count("C")) for margin in parts.groups()
    )
    nucleus = (
        most + 1
    )  # State n is after n onset consonants, and `nucleus` + n after n in the coda.
    between = [0, *range(nucleus + shortest, nucleus + longest + 1)]
    arcs = [(n, frozenset({"onset"}), n + 1) for n in range(1, most)]
    arcs += [(n, frozenset({"nucleus"}), nucleus) for n in range(max(fewest, 1), most + 1)]
    arcs += [(nucleus + n, frozenset({"coda"}), nucleus + n + 1) for n in range(longest)]
    arcs += [(state, frozenset({"onset", "first"}), 1) for state in between if most]
    arcs += [(state, frozenset({"nucleus", "first"}), nucleus) for state in between if not fewest]
    return arcs, between


def editing(
    segments: Sequence[str],
    changes: Iterable[tuple[str, str]] = (),
    delete: Sequence[str] = (),
    insert: Sequence[str] = (),
    *,
    insertions: int | None = None,
    syllables: str | None = None,
    vowels: Collection[str] = (),
) -> Gen:
    """Every way to keep, change, delete and insert segments.

    `insertions` is the most that may stand in a row. With a shape such as `(C)V(C)`, the output
    is parsed into `syllables` whose nuclei are `vowels`.
    """
    if insertions is not None and not 0 < insertions <= MAX_INSERTIONS:
        raise LimitError(f"the number of insertions must be from 1 to {MAX_INSERTIONS}")
    slots, ends = _slots(syllables) if syllables else ([(0, frozenset[str](), 0)], [0])
    builder = _Builder(Alphabet(segments), max(target for _, _, target in slots) + 1)
    pairs = dict.fromkeys([*((s, s) for s in segments), *changes, *(("", s) for s in insert)])
    for source, roles, target in slots:
        suffix = "".join(f" {role}" for role in sorted(roles))
        builder.graph.arcs[source] += [
            (builder.step(before, after + suffix, after, roles), 0, target)
            for before, after in pairs
            if not roles or (after in vowels) == ("nucleus" in roles)
        ]
    deletions = [builder.step(segment, "", "", frozenset()) for segment in delete]
    for state, arcs in enumerate(builder.graph.arcs):
        arcs += [(step, 0, state) for step in deletions]
    builder.graph.finals.update(dict.fromkeys(ends, 0))
    fst = builder.graph.to_fst()
    if insert and (delete or insertions):
        fst = pynini.intersect(fst, _orderly(list(builder.steps), insertions))
    return builder.gen(fst, SYLLABLE_ROLES if syllables else ())


def _orderly(steps: list[Step], insertions: int | None) -> pynini.Fst:
    """Limits insertions, and puts them after any deletions, so that no candidate comes twice."""
    count = (insertions or 1) + 1
    graph = Graph(0, [[] for _ in range(count)], dict.fromkeys(range(count), 0))
    for (run, arcs), label in itertools.product(enumerate(graph.arcs), range(1, len(steps))):
        if not steps[label].input and run != insertions:
            arcs.append((label, 0, min(run + 1, count - 1)))
        elif steps[label].input and (steps[label].output or not run):
            arcs.append((label, 0, 0))
    return graph.to_fst()


def from_transducer(transducer: pynini.Fst) -> Gen:
    """The GEN whose candidates are the paths of a transducer. Its weights play no part."""
    fst = with_symbols(transducer).copy().connect()
    symbols = Alphabet([*symbols_of(fst).values(), *symbols_of(fst, "output").values()])
    if not symbols:
        raise InputError("this GEN has no candidates; give a transducer that has some paths")
    fst = relabel(fst, symbols)
    builder = _Builder(symbols, fst.num_states())
    for state, arcs in enumerate(builder.graph.arcs):
        for arc in fst.arcs(state):
            before, after = ("".join(symbols.decode([label])) for label in (arc.ilabel, arc.olabel))
            arcs.append((builder.step(before, after, after, frozenset()), 0, arc.nextstate))
        if is_final(fst, state):
            builder.graph.finals[state] = 0
    return builder.gen(builder.graph._replace(start=fst.start()).to_fst())
