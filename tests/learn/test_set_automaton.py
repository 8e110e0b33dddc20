"""`hardened_dfa` against a plain arg-max forward pass, and against torch's own layers, cooled."""

import random
from copy import deepcopy
from itertools import product

import pytest
import torch
from torch import nn

from uhatlib import Budget, BudgetExceeded, UhatError, ltl, translate, verify
from uhatlib.learn import from_torch, hardened_dfa, remove_norms

WIDTH = 8
OPTIONS = {
    "as torch has it": {},
    "norm first": {"norm_first": True, "activation": "gelu", "batch_first": True},
    "four heads": {"nhead": 4, "batch_first": True, "dropout": 0.5},
    "no bias": {"bias": False, "norm_first": True, "nhead": 1},
    "a function": {"activation": torch.sin, "layer_norm_eps": 0.1},
    "a module with weights": {"activation": nn.PReLU(), "norm_first": True},
}


def layer(**options):
    made = nn.TransformerEncoderLayer(WIDTH, **{"nhead": 2, "dim_feedforward": 12} | options)
    with torch.no_grad():  # torch starts the biases at 0 and the norms at 1, which hides mistakes
        for weights in made.parameters():
            weights += 0.3 * torch.randn_like(weights)
    return made


def logits(embedding, layers, readout, codes, run):
    """At every position of a batch of words, in float64. `run` is what an encoder layer does."""
    embedding, layers, readout = (
        deepcopy(part).double().eval() for part in (embedding, nn.ModuleList(layers), readout)
    )
    with torch.no_grad():
        x = embedding(codes)
        for part in layers:
            x = run(part, x) if isinstance(part, nn.TransformerEncoderLayer) else part(x)
        out = readout(x)
    return out[..., 0] if out.shape[-1] == 1 else out[..., 1] - out[..., 0]


def causal(x):
    return nn.Transformer.generate_square_subsequent_mask(x.shape[1], dtype=x.dtype)


def by_arg_max(part, x):
    def attend(x):
        heads = part.self_attn
        projected = nn.functional.linear(x, heads.in_proj_weight, heads.in_proj_bias)
        q, k, v = projected.unflatten(2, (3, heads.num_heads, -1)).permute(2, 0, 3, 1, 4)
        picks = (q @ k.mT + causal(x)).argmax(-1, keepdim=True)
        return heads.out_proj(v.take_along_dim(picks, 2).transpose(1, 2).flatten(2))

    if part.norm_first:
        x = x + attend(part.norm1(x))
        return x + part._ff_block(part.norm2(x))
    x = part.norm1(x + attend(x))
    return part.norm2(x + part._ff_block(x))


def by_cold_softmax(part, x):
    for weights in (part.self_attn.in_proj_weight, part.self_attn.in_proj_bias):
        if weights is not None:
            weights[:WIDTH] *= 1e7
    if part.self_attn.batch_first:
        return part(x, causal(x))
    return part(x.transpose(0, 1), causal(x)).transpose(0, 1)


def batches(tokens):
    """Every word of up to 6 tokens, as a prefix; and long words, in which tokens come late."""
    rng = random.Random(0)
    runs = ([[rng.randrange(tokens)] * rng.randint(1, 30) for _ in range(120)] for _ in range(8))
    long = [[code for run in word for code in run][:120] for word in runs]
    return torch.tensor(list(product(range(tokens), repeat=6))), torch.tensor(long)


def verdicts(automaton, codes):
    table, accepting, rows = automaton.transitions, set(automaton.accepting), []
    for word in codes.tolist():
        state = automaton.start
        rows.append([(state := table[state][automaton.alphabet[k]]) in accepting for k in word])
    return torch.tensor(rows)


def network(seed, options, depth=2, outputs=1, tokens=3, last=()):
    """Its readout splits the short words about evenly, so that the DFA has something to say."""
    torch.manual_seed(seed)
    layers = [*(layer(**options) for _ in range(depth)), *last]
    parts = nn.Embedding(tokens, WIDTH), layers, nn.Linear(WIDTH, outputs)
    with torch.no_grad():
        parts[2].bias[-1] -= logits(*parts, batches(tokens)[0], by_arg_max).mean()
    return parts


def assert_agrees(automaton, parts):
    for codes, run in product(batches(len(automaton.alphabet)), (by_arg_max, by_cold_softmax)):
        assert torch.equal(verdicts(automaton, codes), logits(*parts, codes, run) > 0)


@pytest.mark.parametrize(("depth", "outputs"), [(1, 2), (3, 1)])
@pytest.mark.parametrize("name", OPTIONS)
def test_the_dfa_is_the_arg_max_model(name, depth, outputs):
    parts = network(list(OPTIONS).index(name), OPTIONS[name], depth, outputs)
    automaton = hardened_dfa(*parts, "abc")
    assert automaton.num_states > depth
    assert_agrees(automaton, parts)


