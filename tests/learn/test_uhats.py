import random
from fractions import Fraction

import pytest
import torch

from tests.random_models import HEADS, random_uhat, random_words
from uhatlib import Budget, UhatError, affine, gallery, learn, ltl, translate, uhat, verify, words
from uhatlib.learn import relaxed
from uhatlib.learn.examples import Examples

SMALL = {"layers": 1, "heads": 2, "relus": 4, "words": 100, "length": 6, "progress": False}
SECOND_LAST = gallery.kth_last(2)


@pytest.mark.parametrize("head", HEADS)
def test_the_torch_copy_has_the_exact_scores(head):
    for seed in range(6):
        rng = random.Random(seed)
        model = random_uhat(rng, "ab", heads=2, head=head)
        module = learn.to_torch(model)
        for word in random_words(rng, "ab", 6, 9):
            exact = [
                sum(map(Fraction.__mul__, map(Fraction, v), model.accept))
                for v in model.vectors(word)[-1]
            ]
            scores = module(torch.tensor([["ab".index(token) for token in word]]))
            assert scores[0].tolist() == pytest.approx(list(map(float, exact)), abs=1e-9)
            assert module.accepts(word) == model.accepts(word)
        assert not module.accepts("")


def test_a_softmax_copy_fails_at_a_length_that_grows_as_it_cools():
    model = translate.to_uhat(SECOND_LAST.model)

    def first_failure(temperature):
        module = learn.to_torch(model, temperature=temperature)
        return next(n for n in range(2, 999) if not module.accepts("b" * (n - 2) + "ab", 0.5))

    warm, cold = first_failure(0.05), first_failure(0.005)
    assert 10 < warm < 20
    assert 9 * warm < cold < 11 * warm


@pytest.mark.parametrize("temperature", [0, -1, True, float("nan"), "1"])
def test_a_bad_temperature_is_refused(temperature):
    with pytest.raises(UhatError, match="temperature"):
        learn.to_torch(translate.to_uhat(SECOND_LAST.model), temperature=temperature)


@pytest.mark.parametrize("bits", [1, 3])
def test_expected_attention_is_the_average_of_hard_attention(bits):
    torch.manual_seed(0)
    chances = torch.rand(1, 1, 4, 4, bits, dtype=torch.float64)
    drawn = torch.rand(20_000, 1, 4, 4, bits) < chances
    # The rightmost of the best, among j < i.
    scores = (drawn.sum(-1) * 4 + torch.arange(4) + 1).tril(-1)
    picks = torch.nn.functional.one_hot(scores.argmax(-1), 4).tril(-1).double().mean(0)
    assert torch.allclose(relaxed.expected_attention(chances)[0], picks, atol=0.015)


@pytest.mark.parametrize("kind", ["bit", "dot", "softmax"])
def test_hardening_keeps_the_scores_of_a_network_on_the_grid(kind):
    torch.manual_seed(1)
    network = relaxed.Relaxed(2, kind, layers=2, heads=2, relus=3).double()
    with torch.no_grad():
        for name, weights in network.named_parameters():
            # Large queries make a softmax hard.
            weights.mul_(64).round_().div_(64).mul_(1e7 if "query" in name else 1)
    model = relaxed.harden(network, ("a", "b"))
    for word in ("a", "ba", "abb", "bab") + ("abbaabab",) * (kind != "softmax"):
        scores = network(torch.tensor([["ab".index(token) for token in word]]), hard=True)[0]
        exact = [float(affine.dot(model.accept, v)) for v in model.vectors(word)[-1]]
        assert scores.tolist() == pytest.approx(exact, abs=1e-3)


def test_rare_words_are_among_the_examples():
    examples = Examples(gallery.ab_plus().predicate, "ab")
    examples.draw(500, 12, random.Random(0))
    assert examples.words.count(tuple("ab" * 6)) > 5


def test_the_three_kinds_of_target_give_the_same_labels():
    def trained(target, **more):
        return learn.train(target, seed=3, steps=5, **SMALL, **more)

    from_model = trained(SECOND_LAST.model)
    assert isinstance(from_model, uhat.UHAT)
    assert trained(lambda word: word[-2:-1] == "a", alphabet="ab") == from_model
    assert trained(translate.to_dfa(SECOND_LAST.model)) == from_model
    assert learn.train(SECOND_LAST.model, seed=4, steps=5, **SMALL) != from_model


