"""The chapters in JupyterLite, in a real browser."""

import json
import shutil

import pandas as pd
import pytest
from nbformat.v4 import new_code_cell
from playwright.sync_api import expect

from publishing import project, solutions
from publishing.site import lite
from publishing.site.lite import runtime
from tests.chapter_outputs import assert_as_stored
from tests.publishing.site.browser_python import (
    NOTEBOOK,
    PATIENCE,
    cell,
    from_files,
    new_reader,
    open_chapter,
    open_unrun,
    run_all,
    saved,
    set_source,
    settled,
    source,
    type_at_end,
)

patiently = {"timeout": PATIENCE}


@pytest.fixture
def reader(browser, site):
    with new_reader(browser, site) as page:
        yield page


def wheels(page):
    names = [request.url.rpartition("/")[2] for request in page.requests]
    return {name.split("-")[0] for name in names if name.endswith(".whl")}


def reload_once_saved(reader):
    """Reload, and see that an unrevised chapter brings no warning."""
    saved(reader)
    reader.reload()
    expect(reader.get_by_role("button", name="Files")).to_be_enabled(**patiently)
    reader.evaluate("fetch('../files/01_selection.ipynb', {cache: 'no-cache'}).then(r => r.json())")
    expect(reader.locator("#reader").get_by_role("alert")).to_be_hidden()


def test_from_the_button_to_a_live_slider_and_a_right_answer(reader, site):
    reader.goto(f"{site}/notebooks/01_selection.html")
    reader.get_by_role("link", name="Run this chapter").first.click()
    expect(reader.get_by_role("status").first).to_contain_text("Python is loading: about")
    settled(reader).get_by_role("button", name="Run all cells").click()
    reader.wait_for_function(
        f"{NOTEBOOK}.model.toJSON().cells.every((c) => c.execution_count !== null)", **patiently
    )
    shown = reader.evaluate(f"{NOTEBOOK}.model.toJSON().cells.map((c) => c.outputs)")
    assert "Not yet" in json.dumps(shown) and "Right" not in json.dumps(shown)

    cells = solutions.as_code(project.read(project.chapters()[0])).cells
    slider_id = next(c.id for c in cells if "\nexplore(" in c.source)
    slider = cell(reader, slider_id)
    before = slider.locator("img").get_attribute("src")
    slider.locator(".noUi-handle").first.press("ArrowRight")
    expect(slider.locator("img")).not_to_have_attribute("src", before, **patiently)

    starter = next(c for c in cells if "starter" in project.tags(c))
    solution = next(c for c in cells if "solution" in project.tags(c))
    type_at_end(reader, starter.id, solution.source)
    reader.keyboard.press("Control+Enter")
    expect(cell(reader, starter.id)).to_contain_text("Right.", **patiently)
    assert "fairnb" in wheels(reader) and "jedi" not in wheels(reader)
    assert not {name.replace("-", "_") for name in runtime.ON_IMPORT} & wheels(reader)

    # A reload keeps the answer and its verdict, and clears the slider, whose kernel has gone.
    reload_once_saved(reader)
    expect(cell(reader, starter.id)).to_contain_text("Right.")
    expect(cell(reader, slider_id).locator(".jp-OutputArea-child")).to_have_count(0)


