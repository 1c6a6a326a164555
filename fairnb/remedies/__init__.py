"""Six rules for choosing from one pool of candidates, and a comparison of them."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from fairnb._common.arrays import Floats
from fairnb._common.columns import column, identities
from fairnb._common.lot import fill
from fairnb._common.options import check_choice
from fairnb._common.places import Refusal, Targets, check_targets, share_selected, whole_share
from fairnb._common.pool import Missing, Pool, check_pool
from fairnb.remedies._boost import Disparity, by_pdei
from fairnb.remedies._comparison import PLACES, Comparison, measure
from fairnb.remedies._floors import Floor, separate_quotas, with_floor
from fairnb.selection import chances_in

__all__ = ["RULES", "Comparison", "chances", "compare", "draw"]

RULES = {
    "none": "No intervention",
    "quota": "Quota on one attribute",
    "separate": "Quota on each attribute",
    "intersections": "Quota on the intersections",
    "floor": "Minimum floor",
    "pdei": "Bounded pDEI",
}
NOT_FOR_HARMS = {
    "floor": "Being selected is a harm here, so a floor would guarantee each group a share of it.",
    "pdei": "Being selected is a harm here, and pDEI is defined for scores that measure merit.",
}


def chances(
    data: pd.DataFrame,
    rule: str,
    *,
    score: str,
    visible: str,
    hidden: str,
    k: float | None = None,
    seats: int | None = None,
    ascending: bool = False,
    counts: str | None = None,
    id: str | None = None,
    missing: Missing = "raise",
    targets: Targets | None = None,
    floor: Floor = 0.8,
    max_boost: float | None = 1.1,
    disparity: Disparity | None = None,
) -> pd.Series:
    """Each candidate's chance of a place under one of six rules.

    Options not listed here are those of `select`. With ``missing="drop"``, a blank in an attribute
    that the rule does not use drops nobody.

    Parameters
    ----------
    rule : str
        - "none": the highest scores win.
        - "quota": each group of `visible` gets its share of the places.
        - "separate": each group of either attribute gets its share, at the highest total score.
        - "intersections": each subgroup gets its share.
        - "floor": every `floor` is met, at the highest total score. A group may win more.
        - "pdei": the highest bounded pDEI wins. The score must be positive, and high must be good.
    visible, hidden : str
        The two attributes. A subgroup is a combination of them.
    id : str, optional
        A column that names each candidate, which shows that a row is one person.
    targets : dict or Series, optional
        For "quota": each visible group's share of the places, if not its share of the pool.
    floor : float or dict
        For "floor". A number is the part of its proportional share that every subgroup is sure of.
        A dict gives least shares of the places: to groups, as in ``{"green": 0.4}``; to subgroups,
        as in ``{("green", "star"): 0.1}``; or by attribute, as in ``{"color": {"green": 0.4}}``.
    max_boost : float or None
        For "pdei": the limit c of `pdei`.
    disparity : dict, optional
        For "pdei": each attribute that is to count, mapped to its groups' disparate impact in a
        population. The default is both attributes' DI when this pool is selected by score alone,
        which in a small pool is mostly noise.

    Returns
    -------
    Series
        Chances, as from `select`. Where several selections have the same highest total, the
        chances are those with the least variance, so ties are shared across subgroups too.

    Raises
    ------
    ValueError
        With the reason, if the rule cannot be applied to this pool.

    Examples
    --------
    >>> pool = pd.DataFrame({"x": [9, 8, 7, 4], "a": list("ppqq"), "b": list("stst")})
    >>> roles = {"score": "x", "visible": "a", "hidden": "b", "seats": 2}
    >>> fairnb.remedies.chances(pool, "separate", **roles).tolist()
    [0.0, 1.0, 1.0, 0.0]
    >>> fairnb.remedies.chances(pool, "floor", **roles, floor=0.5).tolist()
    [1.0, 0.5, 0.25, 0.25]
    >>> # The same floor in plain scipy. The unknowns are the candidates' chances.
    >>> from scipy.optimize import linprog
    >>> members = pd.get_dummies(pool["a"] + pool["b"], dtype=int).T  # a row a subgroup
    >>> owed = 0.5 * (2 / len(pool)) * members.sum(axis=1)
    >>> best = linprog(
    ...     -pool["x"], A_ub=-members, b_ub=-owed, A_eq=[[1] * 4], b_eq=[2], bounds=(0, 1)
    ... )
    >>> best.x.tolist()
    [1.0, 0.5, 0.25, 0.25]
    """
    roles = _roles(data, [visible, hidden], rule, targets, floor, disparity) | {"score": score}
    pool = check_pool(data, **roles, ascending=ascending, counts=counts, id=id, missing=missing)
    share = share_selected(k, seats, pool.people)
    values = _apply(pool, share, rule, targets, floor, max_boost, disparity)
    return pool.by_row(values, data.index, "chance", np.nan)


def draw(
    data: pd.DataFrame,
    rule: str,
    *,
    score: str,
    visible: str,
    hidden: str,
    k: float | None = None,
    seats: int | None = None,
    ascending: bool = False,
    missing: Missing = "raise",
    targets: Targets | None = None,
    floor: Floor = 0.8,
    max_boost: float | None = 1.1,
    disparity: Disparity | None = None,
    id: str | None = None,
    seed: int = 0,
) -> pd.Series:
    """One actual list under any of the six rules, drawn by lot from its `chances`.

    The list fills exactly the seats and keeps each candidate's chance. Every subgroup, and every
    group of either attribute, gets its expected seats rounded down or up. So a floor of 2.4 places
    is met on average, and one list may hold 2. The lot and result are as in `fairnb.draw`.

    Examples
    --------
    >>> pool = pd.DataFrame({"x": [9, 8, 7, 4], "a": list("ppqq"), "b": list("stst")})
    >>> roles = {"score": "x", "visible": "a", "hidden": "b", "seats": 2}
    >>> fairnb.remedies.draw(pool, "separate", **roles).tolist()
    [False, True, True, False]
    """
    roles = _roles(data, [visible, hidden], rule, targets, floor, disparity) | {"score": score}
    pool = check_pool(data, **roles, ascending=ascending, id=id, missing=missing)
    share = whole_share(k, seats, pool.people)
    values = _apply(pool, share, rule, targets, floor, max_boost, disparity)
    chosen = fill(pool, values, identities(data, id), seed)
    return pool.by_row(chosen, data.index, "selected", False)


def compare(
    data: pd.DataFrame,
    *,
    score: str,
    visible: str,
    hidden: str,
    k: float | None = None,
    seats: int | None = None,
    quality: str | None = None,
    rules: Iterable[str] = tuple(RULES),
    ascending: bool = False,
    counts: str | None = None,
    missing: Missing = "raise",
    targets: Targets | None = None,
    floor: Floor = 0.8,
    max_boost: float | None = 1.1,
    disparity: Disparity | None = None,
    adverse: bool = False,
) -> Comparison:
    """Apply several rules to the same candidates, and measure what each gains and costs.

    A rule that cannot be applied to this pool is left out, with its reason in ``refused``. A faulty
    option is an error. Options not listed here are those of `chances`.

    Parameters
    ----------
    quality : str, optional
        A column of true quality, for :math:`F_k`. High is best, whatever `ascending` says.
    rules : list of str
        Keys of `RULES`. The default is all six.
    adverse : bool
        True where being selected is a harm. The worst-off subgroup is then the most
        over-represented, and "floor" and "pdei", which hand out a benefit, are refused.

    Examples
    --------
    >>> pool = pd.DataFrame({"x": [9, 8, 7, -4], "a": list("ppqq"), "b": list("stst")})
    >>> result = fairnb.remedies.compare(pool, score="x", visible="a", hidden="b", seats=2)
    >>> result.table.loc["Quota on one attribute", "score_change"].item()
    -0.5
    >>> list(result.refused)
    ['Bounded pDEI']
    """
    rules = [rules] if isinstance(rules, str) else list(rules)
    for rule in rules or [""]:
        check_choice("rule", rule, RULES)
    options: dict[str, Any] = {"counts": counts, "missing": missing}
    rated = None if quality is None else check_pool(data, score=quality, **options)
    data = data if rated is None else data.loc[rated.kept]
    pool = check_pool(
        data, score=score, attributes=[visible, hidden], ascending=ascending, **options
    )
    share = share_selected(k, seats, pool.people)
    if targets is not None:
        check_targets(targets, pool.total(by=visible), places=0)
        targets = dict(targets.items())

    results, refused = {}, {}
    for rule in rules:
        if adverse and rule in NOT_FOR_HARMS:
            refused[RULES[rule]] = NOT_FOR_HARMS[rule]
            continue
        try:
            results[RULES[rule]] = _apply(pool, share, rule, targets, floor, max_boost, disparity)
        except Refusal as reason:
            refused[RULES[rule]] = str(reason)
    if not results:
        raise ValueError("No rule can be applied. " + " ".join(refused.values()))

    truth = None if rated is None else rated.score[pool.kept]
    table, bias = measure(pool, share, results, adverse, truth)
    if targets is not None:
        won = [pool.total(each, visible).round(9) for each in results.values()]
        table = table.join(pd.DataFrame(won, table.index).add_prefix(PLACES))
    touched = pool.missing_rows + (rated.missing_rows if rated else 0)
    settings = share, adverse, missing, touched, floor, max_boost, targets
    return Comparison(table, bias, pool.total().astype(int).rename("n"), refused, *settings, pool)


def _apply(
    pool: Pool,
    k: float,
    rule: str,
    targets: Targets | None,
    floor: Floor,
    max_boost: float | None,
    disparity: Disparity | None,
) -> Floats:
    visible, hidden = pool.codes
    match rule:
        case "quota":
            return chances_in(pool, k, [visible], targets)
        case "separate":
            return separate_quotas(pool, k)
        case "intersections":
            return chances_in(pool, k, [visible, hidden])
        case "floor":
            return with_floor(pool, k, floor)
        case "pdei":
            return by_pdei(pool, k, max_boost, disparity)
    return chances_in(pool, k)


def _roles(
    data: pd.DataFrame, both: list[str], rule: str, targets: Any, floor: Floor, disparity: Any
) -> dict[str, Any]:
    """The attributes to check, of which those that the rule never looks at are optional."""
    check_choice("rule", rule, RULES)
    if targets is not None and rule in ("separate", "intersections"):
        raise ValueError(
            f"targets is for the rule 'quota'; {rule!r} is always proportional. To set other "
            "shares on both attributes, use the rule 'floor' with shares that sum to 1."
        )
    named = {"floor": floor, "pdei": disparity}.get(rule)
    unused = {"none": both, "quota": both[1:]}.get(rule, [])
    if isinstance(named, Mapping | pd.Series) and tuple not in map(type, named.keys()):
        unused = [name for name in both if not {name, *column(data, name)} & {*named.keys()}]
    return {"attributes": both, "optional": unused}