@pytest.mark.slow
@pytest.mark.parametrize("attention", ["bit", "dot"])
def test_labelled_words_train_a_model_that_is_proved_correct(attention):
    labelled = {str(word): SECOND_LAST.predicate(word) for word in words.up_to("ab", 7)}
    result = learn.fit(labelled, attention=attention, steps=400, **SMALL)
    assert result.accuracy_after == 1
    assert result.losses[-1] < result.losses[0] / 4
    assert verify.counterexample(result.model, SECOND_LAST.model) is None


def test_the_accuracy_after_hardening_is_the_exact_models():
    labelled = [(word, gallery.parity().predicate(word)) for word in words.up_to("ab", 4)]
    result = learn.fit(labelled, steps=20, **SMALL)
    right = [result.model.accepts(word) == label for word, label in labelled]
    assert result.accuracy_after == sum(right) / len(right) < 1


def test_training_leaves_the_callers_generator_alone():
    before = torch.random.get_rng_state()
    learn.train(SECOND_LAST.model, steps=2, **SMALL)
    assert torch.equal(before, torch.random.get_rng_state())


@pytest.mark.slow
def test_retraining_mends_what_short_words_cannot_teach():
    target = ltl.parse("a & Y a & Y Y true", "ab", at="last")
    options = SMALL | {"length": 2, "layers": 2, "steps": 300}
    history = learn.train_until_proved(target, **options)
    first, last = history.rounds[0], history.rounds[-1]
    assert first.model == learn.train(target, **options)
    assert (first.accuracy_after, first.proved, len(first.counterexample)) == (1, False, 3)
    assert (history.proved, last.counterexample) == (True, None)
    assert sum(each.proved for each in history.rounds) == 1
    assert verify.counterexample(history.model, target) is None
    assert "hardened model is proved" in repr(history)


def test_parity_and_an_undecided_round_are_never_called_proved():
    parity = gallery.parity().model
    history = learn.train_until_proved(parity, rounds=2, steps=20, **SMALL)
    assert not history.proved
    for each in history.rounds:
        assert each.model.accepts(each.counterexample) != parity.accepts(each.counterexample)
    history = learn.train_until_proved(parity, rounds=1, budget=Budget(steps=1), steps=2, **SMALL)
    assert (history.proved, history.rounds[0].counterexample) == (False, None)
    assert "undecided" in repr(history)


@pytest.mark.parametrize(("given", "heads"), [({}, [4, 8, 8]), ({"heads": 3}, [3, 3, 3])])
def test_a_fresh_network_is_wider_unless_its_width_was_given(given, heads):
    options = {"layers": 1, "steps": 1, "words": 20, "progress": False} | given
    # No round is decided in one step, so each starts afresh.
    history = learn.train_until_proved(
        SECOND_LAST.model, rounds=3, budget=Budget(steps=1), **options
    )
    assert [each.model.size().heads for each in history.rounds] == heads


@pytest.mark.parametrize(
    ("target", "options", "cause"),
    [
        (len, {}, "needs its alphabet"),
        ("a U b", {}, "must be a model, a predicate"),
        ([], {}, "no labelled words"),
        (["ab"], {}, "looks like"),
        ([("ab", "yes")], {}, "looks like"),
        ([("ab", True), (["a", "b"], False)], {}, "both True and False"),
        ({"": True, "a": True}, {}, "the empty word"),
        ({"ac": True}, {"alphabet": "ab"}, "not in the alphabet"),
        (SECOND_LAST.model, {"alphabet": "abc"}, "alphabets differ"),
        (SECOND_LAST.model, {"epochs": 3}, "no option `epochs`"),
        (SECOND_LAST.model, {"attention": "soft"}, "`attention` must be"),
        (SECOND_LAST.model, {"layers": 0}, "`layers`"),
        (SECOND_LAST.model, {"length": 10_000}, "limited to 256"),
        (SECOND_LAST.model, {"seed": -1}, "the seed"),
    ],
)
def test_bad_arguments_are_named(target, options, cause):
    with pytest.raises(UhatError, match=cause):
        learn.train(target, **options)
