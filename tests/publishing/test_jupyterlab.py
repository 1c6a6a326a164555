"""The live panel and the upload, in a real JupyterLab on loopback."""

import json
import os
import secrets
import shutil
import subprocess
import sys
import time

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from playwright.sync_api import expect

from publishing import execute, project

PATIENCE = 60  # seconds
KERNEL = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
LABEL = "Pay $5-$10 <script>"
CELL = f"""
import matplotlib.pyplot as plt
from fairnb.explore import Slider, explore

def draw(k):
    fig, ax = plt.subplots(figsize=(4, 2))
    ax.plot([0, 1], [0, k])
    return ax

share = Slider({LABEL!r}, [0.1, 0.2], start=0.2, live=(0.01, 1, 0.01), format="{{:.0%}}")
explore(draw, alt="A rising line", k=share)
"""


@pytest.fixture
def lab(browser, tmp_path):
    """The address of live.ipynb, which a test writes, in a JupyterLab of its own."""
    token = secrets.token_hex()
    folders = ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR"]
    environment = os.environ | dict.fromkeys(folders, str(tmp_path / "jupyter"))
    environment |= {"JUPYTER_TOKEN": token, "FAIRNB_STATIC": "", "PYTHONPATH": str(project.ROOT)}
    options = [
        "--no-browser",
        "--allow-root",
        "--ip=127.0.0.1",
        "--port=0",
        "--LabApp.news_url=None",
        "--LabApp.extension_manager=readonly",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]
    command = [sys.executable, "-m", "publishing.lab", *options]
    with subprocess.Popen(command, cwd=tmp_path, env=environment) as server:
        try:
            # The server writes this page once it is listening.
            ready = tmp_path / "jupyter" / f"jpserver-{server.pid}-open.html"
            deadline = time.monotonic() + PATIENCE
            while not ready.exists():
                assert server.poll() is None and time.monotonic() < deadline, "no JupyterLab"
                time.sleep(0.2)
            details = json.loads(ready.with_name(f"jpserver-{server.pid}.json").read_text())
            yield f"{details['url']}lab/tree/live.ipynb?token={token}"
        finally:
            server.terminate()


def test_stored_figure_has_no_dead_control_and_the_live_one_moves(lab, visit, tmp_path):
    notebook = new_notebook(cells=[new_code_cell(CELL)], metadata=KERNEL)
    execute.run(notebook, tmp_path)
    nbformat.write(notebook, tmp_path / "live.ipynb")
    page = visit(lab)
    page.set_default_timeout(PATIENCE * 1000)
    patiently = {"timeout": PATIENCE * 1000}
    output = page.locator(".jp-Cell-outputArea")
    picture = output.get_by_alt_text("A rising line")

    # JupyterLab runs no script from a notebook that the reader has not run.
    expect(picture).to_be_visible(**patiently)
    assert picture.evaluate("(image) => image.decode().then(() => image.naturalWidth)") > 0
    expect(output).to_contain_text(f"{LABEL}: 20%")
    expect(output.get_by_role("slider")).to_have_count(0)

    expect(page.locator("#jp-main-statusbar")).to_contain_text("Idle", **patiently)
    page.locator(".jp-Cell .cm-content").click()
    page.keyboard.press("Control+Enter")
    handle = output.locator(".noUi-handle")
    expect(handle).to_be_visible(**patiently)
    expect(output.locator(".widget-label")).to_have_text(LABEL)
    before = picture.get_attribute("src")
    handle.press("ArrowRight")
    expect(output.locator(".widget-readout")).to_have_text("21%")
    expect(picture).not_to_have_attribute("src", before, **patiently)
    expect(output.locator("img")).to_have_count(1)
    assert [fault for fault in page.faults if fault.startswith("outside")] == []

    with page.expect_response(
        lambda response: response.request.method == "PUT" and "live" in response.url
    ):
        page.keyboard.press("Control+s")
    (saved,) = project.read(tmp_path / "live.ipynb").cells[0].outputs
    assert saved.data == {"text/plain": "Run this cell to bring its controls back."}


def test_a_link_to_another_page_shows_it_as_a_page(lab, visit, tmp_path):
    shutil.copytree(project.ROOT / "book", tmp_path / "book")
    (tmp_path / "notebooks").mkdir()
    links = new_markdown_cell("[law](../book/law.md) and [references](../book/references.md)")
    nbformat.write(new_notebook(cells=[links], metadata=KERNEL), tmp_path / "notebooks/live.ipynb")
    page = visit(lab.replace("live.ipynb", "notebooks/live.ipynb"))
    expect(page.locator("#jp-main-statusbar")).to_contain_text("Idle", timeout=PATIENCE * 1000)
    for name in "law", "references":
        page.get_by_role("tab", name="live.ipynb").click()
        page.locator(".jp-Notebook").get_by_role("link", name=name).click()
        shown = page.locator(".jp-MarkdownViewer:visible")
        expect(shown.locator("h1")).to_contain_text(name.title(), timeout=PATIENCE * 1000)
        assert "Kleinberg" in shown.inner_text() and "{cite" not in shown.inner_text()


def test_an_upload_survives_run_all_and_its_report_downloads(lab, visit, tmp_path):
    cells = {cell.id: cell for cell in project.read(project.chapters()[13]).cells}
    mine = "DECISIONS, OUTCOME, ATTRIBUTES, JOB = upload_2, 'hired', ['sex'], None"
    cells["outcome-settings"].source += f"\n{mine}"
    route = [
        "upload",
        "cell-2",
        "example-file",
        "read-and-name",
        "outcome-settings",
        "your-outcomes",
        "outcome-report",
    ]
    notebook = new_notebook(cells=[new_code_cell(cells[x].source) for x in route], metadata=KERNEL)
    nbformat.write(notebook, tmp_path / "live.ipynb")
    page = visit(lab)
    page.set_viewport_size({"width": 1200, "height": 3000})
    page.set_default_timeout(PATIENCE * 1000)
    patiently = {"timeout": PATIENCE * 1000}

    def run_all():
        expect(page.locator("#jp-main-statusbar")).to_contain_text("Idle", **patiently)
        page.get_by_role("menuitem", name="Run", exact=True).click()
        page.get_by_text("Run All Cells", exact=True).click()

    run_all()
    expect(page.locator(".jp-Notebook")).to_contain_text("The upload holds 0 files", **patiently)
    with page.expect_file_chooser() as chooser:
        page.locator(".widget-upload").nth(1).click()
    chooser.value.set_files(project.ROOT / "tests" / "files" / "small-reference.csv")
    expect(page.locator(".widget-upload").nth(1)).to_contain_text("(1)", **patiently)
    run_all()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download decisions.html").click()
    report = download.value.path().read_text("utf-8")
    assert "small-reference.csv" in report and "ratio 0.375" in report
