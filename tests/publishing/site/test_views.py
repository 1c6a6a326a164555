"""A chapter with its code, and with only its argument."""

import re

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from publishing import project

ESSAYS = [path for path in project.chapters() if path.stem != "14_your_data"]
# A call, an attribute, an option or a name with an underscore. A column's heading is none of these.
CODE = re.compile(r"\w\(|[a-z]\.[a-z]|=|_|RECOMPUTE|brentq|linprog")


def test_the_welcome_pages_switch_is_remembered_and_a_chapters_undoes_it(site, visit):
    page = visit(f"{site}/book/welcome.html")
    page.get_by_role("button", name="Hide the code").click()
    page.goto(f"{site}/notebooks/01_selection.html")
    article = page.locator("article")
    expect(article.locator(".cell_input:visible, .run-chapter:visible")).to_have_count(0)
    expect(article.get_by_text("Show the code").filter(visible=True)).to_have_count(1)
    expect(article.locator(".cell_output table").first).to_be_visible()
    expect(article.get_by_label("Your answer to 1.1")).to_be_visible()
    expect(page.get_by_text("Exercise 1.4").filter(visible=True)).to_have_count(0)
    note = page.locator("#exercises").evaluate("(all) => getComputedStyle(all, '::after').content")
    assert "The other exercises need code" in note

    page.goto(f"{site}/notebooks/14_your_data.html")
    expect(page.locator(".cell_input:visible").first).to_be_visible()
    page.goto(f"{site}/notebooks/01_selection.html")
    page.get_by_role("button", name="Show the code").click()
    page.reload()
    expect(page.get_by_role("heading", name="Exercise 1.4")).to_be_visible()
    expect(page.locator(".cell_input:visible").first).to_be_visible()


@pytest.mark.parametrize("ending", ["?highlight=brentq", "#exercise-2-4-build"])
def test_a_search_or_a_link_that_leads_to_code_shows_it(site, visit, ending):
    page = visit(f"{site}/book/welcome.html")
    page.get_by_role("button", name="Hide the code").click()
    page.goto(f"{site}/notebooks/02_model.html{ending}")
    expect(page.locator("article :is(mark, :target)").first).to_be_in_viewport()


def test_each_of_the_committees_links_lands_on_evidence_with_no_code(site, visit):
    page = visit(f"{site}/book/committee.html")
    links = page.locator("article a[href*='#cell-id=']").evaluate_all("all => all.map(a => a.href)")
    assert len(links) > 15
    for link in links:
        page.goto(link)
        evidence = page.locator(":target + .cell, :target + script + .live-picture").locator(
            "img, table, svg"
        )
        expect(evidence.filter(visible=True).first, link).to_be_in_viewport()
        expect(page.locator(".cell_input:visible")).to_have_count(0)


@pytest.mark.parametrize("path", ESSAYS, ids=lambda path: path.stem)
def test_no_sentence_about_code_outlasts_its_code(site_folder, path):
    page = BeautifulSoup(
        (site_folder / "notebooks" / f"{path.stem}.html").read_bytes(), "html.parser"
    )
    left = page.select("article code:not(.about-code *, .tag_solution *, details *)")
    assert [each.text for each in left if CODE.search(each.text)] == []


@pytest.mark.parametrize("path", project.chapters(), ids=lambda path: path.stem)
def test_the_first_idea_comes_before_the_first_code(path):
    cells = project.read(path).cells
    first = next(i for i, cell in enumerate(cells) if cell.cell_type == "code")
    assert any(cell.source.startswith("## ") for cell in cells[:first])
