"""The judge of a run of chapter 11's loop, in which any counterexample may be returned."""

import re
from collections.abc import Mapping
from numbers import Integral

import numpy as np

from uhatbook.exercises.feedback import Wrong
from uhatlib.errors import brief

_LARGEST_WEIGHT, _LONGEST_LOG = 1_000_000, 100
_RULE = re.compile(r".*o[^c]*w")

Weights = Mapping[str, int]


def slow_loop(tokens: str, wanted: int, answer: list[object]) -> str:
    """Run each round's head on its own log and on all the earlier ones."""
    if len(answer) > wanted:
        raise Wrong(f"Give {wanted:,} rounds, not {len(answer):,}.")
    rounds = [_read(tokens, number, given) for number, given in enumerate(answer, start=1)]
    logs = [log for _, _, log in rounds]
    right = np.array([bool(_RULE.fullmatch(log)) for log in logs])
    last = np.array([tokens.index(log[-1]) for log in logs])
    # Where each token last came before the end of each log, from 1; and 0 if it never did.
    latest = np.array([[log.rfind(token, 0, -1) + 1 for log in logs] for token in tokens], np.int8)
    for r, (own, value, log) in enumerate(rounds):
        z, attended = np.zeros(r + 1, int), np.zeros(r + 1, np.int8)
        for token, number in value.items():
            places = latest[tokens.index(token), : r + 1]
            z[places > attended] = number
            attended = np.maximum(attended, places)
        accepts = np.array([own.get(token, 0) for token in tokens], int)[last[: r + 1]] + z > 0
        mistakes = np.flatnonzero(accepts != right[: r + 1])
        if not len(mistakes):
            raise Wrong(
                f"The head of round {r + 1} is right on {log!r}, so that is no counterexample."
            )
        if (first := mistakes[0]) < r:
            does = "accepts" if accepts[first] else "rejects"
            raise Wrong(
                f"The head of round {r + 1} does not fit: it wrongly "
                f"{does} {logs[first]!r}, from round {first + 1}."
            )
    if len(rounds) < wanted:
        raise Wrong(
            f"The loop could run like this, but these are {len(rounds):,} rounds of {wanted:,}."
        )
    return f"Each of the {wanted:,} heads fits every earlier log, and is wrong on its own."


def _read(tokens: str, number: int, given: object) -> tuple[Weights, Weights, str]:
    match given:
        case [Mapping() as own, Mapping() as value, str(log)]:
            pass
        case _:
            raise Wrong(f"Round {number} should be two dicts and a string, not {brief(given)}.")
    if strangers := {*own, *value, *log} - set(tokens):
        stranger = brief(min(strangers, key=repr))
        raise Wrong(f"Round {number} uses {stranger}, and the tokens are {', '.join(tokens)}.")
    if not 1 <= len(log) <= _LONGEST_LOG:
        raise Wrong(f"The log of round {number} should have 1 to {_LONGEST_LOG} tokens.")
    for weight in (*own.values(), *value.values()):
        if not isinstance(weight, (int, Integral)) or abs(int(weight)) > _LARGEST_WEIGHT:
            raise Wrong(
                f"Round {number} has the weight {brief(weight)}. Use integers between "
                f"±{_LARGEST_WEIGHT:,}."
            )
    return own, value, log
