import doctest

from uhatbook.chapters.counting import decoders
from uhatlib import words


def test_majority():
    model = decoders.majority()
    for word in [*words.up_to("ab", 9), "a" * 2000 + "b" * 2000, "b" * 2000 + "a" * 2001]:
        assert model.accepts(word) == (word.count("a") > word.count("b"))
    assert not model.accepts("")


def test_the_examples_are_true():
    result = doctest.testmod(decoders)
    assert result.attempted
    assert not result.failed
