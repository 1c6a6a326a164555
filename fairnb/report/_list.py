"""One drawn list, by name: who is in, the cut-offs, and whose place the rule changes."""

from collections.abc import Sequence
from importlib.metadata import version
from inspect import Parameter, signature
from typing import Any

import numpy as np
import pandas as pd

from fairnb import remedies
from fairnb._common.columns import (
    MISSING_LABEL,
    column,
    identities,
    is_unknown,
    level_ties,
    numbers,
)
from fairnb._common.options import check_choice
from fairnb.report._document import Part, Sections, Table
from fairnb.reserves import reserve
from fairnb.tables._values import as_label

RULES = remedies.RULES | {"reserve": "Reserved seats"}
NAMES = "This file names people and gives their scores. Do not send it out with the report."
LOT = (
    "The seed is {seed}, and the list was drawn by fairnb {version}. With that version and the "
    "same candidates and settings, the seed always gives this list. Fix and record it before you "
    "draw: trying seeds until a list pleases is choosing by hand."
)
HARM = "Being selected is a harm here. Those who lose by the rule are listed under “Added”."
UNKNOWN = (
    "People with a blank label, or a non-answer, are treated as a group of their own. A quota on "
    "that attribute holds them to their share, which can cost a high scorer their place."
)
CUT_OFFS = "Each subgroup's last in and first out. Among those who are level, the lot decides."
SEATS = "The seats of each kind, and the last candidate to get one."
UNFILLED = "{:,} of the seats for “{}” found no candidate, and went to the best of the rest."
CHANCES = (
    "Both lists are drawn with the same seed. A chance between 0 and 100% means a tie, or a share "
    "that is not a whole number of places, so the lot had a say."
)


def sections(
    data: pd.DataFrame,
    rule: str,
    id: str | None,
    seed: int,
    adverse: bool,
    columns: Sequence[str],
    options: dict[str, Any],
) -> Sections:
    """Draw under `rule` and under no rule, and set the two lists out."""
    check_choice("rule", rule, RULES)
    if adverse and rule in remedies.NOT_FOR_HARMS:
        raise ValueError(remedies.NOT_FOR_HARMS[rule])
    if id is None and not data.index.is_unique:
        raise ValueError(
            "The index repeats a label, so it cannot name people. Give a column as id."
        )
    options, reserved = _complete(rule, options) | {"id": id, "seed": seed}, rule == "reserve"
    score, names = options["score"], [*map(as_label, identities(data, id))]
    rows = _reserved(data, options) if reserved else _drawn(data, rule, options)
    word = "Rank" if str(score).lower().startswith("rank") else "Score"
    rows.insert(0, word, level_ties(numbers(data, score)))
    rows.insert(0, "Subgroup", rows.pop("Subgroup"))
    rows.insert(0, who := f"“{id}”" if id else "Index", names)
    rows = rows.assign(**{f"“{name}”": [*map(as_label, column(data, name))] for name in columns})
    rows = rows.sort_values([word, who], ascending=[options["ascending"], True])

    def people(name: str, caption: str, which: str) -> list[Part]:
        cells = rows.query(which).drop(columns=["before", "after", "competes"])
        styles = dict.fromkeys(cells.filter(regex="^Chance"), ".1%")
        return (
            [Table(name, f"{name}: {len(cells):,}. {caption}", cells, styles)] if len(cells) else []
        )

    summary = (
        f"{rows['after'].sum():,} of {rows['competes'].sum():,} candidates are selected by "
        f"“{score}”, under the rule “{RULES[rule]}”. It changes who has "
        f"{(rows['after'] & ~rows['before']).sum():,} of the places."
    )
    pool = rows.query("competes")
    unknown = not reserved and any(is_unknown(tuple(x.split(", "))) for x in set(pool["Subgroup"]))
    notes = ["The lowest score wins."] * (options["ascending"] and word == "Score") + [
        HARM
    ] * adverse
    for kind, seats in dict(options.get("reserved", {})).items():
        if unfilled := seats - (rows["Seat"] == as_label(kind)).sum():
            notes.append(UNFILLED.format(unfilled, kind))
    notes += [UNKNOWN] * unknown + [_settings(rule, options)]
    out, into = ("Spared", "Added") if adverse else ("Displaced", "Brought in")
    return {
        "In short": [NAMES, summary, *notes, LOT.format(seed=seed, version=version("fairnb"))],
        "Cut-offs": _cut_offs(pool, word, [f"“{name}”" for name in columns if name != id]),
        "Whose place the rule changes": [
            *[CHANCES] * (not reserved),
            *people(out, "Selected with no rule, but not now.", "before and not after"),
            *people(into, "Selected now, but not with no rule.", "after and not before"),
        ],
        "Left out": people("Left out", "Not considered, for a blank.", "not competes"),
        "The list": people("Selected", "The best come first.", "after"),
    }


