"""The expression as a model: its text, its definition and its fast path."""

import math
import operator
from dataclasses import dataclass
from functools import reduce

from uhatlib.boolean.lexing import COMMENT_MARKS
from uhatlib.boolean.logic import check_operators, connect
from uhatlib.boolean.nodes import FALSE, TRUE, Node, atom, postorder, tree_size
from uhatlib.boolean.parsing import Grammar, Scanner, as_text, known_token, read_to_end, unquote
from uhatlib.boolean.printing import TEXT_OPERATORS, Spelling, quote, short_names, spell
from uhatlib.budget import Budget, Meter
from uhatlib.errors import UhatError, brief, spell_count
from uhatlib.model import Model, check_trace_size
from uhatlib.starfree.derivatives import EMPTY_WORD, Derivatives
from uhatlib.trace import Row
from uhatlib.words import Alphabet, Codes, Word, WordLike, as_alphabet

# A word may meet a new derivative at every token, so `accepts` forgets them now and then.
_REMEMBERED_TOKENS = 2_000
_CONSTANTS = {"none": FALSE, "all": TRUE, "eps": EMPTY_WORD}
_ARITIES = {"true": 0, "false": 0, "eps": 0, "!": 1, "&": 2, "|": 2, ".": 2}
_TEXT = Spelling(
    TEXT_OPERATORS | {".": " "} | {node.op: name for name, node in _CONSTANTS.items()},
    lambda a: a if a.isalnum() and a not in _CONSTANTS else quote(a),
)


@dataclass(frozen=True)
class Size:
    """An expression's size, with each operator and atom as one node."""

    tree: int  #: nodes when every subexpression is written out at each use
    graph: int  #: distinct subexpressions


@dataclass(frozen=True, repr=False)
class Expression(Model):
    """A star-free expression; make one with `parse`.

    Its parts may match the empty word, but `accepts("")` is False. In a trace, a row says
    whether a part matches the word up to that position.
    """

    _root: Node
    alphabet: Alphabet
    at = "last"

    def __post_init__(self) -> None:
        for node in check_operators(self._root, _ARITIES, "a star-free expression"):
            if node.op == "atom" and node.label not in self.alphabet:
                raise UhatError(
                    f"the expression's token {brief(node.label)} is not in its alphabet"
                )

    def size(self) -> Size:
        """Return the size as a tree and as a shared graph, where a repeated part counts once.

        >>> starfree.parse("all a all", alphabet="ab").size()
        Size(tree=5, graph=4)
        """
        return Size(tree_size(self._root), len(postorder(self._root)))

    def __str__(self) -> str:
        return spell(self._root, _TEXT)

    def __repr__(self) -> str:
        size = tree_size(self._root)
        return str(self) if size <= 2000 else f"<expression of {spell_count(size)} nodes>"

    def _accepts(self, codes: Codes) -> bool:
        rest = self._root
        for position, code in enumerate(codes.tolist()):
            if position % _REMEMBERED_TOKENS == 0:
                derivatives = Derivatives(Meter(Budget(seconds=math.inf)))
            rest = derivatives.after(rest, self.alphabet[code])
        return derivatives.has_empty_word(rest)

    def _rows(self, word: Word) -> list[Row]:
        names = short_names(self._root, _TEXT)
        check_trace_size(len(names) * len(word) // 2, word)
        spans: dict[Node, list[int]] = {}
        for node in names:
            spans[node] = _spans(node, [spans[arg] for arg in node.args], word)
        ends = range(1, len(word) + 1)
        return [
            Row(name, tuple(spans[n][0] >> end & 1 for end in ends)) for n, name in names.items()
        ]


def _spans(node: Node, args: list[list[int]], word: Word) -> list[int]:
    """By the definition: bit `end` of entry `start` says that word[start:end] matches."""
    cuts = range(len(word) + 1)
    if node.op == "atom":
        return [(word[start : start + 1] == (node.label,)) << (start + 1) for start in cuts]
    if node is EMPTY_WORD:
        return [1 << start for start in cuts]
    if node.op == ".":
        first, rest = args
        return [reduce(operator.or_, (rest[k] for k in cuts if ends >> k & 1), 0) for ends in first]
    every_end = [(1 << len(cuts)) - (1 << start) for start in cuts]
    return [connect(node.op, [arg[start] for arg in args], every_end[start]) for start in cuts]


def parse(text: str, alphabet: WordLike) -> Expression:
    """Return the star-free expression that a text such as `!(all b a all)` writes.

    `none` is the empty set, `all` its complement, and `eps` the empty word. Binding, tightest
    first: `!`, concatenation (a space), `&`, `|`. Raises ParseError for bad syntax or a token
    outside the alphabet.

    >>> no_ba = starfree.parse("!(all b a all)", alphabet="ab")
    >>> no_ba.accepts("aabb"), no_ba.accepts("aba")
    (True, False)
    """
    text = as_text(text, "an expression")
    tokens = as_alphabet(alphabet)

    def operand(scanner: Scanner) -> Node:
        lexeme = scanner.next.text
        if lexeme in _CONSTANTS:
            return _CONSTANTS[scanner.take().text]
        token = lexeme if lexeme.isalnum() else unquote(lexeme)
        if token is None:
            hint = "; a star-free expression has no star" if lexeme in ("*", "+") else ""
            hint = f"; write the token {lexeme} as {quote(lexeme)}" if lexeme in tokens else hint
            raise scanner.unexpected("a token, `all`, `none` or `eps`", hint)
        hint = "; put spaces between tokens" if set(token) <= set(tokens) else ""
        return atom(known_token(scanner, token, tokens, hint))

    grammar = Grammar(frozenset("&|."), operand, juxtaposed=True)
    marks = set(COMMENT_MARKS) - set(tokens)  # a token may stand wherever a comment may begin
    return Expression(read_to_end(Scanner(text, tokens, marks=marks), grammar), tokens)
