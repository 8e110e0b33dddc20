import itertools
import random
from fractions import Fraction

import pytest

from uhatlib import (
    BudgetExceeded,
    UhatError,
    decoder,
    ltl,
    minimise,
    save,
    translate,
    verify,
    words,
)
from uhatlib.decoder import Decoder

PLAIN = Decoder({"a": {"x": 1}, "b": {"x": -1}})
ENDLESS = PLAIN.write({"a": 1, "b": 0}, stop="b")


class RandomDecoder:
    """Random weights as plain dicts, with their own definition, and the decoder built of them."""

    def __init__(self, rng, weights):
        def new_sum():
            return {
                name: rng.choice(weights) for name in rng.sample([*names, "1"], rng.randint(0, 2))
            }

        self.start, positions = rng.choice([None, "^"]), rng.random() < 0.5
        self.embedding = {
            a: {x: rng.choice(weights) for x in "xy"} for a in "ab." + (self.start or "")
        }
        names, self.layers = ["x", "y", *["i", "i2"] * positions], []
        model = Decoder(self.embedding, positions=positions, start=self.start)
        for name in "pqrst":
            kind = rng.choice(["leftmost", "rightmost", "average", "average", "sum", "relu"])
            query, key, value = [new_sum(), new_sum()], [new_sum(), new_sum()], new_sum()
            if kind in ("sum", "relu"):
                model = getattr(model, kind)(**{name: value})
            else:
                model = model.head(name, query=query, key=key, fetch={name: value}, tie=kind)
            self.layers.append((name, kind, query, key, value))
            names.append(name)
        self.logits = {a: new_sum() | {rng.choice("pqrst"): 1} for a in "ab."}
        self.model = model.write(self.logits, stop=".").accept_if(self.logits["a"])

    def vectors(self, word):
        tokens = enumerate([self.start, *word]) if self.start else enumerate(word, 1)
        vectors = [{"1": 1, "i": i, "i2": i * i, **self.embedding[a]} for i, a in tokens]
        for name, kind, query, key, value in self.layers:
            for i, own in enumerate(vectors):
                seen, chosen = vectors[: i + 1], [own]
                if kind not in ("sum", "relu"):
                    pairs = list(zip(query, key, strict=True))
                    scores = [sum(at(q, own) * at(k, v) for q, k in pairs) for v in seen]
                    best = [v for v, s in zip(seen, scores, strict=True) if s == max(scores)]
                    chosen = {"leftmost": best[:1], "rightmost": best[-1:]}.get(kind, best)
                    own[name, "looks"] = tuple(v["i"] for v in chosen), scores
                mean = Fraction(sum(at(value, v) for v in chosen), len(chosen))
                own[name] = max(0, mean) if kind == "relu" else mean
        return vectors


def at(weights, vector):
    return sum(weight * vector[name] for name, weight in weights.items())


@pytest.mark.parametrize(
    "weights",
    [
        [-1, 0, 1, 2],
        [-1, 0, 1, Fraction(1, 3), Fraction(-5, 2)],
        [-1, 0, 1, 2**16, 1 - 2**31],  # products pass 32 bits, and then 64
        [-1, 1, 2**61, 2**61 + 1, -(2**70)],
    ],
)
def test_the_cache_and_the_trace_follow_the_definition(weights):
    rng = random.Random(0)
    for _ in range(40):
        plain, word = RandomDecoder(rng, weights), rng.choices("ab", k=rng.randint(1, 18))
        for token in itertools.islice(plain.model.stream(list(word)), 4):
            last = plain.vectors(word)[-1]
            assert token == max("ab.", key=lambda a: at(plain.logits[a], last))
            word.append(token)
        vectors, run = plain.vectors(word), plain.model.trace(word)
        assert list(run.positions) == [v["i"] for v in vectors]
        assert run.values == {x: tuple(v[x] for v in vectors) for x in plain.model.names}
        assert run.logits == {a: tuple(at(plain.logits[a], v) for v in vectors) for a in "ab."}
        assert run.acceptance == run.logits["a"]
        for name, looks in run.heads.items():
            found = [(look.attended, list(look.scores.values())) for look in looks]
            assert found == [v[name, "looks"] for v in vectors]
        for name in "pqrst":  # the cached value is neither above the defined one nor below it
            for sign in 1, -1:
                differs = plain.model.accept_if({name: sign, "1": -sign * vectors[-1][name]})
                assert not differs.accepts(word)


def test_positions_whose_squares_pass_32_bits():
    model = Decoder({"a": {}, "b": {"b": 1}}, positions=True)
    model = model.head("back", query=["2*b", "-1/46341"], key=["i", "i2"], fetch={"j": "i"})
    model = model.relu(above="j - 46341", below="46341 - j").accept_if("1 - above - below")
    assert model.accepts("a" * 46_400 + "b")