def _complete(rule: str, options: dict[str, Any]) -> dict[str, Any]:
    """The options with their defaults, once none is known to be absent."""
    wanted = signature(reserve if rule == "reserve" else remedies.draw).parameters.values()
    defaults = {x.name: x.default for x in wanted if x.name not in ("data", "rule", "id", "seed")}
    options = defaults | options
    if absent := [name for name, value in options.items() if value is Parameter.empty]:
        raise ValueError(
            f"A list under {rule!r} needs {absent} too. If there is only one attribute, add a "
            "column with the same label for everyone, and name that as hidden=."
        )
    return options


def _drawn(data: pd.DataFrame, rule: str, options: dict[str, Any]) -> pd.DataFrame:
    rows = pd.DataFrame(
        {"Subgroup": _labels(data, options["visible"]) + ", " + _labels(data, options["hidden"])}
    )
    unseeded = {name: value for name, value in options.items() if name != "seed"}
    after = remedies.chances(data, rule, **unseeded).to_numpy()
    rows["competes"], rows["before"] = (kept := ~np.isnan(after)), False
    rows["after"] = remedies.draw(data, rule, **options).to_numpy()
    # With no rule, those who were dropped for a blank must not come back.
    rows.loc[kept, "before"] = remedies.draw(data[kept], "none", **options).to_numpy()
    rows.loc[kept, "Chance with no rule"] = remedies.chances(data[kept], "none", **unseeded).array
    return rows.assign(**{"Chance under the rule": after})


def _reserved(data: pd.DataFrame, options: dict[str, Any]) -> pd.DataFrame:
    seat, subgroup = reserve(data, **options), _labels(data, options["category"])
    if (name := options["guarantee"]) is not None:
        subgroup += np.where(data[name].astype(bool), f", {name}", f", not {name}")
    unreserved: Any = options | {"reserved": {}, "guaranteed": name and {}}
    plain = reserve(data, **unreserved)
    rows = pd.DataFrame({"Subgroup": subgroup, "Seat": [as_label(kind) or None for kind in seat]})
    rows["competes"] = data[options["score"]].notna().array
    return rows.assign(before=plain.notna().array, after=seat.notna().array)


def _labels(data: pd.DataFrame, name: str) -> pd.Series:
    return pd.Series([as_label(cell) or MISSING_LABEL for cell in column(data, name)])


def _settings(rule: str, options: dict[str, Any]) -> str:
    own = {"quota": ["targets"], "floor": ["floor"], "pdei": ["max_boost", "disparity"]}
    names = ["visible", "hidden", "ascending", "missing", *own.get(rule, [])]
    used = options if rule == "reserve" else {name: options[name] for name in names}
    return "Settings: " + "; ".join(f"{name} = {value!r}" for name, value in used.items()) + "."


def _cut_offs(rows: pd.DataFrame, word: str, columns: list[str]) -> list[Part]:
    """From rows in order of score."""
    inside, subgroups = rows[rows["after"]], rows.groupby("Subgroup")
    figures = {
        f"Last {word.lower()} in": inside.groupby("Subgroup")[word].last(),
        f"First {word.lower()} out": rows[~rows["after"]].groupby("Subgroup")[word].first(),
        "Candidates": subgroups.size(),
        "Selected": subgroups["after"].sum(),
        "With no rule": subgroups["before"].sum(),
    }
    tables: list[Part] = [Table("Cut-offs", CUT_OFFS, pd.DataFrame(figures).reset_index(), {})]
    if "Seat" in rows:
        seats = inside.groupby(["Seat", "Subgroup"])
        last = seats[[word, *columns]].last().add_prefix("Last in: ")
        cells = pd.concat([seats.size().rename("Filled"), last], axis=1).reset_index()
        tables.insert(0, Table("Seats", SEATS, cells, {}))
    return tables
