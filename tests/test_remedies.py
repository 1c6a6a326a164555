import itertools

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import linprog
from scipy.special import ndtri

from fairnb import Model, select
from fairnb.remedies import RULES, chances, compare

COLUMNS = {"score": "x", "visible": "a", "hidden": "b"}
MODEL = {"score": "rating", "visible": "color", "hidden": "shape", "counts": "n", "k": 0.2}
DI = {"a": {"p": 1.6, "q": 0.7, "r": 0.9}, "b": {"s": 0.5, "t": 2.0, "u": 1.1}}
EVERY_RULE = pytest.mark.parametrize("rule", RULES)


def random_pool(seed, n, top=5, levels=3):
    rng = np.random.default_rng(seed)
    return pd.DataFrame(
        {
            "x": rng.integers(1, top + 1, n),
            "a": rng.choice(list("pqr")[:levels], n),
            "b": rng.choice(list("stu")[:levels], n),
        }
    )


def indicators(pool, by):
    return [pool.index.isin(rows.index).astype(float) for _, rows in pool.groupby(by)]


def every_list(pool, seats):
    return np.array(
        [pool.index.isin(rows) for rows in itertools.combinations(pool.index, seats)], dtype=float
    )


def assert_best_and_most_even(got, score, lists):
    """`got` is the shortest vector among the lotteries over the lists with the highest total."""
    totals = lists @ score
    best = lists[totals > totals.max() - 1e-9]
    lottery = linprog(
        np.zeros(len(best)), A_eq=np.vstack([best.T, np.ones(len(best))]), b_eq=[*got, 1]
    )
    assert lottery.success
    assert (best @ got >= got @ got - 1e-8).all()


def balanced_pool(seed):
    """Twelve people, for whom half of every group and subgroup is a whole number."""
    pool = random_pool(seed, 6, levels=2 + seed % 2)
    pool = pd.concat([pool, pool], ignore_index=True)
    return pool.assign(x=np.random.default_rng(seed).integers(1, 3 + seed % 5, 12))


@pytest.mark.parametrize("seed", range(15))
@pytest.mark.parametrize(
    ("rule", "quotas"),
    [("none", []), ("quota", ["a"]), ("separate", ["a", "b"]), ("intersections", [["a", "b"]])],
)
def test_quotas_agree_with_trying_every_list(rule, quotas, seed):
    pool = balanced_pool(seed)
    lists = every_list(pool, 6)
    for by in quotas:
        for inside in indicators(pool, by):
            lists = lists[lists @ inside == inside.sum() / 2]
    got = chances(pool, rule, **COLUMNS, seats=6).to_numpy()
    assert_best_and_most_even(got, pool["x"].to_numpy(), lists)


@pytest.mark.parametrize("seed", range(60))
def test_floors_agree_with_trying_every_list(seed):
    pool, rng = random_pool(seed, 10, top=2 + seed % 6), np.random.default_rng(seed)
    lists, floor = every_list(pool, 4), {}
    for by in "a", "b", ["a", "b"]:
        for label, rows in pool.groupby(by):
            if rng.random() < (0.5 if isinstance(by, str) else 0.15):
                least = rng.integers(1, 3)
                floor[label] = least / 4
                lists = lists[lists[:, rows.index].sum(axis=1) >= least]
    if len(lists):
        got = chances(pool, "floor", **COLUMNS, seats=4, floor=floor).to_numpy()
        assert_best_and_most_even(got, pool["x"].to_numpy(), lists)
    else:
        with pytest.raises(ValueError, match="cannot all be met|has only"):
            chances(pool, "floor", **COLUMNS, seats=4, floor=floor)


