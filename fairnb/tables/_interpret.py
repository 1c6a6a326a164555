"""Turn a column of cells into numbers, truth values or labels, and note each interpretation."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from fairnb._common.arrays import Codes
from fairnb._common.columns import words_among_numbers
from fairnb.tables._notes import Note
from fairnb.tables._values import fold
from fairnb.wording import joined

MARKS = {".": "point", ",": "comma"}
MOST_QUOTED = 100  # labels: a column with more may hold names, and a notebook keeps its outputs


class Reading(NamedTuple):
    """The options that `prepare` needs too, to read a column again once its words are gone."""

    decimal: str | None = None
    prefer_point: bool = True
    as_text: tuple[str, ...] = ()


class Ambiguous(ValueError):
    """A column's numbers can be read in more than one way."""


def read(
    codes: Codes, values: pd.DataFrame, name: str, reading: Reading, needed: bool, notes: list[Note]
) -> pd.Series:
    """A column, from what `distinct` found. If it is ambiguous and not `needed`, it stays text."""
    codes, present = pd.factorize(codes)
    used = values.take(present).assign(rows=np.bincount(codes))
    result = used["raw"].where(used["filled"])
    try:
        if fold(name) not in reading.as_text:
            result = _meaning(used, name, reading, notes)
    except Ambiguous as error:
        if needed:
            raise ValueError(f"Column {name!r} {error}.") from None
        notes.append(Note(f"Kept {name!r} as text", f"it {error}"))
    return pd.Series(result.array[codes])


def _meaning(values: pd.DataFrame, name: str, reading: Reading, notes: list[Note]) -> pd.Series:
    text, number, word = values["text"], values["number"], values["word"]

    def note_missing(kind: str, what: str, advice: str = "") -> None:
        if (which := values[kind]).any():
            detail = f"{values['rows'][which].sum():,} cell(s), {_listed(text[which])}{advice}"
            notes.append(Note(f"Read {what} in {name!r} as missing", detail))

    note_missing("error", "spreadsheet errors")
    if word.any():
        if not number.any() and text[word].str.fullmatch("true|false", case=False).all():
            note_missing("marker", "words for no value", "; if they are labels, pass as_text=")
            truths = text.str.lower() == "true"
            return truths if word.all() else truths.astype("boolean").where(word)
    # Codes with leading zeros, and ids too long for a float, would change as numbers.
    elif len(codes := text[text.str.fullmatch("0[0-9]+|[0-9]{16,}")]):
        detail = f"such as {codes.iloc[0]!r}; if it is a score, use pd.to_numeric"
        notes.append(Note(f"Kept {name!r} as text, as it holds codes", detail))
    elif number.any() or not values["marker"].any():
        numbers = _numbers(values[number], name, reading, notes).reindex(values.index)
        note_missing("marker", "words for no value", "; if they are labels, pass as_text=")
        whole = ((numbers.abs() < 2**53) & (numbers == numbers.round())).all()
        return numbers.astype("int64") if whole else numbers

    labels = _merge_spellings(values, name, notes).where(values["filled"] & ~values["error"])
    rows = values["rows"]
    if word.any() and (rows[word].sum() <= rows[number].sum() or word.sum() < number.sum()):
        detail = f"{_listed(labels[word])}. {words_among_numbers(name, labels[word])[:-1]}"
        notes.append(Note(f"Kept {name!r} as text, as some cells are not numbers", detail))
    # As text, a workbook's 1.209 could later pass for thousands.
    fractions = values["typed"] & (values["point"] % 1 > 0)
    return labels.astype(object).mask(fractions, values["point"]) if fractions.any() else labels


def _listed(text: pd.Series) -> str:
    return joined(map(repr, text.unique()))


