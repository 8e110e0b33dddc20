"""Saving and loading models, as versioned JSON with exact numbers."""

import json
import os
from collections import Counter
from typing import Any, cast

from uhatlib.errors import UhatError, brief
from uhatlib.files import disk, hybrids, reading, writing
from uhatlib.hybrid import Task
from uhatlib.model import Model, check_model

_FORMAT, _VERSION = "uhatlib", 2  # only a model with named outputs needs version 2


def save(model: object, path: str | os.PathLike[str]) -> None:
    """Write a model to the file at `path`, as JSON with exact numbers.

    It takes any `Model`, a `hybrid.Hybrid`, or what `learn.train_hybrid` returns. Raises UhatError
    for anything else, or if the file cannot be written. A file that was there then stays whole.

    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "formula.json")
    ...     save(ltl.parse("a & X b", alphabet="ab"), path)
    ...     path.exists()
    True
    """
    disk.write(to_json(model), path)


def load(path: str | os.PathLike[str], *, task: Task | None = None) -> Any:
    """Return the model that `save` wrote to `path`. Nothing in the file is run as code.

    So a hybrid for a task of your own needs that `task` again. A trained hybrid needs torch, and
    comes back on the CPU.

    Raises UhatError if the file cannot be read, is damaged, or needs a newer uhatlib.

    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     save(ltl.parse("a & X b", alphabet="ab"), f"{folder}/formula.json")
    ...     load(f"{folder}/formula.json")
    a & X b
    """
    fields = _parse(disk.read(path), path)
    if _holds_hybrid(fields):
        hybrids.check_needs(fields, task, path)
    elif task is not None:
        raise UhatError(f"{path} holds no hybrid, so it takes no task")
    return _built(fields, path, task)


def to_json(model: Any) -> str:
    if (own := hybrids.to_fields(model)) is None:
        check_model(model)
        own = writing.to_fields(model)
    fields = {"format": _FORMAT, "version": 2 if "outputs" in own else 1, **own}
    lines = ",\n".join(f" {json.dumps(key)}: {json.dumps(value)}" for key, value in fields.items())
    return f"{{\n{lines}\n}}\n"


def from_json(data: bytes, path: str | os.PathLike[str]) -> Model:
    """A model of a language, which is all that the command takes."""
    if _holds_hybrid(fields := _parse(data, path)):
        raise UhatError(f"{path} holds a hybrid, which is no language: open it with uhatlib.load")
    return cast(Model, _built(fields, path))


def _holds_hybrid(fields: dict[str, Any]) -> bool:
    return fields.get("kind") in tuple(hybrids.KINDS)


def _parse(data: bytes, path: str | os.PathLike[str]) -> dict[str, Any]:
    try:
        fields = json.loads(data, object_pairs_hook=_each_key_once, parse_float=_whole_if_it_is)
    except (ValueError, RecursionError) as error:
        raise UhatError(f"{path} is not JSON, or is cut short: {error}") from error
    if not isinstance(fields, dict) or fields.get("format") != _FORMAT:
        raise UhatError(f'{path} is not a saved model: it lacks "format": "{_FORMAT}"')
    version = fields.get("version")
    if type(version) is not int or not 1 <= version <= _VERSION:
        newer = "; it needs a newer uhatlib" if type(version) is int and version > _VERSION else ""
        raise UhatError(f"{path} has format version {brief(version)}, not 1 to {_VERSION}{newer}")
    return fields


def _built(fields: dict[str, Any], path: object, task: Task | None = None) -> object:
    try:
        if _holds_hybrid(fields):
            return hybrids.from_fields(fields, task)
        return reading.from_fields(fields)
    except UhatError as error:
        raise UhatError(f"{path} is damaged: {error}") from error


def _each_key_once(pairs: list[tuple[str, object]]) -> dict[str, object]:
    for key, count in Counter(key for key, _ in pairs).items():
        if count > 1:
            raise ValueError(f"the field {brief(key)} is given {count} times")
    return dict(pairs)


def _whole_if_it_is(written: str) -> int | float:
    """JSON has one kind of number, and some programs write 1 as 1.0."""
    number = float(written)
    return int(number) if number.is_integer() and abs(number) < 2**53 else number
