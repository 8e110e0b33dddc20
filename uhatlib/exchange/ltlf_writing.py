"""A formula that looks only right, written as LTLf in Spot's syntax."""

import re
from collections.abc import Mapping, Sequence

from uhatlib.boolean.logic import CONNECTIVES, all_of, both, connect, either, negate
from uhatlib.boolean.nodes import FALSE, TRUE, Node, atom, postorder, tree_size
from uhatlib.boolean.printing import MAX_PRINTED_NODES, write_out
from uhatlib.errors import BudgetExceeded, UhatError, brief, spell_count
from uhatlib.ltl import Formula, valuations
from uhatlib.ltl.formula import graph_of
from uhatlib.ltl.operators import PAST
from uhatlib.model import check_model


def to_ltlf(formula: Formula) -> str:
    """Return a formula as LTLf text, in Spot's syntax.

    A formula over valuations comes back over their propositions. Any other gets a proposition for
    each token, and a conjunct that makes exactly one of them true at each position.

    Raises UhatError unless the formula has no past operator and is read at the first position, and
    BudgetExceeded if it is too large to write out.

    >>> print(exchange.to_ltlf(ltl.parse("X b", alphabet="ab")))
    X[!] b & G((a | b) & !(a & b))
    """
    check_model(formula)
    if not isinstance(formula, Formula):
        raise UhatError(f"to_ltlf takes a formula; use translate.to_ltl on {brief(formula)}")
    if valuations.is_wide(formula):
        return write(in_spots_operators(formula.graph, {}))
    if past := sorted(formula.operators() & PAST):
        raise UhatError(
            f"Spot's LTLf has no past operators, and this formula uses {', '.join(past)}; "
            "to_mona takes any formula"
        )
    if formula.at != "first":
        raise UhatError("LTLf is read at the first position, and this formula at the last")
    root = graph_of(formula)
    if (names := valuations.propositions_of(formula.alphabet)) is not None:
        return write(in_spots_operators(root, _over_propositions(root, names)))
    some, at_most_one = _count_up_to_one(formula.alphabet)
    exactly_one = Node("G", both(some, at_most_one))
    return write(Node("&", in_spots_operators(root, {}), exactly_one))


def _count_up_to_one(tokens: Sequence[str]) -> tuple[Node, Node]:
    """That one at least holds, and that one at most does. Halving keeps the text to n log n."""
    if len(tokens) == 1:
        return atom(tokens[0]), TRUE
    half = len(tokens) // 2
    (left, few_left), (right, few_right) = map(_count_up_to_one, (tokens[:half], tokens[half:]))
    return either(left, right), all_of([few_left, few_right, negate(both(left, right))])


def _over_propositions(root: Node, names: list[str]) -> dict[Node, Node]:
    """What to write for the subformulas that equal a proposition, and for the other tokens."""
    number = {token: k for k, token in enumerate(valuations.alphabet_of(names))}
    named = {
        sum(1 << t for t in range(len(number)) if t >> k & 1): atom(name)
        for k, name in enumerate(names)
    }
    tokens: dict[Node, int] = {}  # for a subformula with no temporal operator, a bit for each token
    for node in postorder(root):
        if node.op == "atom":
            tokens[node] = 1 << number[node.label]
        elif node.op in CONNECTIVES and all(arg in tokens for arg in node.args):
            args = [tokens[arg] for arg in node.args]
            tokens[node] = connect(node.op, args, (1 << len(number)) - 1)
    written = {node: named[truths] for node, truths in tokens.items() if truths in named}
    for node in postorder(root, is_leaf=written.__contains__):
        if node.op == "atom" and node not in written:
            t = number[node.label]
            literals = (p if t >> k & 1 else negate(p) for k, p in enumerate(named.values()))
            written[node] = all_of(literals)
    return written


def in_spots_operators(root: Node, leaves: Mapping[Node, Node]) -> Node:
    new = dict(leaves)
    for node in postorder(root, is_leaf=leaves.__contains__):
        if node in leaves:
            continue
        args = [new[arg] for arg in node.args]
        if node.op in ("F", "U"):
            new[node] = Node("X[!]", Node(node.op, *args))
        elif node.op == "X":
            new[node] = Node("X[!]", *args)
        else:
            new[node] = _shorter(Node(node.op, *args, label=node.label))
    return new[root]


def _shorter(node: Node) -> Node:
    """Undo what reading does to Spot's operators. Left as it is, each nested U doubles the text."""
    match node:
        case Node(op="|", args=[f, Node(op="X[!]", args=[later])]) if later is Node("F", f):
            return later
        case Node(op="|", args=[g, Node(op="&", args=[f, Node(op="X[!]", args=[later])])]) if (
            later is Node("U", f, g)
        ):
            return Node("M", g.args[0], f) if g.op == "&" and g.args[1] is f else later
        case Node(op="!", args=[Node(op="X[!]", args=[Node(op="!", args=[f])])]):
            return Node("X", f)
        case Node(op="!", args=[Node(op="U", args=[Node(op="!") as f, Node(op="!") as g])]):
            f, g = negate(f), negate(g)
            return Node("W", g.args[0], f) if g.op == "|" and g.args[1] is f else Node("R", f, g)
    return node


def write(root: Node) -> str:
    """A graph of Spot's operators as text, bracketed so that no precedence is needed."""
    if (size := tree_size(root)) > MAX_PRINTED_NODES:
        raise BudgetExceeded(
            f"LTLf cannot share subformulas, and written out this one has {spell_count(size)} "
            f"nodes; the limit is {MAX_PRINTED_NODES:,}. to_mona keeps them shared."
        )
    return write_out(root, _pieces)


def _pieces(node: Node) -> list[Node | str]:
    def bracketed(arg: Node) -> list[Node | str]:
        chain = arg.op == node.op and node.op in ("&", "|")
        return ["(", arg, ")"] if len(arg.args) == 2 and not chain else [arg]

    if node is TRUE or node is FALSE:
        return [node.op]
    if node.op == "atom":
        bare = re.fullmatch(r"(?!(?i:true|false|xor|first_match)$)[a-z_]\w*", node.label, re.ASCII)
        return [node.label if bare else '"' + re.sub(r'["\\]', r"\\\g<0>", node.label) + '"']
    if len(node.args) == 2:
        return [*bracketed(node.args[0]), f" {node.op} ", *bracketed(node.args[1])]
    argument = bracketed(node.args[0])
    return [node.op if node.op == "!" or len(argument) > 1 else f"{node.op} ", *argument]
