import math

import numpy as np
import pandas as pd
import pytest

from fairnb.parity import disparate_impact, impact_ratios, parity_measures

BOTH = pytest.mark.parametrize("measure", [disparate_impact, impact_ratios])


def test_counts_are_matched_by_label():
    selected, pool = {"m": 48, "f": 12}, {"f": 40, "m": 80}
    assert disparate_impact(selected, pool).to_dict() == {"f": 0.5, "m": 2.0}
    table = impact_ratios(pd.Series(selected), pd.Series(pool))
    assert table.loc["f"].tolist() == [12, 40, 0.3, 0.5, False, "m"]


def test_chief_executives_match_the_published_table():
    percent = pd.Series({"White": 85.9, "Black": 5.9, "Asian": 6.7, "Hispanic": 6.8})
    employed = {"White": 121_908, "Black": 19_937, "Asian": 10_615, "Hispanic": 29_299}
    impact = disparate_impact((1780 * percent / 100).round(), employed)
    assert impact.round(2).tolist() == [2.18, 0.48, 1.09, 0.36]


def test_disparate_impact_agrees_with_rates_over_rows():
    rng = np.random.default_rng(0)
    for _ in range(20):
        group, hired = rng.integers(4, size=200), pd.Series(rng.random(200) < 0.3)
        impact = disparate_impact(hired.groupby(group).sum(), pd.Series(group).value_counts())
        for label, value in impact.items():
            assert value == pytest.approx(
                hired[group == label].mean() / hired[group != label].mean()
            )


@pytest.mark.parametrize("unit", [1, 10, 1000])
def test_exactly_four_fifths_passes(unit):
    table = impact_ratios({"a": 6 / unit, "b": 6 / unit}, {"a": 10 / unit, "b": 8 / unit})
    assert table["ratio"].tolist() == [0.8, 1]
    assert table["passes"].all()


def test_a_hair_under_four_fifths_fails():
    table = impact_ratios({"a": 4 * 10**17 - 1, "b": 5 * 10**17}, {"a": 10**18, "b": 10**18})
    assert table["passes"].tolist() == [False, True]


@pytest.mark.parametrize(
    ("selected", "pool", "reference"),
    [
        ([50, 52, 1], [100, 100, 1], "b"),
        ([50, 29, 30], [100, 29, 60], "b"),
        ([50, 30, 1], [100, 30, 2], "b"),
        ([1000, 1100, 40], [2000, 2000, 40], "c"),
        ([1000, 1100, 25], [2000, 2000, 40], "b"),
        ([490, 500, 40], [980, 980, 40], "c"),
        ([1, 2, 3], [10, 10, 10], "c"),
        ([0, 0, 1], [100, 100, 2], "c"),
        ([20, 20, 1], [40, 40, 9], "a"),
    ],
)
def test_default_reference(selected, pool, reference):
    selected, pool = pd.Series(selected, list("abc")), pd.Series(pool, list("abc"))
    assert set(impact_ratios(selected, pool)["reference"]) == {reference}
    assert set(impact_ratios(selected, pool[::-1])["reference"]) == {reference}


def test_one_lucky_applicant_fails_nobody():
    assert impact_ratios({"a": 50, "b": 52, "c": 1}, {"a": 100, "b": 100, "c": 1})["passes"].all()


def test_new_york_example():
    by_sex = impact_ratios({"women": 555, "men": 667}, {"women": 1181, "men": 1390})
    assert round(by_sex.loc["women", "ratio"], 3) == 0.979
    races = ["Hispanic", "White", "Black", "Pacific", "Asian", "Native American", "two or more"]
    index = pd.MultiIndex.from_product([races, ["men", "women"]], names=["race", "sex"])
    selected = [90, 82, 215, 197, 95, 75, 37, 15, 167, 135, 11, 7, 52, 44]
    pool = [205, 190, 412, 385, 226, 164, 87, 32, 321, 295, 24, 17, 115, 98]
    table = impact_ratios(pd.Series(selected, index)[::-1], pd.Series(pool, index))
    assert table.index.names == ["race", "sex"]
    assert set(table["reference"]) == {("White", "men")}
    failing = table.loc[~table["passes"], "ratio"].round(3)
    assert failing.to_dict() == {("Native American", "women"): 0.789}


def test_a_named_reference():
    selected, pool = {0: 12, 1: 48, 2: 0}, {0: 40, 1: 80, 2: 5}
    assert impact_ratios(selected, pool, reference=0)["ratio"].tolist() == [1, 2, 0]
    with pytest.raises(ValueError, match="reference must be one of .0, 1, 2., not 3"):
        impact_ratios(selected, pool, reference=3)
    with pytest.raises(ValueError, match="Nobody in the reference group 2"):
        impact_ratios(selected, pool, reference=2)