def test_a_loop_can_be_stopped_and_an_exercises_button_then_runs_all_else_above_it(reader, site):
    cells = project.read(project.chapters()[8]).cells
    first = next(c.id for c in cells if "starter" in project.tags(c))
    open_chapter(reader, site, "09_disparate_impact")
    set_source(reader, first, "while True: print('again')")
    cell(reader, first).locator(".cm-content").press("Control+Enter")
    expect(cell(reader, first)).to_contain_text("printing too much", **patiently)
    set_source(reader, first, "print('started')\nwhile True: pass")
    cell(reader, first).locator(".cm-content").press("Control+Enter")
    expect(cell(reader, first).locator(".jp-OutputArea")).to_contain_text("started", **patiently)
    expect(reader.locator("#reader")).to_contain_text("Python is busy")
    reader.get_by_role("button", name="Stop").click()
    assert "Python is ready" in settled(reader).inner_text()
    saved(reader)

    reader.goto(f"{site}/notebooks/09_disparate_impact.html")
    reader.get_by_role("link", name="Run this chapter").nth(3).click()
    expect(reader.locator("#reader")).to_contain_text("Put your answer", **patiently)
    starter = reader.locator(".jp-Cell.jp-mod-active")
    expect(starter).to_be_in_viewport()
    reader.keyboard.press("Control+Enter")
    expect(starter).to_contain_text("Not yet: replace None", **patiently)
    assert source(reader, first).endswith("while True: pass")


@pytest.fixture(scope="module")
def warm_reader(browser, site):
    """One Python for all the chapters, since loading it takes longer than running most of them."""
    with new_reader(browser, site) as page:
        open_chapter(page, site, project.chapters()[0].stem)
        yield page


@pytest.mark.parametrize("path", project.chapters(), ids=lambda path: path.stem)
def test_a_chapter_prints_what_it_does_natively(warm_reader, site_folder, path):
    published = project.read(site_folder / lite.FOLDER / "files" / path.name)
    with_solutions = solutions.as_code(published)
    with_solutions.cells.insert(0, new_code_cell("%reset -f"))
    warm_reader.evaluate(f"(notebook) => {NOTEBOOK}.model.fromJSON(notebook)", with_solutions)
    fresh = run_all(warm_reader)
    del fresh["cells"][0]
    assert_as_stored(fresh, project.read(path))
    for slider in [c.id for c in with_solutions.cells if "\nexplore(" in c.source]:
        expect(cell(warm_reader, slider).locator(".widget-output img")).to_be_visible(**patiently)


def test_edits_survive_a_reload_and_never_hide_a_revision(reader, site):
    open_unrun(reader, site, "01_selection")
    cells = lite.ready_to_run(project.chapters()[0]).cells
    first = next(c.id for c in cells if c.cell_type == "code")
    type_at_end(reader, first, "# my note")
    reload_once_saved(reader)
    expect(cell(reader, first)).to_contain_text("# my note")

    revised = lite.ready_to_run(project.chapters()[0])
    revised.cells[0].source, revised.metadata.edition = "# Revised", "another"
    reader.route("**/files/01_selection.ipynb*", lambda route: route.fulfill(json=revised))
    reader.reload()
    expect(reader.locator("#reader")).to_contain_text("has been revised since", **patiently)
    reader.on("dialog", lambda dialog: dialog.accept())
    from_files(reader, "Get the new version")
    expect(reader.get_by_role("heading", name="Revised")).to_be_visible(**patiently)
    expect(cell(reader, first)).not_to_contain_text("# my note")


def test_the_bar_covers_nothing_and_a_link_opens_the_sites_page(reader, site):
    reader.goto(f"{site}/{lite.address('14_your_data')}")
    reader.wait_for_selector(".jp-Cell", **patiently)
    bar, notebook = (reader.locator(name).bounding_box() for name in ("#reader", "#main"))
    assert notebook["y"] == pytest.approx(bar["height"], abs=1)
    with reader.expect_popup(**patiently) as opened:
        reader.locator(f"a[href='{site}/book/law.html']").first.click(**patiently)
    expect(opened.value.get_by_role("heading", name="Law and ethics").first).to_be_visible()


@pytest.mark.parametrize("lost", ["pyodide.mjs", "pyodide.asm.wasm", "scipy-*.whl"])
def test_python_that_cannot_load_says_so(reader, site, lost):
    reader.context.route(f"**/{lost}", lambda route: route.abort())
    reader.goto(f"{site}/{lite.address('01_selection')}")
    expect(reader.locator("#reader")).to_contain_text("Python could not load", timeout=80_000)


