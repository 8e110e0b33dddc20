"""Two layers that copy: an SSM latches the last number, and attention looks that far back."""

import math

import numpy as np

from uhatlib._support.argument_checks import whole_number
from uhatlib._support.bit_rows import bits_for
from uhatlib.hybrid.arrays import Blocks, codes, non_negative
from uhatlib.hybrid.attention import Attention, Head, check_window
from uhatlib.hybrid.copying import SelectiveCopying
from uhatlib.hybrid.network import Hybrid
from uhatlib.hybrid.ssm import SSM
from uhatlib.words import WordLike


def copy_scale_bound(numbers: int) -> float:
    """Return a score scale that is enough for `copy_model`, where N is `numbers`.

    Above it, it is proved that the right position has over half the weight. It is the smaller of ½
    ln(N − 1) and the root of (1 + e^(−2T))^⌈log₂ N⌉ = 2. Raises UhatError unless N is a whole
    number of at least 1.

    >>> round(hybrid.copy_scale_bound(8), 3)
    0.674
    """
    return _scale_for(whole_number(numbers, "`numbers`", least=1), ratio=1)


def _scale_for(numbers: int, ratio: float) -> float:
    """A scale at which all wrong positions together weigh at most `ratio` times the right one.

    A key that differs from the query in h bits weighs e^(−2Th) times as much as the right one.
    """
    if numbers == 1:
        return 0.0
    as_if_all_were_close = math.log((numbers - 1) / ratio) / 2
    as_if_all_codes_occurred = math.log(1 / ((1 + ratio) ** (1 / bits_for(numbers)) - 1)) / 2
    return min(as_if_all_were_close, as_if_all_codes_occurred)


def copy_model(
    numbers: int,
    words: WordLike,
    *,
    relative: bool = False,
    scale: float | None = None,
    window: int | None = None,
) -> Hybrid:
    """Return a `Hybrid` that solves `SelectiveCopying(numbers, words)`.

    As in the paper, each position is given its distance from the end, and only the last position is
    sure to be right. With `relative`, keys depend on the distance from the asking position, and
    every position is. By default the window is `numbers`, and the scale gives the right position at
    least 2/3 of the weight; other values may give wrong answers. Raises UhatError for a negative
    scale or a window below 1.

    >>> hybrid.copy_model(3, "abc").predict("#3 a b c")
    'a'
    """
    task = SelectiveCopying(numbers, words)
    window = task.numbers if window is None else check_window(window)
    distances = max(window, task.numbers)
    scale = _scale_for(distances, 1 / 2) if scale is None else non_negative(scale, "the scale")
    tokens, b = len(task.alphabet), bits_for(distances)
    token_codes = codes(tokens, c := bits_for(tokens))
    place = {} if relative else {"from end": b}
    at = Blocks({"token": c, "is number": 1, "number": b, **place, "state": b, "answer": c})

    embedding = token_codes @ at["token"]
    embedding[: task.numbers] += at["is number"] + codes(task.numbers, b) @ at["number"]
    # With A = I, a step of 1 overwrites the state and a step of 0 keeps it.
    latch = SSM(A=np.eye(b), B=at["number"], C=at["state"].T, gate=at["is number"][0])
    # The state holds the code of n − 1, which is the answer's distance from the end.
    look_back = Head(
        Q=scale * at["state"],
        K=np.zeros_like(at["state"]) if relative else at["from end"],
        V=at["token"],
        O=at["answer"].T,
        relative_keys=codes(window, b) if relative else None,
    )
    return Hybrid(
        task,
        embedding,
        [latch, Attention([look_back], window)],
        readout=token_codes @ at["answer"],
        positions=None if relative else codes(2**b, b) @ at["from end"],
        names=at.names,
    )
