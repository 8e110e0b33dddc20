"""The judges of the assignment on Part III, on answers other than the master's."""

import json
from fractions import Fraction
from itertools import combinations, product
from random import Random

import numpy as np
import pytest

from classroom.answers import decode, to_text
from classroom.questions.verification_judges import first_mistake
from tests.assignments.masters import solutions
from uhatlib import ltl, translate, words


@pytest.fixture(params=[0, 1])
def solved(request):
    sheet, answers = solutions("verification", request.param)
    return sheet, sheet.given, answers


def refused(sheet, question, answer, because="", n=None):
    feedback = sheet.check(question, answer) if n is None else sheet.check_at(question, n, answer)
    assert feedback.status == "wrong", feedback
    assert because in feedback.message
    return feedback.message


def test_the_doors_are_the_language_that_the_question_states(solved):
    _, given, _ = solved
    for word in words.up_to(given.doors.alphabet, 3):
        opened = ("".join(given.opens.get(x, "") for x in word[:i]) for i in range(len(word)))
        wanted = all(x.isupper() or x in doors for x, doors in zip(word, opened, strict=True))
        assert given.doors.accepts(word) == wanted
    assert given.pairs == translate.to_dfa(given.doors).num_states - 1


def test_a_fooling_set_may_be_written_another_way(solved):
    sheet, _, answers = solved
    assert sheet.check(
        "fooling_set", {(x[::-1] * 2, tuple(y[::-1] + "E")) for x, y in answers["fooling_set"]}
    )


def test_mistakes_in_a_fooling_set(solved):
    sheet, given, answers = solved
    pairs = answers["fooling_set"]
    refused(sheet, "fooling_set", pairs[1:], f"{given.pairs} is possible")
    refused(sheet, "fooling_set", [*pairs[1:], pairs[1]], "listed twice")
    refused(sheet, "fooling_set", [(x, y[:1]) for x, y in pairs], "can swap endings")
    refused(sheet, "fooling_set", [("", ""), *pairs[1:]], "first half may stay empty")
    refused(sheet, "fooling_set", [(y, x) for x, y in pairs], "not in the language")
    refused(sheet, "fooling_set", [x for x, _ in pairs], "list of pairs")
    refused(sheet, "fooling_set", [("A", "z")], "not in the alphabet")
    every_set = ["".join(keys) for size in range(1, 6) for keys in combinations("ABCDE", size)]
    repeats = [(keys, "".join(given.opens[key] for key in keys)) for keys in every_set]
    refused(sheet, "fooling_set", repeats, "can swap endings")


def head_accepts(own, value, log):
    fetched = [value[token] for token in log[:-1] if token in value]
    return own.get(log[-1], 0) + (fetched[-1] if fetched else 0) > 0


def test_rounds_are_judged_as_the_heads_and_the_rule_run(solved):
    sheet, given, _ = solved
    tokens, rng, outcomes = "ocw" + given.events[:2], Random(0), set()
    rule = ltl.parse("w & (!c S o)", tokens, at="last")

    def weights():
        return {token: rng.randint(-2, 2) for token in rng.sample(tokens, rng.randint(0, 5))}

    for _ in range(30):
        rounds = []
        for _ in range(60):
            own, value = weights(), weights()
            log = "".join(rng.choices(tokens + "ow", k=rng.randint(1, 5)))
            logs = [*(earlier for _, _, earlier in rounds), log]
            wrong = [head_accepts(own, value, x) != rule.accepts(x) for x in logs]
            outcome = "not fit" if any(wrong[:-1]) else "could run" if wrong[-1] else "is right"
            refused(sheet, "slow_loop", [*rounds, (own, value, log)], outcome, n=8)
            outcomes.add(outcome)
            if outcome == "could run":
                rounds.append((own, value, log))
    assert len(outcomes) == 3


