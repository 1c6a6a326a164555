"""Labels, lists, numbers and tables as text."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from html import escape
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

UNDEFINED = "–"
MOST_NAMED = 3  # subgroups that one sentence will list
# MathJax leaves these classes alone, so "$5-$10" in a label is not read as maths.
NOT_MATHS = "tex2jax_ignore mathjax_ignore"


class Verdict(NamedTuple):
    """What one table shows, and whether that is a warning."""

    headline: str
    sentences: list[str]
    warns: bool


def subgroup_name(label: Hashable) -> str:
    """A subgroup's labels as one phrase.

    >>> subgroup_name(("orange", "star"))
    'orange, star'
    """
    return ", ".join(map(str, label)) if isinstance(label, tuple) else str(label)


def joined(phrases: Iterable[object], *, most: int = 6) -> str:
    """The first few phrases as one, and how many more there are."""
    names = list(map(str, phrases))
    if len(names) > most:
        names = [*names[:most], f"{len(names) - most:,} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def quoted(labels: Iterable[Hashable], *, most: int = 6) -> str:
    """The first few labels as a phrase, and how many more there are.

    >>> quoted("abc"), quoted("abcde", most=2)
    ('“a”, “b” and “c”', '“a”, “b” and 3 more')
    """
    return joined((f"“{subgroup_name(label)}”" for label in labels), most=most)


def number(value: float, style: str) -> str:
    """A number in one of Python's formats, with a true minus, and no sign if it rounds to zero.

    >>> number(-1234.56, ",.1f"), number(0.25, "+.0%"), number(-0.001, "+.2f")
    ('−1,234.6', '+25%', '0.00')
    """
    size = format(abs(value), style.lstrip("+"))
    if size == format(0, style.lstrip("+")):
        return size
    return ("−" if value < 0 else "+" * style.startswith("+")) + size


def signed(value: float, style: str = ".1%") -> str:
    """A difference as text, with its sign.

    Examples
    --------
    >>> from fairnb.wording import signed
    >>> signed(-0.441), signed(0.2, ".2f"), signed(-0.0001)
    ('−44.1%', '+0.20', '0.0%')
    """
    return number(value, f"+{style}")


def written(
    table: pd.DataFrame, style: str, styles: Mapping[Any, str | Callable[[Any], str]]
) -> pd.DataFrame:
    """A table as text. Fractional numbers are in `style`, unless their column is in `styles`."""

    def write(value: Any, own: str | Callable[[Any], str] | None) -> str:
        if isinstance(value, bool | np.bool_):
            return "yes" if value else "no"
        if pd.isna(value):
            return UNDEFINED
        if callable(own):
            return own(value)
        if isinstance(value, int | np.integer):
            return number(int(value), own or ",")
        is_number = isinstance(value, float | np.floating)
        return number(value, own or style) if is_number else str(value)

    text = table.astype(object)
    for position, name in enumerate(table.columns):
        text.iloc[:, position] = [write(x, styles.get(name)) for x in text.iloc[:, position]]
    return text


def as_html(table: pd.DataFrame, caption: str = "", *, index: bool = True) -> str:
    """A table and a caption as HTML in which every label stays text."""
    with pd.option_context("display.max_colwidth", None):
        body = table.to_html(border=0, index=index)
    note = f"<p>{escape(caption)}</p>" if caption else ""
    return f'<div class="{NOT_MATHS}">{body}{note}</div>'


def missing_note(rows: int, missing: str) -> str:
    """A sentence on the rows that had missing values, if there were any."""
    fate = "dropped" if missing == "drop" else "kept as a group of their own"
    return f" Rows with a missing value, {fate}: {rows:,}." if rows else ""
