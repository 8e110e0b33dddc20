"""The DFA of a stock transformer, once arg-max takes the place of softmax.

With no position embeddings, what a head attends to depends on its own vector and on the *set* of
vectors so far. So finitely many vectors reach each layer, and a set for each layer is a DFA's
state. All that acts on one position alone, such as a norm or a GELU, is simply run.
"""

from collections.abc import Callable, Iterator, Sequence
from copy import deepcopy
from functools import cache
from typing import TypeVar

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from uhatlib.budget import Budget, Meter, Tally
from uhatlib.dfa import DFA, tables
from uhatlib.dfa.automaton import dfa_from_table, minimal_of
from uhatlib.errors import UhatError, brief
from uhatlib.learn.importing import check_class, checked_floats, tokens_of_rows
from uhatlib.words import WordLike, word_over

Module = TypeVar("Module", bound=nn.Module)
Vector = bytes  # of float64s, so that it can be kept in a set
State = tuple[tuple[frozenset[Vector], ...], bool]  # a set for each layer, and the verdict

_MARGIN, _ROUNDING = 1e-9, 1e-12  # a float64 rounds at about 1e-16 of its size
_POSITION_WISE = (nn.LayerNorm, nn.RMSNorm, nn.Dropout, nn.Identity)
_DOING = "listing the hardened model's vectors"
_REFUTE = "verify.refute can search the model itself for a wrong word"
_OR_REFUTE = f"For any other model, {_REFUTE}"
_POSITIONS = f"With position embeddings a model need not have a DFA, but {_REFUTE}"


@torch.no_grad()
def hardened_dfa(
    embedding: nn.Embedding | Tensor,
    layers: Sequence[nn.Module] | nn.Module,
    readout: nn.Linear,
    alphabet: WordLike,
    *,
    budget: Budget | None = None,
) -> DFA:
    """Return the minimal DFA of stock causal torch layers, with arg-max in place of softmax.

    Row k of `embedding`, an `nn.Embedding` or a matrix, is token k of `alphabet`. `layers` is an
    `nn.TransformerEncoder` or a list of `nn.TransformerEncoderLayer`s, of any width, heads, norm
    order and activation; an `nn.LayerNorm` or `nn.RMSNorm` may stand among them. Position i sees
    the positions j ≤ i. `readout` reads the last: one output accepts above 0, and two accept where
    the second is larger. Dropout is off, and the modules are not changed. Whatever else your own
    `forward` does, such as adding position embeddings, is no part of this model.

    On words of every length, the DFA gives the verdict of that arg-max model *as this function
    evaluates it in float64*. Every verdict is checked to clear 0 by 1e-9, and every attended
    position to win by 1e-9 over each position with another value. Values within 1e-12 count as the
    same, and all three bounds are relative to 1 + the size of the numbers. So no tie-breaking is
    needed, and another evaluation agrees unless its rounding errors reach those margins, as
    float32's may. Nothing is proved of the softmax model.

    Raises UhatError, with the cause, for a narrower margin, position embeddings or any other
    module; and BudgetExceeded if there are too many sets of vectors. Their number grows quickly
    with the alphabet and the depth, and not with the width.

    >>> import torch
    >>> _ = torch.manual_seed(0)
    >>> layer = torch.nn.TransformerEncoderLayer(8, nhead=2, activation="gelu", norm_first=True)
    >>> hard = learn.hardened_dfa(torch.nn.Embedding(2, 8), [layer], torch.nn.Linear(8, 1), "ab")
    >>> hard.accepts("ab") == hard.accepts("aaabb")
    True
    """
    rows, meter = _rows(embedding), Meter(budget, advice=f"Or {_REFUTE}.")
    tokens = tokens_of_rows(alphabet, len(rows), f"Rows are not positions. {_POSITIONS}")
    model = _Hardened(rows, layers, readout, meter)
    came_from: dict[State, tuple[State, int] | None] = {model.start: None}

    def successors(state: State) -> Iterator[State]:
        for token in range(len(tokens)):
            try:
                following = model.step(state, token)
            except _TooClose as cause:
                path = [*tables.path_to(state, came_from), token]
                word = word_over(tokens, (tokens[k] for k in path))
                raise UhatError(f"at the end of {brief(str(word))}, {cause}") from None
            came_from.setdefault(following, (state, token))
            yield following

    def weigh(state: State) -> int:
        return 200 + sum(100 + 20 * len(seen) for seen in state[0])

    states, table = tables.explore(model.start, successors, meter, weigh)
    return minimal_of(dfa_from_table(tokens, table, (verdict for _, verdict in states)), meter)


class _TooClose(Exception):
    """The numbers do not settle an arg-max or a verdict."""


