"""Training a transformer on labelled words, and hardening it into a UHAT."""

import random
from collections.abc import Callable
from dataclasses import dataclass, field, fields, replace
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from uhatlib._support.argument_checks import one_of, whole_number
from uhatlib.errors import UhatError
from uhatlib.learn.examples import MAX_LENGTH, UNLABELLED, Examples, Target
from uhatlib.learn.exporting import bulk_scores
from uhatlib.learn.network import one_thread
from uhatlib.learn.relaxed import KEY_LENGTHS, Relaxed, harden
from uhatlib.learn.training import with_progress
from uhatlib.uhat import UHAT
from uhatlib.words import WordLike

_RATE, _BATCH, _MOST_NOISE, _SOFT_SHARE = 0.01, 16, 2, 0.7
_LARGEST = {"layers": 8, "heads": 16, "relus": 256, "length": MAX_LENGTH, "words": 1_000_000}


@dataclass(frozen=True, kw_only=True)
class Options:
    """The keyword arguments of `train`, `fit` and `train_until_proved`, with their defaults.

    Raises UhatError for a value of the wrong kind, and BudgetExceeded for one that is too large.

    >>> learn.Options(layers=1).heads
    4
    """

    #: "bit": the key is one bit, and there is no query. "dot": the score is query · key, each of
    #: three bits. "softmax": real queries and keys, which seldom survive hardening.
    attention: str = "bit"
    layers: int = 3
    heads: int = 4  #: in each layer; all have the mask j<i and rightmost ties
    relus: int = 8  #: in each layer
    length: int = 12  #: of the words that a model or a predicate is asked about
    words: int = 1_000  #: how many; each of their prefixes is labelled too
    steps: int = 600  #: of gradient descent, on 16 words each
    alphabet: WordLike | None = None  #: needed for a predicate
    progress: bool | None = None  #: by default a bar shows, unless the book is being built

    def __post_init__(self) -> None:
        one_of(self.attention, tuple(KEY_LENGTHS), "`attention`")
        whole_number(self.steps, "`steps`")
        for name, largest in _LARGEST.items():
            whole_number(getattr(self, name), f"`{name}`", least=1, limit=largest)


@dataclass(frozen=True)
class Fit:
    """What training gave. Accuracies are shares of the distinct labelled words and prefixes."""

    model: UHAT  #: exact, and read at the last position
    accuracy_before: float  #: of the network with soft attention
    accuracy_after: float  #: of `model`
    losses: tuple[float, ...] = field(repr=False)  #: at each step
    network: nn.Module = field(repr=False)  #: the soft one: from token indices to scores


def train(target: Target, seed: int = 0, **options: Any) -> UHAT:
    """Return an exact UHAT, trained from random weights on labelled words.

    The target is a model, a predicate, or labelled words as a dict or as pairs. A predicate gets a
    string if every token is one character, and else a tuple. Training sees labels alone, so the
    result may be wrong on other words: ask `verify`. A seed fixes the words and the first weights,
    but another processor may round differently and end elsewhere.

    `Options` lists the keyword arguments. Raises UhatError for any other, or for a predicate with
    no `alphabet`. Real training needs far more steps than these:

    >>> target = ltl.parse("Y a", alphabet="ab", at="last")
    >>> model = learn.train(target, layers=1, words=8, steps=2, progress=False)
    >>> model.alphabet, model.at
    (('a', 'b'), 'last')
    """
    return fit(target, seed, **options).model


def fit(target: Target, seed: int = 0, **options: Any) -> Fit:
    """Train as `train` does, and return a `Fit`: the model, its losses and its accuracy.

    The accuracy is measured before and after hardening. The arguments and errors are those of
    `train`.

    >>> result = learn.fit({"ab": True, "ba": False}, layers=1, steps=2, progress=False)
    >>> len(result.losses)
    2
    """
    return Trainer(target, seed, options).fit()


