"""Reading a program from text, one operation a line, though a line may wrap."""

import re
from collections.abc import Container, Iterable, Mapping, Set
from typing import NamedTuple

from uhatlib._support.argument_checks import as_tuple
from uhatlib.boolean.lexing import COMMENT_MARKS, lexemes, tidied
from uhatlib.boolean.nodes import FALSE, TRUE, Node, atom
from uhatlib.boolean.parsing import Grammar, Scanner, read_expression, unquote
from uhatlib.boolean.position import stated_by
from uhatlib.brasp import dialect
from uhatlib.brasp.lines import Attention, Line, PositionWise, atom_fault, name_fault
from uhatlib.brasp.predicates import NAME, Predicate, token_vector
from uhatlib.errors import suggestion
from uhatlib.masks import TIES
from uhatlib.words import Alphabet

_BINARY = frozenset({"&", "|", "->", "<->"})
_CONSTANTS = {"0": FALSE, "false": FALSE, "1": TRUE, "true": TRUE}
_TURNED_ROUND = {"<": ">", ">": "<", "<=": ">=", ">=": "<="}
OUTPUTS = re.compile(r"(?im)^[^\S\n]*[#/%]+[^\S\n]*outputs?[^\S\n]*[:=]([^#/%\n]*)")
_PROSE = re.compile(r"(?i)[^\w?\s,;.'\"\[\]]|\b(?:0|1|true|false|the|is|iff?|when|where|whether)\b")


def read(text: str, alphabet: Alphabet, earlier: Iterable[str] = ()) -> list[Line]:
    defined = {*map(token_vector, alphabet), *earlier}
    # A token appears only after Q_, so no mark or word needs to give way to one.
    tokens = {token for token in alphabet if not token.isascii()}
    lines: list[Line] = []
    declared: set[str] = set()
    statements = _statements(text, tokens)
    for statement in statements:
        scanner = Scanner(text, tokens, statement.start, statement.stop)
        if (token := _declared_by(statement.words)) is None:
            lines.append(_line(scanner, defined))
            scanner.expect("", wanted="an operator or the end of the line")
            defined.add(lines[-1].name)
        elif fault := atom_fault((token_vector(token), "i"), defined, None):
            raise scanner.error(fault, scanner.next)
        elif lines and (not declared or token in declared or statement is statements[-1]):
            cause = "a token's vector stands alone here: join it to the line above, or move it up"
            raise scanner.error(cause, scanner.next)
        else:
            declared.add(token)
    return lines


def declared_tokens(text: str) -> Alphabet:
    """The tokens of the bare lines `Q_a(i)`, with which the B-RASP simulator's programs open.

    Or those of the `alphabet` line of a text in the other `dialect`.
    """
    if alphabet := dialect.alphabet_of(text):
        return alphabet
    tokens = (_declared_by(statement.words) for statement in _statements(text, ()))
    return tuple(dict.fromkeys(filter(None, tokens)))


def stated_outputs(text: str, lines: list[str]) -> list[str]:
    """The names in comments like `# outputs: Y_a Y_b`. A slip is kept, for `Program` to refuse."""
    stated = []
    for comment in OUTPUTS.finditer(text):
        names = NAME.findall(listed := comment[1].replace("(i)", ""))
        is_prose = any(word not in lines for word in _PROSE.findall(listed))
        is_meant = any(n in lines for n in names) or all(suggestion(n, lines) for n in names)
        if is_meant and not is_prose and not stated_by([comment[0]]):  # as `# output: last` does
            stated += names
    return stated


def output_names(given: Iterable[str]) -> tuple[str, ...]:
    """Each name once, from a collection or from text such as "Y_a Y_b"."""
    names = tidied(given).replace(",", " ").split() if isinstance(given, str) else given
    names = sorted(names, key=str) if isinstance(names, (Set, Mapping)) else names
    return tuple(dict.fromkeys(map(str, as_tuple(names, "the outputs"))))


def is_program(text: str) -> bool:
    """Whether the text defines a vector, as no formula does. Comments and quotes do not count."""
    defines = (_defines(statement.words) for statement in _statements(tidied(text), ()))
    return bool(dialect.alphabet_of(tidied(text))) or any(defines)


