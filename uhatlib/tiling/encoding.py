"""Tilings as words, bottom row first. A cell is its column in n bits, its tile, and `#`."""

from uhatlib._support.argument_checks import whole_number
from uhatlib.errors import UhatError
from uhatlib.tiling.problem import Problem, Rows, RowsLike, as_rows, check_problem
from uhatlib.words import Word, WordLike, as_word


def cell(n: int, column: int, tile: int) -> tuple[str, ...]:
    return (*f"{column:0{n}b}", f"t{tile}", "#")


def encode(problem: Problem, rows: RowsLike) -> Word:
    """Return the word of a tiling, whether or not its colours match.

    The bottom row comes first. A cell is its column in n bits, its tile, and `#`. Raises UhatError
    if there is no row, or one has the wrong width or an unknown tile.

    >>> tiling.encode(tiling.counter(1), [[3, 4]])
    <word '0 t3 # 1 t4 #'>
    """
    placed = (pair for row in as_rows(problem, rows) for pair in enumerate(row))
    return Word(token for column, tile in placed for token in cell(problem.n, column, tile))


def decode(problem: Problem, word: WordLike) -> Rows:
    """Return the rows of the tiling that a word encodes, from the bottom, as indices of tiles.

    If it encodes none, raises UhatError and names the first bad token.

    >>> tiling.decode(tiling.counter(1), "0 t3 # 1 t4 #")
    ((3, 4),)
    """
    check_problem(problem)
    tokens, n = as_word(word, problem.alphabet), problem.n
    tiles: list[int] = []
    for start in range(0, len(tokens), n + 2):
        expected = cell(n, len(tiles) % problem.width, 0)
        for offset, token in enumerate(tokens[start : start + n + 2]):
            if offset == n and token.startswith("t"):
                tiles.append(int(token[1:]))
            elif token != expected[offset]:
                wanted = "a tile" if offset == n else repr(expected[offset])
                raise UhatError(f"token {start + offset + 1} should be {wanted}, not {token!r}")
    if not tokens or len(tokens) % ((n + 2) * problem.width):
        raise UhatError(
            f"the word stops after {len(tokens):,} tokens, "
            f"but each row takes {(n + 2) * problem.width:,}"
        )
    return tuple(tuple(tiles[k : k + problem.width]) for k in range(0, len(tiles), problem.width))


def fold(problem: Problem, position: int) -> tuple[int, int]:
    """Return the row and column of the cell that a word's position belongs to, all from 0.

    Raises UhatError unless the position is a whole number of at least 0.

    >>> tiling.fold(tiling.counter(1), 10)  # a cell has 3 tokens, and a row 2 cells
    (1, 1)
    """
    check_problem(problem)
    return divmod(whole_number(position, "the position") // (problem.n + 2), problem.width)
