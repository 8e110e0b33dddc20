"""Three decoders: one that counts, one that uses positions, and one that writes before it answers.

Two of them fetch the position t with the query (2t, −1) and the key (j, j²). That gives the score
2tj − j² = t² − (t − j)², which is highest at j = t.
"""

from uhatlib.decoder.network import Decoder


def majority() -> Decoder:
    """Return a decoder with one averaging head, for the words over a, b with more a's than b's.

    >>> decoder.majority().accepts("aba"), decoder.majority().accepts("abab")
    (True, False)
    """
    model = Decoder({"a": {"vote": 1}, "b": {"vote": -1}})
    return model.head("average", fetch={"mean": "vote"}, tie="average").accept_if("mean")


def copy() -> Decoder:
    """Return a decoder with three heads for the words u#u, where u is over a, b and may be empty.

    >>> decoder.copy().accepts("abb#abb"), decoder.copy().accepts("abb#aba")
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


def parity() -> Decoder:
    """Return a decoder with two heads that tells whether the bits before `=` have an odd sum.

    For each bit it writes O or E, the parity so far; and then Y if that is odd, else N.

    >>> print(decoder.parity().generate("1101="))
    OEEOY
    """
    embedding = {"0": {}, "1": {"one": 1}, "=": {"equals": 1}, "E": {}, "O": {"odd": 1}}
    logits = {"E": "1 - xor", "O": "xor", "Y": "2*done + xor - 1", "N": "2*done - xor"}
    return (
        Decoder({**embedding, "Y": {}, "N": {}}, positions=True)
        # With the = at position e, the model has read i − e bits, and the next is at position t.
        .head("find", query=1, key="equals", fetch={"e": "i"})
        .sum(t="i - e + 1")
        .head("read", query=["2*t", -1], key=["i", "i2"], fetch={"bit": "one", "done": "equals"})
        .relu(both="bit + odd - 1")
        .sum(xor="bit + odd - 2*both")
        .write(logits, stop="YN", after="=")
    )
