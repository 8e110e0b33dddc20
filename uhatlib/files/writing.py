"""Models as JSON values. The book's page on files describes the format."""

from typing import Any

from uhatlib import brasp, uhat
from uhatlib.affine import Number, Vector
from uhatlib.boolean.nodes import Node, to_table
from uhatlib.brasp.lines import Line, parts_of
from uhatlib.dfa.automaton import table_of
from uhatlib.errors import UhatError, brief
from uhatlib.files.reading import KINDS, LAYER, MAP
from uhatlib.model import Model
from uhatlib.uhat.layers import Layer

Fields = dict[str, Any]


def to_fields(model: Model) -> Fields:
    for kind, (cls, names) in KINDS.items():
        if isinstance(model, cls):
            fields = {"kind": kind, **_fields(model, f"alphabet {names}")}
            return {name: value for name, value in fields.items() if value or name != "outputs"}
    raise UhatError(f"there is no file format for {brief(model)}")


def _fields(owner: object, names: str) -> Fields:
    return {name: _value(owner, name) for name in names.split()}


def _value(owner: Any, name: str) -> object:
    match name:
        case "nodes":
            return _nodes(owner._root)
        case "table":
            return table_of(owner)
        case "lines":
            return list(map(_line, owner.lines))
        case "layers":
            return list(map(_layer, owner.layers))
        case "embedding":
            return list(map(_vector, owner.embedding.values()))
        case "outputs" if isinstance(owner, uhat.UHAT):
            return {output: _vector(vector) for output, vector in owner.outputs.items()}
        case "rows":
            return [[[column, _number(weight)] for column, weight in row] for row in owner.rows]
        case "step" | "A" | "B" | "C":
            return _fields(getattr(owner, name), MAP)
        case "start" | "accept" | "bias":
            return _vector(getattr(owner, name))
    return getattr(owner, name)


def _nodes(root: Node) -> list[list[Any]]:
    return [[op, label] if op == "atom" else [op, *args] for op, label, args in to_table(root)]


def _line(line: Line) -> Fields:
    head = {"tie": line.tie, "mask": line.mask} if isinstance(line, brasp.Attention) else {}
    parts = {part: _nodes(root) for part, root in parts_of(line).items()}
    return {"name": line.name, **head, **parts}


def _layer(layer: Layer) -> Fields:
    return {"relu": layer.coordinate} if isinstance(layer, uhat.ReLU) else _fields(layer, LAYER)


def _vector(vector: Vector) -> list[int | str]:
    return list(map(_number, vector))


def _number(number: Number) -> int | str:
    """A JSON integer only where every reader keeps it exact."""
    if isinstance(number, int) and abs(number) < 2**53:
        return number
    # Python refuses to write very long integers in decimal, but not in hexadecimal.
    spell = hex if (number.numerator * number.denominator).bit_length() > 2000 else str
    return f"{spell(number.numerator)}/{spell(number.denominator)}"
