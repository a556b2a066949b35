"""`align`: the choices that take each lemma to its form.

A first alignment keeps long stretches of the lemma. Then the costs are learned from the alignments
themselves (Viterbi training), so that what most words lose, such as Turkish *-mek*, is not kept
where a suffix happens to repeat its letters.
"""

from collections.abc import Sequence

import numpy as np

from phonolearn.fst.strings import Bools, Ints, Strings, spans
from phonolearn.grammars.paradigms.grammar import Singles
from phonolearn.grammars.paradigms.letters import DROP, KEEP

ROUNDS = 3
_KEEP, _DROP, _ADD = range(3)
_NEVER = 1e9
_CELLS = 4_000_000
"""The size of the table for one batch of pairs."""


def _best_moves(
    lemmas: Ints, forms: Ints, ends: tuple[Ints, Ints], turns: Singles, adds: Singles
) -> Ints:
    """The cheapest moves for each padded pair, last first, and then -1.

    `turns[pair, position, last, next]` is the cost of a move, and `adds[pair, i]` that of adding
    the form's letter i. No letter is dropped straight after one is added.
    """
    count, width = forms.shape
    costs = np.full((lemmas.shape[1], 3, count, width + 1), _NEVER, np.float32)
    costs[0, _KEEP, :, 0] = 0
    runs = np.zeros((count, width + 1), np.float32)
    for i, (kept, dropped, added) in enumerate(costs):
        turn = turns[:, i].transpose(1, 2, 0)[..., None]
        keeping, dropping, adding = np.minimum(kept + turn[_KEEP], dropped + turn[_DROP])
        runs[:, 1:] = np.cumsum(adds + turn[_ADD, _ADD], axis=1)
        starts = np.minimum.accumulate(adding - turn[_ADD, _ADD] - runs, axis=1)
        added[:, 1:] = starts[:, :-1] + runs[:, 1:]
        if i + 1 < len(costs):
            keeping = np.minimum(keeping, added + turn[_ADD, _KEEP])[:, :-1]
            costs[i + 1, _KEEP, :, 1:] = np.where(lemmas[:, i, None] == forms, keeping, _NEVER)
            costs[i + 1, _DROP] = dropping
    pairs, (read, written) = np.arange(count), ends
    moves = [np.full(count, _KEEP)]
    while (live := read + written > 0).any():
        ways = costs[read, :, pairs, written] + turns[pairs, read, :, moves[-1]]
        ways[moves[-1] == _DROP, _ADD] = np.inf
        move = ways.argmin(axis=1)
        moves.append(np.where(live, move, -1))
        read, written = read - (live & (move != _ADD)), written - (live & (move != _DROP))
    return np.column_stack(moves)


def _padded(strings: Strings, rows: Ints) -> Ints:
    """The places of each string's labels, with its last repeated."""
    lengths = strings.lengths[rows, None]
    return strings.starts[rows, None] + np.minimum(np.arange(lengths.max()), lengths - 1)


