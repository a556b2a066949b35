"""The contenders for one input: the candidates that win under some ranking (Riggle 2004).

Dynamic programming over the product of the constraints, with a vector of violations for a weight.
A prefix that is harmonically bounded among those that reach its state begins no contender.

- `profiles`: the violation vectors of the contenders (or of all candidates), with the candidates.
"""

import heapq
import itertools
from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Sequence
from operator import add

import pynini

from phonolearn.fst.errors import LimitError
from phonolearn.grammars.ot.conditions import unbounded
from phonolearn.grammars.ot.constraints import Constraint
from phonolearn.grammars.ot.gen import Gen
from phonolearn.grammars.ot.machines import Graph, Labels

MAX_PREFIXES = 300_000

Counts = tuple[int, ...]
Selection = Callable[[list[Counts]], list[Counts]]
_State = tuple[int, ...]
"""The number of input symbols read, and then each constraint's state."""
_Links = list[tuple[Labels, "_Links"]]
"""The ways to one state at one cost: the steps that may come last, and the ways before those."""


def profiles(
    candidates: pynini.Fst,
    constraints: Sequence[Constraint],
    gen: Gen,
    ties: int,
    keep: Selection = unbounded,
) -> dict[Counts, list[Labels]]:
    """Each contender's violations, with up to `ties` of the shortest candidates that have them.

    `keep` picks the vectors that can win under the rankings of interest. With `list`, every
    candidate is listed, so there must be finitely many.
    """
    graphs = [Graph.of(constraint.weigh(candidates)) for constraint in constraints]
    start = (0, *(graph.start for graph in graphs))
    origin: _Links = []
    reached: dict[_State, dict[Counts, _Links]] = defaultdict(dict)
    reached[start][(0,) * len(graphs)] = origin
    kept: dict[_State, list[Counts]] = defaultdict(list)
    fresh = {start: list(reached[start])}
    queue, prefixes = [start], 0
    while queue:
        state = heapq.heappop(queue)
        new = fresh.pop(state)
        kept[state] = keep(kept[state] + new)
        extended = set(new).intersection(kept[state])
        for (costs, target), steps in _arcs(state, graphs, gen) if extended else ():
            prefixes += len(extended)
            if prefixes > MAX_PREFIXES:
                raise LimitError("this input has too many contenders to list; use a shorter one")
            for before in extended:
                after = tuple(map(add, before, costs))
                if after not in reached[target]:
                    reached[target][after] = []
                    if target not in fresh:
                        heapq.heappush(queue, target)
                    fresh.setdefault(target, []).append(after)
                reached[target][after].append((steps, reached[state][before]))

    complete: dict[Counts, list[_Links]] = defaultdict(list)
    for state, vectors in kept.items():
        last = [graph.finals.get(own, -1) for graph, own in zip(graphs, state[1:], strict=True)]
        for before in vectors if min(last) >= 0 else ():
            complete[tuple(map(add, before, last))].append(reached[state][before])
    return {counts: _trace(complete[counts], origin, ties) for counts in keep(sorted(complete))}


def _arcs(
    state: _State, graphs: list[Graph], gen: Gen
) -> Iterator[tuple[tuple[Counts, _State], Labels]]:
    """The product machine's arcs: each cost and target, with all the steps that have them."""
    tables = []
    for graph, own in zip(graphs, state[1:], strict=True):
        table = defaultdict(list)
        for step, cost, target in graph.arcs[own]:
            table[step].append((cost, target))
        tables.append(table)
    grouped = defaultdict(list)
    for step in list(tables[0]):
        position = state[0] + bool(gen.steps[step].input)
        for choice in itertools.product(*[table[step] for table in tables]):
            costs, targets = zip(*choice, strict=True)
            grouped[costs, (position, *targets)].append(step)
    return ((key, tuple(steps)) for key, steps in grouped.items())


def _trace(ends: list[_Links], origin: _Links, count: int) -> list[Labels]:
    """Follows the links back, breadth first. No place needs more than `count` ways onward."""
    suffixes: dict[int, set[Labels]] = defaultdict(set)
    queue: deque[tuple[_Links, Labels]] = deque((links, ()) for links in ends)
    while queue and len(suffixes[id(origin)]) < count:
        links, suffix = queue.popleft()
        if suffix not in (seen := suffixes[id(links)]) and len(seen) < count:
            seen.add(suffix)
            queue.extend((before, (step, *suffix)) for steps, before in links for step in steps)
    return sorted(suffixes[id(origin)], key=lambda labels: (len(labels), labels))