class Trainer:
    """A network with its examples, which can be trained further."""

    def __init__(self, target: Target, seed: int, options: dict[str, Any]) -> None:
        known = [option.name for option in fields(Options)]
        for name in options.keys() - known:
            raise UhatError(f"there is no option `{name}`; the options are {', '.join(known)}")
        self.options, self.rng = Options(**options), random.Random(whole_number(seed, "the seed"))
        self.examples = Examples(target, self.options.alphabet)
        self.examples.draw(self.options.words, self.options.length, self.rng)
        self._network: Relaxed | None = None
        self._far_sighted = False
        self._wider: dict[str, Any] = {
            name: 2 * getattr(self.options, name) for name in {"heads", "relus"} - options.keys()
        }

    def start_afresh(self) -> None:
        """A network that gets stuck may be too narrow, or see only a few tokens back."""
        self._network, self._far_sighted = None, True
        self.options = replace(self.options, **self._wider)

    def fit(self) -> Fit:
        """Train, or train on."""
        options, examples = self.options, self.examples
        codes, labels = map(torch.from_numpy, examples.arrays(examples.words))
        # The caller's generator is put back afterwards.
        with torch.random.fork_rng(devices=[]), one_thread(), torch.enable_grad():
            torch.default_generator.manual_seed(self.rng.getrandbits(62))
            shape = (options.attention, options.layers, options.heads, options.relus)
            network = self._network or Relaxed(len(examples.alphabet), *shape, self._far_sighted)
            self._network = network
            losses = self._descend(network, codes, labels)
            model = harden(network, examples.alphabet)
            hardened = bulk_scores(model, sample=codes[-_BATCH:])
            before, after = (_accuracy(m, codes, labels) for m in (network, hardened))
        return Fit(model, before, after, tuple(losses), network)

    def _descend(self, network: Relaxed, codes: Tensor, labels: Tensor) -> list[float]:
        steps, weights, losses = self.options.steps, list(network.parameters()), []
        optimiser = torch.optim.Adam(weights, betas=(0.9, 0.98), fused=True)
        lengths = labels.shape[1] - (labels.flip(1) != UNLABELLED).int().argmax(1)
        latest = torch.ones(len(codes))  # each word's last loss: words that go wrong come up more
        for step in with_progress(range(steps), "training", self.options.progress):
            # Noise rises over the first half; later the gates are steps, and the rate falls.
            done = step / steps
            optimiser.param_groups[0]["lr"] = _RATE * min(1, 5 * (1 - done) + 0.05)
            rows = torch.multinomial(latest + latest.mean() / 2, _BATCH, replacement=True)
            batch = (rows, slice(int(lengths[rows].max())))
            scores = network(codes[batch], _MOST_NOISE * min(1, 2 * done), done > _SOFT_SHARE)
            known, wanted = labels[batch] != UNLABELLED, labels[batch].to(scores.dtype)
            each = functional.binary_cross_entropy_with_logits(scores, wanted, reduction="none")
            by_word = (each * known).sum(1)
            latest[rows], loss = by_word.detach() + 1e-6, by_word.sum() / known.sum()
            optimiser.zero_grad()
            loss.backward()  # type: ignore[no-untyped-call, unused-ignore]
            nn.utils.clip_grad_norm_(weights, 1.0, foreach=True)
            optimiser.step()
            losses.append(loss.item())
        return losses


@torch.no_grad()
def _accuracy(network: Callable[[Tensor], Tensor], codes: Tensor, labels: Tensor) -> float:
    at_once = max(1, 20_000 // codes.shape[1] ** 2)
    verdicts = torch.cat([network(batch) > 0 for batch in torch.split(codes, at_once)])
    right: dict[tuple[int, ...], bool] = {}
    for word, wanted, given in zip(codes.tolist(), labels.tolist(), verdicts.tolist(), strict=True):
        for k, label in enumerate(wanted):
            if label != UNLABELLED:
                right[tuple(word[: k + 1])] = label == given[k]
    return sum(right.values()) / len(right)
