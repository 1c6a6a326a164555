"""The refusals that are particular to an audit of outcomes."""

from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from fairnb._common.arrays import Codes
from fairnb._common.columns import (
    check_spellings,
    column,
    encode,
    is_unknown,
    label_missing,
    numbers,
    refuse,
    squeezed,
)
from fairnb._common.counts import check_people
from fairnb._common.pool import NO_LABEL, amounts
from fairnb.outcomes._rates import totals


def split_applicants(
    data: pd.DataFrame, outcome: str, applicants: str, groups: list[Any]
) -> pd.DataFrame:
    """Give each row of applicants and hires a row for those selected, and one for the rest."""
    applied, won = (amounts(data, name, whole=True) for name in (applicants, outcome))
    way_out = f"{applicants!r} must count everyone who applied, the selected included."
    refuse(data[outcome], won > applied, "impossible", way_out)
    for name in groups:  # now, while each row is counted once
        labels = column(data, name)
        refuse(labels, (encode(labels)[0] < 0) & (applied > 0), "missing", NO_LABEL)
    sides: Any = [{outcome: 1, applicants: won}, {outcome: 0, applicants: applied - won}]
    return pd.concat([data.assign(**side) for side in sides])


def check_rows(data: pd.DataFrame, outcome: str, groups: list[Any], counts: str | None) -> None:
    """Refuse a table of counts that is about to be taken for something else."""
    if counts is None:
        way_out = (
            "If the outcome says whether they were selected, pass counts={name!r}. If it says how "
            "many of them were, pass applicants={name!r}."
        )
        check_people(data, [outcome, *groups], way_out)
    elif column(data, outcome).dtype.kind in "if" and numbers(data, counts).max() > 1:
        labels = [name for name in data if name in groups or data[name].dtype.kind not in "if"]
        if not data.duplicated(labels).any():
            raise ValueError(
                f"Each group has only one row, so {outcome!r} seems to be how many were selected. "
                f"Pass applicants={counts!r} in place of counts=. If it says whether they were, "
                "write it as True and False."
            )


def check_blanks(flags: pd.Series, missing: str) -> None:
    """Refuse blank outcomes, unless they are to be dropped and both outcomes would remain."""
    one_kind = flags.nunique() == 1
    meaning = "selected" if one_kind and not flags.max() else "not selected"
    way_out = (
        f"If a blank means {meaning}, say so with fairnb.tables.prepare(data, merge="
        f"{ {flags.name: {None: meaning}} }), and name the value that means selected in selected=. "
    )
    if one_kind:
        way_out += "Dropping the blanks would leave one outcome, and nothing to compare."
    else:
        way_out += "Only if those cases are still open, pass missing='drop'."
    if one_kind or missing != "drop":
        refuse(flags, flags.isna().to_numpy(), "missing", way_out)


def check_selected(outcomes: pd.Series, yes: list[Any]) -> None:
    """Refuse a likely slip in `selected`."""
    values = encode(outcomes)[1].tolist()
    no = [value for value in values if value not in yes and str(value).strip()]
    gists = {*map(_gist, yes)}
    if alike := [value for value in no if _gist(value) in gists]:
        raise ValueError(
            f"Column {outcomes.name!r} has {outcomes.isin(alike).sum():,} value(s) such as "
            f"{alike[0]!r}, which is nearly but not exactly in selected={yes}. If they mean "
            f"selected too, pass selected={yes + alike}. If not, rename them."
        )
    # With a single outcome in the column, it may be true that nobody was selected.
    absent = [value for value in yes if value not in values]
    if len(no) > 1 and (absent or not yes):
        raise ValueError(
            f"Column {outcomes.name!r} never has the value(s) {absent}. Take selected= from its "
            f"{len(values):,} values, which begin {values[:5]}."
        )


def _gist(outcome: object) -> str:
    """An outcome as text, with the ways of saying yes made one. A date is one of them."""
    dated = len(text := str(outcome)) > 5 and any(map(str.isdigit, text))
    dated = dated and pd.notna(pd.to_datetime(text, format="mixed", errors="coerce"))
    return "yes" if dated or squeezed(text) in ("y", "true") else squeezed(text)


def check_strata(values: pd.Series, people: int) -> tuple[Codes, pd.Index]:
    """Number the strata. Unlike an attribute's groups, there may be hundreds of small ones."""
    name, (codes, titles) = values.name, encode(values)
    used = len(np.unique(codes))
    if used > 8 and people < 2 * used:
        raise ValueError(
            f"Column {name!r} has {used:,} different values for {people:,} people, so it looks "
            "like an ID. For strata, choose a column within whose groups people competed."
        )
    check_spellings(name, titles)
    return label_missing(name, codes, titles)


def check_references(
    reference: Mapping[str, Hashable] | None, names: list[Any], tallies: dict[str, pd.DataFrame]
) -> dict[str, Hashable]:
    """Each table's named reference. An intersection has one if all its attributes have."""
    if reference is None:
        return {}
    if not isinstance(reference, Mapping) or set(reference) - set(names):
        raise ValueError(
            f"reference must map some of the attributes {names} to one of their groups, as in "
            f"{{{names[0]!r}: 'Men'}}, not be {reference!r}."
        )
    references: dict[str, Hashable] = {}
    for name, label in reference.items():
        selected = totals(tallies[str(name)])[0]["selected"]
        usable = [group for group, n in selected.items() if n and not is_unknown(group)]
        if label not in usable:
            raise ValueError(
                f"The reference for {name!r} must be a known group in which someone was "
                f"selected, not {label!r}. Use one of {usable}."
            )
        references[str(name)] = usable[usable.index(label)]
    if len(reference) == len(names) > 1:
        title, label = list(tallies)[-1], tuple(references[str(name)] for name in names)
        if totals(tallies[title])[0]["selected"].get(label):
            references[title] = label
    return references
