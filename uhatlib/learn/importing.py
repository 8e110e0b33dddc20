"""Reading a user's own torch modules as exact weights, and refusing what a UHAT cannot hold."""

from collections.abc import Iterator, Sequence, Set
from fractions import Fraction

import torch
from torch import Tensor, nn

from uhatlib._support.argument_checks import one_of, whole_number
from uhatlib.affine import Affine, Vector, tidy
from uhatlib.errors import BudgetExceeded, UhatError, brief
from uhatlib.learn.blocks import Block, FeedForward, SelfAttention, to_layers
from uhatlib.masks import BRASP_MASKS, TIES
from uhatlib.model import check_at
from uhatlib.uhat import UHAT, position_wise
from uhatlib.words import Alphabet, WordLike, as_alphabet

MAX_WEIGHTS = 1_000_000

_IDLE = (nn.Identity, nn.Dropout, nn.Dropout1d, nn.Dropout2d, nn.Dropout3d, nn.AlphaDropout)
_STEPS = (nn.Linear, nn.ReLU)
_ATTENDING = (nn.MultiheadAttention, nn.TransformerEncoderLayer, nn.TransformerEncoder)
_KNOWN = (*_IDLE, *_STEPS, *_ATTENDING, nn.Embedding, nn.Sequential, nn.ModuleList)
# The methods through which a subclass could compute something else from the same weights.
_BEHAVIOUR = ("forward", "__call__", "_call_impl", "__iter__", "_sa_block", "_ff_block")
_NO_POSITIONS = "a UHAT has no position embeddings: its masks and ties tell it the order"
_STOCK = "For stock causal encoder layers as they are, try learn.hardened_dfa"


def from_torch(
    embedding: nn.Embedding,
    layers: Sequence[nn.Module] | nn.Module,
    readout: nn.Linear,
    alphabet: WordLike,
    *,
    mask: str,
    tie: str = "rightmost",
    at: str = "last",
    grid: int | None = None,
) -> UHAT:
    """Return the UHAT that torch weights give once softmax becomes arg-max, with `tie` for ties.

    Anything proved of the result is about this hardened model, in exact arithmetic. It is not about
    the softmax model, which may answer differently.

    Row k of `embedding` is token k of `alphabet`. `readout` reads the position `at`: one output
    accepts above 0, and two accept where the second is larger. Each block of `layers` adds its
    output to its input, and is one of these:

    - an `nn.MultiheadAttention`, as self-attention;
    - an `nn.Sequential` of `nn.Linear` and `nn.ReLU`;
    - an `nn.TransformerEncoderLayer` or `nn.TransformerEncoder`, which stands for its attention
      and feed-forward blocks. It must have no norms: see `remove_norms`.

    Lists of blocks may be nested, and dropout and `nn.Identity` do nothing. All else is refused.

    `mask` says which positions j a position i sees in every layer: "j<=i" (the usual causal mask),
    "j>=i", "j<i", "j>i" or "all". A head that sees no position gives zeros, without the values'
    bias, so its block adds only the bias of `out_proj`.

    Each float keeps its exact value, or with `grid` becomes the nearest multiple of 1/grid.

    Raises UhatError, and names the part, for what a UHAT cannot hold; and BudgetExceeded for over
    1,000,000 weights. `hardened_dfa` takes causal encoder layers with norms and any activation.

    >>> from torch import nn
    >>> embedding, readout = nn.Embedding(2, 2), nn.Linear(2, 1)
    >>> layers = [nn.MultiheadAttention(2, num_heads=1)]
    >>> learn.from_torch(embedding, layers, readout, "ab", mask="j<i").alphabet
    ('a', 'b')
    """
    one_of(mask, BRASP_MASKS, "the mask")
    one_of(tie, TIES, "the tie")
    check_at(at)
    reader = _Reader(None if grid is None else whole_number(grid, "the grid", least=1))
    vectors = reader.embedding(embedding, alphabet)
    blocks = list(reader.blocks(layers, "layers"))
    score = position_wise(reader.readout(readout), ["score"])
    stack = [*to_layers(blocks, reader.width, mask, tie, at), score]
    return UHAT(vectors, stack, [1], at)


