"""Chapter 17's own functions, against independently computed values."""

import numpy as np
import pytest

from fairnb import Model, datasets, select
from tests.notebooks.edits import assert_in_view, edited


@pytest.fixture(scope="module")
def chapter():
    return edited(17, {}).names


def test_the_two_bonuses_in_the_model(chapter):
    assert [chapter["direct"], chapter["proxy"]] == pytest.approx([1.199, 1.958], abs=5e-4)
    bias, rules = chapter["bias"], chapter["rules"]
    assert list(bias["Star bonus"]) == pytest.approx([-0.154, -0.480, 0.618, 0.120], abs=5e-4)
    assert list(bias["Green bonus"]) == pytest.approx([-0.744, -0.996, 2.976, 0.249], abs=5e-4)
    found = [model.fairness(0.2) for model in rules.values()]
    assert found == pytest.approx([-0.218, -0.027, -0.411], abs=5e-4)
    assert chapter["stars_share"](chapter["with_bonus"](green=9)) == pytest.approx(0.585, abs=5e-4)
    small = np.arange(100) / 100
    assert chapter["with_bonus"](green=small).fairness(0.2).argmax() == pytest.approx(43, abs=1)


def test_the_simulated_pools_agree_with_the_exact_model(chapter):
    exact = {"Best scores": [0.142, -0.218], "Proxy": [0.5, -0.411], "Lottery": [0.279, -0.740]}
    found = chapter["results"].loc["exact"].loc["72 of 360"]
    for rule, expected in exact.items():
        assert list(found[rule]) == pytest.approx(expected, abs=0.005)


def test_the_real_proxy(chapter):
    costs = chapter["costs"]
    assert list(costs["by race"]) == pytest.approx([0.86, 0.86, 0.73], abs=0.005)
    assert list(costs["by proxy"]) == pytest.approx([5.37, 4.38, 2.16], abs=0.005)
    shares = [chapter["effect"](chapter["select_with"](0, k), k)["share"] for k in (0.1, 0.2, 0.5)]
    assert shares == pytest.approx([0.019, 0.046, 0.070], abs=5e-4)
    few = chapter["men"].query("black and traits <= 1")
    assert [len(few), *few[["before", "after"]].sum().round(1)] == [131, 10.5, 5.5]
    assert [round(x, 3) for x in chapter["lottery"].values()] == pytest.approx([0.099, 6.8], 0.005)
    south = [chapter["select_with"](bonus * chapter["men"]["south"], 0.2) for bonus in range(40)]
    assert max(chapter["effect"](x, 0.2)["share"] for x in south) == pytest.approx(0.183, abs=5e-4)


@pytest.mark.parametrize("seed", range(20))
def test_nobody_without_the_proxy_gains_by_it(chapter, seed):
    rng, men = np.random.default_rng(seed), chapter["men"]
    has, k = rng.random(len(men)) < rng.random(), rng.uniform(0.02, 0.9)
    change = chapter["select_with"](rng.uniform(1, 9) * has, k) - chapter["select_with"](0, k)
    assert change[~has].max() <= 1e-9 and change[~has].sum() < 0


@pytest.mark.parametrize(
    ("k", "women", "did_well"),
    [
        (0.2, [0.361, 0.408, 0.439, 0.461], [0.654, 0.720, 0.740, 0.749]),
        (0.05, [0.363, 0.420, 0.446, 0.457], [0.863, 0.915, 0.914, 0.891]),
    ],
)
def test_the_brazilian_weights(chapter, k, women, did_well):
    """The expected values are from unrounded marks, which moves them by 0.3 points at most."""
    found = [chapter["winners"](chapter["brazil"], w, k=k) for w in (0, 5 / 9, 0.8, 1)]
    assert [each["woman"] for each in found] == pytest.approx(women, abs=0.0035)
    assert [each["did_well"] for each in found] == pytest.approx(did_well, abs=0.0035)


@pytest.mark.parametrize("seed", range(1, 6))
def test_another_split_gives_the_same_verdict(chapter, seed):
    winners, choosing = chapter["winners"], chapter["brazil"].sample(frac=0.5, random_state=seed)
    judging = chapter["brazil"].drop(choosing.index)
    weight = max(chapter["weights"], key=lambda w: winners(choosing, w)["did_well"])
    gain = winners(judging, weight) - winners(judging, 5 / 9)
    assert min(gain["woman"], gain["did_well"]) > 0.015


def test_the_law_schools_and_the_lieutenants(chapter):
    test, mixed = (chapter["winners"](chapter["law"], w, "college", "lsat") for w in (0, 0.5))
    found = [test["grade"], mixed["grade"], test["black"], mixed["black"]]
    assert found == pytest.approx([0.396, 0.435, 0.007, 0.004], abs=6e-4)
    sat = datasets.load("ricci").query("position == 'Lieutenant'")
    scores = [w * sat["written"] + (1 - w) * sat["oral"] for w in (0.6, 0.3, 0)]
    black = [select(sat.assign(x=x), "x", seats=8)[sat["race"] == "Black"].sum() for x in scores]
    assert black == [0, 1, 2]


def test_another_model_and_share_still_run():
    run = edited(17, {"0.2, -0.5, 1.5": "0.1, 0, 1", "k = 0.2": "k = 0.4"})
    assert np.allclose(run.names["bias"]["No bonus"], Model(0.1, 0, 1).bias(0.4))
    assert run.names["direct"] == pytest.approx(1)
    assert "40% selected" in run.text["frontiers"]
    for figure in run.figures.values():
        assert_in_view(figure)
