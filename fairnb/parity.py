"""Measures of parity between groups: disparate impact, impact ratios and error rates."""

import math
from collections.abc import Hashable, Sequence
from fractions import Fraction
from typing import Any

import pandas as pd

from fairnb._common.columns import is_unknown, with_flag
from fairnb._common.counts import Counts, matched
from fairnb._common.luck import LUCK, fisher, pairs
from fairnb._common.options import check_choice, refuse_any
from fairnb._common.pool import Missing, check_pool

FOUR_FIFTHS = Fraction(4, 5)
# A smaller group is passed over as the reference, so that one lucky applicant cannot fail everyone.
REFERENCE_PEOPLE = 5
REFERENCE_SHARE = Fraction(2, 100)  # as in New York City's rules, 6 RCNY 5-301

Exact = Sequence[int | Fraction]


def disparate_impact(selected: Counts, pool: Counts) -> pd.Series:
    """Divide each group's selection rate by the rate of everyone else taken together.

    Parameters
    ----------
    selected, pool : Series or dict
        How many of each group were selected, and how many could have been. They are matched by
        label and need not be whole numbers. A group with nobody in the pool is left out.

    Returns
    -------
    Series
        In the order of `pool`. 1 is parity. A group with nobody selected has 0, and a group that
        took every place has infinity.

    Raises
    ------
    ValueError
        If the counts are impossible, there is one group only, or nobody at all was selected.

    Examples
    --------
    >>> selected = pd.Series({"a": 48, "b": 12, "c": 6})
    >>> pool = pd.Series({"a": 80, "b": 40, "c": 20})
    >>> fairnb.disparate_impact(selected, pool).round(3).to_dict()
    {'a': 2.0, 'b': 0.556, 'c': 0.6}
    >>> # The same in plain pandas:
    >>> rest = (selected.sum() - selected) / (pool.sum() - pool)
    >>> (selected / pool / rest).round(3).to_dict()
    {'a': 2.0, 'b': 0.556, 'c': 0.6}
    """
    table = matched(selected, pool)
    chosen, people = _exact(table["selected"]), _exact(table["pool"])
    all_chosen, everyone = sum(chosen), sum(people)
    impact = [
        float((s / n) / ((all_chosen - s) / (everyone - n))) if s < all_chosen else math.inf
        for s, n in zip(chosen, people, strict=True)
    ]
    return pd.Series(impact, index=table.index, name="disparate_impact")


def impact_ratios(selected: Counts, pool: Counts, reference: Hashable = None) -> pd.DataFrame:
    """Divide each group's selection rate by a reference group's, and apply the four-fifths rule.

    Parameters
    ----------
    selected, pool : Series or dict
        Numbers of people by group, as for `disparate_impact`.
    reference : label, optional
        The group to compare with. By default it has the highest rate, and equal rates go to the
        larger group. One with under 2% of the pool or fewer than five people is passed over,
        unless its lead over the best of the others is beyond luck (Fisher's exact test, at 5%
        shared among the table's pairs of groups). If that leaves no group with anyone selected,
        none is passed over.

    Returns
    -------
    DataFrame
        A row a group: ``selected``, ``pool``, ``rate``, ``ratio``, ``passes`` and ``reference``.
        A ratio of four-fifths or more passes. That is decided in exact fractions, because in
        floating point (6/10) / (3/4) falls just short of 0.8. People labelled "(missing)" are
        never the default reference, and get no verdict.

    Raises
    ------
    ValueError
        As for `disparate_impact`, or if the reference is unknown or had nobody selected.

    Examples
    --------
    >>> selected, pool = pd.Series({"a": 6, "b": 6, "c": 1}), pd.Series({"a": 10, "b": 8, "c": 1})
    >>> fairnb.impact_ratios(selected, pool).round(2)
       selected  pool  rate  ratio  passes reference
    a         6    10  0.60   0.80    True         b
    b         6     8  0.75   1.00    True         b
    c         1     1  1.00   1.33    True         b
    >>> # The same ratios in plain pandas:
    >>> rate = selected / pool
    >>> (rate / rate[pool >= 5].max()).round(2).tolist()
    [0.8, 1.0, 1.33]
    """
    table = matched(selected, pool)
    labels = table.index.tolist()
    chosen, people = _exact(table["selected"]), _exact(table["pool"])
    if reference is None:
        position = find_reference(labels, chosen, people)
        if position is None:
            position = _by_rate(labels, chosen, people)[0]
    else:
        check_choice("reference", reference, labels)
        position = labels.index(reference)
    if chosen[position] == 0:
        raise ValueError(
            f"Nobody in the reference group {labels[position]!r} was selected, so no rate can be "
            "divided by its rate. Name a reference in which someone was."
        )
    ratios, passes = zip(*ratios_to(position, chosen, people), strict=True)
    verdicts = [None if is_unknown(label) else ok for label, ok in zip(labels, passes, strict=True)]
    return table.assign(
        rate=[float(s / n) for s, n in zip(chosen, people, strict=True)],
        ratio=ratios,
        passes=pd.Series(verdicts, table.index, "boolean" if None in verdicts else bool),
        reference=[labels[position]] * len(labels),
    )


