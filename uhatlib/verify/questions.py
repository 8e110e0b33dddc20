"""Four questions, each of which asks for a word on which the models' verdicts fit a pattern."""

from collections.abc import Iterable
from functools import partial, reduce
from typing import Any

import numpy as np

from uhatlib._support.progress_line import Watcher, metered
from uhatlib.boolean.logic import evaluate, substitute
from uhatlib.boolean.nodes import Node, atom, fold
from uhatlib.budget import Budget, Meter
from uhatlib.engine import signals, solving
from uhatlib.errors import UhatError, brief
from uhatlib.ltl.operators import expand_all
from uhatlib.ltl.valuations import OverPropositions, is_wide, token_of
from uhatlib.model import Model, check_model
from uhatlib.translate.dispatch import as_signals, compared_outputs
from uhatlib.verify import searching, symbolic
from uhatlib.words import Word, encode, same_alphabet, word_over

_ONE, _OTHER = atom(0), atom(1)


def shortest_word(
    model: Model, *, budget: Budget | None = None, progress: Watcher = None
) -> Word | None:
    """Return a shortest word that the model accepts, or None if it accepts none.

    None is a proof, for words of every length. Raises BudgetExceeded if the search is too large.

    >>> verify.shortest_word(ltl.parse("a & X b", alphabet="ab"))
    <word 'ab'>
    >>> print(verify.shortest_word(ltl.parse("G a & F b", alphabet="ab")))
    None
    """
    return _witness(_ONE, [model], budget, progress)


def shortest_rejected(
    model: Model, *, budget: Budget | None = None, progress: Watcher = None
) -> Word | None:
    """Return a shortest non-empty word that the model rejects, or None if it accepts them all.

    None is a proof, for words of every length. Raises BudgetExceeded if the search is too large.

    >>> verify.shortest_rejected(ltl.parse("G(b -> !F a)", alphabet="ab"))
    <word 'ba'>
    """
    return _witness(Node("!", _ONE), [model], budget, progress)


def only_in(
    one: Model, other: Model, *, budget: Budget | None = None, progress: Watcher = None
) -> Word | None:
    """Return a shortest word that `one` accepts and `other` rejects, or None if there is none.

    None is a proof that `other` accepts every word that `one` does. Raises UhatError if the
    alphabets differ, and BudgetExceeded if the search is too large.

    >>> soon, later = ltl.parse("X b", alphabet="ab"), ltl.parse("F b", alphabet="ab")
    >>> verify.only_in(soon, later), verify.only_in(later, soon)
    (None, <word 'aab'>)
    """
    return _witness(Node("&", _ONE, Node("!", _OTHER)), [one, other], budget, progress)


def counterexample(
    one: Model,
    other: Model,
    *,
    outputs: Iterable[str] | None = None,
    budget: Budget | None = None,
    progress: Watcher = None,
) -> Word | None:
    """Return a shortest word that exactly one of two models accepts, or None if there is none.

    If both are programs or UHATs and either names outputs, the word is instead one on which some
    output differs at some position. A program offers any of its lines, and a UHAT only its outputs.
    `outputs` chooses the names, and `outputs=()` compares the languages.

    None is a proof that they agree, on words of every length. Raises UhatError if the alphabets or
    the outputs' names differ, and BudgetExceeded if the search is too large.

    >>> soon, later = ltl.parse("X b", alphabet="ab"), ltl.parse("F b", alphabet="ab")
    >>> verify.counterexample(soon, later)
    <word 'aab'>
    >>> print(verify.counterexample(soon, translate.to_uhat(soon)))
    None
    """
    if not (names := compared_outputs(one, other, outputs)):
        return _witness(Node("!", Node("<->", _ONE, _OTHER)), [one, other], budget, progress)
    same_alphabet(tokens := one.alphabet, other.alphabet)
    with metered(Budget() if budget is None else budget, progress) as meter:
        xs, ys = (as_signals(model, tokens, meter, *names)[:-1] for model in (one, other))
        differ = reduce(partial(signals.apply, "|"), map(partial(signals.apply, "^"), xs, ys))
        codes = solving.shortest([signals.Verdict(differ, "any")], lambda x: x, len(tokens), meter)
    if codes is None:
        return None
    word = word_over(tokens, np.array(tokens, object)[codes])
    first_difference(one, other, names, word)
    return word


def first_difference(
    one: Any, other: Any, names: tuple[str, ...], word: Word
) -> tuple[int, str, int]:
    """Runs both models on a witness. Gives a position from 0, an output, and its bit in `one`."""
    x, y = (np.array(model._bits(encode(word, model.alphabet), names)).T for model in (one, other))
    for i, k in np.argwhere(x != y):
        return int(i), names[k], int(x[i, k])
    raise AssertionError(f"a bug in uhatlib: the models do not bear out the witness {word!r}")


def _witness(
    pattern: Node, models: list[Model], budget: Budget | None, progress: Watcher
) -> Word | None:
    for model in models:
        check_model(model)
    search = _over_propositions if any(map(is_wide, models)) else _over_tokens
    with metered(Budget() if budget is None else budget, progress) as meter:
        word = search(pattern, models, meter)
    if word and not evaluate(pattern, lambda k: models[k].accepts(word), True):
        raise AssertionError(f"a bug in uhatlib: the models do not bear out the witness {word!r}")
    return word


def _over_tokens(pattern: Node, models: list[Model], meter: Meter) -> Word | None:
    alphabet = models[0].alphabet
    same_alphabet(alphabet, models[-1].alphabet)

    def join(*bits: Node) -> Node:
        def step(node: Node, args: list[Node]) -> Node:
            return signals.connect(node.op, args) if args else bits[node.label]

        return fold(pattern, step)

    codes = searching.shortest(models, join, meter)
    return None if codes is None else word_over(alphabet, np.array(alphabet, object)[codes])


def _over_propositions(pattern: Node, models: list[Model], meter: Meter) -> Word | None:
    formulas = [model for model in models if isinstance(model, OverPropositions)]
    if len(formulas) < len(models):
        raise UhatError(f"{brief(formulas[0])} can be compared only with another from `from_ltlf`")
    if odd := sorted(set(formulas[0].propositions) ^ set(formulas[-1].propositions)):
        raise UhatError(
            f"the propositions differ: only one formula has {brief(odd[0])}; "
            "give `from_ltlf` the whole list for both"
        )
    graphs = {atom(k): formula.graph for k, formula in enumerate(formulas)}
    valuations = symbolic.shortest(expand_all(substitute(pattern, graphs)), meter)
    return None if valuations is None else Word(token_of(sorted(true)) for true in valuations)
