"""Chicago's hourly workers, with gender guessed from first names as in the debiasing preprint."""

from pathlib import Path

import numpy as np
import pandas as pd

from fairnb.datasets._recipes.first_names import SURE, SURE_STEP, VERDICTS, guess_gender
from fairnb.datasets._recipes.sample import Sample, Tables, check_columns, relabel
from fairnb.datasets._recipes.summaries import Roles, summarise

SUBGROUP = ["gender", "hours"]
ROLES = Roles("hourly_rate", "gender", "hours")
LARGE_K = 0.8  # the quota reaches part-time men only when most workers are selected
FLIPPED_SHARES = (0, 0.02, 0.05, 0.1, 0.2)
REPEATS = 200


def read(path: Path) -> Sample:
    """A row a worker, in the file's order: hourly rate, guessed gender and hours."""
    labels = ["Name", "Full or Part-Time"]
    raw = check_columns(pd.read_csv(path), path, labels=labels, numbers=["Hourly Rate"])
    hourly = Sample("Employees in the file", raw).keep(
        "Has an hourly rate", raw["Hourly Rate"].notna()
    )
    hourly = hourly.tidy(
        hourly_rate=hourly.rows["Hourly Rate"],
        verdict=guess_gender(hourly.rows["Name"]),
        hours=relabel(hourly.rows["Full or Part-Time"], {"F": "full-time", "P": "part-time"}),
    )
    return _with_gender(hourly, SURE)


def analyse(sample: Sample) -> Tables:
    """The usual tables, and what ties and wrong guesses do to them."""
    hourly = sample.earlier[-1]  # before the unsure guesses were dropped
    verdicts = pd.crosstab(hourly.rows["verdict"], hourly.rows["hours"], dropna=False)
    tie = biggest_tie(sample.rows)
    # Every whole percent across the tie and three beyond it, to show the curves on its far side.
    across = range(int(100 * tie["k_from"].min()), int(100 * tie["k_to"].max()) + 2)
    ks = np.array(sorted({*across, 70, 71, 72} - {0, 101})) / 100
    return summarise(sample, ROLES) | {
        "names": verdicts,
        "tie": tie,
        "tie_breaks": tie_breaks(sample.rows, ks),
        "misclassified": pd.concat([_flipped(sample.rows), _added(hourly)], ignore_index=True),
    }


def biggest_tie(rows: pd.DataFrame) -> pd.DataFrame:
    """Who earns the commonest rate, and the values of k at which a cut-off falls on it."""
    rate = rows["hourly_rate"].mode().max()
    marks = rows[SUBGROUP].assign(
        above=rows["hourly_rate"] > rate, tied=rows["hourly_rate"] == rate
    )
    everyone = marks[["above", "tied"]].mean()
    tied = marks.groupby(SUBGROUP, observed=True)["tied"].sum()
    return tied.to_frame().assign(rate=rate, k_from=everyone["above"], k_to=everyone.sum())


def tie_breaks(rows: pd.DataFrame, ks: np.ndarray) -> pd.DataFrame:
    """B with no quota, when tied workers share the places, and when the earlier row wins."""
    orders = {
        "file order": rows,
        "men first": rows.sort_values("gender", kind="stable"),
        "women first": rows.sort_values("gender", ascending=False, kind="stable"),
    }
    pools = {"shared": rows} | {
        name: pool.assign(hourly_rate=-pool["hourly_rate"].rank(method="first", ascending=False))
        for name, pool in orders.items()
    }
    curves = {name: ROLES.audit(pool).curves(ks) for name, pool in pools.items()}
    table = pd.concat(curves, names=["tie_break"]).droplevel(1)
    return table[["k", *SUBGROUP, "before"]]


def _with_gender(hourly: Sample, genders: dict[str, str]) -> Sample:
    sample = hourly.keep(SURE_STEP, hourly.rows["verdict"].isin(genders))
    rows = sample.rows
    return sample.tidy(
        hourly_rate=rows["hourly_rate"],
        gender=relabel(rows["verdict"], genders),
        hours=rows["hours"],
    )


def _flipped(rows: pd.DataFrame) -> pd.DataFrame:
    """The change in part-time men's B when a random share of the guesses is reversed."""
    rng = np.random.default_rng(0)
    rows = rows.sort_values(list(rows.columns))  # so that the file's order cannot matter
    guess, scenarios = rows["gender"].cat, []
    for share in FLIPPED_SHARES:
        repeats = []
        for _ in range(REPEATS if share else 1):
            flip = rng.permutation(len(rows)) < round(share * len(rows))
            gender = pd.Categorical.from_codes(guess.codes.to_numpy() ^ flip, guess.categories)
            repeats.append(_part_time_men(rows.assign(gender=gender)))
        scenarios.append(_scenario(f"{share:.0%} flipped", repeats))
    return pd.DataFrame(scenarios)


def _added(hourly: Sample) -> pd.DataFrame:
    """The same change when the names that got no sure guess are let back in."""
    rules = {
        "unclassified as men": dict.fromkeys(VERDICTS, "Men") | SURE,
        "unclassified as women": dict.fromkeys(VERDICTS, "Women") | SURE,
        "mostly accepted": SURE | {"mostly_male": "Men", "mostly_female": "Women"},
    }
    pools = {name: _with_gender(hourly, rule).rows for name, rule in rules.items()}
    return pd.DataFrame(_scenario(name, [_part_time_men(pool)]) for name, pool in pools.items())


def _part_time_men(rows: pd.DataFrame) -> float:
    change = ROLES.audit(rows, LARGE_K).table["change"]
    return float(change.get(("Men", "part-time"), np.nan))


def _scenario(name: str, repeats: list[float]) -> dict[str, object]:
    changes = pd.Series(repeats)
    low, high = changes.quantile([0.025, 0.975])
    return {"scenario": name, "change": changes.mean(), "change_low": low, "change_high": high}
