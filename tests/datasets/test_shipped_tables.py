"""The bundled and printed tables, against published figures and an independent computation."""

import numpy as np
import pandas as pd
import pytest

import fairnb
from fairnb.datasets import SOURCES, load, steps
from fairnb.datasets._shipped import BUNDLED_NAMES, PRINTED_INDEX

RACES = ["White", "Black or African American", "Asian", "Hispanic or Latino"]
GENDERS = ["Women", "Men"]
SCORES = {"compas": "score", "nls": "score", "gss": "income", "phds": "articles"}
AUDITS = {
    ("compas", "sex", "race"): (16392, 0.0501, ("Men", "Other"), 5539, -0.4335, -0.5180),
    ("gss", "gender", "hours"): (32413, 0.1693, ("Men", "part-time"), 1709, -0.6109, -0.7085),
    ("nls", "place", "family"): (2617, 0.1046, ("Metro", "low SES"), 782, -0.1802, -0.2913),
    ("phds", "gender", "prestige"): (915, -0.0491, ("Men", "low prestige"), 259, 0.0542, -0.1115),
    ("phds", "gender", "mentor"): (
        915,
        0.0555,
        ("Men", "less prolific mentor"),
        253,
        -0.2497,
        -0.3843,
    ),
}


def people(name):
    table = load(name)
    return table.loc[table.index.repeat(table["count"])]


@pytest.mark.parametrize(("name", "visible", "hidden"), AUDITS)
def test_audit_matches_an_independent_computation(name, visible, hidden):
    size, r, subgroup, *expected = AUDITS[name, visible, hidden]
    rows = people(name)
    assert len(rows) == size
    assert rows[visible].cat.codes.corr(rows[hidden].cat.codes) == pytest.approx(r, abs=5e-5)
    result = fairnb.audit(load(name), SCORES[name], visible, hidden, k=0.2, counts="count")
    found = result.table.loc[subgroup, ["n", "before", "after"]].tolist()
    assert found == pytest.approx(expected, abs=5e-5)


@pytest.mark.parametrize("name", SCORES)
def test_the_higher_scoring_group_comes_first(name):
    for attribute in load(name).select_dtypes("category"):
        first, second = people(name).groupby(attribute, observed=True)[SCORES[name]].mean()
        assert first > second, attribute


@pytest.mark.parametrize("name", BUNDLED_NAMES)
def test_steps_account_for_everyone(name):
    table, history = load(name), steps(name)
    size = table["count"].sum() if "count" in table else len(table)
    assert history["kept"].iloc[-1] == size == history["kept"].iloc[0] - history["dropped"].sum()
    assert table.notna().all(axis=None)


def test_berkeley():
    rates = people("berkeley").groupby("gender", observed=True)["admitted"].agg(["sum", "size"])
    assert rates.T.to_dict("list") == {"Men": [1198, 2691], "Women": [557, 1835]}


def test_florida():
    rates = people("florida").groupby(["defendant", "victim"], observed=True)["death_sentence"]
    assert rates.agg(["sum", "size"]).T.to_dict("list") == {
        ("White", "White"): [19, 151],
        ("Black", "White"): [11, 63],
        ("White", "Black"): [0, 9],
        ("Black", "Black"): [6, 103],
    }


def test_ricci():
    ricci = load("ricci")
    passed = (ricci["combined"] >= 70).groupby(ricci["race"], observed=True).agg(["sum", "size"])
    assert passed.T.to_dict("list") == {"White": [41, 68], "Black": [9, 27], "Hispanic": [6, 23]}
    assert np.allclose(ricci["combined"], 0.6 * ricci["written"] + 0.4 * ricci["oral"])
    assert ricci.groupby("race", observed=True)["combined"].mean().is_monotonic_decreasing


def papers_impact():
    """Disparate impact from Table 2, with the paper's rounded head counts and equal pools."""
    table, pools = load("pdei_table2"), load("pdei_pools")["employed"]
    table["Men"] = 100 - table["Women"]
    heads = table[RACES + GENDERS].mul(table["employed"] / 100, axis=0).round()
    race = heads[RACES].apply(fairnb.disparate_impact, axis=1, pool=pools[RACES])
    equal = dict.fromkeys(GENDERS, pools["All"] / 2)
    return race.join(heads[GENDERS].apply(fairnb.disparate_impact, axis=1, pool=equal))


def test_table_3_follows_from_table_2_in_all_36_cells():
    error = (papers_impact() - load("pdei_table3")[RACES + GENDERS]).abs()
    assert (error <= 0.005).to_numpy().sum() == 36


def test_tables_4_to_7_follow_from_table_2_but_for_two_misprints():
    printed, impact = load("pdei_tables4to7"), papers_impact()
    for (occupation, inputs), rows in printed.groupby(["occupation", "inputs"], observed=True):
        disparity = rows[inputs.split(" and ")].map(impact.loc[occupation].get)
        printed.loc[rows.index, "ours"] = fairnb.pdei(rows["evaluation"], disparity)
    agrees = (printed["ours"] - printed["pdei"]).abs() <= 0.005 + 1e-9
    assert (agrees.sum(), len(agrees)) == (190, 192)
    assert printed.loc[~agrees].round(2).drop(columns=["occupation", "inputs"]).values.tolist() == [
        [5, "S2", "White", "Men", "C1", 8, 0, 0.27],
        [5, "S2", "Asian", "Men", "C1", 8, 1, 0.85],
    ]


def test_hospitals_give_their_published_efficiency():
    table = load("hospitals")
    ours = fairnb.dea(table[["doctors", "nurses"]], table[["outpatients", "inpatients"]])
    pd.testing.assert_series_equal(ours.efficiency.round(3), table["ccr"], check_names=False)


@pytest.mark.parametrize("name", [*BUNDLED_NAMES, *PRINTED_INDEX])
def test_every_table_has_its_credit(name):
    source = SOURCES["compas_general" if name == "compas" else name]
    assert source.kind == ("printed" if name in PRINTED_INDEX else "bundled")
    assert source.publisher and source.terms


@pytest.mark.parametrize("function", ["load", "steps", "original", "results"])
def test_an_unknown_name_lists_the_choices(function):
    with pytest.raises(ValueError, match=r"one of .*'compas.*, not 'compass'"):
        getattr(fairnb.datasets, function)("compass")
