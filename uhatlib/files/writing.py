"""Models as JSON values. The book's page on files describes the format."""

from typing import Any

from uhatlib import brasp, rnn, uhat
from uhatlib.affine import Affine, Number, Vector
from uhatlib.boolean.nodes import Node, to_table
from uhatlib.brasp.lines import Line, parts_of
from uhatlib.dfa import DFA
from uhatlib.dfa.automaton import table_of
from uhatlib.errors import UhatError, brief
from uhatlib.ltl import Formula
from uhatlib.model import Model
from uhatlib.starfree import Expression
from uhatlib.uhat.layers import Layer

Fields = dict[str, Any]


def to_fields(model: Model) -> Fields:
    rest: Fields
    match model:
        case Formula():
            kind, rest = "ltl", {"at": model.at, "nodes": _nodes(model._root)}
        case Expression():
            kind, rest = "starfree", {"nodes": _nodes(model._root)}
        case brasp.Program():
            kind, rest = "brasp", {"at": model.at, "lines": list(map(_line, model.lines))}
            rest |= {"outputs": model.outputs} if model.outputs else {}
        case uhat.UHAT():
            kind, rest = "uhat", _uhat(model)
            outputs = {name: _vector(vector) for name, vector in model.outputs.items()}
            rest |= {"outputs": outputs} if outputs else {}
        case DFA():
            kind, rest = "dfa", _dfa(model)
        case rnn.RNN():
            kind, rest = "rnn", _rnn(model)
        case _:
            raise UhatError(f"there is no file format for {brief(model)}")
    return {"kind": kind, "alphabet": model.alphabet, **rest}


def _nodes(root: Node) -> list[list[Any]]:
    return [[op, label] if op == "atom" else [op, *args] for op, label, args in to_table(root)]


def _line(line: Line) -> Fields:
    head = {"tie": line.tie, "mask": line.mask} if isinstance(line, brasp.Attention) else {}
    parts = {part: _nodes(root) for part, root in parts_of(line).items()}
    return {"name": line.name, **head, **parts}


def _dfa(model: DFA) -> Fields:
    return {"states": model.states, "table": table_of(model), "accepting": model.accepting}


def _uhat(model: uhat.UHAT) -> Fields:
    return {
        "at": model.at,
        "names": model.names,
        "embedding": list(map(_vector, model.embedding.values())),
        "layers": list(map(_layer, model.layers)),
        "accept": _vector(model.accept),
    }


def _rnn(model: rnn.RNN) -> Fields:
    return {
        "precision": model.precision,
        "names": model.names,
        "embedding": list(map(_vector, model.embedding.values())),
        "step": _affine(model.step),
        "start": _vector(model.start),
        "accept": _vector(model.accept),
    }


def _layer(layer: Layer) -> Fields:
    if isinstance(layer, uhat.ReLU):
        return {"relu": layer.coordinate}
    maps = {name: _affine(getattr(layer, name)) for name in "ABC"}
    return {"mask": layer.mask, "tie": layer.tie, "names": layer.names, **maps}


def _affine(affine: Affine) -> Fields:
    rows = [[[column, _number(weight)] for column, weight in row] for row in affine.rows]
    return {"inputs": affine.inputs, "rows": rows, "bias": _vector(affine.bias)}


def _vector(vector: Vector) -> list[int | str]:
    return list(map(_number, vector))


def _number(number: Number) -> int | str:
    """A JSON integer only where every reader keeps it exact."""
    if isinstance(number, int) and abs(number) < 2**53:
        return number
    # Python refuses to write very long integers in decimal, but not in hexadecimal.
    spell = hex if (number.numerator * number.denominator).bit_length() > 2000 else str
    return f"{spell(number.numerator)}/{spell(number.denominator)}"
