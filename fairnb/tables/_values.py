"""Cells, and what each distinct one could mean."""

import datetime
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from fairnb._common.arrays import Codes, Mask
from fairnb.tables._notes import rows_named

NEARBY = 500  # rows: how far to look for a header, or for what a subtotal adds up
UNCALCULATED = "#uncalculated"  # stands for a formula with no result
_BLANK = f"|{UNCALCULATED}"
_MARKER = r"n/?a|n\.a\.?|nan|none|null|<na>|\\n|[-–—.?]+"  # no value, if among numbers
_ERROR = r"#(?:n/a|div/9!|value!|ref!|name\?|num!|null!|spill!|calc!|#+)"
_UNIT = r"(?:US|[ACR])?[$€£¥₹₽₩₪₺]|USD|EUR|GBP|CHF|CAD|AUD|%"
_TIME = r"[0-9]+(?::[0-5][0-9]){1,2}(?:[.,][0-9]+)?"
_PLAIN_NUMBER = r"-?[0-9]+(\.([0-9]{1,2}|[0-9]{4,}))?"  # not 1.209, which may be thousands
# A number with a decimal point, and one with a comma: in thousands, in lakhs or not grouped.
_POINT = r"([0-9]+|[1-9][0-9]{0,2}(,[0-9]{2})*([,' ][0-9]{3})+)(\.[0-9]*)?|\.[0-9]+"
_COMMA = r"([0-9]+|[1-9][0-9]{0,2}([.' ][0-9]{3})+)(,[0-9]*)?|,[0-9]+"
_NUMBERS = [re.compile(rf"[-+]?(({x})(e[-+]?[0-9]+)?|inf(inity)?)", re.I) for x in (_POINT, _COMMA)]
_PLAIN = dict.fromkeys(map(ord, "\u200b\u200e\u200f\u2060\ufeff"))  # invisible characters
_PLAIN |= {wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)}


class Sheet(NamedTuple):
    """A file's cells, as text or as numbers, under the row numbers that its owner sees."""

    cells: pd.DataFrame
    widths: pd.Series | None = None  # how many cells each row of a text file had
    merged: Sequence[tuple[int, int, int]] = ()  # each row of a merge, and its outer columns
    continued: pd.DataFrame | None = None  # whether each cell is merged with the one above


@dataclass(frozen=True)
class Body:
    """The rows under a header. Each cell is a position among the table's `distinct` values."""

    names: list[str]
    codes: pd.DataFrame
    values: pd.DataFrame

    def __getitem__(self, rows: Mask | slice) -> "Body":
        return replace(self, codes=self.codes.iloc[rows])

    @property
    def rows(self) -> pd.Index:
        return self.codes.index

    def of(self, fact: str) -> Any:
        """One of the facts that `distinct` finds, for every cell."""
        codes = self.codes.to_numpy().T
        return np.asarray(self.values[fact].array[codes.ravel()]).reshape(codes.shape).T

    def says(self, pattern: str) -> Any:
        """The cells that match, in any case."""
        return self.values["form"].str.fullmatch(pattern).to_numpy(bool)[self.codes]

    def quote(self) -> str:
        """Name the rows, and show the start of the first."""
        return quote(self.rows, self[:1].of("text")[0])


def quote(rows: pd.Index, first: Any) -> str:
    return f"{rows_named(rows)}, starting {' | '.join(filter(None, map(tidy, first)))[:60]!r}"


