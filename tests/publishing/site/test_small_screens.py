"""The site on a phone, and from a file on disk."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.publishing.site.test_site import CUT_CODE, check_accessible_and_fits, every_page, unfold

CUT_MATHS = """() => [...document.querySelectorAll("article .math")]
  .filter((m) => m.matches("div, .too-wide") && m.scrollWidth > m.clientWidth + 1)
  .map((maths) => maths.querySelector("math").textContent)"""
UNMARKED_TABLES = """() => [...document.querySelectorAll("article table")].filter((table) => {
  const box = table.closest(".output, .pst-scrollable-table-container");
  const wide = box && box.scrollWidth > box.clientWidth + 1;
  return wide && !(box.matches(".scrolls") && table.querySelector("tbody .pinned"));
}).length"""
SHOWN_FIGURES = """() => [...document.querySelectorAll(".cell_output img")]
  .filter((image) => image.clientWidth).map((image) => [image.currentSrc, image.clientWidth])"""
KEY_TABLES = {
    "02_model": ["cutoffs", "exact-bias"],
    "04_fairness": ["fairness-by-quota"],
    "06_wages": ["wages-at-20"],
    "07_citations": ["citation-audit"],
    "11_pdei": ["table-4-race", "counted-twice"],
    "12_bounded_pdei": ["flat-bonus"],
    "13_remedies": ["in-the-model", "real-data", "tiny-cells"],
    "17_without_labels": ["proxy-cost", "chosen-weight"],
}


def smallest_labels(page):
    """The size in CSS pixels of the smallest label in each figure, as it is shown."""
    for address, shown_width in page.evaluate(SHOWN_FIGURES):
        drawing = page.request.get(address).text()
        width = float(re.search(r'viewBox="0 0 ([\d.]+)', drawing)[1])
        # Matplotlib draws letters at 100 points, and scales each label.
        scales = re.findall(r"scale\((0\.\d+) -\1\)", drawing)
        yield 100 * min(map(float, scales)) * shown_width / width


@every_page
def test_page_on_a_phone_in_the_dark(site, visit, name):
    page = visit(f"{site}/{name}.html", screen="phone", scheme="dark")
    unfold(page)
    assert page.evaluate(CUT_MATHS) == []
    assert page.evaluate(CUT_CODE) == []
    assert page.locator("article h1").bounding_box()["x"] > 8
    assert page.evaluate(UNMARKED_TABLES) == 0
    sizes = list(smallest_labels(page))
    assert min(sizes, default=10) >= 10 and (sizes or not name.startswith("notebooks/"))
    names = page.locator("article summary").evaluate_all("(all) => all.map((s) => s.ariaLabel)")
    assert len(set(names)) == len(names)
    if name in ("book/committee", "book/scorecard"):
        assert page.locator(".scrolls").count() == 0
    for cell in KEY_TABLES.get(name.removeprefix("notebooks/"), []):
        table = page.locator(f"[id='cell-id={cell}'] + .cell .text_html")
        assert table.evaluate("(box) => box.scrollWidth - box.clientWidth") <= 1, cell
    check_accessible_and_fits(page, "dark")


def test_a_wide_table_keeps_its_row_names_in_view(site, visit):
    page = visit(f"{site}/notebooks/08_recidivism.html", screen="phone")
    unfold(page)
    box = page.locator(".scrolls").first
    name, before = box.locator("tbody th").first, box.bounding_box()["x"]
    assert box.evaluate("(box) => { box.scrollLeft = 999; return box.scrollLeft; }") > 20
    assert name.bounding_box()["x"] == pytest.approx(before, abs=2)


def test_a_wide_table_keeps_its_caption_in_view(site, visit):
    page = visit(f"{site}/notebooks/14_your_data.html", screen="phone")
    boxes = page.locator(".scrolls:has(p)")
    expect(boxes.first).to_be_visible()
    for box in boxes.all():
        assert box.evaluate("(box) => { box.scrollLeft = 999; return box.scrollLeft; }") > 0
        words, room = box.locator("p").first.bounding_box(), box.bounding_box()
        assert words["x"] == pytest.approx(room["x"], abs=2) and words["width"] <= room["width"] + 1


def test_a_figure_enlarges_and_back_only_closes_it(read):
    page = read("notebooks/03_derivation.html")
    unfold(page)
    figure = page.locator(".cell_output img").first
    figure.click()
    enlarged = page.locator("dialog.enlarged img")
    assert enlarged.bounding_box()["width"] > 1.3 * figure.bounding_box()["width"]
    page.get_by_role("button", name="Close").click()
    expect(enlarged).to_be_hidden()
    page.wait_for_function("history.state === null")
    figure.click()
    page.go_back()
    expect(enlarged).to_be_hidden()
    expect(figure).to_be_in_viewport()


def test_a_figure_turns_dark_unless_it_is_printed_or_its_words_name_a_shade(site, visit):
    page = visit(f"{site}/notebooks/03_derivation.html", scheme="dark")
    inverted = "(all) => all.map((image) => getComputedStyle(image).filter.includes('invert'))"
    figures = page.locator(".cell_output img")
    plain = ["black" not in figure.get_attribute("alt") for figure in figures.all()]
    assert figures.evaluate_all(inverted) == plain and any(plain)
    page.emulate_media(media="print")
    assert not any(figures.evaluate_all(inverted))


def test_a_citation_lands_on_its_entry(read):
    page = read("notebooks/13_remedies.html")
    page.get_by_role("link", name="Zehlike and colleagues, 2017").click()
    entry = page.locator(".reference-entry:target")
    expect(entry).to_contain_text("FA*IR")
    expect(entry).to_be_in_viewport()


def test_after_back_a_slider_agrees_with_its_picture(read):
    page = read("notebooks/09_disparate_impact.html")
    figure = page.locator(".fairnb-explore")
    figure.get_by_role("slider").press("End")
    page.goto(page.url.replace("09_disparate_impact", "10_dea"))
    page.go_back()
    page.wait_for_load_state("networkidle")
    frame = figure.get_attribute("data-frames").split()[int(figure.locator("input").input_value())]
    wide, narrow = frame.split("|")
    expect(figure.locator("img")).to_have_attribute("src", wide)
    expect(figure.locator("source")).to_have_attribute("srcset", narrow)


def test_the_contents_drawer_closes_when_it_is_used(site, visit):
    page = visit(f"{site}/notebooks/02_model.html", screen="phone")
    page.locator(".secondary-toggle:visible").click()
    drawer = page.locator("#pst-secondary-sidebar-modal")
    drawer.get_by_role("link", name="Solve it exactly").click()
    expect(drawer).to_be_hidden()
    expect(page.get_by_role("heading", name="Solve it exactly")).to_be_in_viewport()


def test_header_buttons_show_focus_and_the_search_icon_clears_the_query(read):
    page = read("notebooks/02_model.html")
    page.keyboard.press("Tab")
    for button in page.locator(".bd-header-article button:visible").all():
        button.focus()
        assert button.evaluate("(b) => getComputedStyle(b).outlineStyle") == "solid"
    form = read("search.html?q=quota").locator(".bd-search-container form")
    icon, field = form.locator("i").bounding_box(), form.locator("input").bounding_box()
    indent = form.locator("input").evaluate("(i) => parseFloat(getComputedStyle(i).paddingLeft)")
    assert icon["x"] + icon["width"] <= field["x"] + indent


def test_from_disk_a_notebook_downloads_and_a_search_has_snippets(site_folder, visit):
    page = visit((site_folder / "notebooks" / "02_model.html").as_uri())
    page.get_by_role("button", name="Download this page").hover()
    with page.expect_download() as download:
        page.locator(".btn-download-source-button").dispatch_event("click")
    assert download.value.suggested_filename == "02_model.ipynb"
    assert json.loads(download.value.path().read_text("utf-8"))["nbformat"] == 4

    page = visit((site_folder / "search.html").as_uri() + "?q=swamps")
    expect(page.locator("ul.search p.context")).to_contain_text("it swamps their bonus")
