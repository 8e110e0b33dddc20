"""What all tasks share. A batch is an array of indices into the alphabet, a row an input."""

from collections.abc import Callable, Sequence
from typing import ClassVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from uhatlib._support.argument_checks import as_tuple, one_of, whole_number
from uhatlib.errors import BudgetExceeded, UhatError, brief
from uhatlib.words import MAX_LENGTH, Alphabet, Word, WordLike, as_alphabet, as_word

Batch = NDArray[np.intp]

UNDEFINED = -1  #: in an array of answers, stands where the task has none
MAX_VOCABULARY = 5_000


class Undefined(UhatError):
    """The task gives this input no answer."""


class Task:
    """A function from some sequences of tokens to one token, such as `SelectiveCopying`.

    A *batch* holds many inputs of one length: it is an array of indices into the task's `alphabet`,
    with a row for each input.

    For a task of your own, write a subclass with an `alphabet`, `solve` and `generate`:

    >>> class First(hybrid.Task):
    ...     alphabet, distributions = ("a", "b"), ("mostly a",)
    ...     def solve(self, tokens):
    ...         return tokens[0]
    ...     def generate(self, rng, distribution, length):
    ...         return rng.choice(self.alphabet, length, p=[0.9, 0.1])
    >>> First().answer("b a a"), First().sample("mixed", length=8, count=5).shape
    ('b', (5, 8))
    """

    alphabet: Alphabet  #: a tuple of tokens, from which both inputs and answers come
    #: the names that `generate` takes; "mixed" is the even mixture of the first two
    distributions: ClassVar[tuple[str, ...]] = ("D_S", "D_T")

    def solve(self, tokens: tuple[str, ...]) -> str | None:
        """Return the answer to a non-empty tuple of tokens, or None if it has none.

        A subclass writes this. Callers use `answer`, which checks the input and the result.

        >>> hybrid.SelectiveCopying(2, "ab").solve(("#2", "a", "b"))
        'a'
        """
        if not self._overrides("_source"):
            raise UhatError(f"the task {type(self).__name__} needs a method `solve`")
        try:
            return tokens[self._source(Word(tokens))]
        except Undefined:
            return None

    def generate(self, rng: np.random.Generator, distribution: str, length: int) -> Sequence[str]:
        """Return the tokens of one input from one of `distributions`, drawn with `rng` alone.

        A subclass writes this. Callers use `sample`, which checks the arguments and the result.

        >>> import numpy as np
        >>> hybrid.SelectiveCopying(2, "ab").generate(np.random.default_rng(0), "D_S", 4)[-1]
        '#2'
        """
        return self.tokens(self._draw_batch(rng, distribution, (1, length))[0])

    def answer(self, tokens: WordLike) -> str:
        """Return the token that answers an input, by the definition.

        Where there is none, raises `Undefined` and says why. Raises UhatError for an unknown token.

        >>> hybrid.SelectiveCopying(3, "abc").answer("#3 a b c")
        'a'
        """
        word = as_word(tokens, self.alphabet)
        if self._overrides("_source") and not self._overrides("solve"):
            return word[self._source(word)]
        if not word or (code := self._solved(tuple(word))) == UNDEFINED:
            raise Undefined("the task is undefined here")
        return self.alphabet[code]

    def source(self, tokens: WordLike) -> int:
        """Return the position, from 0, at which the answer stands. It raises as `answer` does.

        Only `SelectiveCopying` and `AssociativeRecall` say where; other tasks raise UhatError.

        >>> hybrid.SelectiveCopying(3, "abc").source("#3 a b c")
        1
        """
        return self._source(as_word(tokens, self.alphabet))

    def answers(self, batch: ArrayLike) -> Batch:
        """Return a batch's answers, as an array of indices of the same shape.

        Each entry answers the prefix that ends there, or is `UNDEFINED`, which is −1. Raises
        UhatError if `batch` is not a batch of this task.

        >>> task = hybrid.SelectiveCopying(2, "ab")  # its alphabet is #1 #2 a b
        >>> task.answers([[2, 1, 3]]).tolist()
        [[-1, 2, 1]]
        """
        codes = self._as_batch(batch)
        rows = [list(map(self._reader(), row)) for row in codes.tolist()]
        return np.array(rows, np.intp).reshape(codes.shape)

    def sample(self, distribution: str, length: int, count: int = 1, *, seed: int = 0) -> Batch:
        """Return a batch of `count` random inputs of this length. The seed fixes them.

        The distribution is "uniform", one of `distributions`, or "mixed", the even mixture of the
        first two of those. By default they are "D_S" (hard for a small state) and "D_T" (hard for a
        window). Some inputs may have no answer: see `answers`. Raises UhatError for another
        distribution, and BudgetExceeded for over 20,000,000 tokens in all.

        >>> hybrid.SelectiveCopying(3, "abc").sample("D_S", length=8, count=5).shape
        (5, 8)
        """
        check_task(self)
        one_of(distribution, ("uniform", *self.distributions, "mixed"), "the distribution")
        shape = whole_number(count, "the count", 1), whole_number(length, "the length", 1)
        if shape[0] * shape[1] > MAX_LENGTH:
            raise BudgetExceeded(f"a sample is limited to {MAX_LENGTH:,} tokens in all")
        rng = np.random.default_rng(whole_number(seed, "the seed"))
        if distribution in self.distributions:
            batch = self._draw(rng, distribution, shape)
        elif distribution == "uniform":
            batch = rng.integers(len(self.alphabet), size=shape)
        else:
            coin = rng.integers(2, size=(count, 1))
            parts = [self._draw(rng, name, shape) for name in self.distributions[:2]]
            batch = np.where(coin, parts[0], parts[-1])
        return batch.astype(np.intp)

    def tokens(self, row: ArrayLike) -> Word:
        """Return one row of a batch as a word. Raises UhatError for an index out of range.

        >>> hybrid.SelectiveCopying(2, "ab").tokens([2, 1, 3])
        <word 'a #2 b'>
        """
        return Word(self.alphabet[code] for code in self._as_batch([row])[0].tolist())

    def _accuracy(self, batch: ArrayLike, predict: Callable[[Batch], Batch]) -> float:
        """How often `predict` gives a row's last answer, among the rows that have one."""
        codes = self._as_batch(batch)
        expected = self._last_answers(codes)
        if not (defined := expected != UNDEFINED).any():
            raise UhatError("no input of the batch has an answer")
        return float((predict(codes[defined]) == expected[defined]).mean())

    def _as_batch(self, batch: object) -> Batch:
        wanted = "a batch is a 2-D array of integers, with a row for each input"
        try:
            codes = np.asarray(batch)
        except ValueError:
            raise UhatError(f"{wanted}, and rows of one length") from None
        if codes.ndim != 2 or not codes.size or codes.dtype.kind not in "iu":
            raise UhatError(f"{wanted}, not an array of shape {codes.shape} and type {codes.dtype}")
        if codes.min() < 0 or codes.max() >= len(self.alphabet):
            raise UhatError(f"a batch holds indices from 0 to {len(self.alphabet) - 1}")
        return codes.astype(np.intp, copy=False)

    def _overrides(self, method: str) -> bool:
        return getattr(type(self), method) is not getattr(Task, method)

    def _code(self, token: object, method: str) -> int:
        if not isinstance(token, str) or token not in self.alphabet:
            raise UhatError(f"`{method}` gave {brief(token)}, which is not in the task's alphabet")
        return self.alphabet.index(token)

    def _solved(self, tokens: tuple[str, ...]) -> int:
        return UNDEFINED if (token := self.solve(tokens)) is None else self._code(token, "solve")

    def _last_answers(self, codes: Batch) -> Batch:
        if not self._overrides("solve"):
            return self.answers(codes)[:, -1]
        rows = (tuple(self.alphabet[code] for code in row) for row in codes.tolist())
        return np.array(list(map(self._solved, rows)), np.intp)

    def _reader(self) -> Callable[[int], int]:
        """A function that takes an input token by token, and gives each prefix's answer."""
        return Task._follower(self) if self._overrides("solve") else self._follower()

    def _draw(self, rng: np.random.Generator, distribution: str, shape: tuple[int, int]) -> Batch:
        if not self._overrides("generate"):
            return self._draw_batch(rng, distribution, shape)
        batch = np.empty(shape, np.intp)
        for row in batch:
            tokens = as_tuple(self.generate(rng, distribution, shape[1]), "what `generate` gives")
            if len(tokens) != shape[1]:
                raise UhatError(f"`generate` gave {len(tokens)} tokens, not {shape[1]}")
            row[:] = [self._code(token, "generate") for token in tokens]
        return batch

    # The paper's two tasks write these three in place of `solve` and `generate`. They know where
    # an answer stands, follow an input in memory that does not grow, and draw a batch at once.

    def _source(self, word: Word) -> int:
        raise UhatError(f"the task {type(self).__name__} does not say where its answer stands")

    def _follower(self) -> Callable[[int], int]:
        prefix: list[str] = []

        def read(code: int) -> int:
            prefix.append(self.alphabet[code])
            return self._solved(tuple(prefix))

        return read

    def _draw_batch(self, rng: np.random.Generator, name: str, shape: tuple[int, int]) -> Batch:
        raise UhatError(f"the task {type(self).__name__} needs a method `generate`")


def check_task(task: object) -> None:
    if not isinstance(task, Task):
        raise UhatError(f"expected a task, such as hybrid.SelectiveCopying, not {brief(task)}")
    for name in ("alphabet", "distributions"):
        value = getattr(task, name, None)
        if not isinstance(value, (tuple, list)) or not value:
            raise UhatError(f"a task's `{name}` must be a tuple of strings, not {brief(value)}")
    as_alphabet(task.alphabet)


def check_vocabulary(size: int) -> None:
    if size > MAX_VOCABULARY:
        raise BudgetExceeded(f"a task's vocabulary is limited to {MAX_VOCABULARY:,} tokens")
