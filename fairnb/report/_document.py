"""The parts of a report. Both files are written from these alone, so neither says more."""

from collections.abc import Callable
from typing import Any, NamedTuple

import pandas as pd

from fairnb.wording import Verdict, written


def percent(rounded: bool) -> Callable[[float], str]:
    """How to write a share. One that comes from `rounded` counts says so."""
    if not rounded:
        return "{:.1%}".format
    # "About 0%" would be read as nobody, and 2 of 25 is 8%.
    return lambda share: f"about {share:.0%}" if share else "under 3 people"


class Table(NamedTuple):
    name: str  # short, as it also names the sheet
    caption: str
    cells: pd.DataFrame
    styles: dict[Any, Any]  # as for `written`; any other number is written in full
    on_page: Any = slice(None)  # which rows, if the page has room for only some

    @property
    def text(self) -> pd.DataFrame:
        return written(self.cells, ",.15g", self.styles)


class Bars(NamedTuple):
    """Shares as bars, with a row a label and a column a style of bar, beside any dashed line."""

    caption: str
    shares: pd.DataFrame
    text: Callable[[float], str]
    line: float


class Curves(NamedTuple):
    """For each subgroup, a point (k, B with no quota, B with one) at each of a few k."""

    caption: str
    panels: dict[str, list[tuple[float, float, float]]]


Part = str | Verdict | Table | Bars | Curves  # a str is a paragraph
Sections = dict[str, list[Part]]
