"""A decoder: an embedding, layers, and a read-out that accepts or scores the next token."""

from __future__ import annotations

import copy
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

from uhatlib._support.argument_checks import one_of, set_fields, whole_number
from uhatlib.affine import Affine, Number, Vector, as_number
from uhatlib.decoder.cache import CachedHead
from uhatlib.decoder.layers import FeedForward, Head, Look, Sum, affine_of
from uhatlib.errors import BudgetExceeded, UhatError, brief
from uhatlib.masks import TIES
from uhatlib.model import BeyondRegular
from uhatlib.trace import Row, Trace, as_table
from uhatlib.words import Alphabet, Word, WordLike, as_alphabet, as_word, word_over

T = TypeVar("T")

DEFAULT_LIMIT, MAX_TOKENS, MAX_TRACED = 10_000, 100_000, 1_000


@dataclass(frozen=True)
class Size:
    """A decoder's size."""

    heads: int
    width: int  #: named coordinates
    weights: int  #: non-zero numbers in the embedding, the layers and the read-out


@dataclass(frozen=True, repr=False)
class Run:
    """A decoder's trace. Its tuples have an entry for each of `tokens`, a start token included.

    `run[name]` is short for `run.values[name]`, and raises UhatError for an unknown name.
    """

    tokens: Word
    positions: range  #: of the tokens: from 1, or from 0 with a start token
    values: dict[str, Vector]  #: for each coordinate
    heads: dict[str, tuple[Look, ...]]  #: for each head, by its name
    acceptance: Vector  #: the sum of `accept_if`; empty without one
    logits: dict[str, Vector]  #: for each token that may be written, its score as the next

    def __getitem__(self, name: str) -> Vector:
        one_of(name, tuple(self.values), "the coordinate")
        return self.values[name]

    def __repr__(self) -> str:
        if len(self.tokens) * len(self.values) > 3000:
            return f"<run of {len(self.values):,} coordinates on {len(self.tokens):,} tokens>"
        return as_table(Trace(self.tokens, tuple(Row(*row) for row in self.values.items()), "last"))