@pytest.mark.parametrize("norm", [nn.LayerNorm(WIDTH), nn.RMSNorm(WIDTH)])
def test_an_encoder_with_a_final_norm_and_a_matrix_for_an_embedding(norm):
    embedding, layers, readout = parts = network(7, {"norm_first": True}, last=[norm])
    encoder = nn.TransformerEncoder(layers[0], 2, norm, enable_nested_tensor=False)
    encoder.layers[1] = layers[1]
    automaton = hardened_dfa(embedding.weight, encoder, readout, "abc")
    assert_agrees(automaton, parts)
    assert automaton == hardened_dfa(
        embedding, nn.Sequential(nn.Dropout(), *layers), readout, "abc"
    )
    assert automaton != hardened_dfa(embedding, layers[:2], readout, "abc")


def test_the_modules_and_the_random_numbers_are_left_as_they_were():
    whole = nn.ModuleList([nn.Embedding(2, WIDTH), layer(dropout=0.5), nn.Linear(WIDTH, 1)])
    before, seeds = deepcopy(whole.state_dict()), torch.get_rng_state()
    hardened_dfa(*whole, "ab")
    assert all(part.training for part in whole.modules())
    assert all(x.dtype == torch.float32 and x.requires_grad for x in whole.parameters())
    assert all(torch.equal(x, before[name]) for name, x in whole.state_dict().items())
    assert torch.equal(seeds, torch.get_rng_state())


def test_without_norms_it_is_proved_equal_to_the_exact_uhat():
    embedding, layers, readout = network(3, {"nhead": 1}, depth=1, tokens=2)
    remove_norms(layers[0])
    automaton = hardened_dfa(embedding, layers, readout, "ab")
    assert automaton.num_states > 1
    for tie in ("leftmost", "rightmost"):
        exact = from_torch(embedding, layers, readout, "ab", mask="j<=i", tie=tie)
        assert verify.counterexample(automaton, exact) is None


@pytest.mark.parametrize("depth", [1, 2])
def test_one_token_fades(depth):
    """With softmax left in. Each logit of `aa…a` is that of `a`."""
    words = torch.zeros(2, 1024, dtype=torch.long)
    words[1, 0] = 1
    parts = network(0, OPTIONS["norm first"], depth)
    without, with_b = logits(*parts, words, lambda part, x: part(x, causal(x)))
    assert torch.allclose(without, without[0])
    lengths = torch.arange(1, 1025)
    constants = (with_b - without).abs() * lengths / (1 + lengths.log()) ** (depth - 1)
    assert 0 < constants[1023] < 1.2 * constants[511]  # an influence that stayed would give 1.8


@pytest.mark.parametrize("seed", range(4))
def test_a_hardened_model_ignores_repeats_and_never_returns_to_a_set(seed):
    automaton = hardened_dfa(*network(seed, {}), "abc")
    table = automaton.transitions
    for state, token in product(table, "abc"):
        assert table[table[state][token]][token] == table[state][token]
    for state, (one, other) in product(table, product("abc", repeat=2)):
        for _ in table:  # by now the sets have stopped growing, and only the last token counts
            state = table[table[state][one]][other]
        assert table[table[state][other]][one] == table[state][one]
    assert verify.counterexample(automaton, ltl.parse("Y a", "abc", at="last"))
    assert verify.counterexample(automaton, translate.to_ltl(automaton)) is None


@pytest.mark.parametrize("shift", [0, 0.37])
def test_a_tie_between_values_that_are_equal_but_for_rounding_is_harmless(shift):
    """A norm takes the shift away, so that `b` and `c` tie, and offer the same."""
    embedding, layers, readout = network(1, {"norm_first": True})
    with torch.no_grad():
        embedding.double().weight[2] = embedding.weight[1] + shift
    assert_agrees(hardened_dfa(embedding, layers, readout, "abc"), (embedding, layers, readout))


