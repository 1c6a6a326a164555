import itertools
import math

import numpy as np
import pandas as pd
import pytest

from fairnb.outcomes import audit_outcomes
from fairnb.parity import impact_ratios
from fairnb.tables import prepare

OPTIONS = {"outcome": "hired", "attributes": ["sex", "race"], "strata": "job"}


def from_counts(cells):
    """A count table from {(job, group): (selected, pool)}."""
    rows = [
        (*labels, hired, n)
        for labels, (chosen, pool) in cells.items()
        for hired, n in [(True, chosen), (False, pool - chosen)]
    ]
    return pd.DataFrame(rows, columns=["job", "group", "hired", "n"])


def audit_counts(cells):
    table = from_counts(cells)
    return audit_outcomes(table, outcome="hired", attributes="group", strata="job", counts="n")


def applicants(seed=0, n=300, jobs=4):
    rng = np.random.default_rng(seed)
    return pd.DataFrame(
        {
            "sex": rng.choice(["f", "m"], n),
            "race": rng.choice(["NA", "b", "c"], n),
            "job": rng.integers(jobs, size=n),
            "hired": rng.random(n) < 0.3,
        }
    )


def assert_same(one, other):
    for view in "tables", "by_stratum", "stratified":
        assert list(getattr(one, view)) == list(getattr(other, view))
        for name, table in getattr(one, view).items():
            pd.testing.assert_frame_equal(table, getattr(other, view)[name])


def test_the_four_fifths_example():
    result = audit_counts({("a", "f"): (12, 40), ("a", "m"): (48, 80)})
    row = result.tables["group"].loc["f"]
    assert row.tolist() == [
        12,
        40,
        0.3,
        0.5,
        False,
        "m",
        pytest.approx(0.00341, abs=5e-6),
        8,
        "",
        True,
        "m",
    ]
    assert (
        "“f” falls below four-fifths of the rate of “m” (30.0% selected against 60.0%, "
        in result.summary
    )
    assert "reverses" not in result.summary


def test_pooling_reverses_the_answer_at_berkeley():
    men = [(512, 825), (353, 560), (120, 325), (138, 417), (53, 191), (22, 373)]
    women = [(89, 108), (17, 25), (202, 593), (131, 375), (94, 393), (24, 341)]
    cells = {
        (department, sex): counts
        for sex, row in {"men": men, "women": women}.items()
        for department, counts in zip("ABCDEF", row, strict=True)
    }
    result = audit_counts(cells)
    assert result.tables["group"].loc["women", ["selected", "pool"]].tolist() == [557, 1835]
    assert result.by_stratum["group"].loc[("A", "men"), "reference"] == "women"
    # statsmodels' StratifiedTable.test_null_odds(correction=True) gives the same p.
    assert result.stratified["group"]["p_value"].tolist() == pytest.approx([1, 0.23226], abs=1e-5)
    assert "“men” is behind “women” in “A”" in result.summary
    assert "The answer reverses for “women”: behind overall" in result.summary


def test_pooling_reverses_the_answer_in_florida():
    result = audit_counts(
        {
            ("white victim", "white"): (19, 151),
            ("white victim", "Black"): (11, 63),
            ("Black victim", "white"): (0, 9),
            ("Black victim", "Black"): (6, 103),
        }
    )
    expected = 151 * 30 / 214 + 9 * 6 / 112
    assert result.stratified["group"].loc["white", "expected"] == pytest.approx(expected)
    assert "The answer reverses for “Black”" in result.summary


def test_the_stratified_test_uses_the_moments_of_every_reshuffle():
    cells = {("a", "f"): (0, 3), ("a", "m"): (3, 4), ("b", "f"): (1, 4), ("b", "m"): (2, 2)}
    reshuffles = [
        sum(person < 3 for person in first) + sum(person < 4 for person in second)
        for first in itertools.combinations(range(7), 3)
        for second in itertools.combinations(range(6), 3)
    ]
    row = audit_counts(cells).stratified["group"].loc["f"]
    assert row["expected"] == pytest.approx(np.mean(reshuffles))
    z = (np.mean(reshuffles) - 1 - 0.5) / np.std(reshuffles)
    assert row["p_value"] == pytest.approx(math.erfc(z / math.sqrt(2)))


