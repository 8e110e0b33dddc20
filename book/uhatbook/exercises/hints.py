"""Hints for the usual mistakes. One is given only if undoing that mistake mends the answer."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from uhatlib import brasp, uhat, verify
from uhatlib.boolean.logic import both, either, negate
from uhatlib.boolean.nodes import TRUE, Node, fold, postorder
from uhatlib.brasp.predicates import Predicate
from uhatlib.budget import Budget
from uhatlib.errors import BudgetExceeded
from uhatlib.ltl import Formula
from uhatlib.model import Model
from uhatlib.words import Word

_MOST_TRIED, _MOST_VERIFIED, _LONGEST_WORD = 60, 6, 200
_BUDGET = Budget(steps=150_000)
_OTHER = {"first": "last", "last": "first", "leftmost": "rightmost", "rightmost": "leftmost"}

Repair = tuple[Model, str]


def hint(answer: Model, target: Model, witness: Word) -> str:
    """Advice for an answer that differs from the target on the witness, or an empty string."""
    if len(witness) > _LONGEST_WORD:
        return ""
    wanted = target.accepts(witness)
    repairs = islice(_repairs(answer), _MOST_TRIED)
    promising = (repair for repair in repairs if repair[0].accepts(witness) == wanted)
    try:
        for repaired, advice in islice(promising, _MOST_VERIFIED):
            word = verify.counterexample(
                repaired, target, outputs=(), budget=_BUDGET, progress=False
            )
            if word is None:
                return advice
    except BudgetExceeded:
        pass  # the answer is known to be wrong, with or without a hint
    return ""


def _repairs(answer: Model) -> Iterator[Repair]:
    other = _OTHER[answer.at]
    position = f"It would be right at the {other} position, but it is read at the {answer.at}."
    if isinstance(answer, Formula):
        yield answer.read_at(other), position
        yield from _of_formula(answer)
    elif isinstance(answer, brasp.Program):
        yield replace(answer, at=other), position
        yield from _of_program(answer)
    elif isinstance(answer, uhat.UHAT):
        yield uhat.UHAT(answer.embedding, answer.layers, answer.accept, other), position
        yield from _of_weights(answer)


def _of_formula(formula: Formula) -> Iterator[Repair]:
    nodes = postorder(formula._root)
    for ops, advice in (
        ("USFP", "`{}` is strict here: it never looks at the present position."),
        ("XY", "`{}` is false where the word has no position on that side."),
    ):
        chosen = [node for node in nodes if node.op in set(ops)]
        for some in [[node] for node in chosen] + [chosen] * (len(chosen) > 1):
            names = "` or `".join(sorted({node.op for node in some}))
            yield _loosened(formula, set(some)), advice.format(names)


def _loosened(formula: Formula, chosen: set[Node]) -> Formula:
    """The chosen operators as many other tools read them: non-strict, or weak at the word's end."""

    def step(node: Node, args: list[Node]) -> Node:
        same = Node(node.op, *args, label=node.label)
        if node not in chosen:
            return same
        if node.op in ("X", "Y"):
            return either(same, negate(Node(node.op, TRUE)))
        return either(args[-1], both(args[0], same) if len(args) == 2 else same)

    return replace(formula, _root=fold(formula._root, step))


def _of_program(program: brasp.Program) -> Iterator[Repair]:
    for k, line in enumerate(program.lines):
        if not isinstance(line, brasp.Attention):
            continue
        is_strict = "=" not in line.mask
        mask = line.mask.replace("i", "=i") if is_strict else line.mask.replace("=", "")
        tie = f"Look at the tie of {line.name}: of several matches it picks the {line.tie}."
        default = f"Look at the default of {line.name}: that is its value where nothing matches."
        sees = "does not let a position see" if is_strict else "lets a position see"
        for changed, advice in (
            (replace(line, tie=_OTHER[line.tie]), tie),
            (replace(line, default=Predicate(negate(line.default._root))), default),
            (replace(line, mask=mask), f"The mask {line.mask} of {line.name} {sees} itself."),
        ):
            lines = (*program.lines[:k], changed, *program.lines[k + 1 :])
            yield replace(program, lines=lines), advice


def _of_weights(model: uhat.UHAT) -> Iterator[Repair]:
    for k, layer in enumerate(model.layers):
        if isinstance(layer, uhat.Attention) and layer.looks:
            layers = list(model.layers)
            layers[k] = replace(layer, tie=_OTHER[layer.tie])
            advice = f"Look at the tie of layer {k + 1}: of equal scores it picks the {layer.tie}."
            yield uhat.UHAT(model.embedding, layers, model.accept, model.at), advice
