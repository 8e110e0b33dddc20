"""Shrinking each head to the distinctions that later heads and the output depend on.

Weights fetch a whole counter and compare it afterwards. For one query, all the counters that fail
the comparison are equivalent, and so are the scores that they had. Merging those turns the head
back into a table with a small entry for each query.
"""

from collections import defaultdict
from dataclasses import replace

from uhatlib.engine.diagrams import Diagrams
from uhatlib.engine.network import DiagramHead, Network
from uhatlib.engine.registers import Candidate, fewest_levels


def merged(network: Network) -> Network:
    """The network with the fewest values, levels and classes, and without unread heads."""
    diagrams = network.diagrams
    current = {network.output: network.output}  # each function kept, and what it has become
    readers: dict[int, list[int]] = defaultdict(list)
    heads: dict[int, DiagramHead] = {}

    def keep(function: int) -> None:
        current[function] = function
        for variable in diagrams.variables(function):
            readers[variable].append(function)

    keep(network.output)
    for variable, head in sorted(network.heads.items(), reverse=True):
        reading = [f for f in readers[variable] if diagrams.support[current[f]] >> variable & 1]
        if not reading:
            continue
        numbers = _alike(diagrams, variable, head, [current[f] for f in reading])
        for f in reading:
            current[f] = _renumbered(diagrams, variable, head.query, current[f], numbers)
        pairs = zip(head.candidates, numbers, strict=True)
        candidates = [_renumbered_candidates(diagrams, *pair) for pair in pairs]
        classes = {candidate: c for c, candidate in enumerate(dict.fromkeys(candidates))}
        query = diagrams.map([classes[each] for each in candidates].__getitem__, head.query)
        heads[variable] = replace(head, query=query, candidates=tuple(classes))
        # A function may now depend on what the query depends on.
        for earlier in diagrams.variables(head.query):
            readers[earlier] = list(dict.fromkeys(readers[earlier] + reading))
        for function in dict.fromkeys([query, *classes]):
            if function not in current:
                keep(function)

    def updated(head: DiagramHead) -> DiagramHead:
        candidates = tuple(current[f] for f in head.candidates)
        return replace(head, query=current[head.query], candidates=candidates)

    heads = {variable: updated(head) for variable, head in reversed(heads.items())}
    runs = {variable: run for variable, run in network.runs.items() if readers[variable]}
    return replace(network, heads=heads, runs=runs, output=current[network.output])


def _alike(
    diagrams: Diagrams, variable: int, head: DiagramHead, functions: list[int]
) -> list[dict[int, int]]:
    """For each class, a new number for each value: equal where no function tells two apart."""

    def above(query: int, node: int) -> bool:
        is_read = diagrams.support[node] >> variable & 1
        return bool(is_read and (diagrams.children[query] or diagrams.variable[node] < variable))

    asking: list[dict[int, None]] = [{} for _ in head.candidates]
    for function in functions:
        for query, node in diagrams.reach((head.query, function), above):
            if diagrams.variable[node] == variable:
                asking[diagrams.value[query]][node] = None

    result = []
    for nodes, candidates in zip(asking, head.candidates, strict=True):
        values = sorted({0, *(each[1] for each in diagrams.values(candidates) if each)})
        diagrams.meter.spend(len(values) * (1 + len(nodes) // 20), "merging a head's values")
        outcomes = list(zip(*(diagrams.children[node] for node in nodes), strict=True))
        seen: dict[tuple[int, ...], int] = {}
        result.append({v: seen.setdefault(outcomes[v] if nodes else (), len(seen)) for v in values})
    return result


def _renumbered(
    diagrams: Diagrams, variable: int, query: int, function: int, numbers: list[dict[int, int]]
) -> int:
    """The function, for a variable whose values have their new numbers."""
    size = 1 + max(max(number.values()) for number in numbers)
    olds = [{new: old for old, new in number.items()} for number in numbers]

    def settle(query: int, node: int) -> int | None:
        if not diagrams.support[node] >> variable & 1:
            return node
        if diagrams.children[query] or diagrams.variable[node] < variable:
            return None
        old, children = olds[diagrams.value[query]], diagrams.children[node]
        return diagrams.node(variable, tuple(children[old.get(new, 0)] for new in range(size)))

    return diagrams.build((query, function), settle)


def _renumbered_candidates(diagrams: Diagrams, candidates: int, number: dict[int, int]) -> int:
    def renamed(candidate: Candidate) -> Candidate:
        return candidate and (candidate[0], number[candidate[1]])

    levels = fewest_levels(map(renamed, diagrams.values(candidates)))
    return diagrams.map(lambda candidate: levels[renamed(candidate)], candidates)
