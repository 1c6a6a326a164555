"""Chapter 2 follows a reader's edits."""

import numpy as np
import pytest
from scipy.optimize import brentq
from scipy.stats import norm

from tests.notebooks.edits import assert_in_view, edited

PAPER = "0.2, -0.5, 1.5"


FIFTH = "k = 0.2"


def cut_off(shares, means, k):
    return brentq(lambda t: np.average(norm.sf(t, means), weights=shares) - k, -20, 20)


def test_a_penalty_for_green_reaches_the_figures_and_all_three_answers():
    run = edited(2, {PAPER: "0.2, 0.5, 4", FIFTH: "k = 0.3"}, until="three-ways")
    assert "green: penalty +0.5" in run.text["causal-diagram"]
    assert "star: penalty +4" in run.text["causal-diagram"]
    for name in ["figure-1ab", "figure-1c", "quota-machine"]:
        assert_in_view(run.figures[name])
    chance = norm.sf(cut_off([0.8, 0.2], [0, -4], 0.3))
    orange_circles = run.names["answers"].loc["orange", "circle"]
    assert list(orange_circles) == pytest.approx([chance / 0.3 - 1] * 3, abs=0.01)
    assert "with 30% selected" in run.text["quota-machine"]
    assert run.figures["quota-machine"].axes[0].get_title("left").endswith(f"→ {chance:.1%}")


def test_a_light_star_penalty_changes_the_sides():
    # The colours' means are now -0.1 for orange and +0.1 for green.
    run = edited(2, {PAPER: "0.2, -0.5, 0.5"})
    orange, green, *with_quota = run.figures["figure-1ab"].axes[1].lines
    assert orange.get_ydata()[9] < 0 < green.get_ydata()[9]
    assert np.allclose([line.get_ydata() for line in with_quota], 0)
    by_k = run.names["by_k"]
    assert list(by_k["after"] > by_k["before"]) == list(by_k["color"] == "orange")
    _, old, new = run.figures["model-slider"].axes[3].lines
    assert old.get_xdata()[0] < new.get_xdata()[0]
    assert new.get_xdata()[0] == pytest.approx(cut_off([0.2, 0.8], [0.5, 0], 0.2))
    assert run.names["plain"].d_shape == 0.5