def test_mistakes_in_a_slow_loop(solved):
    sheet, given, answers = solved
    rounds = answers["slow_loop"](4)
    for wrong, because in [
        (rounds[::-1], "round 2 does not fit"),
        ([rounds[0]] * 16, "round 2 does not fit"),
        ([(own, value, "w") for own, value, _ in rounds], "wrongly accepts 'w', from round 1"),
        ([(own, value, "o" + log) for own, value, log in rounds], "no counterexample"),
        (rounds[1:], "15 rounds of 16"),
        (rounds * 2, "Give 16 rounds"),
        ([], "0 rounds of 16"),
        ([rounds[0][:2]], "two dicts and a string"),
        ([({}, {}, given.events[4])], "the tokens are"),
        ([({}, {}, "")], "1 to 100 tokens"),
        ([({"w": 0.5}, {}, "w")], "Use integers"),
        ([({"w": 2**64}, {}, "w")], "Use integers"),
    ]:
        refused(sheet, "slow_loop", wrong, because, n=4)


def test_a_greedy_search_with_the_checker_in_its_loop_falls_short(solved):
    sheet, given, _ = solved
    tokens, rng, rounds = "ocw" + given.events[:6], Random(0), []
    for _ in range(2000):
        own, value = ({x: rng.randint(-3, 2) for x in tokens if rng.random() < 0.5} for _ in "ov")
        longer = [*rounds, (own, value, "".join(rng.choices(tokens, k=rng.randint(1, 8))))]
        said = sheet.check_at("slow_loop", 6, longer)
        assert not said
        if "could run" in said.message:
            rounds = longer
    assert len(rounds) > 6


def test_the_long_search_must_be_exact_small_and_in_the_past(solved):
    sheet, given, answers = solved
    text, length = answers["long_search"](4), 16 - given.short_by
    refused(sheet, "long_search", "Y true", "length 2, not", n=4)
    refused(sheet, "long_search", "Y " * (length - 1) + "true", "the limit is 5", n=4)
    refused(sheet, "long_search", "false", "no word at all", n=4)
    refused(sheet, "long_search", "F true", "only past operators", n=4)
    refused(sheet, "long_search", lambda n: text, "For n = 5")
    refused(sheet, "long_search", ltl.parse(text, given.letters), "alphabet", n=4)
    assert sheet.check_at("long_search", 4, ~~ltl.parse(text, given.letters[:4]))


def test_the_first_mistake_agrees_with_trying_every_log():
    rule, rng, lengths = ltl.parse("w & (!c S o)", "ocw", at="last"), Random(0), set()
    logs = {"".join(x): rule.accepts(x) for n in range(1, 7) for x in product("ocw", repeat=n)}
    for _ in range(40):
        own = {"o": -3, "c": -3, "w": -Fraction(rng.randint(0, 8), 10)}
        p = {x: Fraction(rng.randint(*((1, 3) if x == "w" else (7, 10))), 10) for x in "ocw"}
        value = {
            "o": 1,
            "c": Fraction(rng.randint(-3, 1), 10),
            "w": Fraction(rng.randint(0, 6), 10),
        }
        z = {"": 0}
        for log in logs:
            z[log] = p[log[-1]] * value[log[-1]] + (1 - p[log[-1]]) * z[log[:-1]]
        wrong = [log for log in logs if (own[log[-1]] + z[log[:-1]] > 0) != logs[log]]
        found = first_mistake(own, p, value, 6)
        assert found in (wrong or [None])
        assert len(found or "") == min(map(len, wrong), default=0)
        lengths.add(len(found or ""))
    assert len(lengths) > 3


def test_the_mistake_must_come_at_the_right_length(solved):
    sheet, _, answers = solved
    tables = answers["late_mistake"](9)
    assert sheet.check_at("late_mistake", 9, {k: 3 * np.array(v, float) for k, v in tables.items()})
    refused(sheet, "late_mistake", answers["late_mistake"](6), "already wrong", n=9)
    refused(sheet, "late_mistake", answers["late_mistake"](20), "still right", n=9)
    refused(sheet, "late_mistake", tables | {"value": [1, 1, 0]}, "hardened", n=9)
    refused(sheet, "late_mistake", tables | {"value": [1, np.nan, 0]}, "no finite number", n=9)
    refused(sheet, "late_mistake", tables | {"own": [1]}, "a number for each", n=9)


def test_the_rounds_travel_as_data(solved):
    sheet, _, answers = solved
    assert sheet.check_at("slow_loop", 5, decode(json.loads(to_text(answers["slow_loop"](5)))))
