"""`OTSystem`: GEN and a set of constraints, before any ranking."""

import itertools
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property

import pynini

from phonolearn.fst.errors import InputError, LimitError, remark
from phonolearn.fst.language import enumerate_words
from phonolearn.fst.results import ResultTable
from phonolearn.grammars.ot import importing
from phonolearn.grammars.ot.conditions import unbounded
from phonolearn.grammars.ot.constraints import Constraint
from phonolearn.grammars.ot.contenders import Selection, profiles
from phonolearn.grammars.ot.definitions import define, with_roles
from phonolearn.grammars.ot.gen import EMPTY, Gen
from phonolearn.grammars.ot.generators import from_transducer
from phonolearn.grammars.ot.grammar import MAX_TIES, OTGrammar
from phonolearn.grammars.ot.importing import Machine
from phonolearn.grammars.ot.machines import Labels
from phonolearn.grammars.ot.ranking import OUTRANKS
from phonolearn.grammars.ot.tableaux import Candidate, Contenders, Tableau
from phonolearn.grammars.ot.typologies import Typology, typology
from phonolearn.grammars.segments import Chart, segment
from phonolearn.grammars.stress.syllables import parse_syllables, unstressed

MAX_CONSTRAINTS = 200
MAX_INPUTS = 5_000
USUAL_INPUTS, USUAL_LENGTH = 150, 8
"""Without a length, the inputs are all those of the lengths that fit within both of these."""

Text = str | Sequence[str]
"""A word as typed, or its symbols."""


def featureless(symbols: Iterable[str]) -> Chart:
    """A chart in which symbols can only be named."""
    return Chart(["symbol"], {symbol: [symbol] for symbol in symbols})


@contextmanager
def on_inventory() -> Iterator[None]:
    """Says, in an error about a segment that the chart lacks, what a system's chart is."""
    try:
        yield
    except InputError as error:
        if "to the chart" in error.cause:
            error.cause += " (the system's segments: line, or --segments)"
        raise


