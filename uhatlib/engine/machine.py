"""A network that looks only left, as a deterministic machine.

Its state has one register for each head and class of queries, with the best candidate so far. A
head with several classes is a *table*, since its query selects one of its registers. The other
heads and the runs of automata make up the finite *control*.
"""

from functools import reduce
from math import prod
from typing import NamedTuple

import numpy as np

from uhatlib.engine.arrays import WORD_BITS, Array, Field, KeyLayout, cost, pack
from uhatlib.engine.diagrams import Diagrams
from uhatlib.engine.exploring import SEARCHING, Space
from uhatlib.engine.network import Network
from uhatlib.engine.registers import Register

_MOST_ABSORBING_VALUES = 8


class Lookup:
    """A diagram as one array for each of its variables, to be evaluated on many states at once."""

    def __init__(self, diagrams: Diagrams, function: int) -> None:
        self.tables: list[tuple[int, int, Array]] = []
        nodes = [function]
        for variable in diagrams.variables(function):
            asking = {x: diagrams.children[x] for x in nodes if diagrams.variable[x] == variable}
            size = len(next(iter(asking.values())))
            diagrams.meter.spend(5 + len(nodes) * size // 6, "tabulating the heads")
            rows = (asking.get(node) or (node,) * size for node in nodes)
            number: dict[int, int] = {}
            table = [number.setdefault(child, len(number)) for row in rows for child in row]
            self.tables.append((variable, size, np.array(table, np.intp)))
            nodes = list(number)
        self.values = [diagrams.value[leaf] for leaf in nodes]

    def index(self, variables: dict[int, Array]) -> Array:
        """Which of `self.values` the function takes."""
        at = None
        for variable, size, table in self.tables:
            at = table.take(variables[variable] if at is None else at * size + variables[variable])
        return np.zeros((1, 1, 1), np.intp) if at is None else at

    def __call__(self, variables: dict[int, Array]) -> Array:
        values: Array = np.array(self.values, np.intp).take(self.index(variables))
        return values


class Slot(NamedTuple):
    field: Field
    incoming: Lookup
    register: Register


class Latch(NamedTuple):
    """An absorbing value of a register. Once it is reached, some other registers cannot matter."""

    field: Field
    code: int
    keeps: Array  # a mask for the key
    rejects: bool  # whether no later position can accept


class Step(NamedTuple):
    """What happens to some states. Arrays broadcast to (states, letters, guesses)."""

    variables: dict[int, Array]
    classes: dict[int, Array]  # of each table
    codes: dict[Field, Array]  # of the next state


class RegisterMachine:
    def __init__(self, network: Network) -> None:
        self.network, diagrams = network, network.diagrams
        self.meter, self.letters = diagrams.meter, len(network.first_token)
        self.output = Lookup(diagrams, network.output)
        self.queries = {
            variable: Lookup(diagrams, head.query)
            for variable, head in network.heads.items()
            if len(head.candidates) > 1
        }
        layout = KeyLayout()
        self.accepts = layout.add(2)
        self.runs = {variable: layout.add(len(run.table)) for variable, run in network.runs.items()}
        self.slots = {v: self._slots(v, layout) for v in network.heads if v not in self.queries}
        self.control_words, self.control_bound = layout.words, layout.bound
        self.slots |= {variable: self._slots(variable, layout) for variable in self.queries}
        self.space = Space(layout.words, layout.bound, self.letters, self.successors)
        self.latches = self._latches()

        tables = ((v, [slot.register for slot in self.slots[v]]) for v in self.queries)
        self.domains = {v: 1 + max(each.value.max() for each in table) for v, table in tables}
        self.guesses = prod(map(int, self.domains.values()))
        slots = [slot for slots in self.slots.values() for slot in slots]
        lookups = [self.output, *self.queries.values(), *(slot.incoming for slot in slots)]
        self._operations = 10 + 6 * (len(slots) + len(self.runs) + len(self.latches))
        self._operations += sum(2 * len(lookup.tables) for lookup in lookups)

    def _slots(self, variable: int, layout: KeyLayout) -> list[Slot]:
        head, slots = self.network.heads[variable], []
        for candidates in head.candidates:
            self.meter.spend(50, "tabulating the heads")
            incoming = Lookup(self.network.diagrams, candidates)
            register = Register(incoming.values, head.near)
            slots.append(Slot(layout.add(len(register.value)), incoming, register))
        return slots

    def _latches(self) -> list[Latch]:
        heads, output, diagrams = self.network.heads, self.network.output, self.network.diagrams
        fields = {variable: [field] for variable, field in self.runs.items()}
        fields |= {v: [slot.field for slot in slots] for v, slots in self.slots.items()}
        # The bits of the state that each variable depends on, now or through earlier positions.
        needs = {0: 0} | {v: sum(f.mask << f.place for f in fields[v]) for v in fields}

        def needed(*functions: int) -> int:
            variables = (v for function in functions for v in diagrams.variables(function))
            return reduce(int.__or__, map(needs.__getitem__, variables), 0)

        for variable, head in self.meter.timed(heads.items(), "tabulating the heads"):
            needs[variable] |= needed(head.query, *head.candidates)

        latches, everything = [], needed(output)
        for variable in diagrams.variables(output):
            for code, value in self._absorbing(variable)[:_MOST_ABSORBING_VALUES]:
                field, rest = fields[variable][0], diagrams.restrict(output, variable, value)
                keeps, rejects = needed(rest) | field.mask << field.place, rest == diagrams.leaf(0)
                if rejects or everything & ~keeps:
                    keeps |= self.accepts.mask
                    shifts = range(0, WORD_BITS * self.space.words, WORD_BITS)
                    words = [keeps >> shift & (1 << WORD_BITS) - 1 for shift in shifts]
                    latches.append(Latch(field, code, np.array(words, np.int64), rejects))
        return latches

    def _absorbing(self, variable: int) -> list[tuple[int, int]]:
        """The codes that a variable of the control never leaves, each with its value."""
        if variable in self.runs:
            run = self.network.runs[variable]
            sinks = (run.table == np.arange(len(run.table))[:, None]).all(axis=1)
            return [(state, int(run.output[state])) for state in np.flatnonzero(sinks).tolist()]
        if variable == 0 or variable in self.queries:
            return []
        register = self.slots[variable][0].register
        return [(code, int(register.value[code])) for code in register.absorbing()]

    def step(self, keys: Array, guessing: bool = False) -> Step:
        """Read every letter. If `guessing`, ignore the tables and try every value they may give."""
        size = len(keys) * self.letters * (1 + self.guesses // 8 if guessing else 1)
        self.meter.spend(cost(self._operations, size // 2), SEARCHING)
        keys, codes, classes = keys[:, None, None], {}, {}
        variables = {0: np.arange(self.letters).reshape(1, -1, 1)}
        for variable, field in self.runs.items():
            run = self.network.runs[variable]
            columns = run.letter[self.network.first_token][variables[0]]
            codes[field] = run.table[field.read(keys), columns]
            variables[variable] = run.output[codes[field]].astype(np.intp)
        if guessing:
            guesses = np.indices(tuple(self.domains.values())).reshape(len(self.domains), 1, 1, -1)
            variables |= zip(self.domains, guesses, strict=True)

        for variable, slots in self.slots.items():
            if variable in self.queries:
                classes[variable] = self.queries[variable](variables)
                if guessing:
                    continue
            held = [slot.field.read(keys) for slot in slots]
            values = [s.register.value.take(code) for s, code in zip(slots, held, strict=True)]
            variables[variable] = values[0]
            if variable in classes:
                rows = np.arange(len(keys)).reshape(-1, 1, 1)
                variables[variable] = np.stack(values)[classes[variable], rows, 0, 0]
        for variable, slots in self.slots.items():
            for field, incoming, register in () if guessing and variable in classes else slots:
                if field.mask:
                    codes[field] = register.after(field.read(keys), incoming.index(variables))
        codes[self.accepts] = self.output(variables)
        return Step(variables, classes, codes)

    def forget(self, keys: Array) -> Array:
        """Clear the registers that a latch has made irrelevant, in place."""
        for field, code, keeps, _ in self.latches:
            where = (field.read(keys) == code)[..., None]
            np.bitwise_and(keys, keeps[: keys.shape[-1]], out=keys, where=where)
        return keys

    def successors(self, keys: Array) -> Array:
        codes, shape = self.step(keys).codes, (len(keys), self.letters, 1)
        return self.forget(pack(codes.items(), self.space.words, shape)[:, :, 0])
