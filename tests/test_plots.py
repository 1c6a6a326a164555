import io

import matplotlib.pyplot as plt
import nbformat
import numpy as np
import pandas as pd
import pytest
from nbclient import NotebookClient

import fairnb
from fairnb import Model, audit, plots
from publishing.execute import own_sockets

AWKWARD = {"orange": "$5-$10", "green": r"_$\oops{$"}


@pytest.fixture(autouse=True)
def close_figures():
    yield
    plt.close("all")


@pytest.fixture
def result():
    pool = Model().sample(2000).astype({"color": str}).replace({"color": AWKWARD})
    return audit(pool, "perceived", "color", "shape", k=0.2)


def drawn_text(figure):
    svg = io.StringIO()
    with plt.rc_context({"svg.fonttype": "none"}):
        figure.savefig(svg, format="svg")
    return svg.getvalue()


def test_labels_are_drawn_as_they_are(result):
    curves = result.curves([0.1, 0.5])
    histogram = curves[["color", "shape"]].assign(left=0, right=1, count=5).drop_duplicates()
    for figure in [
        result.plot().figure,
        plots.bias_curves(curves),
        plots.side_by_side({"Data": curves}, title="Title"),
        plots.distributions(histogram, xlabel="Score").figure,
    ]:
        text = drawn_text(figure)
        assert all(f"{name}," in text for name in AWKWARD.values())


def test_shift_puts_filled_markers_before_and_hollow_after(result):
    markers = [line for line in result.plot().lines if line.get_marker() != "None"]
    for when, hollow in {"before": False, "after": True}.items():
        xs = [m.get_xdata()[0] for m in markers if (m.get_markerfacecolor() == "white") == hollow]
        np.testing.assert_allclose(xs, result.table[when])


def test_each_panel_draws_its_own_subgroup(result):
    curves = result.curves([0.5, 0.1, 0.3])
    panels = plots.bias_curves(curves).axes
    for ax, (_, own) in zip(
        panels, curves.sort_values("k").groupby(["color", "shape"]), strict=True
    ):
        solid, dashed = ax.lines[:2]
        assert dashed.get_linestyle() == "--"
        np.testing.assert_allclose(solid.get_xydata(), own[["k", "before"]])
        np.testing.assert_allclose(dashed.get_xydata(), own[["k", "after"]])


def test_show_keeps_every_row_and_escapes_text():
    page = plots.show(pd.DataFrame({"x": ["<b>" + "long " * 40 + "end"] * 500}))._repr_html_()
    assert page.count("&lt;b&gt;") == page.count("end<") == 500


def test_figures_still_show_after_one_drawn_offscreen():
    source = "from fairnb.plots._style import *\nwith offscreen():\n    plt.subplots()\nplt.close()"
    cells = [nbformat.v4.new_code_cell(code) for code in [source, "plt.plot([1, 2]);"]]
    notebook = NotebookClient(nbformat.v4.new_notebook(cells=cells), config=own_sockets()).execute()
    assert [len(cell.outputs) for cell in notebook.cells] == [0, 1]


def test_the_models_colours_do_not_depend_on_order():
    assert plots.looks([("green", "star")])["green", "star"]["color"] == plots.GREEN


def test_long_labels_do_not_overlap(result):
    table = result.table.rename(lambda shape: f"Department of {shape} and " * 4, level="shape")
    ax = plots.shift(table)
    ax.figure.canvas.draw()
    boxes = [label.get_window_extent() for label in ax.get_yticklabels()]
    assert all(box.count_overlaps(boxes) == 1 and box.x0 >= 0 for box in boxes)


def test_an_audits_figure_names_its_quota_and_its_share():
    audit = fairnb.audit(
        fairnb.Model(0.2, -0.5, 1.5).sample(400, 0), "perceived", "color", "shape", seats=50
    )
    assert audit.plot().figure.get_suptitle() == "A quota on color, with 12.5% selected"
