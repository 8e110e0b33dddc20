"""Turing machines, and tiles whose only tilings are a machine's accepting run."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from uhatlib._support.argument_checks import as_tuple, one_of, set_fields, whole_number
from uhatlib.errors import UhatError, brief
from uhatlib.tiling import ruler
from uhatlib.tiling.problem import Colour, Problem, check_n
from uhatlib.tiling.ruler import NamedTile
from uhatlib.words import MAX_LENGTH, Word, WordLike, as_word

Rule = tuple[tuple[str, str], tuple[str, str, str]]
_MOVES = {"L": -1, "S": 0, "R": 1}


@dataclass(frozen=True)
class Configuration:
    """A moment of a run: the machine's `state`, its `head`'s cell (from 0), and its `tape`."""

    state: str
    head: int
    tape: Word

    def __str__(self) -> str:
        cells = (f"{self.state}:{a}" if k == self.head else a for k, a in enumerate(self.tape))
        return " ".join(cells)


@dataclass(frozen=True, init=False)
class TuringMachine:
    """A deterministic machine, whose `rules` are `{(state, read): (next state, write, move)}`.

    A move is "L", "R" or "S" (stay). The head starts on the first cell. The machine accepts on
    reaching the state `accept`, and rejects where no rule applies or the head leaves the tape. The
    tape starts as the input, then blanks; with `end`, its last cell holds that symbol.

    States and symbols are strings with no space or colon. Raises UhatError for a malformed rule, a
    rule for `accept`, or a start state that has no rule.

    >>> rules = {("go", "1"): ("go", "0", "R"), ("go", "_"): ("yes", "1", "S")}
    >>> tiling.TuringMachine(rules, start="go", accept="yes").symbols
    ('_', '1', '0')
    """

    rules: tuple[Rule, ...]
    start: str
    accept: str
    blank: str
    end: str | None

    def __init__(
        self,
        rules: Mapping[tuple[str, str], tuple[str, str, str]],
        start: str,
        accept: str,
        blank: str = "_",
        end: str | None = None,
    ) -> None:
        if not isinstance(rules, Mapping):
            raise UhatError(f"the rules must be a dict, not {brief(rules)}")
        listed = [(as_tuple(k, "a rule's key"), as_tuple(v, "a rule")) for k, v in rules.items()]
        for reads, does in listed:
            if (len(reads), len(does)) != (2, 3):
                raise UhatError(
                    f"a rule is (state, read): (next state, write, move), not {reads}: {does}"
                )
            one_of(does[2], tuple(_MOVES), f"the move of the rule for {reads}")
            if reads[0] == accept:
                raise UhatError(f"the machine stops in {accept!r}, so that state can have no rule")
        names = [start, accept, blank, *(name for k, v in listed for name in (*k, *v))]
        for name in names if end is None else [*names, end]:
            if not isinstance(name, str) or name.split() != [name] or ":" in name:
                raise UhatError(
                    f"states and symbols are strings with no space or ':': {brief(name)}"
                )
        if start != accept and all(reads[0] != start for reads, _ in listed):
            raise UhatError(f"the start state {start!r} has no rule")
        set_fields(self, rules=tuple(listed), start=start, accept=accept, blank=blank, end=end)

    @property
    def symbols(self) -> tuple[str, ...]:
        """The blank, the end symbol, and all that the rules read or write."""
        used = [symbol for reads, does in self.rules for symbol in (reads[1], does[1])]
        return tuple(dict.fromkeys([self.blank, self.end or self.blank, *used]))

    def _input(self, tape: WordLike, cells: int) -> Word:
        given = as_word(tape, self.symbols)
        if len(given) + (self.end is not None) > cells:
            raise UhatError(f"an input of {len(given)} symbols does not fit on {cells} cells")
        return given

    def run(self, cells: int, tape: WordLike = "") -> Iterator[Configuration]:
        """Return an iterator over the configurations on a tape of so many cells.

        `tape` is the input. The iterator ends when the machine stops, which may be never. Raises
        UhatError if the input does not fit.

        >>> rules = {("go", "1"): ("go", "0", "R"), ("go", "_"): ("yes", "1", "S")}
        >>> machine = tiling.TuringMachine(rules, start="go", accept="yes")
        >>> [(now.state, str(now.tape)) for now in machine.run(cells=2, tape="1")]
        [('go', '1_'), ('go', '0_'), ('yes', '01')]
        """
        whole_number(cells, "the number of cells", least=1, limit=MAX_LENGTH)
        given = self._input(tape, cells)
        symbols = [*given, *[self.blank] * (cells - len(given))]
        symbols[-1] = self.end or symbols[-1]
        return self._steps(symbols)

    def _steps(self, symbols: list[str]) -> Iterator[Configuration]:
        state, head, rules = self.start, 0, dict(self.rules)
        while 0 <= head < len(symbols):
            yield Configuration(state, head, Word(symbols))
            if (state, symbols[head]) not in rules:
                return
            state, symbols[head], move = rules[state, symbols[head]]
            head += _MOVES[move]


def from_machine(machine: TuringMachine, n: int, tape: WordLike = "") -> Problem:
    """Return a `Problem` that has a solution exactly if the machine accepts `tape` on 2^n cells.

    From the bottom, its lowest tiling has n rows of ruler, a row that writes the tape, one row for
    each step, a row that erases, and a cap. Raises UhatError if the input does not fit, or unless n
    is a whole number from 1 to 256.

    >>> machine = tiling.TuringMachine({("go", "_"): ("yes", "1", "S")}, start="go", accept="yes")
    >>> len(tiling.solve(tiling.from_machine(machine, n=1)))
    5
    """
    if not isinstance(machine, TuringMachine):
        raise UhatError(f"expected a tiling.TuringMachine, not {brief(machine)}")
    given = machine._input(tape, 1 << check_n(n))
    cap: list[NamedTile] = [(0, 0, "K", "E"), ("K", 0, "K", "E"), ("K", 0, 0, "E")]
    bottom = [*ruler.tiles(n, f"a{n}", f"b{n}"), *_writing(machine, given, n)]
    tiles = [*bottom, *_stepping(machine), *_erasing(machine), *cap]
    return Problem(n, list(dict.fromkeys(tiles)), cap[-1])


def _cell(symbol: str, state: str | None = None) -> Colour:
    """The colour of a tape cell. Its colon or quotes keep it apart from every other colour."""
    return f"'{symbol}'" if state is None else f"{state}:{symbol}"


def _writing(machine: TuringMachine, given: Word, n: int) -> Iterator[NamedTile]:
    cells, plain, mark = 1 << n, f"a{n}", f"b{n}"
    symbols = given or (machine.blank,)
    left: Colour = 0
    for k, symbol in enumerate(symbols[: cells - 1]):
        yield left, _cell(symbol, None if k else machine.start), f"i{k + 1}", plain
        left = f"i{k + 1}"
    yield left, _cell(machine.blank), left, plain
    last = symbols[-1] if len(symbols) == cells else machine.end or machine.blank
    yield left, _cell(last), 0, mark


def _stepping(machine: TuringMachine) -> Iterator[NamedTile]:
    for symbol in machine.symbols:
        yield 0, _cell(symbol), 0, _cell(symbol)
    for (state, read), (following, write, move) in machine.rules:
        below = _cell(read, state)
        if move == "S":
            yield 0, _cell(write, following), 0, below
            continue
        # The side colour shows the direction, or two receivers could make heads from nothing.
        signal = f"→ {following}" if move == "R" else f"← {following}"
        left, right = (0, signal) if move == "R" else (signal, 0)
        yield left, _cell(write), right, below
        for symbol in machine.symbols:
            yield right, _cell(symbol, following), left, _cell(symbol)


def _erasing(machine: TuringMachine) -> Iterator[NamedTile]:
    """A row that spreads both ways from an accepting head and leaves colour E on top."""
    lefts: tuple[Colour, ...] = (0, "eL")
    rights: tuple[Colour, ...] = ("eR", 0)
    for symbol in machine.symbols:
        yield from ((left, "E", "eL", _cell(symbol)) for left in lefts)
        head = _cell(symbol, machine.accept)
        yield from ((left, "E", right, head) for left in lefts for right in rights)
        yield from (("eR", "E", right, _cell(symbol)) for right in rights)
