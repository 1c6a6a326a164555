"""Slips that would give a wrong verdict or list. Each is refused, and the advice is then taken."""

import ast
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import fairnb
from fairnb import audit, audit_outcomes, datasets, read_table, remedies, reserve, select
from fairnb.tables import prepare

FILES = Path(__file__).parent / "files"
GSS = {"score": "income", "visible": "gender", "hidden": "hours", "seats": 500}
ON_GSS = {
    "select": lambda data: select(data, "income", seats=500),
    "draw": lambda data: fairnb.draw(data, "income", seats=500),
    "audit": lambda data: audit(data, **GSS),
    "chances": lambda data: remedies.chances(data, "none", **GSS),
    "list": lambda data: remedies.draw(data, "none", **GSS),
    "compare": lambda data: remedies.compare(data, **GSS, rules="none"),
    "reserve": lambda data: reserve(data, "income", seats=500, category="gender", reserved={}),
}


def refusal(call, *given, **options):
    with pytest.raises(ValueError) as caught:
        call(*given, **options)
    return str(caught.value)


def advised_merge(message):
    return ast.literal_eval(re.search(r"merge=(\{.*\}\})", message)[1])


@pytest.mark.parametrize("name", ON_GSS)
def test_a_table_of_counts_is_refused_by_every_function(name):
    data = datasets.load("gss")
    message = refusal(ON_GSS[name], data)
    assert message.startswith("Column 'count' seems")
    ON_GSS[name](eval(re.search(r"data\.loc.*drop=True\)", message)[0]))


def test_with_its_counts_the_survey_matches_an_independent_computation():
    options = GSS | {"seats": None, "k": 0.2, "counts": "count", "rules": "none"}
    bias = remedies.compare(datasets.load("gss"), **options).bias
    assert bias["Men", "part-time"].item() == pytest.approx(-0.6109, abs=5e-5)


@pytest.mark.parametrize("name", ["count", "Anzahl"])
@pytest.mark.parametrize("strata", [None, "department"])
def test_berkeley_is_not_24_people(name, strata):
    data = datasets.load("berkeley").rename(columns={"count": name})
    options = {"outcome": "admitted", "attributes": "gender", "strata": strata}
    file = {"content": data.to_csv(index=False).encode()}
    for table in data, read_table(file, ["admitted", "gender", *[strata] * bool(strata)]):
        assert f"pass counts={name!r}" in refusal(audit_outcomes, table, **options)
    ratio = audit_outcomes(data, **options, counts=name).tables["gender"].loc["Women", "ratio"]
    assert ratio == pytest.approx(0.682, abs=5e-4)


def test_people_with_a_column_called_count_have_two_ways_out():
    data = pd.DataFrame({"x": [3, 2, 1], "a": "p", "b": "s", "count": [5, 9, 2], "id": list("ABC")})
    assert "remove that column" in refusal(audit, data, "x", "a", "b", seats=1)
    for table, id in (data.drop(columns="count"), None), (data, "id"):
        assert audit(table, "x", "a", "b", seats=1, id=id).table["n"].item() == 3


@pytest.mark.parametrize("strata", [None, "job"])
def test_a_table_of_applicants_and_hires(sample, strata):
    data = sample("applicants-hires")
    options = {"outcome": "hires", "attributes": "gender", "strata": strata}
    for slip in {}, {"counts": "applicants"}:
        assert "applicants='applicants'" in refusal(audit_outcomes, data, **options, **slip)
    table = audit_outcomes(data, **options, applicants="applicants").tables["gender"]
    assert table.loc["Women", ["selected", "pool", "ratio"]].tolist() == [9, 400, 0.25]
    assert table.loc["Men", ["selected", "pool"]].tolist() == [9, 100]
    swapped = options | {"outcome": "applicants", "applicants": "hires"}
    assert "must count everyone who applied" in refusal(audit_outcomes, data, **swapped)


@pytest.mark.parametrize(
    "label",
    ["N/A", "Unknown", "Prefer not to say", "Decline to self-identify", "Not Specified", "-"]
    + ["I do not wish to answer", "I don’t wish to disclose.", "UNDISCLOSED", "Not Declared"],
)
def test_a_non_answer_is_never_the_reference(label):
    data = read_table(FILES / "unknown-label.csv").replace("N/A", label)
    result = audit_outcomes(data, outcome="status", selected="Hired", attributes="gender")
    assert result.tables["gender"]["passes"].dropna().to_dict() == {"Female": True, "Male": True}
    assert f"unknown (“{label}”), and who are not compared: 12" in result.summary


