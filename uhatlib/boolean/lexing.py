"""Splitting text into lexemes. Here the many ways to write a symbol become one."""

import re
import unicodedata
from collections.abc import Container, Iterator
from typing import NamedTuple

from uhatlib.boolean.latex_names import FONT, FOREIGN, LETTER, plain
from uhatlib.boolean.printing import quote
from uhatlib.errors import parse_error

_SPELLINGS = {
    "&": r"&& ∧ /\ \wedge \land and AND",
    "|": r"|| ∨ \/ \vee \lor or OR",
    "!": r"~ ¬ \neg \lnot not NOT",
    "->": r"=> --> ==> → ⇒ ⟶ ⟹ \to \rightarrow \Rightarrow \implies implies",
    "<->": r"<=> <--> ↔ ⇔ ⟷ ⟺ \leftrightarrow \Leftrightarrow \iff iff",
    "true": r"⊤ \top True TRUE",
    "false": r"⊥ \bot False FALSE",
    "leftmost": r"◀ ◄ ◂ \blacktriangleleft",
    "rightmost": r"▶ ► ▸ \blacktriangleright",
    ":=": r"≔ &:= \coloneqq",
    "<=": r"≤ \le \leq",
    ">=": r"≥ \ge \geq",
    "<": r"\lt",
    ">": r"\gt",
}
_MEANING = {word: symbol for symbol, words in _SPELLINGS.items() for word in words.split()}

_LAYOUT = r"\\(?:left|right|[bB]igg?[lr]?|q?quad)(?![a-zA-Z])|\\[ ,;:!\\()\[\]]|\$"
_QUOTED = r"""'(?:\\.|[^'\\\n])*'|"(?:\\.|[^"\\\n])*"|[‘’][^‘’\n]*[‘’]|[“”„][^“”\n]*[“”]"""
_BRACED = r"\{(?:\\.|[^{}\\\n]|" * 2 + r"\{(?:\\.|[^{}\\\n])*\}" + r")*\}" * 2  # three deep
_NAME = rf"(?:[\w?\u0300-\u036f]|{LETTER}|{FOREIGN})+"
_LEXEME = re.compile(
    rf"(?P<font>(?!{FOREIGN}){FONT}(?![a-zA-Z])\s*\{{?)"
    rf"|(?P<skip>{_LAYOUT}|[\ufeff\u200b-\u200d\u2060\ufe0e\ufe0f])"
    r"|(?P<tie>[◀◄◂▶►▸]|\\blacktriangle(?:left|right))[\ufe0e\ufe0f]?(?:_j\b|_\{j\}|ⱼ)?"
    rf"|(?P<name>{_NAME})(?<=_)(?P<subscript>{_BRACED}|\\[^\w\s])"
    rf"|Q_(?:{_QUOTED}|[^\s\w'\"])|{_QUOTED}|{_NAME}|\\[a-zA-Z]+"
    r"|<--?>|<=>|--?>|==?>|&?:=|<=|>=|&&|\|\||/\\|\\/|//|\S"
)
_VECTOR_FOLLOWS = re.compile(r"\s*\(\s*[ij]\s*\)")
_PROSE_FOLLOWS = re.compile(r"[^\S\n]*(?!(?:[SU]|and|or)\b)[\w#%]")
_LATEX_COMMAND = re.compile(r"\\[a-zA-Z]{2}")

COMMENT_MARKS = ("#", "//", "%")


class Lexeme(NamedTuple):
    text: str  # as the grammars spell it; empty at the end of the input
    offset: int
    written: str = ""


def tidied(text: str) -> str:
    """The text with one kind of line end, and one form for each accented letter."""
    return unicodedata.normalize("NFC", re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff")))


def lexemes(
    text: str,
    start: int,
    stop: int,
    tokens: Container[str],
    marks: Container[str],
    comments: list[str] | None = None,
) -> Iterator[Lexeme]:
    """The lexemes of `text[start:stop]`, without comments, which begin with one of the `marks`.

    A word that is one of the `tokens`, or is used as a vector, is never taken for an operator.
    The comments are added to `comments`.
    """
    braces, is_latex, tilde = 0, False, None
    while found := _LEXEME.search(text, start, stop):
        written, start = found[0], found.end()
        is_latex = is_latex or bool(_LATEX_COMMAND.match(written))
        tilde = found.start() if written == "~" else tilde
        if is_latex and tilde is not None:
            raise parse_error(
                "`~` is a space in LaTeX, and negation elsewhere: write `!`", text, tilde
            )
        if found["font"] or found["skip"] or (written == "}" and braces):
            braces += written.endswith("{") - (written == "}")
        elif written in marks and (written not in tokens or _PROSE_FOLLOWS.match(text, start)):
            start = end if (end := text.find("\n", start, stop)) >= 0 else stop
            if comments is not None:
                comments.append(text[found.start() : start])
        else:
            yield Lexeme(_meaning(found, tokens), found.start(), written)


def _meaning(found: re.Match[str], tokens: Container[str]) -> str:
    word = found["tie"] or found[0]
    if found["subscript"]:
        subscript = plain(found["subscript"])
        name = plain(found["name"])
        return "Q_" + quote(subscript) if name == "Q_" else name + subscript
    if re.fullmatch(_NAME, word):
        word = plain(word)
    if word[-1] in "‘’“”" and len(word.removeprefix("Q_")) > 1:
        prefix = "Q_" * word.startswith("Q_")
        return prefix + quote(word[len(prefix) + 1 : -1])
    if word in tokens and word.isalnum():
        return word
    if word[-1] not in "'\"" and word not in _MEANING and word.removeprefix("Q_") not in tokens:
        # Letters and brackets copied from a PDF may be mathematical or wide ones.
        word = "".join(_ordinary(character) for character in word)
    is_name = word.isalpha() and not found["tie"]
    is_vector = is_name and _VECTOR_FOLLOWS.match(found.string, found.end())
    return word if is_vector else _MEANING.get(word, word)


def _ordinary(character: str) -> str:
    is_styled = unicodedata.decomposition(character).startswith(("<font>", "<wide>"))
    return unicodedata.normalize("NFKC", character) if is_styled else character
