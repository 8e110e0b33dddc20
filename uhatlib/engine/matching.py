"""Proving two models equal piece by piece, without the automaton of either.

After `merging`, a head is just what it does for later heads, however it was written. So the heads
are compared from the first to the last, and two that have the same candidates for the same queries
get one variable. If every head of one model finds its twin in the other, then "they differ" comes
out false, whatever values those variables have.
"""

from uhatlib.engine.diagrams import Diagrams
from uhatlib.engine.merging import merged
from uhatlib.engine.network import Compiler
from uhatlib.engine.turns import NoAnswer


def no_word(compiler: Compiler) -> None:
    """Returns only if the signal is 0 at every position of every word."""
    network = merged(compiler.build())
    diagrams, twins = network.diagrams, dict[tuple[bool, bool, int], int]()
    first_twin = 1 + max([0, *network.heads, *network.runs])
    by_twin: dict[int, int] = {}  # each head's value, as a function of the new variables

    def replaced(variable: int, *children: int) -> int:
        if variable not in by_twin:  # the letter, or a run
            by_twin[variable] = diagrams.table(variable, range(len(children)))
        return diagrams.select(by_twin[variable], *children)

    rewritten = diagrams.rebuilder(replaced)
    for variable, head in network.heads.items():
        by_class = (_in_order(diagrams, rewritten(each)) for each in head.candidates)
        candidates, values = zip(*by_class, strict=True)
        query, size = rewritten(head.query), max(map(len, values))
        name = (head.backwards, head.near, diagrams.map(candidates.__getitem__, query))
        twin = twins.setdefault(name, first_twin + len(twins))
        meanings = (diagrams.table(twin, own + [0] * (size - len(own))) for own in values)
        by_twin[variable] = diagrams.select(query, *meanings)
    if rewritten(network.output) != diagrams.leaf(0):
        raise NoAnswer


def _in_order(diagrams: Diagrams, candidates: int) -> tuple[int, list[int]]:
    """The candidates with their values numbered as they come, and the old number of each."""
    values = dict.fromkeys([0, *(each[1] for each in diagrams.values(candidates) if each)])
    number = {value: k for k, value in enumerate(values)}
    return diagrams.map(lambda each: each and (each[0], number[each[1]]), candidates), list(values)
