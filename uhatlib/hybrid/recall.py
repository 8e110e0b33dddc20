"""Associative recall with decoding: bits spell a word, and the answer is what last followed it."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from uhatlib._support.argument_checks import set_fields, whole_number
from uhatlib.errors import UhatError
from uhatlib.hybrid.task import UNDEFINED, Batch, Task, Undefined, check_vocabulary
from uhatlib.words import Alphabet, Word, WordLike, as_word


@dataclass(frozen=True, init=False)
class AssociativeRecall(Task):
    """The task of recalling which token last followed a key.

    It is over 2^bits words "w0", "w1", ... and the tokens "0" and "1". The key is the word whose
    number the last `bits` bits spell, high bit first. The answer is the token after the key's last
    occurrence before the end, and may be a bit.

    D_S and D_T are uniform pairs, of a word from the lower half and one from the upper half, and
    the bits of a uniform key from the lower half: at the end in D_S, and at the start in D_T. If
    the pairs have an odd number of places to fill, the first pair loses its first word.

    Raises UhatError unless `bits` is a whole number from 1 to 12.

    >>> hybrid.AssociativeRecall(2).answer("w1 w3 w0 w2 0 1")
    'w3'
    """

    bits: int
    words: Alphabet = field(repr=False)
    alphabet: Alphabet = field(repr=False)  #: the words, then "0" and "1"

    def __init__(self, bits: int) -> None:
        count = whole_number(bits, "`bits`", least=1)
        check_vocabulary(2 ** min(count, 64) + 2)
        words = tuple(f"w{k}" for k in range(2**count))
        set_fields(self, bits=count, words=words, alphabet=(*words, "0", "1"))

    def key(self, tokens: WordLike) -> str:
        """Return the word that the input's last bits spell. Raises `Undefined` if they are too few.

        >>> hybrid.AssociativeRecall(2).key("w1 w3 1 0")
        'w2'
        """
        return self._key(as_word(tokens, self.alphabet))

    def _key(self, word: Word) -> str:
        bits = [token for token in word if token in ("0", "1")]
        if len(bits) < self.bits:
            raise Undefined(
                f"the task is undefined here: a query takes {self.bits} bits, "
                f"and the input has {len(bits)}"
            )
        return self.words[int("".join(bits[-self.bits :]), 2)]

    def _source(self, word: Word) -> int:
        key = self._key(word)
        places = [i for i, token in enumerate(word[:-1]) if token == key]
        if not places:
            raise Undefined(f"the task is undefined here: no token follows the key {key}")
        return places[-1] + 1

    def _follower(self) -> Callable[[int], int]:
        words = len(self.words)
        followed_by: dict[int, int] = {}
        previous, key, missing_bits = UNDEFINED, 0, self.bits

        def read(code: int) -> int:
            nonlocal previous, key, missing_bits
            followed_by[previous], previous = code, code
            if code >= words:
                key, missing_bits = (2 * key + code - words) % words, max(0, missing_bits - 1)
            return UNDEFINED if missing_bits else followed_by.get(key, UNDEFINED)

        return read

    def _draw_batch(self, rng: np.random.Generator, name: str, shape: tuple[int, int]) -> Batch:
        count, places, half = shape[0], shape[1] - self.bits, len(self.words) // 2
        if places < 2:
            raise UhatError(f"D_S and D_T need room for a query and a pair: {self.bits + 2} tokens")
        upper = np.arange(places)[::-1] % 2 == 0
        key = rng.integers(half, size=(count, 1))
        spelt = len(self.words) + (key >> np.arange(self.bits)[::-1] & 1)
        pairs = rng.integers(half, size=(count, places)) + half * upper
        return np.hstack([pairs, spelt] if name == "D_S" else [spelt, pairs])
