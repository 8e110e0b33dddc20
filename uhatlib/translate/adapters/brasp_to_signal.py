"""B-RASP to a signal: a score's parts at i are the query, and its parts at j the key."""

from functools import cache

from uhatlib import brasp
from uhatlib._support.bit_rows import BitRows
from uhatlib.boolean import logic
from uhatlib.boolean.nodes import FALSE, Node, atom, fold
from uhatlib.brasp.predicates import as_node, token_vector
from uhatlib.brasp.sides import separate
from uhatlib.brasp.strict import through_strict_masks
from uhatlib.budget import Meter
from uhatlib.engine import signals
from uhatlib.engine.arrays import in_order
from uhatlib.engine.scores import Match, dot
from uhatlib.masks import prefers_near
from uhatlib.translate.adapters.truths import Truth, as_signal, connect
from uhatlib.words import Alphabet

_JUST_ONE = 0b10  # the set of values at which a signal of 0s and 1s holds


def translate(program: brasp.Program, alphabet: Alphabet, meter: Meter, *names: str) -> list[Node]:
    """The signals of the named lines, and then the last line's."""
    vectors: dict[object, Truth] = {token_vector(a): 1 << k for k, a in enumerate(alphabet)}

    def step(node: Node, args: list[Truth]) -> Truth:
        meter.spend(15, "reading the program")
        if node.op == "atom":
            return vectors[node.label[0]]
        return connect(node.op, args, len(alphabet))

    def signal(predicate: Node) -> Node:
        return as_signal(fold(predicate, step), len(alphabet))

    def entries(side: str, parts: list[Node]) -> tuple[list[Node], list[Node]]:
        """A query's or a key's signals, and for each part the atom of a `Match` that reads it."""
        truths = [fold(part, step) for part in parts]
        row = [truth for truth in truths if isinstance(truth, Node)]
        atoms: dict[Truth, Node] = {s: atom((side, k, _JUST_ONE)) for k, s in enumerate(row)}
        # The parts that read only the token may be thousands, and share one entry.
        if sets := [truth for truth in truths if isinstance(truth, int)]:
            atoms |= {tokens: atom((side, len(row), tokens)) for tokens in sets}
            row.append(first_alike(frozenset(sets)))
        return row, [atoms[truth] for truth in truths]

    @cache
    def first_alike(sets: frozenset[int]) -> Node:
        """The first token that is in the same sets as the position's."""
        meter.spend(50 + len(sets) * (15 + len(alphabet) // 100), "reading the program")
        letter, first = in_order(map(BitRows(len(alphabet)).unpack, sets), len(alphabet))
        return signals.of_token(first[letter].tolist())

    def attention(line: brasp.Attention) -> Node:
        score, value = separate(as_node(line.score)), separate(as_node(line.value))
        (query, at_i), (key, at_j) = entries("i", score.at_i), entries("j", score.at_j)
        scoring, match = [*query, *key], Match(score.join(at_i, at_j), max(2, len(alphabet)))

        def strict(mask: str, default: Node) -> Node:
            if match.frame is FALSE:
                return default
            sides = (mask == "j<i", prefers_near(mask, line.tie))
            spec = signals.HeadSpec(*sides, match if scoring else dot, len(query), len(key))
            wanted = (signals.ONE, *map(signal, value.at_j))
            heads = [signals.attend(spec, *scoring, each) for each in wanted]
            vectors.update((head, head) for head in heads)
            found, *fetched = (atom((head, "i")) for head in heads)
            taken = value.join(value.at_i, fetched)
            if value.frame is atom(("j", 0)):  # a head gives 0 where nothing matches
                return logic.either(taken, logic.both(logic.negate(found), default))
            return logic.choose(found, taken, default)

        return through_strict_masks(line, strict)

    for line in program.lines:
        predicate = attention(line) if isinstance(line, brasp.Attention) else as_node(line.value)
        vectors[line.name] = fold(predicate, step)
    return [as_signal(vectors[name], len(alphabet)) for name in (*names, program.lines[-1].name)]
