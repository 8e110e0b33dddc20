import doctest
import random

from uhatbook.chapters.positions import decoders
from uhatlib import words


def is_copy(word):
    halves = "".join(word).split("#")
    return len(halves) == 2 and halves[0] == halves[1]


def test_copy():
    model, rng = decoders.copy(), random.Random(0)
    for word in words.up_to("ab#", 7):
        assert model.accepts(word) == is_copy(word), word
    for _ in range(40):
        half = rng.choices("ab", k=rng.randrange(60))
        word = [*half, "#", *half]
        assert model.accepts(word)
        place = rng.randrange(len(word))
        word[place : place + rng.randrange(2)] = rng.choices("ab#", k=rng.randrange(2))
        assert model.accepts(word) == is_copy(word), word


def test_the_examples_are_true():
    result = doctest.testmod(decoders)
    assert result.attempted
    assert not result.failed
