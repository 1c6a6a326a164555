"""Chapter 7 follows a reader's edits."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import lognorm, norm

from tests.notebooks.edits import assert_in_view, edited


def test_another_share_reaches_the_places_and_the_tail():
    run = edited(7, {"k = 0.05": "k = 0.01", "start=1.4": "start=1.7"}, until="tail-slider")
    assert run.names["places"]["before"].sum() == pytest.approx(60.12, abs=0.01)
    heavy = lognorm(1.7, scale=np.exp(-(1.7**2) / 2))
    (ax,) = run.figures["tail-slider"].axes
    cut_offs = [line.get_xdata()[0] for line in ax.lines[2:]]
    assert cut_offs == pytest.approx([heavy.isf(0.01), 1 + norm.isf(0.01) * heavy.std()])
    assert "top 1%" in run.text["tail-slider"]
    assert run.figures["citation-scores"].axes[-1].xaxis.get_major_formatter()(25000) == "25,000"
    assert_in_view(run.figures["tail-slider"])


def test_the_fits_follow_a_file_with_the_opposite_pattern(tmp_path):
    # Bell curves with a wide gap by gender, and more spread outside the US.
    rng = np.random.default_rng(0)
    man, us = rng.random((2, 3000)) < 0.5
    citations = rng.normal(6000 + 1000 * man, np.where(us, 500, 1500)).clip(1).astype(int)
    authors = {
        "authfull": np.where(man, "Made-up, John", "Made-up, Susan"),
        "cntry": np.where(us, "usa", "nld"),
        "nc9617 (ns)": citations,
    }
    path = tmp_path / "career.xlsx"
    pd.DataFrame(authors).to_excel(path, sheet_name="Career", index=False)
    edits = {'"sysconf", None': f'"ioannidis", {str(path)!r}'}
    run = edited(7, edits)
    assert f"Men, US (n = {(man & us).sum():,})" in run.text["citation-logs"]
    error = run.names["accuracy"]["mean error in B (points)"]
    assert error.idxmin() == "counts, own spreads"
    for cell in ["citation-curves", "citation-normal"]:
        assert_in_view(run.figures[cell])
