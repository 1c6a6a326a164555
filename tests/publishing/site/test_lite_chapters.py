"""The chapters in JupyterLite: as stored, on a reader's files, and on the publishers'.

They share one Python, since loading it takes longer than running most of them. Each publisher's
address is answered from FAIRNB_DATA.
"""

import json
import os
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from nbformat.v4 import new_code_cell
from playwright.sync_api import expect

from fairnb import datasets
from fairnb.wording import signed
from publishing import project, solutions
from publishing.site import lite
from tests.chapter_outputs import assert_as_stored, text
from tests.publishing.site.browser_python import (
    NOTEBOOK,
    PATIENCE,
    cell,
    new_reader,
    open_chapter,
    run_all,
    type_at_end,
)

FILES = {file.url: file.name for source in datasets.SOURCES.values() for file in source.files}
SWITCH = {"RECOMPUTE = False": "RECOMPUTE = True", ", which needs the rows<": "<"}
# By chapter: its sources, the cells that recompute, and a figure that its own lines print.
WITH_ROWS = {
    5: (["pisa"], ["cell-2"], "−57.3%"),
    6: (["chicago_2020", "chicago_2026"], ["cell-2", "cell-15"], "−99.6%"),
    7: (["sysconf"], ["citation-case"], "−37.6%"),
    8: (["compas"], ["compas-steps"], "−52.2%"),
    11: (["bls"], ["occupations"], None),
    15: (["gujarat"], ["gujarat"], None),
}
# Each chapter runs once: from its rows if the files are at hand, and otherwise as it stands.
WITH_NO_ROWS = [
    number
    for number in range(1, len(project.chapters()) + 1)
    if not (number in WITH_ROWS and os.environ.get("FAIRNB_DATA"))
]
# Any other header would make the browser ask the server's leave first, which GitHub refuses.
HARMLESS = ("accept", "origin", "referer", "sec-", "user-agent")


@pytest.fixture(scope="module")
def originals():
    if not os.environ.get("FAIRNB_DATA"):
        pytest.skip("needs the publishers' files: set FAIRNB_DATA to the folder that has them")
    return Path(os.environ["FAIRNB_DATA"])


@pytest.fixture(scope="module")
def python(browser, site):
    with new_reader(browser, site) as page:
        open_chapter(page, site, "01_selection")
        yield page


@pytest.fixture
def reader(python, originals):
    """Its ``answer`` says how a publisher replies, and ``fetched`` lists what was asked for."""

    def reply(route):
        name = FILES[route.request.url]
        python.fetched.append(name)
        assert all(header.startswith(HARMLESS) for header in route.request.headers)
        options = python.answer(originals / name)
        if options is None:
            route.abort()
        else:
            route.fulfill(**options, headers={"Access-Control-Allow-Origin": "*"})

    python.fetched, python.answer = [], lambda path: {"path": path}
    python.context.route(FILES.__contains__, reply)
    yield python
    python.context.unroute(FILES.__contains__)


def load(page, number, edits, *, until=None):
    """Open a published chapter with its solutions as code, as if in a new sitting."""
    notebook = project.read(
        project.SITE / lite.FOLDER / "files" / project.chapters()[number - 1].name
    )
    for each in notebook.cells:
        for old, new in edits.items():
            each.source = each.source.replace(old, new)
    notebook = solutions.as_code(notebook)
    if until:
        del notebook.cells[[each.id for each in notebook.cells].index(until) + 1 :]
    forget = "%reset -f\nimport shutil\nfrom fairnb.datasets import _download as d\n"
    forget += "d._uploads.clear()\nshutil.rmtree(d.cache_folder(), ignore_errors=True)"
    notebook.cells.insert(0, new_code_cell(forget, id="forget"))
    page.evaluate(f"(notebook) => {NOTEBOOK}.model.fromJSON(notebook)", notebook)


