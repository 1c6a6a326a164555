"""Search, the glossary, and the cards that terms and citations open."""

import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from publishing import project
from tests.publishing.site.test_site import CHAPTERS, parsed

OPEN_FOLDS = "article details[open], .predicted:not([hidden])"


@pytest.fixture
def search(site, visit):
    def search(words, **options):
        page = visit(f"{site}/search.html?q={words}", **options)
        expect(page.locator(".search-summary")).not_to_be_empty(timeout=20_000)
        return page

    return search


def follow(page, chapter):
    page.locator(f"ul.search a[href*='{chapter}']").first.click()
    expect(page.locator("article mark").first).to_be_in_viewport()


def test_the_glossary_comes_first_and_each_result_shows_the_word_in_its_sentence(search):
    page = search("parity", scheme="dark")
    results = page.locator("ul.search li")
    expect(results.first).to_contain_text("Parity: A group has the same share of the places")
    assert results.count() == results.filter(has=page.locator(".context mark")).count() > 10
    assert results.filter(has_text="Parity: A group").count() == 1
    assert max(map(len, page.locator(".context").all_text_contents())) < 400
    assert Axe().run(page, context="#search-results").response["violations"] == []
    follow(page, "glossary")
    expect(page.locator("dt mark")).to_have_text("Parity")


def test_prose_comes_before_code_unless_a_function_is_named(search):
    kinds = search("linprog").locator(".context").evaluate_all("(all) => all.map((c) => c.tagName)")
    assert kinds == sorted(kinds) and set(kinds) == {"P", "PRE"}
    expect(search("audit_outcomes").locator("ul.search a").first).to_contain_text("fairnb.outcomes")
    expect(search("xylophone").locator(".search-summary")).to_contain_text("Nothing was found")


def test_a_number_can_be_searched_for(search):
    expect(search("144").locator("ul.search")).to_contain_text("Local Law 144")


def test_a_search_opens_its_own_fold_and_nothing_else_here_or_later(search, site):
    page = search("swamps", screen="phone")
    follow(page, "02_model")
    expect(page.locator(OPEN_FOLDS)).to_have_count(1)
    expect(page.locator(OPEN_FOLDS)).to_contain_text("it swamps their bonus")
    page.reload()
    expect(page.locator(f"{OPEN_FOLDS}, mark")).to_have_count(0)

    page = search("quota")
    follow(page, "04_fairness")
    page.goto(f"{site}/{CHAPTERS[0]}.html")
    expect(page.locator(".predicted[hidden]").first).to_be_attached()
    expect(page.locator(f"{OPEN_FOLDS}, mark, .highlighted")).to_have_count(0)
    assert page.faults == []


def test_a_hit_in_folded_code_opens_that_fold(site, visit):
    page = visit(f"{site}/notebooks/02_model.html?highlight=use_style")
    expect(page.locator("details[open] mark")).to_be_in_viewport()
    expect(page.locator(OPEN_FOLDS)).to_have_count(1)


def test_each_term_has_an_anchor_and_the_old_anchors_remain(site_folder):
    page = parsed(site_folder / "book/glossary.html")
    terms = re.findall(r"^(.+)\n: ", (project.ROOT / "book/glossary.md").read_text("utf-8"), re.M)
    assert len(page.select("dt[id^=term-]")) == len(terms) > 50
    assert page.find(id="glossary") and page.find(id="notation") and "{.gloss" not in page.text
    assert set(project.settings()["sphinx"]["config"]["everyday_terms"]) <= set(terms)
    # A card can show a letter with a subscript, and no other maths.
    assert all(re.fullmatch(r"\\\(\w(_\w)?\\\)", each.text) for each in page.select("dd .math"))


@pytest.mark.parametrize("name", CHAPTERS)
def test_a_term_is_linked_once_in_prose_and_never_in_another_sense(site_folder, name):
    page = parsed(site_folder / f"{name}.html")
    links = page.select("a.term")
    assert 0 < len(links) == len({link["href"] for link in links})
    assert page.select(":is(h1, h2, h3, a, code, .cell) a.term") == []
    other_senses = r"a \[lot\]|\[points\] out|\[bias\] audit|full \[precision|(some|to a) \[power"
    other_senses += r"|\[pool\] (four|several)|(predictive|demographic) \[parity|bounded \[pDEI"
    for link in links:
        before, after = link.previous_sibling or "", link.next_sibling or ""
        assert not re.search(other_senses, f"{before}[{link.text}]{after}")


def test_a_hover_or_the_keyboard_shows_a_definition(site, visit):
    page = visit(f"{site}/notebooks/04_fairness.html")
    term, card = page.locator("a.term[href$='Fairness-of-selection']"), page.locator(".look-up")
    term.hover()
    expect(card).to_contain_text("Fairness of selection. Fk: the mean true quality")
    assert Axe().run(page, context=".look-up").response["violations"] == []
    page.mouse.move(0, 0)
    expect(card).to_be_hidden()
    term.focus()
    expect(card).to_be_visible()
    page.keyboard.press("Escape")
    expect(card).to_be_hidden()
    term.click()
    expect(page.locator("dt:target")).to_be_in_viewport()


@pytest.mark.parametrize("from_disk", [False, True])
def test_a_tap_shows_a_citation_and_stays_on_the_page(site, site_folder, visit, from_disk):
    address = f"{site_folder.as_uri() if from_disk else site}/notebooks/04_fairness.html"
    page = visit(address, screen="phone")
    page.locator("a.cited[href$='smirnov-2020']").first.tap()
    card = page.locator(".look-up")
    expect(card).to_contain_text("I. Smirnov")
    expect(card).to_be_in_viewport(ratio=1)
    assert page.url == address
    card.get_by_role("link", name="In the references").tap()
    expect(page.locator(".reference-entry:target")).to_contain_text("I. Smirnov")