def remove_norms(module: nn.Module) -> None:
    """Replace the norms of every encoder and encoder layer in `module`, in place, by `nn.Identity`.

    This changes what the network computes, so train it afterwards. Replacing them by hand is not
    enough: under `.eval()` torch would take a fused path that reads the norms' weights.

    >>> from torch import nn
    >>> layer = nn.TransformerEncoderLayer(2, nhead=1, dim_feedforward=2)
    >>> learn.remove_norms(layer)
    >>> layer.norm1
    Identity()
    """
    for part in list(module.modules()):
        if isinstance(part, nn.TransformerEncoder):
            part.norm, part.use_nested_tensor = None, False
        elif isinstance(part, nn.TransformerEncoderLayer):
            for name in ("norm1", "norm2"):
                setattr(part, name, nn.Identity())
            part.activation_relu_or_gelu = 0  # read only to decide on the fused path


class _Reader:
    """Each method takes a module and `where` it stands, as the user would spell it."""

    def __init__(self, grid: int | None) -> None:
        self.grid, self.width, self._weights = grid, 0, 0

    def embedding(self, module: nn.Embedding, alphabet: WordLike) -> dict[str, Vector]:
        given: object = module
        inside = list(given.children()) if isinstance(given, nn.Module) else given
        parts = inside if isinstance(inside, (list, tuple)) else ()
        if sum(isinstance(part, nn.Embedding) for part in parts) > 1:
            raise UhatError(f"embedding holds a second Embedding, but {_NO_POSITIONS}")
        _expect(module, "embedding", (nn.Embedding,), "an nn.Embedding")
        if module.max_norm is not None:
            raise UhatError("embedding has max_norm, a normalisation, which a UHAT does not have")
        rows, self.width = module.weight.shape
        tokens = tokens_of_rows(alphabet, rows, f"Rows are not positions: {_NO_POSITIONS}")
        return dict(zip(tokens, self._exact(module.weight, "embedding.weight"), strict=True))

    def readout(self, module: nn.Linear) -> Affine:
        affine = self._linear(module, "readout", self.width)
        if affine.outputs > 2:
            raise UhatError(f"readout has {affine.outputs} outputs, but a verdict needs 1 or 2")
        if affine.outputs == 1:
            return affine
        lead = [yes - no for no, yes in zip(*affine.matrix, strict=True)]
        return Affine([lead], [affine.bias[1] - affine.bias[0]])

    def blocks(self, module: object, where: str) -> Iterator[Block]:
        if not isinstance(module, (list, tuple)):
            kinds = (*_IDLE, *_ATTENDING, nn.Sequential, nn.ModuleList)
            wanted = "a residual block: attention, or an nn.Sequential of Linear and ReLU"
            _expect(module, where, kinds, wanted)
        if isinstance(module, nn.MultiheadAttention):
            yield self._attention(module, where)
        elif isinstance(module, nn.TransformerEncoderLayer):
            yield from self._encoder_layer(module, where)
        elif isinstance(module, nn.TransformerEncoder):
            yield from self.blocks(module.layers, f"{where}.layers")
            _expect_idle(module, where, "norm")
        elif isinstance(module, nn.Sequential) and any(isinstance(m, _STEPS) for m in module):
            yield self._feed_forward(list(_steps(module, where)), where)
        elif isinstance(module, (list, tuple, nn.Sequential, nn.ModuleList)):
            parts = [list(self.blocks(part, f"{where}[{n}]")) for n, part in enumerate(module)]
            if isinstance(module, nn.Sequential):
                _check_one_reading(module, parts, where)
            yield from (block for part in parts for block in part)

    def _attention(self, module: nn.MultiheadAttention, where: str) -> SelfAttention:
        _expect(module, where, (nn.MultiheadAttention,), "an nn.MultiheadAttention")
        options = {
            "add_bias_kv": module.bias_k is not None or module.bias_v is not None,
            "add_zero_attn": module.add_zero_attn,
            "kdim": module.kdim != module.embed_dim,
            "vdim": module.vdim != module.embed_dim,
        }
        for option, used in options.items():
            if used:
                raise UhatError(f"{where} sets {option}, but a UHAT attends to its own word alone")
        weights = module.in_proj_weight, module.in_proj_bias
        projection = self._affine(*weights, self.width, where, "in_proj_")
        output = self._linear(module.out_proj, f"{where}.out_proj", self.width)
        self._check_output(output.outputs, where)
        # Torch divides the scores by √(a head's width), which changes no arg-max.
        return SelfAttention(projection, module.num_heads, output)

    def _encoder_layer(self, module: nn.TransformerEncoderLayer, where: str) -> Iterator[Block]:
        _expect_idle(module, where, "norm1", "norm2", "dropout", "dropout1", "dropout2")
        activation: object = module.activation
        if isinstance(activation, nn.Module):
            _expect(activation, f"{where}.activation", (nn.ReLU,), f"ReLU. {_STOCK}")
        elif activation not in (nn.functional.relu, torch.relu):
            name = getattr(activation, "__name__", brief(activation))
            raise UhatError(
                f"{where}.activation is {name}, but a UHAT's only activation is ReLU. {_STOCK}"
            )
        yield self._attention(module.self_attn, f"{where}.self_attn")
        first = self._linear(module.linear1, f"{where}.linear1", self.width)
        second = self._linear(module.linear2, f"{where}.linear2", first.outputs)
        self._check_output(second.outputs, where)
        yield FeedForward([first, None, second])

    def _feed_forward(self, parts: list[tuple[nn.Module, str]], where: str) -> FeedForward:
        steps: list[Affine | None] = []
        width = self.width
        for module, place in parts:
            if isinstance(module, nn.Linear):
                steps.append(affine := self._linear(module, place, width))
                width = affine.outputs
            elif module.inplace and not steps:
                raise UhatError(f"{place} is an in-place ReLU, which would overwrite the residual")
            else:
                steps.append(None)
        self._check_output(width, where)
        return FeedForward(steps)

    def _check_output(self, width: int, where: str) -> None:
        if width != self.width:
            raise UhatError(f"{where} gives width {width}, but is added to width {self.width}")

    def _linear(self, module: nn.Linear, where: str, inputs: int) -> Affine:
        _expect(module, where, (nn.Linear,), "an nn.Linear")
        return self._affine(module.weight, module.bias, inputs, where)

    def _affine(
        self, weight: Tensor, bias: Tensor | None, inputs: int, where: str, prefix: str = ""
    ) -> Affine:
        matrix = self._exact(weight, f"{where}.{prefix}weight")
        if len(matrix[0]) != inputs:
            raise UhatError(f"{where} takes width {len(matrix[0])}, but receives {inputs}")
        offsets = None if bias is None else self._exact(bias[None], f"{where}.{prefix}bias")[0]
        return Affine(matrix, offsets)

    def _exact(self, matrix: Tensor, where: str) -> list[Vector]:
        self._weights += matrix.numel()
        if self._weights > MAX_WEIGHTS:
            raise BudgetExceeded(
                f"with {where}, the model passes {MAX_WEIGHTS:,} weights. {_STOCK}"
            )
        rows = (map(Fraction, row) for row in checked_floats(matrix, where).tolist())
        if grid := self.grid:
            return [tuple(tidy(Fraction(round(x * grid), grid)) for x in row) for row in rows]
        return [tuple(map(tidy, row)) for row in rows]


