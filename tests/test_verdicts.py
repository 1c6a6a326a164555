"""The reference, unknown groups, and what is called beyond luck."""

import itertools

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from fairnb import audit_outcomes, datasets, impact_ratios
from fairnb._common import luck


def audited(jobs, **options):
    """An audit of {group: (selected, pool)}, or of a list of those, one for each job."""
    rows = [
        (job, group, hired, n)
        for job, groups in enumerate(jobs if isinstance(jobs, list) else [jobs])
        for group, (chosen, pool) in groups.items()
        for hired, n in [(True, chosen), (False, pool - chosen)]
    ]
    data = pd.DataFrame(rows, columns=["job", "group", "hired", "n"])
    strata = "job" if isinstance(jobs, list) else None
    return audit_outcomes(
        data, outcome="hired", attributes="group", strata=strata, counts="n", **options
    )


def test_a_reference_of_25_people(sample):
    result = audit_outcomes(sample("small-reference"), outcome="hired", attributes="sex")
    women = result.tables["sex"].loc["F"]
    assert women[["ratio", "passes", "beyond_luck"]].tolist() == [0.375, False, True]
    assert women["p_value"] == pytest.approx(0.000112, abs=5e-7)
    assert "“F” falls below" in result.summary and "“F” is behind “M”" in result.summary


@pytest.mark.parametrize(
    ("groups", "reference", "failing"),
    [
        ({"a": (171, 190), "b": (2000, 10_000)}, "a", {"b": 0.222}),
        ({"a": (50, 100), "b": (52, 100), "c": (1, 1)}, "b", {}),
        ({"a": (12, 24), "b": (12, 24), "c": (1, 1)}, "a", {}),
        ({"a": (42, 190), "b": (2000, 10_000)}, "b", {}),
        ({"a": (5, 10), "b": (10, 20)}, "b", {}),
        ({"a": (4, 4), "b": (5, 100)}, "a", {"b": 0.05}),
        ({"a": (4, 5), "b": (50, 100)}, "a", {"b": 0.625}),
    ],
)
def test_the_reference_is_the_same_everywhere(groups, reference, failing):
    counts = pd.DataFrame(groups).T
    result = audited([groups])
    tables = [result.tables["group"], result.by_stratum["group"].loc[0]]
    for table in [*tables, impact_ratios(counts[0], counts[1])]:
        assert set(table["reference"]) == {reference}
        assert table["ratio"][~table["passes"]].round(3).to_dict() == failing
    assert ("higher rate than the reference" in result.summary) == (tables[0]["ratio"] > 1).any()


def test_new_york_citys_worked_example():
    men = [(90, 205), (215, 412), (95, 226), (37, 87), (167, 321), (11, 24), (52, 115)]
    women = [(82, 190), (197, 385), (75, 164), (15, 32), (135, 295), (7, 17), (44, 98)]
    table = audited(dict(enumerate(men + women))).tables["group"]
    assert table["ratio"][~table["passes"]].round(3).to_dict() == {12: 0.789}


@pytest.mark.parametrize(
    ("groups", "why"),
    [
        ({"a": (2, 4), "b": (2, 4)}, "no group large enough"),
        ({"a": (0, 10), "b": (0, 10), "c": (1, 2)}, "nobody selected in a large group"),
    ],
)
def test_with_no_fit_reference_no_pass_is_claimed(groups, why):
    result = audited(groups)
    assert result.tables["group"]["passes"].isna().all()
    assert why in result.summary and "not a pass" in result.summary
    assert "falls below" not in result.summary


def test_unknowns_are_counted_but_never_judged(sample):
    data = sample("unknown-sex")
    result = audit_outcomes(data, outcome="hired", attributes="sex", missing="group")
    counts = result.tables["sex"]
    for table in counts, impact_ratios(counts["selected"], counts["pool"]):
        assert table.loc["F", ["ratio", "passes", "reference"]].tolist() == [0.9, True, "M"]
        assert table.loc["(missing)", "pool"] == 30 and pd.isna(table.loc["(missing)", "passes"])
    assert not counts["beyond_luck"].any()
    assert "not compared: 30" in result.summary


@pytest.mark.parametrize("missing", ["drop", "group"])
def test_a_blank_race_removes_nobody_from_the_table_by_sex(missing, sample):
    options = {"outcome": "hired", "attributes": ["sex", "race"], "missing": missing}
    table = audit_outcomes(sample("blank-race"), **options).tables["sex"]
    assert (table["pool"].sum(), table.loc["F", "ratio"]) == (180, 0.5)
    nobody_known = audit_outcomes(sample("blank-race").assign(race=None), **options)
    assert "By race: no verdict" in repr(nobody_known)


def test_within_jobs_each_group_meets_the_pooled_reference(sample):
    options = {"outcome": "hired", "attributes": "group", "strata": "job"}
    table = audit_outcomes(sample("within-jobs"), **options).stratified["group"]
    assert table.loc["B", "p_value"] == pytest.approx(0.0146, abs=5e-5)
    ricci = datasets.load("ricci").eval("passed = combined >= 70")
    result = audit_outcomes(ricci, outcome="passed", attributes="race", strata="position")
    assert result.stratified["race"].loc["Black", "p_value"] == pytest.approx(0.037, abs=5e-4)


