"""A question split into cases, each of which is small by itself.

A head whose query is the token has to remember an answer for every token. But one position asks
one query, so if the question is about some one position, we can take the tokens one at a time. A
case that is an "or" splits further. What is left tells few tokens apart, and is often an earlier
case again, with other names for its tokens.
"""

from collections.abc import Callable
from functools import cache, partial, reduce
from typing import Any

import numpy as np

from uhatlib.boolean.logic import operands
from uhatlib.boolean.nodes import Node, fold, from_table, postorder, to_table
from uhatlib.budget import Meter
from uhatlib.engine import signals
from uhatlib.engine.arrays import Array
from uhatlib.engine.automata import letters_of
from uhatlib.engine.scores import Match, Score, dot
from uhatlib.engine.signals import ONE, Verdict, apply, constant, has_tables, of_token

_DOING = "splitting the question into cases"


class Cases:
    """The cases of a signal without runs. If `shortest` is cut short, it goes on from there."""

    def __init__(self, verdict: Verdict, tokens: int, meter: Meter) -> None:
        self._at, self._tokens, self._meter = verdict.at, tokens, meter
        self._here = postorder(verdict.signal, is_leaf=lambda node: node.op == "attend")
        heads = [node for node in self._here if node.op == "attend"]
        queries = dict.fromkeys(q for head in heads for q in head.args[: head.label.queries])
        below = (arg for head in heads for arg in head.args)
        #: Whether there are tables, and no case is left with one.
        self.helps = {q.op for q in queries} - {"constant"} == {"token"} and not has_tables(*below)
        asked = (*queries, *self._here) if self.helps else ()
        self._tests = [node for node in asked if node.op == "token"]
        self._letter, self.first_tokens = letters_of(self._tests, tokens)
        self._solved: dict[object, Array | None] = {}
        self._words, self._done = list[list[int]](), 0

    def parts(self, token: int) -> list[Node]:
        """Signals of which one holds wherever the whole does, at a token like this one."""
        new, ranking = {test: constant(test.label[token]) for test in self._tests}, cache(_ranking)
        for node in self._meter.each(self._here, 5, _DOING):
            if node.op == "attend" and self.helps and not signals.has_fixed_query(node):
                self._meter.spend(len(node.args) // 20, _DOING)
                queries, keys, (value,) = node.label.split(node.args)
                asked = tuple(new.get(query, query) for query in queries)
                key, allowed = ranking(node.label.score, asked, keys)
                new[node] = _highest(node.label, key, apply("*", value, allowed))
            elif node.args and node.op != "attend":
                new[node] = apply(node.op, *map(new.__getitem__, node.args), label=node.label)
            else:
                new.setdefault(node, node)
        here = of_token((self._letter == self._letter[token]).astype(int).tolist())
        return [apply("&", here, part) for part in operands(new[self._here[-1]], "|")]

    def shortest(self, solve: Callable[[Verdict, int, Meter], Array | None]) -> Array | None:
        """The first shortest word, given what finds that of a part."""
        self._meter.open_cases += 1
        try:
            for token in self.first_tokens[self._done :].tolist():
                for part in self.parts(token):
                    key, tokens = self._over_own_letters(part)
                    if key not in self._solved:
                        case = Verdict(from_table(key)[-1], self._at)
                        self._solved[key] = solve(case, len(tokens), self._meter)
                    if (word := self._solved[key]) is not None:
                        self._words.append([tokens[letter] for letter in word])
                self._done += 1
        finally:
            self._meter.open_cases -= 1
        return np.array(min(self._words, key=lambda w: (len(w), w))) if self._words else None

    def _over_own_letters(self, part: Node) -> tuple[Any, list[int]]:
        """The part as a table of nodes, and the first token of each letter that it tells apart."""
        table = to_table(part)
        self._meter.spend(20 + len(table) * (2 + self._tokens // 200), _DOING)
        columns = [label for op, label, _ in table if op == "token"]
        first: dict[tuple[int, ...], int] = {}
        for token, row in enumerate(zip(*columns, [0] * self._tokens, strict=True)):
            first.setdefault(row, token)
        tokens = list(first.values())
        own = {label: tuple(label[token] for token in tokens) for label in columns}
        rows = ((op, own[x] if op == "token" else x, tuple(args)) for op, x, args in table)
        return tuple(rows), tokens


def with_searches_split(signal: Node, tokens: int, meter: Meter) -> Node:
    """The same signal, in which "some position has this" is an "or" with a head for each case."""

    def step(node: Node, args: list[Node]) -> Node:
        if signals.has_fixed_query(node):
            queries, keys, (value,) = node.label.split(args)
            key, allowed = _ranking(node.label.score, queries, keys)
            wanted = apply("*", value, allowed)
            is_bit = {wanted.op, signals.negate(wanted).op} & {"&", "|", "^"}
            is_search = is_bit and wanted in (key, apply("affine", key, label=(1, 1)))
            if is_search and (cases := Cases(Verdict(wanted, "any"), tokens, meter)).helps:
                parts = (part for token in cases.first_tokens for part in cases.parts(token))
                return reduce(partial(apply, "|"), (_highest(node.label, p, p) for p in parts))
        return Node(node.op, *args, label=node.label)

    return fold(signal, step) if has_tables(signal) else signal


def _highest(spec: signals.HeadSpec, key: Node, value: Node) -> Node:
    """A head with this mask and tie-breaking, whose score is the key."""
    return signals.attend(spec._replace(score=dot, queries=1, keys=1), ONE, key, value)


def _ranking(score: Score, queries: Any, keys: Any) -> tuple[Node, Node]:
    """For a constant query: each position's score, and whether it may be attended to."""
    if not isinstance(score, Match):
        return signals.dot_product(queries, keys), ONE

    def step(node: Node, args: list[Node]) -> Node:
        if node.op != "atom":
            return signals.connect(node.op, args)
        side, k, values = node.label
        entry: Node = (queries if side == "i" else keys)[k]
        entries = entry.label if entry.op == "token" else [entry.label]
        return entry if entry.args else of_token(values >> x & 1 for x in entries)

    allowed = fold(score.frame, step)
    return allowed, allowed
