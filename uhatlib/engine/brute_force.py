"""Brute force: running the shortest words, many at once.

Dense weights may be beyond any proof, and still have a witness of a few tokens. Here a signal's
value is an array with a row for each position and a column for each word.
"""

import math
from collections import Counter
from itertools import islice, product

import numpy as np

from uhatlib.boolean.nodes import Node, postorder
from uhatlib.budget import Meter
from uhatlib.engine.arrays import Array, compute, cost, cost_on, integers
from uhatlib.engine.automata import letters_of
from uhatlib.engine.signals import HeadSpec
from uhatlib.engine.turns import NoAnswer

_LONGEST, _FEW_WORDS = 3, 300  # tokens; or more, while the words of one length are so few
_FIRST_BATCH, _LARGEST_BATCH = 40, 10_000  # words
_DOING = "trying short words"


class BruteForce:
    """If `first_word` is cut short, the next call goes on from the same batch."""

    def __init__(self, signal: Node, tokens: int, meter: Meter) -> None:
        self._nodes, self._meter = postorder(signal), meter
        letters = letters_of(self._nodes, tokens).members.tolist()
        self._longest = max(_LONGEST, int(math.log(_FEW_WORDS, max(len(letters), 2))))
        lengths = range(1, self._longest + 1)
        self._words = (word for length in lengths for word in product(letters, repeat=length))
        self._batch = list(islice(self._words, _FIRST_BATCH))

    def first_word(self) -> Array:
        """The first word at whose last position the signal is 1, if it is one of the short ones."""
        while batch := self._batch:
            self._meter.rule_out(len(batch[0]) - 1)
            self._meter.spend(len(batch), _DOING)
            lengths = np.array([len(word) for word in batch])
            tokens = np.array([word + (0,) * (len(batch[-1]) - len(word)) for word in batch]).T
            verdicts = self._run(tokens, lengths)[lengths - 1, np.arange(len(batch))]
            if verdicts.any():
                return np.array(batch[np.flatnonzero(verdicts)[0]])
            self._batch = list(islice(self._words, min(16 * len(batch), _LARGEST_BATCH)))
        self._meter.rule_out(self._longest)
        raise NoAnswer

    def _run(self, tokens: Array, lengths: Array) -> Array:
        uses = Counter(arg for node in self._nodes for arg in node.args)
        values: dict[Node, Array] = {}
        attended: dict[object, tuple[Array, Array]] = {}  # shared by the values that a head fetches
        for node in self._nodes:
            args = [values[arg] for arg in node.args]
            self._meter.spend(6 + cost_on(args, 3, 0.1), _DOING)
            self._meter.hold(0, tokens.size * (len(values) + 9 * len(attended)), _DOING)
            if node.op == "constant":
                values[node] = np.broadcast_to(integers([node.label]), tokens.shape)
            elif node.op == "token":
                self._meter.spend(len(node.label) // 15, _DOING)
                values[node] = integers(node.label)[tokens]
            elif node.op == "run":
                states = [np.zeros_like(lengths)]
                for row in node.label.letter[tokens]:
                    states.append(node.label.table[states[-1], row])
                values[node] = node.label.output[np.array(states[1:])]
            elif node.op == "attend":
                if (head := (node.label, node.args[:-1])) not in attended:
                    attended[head] = self._attend(node.label, args, lengths)
                position, found = attended[head]
                values[node] = np.take_along_axis(args[-1], position, axis=0) * found
            else:
                values[node] = compute(node, args)
            for arg in node.args:
                uses[arg] -= 1
                if not uses[arg]:
                    del values[arg]
        return values[self._nodes[-1]]

    def _attend(self, spec: HeadSpec, args: list[Array], lengths: Array) -> tuple[Array, Array]:
        """The attended positions, and where there is one. The axes are j, i and word."""
        queries, keys, _ = spec.split(args)
        i = np.arange(len(args[0]))
        j = i[::-1] if spec.backwards == spec.near else i  # the first of equals wins
        steps = cost(30 + 4 * spec.score.steps, len(i) * args[0].size)
        self._meter.spend(steps + cost_on(args, 8, len(i) / 5), _DOING)
        scores, allowed = spec.score.pairs(queries, [key[j, None] for key in keys])
        i, js = i[:, None], j[:, None, None]
        allowed = allowed & (js < i if spec.backwards else js > i) & (js < lengths)
        ranks = np.where(allowed, scores, np.min(scores, keepdims=True) - 1)
        return j[ranks.argmax(axis=0)], allowed.any(axis=0)
