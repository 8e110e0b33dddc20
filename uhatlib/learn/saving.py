"""The part of `save` and `load` that needs torch: a trained hybrid's shape and weights."""

from typing import Any

import torch

from uhatlib._support.argument_checks import one_of
from uhatlib.errors import UhatError
from uhatlib.files.reading import _field, _list, _only, array
from uhatlib.hybrid import Task
from uhatlib.learn.layers import CONVOLUTION
from uhatlib.learn.network import TrainedHybrid, check_shape

_DTYPES = {"float32": torch.float32, "float64": torch.float64}
#: A file gives its convolution's width by its weights' shapes. Even a model with no Mamba block has
#: one, because its attention layers are sized to match such a block.
_CONVOLUTIONS = (CONVOLUTION, 2)


def _named(model: TrainedHybrid) -> dict[str, torch.Tensor]:
    """The weights, by the names that files give them."""
    return {name.removeprefix("_"): weights for name, weights in model.state_dict().items()}


def to_fields(model: torch.nn.Module) -> dict[str, Any]:
    if type(model) is not TrainedHybrid:
        raise UhatError(
            "the only torch module with a file format is what `learn.train_hybrid` returns, "
            f"not this {type(model).__name__}; torch can keep its `state_dict()`"
        )
    weights = _named(model)
    dtype = str(weights["embedding.weight"].dtype).removeprefix("torch.")
    one_of(dtype, tuple(_DTYPES), "the type of saved weights")
    if not all(tensor.isfinite().all() for tensor in weights.values()):
        raise UhatError("the weights hold NaN or an infinity, so they are not saved")
    return {
        "layers": model._kinds,
        "dimension": model._dimension,
        "window": model._window,
        "dtype": dtype,
        "losses": model.losses,
        "weights": {name: tensor.tolist() for name, tensor in weights.items()},
    }


def from_fields(fields: dict[str, Any], task: Task) -> TrainedHybrid:
    sizes = _field(fields, "dimension"), _field(fields, "window")
    kinds, dimension, window = check_shape(_list(fields, "layers"), *sizes)
    one_of(dtype := _field(fields, "dtype"), tuple(_DTYPES), 'the field "dtype"')
    if not isinstance(listed := _field(fields, "weights"), dict):
        raise UhatError('the field "weights" must map names to arrays')
    found = {name: torch.from_numpy(array(listed, name)).to(_DTYPES[dtype]) for name in listed}
    # Before anything is built, so that a short file cannot ask for a huge model.
    if sum(tensor.numel() for tensor in found.values()) < len(kinds) * dimension**2:
        raise UhatError("there are too few weights for these layers and this dimension")

    def misfits(model: TrainedHybrid) -> int:
        return sum(found[n].shape != w.shape for n, w in _named(model).items() if n in found)

    with torch.random.fork_rng(devices=[]):
        models = (TrainedHybrid(task, kinds, dimension, window, width) for width in _CONVOLUTIONS)
        model = min(models, key=misfits).to(_DTYPES[dtype])
    _only(listed, " ".join(wanted := _named(model)), "this model")
    for name, tensor in wanted.items():
        if name not in found or found[name].shape != tensor.shape:
            raise UhatError(f'"{name}" must be weights of shape {tuple(tensor.shape)}')
        if not found[name].isfinite().all():
            raise UhatError(f'"{name}" holds NaN or an infinity')
        tensor.copy_(found[name])
    if (losses := array(fields, "losses")).ndim != 1:
        raise UhatError('the field "losses" must be a list of numbers')
    model.losses = losses.tolist()
    return model
