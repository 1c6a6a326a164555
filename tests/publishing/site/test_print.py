"""Pages as a browser prints them. ``test_site.py`` also checks that every page fits the paper."""

import re

import pytest
from playwright.sync_api import expect

INKS = """() => [...new Set([...document.querySelectorAll("article *")]
  .filter((part) => part.checkVisibility())
  .map((part) => getComputedStyle(part).color))]"""
# Run while the browser is printing, after the site's own listener.
WATCH = """() => addEventListener("beforeprint", () => {
  window.closedOnPaper = document.querySelectorAll("article details:not([open])").length;
})"""


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_a_chapter_prints_in_black_with_its_folds_open(site, visit, scheme):
    page = visit(f"{site}/notebooks/01_selection.html", scheme=scheme)
    page.evaluate(WATCH)
    page.pdf(page_ranges="1")
    assert page.evaluate("closedOnPaper") == 0
    expect(page.locator("article details[open]")).to_have_count(0)

    page.emulate_media(media="print")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert page.evaluate(INKS) == ["rgb(0, 0, 0)"]
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgba(0, 0, 0, 0)"
    code = page.locator(".tag_hide-input .cell_input").first
    assert code.evaluate("(code) => code.checkVisibility({ opacityProperty: true })")
    labels = page.locator("article summary:visible").all_inner_texts()
    assert {label.strip() for label in labels} == {"", "Discussion"}


@pytest.mark.parametrize(("paper", "scheme"), [("A4", "dark"), ("Letter", "light")])
def test_the_committees_page_is_one_sheet_and_its_old_link_leads_there(site, visit, paper, scheme):
    page = visit(f"{site}/notebooks/13_remedies.html#a-page-for-the-committee", scheme=scheme)
    page.wait_for_url("**/book/committee.html")
    page.emulate_media(media="print")
    expect(page.get_by_text("Check the law first")).to_be_visible()
    assert page.evaluate(INKS) == ["rgb(0, 0, 0)"]
    margins = dict.fromkeys(["top", "right", "bottom", "left"], "12mm")
    assert len(re.findall(rb"/Type /Page\b", page.pdf(format=paper, margin=margins))) == 1
