"""The CSV form of bundled tables and stored results."""

from collections.abc import Collection
from io import StringIO
from pathlib import Path

import pandas as pd

HERE = Path(__file__).parent
BUNDLED, PRINTED, STORED = HERE / "bundled", HERE / "printed", HERE / "stored"
DIGITS = 9  # few enough that floating-point noise does not reach the files


def to_text(table: pd.DataFrame) -> str:
    """A table as CSV, with any named index as its first columns."""
    return table.to_csv(
        index=any(table.index.names),
        lineterminator="\n",
        float_format=lambda value: repr(float(f"{value:.{DIGITS}g}") + 0.0),
    )


def from_text(text: str) -> pd.DataFrame:
    return pd.read_csv(StringIO(text))


def with_levels(table: pd.DataFrame, groups: Collection[str]) -> pd.DataFrame:
    """Make the columns of `groups` categorical, with levels in order of first appearance."""
    for name in table.columns.intersection(list(groups)):
        table[name] = pd.Categorical(table[name], table[name].unique())
    return table


def agree(text: str, other: str) -> bool:
    """Whether two stored tables are the same, but for the last digits, which vary by machine."""
    try:
        pd.testing.assert_frame_equal(from_text(text), from_text(other), rtol=1e-7)
    except AssertionError:
        return False
    return True


def read_folder(folder: Path) -> dict[str, str]:
    """The text of each CSV file in a folder, by name."""
    return {path.stem: path.read_text("utf-8") for path in sorted(folder.glob("*.csv"))}
