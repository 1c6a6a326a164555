"""How many places there are, and how a quota divides them."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from fairnb._common.arrays import ROUNDING, Floats
from fairnb._common.options import check_whole

Targets = Mapping[Any, float] | pd.Series


class Refusal(ValueError):
    """A rule cannot be applied to this pool, though nothing is wrong with the request."""


def share_selected(k: float | None, seats: int | None, people: int) -> float:
    """The share of the pool that gets a place, from whichever of `k` and `seats` was given."""
    if (k is None) == (seats is None):
        raise ValueError("Give exactly one of k (a share, such as 0.2) and seats (a count).")
    if seats is None:
        return float(check_shares(k, single=True))
    check_whole("seats", seats, 1, "For a share, use k.")
    if seats > people:
        raise ValueError(f"seats={seats} is more than the {people:,} candidates in the pool.")
    return seats / people


def whole_share(k: float | None, seats: int | None, people: int) -> float:
    """`share_selected` for a list, which cannot hold part of a person."""
    share = share_selected(k, seats, people)
    places = share * people
    if abs(places - round(places)) > ROUNDING * places:
        raise ValueError(
            f"k={share:g} of {people:,} candidates is {places:g} places, and a list needs a "
            f"whole number. Pass seats={int(np.ceil(places))}, for instance."
        )
    return share


def check_shares(k: Any, *, single: bool = False) -> Floats:
    """One or many values of k, each in (0, 1]."""
    shares = np.asarray(k)
    if shares.dtype.kind not in "iuf" or shares.size == 0 or (single and shares.ndim):
        raise ValueError(f"k must be a share such as 0.2, not {k!r}.")
    wrong = shares[~((shares > 0) & (shares <= 1))]
    if wrong.size:
        value = wrong[0]
        hint = f" For {value:g}% write k={value / 100:g}; for a number of places, use seats."
        raise ValueError(
            f"k is a share above 0 and at most 1, not {value:g}." + (hint if value > 1 else "")
        )
    return shares.astype(float)


def check_targets(targets: Targets, sizes: pd.Series, places: float) -> Floats:
    """Each quota group's share of the places, in the order of `sizes`."""
    labels = sizes.index
    if not isinstance(targets, Mapping | pd.Series):
        raise ValueError(f"targets must map each of the groups {list(labels)} to its share.")
    given = dict(targets.items())
    if set(given) != set(labels) or len(given) < len(targets):
        raise ValueError(
            f"targets names {list(targets.keys())}, but the groups are {list(labels)}. "
            "Give one share for each group."
        )
    shares = np.array([given[label] for label in labels])
    if shares.dtype.kind not in "iuf" or not (shares >= 0).all() or abs(shares.sum() - 1) > 1e-6:
        raise ValueError(f"targets must be shares, none negative, that sum to 1, not {given}.")
    shares = shares / shares.sum()
    for label, share, size in zip(labels, shares, sizes, strict=True):
        if share * places > size * (1 + ROUNDING):
            raise Refusal(
                f"The target gives {label!r} {share * places:,.4g} places, but the group has only "
                f"{size:,.4g} candidates. Lower its target or the number of places."
            )
    return np.asarray(shares, dtype=float)
