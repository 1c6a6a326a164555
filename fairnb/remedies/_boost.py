"""The rule that ranks by pDEI, and the disparate impact that it needs for each row."""

from collections.abc import Hashable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from fairnb._common.arrays import Floats
from fairnb._common.counts import Counts
from fairnb._common.options import is_number, refuse_any
from fairnb._common.places import Refusal
from fairnb._common.pool import Pool
from fairnb.envelopment import pdei
from fairnb.parity import disparate_impact
from fairnb.selection import chances_in

Disparity = Mapping[Any, Counts]


def by_pdei(pool: Pool, k: float, max_boost: float | None, disparity: Disparity | None) -> Floats:
    """Each row's chance when the highest pDEI wins."""
    if pool.ascending:
        raise Refusal(
            f"pDEI needs a score on which high is good, but a low {pool.score_name!r} wins. "
            "Turn it into a positive rating that rises with merit."
        )
    if pool.score.min() <= 0:
        raise Refusal(
            f"pDEI needs positive scores, but column {pool.score_name!r} has "
            f"{pool.counts[pool.score <= 0].sum():,.0f} at or below 0, such as "
            f"{pool.score.min():g}. Use a scale that starts above 0; where it starts affects the "
            "result."
        )
    if disparity is None:
        blind = chances_in(pool, k)
        disparity = {name: _impact(pool, blind, name) for name in pool.codes}
    if not (isinstance(disparity, Mapping) and disparity and {*disparity} <= {*pool.codes}):
        raise ValueError(
            f"disparity must be a dict from one or both of {[*pool.codes]} to a Series of "
            "disparate impact by group."
        )
    inputs = np.column_stack([_by_row(pool, name, impact) for name, impact in disparity.items()])
    return chances_in(replace(pool, score=pdei(pool.score, inputs, max_boost).to_numpy()), k)


def _impact(pool: Pool, chances: Floats, attribute: Hashable) -> pd.Series:
    if len(pool.labels[attribute]) == 1:
        raise Refusal(
            f"Column {attribute!r} has one group only, so it has no disparate impact. "
            "Pass disparity= for the other attribute alone."
        )
    return disparate_impact(pool.total(chances, attribute), pool.total(by=attribute))


def _by_row(pool: Pool, attribute: str, impact: Counts) -> Floats:
    """Each row's DI on one attribute."""
    labels = pool.labels[attribute].tolist()
    given = dict(impact.items()) if isinstance(impact, Mapping | pd.Series) else {}
    fault, way_out = f"disparity has no DI for {{}} group(s) of {attribute!r}", "Give one for each."
    refuse_any([label for label in labels if label not in given], fault, way_out)
    if len(given) < len(impact):
        raise ValueError(f"disparity repeats a group of {attribute!r}. Give each one DI.")
    zero = [label for label in labels if is_number(given[label]) and not given[label]]
    way_out = (
        "So DI = 0, and pDEI cannot divide by it. Pass disparity= with DI from a larger "
        "population, or merge the group with another."
    )
    refuse_any(zero, f"{{}} group(s) of {attribute!r} have nobody selected", way_out, Refusal)
    bad = [{x: given[x]} for x in labels if not (is_number(given[x]) and 0 < given[x] < np.inf)]
    way_out = "Give a finite number above 0."
    refuse_any(bad, f"disparity has {{}} impossible DI(s) for {attribute!r}", way_out)
    return np.array([given[label] for label in labels], dtype=float)[pool.codes[attribute]]
