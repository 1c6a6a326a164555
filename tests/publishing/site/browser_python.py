"""A reader's steps in JupyterLite, for the tests and the benchmark."""

import json
import urllib.request
from contextlib import contextmanager
from functools import cache

import pytest
from playwright.sync_api import expect

from publishing.site import lite
from publishing.site.lite import runtime

PATIENCE = 180_000  # milliseconds
NOTEBOOK = "window.jupyterapp.shell.currentWidget"
NO_PYTHON = "needs Pyodide: set FAIRNB_PYODIDE to a copy of it, or connect to the internet"


@cache
def python_in_reach():
    if runtime.local_folder():
        return True
    try:
        urllib.request.urlopen(f"{runtime.CDN}pyodide.mjs", timeout=5).close()
    except OSError:
        return False
    return True


@contextmanager
def new_reader(browser, site, **options):
    """A new reader's page. Its ``requests`` are all that it makes, Python's included."""
    if not python_in_reach():
        pytest.skip(NO_PYTHON)
    context = browser.new_context(**{"viewport": {"width": 1200, "height": 1000}} | options)
    page = context.new_page()
    page.requests = []
    context.on("request", lambda request: page.requests.append(request))
    yield page
    context.close()


def settled(page):
    """Wait for Python to load or to fail, and return the bar that says which."""
    page.wait_for_selector("#reader:not([data-python=loading])", timeout=PATIENCE)
    return page.locator("#reader")


def open_chapter(page, site, name):
    page.goto(f"{site}/{lite.address(name)}")
    assert "Python is ready" in settled(page).inner_text()


def open_unrun(page, site, name):
    """Open a notebook, and do not wait for Python: a reader can edit while it loads."""
    page.goto(f"{site}/{lite.address(name)}")
    expect(page.get_by_role("button", name="Files")).to_be_enabled(timeout=PATIENCE)


def from_files(page, name):
    page.get_by_role("button", name="Files").click()
    page.get_by_role("dialog").get_by_text(name, exact=True).click(timeout=PATIENCE)


def source(page, name):
    cells = page.evaluate(f"{NOTEBOOK}.model.toJSON().cells")
    return next(each["source"] for each in cells if each["id"] == name)


def set_source(page, name, text):
    find = f"{NOTEBOOK}.content.widgets.find((each) => each.model.id === id)"
    page.evaluate(f"([id, text]) => {find}.model.sharedModel.setSource(text)", [name, text])


def saved(page):
    page.wait_for_timeout(400)  # the pause between two saves
    page.wait_for_function(f"!{NOTEBOOK}.model.dirty")


def run_all(page):
    """Run every cell, and return the notebook."""
    page.evaluate("window.jupyterapp.commands.execute('notebook:run-all-cells').then(() => {})")
    return json.loads(page.evaluate(f"JSON.stringify({NOTEBOOK}.model.toJSON())"))


def cell(page, name):
    """Scroll to a cell, and return it."""
    page.evaluate(
        f"""async (id) => {{
            const cells = {NOTEBOOK}.content;
            cells.activeCellIndex = cells.widgets.findIndex((each) => each.model.id === id);
            await cells.scrollToItem(cells.activeCellIndex, "center");
        }}""",
        name,
    )
    return page.locator(".jp-Cell.jp-mod-active")


def type_at_end(page, name, lines):
    cell(page, name).locator(".cm-content").click()
    page.keyboard.press("Control+End")
    page.keyboard.insert_text(f"\n{lines}")
