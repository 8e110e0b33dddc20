"""The moves of a machine with tables, each worked out once, as two masks on a Python integer.

A search that is millions of levels deep and a few states wide gives numpy nothing to batch. But it
meets few controls, and each of those reads few of the tables' registers.
"""

from typing import NamedTuple

import numpy as np

from uhatlib.engine.abstraction import Abstraction
from uhatlib.engine.arrays import WORD_BITS, Array
from uhatlib.engine.exploring import SEARCHING
from uhatlib.engine.machine import Slot

# The letters read, the state's bits that stay, and the bits to set. The letters are the digits
# of a number, counted from 1, with the last letter the most significant.
Move = tuple[int, int, int]

LETTER_BITS = 31
_LONGEST_MACRO, _WIDEST_MACRO, _MOST_MACROS = 8, 64, 500_000
_PREPARED_AT_ONCE = 1 << 14  # combinations of a control, a letter and a guess


class _Options(NamedTuple):
    """A control's live moves, a row for each, before the tables say which of them are real."""

    digit: list[int]
    target: list[int]
    asked: Array  # for each table, the slot that is read
    guessed: Array  # and the value that it must hold
    code: Array  # for each slot, the new candidate
    beats: Array


class Moves(dict[int, list[Move]]):
    """The moves from a state, by those of its bits that they depend on.

    A state is an integer: the tables' registers, above the number of its control.
    """

    def __init__(self, abstraction: Abstraction) -> None:
        self.abstraction, self.machine = abstraction, abstraction.machine
        self.slots: list[Slot] = [s for v in self.machine.queries for s in self.machine.slots[v]]
        self.offset = min(slot.field.place for slot in self.slots)
        self.control_bits = len(abstraction.keys).bit_length()
        self.control_mask = (1 << self.control_bits) - 1
        self.shifts = [slot.field.place - self.offset + self.control_bits for slot in self.slots]
        self.masks = [s.field.mask << k for s, k in zip(self.slots, self.shifts, strict=True)]
        self.depends_on = [0] * len(abstraction.keys)  # filled in when a control is first reached
        self._live = np.flatnonzero(np.append(True, abstraction.is_live[1:]))  # and the start
        self._options: dict[int, _Options] = {}
        self.bytes = 0  # of the options

    def prepare(self, control: int) -> int:
        """Work out a control's options, and return the bits that its moves depend on.

        Its neighbours in the list of live controls are prepared too, as that costs numpy little
        more.
        """
        machine = self.machine
        size = max(1, _PREPARED_AT_ONCE // (machine.letters * machine.guesses))
        first = int(np.searchsorted(self._live, control)) // size * size
        controls = self._live[first : first + size]
        step, places, target = self.abstraction.follow(self.abstraction.keys[controls], True)
        live = self.abstraction.is_live[target]
        source, letter, guess, target = (column[live] for column in (*places, target))

        def rows(columns: list[Array]) -> Array:
            shape = (len(controls), machine.letters, machine.guesses)
            chosen = [np.broadcast_to(column, shape)[source, letter, guess] for column in columns]
            return np.stack(chosen, axis=1).astype(np.intp, copy=False)

        digit, sizes = letter + 1, [len(machine.slots[variable]) for variable in machine.queries]
        asked = rows(list(step.classes.values())) + np.cumsum([0, *sizes[:-1]])
        candidates = [(slot.register, slot.incoming.index(step.variables)) for slot in self.slots]
        code = rows([register.code[candidate] for register, candidate in candidates])
        beats = rows([register.beats[candidate] for register, candidate in candidates])
        guessed = rows([step.variables[variable] for variable in machine.queries])
        self.bytes += 1_000 * len(controls) + 2 * (asked.nbytes + code.nbytes) + 50 * len(target)
        machine.meter.hold(0, self.bytes, SEARCHING)

        # Moves depend on the slots that are read, and on those where a candidate may win or lose.
        is_open = (beats > 0) & (beats < [len(slot.register.value) for slot in self.slots])
        bounds = np.searchsorted(source, np.arange(len(controls) + 1)).tolist()
        for each, own in zip(controls.tolist(), map(slice, bounds, bounds[1:]), strict=True):
            tables = (table[own] for table in (asked, guessed, code, beats))
            self._options[each] = _Options(digit[own].tolist(), target[own].tolist(), *tables)
            relevant = {*asked[own].flat, *np.flatnonzero(is_open[own].any(axis=0))}
            self.depends_on[each] = sum(self.masks[k] for k in relevant) | self.control_mask
        return self.depends_on[control]

    def targets(self, control: int) -> list[int]:
        return self._options[control].target

    def __missing__(self, bits: int) -> list[Move]:
        self.machine.meter.spend(30 + len(self.slots), SEARCHING)
        options = self._options[bits & self.control_mask]
        held = [(bits & mask) >> shift for mask, shift in zip(self.masks, self.shifts, strict=True)]
        values = np.array([s.register.value[c] for s, c in zip(self.slots, held, strict=True)])
        moves = self[bits] = []
        for row in np.flatnonzero((values[options.asked] == options.guessed).all(axis=1)).tolist():
            keep = usable = self._still_needed(options.target[row])
            put = 0
            for k in np.flatnonzero(options.beats[row] > held).tolist():
                keep &= ~self.masks[k]
                put |= int(options.code[row, k]) << self.shifts[k]
            moves.append((options.digit[row], keep, put & usable | options.target[row]))
        return moves

    def _still_needed(self, control: int) -> int:
        """The tables' bits that the control's latches do not clear."""
        key, needed = self.abstraction.keys[control].tolist(), -1
        for field, code, keeps, _ in self.machine.latches:
            if key[field.word] >> field.shift & field.mask == code:
                needed &= sum(word << WORD_BITS * k for k, word in enumerate(keeps.tolist()))
        return needed >> self.offset << self.control_bits


class NeedsSingleMoves(Exception):
    """A state inside a macro move accepts, or the macro moves have become too many."""


class MacroMoves(dict[int, list[Move]]):
    """Several moves in one, used like `Moves`. A wrong guess often dies within them."""

    def __init__(self, moves: Moves) -> None:
        self._moves, self._base = moves, moves.machine.letters + 1
        self.length = min(_LONGEST_MACRO, LETTER_BITS // self._base.bit_length())
        self.depends_on = [0] * len(moves.depends_on)

    def prepare(self, control: int) -> int:
        moves, bits, controls = self._moves, 0, {control}
        for _ in range(self.length):
            moves.machine.meter.spend(5 * len(controls), SEARCHING)
            for each in sorted(controls):
                bits |= moves.depends_on[each] or moves.prepare(each)
            controls = {target for each in controls for target in moves.targets(each)}
        self.depends_on[control] = bits
        return bits

    def __missing__(self, bits: int) -> list[Move]:
        moves, macros = self._moves, [(0, -1, 0)]
        for done in range(self.length):
            moves.machine.meter.spend(2 + 3 * len(macros), SEARCHING)
            longer = []
            for letters, kept, set_so_far in macros:
                state = bits & kept | set_so_far
                control = state & moves.control_mask
                if moves.abstraction.accepts[control]:
                    raise NeedsSingleMoves
                for digit, keep, put in moves[state & moves.depends_on[control]]:
                    letters_now = letters + digit * self._base**done
                    longer.append((letters_now, kept & keep, set_so_far & keep | put))
            macros = longer
            if len(macros) > _WIDEST_MACRO or len(self) > _MOST_MACROS:
                raise NeedsSingleMoves
        self[bits] = macros
        return macros
