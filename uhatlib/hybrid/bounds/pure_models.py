"""Copying with one kind of layer, and what that costs beside the hybrid, counted by one rule."""

from dataclasses import dataclass

import numpy as np

from uhatlib._support.argument_checks import whole_number
from uhatlib._support.bit_rows import bits_for
from uhatlib.hybrid.arrays import Blocks, codes
from uhatlib.hybrid.attention import Attention, Head, check_window
from uhatlib.hybrid.copying import SelectiveCopying
from uhatlib.hybrid.network import Hybrid
from uhatlib.hybrid.ssm import SSM
from uhatlib.words import WordLike

_MOST_NUMBERS = 128  # the SSM's matrices are dense, with about (N log V)² entries
_MOST_TOKENS = 200_000


def copy_with_state(numbers: int, words: WordLike, length: int) -> Hybrid:
    """Return a model of SSM layers alone that copies, on inputs of up to `length` tokens.

    It latches the number and keeps the last N tokens in a shift register. At the last position,
    each bit of the number then chooses one half of those tokens. Raises UhatError unless
    2 ≤ `numbers` ≤ `length`, and BudgetExceeded for over 128 numbers or 100,000 tokens.

    >>> hybrid.bounds.copy_with_state(3, "abc", length=6).predict("#3 a b c")
    'a'
    """
    task, length = _setting(numbers, words, length)
    n = whole_number(task.numbers, "`numbers`", limit=_MOST_NUMBERS)
    b, c = bits_for(n), bits_for(len(task.alphabet))
    sizes = {"token": c, "earlier": (n - 1) * c, "is number": 1, "is last": 1}
    at = Blocks(sizes | {"number": b, "state": b, "choice": b})
    kept, is_last = np.vstack([at["token"], at["earlier"]]), at["is last"]

    layers = [
        SSM(A=np.eye(b), B=at["number"], C=at["state"].T, gate=at["is number"][0]),
        SSM(
            A=np.eye(n * c) - np.eye(n * c, k=-c),
            B=np.eye(n * c, c) @ at["token"],
            C=at["earlier"].T @ np.eye((n - 1) * c, n * c, k=c),
            gate=np.zeros(len(at.names)),
            gate_bias=1,
        ),
        # The bits of n − 1, as 0 or 1, at the last position. Before it, all are 0.
        SSM(A=np.zeros((b, b)), B=(at["state"] + is_last) / 2, C=at["choice"].T, gate=is_last[0]),
    ]
    for place, bit in zip(reversed(range(b)), at["choice"], strict=True):
        far = kept[2**place * c : 2 ** (place + 1) * c]
        near = kept[: len(far)]
        layers.append(SSM(A=np.zeros((len(far), len(far))), B=far - near, C=near.T, gate=bit))

    readout = codes(len(task.alphabet), c) @ at["token"]
    embedding = readout.copy()
    embedding[:n] += at["is number"] + codes(n, b) @ at["number"]
    positions = np.eye(length, 1) @ is_last
    return Hybrid(task, embedding, layers, readout, positions=positions, names=at.names)


def copy_with_windows(numbers: int, words: WordLike, length: int) -> Hybrid:
    """Return a model of attention layers alone that copies, on inputs of up to `length` tokens.

    It is the hybrid, with a head that searches the whole input in place of the latch. Raises
    UhatError unless 2 ≤ `numbers` ≤ `length`, and BudgetExceeded for over 100,000 tokens.

    >>> hybrid.bounds.copy_with_windows(3, "abc", length=6).predict("#3 a b c")
    'a'
    """
    task, length = _setting(numbers, words, length)
    n, tokens = task.numbers, len(task.alphabet)
    b, c, e = bits_for(n), bits_for(tokens), bits_for(length)
    sizes = {"token": c, "one": 1, "is number": 1, "number": b, "from end": e}
    at = Blocks(sizes | {"state": b, "answer": c})

    # Up to a constant, a position scores 4 · 2^e if it holds a number, less 4 for each step back.
    distance = 2.0 ** np.arange(e)[::-1] @ at["from end"] / 2
    key = 4 * (2**e * at["is number"] - distance)
    last_number = Head(Q=at["one"], K=key, V=at["number"], O=at["state"].T)
    look_back = Head(Q=b * at["state"], K=at["from end"][-b:], V=at["token"], O=at["answer"].T)

    embedding = codes(tokens, c) @ at["token"] + at["one"]
    embedding[:n] += at["is number"] + codes(n, b) @ at["number"]
    return Hybrid(
        task,
        embedding,
        [Attention([last_number], length), Attention([look_back], n)],
        readout=codes(tokens, c) @ at["answer"],
        positions=codes(length, e) @ at["from end"],
        names=at.names,
    )


def _setting(numbers: int, words: WordLike, length: int) -> tuple[SelectiveCopying, int]:
    task = SelectiveCopying(whole_number(numbers, "`numbers`", least=2), words)
    return task, check_window(whole_number(length, "the length", least=task.numbers))


@dataclass(frozen=True)
class Cost:
    """The size of one built model, and proved lower bounds on every model of its kind."""

    weights: int  #: non-zero entries of the layers' matrices and steps
    tables: int  #: non-zero entries of the embedding, the position rows and the read-out
    memory: int  #: numbers kept between tokens: each state, and w − 1 vectors for a window of w
    least_weights: int  #: no model of this kind has fewer weights; 0 where no bound is proved
    least_memory: int  #: none keeps fewer numbers


def copy_costs(numbers: int, items: int, length: int, precision: int = 16) -> dict[str, Cost]:
    """Return the `Cost` of copying without error for "SSM", "transformer" and "hybrid".

    The models are `copy_with_state`, `copy_with_windows` and `copy_model`, and are counted by
    formula. Inputs have `length` tokens, and a kept number has `precision` bits. Raises UhatError
    unless `numbers`, `items` and `precision` are at least 2 and `length` is at least `numbers`, and
    BudgetExceeded for a vocabulary of over 200,000 tokens.

    >>> costs = hybrid.bounds.copy_costs(numbers=1024, items=1024, length=2**20)
    >>> costs["hybrid"].weights, costs["SSM"].least_weights
    (73, 704)
    """
    n = whole_number(numbers, "`numbers`", least=2)
    tokens = n + whole_number(items, "`items`", least=2)
    length = whole_number(length, "the length", least=n)
    precision = whole_number(precision, "the precision", least=2)
    whole_number(tokens, "the number of tokens", limit=_MOST_TOKENS)
    b, c, e = bits_for(n), bits_for(tokens), bits_for(length)
    shared = 2 * tokens * c + n * (b + 1)  # the codes of the tokens and of the numbers
    # The fewest numbers that can tell V^(N − 1) prefixes apart.
    least = -(-(tokens ** (n - 1) - 1).bit_length() // precision)
    return {
        "SSM": Cost(
            weights=(6 * n - 4) * c + 7 * b + 3,
            tables=shared + 1,
            memory=(2 * n - 1) * c + 2 * b,
            least_weights=least,
            least_memory=least,
        ),
        "transformer": Cost(
            weights=4 * b + 2 * c + e + 2,
            tables=shared + tokens + length * e,
            memory=(length + n - 2) * (2 * c + 2 * b + e + 2),
            least_weights=0,
            least_memory=max(length - 1, least),
        ),
        "hybrid": Cost(
            weights=5 * b + 2 * c + 1,
            tables=shared + 2**b * b,
            memory=b + (n - 1) * (2 * c + 3 * b + 1),
            least_weights=0,
            least_memory=least,
        ),
    }
