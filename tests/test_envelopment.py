import itertools

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import linprog
from scipy.spatial import QhullError

from fairnb.envelopment import _vertices as vertices
from fairnb.envelopment import compress, dea, pdei

both_returns = pytest.mark.parametrize("returns", ["constant", "variable"])

# From Cooper, Seiford and Tone's textbook on DEA.
HOSPITALS = pd.DataFrame(
    {
        "doctors": [20, 19, 25, 27, 22, 55, 33, 31, 30, 50, 53, 38],
        "nurses": [151, 131, 160, 168, 158, 255, 235, 206, 244, 268, 306, 284],
        "outpatients": [100, 150, 160, 180, 94, 230, 220, 152, 190, 250, 260, 250],
        "inpatients": [90, 50, 55, 72, 66, 90, 88, 80, 100, 100, 147, 120],
    },
    index=list("ABCDEFGHIJKL"),
)
STAFF, PATIENTS = HOSPITALS.iloc[:, :2], HOSPITALS.iloc[:, 2:]


def one_lp_a_unit(x, y, returns, units=None):
    """The envelopment form, which is the dual of what the package solves."""
    n = len(x)
    convex = {"A_eq": [np.r_[0, np.ones(n)]], "b_eq": [1]} if returns == "variable" else {}
    return [
        linprog(
            np.r_[1, np.zeros(n)],
            A_ub=np.block([[-x[unit][:, None], x.T], [np.zeros((y.shape[1], 1)), -y.T]]),
            b_ub=np.r_[np.zeros(x.shape[1]), -y[unit]],
            **convex,
        ).fun
        for unit in (range(n) if units is None else units)
    ]


def uniform(rng, n=20, m=2, s=3):
    return rng.uniform(0.3, 3, (n, m)), rng.uniform(1, 10, (n, s))


