"""Gradient descent on fresh inputs, with the task's answer as the label of every position."""

import copy
import math
import sys
from collections.abc import Iterable, Iterator
from importlib.util import find_spec
from typing import TypeVar

import torch
from torch import Tensor
from torch.nn import functional

from uhatlib._support.argument_checks import whole_number
from uhatlib._support.progress_line import is_building
from uhatlib.errors import UhatError, brief
from uhatlib.hybrid import UNDEFINED, Task
from uhatlib.hybrid.arrays import positive
from uhatlib.hybrid.task import check_task
from uhatlib.learn.network import TrainedHybrid, check_length, check_shape, one_thread

T = TypeVar("T")

BATCH = 16
_WARM_UP, _STEPS_AT_ONCE = 20, 50


def train_hybrid(
    task: Task,
    layers: str | Iterable[str] | TrainedHybrid,
    *,
    dimension: int | None = None,
    window: int | None = None,
    distribution: str = "mixed",
    length: int = 32,
    steps: int = 800,
    rate: float = 0.02,
    seed: int = 0,
    device: str | torch.device | None = None,
    progress: bool | None = None,
) -> TrainedHybrid:
    """Return a `TrainedHybrid`, trained on the task's inputs of this distribution and length.

    `layers` names each layer as "SSM", "window" or "full", as in "SSM window"; all three have
    nearly the same number of parameters. An "SSM" is a Mamba block with a causal convolution of
    width 4. `rate` is AdamW's highest learning rate. By default the device is a GPU if torch finds
    one, and progress shows unless the book is being built. A seed fixes the first weights and the
    inputs, but another processor may round differently.

    The dimension and the window are 8 by default. To resume, pass a `TrainedHybrid` as `layers`:
    a copy of it trains on fresh inputs, and adds to its `losses`. The task may be another with the
    same alphabet. AdamW and its rate start afresh, so two runs do not equal one long one.

    Raises UhatError for an odd dimension, a model that does not fit the other arguments, a device
    that torch cannot use, or a loss that stops being finite.

    >>> task = hybrid.SelectiveCopying(2, "ab")
    >>> model = learn.train_hybrid(task, "SSM window", length=8, steps=2, progress=False)
    >>> more = learn.train_hybrid(task, model, length=8, steps=3, progress=False)
    >>> len(model.losses), len(more.losses)
    (2, 5)
    """
    check_task(task)
    rate = positive(rate, "the rate")
    check_length(whole_number(length, "the length", 1))
    steps, seed = whole_number(steps, "`steps`"), whole_number(seed, "the seed")
    place = choose_device(device)
    if isinstance(layers, TrainedHybrid):
        model = _resumed(task, layers, dimension, window).to(place)
    else:
        shape = check_shape(layers, *(8 if n is None else n for n in (dimension, window)))
        # Drawn on the CPU, so that every device starts alike; the caller's generator is put back.
        with torch.random.fork_rng(devices=[]):
            torch.default_generator.manual_seed(seed % 2**63)
            model = TrainedHybrid(task, *shape).to(place)
    weights = list(model.parameters())
    fused = place.type in ("cuda", "cpu")
    optimiser = torch.optim.AdamW(weights, rate, betas=(0.9, 0.98), fused=fused)
    batches = _batches(model, distribution, length, seed)
    with one_thread(), torch.enable_grad():
        for step in with_progress(range(steps), " ".join(model._kinds), progress):
            # The rate climbs for a few steps, and falls to 0 over the last quarter.
            share = min((step + 1) / _WARM_UP, 1, 4 * (1 - step / steps))
            optimiser.param_groups[0]["lr"] = rate * share
            inputs, labels = next(batches)
            logits = model(inputs).flatten(0, 1)
            loss = functional.cross_entropy(logits, labels.flatten(), ignore_index=UNDEFINED)
            optimiser.zero_grad()
            loss.backward()  # type: ignore[no-untyped-call, unused-ignore]
            torch.nn.utils.clip_grad_norm_(weights, 1.0, foreach=fused)
            optimiser.step()
            model.losses.append(loss.item())
            if not math.isfinite(model.losses[-1]):
                raise UhatError(f"the loss is not finite at step {step + 1}: try a lower rate")
    return model


def _resumed(
    task: Task, model: TrainedHybrid, dimension: int | None, window: int | None
) -> TrainedHybrid:
    if tuple(task.alphabet) != tuple(model.task.alphabet):
        raise UhatError(f"the model needs a task with the tokens {brief(model.task.alphabet)}")
    if dimension not in (None, model._dimension) or window not in (None, model._window):
        shape = f"dimension {model._dimension} and window {model._window}"
        raise UhatError(f"a model that resumes keeps its {shape}")
    return copy.deepcopy(model, {id(model.task): task})


def _batches(
    model: TrainedHybrid, distribution: str, length: int, seed: int
) -> Iterator[tuple[Tensor, Tensor]]:
    # Seeds from 2^32 up, so that a test set drawn with a small seed repeats no training draw. A
    # model that resumes starts past every draw that it has met.
    draw = ((seed + 1) << 32) + len(model.losses)
    while True:
        draw += 1
        codes = model.task.sample(distribution, length, BATCH * _STEPS_AT_ONCE, seed=draw)
        inputs, labels = model._tensor(codes), model._tensor(model.task.answers(codes))
        for batch in zip(torch.split(inputs, BATCH), torch.split(labels, BATCH), strict=True):
            if (batch[1] == UNDEFINED).all():
                raise UhatError(f"too few inputs of length {length} have an answer: try longer")
            yield batch


def choose_device(device: str | torch.device | None) -> torch.device:
    if device is None:
        gpus = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available()}
        return torch.device(next((name for name, there in gpus.items() if there), "cpu"))
    try:
        probe = torch.zeros(1, device=device)
        probe.item()  # the "meta" device takes tensors, but holds no numbers
        return probe.device
    except (AssertionError, ImportError, RuntimeError, TypeError) as error:
        raise UhatError(f"torch cannot use the device {brief(device)}") from error


def with_progress(items: Iterable[T], name: str, show: bool | None = None) -> Iterable[T]:
    """Plain text on stdout, which Jupyter, Colab and a terminal all redraw in place."""
    if is_building() if show is None else not show:
        return items
    if not find_spec("tqdm"):
        raise UhatError("progress bars need tqdm: pip install tqdm, or pass progress=False")
    from tqdm import tqdm  # type: ignore[import-untyped, unused-ignore]

    bar: Iterable[T] = tqdm(items, name, file=sys.stdout, mininterval=0.25, ncols=72)
    return bar
