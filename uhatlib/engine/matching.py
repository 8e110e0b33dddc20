"""Proving two models equal piece by piece, without the automaton of either.

After `merging`, a head is just what it does for later heads, however it was written. So the heads
are compared from the first to the last, and two that have the same candidates for the same queries
get one variable. If every head of one model finds its twin in the other, then "they differ" comes
out false, whatever values those variables have.
"""

from uhatlib.engine.diagrams import Diagrams
from uhatlib.engine.merging import merged
from uhatlib.engine.network import Compiler
from uhatlib.engine.registers import rankings
from uhatlib.engine.signals import HeadSpec
from uhatlib.engine.turns import NoAnswer


class Matcher(Compiler):
    def first_word(self) -> None:
        """None, if the signal is 0 at every position of every word. It never finds a word."""
        network = merged(self.build())
        diagrams, twins = network.diagrams, dict[tuple[bool, bool, int], int]()
        first_twin = 1 + max([0, *network.heads, *network.runs])
        by_twin: dict[int, int] = {}  # each head's value, as a function of the new variables

        def replaced(variable: int, *children: int) -> int:
            if variable not in by_twin:  # the letter, or a run
                by_twin[variable] = diagrams.table(variable, range(len(children)))
            return diagrams.select(by_twin[variable], *children)

        rewritten = diagrams.rebuilder(replaced)
        for variable, head in network.heads.items():
            candidates, values = zip(
                *(_in_order(diagrams, rewritten(each)) for each in head.candidates), strict=True
            )
            query, size = rewritten(head.query), max(map(len, values))
            name = (head.backwards, head.near, diagrams.map(candidates.__getitem__, query))
            twin = twins.setdefault(name, first_twin + len(twins))
            meanings = (diagrams.table(twin, own + [0] * (size - len(own))) for own in values)
            by_twin[variable] = diagrams.select(query, *meanings)
        if rewritten(network.output) != diagrams.leaf(0):
            raise NoAnswer

    def _head(self, spec: HeadSpec, args: list[int]) -> list[int]:
        """A head with one query is put in a form that does not depend on who wrote it.

        Weights attend somewhere even if no position matches, and may fetch 1 − x in place of x. So
        one variable says whether a best key was found, and at which letter. Only then does a
        value's own variable count, which numbers what the value can be as it comes.
        """
        diagrams, fetch = self._diagrams, super()._head
        queries, keys, values = spec.split(args)
        query, key = diagrams.joined(queries), diagrams.joined(keys)
        if diagrams.children[query]:
            return fetch(spec, args)
        listed, zero = diagrams.values(key), diagrams.leaf(0)
        (levels,) = rankings(spec.score, diagrams.values(query), listed, diagrams.meter)
        top = max(level or 0 for level in levels)
        is_best = diagrams.map(lambda each: int(levels[listed.index(each)] == top), key)

        def where(otherwise: int, at_best: int) -> int:
            return fetch(spec, [*queries, *keys, diagrams.select(is_best, otherwise, at_best)])[0]

        letters = range(1, len(self._network.first_token) + 1)
        best_letter = diagrams.select(is_best, zero, diagrams.table(0, letters))
        letter = where(zero, best_letter)

        def fetched(value: int) -> int:
            pairs = diagrams.values(
                diagrams.joined([best_letter, diagrams.select(is_best, zero, value)])
            )
            pairs = [pair for pair in pairs if pair[0]]
            if len(by_letter := dict(pairs)) == len(pairs):
                found = [diagrams.leaf(by_letter.get(each, 0)) for each in letters]
            else:
                number = {v: k for k, v in enumerate(dict.fromkeys(v for _, v in pairs))}
                numbers = where(zero, diagrams.map(lambda v: number.get(v, 0), value))
                found = [diagrams.map(list(number).__getitem__, numbers)] * len(letters)
            elsewhere = where(value, zero) if set(levels) - {None, top} else zero
            return diagrams.select(letter, elsewhere, *found)

        return list(map(fetched, values))


def _in_order(diagrams: Diagrams, candidates: int) -> tuple[int, list[int]]:
    """The candidates with their values numbered as they come, and the old number of each."""
    values = dict.fromkeys([0, *(each[1] for each in diagrams.values(candidates) if each)])
    number = {value: k for k, value in enumerate(values)}
    return diagrams.map(lambda each: each and (each[0], number[each[1]]), candidates), list(values)
