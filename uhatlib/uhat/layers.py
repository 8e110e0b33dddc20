"""The two kinds of layer, each with the paper's definition as its code.

A layer takes a vector at each position, and gives a new one. In attention, each position scores the
positions that its mask allows, by the dot product of its query and their keys. An ordinary
transformer would now take a softmax average. *Unique hard* attention takes only the best position,
and breaks ties to the left or to the right. The new vector is an affine map of the position's own
vector and the attended one. A ReLU layer has no attention, and cuts one coordinate off at 0.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

from uhatlib._support.argument_checks import as_tuple, one_of, set_fields, whole_number
from uhatlib.affine import Affine, Number, Vector, dot
from uhatlib.errors import UhatError, brief
from uhatlib.masks import TIES, UHAT_MASKS, by_preference


@dataclass(frozen=True)
class Attention:
    """A layer in which each position i attends to one position j, and outputs C(v_i, v_j).

    It attends to the allowed j with the highest score ⟨A v_i, B v_j⟩. The mask is "j<i", "j>i" or
    "all", and `tie` is "leftmost" or "rightmost".

    For inputs of width r, `A` and `B` are r × r and `C` has 2r columns: v_i, then v_j. Where the
    mask allows no j, the zero vector stands in for v_j. `names` labels C's outputs. Call the layer
    on a list of vectors. Raises UhatError unless `A`, `B` and `C` are `Affine` maps of these
    shapes.

    Here each position fetches the largest number before it:

    >>> one, own = uhat.Affine([[0]], [1]), uhat.Affine([[1]])
    >>> layer = uhat.Attention(A=one, B=own, C=uhat.Affine([[0, 1]]))
    >>> layer([(2,), (5,), (3,), (4,)])
    [(0,), (2,), (5,), (5,)]
    """

    A: Affine
    B: Affine
    C: Affine
    mask: str = "j<i"
    tie: str = "rightmost"
    names: tuple[str, ...] | None = None

    def __post_init__(self) -> None:
        one_of(self.mask, UHAT_MASKS, "a UHAT's mask")
        one_of(self.tie, TIES, "the tie")
        for name in "ABC":
            if not isinstance(getattr(self, name), Affine):
                raise UhatError(f"{name} must be a uhat.Affine, not {brief(getattr(self, name))}")
        r = self.A.inputs
        for name, given in (("A", self.A), ("B", self.B)):
            if (given.outputs, given.inputs) != (r, r):
                raise UhatError(
                    f"{name} is {given.outputs} × {given.inputs}, but A and B must both be "
                    f"{r} × {r}, the width of the layer's input; pad with zeros"
                )
        if self.C.inputs != 2 * r:
            raise UhatError(
                f"C has {self.C.inputs} columns, but needs {2 * r}: "
                f"{r} for the position's own vector, then {r} for the attended one"
            )
        set_fields(self, names=as_names(self.names, self.C.outputs))

    @cached_property
    def looks(self) -> bool:
        """Whether C reads the attended vector. If not, the layer is a position-wise map."""
        return any(k >= self.A.inputs for row in self.C.rows for k, _ in row)

    def score(self, own: Vector, other: Vector) -> Number:
        """Return the score that a position with the vector `own` gives to one with `other`.

        Raises UhatError if a vector has the wrong width.

        >>> same = uhat.Affine.identity(1)
        >>> uhat.Attention(same, same, uhat.Affine([[0, 1]])).score((2,), (3,))
        6
        """
        return dot(self.A(own), self.B(other))

    def targets(self, vectors: Sequence[Vector]) -> tuple[int | None, ...]:
        """Return the attended position of each position, from 0; None where the mask is empty.

        `vectors` has a vector for each position. Raises UhatError if one has the wrong width.

        >>> same = uhat.Affine.identity(1)
        >>> uhat.Attention(same, same, uhat.Affine([[0, 1]])).targets([(2,), (5,), (3,), (4,)])
        (None, 0, 1, 1)
        """
        keys = [self.B(vector) for vector in vectors]

        @cache
        def scores(query: Vector) -> list[Number]:
            by_key = {key: dot(query, key) for key in set(keys)}
            return [by_key[key] for key in keys]

        attended = []
        for i, vector in enumerate(vectors):
            score_at = scores(self.A(vector))
            # `max` keeps the first of equals, so listing positions by preference breaks the tie.
            allowed = by_preference(self.mask, self.tie, i, len(vectors))
            attended.append(max(allowed, key=score_at.__getitem__, default=None))
        return tuple(attended)

    def __call__(self, vectors: Sequence[Vector]) -> list[Vector]:
        zero = (0,) * self.A.inputs
        attended = [zero if j is None else vectors[j] for j in self.targets(vectors)]
        return [self.C((*own, *other)) for own, other in zip(vectors, attended, strict=True)]


@dataclass(frozen=True)
class ReLU:
    """A layer that replaces one coordinate x, counted from 0, by max(0, x).

    Call it on a list of vectors. Raises UhatError unless `coordinate` is a whole number.

    >>> uhat.ReLU(1)([(-1, -2), (3, 4)])
    [(-1, 0), (3, 4)]
    """

    coordinate: int

    def __post_init__(self) -> None:
        set_fields(self, coordinate=whole_number(self.coordinate, "a ReLU's coordinate"))

    def __call__(self, vectors: Sequence[Vector]) -> list[Vector]:
        k = self.coordinate
        return [(*vector[:k], max(0, vector[k]), *vector[k + 1 :]) for vector in vectors]


Layer = Attention | ReLU


def position_wise(affine: Affine, names: Iterable[str] | None = None) -> Attention:
    """Return a layer that applies an affine map at each position.

    It is an `Attention` whose C ignores the attended vector. `names` labels the outputs. Raises
    UhatError unless `affine` is an `Affine`, and any names are one for each output.

    >>> uhat.position_wise(uhat.Affine([[1, 1]]))([(1, 2), (3, 4)])
    [(3,), (7,)]
    """
    if not isinstance(affine, Affine):
        raise UhatError(f"expected a uhat.Affine, not {brief(affine)}")
    zero = Affine.zero(affine.inputs)
    output = Affine.sparse(map(dict, affine.rows), 2 * affine.inputs, affine.bias)
    return Attention(zero, zero, output, names=as_names(names, affine.outputs))


def as_names(names: Iterable[str] | None, width: int) -> tuple[str, ...] | None:
    if names is None:
        return None
    given = as_tuple(names, "the names")
    if len(given) != width or not all(isinstance(name, str) for name in given):
        raise UhatError(f"{width} coordinates need {width} strings as names, not {brief(given)}")
    return given
