"""The tables that ship with the package."""

import pandas as pd

from fairnb._common.options import check_choice
from fairnb.datasets._storage import BUNDLED, PRINTED, with_levels

BUNDLED_NAMES = sorted(path.stem for path in BUNDLED.glob("*.csv") if path.stem != "steps")
PRINTED_INDEX = {
    "pdei_table2": "occupation",
    "pdei_table3": "occupation",
    "pdei_tables4to7": None,
    "pdei_pools": "group",
    "hospitals": "hospital",
}


def load(name: str) -> pd.DataFrame:
    """A table that ships with the package.

    `SOURCES` gives its credit and terms, under the same name. The exception is "compas", listed
    there as "compas_general": it holds the general recidivism score, not the one for violence.

    Parameters
    ----------
    name : str
        Real data, with a column ``count`` of the people in each row: "compas", "nls", "gss",
        "phds", "berkeley" or "florida"; and with later outcomes, "ufrgs", "lsac",
        "compas_two_year" or "resumes"; and more columns for the same people, "nls_traits",
        "ufrgs_exams" or "lsac_scores". Real data with a row a candidate: "ricci". Figures as
        printed, misprints included: "pdei_table2", "pdei_table3", "pdei_tables4to7",
        "pdei_pools" or "hospitals".

    Returns
    -------
    DataFrame
        In real data, groups are categoricals. Where there is a score and two groups, the one
        that scores higher on average is the first level.

    Examples
    --------
    >>> fairnb.datasets.load("berkeley").head(2)
      gender department  admitted  count
    0    Men          A      True    512
    1    Men          A     False    313
    """
    check_choice("name", name, [*BUNDLED_NAMES, *PRINTED_INDEX])
    if name in PRINTED_INDEX:
        return pd.read_csv(PRINTED / f"{name}.csv", index_col=PRINTED_INDEX[name])
    table = pd.read_csv(BUNDLED / f"{name}.csv")
    return with_levels(table, table.select_dtypes(exclude=["number", "bool"]).columns)


def steps(name: str) -> pd.DataFrame:
    """How many records were kept and dropped at each step of building a table of real data.

    Examples
    --------
    >>> fairnb.datasets.steps("nls")[["kept", "dropped"]]
       kept  dropped
    0  3010        0
    1  2963       47
    2  2617      346
    """
    check_choice("name", name, BUNDLED_NAMES)
    table = pd.read_csv(BUNDLED / "steps.csv", index_col="table")
    return table.loc[[name]].reset_index(drop=True)