def _moves(lemmas: Strings, forms: Strings, turns: Singles, adds: Singles) -> Strings:
    """`_best_moves` for all pairs, in batches of like size. Each lemma ends in an edge."""
    order = np.lexsort((forms.lengths, lemmas.lengths))
    size = max(1, min(500, _CELLS // int(lemmas.lengths.max() * forms.lengths.max())))
    parts = []
    for rows in np.split(order, range(size, len(order), size)):
        left, right = _padded(lemmas, rows), _padded(forms, rows)
        ends = lemmas.lengths[rows] - 1, forms.lengths[rows]
        moves = _best_moves(
            lemmas.labels[left], forms.labels[right], ends, turns[left], adds[right]
        )[:, ::-1]
        parts.append(Strings(moves[moves >= 0], (moves >= 0).sum(axis=1)))
    return Strings.joined(parts).take(np.argsort(order))


def _classes(*columns: Ints) -> Ints:
    """A number for each distinct row."""
    numbers = np.zeros(len(columns[0]), dtype=np.int64)
    for column in columns:
        numbers = np.unique(numbers * (int(column.max()) + 1) + column, return_inverse=True)[1]
    return numbers


def _places(strings: Strings) -> tuple[Ints, Ints]:
    """For each label, how many come before it in its string, and the one just before (or 0)."""
    before = spans(np.zeros_like(strings.lengths), strings.lengths)
    return before, np.roll(strings.labels, 1) * (before > 0)


def _first_turns(before: Ints, after: Ints) -> Singles:
    """A change costs most where it ends inside the word, and a little less the later it comes."""
    turns = np.full((len(before), 3, 3), 0.5, np.float32)
    turns[:, :, _KEEP] = np.outer(after > 0, [0, 2.5, 2.5])
    turns[before == 0, _ADD, _KEEP] /= 2
    turns[:, :, _DROP:] -= before[:, None, None] / 1000
    return turns


def _learned_turns(moves: Ints, levels: Sequence[Ints]) -> Singles:
    """The cost of each move after each other, by ever finer classes of places in the lemmas."""
    reads = moves != _ADD
    place, last = np.cumsum(reads) - reads, np.roll(moves, 1)
    chances = np.full((len(levels[0]), 3, 3), 1 / 3, np.float32)
    for level in levels:
        events = (level[place] * 3 + last) * 3 + moves
        counts = np.bincount(events, minlength=9 * (level.max() + 1)).astype(np.float32)
        seen = counts.reshape(-1, 3, 3)[level]
        chances = (seen + 10 * chances) / (seen.sum(axis=2, keepdims=True) + 10)
    return -np.log(chances)


def _learned_adds(added: Bools, levels: Sequence[tuple[Ints, Ints]], letters: int) -> Singles:
    """The cost of adding each letter of each form, judged by all the other added letters."""
    chances = np.full(len(added), 1 / letters)
    for context, event in levels:
        seen, total = (np.bincount(x, added)[x] - added for x in (event, context))
        chances = (seen + 5 * chances) / (total + 5)
    costs: Singles = (-1.3 * np.log(chances)).astype(np.float32)  # Lean towards keeping letters.
    return costs


def align(lemmas: Sequence[str], forms: Sequence[str], cells: Ints) -> list[str]:
    """`cells` numbers each pair's cell.

    >>> align(["fly", "sing"], ["flies", "gesungen"], np.array([0, 1]))
    ['==×ies=', 'ge=×u==en=']
    """
    left = Strings.of([[*map(ord, lemma), 0] for lemma in lemmas])
    right = Strings.of([[*map(ord, form)] for form in forms])
    before, previous = _places(left)
    after = left.lengths[left.owners] - before - 1
    place = _classes(np.minimum(before, 3), np.minimum(after, 4))
    around = _classes(place, left.labels, previous, np.roll(left.labels, -1) * (after > 0))
    places = [(before == 0) + 2 * (after == 0), place, _classes(place, left.labels), around]
    last = _classes(_places(right)[1])
    contexts = [0 * last, last, _classes(last, cells[right.owners])]
    spellings = [(context, _classes(context, right.labels)) for context in contexts]
    letters = len(np.unique(right.labels))

    def outputs(moves: Strings) -> Bools:
        """The moves that put a letter in the form."""
        puts: Bools = moves.labels != _DROP
        puts[moves.starts + moves.lengths - 1] = False
        return puts

    moves = _moves(left, right, _first_turns(before, after), np.ones(len(last), np.float32))
    for _ in range(ROUNDS):
        adds = _learned_adds(moves.labels[outputs(moves)] == _ADD, spellings, letters)
        moves = _moves(left, right, _learned_turns(moves.labels, places), adds)
    choices = np.where(moves.labels == _KEEP, ord(KEEP), ord(DROP))
    choices[moves.labels == _ADD] = right.labels[moves.labels[outputs(moves)] == _ADD]
    return ["".join(map(chr, word)) for word in Strings(choices, moves.lengths)]
