"""Prefix counts, collisions and fooling pairs, against brute force and real layers."""

import itertools
from functools import reduce

import numpy as np
import pytest

from tests.hybrid.random_layers import DIMENSION, random_attention, random_ssm
from uhatlib import Budget, BudgetExceeded, UhatError, hybrid
from uhatlib.hybrid import AssociativeRecall, SelectiveCopying, bounds
from uhatlib.hybrid.bounds.collisions import distinguishing_query, family

COPY, RECALL = SelectiveCopying(3, "ab"), AssociativeRecall(2)


def every_input(task, length):
    return np.array(list(itertools.product(range(len(task.alphabet)), repeat=length)))


def stack(task, layers, rng):
    embedding, readout = rng.normal(size=(2, len(task.alphabet), DIMENSION))
    return hybrid.Hybrid(task, embedding, layers, readout)


@pytest.mark.parametrize(
    ("numbers", "words"), [(1, "ab"), (2, "a"), (3, "a"), (2, "abc"), (3, "ab")]
)
@pytest.mark.parametrize("length", [1, 2, 3])
def test_copying_count_is_the_largest_by_brute_force(numbers, words, length):
    task = SelectiveCopying(numbers, words)
    answers = task.answers(every_input(task, length + numbers))[:, length:]
    rows = np.unique(answers.reshape(len(task.alphabet) ** length, -1), axis=0)
    # Groups with no clash inside bound every distinguishable family from above.
    groups = []
    for row in sorted(rows, key=lambda row: (row < 0).sum()):
        for group in groups:
            if ((group == row) | (group < 0) | (row < 0)).all():
                np.maximum(group, row, out=group)
                break
        else:
            groups.append(row.copy())
    assert len(groups) == bounds.count_prefixes(task, length)


@pytest.mark.parametrize("task", [COPY, SelectiveCopying(3, "a"), RECALL, AssociativeRecall(3)])
@pytest.mark.parametrize("length", [1, 2, 3, 5])
def test_the_family_has_the_counted_size_and_every_pair_is_told_apart(task, length):
    prefixes = list(family(task, length))
    assert len(prefixes) == bounds.count_prefixes(task, length)
    assert {len(prefix) for prefix in prefixes} == {length}
    for one, other in itertools.combinations(prefixes, 2):
        query = distinguishing_query(task, one, other)
        assert query
        assert task.answer(one + query) != task.answer(other + query)


def test_recall_count_is_the_number_of_tables_among_all_runs_of_pairs():
    pairs = list(itertools.product(["w0", "w1"], ["w2", "w3"]))
    runs = (sum(run, ()) for run in itertools.product(pairs, repeat=3))
    tables = {
        tuple(RECALL.answer((*run, "0", bit)) for bit in "01")
        for run in runs
        if {"w0", "w1"} <= set(run)
    }
    assert len(tables) == bounds.count_prefixes(RECALL, 6) == bounds.count_prefixes(RECALL)


@pytest.mark.parametrize("task", [COPY, AssociativeRecall(3)])
@pytest.mark.parametrize("seed", range(10))
def test_any_machine_one_state_short_collides(task, seed):
    states = bounds.count_prefixes(task) - 1
    table = np.random.default_rng(seed).integers(states, size=(states, len(task.alphabet)))

    def step(state, token):
        return int(table[state, task.alphabet.index(token)])

    found = bounds.find_collision(task, step, 0, length=8 + seed)
    assert {reduce(step, prefix, 0) for prefix in found.prefixes} == {found.state}
    assert tuple(map(task.answer, found.inputs)) == found.answers
    assert len(set(found.answers)) == 2


def test_the_last_tokens_need_the_number_beside_them():
    def tail(state, token):
        return (*state, token)[-2:]

    def both(state, token):
        return token if token[0] == "#" else state[0], tail(state[1], token)

    assert set(bounds.find_collision(COPY, tail, ()).query) <= {"a", "b"}
    assert bounds.find_collision(COPY, both, ("#1", ())) is None


def test_real_layers_collide_and_then_give_one_output():
    for full in (hybrid.copy_model(3, "ab", relative=True), hybrid.recall_model(2)):
        model = hybrid.Hybrid(full.task, full.embedding, full.layers[:1] * 2, full.readout)
        one, other = map(model.run, bounds.find_collision(full.task, model).inputs)
        assert np.allclose(one.vectors[-1][-1], other.vectors[-1][-1])


