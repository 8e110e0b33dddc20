"""Arrays of weights: checking them, and laying them out in named blocks of ±1 codes."""

import math
from numbers import Real

import numpy as np
from numpy.typing import NDArray

from uhatlib.errors import UhatError, brief

Floats = NDArray[np.float64]


def as_weights(
    values: object, shape: tuple[int | None, ...], what: str, *, may_forbid: bool = False
) -> Floats:
    """A copy in float64. None in `shape` allows any length; `may_forbid` allows −∞."""
    try:
        array = np.array(values, np.float64)
    except (TypeError, ValueError, OverflowError):
        raise UhatError(f"{what} must be an array of numbers, not {brief(values)}") from None
    _check_shape(array, shape, what)
    if not (np.isfinite(array) | (may_forbid & (array == -np.inf))).all():
        raise UhatError(f"{what} holds NaN or an infinity")
    array.flags.writeable = False
    return array


def as_inputs(x: object, dimension: int) -> Floats:
    """A layer's input, of shape (batch, length, dimension)."""
    array = np.asarray(x, np.float64)
    _check_shape(array, (None, None, dimension), "a layer's input (batch, length, dimension)")
    return array


def _check_shape(array: Floats, shape: tuple[int | None, ...], what: str) -> None:
    fits = (wanted in (None, size) for wanted, size in zip(shape, array.shape, strict=True))
    if array.ndim != len(shape) or not array.size or not all(fits):
        wanted = " × ".join("any" if size is None else str(size) for size in shape)
        raise UhatError(f"{what} must have shape {wanted}, not {array.shape}")


def positive(value: object, what: str) -> float:
    if isinstance(value, bool) or not isinstance(value, Real) or not 0 < float(value) < math.inf:
        raise UhatError(f"{what} must be a positive number, not {brief(value)}")
    return float(value)


def non_negative(value: object, what: str) -> float:
    if not isinstance(value, Real) or not 0 <= float(value) < math.inf:
        raise UhatError(f"{what} must be a finite number of at least 0, not {brief(value)}")
    return float(value)


def codes(count: int, bits: int) -> Floats:
    """Row k is k in binary, high bit first, with −1 for 0."""
    return 2.0 * (np.arange(count)[:, None] >> np.arange(bits)[::-1] & 1) - 1


class Blocks:
    """`blocks["name"]` is the matrix that reads that block; its transpose writes it."""

    def __init__(self, sizes: dict[str, int]) -> None:
        self.names = [
            name if size == 1 else f"{name} {k + 1}"
            for name, size in sizes.items()
            for k in range(size)
        ]
        blocks = np.split(np.eye(len(self.names)), np.cumsum(list(sizes.values()))[:-1])
        self._blocks = dict(zip(sizes, blocks, strict=True))

    def __getitem__(self, name: str) -> Floats:
        return self._blocks[name]
