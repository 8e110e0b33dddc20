"""Testing a function that we cannot see inside. This can refute it, and can never prove it."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace

from uhatlib._support.argument_checks import whole_number
from uhatlib._support.progress_line import Watcher, metered
from uhatlib.budget import Budget, Meter
from uhatlib.dfa.automaton import dfa_from_table
from uhatlib.errors import BudgetExceeded, UhatError, brief
from uhatlib.model import BeyondRegular, Model, check_model
from uhatlib.translate.dispatch import as_dfa
from uhatlib.verify.boundary import BoundaryProbes
from uhatlib.verify.probes import Probe, Probes
from uhatlib.words import Alphabet, Word, WordLike, as_alphabet, same_alphabet, word_over

_QUERY_STEPS = 20_000  # about one pass through a small network
_DFA_STEPS, _DFA_STATES = 3_000_000, 100_000
_SHORT = 32  # a word of up to this length is cut at every position, and a longer one at a few


def refute(
    accepts: Callable[[Word], object],
    model: Model | Callable[[Word], object],
    *,
    alphabet: WordLike | None = None,
    queries: int = 4_000,
    longest: int = 4_096,
    budget: Budget | None = None,
    progress: Watcher = None,
) -> Word | None:
    """Return a word on which a function and a model differ, or None if none was found.

    **None is no proof**: the function may be wrong on any word that was not tried.

    `accepts` is given a `Word`, a non-empty tuple of at most `longest` of the model's tokens. It
    returns True or False, or 1 or 0, perhaps as a numpy or torch scalar. It is called at most
    `queries` times, on the same words in every run: short words, words that cover the transitions
    of the model's DFA unless that is too large, and long words that repeat a few tokens. The word
    found is shrunk while queries and budget last, and need not be a shortest one.

    In place of the model, give any function of a word, and its `alphabet`. Then the long words are
    aimed at the boundary, where one token changes the verdict. To find those, that function is
    called several times for each query, and costs a step for each token.

    Raises UhatError if `accepts` returns anything else, such as a logit, or changes its answer; or
    if it raises an error on a word longer than any before, as a model does past its context.
    Raises BudgetExceeded if the budget ends before a word is found. A query counts as 20,000 steps
    and one for each token, and is never interrupted.

    >>> def forgetful(word):
    ...     return "b" in word[-1000:]
    >>> verify.refute(forgetful, ltl.parse("b | F b", alphabet="ab"))
    <word of 1,001 tokens: baaaaaaaaaaaaaaaaaaaaaaaaaaaaa ...>
    >>> def majority(word):
    ...     return word.count("a") > word.count("b")
    >>> word = verify.refute(lambda w: w.count("a") / len(w) > 0.501, majority, alphabet="ab")
    >>> word.count("a") - word.count("b")
    1
    """
    if not callable(accepts):
        hint = "; verify.counterexample compares two models" if isinstance(accepts, Model) else ""
        if isinstance(accepts, BeyondRegular):
            hint = "; pass the decoder's method, model.accepts"
        raise UhatError(f"`accepts` must be a function of a word, not {brief(accepts)}{hint}")
    tokens = _alphabet_of(model, alphabet)
    queries = whole_number(queries, "the number of queries", least=1)
    longest = whole_number(longest, "the longest word's length", least=1, limit=1_000_000)
    with metered(Budget() if budget is None else budget, progress) as meter:
        probes: Probes | BoundaryProbes
        if isinstance(model, Model):
            quickest, probes = _prepare(model, meter)
            tester = _Tester(accepts, quickest.accepts, quickest.alphabet, queries, meter)
        else:
            tester = _Tester(accepts, model, tokens, queries, meter)
            probes = BoundaryProbes(tester.holds, len(tokens))
        for length, probe in probes.in_turns(longest):
            meter.rule_out(length)
            if tester.fails(_joined(probe)):
                with suppress(BudgetExceeded):  # a long witness is better than none
                    _cut_pieces(_shorten_runs(probe, tester.fails), tester.fails)
                    tester.confirm()
                return tester.spell(tester.witness)
            if tester.asked == queries:
                break
    return None


def _alphabet_of(model: Model | Callable[[Word], object], given: WordLike | None) -> Alphabet:
    if callable(model) and not isinstance(model, Model):
        if given is None:
            raise UhatError('a function as the specification needs its tokens: pass alphabet="ab"')
        return as_alphabet(given)
    check_model(model)
    if given is not None:
        same_alphabet(as_alphabet(given), model.alphabet)
    return model.alphabet


def _prepare(model: Model, meter: Meter) -> tuple[Model, Probes]:
    """The quickest form of the model, and its words. Its DFA gets only a share of the budget."""
    whole, doing = meter.budget, "building the specification's DFA"
    steps = min((whole.steps or 10**18) // 2 + 1, _DFA_STEPS)
    states = min(whole.states, _DFA_STATES)
    share = Meter(replace(whole, steps=steps, states=states, seconds=whole.seconds / 2))
    meter.spend(1, doing)
    try:
        model = as_dfa(model, share)
        probes = Probes(model, share)
        meter.hold(model.num_states, 0, doing)
    except BudgetExceeded:
        probes = Probes(dfa_from_table(model.alphabet, [[0] * len(model.alphabet)], [False]), meter)
    meter.spend(min(share.spent, steps), doing)
    return model, probes


class _Tester:
    """Puts words to the function, each once, and keeps the last on which it was wrong."""

    def __init__(
        self,
        accepts: Callable[[Word], object],
        specification: Callable[[Word], object],
        alphabet: Alphabet,
        queries: int,
        meter: Meter,
    ) -> None:
        self._accepts, self._specification, self._alphabet = accepts, specification, alphabet
        self._queries, self._meter = queries, meter
        self._tried, self._size = {""}, 0
        self.asked, self.witness, self._longest_answered = 0, "", 0

    def spell(self, text: str) -> Word:
        alphabet = self._alphabet
        return word_over(alphabet, (alphabet[ord(letter)] for letter in text))

    def holds(self, text: str) -> bool:
        """The specification's verdict alone, which is no query."""
        self._meter.spend(len(text), self._doing())
        self._meter.check(self._doing())
        return self._expected(self.spell(text))

    def _expected(self, word: Word) -> bool:
        return _truth(self._specification(word), word, "the specification")

    def fails(self, text: str) -> bool:
        self._meter.check(self._doing())
        if text in self._tried or self.asked == self._queries:
            return False
        self._tried.add(text)
        self._size += 100 + len(text)
        self._meter.hold(0, self._size, self._doing())
        if is_wrong := self._is_wrong(text):
            self.witness = text
        return is_wrong

    def confirm(self) -> None:
        if self.asked < self._queries and not self._is_wrong(self.witness):
            raise UhatError(
                f"`accepts` gave two answers for {brief(self.spell(self.witness))}. If it runs a "
                "torch model, turn dropout off with .eval()"
            )

    def _doing(self) -> str:
        if self.witness:
            return f"shrinking a word of {len(self.witness):,} tokens"
        return f"trying word {self.asked + 1:,} of {self._queries:,}"

    def _is_wrong(self, text: str) -> bool:
        self._meter.spend(_QUERY_STEPS + len(text), self._doing())
        word = self.spell(text)
        self.asked += 1
        try:
            answer = self._accepts(word)
        except Exception as error:
            if 0 < self._longest_answered < len(word):
                raise UhatError(
                    f"`accepts` raised {type(error).__name__} ({error}) on {brief(word)}, which "
                    f"has {len(word):,} tokens. It has answered on up to "
                    f"{self._longest_answered:,}. If the model's context is limited, set `longest` "
                    "to the most tokens that it can take"
                ) from error
            error.add_note(f"refute gave it {brief(word)}, a tuple of at most `longest` tokens.")
            raise
        self._longest_answered = max(self._longest_answered, len(word))
        return _truth(answer, word, "`accepts`") != self._expected(word)


