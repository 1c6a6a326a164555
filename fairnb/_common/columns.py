"""One column of a table, checked: as numbers, or as numbered labels."""

import json
import re
from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd

from fairnb._common.arrays import Codes, Floats, Mask

MISSING_LABEL = "(missing)"
DIGITS = 12  # a weighted sum of marks is right to about 15, so the rest is rounding error
# "None" and "NA" are not here, as they may be real labels.
_PHRASE = (
    r"\((missing|blank|empty)\)|[-–—?]+|n/a|null|unknown|no (answer|response)|opt(ed)?.out"
    r"|(information )?(declined?|refused)( to [\w -]+)?"
    r"|(prefer(s|red)? not|cho+se not|d(o|oes|id) ?n.t (wish|want)) to [\w -]+"
    r"|((would |i.d )?rather|did) ?n.t (say|answer|disclose|respond|(self.)?identify)"
    r"|(not |un)(answered|available|declared|disclosed|given|known|provided|recorded|reported"
    r"|specified|stated)"
)
# Some systems join two of those, or add the country.
_NON_ANSWER = re.compile(rf"({_PHRASE})( ?/ ?({_PHRASE}))*( \(.+\))?")
_DRESSED_NUMBER = r"(?:[-+−–( $€£¥₹%]|US\$|USD|EUR|GBP|CHF|CAD|AUD)*"


def check_table(data: pd.DataFrame) -> pd.DataFrame:
    """Refuse anything but a DataFrame."""
    if not isinstance(data, pd.DataFrame):
        raise ValueError(f"The candidates must be a DataFrame, not a {type(data).__name__}.")
    return data


def column(data: pd.DataFrame, name: Hashable) -> pd.Series:
    """The one column called `name`."""
    check_table(data)
    if not isinstance(name, Hashable):
        raise ValueError(
            f"Name one column here, not a {type(name).__name__}. To break ties by a stated rule, "
            "rank first: ordered = data.sort_values(columns, ascending=[False, True]); "
            "data['rank'] = ordered.groupby(columns, sort=False).ngroup() + 1. Then select by "
            "'rank', with ascending=True."
        )
    found = sum(label == name for label in data.columns)
    if found == 0:
        raise ValueError(f"There is no column {name!r}. Choose from {list(data.columns)}.")
    if found > 1:
        raise ValueError(f"{found} columns are called {name!r}. Rename all but one.")
    return data[name]


def numbers(data: pd.DataFrame, name: Hashable) -> Floats:
    """A column as finite floats, with NaN where a value is missing."""
    values = column(data, name)
    if not pd.api.types.is_numeric_dtype(values):
        values = values.astype(object)
        is_number = values.map(lambda value: hasattr(value, "__float__")).to_numpy(dtype=bool)
        is_text, text = ~is_number & values.notna().to_numpy(), values.astype(str)
        # A value such as "$1,200" can be read as a number, and "no show" or "3W" cannot.
        dressed = text.str.fullmatch(rf"{_DRESSED_NUMBER}\.?\d[\d.,:' ]*{_DRESSED_NUMBER}\)?")
        words = is_text & (~dressed & pd.to_numeric(text, errors="coerce").isna()).to_numpy(bool)
        refuse(data[name], words, "non-numeric", words_among_numbers(name, text[words]))
        way_out = (
            'Text sorts "9" above "10", so convert the column first: with pd.to_numeric, or by '
            "reading the file with fairnb.read_table."
        )
        refuse(data[name], is_text, "non-numeric", way_out)
    floats = values.to_numpy(dtype=float, na_value=np.nan)
    refuse(values, np.isinf(floats), "infinite", "Correct or remove those rows.")
    return floats


def words_among_numbers(name: Hashable, words: pd.Series) -> str:
    """The way from a column with these words in it to a column of scores."""
    if words.nunique() > 50:
        return "If it is meant to be a score, correct those cells in the file."
    merge = {name: dict.fromkeys(words.unique())}
    return (
        f"To make it a score, use fairnb.tables.prepare(data, merge={merge}) with a number in "
        "place of each None. A None that stays is a blank, which missing='drop' leaves out."
    )


def level_ties(scores: Floats) -> Floats:
    """Scores rounded to `DIGITS` significant digits, though never to less than a whole number.

    >>> level_ties(np.array([0.7 * 88 + 0.3 * 76, 1234567890123.0])).tolist()
    [84.4, 1234567890123.0]
    """
    with np.errstate(divide="ignore"):
        decimals = DIGITS - 1 - np.floor(np.log10(np.abs(scores)))
    # Looking a power up is faster than computing it. fmax also turns a blank's NaN into 0.
    scale = (10 ** np.arange(301.0))[np.fmax(decimals, 0).clip(max=300).astype(int)]
    return np.asarray(np.rint(scores * scale) / scale)


