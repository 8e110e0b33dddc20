"""The lower bound is a proof only if the search misses nothing."""

import random
from itertools import product

import pytest

from tests.minimise import plain
from uhatlib.budget import UNLIMITED, Meter
from uhatlib.ltl.operators import ARITIES
from uhatlib.minimise import search
from uhatlib.minimise.enumeration import Enumeration, VectorIndex
from uhatlib.minimise.goals import meets, necessary, sufficient
from uhatlib.minimise.sample import Sample

OPS = [op for op, arity in ARITIES.items() if arity]
WORDS = ["abbab", "baa", "aabab", "b", "bbab"]


def rows(sample):
    return [row for row in range(sample.ones + 1) if row & sample.ones == row]


@pytest.mark.parametrize("op", OPS)
def test_operators_are_the_definitions(op):
    sample = Sample(["aaa", "aa"])
    tables = list(product(product([False, True], repeat=3), product([False, True], repeat=2)))
    for args in product(tables, repeat=ARITIES[op]):
        wanted = [plain.on_word(op, *on_one) for on_one in zip(*args, strict=True)]
        assert sample.apply[op](*map(plain.as_vector, args)) == plain.as_vector(wanted)


@pytest.mark.parametrize("words", [["aaaa"], ["aa", "aa"]])
@pytest.mark.parametrize("op", OPS)
def test_every_solution_does_what_is_necessary(op, words):
    sample = Sample(words)
    for args, cared in product(product(rows(sample), repeat=ARITIES[op]), rows(sample)):
        result = sample.apply[op](*args)
        for side, arg in enumerate(args):
            for other in (None, *args[:side], *args[side + 1 :]):
                asked = necessary(sample, op, (cared & result, cared & ~result), side, other)
                assert asked is not None
                assert meets(arg, asked)


@pytest.mark.parametrize("op", OPS)
def test_whatever_does_what_is_sufficient_is_a_solution(op):
    rng, sample = random.Random(0), Sample(["a" * 9, "a", "a" * 5])

    def row():
        return rng.getrandbits(sample.width) & sample.ones

    for _ in range(1_000):
        args = [
            rng.choice([row(), row() & row() & row(), row() | row()]) for _ in range(ARITIES[op])
        ]
        result, cared = sample.apply[op](*args), row() & row()
        goal = cared & result, cared & ~result
        goals = sufficient(sample, op, goal, args, rng.randrange(2))
        assert all(map(meets, args, goals))
        assert meets(sample.apply[op](*((row() | yes) & ~no for yes, no in goals)), goal)


def test_a_vector_index_finds_what_a_scan_finds():
    rng = random.Random(0)
    vectors = [rng.getrandbits(70) for _ in range(500)]
    index, counts = VectorIndex(vectors, 70, Meter(UNLIMITED)), set()
    for _ in range(200):
        cared, row = (
            sum(1 << k for k in rng.sample(range(70), rng.randrange(14))),
            rng.getrandbits(70),
        )
        goal = cared & row, cared & ~row
        wanted = [vector for vector in vectors if meets(vector, goal)]
        assert index.meeting(goal) == wanted
        assert index.last(goal) == (wanted[-1] if wanted else None)
        counts.add(len(wanted))
    assert {0, 1, 500} <= counts


@pytest.mark.slow
@pytest.mark.parametrize(("operators", "largest"), [("past", 8), ("future", 7), ("all", 6)])
def test_the_search_finds_what_plain_enumeration_finds(operators, largest, monkeypatch):
    rng, sample, meter = random.Random(0), Sample(WORDS), Meter(UNLIMITED)
    levels = plain.by_size(WORDS, "ab", operators, largest)
    levels = [list(map(plain.as_vector, level)) for level in levels]
    whole = Enumeration(sample, ("a", "b"), operators, meter)
    while len(whole.levels) <= largest:
        whole.grow()
    assert [set(level.vectors) for level in whole.levels] == list(map(set, levels))

    monkeypatch.setattr(search, "_LARGEST_KEPT", 0)  # so that as much as can be is taken apart
    enumeration = Enumeration(sample, ("a", "b"), operators, meter)
    for size, level in enumerate(levels[1:], start=1):
        assert {vector for vector, _ in search.search(enumeration, (0, 0), size)} >= set(level)
        for target in rng.sample(level, min(len(level), 60)):
            cared = rng.choice([sample.ones, sample.ones & rng.getrandbits(sample.width)])
            goal = cared & target, cared & ~target
            found = dict(search.search(enumeration, goal, size))
            assert set(found) >= {vector for vector in level if meets(vector, goal)}
            root = enumeration.build(found[target])
            assert sample.vectors(root, meter)[root] == target
            assert all(meets(vector, goal) for vector in found)
    assert len(enumeration.levels) <= 5
