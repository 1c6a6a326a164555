"""The way into JupyterLite, and its bar. Python is slow to load, so a test does several things."""

import json

import pytest
from playwright.sync_api import expect

from publishing import project, solutions
from publishing.site import lite
from publishing.site.lite import runtime
from tests.publishing.site.browser_python import (
    NOTEBOOK,
    PATIENCE,
    cell,
    from_files,
    new_reader,
    open_chapter,
    open_unrun,
    saved,
    set_source,
    settled,
    source,
    type_at_end,
)

PHONE = {"viewport": {"width": 390, "height": 700}, "has_touch": True, "is_mobile": True}
patiently = {"timeout": PATIENCE}


@pytest.fixture
def reader(browser, site, request):
    with new_reader(browser, site, **getattr(request, "param", {})) as page:
        yield page


@pytest.fixture
def editor(reader):
    """A reader whose Python is still on its way."""
    reader.context.route("**/pyodide.mjs", lambda route: None)
    return reader


def publish_with_no_pyodide(reader, site_folder, scratch):
    """Make the site ask the CDN, as it does by default, and answer for the CDN from our copy."""
    if not (folder := runtime.local_folder()):
        return
    published = json.loads((site_folder / lite.FOLDER / "python.json").read_text())
    published["pyodide"] = runtime.write(scratch, None)["pyodide"]
    reader.context.route("**/python.json", lambda route: route.fulfill(json=published))
    reader.context.route(
        f"{runtime.CDN}*",
        lambda route: route.fulfill(
            path=folder / route.request.url.removeprefix(runtime.CDN),
            headers={"Access-Control-Allow-Origin": "*"},
        ),
    )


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


def test_from_the_button_to_a_live_slider_and_a_right_answer(reader, site, site_folder, tmp_path):
    publish_with_no_pyodide(reader, site_folder, tmp_path)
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
    assert f"{runtime.CDN}pyodide.asm.wasm" in [request.url for request in reader.requests]
    assert "fairnb" in wheels(reader) and "jedi" not in wheels(reader)
    assert not {name.replace("-", "_") for name in runtime.ON_IMPORT} & wheels(reader)

    # A reload keeps the answer and its verdict, and clears the slider, whose kernel has gone.
    reload_once_saved(reader)
    expect(cell(reader, starter.id)).to_contain_text("Right.")
    expect(cell(reader, slider_id).locator(".jp-OutputArea-child")).to_have_count(0)


@pytest.mark.parametrize("reader", [PHONE], indirect=True, ids=["phone"])
def test_a_thumb_can_stop_a_loop_and_an_exercises_button_then_runs_all_else_above_it(reader, site):
    cells = project.read(project.chapters()[8]).cells
    first = next(c.id for c in cells if "starter" in project.tags(c))
    open_chapter(reader, site, "09_disparate_impact")
    assert "Shift" not in reader.locator("#reader").inner_text()
    buttons = reader.locator("#reader button:visible, .jp-NotebookPanel-toolbar jp-button:visible")
    sizes = [button.bounding_box() for button in buttons.all()]
    assert len(sizes) >= 4 and all(min(box["width"], box["height"]) >= 44 for box in sizes)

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
    slider = cell(reader, "pass-mark-slider").locator(".noUi-base").first
    assert slider.bounding_box()["width"] > 180


def test_edits_survive_a_reload_and_never_hide_a_revision(editor, site):
    open_unrun(editor, site, "01_selection")
    cells = lite.ready_to_run(project.chapters()[0]).cells
    first = next(c.id for c in cells if c.cell_type == "code")
    type_at_end(editor, first, "# my note")
    reload_once_saved(editor)
    expect(cell(editor, first)).to_contain_text("# my note")

    revised = lite.ready_to_run(project.chapters()[0])
    revised.cells[0].source, revised.metadata.edition = "# Revised", "another"
    editor.route("**/files/01_selection.ipynb*", lambda route: route.fulfill(json=revised))
    editor.reload()
    expect(editor.locator("#reader")).to_contain_text("has been revised since", **patiently)
    editor.on("dialog", lambda dialog: dialog.accept())
    from_files(editor, "Get the new version")
    expect(editor.get_by_role("heading", name="Revised")).to_be_visible(**patiently)
    expect(cell(editor, first)).not_to_contain_text("# my note")


def test_the_bar_covers_nothing_and_a_link_opens_the_sites_page(editor, site):
    editor.goto(f"{site}/{lite.address('14_your_data')}")
    editor.wait_for_selector(".jp-Cell", **patiently)
    bar, notebook = (editor.locator(name).bounding_box() for name in ("#reader", "#main"))
    assert notebook["y"] == pytest.approx(bar["height"], abs=1)
    with editor.expect_popup(**patiently) as opened:
        editor.locator(f"a[href='{site}/book/law.html']").first.click(**patiently)
    expect(opened.value.get_by_role("heading", name="Law and ethics").first).to_be_visible()


@pytest.mark.parametrize("lost", ["pyodide.mjs", "pyodide.asm.wasm", "scipy-*.whl"])
def test_python_that_cannot_load_says_so(reader, site, lost):
    reader.context.route(f"**/{lost}", lambda route: route.abort())
    reader.goto(f"{site}/{lite.address('01_selection')}")
    expect(reader.locator("#reader")).to_contain_text("Python could not load", timeout=80_000)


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