def outputs(page):
    """Run every cell, and give them by id. A second run is in the same sitting."""
    cells = {each["id"]: each for each in run_all(page)["cells"]}
    if cells.pop("forget", None):
        page.evaluate(f"{NOTEBOOK}.model.sharedModel.deleteCell(0)")
    return cells


def upload(page, name, file, number=1):
    button = cell(page, name).locator(".widget-upload").nth(number - 1)
    with page.expect_file_chooser() as chooser:
        button.click(timeout=PATIENCE)
    chooser.value.set_files(file)
    expect(button).to_contain_text("(1)", timeout=PATIENCE)


def test_uploads_become_a_report_and_a_list_and_no_request_carries_them(python, site, tmp_path):
    files, workbook = project.ROOT / "tests" / "files", tmp_path / "private.xlsx"
    pd.read_csv(files / "small-reference.csv").to_excel(workbook, index=False)
    load(python, 14, {})
    outputs(python)
    python.requests.clear()
    python.on("websocket", lambda socket: python.requests.append(socket))

    upload(python, "upload", workbook, 2)
    mine = "DECISIONS, OUTCOME, ATTRIBUTES, JOB = upload_2, 'hired', ['sex'], None"
    type_at_end(python, "outcome-settings", mine)
    upload(python, "upload", files / "tie-rule.csv", 3)
    mine = [
        "CANDIDATES, LIST_ID, ALL_SEATS, RESERVED = upload_3, 'id', 3, dict(R=1)",
        "RANK_BY = dict(marks='highest', application_no='lowest')",
        "GUARANTEE, GUARANTEED = None, None",
    ]
    type_at_end(python, "list-settings", "; ".join(mine))
    shown = [output for each in outputs(python).values() for output in each.get("outputs", [])]
    assert not [output for output in shown if output.get("name") == "stderr"]

    with python.expect_download() as download:
        cell(python, "outcome-report").get_by_role("link", name=".html").click()
    report = download.value.path().read_text("utf-8")
    assert workbook.name in report and "ratio 0.375" in report
    with python.expect_download() as download:
        cell(python, "list-files").get_by_role("link", name=".xlsx").click()
    names = pd.read_excel(download.value.path(), "Selected", engine="openpyxl").iloc[:, 0]
    assert names.tolist() == ["c1", "c2", "c5"]
    # From the upload on, the page asks only for the site's own files, and sends nothing.
    for request in python.requests:
        name = request.url.removeprefix(f"{site}/").split("?_=")[0]
        assert request.method == "GET" and (project.SITE / name).is_file(), request.url


def assert_as_native(page, number, cells, unlike=()):
    stored = project.read(project.chapters()[number - 1])
    assert_as_stored({"cells": cells.values()}, stored, unlike=unlike)
    for slider in [each.id for each in stored.cells if "\nexplore(" in each.source]:
        expect(cell(page, slider).locator(".widget-output img")).to_be_visible(timeout=PATIENCE)


@pytest.mark.parametrize("number", WITH_NO_ROWS)
def test_a_chapter_prints_what_it_does_natively(python, number):
    load(python, number, {})
    assert_as_native(python, number, outputs(python))


@pytest.mark.parametrize("number", WITH_ROWS)
def test_from_the_switch_to_the_stored_numbers(reader, number):
    sources, switches, by_hand = WITH_ROWS[number]
    load(reader, number, SWITCH)
    cells = outputs(reader)
    wanted = [file for name in sources for file in datasets.SOURCES[name].files]
    assert reader.fetched == [file.name for file in wanted]

    said = " ".join(word for name in switches for word in text(cells[name]))
    assert "They all agree with the stored ones" in said and "differ" not in said
    assert all(file.url in said for file in wanted) and "100%" in said
    if by_hand:
        assert by_hand in text(cells["from-the-file"])
    assert_as_native(reader, number, cells, unlike=[*switches, "from-the-file"])


