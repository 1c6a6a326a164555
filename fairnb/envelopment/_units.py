"""DEA's tables of units, checked and matched by label."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from fairnb._common.arrays import Mask
from fairnb._common.columns import numbers, refuse
from fairnb._common.options import refuse_any

Units = pd.DataFrame | pd.Series | ArrayLike
_ZERO_DI = (
    "A group with nobody selected has DI = 0, which would outweigh any evaluation. Take DI from a "
    "larger population, merge the group with another, or choose a floor and state it, as in "
    "disparity.clip(lower=0.1)."
)


def match_rows(
    first: pd.DataFrame, second: pd.DataFrame, given: list[Units], both: str
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Put two tables under one index: by label if both were `given` so, or else by position."""
    first_named, second_named = (isinstance(each, pd.DataFrame | pd.Series) for each in given)
    if len(first) != len(second):
        raise ValueError(
            f"{both} have {len(first)} and {len(second)} rows. Give each one row for every unit."
        )
    if not (first_named and second_named):
        index = second.index if second_named else first.index
        return first.set_axis(index), second.set_axis(index)
    if first.index.equals(second.index):
        return first, second.set_axis(first.index)
    ours, theirs = first.index.to_flat_index(), second.index.to_flat_index()
    for labels, others in (ours, theirs), (theirs, ours):
        for bad, fault in (labels.duplicated(), "repeat"), (~labels.isin(others), "are unmatched"):
            problem = f"{both} are matched by row label, but {{}} label(s) {fault}"
            refuse_any(labels[bad], problem, "Give both the same index.")
    return first, second.iloc[theirs.get_indexer(ours)].set_axis(first.index)


def check_disparity(table: Units) -> pd.DataFrame:
    frame = _numbers(table, "disparity")
    values = frame.to_numpy()
    refuse_cells(frame, values < 0, "disparity", "negative", "Use a measure that is above zero.")
    refuse_cells(frame, values == 0, "disparity", "zero", _ZERO_DI)
    return frame


def not_negative(table: Units, role: str) -> pd.DataFrame:
    frame = _numbers(table, role)
    way_out = "Use a scale that starts at zero or above; where it starts affects the scores."
    refuse_cells(frame, frame.to_numpy() < 0, role, "negative", way_out)
    return frame


def _numbers(table: Units, role: str) -> pd.DataFrame:
    """Return a copy of the table as finite floats."""
    if np.ndim(table) not in (1, 2):
        raise ValueError(f"{role} must be a DataFrame, a Series or an array with a row a unit.")
    frame = pd.DataFrame(table)  # type: ignore[arg-type]
    if frame.empty:
        raise ValueError(f"{role} is empty. Give at least one row and one column.")
    values = np.array([numbers(frame, name) for name in frame.columns]).T
    refuse_cells(frame, np.isnan(values), role, "missing", "Fill them in or remove those rows.")
    return pd.DataFrame(values, index=frame.index, columns=frame.columns, copy=False)


def refuse_cells(frame: pd.DataFrame, bad: Mask, role: str, fault: str, way_out: str) -> None:
    """`refuse` for the first column that has a bad cell."""
    if bad.any():
        position = int(bad.any(axis=0).argmax())
        refuse(frame[frame.columns.tolist()[position]], bad[:, position], fault, way_out, of=role)
