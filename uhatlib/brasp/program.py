"""The program as a model."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

from uhatlib._support.argument_checks import as_tuple, set_fields
from uhatlib._support.bit_rows import BitRows
from uhatlib.boolean import position
from uhatlib.boolean.nodes import atoms_of, postorder
from uhatlib.boolean.parsing import as_text
from uhatlib.brasp import dialect, fast, semantics, syntax
from uhatlib.brasp.lines import Attention, Line, as_latex, check_line, parts_of
from uhatlib.brasp.predicates import token_vector
from uhatlib.brasp.syntax import output_names
from uhatlib.errors import UhatError, brief, suggestion
from uhatlib.model import Model, check_at, check_trace_size
from uhatlib.trace import Row
from uhatlib.words import Alphabet, Codes, Word, WordLike, as_alphabet, same_alphabet

_MAX_DISPLAYED_LINES = 200
Names = Iterable[str]  # or one string, such as "Y_a Y_b"


@dataclass(frozen=True)
class Size:
    """A program's size."""

    lines: int  #: operations of both kinds
    attention: int  #: attention lines
    nodes: int  #: distinct atoms and connectives, summed over the lines
    depth: int  #: the longest chain of attention lines in which each depends on the one before


@dataclass(frozen=True, init=False, repr=False)
class Program(Model):
    """A B-RASP program. Its last line is the output, read at the position `at`, "first" or "last".

    Unless you choose `at`, a program whose output only looks forward is read at the first position,
    and any other at the last. One that is read elsewhere prints a line such as `# at: first`.
    `outputs` names lines that count at every position, as in `verify.counterexample`.

    `parse` and `Builder` are the usual ways to make one. The constructor takes `PositionWise` and
    `Attention` lines, and an alphabet. It raises UhatError if there is no line, if a name is
    defined twice, if a line reads a vector that is not yet defined, or if an output is no line.

    >>> program = brasp.parse("P(i) := Q_a(i)", alphabet="ab")
    >>> brasp.Program(program.lines, "ab", at="first").accepts("ab")
    True
    """

    lines: tuple[Line, ...]
    alphabet: Alphabet
    at: str
    outputs: tuple[str, ...]

    def __init__(
        self, lines: Iterable[Line], alphabet: WordLike, at: str | None = None, outputs: Names = ()
    ) -> None:
        lines = as_tuple(lines, "a program's lines (for text, use brasp.parse)")
        set_fields(self, lines=lines, alphabet=as_alphabet(alphabet), outputs=output_names(outputs))
        if not lines:
            raise UhatError("the program has no lines; it needs one at least, the output")
        defined = set(map(token_vector, self.alphabet))
        for line in lines:
            check_line(line, defined)
            defined.add(line.name)
        set_fields(self, at=self._usual_at if at is None else at)
        check_at(self.at)
        names = dict.fromkeys(line.name for line in lines)
        if odd := [name for name in self.outputs if name not in names]:
            raise UhatError(f"no line defines the output {odd[0]}{suggestion(odd[0], names)}")

    def line(self, name: str) -> Line:
        """Return the line that defines the vector of that name. Raises UhatError if none does.

        >>> program = brasp.parse("P(i) := rightmost [j<i, 1] Q_a(j) : 0", alphabet="ab")
        >>> program.line("P").mask
        'j<i'
        """
        for line in self.lines:
            if line.name == name:
                return line
        raise UhatError(f"the program has no line named {brief(name)}")

    def with_line(self, text: str) -> Program:
        """Return a copy in which `text`, such as `C(i) := ...`, replaces the line of that name.

        Raises UhatError if there is no such line, and ParseError if the text is malformed.

        >>> program = brasp.parse("P(i) := Q_a(i)", alphabet="ab")
        >>> program.with_line("P(i) := Q_b(i)").accepts("ab")
        True
        """
        text = as_text(text, "a line")
        place = self.lines.index(self.line(syntax.first_name(text)))
        new = syntax.read(text, self.alphabet, [line.name for line in self.lines[:place]])
        return replace(self, lines=(*self.lines[:place], *new, *self.lines[place + 1 :]))

    def size(self) -> Size:
        """Return the numbers of lines, of attention lines, and of nodes, and the depth.

        >>> brasp.parse("P(i) := Q_a(i) | Q_b(i)", alphabet="abc").size()
        Size(lines=1, attention=0, nodes=3, depth=0)
        """
        attention = sum(isinstance(line, Attention) for line in self.lines)
        nodes, depth = 0, dict[str, int]()
        for line in self.lines:
            nodes += len(parts := postorder(*parts_of(line).values()))
            read = (depth.get(node.label[0], 0) for node in parts if node.op == "atom")
            depth[line.name] = isinstance(line, Attention) + max(read, default=0)
        return Size(len(self.lines), attention, nodes, max(depth.values()))

    def latex(self) -> str:
        r"""Return the lines as LaTeX in the paper's notation, without dollar signs.

        It needs the packages amsmath and amssymb. Raises BudgetExceeded if a line is too large to
        write out.

        >>> print(brasp.parse("P(i) := rightmost [j<i, 1] Q_a(j) : 0", alphabet="ab").latex())
        \begin{aligned}
        P(i) &:= \;\blacktriangleright_j [j < i,\; 1]\; Q_a(j) : 0
        \end{aligned}
        """
        mark = "" if self.at == self._usual_at else position.latex_mark(self.at)
        rows = " \\\\\n".join(map(as_latex, self.lines))
        return "\\begin{aligned}\n" + rows + "\n\\end{aligned}" + mark

    def __str__(self) -> str:
        return self._heading() + "\n".join(map(str, self.lines))

    def __repr__(self) -> str:
        if len(self.lines) > _MAX_DISPLAYED_LINES:
            return f"<B-RASP program of {len(self.lines):,} lines>"
        return self._heading() + "\n".join(map(repr, self.lines))

    def _heading(self) -> str:
        at = "" if self.at == self._usual_at else f"# at: {self.at}\n"
        return at + (f"# outputs: {' '.join(self.outputs)}\n" if self.outputs else "")

    @cached_property
    def _usual_at(self) -> str:
        """Nothing lies after the last position, so there a look forward would find nothing."""
        read_here, masks = {self.lines[-1].name}, set()
        for line in reversed(self.lines):
            if line.name in read_here:
                labels = (node.label for node in atoms_of(*parts_of(line).values()))
                read_here.update(name for name, place in labels if place == "i")
                if isinstance(line, Attention) and line.mask != "all":
                    masks.add(line.mask)
        return "first" if masks and masks <= {"j>i", "j>=i"} else "last"

    @cached_property
    def _runner(self) -> fast.Runner:
        return fast.Runner(self.lines, self.alphabet)

    def _accepts(self, codes: Codes) -> bool:
        return BitRows(len(codes)).read(self._runner.vectors(codes)[self.lines[-1].name], self.at)

    def _bits(self, codes: Codes, names: Names) -> list[object]:
        """These lines' bits at every position, by the fast path."""
        vectors = self._runner.vectors(codes)
        return [BitRows(len(codes)).unpack(vectors[name]) for name in names]

    def _rows(self, word: Word) -> list[Row]:
        check_trace_size(len(self.alphabet) + len(self.lines), word)
        return semantics.rows(self.lines, self.alphabet, word)


