import re
from itertools import product

import numpy as np
import pytest

from uhatlib import UhatError, hybrid


class Parity(hybrid.Task):
    """Its answer need not stand anywhere in the input."""

    alphabet, distributions = ("0", "1"), ("fair",)

    def solve(self, tokens):
        return str(tokens.count("1") % 2)

    def generate(self, rng, distribution, length):
        return rng.choice(self.alphabet, length)


def by_pattern(task, text):
    """The definitions again, as regular expressions."""
    if isinstance(task, hybrid.Needle):
        found = re.search(r"\*(?P<answer>[^*])[^*]*$", text)
    else:
        k = task.cue_length
        found = re.match(rf".*(?=(.{{{k}}})(?P<answer>.)).+\1$", text)
    return found and found["answer"]


@pytest.mark.parametrize(
    "task", [hybrid.Needle("ab"), *(hybrid.MultiKeyRecall("abc", k) for k in (1, 2, 3))], ids=repr
)
def test_every_short_input_has_the_patterns_answer(task):
    batch = np.array(list(product(range(3), repeat=7)))
    for row, answers in zip(batch, task.answers(batch), strict=True):
        text = "".join(task.tokens(row))
        said = [None if code == hybrid.UNDEFINED else task.alphabet[code] for code in answers]
        assert said == [by_pattern(task, text[:n]) for n in range(1, 8)]


def texts(task, distribution, length):
    return ["".join(task.tokens(row)) for row in task.sample(distribution, length, 100)]


@pytest.mark.parametrize("length", [4, 9, 32])
def test_where_the_markers_stand(length):
    for name, wanted in {"near": (0, 1), "far": (1, 0), "twice": (1, 1)}.items():
        for text in texts(hybrid.Needle("ab"), name, length):
            assert (text[: length // 2].count("*"), text[length // 2 :].count("*")) == wanted
            assert text[-1] != "*"


@pytest.mark.parametrize(("k", "length"), [(1, 6), (2, 10), (2, 33), (3, 14), (2, 300)])
def test_where_the_cue_last_stood(k, length):
    for name in ("near", "far", "decoys"):
        for text in texts(hybrid.MultiKeyRecall("abc", k), name, length):
            start = text.rindex(text[-k:], 0, length - 1)
            assert (start >= length // 2) == (name == "near")


def test_decoys_repeat_the_cues_last_token():
    def share(name):
        return np.mean(
            [t.count(t[-1]) / 32 for t in texts(hybrid.MultiKeyRecall("abcd"), name, 32)]
        )

    assert share("far") < 0.35 < share("decoys")


def test_a_task_of_ones_own_samples_answers_and_streams():
    task = Parity()
    assert (task.sample("mixed", 5, 4, seed=1) == task.sample("mixed", 5, 4, seed=1)).all()
    assert task.answers([[1, 1, 0, 1]]).tolist() == [[1, 0, 0, 1]]
    model = hybrid.Hybrid(task, np.eye(2), [], np.eye(2))
    assert (task.answer("1 1"), model.predict("1 1"), model.stream().read("1")) == ("0", "1", "1")
    assert model.accuracy([[0, 1], [1, 1]]) == 0.5


def test_a_subclass_can_write_the_three_private_methods_instead():
    class Last(hybrid.Task):
        alphabet = ("a", "b")

        def _source(self, word):
            return len(word) - 1

        def _follower(self):
            return lambda code: code

        def _draw_batch(self, rng, name, shape):
            return np.full(shape, int(name == "D_T"))

    assert (Last().answer("a b"), Last().source("a b")) == ("b", 1)
    assert Last().answers(Last().sample("D_T", 2)).tolist() == [[1, 1]]


def broken(**parts):
    return type("Broken", (Parity,), parts)()


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: broken(solve=hybrid.Task.solve).answer("1"), "needs a method `solve`"),
        (lambda: broken(generate=hybrid.Task.generate).sample("fair", 3), "method `generate`"),
        (lambda: broken(solve=lambda *_: 1).answer("1"), "`solve` gave 1"),
        (lambda: broken(generate=lambda *_: ["0"]).sample("fair", 3), "1 tokens, not 3"),
        (lambda: broken(generate=lambda *_: ["2"]).sample("fair", 1), "`generate` gave '2'"),
        (lambda: broken(alphabet="01").sample("fair", 1), "`alphabet` must be a tuple"),
        (lambda: broken(distributions="fair").sample("fair", 1), "`distributions` must be"),
        (lambda: Parity().sample("D_S", 3), "'uniform', 'fair', 'mixed'"),
        (lambda: Parity().source("1"), "does not say where"),
        (lambda: Parity().answer(""), "undefined"),
        (lambda: hybrid.Needle("a*"), "marker"),
        (lambda: hybrid.Needle("ab").sample("far", 3), "4 tokens"),
        (lambda: hybrid.MultiKeyRecall("ab"), "three items"),
        (lambda: hybrid.MultiKeyRecall("abc").sample("far", 9), "10 tokens"),
    ],
)
def test_slips_are_named(call, cause):
    with pytest.raises(UhatError, match=cause):
        call()
