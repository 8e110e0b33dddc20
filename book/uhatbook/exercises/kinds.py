"""The kinds of answer, and the judging that exercises share.

A judge takes the answer, already parsed. It returns what was established, or raises `Wrong`.
"""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any, TypeVar

import numpy as np

from uhatbook.exercises import arithmetic, lists
from uhatbook.exercises.feedback import Blank, Feedback, Wrong
from uhatbook.exercises.hints import hint
from uhatbook.exercises.spelling import spell
from uhatlib import brasp, ltl, starfree, verify
from uhatlib.budget import SOME_SECONDS
from uhatlib.errors import BudgetExceeded, UhatError, brief, spell_count
from uhatlib.model import MAX_TRACE_LENGTH, Model
from uhatlib.words import Word, WordLike, as_alphabet, as_word, typed_word

T = TypeVar("T")
Judge = Callable[[T], str]

_LONGEST_SHOWN = 400  # tokens
_COUNTED = {"tree": "nodes", "temporal": "temporal subformulas", "attention": "attention lines"}
_QUOTED = re.compile('(?:"""|["\'`‘“])(.*?)(?:"""|["\'`’”])', re.DOTALL)
_SPACED = re.compile(r"[-−]?\d+(?:\s+[-−]?\d+)+")  # 4 -2 0 1 is four numbers, and no subtraction
_OVER_BUDGET = "The check ran out of budget, so this is neither right nor wrong. Try a smaller one."


@dataclass(frozen=True)
class Exercise:
    kind: str  # every kind but "value" can be typed as text
    read: Callable[[Any], Any]
    judge: Judge[Any]

    def check(self, answer: object) -> Feedback:
        if answer is None or answer is ... or (isinstance(answer, str) and not answer.strip()):
            return self.blank("")
        answered = ""
        try:
            given = self.read(answer)
            answered = spell(self.kind, given)
            return Feedback("correct", self.judge(given), answered=answered)
        except Blank as stub:
            return self.blank(str(stub))
        except Wrong as wrong:
            return Feedback("wrong", str(wrong), wrong.trace, answered)
        except BudgetExceeded:
            return Feedback("undecided", _OVER_BUDGET, answered=answered)
        except UhatError as error:
            return Feedback("wrong", f"The answer cannot be used: {error}", answered=answered)

    def blank(self, stub: str) -> Feedback:
        """What to say of no answer. `stub` is the text of the NotImplementedError, if any."""
        return Feedback("blank", "No answer yet.")


def _reader(kind: type[T], wanted: str, parse: Callable[[str], T] | None) -> Callable[[Any], T]:
    def read(answer: object) -> T:
        if parse and isinstance(answer, str):
            try:
                return parse(answer)
            except UhatError:
                # Quotes may belong to a token, as in '#', so they go only if they make no sense.
                if quoted := _QUOTED.fullmatch(answer.strip()):
                    return parse(quoted[1])
                raise
        if not isinstance(answer, kind) or isinstance(answer, bool) != (kind is bool):
            raise Wrong(f"The answer should be {wanted}, not {brief(answer)}.")
        return answer

    return read


def formula(alphabet: WordLike, at: str, judge: Judge[ltl.Formula]) -> Exercise:
    """Text or a Formula. Either way, it is read at `at`."""
    read = _reader(ltl.Formula, "a formula", lambda text: ltl.parse(text, alphabet))
    return Exercise("formula", lambda answer: read(answer).read_at(at), judge)


def expression(alphabet: WordLike, judge: Judge[starfree.Expression]) -> Exercise:
    wanted = "a star-free expression"
    read = _reader(starfree.Expression, wanted, lambda text: starfree.parse(text, alphabet))
    return Exercise("expression", read, judge)


def program(alphabet: WordLike, at: str, judge: Judge[brasp.Program]) -> Exercise:
    """Text or a Program. Either way, it is read at `at`."""
    read = _reader(brasp.Program, "a B-RASP program", lambda text: brasp.parse(text, alphabet))
    return Exercise("program", lambda answer: replace(read(answer), at=at), judge)


def word(alphabet: WordLike, judge: Judge[Word], *, judges_empty: bool = False) -> Exercise:
    """Text or a sequence. The empty word is refused, unless the judge has more to say of it."""
    tokens = as_alphabet(alphabet)

    def read(answer: Any) -> Word:
        parse = typed_word if isinstance(answer, str) else as_word
        if not (given := parse(answer, tokens, MAX_TRACE_LENGTH)) and not judges_empty:
            raise Wrong("The empty word is no answer. Give at least one token.")
        return given

    return Exercise("word", read, judge)


def words(alphabet: WordLike, judge: Judge[list[Word]]) -> Exercise:
    """A collection of words, or text with commas or line breaks between them."""
    tokens = as_alphabet(alphabet)
    quotes = "".join(quote for quote in lists.QUOTES if quote not in "".join(tokens))

    def read(answer: object) -> list[Word]:
        if isinstance(answer, str):
            answer = [item.strip(quotes) for item in lists.items(answer)]
        if not isinstance(answer, (tuple, list, set, frozenset)):
            raise Wrong(f"The answer should be a list of words, not {brief(answer)}.")
        given = [
            (typed_word if isinstance(item, str) else as_word)(item, tokens, MAX_TRACE_LENGTH)
            for item in answer
        ]
        return given if isinstance(answer, (tuple, list)) else sorted(given)

    return Exercise("words", read, judge)


