"""The stored results of training many models. Reading them needs no torch."""

import json
import os
from dataclasses import dataclass
from importlib import resources
from pathlib import Path
from typing import Any

import numpy as np

from uhatlib._support.argument_checks import one_of
from uhatlib.errors import UhatError, brief
from uhatlib.hybrid.arrays import Floats

TESTS = ("D_S", "D_T")


@dataclass(frozen=True, repr=False)
class Sweep:
    """Each task's models, trained at each dimension from each seed. Make one with `load_sweep`.

    The tasks are "copying" and "recall". The models are "SSM first", "SSM last", "SSM only",
    "window only" and "full attention". A third entry, "copying, trained longer", has only one.
    "needle" and "multi-key recall" have "SSM and full" in place of "SSM last", and the second
    lacks "window only". "recall, five bits" has "SSM and full", "SSM only" and "full attention".
    Its one test is "uniform", at lengths 100 and 200, and it alone is scored at every position that
    has an answer, not just at the last. Every Mamba block has a causal convolution of width 4.
    """

    settings: dict[str, Any]  #: everything that the runs depend on
    _runs: list[dict[str, Any]]

    def models(self, task: str) -> dict[str, str]:
        """Return a dict from each model's name to its layers, as `train_hybrid` takes them.

        Raises UhatError for a task that is not in the sweep.

        >>> learn.load_sweep().models("copying")["SSM first"]
        'SSM window'
        """
        return dict(self._task(task)["models"])

    def dimensions(self, task: str) -> tuple[int, ...]:
        """Return the dimensions at which the task's models were trained.

        Raises UhatError for a task that is not in the sweep.

        >>> learn.load_sweep().dimensions("copying")
        (4, 8, 16)
        """
        return tuple(self._task(task)["dimensions"])

    @property
    def lengths(self) -> tuple[int, ...]:
        """The lengths at which models were tested, unless a task's settings have their own.

        A model was trained at the first.
        """
        return tuple(self.settings["lengths"])

    def parameters(self, task: str, model: str, dimension: int) -> int:
        """Return the model's number of parameters at that dimension.

        Raises UhatError for a task, a model or a dimension that is not in the sweep.

        >>> learn.load_sweep().parameters("copying", "SSM first", 8)
        1762
        """
        return int(self._seeds(task, model, dimension)[0]["parameters"])

    def accuracy(
        self, task: str, model: str, dimension: int, test: str, length: int | None = None
    ) -> Floats:
        """Return an array with each seed's accuracy on a test: a distribution of the task.

        `length` is one of `lengths`, or of the task's own, and by default the training length.
        Raises UhatError for a setting that is not in the sweep.

        >>> learn.load_sweep().accuracy("copying", "SSM first", 8, "D_S").shape
        (3,)
        """
        one_of(test, tuple(self._task(task).get("tests", TESTS)), "the test")
        lengths = task_lengths(self.settings, task)
        one_of(length := lengths[0] if length is None else length, lengths, "the length")
        k = lengths.index(length)
        return np.array([run[test][k] for run in self._seeds(task, model, dimension)])

    def _task(self, task: str) -> Any:
        one_of(task, tuple(self.settings["tasks"]), "the task")
        return self.settings["tasks"][task]

    def _seeds(self, task: str, model: str, dimension: int) -> list[dict[str, Any]]:
        one_of(model, tuple(self.models(task)), "the model")
        one_of(dimension, self.dimensions(task), "the dimension")
        wanted = (task, model, dimension)
        runs = [r for r in self._runs if (r["task"], r["model"], r["dimension"]) == wanted]
        if not runs:
            raise UhatError(f"the sweep has not yet trained {model!r} at dimension {dimension}")
        return sorted(runs, key=lambda run: run["seed"])

    def __repr__(self) -> str:
        return f"<sweep of {len(self._runs)} trained models>"


def task_lengths(settings: dict[str, Any], task: str) -> tuple[int, ...]:
    """The lengths at which a task's models are tested: its own, or else the sweep's."""
    return tuple(settings["tasks"][task].get("lengths", settings["lengths"]))


def load_sweep(path: str | os.PathLike[str] | None = None) -> Sweep:
    """Return the book's `Sweep`, or the one in the file at `path`.

    `python -m uhatlib.learn.experiment PATH` writes such a file. Raises UhatError if it cannot be
    read, or holds no sweep.

    >>> learn.load_sweep().lengths
    (32, 64, 128, 256)
    """
    stored = resources.files("uhatlib.hybrid") / "data" / "sweep.json"
    try:
        found = json.loads((stored if path is None else Path(path)).read_text("utf-8"))
        return Sweep(dict(found["settings"]), list(found["runs"]))
    except OSError as error:
        raise UhatError(f"cannot read {brief(str(path))}: {error.strerror}") from error
    except (KeyError, TypeError, ValueError) as error:
        raise UhatError(f"{brief(str(path))} does not hold a sweep") from error
