import tomllib
from collections import Counter
from importlib.resources import files
from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm

import fairnb
from fairnb.exercises import check

CASES = tomllib.loads((files("fairnb") / "cases.toml").read_text("utf-8"))


@pytest.mark.parametrize(
    ("exercise", "answer", "verdict"),
    [
        ("1.1", -0.401, "Right"),
        ("1.1", 0.4, "Not yet, but close: check the sign"),
        ("1.1", -40, "Not yet, but close: give a fraction"),
        ("1.1", [-0.4, 1], "Not yet. Give one value"),
        ("1.1", -0.3, "Not yet. Divide"),
        ("1.1", float("nan"), "Not yet"),
        ("1.1", "no idea", "Not yet"),
        ("1.1", [[1], [2, 3]], "Not yet"),
        ("1.1", pd.DataFrame({"a": [1, 2]}), "Not yet"),
        ("1.1", ..., "Not yet"),
        ("1.2", pd.Index(["F", "e"]), "Right"),
        ("1.2", {"E", "F"}, "Right"),
        ("1.2", ["F"], "Not yet"),
        ("1.2", 3, "Not yet"),
    ],
)
def test_any_answer_gets_a_verdict(capsys, exercise, answer, verdict):
    check(exercise, answer)
    assert capsys.readouterr().out.startswith(verdict)


def frame(**columns):
    return pd.DataFrame(columns)


def by_select(scores, seats, **options):
    """`select`, with a share in place of a number of places that may not be whole."""
    return fairnb.select(frame(x=scores), "x", k=seats / len(scores), **options)


def by_quantiles(sizes, means, sds, k):
    """The cut-off and each B, from a fine grid of quantiles in place of a root."""
    grid = norm.ppf(np.arange(0.5, 20_000) / 20_000)
    parts = [frame(x=m + sd * grid, w=n) for n, m, sd in zip(sizes, means, sds, strict=True)]
    pool = pd.concat(parts, keys=range(len(parts)))
    chance = fairnb.select(pool, "x", k=k, survey_weights="w")
    return pool["x"][chance > 0].min(), chance.groupby(level=0).mean() / k - 1


def against_the_best(quality, chances):
    best = by_select(quality, round(sum(chances)))
    return (np.array(chances) - best) @ quality / sum(chances)


def every_resample(scores, schools):
    names = sorted(set(schools))
    pupils = {
        name: [x for x, s in zip(scores, schools, strict=True) if s == name] for name in names
    }
    draws = product(names, repeat=len(names))
    return np.std([np.concatenate([pupils[name] for name in draw]).mean() for draw in draws])


def by_floor(scores, subgroups, seats, floor):
    pool, roles = frame(x=scores, a=subgroups, b=0), {"score": "x", "visible": "a", "hidden": "b"}
    return fairnb.remedies.chances(pool, "floor", **roles, seats=seats, floor=floor)


def by_reserve(scores, members, seats, reserved, open_first):
    pool = frame(x=scores, c=pd.Categorical(members, [False, True]))
    order = "open first" if open_first else "reserved first"
    rule = {"seats": seats, "category": "c", "reserved": {True: reserved}, "order": order}
    return fairnb.reserve(pool, "x", **rule).notna()


def by_counting(scores, again, counts, threshold):
    scores, again = np.repeat(scores, counts), np.repeat(again, counts)
    n = Counter((score >= threshold, bool(a)) for score, a in zip(scores, again, strict=True))
    pairs = [(n[1, 0], n[0, 0]), (n[0, 1], n[1, 1]), (n[1, 1], n[1, 0])]
    return [part / (part + rest) if part + rest else np.nan for part, rest in pairs]


def in_whole_numbers(selected, pool):
    groups = list(zip(selected, pool, strict=True))
    return [all(5 * s * m >= 4 * t * n for t, m in groups) for s, n in groups]


def job_by_job(hired, applied, all_hired, all_applied):
    rates = pd.Series(all_hired) / pd.Series(all_applied)
    return (rates * applied - hired).sum()


