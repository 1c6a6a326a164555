"""Reserved seats, against a clerk who fills them one at a time."""

import numpy as np
import pandas as pd
import pytest

from fairnb import datasets, reserve

ORDERS = ["open first", "reserved first"]


def seat_by_seat(people, seats, reserved, order, guaranteed):
    """`people` are (name, category, favoured), best first."""
    kinds = [("open", seats - sum(reserved.values())), *reserved.items()]
    held, unfilled = {}, 0
    for kind, number in kinds if order == "open first" else kinds[::-1]:
        for seat in range(number):
            free = [p for p in people if p[0] not in held and kind in ("open", p[1])]
            if seat < guaranteed.get(kind, 0):
                free = [p for p in free if p[2]] or free
            if free:
                held[free[0][0]] = kind
            else:
                unfilled += 1
    return held | dict.fromkeys([p[0] for p in people if p[0] not in held][:unfilled], "open")


def random_case(seed):
    rng = np.random.default_rng(seed)
    n = rng.integers(1, 16)
    pool = pd.DataFrame(
        {
            "x": rng.integers(0, 6, n),
            "category": pd.Categorical(rng.choice(list("gab"), n), list("gab")),
            "woman": rng.random(n) < 0.35,
        }
    )
    seats = rng.integers(1, n + 1)
    kinds = dict(zip(["open", "a", "b"], rng.multinomial(seats, [0.4, 0.3, 0.3]), strict=True))
    guaranteed = {kind: rng.integers(0, number + 1) for kind, number in kinds.items()}
    del kinds["open"]
    rule = {"seats": seats, "category": "category", "reserved": kinds}
    return pool, rule | {"guarantee": "woman", "guaranteed": guaranteed}


def ranking(pool, seed):
    """The order in which people get in as seats that are open to all are added."""
    plain = {"category": "category", "reserved": {}, "seed": seed}
    lists = [reserve(pool, "x", seats=n + 1, **plain).notna() for n in range(len(pool))]
    return sum(lists).sort_values(ascending=False).index


@pytest.mark.parametrize("seed", range(60))
def test_each_order_matches_the_clerk_with_one_lot_for_every_stage(seed):
    pool, rule = random_case(seed)
    ranked = pool.loc[ranking(pool, seed)]
    assert ranked["x"].is_monotonic_decreasing
    people = list(ranked[["category", "woman"]].itertuples())
    for order in ORDERS:
        seat = reserve(pool, "x", **rule, order=order, seed=seed)
        expected = seat_by_seat(people, rule["seats"], rule["reserved"], order, rule["guaranteed"])
        assert seat.dropna().to_dict() == expected


@pytest.mark.parametrize("seed", range(10))
def test_row_order_other_columns_and_the_scores_direction_do_not_matter(seed):
    pool, rule = random_case(seed)
    untouched, expected = pool.copy(), reserve(pool, "x", **rule)
    shuffled = pool.sample(frac=1, random_state=seed).assign(extra=1)
    assert reserve(shuffled, "x", **rule).sort_index().equals(expected)
    by_id = reserve(shuffled.reset_index(names="id"), "x", **rule, id="id")
    assert by_id.set_axis(shuffled.index).sort_index().equals(expected)
    assert reserve(pool.assign(x=-pool["x"]), "x", **rule, ascending=True).equals(expected)
    pd.testing.assert_frame_equal(pool, untouched)


@pytest.mark.parametrize(("order", "last"), [("open first", "c07"), ("reserved first", "c06")])
def test_the_order_decides_the_last_seat(sample, order, last):
    pool = sample("reservation").set_index("id")
    seat = reserve(pool, "score", seats=6, category="category", reserved={"R": 1}, order=order)
    assert list(seat.dropna().index) == ["c01", "c02", "c03", "c04", "c05", last]


def test_a_tie_is_a_fair_lot_even_where_rows_share_a_label():
    pool = pd.DataFrame({"x": 1, "c": "g"}, index=[0, 0, 0, 1])
    rule = {"seats": 1, "category": "c", "reserved": {}}
    wins = np.mean([reserve(pool, "x", **rule, seed=seed).notna() for seed in range(400)], axis=0)
    assert wins == pytest.approx([0.25] * 4, abs=4 * np.sqrt(0.25 * 0.75 / 400))


