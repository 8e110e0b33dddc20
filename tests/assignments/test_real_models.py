"""The judges of the assignment on Part V, on answers other than the master's."""

import json
import re
from fractions import Fraction
from itertools import product
from random import Random

import numpy as np
import pytest

from classroom.answers import decode, encode
from classroom.questions.real_models_decoders import averaging, dividing, writing
from tests.assignments.masters import solutions
from uhatlib import decoder


@pytest.fixture(params=[0, 1])
def solved(request):
    sheet, answers = solutions("real_models", request.param)
    return sheet, sheet.given, answers


def refused(sheet, question, answer, because="", n=None):
    feedback = sheet.check(question, answer) if n is None else sheet.check_at(question, n, answer)
    assert feedback.status == "wrong", feedback
    assert because in feedback.message
    return feedback.message


def test_every_solution_travels_as_data(solved):
    sheet, _, answers = solved
    for name, solution in answers.items():
        n = sheet.sizes(name, b"")[-1]
        assert sheet.check_at(name, n, decode(json.loads(json.dumps(encode(solution(n))))))


def test_mistakes_in_the_text(solved):
    sheet, given, answers = solved
    text = answers["no_induction"](9)
    assert sheet.check_at("no_induction", 9, np.array(text))
    refused(sheet, "no_induction", text[:-1], "72 tokens of 73", n=9)
    refused(sheet, "no_induction", [*text, text[1]], "the induction head", n=9)
    refused(sheet, "no_induction", [text[0], (text[0] + given.shift) % 9], "fixed guess", n=9)
    refused(sheet, "no_induction", [*text[:-1], 9], "holds 9", n=9)
    refused(sheet, "no_induction", [8, *text[1:]], "should begin", n=9)


def numbers_in(message):
    return [int(text.replace(",", "")) for text in re.findall(r"-?\d[\d,]*", message)]


@pytest.mark.parametrize("n", [1, 7, 11])
@pytest.mark.parametrize(
    ("part", "value", "because"),
    [
        ("allowance", "1/30", "should reject"),
        ("allowance", "1/1000000000000", "should reject"),
        ("allowance", 1e-300, "should reject"),
        ("allowance", "mean_start + 1/1000000000000", "should reject"),
        ("allowance", "mean_start - 1/1000000000000", "should accept"),
        ("allowance", 0, "should accept"),
        ("penalties", ["-mean_x"], "should reject"),
        ("penalties", ["-mean_x", "mean_x"], "should accept"),
        ("penalties", ["-mean_x", "mean_x - 1/1000"], "should"),
    ],
)
def test_an_account_is_wrong_however_late_it_fails(solved, n, part, value, because):
    sheet, _, answers = solved
    refused(sheet, "within_limit", answers["within_limit"](n) | {part: value}, because, n=n)


def test_the_account_is_judged_as_the_decoder_runs(solved):
    sheet, given, answers = solved
    rng, verdicts = Random(0), set()
    for _ in range(30):
        n = rng.randint(1, 6)
        answer = answers["within_limit"](n)
        drift = rng.choice([0, 0, Fraction(1, 9), Fraction(-1, 9)])
        answer["allowance"] = {"mean_start": Fraction(rng.randint(1, 3), 2), "1": drift}
        answer["penalties"].append({"mean_x": rng.randint(-1, 1), "mean_start": -given.limit})
        model, said = averaging(answer), sheet.check_at("within_limit", n, answer)
        counts = product(range(9), repeat=2) if said else [numbers_in(said.message)[1:3]]
        for a, b in counts:
            wanted = a + b > 0 and 0 <= a * n - b * given.price <= given.limit
            assert (model.accepts(given.earn * a + given.spend * b) == wanted) == bool(said)
        verdicts.add(bool(said))
    assert verdicts == {True, False}


def test_a_remainder_is_wrong_however_late_it_fails(solved):
    sheet, given, answers = solved
    right = answers["large_remainder"](7)
    for change, because in [
        ({"target": "1/7*i"}, "should accept"),  # rounds to the nearest, and not down
        ({"target": "1/7*i - 1"}, "should reject"),
        ({"accept": f"i - 7*j - {given.least}"}, "should accept"),
        ({"accept": right["accept"] + " - 1/2 + 1/1000000000000*i"}, "length 500,000,000,"),
        ({"accept": right["accept"] + " - 1/1000000000000*j"}, "length 7,000,000,000,"),
        ({"target": "0.142857*i - 3/7"}, "Write it as a fraction"),
    ]:
        refused(sheet, "large_remainder", right | change, because, n=7)


