"""What a head has to remember for one query: the best candidate so far.

Each earlier position that the query may attend to is a *candidate*: its value, and the *level* of
its key, which is the rank of its score. Values are numbered, and 0 is the head's output when there
is no candidate.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from uhatlib.budget import Meter
from uhatlib.engine.arrays import Array
from uhatlib.engine.scores import Row, Score
from uhatlib.engine.signals import HeadSpec

Candidate = tuple[int, int] | None  # (level, value)
Ranking = tuple[int | None, ...]  # a level for each key

RANKING = "ranking a head's keys"


def rankings(score: Score, queries: Sequence[Any], keys: Sequence[Any], meter: Meter) -> list[Any]:
    """For each query, the level of each key."""
    each = meter.each(queries, score.steps + len(keys) * (2 + len(keys[0])), RANKING)
    meter.hold(0, len(keys) * (8 * len(queries) + 150), RANKING)
    result, scores_for = list[Ranking](), score(keys)
    for scores in map(scores_for, each):
        level = {s: k for k, s in enumerate(sorted({s for s in scores if s is not None}))}
        result.append(tuple(None if s is None else level[s] for s in scores))
    return result


def fewest_levels(candidates: Iterable[Candidate]) -> dict[Candidate, Candidate]:
    """Merge neighbouring levels that have one and the same value; below them all lies value 0."""
    values: dict[int, set[int]] = defaultdict(set)
    for candidate in filter(None, candidates):
        values[candidate[0]].add(candidate[1])
    merged: dict[Candidate, Candidate] = {None: None}
    rank, below = -1, {0}
    for level in sorted(values):
        rank += len(below) > 1 or values[level] != below
        below = values[level]
        merged |= {(level, value): (rank, value) if rank >= 0 else None for value in below}
    return merged


class Register:
    """Holds the best candidate as a code. Codes rise with the level, and start at 0.

    Candidate k replaces any code below `beats[k]` by `code[k]`.
    """

    def __init__(self, candidates: Sequence[Candidate], near: bool) -> None:
        made = sorted(set(filter(None, candidates)))
        # If any later candidate replaces the lowest level, its value 0 is as good as nothing.
        held = made if near and made[:1] == [(0, 0)] else [(-1, 0), *made]
        code = {candidate: k for k, candidate in enumerate(held)}
        levels = np.array([level for level, _ in held])
        asked = [candidate[0] if candidate else -2 for candidate in candidates]
        self.value = np.array([value for _, value in held], np.intp)
        self.code = np.array([code[each] if each else 0 for each in candidates], np.intp)
        self.beats = np.searchsorted(levels, asked, "right" if near else "left")
        self._always = bool((self.beats == len(held)).all())

    def after(self, held: Array, incoming: Array) -> Array:
        code: Array = self.code.take(incoming)
        return code if self._always else np.where(held < self.beats.take(incoming), code, held)

    def absorbing(self) -> list[int]:
        """The codes that no candidate can change."""
        codes = range(max(0, self.beats.max() - 1), len(self.value))
        return [code for code in codes if ((self.beats <= code) | (self.code == code)).all()]


class HeadRegisters(NamedTuple):
    """A head's registers side by side, one for each class of queries."""

    asked: Array  # by row: the register that its query reads
    code: Array  # by row and register
    beats: Array
    value: Array  # by register and code: a place in `values`
    values: list[Row]


def head_registers(spec: HeadSpec, rows: Sequence[Row], meter: Meter) -> HeadRegisters:
    """The rows list what the head's queries, keys and values can be at one position."""
    queries, keys, pairs = dict[Any, int](), dict[Any, int](), dict[tuple[int, int], int]()
    values: dict[Any, int] = {(0,) * len(spec.split(rows[0])[2]): 0}
    asked, kind = [], []
    for query, key, value in map(spec.split, meter.each(rows, 3 + len(rows[0]) // 20, RANKING)):
        asked.append(queries.setdefault(query, len(queries)))
        pair = keys.setdefault(key, len(keys)), values.setdefault(value, len(values))
        kind.append(pairs.setdefault(pair, len(pairs)))
    ranked = rankings(spec.score, list(queries), list(keys), meter)
    classes = {ranking: c for c, ranking in enumerate(dict.fromkeys(ranked))}
    meter.hold(0, 20 * len(classes) * len(rows), RANKING)
    code, beats, held = np.zeros((3, len(classes), len(pairs) + 1), np.int32)
    for c, levels in enumerate(meter.each(classes, 50 + 3 * len(pairs), RANKING)):
        candidates = [None if (level := levels[k]) is None else (level, v) for k, v in pairs]
        register = Register(list(map(fewest_levels(candidates).get, candidates)), spec.near)
        code[c, :-1], beats[c, :-1] = register.code, register.beats
        held[c, : len(register.value)] = register.value
    held = held.astype(np.min_scalar_type(len(values)))
    class_of = np.array([classes[ranked[query]] for query in asked])
    return HeadRegisters(class_of, code.T[kind], beats.T[kind], held, list(values))
