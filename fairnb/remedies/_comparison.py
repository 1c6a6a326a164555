"""What each of several rules gains and costs on one pool, and how that prints."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from fairnb import wording
from fairnb._common.arrays import ROUNDING, Floats, without_noise
from fairnb._common.columns import is_unknown
from fairnb._common.places import Targets
from fairnb._common.pool import Missing, Pool
from fairnb.remedies._floors import Floor
from fairnb.representation._summary import capped
from fairnb.selection import bias_of, chances_in

PLACES = "places for "
HEADINGS = {
    "worst_bias": "worst B",
    "worst_subgroup": "worst-off subgroup",
    "score_change": "change in mean score",
    "largest_gap": "largest gap",
    "seats_moved": "places moved",
    "fairness": "F_k",
}


@dataclass(frozen=True, repr=False, eq=False)
class Comparison:
    """The result of `compare`. It prints as a table, with the reason for any rule left out.

    Attributes
    ----------
    table : DataFrame
        A row a rule, under its name in `RULES`.

        - ``worst_bias``, ``worst_subgroup``: the lowest B (the highest, if selection is a harm)
          among the known subgroups, and whose it is; "none" if they are all at parity.
        - ``score_change``: the mean score of the selected, minus that with no intervention.
        - ``largest_gap``: the most by which someone who may lose outscores someone who may win.
        - ``seats_moved``: how many places go to other people than with no intervention.
        - ``fairness``: :math:`F_k`, if true quality was given.
        - ``places for Women`` and so on: what each group gets, if there are `targets`. Only the
          quota on one attribute follows them.
    bias : DataFrame
        B, with a row a rule and a column a subgroup.
    sizes : Series
        The number of people in each subgroup.
    refused : dict
        The name of each rule that could not be applied, and the reason.
    missing_rows : int
        How many rows `missing` touched.
    """

    table: pd.DataFrame
    bias: pd.DataFrame
    sizes: pd.Series
    refused: dict[str, str]
    k: float
    adverse: bool
    missing: Missing
    missing_rows: int
    floor: Floor
    max_boost: float | None
    _targets: Targets | None
    _pool: Pool

    def __repr__(self) -> str:
        return "\n\n".join([self._readable().to_string(), *self._notes()])

    def _repr_html_(self) -> str:
        return wording.as_html(self._readable(), " ".join(self._notes()))

    def _readable(self) -> pd.DataFrame:
        fractional = (self.table["largest_gap"] % 1).any()
        styles = {"worst_bias": "+.1%", "largest_gap": ",.3f" if fractional else ",.0f"}
        styles |= dict.fromkeys(["score_change", "fairness"], "+,.3f")
        return wording.written(self.table, ",.1f", styles).rename(columns=HEADINGS)

    def _notes(self) -> list[str]:
        notes = [f"{name} is left out. {reason}" for name, reason in self.refused.items()]
        if self._targets is not None:
            notes.append("The targets bind only the quota on one attribute.")
            pool = self._pool
            shares = pool.total(chances_in(pool, self.k), [*pool.codes][0]) / (self.k * pool.people)
            held = shares.index[shares > [self._targets[group] + 1e-6 for group in shares.index]]
            notes += [capped(held)] if len(held) and not self.adverse else []
        notes.append(wording.missing_note(self.missing_rows, self.missing).strip())
        return [note for note in notes if note]


def measure(
    pool: Pool, k: float, rules: dict[str, Floats], adverse: bool, quality: Floats | None
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """`Comparison.table` and `Comparison.bias`, from each rule's chances."""
    blind, merit, sizes = chances_in(pool, k), pool.merit, pool.total()

    def gain(values: Floats, baseline: Floats) -> list[float]:
        moved = without_noise(np.array([*rules.values()]) - baseline) * pool.counts
        return list(moved @ (values - np.median(values)) / (k * pool.people) + 0.0)

    def largest_gap(chances: Floats) -> float:
        best_out = merit[chances < 1].max(initial=-np.inf)
        return float(max(0, best_out - merit[chances > 0].min(initial=np.inf)))

    biases = without_noise(bias_of(np.array([pool.total(x) / sizes for x in rules.values()]), k))
    bias = pd.DataFrame(biases, pd.Index([*rules], name="rule"), sizes.index)
    known = bias.loc[:, [not is_unknown(label) for label in bias.columns]]
    worst = known.max(axis=1) if adverse else known.min(axis=1)
    table = worst.to_frame("worst_bias").assign(
        worst_subgroup=[_whose(known.loc[rule], worst[rule]) for rule in rules],
        score_change=gain(pool.score, blind),
        largest_gap=[largest_gap(x) for x in rules.values()],
        seats_moved=(np.abs(np.array([*rules.values()]) - blind) @ pool.counts / 2).round(9),
    )
    if quality is not None:
        best = chances_in(replace(pool, score=quality, ascending=False), k)
        table["fairness"] = gain(quality, best)
    return table, bias


def _whose(bias: Any, worst: float) -> str:
    if not bias.any():
        return "none"
    labels = bias.index[np.abs(bias - worst) <= ROUNDING]
    if len(labels) > wording.MOST_NAMED:
        return f"{len(labels)} subgroups"
    return "; ".join(map(wording.subgroup_name, labels))
