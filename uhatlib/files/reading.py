"""JSON values as models. Every field is checked here or by the model's own constructor."""

import re
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from uhatlib import brasp, rnn, uhat
from uhatlib._support.argument_checks import one_of
from uhatlib.affine import Affine, Number, as_number
from uhatlib.boolean.nodes import Node, atom
from uhatlib.brasp.lines import Line
from uhatlib.dfa import DFA
from uhatlib.errors import UhatError, brief, suggestion
from uhatlib.ltl import Formula
from uhatlib.model import Model, check_at
from uhatlib.starfree import Expression
from uhatlib.uhat.layers import Layer
from uhatlib.words import Alphabet, as_alphabet, one_form

_DIGITS = r"0x[0-9a-f]+|0|[1-9][0-9]{0,3999}"
_FRACTION = re.compile(rf"(-?(?:{_DIGITS}))(?:/({_DIGITS}))?")

# The fields, in the order of a file. Nearly all are named after an attribute.
KINDS: dict[str, tuple[type[Model], str]] = {
    "ltl": (Formula, "at nodes"),
    "starfree": (Expression, "nodes"),
    "brasp": (brasp.Program, "at lines outputs"),
    "uhat": (uhat.UHAT, "at names embedding layers accept outputs"),
    "dfa": (DFA, "states table accepting"),
    "rnn": (rnn.RNN, "precision names embedding step start accept"),
}
LAYER, MAP = "mask tie names A B C", "inputs rows bias"


def from_fields(fields: dict[str, Any]) -> Model:
    kind, alphabet = _field(fields, "kind"), as_alphabet(_list(fields, "alphabet"))
    one_of(kind, tuple(KINDS), 'the field "kind"')
    _only(fields, f"format version kind alphabet {KINDS[kind][1]}", f'the kind "{kind}"')
    if kind in ("ltl", "brasp", "uhat"):
        check_at(_field(fields, "at"))  # a constructor would take null for "choose one"
    match kind:
        case "ltl":
            return Formula._checked(_graph(fields, "nodes"), alphabet, _field(fields, "at"))
        case "starfree":
            return Expression(_graph(fields, "nodes"), alphabet)
        case "brasp":
            lines = tuple(map(_line, _list(fields, "lines")))
            outputs = map(one_form, _items(fields.get("outputs", []), 'the field "outputs"'))
            return brasp.Program(lines, alphabet, _field(fields, "at"), outputs)
        case "dfa":
            return _dfa(fields, alphabet)
    return _network(fields, alphabet)


def _only(fields: object, names: str, what: str) -> None:
    """Whoever added a field expects it to have an effect."""
    known = names.split()
    for name in fields if isinstance(fields, dict) else ():
        if name not in known:
            raise UhatError(f"{what} has no field {brief(name)}{suggestion(name, known)}")


def _field(fields: object, name: str) -> Any:
    if not isinstance(fields, dict) or name not in fields:
        raise UhatError(f'the field "{name}" is missing from {brief(fields)}')
    return fields[name]


def _list(fields: object, name: str, length: int | None = None) -> list[Any]:
    return _items(_field(fields, name), f'the field "{name}"', length)


def array(fields: object, name: str) -> NDArray[np.float64]:
    """A field's nested lists of numbers. numpy alone would also take true, null and "1"."""
    values = _field(fields, name)
    try:
        entries = np.array(values, object)
        if all(type(x) in (int, float) or x == "-inf" for x in entries.ravel()):
            return entries.astype(np.float64)
    except (ValueError, OverflowError):
        pass
    raise UhatError(f'the field "{name}" must be an array of numbers, not {brief(values)}')


def _items(value: object, what: str, length: int | None = None) -> list[Any]:
    if not isinstance(value, list) or length not in (None, len(value)):
        entries = "" if length is None else f" of {length} entries"
        raise UhatError(f"{what} must be a list{entries}, not {brief(value)}")
    return value


def _entry(entries: list[Any], place: object, what: str) -> Any:
    if type(place) is not int or not 0 <= place < len(entries):
        raise UhatError(f"{what} refers to entry {brief(place)} of {len(entries)}")
    return entries[place]


def _graph(fields: object, name: str, positions: bool = False) -> Node:
    """A table of nodes. Its atoms are tokens or, with `positions`, vectors at i or j."""
    nodes: list[Node] = []
    for entry in _list(fields, name):
        match entry:
            case ["atom", str(token)] if not positions:
                nodes.append(atom(one_form(token)))
            case ["atom", [str(vector), "i" | "j" as position]] if positions:
                nodes.append(atom((one_form(vector), position)))
            case [str(op), *places] if op != "atom":
                nodes.append(Node(op, *(_entry(nodes, place, "a node") for place in places)))
            case _:
                raise UhatError(f'{brief(entry)} in "{name}" is not a node')
    if not nodes:
        raise UhatError(f'the field "{name}" is empty')
    return nodes[-1]


