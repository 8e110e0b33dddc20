"""Labelled words to train on. A target is only ever asked whether it accepts a word."""

import random
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np

from uhatlib.errors import BudgetExceeded, UhatError, brief
from uhatlib.model import Model
from uhatlib.words import Alphabet, Word, WordLike, as_alphabet, as_word, same_alphabet

Target = Model | Callable[[Any], object] | Mapping[Any, bool] | Iterable[tuple[Any, bool]]
Tokens = tuple[str, ...]

MAX_LENGTH = 256
UNLABELLED = -1


class Examples:
    """Words, with a label for each of their prefixes where one is known."""

    def __init__(self, target: Target, alphabet: WordLike | None) -> None:
        self.words: list[Tokens] = []
        self._labels: dict[Tokens, bool] = {}
        self._ask: Callable[[Tokens], object] | None = None
        if isinstance(target, Model):
            self.alphabet, self._ask = target.alphabet, target.accepts
            if alphabet is not None:
                same_alphabet(self.alphabet, as_alphabet(alphabet))
        elif callable(target):
            if alphabet is None:
                raise UhatError('a predicate needs its alphabet, as in alphabet="ab"')
            self.alphabet = as_alphabet(alphabet)
            spell = "".join if all(len(token) == 1 for token in self.alphabet) else Word
            self._ask = lambda word: target(spell(word))
        else:
            self._read(target, alphabet)

    def _read(self, labelled: object, alphabet: WordLike | None) -> None:
        if isinstance(labelled, (str, bytes)) or not isinstance(labelled, Iterable):
            wanted = "a model, a predicate or (word, label) pairs"
            raise UhatError(f"the target must be {wanted}, not {brief(labelled)}")
        pairs = list(labelled.items() if isinstance(labelled, Mapping) else labelled)
        for pair in pairs:
            if not isinstance(pair, (tuple, list)) or len(pair) != 2 or not _is_label(pair[1]):
                raise UhatError(f'a labelled word looks like ("ab", True), not {brief(pair)}')
        words = [word for word, _ in pairs]
        self.alphabet = _tokens_of(words) if alphabet is None else as_alphabet(alphabet)
        for written, label in pairs:
            word = as_word(written, self.alphabet, MAX_LENGTH)
            if label and not word:
                raise UhatError("the empty word is labelled True, but it is in no language")
            if word and self._labels.setdefault(word, bool(label)) != label:
                raise UhatError(f"the word {str(word)!r} is labelled both True and False")
        self.words = list(self._labels)
        if not self.words:
            raise UhatError("there are no labelled words to train on")

    def label(self, word: Tokens) -> int:
        if word not in self._labels and self._ask:
            self._labels[word] = bool(self._ask(word))
        return int(self._labels.get(word, UNLABELLED))

    def draw(self, count: int, length: int, rng: random.Random) -> None:
        """Add words of this length, unless the words were given.

        Hardly any random word is in (ab)⁺. So most words grow from a prefix met before, whose label
        and length are drawn uniformly: a rare label then spreads to longer words.
        """
        met: dict[tuple[int, int], list[Tokens]] = defaultdict(list)
        seen: set[Tokens] = set()

        def earlier() -> Tokens:
            return rng.choice(met[rng.choice(list(met))])

        for _ in range(count if self._ask else 0):
            start = self._edited(earlier(), earlier(), rng) if met and rng.random() < 0.8 else ()
            word = (*start, *rng.choices(self.alphabet, k=length))[:length]
            self.words.append(word)
            for prefix in (word[:k] for k in range(1, length + 1)):
                if prefix not in seen:
                    seen.add(prefix)
                    met[self.label(prefix), len(prefix)].append(prefix)

    def around(self, word: Tokens, count: int, rng: random.Random) -> list[Tokens]:
        """The word, and words that are one edit from it and go on a little."""
        near = [word] * (count // 4)
        while len(near) < count:
            edited = self._edited(word, rng.choice(self.words)[: rng.randint(1, 4)], rng)
            near.append((*edited, *rng.choices(self.alphabet, k=2))[:MAX_LENGTH])
        return near

    def _edited(self, word: Tokens, other: Tokens, rng: random.Random) -> Tokens:
        """The word as it is, or with an insertion: random tokens, a piece of it, or the other."""
        place, size = rng.randint(0, len(word)), rng.randint(1, 2)
        tokens = tuple(rng.choices(self.alphabet, k=size))
        piece = rng.choice([(), tokens, word[place : place + size], other])
        return (*word[:place], *piece, *word[place:])

    def arrays(self, words: list[Tokens]) -> tuple[Any, Any]:
        """Token indices and labels, a row a word. Short words are padded, with no label."""
        longest = max(map(len, words))
        if longest > MAX_LENGTH:
            raise BudgetExceeded(
                f"training takes words of up to {MAX_LENGTH} tokens, not {longest:,}"
            )
        index = {token: k for k, token in enumerate(self.alphabet)}
        codes = np.zeros((len(words), longest), np.int64)
        labels = np.full_like(codes, UNLABELLED)
        for row, word in enumerate(words):
            codes[row, : len(word)] = [index[token] for token in word]
            labels[row, : len(word)] = [self.label(word[: k + 1]) for k in range(len(word))]
        return codes, labels


def _is_label(label: object) -> bool:
    return isinstance(label, (int, np.integer, np.bool_)) and label in (0, 1)


def _tokens_of(words: list[Any]) -> Alphabet:
    """The tokens of some words. If any string has a space, all are split at spaces."""
    spaced = any(isinstance(word, str) and len(word.split()) > 1 for word in words)
    try:
        tokens = {t for w in words for t in (w.split() if spaced and isinstance(w, str) else w)}
    except TypeError:
        raise UhatError("a labelled word must be a string or a sequence of tokens") from None
    if not tokens:
        raise UhatError("there are no labelled words to train on")
    return as_alphabet(tokens)
