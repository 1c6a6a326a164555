"""The stored results, against an independent computation and against each other."""

import numpy as np
import pytest

from fairnb.datasets import load, results

# N and r
FACTS = {
    "compas_sex": (16392, 0.0501),
    "compas_race": (16392, 0.0501),
    "chicago_2020": (6708, 0.6131),
    "chicago_2026": (5736, 0.4443),
    "pisa_russia": (5960, 0.1649),
    "sysconf": (6012, -0.0428),
}


@pytest.mark.parametrize(
    ("case", "k", "subgroup", "expected"),
    [
        ("compas_sex", 0.2, ("Men", "Other"), [5539, -0.4413, -0.5217]),
        ("compas_race", 0.2, ("Other", "Men"), [5539, -0.4413, 0.0769]),
        ("compas_race", 0.2, ("African-American", "Women"), [1861, -0.2111, -0.4870]),
        ("chicago_2020", 0.2, ("Men", "part-time"), [350, -0.9857, -0.9857]),
        ("chicago_2020", 0.8, ("Men", "part-time"), [350, -0.8110, -0.9964]),
        ("chicago_2026", 0.8, ("Men", "part-time"), [249, -0.9649, -1]),
        ("pisa_russia", 0.2, ("Large city", "low SES"), [398, -0.0013, -0.5729]),
        ("pisa_russia", 0.2, ("Smaller place", "low SES"), [2635, -0.4307, -0.3017]),
        ("sysconf", 0.05, ("Men", "non-US"), [2498, -0.3595, -0.3755]),
        ("sysconf", 0.05, ("Women", "US"), [435, 0.2690, 0.4138]),
    ],
)
def test_bias_matches_an_independent_computation(case, k, subgroup, expected):
    stored = results(case)
    curves = stored.curves.set_index(["k", *stored.subgroups.index.names])
    found = curves.loc[(k, *subgroup), ["n", "before", "after"]].tolist()
    assert found == pytest.approx(expected, abs=5e-5)


@pytest.mark.parametrize("case", FACTS)
def test_a_cases_tables_agree(case):
    stored = results(case)
    subgroups, attributes = stored.subgroups, list(stored.subgroups.index.names)
    assert stored.facts[["N", "r"]].tolist() == pytest.approx(FACTS[case], abs=5e-5)
    assert stored.steps["kept"].iloc[-1] == subgroups["n"].sum() == stored.facts["N"]
    assert stored.histogram.groupby(attributes, observed=True)["count"].sum().equals(subgroups["n"])
    assert stored.curves["k"].nunique() == 21
    for attribute in attributes:
        total = (subgroups["n"] * subgroups["mean"]).groupby(attribute, observed=True).sum()
        first, second = total / subgroups["n"].groupby(attribute, observed=True).sum()
        assert first > second, attribute


@pytest.mark.parametrize("case", FACTS)
def test_histograms_are_too_coarse_to_give_scores_back(case):
    stored = results(case)
    bins = stored.histogram[["left", "right"]].drop_duplicates()
    assert 18 <= len(bins) <= 25 < stored.facts["distinct_scores"] / 4
    assert np.ptp(bins["right"] - bins["left"]) < 1e-9


def test_a_higher_compas_score_is_a_harm():
    curves = results("compas_sex").curves
    assert curves["hurt"].equals(curves["change"] > 0)


def test_resampling_russian_schools():
    designs = results("pisa_russia").designs.set_index(["weights", "resampled", "place", "status"])
    schools = designs.loc["unweighted", "schools", "Large city", "low SES"]
    bounds = schools[["before_low", "before_high", "after_low", "after_high"]].tolist()
    # The independent values come from 300 draws, whose ends are uncertain by about 0.02.
    assert bounds == pytest.approx([-0.23, 0.24, -0.73, -0.41], abs=0.04)
    assert not schools["finding"]


def test_a_quota_for_smaller_places_lowers_their_cut_off():
    cut_offs = results("pisa_russia").cut_offs.set_index("place")
    assert np.sign(cut_offs["after"] - cut_offs["before"]).tolist() == [1, -1]


def test_countries_where_the_worst_off_subgroup_loses():
    stored = results("pisa_countries")
    table = stored.countries
    assert table["country"].nunique() == stored.facts["countries"] == 27
    assert len(table) == stored.facts["looks"] and table["n"].min() >= 50
    worst = table[table["worst_off"]].set_index("country")
    assert worst.index.is_unique and len(worst) == 27
    losers = worst[worst["change"] < 0]
    assert losers.index.tolist() == ["Denmark", "Ireland", "Japan"]
    # Those losses are in the samples; resampling the schools does not rule out a gain.
    assert (losers["change_high"] > 0).all() and not worst["finding"].any()
    for name in ("before", "after", "change"):
        given = table.dropna(subset=f"{name}_low")
        assert table[f"strict_{name}_low"].count() == len(given) > len(table) / 2
        assert (given[f"strict_{name}_low"] <= given[f"{name}_low"]).all()
        assert (given[f"strict_{name}_high"] >= given[f"{name}_high"]).all()


