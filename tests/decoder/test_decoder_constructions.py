import itertools
import random

from uhatlib import decoder, words


def is_copy(word):
    halves = "".join(word).split("#")
    return len(halves) == 2 and halves[0] == halves[1]


def test_majority():
    model = decoder.majority()
    for word in [*words.up_to("ab", 9), "a" * 2000 + "b" * 2000, "b" * 2000 + "a" * 2001]:
        assert model.accepts(word) == (word.count("a") > word.count("b"))
    assert not model.accepts("")


def test_copy():
    model, rng = decoder.copy(), random.Random(0)
    for word in words.up_to("ab#", 7):
        assert model.accepts(word) == is_copy(word), word
    for _ in range(40):
        half = rng.choices("ab", k=rng.randrange(60))
        word = [*half, "#", *half]
        assert model.accepts(word)
        place = rng.randrange(len(word))
        word[place : place + rng.randrange(2)] = rng.choices("ab#", k=rng.randrange(2))
        assert model.accepts(word) == is_copy(word), word


def test_parity():
    model = decoder.parity()
    assert tuple(model.generate("1101=")) == ("O", "E", "E", "O", "Y")
    for bits in ["", *words.up_to("01", 8), random.Random(0).choices("01", k=1000)]:
        running = ["EO"[ones % 2] for ones in itertools.accumulate(map(int, bits))]
        assert list(model.generate([*bits, "="])) == [*running, "NY"[bits.count("1") % 2]]
    assert str(model.generate("1101=OE")) == "EOY"
