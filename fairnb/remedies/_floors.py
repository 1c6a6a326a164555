"""The rules that promise groups a number of places, stated as floors for `allocate`."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd

from fairnb._common.arrays import ROUNDING, Floats, Mask
from fairnb._common.options import is_number
from fairnb._common.places import Refusal
from fairnb._common.pool import Pool
from fairnb.remedies._allocation import allocate

Floor = float | Mapping[Any, Any] | pd.Series


def separate_quotas(pool: Pool, k: float) -> Floats:
    """Each row's chance when every group of either attribute gets its share."""
    # Floors that use up every place are exact quotas.
    sizes, groups = pool.total().to_numpy(), _members(pool).values()
    members = np.array([inside for each in groups for inside in each.values()], dtype=float)
    return allocate(pool, pool.merit, k, 0 * sizes, members, k * members @ sizes)


def with_floor(pool: Pool, k: float, floor: Floor) -> Floats:
    """Each row's chance when every floor is met."""
    sizes = pool.total().to_numpy()
    least, members, minimum = np.zeros(len(sizes)), [], []
    if isinstance(floor, Mapping | pd.Series):
        for label, inside, share in _named_floors(pool, floor):
            places = _share(share, f"The floor for {label!r}") * (k * pool.people)
            size = sizes[inside].sum()
            if places > size * (1 + ROUNDING):
                raise Refusal(
                    f"The floor gives {label!r} {places:,.6g} places, but the group has only "
                    f"{size:,.0f} candidates. Lower its floor or the number of places."
                )
            if inside.sum() == 1:
                least[inside] = np.maximum(least[inside], min(places, size))
            else:
                members.append(inside)
                minimum.append(min(places, size))
    else:
        least = _share(floor, "floor") * k * sizes
    groups = np.array(members, dtype=float).reshape(-1, len(least))
    # Unless groups overlap, only the order of the scores matters, and ranks have no outliers.
    overlap = (groups.sum(axis=0) > 1).any()
    merit = pool.merit if overlap else np.unique(pool.merit, return_inverse=True)[1].astype(float)
    return allocate(pool, merit, k, least, groups, np.array(minimum))


def _members(pool: Pool) -> dict[Any, dict[Any, Mask]]:
    """By attribute and then by group, which subgroups are part of it."""
    return {
        name: {label: owner == code for code, label in enumerate(pool.labels[name])}
        for name, owner in zip(pool.codes, pool.subgroups[1].codes, strict=True)
    }


def _named_floors(pool: Pool, floor: Any) -> Iterator[tuple[Any, Mask, Any]]:
    """Each label in `floor`, the subgroups that it covers, and its share."""
    groups, labels = _members(pool), pool.subgroups[1]
    subgroups = dict(zip(labels, np.eye(len(labels), dtype=bool), strict=True))
    if isinstance(floor, pd.Series) and floor.index.names == labels.names[::-1]:
        floor = floor.swaplevel()
    for key, value in floor.items():
        by_attribute = key in groups and isinstance(value, Mapping | pd.Series)
        searched = [groups[key]] if by_attribute else [*groups.values(), subgroups]
        for label, share in value.items() if by_attribute else [(key, value)]:
            found = [known[label] for known in searched if label in known]
            if not found:
                raise ValueError(
                    f"floor names {label!r}, but no candidate is in such a group. Name a group "
                    f"of {' or '.join(map(repr, groups))}, or a subgroup such as "
                    f"{labels.tolist()[0]!r}."
                )
            if len(found) > 1:
                raise ValueError(
                    f"floor names {label!r}, which is a group of both attributes. Say which, "
                    f"as in floor={ {labels.names[0]: {label: share}} }."
                )
            yield label, found[0], share


def _share(value: Any, what: str) -> float:
    if not (is_number(value) and 0 <= value <= 1):
        raise ValueError(
            f"{what} must be a share from 0 to 1, such as 0.4, not {value!r}. "
            "More than 1 would need more places than there are."
        )
    return float(value)
