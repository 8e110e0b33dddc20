"""A UHAT to a signal.

Each coordinate is kept as a linear form over *units*: functions of the token, ReLUs, and values
found by attention. A unit's form is scaled to the smallest integers, so the order and the scale of
the coordinates leave no trace, and a coordinate that nothing reads never reaches the result.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import reduce

from uhatlib.affine import Affine, Number
from uhatlib.boolean.nodes import Node
from uhatlib.budget import Meter
from uhatlib.engine import signals
from uhatlib.engine.scores import dot
from uhatlib.engine.signals import ONE, ZERO, HeadSpec, apply
from uhatlib.masks import prefers_near
from uhatlib.uhat import UHAT, Attention, ReLU
from uhatlib.words import Alphabet

Weighting = dict[Node, Number]  # a weight for each unit; the constant is the weight of ONE


def translate(model: UHAT, alphabet: Alphabet, meter: Meter, *names: str) -> list[Node]:
    """The signals of the named outputs, and then the verdict's."""
    reader, embedding = _Reader(meter), model.embedding
    forms = []
    for column in zip(*(embedding[token] for token in alphabet), strict=True):
        scale = _common_factor(column)
        forms.append(reader.unit(signals.of_token(x // scale for x in column), scale))
    for layer in model.layers:
        if isinstance(layer, ReLU):
            scale, signal = reader.relu(forms[layer.coordinate])
            forms[layer.coordinate] = reader.unit(signal, scale)
        else:
            forms = reader.attention(layer, forms)
    readouts = [*map(model.outputs.__getitem__, names), model.accept]
    return [reader.is_positive(reader.sum(zip(t, forms, strict=True))) for t in readouts]


def _common_factor(numbers: Sequence[Number]) -> Number:
    """The positive number that divides these into integers with no common divisor."""
    top = math.gcd(*(number.numerator for number in numbers)) or 1
    bottom = math.lcm(*(number.denominator for number in numbers))
    return top if bottom == 1 else Fraction(top, bottom)


class _Reader:
    def __init__(self, meter: Meter) -> None:
        self._meter, self._rank = meter, {ONE: 0}  # units, in the order of their making
        self._bits: set[Node] = set()  # signals, other than the token's, known to be 0 or 1

    def unit(self, signal: Node, scale: Number) -> Weighting:
        if signal.op == "constant":
            return {ONE: scale * signal.label} if signal.label else {}
        self._rank.setdefault(signal, len(self._rank))
        return {signal: scale}

    def sum(self, scaled: Iterable[tuple[Number, Weighting]]) -> Weighting:
        total: Weighting = defaultdict(int)
        for factor, form in scaled:
            size = (factor.numerator * factor.denominator).bit_length()
            self._meter.spend(1 + len(form) * (3 + size // 100), "reading the weights")
            for unit, weight in form.items():
                total[unit] += factor * weight
        return {unit: weight for unit, weight in total.items() if weight}

    def signal(self, form: Weighting, scale: Number | None = None) -> tuple[Number, Node]:
        """A scale, and the signal of integers that it multiplies to give the form."""
        self._meter.spend(20 * len(form), "reading the weights")
        scale = scale or _common_factor(list(form.values()))

        def add(total: Node, unit: Node) -> Node:
            if total.op == "constant":
                return apply("affine", unit, label=(form[unit] // scale, total.label))
            return apply("+", total, unit, label=(1, form[unit] // scale))

        # Functions of the token come first, as they add up to one such function.
        units = sorted(form, key=lambda unit: (bool(unit.args), self._rank[unit]))
        return scale, reduce(add, units, ZERO)

    def relu(self, form: Weighting) -> tuple[Number, Node]:
        """As `signal`, for the form's ReLU. One that is a gate is read as the gate.

        It is a gate if it is a sum of bits that is positive only when each has its best value.
        """
        scale, of_token = self.signal({u: w for u, w in form.items() if not u.args})
        label = of_token.label if of_token.op == "token" else [of_token.label]
        best, *others = sorted(set(label), reverse=True)
        bits = {u: form[u] for u in sorted(form, key=self._rank.__getitem__) if u.args}
        top = scale * best + sum(weight for weight in bits.values() if weight > 0)
        losses = [*map(abs, bits.values()), *(scale * (best - x) for x in others[:1])]
        if not self._bits.issuperset(bits) or any(loss < top for loss in losses):
            scale, signal = self.signal(form)
            return scale, apply("relu", signal)
        gate = signals.of_token(int(top > 0 and x == best) for x in label)
        for bit, weight in bits.items():
            gate = apply("&", gate, bit if weight > 0 else signals.negate(bit))
        self._bits.add(gate)
        return top, gate

    def is_positive(self, form: Weighting) -> Node:
        signal = self.relu(form)[1]
        return signal if signal in self._bits else apply("positive", signal)

    def _is_bit(self, signal: Node) -> bool:
        if not signal.args:
            return {*(signal.label if signal.op == "token" else [signal.label])} <= {0, 1}
        is_negation = signal.op == "affine" and signal.label == (-1, 1)
        return (signal.args[0] if is_negation else signal) in self._bits

    def _image(self, affine: Affine, forms: list[Weighting]) -> list[Weighting]:
        return [
            self.sum([(bias, {ONE: 1}), *((w, forms[k]) for k, w in row if k < len(forms))])
            for row, bias in zip(affine.rows, affine.bias, strict=True)
        ]

    def attention(self, layer: Attention, forms: list[Weighting]) -> list[Weighting]:
        outputs = self._image(layer.C, forms)
        if not layer.looks:
            return outputs
        queries, keys = self._score(layer, forms)
        for k, row in enumerate(layer.C.rows):
            wanted = self.sum((w, forms[c - len(forms)]) for c, w in row if c >= len(forms))
            if wanted:
                scale, value = self.signal(wanted)
                may_be_bit = sum(bool(unit.args) for unit in wanted) < 2
                if may_be_bit and self._is_bit(opposite := self.signal(wanted, -scale)[1]):
                    scale, value = -scale, opposite
                found = _attend(layer.mask, layer.tie, queries, keys, value)
                if self._is_bit(value):
                    self._bits.add(found)
                outputs[k] = self.sum([(1, outputs[k]), (1, self.unit(found, scale))])
        return outputs

    def _score(self, layer: Attention, forms: list[Weighting]) -> tuple[list[Node], list[Node]]:
        """Signals whose dot product ranks positions as the layer's score does."""
        asking: dict[tuple[tuple[int, Number], ...], Weighting] = {}
        keys = {}
        images = self._image(layer.A, forms), self._image(layer.B, forms)
        for query, key in zip(*images, strict=True):
            key.pop(ONE, None)  # a constant adds the same to every position's score
            if query and key:
                scale = _common_factor(list(key.values()))
                scale *= 1 if key[min(key, key=self._rank.__getitem__)] > 0 else -1
                name = tuple(sorted((self._rank[unit], w // scale) for unit, w in key.items()))
                keys[name] = self.signal(key, scale)[1]
                asking[name] = self.sum([(1, asking.get(name, {})), (scale, query)])
        names = sorted(name for name in keys if asking[name])
        scale = _common_factor([weight for name in names for weight in asking[name].values()])
        return [self.signal(asking[name], scale)[1] for name in names], [keys[n] for n in names]


def _attend(mask: str, tie: str, queries: list[Node], keys: list[Node], value: Node) -> Node:
    def on_side(side: str, wanted: Node) -> Node:
        spec = HeadSpec(side == "j<i", prefers_near(side, tie), dot, len(keys), len(keys))
        return signals.attend(spec, *queries, *keys, wanted)

    if mask != "all":
        return on_side(mask, value)
    # The best of the position itself and the best on each side. One side wins ties.
    best, result = signals.dot_product(queries, keys), value
    for side in ("j<i", "j>i"):
        side_score = signals.dot_product(queries, (on_side(side, key) for key in keys))
        lead = apply("+", side_score, best, label=(1, -1))
        lead = apply("affine", lead, label=(1, int(not prefers_near(side, tie))))
        wins = apply("&", on_side(side, ONE), apply("positive", lead))
        best = signals.choose(wins, side_score, best)
        result = signals.choose(wins, on_side(side, value), result)
    return result
