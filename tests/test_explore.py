import base64
import io
import json

import matplotlib.pyplot as plt
import numpy as np
import pytest
from bs4 import BeautifulSoup
from PIL import Image

import fairnb.explore
from fairnb.explore import Slider, explore


@pytest.fixture
def shown(monkeypatch):
    shown = []
    monkeypatch.setenv("FAIRNB_STATIC", "1")
    monkeypatch.setattr(fairnb.explore, "display", lambda thing, **options: shown.append(thing))
    return shown


def swatch(red=0, blue=0):
    """A figure whose middle gives away the values that it was drawn with."""
    _, ax = plt.subplots(figsize=(1, 1))
    ax.set(facecolor=(red / 255, 0, blue / 255), xticks=[], yticks=[])
    return ax


def middle(data):
    picture = Image.open(io.BytesIO(base64.b64decode(data.split(",")[-1]))).convert("RGB")
    red, _, blue = picture.getpixel((picture.width // 2, picture.height // 2))
    return pytest.approx((red, blue), abs=3)


def root(bundle):
    return BeautifulSoup(bundle["text/html"], "html.parser").div


def live_picture(bundle):
    return BeautifulSoup(bundle["text/html"], "html.parser").img["src"]


def test_frames_cover_every_combination_with_the_last_slider_fastest(shown):
    red, blue = (
        Slider("Red", np.array([0, 200]), start=200),
        Slider("Blue", [0, 100, 250], start=100),
    )
    assert explore(swatch, alt="A swatch", red=red, blue=blue) is None
    (bundle,) = shown
    frames = [middle(frame) for frame in root(bundle)["data-frames"].split()]
    assert frames == [(0, 0), (0, 100), (0, 250), (200, 0), (200, 100), (200, 250)]
    assert middle(root(bundle).img["src"]) == (200, 100)
    assert middle(bundle["image/png"]) == (200, 100)
    assert [control["start"] for control in json.loads(root(bundle)["data-controls"])] == [1, 1]


def test_a_slider_with_one_stop_is_fixed_in_frames_and_free_when_live(shown, monkeypatch):
    sliders = {"red": Slider("Red", [0, 200]), "blue": Slider("Blue", [50], live=(0, 250, 50))}
    explore(swatch, alt="A swatch", **sliders)
    assert [control["label"] for control in json.loads(root(shown[0])["data-controls"])] == ["Red"]

    monkeypatch.delenv("FAIRNB_STATIC")
    explore(swatch, alt="A swatch", **sliders)
    assert middle(live_picture(shown[-2])) == (0, 50)
    shown[-1].children[1].value = 250
    assert middle(live_picture(shown[-1])) == (0, 250)


@pytest.mark.parametrize(
    ("stops", "names"),
    [
        (["sex", "race"], True),
        (np.array([2020, 2026]), True),
        ([5, 7], False),
        ([0.2, 2000], False),
    ],
)
def test_names_and_years_are_chosen_and_amounts_slide(shown, monkeypatch, stops, names):
    explore(lambda x: swatch(), alt="A swatch", x=Slider("x", stops))
    assert json.loads(root(shown[0])["data-controls"])[0]["names"] == names

    monkeypatch.delenv("FAIRNB_STATIC")
    explore(lambda x: swatch(), alt="A swatch", x=Slider("x", stops))
    assert type(shown[-1].children[0]).__name__ == ("Dropdown" if names else "SelectionSlider")


def test_labels_stay_text_and_no_control_exists_before_the_script_runs(shown):
    label = '</script><script>alert("$5-$10")</script>'
    explore(lambda x: swatch(), alt=label, x=Slider(label, [label, "<b>"]))
    page = root(shown[0])
    assert [tag.name for tag in page.find_all()] == ["p", "img", "script"]
    assert "alert" not in page.script.string
    assert (page.p.text, page.img["alt"]) == (f"{label}: {label}", label)
    assert json.loads(page["data-controls"])[0]["stops"] == [label, "<b>"]


def test_output_repeats_exactly_and_leaves_no_figure_open(shown):
    before = plt.get_fignums()
    for _ in range(2):
        explore(lambda red: swatch(red).figure, alt="A swatch", red=Slider("Red", [0, 200]))
    assert shown[0] == shown[1]
    assert plt.get_fignums() == before


@pytest.mark.parametrize(
    ("live", "expected"),
    [
        (None, [3, 1]),
        ((0, 4, 2), [0, 2, 3, 4]),
        ((2.7, 3.0, 0.1), [2.7, 2.8, 2.9, 3]),
        ([5, 3], [5, 3]),
        ([5], [3, 5]),
    ],
)
def test_live_values_reach_both_ends_and_include_the_start(live, expected):
    assert Slider("x", [3, 1], live=live).live_values() == expected


def test_mistakes_are_refused_with_the_way_out(shown):
    with pytest.raises(ValueError, match="no stops"):
        Slider("x", [])
    with pytest.raises(ValueError, match="not among its stops"):
        Slider("x", [1, 2], start=3)
    with pytest.raises(ValueError, match="return ax"):
        explore(lambda x: None, alt="Nothing", x=Slider("x", [1, 2]))
    with pytest.raises(ValueError, match="121 frames"):
        explore(swatch, alt="Many", red=Slider("Red", range(11)), blue=Slider("Blue", range(11)))
