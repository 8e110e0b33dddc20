"""Tiles that count to 2^(2^n), and their shortest word."""

from __future__ import annotations

import operator
import sys
from collections.abc import Iterator, Mapping
from typing import overload

import numpy as np

from uhatlib._support.argument_checks import whole_number
from uhatlib.errors import BudgetExceeded, UhatError, brief, spell_count
from uhatlib.tiling import ruler
from uhatlib.tiling.encoding import cell
from uhatlib.tiling.problem import Problem, check_n
from uhatlib.tiling.ruler import NamedTile
from uhatlib.words import MAX_LENGTH, Codes, LazyWord, Word

# Z and O are the digits 0 and 1, and are drawn so; the number 0 is the blank colour.
# The lowest digit is on the right and starred; c is the carry.
_DIGITS: list[NamedTile] = [
    (0, "Z", 0, "Z"),
    (0, "O", 0, "O"),
    (0, "O", "c", "Z"),
    ("c", "Z", "c", "O"),
    (0, "O*", 0, "Z*"),
    ("c", "Z*", 0, "O*"),
]
_TOP_ROW: list[NamedTile] = [(0, 0, "K", "O"), ("K", 0, "K", "O"), ("K", 0, 0, "O*")]

MAX_N_FOR_LENGTH = 24  # the length itself is a number of 2^n bits
MAX_N_FOR_ROWS = 16
MAX_STREAMED = 100_000  # tokens, from n = 5 on


def counter(n: int) -> Problem:
    """Return a `Problem` of 4n + 7 tiles whose lowest tiling has n + 2^(2^n) rows.

    They are a ruler, a binary counter and a top row. Raises UhatError unless n is from 1 to 256.

    >>> len(tiling.solve(tiling.counter(2)))
    18
    """
    return Problem(n, [*ruler.tiles(check_n(n), "Z", "Z*"), *_DIGITS, *_TOP_ROW], _TOP_ROW[-1])


def counter_word(n: int) -> CounterWord:
    """Return the shortest word that `program(counter(n))` accepts, as a `CounterWord`.

    That is a lazy sequence: it works out a token when asked. Raises UhatError unless n is a whole
    number from 1 to 256.

    >>> word = tiling.counter_word(5)
    >>> word.length, word[-1]
    (962072675424, '#')
    """
    return CounterWord(n)


class _LengthOverflow(BudgetExceeded, OverflowError):
    pass