def distinct(cells: np.ndarray) -> tuple[Codes, pd.DataFrame]:
    """Each cell's position among the distinct values, and a row of facts on each of those.

    ``point`` and ``comma`` are the number that it is with either decimal mark. Its ``form`` is
    in lower case with 9 for any digits, and ``outline`` is that form's code.
    """
    codes, found = pd.factorize(cells)
    typed = np.zeros(len(found), dtype=bool)
    if pd.api.types.infer_dtype(found) != "string":
        typed = np.array([not isinstance(cell, str) for cell in found], dtype=bool)
    raw = pd.Series([*map(as_label, found)] if typed.any() else found, dtype=str)
    # Most values are plain numbers or tidy words, and only the rest are looked at one by one.
    plain = typed | raw.str.fullmatch(_PLAIN_NUMBER).to_numpy(dtype=bool)
    untidy = raw[~plain].str.contains("^ | $|  |[^ -~]")
    text = raw.copy()
    text.update(raw[untidy.index[untidy]].map(tidy))
    rest = text[~plain]
    dressed = rest[rest.str.match(rf"[^A-Za-z]|{_UNIT}|[iI]nf")]

    point, unit = np.full(len(text), np.nan), np.full(len(text), "", dtype=object)
    point[plain] = found[plain].astype(float)
    comma = np.where(typed | ~raw.str.contains(".", regex=False), point, np.nan)
    for at, each in zip(dressed.index, dressed, strict=True):
        point[at], comma[at], unit[at] = as_number(each)
    number = ~(np.isnan(point) & np.isnan(comma))
    outline, forms = pd.factorize(
        text.mask(number, "9").str.lower().str.replace("[0-9]+", "9", regex=True)
    )
    blank, marker, error = (forms.str.fullmatch(x)[outline] for x in (_BLANK, _MARKER, _ERROR))
    facts = {"raw": raw, "text": text, "point": point, "comma": comma, "unit": unit}
    facts |= {"outline": outline, "form": pd.Categorical.from_codes(outline, forms)}
    facts |= {"typed": typed, "number": number, "filled": ~blank, "marker": marker, "error": error}
    return codes, pd.DataFrame(facts | {"word": ~(blank | marker | error | number)}, copy=False)


def as_number(text: str) -> tuple[float, float, str]:
    """The number with a decimal point, the number with a decimal comma, and any unit."""
    if re.fullmatch(_TIME, text):
        parts = enumerate(reversed(text.replace(",", ".").split(":")))
        seconds = round(sum(float(part) * 60**power for power, part in parts), 9)
        return seconds, seconds, "times"
    bare = re.sub("[−–]", "-", text).replace("’", "'")
    bare = re.sub(rf"^([-+(]?) ?(?:{_UNIT}) ?| ?(?:{_UNIT})(\)?)$", r"\1\2", bare)
    bare = re.sub(r"^\( ?(.*?) ?\)$|^(.*[.,][0-9]+)-$", r"-\1\2", bare)
    point, comma = (
        float(re.sub(f"[{groups}' ]", "", bare).replace(",", ".")) if fits else np.nan
        for groups, fits in zip(",.", (each.fullmatch(bare) for each in _NUMBERS), strict=True)
    )
    return point, comma, "".join(re.findall(_UNIT, text))


def as_cell(value: Any) -> str | float:
    """Keep a number, and write anything else as a CSV file would hold it."""
    if value is None or value is pd.NaT or (isinstance(value, float) and value != value):
        return ""
    if isinstance(value, datetime.timedelta):
        minutes, seconds = divmod(abs(value.total_seconds()), 60)
        clock = f"{minutes // 60:02.0f}:{minutes % 60:02.0f}:{seconds:09.6f}"
        return "-" * (value.days < 0) + clock.removesuffix(".000000")
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    return value if type(value) in (int, float) else str(value)


def as_label(cell: Any) -> str:
    """Write a cell as text, with no ".0" on a whole number, and "" for a blank."""
    if pd.isna(cell) is True or not str(cell).strip():
        return ""
    return str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)


def tidy(cell: object) -> str:
    """Drop stray and invisible spaces, and write each accented or wide letter one way."""
    return " ".join(unicodedata.normalize("NFC", as_label(cell)).translate(_PLAIN).split())


def fold(name: object) -> str:
    """Reduce a name to what matters when matching it: no case and no stray spaces."""
    return tidy(name).casefold()
