"""A question split into cases, each of which is small by itself.

A head that may be asked any of n queries has to remember n answers. But if it is read only at the
output position, a word asks it one query, so we can take the queries one at a time. A case that is
an "or" splits further. What is left tells few tokens apart, and is often an earlier case again,
with other names for its tokens.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, partial, reduce
from typing import Any

import numpy as np

from uhatlib.boolean.logic import operands
from uhatlib.boolean.nodes import Node, fold, from_table, postorder, to_table
from uhatlib.budget import Meter
from uhatlib.engine import signals
from uhatlib.engine.arrays import Array
from uhatlib.engine.automata import letters_of
from uhatlib.engine.evaluating import Evaluator
from uhatlib.engine.scores import Match, Score, dot
from uhatlib.engine.signals import ONE, ZERO, Verdict, apply, constant, of_token

_DOING = "splitting the question into cases"


class Cases:
    """`solve` finds the first shortest word of a case. If `shortest` is cut short, it goes on."""

    def __init__(
        self,
        verdict: Verdict,
        tokens: int,
        solve: Callable[[Verdict, int], Array | None],
        meter: Meter,
    ) -> None:
        self._verdict, self._tokens, self._solve, self._meter = verdict, tokens, solve, meter
        self._here = postorder(verdict.signal, is_leaf=lambda node: node.op == "attend")
        heads = (node for node in self._here if node.op == "attend")
        asked = (query for head in heads for query in head.args[: head.label.queries])
        self._queries = [query for query in dict.fromkeys(asked) if query.op != "constant"]
        self.splits = bool(self._queries) or (verdict.at == "any" and verdict.signal.op == "|")
        self._cases: list[Callable[[], Node]] = []
        self._solved: dict[object, Array | None] = {}
        self._words: list[list[int]] = []

    def shortest(self) -> Array | None:
        self._cases = self._cases or list(self._split())
        while self._cases:
            for part in operands(self._cases[-1](), "|"):
                self._words += self._first_word(part)
            self._cases.pop()
        first = min(self._words, key=lambda word: (len(word), word), default=None)
        return None if first is None else np.array(first)

    def _split(self) -> Iterator[Callable[[], Node]]:
        """By the token, if a query reads it; and else by the queries that some word asks."""
        if not self._queries or any(query.op == "token" for query in self._queries):
            tests = [n for n in (*self._queries, *self._here) if n.op == "token" and self._queries]
            letter, first = letters_of(tests, self._tokens)
            for k, token in enumerate(first.tolist()):
                known = {node: constant(node.label[token]) for node in tests}
                yield partial(self._given, known, [of_token((letter == k).astype(int).tolist())])
            return
        together = Node("all", *self._queries)
        for row in Evaluator([together], "any", self._tokens, self._meter).inputs(together)[1]:
            known = dict(zip(self._queries, map(constant, row), strict=True))
            gaps = (apply("+", query, value, label=(1, -1)) for query, value in known.items())
            yield partial(
                self._given,
                known,
                [signals.negate(apply("positive", apply("*", gap, gap))) for gap in gaps],
            )

    def _given(self, known: dict[Node, Node], conditions: list[Node]) -> Node:
        """The verdict in the case in which these nodes have these values."""
        new, ranking = dict(known), cache(_ranking)
        for node in self._meter.each(self._here, 5, _DOING):
            if node in known or not node.args:
                new.setdefault(node, node)
            elif node.op != "attend":
                new[node] = apply(node.op, *map(new.__getitem__, node.args), label=node.label)
            elif not node.label.queries:
                new[node] = node
            else:
                queries, keys, (value,) = node.label.split(node.args)
                queries = tuple(known.get(query, query) for query in queries)
                self._meter.spend(len(node.args) // 20, _DOING)
                if any(query.op != "constant" for query in queries):
                    new[node] = Node("attend", *queries, *keys, value, label=node.label)
                    continue
                key, allowed = ranking(node.label.score, queries, keys)
                spec = node.label._replace(score=dot, queries=1, keys=1)
                new[node] = signals.attend(spec, ONE, key, apply("*", value, allowed))
        condition = reduce(partial(apply, "&"), conditions)
        parts = (apply("&", condition, part) for part in operands(new[self._here[-1]], "|"))
        return reduce(partial(apply, "|"), parts)

    def _first_word(self, part: Node) -> list[list[int]]:
        """The part is solved over its own letters, so that equal parts are solved once."""
        table = to_table(part)
        self._meter.spend(20 + len(table) * (2 + self._tokens // 200), _DOING)
        columns = [
            label if op == "token" else label.letter
            for op, label, _ in table
            if op in ("token", "run")
        ]
        first: dict[tuple[int, ...], int] = {}
        for token, row in enumerate(zip(*columns, [0] * self._tokens, strict=True)):
            first.setdefault(row, token)
        tokens = list(first.values())

        def renamed(op: str, label: Any) -> Any:
            if op == "token":
                return tuple(label[token] for token in tokens)
            return replace(label, letter=label.letter[tokens]) if op == "run" else label

        key = tuple((op, renamed(op, label), tuple(args)) for op, label, args in table)
        if key not in self._solved:
            self._solved[key] = self._solve(
                Verdict(from_table(key)[-1], self._verdict.at), len(tokens)
            )
        word = self._solved[key]
        return [] if word is None else [[tokens[letter] for letter in word]]


def _ranking(score: Score, queries: tuple[Node, ...], keys: tuple[Node, ...]) -> tuple[Node, Node]:
    """For a constant query: each position's score, and whether it may be attended to."""
    if not isinstance(score, Match):
        terms = (apply("*", query, key) for query, key in zip(queries, keys, strict=True))
        return reduce(
            partial(apply, "+", label=(1, 1)), filter(lambda t: t is not ZERO, terms), ZERO
        ), ONE

    def step(node: Node, args: list[Node]) -> Node:
        if node.op != "atom":
            return signals.connect(node.op, args)
        side, k, values = node.label
        entry = (queries if side == "i" else keys)[k]
        if entry.args:  # a bit
            return entry
        return of_token(
            values >> x & 1 for x in (entry.label if entry.op == "token" else [entry.label])
        )

    allowed: Node = fold(score.frame, step)
    return allowed, allowed