OTHER_ROUTES = {
    "1.4": by_select,
    "2.4": lambda x, groups, k: fairnb.select(frame(x=x, g=groups), "x", k=k, quota="g"),
    "3.4": lambda sizes, means, k: by_quantiles(sizes, means, [1] * len(means), k)[0],
    "4.4": against_the_best,
    "5.4": every_resample,
    "6.4": lambda x, n, seats: fairnb.select(frame(x=x, n=n), "x", seats=seats, counts="n"),
    "7.4": lambda *given: by_quantiles(*given)[1],
    "9.4": in_whole_numbers,
    "10.4": lambda x, y, unit, variable: fairnb.dea(
        np.array(x), np.array(y), returns="variable" if variable else "constant"
    ).efficiency[unit],
    "11.4": lambda ratings, dis: fairnb.pdei(np.array(ratings), np.array(dis)),
    "12.4": lambda ratings, dis, c: fairnb.pdei(np.array(ratings), np.array(dis), max_boost=c),
    "13.5": by_floor,
    "14.4": job_by_job,
    "15.4": by_reserve,
    "16.4": by_counting,
}


@pytest.mark.parametrize("exercise", CASES)
def test_every_case_has_the_answer_that_another_route_gives(exercise):
    for case in CASES[exercise]:
        found = np.ravel(OTHER_ROUTES[exercise](*case["given"])).astype(float)
        np.testing.assert_allclose(found, np.ravel(case["answer"]), atol=6e-4, err_msg=str(case))


@pytest.mark.parametrize("exercise", CASES)
def test_cases_go_from_small_to_large(exercise):
    sizes = [len(case["given"][0]) for case in CASES[exercise]]
    assert sizes == sorted(sizes) and len(sizes) >= 4


def first_rows(scores, seats):
    chances = np.zeros(len(scores))
    chances[np.argsort(scores)[::-1][: int(seats)]] = 1
    return chances


def resample(pick):
    def standard_error(scores, schools):
        rng, pupils = np.random.default_rng(0), frame(x=scores, school=schools)
        return np.std([pick(pupils, rng) for _ in range(600)])

    return standard_error


def schools_once(pupils, rng):
    names = pupils["school"].unique()
    return pupils["x"][pupils["school"].isin(rng.choice(names, len(names)))].mean()


def school_means(pupils, rng):
    means = pupils.groupby("school")["x"].mean()
    return rng.choice(means, len(means)).mean()


@pytest.mark.parametrize(
    ("exercise", "function", "reply"),
    [
        ("1.4", first_rows, "first_rows([5, 5], 1) should give [0.5, 0.5], but it gave [0.0, 1.0]"),
        ("1.4", lambda scores, seats: None, "it returns nothing"),
        ("1.4", lambda scores: 1, "it raised TypeError"),
        ("1.4", lambda scores, seats: "no idea", "it gave 'no idea'"),
        ("1.4", lambda scores, seats: [np.float64(1)] * 2, "it gave [1.0, 1.0]"),
        ("1.4", [0, 1], "the function itself"),
        ("5.4", resample(lambda p, rng: rng.choice(p["x"], len(p)).mean()), "Draw whole schools"),
        ("5.4", resample(schools_once), "drawn twice"),
        ("5.4", resample(school_means), "mean of the pupils"),
        (
            "9.4",
            lambda s, n: [a / b >= 0.8 * max(np.divide(s, n)) for a, b in zip(s, n, strict=True)],
            "Exactly",
        ),
        ("15.4", lambda *given: by_reserve(*given[:4], True), "Filled first"),
    ],
)
def test_a_wrong_function_is_shown_the_smallest_case_that_it_fails(
    capsys, exercise, function, reply
):
    check(exercise, function)
    printed = capsys.readouterr().out
    assert printed.startswith("Not yet") and reply in printed


def test_a_function_may_change_its_arguments(capsys):
    def destructive(scores, seats):
        chances = by_select(scores, seats)
        scores.clear()
        return chances

    check("1.4", destructive)
    assert capsys.readouterr().out == "Right.\n"


@pytest.mark.parametrize(
    ("name", "answer", "wanted"), [("1.1", "-40%", "a number"), ("9.1", "yes", "True or False")]
)
def test_text_in_place_of_a_value_is_not_called_wrong(name, answer, wanted, capsys):
    check(name, answer)
    assert capsys.readouterr().out == f"Not yet. Give {wanted}, not text.\n"