class _Statement(NamedTuple):
    start: int
    stop: int
    words: list[str]


def _statements(text: str, tokens: Container[str]) -> list[_Statement]:
    """The lines that are not blank, each with those on to which it wraps."""
    statements: list[_Statement] = []
    for span in re.finditer(r"[^\n]+", text):
        words = [lexeme.text for lexeme in lexemes(text, *span.span(), tokens, COMMENT_MARKS)]
        if words and statements and _goes_on(statements[-1].words, words):
            statements[-1].words.extend(words)
            statements[-1] = statements[-1]._replace(stop=span.end())
        elif words:
            statements.append(_Statement(*span.span(), words))
    return statements


def _goes_on(before: list[str], words: list[str]) -> bool:
    may_end = before[-1] in (")", *_CONSTANTS)
    return not _defines(words) and not (may_end and NAME.match(words[0]))


def _defines(words: list[str]) -> bool:
    return ":=" in words[1:] or words[1:5] == ["(", "i", ")", "="]


def _declared_by(words: list[str]) -> str | None:
    is_bare = words[0].startswith("Q_") and words[1:] == ["(", "i", ")"]
    return _token(words[0]) if is_bare else None


def _token(vector: str) -> str:
    return unquote(vector[2:]) or vector[2:]


def first_name(text: str) -> str:
    return Scanner(text, ()).next.text


def _line(scanner: Scanner, defined: set[str]) -> Line:
    name = scanner.take()
    if fault := name_fault(name.text, defined):
        raise scanner.error(fault, name)
    for texts in (["("], ["i"], [")"], [":=", "="]):
        scanner.expect(*texts, wanted=f"a line that starts `{name.text}(i) :=`")
    if scanner.next.text not in TIES:
        return PositionWise(name.text, _predicate(scanner, defined, "a position-wise line"))
    tie = scanner.take().text
    scanner.expect("[")
    mask = _mask(scanner)
    scanner.expect(",", wanted="`,` and a score")
    score = _predicate(scanner, defined)
    scanner.expect("]")
    value = _predicate(scanner, defined)
    scanner.expect(":", wanted="`:` and a default")
    return Attention(name.text, tie, mask, score, value, _predicate(scanner, defined, "a default"))


def _mask(scanner: Scanner) -> str:
    wanted = "a mask: j<i, j<=i, j>i, j>=i or all"
    left = scanner.expect("i", "j", "all", "1", "true", wanted=wanted)
    if left not in ("i", "j"):
        return "all"
    comparison = scanner.expect(*_TURNED_ROUND, wanted=wanted)
    scanner.expect("i" if left == "j" else "j", wanted=wanted)
    return f"j{comparison if left == 'j' else _TURNED_ROUND[comparison]}i"


def _predicate(scanner: Scanner, defined: set[str], no_j: str | None = None) -> Predicate:
    def operand(scanner: Scanner) -> Node:
        name = scanner.next.text
        if name in _CONSTANTS:
            return _CONSTANTS[scanner.take().text]
        if name.startswith("Q_"):
            name = token_vector(_token(name))
        elif not NAME.fullmatch(name) or name in TIES:
            raise scanner.unexpected("a vector such as Q_a(i), or 0 or 1")
        lexeme = scanner.take()
        if scanner.next.text != "(" and name not in defined:
            hint = suggestion(name, [*TIES, "true", "false"])
            if scanner.next.text == "[":
                cause = f"expected `leftmost` or `rightmost`, but found `{lexeme.written[:40]}`"
                raise scanner.error(cause + hint, lexeme)
            if hint:
                raise scanner.error(f"`{lexeme.written}` is not defined{hint}", lexeme)
        scanner.expect("(", wanted=f"`(i)` or `(j)` after {lexeme.text}")
        label = (name, scanner.expect("i", "j"))
        scanner.expect(")")
        if fault := atom_fault(label, defined, no_j):
            raise scanner.error(fault, lexeme)
        return atom(label)

    return Predicate(read_expression(scanner, Grammar(_BINARY, operand)))
