"""The book's trained UHATs. Reading them needs no torch.

The files are what this wrote, under torch 2.13 on a CPU. Another processor may end elsewhere.

    history = learn.train_until_proved(gallery.ab_plus().model, seed=0, length=4)
    for k, each in enumerate(history.rounds, start=1):
        uhatlib.save(each.model, f"round{k}.json")
"""

from functools import lru_cache
from importlib import resources
from typing import cast

from uhatlib.files import from_json
from uhatlib.uhat import UHAT

_ROUNDS = 4


@lru_cache(maxsize=1)
def stored_rounds() -> tuple[UHAT, ...]:
    """Return the book's trained UHATs: the model after each round of training on (ab)⁺.

    Only weights are stored, and no verdict: ask `verify` which of them are right.

    >>> rounds = gallery.stored_rounds()
    >>> len(rounds), rounds[-1].accepts("abab")
    (4, True)
    """
    folder = resources.files("uhatlib.files") / "data"
    paths = (folder / f"round{k}.json" for k in range(1, _ROUNDS + 1))
    return tuple(cast(UHAT, from_json(path.read_bytes(), path.name)) for path in paths)
