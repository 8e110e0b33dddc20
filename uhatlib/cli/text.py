"""Formulas, programs and patterns as files, with the alphabet and output position in comments."""

import contextlib
import json
import re
import sys
from collections.abc import Callable

from uhatlib import brasp, ltl, regex
from uhatlib.boolean.position import comments_in, stated_by
from uhatlib.brasp.syntax import OUTPUTS, declared_tokens
from uhatlib.budget import Budget
from uhatlib.errors import UhatError, brief, suggestion
from uhatlib.model import Model
from uhatlib.words import Alphabet, as_alphabet

PARSERS: dict[str, Callable[..., Model]] = {"ltl": ltl.parse, "brasp": brasp.parse}

_MARK = r"(?:#|//|%)"
_COMMENT = re.compile(r"^[^\S\n]*#.*", re.MULTILINE)
# `#` may be a token, so only two spaces or a tab before it make it a comment after a setting.
_ALPHABET = re.compile(
    rf"^[^\S\n]*#[^\S\n]*alphabet[^\S\n]*:[^\S\n]*(.*?)(?=(?:  |\t){_MARK}+ ?\S|$)",
    re.IGNORECASE | re.MULTILINE,
)
_PERHAPS_COMMENT = re.compile(rf"\s(?:{_MARK}|--\s|\((?=\w)).*[^\W\d_]{{2}}")
_NEARLY_AT = re.compile(
    rf"(?:{_MARK}\s*at\s*[:=]\W*"
    rf"|(?:\bat\s*[:=]|{_MARK}\s*(?:at |(?:output|position| )+[:=]))\W*(?=(?:first|last)\b))"
    r"(\w+)\W*$",
    re.IGNORECASE,
)
_NEARLY_ALPHABET = re.compile(rf"{_MARK}\s*(\w+)\s*[:=](.+)")


def read(
    text: str, kind: str, alphabet: Alphabet | None, at: str | None, budget: Budget | None
) -> Model:
    """The model in a text. The flags supply only what the text does not say."""
    said = {value.strip() for value in _ALPHABET.findall(text)}
    if len(said) > 1:
        raise UhatError("two `# alphabet:` lines disagree")
    rest = _ALPHABET.sub("", text)
    # The lines stay, so that errors give the right numbers. A program reads its outputs itself.
    body = _COMMENT.sub(lambda c: c[0] if kind == "brasp" and OUTPUTS.match(c[0]) else "", text)

    def parse(tokens: Alphabet) -> Model:
        if kind == "regex":
            if not (pattern := body.strip()):
                raise UhatError(r"it has only comments; if the pattern starts with #, write \#")
            return regex.parse(pattern, tokens, budget=budget)
        comments = _COMMENT.findall(rest) + comments_in(body, tokens if kind == "ltl" else ())
        return PARSERS[kind](body, tokens, stated_by(comments) or at)

    if said:
        (value,) = said
        _refuse_more_than_tokens(value, text, parse)
        alphabet = read_alphabet(value)
    elif alphabet is None and not (kind == "brasp" and (alphabet := declared_tokens(body))):
        raise UhatError("it has no line such as `# alphabet: a b`, so --alphabet is needed")
    model = parse(alphabet)
    for number, line in enumerate(rest.split("\n"), 1):
        if setting := _missed_setting(line, model, bool(said)):
            raise UhatError(
                f"line {number} is nearly a setting: write `# {setting}` on a line of its own"
            )
    return model


def _refuse_more_than_tokens(value: str, text: str, parse: Callable[[Alphabet], Model]) -> None:
    """Any words can be tokens, so a comment or a setting on the line would pass for some."""
    if _json_list(value):
        return
    # Earlier releases wrote this heading for any tokens, and their files must open.
    may_be_ours = text.startswith(f"# alphabet: {value}\n# at: ")
    if not may_be_ours and (found := _NEARLY_AT.search(value)):
        raise UhatError(f"write `# at: {found[1].lower()}` on a line of its own")
    if not (found := _PERHAPS_COMMENT.search(value)):
        return
    try:
        parse(read_alphabet(value[: found.start()]))
    except UhatError:
        return  # the model uses what follows
    doubt = (
        f"{brief(value[found.start() + 1 :])} after `# alphabet:` may be tokens or a comment; "
        'start a comment with two spaces and #, or list the tokens as in ["a", "#", "b"]'
    )
    if not may_be_ours:
        raise UhatError(doubt)
    print(f"uhatlib: warning: {doubt}. It is read as tokens", file=sys.stderr)


def _missed_setting(line: str, model: Model, has_alphabet: bool) -> str | None:
    """The setting that a comment seems to mean, if the model was read without it."""
    comment = re.search(rf"(?<![_'\"]){_MARK}.*", line)
    if comment and (found := _NEARLY_AT.search(comment[0])) and found[1].lower() != model.at:
        return f"at: {found[1].lower()}"
    found = None if has_alphabet else _NEARLY_ALPHABET.search(line)
    if found and suggestion(found[1], ["alphabet"]):
        with contextlib.suppress(UhatError):
            if set(read_alphabet(found[2].strip())) != set(model.alphabet):
                return f"alphabet: {found[2].strip()}"
    return None


def spell(model: Model) -> str:
    tokens = " ".join(model.alphabet)
    if not _reads_as(tokens, model.alphabet):
        tokens = json.dumps(model.alphabet, ensure_ascii=False)
    mark = f"# at: {model.at}"  # the heading always has it, so the model need not repeat it
    body = str(model).removeprefix(f"{mark}\n").removesuffix(f"  {mark}")
    return f"# alphabet: {tokens}\n{mark}\n{body}\n"


def read_alphabet(text: str) -> Alphabet:
    """From `ab`, `t0 t1 #` or `{a, b}`; or from a JSON list, which can spell any alphabet."""
    if re.fullmatch(r"\{\s*\w+(\s*,\s*\w+)+\s*\}", text):
        return as_alphabet(re.findall(r"\w+", text))
    return as_alphabet(_json_list(text) or text)


def _json_list(text: str) -> list[str] | None:
    with contextlib.suppress(ValueError, RecursionError):
        if isinstance(tokens := json.loads(text), list):
            return tokens
    return None


def _reads_as(text: str, alphabet: Alphabet) -> bool:
    if _PERHAPS_COMMENT.search(text) or _NEARLY_AT.search(text):
        return False
    try:
        return read_alphabet(text) == alphabet
    except UhatError:
        return False