def test_a_group_with_no_hires():
    selected, pool = {"a": 0, "b": 3}, {"a": 10, "b": 10}
    assert disparate_impact(selected, pool).tolist() == [0, math.inf]
    assert impact_ratios(selected, pool)["ratio"].tolist() == [0, 1]


@BOTH
def test_unused_categories_and_nullable_counts_change_nothing(measure):
    index = pd.CategoricalIndex(["f", "x", "m"])
    selected, pool = pd.Series([12, 0, 48], index, "Int64"), pd.Series([40, 0, 80], index, "Int64")
    assert measure(selected, pool).to_dict() == (
        measure({"f": 12, "m": 48}, {"f": 40, "m": 80}).to_dict()
    )
    assert len(pool) == 3


@BOTH
@pytest.mark.parametrize(
    ("selected", "message"),
    [
        ({"a": 11, "b": 1}, "'a': '11 of 10'"),
        ({"a": 0, "b": 0}, "Nobody was selected"),
        ({"a": 1}, "lacks 1 group.*'b'. Give 0"),
        ({"a": 1, "B": 1}, "nobody in `pool`, such as 'B'"),
        ({"a": 1, "b": -1}, "not counts, such as {'b': -1}"),
        ({"a": 1, "b": math.nan}, "not counts"),
        ({"a": 1, "b": math.inf}, "not counts"),
        ({"a": 1, "b": "9"}, "not counts, such as {'b': '9'}"),
        ({"a": True, "b": False}, "not counts"),
        (pd.Series([1, None], ["a", "b"], "Int64"), "not counts"),
        (pd.Series([1, 2, 3], ["a", "b", "a"]), "repeats 1 label"),
        (pd.Series([1, 2, 3], ["a", "b", None]), "1 missing label"),
        ([1, 2], "Series or dict"),
    ],
)
def test_bad_counts_are_refused(measure, selected, message):
    with pytest.raises(ValueError, match=message):
        measure(selected, {"a": 10, "b": 10})


@BOTH
@pytest.mark.parametrize("counts", [{"a": 1}, {}])
def test_there_must_be_two_groups(measure, counts):
    with pytest.raises(ValueError, match="two or more"):
        measure(counts, counts)


MEASURED = {"group": "team", "selected": "hired", "qualified": "able"}
TEAMS = pd.DataFrame(
    {
        "team": list("aaaabbbb"),
        "able": [True, True, False, False] * 2,
        "hired": [1, 0] * 4,
        "n": [40, 10, 10, 40, 12, 8, 24, 56],
    }
)
PEOPLE = TEAMS.loc[TEAMS.index.repeat(TEAMS["n"])].sample(frac=1, random_state=0)


def test_the_five_measures_worked_by_hand():
    table = parity_measures(TEAMS, **MEASURED, counts="n")
    assert table.loc["b"].to_dict() == pytest.approx(
        {
            "pool": 100,
            "selected": 36,
            "qualified": 20,
            "true_positives": 12,
            "false_positives": 24,
            "rate": 0.36,
            "tpr": 0.6,
            "fpr": 0.3,
            "statistical_parity": -0.14,
            "disparate_impact": 0.72,
            "tpr_parity": -0.2,
            "fpr_parity": 0.1,
            "average_absolute_odds": 0.15,
            "reference": "a",
        }
    )
    assert parity_measures(PEOPLE, **MEASURED).equals(table)
    assert parity_measures(PEOPLE, **MEASURED, reference="b").loc["a", "fpr_parity"] == (
        pytest.approx(-0.1)
    )


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"hired": 0}, "Nobody was selected"),
        ({"able": [1, 1, 0, 0, 0, 0, 0, 0]}, "nobody qualified, such as 'b'"),
        ({"able": True}, "nobody unqualified"),
        ({"hired": "no"}, "'hired' has 1 value.*'no'"),
        ({"able": [None, 1, 0, 0, 1, 1, 0, 0]}, "'able' has 1 missing"),
    ],
)
def test_undefined_measures_are_refused(changes, message):
    with pytest.raises(ValueError, match=message):
        parity_measures(TEAMS.assign(**changes), **MEASURED, counts="n", missing="group")


def test_dropped_rows_are_counted():
    holed = pd.concat([PEOPLE, pd.DataFrame({"team": ["a", None], "hired": 1, "able": [None, 1]})])
    table = parity_measures(holed, **MEASURED, missing="drop")
    assert table.equals(parity_measures(PEOPLE, **MEASURED))
    assert table.attrs["missing_rows"] == 2