def upload(reader, number, file):
    button = cell(reader, "upload").locator(".widget-upload").nth(number - 1)
    with reader.expect_file_chooser() as chooser:
        button.click()
    chooser.value.set_files(file)
    expect(button).to_contain_text("(1)", **patiently)


def test_uploads_become_a_report_and_a_list_and_no_request_carries_them(reader, site, tmp_path):
    files, workbook = project.ROOT / "tests" / "files", tmp_path / "private.xlsx"
    pd.read_csv(files / "small-reference.csv").to_excel(workbook, index=False)
    open_chapter(reader, site, "14_your_data")
    run_all(reader)
    reader.requests.clear()
    reader.on("websocket", lambda socket: reader.requests.append(socket))

    upload(reader, 2, workbook)
    mine = "DECISIONS, OUTCOME, ATTRIBUTES, JOB = upload_2, 'hired', ['sex'], None"
    type_at_end(reader, "outcome-settings", mine)
    upload(reader, 3, files / "tie-rule.csv")
    mine = [
        "CANDIDATES, LIST_ID, ALL_SEATS, RESERVED = upload_3, 'id', 3, dict(R=1)",
        "RANK_BY = dict(marks='highest', application_no='lowest')",
        "GUARANTEE, GUARANTEED = None, None",
    ]
    type_at_end(reader, "list-settings", "; ".join(mine))
    outputs = [output for each in run_all(reader)["cells"] for output in each.get("outputs", [])]
    assert not [output for output in outputs if output.get("name") == "stderr"]

    with reader.expect_download() as download:
        cell(reader, "outcome-report").get_by_role("link", name=".html").click()
    report = download.value.path().read_text("utf-8")
    assert workbook.name in report and "ratio 0.375" in report
    with reader.expect_download() as download:
        cell(reader, "list-files").get_by_role("link", name=".xlsx").click()
    names = pd.read_excel(download.value.path(), "Selected", engine="openpyxl").iloc[:, 0]
    assert names.tolist() == ["c1", "c2", "c5"]
    # From the upload on, the page asks only for the site's own files, and sends nothing.
    for request in reader.requests:
        name = request.url.removeprefix(f"{site}/").split("?_=")[0]
        assert request.method == "GET" and (project.SITE / name).is_file(), request.url


def test_by_default_python_comes_from_the_cdn(reader, site, site_folder):
    folder = runtime.local_folder()
    if folder:
        # A second copy of the site's JupyterLite, built with no folder.
        shutil.rmtree(site_folder.parent / "cdn", ignore_errors=True)
        lite.build(site_folder.parent / "cdn", None)
        site = site.removesuffix("html") + "cdn"
        reader.context.route(f"{site}/**", lambda route: route.continue_())
        reader.context.route(
            f"{runtime.CDN}*",
            lambda route: route.fulfill(
                path=folder / route.request.url.removeprefix(runtime.CDN),
                headers={"Access-Control-Allow-Origin": "*"},
            ),
        )
    open_chapter(reader, site, "01_selection")  # which waits until fairnb has been imported
    assert f"{runtime.CDN}pyodide.asm.wasm" in [request.url for request in reader.requests]


def test_from_a_file_on_disk_the_button_says_what_to_do(site_folder, visit):
    address = (site_folder / "notebooks" / "01_selection.html").as_uri()
    page = visit(address)
    page.get_by_role("link", name="Run this chapter").first.click()
    expect(page.get_by_role("alert")).to_contain_text("make serve")
    assert page.url == address


def test_a_folder_without_pyodide_is_refused(tmp_path):
    with pytest.raises(SystemExit, match="lacks .*pyodide.mjs"):
        runtime.write(tmp_path, tmp_path)


def test_the_manual_names_the_pyodide_that_the_build_takes():
    assert f"Pyodide {runtime.VERSION}" in (project.ROOT / "book/how_to_run.md").read_text("utf-8")
