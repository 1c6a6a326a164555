"""Reserved seats: some places are held for a category, and the rest are open to all."""

import re
from collections.abc import Hashable, Mapping
from typing import Any, Literal

import numpy as np
import pandas as pd

from fairnb._common.arrays import Mask
from fairnb._common.columns import (
    check_spellings,
    column,
    encode,
    identities,
    refuse,
    squeezed,
)
from fairnb._common.lot import tickets
from fairnb._common.options import check_choice, check_whole
from fairnb._common.places import share_selected
from fairnb._common.pool import check_pool

OPEN = "open"
_OPEN_TO_ALL = re.compile("open(merit|seats)?|gen(eral)?|ur|un-?reserved")
Seats = Mapping[Any, int] | pd.Series


def reserve(
    data: pd.DataFrame,
    score: str,
    *,
    seats: int,
    category: str,
    reserved: Seats,
    order: Literal["open first", "reserved first"] = "open first",
    guarantee: str | None = None,
    guaranteed: Seats | None = None,
    ascending: bool = False,
    missing: Literal["raise", "drop"] = "raise",
    id: str | None = None,
    seed: int = 0,
) -> pd.Series:
    """The kind of seat that each candidate holds, when some seats are reserved.

    Each kind is filled in turn by the best of those who may have it and have no seat yet. Reserved
    seats that their category cannot fill go last, as open seats with no guarantee.

    Each candidate has one category, and there is at most one guarantee. Reserves that are nested
    or that overlap, and a second guarantee, need a different rule: see Exercises 15.6 and 15.7.

    Parameters
    ----------
    data : DataFrame
        A row for each candidate.
    score : str
        The column to rank by, as in `select`.
    seats : int
        The number of places in all.
    category : str
        The column that says which reserved seats each candidate may have.
    reserved : dict or Series
        The seats held for each category. The rest are open to all, so leave out a seat matrix's
        column for them, whether it is headed OPEN, GEN or UR.
    order : {"open first", "reserved first"}
        Filled last, a reserve comes on top of the open seats that its category wins. Filled
        first, it is only a minimum.
    guarantee : str, optional
        A column that is True for the candidates who have a guarantee within each kind of seat.
    guaranteed : dict or Series, optional
        The least number that they get of each kind: "open", or a category. The best of them are
        taken first, and the rest of that kind go by score. An unmet guarantee lapses.
    ascending : bool
        True where a low score wins, as with ranks.
    missing : {"raise", "drop"}
        With "drop", a candidate with no score gets no seat. A blank category is always refused.
    id, seed
        As in `draw`. One lot breaks the ties at every stage.

    Returns
    -------
    Series
        "open", a category's label, or missing for no seat, with the index of `data`.

    Examples
    --------
    >>> pool = pd.DataFrame({"x": [9, 8, 7, 6], "group": list("rggr")})
    >>> rule = {"seats": 3, "category": "group", "reserved": {"r": 1}}
    >>> fairnb.reserve(pool, "x", **rule).dropna().to_dict()
    {0: 'open', 1: 'open', 3: 'r'}
    >>> fairnb.reserve(pool, "x", **rule, order="reserved first").dropna().to_dict()
    {0: 'r', 1: 'open', 2: 'open'}
    >>> # The first of those in plain pandas:
    >>> on_merit = pool.nlargest(2, "x").index
    >>> [*on_merit, *pool.drop(on_merit).query("group == 'r'").nlargest(1, "x").index]
    [0, 1, 3]
    """
    check_choice("order", order, ["open first", "reserved first"])
    pool = check_pool(data, score=score, id=id, missing=missing)
    scores = pool.by_row(pool.score, data.index, score, np.nan).to_numpy()
    share_selected(None, seats, pool.people)
    categories = _categories(data, category)
    held = _whole_seats("reserved", reserved)
    _check_reserves(held, list(categories), seats)
    unreserved = int(seats) - sum(held.values())
    if unreserved < 0:
        raise ValueError(f"reserved adds up to {sum(held.values()):,}, more than seats={seats}.")
    kinds = {OPEN: unreserved} | held if order == "open first" else held | {OPEN: unreserved}
    favoured, least = _guarantee(data, guarantee, guaranteed, kinds)

    lot = tickets(identities(data, id), seed, scores, encode(data[category])[0], favoured)
    ranking = np.lexsort([lot, scores if ascending else -scores])
    everyone, waiting = pool.kept, pool.kept.copy()
    seat: list[Hashable] = [None] * len(data)

    def take(kind: Hashable, eligible: Mask, number: int) -> int:
        best = ranking[(eligible & waiting)[ranking]][:number]
        for row in best:
            seat[row], waiting[row] = kind, False
        return len(best)

    for kind, number in kinds.items():
        eligible = everyone if kind == OPEN else categories[kind]
        taken = take(kind, eligible & favoured, least.get(kind, 0))
        take(kind, eligible, number - taken)
    take(OPEN, everyone, int(seats) - int((everyone & ~waiting).sum()))
    return pd.Series(seat, index=data.index, name="seat", dtype=object)


