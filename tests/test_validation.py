"""Bad input, at every entry point that takes scored candidates."""

import subprocess
import sys
from datetime import datetime
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

from fairnb import audit, draw, remedies, select

ENTRY_POINTS = {
    "select": lambda data, **options: select(data, "x", quota="a", **options),
    "draw": lambda data, **options: draw(data, "x", quota="a", **options),
    "audit": lambda data, **options: audit(data, "x", "a", "b", **options).table,
    "chances": lambda data, **options: remedies.chances(
        data, "floor", score="x", visible="a", hidden="b", **options
    ),
    "list": lambda data, **options: remedies.draw(
        data, "floor", score="x", visible="a", hidden="b", **options
    ),
    "compare": lambda data, **options: (
        remedies.compare(data, score="x", visible="a", hidden="b", **options).bias
    ),
}


@pytest.fixture(params=ENTRY_POINTS)
def run(request):
    return ENTRY_POINTS[request.param]


@pytest.fixture
def pool():
    return pd.DataFrame({"x": np.arange(1.0, 13), "a": list("mf" * 6), "b": list("uuv" * 4)})


@pytest.mark.parametrize(
    ("column", "value", "message"),
    [
        ("x", np.nan, "'x' has 2 missing values.*index 3.*missing='drop'"),
        ("x", np.inf, "'x' has 2 infinite values.*index 3"),
        ("x", -np.inf, "'x' has 2 infinite values"),
        ("a", None, "'a' has 2 missing values.*missing='group'"),
        ("a", " ", "'a' has 2 missing values"),
    ],
)
def test_bad_values(run, pool, column, value, message):
    pool.loc[[3, 5], column] = value
    with pytest.raises(ValueError, match=message):
        run(pool, seats=4)


@pytest.mark.parametrize("dtype", [str, object, "category"])
def test_text_scores_are_never_sorted_as_text(run, pool, dtype):
    pool["x"] = pool["x"].astype(int).astype(str).astype(dtype)
    with pytest.raises(ValueError, match="'x' has 12 non-numeric.*pd.to_numeric"):
        run(pool, seats=4)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "exactly one"),
        ({"k": 0.5, "seats": 6}, "exactly one"),
        ({"k": 20}, "k=0.2"),
        ({"k": 0}, "above 0"),
        ({"k": np.nan}, "above 0"),
        ({"k": "0.2"}, "must be a share"),
        ({"seats": 13}, "more than the 12 candidates"),
        ({"seats": 0}, "1 or more"),
        ({"seats": 2.5}, "whole number"),
        ({"seats": 4, "missing": "ignore"}, "'raise', 'drop', 'group'"),
    ],
)
def test_bad_options(run, pool, options, message):
    with pytest.raises(ValueError, match=message):
        run(pool, **options)


def test_an_id_is_not_an_attribute(run, pool):
    with pytest.raises(ValueError, match="'a' has 12 different values.*ID"):
        run(pool.assign(a=range(12)), seats=4)
    thrice_each = pd.DataFrame({"x": range(600), "a": np.arange(600) // 3, "b": "u"})
    with pytest.raises(ValueError, match="looks like an ID"):
        run(thrice_each, seats=4)


def test_absent_repeated_and_empty(run, pool):
    with pytest.raises(ValueError, match="no column 'x'"):
        run(pool.drop(columns="x"), seats=4)
    with pytest.raises(ValueError, match="2 columns are called 'x'"):
        run(pool[["x", "x", "a", "b"]], seats=4)
    with pytest.raises(ValueError, match="no candidates"):
        run(pool.iloc[:0], k=0.5)


@pytest.mark.parametrize(
    "disguise",
    [
        lambda pool: pool.set_axis([0] * 12),
        lambda pool: pool.set_axis(range(12, 0, -1)),
        lambda pool: pool.astype({"a": pd.CategoricalDtype(["unused", "f", "m"])}),
        lambda pool: pool.convert_dtypes(),
        lambda pool: pool.assign(x=pool["x"].map(Decimal)),
    ],
)
def test_the_form_of_a_table_changes_nothing(run, pool, disguise):
    disguised = disguise(pool)
    untouched = disguised.copy()
    np.testing.assert_array_equal(run(disguised, seats=4), run(pool, seats=4))
    pd.testing.assert_frame_equal(disguised, untouched)


@pytest.mark.parametrize(
    "labels",
    [
        (False, True),
        (pd.Timestamp("2020-01-01"), pd.Timestamp("2021-01-01")),
        (pd.Interval(0, 30), pd.Interval(30, 99)),
        (pd.Interval(0, 30), pd.Interval(18, 99)),
        (datetime(2020, 5, 1), 6),  # what Excel makes of "1-5" and "6"
    ],
)
def test_labels_of_any_type_change_nothing(run, pool, labels):
    relabelled = pool.assign(a=pool["a"].map(dict(zip("fm", labels, strict=True))))
    np.testing.assert_array_equal(run(relabelled, seats=4), run(pool, seats=4))


def test_a_score_left_unset_is_refused(pool):
    with pytest.raises(ValueError, match="no column None"):
        select(pool, None, seats=4)


def test_missing_rows_can_be_dropped_or_grouped(pool):
    pool.loc[[10, 11], "a"] = None
    dropped = audit(pool, "x", "a", "b", k=0.5, missing="drop")
    pd.testing.assert_frame_equal(dropped.table, audit(pool[:10], "x", "a", "b", k=0.5).table)
    assert "dropped: 2" in repr(dropped)
    grouped = audit(pool, "x", "a", "b", k=0.5, missing="group")
    assert grouped.table.loc["(missing)", "n"].sum() == grouped.missing_rows == 2
    assert select(pool, "x", k=0.5, quota="a", missing="drop").isna().sum() == 2

    pool.loc[0, "x"] = np.nan
    with pytest.raises(ValueError, match="'x' has 1 missing value,"):
        audit(pool, "x", "a", "b", k=0.5, missing="group")


@pytest.mark.parametrize(
    ("targets", "message"),
    [
        ({"f": 0.5}, "one share for each group"),
        ({"f": 0.5, "M": 0.5}, "one share for each group"),
        ({"f": 50, "m": 50}, "sum to 1"),
        ({"f": 1.5, "m": -0.5}, "none negative"),
        ({"f": 0.9, "m": 0.1}, "'f' 7.2 places, but the group has only 6"),
    ],
)
def test_bad_targets(pool, targets, message):
    for name in ("select", "draw", "audit"):
        with pytest.raises(ValueError, match=message):
            ENTRY_POINTS[name](pool, seats=8, targets=targets)


@pytest.mark.parametrize(
    ("option", "value", "fault"),
    [
        ("counts", 1.5, "fractional"),
        ("counts", -1, "negative"),
        ("counts", np.nan, "missing"),
        ("survey_weights", 0, "zero"),
        ("survey_weights", -1, "negative"),
    ],
)
def test_bad_counts_and_weights(pool, option, value, fault):
    pool["w"] = [value] + [1] * 11
    with pytest.raises(ValueError, match=f"'w' has 1 {fault} value"):
        select(pool, "x", k=0.5, **{option: "w"})


def test_importing_the_package_loads_no_graphics():
    code = "import sys, fairnb; print({'matplotlib', 'IPython'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
