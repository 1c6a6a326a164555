import itertools

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binom

from fairnb import Model, audit, select


def random_pool(seed, n=120):
    rng = np.random.default_rng(seed)
    return pd.DataFrame(
        {
            "x": rng.integers(0, 8, n),
            "a": rng.choice(["p", "q", "r"], n),
            "b": rng.choice([1, 2], n),
            "w": rng.integers(1, 4, n),
            "school": rng.integers(0, 12, n),
        }
    )


def model_audit(n=4000, seed=0, **options):
    return audit(Model().sample(n, seed), "perceived", "color", "shape", **({"k": 0.2} | options))


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("targets", [None, {"r": 0.4, "q": 0.3, "p": 0.3}])
def test_curves_agree_with_grouping_each_candidates_chance(seed, targets):
    pool, ks = random_pool(seed), [0.37, 0.01, 0.5]
    curves = audit(pool, "x", "a", "b", k=0.2, targets=targets, survey_weights="w").curves(ks)
    subgroups = [pool["a"], pool["b"]]
    for k in ks:
        for when, rule in {"before": {}, "after": {"quota": "a", "targets": targets}}.items():
            chances = select(pool, "x", k=k, survey_weights="w", **rule)
            rate = (chances * pool["w"]).groupby(subgroups).sum() / pool.groupby(subgroups)[
                "w"
            ].sum()
            np.testing.assert_allclose(curves[curves["k"] == k][when], rate / k - 1, atol=1e-9)


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("cluster", [None, "school"])
def test_order_scale_and_counts_alter_nothing(seed, cluster):
    def intervals(data, **options):
        return audit(data, "x", "a", "b", seats=100, **options).intervals(cluster, draws=50)

    pool = random_pool(seed, n=400).drop(columns="w")
    expected = intervals(pool)
    assert expected["change_low"].notna().any()
    assert expected["seats_moved"].sum() == pytest.approx(0, abs=1e-9)
    for same in [
        intervals(pool.sample(frac=1, random_state=seed)),
        intervals(pool.assign(x=np.exp(pool["x"]))),
        intervals(pool.assign(x=-pool["x"]), ascending=True),
        intervals(pool.value_counts().reset_index(), counts="count"),
    ]:
        pd.testing.assert_frame_equal(same, expected)


def test_a_quota_on_all_cells_gives_parity():
    pool = random_pool(0)
    pool["cell"] = pool["a"] + pool["b"].astype(str)
    assert not audit(pool, "x", "cell", "b", k=0.3).curves()["after"].any()


def test_equal_scores_give_parity_and_no_paradox():
    pool = random_pool(0).assign(x=5)
    np.testing.assert_allclose(select(pool, "x", k=0.3, quota="a"), 0.3)
    result = audit(pool, "x", "a", "b", k=0.3)
    intervals = audit(pd.concat([pool] * 3), "x", "a", "b", k=0.3).intervals(draws=50)
    assert not intervals.drop(columns="n").to_numpy(dtype=float).any()
    assert "changes no subgroup's chance" in result.summary


def test_a_subgroup_of_one_and_a_combination_with_nobody():
    pool = pd.DataFrame(
        {"x": [5] * 10 + [3] + [1] * 89, "a": ["p"] * 11 + ["q"] * 89, "b": ["u"] * 100}
    )
    pool.loc[10, "b"] = "v"
    table = audit(pool, "x", "a", "b", k=0.101).intervals()
    assert table["n"].to_dict() == {("p", "u"): 10, ("p", "v"): 1, ("q", "u"): 89}
    assert table.loc[("p", "v"), "paradox"]
    assert not table["finding"].any()


def test_adverse_turns_hurt_round_and_leaves_the_paradox():
    plain, adverse = model_audit(), model_audit(adverse=True)
    assert plain.table["hurt"].tolist() == [True, True, False, False]
    assert adverse.table["hurt"].tolist() == [False, False, True, True]
    assert adverse.table["paradox"].tolist() == [False, True, False, False]
    assert "Worse off: “orange, circle” and “orange, star”" in plain.summary
    assert "sets back “orange, star”" in plain.summary
    assert "Better off: “orange, circle” and “orange, star”" in adverse.summary
    assert "sets back “green, circle”" in adverse.summary


def test_a_finding_about_a_harm_names_those_who_are_hurt():
    table = model_audit(20_000, adverse=True).intervals(draws=100)
    assert table.index[table["finding"]].tolist() == [("green", "circle")]


def test_an_unknown_subgroup_gets_no_verdict():
    pool = Model().sample(20_000).astype({"shape": object}).replace({"shape": {"star": None}})
    result = audit(pool, "perceived", "color", "shape", k=0.2, missing="group")
    assert not result.intervals(draws=100)[["paradox", "finding"]].any(axis=None)
    assert "(missing)" not in result.summary


def test_the_summary_says_when_a_target_is_a_cap(sample):
    options = {"seats": 6, "targets": {"R": 1 / 6, "G": 5 / 6}}
    result = audit(sample("reservation"), "score", "category", "sex", **options)
    assert "holds “R” below what it wins on score" in result.summary


