"""What the chapter says about the left end, and about the mask."""

from itertools import product

from uhatbook.chapters.chain_of_thought.simulator import first_row, turing
from uhatlib import decoder
from uhatlib.tiling import TuringMachine


def test_falling_off_rejects_even_into_the_accepting_state() -> None:
    for move, answer in [("L", "NO"), ("S", "YES"), ("R", "YES")]:
        machine = TuringMachine({("A", "1"): ("Y", "1", move)}, start="A", accept="Y")
        prompt = first_row(machine, "1")
        assert turing(machine).generate(prompt, limit=50)[-1] == answer


def test_a_head_that_sees_itself_cannot_notice_a_doubled_token() -> None:
    model = (
        decoder.Decoder({"a": {"x": 1}, "b": {"x": 2}, "c": {"x": 3}})
        .head("first", query="x - 2", key="x", fetch={"z": "x"})
        .head("second", query="z - x", key="z", fetch={"w": "x"}, tie="leftmost")
    )
    for word in map("".join, product("abc", repeat=4)):
        row = list(model.trace(word)["w"])
        for k in range(4):
            doubled = model.trace(word[: k + 1] + word[k:])["w"]
            assert list(doubled) == row[: k + 1] + row[k:]
