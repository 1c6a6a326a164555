"""Researchers' citations: the systems-conference authors, and the preprint's own file."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from fairnb.datasets._recipes.first_names import SURE, SURE_STEP, guess_gender
from fairnb.datasets._recipes.sample import Sample, Tables, check_columns, relabel, split
from fairnb.datasets._recipes.summaries import Roles, summarise
from fairnb.selection import select

ROLES = Roles("citations", "gender", "country")


def read_sysconf(path: Path) -> Sample:
    """A row a researcher: citations, gender and country."""
    # Only an empty cell is missing: NA is Namibia.
    table = pd.read_csv(path, keep_default_na=False, na_values=[""])
    raw = check_columns(table, path, labels=["gender", "country"], numbers=["citedby"])
    sample = (
        Sample("People in the file", raw)
        .keep("Has a gender", raw["gender"].notna())
        .keep("Has a country", raw["country"].notna())
        .keep("Has a citation count", raw["citedby"] >= 0)
    )
    rows = sample.rows
    return sample.tidy(
        citations=rows["citedby"],
        gender=relabel(rows["gender"], {"M": "Men", "F": "Women"}),
        country=split(rows["country"] == "US", "US", "non-US"),
    )


def read_ioannidis(path: Path) -> Sample:
    """The columns of `read_sysconf`, with self-citations left out and gender guessed."""
    from python_calamine import CalamineError

    try:
        table = pd.read_excel(path, "Career", engine="calamine")
    except (CalamineError, ValueError):
        raise ValueError(
            f"{path.name} is not an Excel workbook with a sheet 'Career'. Give the sheet of "
            "authors that name, or use Table-S1-career-2017.xlsx, as published."
        ) from None
    raw = check_columns(table, path, labels=["authfull", "cntry"], numbers=["nc9617 (ns)"])
    raw["verdict"] = guess_gender(raw["authfull"])
    sample = (
        Sample("People in the file", raw)
        .keep(SURE_STEP, raw["verdict"].isin(SURE))
        .keep("Has a country", raw["cntry"].notna())
        .keep("Has a citation count", raw["nc9617 (ns)"] >= 0)
    )
    rows = sample.rows
    return sample.tidy(
        citations=rows["nc9617 (ns)"],
        gender=relabel(rows["verdict"], SURE),
        country=split(rows["cntry"] == "usa", "US", "non-US"),
    )


def analyse(sample: Sample) -> Tables:
    """The usual tables for citations, and again for log10(1 + citations)."""
    rows = sample.rows
    citations = rows["citations"]
    logs = replace(sample, rows=rows.assign(citations=np.log10(citations + 1)))
    tables, on_logs = summarise(sample, ROLES), summarise(logs, ROLES)

    tables["subgroups"] = tables["subgroups"].assign(
        median=rows.groupby(["gender", "country"], observed=True)["citations"].median(),
        log_mean=on_logs["subgroups"]["mean"],
        log_sd=on_logs["subgroups"]["sd"],
    )
    in_top = select(rows, "citations", k=0.1)
    tables["facts"]["top_10_percent_share"] = in_top @ citations / citations.sum()
    return tables | {"log_histogram": on_logs["histogram"], "log_curves": on_logs["curves"]}
