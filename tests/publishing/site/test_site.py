"""The built site, as a reader meets it."""

import doctest
from functools import cache
from pathlib import Path
from pkgutil import resolve_name
from urllib.parse import unquote, urlsplit

import numpy as np
import pandas as pd
import pytest
from axe_playwright_python.sync_playwright import Axe
from bs4 import BeautifulSoup
from playwright.sync_api import expect
from sphinx_external_toc.parsing import parse_toc_yaml

import fairnb
from fairnb import coursework
from publishing import project

PAGES = [str(Path(name).with_suffix("")) for name in parse_toc_yaml(project.ROOT / "_toc.yml")]
CHAPTERS = [f"notebooks/{path.stem}" for path in project.chapters()]
FRAMES = ".cell:not(.live-picture + *) .fairnb-explore"
MAX_PAGE_BYTES = 3_000_000
# Code has thousands of coloured words, and axe need only see each colour on each background once.
ONE_OF_EACH_TOKEN = """() => {
  const seen = new Set();
  for (const token of document.querySelectorAll("article pre span")) {
    const block = token.closest("pre").parentElement.parentElement;
    const look = [token, block, block.parentElement].map((part) => part.className).join();
    if (seen.has(look)) token.replaceWith(token.textContent);
    seen.add(look);
  }
  document.normalize();
}"""
# An example's printed columns may scroll, and code may not.
CUT_CODE = """() => [...document.querySelectorAll("article pre:not(.output *, :has(.go))")]
  .filter((code) => code.scrollWidth > code.clientWidth + 1).map((code) => code.textContent)"""
OFF_THE_PAPER = """() => [...document.querySelectorAll("article :is(table, pre, img, mjx-math)")]
  .filter((part) => part.getBoundingClientRect().left + part.scrollWidth > innerWidth + 1)
  .map((part) => part.textContent.slice(0, 80))"""
A4_WITHIN_MARGINS = {"width": 680, "height": 1000}

every_page = pytest.mark.parametrize("name", PAGES)


@cache
def parsed(path):
    return BeautifulSoup(path.read_text("utf-8"), "html.parser")


def unfold(page):
    page.evaluate("document.querySelectorAll('.predicted').forEach((d) => (d.hidden = false))")
    page.evaluate("document.querySelectorAll('article details').forEach((d) => (d.open = true))")
    page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done, 100)))")


def test_every_chapter_is_in_the_contents():
    assert CHAPTERS
    assert set(CHAPTERS) <= set(PAGES)


@every_page
def test_no_link_is_broken(site_folder, name):
    path = site_folder / f"{name}.html"
    broken = []
    for link in parsed(path).select("a[href]"):
        address = urlsplit(link["href"])
        if address.scheme:
            continue
        target = (path.parent / unquote(address.path)).resolve() if address.path else path
        if not target.is_file() or (
            address.fragment and not parsed(target).find(id=unquote(address.fragment))
        ):
            broken.append(link["href"])
    assert broken == []


@every_page
def test_page_at_a_desk(site, visit, name):
    """One visit for all the checks, since loading a page takes longer than most of them."""
    page = visit(f"{site}/{name}.html")
    check_loads_whole_and_light(page)
    if name in CHAPTERS:
        check_solutions_unfold(page)
        cells = project.read(project.ROOT / f"{name}.ipynb").cells
        captions = [cell.metadata.caption for cell in cells if "caption" in cell.metadata]
        shown = page.locator(".finding").all_text_contents()
        assert [text.replace("’", "'") for text in shown] == captions
    unfold(page)
    check_sliders(page, project.ROOT / f"{name}.ipynb")
    assert page.evaluate(CUT_CODE) == []
    check_accessible_and_fits(page, "light")
    page.emulate_media(media="print")
    page.set_viewport_size(A4_WITHIN_MARGINS)
    assert page.evaluate(OFF_THE_PAPER) == []


def check_loads_whole_and_light(page):
    page.wait_for_load_state("networkidle")
    assert page.faults == []
    assert [response.url for response in page.responses if not response.ok] == []
    assert page.evaluate("[...document.images].filter((i) => !i.naturalWidth).length") == 0
    assert page.locator(".cell_output img:is([alt=''], :not([src$='.svg']))").count() == 0
    sizes = {response.url: len(response.body()) for response in page.responses}
    assert sum(sizes.values()) < MAX_PAGE_BYTES

    assert page.locator("article .math:not(:has(mjx-container))").all_text_contents() == []
    # MathJax shows a command that it does not know in red.
    assert page.locator("mjx-merror, mjx-mtext[style*='red']").count() == 0


def check_accessible_and_fits(page, scheme):
    expect(page.locator("html")).to_have_attribute("data-theme", scheme)
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert (
        page.evaluate("(a => a.scrollWidth - a.clientWidth)(document.querySelector('article'))") < 2
    )
    page.evaluate(ONE_OF_EACH_TOKEN)
    serious = [
        (fault["id"], [node["html"][:150] for node in fault["nodes"][:3]])
        for fault in Axe().run(page, context="article.bd-article").response["violations"]
        if fault["impact"] in {"serious", "critical"}
    ]
    assert serious == []


def test_one_faint_cell_among_many_fails_the_check(site, visit):
    page = visit(f"{site}/{CHAPTERS[0]}.html")
    unfold(page)
    page.locator("article td").last.evaluate("(cell) => (cell.style.color = '#bbb')")
    with pytest.raises(AssertionError, match="color-contrast"):
        check_accessible_and_fits(page, "light")


