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
    sample = Sample("People in the file", raw).keep("Has a gender", raw["gender"].notna())
    return _researchers(sample, "citedby", {"M": "Men", "F": "Women"}, "country", "US")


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
    raw["gender"] = guess_gender(raw["authfull"])
    sample = Sample("People in the file", raw).keep(SURE_STEP, raw["gender"].isin(SURE))
    return _researchers(sample, "nc9617 (ns)", SURE, "cntry", "usa")


def _researchers(sample: Sample, cited: str, sexes: dict[str, str], where: str, us: str) -> Sample:
    sample = sample.keep("Has a country", sample.rows[where].notna())
    sample = sample.keep("Has a citation count", sample.rows[cited] >= 0)
    return sample.tidy(
        citations=sample.rows[cited],
        gender=relabel(sample.rows["gender"], sexes),
        country=split(sample.rows[where] == us, "US", "non-US"),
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