@dataclass(frozen=True, init=False, repr=False, eq=False)
class Decoder(BeyondRegular):
    """A causal transformer, with the mask j ≤ i and exact weights, built from named coordinates.

    `embedding` gives each token its non-zero coordinates. `positions=True` adds the coordinates `i`
    and `i2`: the position, from 1, and its square. `start` names a token of the embedding that is
    put at position 0, before every word, and is not in the `alphabet`.

    `head`, `sum`, `relu`, `accept_if` and `write` each return a new model. They take *sums* of
    earlier coordinates: text such as "2*x - y + 1/2", a number, or a dict of weights in which "1"
    names the constant. All raise UhatError for a malformed sum, an unknown name, or a name in use.

    >>> model = decoder.Decoder({"a": {"x": 1}, "b": {"x": -1}})
    >>> model = model.head("all", fetch={"mean": "x"}, tie="average").accept_if("mean")
    >>> model.accepts("aba"), model.accepts("abab")
    (True, False)
    """

    alphabet: Alphabet
    names: tuple[str, ...]  #: the coordinates, in the order in which they are computed
    positions: bool
    start: str | None
    _embedded: dict[str, Vector]
    _layers: tuple[Head | FeedForward, ...] = ()
    _acceptance: Affine | None = None
    _logits: Affine | None = None
    _written: Alphabet = ()
    _stop: Alphabet = ()
    _after: str | None = None

    def __init__(
        self,
        embedding: Mapping[str, Mapping[str, Number]],
        *,
        positions: bool = False,
        start: str | None = None,
    ) -> None:
        tokens = as_alphabet(list(_as_dict(embedding, "the embedding")))
        given = [_as_dict(v, f"the embedding of {a!r}", empty=True) for a, v in embedding.items()]
        own = list(dict.fromkeys(name for vector in given for name in vector))
        if start is not None:
            one_of(start, tokens, "the start token, which needs an embedding,")
        if not own and not positions:
            raise UhatError("the embedding names no coordinate")
        embedded = {
            token: tuple(as_number(v.get(name, 0), f"the embedding of {token!r}") for name in own)
            for token, v in zip(tokens, given, strict=True)
        }
        alphabet = as_alphabet([token for token in tokens if token != start])
        set_fields(self, alphabet=alphabet, start=start, _embedded=embedded)
        names = _extended(("i", "i2") if positions else (), own)
        set_fields(self, names=names, positions=bool(positions))

    def head(
        self,
        name: str,
        *,
        query: Sum | Sequence[Sum] = (),
        key: Sum | Sequence[Sum] = (),
        fetch: Mapping[str, Sum],
        tie: str = "rightmost",
    ) -> Decoder:
        """Return the model with one more head, whose score is the dot product of query and key.

        Each is a sum or a list of sums; without them all scores tie. `fetch` maps new coordinates
        to sums, which are read at the attended position. `tie` is "rightmost", "leftmost", or
        "average" for the mean over all the best positions. Raises UhatError for any other, or if
        the query and the key differ in length.

        >>> model = decoder.Decoder({"a": {"x": 1}, "b": {}}, positions=True)
        >>> model.head("last a", query=1, key="x", fetch={"at": "i"}).trace("abbab")["at"]
        (1, 1, 1, 4, 4)
        """
        one_of(tie, (*TIES, "average"), "the tie")
        if not isinstance(name, str) or name in [head.name for head in self._heads()]:
            raise UhatError(f"a head needs a string of its own as its name, not {brief(name)}")
        queries, keys = _listed(query), _listed(key)
        if len(queries) != len(keys):
            raise UhatError(
                f"{name!r} has {len(queries)} sums as query but {len(keys)} as key. A score "
                "needs both a query and a key, of one length; a constant query is query=1"
            )
        fetch = _as_dict(fetch, "`fetch`")
        head = Head(
            name,
            affine_of(queries or [0], self.names, f"the query of {name!r}"),
            affine_of(keys or [0], self.names, f"the key of {name!r}"),
            affine_of(fetch.values(), self.names, f"a value of {name!r}"),
            tie,
        )
        return self._with(names=_extended(self.names, list(fetch)), _layers=(*self._layers, head))

    def sum(self, /, **sums: Sum) -> Decoder:
        """Return the model with a new coordinate for each sum. Each may read those before it.

        Raises UhatError for a malformed sum, an unknown name, or a name in use.

        >>> decoder.Decoder({"a": {}}, positions=True).sum(t="2*i - 1").trace("aaa")["t"]
        (1, 3, 5)
        """
        return self._feed_forward(sums, relu=False)

    def relu(self, /, **sums: Sum) -> Decoder:
        """Return the model with a new coordinate max(0, sum) for each sum.

        Raises UhatError as `sum` does.

        >>> decoder.Decoder({"a": {}}, positions=True).relu(t="i - 2").trace("aaa")["t"]
        (0, 0, 1)
        """
        return self._feed_forward(sums, relu=True)

    def accept_if(self, positive: Sum) -> Decoder:
        """Return the model that accepts when this sum is positive at the last position.

        Raises UhatError for a malformed sum or an unknown name.

        >>> decoder.Decoder({"a": {}}, positions=True).accept_if("i - 2").accepts("aaa")
        True
        """
        return self._with(_acceptance=affine_of([positive], self.names, "`accept_if`"))

    def write(
        self, logits: Mapping[str, Sum], *, stop: WordLike, after: str | None = None
    ) -> Decoder:
        """Return the model that writes the token whose sum is highest; of equals, the first listed.

        Generation ends with a token of `stop`, and the first of those means yes to `accepts`. With
        `after`, a prompt that lacks this token is refused. Raises UhatError if a token is not in
        the alphabet, or a stop token is never written.

        >>> model = decoder.Decoder({"a": {}, ".": {}}, positions=True)
        >>> model.write({"a": 3, ".": "i"}, stop=".").generate("a")
        <word 'aaa.'>
        """
        written = as_alphabet(list(_as_dict(logits, "the logits")))
        for token in written if after is None else (*written, after):
            one_of(token, self.alphabet, "a token of `write`, which needs an embedding,")
        stop = as_alphabet([stop] if isinstance(stop, str) and stop in written else stop)
        for token in stop:
            one_of(token, written, "a stop token")
        scores = affine_of(logits.values(), self.names, "a logit")
        return self._with(_logits=scores, _written=written, _stop=stop, _after=after)

    def accepts(self, word: WordLike) -> bool:
        """Return whether the model accepts the word. It never accepts the empty word.

        Without `accept_if`, it generates, and accepts by writing its first stop token. Raises
        UhatError for an unknown token or if there is no read-out, and BudgetExceeded as `generate`.

        >>> decoder.copy().accepts("ab#ab"), decoder.parity().accepts("11=")
        (True, False)
        """
        if not (self._acceptance or self._logits):
            raise UhatError("the model has no read-out: end it with .accept_if(...) or .write(...)")
        if not (tokens := as_word(word, self.alphabet, MAX_TOKENS)):
            return False
        if self._acceptance is None:
            return self.generate(tokens)[-1] == self._stop[0]
        return _read(self._acceptance, self._prefill(tokens)[0])[0] > 0

    def generate(self, prompt: WordLike, limit: int = DEFAULT_LIMIT) -> Word:
        """Return the tokens that the model writes after the prompt, up to and with a stop token.

        It is greedy, and keeps a KV cache. Raises BudgetExceeded if `limit` tokens hold no stop
        token, or if the prompt or the limit passes 100,000. Raises UhatError for an empty prompt,
        an unknown token, or a model without `write`.

        >>> decoder.parity().generate("1101=")
        <word 'OEEOY'>
        """
        return word_over(self.alphabet, self.stream(prompt, limit))

    def stream(self, prompt: WordLike, limit: int = DEFAULT_LIMIT) -> Iterator[str]:
        """Return an iterator over the tokens of `generate`, for a model that may never stop.

        Raises what `generate` raises, but at the limit only when the iterator gets there.

        >>> next(decoder.parity().stream("1101="))
        'O'
        """
        if self._logits is None:
            raise UhatError("the model scores no next token: end it with .write(...)")
        limit = whole_number(limit, "`limit`", least=1, limit=MAX_TOKENS)
        tokens = as_word(prompt, self.alphabet, MAX_TOKENS)
        if self._after is not None and self._after not in tokens:
            raise UhatError(f"the model writes after a {self._after!r}, and the prompt has none")
        if not tokens and self.start is None:
            raise UhatError("the prompt is empty, and the model has no start token")
        return self._writing(tokens, self._logits, limit)

    def trace(self, word: WordLike) -> Run:
        """Return a `Run` with every coordinate, score and attended position, by the definition.

        To see a generation, trace the prompt followed by what was written. Raises UhatError for an
        unknown token, and BudgetExceeded for over 1,000 tokens.

        >>> run = decoder.parity().trace("10=OO")
        >>> run["bit"][2], run.heads["read"][2].attended, run.heads["read"][2].scores
        (1, (1,), {1: 1, 2: 0, 3: -3})
        """
        numbered = self._numbered(as_word(word, self.alphabet, MAX_TRACED))
        first = int(self.start is None)
        vectors, heads = [self._embed(i, token) for i, token in numbered], {}
        for layer in self._layers:
            if isinstance(layer, Head):
                new, looks = layer.attend(vectors, first)
                heads[layer.name] = tuple(looks)
            else:
                new = [layer(vector) for vector in vectors]
            vectors = [old + more for old, more in zip(vectors, new, strict=True)]
        logits = [_read(self._logits, v) for v in vectors] if self._logits else []
        return Run(
            Word(token for _, token in numbered),
            range(first, first + len(vectors)),
            {name: tuple(v[k] for v in vectors) for k, name in enumerate(self.names)},
            heads,
            tuple(_read(self._acceptance, v)[0] for v in vectors) if self._acceptance else (),
            {token: tuple(row[k] for row in logits) for k, token in enumerate(self._written)},
        )

    def size(self) -> Size:
        """Return the numbers of heads, coordinates and non-zero weights.

        >>> decoder.majority().size()
        Size(heads=1, width=2, weights=4)
        """
        maps = [affine for affine in (self._acceptance, self._logits) if affine]
        maps += [affine for head in self._heads() for affine in (head.query, head.key, head.value)]
        maps += [layer.affine for layer in self._layers if isinstance(layer, FeedForward)]
        vectors = (*self._embedded.values(), *(m.bias for m in maps))
        weights = sum(x != 0 for vector in vectors for x in vector)
        weights += sum(len(row) for m in maps for row in m.rows)
        return Size(len(self._heads()), len(self.names), weights)

    def __repr__(self) -> str:
        return f"<decoder over {brief(list(self.alphabet))}: {self.size()}>"

    def _with(self, **fields: object) -> Decoder:
        model = copy.copy(self)
        set_fields(model, **fields)
        return model

    def _feed_forward(self, sums: Mapping[str, Sum], relu: bool) -> Decoder:
        names, layers = self.names, list(self._layers)
        for name, written in sums.items():
            layers.append(FeedForward(affine_of([written], names, f"the sum for {name!r}"), relu))
            names = _extended(names, [name])
        return self._with(names=names, _layers=tuple(layers))

    def _heads(self) -> list[Head]:
        return [layer for layer in self._layers if isinstance(layer, Head)]

    def _numbered(self, tokens: Word) -> list[tuple[int, str]]:
        return [*([] if self.start is None else [(0, self.start)]), *enumerate(tokens, 1)]

    def _embed(self, i: int, token: str) -> Vector:
        return ((i, i * i) if self.positions else ()) + self._embedded[token]

    def _prefill(self, tokens: Word) -> tuple[Vector, Callable[[int, str], Vector]]:
        """The last position's vector, and a function that goes on with one more token."""
        layers = [CachedHead(layer) if isinstance(layer, Head) else layer for layer in self._layers]

        def step(i: int, token: str) -> Vector:
            vector = self._embed(i, token)
            for layer in layers:
                vector += layer(vector)
            return vector

        for i, token in self._numbered(tokens):
            vector = step(i, token)
        return vector, step

    def _writing(self, prompt: Word, logits: Affine, limit: int) -> Iterator[str]:
        vector, step = self._prefill(prompt)
        for i in range(len(prompt) + 1, len(prompt) + 1 + limit):
            scores = _read(logits, vector)
            token = self._written[scores.index(max(scores))]
            yield token
            if token in self._stop:
                return
            vector = step(i, token)
        raise BudgetExceeded(
            f"the model reached the limit of {limit:,} written tokens without a stop token, and "
            "may never stop. Pass a larger `limit`, or read its first tokens with `stream`"
        )


def _read(read_out: Affine, vector: Vector) -> Vector:
    """A read-out sees the coordinates that there were when it was added."""
    return read_out(vector[: read_out.inputs])


def _listed(sums: Sum | Sequence[Sum]) -> list[Sum]:
    return list(sums) if isinstance(sums, Sequence) and not isinstance(sums, str) else [sums]


def _as_dict(given: Mapping[str, T], what: str, empty: bool = False) -> Mapping[str, T]:
    if not isinstance(given, Mapping) or not (given or empty):
        raise UhatError(f"{what} must be a {'' if empty else 'non-empty '}dict, not {brief(given)}")
    return given


def _extended(names: tuple[str, ...], new: Sequence[str]) -> tuple[str, ...]:
    for name in new:
        if not isinstance(name, str) or not name or name[0].isdigit():
            raise UhatError(f"a coordinate's name is text with no digit first, not {brief(name)}")
        if name in names:
            raise UhatError(f"there is already a coordinate {name!r}; none is ever overwritten")
    return (*names, *new)
