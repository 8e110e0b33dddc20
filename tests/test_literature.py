"""The benchmarks' families from the literature accept what their definitions say."""

import random
from itertools import count, product, takewhile

import pytest

from benchmarks import literature, literature_held_out, literature_more

# Cases are numbered, so that a test run does not name the held-out families.
CASES = [
    pytest.param(family, module.EXAMPLES[family], id=f"{module.__name__}-{number}")
    for module in (literature, literature_more, literature_held_out)
    for number, family in enumerate(module.SIZES)
]


def short_words(tokens, limit):
    """All words of each length that has at most `limit` of them."""
    lengths = takewhile(lambda length: len(tokens) ** length <= limit, count(1))
    return [word for length in lengths for word in product(tokens, repeat=length)]


def edited(rng, word, tokens):
    """The word after a few edits, each of which replaces, inserts, deletes or repeats something."""
    for _ in range(rng.randint(1, 3)):
        k, token = rng.randrange(len(word)), (rng.choice(tokens),)
        replaced, inserted = word[:k] + token + word[k + 1 :], word[:k] + token + word[k:]
        deleted, cut = word[:k] + word[k + 1 :], word[:k]
        word = rng.choice([replaced, replaced, inserted, deleted, cut, word + word[k:]]) or word
    return word[:80]


@pytest.mark.parametrize("n", [1, 2, 3])
@pytest.mark.parametrize(("family", "example"), CASES)
def test_a_model_accepts_what_its_definition_says(family, example, n):
    model, definition = family(n)
    rng, tokens = random.Random(n), list(model.alphabet)
    words = short_words(tokens, 300)
    words += [tuple(rng.choices(tokens, k=rng.randint(1, 20))) for _ in range(100)]
    if n == 3:
        words.append(tuple(example.split()))
        assert definition(words[-1])
    accepted = [word for word in words if definition(word)]
    # At the smallest sizes, accepted words may still be too rare for the above.
    accepted = accepted or [word for word in short_words(tokens, 600_000) if definition(word)]
    assert accepted
    words += accepted[:50]
    for _ in range(300):
        words.append(edited(rng, rng.choice(accepted), tokens))
        if definition(words[-1]):
            accepted.append(words[-1])

    verdicts = {word: definition(word) for word in words}
    assert set(verdicts.values()) == {True, False}
    assert [word for word, verdict in verdicts.items() if model.accepts(word) != verdict] == []
