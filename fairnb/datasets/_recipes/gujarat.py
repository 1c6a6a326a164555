"""Gujarat's CCE Group B recruitment, replayed under its own seat numbers and some others."""

from pathlib import Path
from typing import Any

import pandas as pd

from fairnb.datasets._recipes.sample import Sample, Tables, check_columns, relabel
from fairnb.datasets._recipes.summaries import Roles
from fairnb.reserves import OPEN, reserve

CATEGORY = {"General": "General", "General(EWS)": "EWS", "SEBC": "SEBC", "SC": "SC", "ST": "ST"}
# From vacancies.json, which the transcriber keeps beside the marks.
SEATS = pd.DataFrame(
    {"seats": [1515, 344, 1008, 231, 530], "for_women": [485, 99, 319, 67, 164]},
    index=pd.Index([OPEN, "EWS", "SEBC", "SC", "ST"], name="kind"),
)
SUBGROUP = ["category", "gender"]
ROLES = Roles("marks", "category", "gender")
LOTS = 20


def read(path: Path) -> Sample:
    """A row a candidate, with no roll number: marks, category and gender."""
    labels = ["Gender", "Caste Category"]
    raw = check_columns(pd.read_csv(path), path, labels=labels, numbers=["Obtain Marks"])
    return Sample("Candidates in the file", raw).tidy(
        marks=raw["Obtain Marks"],
        category=relabel(raw["Caste Category"], CATEGORY),
        gender=relabel(raw["Gender"], {"M": "Men", "F": "Women"}),
    )


def analyse(sample: Sample) -> Tables:
    """Appointments and cut-offs under four rules, other guarantees, other lots and other sizes."""
    rows = sample.rows.assign(woman=sample.rows["gender"] == "Women")
    marks = rows.groupby(SUBGROUP, observed=True)["marks"]
    rules = _replays(rows, SEATS)
    guarantees = {
        percent / 100: _seats(rows, SEATS["seats"], SEATS["seats"] * percent // 100)
        for percent in range(0, 55, 5)
    }
    lots = [_appointed(rows, _replays(rows, SEATS, seed), "rule") for seed in range(LOTS)]
    sizes = {size: _replays(rows, (SEATS * size).astype(int)) for size in (0.25, 0.5, 1, 1.5)}
    by_lot = pd.concat(lots).groupby(["rule", *SUBGROUP], observed=True, sort=False)["appointed"]
    return {
        "steps": sample.steps,
        "facts": pd.DataFrame([{"N": len(rows), "lots": LOTS}]),
        "seats": SEATS,
        "subgroups": pd.DataFrame({"n": marks.size(), "mean": marks.mean(), "sd": marks.std()}),
        "appointed": _appointed(rows, rules, "rule"),
        "cut_offs": _cut_offs(rows, rules, "rule"),
        "by_guarantee": _appointed(rows, guarantees, "share"),
        "cut_offs_by_guarantee": _cut_offs(rows, guarantees, "share"),
        "by_lot": pd.DataFrame({"fewest": by_lot.min(), "most": by_lot.max()}),
        "by_size": pd.concat(
            {size: _appointed(rows, each, "rule") for size, each in sizes.items()}, names=["size"]
        ),
    }


def _replays(rows: pd.DataFrame, seats: pd.DataFrame, seed: int = 0) -> dict[str, pd.Series]:
    kinds, nobody = seats["seats"], 0 * seats["seats"]
    all_open = pd.Series({OPEN: kinds.sum()})
    return {
        "Marks alone": _seats(rows, all_open, 0 * all_open, seed=seed),
        "Open first": _seats(rows, kinds, nobody, seed=seed),
        "Reserved first": _seats(rows, kinds, nobody, seed=seed, order="reserved first"),
        "With the guarantee": _seats(rows, kinds, seats["for_women"], seed=seed),
    }


def _seats(rows: pd.DataFrame, kinds: pd.Series, for_women: pd.Series, **options: Any) -> pd.Series:
    return reserve(
        rows,
        "marks",
        seats=kinds.sum(),
        category="category",
        reserved=kinds.drop(OPEN),
        guarantee="woman",
        guaranteed=for_women,
        **options,
    )


def _appointed(rows: pd.DataFrame, lists: dict[Any, pd.Series], name: str) -> pd.DataFrame:
    parts = {
        key: rows.assign(seat=seat).groupby(SUBGROUP, observed=True)["seat"].count()
        for key, seat in lists.items()
    }
    return pd.concat(parts, names=[name]).to_frame("appointed")


def _cut_offs(rows: pd.DataFrame, lists: dict[Any, pd.Series], name: str) -> pd.DataFrame:
    parts = {
        key: rows.assign(kind=pd.Categorical(seat, SEATS.index))
        .groupby(["kind", "gender"], observed=True)["marks"]
        .agg(held="size", lowest="min")
        .round(2)
        for key, seat in lists.items()
    }
    return pd.concat(parts, names=[name])