def _categories(data: pd.DataFrame, name: str) -> dict[Hashable, Mask]:
    """Who is in each category. A categorical column may declare one that nobody is in."""
    values = column(data, name)
    codes, labels = encode(values)
    way_out = "Give a label, such as 'general', to those who may have only an open seat."
    refuse(values, codes < 0, "missing", way_out)
    check_spellings(name, labels)
    declared = list(values.cat.categories) if values.dtype == "category" else []
    members = {label: np.zeros(len(data), dtype=bool) for label in declared}
    return members | {label: codes == code for code, label in enumerate(labels)}


def _check_reserves(held: dict[Any, int], labels: list[Hashable], seats: int) -> None:
    """Refuse open seats that are written as a reserve, which would shut out everyone else."""
    named = [label for label in held if _OPEN_TO_ALL.fullmatch(squeezed(label))]
    absent = [label for label in held if label not in labels]
    if named or (sum(held.values()) == seats and (absent or len(held) == len(labels))):
        fault = f"holds seats for {named[0]!r}" if named else "leaves no seat open"
        raise ValueError(
            f"reserved {fault}. The open seats of a seat matrix (OPEN, GEN, UR) are for the best "
            "of every category, so leave them out of reserved, and keep them in seats. For exact "
            "shares with no open seats, use fairnb.draw with quota= and targets=."
        )
    if absent:
        raise ValueError(
            f"reserved names {absent[0]!r}, which is not among {labels}. Correct the spelling; or, "
            "if these are the open seats, leave them out of reserved. If it is a category from "
            "which nobody applied, make the column a pd.Categorical that lists it."
        )


def _whole_seats(option: str, given: Seats | None) -> dict[Any, int]:
    if not isinstance(given, Mapping | pd.Series) or len(set(given.keys())) < len(given):
        raise ValueError(f"{option} must give one number of seats to each, as in {{'SC': 2}}.")
    way_out = "Give seats, and not a share."
    return {x: check_whole(f"{option}[{x!r}]", n, 0, way_out) for x, n in given.items()}


def _guarantee(
    data: pd.DataFrame, name: str | None, guaranteed: Seats | None, kinds: dict[Any, int]
) -> tuple[Mask, dict[Any, int]]:
    """Who has the guarantee, and how many seats of each kind it covers."""
    if (name is None) != (guaranteed is None):
        raise ValueError("Give both guarantee (a column) and guaranteed (its seats), or neither.")
    if name is None:
        return np.zeros(len(data), dtype=bool), {}
    values = column(data, name)
    way_out = "Make it True or False, as with data['woman'] = data['gender'] == 'F'."
    refuse(values, ~values.astype(object).isin([True, False]).to_numpy(), "non-boolean", way_out)
    least = _whole_seats("guaranteed", guaranteed)
    for kind, number in least.items():
        if kind not in kinds:
            raise ValueError(
                f"guaranteed names {kind!r}, which is not among {list(kinds)}. The seats that "
                f"anyone may win are called {OPEN!r}."
            )
        if number > kinds[kind]:
            raise ValueError(
                f"guaranteed gives {number:,} of the {kind!r} seats, and there are only "
                f"{kinds[kind]:,}. A guarantee is part of its kind's seats, not added to them."
            )
    return values.to_numpy(dtype=bool), least
