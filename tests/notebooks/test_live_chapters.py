"""Each chapter under Run All, as a reader has it: live sliders, and whatever is installed."""

import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell

from publishing import execute, project, solutions
from tests.chapter_outputs import assert_as_stored
from tests.legibility import MEASURE_LABELS, SMALLEST_POINTS


def run_live(notebook, folder, **options):
    options |= {"config": execute.own_sockets(), "timeout": 300, "coalesce_streams": True}
    client = NotebookClient(notebook, **options)
    # nbclient's stand-in for an output widget can hang it (jupyter/nbclient, number 312). Without
    # one, a slider's picture lands in its cell.
    client.comm_open_handlers["jupyter.widget"] = lambda message: None
    client.execute(cwd=str(folder))


@pytest.mark.live
@pytest.mark.parametrize("path", project.chapters(), ids=lambda path: path.stem)
def test_a_chapter_gives_its_stored_numbers_with_no_warning_and_legible_slides(
    path, tmp_path, monkeypatch
):
    monkeypatch.delenv("FAIRNB_STATIC", raising=False)
    monkeypatch.setenv("TQDM_DISABLE", "1")
    stored, fresh = project.read(path), solutions.as_code(project.read(path))
    fresh.cells.insert(0, new_code_cell(MEASURE_LABELS))
    run_live(fresh, tmp_path)

    sliders = [cell for cell in fresh.cells if "\nexplore(" in cell.source]
    pages = ["".join(o.get("data", {}).get("text/html", "") for o in c.outputs) for c in sliders]
    assert pages and all('<img src="data:image/png' in page for page in pages)
    del fresh.cells[0]
    assert_as_stored(fresh, stored)

    # Measured here, to spare another run of every chapter.
    slides = [c for c in fresh.cells if "slide" in project.tags(c) or "\nexplore(" in c.source]
    data = [(c.id, o.get("data", {})) for c in slides for o in c.get("outputs", [])]
    points = {name: each["application/json"] for name, each in data if "application/json" in each}
    assert points and {n: p for n, p in points.items() if p["points"] < SMALLEST_POINTS} == {}
