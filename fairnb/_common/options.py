"""Refusals of a caller's options, each worded once."""

from collections.abc import Collection
from numbers import Real
from typing import Any


def is_number(value: Any) -> bool:
    """Whether a value is a number. True and False are not."""
    return isinstance(value, Real) and not isinstance(value, bool)


def check_whole(name: str, value: Any, least: int, way_out: str = "") -> int:
    """A whole number of at least `least`."""
    if not is_number(value) or value % 1 or value < least:
        fault = f"{name} must be a whole number, {least} or more, not {value!r}."
        raise ValueError(f"{fault} {way_out}".strip())
    return int(value)


def check_choice(name: str, value: Any, choices: Collection[Any]) -> None:
    """Refuse a value that is not among `choices`."""
    if value not in list(choices):
        raise ValueError(f"{name} must be one of {list(choices)}, not {value!r}.")


def refuse_any(
    found: Collection[Any], fault: str, way_out: str, error: type[ValueError] = ValueError
) -> None:
    """If any labels were `found`, say how many (at "{}" in `fault`), the first, and the way out."""
    for first in found:
        raise error(f"{fault.replace('{}', f'{len(found):,}')}, such as {first!r}. {way_out}")