def test_with_weights_two_findings_survive_the_correction():
    table = results("pisa_countries").countries.set_index("country")
    assert table.index[table["weighted_strict_finding"]].tolist() == ["Australia", "Uruguay"]
    assert table["weighted_change_low"][table["schools"] < 10].isna().all()


def test_about_1130_chicago_workers_share_a_rate_and_row_order_matters_there():
    stored = results("chicago_2020")
    assert stored.tie["tied"].sum() == pytest.approx(1130, abs=10)
    assert stored.names[["full-time", "part-time"]].to_numpy().sum() == stored.steps["kept"].iloc[1]
    women = stored.tie_breaks.query("k == 0.55 and gender == 'Women' and hours == 'full-time'")
    before = women.set_index("tie_break")["before"]
    assert before["men first"] < before["shared"] < before["women first"]


def test_occupations_agree_with_the_papers_six():
    stored, printed = results("occupations"), load("pdei_table3")
    races = ["White", "Black or African American", "Asian", "Hispanic or Latino"]
    ours = stored.impact.loc[printed.index]
    # The paper rounds head counts to whole thousands, and the smallest of them is 20.
    assert np.allclose(ours[races], printed[races], rtol=0.025)
    assert ours["Women"].iloc[[0, 5]].round(2).tolist() == [0.47, 1.15]
    passes = stored.paper_filter["passes"]
    assert passes.sum() == 15 and passes[printed.index].all()


def test_against_the_pool_the_genders_ratio_is_their_di():
    stored = results("occupations")
    ratio = stored.against_pool["Men"] / stored.against_pool["Women"]
    assert np.allclose(ratio, stored.impact["Men"], rtol=1e-7)


def test_occupations_flag_every_zero():
    impact = results("occupations").impact
    values = impact.drop(columns=["category", "employed", "has_zero"])
    assert impact.index.is_unique and np.isfinite(values).all(axis=None)
    assert impact["has_zero"].equals((values == 0).any(axis=1))


def test_a_case_with_nothing_stored_says_how_to_compute_it():
    with pytest.raises(ValueError, match="recompute=True.*path="):
        results("ioannidis")


def test_the_rows_at_one_k():
    case = results("compas_sex")
    assert case.at(0.1 + 0.2).index.equals(case.subgroups.index)
    assert case.at(0.2).loc[("Men", "Other"), "after"] == pytest.approx(-0.5217, abs=5e-5)
    with pytest.raises(ValueError, match=r"No results are stored at k=0.21.*choose from .0.01"):
        case.at(0.21)


# For each subgroup: candidates; then appointed on marks alone, open first, reserved first, and with
# the guarantee. They come from another lot, and lots move a cell by up to 5.
GUJARAT = {
    ("General", "Women"): [417, 52, 15, 38, 55],
    ("General", "Men"): [644, 156, 65, 133, 53],
    ("EWS", "Women"): [889, 112, 88, 92, 222],
    ("EWS", "Men"): [2207, 769, 625, 667, 492],
    ("SEBC", "Women"): [2396, 233, 194, 181, 574],
    ("SEBC", "Men"): [5677, 1895, 1729, 1664, 1325],
    ("SC", "Women"): [637, 47, 49, 37, 117],
    ("SC", "Men"): [1427, 320, 324, 286, 255],
    ("ST", "Women"): [596, 2, 80, 79, 166],
    ("ST", "Men"): [1627, 42, 459, 451, 369],
}


@pytest.mark.parametrize("subgroup", GUJARAT)
def test_gujarats_appointments_match_an_independent_computation(subgroup):
    stored, (size, *expected) = results("gujarat"), GUJARAT[subgroup]
    assert stored.subgroups.loc[subgroup, "n"] == size
    own = "category == @subgroup[0] and gender == @subgroup[1]"
    assert stored.appointed.query(own)["appointed"].tolist() == pytest.approx(expected, abs=5)


def test_gujarats_cut_offs_and_seats():
    stored = results("gujarat")
    lowest = stored.cut_offs.query("rule == 'Open first'").groupby("kind", sort=False)["lowest"]
    assert lowest.min().tolist() == [139.99, 133.33, 132.05, 130.51, 109.74]
    assert set(stored.appointed.groupby("rule")["appointed"].sum()) == {3628}
    women = stored.cut_offs.query("rule == 'With the guarantee' and gender == 'Women'")
    assert women["held"].tolist() == [485, 99, 319, 67, 164]


def test_under_every_lot_three_groups_of_women_lose_and_the_guarantee_makes_it_good():
    lots = results("gujarat").by_lot.query("gender == 'Women'").set_index(["rule", "category"])
    for category in "General", "EWS", "SEBC":
        alone = lots.loc["Marks alone", category]
        assert lots.loc[("Open first", category), "most"] < alone["fewest"]
        assert lots.loc[("With the guarantee", category), "fewest"] > alone["most"]
