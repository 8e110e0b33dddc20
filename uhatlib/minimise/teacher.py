"""The language that a formula must have: it labels sample words, and refutes wrong formulas.

Formulas are compared on a few words, which is quick but proves nothing. So each guess goes to the
verifier, and a word on which it goes wrong joins the sample.
"""

import random
from collections import Counter
from collections.abc import Sequence

from uhatlib.boolean.nodes import Node
from uhatlib.budget import Meter
from uhatlib.dfa import DFA
from uhatlib.dfa.automaton import flags_of, table_of
from uhatlib.dfa.tables import shortest_path
from uhatlib.engine import signals
from uhatlib.ltl import Formula
from uhatlib.minimise.enumeration import Enumeration
from uhatlib.minimise.goals import Goal
from uhatlib.minimise.sample import DOING, Sample, where
from uhatlib.model import Model
from uhatlib.verify import searching

Tokens = tuple[str, ...]

_WALKING = "choosing sample words"
_WALK_LENGTHS = (2, 18)
_LONGEST_REMEMBERED = 100  # all the prefixes of a long word would fill the memory


class Teacher:
    def __init__(self, model: Model, walks: int, meter: Meter) -> None:
        self.model, self.meter = model, meter
        self._verdicts: dict[Tokens, bool] = {}
        self._walker, self._walks = _Walker(model, meter), walks
        self._refuting: list[Tokens] = []
        self._use(self._walker.words(walks))

    def _use(self, words: list[Tokens]) -> None:
        self.meter.spend(sum(map(len, words)) // 4, DOING)
        self.words, self.sample = words, Sample(words)
        self._enumerations: dict[tuple[str, int], Enumeration] = {}
        self._goals: dict[tuple[str, str], Goal] = {}

    def enumeration(self, operators: str, count: int = 0) -> Enumeration:
        """An enumeration for the present sample, with about so many formulas or more."""
        if (operators, count) not in self._enumerations:
            enumeration = Enumeration(self.sample, self.model.alphabet, operators, self.meter)
            # Among many tokens the next size is far larger than the last, and among one no larger.
            growth, levels = max(1, len(self.model.alphabet) // 2), enumeration.levels
            while len(levels) < 9 and len(levels[-1].vectors) * growth < count:
                enumeration.grow()
            self._enumerations[operators, count] = enumeration
        return self._enumerations[operators, count]

    def goal(self, operators: str, at: str) -> Goal:
        """Where a formula for the language holds and fails, as far as the language says.

        A past formula cannot tell a prefix from a whole word, so the language fixes its value at
        every position. So too for a future formula and suffixes. A mixed one is free inside a word.
        """
        if (operators, at) in self._goals:
            return self._goals[operators, at]
        verdicts: list[bool | None] = []
        one_way = (operators, at) in (("past", "last"), ("future", "first"))
        for word in self.words:
            self.meter.spend(len(word), DOING)
            for k in range(len(word)):
                part = word[: k + 1] if at == "last" else word[k:]
                verdicts.append(self._accepts(part) if one_way or part == word else None)
            verdicts.append(None)
        goal = where([v is True for v in verdicts]), where([v is False for v in verdicts])
        return self._goals.setdefault((operators, at), goal)

    def _accepts(self, word: Tokens) -> bool:
        if (verdict := self._verdicts.get(word)) is None:
            self.meter.spend((10 if isinstance(self.model, DFA) else 500) + len(word), DOING)
            verdict = self.model.accepts(word)
            if len(word) <= _LONGEST_REMEMBERED:
                self._verdicts[word] = verdict
        return verdict

    def proves(self, root: Node, at: str) -> bool:
        """Whether the formula has the language. If not, the sample gains a word that shows it."""

        def differ(one: Node, other: Node) -> Node:
            return signals.connect("!", [signals.connect("<->", [one, other])])

        alphabet = self.model.alphabet
        codes = searching.shortest([self.model, Formula(root, alphabet, at)], differ, self.meter)
        if codes is not None:
            word = tuple(alphabet[code] for code in codes)
            self._refuting.append(word)
            self._use([*self.words, word, *self._more_against(root, at)])
        return codes is None

    def _more_against(self, root: Node, at: str) -> list[Tokens]:
        """Words near the earlier counterexamples that refute this guess too. Each saves a round."""
        tries = [self._walker.changed(self._refuting) for _ in range(4 * self._walks)]
        tries = list(dict.fromkeys(tries))
        self.meter.spend(sum(map(len, tries)), DOING)
        vector, start, wrong = Sample(tries).vectors(root, self.meter)[root], 0, []
        for word in tries:
            position = start + (len(word) - 1 if at == "last" else 0)
            if bool(vector >> position & 1) != self._accepts(word):
                wrong.append(word)
            start += len(word) + 1
        self._refuting += wrong[: self._walks // 8]
        return wrong[: self._walks // 8]


class _Walker:
    """Sample words that tell much about a language. Their choice affects speed, never an answer.

    A random word is nearly always rejected early, or accepted early, and shows nothing after that.
    So a word is a walk through the DFA that prefers the states and the transitions least seen so
    far. A model that is no DFA is walked as if it had one state.
    """

    def __init__(self, model: Model, meter: Meter) -> None:
        self._alphabet, self._meter, self._rng = model.alphabet, meter, random.Random(0)
        one_state = [[0] * len(model.alphabet)]
        self._table = table_of(model, meter) if isinstance(model, DFA) else one_state
        self._accepting = flags_of(model) if isinstance(model, DFA) else [True]
        self._visits, self._used = Counter[int](), Counter[tuple[int, int]]()

    def words(self, count: int) -> list[Tokens]:
        """Of each three, one goes anywhere, one ends up accepted, and one just misses that."""
        words: list[Tokens] = []
        for k in range(count):
            words.append(self.changed(words[-1:]) if k % 3 == 2 else self._walk(k % 3 == 1))
        return words

    def changed(self, words: list[Tokens]) -> Tokens:
        """One of the words, with a token or two in place of a token or two, or of none."""
        rng = self._rng
        word = rng.choice(words)
        k, new = rng.randrange(len(word)), rng.choices(self._alphabet, k=rng.randint(1, 2))
        return (*word[:k], *new, *word[k + rng.randrange(3) :])

    def _walk(self, to_accept: bool) -> Tokens:
        state, word, length = 0, list[int](), self._rng.randint(*_WALK_LENGTHS)
        while len(word) < length:
            row = self._row(state)
            self._meter.spend(3 + 2 * len(row), _WALKING)
            weights = [
                (1e-9 if to_accept and self._is_trap(to) and not self._accepting[to] else 1)
                / ((1 + self._visits[to]) ** 2 * (1 + self._used[state, token]) ** 2)
                for token, to in enumerate(row)
            ]
            (token,) = self._rng.choices(range(len(row)), weights)
            if row[token] != state and self._is_trap(row[token]):
                length = min(length, len(word) + 4)
            self._used[state, token] += 1
            self._visits[state := row[token]] += 1
            word.append(token)
        if to_accept:
            word += shortest_path(state, self._row, self._accepting.__getitem__, self._meter) or []
        return tuple(self._alphabet[token] for token in word)

    def _row(self, state: int) -> Sequence[int]:
        self._meter.spend(1 + len(self._alphabet) // 4, _WALKING)
        return self._table[state]

    def _is_trap(self, state: int) -> bool:
        return all(to == state for to in self._table[state])
