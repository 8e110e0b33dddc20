"""Building a UHAT from sums, ReLUs and look-ups, without counting coordinates by hand.

A proof says "add a coordinate that holds x and y", and leaves the matrices to the reader. This
module is that reader. A compiler asks a circuit for values: a sum of earlier ones, the ReLU of one,
or one fetched from the position that a head attends to. At the end the circuit gives each value a
coordinate, and writes the matrices.

A stage is one attention layer and the ReLU layers after it. Each value goes into the earliest stage
that can compute it, and stays in the residual stream only until its last use.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from uhatlib.affine import Affine, one_hot
from uhatlib.budget import Meter
from uhatlib.uhat import circuit_costs as costs
from uhatlib.uhat.layers import Attention, Layer, ReLU
from uhatlib.uhat.transformer import UHAT
from uhatlib.words import Alphabet

# Up to here every token has a coordinate, which makes traces easy to read. Beyond, only those that
# are read have one: the embedding would otherwise grow with the square of the alphabet.
_SMALL_ALPHABET = 100


@dataclass(frozen=True)
class LinearForm:
    """An integer combination of units, plus a constant. Units are known by their numbers."""

    terms: tuple[tuple[int, int], ...] = ()
    constant: int = 0

    @staticmethod
    def sum(scaled: Iterable[tuple[int, LinearForm]]) -> LinearForm:
        weights: dict[int, int] = defaultdict(int)
        constant = 0
        for factor, form in scaled:
            constant += factor * form.constant
            for unit, weight in form.terms:
                weights[unit] += factor * weight
        return LinearForm(tuple(sorted(term for term in weights.items() if term[1])), constant)

    def __add__(self, other: LinearForm) -> LinearForm:
        return LinearForm.sum([(1, self), (1, other)])

    def __sub__(self, other: LinearForm) -> LinearForm:
        return LinearForm.sum([(1, self), (-1, other)])


ZERO, ONE = LinearForm(), LinearForm(constant=1)


@dataclass(frozen=True)
class HeadPlan:
    """A mask, tie-breaking, and a score, which is the sum of query(i) · key(j) over the factors."""

    mask: str
    tie: str
    factors: tuple[tuple[LinearForm, LinearForm], ...]


@dataclass
class _Unit:
    """A coordinate: `own` at the position itself plus `attended` at the attended one."""

    stage: int
    own: LinearForm = ZERO
    attended: LinearForm = ZERO
    relu: bool = False
    needs_attention: bool = False  # whether it depends on its own stage's attention
    name: str | None = None
    last_use: int = 0


class Circuit:
    def __init__(self, alphabet: Alphabet, token_name: Callable[[str], str], meter: Meter) -> None:
        self.alphabet, self.meter = alphabet, meter
        self._units: list[_Unit] = []
        self._heads: dict[int, HeadPlan] = {}
        self._made: dict[tuple[HeadPlan | None, LinearForm], LinearForm] = {}
        self.tokens = {a: self._add(_Unit(0, name=token_name(a))) for a in alphabet}
        self._one = self._add(_Unit(0))

    def _add(self, unit: _Unit) -> LinearForm:
        costs.new_unit(self.meter)
        self._use(unit.stage, unit.own, unit.attended)
        self._units.append(unit)
        return LinearForm(((len(self._units) - 1, 1),))

    def _use(self, stage: int, *forms: LinearForm) -> None:
        for unit in self._units_in(*forms):
            unit.last_use = max(unit.last_use, stage)

    def _units_in(self, *forms: LinearForm) -> list[_Unit]:
        return [self._units[number] for form in forms for number, _ in form.terms]

    def _position_wise(self, form: LinearForm, relu: bool) -> LinearForm:
        inputs = self._units_in(form)
        stage = max([1, *(unit.stage + unit.relu for unit in inputs)])
        needs_attention = any(unit.needs_attention and unit.stage == stage for unit in inputs)
        return self._add(_Unit(stage, own=form, relu=relu, needs_attention=needs_attention))

    def relu(self, form: LinearForm) -> LinearForm:
        self.meter.check(costs.DOING)
        if (None, form) not in self._made:
            self._made[None, form] = self._position_wise(form, relu=True)
        return self._made[None, form]

    def fetch(self, head: HeadPlan, form: LinearForm) -> LinearForm:
        """The form's value at the attended position, and 0 where its mask is empty."""
        self.meter.check(costs.DOING)
        if form == ZERO or (form == ONE and head.mask == "all"):
            return form
        if (head, form) not in self._made:
            # A bias would survive the zero vector, so a constant is read from a coordinate of 1s.
            attended = LinearForm.sum([(1, LinearForm(form.terms)), (form.constant, self._one)])
            scoring = [side for factor in head.factors for side in factor]
            # A score can inline a sum from the same layer; a value is read from a real coordinate.
            ready = [u.stage + (u.relu or u.needs_attention) for u in self._units_in(*scoring)]
            stage = max(ready + [unit.stage + 1 for unit in self._units_in(attended)])
            while self._heads.setdefault(stage, head) != head:
                costs.stage_skipped(self.meter)
                stage += 1
            self._use(stage, *scoring)
            fetched = _Unit(stage, attended=attended, needs_attention=True)
            self._made[head, form] = self._add(fetched)
        return self._made[head, form]

    def named(self, name: str, form: LinearForm) -> LinearForm:
        """The form as a coordinate of its own, which traces and pictures show by that name."""
        alone = len(form.terms) == 1 and form.terms[0][1] == 1 and not form.constant
        if not alone or self._units_in(form)[0].name not in (None, name):
            form = self._position_wise(form, relu=False)
        self._units_in(form)[0].name = name
        return form

    def build(self, output: LinearForm, at: str, /, **named: LinearForm) -> UHAT:
        """The UHAT that accepts where the coordinate `output` is positive, with `named` outputs."""
        stages = max(unit.stage for unit in self._units)
        self._use(stages + 1, output, *named.values())
        born: dict[int, list[int]] = defaultdict(list)
        for number, unit in enumerate(self._units):
            born[unit.stage].append(number)

        if len(self.alphabet) > _SMALL_ALPHABET:
            born[0] = [number for number in born[0] if self._units[number].last_use]
        layout = self._layout(0, [], born[0])
        carried = sum(max(1, unit.last_use - unit.stage) for unit in self._units)
        costs.matrices(carried, len(self.alphabet) * len(layout), self.meter)
        place, one = {number: k for k, number in enumerate(layout)}, self._one.terms[0][0]
        embedding = {
            token: one_hot([place[n] for n in (code, one) if n in place], len(layout), self.meter)
            for code, token in enumerate(self.alphabet)
        }
        names = self._names(layout)
        layers: list[Layer] = []
        for stage in self.meter.timed(range(1, stages + 1), costs.DOING):
            before, layout = layout, self._layout(stage, layout, born[stage])
            layers += self._stage(stage, before, born[stage], layout)
        accept = [int(number == output.terms[0][0]) for number in layout]
        outputs = {name: [int(n == f.terms[0][0]) for n in layout] for name, f in named.items()}
        return UHAT(embedding, layers, accept, at, names, outputs)

    def _layout(self, stage: int, before: list[int | None], born: list[int]) -> list[int | None]:
        """The units that leave a stage. None pads the vector to the next head's score length."""
        units = self._units
        live = [n for n in before if n is not None and units[n].last_use > stage]
        live += [n for n in born if units[n].name or units[n].last_use > stage]
        head = self._heads.get(stage + 1)
        return [*live, *[None] * (max(1, len(head.factors) if head else 0) - len(live))]

    def _names(self, layout: Sequence[int | None]) -> tuple[str, ...]:
        def name(number: int) -> str:
            unit = self._units[number]
            if unit.name or not unit.stage:
                return unit.name or "always 1"
            return f"{'gate' if unit.relu else 'read'} {number}"

        return tuple("" if number is None else name(number) for number in layout)

    def _stage(
        self, stage: int, before: list[int | None], born: list[int], after: list[int | None]
    ) -> list[Layer]:
        width = len(before)
        # Each unit as a form over C's columns: own coordinates first, then the attended ones.
        rows = {n: LinearForm(((k, 1),)) for k, n in enumerate(before) if n is not None}

        def over_columns(form: LinearForm) -> LinearForm:
            return LinearForm.sum([(form.constant, ONE), *((w, rows[n]) for n, w in form.terms)])

        for number in born:
            unit = self._units[number]
            attended = over_columns(unit.attended)
            moved = LinearForm(tuple((k + width, weight) for k, weight in attended.terms))
            rows[number] = over_columns(unit.own) + moved

        def affine(forms: Sequence[LinearForm], inputs: int) -> Affine:
            weights, bias = [dict(f.terms) for f in forms], [f.constant for f in forms]
            return Affine.sparse(weights, inputs, bias)

        head = self._heads.get(stage, HeadPlan("j<i", "rightmost", ()))
        factors = [*head.factors, *[(ZERO, ZERO)] * (width - len(head.factors))]
        A, B = (affine([over_columns(f[side]) for f in factors], width) for side in (0, 1))
        C = affine([ZERO if number is None else rows[number] for number in after], 2 * width)
        fresh = {number for number in born if self._units[number].relu}
        relus = [ReLU(k) for k, number in enumerate(after) if number in fresh]
        return [Attention(A, B, C, head.mask, head.tie, self._names(after)), *relus]