@pytest.mark.parametrize("label", ["None", "NA", "Not Hispanic or Latino", "Other"])
def test_a_label_that_may_be_real_is_a_group(label):
    data = read_table(FILES / "unknown-label.csv").replace("N/A", label)
    result = audit_outcomes(data, outcome="status", selected="Hired", attributes="gender")
    assert set(result.tables["gender"]["reference"]) == {label}


def test_both_audits_take_an_id(sample):
    data = sample("pasted-twice").assign(x=1, job=np.repeat(["a", "b"], 100))
    options = {"outcome": "status", "selected": "Hired", "attributes": "gender"}
    options["id"] = "Candidate ID"
    assert "100 repeated" in refusal(audit_outcomes, data, **options)
    assert "100 repeated" in refusal(audit, data, "x", "gender", "job", k=0.5, id=options["id"])
    assert "of 200 people" in audit_outcomes(data, **options, strata="job").summary


@pytest.mark.parametrize("seed", range(5))
def test_weighted_marks_tie_exactly_when_their_true_values_do(seed):
    test, interview = np.random.default_rng(seed).integers(40, 100, (2, 400))
    data = pd.DataFrame({"x": 0.7 * test + 0.3 * interview, "exact": 7 * test + 3 * interview})
    assert data["x"].nunique() > data["exact"].nunique()
    for seats in range(5, 400, 13):
        assert select(data, "x", seats=seats).equals(select(data, "exact", seats=seats))
        rule = {"seats": seats, "category": "c", "reserved": {}}
        assert reserve(data.assign(c=1), "x", **rule).equals(
            reserve(data.assign(c=1), "exact", **rule)
        )


def test_scores_that_truly_differ_are_not_tied():
    for pair in [2**53 - 2, 2**53 - 1], [1e-30, 2e-30], [84.4, 84.4000000001]:
        assert select(pd.DataFrame({"x": pair}), "x", seats=1).tolist() == [0, 1]


@pytest.mark.parametrize("label", ["OPEN", "open", "GEN", "Allgemein"])
@pytest.mark.parametrize("heading", ["OPEN", " Open ", "UR", "GEN", "Allgemein"])
def test_open_seats_written_as_a_reserve(sample, label, heading):
    data = sample("open-column").replace("OPEN", label).set_index("id")
    rule = {"seats": 4, "category": "category"}
    message = refusal(reserve, data, "marks", **rule, reserved={heading: 3, "SC": 1})
    assert "leave them out of reserved" in message and "Categorical" not in message
    seat = reserve(data, "marks", **rule, reserved={"SC": 1})
    assert seat.dropna().to_dict() == {"c1": "open", "c2": "open", "c3": "open", "c6": "SC"}


def test_a_category_from_which_nobody_applied(sample):
    data = sample("open-column").set_index("id")
    rule = {"seats": 4, "category": "category", "reserved": {"SC": 1, "ST": 1}}
    assert "pd.Categorical" in refusal(reserve, data, "marks", **rule)
    data["category"] = pd.Categorical(data["category"], ["OPEN", "SC", "ST"])
    seat = reserve(data, "marks", **rule)
    assert seat.dropna().to_dict() == {"c1": "open", "c2": "open", "c3": "SC", "c4": "open"}


def test_labels_that_differ_in_case_or_spaces(sample):
    data = sample("near-labels")
    rule = {"seats": 4, "category": "c", "reserved": {"SC": 1}}
    messages = {
        refusal(reserve, data, "x", **rule),
        refusal(select, data, "x", seats=4, quota="c"),
        refusal(audit_outcomes, data.assign(y=True), outcome="y", attributes="c"),
        refusal(audit_outcomes, data.assign(y=True, a=1), outcome="y", attributes="a", strata="c"),
    }
    (merge,) = {str(advised_merge(message)) for message in messages}
    mended = prepare(data, merge=ast.literal_eval(merge))
    assert mended["id"][reserve(mended, "x", **rule) == "SC"].item() == "D"
    twins = mended.replace({"id": {"B": "a "}})
    assert "1 repeated" in refusal(reserve, twins, "x", **rule, id="id")


def test_the_withdrawal_of_those_with_no_chance_changes_no_winner(sample):
    data = sample("withdrawal").set_index("id")
    options = {"score": "x", "visible": "g", "hidden": "h", "seats": 1}
    winners = [
        [remedies.draw(rows, "none", **options, seed=seed).idxmax() for seed in range(60)]
        for rows in (data, data[:2])
    ]
    assert winners[0] == winners[1] and set(winners[0]) == {"Ann", "Bob"}


