"""Other weights for the same function, in which nothing can be read off by eye."""

import random
from fractions import Fraction

from uhatlib._support.argument_checks import whole_number
from uhatlib.affine import Affine, Number
from uhatlib.errors import UhatError, brief
from uhatlib.uhat.layers import Attention, Layer, ReLU
from uhatlib.uhat.transformer import UHAT

# For each old coordinate, its new place and the factor by which it grows.
Change = list[tuple[int, Fraction]]


def scrambled(model: UHAT, seed: int = 0) -> UHAT:
    """Return a UHAT with other weights and no names, but the same verdict and outputs everywhere.

    Every vector, query and key has its coordinates permuted and multiplied by positive fractions,
    afresh at each attention layer. The seed fixes these choices. Raises UhatError unless `model` is
    a UHAT.

    >>> model = translate.to_uhat(ltl.parse("X b", alphabet="ab"))
    >>> other = uhat.scrambled(model, seed=1)
    >>> other == model, verify.counterexample(other, model)
    (False, None)
    """
    if not isinstance(model, UHAT):
        raise UhatError(f"expected a UHAT, not {brief(model)}")
    rng = random.Random(whole_number(seed, "the seed"))

    def fresh(width: int) -> Change:
        places = rng.sample(range(width), width)
        return [(place, Fraction(rng.randint(1, 9), rng.randint(1, 9))) for place in places]

    change = fresh(len(model.coordinates[0]))
    embedding = {token: _moved(vector, change) for token, vector in model.embedding.items()}
    layers: list[Layer] = []
    for layer in model.layers:
        if isinstance(layer, ReLU):
            layers.append(ReLU(change[layer.coordinate][0]))
            continue
        of_query, following = fresh(len(change)), fresh(layer.C.outputs)
        both = change + [(place + len(change), factor) for place, factor in change]
        A, B = _between(layer.A, change, of_query), _between(layer.B, change, _dual(of_query))
        layers.append(Attention(A, B, _between(layer.C, both, following), layer.mask, layer.tie))
        change = following
    outputs = {name: _moved(vector, _dual(change)) for name, vector in model.outputs.items()}
    return UHAT(embedding, layers, _moved(model.accept, _dual(change)), model.at, outputs=outputs)


def _dual(change: Change) -> Change:
    """The change to the other side of a dot product that keeps its value."""
    return [(place, 1 / factor) for place, factor in change]


def _moved(vector: tuple[Number, ...], change: Change) -> list[Number]:
    by_place = {place: x * factor for x, (place, factor) in zip(vector, change, strict=True)}
    return [by_place[place] for place in range(len(vector))]


def _between(affine: Affine, inputs: Change, outputs: Change) -> Affine:
    rows = {
        place: {inputs[k][0]: weight * factor / inputs[k][1] for k, weight in row}
        for row, (place, factor) in zip(affine.rows, outputs, strict=True)
    }
    ordered = [rows[place] for place in range(len(rows))]
    return Affine.sparse(ordered, affine.inputs, _moved(affine.bias, outputs))
