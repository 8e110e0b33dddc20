"""The decoder that checks a copy.

It can fetch the position t with the query (2t, −1) and the key (j, j²). That gives the score
2tj − j² = t² − (t − j)², which is highest at j = t.
"""

from uhatlib.decoder import Decoder


def copy() -> Decoder:
    """Return a decoder with three heads for the words u#u, where u is over a, b and may be empty.

    >>> copy().accepts("abb#abb"), copy().accepts("abb#aba")
    (True, False)
    """
    return (
        Decoder({"a": {"a": 1}, "b": {"b": 1}, "#": {"mark": 1}}, positions=True)
        # The first # is at position m, so position i should repeat position t = i − m.
        .head("find", query=1, key="mark", fetch={"m": "i", "seen": "mark"}, tie="leftmost")
        .sum(t="i - m")
        .head("read", query=["2*t", -1], key=["i", "i2"], fetch={"was_a": "a", "was_b": "b"})
        .relu(middle="mark - t")
        .sum(after="seen - middle")
        .relu(lost_a="was_a - a + after - 1", lost_b="was_b - b + after - 1")
        .sum(bad="lost_a + lost_b")
        .head("check", query=1, key="bad", fetch={"any_bad": "bad"})
        .relu(too_long="t - m + 1", too_short="m - 1 - t")
        .accept_if("seen - any_bad - too_long - too_short")
    )