def test_floats_keep_prefixes_apart_until_they_are_rounded():
    rng = np.random.default_rng(0)
    model = stack(SelectiveCopying(4, "abc"), [random_ssm(rng), random_ssm(rng)], rng)
    assert bounds.find_collision(model.task, model) is None
    word = ["#2", "a", "c", "#1", "b"]
    states = reduce(bounds.ssm_step(model), word, None)
    for state, inner in zip(states, model.run(word).inner, strict=True):
        assert np.allclose(state, inner[-1])
    coarse = bounds.ssm_step(model, decimals=0)
    found = bounds.find_collision(model.task, coarse)
    assert len({reduce(coarse, prefix, None) for prefix in found.prefixes}) == 1


@pytest.mark.parametrize("task", [COPY, RECALL])
@pytest.mark.parametrize("seed", range(10))
def test_random_attention_cannot_tell_a_fooling_pair_apart(task, seed):
    rng = np.random.default_rng(seed)
    model = stack(task, [random_attention(rng, w) for w in rng.integers(1, 5, size=3)], rng)
    pair = bounds.fooling_pair(task, model)
    assert task.answer(pair[0]) != task.answer(pair[1])
    assert np.allclose(*(model.run(x).vectors[-1][-1] for x in pair), rtol=1e-12, atol=1e-12)


def test_reach_is_not_overstated():
    nothing, identity = np.zeros((1, DIMENSION)), np.eye(DIMENSION)
    mean = hybrid.Head(nothing, nothing, identity, identity)
    model = stack(COPY, [hybrid.Attention([mean], w) for w in (3, 2, 4)], np.random.default_rng(0))
    pair = bounds.fooling_pair(COPY, [6], bounds.reach(model))
    assert not np.allclose(*(model.run(x).vectors[-1][-1] for x in pair))


@pytest.mark.parametrize(
    "task", [COPY, SelectiveCopying(1, "ab"), SelectiveCopying(3, "a"), AssociativeRecall(1)]
)
@pytest.mark.parametrize("length", [4, 5])
def test_none_means_that_there_is_no_fooling_pair(task, length):
    batch = every_input(task, length)
    table = np.column_stack([batch, task.answers(batch)[:, -1]])
    table = table[table[:, -1] >= 0]
    for seen in range(1, length + 1):
        views = len(np.unique(table[:, -1 - seen : -1], axis=0))
        ambiguous = len(np.unique(table[:, -1 - seen :], axis=0)) > views
        pair = bounds.fooling_pair(task, [seen], length)
        assert (pair is not None) == ambiguous
        if pair:
            assert len(pair[0]) == len(pair[1]) == length
            assert pair[0][-seen:] == pair[1][-seen:]
            assert task.answer(pair[0]) != task.answer(pair[1])


def test_a_large_machine_exhausts_the_budget():
    task = AssociativeRecall(6)
    with pytest.raises(BudgetExceeded, match="looking for a collision"):
        bounds.find_collision(task, lambda h, x: (*h, x), (), budget=Budget(steps=10_000))


@pytest.mark.parametrize("fresh", [object, lambda: (float("nan"),)])
def test_states_that_never_compare_equal_do_not_pass_for_a_large_machine(fresh):
    with pytest.raises(UhatError, match="compare by value"):
        bounds.find_collision(COPY, lambda h, x: fresh(), 0)


def test_a_machine_for_one_length_may_be_smaller_than_the_count():
    def states_needed(to_come):
        answers = COPY.answers(every_input(COPY, 3 + to_come))[:, -1].reshape(5**3, -1)
        return len({tuple(row) for row in answers.tolist() if min(row) >= 0})

    assert [states_needed(to_come) for to_come in (1, 2, 3)] == [31, 9, 3]
    assert 5**2 <= 31 < bounds.count_prefixes(COPY)


def test_a_step_with_a_hidden_memory_is_refused():
    calls = itertools.count()
    with pytest.raises(UhatError, match="depend only on"):
        bounds.find_collision(COPY, lambda h, x: max(next(calls), 5), 0)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: bounds.count_prefixes("copy"), "the task must be"),
        (lambda: bounds.count_prefixes(COPY, 0), "the length"),
        (lambda: bounds.find_collision(COPY, 3), "the machine must be"),
        (lambda: bounds.find_collision(RECALL, hybrid.recall_model(2).layers[0]), "must be a func"),
        (lambda: bounds.find_collision(COPY, lambda h, x: [x]), "hashable"),
        (lambda: bounds.find_collision(RECALL, hybrid.recall_model(2)), "must be an SSM"),
        (lambda: bounds.reach(hybrid.recall_model(2)), "no window"),
        (lambda: bounds.reach([3, 0]), "a window"),
        (lambda: bounds.reach(3), "a list"),
        (lambda: bounds.fooling_pair(RECALL, [2], 4), "at least 5"),
        (lambda: bounds.fooling_pair(COPY, [10**12]), "limited"),
    ],
)
def test_bad_arguments(call, message):
    with pytest.raises(UhatError, match=message):
        call()