def test_a_k_that_is_not_stored_with_no_second_download(reader, originals):
    load(reader, 7, SWITCH | {"k = 0.05": "k = 0.137"}, until="citation-audit")
    outputs(reader)
    table = text(outputs(reader)["citation-audit"])
    assert reader.fetched == ["sysconf-persons.csv"]

    rows = datasets.original("sysconf")
    best, worst = (rows["citations"].rank(method=m, ascending=False) for m in ("min", "max"))
    chance = ((0.137 * len(rows) - best + 1) / (worst - best + 1)).clip(0, 1)
    biases = chance.groupby([rows["gender"], rows["country"]], observed=True).mean() / 0.137 - 1
    assert {signed(bias, ".1%") for bias in biases} <= set(table)


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (lambda path: None, "the connection failed, or was blocked"),
        (lambda path: {"status": 403}, "the server answered 403"),
        (lambda path: {"body": path.read_bytes()[:9000]}, "was cut short"),
        (lambda path: {"body": path.read_bytes().replace(b",F,", b",M,")}, "is not the one"),
    ],
    ids=["blocked", "refused", "cut off", "altered"],
)
def test_a_failed_download_names_its_cause_and_takes_an_upload(reader, originals, answer, cause):
    (file,) = datasets.SOURCES["sysconf"].files
    reader.answer = answer
    load(reader, 7, SWITCH, until="cell-6")
    reader.get_by_role("button", name="Run all cells").click()
    expect(reader.locator("#reader")).to_contain_text("A cell failed", timeout=PATIENCE)
    message = reader.locator("p", has=reader.locator(f"a[href='{file.url}']"))
    expect(message).to_be_in_viewport()
    expect(message).to_contain_text(cause)
    reader.evaluate(f"{NOTEBOOK}.model.sharedModel.deleteCell(0)")

    upload(reader, "citation-case", originals / file.name)
    said = " ".join(text(outputs(reader)["citation-case"]))
    assert "which is a file that the book used" in said and "They all agree" in said
    assert reader.fetched == [file.name]


def test_the_papers_own_files_by_upload(reader, tmp_path):
    rng = np.random.default_rng(0)
    man, us = rng.random((2, 900)) < 0.5
    authors = {
        "authfull": np.where(man, "Made-up, John", "Made-up, Susan"),
        "cntry": np.where(us, "usa", "nld"),
        "nc9617 (ns)": rng.integers(10**4, size=900),
    }
    pd.DataFrame(authors).to_excel(tmp_path / "career.xlsx", sheet_name="Career")
    pupils = {"school": np.arange(900) // 20, "reading": rng.normal(500, 90, 900), "weight": 1}
    pupils |= {"large_city": np.arange(900) // 600, "escs": rng.normal(size=900)}
    pd.DataFrame(pupils).to_csv(tmp_path / "pupils.csv", index=False)

    reader.answer = lambda path: None
    for number, edit, switch, shows, file in [
        (
            7,
            {'"sysconf", None': '"ioannidis", None'},
            "citation-case",
            "citation-findings",
            "career.xlsx",
        ),
        (
            5,
            {'CASE = "pisa_russia"': 'CASE = "trec"'},
            "cell-2",
            "education-subgroups",
            "pupils.csv",
        ),
    ]:
        load(reader, number, SWITCH | edit, until=shows)
        outputs(reader)
        upload(reader, switch, tmp_path / file)
        cells = outputs(reader)
        assert "900" in text(cells[shows])
        assert "Made-up" not in json.dumps([each.get("outputs") for each in cells.values()])
    assert reader.fetched == ["Table-S1-career-2017.xlsx"]


def test_no_publishers_file_is_on_the_site_or_in_the_kit(originals, site_folder, kit):
    sizes = {path.stat().st_size: path for path in originals.iterdir()}
    for path in [*site_folder.rglob("*.*"), *kit.rglob("*.*")]:
        twin = sizes.get(path.stat().st_size)
        assert twin is None or path.read_bytes() != twin.read_bytes(), path