def check_sliders(page, source):
    """Each slider in the notebook is on the page, unless a live picture has taken its place."""
    cells = project.read(source).cells if source.is_file() else []
    sliders = [cell for cell in cells if "\nexplore(" in cell.source]
    assert sliders or source not in project.chapters()
    frames = [cell for cell in sliders if "picture" not in cell.metadata]
    expect(page.locator(f"{FRAMES}:has(input)")).to_have_count(len(frames))
    for figure in page.locator(FRAMES).all():
        picture = figure.locator("img")
        # A frame's name is a hash of its bytes, so a new name is a new picture.
        first = picture.get_attribute("src")
        for slider in figure.get_by_role("slider").all():
            start, seen = slider.input_value(), set()
            slider.press("Home")
            for _ in range(int(slider.get_attribute("max")) + 1):
                picture.evaluate("(image) => image.decode()")
                seen.add(picture.get_attribute("src"))
                slider.press("ArrowRight")
            assert len(seen) > 1, slider.get_attribute("aria-label")

            last = picture.get_attribute("src")
            box = slider.bounding_box()
            slider.click(position={"x": 2, "y": box["height"] / 2})
            expect(slider).to_have_value("0")
            expect(picture).not_to_have_attribute("src", last)

            slider.fill(start)
            expect(picture).to_have_attribute("src", first)
        for group in figure.get_by_role("radiogroup").all():
            start = group.locator(":checked").input_value()
            for button in group.locator(f"input:not([value='{start}'])").all():
                button.check()
                expect(picture).not_to_have_attribute("src", first)
            group.locator(f"[value='{start}']").check()
            expect(picture).to_have_attribute("src", first)
    assert page.faults == []


def check_solutions_unfold(page):
    page.evaluate("document.querySelectorAll('.predicted').forEach((d) => (d.hidden = false))")
    solutions = page.locator(".tag_solution details, article section > details").all()
    assert solutions
    for solution in solutions:
        inside = solution.locator("> :not(summary)").first
        expect(inside).to_be_hidden()
        solution.locator("> summary").click()
        expect(inside).to_be_visible()


@pytest.mark.parametrize("name", CHAPTERS[::8])
def test_link_to_a_cell_lands_on_it(site, visit, name):
    cells = project.read(project.ROOT / f"{name}.ipynb").cells
    cell = next(c for c in cells if c.cell_type == "code" and "slide" in project.tags(c))
    page = visit(f"{site}/{name}.html#cell-id={cell.id}")
    expect(page.locator(f"[id='cell-id={cell.id}'] ~ .cell").first).to_be_in_viewport()


def test_search_finds_a_term(site, visit):
    page = visit(f"{site}/{PAGES[0]}.html")
    page.locator(".search-button__button:visible").first.click()
    page.locator("input[type=search]:visible").fill("quota")
    page.keyboard.press("Enter")
    expect(page.locator(f"ul.search a[href*='{CHAPTERS[0]}']").first).to_be_visible()
    assert page.faults == []


def test_menu_works_on_a_phone(site, visit):
    page = visit(f"{site}/{PAGES[0]}.html", screen="phone")
    link = page.locator(f".bd-docs-nav a[href$='{CHAPTERS[0]}.html']")
    expect(link).not_to_be_in_viewport()
    page.locator(".primary-toggle:visible").click()
    link.click()
    expect(page).to_have_url(f"{site}/{CHAPTERS[0]}.html")
    assert page.faults == []
    assert page.locator("#pst-back-to-top").count() == 0, "it would cover a picture's controls"


def test_icons_are_drawn(site, visit):
    page = visit(f"{site}/{PAGES[0]}.html", screen="phone")
    for button in [".primary-toggle", ".theme-switch-button"]:
        icon = page.locator(f"{button}:visible [class*='fa-']:visible")
        expect(icon).to_have_count(1)
        assert "Font Awesome" in icon.evaluate("(icon) => getComputedStyle(icon).fontFamily")


def test_api_reference_covers_every_public_name(site_folder):
    entries = parsed(site_folder / "book/api.html").select("dt[id]")
    listed = [resolve_name(entry["id"]) for entry in entries if entry.parent.parent.name != "dd"]
    public = [getattr(fairnb, name) for name in fairnb.__all__] + [coursework.hand_in]
    assert [each for each in public if callable(each) and each not in listed] == []


def test_api_examples_run_as_the_copy_button_gives_them(site, visit):
    page = visit(f"{site}/book/api.html")
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])

    def copied(block):
        block.hover()
        block.locator(".copybtn").click()
        return page.evaluate("navigator.clipboard.readText()")

    imports = copied(page.locator("article .highlight-python").first)
    examples = page.locator("article :is(.doctest, .highlight-pycon)").all()
    assert len(examples) >= 25
    for example in examples:
        assert (code := copied(example))
        exec(f"{imports}\n{code}", {})


def test_the_weighted_audit_prints_what_the_api_page_says():
    page, names = str(project.ROOT / "book/api.md"), {"np": np, "pd": pd, "fairnb": fairnb}
    text = Path(page).read_text("utf-8").replace("```", "\n")
    example = doctest.DocTestParser().get_doctest(text, names, "api", page, 0)
    result = doctest.DocTestRunner().run(example)
    assert result.attempted and not result.failed


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_a_functions_source_can_be_read(site, visit, scheme):
    page = visit(f"{site}/_modules/fairnb/selection.html#select", scheme=scheme)
    expect(page.locator(".viewcode-block:target")).to_have_css(
        "background-color", "rgba(0, 0, 0, 0)"
    )


def test_each_entry_of_the_api_reference_links_to_its_source(site_folder):
    for entry in parsed(site_folder / "book/api.html").select(".function > dt, .class > dt"):
        assert entry.select("a[href*='_modules/']"), entry["id"]
