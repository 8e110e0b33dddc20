"""The decoder that takes a vote."""

from uhatlib.decoder import Decoder


def majority() -> Decoder:
    """Return a decoder with one averaging head, for the words over a, b with more a's than b's.

    >>> majority().accepts("aba"), majority().accepts("abab")
    (True, False)
    """
    model = Decoder({"a": {"vote": 1}, "b": {"vote": -1}})
    return model.head("average", fetch={"mean": "vote"}, tie="average").accept_if("mean")