class CounterWord(LazyWord):
    """The word of `counter_word(n)`, which works out its tokens on demand.

    It has (n + 2) · 2^n · (n + 2^(2^n)) tokens. Index it, slice it, or give it to a model. What
    would list too many of them raises BudgetExceeded.

    >>> tiling.CounterWord(1)[:6]
    <word '0 t0 # 1 t1 #'>
    """

    def __init__(self, n: int) -> None:
        problem = counter(n)
        self.alphabet, self._n, self._width = problem.alphabet, problem.n, problem.width
        self._first_digit = len(problem.tiles) - len(_DIGITS) - len(_TOP_ROW)
        self._changes: Mapping[int, str] = {}

    @property
    def height(self) -> int:
        """The number of rows."""
        if self._n > MAX_N_FOR_LENGTH:
            raise BudgetExceeded(
                f"this word's length has over 2^{self._n} binary digits; "
                f"it is worked out only up to n = {MAX_N_FOR_LENGTH}"
            )
        return self._n + (1 << self._width)

    @property
    def length(self) -> int:
        """The number of tokens, also where `len` would overflow."""
        return (self._n + 2) * self._width * self.height

    def __len__(self) -> int:
        if self._n > MAX_N_FOR_LENGTH or self.length > sys.maxsize:
            raise _LengthOverflow(f"the word for n = {self._n} is too long for len(); use .length")
        return self.length

    def __bool__(self) -> bool:
        return True

    def _has_row(self, row: int) -> bool:
        return row < self._n or (row - self._n).bit_length() <= self._width

    def position(self, row: int, column: int) -> int:
        """Return where the token of that cell's tile stands in the word. All three count from 0.

        Raises UhatError if the tiling has no such cell.

        >>> tiling.counter_word(1).position(row=0, column=1)
        4
        """
        row, column = whole_number(row, "the row"), whole_number(column, "the column")
        if not self._has_row(row) or column >= self._width:
            raise UhatError(f"the tiling has no cell at row {brief(row)}, column {brief(column)}")
        return (row * self._width + column) * (self._n + 2) + self._n

    def row(self, row: int) -> tuple[int, ...]:
        """Return the tiles of one row, as indices into `counter(n).tiles`. Row -1 is the top one.

        Raises UhatError if there is no such row or `replace` has removed one of its tiles, and
        BudgetExceeded for n above 16.

        >>> tiling.counter_word(1).row(-1)
        (8, 10)
        """
        if self._n > MAX_N_FOR_ROWS:
            raise BudgetExceeded(f"whole rows are listed only up to n = {MAX_N_FOR_ROWS}")
        row += self.height if isinstance(row, int) and row < 0 else 0
        tokens = [self[self.position(row, column)] for column in range(self._width)]
        if not all(token.startswith("t") for token in tokens):
            raise UhatError(f"a tile of row {row} was replaced by a token that is no tile")
        return tuple(int(token[1:]) for token in tokens)

    def replace(self, position: int, token: str) -> CounterWord:
        """Return a copy, just as lazy, with this token at that position, counted from 0.

        Raises UhatError if the word has no such position, or the alphabet no such token.

        >>> tiling.counter_word(1).replace(0, "#")[:3]
        <word '# t0 #'>
        """
        if token not in self.alphabet:
            raise UhatError(f"{brief(token)} is not in the alphabet {brief(list(self.alphabet))}")
        changed = CounterWord(self._n)
        changed._changes = {**self._changes, self._checked(position): token}
        return changed

    def _tile(self, row: int, column: int) -> int:
        if row < self._n:
            return ruler.tile_at(row, column)
        # This row adds 1 to `number`. The carry runs through its trailing ones.
        number, digit = row - self._n, self._width - 1 - column
        trailing_ones = (number ^ (number + 1)).bit_length() - 1
        if trailing_ones == self._width:
            return self._first_digit + len(_DIGITS) + (0 if column == 0 else 1 if digit else 2)
        kind = 4 if digit == 0 else 2 if digit <= trailing_ones else 0
        return self._first_digit + kind + (number >> digit & 1)

    def _checked(self, position: int) -> int:
        place = operator.index(position)
        place += self.length if place < 0 else 0
        if place < 0 or not self._has_row(place // ((self._n + 2) * self._width)):
            raise _OutOfRange(f"the word has no position {brief(position)}")
        return place

    @overload
    def __getitem__(self, position: int) -> str: ...
    @overload
    def __getitem__(self, position: slice) -> Word: ...
    def __getitem__(self, position: int | slice) -> str | Word:
        if isinstance(position, slice):
            return self._slice(position)
        place = self._checked(position)
        cells, offset = divmod(place, self._n + 2)
        row, column = divmod(cells, self._width)
        return self._changes.get(place) or cell(self._n, column, self._tile(row, column))[offset]

    def _slice(self, span: slice) -> Word:
        bounded = span.stop is not None and min(span.start or 0, span.stop, span.step or 1) >= 0
        # A stretch near the start needs no length, which may be out of reach.
        end = span.stop if bounded and self._n > MAX_N_FOR_LENGTH else self.length
        places = range(end)[span]
        if places[MAX_LENGTH:]:
            raise BudgetExceeded(f"a slice is limited to {MAX_LENGTH:,} tokens")
        if len(places) > 100_000 and self._n <= 4:
            return Word(map(self.alphabet.__getitem__, self._codes()[span].tolist()))
        return Word(map(self.__getitem__, places))

    def __iter__(self) -> Iterator[str]:
        if self._n <= 4:
            return map(self.alphabet.__getitem__, self._codes().astype(np.uint8).tobytes())
        return self._stream(range(MAX_STREAMED))

    def __reversed__(self) -> Iterator[str]:
        return reversed(self[:]) if self._n <= 4 else self._stream(range(-1, -1 - MAX_STREAMED, -1))

    def index(self, value: str, start: int = 0, stop: int | None = None) -> int:
        """Return the first position of a token, from `start` and before `stop`.

        As for a list, it raises ValueError if there is none.

        >>> tiling.counter_word(1).index("#")
        2
        """
        if start or stop is not None:
            return slice(start, stop).indices(self.length)[0] + self[start:stop].index(value)
        return operator.indexOf(self, value)

    def _stream(self, places: range) -> Iterator[str]:
        """A loop over the whole of such a word would never end, so it is stopped."""
        yield from map(self.__getitem__, places)
        raise BudgetExceeded(
            f"the word for n = {self._n} is too long to go through: a loop gets "
            f"{MAX_STREAMED:,} tokens. Index it or slice it."
        )

    def _codes(self) -> Codes:
        n, width, code = self._n, self._width, self.alphabet.index
        grid = np.empty((self.height, width, n + 2), np.intp)
        grid[:] = [list(map(code, cell(n, column, 0))) for column in range(width)]
        # A counter tile depends on its digit and on whether the digits below it are all ones.
        number, digit = np.arange(1 << width)[:, None], np.arange(width)[::-1]
        carried = (number + 1) % (1 << digit) == 0
        kind = np.where(digit == 0, 4, 2 * carried) + (number >> digit & 1)
        grid[n:, :, n] += self._first_digit + kind
        for row in (*range(n), self.height - 1):
            grid[row, :, n] = [code(f"t{self._tile(row, column)}") for column in range(width)]
        codes = grid.reshape(-1)
        for position, token in self._changes.items():
            codes[position] = code(token)
        return codes

    def __repr__(self) -> str:
        length = "" if self._n > MAX_N_FOR_LENGTH else f", {spell_count(self.length)} tokens"
        changes = f", {len(self._changes)} changed" if self._changes else ""
        return f"<counter word for n = {self._n}{length}{changes}>"


class _OutOfRange(UhatError, IndexError):
    pass
