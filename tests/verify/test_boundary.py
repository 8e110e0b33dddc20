"""`refute` with a function as its specification."""

import itertools

import pytest

from uhatlib import Budget, BudgetExceeded, UhatError, decoder, ltl, verify


def majority(word):
    return word.count("a") > word.count("b")


def depths(word):
    return [0, *itertools.accumulate(1 if token == "(" else -1 for token in word)]


def balanced(word):
    return min(depths(word)) == 0 == depths(word)[-1]


def blocks(word):
    return "".join(word) == "".join(token * (len(word) // 3) for token in "abc")


FAULTS = [
    (lambda w: w.count("a") / len(w) > 0.5005, majority, "ab"),
    (lambda w: w.count("a") / len(w) > 0.4995 if len(w) > 500 else majority(w), majority, "ab"),
    (lambda w: majority(w[-300:]), majority, "ab"),
    (lambda w: balanced(w) and max(depths(w)) < 200, balanced, "()"),
    (lambda w: balanced(w) and len(w) < 1000, balanced, "()"),
    (lambda w: min(depths(w)) == 0 and depths(w)[-1] < len(w) / 1000, balanced, "()"),
    (lambda w: min(depths(w)) > -len(w) / 500 and depths(w)[-1] == 0, balanced, "()"),
    (lambda w: blocks(w) and len(w) < 100, blocks, "abc"),
]


@pytest.mark.parametrize(("faulty", "specification", "alphabet"), FAULTS)
def test_faults_that_only_long_words_show(faulty, specification, alphabet):
    word = verify.refute(faulty, specification, alphabet=alphabet, queries=1500)
    assert word is not None
    assert faulty(word) != specification(word)


@pytest.mark.parametrize("specification", [majority, lambda w: True, lambda w: False])
@pytest.mark.parametrize("longest", [1, 3, 100])
def test_both_functions_get_only_words_within_the_limits(specification, longest):
    asked = []

    def strict(word):
        assert 0 < len(word) <= longest
        return specification(word)

    def accepts(word):
        asked.append(word)
        return strict(word)

    assert verify.refute(accepts, strict, alphabet="ab", longest=longest, queries=200) is None
    assert len(asked) == len(set(asked)) == min(200, 2 ** (longest + 1) - 2)


def test_a_right_decoder_survives():
    accepts = decoder.majority().accepts
    assert verify.refute(accepts, majority, alphabet="ab", queries=100, longest=256) is None


def test_the_budget():
    with pytest.raises(BudgetExceeded, match="steps"):
        verify.refute(majority, majority, alphabet="ab", budget=Budget(steps=10**5))


@pytest.mark.parametrize(
    ("arguments", "alphabet", "cause"),
    [
        ((majority, majority), None, "pass alphabet="),
        ((majority, lambda w: None), "ab", "the specification must return True or False"),
        ((majority, ltl.parse("a", "ab")), "abc", "alphabets differ"),
        ((decoder.majority(), majority), "ab", "model.accepts"),
    ],
)
def test_bad_arguments(arguments, alphabet, cause):
    with pytest.raises(UhatError, match=cause):
        verify.refute(*arguments, alphabet=alphabet)
