"""Training in rounds, each on the counterexamples that the verifier found in the one before."""

from dataclasses import dataclass
from typing import Any

from uhatlib import verify
from uhatlib._support.argument_checks import whole_number
from uhatlib.budget import Budget, Meter
from uhatlib.errors import BudgetExceeded
from uhatlib.learn.examples import MAX_LENGTH
from uhatlib.learn.fitting import Trainer
from uhatlib.model import Model, check_model
from uhatlib.uhat import UHAT
from uhatlib.words import Word

_FOR_A_ROUND = Budget(steps=30_000_000)
_NEIGHBOURS, _MOST_ROUNDS_EACH = 100, 4
_STUCK_BELOW = 0.998  # accuracy


@dataclass(frozen=True)
class Round:
    """One round's model, and what the verifier said of it."""

    model: UHAT
    accuracy_before: float  #: hardening, on all the labelled words so far
    accuracy_after: float
    proved: bool
    counterexample: Word | None  #: a shortest one; None if proved, or if the budget ran out


@dataclass(frozen=True, repr=False)
class History:
    """The rounds of `train_until_proved`."""

    rounds: tuple[Round, ...]

    @property
    def model(self) -> UHAT:
        """The last round's model."""
        return self.rounds[-1].model

    @property
    def proved(self) -> bool:
        """Whether `model` has the target's language. That says nothing of the soft network."""
        return self.rounds[-1].proved

    def __repr__(self) -> str:
        word = self.rounds[-1].counterexample
        outcome = "is undecided within the budget" if word is None else f"is wrong on {str(word)!r}"
        outcome = "is proved correct for every length" if self.proved else outcome
        return f"<after round {len(self.rounds)}, the hardened model {outcome}>"


def train_until_proved(
    target: Model, seed: int = 0, *, rounds: int = 12, budget: Budget | None = None, **options: Any
) -> History:
    """Train, verify against the target, and train on. Return the `History` of the rounds.

    It stops at the first proof, or after so many `rounds`. `Options` lists the other keyword
    arguments. Raises UhatError unless the target is a model.

    A counterexample joins the examples, with some words that differ from it by an edit. A network
    starts afresh after four rounds, after two running in which it does not fit its examples, or if
    it is not verified within `budget`, by default 30,000,000 steps. The first round's model is that
    of `train`. Later networks have twice the default `heads` and `relus`, unless these are given.

    >>> target = ltl.parse("Y a", alphabet="ab", at="last")
    >>> tiny = dict(layers=1, heads=1, relus=1, words=8, steps=2, progress=False)
    >>> len(learn.train_until_proved(target, rounds=1, **tiny).rounds)
    1
    """
    check_model(target)
    whole_number(rounds, "`rounds`", least=1)
    budget = Meter(_FOR_A_ROUND if budget is None else budget).budget
    trainer, history = Trainer(target, seed, options), list[Round]()
    stuck = age = 0  # in rounds, of the present network
    while len(history) < rounds and not (history and history[-1].proved):
        fit = trainer.fit()
        try:
            word = verify.counterexample(
                fit.model, target, outputs=(), budget=budget, progress=False
            )
            proved = word is None
        except BudgetExceeded:
            word, proved = None, False
        history.append(Round(fit.model, fit.accuracy_before, fit.accuracy_after, proved, word))
        if word is not None and len(word) <= MAX_LENGTH:
            trainer.examples.words += trainer.examples.around(word, _NEIGHBOURS, trainer.rng)
        stuck = stuck + 1 if fit.accuracy_after < _STUCK_BELOW else 0
        age += 1
        if word is None or stuck == 2 or age == _MOST_ROUNDS_EACH:
            trainer.start_afresh()
            stuck = age = 0
    return History(tuple(history))
