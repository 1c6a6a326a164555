"""Table 11 of the US Current Population Survey: who is employed in each occupation."""

from pathlib import Path
from zipfile import BadZipFile

import pandas as pd

from fairnb.datasets._recipes.sample import Sample, Tables, check_columns
from fairnb.datasets._shipped import load
from fairnb.parity import disparate_impact
from fairnb.tables._values import as_label, tidy

RACES = ["White", "Black or African American", "Asian", "Hispanic or Latino"]
GROUPS = ["Women", *RACES]
SUPPRESSED = ["–", "-"]
# The pDEI paper draws its sectors from these two categories.
PAPER_CATEGORIES = ["Management occupations", "Business and financial operations occupations"]


def read_bls(path: str | Path) -> pd.DataFrame:
    """Read Table 11 ("Employed persons by detailed occupation") as BLS publishes it.

    Parameters
    ----------
    path : path
        The workbook for any year, such as ``cpsaat11.xlsx`` from bls.gov/cps.

    Returns
    -------
    DataFrame
        A row for each line of the table. ``kind`` is "total", "subtotal" or "detailed", and
        ``category`` is the line that this one is part of. ``employed`` is in thousands. The
        columns ``Women``, ``White``, ``Black or African American``, ``Asian`` and
        ``Hispanic or Latino`` are percentages, and are NaN where BLS prints a dash.
        ``attrs["year"]`` is the table's year.
    """
    path = Path(path)
    cells, indents = _first_sheet(path)
    text = cells.map(lambda value: tidy(as_label(value)))
    first = text.get(0, pd.Series(dtype=str))
    is_header, is_total = first == "Occupation", first.str.startswith("Total, 16 years")
    if not (is_header.any() and is_total.any()):
        raise ValueError(
            f"{path.name} has no 'Occupation' header above a 'Total, 16 years and over' row. "
            "Use Table 11 (cpsaat11.xlsx) from bls.gov/cps, as published."
        )
    top, start = int(is_header.argmax()), int(is_total.argmax())

    # The header spans several rows, and the lowest text in each column is its name.
    header = text.iloc[top:start]
    names = header.apply(lambda cells: max(cells[::-1], key=bool))
    # Blank lines and footnotes have nothing beside the first column.
    has_figures = (text.iloc[start:, 1:] != "").any(axis=1)
    body = cells.mask(text.isin([*SUPPRESSED, ""])).loc[has_figures.index[has_figures]]
    body.columns = pd.Index(names.tolist())
    table = check_columns(body, path, labels=[], numbers=["Total employed", *GROUPS])

    # Only the indent shows that a line is part of another. The total stands above them all.
    depths = [-1, *(indents[row] for row in table.index[1:])]
    if max(depths) < 1:
        raise ValueError(
            f"{path.name} has lost its indents, so subtotals cannot be told from occupations. "
            "Use the workbook from bls.gov/cps, as published."
        )
    outline = _outline(first[table.index].tolist(), depths)
    table = outline.join(table.astype(float).reset_index(drop=True))
    table = table.rename(columns={"Total employed": "employed"})
    table.attrs["year"] = int(text.iloc[top].tolist()[1])
    return table


def read(path: Path) -> Sample:
    """Every line of the table."""
    return Sample("Lines in the table", read_bls(path))


def occupations(sample: Sample) -> Tables:
    """Disparate impact in every detailed occupation, and the pDEI paper's filter of sectors."""
    lines = sample.rows
    sample = sample.keep("A detailed occupation, not a total", lines["kind"] == "detailed")
    sample = sample.keep("Percentages are published", lines[GROUPS].notna().all(axis=1))
    rows = sample.rows.set_index("occupation")

    # Head counts stay unrounded: whole thousands would erase small groups in small occupations.
    heads, pool = _head_counts(rows), _head_counts(lines).iloc[0]
    impact, against_pool = pd.DataFrame(), pd.DataFrame()
    for groups in RACES, ["Women", "Men"]:
        impact[groups] = heads[groups].apply(disparate_impact, axis=1, pool=pool[groups])
        overall = heads[groups].sum(axis=1) / pool[groups].sum()
        against_pool[groups] = (heads[groups] / pool[groups]).div(overall, axis=0)
    has_zero = (heads == 0).any(axis=1)
    passes = _paper_filter(rows)
    # The total row's percentages have one decimal.
    pools_gap = (pool[RACES] - load("pdei_pools")["employed"][RACES]).abs()
    facts = {
        "pools_agree": (pools_gap <= 0.0005 * lines["employed"].iloc[0]).sum(),
        "pass_paper_filter": passes.sum(),
    }
    return {
        "steps": sample.steps,
        "facts": pd.DataFrame([facts]),
        "impact": rows[["category", "employed"]].join(impact).assign(has_zero=has_zero),
        "against_pool": against_pool,
        "paper_filter": passes.to_frame("passes"),
        "paper_sectors": _same_as_printed(rows),
    }


def _first_sheet(path: Path) -> tuple[pd.DataFrame, list[int]]:
    """The sheet's cells, and by row the indent of the first."""
    import openpyxl

    try:
        with path.open("rb") as file:
            sheet = openpyxl.load_workbook(file, data_only=True).worksheets[0]
    except (BadZipFile, KeyError):
        raise ValueError(
            f"{path.name} is not an Excel workbook (.xlsx). A CSV file will not do, as only the "
            "workbook's indents tell subtotals from occupations. Use cpsaat11.xlsx from "
            "bls.gov/cps, as published."
        ) from None
    indents = [int(row[0].alignment.indent) for row in sheet.rows]
    return pd.DataFrame(sheet.values, dtype=object), indents


def _same_as_printed(rows: pd.DataFrame) -> pd.DataFrame:
    """For each figure in the pDEI paper's Table 2, whether this table has the same."""
    printed = load("pdei_table2")[["employed", *GROUPS]]
    return rows.reindex(printed.index)[printed.columns] == printed


def _outline(names: list[str], depths: list[int]) -> pd.DataFrame:
    rows = []
    headings: list[tuple[int, str]] = []
    for name, depth, next_depth in zip(names, depths, [*depths[1:], -1], strict=True):
        headings = [heading for heading in headings if heading[0] < depth]
        kind = "total" if not headings else "subtotal" if next_depth > depth else "detailed"
        rows.append((name, kind, headings[-1][1] if headings else None))
        headings.append((depth, name))
    return pd.DataFrame(rows, columns=["occupation", "kind", "category"])


def _head_counts(rows: pd.DataFrame) -> pd.DataFrame:
    percents = rows[GROUPS].assign(Men=100 - rows["Women"])
    return percents.mul(rows["employed"], axis=0) / 100


def _paper_filter(rows: pd.DataFrame) -> pd.Series:
    """Which of the occupations of over 500,000 people meet the paper's other conditions."""
    large = rows[rows["employed"] > 500]
    return large["category"].isin(PAPER_CATEGORIES) & (large[RACES].sum(axis=1).round(1) <= 110)