@dataclass(frozen=True, eq=False, repr=False)
class OTSystem:
    """Get one from `ot.system` or `OTSystem.from_machines`. Its methods return new objects.

    >>> from phonolearn.grammars import ot
    >>> ot.system("walker").ranked("LightR >> PkL").apply("L H H")
    ["L H' H"]
    """

    name: str
    gen: Gen
    chart: Chart
    constraints: Mapping[str, Constraint]
    ranking: str | None = None
    """The ranking to use when none is given."""
    last: tuple[str, ...] = ()
    """In a typology or a learned ranking, one of these constraints ranks last."""
    examples: tuple[str, ...] = ()
    """The inputs of the typology, when none are given."""

    @classmethod
    def from_machines(
        cls, gen: pynini.Fst, constraints: Mapping[str, Machine | str], name: str = "system"
    ) -> "OTSystem":
        """GEN as a transducer, with constraints as `with_constraint` takes them."""
        generator = from_transducer(gen)
        system = cls(name, generator, featureless(generator.symbols), {})
        for label, definition in constraints.items():
            system = system.with_constraint(label, definition)
        return system

    def __repr__(self) -> str:
        return f"<OTSystem {self.name}: {', '.join(self.constraints)}>"

    def table(self) -> ResultTable:
        """Each constraint with its definition."""
        rows = [(name, constraint.text) for name, constraint in self.constraints.items()]
        return ResultTable(("constraint", "definition"), rows)

    def _repr_html_(self) -> str:
        return self.table()._repr_html_()

    def with_constraint(self, name: str, definition: Machine | str | Constraint) -> "OTSystem":
        """One more constraint: a definition as in a file, a machine, or a stress grammar."""
        if name in self.constraints:
            raise InputError(f"two constraints are named {name}; rename one")
        if not name or name != " ".join(name.split()) or re.search(OUTRANKS, name):
            raise InputError("a constraint needs a name, without >> or spare spaces; give it one")
        if len(self.constraints) >= MAX_CONSTRAINTS:
            raise LimitError(f"a system may have {MAX_CONSTRAINTS} constraints; remove some")
        if isinstance(definition, str):
            definition = define(name, definition, self.gen, with_roles(self.chart, self.gen))
        elif not isinstance(definition, Constraint):
            definition = importing.from_machine(name, definition, self.gen)
        return replace(self, constraints={**self.constraints, name: definition})

    def filtered(self, acceptor: Machine) -> "OTSystem":
        """The system whose GEN makes only the outputs that an acceptor or stress grammar takes."""
        return replace(self, gen=importing.filtered(self.gen, acceptor))

    def ranked(self, ranking: str | Sequence[str] | None = None) -> OTGrammar:
        """The grammar with a ranking such as `A >> B`, or else with the system's own."""
        chosen = self.ranking if ranking is None else ranking
        if chosen is None:
            raise InputError(
                f'give a ranking, as in --ranking "{" >> ".join(list(self.constraints)[:2])}"; '
                f"the constraints are {', '.join(self.constraints)}"
            )
        return OTGrammar(self, chosen)

    @cached_property
    def _inventory(self) -> Chart:
        return Chart(self.chart.features, {s: self.chart.rows[s] for s in self.gen.symbols})

    def encode(self, word: Text, is_output: bool = False) -> Labels:
        """A word's labels. An input's stress marks are ignored, if GEN assigns stress."""
        gen = self.gen
        symbols: Sequence[str] = word.split() if isinstance(word, str) else word
        if list(symbols) == [EMPTY]:
            return ()
        if not symbols:
            raise InputError(f"a word is empty; write {EMPTY} if that is meant")
        if gen.stress:
            symbols = parse_syllables(" ".join(symbols).strip("/[]").replace("σ", "L"))
            symbols = symbols if is_output else unstressed(symbols)
            for weight in sorted(set(unstressed(symbols)) - set(gen.inputs)):
                raise InputError(
                    f"the syllables of {self.name} are {' '.join(gen.inputs)}, not {weight}; "
                    "list those that you need with --segments"
                )
        elif not all(symbol in gen.symbols for symbol in symbols):
            with on_inventory():
                return next(iter(segment([" ".join(symbols)], self._inventory).words))
        return gen.symbols.encode(symbols)

    def tableau(
        self,
        word: Text,
        outputs: Iterable[Text] = (),
        *,
        ties: int = MAX_TIES,
        keep: Selection = unbounded,
    ) -> Tableau:
        """The contenders, and the best ways to make these `outputs`. `keep` is as in `profiles`."""
        if not self.constraints:
            raise InputError("this system has no constraints; add some")
        gen, labels = self.gen, self.encode(word)
        constraints, everything = list(self.constraints.values()), gen.candidates(labels)
        rows: dict[Labels, Candidate] = {}
        complete = True
        wanted = (gen.with_output(everything, self.encode(output, True)) for output in outputs)
        for candidates in [everything, *(fst for fst in wanted if fst.num_states())]:
            found = profiles(candidates, constraints, gen, ties + 1, keep)
            for counts, tied in found.items():
                complete &= len(tied) <= ties
                for steps in tied[:ties]:
                    rows[steps] = Candidate(gen.show(steps), gen.read(steps, "output"), counts)
        names = tuple(self.constraints)
        return Tableau(gen.spell(labels), names, tuple(rows.values()), complete=complete)

    def contenders(self, word: Text, ranking: str | Sequence[str] | None = None) -> Contenders:
        """The candidates that win under some ranking, each with the conditions that it needs.

        A `ranking` selects the constraints, orders the columns and marks its winner.
        """
        system = self
        if ranking is not None:
            selected = {
                constraint.name: constraint for constraint in self.ranked(ranking).constraints
            }
            system = replace(self, constraints=selected)
        tableau = system.tableau(word)
        if not tableau.complete:
            remark(f"Over {MAX_TIES} candidates tie for {tableau.input}: showing the shortest.")
        return (tableau if ranking is None else tableau.ranked(ranking)).contenders()

    def inputs(self, max_length: int | None = None) -> list[tuple[str, ...]]:
        """The inputs of up to some length, shortest first. The default length gives about 100."""
        if max_length is not None and max_length < 1:
            raise InputError("the length must be at least 1")
        domain = self.gen.symbols.attach(self.gen.project(self.gen.fst, "input"))
        words = filter(None, enumerate_words(domain, max_length or USUAL_LENGTH))
        found = list(itertools.islice(words, MAX_INPUTS + 1))
        if max_length is None and len(found) > USUAL_INPUTS:
            length = max(len(found[USUAL_INPUTS]) - 1, len(found[0]))
            found = [word for word in found if len(word) <= length]
        if len(found) > MAX_INPUTS:
            raise LimitError(
                f"that is over {MAX_INPUTS:,} inputs; lower --max-length, or list them"
            )
        return found

    def tableaux(
        self, inputs: Iterable[Text] | None = None, max_length: int | None = None
    ) -> list[Tableau]:
        """The contenders for these inputs, or all up to a length, or else the system's own."""
        if inputs is not None and max_length is not None:
            raise InputError("give either inputs or a length, not both")
        if inputs is None:
            inputs = (max_length is None and self.examples) or self.inputs(max_length)
        return list(map(self.tableau, inputs))

    def typology(
        self, inputs: Iterable[Text] | None = None, max_length: int | None = None
    ) -> Typology:
        """The languages that the rankings give, over the inputs of `tableaux`."""
        return typology(self.tableaux(inputs, max_length), self.last)
