"""PISA 2003 reading scores, by the size of the school's town and socioeconomic status (SES)."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from fairnb._common.extras import optional
from fairnb._common.progress import with_bar
from fairnb.datasets._recipes.sample import Sample, Tables, check_columns, relabel, split
from fairnb.datasets._recipes.summaries import Roles, summarise
from fairnb.representation import Audit
from fairnb.selection import select
from fairnb.tables import read_table

SUBGROUP = ["place", "status"]
ROLES = Roles("reading", "place", "status", cluster="school")
K = 0.2
PLACES = {
    "Large city (more 1 000 000)": "Large city",
    "City (100 000 to 1 000 000)": "Smaller place",
    "Town (15 000 to 100 000)": "Smaller place",
    "Small town (3 000 to 15 000)": "Smaller place",
    "Village (less 3 000)": "Smaller place",
}
SMALLEST_SUBGROUP = 50
# With about 100 looks, each end of a corrected interval cuts off 1 draw in 4,000.
STRICT_DRAWS = 20_000


def read(students: Path, schools: Path, country: str | None = None) -> Sample:
    """A row a student, of one country or of all. Status is relative to their own country."""
    raw = read_files(students, schools)
    sample = Sample("Students in the file", raw)
    names = raw["COUNTRY"].astype(object).str.strip()
    if country is not None:
        sample = sample.keep(f"In the {country}", names == country)
    sample = sample.keep("School reports the size of its town", raw["SC01Q01"].notna())
    sample = sample.keep("Has an index of socioeconomic status", raw["escs"].notna())
    rows = sample.rows
    median = rows.groupby("country")["escs"].transform("median")
    return sample.tidy(
        country=names,
        school=rows["school_id"].astype(int),
        reading=rows["read"],
        place=relabel(rows["SC01Q01"], PLACES),
        status=split(rows["escs"] > median, "high SES", "low SES"),
        weight=rows["stu_wgt"],
        town=rows["SC01Q01"].astype(str),
    )


def read_trec(path: Path) -> Sample:
    """The same columns, from a table that a reader has drawn from the preprint's own study."""
    columns = ["reading", "large_city", "escs", "weight"]
    raw = check_columns(read_table(path), path, labels=["school"], numbers=columns)
    sample = Sample("Students in the file", raw).keep("Has every value", raw.notna().all(axis=1))
    rows = sample.rows
    return sample.tidy(
        school=rows["school"],
        reading=rows["reading"],
        place=relabel(rows["large_city"], {1: "Large city", 0: "Smaller place"}),
        status=split(rows["escs"] > rows["escs"].median(), "high SES", "low SES"),
        weight=rows["weight"],
    )


def read_files(students: Path, schools: Path) -> pd.DataFrame:
    """Every student, with the answers of their school."""
    rdata = optional("rdata")
    classes = rdata.conversion.DEFAULT_CLASS_MAP | {"factor": _factor}
    classes["tbl_df"] = classes["data.frame"]
    pupils = rdata.read_rds(students, constructor_dict=classes)
    (answers,) = rdata.read_rda(
        schools, constructor_dict=classes, default_encoding="latin1"
    ).values()
    pupils = check_columns(
        pupils, students, labels=["country"], numbers=["school_id", "read", "escs", "stu_wgt"]
    )
    answers = check_columns(
        answers, schools, labels=["CNT", "COUNTRY", "SC01Q01"], numbers=["SCHOOLID"]
    )
    return pupils.astype({"country": str}).merge(
        answers.astype({"CNT": str}),
        how="left",
        left_on=["country", "school_id"],
        right_on=["CNT", "SCHOOLID"],
        validate="many_to_one",
    )


def analyse(sample: Sample) -> Tables:
    """The usual tables, resampled by school, and what the survey's design does to them."""
    rows = sample.rows
    tables = summarise(sample, ROLES)
    tables["facts"]["schools"] = rows["school"].nunique()
    designs = {
        (weights, unit): ROLES.audit(rows, K, column).intervals(cluster, progress=False)
        for weights, column in {"unweighted": None, "weighted": "weight"}.items()
        for unit, cluster in {"students": None, "schools": "school"}.items()
    }
    return tables | {
        "designs": pd.concat(designs, names=["weights", "resampled"]),
        "sampling": _sampling(rows),
        "cut_offs": _cut_offs(rows),
    }


def every_country(sample: Sample) -> Tables:
    """The audit of every country with enough students, before and after allowing for all looks."""
    countries = large_enough(sample.rows)
    step = f"Country has at least {SMALLEST_SUBGROUP} students in each subgroup"
    sample = sample.keep(step, sample.rows["country"].isin(countries))
    # The worst-off subgroup is picked after seeing the data, so all four count as looks.
    looks = 4 * len(countries)
    level = 1 - 0.05 / looks
    pools = sample.rows.groupby("country")
    tables = {name: one_country(rows, level) for name, rows in with_bar(pools, "Countries")}
    facts = {"N": len(sample.rows), "countries": len(countries), "k": K, "looks": looks}
    return {
        "steps": sample.steps,
        "facts": pd.DataFrame([facts | {"strict_level": level, "strict_draws": STRICT_DRAWS}]),
        "countries": pd.concat(tables, names=["country"]),
    }


def large_enough(rows: pd.DataFrame) -> list[str]:
    """The countries in which all four subgroups are large enough to audit."""
    sizes = rows.groupby(["country", *SUBGROUP], observed=False).size()
    smallest = sizes.groupby("country").min()
    return list(smallest.index[smallest >= SMALLEST_SUBGROUP])


def one_country(rows: pd.DataFrame, strict_level: float) -> pd.DataFrame:
    """Intervals by school, at 95% and at `strict_level`, without the survey's weights and with."""
    plain, weighted = (
        _by_school(ROLES.audit(rows, K, name), strict_level) for name in (None, "weight")
    )
    plain.insert(1, "schools", _sampling(rows)["schools"].to_numpy())
    return plain.join(weighted.drop(columns="n").add_prefix("weighted_"))


def _by_school(result: Audit, strict_level: float) -> pd.DataFrame:
    table = result.intervals("school", progress=False)
    strict = result.intervals("school", strict_level, STRICT_DRAWS, progress=False)
    table.insert(1, "worst_off", table["before"] == table["before"].min())
    return table.join(strict.filter(regex="_low$|_high$|finding").add_prefix("strict_"))


def _factor(codes: np.ndarray, attributes: dict[str, Any]) -> pd.Categorical:
    # rdata's own looks up a million codes one at a time, which triples the wait.
    return pd.Categorical.from_codes(np.ma.filled(codes, 0) - 1, attributes["levels"])


def _sampling(rows: pd.DataFrame) -> pd.DataFrame:
    subgroups = rows.groupby(SUBGROUP, observed=True)
    weight = subgroups["weight"]
    return pd.DataFrame(
        {
            "n": weight.size(),
            "schools": subgroups["school"].nunique(),
            "share_of_sample": weight.size() / len(rows),
            "share_of_weight": weight.sum() / rows["weight"].sum(),
        }
    )


def _cut_offs(rows: pd.DataFrame) -> pd.DataFrame:
    """The lowest score with a chance of a place: one for all before, one for each place after."""
    blind = rows[select(rows, "reading", k=K) > 0]
    quota = rows[select(rows, "reading", k=K, quota="place") > 0]
    after = quota.groupby("place", observed=True)["reading"].min()
    return pd.DataFrame({"before": blind["reading"].min(), "after": after}).round(1)