def tokens_of_rows(alphabet: WordLike, rows: int, advice: str) -> Alphabet:
    """The alphabet, if it names each row of an embedding in order."""
    if isinstance(alphabet, Set):
        raise UhatError("a set has no order: list the alphabet in the order of embedding's rows")
    if len(tokens := as_alphabet(alphabet)) != rows:
        raise UhatError(
            f"embedding has {rows} rows, but the alphabet has {len(tokens)} tokens. "
            f"Name a token for each row, padding too. {advice}"
        )
    return tokens


def checked_floats(weights: Tensor, where: str) -> Tensor:
    """The weights in float64, which holds every narrower float exactly."""
    if weights.is_meta or not weights.numel():
        raise UhatError(f"{where} holds no numbers")
    if not weights.is_floating_point():
        raise UhatError(f"{where} holds {weights.dtype}, not floats")
    if not (weights := weights.detach().cpu().double()).isfinite().all():
        raise UhatError(f"{where} holds {'NaN' if weights.isnan().any() else 'infinity'}")
    return weights


def _steps(chain: nn.Sequential, where: str) -> Iterator[tuple[nn.Module, str]]:
    """The Linears and ReLUs of a feed-forward block in order, each with its place."""
    for n, module in enumerate(chain):
        place, wanted = f"{where}[{n}]", "a Linear or a ReLU, as it is in a feed-forward block"
        _expect(module, place, (*_IDLE, *_STEPS, nn.Sequential), wanted)
        if isinstance(module, nn.Sequential):
            yield from _steps(module, place)
        elif isinstance(module, _STEPS):
            yield module, place


