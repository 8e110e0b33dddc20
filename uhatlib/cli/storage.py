"""The files that the command reads and writes. A file's ending says whether it is text."""

import json
import re
from argparse import Namespace
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from uhatlib.boolean.lexing import tidied
from uhatlib.cli import text
from uhatlib.dfa import DFA
from uhatlib.errors import BudgetExceeded, UhatError, brief
from uhatlib.exchange import from_att, from_jflap, from_ltlf
from uhatlib.files import disk, from_json, to_json
from uhatlib.ltl.valuations import is_wide, propositions_of
from uhatlib.model import Model
from uhatlib.rnn import RNN
from uhatlib.starfree import Expression

_AUTOMATA = {"att": from_att, "jff": from_jflap, "jflap": from_jflap}
_ONLY_READ = ("regex", *_AUTOMATA)


@contextmanager
def naming(subject: str) -> Iterator[None]:
    """Put a file's name before any refusal."""
    try:
        yield
    except UhatError as error:
        kind = BudgetExceeded if isinstance(error, BudgetExceeded) else UhatError
        raise kind(f"{subject}: {error}") from error


def _has_output_position(model: Model) -> bool:
    return not isinstance(model, (DFA, Expression, RNN))


def read(paths: list[str], options: Namespace) -> list[Model]:
    """The model in each file. A flag that a file contradicts, or that none can use, is refused."""
    files = [(path, disk.read(path)) for path in paths]
    models = [_model(*file, options) for file in files]
    if len(models) > 1 and "ltlf" in map(_text_kind, paths):
        # An LTLf formula says nothing of the other model's propositions, so they are free in it.
        names = {name for model in models for name in _propositions(model)}
        models = [_model(*file, options, names) for file in files]
    alphabet, at = options.alphabet, options.at
    for path, model in zip(paths, models, strict=True):
        if alphabet and set(alphabet) != set(model.alphabet):
            own = brief(list(model.alphabet))
            raise UhatError(f"{path} has the alphabet {own}, which --alphabet contradicts")
        if at and _has_output_position(model) and at != model.at:
            raise UhatError(f"{path} is read at the {model.at} position, which --at contradicts")
    if at and not any(map(_has_output_position, models)):
        raise UhatError(f"{paths[0]} has no output position for --at to set")
    return models


def _propositions(model: Model) -> Sequence[str]:
    return model.propositions if is_wide(model) else propositions_of(model.alphabet) or ()


def wants_text(path: str | None, kind: str) -> bool:
    """Whether to write text. A name under which the model would not read back is refused."""
    if path is None:
        return kind in text.PARSERS
    if _text_kind(path) == "ltlf":
        raise UhatError(f"{path}: the command only reads LTLf; exchange.to_ltlf writes it")
    if _text_kind(path) in _ONLY_READ:
        raise UhatError(f"{path}: the command only reads .{_text_kind(path)} files")
    if _text_kind(path) not in (None, kind):
        raise UhatError(f"{path}: that ending does not fit --to {kind}; .json fits every model")
    return _text_kind(path) == kind


def check_tex_name(path: str | None, kind: str) -> None:
    """LaTeX does not read back, so it may not take a model's name, and perhaps its place."""
    if path is not None and (_text_kind(path) or path.lower().endswith(".json")):
        raise UhatError(f"{path}: that ending does not fit --to {kind}; .tex does")


def spell(model: Model, as_text: bool) -> str:
    if as_text:
        try:
            return text.spell(model)
        except BudgetExceeded as error:
            advice = "the result is too long as text; -o FILE.json writes each shared part once"
            raise BudgetExceeded(advice) from error
    return to_json(model)


def _text_kind(path: str) -> str | None:
    ending = Path(path.lower().removesuffix(".txt")).suffix[1:]  # Notepad and browsers add .txt
    return ending if ending in (*text.PARSERS, "ltlf", *_ONLY_READ) else None


def _model(path: str, data: bytes, options: Namespace, names: set[str] | None = None) -> Model:
    # A model may have been saved under any name, and no formula or program starts as JSON does.
    if (kind := _text_kind(path)) and not re.match(r'\s*\{\s*"', content := _decoded(data, path)):
        with naming(path):
            if not content.strip():
                raise UhatError("the file is empty")
            if kind == "ltlf":
                return from_ltlf(content, propositions=names)
            if kind in _AUTOMATA:
                return _AUTOMATA[kind](content, options.alphabet, budget=options.budget)
            return text.read(content, kind, options.alphabet, options.at, options.budget)
    try:
        return from_json(data, path)
    except UhatError as error:
        if isinstance(error.__cause__, ValueError) and not (kind or ".json" in path.lower()):
            advice = "a file of text ends in .ltl, .brasp, .ltlf, .regex, .att, .jff or .jflap"
            raise UhatError(f"{path} is not JSON; {advice}") from error
        raise


def _decoded(data: bytes, path: str) -> str:
    """In the encodings that `json.loads` reads: Windows PowerShell's `>` writes UTF-16."""
    try:
        return tidied(data.decode(json.detect_encoding(data)))
    except UnicodeDecodeError as error:
        raise UhatError(f"{path} is not UTF-8 text: see byte {error.start + 1}") from error
