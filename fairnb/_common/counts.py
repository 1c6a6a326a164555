"""Counts of people: found in a table that hides them, or checked and matched by label."""

import math
import re
from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from fairnb._common.options import is_number, refuse_any

Counts = pd.Series | Mapping[Any, float]
MOST_CROSSED = 1000  # rows
_COUNT = re.compile(r"(head ?)?counts?|n|freq(uency)?|people|persons|applicants|candidates")


def find_counts(data: pd.DataFrame, used: Sequence[Hashable]) -> Hashable:
    """An unused column that says how many people each row stands for, if no two rows are alike.

    Its name may show that. So may the other columns, by holding nearly every combination once.
    """
    unused = [name for name, kind in data.dtypes.items() if kind.kind in "iuf" and name not in used]
    for name in unused:
        named = _COUNT.fullmatch(str(name).strip().lower())
        if not (named or 4 <= len(data) <= MOST_CROSSED) or not _could_count(data[name]):
            continue
        rows = (data if named else data.drop(columns=unused)).astype(str)
        crossed = rows.shape[1] > 1 and len(rows) >= 0.75 * math.prod(map(int, rows.nunique()))
        if (named or crossed) and not rows.duplicated().any():
            return name
    return None


def _could_count(column: pd.Series) -> bool:
    values = np.sort(column.dropna().to_numpy(dtype=float), axis=None)
    if not values.size or values[0] < 0 or not 2 <= values[-1] < np.inf or (values % 1).any():
        return False
    return len(values) < 4 or bool((np.diff(values) != 1).any())  # and not row numbers


def check_people(data: pd.DataFrame, used: Sequence[Hashable], way_out: str = "") -> None:
    """Refuse a table of counts that is about to be taken as a row for each person."""
    # `read_table` looks for such a column among those that it leaves out.
    if (name := data.attrs.get("counts") or find_counts(data, used)) is None:
        return
    way_out = way_out.format(name=name) or (
        f"Pass counts={name!r}. For a list, which takes no counts, give each person a row: "
        f"data.loc[data.index.repeat(data[{name!r}])].reset_index(drop=True)."
    )
    first = "" if name in data else "Read that column too. "
    raise ValueError(
        f"Column {name!r} seems to say how many people each row stands for, as no two rows are "
        f"alike. {first}{way_out} If each row is one person, remove that column."
    )


def matched(selected: Counts, pool: Counts) -> pd.DataFrame:
    """Check both sets of counts and set them side by side."""
    chosen, people = _checked(selected, "selected"), _checked(pool, "pool")
    won, people = dict(chosen.items()), people[people > 0]
    labels = set(people.index)
    unknown = [label for label, n in won.items() if n > 0 and label not in labels]
    refuse_any(unknown, "`selected` has {} group(s) with nobody in `pool`", "Use the same labels.")
    way_out = "Give 0 for a group in which nobody was selected."
    refuse_any([x for x in people.index if x not in won], "`selected` lacks {} group(s)", way_out)
    table = people.to_frame("pool")
    table.insert(0, "selected", [won[label] for label in people.index])
    excess = [{label: f"{won[label]} of {n}"} for label, n in people.items() if won[label] > n]
    way_out = "The pool must count the selected too, and comes second."
    refuse_any(excess, "`selected` exceeds `pool` in {} group(s)", way_out)
    if len(table) < 2:
        raise ValueError(
            f"`pool` has people in {len(table)} group(s). Comparing needs two or more."
        )
    if not table["selected"].any():
        raise ValueError(
            "Nobody was selected: every rate is 0, so there is no ratio to take. "
            "Check the counts in `selected`."
        )
    return table


def _checked(counts: Counts, name: str) -> pd.Series:
    if not isinstance(counts, pd.Series | Mapping):
        raise ValueError(
            f"`{name}` must be a Series or dict of counts by group, not {type(counts).__name__}."
        )
    series = counts if isinstance(counts, pd.Series) else pd.Series(dict(counts))
    repeated = series.index[series.index.duplicated()].unique()
    refuse_any(repeated, f"`{name}` repeats {{}} label(s)", "Add up each group's counts first.")
    if unnamed := int(series.index.to_frame().isna().any(axis=1).sum()):
        raise ValueError(f"`{name}` has {unnamed} missing label(s). Name that group, or drop it.")
    bad = [{label: n} for label, n in series.items() if not (is_number(n) and 0 <= n < math.inf)]
    way_out = "Give a finite number, 0 or more, for every group."
    refuse_any(bad, f"`{name}` has {{}} value(s) that are not counts", way_out)
    return series.infer_objects()