def parse(
    text: str, alphabet: WordLike | None = None, at: str | None = None, outputs: Names | None = None
) -> Program:
    """Return the program that a text writes, with one operation on each line.

    It may open with a bare line such as `Q_a(i)` for each token, and then needs no `alphabet`. The
    last line is the output, read at the position `at`, "first" or "last". Without `at`, a comment
    `# at: first` in the text decides. Without that, it is the first if the output only looks
    forward, and otherwise the last. `outputs`, or else a comment line `# outputs: Y_a Y_b`, names
    the lines that count at every position. Raises ParseError for bad syntax or an undefined
    vector, and UhatError if there is no alphabet, or if an output is no line.

    A text with a line such as `alphabet a b` is read in the dialect of the llm_verification
    project, which is always read at the last position.

    >>> after_a = brasp.parse("P(i) := rightmost [j<i, 1] Q_a(j) : 0", alphabet="ab")
    >>> after_a.trace("abba")["P"]
    (0, 1, 0, 0)
    """
    text = position.without_latex_mark(as_text(text, "a program"))
    if at is None:
        at = position.stated_by(position.comments_in(text))
    if tokens := dialect.alphabet_of(text):
        same_alphabet(tokens, alphabet := as_alphabet(tokens if alphabet is None else alphabet))
        if at not in (None, "last"):
            raise UhatError("a program with an `alphabet` line is read at the last position")
    elif alphabet is None and not (alphabet := syntax.declared_tokens(text)):
        raise UhatError("give an alphabet, or open the program with a line `Q_a(i)` for each token")
    alphabet = as_alphabet(alphabet)
    lines = dialect.read(text, alphabet) if tokens else syntax.read(text, alphabet)
    if outputs is None:
        outputs = syntax.stated_outputs(text, [line.name for line in lines])
    return Program(lines, alphabet, at, outputs)
