"""The decoder of this chapter's theorem, which runs a Turing machine by writing its configurations.

A head fetches the position t with the query (2t, −1) and the key (j, j²), as in chapter 19.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping

from uhatlib.decoder import Decoder
from uhatlib.decoder.layers import Sum
from uhatlib.errors import UhatError, brief
from uhatlib.tiling import TuringMachine
from uhatlib.words import Word, WordLike, as_word


def turing(machine: TuringMachine) -> Decoder:
    """Return a decoder with five heads that runs a Turing machine, on a tape with no right end.

    Its prompt is `first_row(machine, tape)`. For each step it writes the next configuration, one
    cell longer than the last, and a bar. The cell under the head is a token `state:symbol`. After
    the last bar it writes YES if the machine accepted, and NO if it had no rule or left the tape.
    Raises UhatError if the machine has an `end` symbol, or a symbol `|`, `YES` or `NO`.
    """
    _check_machine(machine)
    rules, symbols = dict(machine.rules), machine.symbols
    used = [state for reads, does in machine.rules for state in (reads[0], does[0])]
    states = list(dict.fromkeys([machine.start, *used, machine.accept]))

    embedding: dict[str, dict[str, int]] = {s: {f"symbol {s}": 1} for s in symbols}
    for q in states:
        for s in symbols:
            halts = {"accepts": int(q == machine.accept), "halts": int((q, s) not in rules)}
            embedding[f"{q}:{s}"] = {f"state {q}": 1, f"symbol {s}": 1, **halts}
    model = Decoder({**embedding, "|": {"bar": 1}, "YES": {}, "NO": {}}, positions=True)

    # A ReLU for each rule says whether it applies in this cell. Sums of those give the symbol that
    # the cell holds next, and the state that it sends in each direction. A bar leaves a blank.
    leaves = {s: Counter({f"symbol {s}": 1, "bar": int(s == machine.blank)}) for s in symbols}
    sends: dict[tuple[str, str], dict[str, int]] = defaultdict(dict)
    for (q, s), (state, symbol, move) in rules.items():
        rule = f"rule {q}:{s}"
        model = model.relu(**{rule: {f"state {q}": 1, f"symbol {s}": 1, "1": -1}})
        leaves[s][rule] -= 1
        leaves[symbol][rule] += 1
        sends[move, state][rule] = 1

    def arriving(move: str) -> dict[str, Sum]:
        return {f"{move} {q}": sends[move, q] for q in states}

    def fetching(model: Decoder, name: str, offset: int, fetch: Mapping[str, Sum]) -> Decoder:
        query: list[Sum] = [{"t": 2, "1": 2 * offset}, -1]
        return model.head(name, query=query, key=["i", "i2"], fetch=fetch)

    # The last two bars are at b and p, so the cell above the next token is at t. One exception: a
    # bar prefers a cell where the machine has halted, and so learns the verdict.
    found = {"b": "i", "halted": "halts", "accepted": "accepts"}
    model = model.head("last bar", query=[1, "2*bar"], key=["bar", "halts"], fetch=found)
    model = model.head("bar before", query=["2*b - 2", -1], key=["i", "i2"], fetch={"p": "b"})
    model = model.sum(t="i + 1 - b + p")
    goes_left = {rule: 1 for q in states for rule in sends["L", q]}
    above: dict[str, Sum] = {f"next {s}": leaves[s] for s in symbols}
    above |= {"new_cell": "bar", "goes_left": goes_left}
    model = fetching(model, "left", -1, arriving("R") | {"bar_left": "bar"})
    model = fetching(model, "above", 0, arriving("S") | above)
    model = fetching(model, "right", 1, arriving("L"))
    # Right of a bar lies another row, whose head must not walk into this one.
    model = model.relu(**{f"enters {q}": {f"L {q}": 1, "new_cell": -1} for q in states})
    model = model.relu(row_ends="bar_left - bar", falls="bar + goes_left - 1")

    # The right symbol scores 3 alone, and 4 with a state that arrives. A bar or a verdict beats it.
    logits: dict[str, Sum] = {s: {f"next {s}": 2, "1": 1} for s in symbols}
    for q in states:
        for s in symbols:
            logits[f"{q}:{s}"] = {f"next {s}": 2, f"R {q}": 2, f"S {q}": 2, f"enters {q}": 2}
    logits |= {"|": "10*row_ends", "YES": "30*accepted", "NO": "10*halted + 10*falls"}
    return model.write(logits, stop=["YES", "NO"], after="|")


def first_row(machine: TuringMachine, tape: WordLike = "") -> Word:
    """Return the prompt for `turing(machine)`: the first configuration, between two bars.

    Raises UhatError if the tape has a symbol that the machine lacks, or if `turing` would.
    """
    _check_machine(machine)
    first, *rest = as_word(tape, machine.symbols) or [machine.blank]
    return Word(["|", f"{machine.start}:{first}", *rest, "|"])


def _check_machine(machine: TuringMachine) -> None:
    if not isinstance(machine, TuringMachine):
        raise UhatError(f"expected a tiling.TuringMachine, not {brief(machine)}")
    if machine.end is not None:
        raise UhatError("a decoder's tape has no right end, so the machine can have no `end`")
    for symbol in machine.symbols:
        if symbol in ("|", "YES", "NO"):
            raise UhatError(
                f"the decoder needs the token {symbol!r} for itself; rename that symbol"
            )
