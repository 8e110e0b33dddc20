"""Three layers that recall: an SSM reads the query, then a previous-token and an induction head."""

import math

import numpy as np

from uhatlib.errors import UhatError, brief
from uhatlib.hybrid.arrays import Blocks, codes, non_negative
from uhatlib.hybrid.attention import Attention, Head, check_window
from uhatlib.hybrid.network import Hybrid
from uhatlib.hybrid.recall import AssociativeRecall
from uhatlib.hybrid.ssm import SSM

_LN_3 = math.log(3)


def recall_window(bits: int, miss: float = 0.01) -> int:
    """Return the least window in which uniform tokens lack the key with probability ≤ `miss`.

    The task is `AssociativeRecall(bits)`. Raises UhatError unless 0 < `miss` < 1.

    >>> hybrid.recall_window(2)
    26
    """
    if not 0 < non_negative(miss, "`miss`") < 1:
        raise UhatError(f"`miss` is a probability strictly between 0 and 1, not {brief(miss)}")
    tokens = len(AssociativeRecall(bits).alphabet)
    return math.ceil(math.log(miss) / math.log1p(-1 / tokens))


def recall_scale_bound(window: int, recency: float = _LN_3) -> float:
    """Return a score scale that is enough for `recall_model`, with this window and recency.

    From this scale on, it is proved that the latest match has over half the weight. Older matches
    weigh less than 1 / (e^recency − 1) times the latest, so the proof needs a recency above ln 2.
    At or below that the bound is infinite. Raises UhatError for a negative recency or a window
    below 1.

    >>> round(hybrid.recall_scale_bound(8), 3), hybrid.recall_scale_bound(8, recency=0.5)
    (4.394, inf)
    """
    room = 1 - 2 * math.exp(-non_negative(recency, "the recency"))
    return ((check_window(window) - 1) * recency - math.log(room)) / 2 if room > 0 else math.inf


def recall_model(
    bits: int, window: int | None = None, *, scale: float | None = None, recency: float = _LN_3
) -> Hybrid:
    """Return a `Hybrid` for `AssociativeRecall(bits)`, right wherever the key is in its window.

    Beyond the window it gives what the weights give, which may be wrong. The default window is
    `recall_window(bits)`. The last layer scores `scale` · query · key − `recency` · distance, and
    the default scale is ((window − 1) · recency + ln 6) / 2. Raises UhatError for a negative scale
    or recency.

    >>> hybrid.recall_model(2).predict("w1 w3 w0 w2 0 1")
    'w3'
    """
    task = AssociativeRecall(bits)
    window = recall_window(bits) if window is None else check_window(window)
    recency = non_negative(recency, "the recency")
    enough = ((window - 1) * recency + math.log(6)) / 2
    scale = enough if scale is None else non_negative(scale, "the scale")
    k, words = task.bits, len(task.words)
    # A token's code is its number, and one more coordinate: +1 for a word and −1 for a bit.
    kinds = np.array([[1.0]] * words + [[-1.0]] * 2)
    token_codes = np.hstack([np.vstack([codes(words, k), codes(2, k)]), kinds])
    sizes = {"token": k + 1, "one": 1, "is bit": 1, "bit": 1}
    at = Blocks(sizes | {"state": k, "previous": k + 1, "answer": k + 1})

    embedding = token_codes @ at["token"] + at["one"]
    embedding[words:] += at["is bit"] + codes(2, 1) @ at["bit"]
    # On a bit, I − A shifts the state up by one place and drops its oldest entry.
    shift, newest = np.eye(k, k=1), np.eye(k)[:, -1:]
    spell = SSM(A=np.eye(k) - shift, B=newest @ at["bit"], C=at["state"].T, gate=at["is bit"][0])
    nothing = np.zeros_like(at["one"])
    previous = Head(Q=nothing, K=nothing, V=at["token"], O=at["previous"].T, bias=[-np.inf, 0])
    find_key = Head(
        Q=scale * np.vstack([at["state"], at["one"]]),
        K=at["previous"],
        V=at["token"],
        O=at["answer"].T,
        bias=-recency * np.arange(window),
    )
    layers = (spell, Attention([previous], window=2), Attention([find_key], window))
    return Hybrid(task, embedding, layers, readout=token_codes @ at["answer"], names=at.names)