def test_the_remainder_is_judged_as_the_decoder_runs(solved):
    sheet, given, _ = solved
    rng, verdicts = Random(0), set()
    for _ in range(60):
        slope = rng.choice([Fraction(1, 7)] * 5 + [Fraction(1, 8), 2, -1])
        target = {"i": slope, "1": Fraction(rng.randint(-8, -5), 14)}
        drift = rng.choice([0, 0, Fraction(1, 50), Fraction(-1, 50)])
        accept = {"i": 1 + drift, "j": -7, "1": Fraction(1, 2) - given.least}
        answer = {"target": target, "accept": accept}
        sums = dividing(answer).trace("a" * 40).acceptance
        wrong = [i for i in range(1, 41) if (sums[i] > 0) != (i % 7 >= given.least)]
        said = sheet.check_at("large_remainder", 7, answer)
        assert bool(said) == (not wrong)
        assert said or numbers_in(said.message)[1] == wrong[0]
        verdicts.add(bool(said))
    assert verdicts == {True, False}


def test_the_notes_are_right_on_a_long_number(solved):
    _, given, answers = solved
    number = "".join(map(str, Random(0).choices(range(given.base), k=300)))
    *_, last, verdict = writing(answers["remainder_notes"](13)).generate([*number, "="])
    remainder = int(number, given.base) % 13
    assert (last, verdict) == (f"r{remainder}", "Y" if remainder == given.wanted else "N")


def test_every_note_and_verdict_is_checked(solved):
    sheet, _, answers = solved
    right = answers["remainder_notes"](5)
    for token in right["logits"]:
        never = right | {"logits": right["logits"] | {token: -1000}}
        refused(sheet, "remainder_notes", never, "and should write", n=5)
    refused(sheet, "remainder_notes", right, "needs the tokens", n=6)


def test_a_mistake_after_a_leading_zero_is_found(solved):
    sheet, _, answers = solved
    right = answers["remainder_notes"](5)
    odd_r0 = right | {"embedding": right["embedding"] | {"r0": {"note": 0, "digit": -1}}}
    assert sheet.check_at("remainder_notes", 5, odd_r0)
    odd_r0["relu"] = right["relu"] | {"slip": "-digit - next_equals"}
    odd_r0["logits"] = right["logits"] | {"r4": right["logits"]["r4"] + " + 100*slip"}
    refused(sheet, "remainder_notes", odd_r0, "After '00='", n=5)


@pytest.mark.parametrize(
    ("question", "change", "because"),
    [
        ("within_limit", {"steps": []}, "a dict with the keys"),
        ("within_limit", {"penalties": "-mean_x"}, "should be a list"),
        ("within_limit", {"penalties": [0] * 5}, "5 penalties"),
        ("within_limit", {"allowance": "x"}, "It may read mean_start, mean_x"),
        ("within_limit", {"allowance": "2*(mean_x)"}, "no brackets"),
        ("within_limit", {"allowance": [1]}, "cannot be used"),
        ("within_limit", {"embedding": {"z": {"x": 1, "start": 1}}}, "needs the tokens"),
        ("within_limit", {"embedding": {"a": 1}}, "must be a dict"),
        ("large_remainder", {"target": "i2"}, "It may read i."),
        ("large_remainder", {"accept": "i2"}, "It may read i, j."),
        ("remainder_notes", {"sum": {"rest": "i"}}, "reads 'i'"),
        ("remainder_notes", {"logits": {"Y": {"= at": 1}, "N": 0}}, "reads '= at'"),
        ("remainder_notes", {"sum": {"rest": 0, "i": 0}}, "already a coordinate"),
        ("remainder_notes", {"relu": {1: 0}}, "should be a string"),
        ("remainder_notes", {"relu": {f"x{k}": 0 for k in range(13)}}, "13 ReLUs"),
        ("remainder_notes", {"sum": {f"x{k}": 0 for k in range(5)}}, "5 sums"),
        ("remainder_notes", {"embedding": {"0": dict.fromkeys("abcd", 1)}}, "4 coordinates"),
    ],
)
def test_a_malformed_decoder_is_told_why(question, change, because):
    sheet, answers = solutions("real_models", 0)
    refused(sheet, question, answers[question](7) | change, because, n=7)
    refused(sheet, question, decoder.majority(), "a dict with the keys", n=7)