@pytest.mark.once
def test_no_interval_where_too_few_are_selected_and_the_rest_cover():
    covered = []
    for k, seed in itertools.product([0.02, 0.15], range(60)):
        pool = Model(0.5, 0, 0).sample(160, seed)
        table = audit(pool, "perceived", "color", "shape", k=k).intervals(draws=200, seed=seed)
        for name in "before", "after", "change":
            low, high = table[[f"{name}_low", f"{name}_high"]].dropna().to_numpy().T
            assert k > 0.02 or not len(low)
            covered += list((low <= 0) & (high >= 0))
    assert len(covered) > 300 and np.mean(covered) > 0.93


def test_weights_never_inflate_the_sample():
    pool = random_pool(0, n=400)
    weighted = audit(pool.assign(w=1000), "x", "a", "b", k=0.2, survey_weights="w")
    plain = audit(pool, "x", "a", "b", k=0.2)
    pd.testing.assert_frame_equal(weighted.intervals(draws=50), plain.intervals(draws=50))


def test_copying_students_within_a_cluster_adds_no_precision():
    pool = random_pool(0, n=600)
    once, tenfold = (
        audit(pd.concat([pool] * times), "x", "a", "b", k=0.2).intervals("school", draws=50)
        for times in (1, 10)
    )
    pd.testing.assert_frame_equal(once.filter(regex="low|high"), tenfold.filter(regex="low|high"))


@pytest.mark.parametrize("decimals", [0, 6])  # many alike, and nobody alike
@pytest.mark.once
def test_interval_width_matches_the_spread_between_fresh_pools(decimals):
    def fresh(seed):
        pool = Model().sample(3000, seed).round(decimals)
        return audit(pool, "perceived", "color", "shape", k=0.2)

    spread = np.std([fresh(seed).table["before"] for seed in range(150)], axis=0)
    table = fresh(0).intervals(draws=400)
    np.testing.assert_allclose(table["before_high"] - table["before_low"], 3.92 * spread, rtol=0.3)


@pytest.mark.parametrize("n", [150, 800])
@pytest.mark.once
def test_unbiased_pools_give_findings_no_more_often_than_the_level_allows(n):
    pools, level = 120, 0.9
    tables = [
        audit(Model(0.3, 0, 0).sample(n, seed), "perceived", "color", "shape", k=0.2).intervals(
            level=level, draws=100, seed=seed
        )
        for seed in range(pools)
    ]
    assert sum(table["paradox"].any() for table in tables) > pools / 5  # noise does set the flag
    assert sum(table["finding"].any() for table in tables) <= binom.ppf(0.5, pools, 1 - level)


def test_a_real_effect_is_a_finding_unless_it_rests_on_few_clusters():
    pool = Model().sample(20_000).assign(site=np.arange(20_000) % 5)
    result = audit(pool, "perceived", "color", "shape", k=0.2)
    assert result.intervals(draws=100)["finding"].tolist() == [False, True, False, False]
    by_site = result.intervals("site", draws=100)
    assert not by_site["finding"].any() and by_site.filter(regex="low|high").isna().all(axis=None)


def test_later_edits_to_the_table_do_not_reach_the_audit():
    pool = random_pool(0, n=400).astype({"x": float})
    result, expected = (audit(data, "x", "a", "b", k=0.2) for data in (pool, pool.copy()))
    pool.loc[:, ["x", "school"]] = 0
    pd.testing.assert_frame_equal(
        result.intervals("school", draws=50), expected.intervals("school", draws=50)
    )


def test_bad_requests():
    result = audit(random_pool(0), "x", "a", "b", k=0.2, targets={"p": 0.8, "q": 0.1, "r": 0.1})
    for call, message in [
        (lambda: result.intervals(level=95), "level is a share"),
        (lambda: result.intervals(draws=10), "40 or more"),
        (lambda: result.intervals("class"), "no column 'class'"),
        (lambda: result.curves([0.1, 20]), "k=0.2"),
        (lambda: result.curves([0.9]), "'p' 86.4 places"),
    ]:
        with pytest.raises(ValueError, match=message):
            call()


def test_default_curves_stop_where_a_target_cannot_be_filled():
    pool = pd.DataFrame({"x": range(100), "a": ["p"] * 20 + ["q"] * 80, "b": ["u", "v"] * 50})
    result = audit(pool, "x", "a", "b", k=0.2, targets={"p": 0.5, "q": 0.5})
    assert result.curves()["k"].max() == 0.4


def test_labels_stay_text_in_html():
    pool = random_pool(0).replace({"a": {"p": "<script>alert(1)</script>"}})
    page = audit(pool, "x", "a", "b", k=0.2)._repr_html_()
    assert "<script>" not in page
    assert "&lt;script&gt;" in page


def test_a_later_edit_to_the_table_changes_no_result():
    def pool():
        return Model().sample(600).assign(school=np.arange(600) % 20)

    data = pool()
    result = audit(data, "perceived", "color", "shape", k=0.3)
    data.loc[:299, ["perceived", "school"]] = 0
    expected = audit(pool(), "perceived", "color", "shape", k=0.3).intervals("school", draws=50)
    pd.testing.assert_frame_equal(result.intervals("school", draws=50), expected)
