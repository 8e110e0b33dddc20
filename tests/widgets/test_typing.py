"""What readers type into a widget or an exercise, slips included."""

import pytest

from tests.widgets.facts import facts
from uhatbook.exercises import kinds
from uhatlib import UhatError, brasp, ltl, tiling, widgets
from uhatlib.draw.tilings import spell
from uhatlib.widgets.frames import frame
from uhatlib.widgets.typed import parse
from uhatlib.words import as_word, typed_word

TILES = ("0", "1", "#", "t0", "t1")


@pytest.mark.parametrize(
    ("text", "alphabet", "tokens"),
    [
        *((text, "abc", "a c b") for text in ("acb ", "\tacb\n", "ac b", "'acb'", " “a c b” ")),
        ('"#2 the #1"', ("#1", "#2", "the"), "#2 the #1"),
        ("01 t1 #\n10t0#", TILES, "0 1 t1 # 1 0 t0 #"),
        ("ab a", ("a", "b", "ab"), "ab a"),
        ("'a'", "a'", "' a '"),
    ],
)
def test_a_word_may_have_quotes_and_stray_or_missing_spaces(text, alphabet, tokens):
    assert kinds.word(alphabet, " ".join).read(text) == tuple(tokens.split())
    state = {"formula": "true", "word": text, "alphabet": " ".join(alphabet)}
    options = frame("truth_grid", state)["controls"][-1]["options"]
    assert len(options) == len(tokens.split())


@pytest.mark.parametrize(
    ("text", "alphabet", "cause"),
    [("ab xa", ("a", "b"), "token 3 of the word, 'x'"), ("01 t10 #", TILES, "'t10'")],
)
def test_a_wrong_token_is_named(text, alphabet, cause):
    with pytest.raises(UhatError, match=cause):
        typed_word(text, alphabet)


def test_the_library_reads_words_as_strictly_as_before():
    with pytest.raises(UhatError, match="'ab'"):
        as_word("ab ", ("a", "b"))


@pytest.mark.parametrize("sign", [":=", "≔", "=", r"\coloneqq"])
def test_each_way_to_define_a_vector_makes_a_program(sign):
    assert parse(("a", "b"), f"# b\n\no(i) {sign} Q_b(i)") == brasp.parse("o(i) := Q_b(i)", "ab")


@pytest.mark.parametrize("text", ["a # not o(i) := 1", "// o(i) = 1\na", "':=' U a", "X(i) => a"])
def test_a_formula_stays_one(text):
    assert isinstance(parse(("a", "i", ":="), text), ltl.Formula)


@pytest.mark.parametrize(
    ("text", "hint"),
    [
        ("a = b", "for equivalence write"),
        ("o(i) := rigthmost [j<i, 1] Q_a(j) : 0", "column 9.*did you mean rightmost"),
        ("o(i) := Leftmost [j<i, 1] Q_a(j) : 0", "did you mean leftmost"),
        ("o(i) := last [j<i, 1] Q_a(j) : 0", "expected `leftmost` or `rightmost`"),
        ("o(i) := flase", "did you mean false"),
        ("left(i) := 1\no(i) := left", r"`\(i\)` or `\(j\)` after left"),
    ],
)
def test_a_slip_gets_its_own_hint(text, hint):
    with pytest.raises(UhatError, match=hint):
        parse(("a", "b"), text)


def test_a_row_that_is_no_number_is_refused_at_its_box():
    shown = frame("uhatbook.chapters.long_word.figures:zooming.view", {"row": "1029-"})
    assert shown["controls"][-1]["kind"] == "line"
    assert shown["error"]["control"] == "row"
    assert "'1029-' is no row" in shown["error"]["message"]


@pytest.mark.parametrize(
    ("view", "model", "verdict"),
    [
        ("truth_grid", {"formula": "a & F b"}, "accepts"),
        ("truth_grid", {"formula": "X " * 1500 + "a"}, "rejects"),
        ("program_trace", {"program": "o(i) := Q_a(i)", "at": "last"}, "rejects"),
    ],
    ids=range(3),
)
def test_the_verdict_on_a_long_word_leads(view, model, verdict):
    state = model | {"alphabet": "ab", "word": "ab" * 30}
    assert facts(view, state)["verdict"] == verdict
    assert verdict in frame(view, state)["summary"].partition(".")[0]


def test_a_changed_tile_stays_behind_when_another_cell_is_chosen():
    problem = tiling.counter(1)
    rows = [list(row) for row in tiling.solve(problem)]
    state = dict(widgets.tiling_editor(problem, rows)._state)
    changed = frame("tiling_editor", state | {"cell": 0, "change": "put t3"})
    cell = next(control for control in changed["controls"] if control["name"] == "cell")
    rows[0][0] = 3
    assert cell["clears"] == ["change"]
    assert cell["sets"]["word"].split() == spell(tiling.encode(problem, rows)).split()
    moved = frame("tiling_editor", state | cell["sets"] | {"cell": 3})
    assert moved["summary"] == changed["summary"]