class _Hardened:
    """Vectors are computed one at a time and kept, so that equal inputs never round in two ways."""

    def __init__(self, rows: Tensor, layers: object, readout: nn.Linear, meter: Meter) -> None:
        self._rows, self._meter = [row.double().numpy().tobytes() for row in rows], meter
        width, tally = rows.shape[1], Tally(meter, _DOING)

        def charge(steps: int, size: int) -> None:
            meter.spend(steps, _DOING)
            tally.add(size, 0)

        self._layers = [
            _Layer(_copy(part, where, width, rows.dtype), where, charge)
            for part, where in meter.timed(_parts(layers, "layers"), _DOING)
        ]
        _expect(readout, "readout", (nn.Linear,), "an nn.Linear")
        self._readout = _copy(readout, "readout", width, rows.dtype)
        if (outputs := len(readout.weight)) not in (1, 2):
            raise UhatError(f"readout has {outputs} outputs, but a verdict needs 1 or 2")
        self.start: State = ((frozenset(),) * len(self._layers), False)
        self._verdict = cache(self._read_out)

    def step(self, state: State, token: int) -> State:
        self._meter.spend(2 + len(self._layers), _DOING)
        vector, sets = self._rows[token], []
        for layer, seen in zip(self._layers, state[0], strict=True):
            if layer.attends and vector not in seen:
                seen |= {vector}
            sets.append(seen)
            vector = layer.output(vector, seen)
        return tuple(sets), self._verdict(vector)

    def _read_out(self, vector: Vector) -> bool:
        *no, yes = self._readout(x := _tensor(vector)).flatten().tolist()
        size = float((self._readout.weight * x).abs().sum())
        if not abs(lead := yes - sum(no)) > _MARGIN * (1 + size):
            raise _TooClose(
                f"the readout gives {lead:.3g}, too near 0 to be a verdict. "
                f"Move its bias or train further; or {_REFUTE}"
            )
        return bool(lead > 0)


