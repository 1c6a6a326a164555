"""Chapter 11 follows a reader's edits."""

import pytest

from tests.notebooks.edits import assert_in_view, edited


def chances(ax):
    (dots,) = ax.collections
    return dots.get_facecolor()[:, 3]


def test_best_of_all_follows_the_scores():
    run = edited(11, {"[6.4,": "[12,"}, until="figure-3")
    assert_in_view(run.figures["figures-1-2"])
    assert_in_view(run.figures["figure-3"])
    (note,) = run.figures["figures-1-2"].axes[0].texts
    assert note.get_position() == ("A", 12.4)


def test_six_seats_and_another_barrier():
    run = edited(11, {"seats = 4": "seats = 6", '"C": 1.1': '"C": 0.5'}, until="figure-3")
    assert "The 6 highest" in run.text["figures-1-2"]
    assert chances(run.figures["figures-1-2"].axes[1]) == pytest.approx([1, 0.5, 0] * 4)
    assert "C DI 0.5" in run.text["figure-3"]
    assert chances(run.figures["figure-3"].axes[0])[6:9].tolist() == [1, 1, 1]


def test_other_ratings_in_another_occupation():
    edits = {"[8, 7, 6, 5]": "[2, 10, 4]", '"Chief executives"': '"Sales managers"'}
    run = edited(11, edits)
    assert [len(ax.texts) for ax in run.figures["tables-4-to-7"].axes] == [12 * 3] * 4
    assert run.printed["printed-check"].startswith("0 of 192 cells")
    assert run.printed["closed-form"].endswith("216 cells of the six occupations.\n")
    assert_in_view(run.figures["figure-5"])
    assert "a rating of 2 above one of 10" in run.printed["widest-gap"]
    assert "rated 10" in run.text["occupation-slider"]
    men_to_women = (65.8 / 84_203) / (34.2 / 74_089)
    assert run.names["ratios"]["Men to Women"][0] == pytest.approx(men_to_women)
