"""What every recipe is made of: checked columns, counted steps and labelled groups."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pandas as pd

from fairnb._common.columns import refuse

Tables = dict[str, pd.DataFrame]

_WAY_OUT = "Use the file that the page Data sources names, or one with the same columns."


@dataclass(frozen=True)
class Sample:
    """The rows that a step left, and the samples that led to them."""

    step: str
    rows: pd.DataFrame
    earlier: tuple["Sample", ...] = ()

    def keep(self, step: str, wanted: pd.Series) -> "Sample":
        """Keep the rows where `wanted`, which may cover rows already dropped, is true."""
        rows = self.rows[wanted.loc[self.rows.index]]
        if rows.empty:
            raise ValueError(f"None of {len(self.rows):,} rows passes {step!r}. {_WAY_OUT}")
        return Sample(step, rows, (*self.earlier, self))

    def tidy(self, **columns: pd.Series) -> "Sample":
        """The same rows with only these columns, which is how names are left behind."""
        return replace(self, rows=pd.DataFrame(columns, index=self.rows.index))

    @property
    def steps(self) -> pd.DataFrame:
        table = pd.DataFrame({"step": s.step, "kept": len(s.rows)} for s in (*self.earlier, self))
        return table.assign(dropped=-table["kept"].diff().fillna(0).astype(int))


def check_columns(
    table: pd.DataFrame, path: Path, *, labels: Collection[str], numbers: Collection[str]
) -> pd.DataFrame:
    """The columns that a recipe needs, or an error that says how the file differs."""
    absent = [name for name in [*labels, *numbers] if name not in table]
    if absent:
        raise ValueError(f"{path.name} lacks the columns {absent}. {_WAY_OUT}")
    checked = table[list(labels)].copy()
    for name in numbers:
        checked[name] = pd.to_numeric(table[name], errors="coerce")
        _refuse(table[name], checked[name].isna(), "non-numeric", _WAY_OUT, path.name)
    return checked


def relabel(values: pd.Series, labels: Mapping[Any, str]) -> pd.Series:
    """A source's codes as a categorical, with its levels in the order of `labels`."""
    _refuse(values, ~values.isin(labels), "unknown", f"Expected {list(labels)}. {_WAY_OUT}")
    levels = list(dict.fromkeys(labels.values()))
    return values.astype(object).map(labels).astype(pd.CategoricalDtype(levels))


def split(is_first: pd.Series, first: str, second: str) -> pd.Series:
    """A yes-or-no column as a categorical with two levels."""
    return relabel(is_first, {True: first, False: second})


def _refuse(values: pd.Series, bad: pd.Series, fault: str, way_out: str, of: str = "") -> None:
    # A shifted column could hold people's names, so no value is quoted.
    refuse(values, (bad & values.notna()).to_numpy(), fault, way_out, of=of, quote=False)