def parity_measures(
    data: pd.DataFrame,
    *,
    group: str,
    selected: str,
    qualified: str,
    reference: Hashable = None,
    counts: str | None = None,
    missing: Missing = "raise",
) -> pd.DataFrame:
    """The five parity measures of Du and Lee's Table 1, each group against a reference.

    Parameters
    ----------
    data : DataFrame
        A row for each candidate, or for several alike if `counts` is given.
    group : str
        The attribute whose groups are compared.
    selected, qualified : str
        Columns of booleans or of 0 and 1: who was selected, and who should have been.
    reference : label, optional
        The group to compare with, chosen by default as in `impact_ratios`.
    counts, missing
        As in `select`. ``attrs["missing_rows"]`` is the number of rows that `missing` touched.

    Returns
    -------
    DataFrame
        A row a group. The counts are ``pool``, ``selected``, ``qualified``, ``true_positives`` and
        ``false_positives``. The shares selected are ``rate`` (of all), ``tpr`` (of the qualified)
        and ``fpr`` (of the unqualified). ``statistical_parity``, ``tpr_parity`` and ``fpr_parity``
        are those shares minus the reference's, ``disparate_impact`` is the rate over the
        reference's, and ``average_absolute_odds`` is the mean size of the TPR and FPR gaps.

    Raises
    ------
    ValueError
        If nobody was selected, or a group lacks qualified or unqualified people.

    Examples
    --------
    >>> pool = pd.DataFrame(
    ...     {"team": list("aaaabbbb"), "hired": [1, 1, 1, 0, 1, 0, 0, 0], "able": [1, 1, 0, 0] * 2}
    ... )
    >>> table = fairnb.parity_measures(pool, group="team", selected="hired", qualified="able")
    >>> table[["statistical_parity", "tpr_parity", "reference"]]
          statistical_parity  tpr_parity reference
    team
    a                    0.0         0.0         a
    b                   -0.5        -0.5         a
    """
    if len({group, selected, qualified}) < 3:
        raise ValueError("group, selected and qualified must be three different columns.")
    data = with_flag(with_flag(data, selected), qualified)
    # Checked as a score too, since an unknown qualification cannot be a group of its own.
    check_pool(data, score=qualified, counts=counts, missing=missing)
    pool = check_pool(
        data, score=selected, attributes=[group, qualified], counts=counts, missing=missing
    )
    chosen, able = pool.score, pool.labels[qualified].to_numpy()[pool.codes[qualified]]
    members = {
        "pool": 1,
        "selected": chosen,
        "qualified": able,
        "true_positives": chosen * able,
        "false_positives": chosen * (1 - able),
    }
    table = pd.DataFrame({name: pool.total(who, group) for name, who in members.items()}, dtype=int)

    ratios = impact_ratios(table["selected"], table["pool"], reference)
    unqualified = table["pool"] - table["qualified"]
    for kind, sizes in {"qualified": table["qualified"], "unqualified": unqualified}.items():
        fault = f"By column {qualified!r}, {{}} group(s) of {group!r} have nobody {kind}"
        way_out = "That leaves no error rate. Merge or remove them, or use impact_ratios."
        refuse_any(sizes.index[sizes == 0], fault, way_out)
    rates = ratios[["rate"]].assign(
        tpr=table["true_positives"] / table["qualified"], fpr=table["false_positives"] / unqualified
    )
    gaps = rates - rates.iloc[table.index.tolist().index(ratios["reference"].iloc[0])]
    table = table.join(rates).assign(
        statistical_parity=gaps["rate"],
        disparate_impact=ratios["ratio"],
        tpr_parity=gaps["tpr"],
        fpr_parity=gaps["fpr"],
        average_absolute_odds=(gaps["tpr"].abs() + gaps["fpr"].abs()) / 2,
        reference=ratios["reference"],
    )
    table.attrs["missing_rows"] = pool.missing_rows
    return table


def find_reference(labels: list[Any], chosen: Exact, people: Exact) -> int | None:
    """The position of the default reference, or None if no group is fit to be one."""
    by_rate = _by_rate(labels, chosen, people)
    enough = max(Fraction(REFERENCE_PEOPLE), REFERENCE_SHARE * sum(people[i] for i in by_rate))
    best = next((i for i in by_rate if people[i] >= enough), None)
    if best is None:
        return None
    for small in by_rate[: by_rate.index(best)]:
        heads = (round(counts[i]) for i in (small, best) for counts in (chosen, people))
        if fisher(*heads) < LUCK / pairs(len(by_rate)):
            return small
    return best if chosen[best] else None


def ratios_to(reference: int, chosen: Exact, people: Exact) -> list[tuple[float, bool]]:
    """Each group's impact ratio, and whether it reaches four-fifths."""
    rates = [Fraction(s, n) for s, n in zip(chosen, people, strict=True)]
    ratios = [rate / rates[reference] for rate in rates]
    return [(float(ratio), ratio >= FOUR_FIFTHS) for ratio in ratios]


def _by_rate(labels: list[Any], chosen: Exact, people: Exact) -> list[int]:
    """The positions of the known groups, from the highest rate down."""
    known = [i for i, label in enumerate(labels) if not is_unknown(label)]
    if not known:
        raise ValueError("No group is known: every label is missing. Fill some in.")
    return sorted(
        known, key=lambda i: (-Fraction(chosen[i], people[i]), -people[i], str(labels[i]))
    )


def _exact(counts: pd.Series) -> list[Fraction]:
    # By way of the printed form, so that 0.6 is six tenths and not the nearest binary fraction.
    return [Fraction(str(count)) for count in counts.tolist()]
