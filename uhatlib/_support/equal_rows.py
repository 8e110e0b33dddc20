"""Grouping equal rows of a table that is stored column by column."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

_LARGEST_CODE = 2**62


class Classes(NamedTuple):
    of: NDArray[np.intp]  # each row's class
    members: NDArray[np.intp]  # one row of each class


def classify(columns: Iterable[NDArray[Any]], rows: int) -> Classes:
    """Number the distinct rows. The columns hold bools or integers of any size."""
    code, codes = np.zeros(rows, np.int64), 1
    for column in columns if rows else ():
        low = int(column.min())
        span = int(column.max()) - low + 1
        if column.dtype == object or span > rows:
            distinct, column = np.unique(column, return_inverse=True)
            low, span = 0, len(distinct)
        if codes * span > _LARGEST_CODE:
            distinct, dense = np.unique(code, return_inverse=True)
            code, codes = dense.astype(np.int64), len(distinct)
        code, codes = code * span + (column.astype(np.int64) - low), codes * span
    if codes > 4 * rows + 1_000:
        _, members, of = np.unique(code, return_index=True, return_inverse=True)
        return Classes(of, members)
    first = np.full(codes, -1, np.intp)  # few codes need no sorting
    first[code[::-1]] = np.arange(rows)[::-1]
    return Classes((first >= 0).cumsum()[code] - 1, first[first >= 0])