def pool(kind, seed, n=20):
    rng = np.random.default_rng(seed)
    x, y = uniform(rng, n, rng.integers(1, 4), rng.integers(2, 5))
    repeats = rng.integers(n // 3, size=n)
    return {
        "plain": (x, y),
        "duplicates": (x[repeats], y[repeats]),
        "all the same": (x[[0] * n], y[[0] * n]),
        "integer ratings": (np.ceil(x), np.round(y / 2)),
        "collinear": (x[:, :1] * x[0], y[:, :1] * y[0]),
        "a column sums others": (x, np.column_stack([y, y.sum(axis=1)])),
        "constant inputs": (np.ones_like(x), y),
        "all on one face": (np.ones_like(x), y / y.sum(axis=1, keepdims=True)),
        "zero outputs": (x, y * (rng.random(y.shape) < 0.5)),
        "zero inputs": (x * ((rng.random(x.shape) < 0.5) | (x == x.max(axis=1)[:, None])), y),
        "an unused input": (np.column_stack([x, np.zeros(n)]), y),
        "a zero column": (x, y * (np.arange(y.shape[1]) > 0)),
        "no output at all": (x, 0 * y),
        "negligible outputs": (x, y * np.where(rng.random(y.shape) < 0.4, 1e-13, 1)),
        "heavy tails": (np.exp(2 * x), np.exp(y / 2)),
        "one unit": (x[:1], y[:1]),
        "one column each": (x[:, :1], y[:, :1]),
        "16 columns": uniform(rng, n, 8, 8),
    }[kind]


KINDS = [
    *("plain", "duplicates", "all the same", "integer ratings", "collinear"),
    *("a column sums others", "constant inputs", "all on one face", "zero outputs"),
    *("a zero column", "no output at all", "negligible outputs", "heavy tails", "one unit"),
    *("zero inputs", "an unused input", "one column each", "16 columns"),
]


@pytest.fixture(params=["vertices", "programmes"])
def either_method(request, monkeypatch):
    if request.param == "programmes":
        monkeypatch.setattr(vertices, "MAX_WEIGHTS", 0)


def test_a_unit_may_do_without_one_input(sample, either_method):
    units = sample("zero-input")
    found = dea(units[["staff", "temps"]], units["output"]).efficiency
    assert found.round(5).tolist() == [1, 0.625, 0.41667, 0.5]


def test_hospital_table(either_method):
    ccr = [1, 1, 0.883, 1, 0.763, 0.835, 0.902, 0.796, 0.960, 0.871, 0.955, 0.958]
    bcc = [1, 1, 0.8958, 1, 0.8818, 0.9389, 1, 0.7988, 0.9893, 1, 1, 1]
    assert dea(STAFF, PATIENTS).efficiency.round(3).tolist() == ccr
    assert dea(STAFF, PATIENTS, returns="variable").efficiency.round(4).tolist() == bcc


@both_returns
@pytest.mark.parametrize("kind", KINDS)
def test_agrees_with_one_lp_a_unit(kind, returns, either_method):
    for seed in range(2):
        x, y = pool(kind, seed)
        found = dea(x, y, returns=returns).efficiency
        np.testing.assert_allclose(found, one_lp_a_unit(x, y, returns), rtol=0, atol=1e-6)


@both_returns
@pytest.mark.parametrize("kind", KINDS[:-1])
def test_climbing_reaches_the_best_vertex(kind, returns, monkeypatch):
    x, y = pool(kind, seed=2, n=300)
    monkeypatch.setattr(vertices, "STARTS", 10**9)
    tried_all = dea(x, y, returns=returns).efficiency
    monkeypatch.setattr(vertices, "STARTS", 1)
    np.testing.assert_allclose(dea(x, y, returns=returns).efficiency, tried_all, atol=1e-9)


@both_returns
def test_a_large_pool_agrees_with_lps(returns):
    x, y = uniform(np.random.default_rng(0), 3000, 2, 4)
    found = dea(x, y, returns=returns).efficiency.to_numpy()
    units = np.argsort(found)[::200]
    np.testing.assert_allclose(found[units], one_lp_a_unit(x, y, returns, units), atol=1e-6)


@both_returns
def test_wildly_different_units_change_nothing(returns, either_method):
    x, y = uniform(np.random.default_rng(0))
    found = dea(x * [1e-12, 1e9], y * [1e15, 1, 1e-9], returns=returns).efficiency
    np.testing.assert_allclose(found, one_lp_a_unit(x, y, returns), rtol=1e-9)


def test_a_units_size_changes_nothing_under_constant_returns(either_method):
    x, y = uniform(np.random.default_rng(0))
    size = np.logspace(-6, 6, len(x))[:, None]
    found = dea(x * size, y * size).efficiency
    np.testing.assert_allclose(found, one_lp_a_unit(x, y, "constant"), rtol=1e-9)


def test_the_largest_output_is_efficient_by_a_thin_margin_but_not_by_rounding(either_method):
    def scores(y):
        return dea([1, 2, 4], y, returns="variable").efficiency.tolist()

    assert scores([0.1, 0.3, 0.3 + 1e-8]) == [1, 1, 1]
    assert scores([0.1, 0.3, 0.1 + 0.2]) == [1, 1, 0.5]
    assert scores([0.3, 0.3, 0.1 + 0.2]) == [1, 0.5, 0.25]


def test_programmes_take_over_when_the_polytope_is_out_of_reach(monkeypatch):
    x, y = uniform(np.random.default_rng(0), 400)
    expected = dea(x, y).efficiency

    def give_up(points):
        raise QhullError

    with monkeypatch.context() as patch:
        patch.setattr(vertices, "MAX_VERTICES", 10)
        assert np.isnan(vertices.scores(x, y, False)).all()
    monkeypatch.setattr("scipy.spatial.ConvexHull", give_up)
    np.testing.assert_allclose(dea(x, y).efficiency, expected, rtol=1e-8)


def test_a_wrong_answer_from_the_lp_solver_is_refused(monkeypatch):
    def stop_short(*args, **options):
        result = linprog(*args, **options)
        result.x[2:] *= 0.999
        return result

    monkeypatch.setattr("scipy.optimize.linprog", stop_short)
    with pytest.raises(ValueError, match="six decimals"):
        dea(STAFF, PATIENTS).weights("C")


@both_returns
@pytest.mark.parametrize("kind", ["plain", "duplicates", "integer ratings", "16 columns"])
def test_row_order_changes_not_one_bit(kind, returns):
    x, y = (pd.DataFrame(table) for table in pool(kind, seed=3))
    first = dea(x, y, returns=returns)
    second = dea(x.sample(frac=1, random_state=1), y[::-1], returns=returns)
    assert first.efficiency.equals(second.efficiency.sort_index())
    unit = first.efficiency.idxmin()
    assert first.weights(unit).equals(second.weights(unit))
    assert first.peers(unit).equals(second.peers(unit).sort_index())


def test_equal_scores_are_exactly_equal(either_method):
    x, y = uniform(np.random.default_rng(0))
    found = dea(np.vstack([x, x / 7]), np.vstack([y, y / 7])).efficiency.to_numpy()
    assert (found[:20] == found[20:]).all()
    assert ((found == 1) == (np.array(one_lp_a_unit(x, y, "constant") * 2) > 1 - 1e-6)).all()


def test_levelling_moves_no_score_far_and_keeps_tiny_scores_apart():
    close = np.r_[1, 0.5 + 1e-10 * np.arange(50_000), 2e-12, 1e-12]
    np.testing.assert_allclose(dea(np.ones(len(close)), close).efficiency, close, rtol=1.1e-9)


@both_returns
@pytest.mark.parametrize("kind", KINDS)
def test_weights_and_peers_prove_the_score(kind, returns):
    x, y = pool(kind, seed=4)
    result = dea(x, y, returns=returns)
    for unit, score in result.efficiency.head(4).items():
        weights, peers = result.weights(unit), result.peers(unit)
        cost = x @ weights["input"]
        worth = y @ weights["output"] + (weights["offset"].item() if returns == "variable" else 0)
        assert (weights[["input", "output"]] >= 0).all()
        assert (cost[unit], worth[unit]) == pytest.approx((1, score), abs=1e-7)
        assert (worth <= cost + 1e-7).all()
        assert (peers @ x[peers.index] <= score * x[unit] + 1e-7).all()
        assert (peers @ y[peers.index] >= y[unit] - 1e-7).all()
        assert (result.efficiency[peers.index] == 1).all()
        assert returns == "constant" or peers.sum() == pytest.approx(1)


def test_identical_peers_share_and_an_efficient_unit_is_its_own():
    result = dea(pd.Series({"a": 1, "b": 1, "c": 2}), [4, 4, 4])
    assert result.peers("c").to_dict() == pytest.approx({"a": 0.5, "b": 0.5})
    assert result.peers("b").to_dict() == {"b": 1}


def test_labels_are_kept_and_matched():
    expected = dea(STAFF, PATIENTS).efficiency
    assert expected.index.equals(HOSPITALS.index)
    assert dea(STAFF, PATIENTS[::-1]).efficiency.equals(expected)
    assert dea(STAFF.to_numpy(), PATIENTS).efficiency.equals(expected)
    assert dea(STAFF.astype("Int64"), PATIENTS.to_numpy().tolist()).efficiency.equals(expected)
    assert pdei(PATIENTS, STAFF[::-1]).equals(expected)


def test_a_multiindex_and_a_repeated_index():
    expected = dea(STAFF, PATIENTS)
    nested = pd.MultiIndex.from_product([["north", "south"], range(6)])
    result = dea(STAFF.set_axis(nested), PATIENTS.set_axis(nested)[::-1])
    assert result.efficiency.tolist() == expected.efficiency.tolist()
    assert result.weights(("north", 2)).equals(expected.weights("C"))

    repeated = ["a", "b"] * 6
    result = dea(STAFF.set_axis(repeated), PATIENTS.set_axis(repeated))
    assert result.efficiency.tolist() == expected.efficiency.tolist()
    with pytest.raises(ValueError, match="6 units are labelled 'a'"):
        result.peers("a")
    with pytest.raises(ValueError, match="0 units are labelled 'z'"):
        result.weights("z")
    with pytest.raises(ValueError, match="repeat, such as 'a'"):
        dea(STAFF.set_axis(repeated), PATIENTS.set_axis(repeated[::-1]))


def test_inputs_are_neither_modified_nor_shared():
    x, y = uniform(np.random.default_rng(0))
    original = x.copy()
    pdei(y, x, max_boost=1.1)
    compress(x, 1.1)
    result = dea(x, y)
    assert (x == original).all()
    weights = result.weights(0)
    x *= 2
    assert result.weights(0).equals(weights)


def spoil(table, value):
    spoilt = table.astype(object if isinstance(value, str) else float)
    spoilt.iloc[[2, 5], 1] = value
    return spoilt


@pytest.mark.parametrize(
    "x, y, message",
    [
        (STAFF.mul(STAFF.index != "C", axis=0), PATIENTS, "1 zero .* index C.* uses nothing"),
        (spoil(STAFF, -1), PATIENTS, "'nurses' of inputs has 2 negative .* index C .-1.0"),
        (spoil(STAFF, np.nan), PATIENTS, "'nurses' of inputs has 2 missing"),
        (spoil(STAFF, np.inf), PATIENTS, "'nurses' has 2 infinite"),
        (STAFF, spoil(PATIENTS, -1), "'inpatients' of outputs has 2 negative"),
        (STAFF, spoil(PATIENTS, np.nan).astype("Int64"), "'inpatients' of outputs has 2 missing"),
        (STAFF, spoil(PATIENTS, "9"), "'inpatients' has 2 non-numeric"),
        (STAFF, PATIENTS[:5], "12 and 5 rows"),
        (STAFF, PATIENTS.rename({"C": "Z"}), "unmatched, such as 'C'"),
        (STAFF[:0], PATIENTS[:0], "inputs is empty"),
        (STAFF, PATIENTS[[]], "outputs is empty"),
        (3, PATIENTS, "inputs must be a DataFrame"),
    ],
)
def test_bad_input_is_refused_by_name(x, y, message):
    with pytest.raises(ValueError, match=message):
        dea(x, y)


def test_bad_options_and_zero_di_are_refused_with_the_way_out():
    with pytest.raises(ValueError, match=".constant., .variable.., not .vrs."):
        dea(STAFF, PATIENTS, returns="vrs")
    with pytest.raises(ValueError, match="'race' of disparity has 1 zero .* larger population"):
        pdei([7, 6], pd.Series([1.2, 0], name="race"))
    for limit in 0.99, -1, np.nan, "2":
        with pytest.raises(ValueError, match="max_boost must be a number of at least 1"):
            pdei([7, 6], [1.2, 0.8], max_boost=limit)


def test_only_a_long_run_shows_progress(capsys, monkeypatch):
    x, y = pool("16 columns", seed=0, n=4)
    monkeypatch.setattr("fairnb._common.progress.QUIET_SECONDS", 3600)
    dea(x, y)
    assert capsys.readouterr() == ("", "")
    monkeypatch.setattr("fairnb._common.progress.QUIET_SECONDS", 0)
    dea(x, y)
    printed = capsys.readouterr()
    assert "0/4" in printed.out and printed.err == ""


@pytest.mark.parametrize("seed", range(10))
def test_closed_form_for_proportional_evaluations(seed):
    rng = np.random.default_rng(seed)
    rows = np.array(
        list(itertools.product(rng.uniform(0.3, 3, 4), rng.uniform(0.3, 3, 2), [8, 7, 6, 5]))
    )
    di, rating = rows[:, :2], rows[:, 2]
    expected = rating / 8 * (di.min(axis=0) / di).max(axis=1)
    found = pdei(np.outer(rating, np.ones(4)), di)
    np.testing.assert_allclose(found, expected, rtol=1e-11)
    assert found.nunique() == len(np.unique(expected.round(10)))
    assert {1, 0.875, 0.75, 0.625} <= set(found)


@pytest.mark.parametrize("limit", [1, 1.01, 1.25, 2, 5])
def test_the_promise_of_max_boost(limit):
    broken_without_limit = 0
    for seed in range(30):
        rng = np.random.default_rng(seed)
        columns = rng.integers(1, 5)
        ratings = rng.integers(0, 8, (30, columns)) * 10.0 ** rng.integers(-1, 1, (30, 1))
        # Everyone gets a rival who only just clears the limit.
        ratings = np.vstack([ratings, ratings * limit * (1 + 1e-8)])
        di = rng.lognormal(0, 1.5, (5, rng.integers(1, 4)))[rng.integers(5, size=60)]
        promised = (ratings[:, None] > limit * ratings[None, :]).all(axis=2)
        bounded, free = pdei(ratings, di, limit).to_numpy(), pdei(ratings, di).to_numpy()
        assert np.greater.outer(bounded, bounded)[promised].all()
        broken_without_limit += not np.greater.outer(free, free)[promised].all()
    assert broken_without_limit, "these pools never needed the limit, so they test nothing"


def test_the_limit_is_tight_and_a_margin_within_rounding_ties():
    di = [9.0, 0.1]
    assert pdei([3 + 1e-7, 2], di, 1.5).rank().tolist() == [2, 1]
    assert pdei([3 - 1e-7, 2], di, 1.5).rank().tolist() == [1, 2]
    assert pdei([3 + 1e-12, 2], di, 1.5).tolist() == [1, 1]


def test_the_ends_of_max_boost():
    di, ratings = uniform(np.random.default_rng(0))
    assert pdei(ratings, di, 1).equals(dea(np.ones(20), ratings).efficiency)
    assert pdei(ratings, di, 100).equals(dea(di, ratings).efficiency)
    assert pdei(ratings, di, np.inf).equals(pdei(ratings, di))


def test_compress_is_a_power_on_only_the_columns_that_need_it():
    di = pd.DataFrame({"race": [0.25, 1, 4], "gender": [0.8, 1.25, 1.25]}, index=list("abc"))
    pd.testing.assert_frame_equal(compress(di, 4), di.assign(race=[0.5, 1, 2]))
    assert compress(di, 4)["gender"].equals(di["gender"])
    assert (compress(di, 1) == 1).all(axis=None)
    assert compress([0.25, 4], 4) == pytest.approx([0.5, 2])


def test_compress_never_overshoots():
    rng = np.random.default_rng(0)
    di = rng.lognormal(0, 3, (10, 20))
    for limit in rng.uniform(1, 3, 20):
        spread = compress(di, limit).max(axis=0) / compress(di, limit).min(axis=0)
        assert (spread <= limit).all()
        np.testing.assert_allclose(spread, limit)


def curved(units, outputs):
    y = np.abs(np.random.default_rng(0).normal(size=(units, outputs)))
    return np.ones((units, 1)), y / np.linalg.norm(y, axis=1, keepdims=True)


def test_the_polytope_is_passed_over_where_programmes_are_quicker():
    assert np.isnan(vertices.scores(*curved(400, 8), False)).all()
    assert vertices.scores(*curved(400, 4), False) == pytest.approx(1)


def test_a_long_search_for_the_frontier_shows_a_bar(capsys, monkeypatch):
    monkeypatch.setattr(vertices, "QUICK_VERTICES", 100)
    dea(*curved(400, 4))
    assert "finding the frontier" in capsys.readouterr().out