def value(kind: type[T], wanted: str, judge: Judge[T]) -> Exercise:
    """Any other Python value, such as a UHAT or a tiling problem."""
    return Exercise("value", _reader(kind, wanted, None), judge)


def _read_number(answer: Any, wanted: str) -> Any:
    """Python's or numpy's, or arithmetic as text."""
    if isinstance(answer, str):
        return arithmetic.evaluate(answer.strip().strip("\"'‘’“”"))
    is_number = isinstance(answer, Real) and not isinstance(answer, bool)
    if not is_number or not abs(answer) < math.inf:
        raise Wrong(f"The answer should be {wanted}, not {brief(answer)}.")
    return answer


def _read_integer(answer: object) -> int:
    given = _read_number(answer, "a whole number")
    if given != int(given):
        raise Wrong(f"The answer should be a whole number, not {brief(answer)}.")
    return int(given)


def number(judge: Judge[float]) -> Exercise:
    def read(answer: object) -> float:
        if abs(given := _read_number(answer, "a number")) > 1e300:
            raise Wrong("That number is far too large.")
        return float(given)

    return Exercise("number", read, judge)


def integer(judge: Judge[int]) -> Exercise:
    return Exercise("number", _read_integer, judge)


def integers(count: int | None, wanted: str, judge: Judge[list[int]]) -> Exercise:
    """So many, as a tuple, a list, an array or text. With no `count`, any number, or a set."""

    def read(answer: object) -> list[int]:
        parts: Any = answer.tolist() if isinstance(answer, np.ndarray) else answer
        if isinstance(answer, str):
            is_spaced = _SPACED.fullmatch(answer.strip())
            typed = answer.split() if is_spaced else lists.items(answer.strip(lists.QUOTES + " "))
            parts = [_read_number(item, wanted) for item in typed]
        elif count is None and isinstance(answer, (set, frozenset)):
            parts = sorted(answer, key=repr)
        if (
            not isinstance(parts, (tuple, list))
            or count not in (None, len(parts))
            or not all(isinstance(x, Real) and x % 1 == 0 for x in parts)
        ):
            raise Wrong(f"The answer should be {wanted}, not {brief(answer)}.")
        return list(map(int, parts))

    return Exercise("numbers", read, judge)


def function(judge: Judge[Callable[..., Any]]) -> Exercise:
    """A Python function, which the judge tries through `call`."""
    return value(Callable, "a function", judge)  # type: ignore[arg-type]


def call(answer: Callable[..., T], *args: object, given: str) -> T:
    """Call a reader's function, `unless_blank`. `given` says on what, should it raise."""
    try:
        return unless_blank(answer, *args)
    except Exception as error:
        raise Wrong(f"On {given} it raises {type(error).__name__}: {error}") from None


def unless_blank(answer: Callable[..., T], *args: object) -> T:
    """Call a function. One that returns `...` or raises NotImplementedError is no answer yet."""
    try:
        result = answer(*args)
    except NotImplementedError as error:
        raise Blank(str(error)) from None
    if result is ...:
        raise Blank
    return result


def at_most(limit: int, count: int, what: str, advice: str = "") -> None:
    """Refuse an answer that has too many of something."""
    if count > limit:
        message = f"It has {spell_count(count)} {what}, and the limit is {limit}. {advice}"
        raise Wrong(message.strip())


def only_p(answer: ltl.Formula) -> None:
    if others := sorted(answer.operators() - {"P", "H"}):
        raise Wrong(f"The formula uses {' and '.join(others)}; only P and H are allowed.")


def only_looks_back(answer: brasp.Program, tie: str) -> None:
    for line in answer.lines:
        if isinstance(line, brasp.Attention) and (line.mask, line.tie) != ("j<i", tie):
            raise Wrong(f"The line for {line.name} must have the mask j<i and {tie} ties.")


def check_alphabet(answer: Model, alphabet: WordLike) -> None:
    if set(answer.alphabet) != set(alphabet):
        raise Wrong(f"The alphabet should be {list(alphabet)}, not {brief(list(answer.alphabet))}.")


def same_language(answer: Model, target: Model) -> str:
    """Prove that the answer has the target's language, or show a shortest word where it has not."""
    check_alphabet(answer, target.alphabet)
    witness = verify.counterexample(answer, target, outputs=(), budget=SOME_SECONDS, progress=False)
    if witness is None:
        return "Proved for words of every length."
    does, should = ("accepts", "reject") if answer.accepts(witness) else ("rejects", "accept")
    is_short = len(witness) <= _LONGEST_SHOWN
    shown = repr(str(witness)) if is_short else f"a word of {len(witness):,} tokens"
    message = f"It {does} {shown}, which it should {should}."
    if advice := hint(answer, target, witness):
        message += f" Hint: {advice}"
    raise Wrong(message, answer.trace(witness) if is_short else None)


def same_and_small(
    answer: ltl.Formula | brasp.Program, target: Model, advice: str, **limits: int
) -> str:
    """As `same_language`. Then the measures of `answer.size()` must keep to their limits."""
    proved = same_language(answer, target)
    for measure, limit in limits.items():
        count = getattr(answer.size(), measure)
        at_most(limit, count, _COUNTED[measure], f"The language is right, though. {advice}")
    return proved
