"""The three decoders of the assignment on Part V. A student's dict fills in the open parts."""

from collections.abc import Mapping
from typing import Any

from uhatbook.exercises.feedback import Wrong
from uhatbook.exercises.kinds import at_most
from uhatlib.affine import Affine, Vector, as_number
from uhatlib.decoder import Decoder
from uhatlib.decoder.layers import affine_of
from uhatlib.errors import UhatError, brief

_MOST_PENALTIES, _MOST_EMBEDDED, _MOST_RELUS, _MOST_SUMS = 4, 3, 12, 4


def averaging(answer: object) -> Decoder:
    """One uniform head, whose mean of each coordinate `x` is `mean_x`; then the penalties."""
    embedding, penalties, allowance = _parts(
        answer, embedding=Mapping, penalties=list, allowance=object
    )
    at_most(_MOST_PENALTIES, len(penalties), "penalties")
    model = Decoder(embedding, start="^" if "^" in embedding else None)
    means = {f"mean_{name}": {name: 1} for name in model.names}
    for written in (allowance, *penalties):
        _check_reads(written, list(means))
    relus = {f"penalty {k}": penalty for k, penalty in enumerate(penalties, start=1)}
    model = model.head("all", fetch=means, tie="average").relu(**relus).sum(allowance=allowance)
    return model.accept_if({"allowance": 1} | dict.fromkeys(relus, -1))


def sums_by_token(answer: Any) -> dict[str, Vector]:
    """For an answer that `averaging` takes: the allowance and the penalties of each token alone."""
    names = Decoder(answer["embedding"]).names
    means = [f"mean_{name}" for name in names]
    sums = affine_of([answer["allowance"], *answer["penalties"]], means, "a sum")
    return {
        token: sums([as_number(vector.get(name, 0), "the embedding") for name in names])
        for token, vector in answer["embedding"].items()
    }


def target_and_verdict(answer: object) -> tuple[Affine, Affine]:
    """The two sums of `dividing`, as functions of i, and of i and j."""
    target, accept = _parts(answer, target=object, accept=object)
    _check_reads(target, ["i"])
    _check_reads(accept, ["i", "j"])
    return affine_of([target], ["i"], "the target"), affine_of([accept], ["i", "j"], "`accept`")


def dividing(answer: Any) -> Decoder:
    """One head, which fetches the number `j` of the position nearest to the target."""
    target_and_verdict(answer)
    return (
        Decoder({"^": {}, "a": {}}, positions=True, start="^")
        .sum(t=answer["target"])
        .head("divide", query=["2*t", -1], key=["i", "i2"], fetch={"j": "i"})
        .accept_if(answer["accept"])
    )


def writing(answer: object) -> Decoder:
    """Chapter 20's two heads, which fetch each coordinate `x` of the next digit as `next_x`."""
    embedding, relus, sums, logits = _parts(
        answer, embedding=Mapping, relu=Mapping, sum=Mapping, logits=Mapping
    )
    own = Decoder(embedding).names
    at_most(_MOST_EMBEDDED, len(own), "coordinates in the embedding")
    at_most(_MOST_RELUS, len(relus), "ReLUs")
    at_most(_MOST_SUMS, len(sums), "sums")
    fetched = {f"next_{name}": {name: 1} for name in own}
    if not all(isinstance(name, str) for name in (*relus, *sums)):
        raise Wrong("The name of each ReLU and of each sum should be a string.")
    # The proof needs a student's sums to be blind to the positions.
    readable = [*own, *fetched, *relus, *sums]
    for written in (*relus.values(), *sums.values(), *logits.values()):
        _check_reads(written, readable)
    marked = {token: {**vector, "is =": int(token == "=")} for token, vector in embedding.items()}
    return (
        Decoder(marked, positions=True)
        .head("find", query=1, key={"is =": 1}, fetch={"= at": "i"})
        .head("read", query=[{"i": 2, "= at": -2, "1": 2}, -1], key=["i", "i2"], fetch=fetched)
        .relu(**relus)
        .sum(**sums)
        .write(logits, stop=["Y", "N"])
    )


def _parts(answer: object, **kinds: type) -> list[Any]:
    if not isinstance(answer, Mapping) or set(answer) != set(kinds):
        raise Wrong(
            f"The answer should be a dict with the keys {list(kinds)}, not {brief(answer)}."
        )
    for key, kind in kinds.items():
        if not isinstance(answer[key], (list, tuple) if kind is list else kind):
            wanted = "list" if kind is list else "dict"
            raise Wrong(f"`{key}` should be a {wanted}, not {brief(answer[key])}.")
    return [answer[key] for key in kinds]


def _check_reads(written: Any, names: list[str]) -> None:
    """The library's own advice, to pass positions=True, is none that a student can follow here."""
    try:
        affine_of([written], names, "one sum")
    except UhatError as error:
        cause = str(error).partition("which is no coordinate")[0].removesuffix(", ")
        raise Wrong(
            f"The answer cannot be used: {cause}. It may read {', '.join(names)}."
        ) from None