def encode(values: pd.Series) -> tuple[Codes, pd.Index]:
    """Number a column's labels in sorted (or category) order, with −1 for missing or blank."""
    try:
        codes, uniques = pd.factorize(values, sort=True)
    except TypeError:  # such as dates among numbers, which have no order but as text
        order = sorted(values.dropna().unique(), key=str)
        codes, uniques = pd.factorize(values.astype(pd.CategoricalDtype(order)), sort=True)
    labels = pd.Index(np.asarray(uniques, dtype=object).tolist(), tupleize_cols=False)
    for position, label in enumerate(labels):
        if isinstance(label, str) and not label.strip():
            codes = np.where(codes == position, -1, codes)
    return codes, labels


def label_missing(name: Hashable, codes: Codes, labels: pd.Index) -> tuple[Codes, pd.Index]:
    """Make a group of the rows that `encode` found missing, if there are any."""
    if codes.min() >= 0:
        return codes, labels
    if MISSING_LABEL in labels:
        raise ValueError(f"Column {name!r} already has a group {MISSING_LABEL!r}. Rename it.")
    return np.where(codes < 0, len(labels), codes), pd.Index([*labels, MISSING_LABEL])


def check_spellings(name: Hashable, labels: pd.Index) -> None:
    """Refuse labels that differ only in case or spaces, since each would be a group of its own."""
    usual: dict[str, Hashable] = {}
    for label in sorted(labels, key=lambda label: (len(str(label)), str(label))):
        usual.setdefault(squeezed(label), label)
    if merge := {x: usual[key] for x in labels if (key := squeezed(x)) and usual[key] != x}:
        raise ValueError(
            f"Column {name!r} has {len(merge):,} label(s) that differ from another only in case or "
            f"spaces. Join them with fairnb.tables.prepare(data, merge={ {name: merge} }). If they "
            "are different groups, rename them."
        )


def squeezed(label: object) -> str:
    """A label with no capitals and no spaces."""
    return "".join(str(label).casefold().split())


def is_unknown(label: Hashable) -> bool:
    """Whether a group, or any part of a subgroup, is made of blanks or of non-answers.

    >>> [is_unknown(x) for x in ["N/A", ("F", "I don't wish to answer"), "None"]]
    [True, True, False]
    """
    parts = label if isinstance(label, tuple) else (label,)
    return any(_NON_ANSWER.fullmatch(str(x).lower().strip(" .").removeprefix("i ")) for x in parts)


def identities(data: pd.DataFrame, name: Hashable | None, within: Hashable = None) -> pd.Index:
    """What each row is called: its value in the column `name`, or else its label in the index.

    A name may recur only in different groups of the column `within`.
    """
    if name is None:
        return data.index
    names = column(data, name)
    way_out = "Give each candidate an id of their own, such as an application number."
    refuse(names, encode(names)[0] < 0, "missing", way_out)
    entries = pd.DataFrame({"name": list(map(squeezed, names.tolist()))})
    entries["within"] = 0 if within is None else encode(column(data, within))[0]
    way_out = f"Case and spaces aside, an id may appear only once. Remove any copies. {way_out}"
    refuse(names, entries.duplicated().to_numpy(), "repeated", way_out)
    return pd.Index(names)


def refuse(
    values: pd.Series, bad: Mask, fault: str, way_out: str, *, of: str = "", quote: bool = True
) -> None:
    """If any values are `bad`, name the column, how many, the first of them and the way out."""
    if not bad.any():
        return
    count, (label, value) = int(bad.sum()), next(iter(values[bad].items()))
    example = f" ({value!r})" if quote and fault != "missing" else ""
    raise ValueError(
        f"Column {values.name!r}{of and f' of {of}'} has {count:,} {fault} "
        f"value{'s' * (count > 1)}, the first {_place(values, label)}{example}. {way_out}"
    )


def _place(values: pd.Series, label: Any) -> str:
    """A row by its number in the file, for as long as it has the index that `read_table` gave."""
    rows, index = json.loads(values.attrs.get("rows", "[]")), values.index
    as_read = index.dtype.kind == "i" and not (isinstance(index, pd.RangeIndex) or index.name)
    if as_read and 0 <= label < len(rows):
        return f"in row {rows[label]} of the file"
    return f"at index {label}"


def with_flag(data: pd.DataFrame, name: str, yes: list[Any] | None = None) -> pd.DataFrame:
    """A copy of `data` in which a column is 1 where it had a value in `yes`, 0 or missing."""
    codes, labels = encode(column(data, name))
    values = labels.tolist()
    if yes is None:
        others = [values[code] for code in np.unique(codes[codes >= 0])]
        if others := [value for value in others if value not in (0, 1)]:
            raise ValueError(
                f"Column {name!r} has {len(others):,} value(s) other than True and False or 1 and "
                f"0, such as {others[0]!r}. Say which means yes: compare the column with it, or "
                "in audit_outcomes pass it as selected=. If it is how many were selected, name "
                "instead the column of how many applied, as applicants=."
            )
        yes = [1]
    flagged = data.copy(deep=False)
    # The code for missing, −1, picks the NaN at the end.
    flagged[name] = np.array([*(value in yes for value in values), np.nan], dtype=float)[codes]
    return flagged