def _check_one_reading(chain: nn.Sequential, parts: list[list[Block]], where: str) -> None:
    """Torch would run a feed-forward part with no residual of its own, where we would add one."""
    if any(isinstance(module, nn.MultiheadAttention) for module in chain.children()):
        return  # torch cannot run this Sequential, so it can only be a list
    for n, blocks in enumerate(parts):
        if len(blocks) == 1 and isinstance(blocks[0], FeedForward) and sum(map(bool, parts)) > 1:
            raise UhatError(
                f"{where} is ambiguous: {where}[{n}] may or may not have its own residual. Put "
                "blocks in a list or an nn.ModuleList, and one block's steps in one nn.Sequential"
            )


def _expect_idle(module: nn.Module, where: str, *names: str) -> None:
    for name in names:
        if (part := getattr(module, name)) is not None:
            wanted = f"removed, by learn.remove_norms. {_STOCK}" if "norm" in name else "dropout"
            _expect(part, f"{where}.{name}", _IDLE, wanted)


def _expect(module: object, where: str, kinds: tuple[type, ...], wanted: str) -> None:
    check_class(module, where, kinds, f"{_objection(module)}. It must be {wanted}")


def check_class(module: object, where: str, kinds: tuple[type, ...], refusal: str) -> None:
    """Refuse a module unless it computes just what one of these torch classes computes."""
    name = type(module).__name__ if isinstance(module, nn.Module) else brief(module)
    kind = next((kind for kind in kinds if isinstance(module, kind)), None)
    if kind is None or not isinstance(module, nn.Module):
        raise UhatError(f"{where} is {name}{refusal}")
    for method in _BEHAVIOUR:
        inherited = getattr(type(module), method, None) is getattr(kind, method, None)
        if not inherited or method in vars(module):
            raise UhatError(
                f"{where} ({name}) overrides {method} of nn.{kind.__name__}, "
                "so its weights do not say what it computes"
            )
    if module._forward_hooks or module._forward_pre_hooks:
        raise UhatError(f"{where} ({name}) has a forward hook, which may change what it computes")


def _objection(module: object) -> str:
    """Why the theory does not cover a module, if there is more to say than that it is misplaced."""
    if isinstance(module, nn.Embedding):
        return f", a second one, but {_NO_POSITIONS}"
    if isinstance(module, _KNOWN) or not isinstance(module, nn.Module):
        return ""
    if any("Norm" in kind.__name__ for kind in type(module).__mro__):
        return ", a normalisation, which a UHAT does not have"
    if any(kind.__module__ == nn.ReLU.__module__ for kind in type(module).__mro__):
        return ", but a UHAT's only activation is ReLU"
    if "Position" in type(module).__name__:
        return f", an unknown module; and {_NO_POSITIONS}"
    return ", an unknown module"