@pytest.mark.parametrize("seed", range(20))
@pytest.mark.parametrize("rule", ["separate", "floor"])
def test_fractional_places_agree_with_a_programme_over_people(rule, seed):
    pool = random_pool(seed, 400, top=[2, 6, 50, 10**6][seed % 4])
    pool["x"] += (pool["a"] == "p") * (pool["x"].max() // 3)
    k, score = np.random.default_rng(seed).uniform(0.02, 0.98), pool["x"].to_numpy()
    if rule == "separate":
        groups, part = np.array(indicators(pool, "a") + indicators(pool, "b")), 1
    else:
        groups, part = np.array(indicators(pool, ["a", "b"])), 0.8
    least = part * k * groups.sum(axis=1)
    total = {"A_eq": np.ones((1, 400)), "b_eq": [400 * k], "bounds": (0, 1)}
    best = -linprog(-score, -groups, -least, **total).fun

    got = chances(pool, rule, **COLUMNS, k=k).to_numpy()
    assert got.sum() == pytest.approx(400 * k, abs=1e-8)
    assert (groups @ got >= least - 1e-8).all()
    assert got @ score == pytest.approx(best, rel=1e-10)
    as_good = np.vstack([-groups, -score / best]), np.append(-least, -1 + 1e-12)
    assert linprog(got, *as_good, **total).fun == pytest.approx(got @ got, abs=1e-3)


@pytest.mark.parametrize("seed", range(8))
def test_pdei_agrees_with_one_programme_a_candidate(seed):
    pool, limit = random_pool(seed, 14, top=12), [1.1, 1.5][seed % 2]
    impact = np.column_stack([pool[name].map(DI[name]) for name in "ab"])
    impact **= np.minimum(1, np.log(limit) / np.log(impact.max(axis=0) / impact.min(axis=0)))
    rows = np.column_stack([pool["x"], -impact])
    scores = [
        -linprog([-x, 0, 0], rows, np.zeros(14), [[0, *own]], [1]).fun
        for x, own in zip(pool["x"], impact, strict=True)
    ]
    got = chances(pool, "pdei", **COLUMNS, seats=4, disparity=DI, max_boost=limit).to_numpy()
    assert_best_and_most_even(got, np.array(scores), every_list(pool, 4))


@pytest.fixture(scope="module")
def grid():
    """The model as a pool: the same 10,000 quantiles of quality in each subgroup."""
    quality = pd.DataFrame({"quality": ndtri((np.arange(10_000) + 0.5) / 10_000)})
    cells = pd.DataFrame(
        {
            "color": ["orange", "orange", "green", "green"],
            "shape": ["circle", "star", "circle", "star"],
            "n": [4, 1, 1, 4],
            "penalty": [0, 1.5, -0.5, 1],
        }
    )
    pool = cells.merge(quality, how="cross")
    return pool.assign(rating=50 + 10 * (pool["quality"] - pool["penalty"]).clip(lower=-4.9))


def test_the_rules_match_the_exact_model(grid):
    result, model = compare(grid, **MODEL, quality="quality"), Model()
    assert list(result.table.index) == list(RULES.values())
    for rule, quota in {
        "none": None,
        "quota": "color",
        "intersections": ["color", "shape"],
    }.items():
        exact = model.bias(0.2, quota).to_dict()
        assert result.bias.loc[RULES[rule]].to_dict() == pytest.approx(exact, abs=1e-3)
        fairness = result.table.loc[RULES[rule], "fairness"]
        assert fairness == pytest.approx(model.fairness(0.2, quota), abs=2e-4)
    # The model's biases add up, so a quota on each attribute undoes both.
    assert result.bias.loc[RULES["separate"]].abs().max() < 1e-3
    assert result.table.loc[RULES["floor"], "worst_bias"] == pytest.approx(-0.2)


@pytest.mark.parametrize(
    ("limit", "fairness"),
    [(1, -0.218), (1.1, -0.183), (1.3, -0.264), (1.5, -0.418), (None, -0.502)],
)
def test_pdei_in_the_model(grid, limit, fairness):
    # In an infinite pool every subgroup reaches the top rating, and DEA's frontier depends on it.
    pool = grid.assign(rating=grid["rating"].mask(grid["quality"] == grid["quality"].max(), 100))
    result = compare(pool, **MODEL, quality="quality", rules="pdei", max_boost=limit)
    assert result.table["fairness"].item() == pytest.approx(fairness, abs=1e-3)
    if limit is None:
        bias = result.bias.iloc[0].loc[Model().bias(0.2).index]
        assert bias.tolist() == pytest.approx([-1.00, -0.35, 3.04, 0.33], abs=0.006)


@EVERY_RULE
@pytest.mark.parametrize("k", [0.07, 0.5, 1])
def test_equal_scores_give_equal_chances(rule, k):
    got = chances(random_pool(0, 53).assign(x=3), rule, **COLUMNS, k=k)
    assert got.to_numpy() == pytest.approx(k, abs=1e-10)


@EVERY_RULE
@pytest.mark.parametrize("seed", range(6))
def test_order_labels_and_counts_change_nothing(rule, seed):
    pool = random_pool(seed, 90, top=2 + seed)
    before = pool.copy()
    expected = chances(pool, rule, **COLUMNS, seats=41)
    assert pool.equals(before)
    assert expected.sum() == pytest.approx(41)

    other = pool.sample(frac=1, random_state=seed)
    rows = other.index
    other["a"] = pd.Categorical(other["a"].map({"p": 9, "q": 1, "r": 5}), [7, 5, 1, 9])
    other["b"] = other["b"].map({"s": "z", "t": "NA", "u": "m"})
    got = chances(other.set_axis([0] * 90), rule, **COLUMNS, seats=41)
    assert got.to_numpy() == pytest.approx(expected[rows].to_numpy(), abs=1e-9)

    table = pool.assign(chance=expected).groupby(["x", "a", "b"])["chance"].agg(["size", "mean"])
    got = chances(table.reset_index(), rule, **COLUMNS, seats=41, counts="size")
    assert got.to_numpy() == pytest.approx(table["mean"].to_numpy(), abs=1e-9)


@pytest.mark.parametrize("rule", list(RULES)[:-1])
def test_ascending_reverses_the_score(rule):
    pool = random_pool(1, 60, top=20)
    low_wins = chances(pool.assign(x=7 - pool["x"] / 10), rule, **COLUMNS, k=0.3, ascending=True)
    assert low_wins.to_numpy() == pytest.approx(chances(pool, rule, **COLUMNS, k=0.3).to_numpy())


@pytest.mark.parametrize("seed", range(5))
def test_limiting_cases(seed):
    pool = random_pool(seed, 200, top=15)
    blind, cells = (select(pool, "x", k=0.3, quota=q).to_numpy() for q in (None, ["a", "b"]))
    for rule, options, expected in [
        ("floor", {"floor": 0}, blind),
        ("floor", {"floor": {"p": 0.05, "s": 0.05}}, blind),
        ("floor", {"floor": 1}, cells),
        ("pdei", {"max_boost": 1}, blind),
    ]:
        got = chances(pool, rule, **COLUMNS, k=0.3, **options)
        assert got.to_numpy() == pytest.approx(expected, abs=1e-9)


FOUR = pd.DataFrame({"x": [9, 8, 7, 4], "a": list("ppqq"), "b": list("stst")})


def test_a_floor_is_never_a_cap():
    assert chances(FOUR, "floor", **COLUMNS, seats=2, floor={"p": 0.5}).tolist() == [1, 1, 0, 0]
    assert chances(FOUR, "floor", **COLUMNS, seats=2, floor={"q": 0.5}).tolist() == [1, 0, 1, 0]


def test_a_label_in_both_attributes_needs_its_attribute():
    pool = FOUR.assign(a=[1, 1, 0, 0], b=[0, 1, 0, 1])
    with pytest.raises(ValueError, match="group of both attributes"):
        chances(pool, "floor", **COLUMNS, seats=2, floor={0: 1})
    assert chances(pool, "floor", **COLUMNS, seats=2, floor={"a": {0: 1}}).tolist() == [0, 0, 1, 1]
    assert chances(pool, "floor", **COLUMNS, seats=2, floor={"b": {0: 1}}).tolist() == [1, 0, 1, 0]
    swapped = pd.Series([0.5], pd.MultiIndex.from_tuples([(1, 0)], names=["b", "a"]))
    assert chances(pool, "floor", **COLUMNS, seats=2, floor=swapped).tolist() == [1, 0, 0, 1]


def test_an_extreme_score_never_blurs_the_rest():
    pool = random_pool(0, 200).assign(x=np.arange(200.0))
    for rule, extreme in ("separate", 1e10), ("floor", 1e300):
        got = chances(pool.replace({"x": {199: extreme}}), rule, **COLUMNS, k=0.3)
        assert got.to_numpy() == pytest.approx(chances(pool, rule, **COLUMNS, k=0.3).to_numpy())
    with pytest.raises(ValueError, match="Cap the extreme scores"):
        chances(pool.replace({"x": {199: 1e30}}), "separate", **COLUMNS, k=0.3)


@pytest.mark.parametrize(
    ("rule", "options", "message"),
    [
        ("lottery", {}, "rule must be one of"),
        ("separate", {"targets": {"p": 0.5, "q": 0.5}}, "always proportional"),
        ("quota", {"targets": {"p": 1}}, "one share for each group"),
        ("floor", {"floor": 80}, "share from 0 to 1"),
        ("floor", {"floor": {"p": "half"}}, "floor for 'p' must be a share"),
        ("floor", {"floor": {"z": 0.1}}, "no candidate is in such a group"),
        ("floor", {"floor": {("p", "s"): 0.75}}, "1.5 places, but the group has only 1"),
        ("floor", {"floor": {"p": 0.75, "q": 0.5}}, "need 2.5 places"),
        ("floor", {"floor": {"p": 1, "s": 1}}, "need 3 places"),
        ("pdei", {"ascending": True}, "high is good"),
        ("pdei", {}, "'a' have nobody selected, such as 'q'"),
        ("pdei", {"disparity": {"c": {}}}, "one or both"),
        ("pdei", {"disparity": {"a": {"p": 1}}}, "no DI for 1 group.*'q'"),
        ("pdei", {"disparity": {"a": {"p": 1, "q": np.nan}}}, "finite number above 0"),
        ("pdei", {"disparity": DI, "max_boost": 0.5}, "max_boost"),
    ],
)
def test_refusals_give_the_reason(rule, options, message):
    with pytest.raises(ValueError, match=message):
        chances(FOUR, rule, **COLUMNS, seats=2, **options)


@EVERY_RULE
def test_every_rule_treats_missing_values_alike(rule):
    pool = random_pool(2, 80)
    used = "a" if rule == "quota" else "b"
    holed = pool.assign(**{used: pool[used].mask(pool.index < 20)})
    with pytest.raises(ValueError, match=f"'{used}' has 20 missing"):
        chances(holed, rule, **COLUMNS, k=0.5)
    dropped = chances(holed, rule, **COLUMNS, k=0.5, missing="drop")
    out = 0 if rule == "none" else 20  # it uses neither attribute
    assert dropped[:out].isna().all() and dropped.attrs["missing_rows"] == out
    assert dropped[out:].equals(chances(pool[out:], rule, **COLUMNS, k=0.5))
    grouped = chances(holed, rule, **COLUMNS, k=0.5, missing="group")
    named = chances(holed.fillna("zz"), rule, **COLUMNS, k=0.5)
    assert grouped.to_numpy() == pytest.approx(named.to_numpy())


def test_a_comparison_worked_by_hand():
    result = compare(FOUR.assign(q=[1, 2, 4, 3]), **COLUMNS, seats=2, quality="q")
    rows = {rule: result.table.loc[RULES[rule]].tolist() for rule in list(RULES)[:4]}
    assert rows == {
        "none": [-1, "q, s; q, t", 0, 0, 0, -2],
        "quota": [-1, "p, t; q, t", -0.5, 1, 1, -1],
        "separate": [-1, "p, s; q, t", -1, 2, 1, -0.5],
        "intersections": [0, "none", -1.5, 5, 1, -1],
    }
    assert result.bias.loc[RULES["quota"]].tolist() == [1, -1, 1, -1]


def test_a_rule_that_cannot_apply_is_reported():
    result = compare(FOUR.assign(x=[1, 0, -1, -2], a=["<i>", "<i>", "q", "q"]), **COLUMNS, seats=2)
    assert list(result.table.index) == list(result.bias.index) == list(RULES.values())[:-1]
    assert "'x' has 3 at or below 0" in result.refused["Bounded pDEI"]
    assert "Bounded pDEI is left out" in repr(result)
    assert "&lt;i&gt;" in result._repr_html_() and "<i>" not in result._repr_html_()
    with pytest.raises(ValueError, match="No rule can be applied"):
        compare(FOUR, **COLUMNS, seats=2, rules=["pdei"])


def test_where_selection_is_a_harm_the_worst_off_are_the_most_selected():
    result = compare(FOUR, **COLUMNS, seats=1, adverse=True)
    assert result.table.iloc[0, :2].tolist() == [3, "p, s"]
    assert list(result.refused) == ["Minimum floor", "Bounded pDEI"]


def test_missing_quality_is_refused_or_dropped_for_every_rule():
    pool = random_pool(3, 60).assign(q=np.arange(60.0))
    holed = pool.assign(q=pool["q"].mask(pool.index < 2), x=pool["x"].mask(pool.index == 2))
    with pytest.raises(ValueError, match="'q' has 2 missing"):
        compare(holed, **COLUMNS, k=0.5, quality="q")
    result = compare(holed, **COLUMNS, k=0.5, quality="q", missing="drop")
    assert result.missing_rows == 3 and "dropped: 3" in repr(result)
    assert result.table.equals(compare(pool[3:], **COLUMNS, k=0.5, quality="q").table)


def test_a_refusal_counts_people_and_not_rows():
    table = pd.DataFrame({"x": [0, 1, 2], "a": list("ppq"), "b": list("stt"), "n": [40, 5, 5]})
    result = compare(table, score="x", visible="a", hidden="b", k=0.2, counts="n")
    assert "'x' has 40 at or below 0" in result.refused["Bounded pDEI"]


def test_only_a_rules_own_refusal_leaves_it_out(sample, monkeypatch):
    options = {"score": "score", "visible": "sex", "hidden": "area", "seats": 14}
    pool = sample("target")
    unfillable = compare(pool, **options, targets={"F": 0.9, "M": 0.1})
    assert "only 8 candidates" in unfillable.refused["Quota on one attribute"]
    for faulty in {"floor": 80}, {"floor": {"G": 0.1}}, {"max_boost": 0.5}, {"targets": {"F": 1}}:
        with pytest.raises(ValueError, match=next(iter(faulty))):
            compare(pool, **options, **faulty)
    monkeypatch.setattr("fairnb.remedies._floors.allocate", lambda *_: int("a bug"))
    with pytest.raises(ValueError, match="a bug"):
        compare(pool, **options)


def test_the_table_shows_what_each_rule_gives_the_targeted_groups(sample):
    options = {"score": "score", "visible": "sex", "hidden": "area", "seats": 10}
    result = compare(sample("target"), **options, targets={"F": 0.6, "M": 0.4})
    assert result.table["places for F"].tolist() == pytest.approx([0, 6, 4, 4, 3.2])
    assert "places for F" in repr(result) and "holds “M” below" in repr(result)
