"""A question split into cases, each of which is small by itself.

A head that may be asked any of n queries has to remember n answers. But if it is read only at the
output position, a word asks it one query, so we can take the queries one at a time. A case that is
an "or" splits further. What is left tells few tokens apart, and is often an earlier case again,
with other names for its tokens.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache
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
from uhatlib.engine.signals import ONE, Verdict, apply, constant, of_token

_DOING = "splitting the question into cases"

Solver = Callable[[Verdict, int, Meter], Array | None]


class Cases:
    """`solve` finds the first shortest word of a case. If `shortest` is cut short, it goes on."""

    def __init__(self, verdict: Verdict, tokens: int, solve: Solver, meter: Meter) -> None:
        self._at, self._tokens, self._solve, self._meter = verdict.at, tokens, solve, meter
        self._here = postorder(verdict.signal, is_leaf=lambda node: node.op == "attend")
        heads = [node for node in self._here if node.op == "attend"]
        asked = (query for head in heads for query in head.args[: head.label.queries])
        self._queries = [query for query in dict.fromkeys(asked) if query.op != "constant"]
        self.splits = (verdict.at, verdict.signal.op) == ("any", "|") or bool(
            self._queries and not signals.has_tables(*(arg for head in heads for arg in head.args))
        )
        self._cases: list[tuple[dict[Node, Node], Node]] = []
        self._solved: dict[object, Array | None] = {}
        self._words: list[list[int]] = []

    def shortest(self) -> Array | None:
        self._meter.open_cases += 1
        try:
            self._cases = self._cases or list(self._split())
            while self._cases:
                known, condition = self._cases[-1]
                for part in operands(self._given(known), "|"):
                    self._solve_part(apply("&", condition, part))
                self._cases.pop()
        finally:
            self._meter.open_cases -= 1
        return np.array(min(self._words, key=lambda w: (len(w), w))) if self._words else None

    def _split(self) -> Iterator[tuple[dict[Node, Node], Node]]:
        """What each case knows, and where it holds: by the token, or by the queries that occur."""
        if not self._queries:
            yield {}, ONE
        elif any(query.op == "token" for query in self._queries):
            tests = [node for node in (*self._queries, *self._here) if node.op == "token"]
            letter, first = letters_of(tests, self._tokens)
            for k, token in enumerate(self._meter.each(first.tolist(), len(tests), _DOING)):
                known = {node: constant(node.label[token]) for node in tests}
                yield known, of_token((letter == k).astype(int).tolist())
        else:
            together = Verdict(Node("all", *self._queries), "any")
            _, rows = Evaluator(together, self._tokens, self._meter).rows()
            for row in self._meter.each(rows, 20 * len(self._queries), _DOING):
                known = dict(zip(self._queries, map(constant, row), strict=True))
                gaps = [apply("+", *pair, label=(1, -1)) for pair in known.items()]
                yield known, signals.negate(apply("positive", signals.dot_product(gaps, gaps)))

    def _given(self, known: dict[Node, Node]) -> Node:
        """The signal in the case in which these nodes have these values."""
        new, ranking = dict(known), cache(_ranking)
        for node in self._meter.each(self._here, 5, _DOING):
            if node in known or not node.args or signals.has_fixed_query(node):
                new.setdefault(node, node)
            elif node.op != "attend":
                new[node] = apply(node.op, *map(new.__getitem__, node.args), label=node.label)
            else:
                self._meter.spend(len(node.args) // 20, _DOING)
                queries, keys, (value,) = node.label.split(node.args)
                queries = tuple(known.get(query, query) for query in queries)
                if any(query.op != "constant" for query in queries):  # left for a further split
                    new[node] = signals.attend(node.label, *queries, *keys, value)
                else:
                    key, allowed = ranking(node.label.score, queries, keys)
                    spec = node.label._replace(score=dot, queries=1, keys=1)
                    new[node] = signals.attend(spec, ONE, key, apply("*", value, allowed))
        return new[self._here[-1]]

    def _solve_part(self, part: Node) -> None:
        """It is written over its own letters, so that parts which are alike are solved once."""
        table = to_table(part)
        self._meter.spend(20 + len(table) * (2 + self._tokens // 200), _DOING)
        columns = [label for op, label, _ in table if op == "token"]
        columns += [label.letter for op, label, _ in table if op == "run"]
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
            case = Verdict(from_table(key)[-1], self._at)
            self._solved[key] = self._solve(case, len(tokens), self._meter)
        if (word := self._solved[key]) is not None:
            self._words.append([tokens[letter] for letter in word])


def _ranking(score: Score, queries: tuple[Node, ...], keys: tuple[Node, ...]) -> tuple[Node, Node]:
    """For a constant query: each position's score, and whether it may be attended to."""
    if not isinstance(score, Match):
        return signals.dot_product(queries, keys), ONE

    def step(node: Node, args: list[Node]) -> Node:
        if node.op != "atom":
            return signals.connect(node.op, args)
        side, k, values = node.label
        entry: Node = (queries if side == "i" else keys)[k]
        if entry.args:  # a bit
            return entry
        entries = entry.label if entry.op == "token" else [entry.label]
        return of_token(values >> x & 1 for x in entries)

    allowed = fold(score.frame, step)
    return allowed, allowed