def _line(fields: Any) -> Line:
    def predicate(part: str) -> brasp.Predicate:
        return brasp.Predicate(_graph(fields, part, positions=True))

    _only(fields, "name tie mask score value default", "a line")
    name = one_form(_field(fields, "name"))
    if fields.keys().isdisjoint(("tie", "mask", "score", "default")):
        return brasp.PositionWise(name, predicate("value"))
    parts = map(predicate, ("score", "value", "default"))
    return brasp.Attention(name, _field(fields, "tie"), _field(fields, "mask"), *parts)


def _dfa(fields: object, alphabet: Alphabet) -> DFA:
    states = _list(fields, "states")
    if not all(isinstance(s, (int, str)) for s in states) or len(set(states)) < max(1, len(states)):
        raise UhatError('the field "states" must list distinct integers or strings')
    transitions = {}
    for state, row in zip(states, _list(fields, "table", len(states)), strict=True):
        places = _items(row, "a row of the table", len(alphabet))
        targets = (_entry(states, place, "the table") for place in places)
        transitions[state] = dict(zip(alphabet, targets, strict=True))
    accepting = _list(fields, "accepting")
    dfa = DFA(alphabet, transitions, states[0], accepting)
    # To Python, false and true are the states 0 and 1. Flags of 0 and 1 show by repeating.
    repeats = len(set(accepting)) < len(accepting) == len(states)
    if repeats or not set(map(repr, accepting)) <= set(map(repr, states)):
        raise UhatError(
            f'the field "accepting" lists states, not a flag for each: {brief(accepting)}'
        )
    return dfa


def _network(fields: dict[str, Any], alphabet: Alphabet) -> rnn.RNN | uhat.UHAT:
    vectors = map(_vector, _list(fields, "embedding", len(alphabet)))
    embedding = dict(zip(alphabet, vectors, strict=True))
    accept = _vector(_field(fields, "accept"))
    if fields["kind"] == "rnn":
        step, start = _affine(_field(fields, "step")), _vector(_field(fields, "start"))
        precision, names = _field(fields, "precision"), _list(fields, "names")
        return rnn.RNN(embedding, step, start, accept, precision, names)
    if not isinstance(outputs := fields.get("outputs", {}), dict):
        raise UhatError(f'the field "outputs" must map names to vectors, not {brief(outputs)}')
    outputs = {one_form(name): _vector(vector) for name, vector in outputs.items()}
    layers = [_layer(*numbered) for numbered in enumerate(_list(fields, "layers"), start=1)]
    return uhat.UHAT(embedding, layers, accept, fields["at"], _field(fields, "names"), outputs)


def _layer(number: int, fields: object) -> Layer:
    try:
        if isinstance(fields, dict) and "relu" in fields:
            _only(fields, "relu", "a ReLU layer")
            return uhat.ReLU(fields["relu"])
        _only(fields, f"{LAYER} relu", "a layer")
        A, B, C = (_affine(_field(fields, name)) for name in "ABC")
        return uhat.Attention(A, B, C, *(_field(fields, name) for name in ("mask", "tie", "names")))
    except UhatError as error:
        raise UhatError(f"in layer {number}: {error}") from error


def _affine(fields: object) -> Affine:
    _only(fields, MAP, "a map")
    rows = []
    for row in _list(fields, "rows"):
        weights: dict[int, Number] = {}
        for entry in _items(row, "a row"):
            column, weight = _items(entry, "a row's entry", 2)
            if type(column) is not int or column in weights:
                raise UhatError(f"a row's columns must be distinct integers: {brief(row)}")
            weights[column] = _number(weight)
        rows.append(weights)
    return Affine.sparse(rows, _field(fields, "inputs"), _vector(_field(fields, "bias")))


def _vector(values: object) -> list[Number]:
    return list(map(_number, _items(values, "a vector")))


def _number(value: object) -> Number:
    found = _FRACTION.fullmatch(value) if isinstance(value, str) else None
    if found and (denominator := int(found[2] or "1", 0)):
        return Fraction(int(found[1], 0), denominator)
    if isinstance(value, bool):
        raise UhatError(f'{brief(value)} is not an integer or a fraction such as "1/3"')
    return as_number(value, "a vector or a matrix")