def test_a_category_may_have_any_label():
    pool = pd.DataFrame({"x": [3, 2, 1], "c": [("a", 1), ("a", 1), ("b", 2)]})
    seat = reserve(pool, "x", seats=2, category="c", reserved={("b", 2): 1})
    assert seat.tolist() == ["open", None, ("b", 2)]


def test_a_losers_withdrawal_changes_nobodys_seat():
    pool = pd.DataFrame({"x": 1, "c": list("gr" * 15)})
    rule = {"seats": 9, "category": "c", "reserved": {"r": 3}}
    seat = reserve(pool, "x", **rule)
    fewer = pool.drop(seat.index[seat.isna()][::2])
    assert reserve(fewer, "x", **rule).dropna().equals(seat.dropna())


@pytest.mark.parametrize(("order", "expected"), [("reserved first", 125), ("open first", 193)])
def test_the_young_mens_survey_matches_an_independent_computation(order, expected):
    table = datasets.load("nls")
    pool = table.loc[table.index.repeat(table["count"])].reset_index(drop=True)
    rule = {"seats": 523, "category": "place", "reserved": {"Non-metro": 105}, "order": order}
    won = [
        reserve(pool, "score", **rule, seed=seed)[pool["place"] == "Non-metro"].count()
        for seed in range(20)
    ]
    # The independent figure comes from a single lot.
    assert min(won) <= expected <= max(won) < min(won) + 20


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"seats": 0}, "1 or more"),
        ({"seats": 13}, "more than the 12 candidates"),
        ({"seats": 2.5}, "whole number"),
        ({"reserved": {"R": 7}}, "adds up to 7, more than seats=6"),
        ({"reserved": {"R": 0.3}}, "'R'.*not 0.3.*not a share"),
        ({"reserved": {"R": -1}}, "'R'.*not -1"),
        ({"reserved": {"R": np.nan}}, "'R'.*not nan"),
        ({"reserved": {"R": "2"}}, "whole number"),
        ({"reserved": {"R": True}}, "whole number"),
        ({"reserved": {"r": 1}}, r"'r', which is not among \['G', 'R'\]"),
        ({"reserved": {"open": 1}}, "holds seats for 'open'"),
        ({"reserved": 2}, "one number of seats"),
        ({"reserved": pd.Series([1, 1], ["R", "R"])}, "one number of seats"),
        ({"order": "last"}, "'open first', 'reserved first'"),
        ({"guarantee": "woman"}, "both guarantee"),
        ({"guaranteed": {"open": 1}}, "both guarantee"),
        ({"guarantee": "sex", "guaranteed": {"open": 1}}, "'sex' has 12 non-boolean"),
        ({"guarantee": "woman", "guaranteed": {"R": 3}}, "3 of the 'R' seats.*only 2"),
        ({"guarantee": "woman", "guaranteed": {"G": 1}}, r"'G', which is not among \['open', 'R'"),
        ({"category": "blank"}, "'blank' has 7 missing"),
        ({"id": "sex"}, "'sex' has 10 repeated"),
        ({"seed": None}, "seed must be a whole number"),
    ],
)
def test_bad_input_is_refused_with_its_cause(sample, options, message):
    pool = sample("reservation")
    pool["woman"] = pool["sex"] == "F"
    pool["blank"] = pool["category"].replace("G", "")
    rule = {"seats": 6, "category": "category", "reserved": {"R": 2}}
    with pytest.raises(ValueError, match=message):
        reserve(pool, "score", **rule | options)


def test_those_with_no_score_can_be_left_out_even_where_a_reserve_goes_unfilled():
    pool = pd.DataFrame({"x": [9, None, 7, 5], "c": list("grgg")})
    rule = {"seats": 2, "category": "c", "reserved": {"r": 1}}
    with pytest.raises(ValueError, match="missing='drop'"):
        reserve(pool, "x", **rule)
    assert reserve(pool, "x", **rule, missing="drop").tolist() == ["open", None, "open", None]