@pytest.mark.parametrize(("scale", "refused"), [(0, True), (1e-12, True), (1e-5, False)])
def test_a_near_tie_is_refused_with_its_head_and_word(scale, refused):
    embedding, layers, readout = network(0, {})
    with torch.no_grad():
        for weights in (layers[1].self_attn.in_proj_weight, layers[1].self_attn.in_proj_bias):
            weights[WIDTH // 2 : WIDTH] *= scale  # the second head's query
    if refused:
        with pytest.raises(UhatError, match=r"'ab', head 1 of layers\[1\] .* verify\.refute"):
            hardened_dfa(embedding, layers, readout, "abc")
    else:
        assert hardened_dfa(embedding, layers, readout, "abc").num_states > 1


class PositionalEncoding(nn.Module):
    pass


class Rotary(nn.TransformerEncoderLayer):
    def _sa_block(self, x, *others, **options):
        return x


def changed(module, **parts):
    for name, part in parts.items():
        setattr(module, name, part)
    return module


def filled(module, value):
    for weights in module.parameters():
        nn.init.constant_(weights, value)
    return module


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"embedding": [nn.Embedding(2, 8), nn.Embedding(9, 8)]}, "position embed.*verify.refute"),
        ({"embedding": nn.Sequential(nn.Embedding(2, 8), PositionalEncoding())}, "position embed"),
        ({"embedding": torch.ones(9, 2, 8)}, "3 dimensions.*position embed"),
        ({"embedding": nn.Embedding(50, 8)}, "50 rows, but the alphabet has 2"),
        ({"embedding": nn.Embedding(2, 8, max_norm=1)}, "max_norm"),
        (
            {"embedding": torch.ones(2, 8, dtype=torch.long)},
            "embedding holds torch.int64, not floats",
        ),
        ({"embedding": "table"}, "must be an nn.Embedding or a matrix"),
        ({"embedding": torch.ones(2, 6)}, r"layers\[0\] takes the shape \(8,\), but .* width 6"),
        ({"layers": [PositionalEncoding()]}, r"layers\[0\] is PositionalEncoding.*verify.refute"),
        ({"layers": [nn.Embedding(9, 8)]}, "position embeddings"),
        ({"layers": [Rotary(8, 2, 4)]}, "overrides _sa_block"),
        ({"layers": [nn.LSTM(8, 8)]}, "LSTM.*verify.refute"),
        ({"layers": [nn.LayerNorm((3, 8))]}, r"shape \(3, 8\)"),
        ({"layers": None}, "layers is None"),
        ({"layers": changed(layer(), norm2=nn.BatchNorm1d(8))}, "layers.norm2 is BatchNorm1d"),
        ({"layers": layer(activation=nn.Softmax(1))}, "no function of one position"),
        ({"layers": layer(activation=nn.functional.dropout)}, "no function of one position"),
        ({"layers": layer(activation=torch.log)}, "gives NaN or infinity"),
        ({"layers": filled(layer(), torch.nan)}, "in_proj_weight holds NaN"),
        ({"layers": filled(layer().double(), 1e200)}, "overflow"),
        ({"layers": nn.TransformerEncoderLayer(8, 2, 4, device="meta")}, "holds no numbers"),
        (
            {"layers": changed(layer(), self_attn=nn.MultiheadAttention(8, 2, add_zero_attn=True))},
            "more than its own word",
        ),
        ({"readout": nn.Linear(8, 3)}, "3 outputs"),
        ({"readout": nn.Linear(5, 1)}, "readout takes the shape"),
        ({"readout": filled(nn.Linear(8, 2), 1)}, "'a', the readout gives 0, too near 0"),
        ({"alphabet": {"a", "b"}}, "a set has no order"),
    ],
)
@pytest.mark.filterwarnings("ignore:overflow", "ignore:invalid value")
def test_refusals_name_the_cause(change, message):
    fine = {"embedding": nn.Embedding(2, 8), "layers": [layer()], "readout": nn.Linear(8, 1)}
    with pytest.raises(UhatError, match=message):
        hardened_dfa(**fine | {"alphabet": "ab"} | change)


@pytest.mark.parametrize("options", [{}, {"activation": "gelu"}, {"activation": nn.SiLU()}])
def test_from_torch_sends_stock_layers_here(options):
    embedding, layers, readout = network(0, options, depth=1)
    if options:
        remove_norms(layers[0])
    with pytest.raises(UhatError, match=r"learn\.hardened_dfa"):
        from_torch(embedding, layers, readout, "abc", mask="j<=i")
    assert_agrees(hardened_dfa(embedding, layers, readout, "abc"), (embedding, layers, readout))


def test_too_many_sets_are_refused_with_the_next_thing_to_try():
    parts = nn.Embedding(9, WIDTH), [layer(), layer()], nn.Linear(WIDTH, 1)
    with pytest.raises(BudgetExceeded, match=r"steps.*verify\.refute"):
        hardened_dfa(*parts, "abcdefghi", budget=Budget(steps=20_000))


@pytest.mark.parametrize("dtype", [torch.float32, torch.float64, torch.bfloat16])
@pytest.mark.parametrize("eps", [None, 1e-12])
@pytest.mark.parametrize("affine", [True, False])
def test_rms_norm_keeps_the_eps_of_the_models_own_dtype(dtype, eps, affine):
    rows = torch.tensor([[1e-4, 1e-4], [1, 1]], dtype=dtype)
    norm = nn.RMSNorm(2, eps, affine, dtype=dtype)
    readout = nn.Linear(2, 1, dtype=dtype).requires_grad_(False)
    readout.weight[:], readout.bias[:] = 0.5, -0.5
    hard = hardened_dfa(rows, [norm], readout, "ab")
    assert [hard.accepts(token) for token in "ab"] == (readout(norm(rows))[:, 0] > 0).tolist()


@pytest.mark.parametrize("called_inside", [False, True])
def test_modules_built_under_inference_mode_give_the_same_models(called_inside):
    def built():
        torch.manual_seed(0)
        plain = layer()
        remove_norms(plain)
        return nn.Embedding(2, WIDTH), plain, layer(activation=nn.PReLU()), nn.Linear(WIDTH, 1)

    def models(embedding, plain, stock, readout):
        return (
            hardened_dfa(embedding, [stock, plain], readout, "ab"),
            from_torch(embedding, [plain], readout, "ab", mask="j<=i"),
        )

    with torch.inference_mode():
        parts = built()
    with torch.inference_mode(called_inside):
        found = models(*parts)
    assert found == models(*built())