def _truth(answer: object, word: Word, who: str) -> bool:
    value = answer
    with suppress(AttributeError, ValueError, RuntimeError):  # no array, or one of several values
        value = answer.item()  # type: ignore[attr-defined]
    if isinstance(value, int) and value in (0, 1):
        return bool(value)
    hint = "Compare a logit with 0, or a probability with 0.5."
    if value is None:
        hint = "Is a `return` missing?"
    elif not isinstance(value, (int, float)):
        hint = "Give one verdict for the whole word."
    raise UhatError(
        f"{who} must return True or False, but gave {brief(answer)} for {brief(word)}. {hint}"
    )


def _joined(probe: Probe) -> str:
    return "".join(part for part, _ in probe)


def _shorten_runs(probe: Probe, fails: Callable[[str], bool]) -> str:
    """Drop whole periods from each part, by bisection: a dozen queries for thousands of tokens."""
    for place, (part, period) in enumerate(probe):
        can_go, too_many = 0, len(part) // period + 1
        count = too_many - 1  # often the whole part is needless
        while count > can_go:
            shorter = probe.copy()
            shorter[place] = part[: len(part) - count * period], period
            if fails(_joined(shorter)):
                probe, can_go = shorter, count
            else:
                too_many = count
            count = (can_go + too_many) // 2
    return _joined(probe)


def _cut_pieces(word: str, fails: Callable[[str], bool]) -> None:
    """Cut out ever smaller pieces. A short word ends with no token that it could lose."""

    def cuts(size: int) -> Iterator[str]:
        last = len(word) - size
        starts = range(last + 1) if len(word) <= _SHORT else (last * k // 3 for k in range(4))
        return (word[:start] + word[start + size :] for start in starts)

    while True:
        length = len(word)
        sizes = {length >> k for k in range(1, length.bit_length())} | {1, 2, 3}
        for size in sorted(sizes, reverse=True):
            while size < len(word) and (shorter := next(filter(fails, cuts(size)), None)):
                word = shorter
        if len(word) == length or len(word) > _SHORT:
            return
