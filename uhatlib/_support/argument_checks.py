"""Checks on arguments, shared by every constructor."""

from collections.abc import Mapping, Set
from numbers import Integral
from typing import Any

from uhatlib.errors import BudgetExceeded, UhatError, brief


def one_of(value: object, choices: tuple[str | int, ...], what: str) -> None:
    """Refuse anything but one of the given strings or whole numbers."""
    if not isinstance(value, (str, Integral)) or value not in choices:
        listed = ", ".join(map(repr, choices))
        raise UhatError(f"{what} must be one of {listed}, not {brief(value)}")


def whole_number(value: object, what: str, least: int = 0, limit: int | None = None) -> int:
    """`value` as an int, if it is a whole number of at least `least`.

    One above `limit` makes sense, but would be too much work: it raises BudgetExceeded.
    """
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise UhatError(f"{what} must be a whole number of at least {least}, not {brief(value)}")
    if limit is not None and int(value) > limit:
        raise BudgetExceeded(f"{what} is limited to {limit:,}, not {brief(value)}")
    return int(value)


def as_tuple(items: object, what: str) -> tuple[Any, ...]:
    """The items of a list, tuple, array or generator. Text and unordered containers are refused."""
    if not isinstance(items, (str, bytes, Mapping, Set)):
        try:
            iterator = iter(items)  # type: ignore[call-overload]
        except TypeError:
            pass
        else:
            return tuple(iterator)
    raise UhatError(f"{what} must be a list, not {brief(items)}")


def set_fields(frozen: object, **fields: object) -> None:
    """Store checked values on a frozen dataclass, from its own constructor."""
    for name, value in fields.items():
        object.__setattr__(frozen, name, value)
