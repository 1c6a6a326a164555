"""Chapter 10 follows a reader's edits."""

import numpy as np
import pytest

from tests.notebooks.edits import assert_in_view, edited


def test_another_hospital_with_one_input():
    edits = {'"J"': '"E"', '["doctors", "nurses"]': '["doctors"]'}
    run = edited(10, edits, until="dual-by-hand")
    assert "E would need 11.9 of its 22" in run.printed["focus"]  # 94 patients, at B's 150 for 19
    arrow = run.figures["one-ratio"].axes[0].texts[-1]
    assert arrow.xy == pytest.approx((94 * 19 / 150, 94))
    assert_in_view(run.figures["one-ratio"])
    assert_in_view(run.figures["drag-a-hospital"])
    # The blend of A and B that treats E's patients, and the doctors that it needs.
    theta = np.linalg.solve([[100, 150], [90, 50]], [94, 66]) @ [20, 19] / 22
    assert f"the inputs is {theta:.3f}" in run.printed["dual-by-hand"]


def test_the_frontier_follows_the_ratings():
    edits = {"[10, 8, 4, 7, 6]": "[14, 8, 4, 7, 1]", "[1, 8, 9, 7.5, 3]": "[1, 8, 12, 3, 3]"}
    figure = edited(10, edits, until="frontier").figures["frontier"]
    frontier, ray = figure.axes[0].lines[:2]
    assert frontier.get_xydata()[[0, -1]].tolist() == [[0, 12], [14, 0]]
    assert ray.get_xydata()[1] == pytest.approx([4, 12])  # T is now a quarter of R
    assert_in_view(figure)


def test_with_two_ratings_few_tie():
    run = edited(10, {"= 50, 8": "= 80, 2"}, until="many-at-one")
    one, two = run.figures["many-at-one"].axes[0].patches
    assert 1 == one.get_height() < two.get_height() < 10
    assert "80 candidates" in run.text["many-at-one"]