def test_averaging_can_follow_a_counter_with_zero_tests():
    embedding = {"^": {"first": 1}, "+": {"step": 1}, "-": {"step": -1}, "0": {"test": 1}}
    model = (
        Decoder(embedding, start="^")
        .head("count", fetch={"counter": "step", "unit": "first"}, tie="average")
        .relu(negative="-counter", not_zero="counter + test - 1")
        .head("worst", query=1, key="negative + not_zero", fetch={"bad": "negative + not_zero"})
        .accept_if("unit - bad")
    )
    for word in words.up_to("+-0", 6):
        counts = itertools.accumulate({"+": 1, "-": -1, "0": 0}[a] for a in word)
        legal = all(c == 0 if a == "0" else c >= 0 for a, c in zip(word, counts, strict=True))
        assert model.accepts(word) == legal
    with pytest.raises(UhatError, match="not in the alphabet"):
        model.accepts("+^")


@pytest.mark.parametrize(
    ("text", "value"),
    [("2*x - 1", 1), ("-x+3 x", 2), (" 1/2 * x + 0.25 ", Fraction(3, 4)), ("x - x", 0), (7, 7)],
)
def test_sums(text, value):
    assert PLAIN.sum(y=text).trace("a")["y"] == (value,)
    assert PLAIN.names == ("x",)


@pytest.mark.parametrize("text", ["", "x*x", "2*(x + 1)", "x x", "x +", "2*", "x/2", "--x"])
def test_what_is_no_sum(text):
    with pytest.raises(UhatError, match="which is no sum"):
        PLAIN.sum(y=text)


def test_the_limit():
    assert len(decoder.parity().generate("1101=", limit=5)) == 5
    with pytest.raises(BudgetExceeded, match="limit of 4 written tokens"):
        decoder.parity().generate("1101=", limit=4)
    with pytest.raises(BudgetExceeded, match="limit of 10,000 written tokens"):
        ENDLESS.generate("a")


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: Decoder({"a": [1]}), "embedding of 'a' must be a dict"),
        (lambda: Decoder({"a": {}}), "names no coordinate"),
        (lambda: Decoder({"a": {"x": 1}}, start="^"), "start token"),
        (lambda: Decoder({"a": {"i": 1}}, positions=True), "already a coordinate 'i'"),
        (lambda: Decoder({"a": {"1": 1}}), "no digit first"),
        (lambda: PLAIN.sum(y="z"), "'z', which is no coordinate"),
        (lambda: PLAIN.sum(y="i"), "positions=True"),
        (lambda: PLAIN.sum(y=...), "no number"),
        (lambda: PLAIN.relu(x="x"), "already a coordinate"),
        (lambda: PLAIN.head("h", query=[1, 1], key="x", fetch={"y": "x"}), "2 sums as query"),
        (lambda: PLAIN.head("h", query="x", fetch={"y": "x"}), "both a query and a key"),
        (lambda: PLAIN.head("h", key="x", fetch={"y": "x"}), "both a query and a key"),
        (lambda: PLAIN.head("h", fetch={"y": "x"}, tie="mean"), "the tie"),
        (lambda: PLAIN.head("h", fetch="x"), "`fetch` must be"),
        (lambda: decoder.parity().head("read", fetch={"y": 1}), "of its own"),
        (lambda: PLAIN.write({"c": 1}, stop="c"), "needs an embedding"),
        (lambda: PLAIN.write({"a": 1}, stop="b"), "stop token"),
        (lambda: PLAIN.accepts("a"), "no read-out"),
        (lambda: PLAIN.generate("a"), "no next token"),
        (lambda: PLAIN.trace("a")["y"], "the coordinate"),
        (lambda: PLAIN.trace("a" * 1001), "limit is 1,000"),
        (lambda: ENDLESS.generate(""), "prompt is empty"),
        (lambda: ENDLESS.generate("a", limit=0), "`limit`"),
        (lambda: decoder.parity().generate("1101"), "the prompt has none"),
    ],
)
def test_bad_input(call, cause):
    with pytest.raises(UhatError, match=cause):
        call()


def test_what_needs_a_regular_language_refuses(tmp_path):
    formula = ltl.parse("a", "ab")
    for call in [
        *(getattr(translate, f"to_{kind}") for kind in ["dfa", "ltl", "brasp", "uhat", "rnn"]),
        verify.shortest_word,
        verify.shortest_rejected,
        lambda model: verify.counterexample(model, formula),
        lambda model: verify.counterexample(formula, model),
        lambda model: verify.refute(formula.accepts, model),
        minimise.simplify,
        minimise.smallest_formula,
        lambda model: save(model, tmp_path / "model.json"),
    ]:
        with pytest.raises(UhatError, match="need not be regular"):
            call(decoder.majority())
    assert not list(tmp_path.iterdir())
