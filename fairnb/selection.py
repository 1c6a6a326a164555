"""Who gets a place: top-k selection, with or without a quota."""

from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from fairnb._common.arrays import Codes, Floats
from fairnb._common.columns import identities
from fairnb._common.lot import fill
from fairnb._common.places import Targets, check_targets, share_selected, whole_share
from fairnb._common.pool import Missing, Pool, check_pool

Quota = str | list[str] | None


def select(
    data: pd.DataFrame,
    score: str,
    *,
    k: float | None = None,
    seats: int | None = None,
    quota: Quota = None,
    targets: Targets | None = None,
    ascending: bool = False,
    counts: str | None = None,
    survey_weights: str | None = None,
    missing: Missing = "raise",
) -> pd.Series:
    """Each candidate's chance of a place.

    Candidates above the cut-off have chance 1, those below it 0, and those tied at it share the
    places that are left. A quota holds a separate contest in each group.

    Parameters
    ----------
    data : DataFrame
        A row for each candidate, or for several alike if `counts` is given.
    score : str
        The column to rank by. Fractional scores that agree to 12 significant digits are tied.
    k, seats : float, int
        Exactly one: the share of the pool that is selected, or the number of places.
    quota : str or list of str, optional
        The column whose groups each get a fixed share of the places. With several columns, each
        combination is a group.
    targets : dict or Series, optional
        Each quota group's share of the places. The default is its share of the pool.
    ascending : bool
        True where a low score wins, as with ranks.
    counts : str, optional
        A column that says how many people each row stands for. A table that seems to have one,
        and no two rows alike, is refused until it is named.
    survey_weights : str, optional
        A column of sampling weights. Only their relative sizes matter. They are scaled to average
        1, and places are counted in those units: `seats` fixes the weighted sum of the chances.
    missing : {"raise", "drop", "group"}
        What to do with a missing score or group. "group" makes a group of the rows with no
        label, and still refuses a missing score. Labels that differ only in case or spaces are
        always refused.

    Returns
    -------
    Series
        Chances, with the index of `data`. A row that was dropped, or whose count is 0, has NaN.
        ``attrs["missing_rows"]`` is the number of rows that `missing` touched.

    Examples
    --------
    >>> pool = pd.DataFrame({"x": [9, 7, 7, 4], "team": ["a", "a", "b", "b"]})
    >>> fairnb.select(pool, "x", k=0.5).tolist()
    [1.0, 0.5, 0.5, 0.0]
    >>> fairnb.select(pool, "x", k=0.5, quota="team").tolist()
    [1.0, 0.0, 1.0, 0.0]
    >>> # The same in plain pandas: the places left by those ahead of you, shared with
    >>> # your equals.
    >>> def chance(x):
    ...     ahead = x.rank(ascending=False, method="min") - 1
    ...     return ((0.5 * len(x) - ahead) / x.map(x.value_counts())).clip(0, 1)
    >>> chance(pool["x"]).tolist()
    [1.0, 0.5, 0.5, 0.0]
    >>> pool.groupby("team")["x"].transform(chance).tolist()
    [1.0, 0.0, 1.0, 0.0]
    """
    pool = check_pool(
        data,
        score=score,
        attributes=_as_list(quota),
        ascending=ascending,
        counts=counts,
        survey_weights=survey_weights,
        missing=missing,
    )
    chances = chances_in(pool, share_selected(k, seats, pool.people), _as_list(quota), targets)
    return pool.by_row(chances, data.index, "chance", np.nan)


def draw(
    data: pd.DataFrame,
    score: str,
    *,
    k: float | None = None,
    seats: int | None = None,
    quota: Quota = None,
    targets: Targets | None = None,
    ascending: bool = False,
    missing: Missing = "raise",
    id: str | None = None,
    seed: int = 0,
) -> pd.Series:
    """One actual list of who is in, drawn by lot from the chances that `select` gives.

    The draw keeps each candidate's chance, fills exactly the seats, and gives each quota group
    its share rounded down or up. With a quota on two columns, so does each group of either
    column. Options not listed here are those of `select`.

    Parameters
    ----------
    id : str, optional
        A column that names each candidate once. The default is the index. Rows that are alike in
        that and in every column that the call names can be told apart only by their order.
    seed : int
        The lot depends only on this and on the ids and quota groups of those who are in it. So row
        order does not matter, and nor does the withdrawal of someone with no chance, unless it
        changes a group's share.

    Returns
    -------
    Series
        Booleans, with the index of `data`. A row that was dropped is False.

    Examples
    --------
    >>> pool = pd.DataFrame({"x": [9, 7, 7, 4]})
    >>> int(fairnb.draw(pool, "x", seats=2).sum())
    2
    """
    by = _as_list(quota)
    pool = check_pool(data, score=score, attributes=by, ascending=ascending, id=id, missing=missing)
    chances = chances_in(pool, whole_share(k, seats, pool.people), by, targets)
    chosen = fill(pool, chances, identities(data, id), seed)
    return pool.by_row(chosen, data.index, "selected", False)


def bias_of(chance: Any, k: Any) -> Any:
    """Representation bias B: how far a group's chance of a place is from the whole pool's, k."""
    return chance / k - 1


def chance_of(bias: Any, k: Any) -> Any:
    """The chance of a place that a bias B stands for."""
    return k * (1 + bias)


def chances_in(
    pool: Pool, k: float, quota: Sequence[Hashable] = (), targets: Targets | None = None
) -> Floats:
    """Each row's chance in a pool that is already checked."""
    if targets is not None and not quota:
        raise ValueError("targets needs a quota: name the column whose groups they are for.")
    group, labels = pool.groups(quota)
    mass = pool.counts * pool.weights
    sizes = np.bincount(group, mass).astype(float)
    places = k * sizes
    if targets is not None:
        places = places.sum() * check_targets(targets, pd.Series(sizes, labels), places.sum())

    rank = -pool.merit
    contests = np.split(np.lexsort([rank, group]), np.cumsum(np.bincount(group))[:-1])
    chances = np.zeros(len(rank))
    for rows, own_places in zip(contests, places, strict=True):
        filled = running_total(mass[rows])
        (start,), (stop,), (odds,) = cut_off(rank[rows], filled, np.array([own_places]))
        chances[rows[:start]] = 1
        chances[rows[start:stop]] = odds
    return chances


def cut_off(rank: Floats, filled: Floats, places: Floats) -> tuple[Codes, Codes, Floats]:
    """Find where each number of `places` runs out, in rows sorted by `rank`, best first.

    `filled` is their `running_total`. Rows before `start` are in. Rows from `start` up to `stop`
    are tied, and each has chance `odds`.
    """
    last = np.searchsorted(filled[1:-1], places)
    start = np.searchsorted(rank, rank[last], side="left")
    stop = np.searchsorted(rank, rank[last], side="right")
    tied, left = filled[stop] - filled[start], places - filled[start]
    # 0.07 * 100 is not quite 7 in floating point, and the eighth candidate has no chance.
    error = 1e-12 * places
    odds = np.divide(left, tied, out=np.zeros(len(places)), where=(tied > 0) & (left > error))
    return start, stop, np.where(left >= tied - error, 1.0, odds)


def running_total(mass: Floats) -> Floats:
    """How many places are filled before each row, and after the last."""
    return np.concatenate([[0], np.cumsum(mass)])


def _as_list(quota: Quota) -> list[Hashable]:
    if quota is None:
        return []
    return list(quota) if isinstance(quota, list) else [quota]