def test_ties_by_a_stated_rule(sample):
    names = {"data": sample("tie-rule"), "columns": ["marks", "application_no"]}
    message = refusal(fairnb.draw, names["data"], names["columns"], seats=2)
    exec(re.search(r"ordered = .*\+ 1", message)[0], names)
    chosen = fairnb.draw(names["data"], "rank", seats=2, ascending=True)
    assert names["data"]["id"][chosen].tolist() == ["c1", "c2"]


def test_ranks_with_a_suffix_are_mended_in_one_step():
    data = read_table(FILES / "suffixed-ranks.csv")
    options = {"score": "rank", "visible": "sex", "hidden": "category", "seats": 5}
    for message in str(data.attrs["notes"][0]), refusal(audit, data, **options):
        mended = prepare(data, merge=advised_merge(message))
        assert audit(mended, **options, missing="drop").table["n"].sum() == 20


def test_many_subgroups_are_not_tested_pair_by_pair(monkeypatch):
    from fairnb.outcomes import _rates

    rng, calls = np.random.default_rng(0), []
    data = pd.DataFrame(rng.integers(0, [10, 10, 3], (6000, 3)), columns=["a", "b", "job"])
    real = _rates.fisher
    monkeypatch.setattr(_rates, "fisher", lambda *table: calls.append(table) or real(*table))
    data["y"] = rng.random(6000) < 0.3
    assert audit_outcomes(data, outcome="y", attributes=["a", "b"], strata="job").summary
    assert len(calls) < 2 * (100 + 20) * 4


def test_a_dominated_unit_scores_1_and_is_not_called_efficient(sample):
    units = sample("dea-orientation").set_index("unit")
    result = fairnb.dea(units[["staff", "rent"]], units["sales"], returns="variable")
    assert result.efficiency["E"] == 1 and "efficient" not in repr(result)
    assert result.peers("E").to_dict() == result.peers("A").to_dict() == pytest.approx({"A": 1})
    assert "E" not in result.peers("D")


def test_blank_outcomes_beside_withdrawals_are_first_offered_as_rejections():
    hired = ["Yes"] * 18 + [None] * 80 + ["Withdrew"] * 2 + ["Yes"] * 45 + [None] * 55
    data = pd.DataFrame({"sex": ["F"] * 100 + ["M"] * 100, "hired": hired})
    roles = {"outcome": "hired", "selected": "Yes", "attributes": "sex"}
    mended = prepare(data, merge=advised_merge(refusal(audit_outcomes, data, **roles)))
    assert audit_outcomes(mended, **roles).tables["sex"].loc["F", "ratio"] == pytest.approx(0.4)


def test_a_pivot_tables_empty_count_is_offered_as_zero():
    data = pd.DataFrame({"sex": list("FXM"), "applied": [100, 20, 100], "hired": [30, None, 32]})
    roles = {"outcome": "hired", "applicants": "applied", "attributes": "sex"}
    mended = prepare(data, merge=advised_merge(refusal(audit_outcomes, data, **roles)))
    assert audit_outcomes(mended, **roles).tables["sex"].loc["X", "ratio"] == 0
    mended.loc[1, "sex"] = None
    assert "has 1 missing value," in refusal(audit_outcomes, mended, **roles)


def test_y_beside_yes_is_no_rejection():
    data = pd.DataFrame(
        {"sex": list("FFFMMM") * 5, "hired": ["Y", "Yes", "No", "Yes", "Yes", "No"] * 5}
    )
    roles = {"outcome": "hired", "attributes": "sex"}
    assert "selected=['Yes', 'Y']" in refusal(audit_outcomes, data, selected="Yes", **roles)
    assert audit_outcomes(data, selected=["Y", "Yes"], **roles).tables["sex"]["ratio"].min() == 1


@pytest.mark.parametrize(
    ("label", "unknown"),
    [
        ("(blank)", True),
        ("Did not disclose", True),
        ("I'd rather not say", True),
        ("Information refused", True),
        ("Not Available", True),
        ("Unknown/Declined", True),
        ("Opt Out", True),
        ("NULL", True),
        ("Prefer not to disclose (United States of America)", True),
        ("Did not graduate", False),
        ("Not Hispanic or Latino (United States of America)", False),
        ("Other/Unknown", False),
    ],
)
def test_a_systems_word_for_no_answer_is_never_the_reference(label, unknown):
    data = pd.DataFrame({"g": ["F", "M", label], "applied": [100, 100, 20], "hired": [30, 32, 12]})
    table = audit_outcomes(data, outcome="hired", applicants="applied", attributes="g").tables["g"]
    assert table.loc["F", "reference"] == ("M" if unknown else label)