class _Layer:
    """An encoder layer with hard heads, or a module that acts on each position alone."""

    def __init__(self, module: nn.Module, where: str, charge: Callable[[int, int], None]) -> None:
        self._module, self._where, self._charge = module, where, charge
        self._weights = sum(weights.numel() for weights in module.parameters())
        self.attends = isinstance(module, nn.TransformerEncoderLayer)
        self.output = cache(self._output)
        self._projected, self._finished = cache(self._project), cache(self._finish)

    def _output(self, vector: Vector, seen: frozenset[Vector]) -> Vector:
        self._charge(40 + len(seen) * (1 + len(vector) // 1000), 300)
        return self._finished(vector, self._fetch(vector, seen) if self.attends else b"")

    def _project(self, vector: Vector) -> NDArray[np.float64]:
        """The query, the key and the value, each with a row for each head."""
        layer = self._module
        assert isinstance(layer, nn.TransformerEncoderLayer)
        heads, x = layer.self_attn, _tensor(vector)
        x = layer.norm1(x) if layer.norm_first else x
        projected = nn.functional.linear(x, heads.in_proj_weight, heads.in_proj_bias)
        return projected.numpy().reshape(3, heads.num_heads, -1).copy()

    def _fetch(self, vector: Vector, seen: frozenset[Vector]) -> Vector:
        """The values that the heads attend to, side by side."""
        projected = np.array([self._projected(other) for other in sorted(seen)])
        terms, values = self._projected(vector)[0] * projected[:, 1], projected[:, 2]
        scores = terms.sum(2)  # torch also divides by √(a head's width), which changes no arg-max
        if not np.isfinite(scores).all():
            raise _TooClose(f"the scores of {self._where} overflow")
        attended = values[scores.argmax(0), np.arange(scores.shape[1])]
        close = scores.max(0) - scores <= _MARGIN * (1 + abs(terms).sum(2).max(0))
        if close.sum() > len(attended):
            other = abs(values - attended).max(2) > _ROUNDING * (1 + abs(attended).max(1))
            if (tied := (close & other).any(0)).any():
                raise _TooClose(
                    f"head {tied.argmax()} of {self._where} gives different values the same "
                    "score, or nearly, so arg-max has no clear winner. Train further; or "
                    f"{_REFUTE}; or, with no norms and only ReLU, learn.from_torch breaks ties"
                )
        return bytes(attended.tobytes())

    def _finish(self, vector: Vector, fetched: Vector) -> Vector:
        """The rest of torch's `forward`."""
        self._charge(150 + self._weights // 1000, 600 + 5 * len(vector))
        layer, x = self._module, _tensor(vector)
        if isinstance(layer, nn.TransformerEncoderLayer):
            x = x + layer.self_attn.out_proj(_tensor(fetched))
            if layer.norm_first:
                x = x + layer.linear2(layer.activation(layer.linear1(layer.norm2(x))))
            else:
                x = layer.norm1(x)
                x = layer.norm2(x + layer.linear2(layer.activation(layer.linear1(x))))
        else:
            x = layer(x)
        if not np.isfinite(result := x.numpy()).all():
            raise _TooClose(f"{self._where} gives NaN or infinity")
        return bytes(result.tobytes())


def _tensor(vector: Vector) -> Tensor:
    """A batch of one word of one token, which is the same with and without `batch_first`."""
    return torch.from_numpy(np.frombuffer(vector).reshape(1, 1, -1).copy())


def _rows(embedding: object) -> Tensor:
    given = list(embedding.children()) if isinstance(embedding, nn.Module) else embedding
    if isinstance(given, (list, tuple)) and sum(isinstance(m, nn.Module) for m in given) > 1:
        raise UhatError(f"embedding has several parts, but must be one table. {_POSITIONS}")
    if isinstance(embedding, Tensor):
        if embedding.dim() != 2:
            raise UhatError(f"embedding has {embedding.dim()} dimensions, not 2. {_POSITIONS}")
        rows = embedding
    else:
        _expect(embedding, "embedding", (nn.Embedding,), "an nn.Embedding or a matrix")
        assert isinstance(embedding, nn.Embedding)
        if embedding.max_norm is not None:
            raise UhatError("embedding has max_norm: pass the matrix embedding(torch.arange(...))")
        rows = embedding.weight
    checked_floats(rows, "embedding")
    return rows.detach().cpu()


def _parts(module: object, where: str) -> Iterator[tuple[nn.Module, str]]:
    """The modules in the order in which they run, each with its place, as the user spells it."""
    if isinstance(module, nn.Embedding) or "Position" in type(module).__name__:
        raise UhatError(f"{where} is {type(module).__name__}. {_POSITIONS}")
    if not isinstance(module, (list, tuple)):
        kinds = (nn.TransformerEncoderLayer, nn.TransformerEncoder, nn.Sequential, nn.ModuleList)
        _expect(module, where, (*kinds, *_POSITION_WISE), "an encoder layer or a norm")
    if isinstance(module, nn.TransformerEncoder):
        yield from _parts(module.layers, f"{where}.layers")
        yield from _parts(module.norm or [], f"{where}.norm")
    elif isinstance(module, (list, tuple, nn.Sequential, nn.ModuleList)):
        for k, part in enumerate(module):
            yield from _parts(part, f"{where}[{k}]")
    elif isinstance(module, nn.Module):
        yield module, where


def _copy(module: Module, where: str, width: int, dtype: torch.dtype) -> Module:
    """A checked copy in float64, with dropout off, of a module that runs in `dtype`."""
    for name, weights in module.named_parameters():
        checked_floats(weights, f"{where}.{name}")
    reads: list[nn.Module] = [module]
    if isinstance(module, nn.TransformerEncoderLayer):
        _check_encoder_layer(module, where)
        reads = [module.self_attn.out_proj, module.linear1, module.norm1, module.norm2]
    for part in reads:
        shape = getattr(part, "normalized_shape", (getattr(part, "in_features", width),))
        if shape != (width,):
            raise UhatError(f"{where} takes the shape {shape}, but receives width {width}")
    copy = deepcopy(module).to("cpu", torch.float64).eval()
    for part in copy.modules():
        if isinstance(part, nn.RMSNorm) and part.eps is None:
            # Torch would take it from the input, which is about to become float64.
            part.eps = torch.finfo(torch.promote_types(dtype, torch.float32)).eps
    if isinstance(copy, nn.TransformerEncoderLayer):
        _check_activation(copy.activation, copy.linear1.out_features, where)
    return copy


def _check_encoder_layer(layer: nn.TransformerEncoderLayer, where: str) -> None:
    for names, kinds in (
        ("self_attn", (nn.MultiheadAttention,)),
        ("linear1 linear2", (nn.Linear,)),
        ("norm1 norm2", (nn.LayerNorm, nn.RMSNorm, nn.Identity)),
        ("dropout dropout1 dropout2", (nn.Dropout, nn.Identity)),
    ):
        for name in names.split():
            _expect(getattr(layer, name), f"{where}.{name}", kinds, f"an nn.{kinds[0].__name__}")
    heads = layer.self_attn
    if heads.bias_k is not None or heads.add_zero_attn or heads.in_proj_weight is None:
        raise UhatError(f"{where}.self_attn attends to more than its own word. {_OR_REFUTE}")


def _check_activation(activation: Callable[[Tensor], Tensor], width: int, where: str) -> None:
    """It may be any code, so this only catches one that is random or mixes positions."""
    batch = torch.linspace(-3, 3, 4 * width, dtype=torch.float64).reshape(2, 2, width)
    together = activation(batch.clone()).flatten()
    alone = torch.cat([activation(x.clone()).flatten() for x in batch.reshape(4, 1, 1, width)])
    if not torch.allclose(together, alone, equal_nan=True):
        raise UhatError(f"{where}.activation is no function of one position alone. {_OR_REFUTE}")


def _expect(module: object, where: str, kinds: tuple[type, ...], wanted: str) -> None:
    check_class(module, where, kinds, f", but must be {wanted}. {_OR_REFUTE}")
