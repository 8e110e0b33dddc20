import itertools

import pytest

from classroom.questions import Sheet
from tests.assignments import masters
from uhatlib import brasp, tiling


def says(question, n, answer):
    feedback = Sheet("tilings").check_at(question, n, answer)
    assert feedback.status == "wrong"
    return feedback.message


def solution(question, n):
    return masters.solutions("tilings", 0)[1][question](n)


def test_the_statements_examples_of_habits():
    letters = Sheet("tilings").given.letters[:3]
    program = brasp.parse(solution("same_habit", 3), letters, at="last")
    words = ("".join(letters[int(k)] for k in word) for word in ("01201", "1012"))
    assert [program.accepts(word) for word in words] == [True, False]


def test_a_program_must_check_every_position_in_three_lines():
    right = solution("same_habit", 3)
    assert "which it should reject" in says("same_habit", 3, right.replace(" & ~Earlier(i)", ""))
    assert "the limit is 3" in says("same_habit", 3, right + "Z(i) := rightmost [j<i, 0] 0 : Y(i)")


def test_tiles_need_the_right_width_height_and_number():
    right = solution("slow_walk", 2)
    assert "columns" in says("slow_walk", 3, right)
    assert "Its shortest solution has 18 rows" in says("slow_walk", 2, tiling.counter(2))
    assert "no solution" in says("slow_walk", 2, tiling.Problem(2, [(0, 1, 0, 0)], (0, 1, 0, 0)))
    spare = [(k, k, k, k) for k in range(100, 110)]
    assert "the limit is" in says(
        "slow_walk", 2, tiling.Problem(2, [*right.tiles, *spare], right.final)
    )


@pytest.mark.slow
def test_the_slowest_walk_is_decided_at_the_largest_width():
    seed = next(seed for seed in range(99) if Sheet("tilings", seed).given.pace == 9)
    sheet, answers = masters.solutions("tilings", seed)
    assert sheet.check_at("slow_walk", 6, answers["slow_walk"](6))


@pytest.mark.slow
def test_a_wait_is_exact_around_each_power_of_two():
    sheet, answers = masters.solutions("tilings", 0)
    for n in (m + step - sheet.given.delay for m in (32, 64, 128) for step in (-1, 0, 1)):
        assert sheet.check_at("long_wait", n, answers["long_wait"](n))
    assert "Its shortest word has length" in says("long_wait", 20, solution("long_wait", 21))
    assert "the limit is" in says("long_wait", 20, "Y " * (19 + sheet.given.delay) + "true")


def test_a_fooling_set_needs_every_word_and_every_pair():
    given, right = Sheet("tilings").given, solution("no_clash", 4)
    assert "it has 15" in says("no_clash", 4, right[1:])
    assert "Swapping" in says("no_clash", 4, [right[1], *right[1:]])
    assert "Swapping" in says("no_clash", 4, ["#".join([given.free * 4] * 2), *right[1:]])
    assert "has a clash" in says("no_clash", 4, ["#".join([given.busy * 4] * 2), *right[1:]])
    assert "then #" in says("no_clash", 4, [given.busy, *right[1:]])


def test_every_pair_of_timetables_is_judged_by_the_statements_clash():
    sheet = Sheet("tilings")
    busy, shift, right = sheet.given.busy, sheet.given.shift, solution("no_clash", 4)

    def clash(alice, bob):
        return any(alice[k] == bob[5 + (k + shift) % 4] == busy for k in range(4))

    verdicts = set()
    for letters in itertools.product(busy + sheet.given.free, repeat=8):
        word = "".join(letters[:4]) + "#" + "".join(letters[4:])
        fools = not clash(word, word) and all(clash(word, x) or clash(x, word) for x in right[:-1])
        assert bool(sheet.check_at("no_clash", 4, [*right[:-1], word])) == fools
        verdicts.add(fools)
    assert verdicts == {True, False}


@pytest.mark.parametrize(("question", "n"), [("same_habit", 8), ("no_clash", 12)])
def test_the_grader_may_draw_a_large_size_and_decides_it(question, n):
    sheet = Sheet("tilings")
    assert any(n in sheet.sizes(question, bytes([salt])) for salt in range(20))
    assert sheet.check_at(question, n, solution(question, n))
