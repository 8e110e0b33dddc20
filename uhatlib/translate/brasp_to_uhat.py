"""B-RASP to a UHAT (Lemma 1 and Proposition 6).

Each line of the program becomes a coordinate that is 0 or 1. The hard part is attention: a
program's score is a Boolean test of i and j, and a transformer's is a dot product. So we write the
test as an "and" of parts, its *conjuncts*, and let the dot product count how many of them hold. A
position that passes the whole test then has the highest score.

A guard, which tests j alone, adds one dimension to the dot product, and an equality two, as in
Lemma 1; any other conjunct adds one for each of its cases. A head attends somewhere even
when no position passes, so the test is checked again at the attended position.
"""

from functools import cache

from uhatlib import brasp
from uhatlib.boolean.logic import both, negate, operands
from uhatlib.boolean.nodes import TRUE, Node, atom, postorder
from uhatlib.brasp.predicates import as_node, token_vector
from uhatlib.brasp.sides import cases, separate, tokens_where
from uhatlib.brasp.strict import through_strict_masks
from uhatlib.budget import Meter
from uhatlib.uhat import UHAT, gates
from uhatlib.uhat.circuit import ONE, Circuit, HeadPlan, LinearForm


def translate(program: brasp.Program, meter: Meter) -> UHAT:
    compiler = _Compiler(Circuit(program.alphabet, token_vector, meter))
    for line in program.lines:
        compiler.define(line)
    outputs = {name: compiler.vectors[name] for name in program.outputs}
    return compiler.circuit.build(compiler.vectors[program.lines[-1].name], program.at, **outputs)


class _Compiler:
    def __init__(self, circuit: Circuit) -> None:
        self.circuit = circuit
        self.vectors = {token_vector(token): form for token, form in circuit.tokens.items()}
        self.token_vectors = set(self.vectors)
        self.form, self.head = cache(self._form), cache(self._head)  # lines often share a score

    def define(self, line: brasp.Attention | brasp.PositionWise) -> None:
        if isinstance(line, brasp.PositionWise):
            form = self.form(as_node(line.value))
        elif line.mask in ("j<=i", "j>=i"):  # a UHAT has only strict masks

            def strict(mask: str, default: Node) -> Node:
                return self.fresh_atom(self.attention(line, mask, default))

            form = self.form(through_strict_masks(line, strict))
        else:
            form = self.attention(line, line.mask, as_node(line.default))
        self.vectors[line.name] = self.circuit.named(line.name, form)

    def fresh_atom(self, form: LinearForm) -> Node:
        """An atom for a value that no line names."""
        name = f"value {len(self.vectors)}"
        self.vectors[name] = form
        return atom((name, "i"))

    def _form(self, predicate: Node) -> LinearForm:
        """A predicate of one position."""
        of_tokens: set[Node] = set()  # the parts that depend on the token alone
        for node in postorder(predicate):
            reads_a_line = node.op == "atom" and node.label[0] not in self.token_vectors
            if not reads_a_line and of_tokens.issuperset(node.args):
                of_tokens.add(node)
        leaves = {}
        for node in postorder(predicate, is_leaf=of_tokens.__contains__):
            if node in of_tokens:
                leaves[node] = self.token_sum(node)
            elif node.op == "atom":
                leaves[node] = self.vectors[node.label[0]]
        return gates.expression(self.circuit, predicate, leaves)

    def token_sum(self, predicate: Node) -> LinearForm:
        """Exactly one token's coordinate is 1, so a predicate of the token is a sum: no ReLU."""
        holds = set(tokens_where(predicate, self.circuit.alphabet) or ())
        tokens = self.circuit.tokens
        if 2 * len(holds) <= len(tokens):
            return LinearForm.sum((1, form) for token, form in tokens.items() if token in holds)
        fails = LinearForm.sum((1, form) for token, form in tokens.items() if token not in holds)
        return ONE - fails

    def _head(self, mask: str, tie: str, score: Node) -> HeadPlan:
        """A head whose dot product counts the conjuncts of the score that hold."""
        factors = []
        conjuncts = operands(score, "&") if separate(score).at_i else [score]
        for conjunct in conjuncts:
            for condition, of_j in cases(conjunct, self.circuit.alphabet, self.circuit.meter):
                key = self.form(of_j)
                if key.terms:  # a constant adds the same to every j
                    factors.append((self.form(condition), key))
        return HeadPlan(mask, tie, tuple(factors))

    def attention(self, line: brasp.Attention, mask: str, default: Node) -> LinearForm:
        """The value at the attended position if that passes the score, and else the default."""
        score, value = as_node(line.score), as_node(line.value)
        head = self.head(mask, line.tie, score)

        def at_attended(predicate: Node) -> Node:
            """True where the mask is not empty and the predicate holds of i and the attended j."""
            sides = separate(predicate)
            if not sides.at_i:  # the zero vector of an empty mask reads as false by itself
                return self.fresh_atom(self.circuit.fetch(head, self.form(predicate)))
            fetched = [self.fresh_atom(self.circuit.fetch(head, self.form(p))) for p in sides.at_j]
            return both(at_attended(TRUE), sides.join(sides.at_i, fetched))

        if separate(both(score, value)).at_i:
            taken = self.form(both(at_attended(score), at_attended(value)))
        else:
            taken = self.form(at_attended(both(score, value)))
        if default.op == "false":
            return taken
        return taken + self.form(both(negate(at_attended(score)), default))
