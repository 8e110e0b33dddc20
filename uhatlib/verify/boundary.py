"""The words that `refute` tries when its specification is a function, and so has no DFA.

A network that counts is right on most random words. It fails where one token changes the verdict:
on majority won by one vote, or on brackets that miss one partner. So we stretch short words into a
long accepted one and a long rejected one, and bisect between the two for such a pair.

As in `probes`, a word is a string with `chr(k)` for token number k.
"""

import itertools
import random
from collections.abc import Callable, Iterator

from uhatlib.verify.probes import Probe, every_word

_SEEDS, _ATTEMPTS = 1_000, 12


class BoundaryProbes:
    """Words for a specification that can only be asked whether it `holds`."""

    def __init__(self, holds: Callable[[str], bool], tokens: int) -> None:
        self._holds, self._tokens = holds, [chr(k) for k in range(tokens)]
        self._random = random.Random(0)

    def in_turns(self, longest: int) -> Iterator[tuple[int, Probe]]:
        """Each probe, after the length up to which every word has come before it."""
        near = self._near_the_boundary(longest)
        for short in every_word(self._tokens, longest):
            for word in (short, *itertools.islice(near, 3)):
                if 0 < len(word) <= longest:
                    yield len(short) - 1, [(word, 1)]

    def _near_the_boundary(self, longest: int) -> Iterator[str]:
        seeds: dict[bool, list[str]] = {True: [], False: []}
        for word in itertools.islice(every_word(self._tokens, min(longest, 12)), _SEEDS):
            seeds[self._holds(word)].append(word)
        lengths = [longest >> k for k in reversed(range(max(1, longest.bit_length() - 3)))]
        for length in itertools.cycle(lengths):
            accepted, rejected = (self._long(seeds[v], v, length) for v in (True, False))
            yield accepted
            yield self._edited(accepted)
            yield from self._bisected(accepted, rejected)
            yield rejected

    def _long(self, seeds: list[str], verdict: bool, length: int) -> str:
        """A word of at most this length, with this verdict unless every attempt fails."""
        stretch = self._random.choice([self._pumped, self._pumped, self._nested, self._drawn])
        for _ in range(_ATTEMPTS):
            word = stretch(seeds or self._tokens, length)[:length]
            if self._holds(word) == verdict:
                break
        return word

    def _pumped(self, seeds: list[str], length: int) -> str:
        """A short word, with up to three of its pieces repeated equally often."""
        seed = seeds[self._random.randrange(self._random.choice([min(4, len(seeds)), len(seeds)]))]
        cuts = sorted(self._random.choices(range(len(seed) + 1), k=self._random.choice([2, 4, 6])))
        pieces = [seed[start:end] for start, end in itertools.pairwise([0, *cuts, len(seed)])]
        times = 1 + max(0, length - len(seed)) // max(1, sum(map(len, pieces[1::2])))
        return "".join(piece * times if k % 2 else piece for k, piece in enumerate(pieces))

    def _nested(self, seeds: list[str], length: int) -> str:
        """Short words, put inside one another."""
        word = self._random.choice(seeds)
        while len(word) + len(seed := self._random.choice(seeds)) <= length:
            place = self._random.randint(0, len(word))
            word = word[:place] + seed + word[place:]
        return word

    def _drawn(self, seeds: list[str], length: int) -> str:
        """Random tokens, as frequent as in a short word. The length may be odd or even."""
        count = max(1, length - self._random.randint(0, 1))
        return "".join(self._random.choices(self._random.choice(seeds), k=count))

    def _edited(self, word: str) -> str:
        """The word with a token added, dropped or changed, or with its start moved to its end."""
        place, token = self._random.randrange(len(word)), self._random.choice(self._tokens)
        start, end = word[:place], word[place:]
        edits = [start + token + end, start + end[1:], start + token + end[1:], end + start]
        return self._random.choice(edits)

    def _bisected(self, accepted: str, rejected: str) -> list[str]:
        """Two words one token apart, on the way from the rejected word to the accepted one."""
        low, high = 0, max(len(accepted), len(rejected))
        while high - low > 1:
            middle = (low + high) // 2
            if self._holds(accepted[:middle] + rejected[middle:]):
                high = middle
            else:
                low = middle
        return [accepted[:cut] + rejected[cut:] for cut in (low, high)]
