"""The editor's objections, against the direct check of a tiling."""

import html
import itertools
import random
import re

import pytest

from tests.widgets.facts import facts
from uhatlib import UhatError, tiling, widgets
from uhatlib.draw.tilings import spell
from uhatlib.widgets.frames import frame
from uhatlib.widgets.objections import objections

TILES = [(0, 0, 0, 0), (0, 0, 1, 0), (1, 2, 0, 0), (0, 0, 1, 2), (0, 0, 0, 2)]
STAIRS = tiling.Problem(2, TILES, TILES[4])
ROWS = [[1, 2, 0, 0], [0, 3, 2, 0], [0, 0, 3, 2], [0, 0, 0, 4]]
PROGRAM = tiling.program(STAIRS)


def shown(problem=STAIRS, rows=ROWS, **changes):
    return frame("tiling_editor", {**widgets.tiling_editor(problem, rows)._state, **changes})


def objecting(**changes):
    state = {**widgets.tiling_editor(STAIRS, ROWS)._state, **changes}
    return facts("tiling_editor", state)["objections"]


def said(**changes):
    result = shown(**changes)
    return html.unescape(re.sub("<[^>]*>", "", result["summary"] + result["panels"][2]))


@pytest.mark.slow
def test_each_change_of_a_tile_raises_the_objections_of_the_direct_check():
    for y, x, tile in itertools.product(range(4), range(4), range(5)):
        rows = [list(row) for row in ROWS]
        rows[y][x] = tile
        expected = set()
        for fault in tiling.faults(STAIRS, rows):
            line = {
                "left": "M_left" if fault.column else "E_left",
                "down": "M_down" if fault.row else "E_bottom",
                **{"right": "E_right", "up": "E_top", "final": "F"},
            }[fault.side]
            column = 4 if line == "E_top" else fault.column + 1
            expected.add((line, f"row {fault.row + 1}, column {column}"))
        assert set(objecting(cell=4 * y + x, change=f"put t{tile}")) == expected


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({}, "M_left finds row 4, column 3 and M_down finds row 3, column 4"),
        ({"cell": 0}, "M_left finds no cell and M_down finds no cell"),
        (
            {"cell": 10, "change": "put t0"},
            "row 2, column 3: its down colour 0 meets the up colour 2",
        ),
        ({"cell": 13, "change": "put t2"}, "looks at row 4, column 2: on its way back"),
        ({"change": "put t0"}, "ends with 11 and t0, not with 11 and t4"),
        ({"cell": 10, "change": "flip bit C_1"}, "the counter 11 follows 01"),
        (
            {"cell": 10, "change": "flip bit C_1"},
            "M_down in row 3, column 3looks at row 2, column 4",
        ),
        ({"cell": 0, "change": "flip bit C_2"}, "the counter 10 comes first"),
        ({"word": "00 t1 # 11 t2 # 00 t0 # 11 t4 #"}, "A=1, C=0, F=1, E=1, M=1"),
        (
            {"word": "0 t1 #", "change": "flip bit C_2"},
            "t1 at position 2 does not follow a counter",
        ),
        ({"word": "00 #", "change": "put t1"}, "# at position 3 does not follow a tile"),
        ({"word": "00 t1"}, "does not end with #"),
        ({"word": "11 t4 #"}, "no cell that starts the top row"),
        ({"word": "#" * 400}, "The first 8 objections"),
    ],
)
def test_it_says_why(changes, expected):
    assert expected in said(**changes)


@pytest.mark.slow
def test_any_word_is_shown_and_has_an_objection_exactly_if_it_is_rejected():
    rng, good = random.Random(0), tiling.encode(STAIRS, [[0, 0, 1, 2], [0, 0, 0, 4]])
    for _ in range(80):
        word = list(good)
        for _ in range(rng.randrange(3)):
            at = rng.randrange(len(word))
            word[at : at + rng.choice([0, 1, 4])] = rng.choices(STAIRS.alphabet, k=rng.randrange(2))
        accepted = PROGRAM.accepts(word)
        assert (not objections(STAIRS, PROGRAM.trace(word))) == accepted
        assert (not objecting(word=spell(word))) == accepted


def test_a_click_on_a_tile_puts_that_tile():
    problem = tiling.counter(1)
    result = shown(problem, tiling.solve(problem))
    clicks = re.findall(r'"change": (\d+)', html.unescape(result["panels"][1]))
    options = result["controls"][2]["options"]
    assert [options[int(k)] for k in clicks] == [f"put t{k}" for k in range(11)]


def test_a_colours_name_survives_and_stays_text():
    tiles = [(0, 0, "<img>", 0), ("<img>", 0, 0, 0)]
    result = shown(tiling.Problem(1, tiles, tiles[1]), [[1, 1]])
    assert "left colour is &lt;img&gt;" in result["summary"]
    assert "<img" not in result["summary"] + "".join(result["panels"])


@pytest.mark.parametrize(
    ("word", "cause"),
    [("", "one token"), ("00 t9 #", "'t9'"), ("0" * 401, "limit is 400"), ("0" * 20_000, "10,000")],
    ids=range(4),
)
def test_a_bad_word_is_refused_at_its_box(word, cause):
    error = shown(word=word)["error"]
    assert error["control"] == "word"
    assert cause in error["message"]


@pytest.mark.parametrize("text", ["", "3", "[1, 2]", "[1, 2, 3]", "[" * 100_000], ids=range(5))
def test_a_damaged_problem_is_an_error(text):
    assert "error" in frame("tiling_editor", {"problem": text, "word": "#"})


def test_bad_arguments_are_refused():
    for problem, rows, cause in [
        ("stairs", ROWS, "expected a tiling.Problem"),
        (STAIRS, [[0]], "the width is 4"),
        (STAIRS, ROWS * 7, "the limit is 400"),
        (STAIRS.with_n(5), [[0] * 32], "n up to 4"),
    ]:
        with pytest.raises(UhatError, match=cause):
            widgets.tiling_editor(problem, rows)
