"""Chapter 4 follows a reader's edits."""

import numpy as np
import pytest
from scipy.optimize import brentq
from scipy.stats import norm

from tests.notebooks.edits import assert_in_view, edited

PAPER = "0.2, -0.5, 1.5"


FIFTH = "k = 0.2"


def cut_off(shares, means, k):
    return brentq(lambda t: np.average(norm.sf(t, means), weights=shares) - k, -20, 20)


def quota_gain(f, d_shape, k):
    """The change in F with no penalty on colour, from the means of truncated normals."""
    shares, means = np.array([1 - f, f, f, 1 - f]) / 2, np.array([0, -d_shape] * 2)
    own = [cut_off(shares[colour], means[colour], k) for colour in (slice(2), slice(2, 4))]
    after, before = np.repeat(own, 2), cut_off(shares, means, k)
    return shares @ (norm.pdf(after - means) - norm.pdf(before - means)) / k


def test_with_half_selected_the_verdicts_turn():
    run = edited(4, {FIFTH: "k = 0.5"}, until="behaviour", skip=["never-lower", "linked-count"])
    assert "f = 50% and k = 50%" in run.text["figure-3a"]
    before, after = run.figures["figure-3a"].axes[0].lines[-2:]
    assert (after.get_ydata() < before.get_ydata() - 0.01).any()
    assert min(quota_gain(0.2, d_shape, 0.5) for d_shape in [0.5, 1.5, 2.5, 3.5]) > 0
    assert run.names["gains"].min() >= 0
    assert "break_even" not in run.names


def test_another_model_reaches_the_hand_calculation_and_the_break_even():
    edits = {PAPER: "0.7, 1, 0.5", FIFTH: "k = 0.05"}
    run = edited(4, edits, until="behaviour", skip=["never-lower", "linked-count"])
    by_hand, by_the_package = run.names["both"].values()
    assert by_hand == pytest.approx(by_the_package, abs=1e-9)
    assert by_hand == pytest.approx(run.names["chosen"] - run.names["best"], abs=0.01)
    turn = brentq(lambda d_shape: quota_gain(0.7, d_shape, 0.05), 0.5, 3)
    assert run.names["break_even"] == pytest.approx(turn)
    assert run.names["gains"].iloc[-1] == pytest.approx(quota_gain(0.7, 3.5, 0.05))
    for name in ["figure-3a", "figure-3b", "behaviour"]:
        assert_in_view(run.figures[name])