def test_a_group_that_never_meets_the_reference_is_still_set_against_others():
    result = audited([{"a": (45, 50)}, {"b": (30, 50), "c": (5, 50)}])
    row = result.stratified["group"].loc["c"]
    assert row[["note", "beyond_luck", "behind"]].tolist() == ["not compared", True, "b"]


def test_opposite_gaps_in_two_jobs_are_both_named(sample):
    options = {"outcome": "hired", "attributes": "sex", "strata": "job"}
    summary = audit_outcomes(sample("opposite-jobs"), **options).summary
    for gap in "“F” is behind “M” in “Driver”", "“M” is behind “F” in “Clerk”":
        assert f"{gap} (ratio 0.200, p = 0.0015)" in summary


def test_a_group_can_be_clearly_behind_one_that_is_not_the_reference():
    result = audited({"men": (72, 144), "women": (36, 150), "others": (4, 6)})
    women = result.tables["group"].loc["women"]
    assert women[["reference", "beyond_luck", "behind"]].tolist() == ["others", True, "men"]
    assert "“women” is behind “men”" in result.summary


def test_a_gap_can_pass_and_be_beyond_luck():
    result = audited({"a": (5000, 10_000), "b": (4500, 10_000)})
    assert result.tables["group"].loc["b", ["passes", "beyond_luck"]].tolist() == [True, True]
    assert "No group here falls below" in result.summary and "“b” is behind “a”" in result.summary


def test_a_named_reference(sample):
    options = {"outcome": "Status", "selected": "Hired", "attributes": ["Sex", "Race"]}
    options |= {"strata": "Job", "missing": "group"}
    result = audit_outcomes(sample("hires"), **options, reference={"Sex": "F", "Race": "White"})
    assert result.tables["Sex"].loc["M", "ratio"] == pytest.approx((108 / 318) / (67 / 255))
    assert result.stratified["Sex"].loc["M", "reference"] == "F"
    assert result.tables["Sex × Race"]["reference"].iloc[0] == ("F", "White")
    assert result.by_stratum["Sex"].equals(
        audit_outcomes(sample("hires"), **options).by_stratum["Sex"]
    )
    assert "“M” had a higher rate than the reference" in result.summary
    for reference in "F", {"Job": "Clerk"}, {"Sex": "Women"}, {"Sex": "(missing)"}:
        with pytest.raises(ValueError, match="reference"):
            audit_outcomes(sample("hires"), **options, reference=reference)


@pytest.mark.parametrize(
    ("sizes", "jobs", "chance"),
    [
        ([100] * 6, 0, 0.3),
        ([100] * 12, 0, 0.3),
        ([100] * 24, 0, 0.3),
        ([40, 40, 40], 6, 0.3),
        ([300, 1, 1, 1, 2], 2, 0.03),
    ],
)
@pytest.mark.once
def test_equal_chances_seldom_give_a_gap_beyond_luck(sizes, jobs, chance):
    rng, audits, claims = np.random.default_rng(0), 120, 0
    for _ in range(audits):
        pools = [
            {g: (rng.binomial(n, chance), n) for g, n in enumerate(sizes)} for _ in range(jobs or 1)
        ]
        result = audited(pools if jobs else pools[0])
        tables = [*result.tables.values(), *result.by_stratum.values(), *result.stratified.values()]
        claims += any(table["beyond_luck"].any() for table in tables)
    assert claims <= 0.05 * audits


def test_one_lucky_applicant_does_not_put_a_group_beyond_luck_within_jobs():
    table = audited([{"a": (6, 300), "b": (1, 1)}, {"a": (6, 300)}]).stratified["group"]
    assert table.loc["a", "p_value"] < 0.005  # the approximation; the exact chance is 7 in 301
    assert not table["beyond_luck"].any()


@pytest.mark.parametrize("size", [5, 60, 5000, 10**6])
def test_fishers_test_agrees_with_scipy(size):
    rng = np.random.default_rng(size)
    for _ in range(25):
        n, m = rng.integers(1, size, 2).tolist()
        rate = rng.choice([0.001, 0.3, 0.5, 0.99])
        a, c = rng.binomial(n, rate), rng.binomial(m, rate * rng.choice([1, 0.97]))
        expected = stats.fisher_exact([[a, n - a], [c, m - c]]).pvalue
        assert luck.fisher(a, n, c, m) == pytest.approx(expected, rel=1e-6, abs=1e-300)


def test_the_exact_test_within_jobs_counts_every_reshuffle():
    won = [
        sum(person < 3 for person in first) + sum(person < 4 for person in second)
        for first in itertools.combinations(range(7), 3)
        for second in itertools.combinations(range(6), 3)
    ]
    found = luck.as_few(*np.array([[1, 1], [3, 4], [2, 2], [4, 2]], dtype=float))
    assert found == pytest.approx(np.mean(np.array(won) <= 2))


def test_labels_written_once_as_in_a_pivot_table_give_no_all_clear():
    rows = {"sex": ["F", None, "M", None], "hired": [1, 0, 1, 0], "n": [25, 105, 55, 65]}
    for missing in "drop", "group":
        options = {"outcome": "hired", "attributes": "sex", "counts": "n", "missing": missing}
        summary = audit_outcomes(pd.DataFrame(rows), **options).summary
        assert "By sex: no verdict" in summary and "fill it down" in summary
