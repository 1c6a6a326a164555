"""The one step that shields small groups: plain tables go in, and what may be printed comes out."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from fairnb.outcomes import Breakdown, Outcomes, _rates, _verdicts
from fairnb.remedies import PLACES, RULES, Comparison
from fairnb.representation import Audit, _summary
from fairnb.selection import chance_of
from fairnb.tables._notes import Choice
from fairnb.tables._values import as_label

BASE = 5  # rounded counts are multiples of this
FEWEST_FOR_A_RATE = 25  # in a smaller group, rounding leaves too little of a rate
FEWEST_FOR_A_BAR = 100  # and in one smaller than this, it could draw a gap the wrong way round
RARE = "a label too rare to name"
WITHHELD = "withheld"


@dataclass(frozen=True)
class Shield:
    """It hides groups of under `min_size`. If there are any, it `rounds` every other count."""

    min_size: int = 1
    rounds: bool = False

    def count(self, people: Any) -> Any:
        return BASE * ((np.round(people, 6) + BASE / 2) // BASE) if self.rounds else people

    def rate(self, places: Any, people: Any) -> Any:
        """Places over people, from the counts as they are printed."""
        places, people = self.count(places), self.count(people)
        return places / people.where(people >= FEWEST_FOR_A_RATE * self.rounds)

    def words(self, people: float) -> str:
        """A count for a sentence."""
        if 0 < people < self.min_size or (people and not self.count(people)):
            return f"fewer than {max(self.min_size, BASE * self.rounds)}"
        return f"{'about ' * self.rounds}{self.count(people):,.0f}"

    def outcomes(self, result: Outcomes) -> pd.Index:
        """The outcomes that may be named."""
        people = result._outcomes
        if not self.rounds:
            return people.index[people >= self.min_size]
        # Naming a lone word for not selected would warn of no slip, and would bound its count.
        common = people.index[self.count(people) >= self.min_size + BASE]
        return common if (~common.isin(result._selected)).sum() > 1 else common[:0]

    def breakdown(self, result: Outcomes, name: str) -> Breakdown:
        """An audit's tables. In a row marked ``partial``, only a warning is a verdict."""
        found = result._breakdown(name)
        if not self.rounds:
            return found
        pooled = self._contests(found.pooled, result._level, result._references.get(name), False)
        if found.jobs is None or found.added is None:
            return found._replace(pooled=pooled)
        jobs, added = self._contests(found.jobs, result._level, None, True), found.added
        clear = added["beyond_luck"] & (added["overlap"] >= self.min_size)
        added = added[["note"]].assign(
            beyond_luck=clear,
            behind=added["behind"].where(clear, None),
            overlap=added["overlap"] > 0,
            shortfall=np.nan,
            partial=any(self._hidden(found.jobs)),
        )[added["pool"] >= self.min_size]
        return Breakdown(name, pooled, found.strata, added, jobs)

    def _hidden(self, table: pd.DataFrame) -> pd.Series:
        return (table["pool"] < self.min_size) & (table["note"] != _rates.UNKNOWN)

    def _contests(self, table: pd.DataFrame, level: float, named: Any, by_job: bool) -> Any:
        # Judged as if no hidden person had been selected, the rest cannot reveal whether any was.
        # A warning holds all the more if one was, but a pass may not.
        hidden, counts = self._hidden(table), table[["selected", "pool"]]
        blind = counts.assign(selected=counts["selected"].mask(hidden, 0))
        shown = _rates.compare(blind, level, named, by_job=by_job)
        job = table.index.get_level_values(0) if by_job else np.zeros(len(table))
        partial = hidden.groupby(job).transform("any") & (table["note"] != _rates.UNKNOWN)
        changed = table["passes"].fillna(True) & ~shown["passes"].fillna(True) & ~hidden
        void = partial & (changed.groupby(job).transform("any") | (shown["note"] != ""))
        if named is None:  # who leads may turn on a single hidden person
            shown.loc[shown["reference"].notna(), "reference"] = _verdicts.UNNAMED
        return shown.assign(
            **self.count(counts).astype(int),
            **dict.fromkeys(["ratio", "p_value", "shortfall"], np.nan),
            rate=self.rate(counts["selected"], counts["pool"]),
            passes=shown["passes"].mask(void),
            reference=shown["reference"].mask(void, None),
            note=shown["note"].mask(void, WITHHELD),
            partial=partial,
        )[table["pool"] >= self.min_size]

    def subgroups(self, result: Audit) -> pd.DataFrame:
        """`Audit.table`, with places and chances. If they are rounded, B keeps only its sign."""
        table = result.table[result.table["n"] >= self.min_size].copy()
        for when in "before", "after":
            places = table["n"] * chance_of(table[when], result.k)
            table[f"places_{when}"] = self.count(places)
            table[f"chance_{when}"] = self.rate(places, table["n"])
        if self.rounds:
            table["n"] = self.count(table["n"])
            table["seats_moved"] = table["places_after"] - table["places_before"]
            table[["before", "after", "change"]] = np.sign(table[["before", "after", "change"]])
            # Places that only come, or only go, would show what became of the hidden people.
            if not {-1, 1} <= set(table["change"]):
                return table[:0]
        return table

    def rules(self, remedies: Comparison) -> pd.DataFrame:
        """`Comparison.table`, with the worst chance of any subgroup that has a rate."""
        sizes, table = _summary.known(remedies.sizes), remedies.table.copy()
        places = chance_of(remedies.bias[sizes.index], remedies.k) * sizes
        chances = self.rate(places, sizes.where(sizes >= self.min_size))
        table["chance"] = chances.max(axis=1) if remedies.adverse else chances.min(axis=1)
        # If few places move, the change in the mean is the difference between a few scores.
        table["score_change"] = table["score_change"].mask(
            table["seats_moved"].between(0, BASE, "neither")
        )
        if not self.rounds:
            return table
        groups = remedies.sizes.groupby(level=0, sort=False).sum()
        named = [f"{PLACES}{group}" for group in groups.index[groups >= self.min_size]]
        table = table[["chance"]].join(self.count(table.filter(["seats_moved", *named])))
        # pDEI cannot be applied if some group has nobody selected, so its mere presence would tell.
        return table.drop(RULES["pdei"], errors="ignore")

    def choice(self, choice: Choice, rows: pd.DataFrame, people: Any) -> str:
        """What `prepare` did, with no rare label. `people` is the count of each of the `rows`."""
        labels = rows[choice.column].map(as_label) if choice.column in rows else [None] * len(rows)
        sizes = dict(choice.rows) | dict(pd.Series(people).groupby(np.array(labels)).sum())
        rare = [
            label
            for label in filter(None, [*choice.labels, *choice.labels.values()])
            if min(sizes.get(label, 0), sizes.get(choice.labels.get(label), np.inf)) < self.min_size
        ]
        hidden = dict.fromkeys(rare if self.min_size > 1 else [], RARE)
        return choice.worded(hidden, self.words(choice.left_out or 0))