def _numbers(values: pd.DataFrame, name: str, reading: Reading, notes: list[Note]) -> pd.Series:
    text, unit = values["text"], values["unit"]
    units, plain = sorted({*unit.unique()} - {""}), unit == ""
    # Beside 1:02.3, a plain 58.9 can only be seconds too. Beside 1:02:03, 45 could be minutes.
    seconds = units == ["times"] and text[~plain].str.contains("[.,]").any()
    fits = (seconds and not (values["point"][plain] < 1).any()) or units not in (["%"], ["times"])
    if len(units) > 1 or (plain.any() and not fits):
        mixed = " and ".join(units + ["plain numbers"] * (len(units) == 1))
        raise Ambiguous(
            f"mixes {mixed}, as in {text[~plain].iloc[0]!r}. Put it in one unit, or pass as_text= "
            "if it holds labels"
        )
    numbers = values[_decimal_mark(values, units, reading)] / (100 if units == ["%"] else 1)
    for sign, what in {"%": "percentages", "times": "times"}.items():
        if units == [sign]:
            summary = f"Read the {what} in {name!r} as {'shares' if sign == '%' else 'seconds'}"
            notes.append(Note(summary, f"{text[~plain].iloc[0]!r} is {numbers[~plain].iloc[0]:g}"))
    ordered = np.sort(numbers)
    for twice in ordered[1:][ordered[1:] == ordered[:-1]][:1]:
        if (spellings := text[numbers == twice]).nunique() > 1:
            detail = f"{_listed(spellings)}; if they are different codes, pass as_text="
            notes.append(Note(f"Read different spellings in {name!r} as one number", detail))
    return numbers


def _decimal_mark(values: Any, units: list[str], reading: Reading) -> str:
    """Let the values that can be read only one way settle the column."""
    text = values["text"]
    misfits = {mark: text[values[mark].isna()] for mark in MARKS.values()}
    if reading.decimal and len(wrong := misfits[MARKS[reading.decimal]]):
        raise Ambiguous(
            f"has {len(wrong):,} value(s) that do not fit decimal={reading.decimal!r}, such as "
            f"{wrong.iloc[0]!r}. Write all its numbers one way, or change decimal="
        )
    if reading.decimal:
        return MARKS[reading.decimal]
    if len(misfits["point"]) and len(misfits["comma"]):
        raise Ambiguous(
            f"has both decimal points, as in {misfits['comma'].iloc[0]!r}, and decimal commas, as "
            f"in {misfits['point'].iloc[0]!r}. Write all its numbers one way"
        )
    if len(misfits["point"]) or len(misfits["comma"]):
        return "comma" if len(misfits["point"]) else "point"
    # Nobody writes $52,000 for 52 dollars.
    money = any(unit in "$£¥₹" or (reading.prefer_point and unit != "%") for unit in units)
    differ = text[values["point"] != values["comma"]]
    with_comma = differ.str.contains(",")
    if len(
        unclear := differ[(with_comma & (not money)) | (~with_comma & (not reading.prefer_point))]
    ):
        raise Ambiguous(
            f"has {len(unclear):,} value(s) such as {unclear.iloc[0]!r}, whose mark could divide "
            'thousands or start the decimals. Pass decimal="." if a half is written 0.5 in this '
            'file, or decimal="," if it is written 0,5'
        )
    return "point"


def _merge_spellings(values: pd.DataFrame, name: str, notes: list[Note]) -> pd.Series:
    """Give each cell the commonest spelling of its label."""
    text = values["text"]
    key = text.str.lower().str.removesuffix(".")
    key.update(key[key.str.fullmatch(r"(?:[a-z]\. ?)+[a-z]")].str.replace("[. ]", "", regex=True))
    varied = values.assign(key=key)[key.duplicated(keep=False) & values["filled"]]
    if varied.empty:
        return text
    # Sorting first means that a tie never depends on the order of the rows.
    votes = varied.groupby(["key", "text"], as_index=False)[["rows"]].sum()
    winners = votes.sort_values("rows", ascending=False, kind="stable").drop_duplicates("key")
    varied = varied.assign(new=varied["key"].map(winners.set_index("key")["text"]))
    merged = [
        f"{x.raw!r} ({x.rows:,}) into {x.new!r}" for x in varied.itertuples() if x.raw != x.new
    ]
    if merged:
        quotable = len(text) <= MOST_QUOTED
        found = joined(sorted(merged), most=20) if quotable else f"{len(merged):,} of them"
        summary = f"Merged spellings in {name!r} that differ only in how they were typed"
        notes.append(Note(summary, f"{found}; as_text= keeps them apart"))
    return text.mask(text.index.isin(varied.index), varied["new"]) if merged else text
