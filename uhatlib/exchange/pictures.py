"""A DFA as a picture: in TikZ, laid out by distance from the start, or for Graphviz to lay out."""

from collections import defaultdict

import numpy as np

from uhatlib.boolean.latex_names import latex_name, latex_text
from uhatlib.dfa import DFA
from uhatlib.dfa.automaton import flags_of, table_of
from uhatlib.errors import BudgetExceeded, UhatError, brief
from uhatlib.model import check_model

_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;", "\n": "\\n"})
_MAX_STATES = 200  # in a row they are five metres wide, near the largest length that TeX has


def to_tikz(dfa: DFA) -> str:
    r"""Return a DFA as a `tikzpicture`, as it stands, the sink included.

    The first line says what the document must load. Raises UhatError for a model that is not a DFA,
    and BudgetExceeded for over 200 states.

    >>> print(exchange.to_tikz(dfa.DFA("ab", {0: {"a": 0, "b": 0}}, 0, [0])), end="")
    % needs \usepackage{amsmath, amssymb, tikz} and \usetikzlibrary{automata}
    \begin{tikzpicture}[->, >=stealth, auto, initial text=, x=25mm, y=25mm]
      \node[state, initial, accepting] (q0) at (0, 0) {$0$};
      \path (q0) edge[loop above] node {$a, b$} (q0);
    \end{tikzpicture}
    """
    _check_dfa(dfa, "to_tikz")
    if dfa.num_states > _MAX_STATES:
        raise BudgetExceeded(f"a picture has at most {_MAX_STATES} states, not {dfa.num_states:,}")
    table, place = table_of(dfa), _layout(dfa)
    lines, edges = [], defaultdict(list)
    for k, (state, accepts) in enumerate(zip(dfa.states, flags_of(dfa), strict=True)):
        style = "state" + ", initial" * (k == 0) + ", accepting" * accepts
        x, y = place[k]
        lines.append(rf"\node[{style}] (q{k}) at ({x:g}, {y:g}) {{${latex_name(str(state))}$}};")
        for token, target in zip(dfa.alphabet, table[k], strict=True):
            edges[k, target].append(latex_text(token))
    for (source, target), tokens in edges.items():
        (x, y), (to_x, to_y) = place[source], place[target]
        if source == target:
            shape = "[loop below]" if y < 0 else "[loop above]"
        elif max(abs(to_x - x), abs(to_y - y)) > 1.5:
            shape = _arc(place, source, target)
        else:
            shape = "[bend left=15]" if (target, source) in edges else ""
        lines.append(rf"\path (q{source}) edge{shape} node {{${', '.join(tokens)}$}} (q{target});")
    return (
        "% needs \\usepackage{amsmath, amssymb, tikz} and \\usetikzlibrary{automata}\n"
        "\\begin{tikzpicture}[->, >=stealth, auto, initial text=, x=25mm, y=25mm]\n"
        + "".join(f"  {line}\n" for line in lines)
        + "\\end{tikzpicture}\n"
    )


def _arc(place: dict[int, tuple[int, float]], source: int, target: int) -> str:
    """The flattest curve that clears the other states. TikZ's `bend` overflows on a long edge."""
    start, t = complex(*place[source]), np.linspace(0, 1, 30)[:, None]
    way = complex(*place[target]) - start
    others = np.array([complex(*place[k]) for k in place if k not in (source, target)])

    def clearance(bow: float) -> float:
        curve = start + way * (t + 3j * bow * t * (1 - t))
        return float(abs(curve - others).min(initial=0.3))

    bow = max((0.2, 0.3, 0.4, 0.5), key=clearance)
    out, back = (f"+({z.real:.2f}, {z.imag:.2f})" for z in way * (np.array([1, -1]) / 3 + bow * 1j))
    return f"[controls={{{out} and {back}}}]"


def _layout(dfa: DFA) -> dict[int, tuple[int, float]]:
    """A column for each distance, and a last one for the states that cannot be reached."""
    table, columns, left = table_of(dfa), [[0]], set(range(1, dfa.num_states))
    while left:
        columns.append(sorted(left & {t for s in columns[-1] for t in table[s]} or left))
        left -= set(columns[-1])
    return {
        state: (x, (len(column) - 1) / 2 - k)
        for x, column in enumerate(columns)
        for k, state in enumerate(column)
    }


def to_dot(dfa: DFA) -> str:
    """Return a DFA as text in Graphviz's DOT language, as it stands, the sink included.

    An edge lists its tokens between spaces. Raises UhatError for a model that is not a DFA.

    >>> print(exchange.to_dot(dfa.DFA("ab", {0: {"a": 0, "b": 0}}, 0, [0])), end="")
    digraph {
      rankdir=LR;
      start [shape=point];
      0 [label="0", shape=doublecircle];
      start -> 0;
      0 -> 0 [label="a b"];
    }
    """
    _check_dfa(dfa, "to_dot")
    lines = ["rankdir=LR", "start [shape=point]"]
    for k, (state, accepts) in enumerate(zip(dfa.states, flags_of(dfa), strict=True)):
        lines.append(f"{k} [{_label(state)}, shape={'doublecircle' if accepts else 'circle'}]")
    lines.append("start -> 0")
    for k, row in enumerate(table_of(dfa)):
        edges = defaultdict(list)
        for token, target in zip(dfa.alphabet, row, strict=True):
            edges[target].append(token)
        lines += [f"{k} -> {to} [{_label(' '.join(tokens))}]" for to, tokens in edges.items()]
    return "digraph {\n" + "".join(f"  {line};\n" for line in lines) + "}\n"


def _check_dfa(dfa: object, caller: str) -> None:
    check_model(dfa)
    if not isinstance(dfa, DFA):
        raise UhatError(f"{caller} takes a DFA; use translate.to_dfa on {brief(dfa)}")


def _label(value: object) -> str:
    """Graphviz limits a quoted string's length, and joins short ones at a `+`."""
    text = str(value)
    pieces = (text[k : k + 1000].translate(_ESCAPES) for k in range(0, len(text) or 1, 1000))
    return "label=" + " + ".join(f'"{piece}"' for piece in pieces)