def test_every_table_agrees_with_impact_ratios():
    data = applicants()
    result = audit_outcomes(data, **OPTIONS)
    assert list(result.tables) == ["sex", "race", "sex × race"]
    for name in result.tables:
        within = [(rows, result.by_stratum[name].loc[job]) for job, rows in data.groupby("job")]
        for rows, table in [(data, result.tables[name]), *within]:
            hired = rows.groupby(name.split(" × "))["hired"]
            expected = impact_ratios(hired.sum(), hired.size())
            assert table[expected.columns].to_dict() == expected.to_dict()
            assert table["shortfall"].sum() == pytest.approx(0, abs=1e-9)


def test_the_form_of_the_table_changes_nothing():
    data = applicants()
    expected = audit_outcomes(data, **OPTIONS)
    assert data.equals(applicants())
    shuffled = data.sample(frac=1, random_state=0).set_axis([7] * len(data))
    shuffled["sex"] = pd.Categorical(shuffled["sex"], ["f", "x", "m"])
    assert_same(audit_outcomes(shuffled, **OPTIONS), expected)
    assert_same(
        audit_outcomes(data.value_counts().reset_index(), **OPTIONS, counts="count"), expected
    )
    assert_same(audit_outcomes(data.astype({"hired": int}), **OPTIONS), expected)
    assert_same(
        audit_outcomes(data.assign(hired=~data["hired"]), **OPTIONS, selected=False), expected
    )
    words = data.assign(hired=np.where(data["hired"], "offer", np.tile(["no", "withdrew"], 150)))
    result = audit_outcomes(words, **OPTIONS, selected="offer")
    assert_same(result, expected)
    assert "Counted as not selected: “no” and “withdrew”." in result.summary


@pytest.mark.parametrize(
    ("cells", "passes"),
    [
        ([(6, 10), (3, 4)], [True, True]),
        ([(50, 100), (52, 100), (1, 1)], [True, True, True]),
        ([(0, 10), (3, 4)], [False, True]),
    ],
)
def test_who_passes(cells, passes):
    result = audit_counts({("a", group): counts for group, counts in enumerate(cells)})
    assert result.tables["group"]["passes"].tolist() == passes


def test_a_failing_ratio_never_prints_as_four_fifths():
    text = repr(audit_counts({("a", "f"): (7999, 20_000), ("a", "m"): (10_000, 20_000)}))
    assert "0.799" in text and "0.800" not in text


def test_nobody_or_everyone_selected_is_said_plainly():
    nobody = audit_outcomes(applicants().assign(hired="no"), **OPTIONS, selected="yes")
    assert repr(nobody).startswith("Nobody was selected (0 of 300)")
    assert "Counted as not selected: “no”" in nobody.summary
    assert set(nobody.tables["sex"]["note"]) == {"nobody selected"}
    assert "nan" not in repr(nobody).lower()
    assert audit_outcomes(applicants().assign(hired=1), **OPTIONS).summary.startswith("Everyone")


def test_segregated_jobs_are_not_called_fair():
    result = audit_counts({("a", "f"): (1, 50), ("b", "m"): (40, 50)})
    assert result.stratified["group"]["compared"].tolist() == [0, 0]
    assert result.stratified["group"]["note"].tolist() == ["not compared"] * 2
    assert "were not compared" in result.summary and "reverses" not in result.summary


def test_hundreds_of_small_jobs():
    data = applicants(n=1500, jobs=500)
    result = audit_outcomes(data, **OPTIONS)
    table = result.by_stratum["sex × race"]
    assert table["pool"].sum() == 1500
    assert set(table["note"]) == {"nobody selected", "no other group", "no group large enough"}
    for name in "ratio", "passes", "p_value", "reference":
        assert table[name].isna().equals(table["note"] != "")
    added = table["shortfall"].groupby(["sex", "race"]).sum().to_dict()
    assert result.stratified["sex × race"]["shortfall"].to_dict() == pytest.approx(added)
    assert len(repr(result).splitlines()) < 70


def test_with_no_strata():
    result = audit_outcomes(applicants(), outcome="hired", attributes=["sex", "race"])
    assert result.by_stratum == result.stratified == {}
    assert result.tables["race"].equals(audit_outcomes(applicants(), **OPTIONS).tables["race"])


