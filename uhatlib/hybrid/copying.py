"""Selective copying: the last number says how far back the answer stands."""

import re
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from uhatlib._support.argument_checks import set_fields, whole_number
from uhatlib.errors import UhatError
from uhatlib.hybrid.task import UNDEFINED, Batch, Task, Undefined, check_vocabulary
from uhatlib.words import Alphabet, Word, WordLike, as_alphabet


@dataclass(frozen=True, init=False)
class SelectiveCopying(Task):
    """The task of copying a token: if the last number is n, answer token n from the end.

    It is over "#1" to "#N", where N is `numbers`, and the `words`. Raises UhatError if a word looks
    like a number, and BudgetExceeded for over 5,000 tokens.

    In D_S all tokens are uniform but the last, which is uniform on #2 to #N. In D_T the first half
    (rounded down) is uniform, and the second half is uniform on the words.

    >>> task = hybrid.SelectiveCopying(3, "abc")
    >>> task.answer("#3 a b c"), task.answer("#3 a #2 b c")
    ('a', 'b')
    """

    numbers: int
    words: Alphabet
    alphabet: Alphabet = field(repr=False)  #: the numbers, then the words

    def __init__(self, numbers: int, words: WordLike) -> None:
        count, listed = whole_number(numbers, "`numbers`", least=1), as_alphabet(words)
        check_vocabulary(count + len(listed))
        if clash := next(filter(re.compile(r"#\d+").fullmatch, listed), None):
            raise UhatError(f"the word {clash!r} would be taken for a number")
        alphabet = (*(f"#{n}" for n in range(1, count + 1)), *listed)
        set_fields(self, numbers=count, words=listed, alphabet=alphabet)

    def _source(self, word: Word) -> int:
        last = next((token for token in reversed(word) if token not in self.words), None)
        if last is None:
            raise Undefined("the task is undefined here: the input holds no number")
        if int(last[1:]) > len(word):
            raise Undefined(f"the task is undefined here: {last} points before the input's start")
        return len(word) - int(last[1:])

    def _follower(self) -> Callable[[int], int]:
        recent: deque[int] = deque(maxlen=self.numbers)
        n = 0

        def read(code: int) -> int:
            nonlocal n
            recent.append(code)
            n = code + 1 if code < self.numbers else n
            return recent[-n] if 0 < n <= len(recent) else UNDEFINED

        return read

    def _draw_batch(self, rng: np.random.Generator, name: str, shape: tuple[int, int]) -> Batch:
        if name != "D_S":
            lowest = np.where(np.arange(shape[1]) < shape[1] // 2, 0, self.numbers)
            return rng.integers(lowest, len(self.alphabet), size=shape)
        if self.numbers < 2:
            raise UhatError("D_S ends in one of #2 to #N, so it needs at least two numbers")
        batch = rng.integers(len(self.alphabet), size=shape)
        batch[:, -1] = rng.integers(1, self.numbers, size=shape[0])
        return batch