@pytest.mark.parametrize("name", ["hired", "sex", "job"])
def test_missing_values(name):
    data = applicants()
    holed = data.assign(**{name: data[name].astype(object).mask(data.index < 9)})
    with pytest.raises(ValueError, match=f"'{name}' has 9 missing.*missing='drop'"):
        audit_outcomes(holed, **OPTIONS)
    dropped = audit_outcomes(holed, **OPTIONS, missing="drop")
    whole, rest = (audit_outcomes(rows, **OPTIONS) for rows in (data, data[9:]))
    assert dropped.missing_rows == 9
    for view, title in itertools.product(["tables", "by_stratum", "stratified"], whole.tables):
        affected = name == "hired" or name in title or (name == "job" and view != "tables")
        found, expected = (getattr(x, view)[title] for x in (dropped, rest if affected else whole))
        if name == "job" and view == "stratified":  # it lists everyone, and tests those with a job
            found, expected = (t[["compared", "shortfall", "p_value"]] for t in (found, expected))
        pd.testing.assert_frame_equal(found, expected, check_index_type=False)
    if name == "hired":
        assert "dropped: 9" in dropped.summary
        with pytest.raises(ValueError, match="9 missing"):
            audit_outcomes(holed, **OPTIONS, missing="group")
    else:
        grouped = audit_outcomes(holed, **OPTIONS, missing="group")
        assert grouped.by_stratum["sex"].xs("(missing)", level=name)["pool"].sum() == 9


@pytest.mark.parametrize(
    ("changes", "options", "message"),
    [
        ({"hired": ["yes", "no"] * 150}, {}, "such as 'no'.*selected="),
        ({"hired": [1, 2] * 150}, {}, "such as 2"),
        ({"hired": ["yes", "no"] * 150}, {"selected": "hired"}, "never has"),
        ({"hired": ["yes", "Yes ", "no"] * 100}, {"selected": "yes"}, "100 value.*'Yes '"),
        ({"hired": ["1", "0"] * 150}, {"selected": 1}, "nearly but not exactly"),
        ({"sex": range(300)}, {}, "'sex'.*an ID"),
        ({"job": range(300)}, {}, "'job'.*an ID"),
        ({}, {"attributes": []}, "at least one attribute"),
        ({}, {"attributes": ["hired"]}, "the outcome"),
        ({}, {"strata": "sex"}, "repeat a column"),
        ({}, {"outcome": "offer"}, "no column 'offer'"),
    ],
)
def test_refusals(changes, options, message):
    with pytest.raises(ValueError, match=message):
        audit_outcomes(applicants().assign(**changes), **OPTIONS | options)


@pytest.mark.parametrize("missing", ["raise", "drop", "group"])
@pytest.mark.parametrize(
    ("mark", "blank", "selected"),
    [("X", None, "X"), ("X", " ", "X"), (1, None, None), (0, None, None)],
)
def test_blanks_beside_one_outcome_are_refused(mark, blank, selected, missing):
    data = applicants().assign(hired=[mark, blank, blank] * 100)
    with pytest.raises(ValueError, match=r"200 missing.*prepare\(data, merge=\{'hired': \{None:"):
        audit_outcomes(data, **OPTIONS, selected=selected, missing=missing)
    filled = prepare(data, merge={"hired": {None: "other"}})
    assert audit_outcomes(filled, **OPTIONS, selected=mark).summary.startswith("100 of 300")


def test_labels_stay_text():
    tag = "<script>x</script>"
    data = applicants().replace({"sex": {"f": tag}}).rename(columns={"job": tag, "race": "<b>"})
    page = audit_outcomes(
        data, outcome="hired", attributes=["sex", "<b>"], strata=tag
    )._repr_html_()
    assert "<script" not in page and "<b>" not in page and "&lt;script&gt;" in page


@pytest.mark.parametrize("form", ["%B %d, %Y", "%d/%m/%Y %I:%M %p", "%Y%m%d", "%d-%b-%y"])
def test_a_date_of_hire_is_known_in_any_usual_form(form):
    dates = pd.to_datetime(["2026-03-01", "2026-04-25"]).strftime(form).tolist()
    data = pd.DataFrame({"sex": list("fmfm"), "hired": [*dates, "Rejected 2026", "no"]})
    with pytest.raises(ValueError, match="has 1 value.*nearly but not exactly"):
        audit_outcomes(data, outcome="hired", attributes="sex", selected=dates[0])


def test_one_date_of_hire_among_several_is_refused_and_the_advice_counts_them_all():
    dates = ["2026-03-01"] * 2 + ["2026-04-01"] * 8 + ["no"] * 20
    data = pd.DataFrame({"sex": ["f"] * 30 + ["m"] * 30, "hired": dates + dates[1:] + dates[9:10]})
    options = {"outcome": "hired", "attributes": "sex"}
    with pytest.raises(ValueError, match=r"pass selected=\['2026-03-01', '2026-04-01'\]"):
        audit_outcomes(data, selected="2026-03-01", **options)
    found = audit_outcomes(data, selected=["2026-03-01", "2026-04-01"], **options)
    assert found.tables["sex"]["selected"].tolist() == [10, 10]
