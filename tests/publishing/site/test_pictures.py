"""The three live pictures: their arithmetic against fairnb's, and their controls."""

import re
from itertools import product

import numpy as np
import pandas as pd
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

import fairnb

WELCOME, MODEL = "book/welcome.html", "notebooks/02_model.html"
STILL = {"reduced_motion": "reduce"}
CUTS = "(root) => [...root.querySelectorAll('.cut')].map((cut) => Math.round(cut.getBBox().x))"


@pytest.fixture
def compute(site, visit):
    page = visit(f"{site}/{WELCOME}")
    script = "async ([name, calls]) => { const module = await import('arithmetic'); "
    script += "return calls.map((each) => module[name](...each)); }"
    return lambda name, calls: page.evaluate(script, [name, calls])


def test_the_machine_agrees_with_the_model(compute):
    quotas = [[], ["color"], ["shape"], ["color", "shape"]]
    grid = list(product([0.05, 0.5, 0.95], [-1.5, 0, 0.7], [0, 1.5, 3], [0.02, 0.2, 0.98], quotas))
    calls = [[{"f": f, "dColor": c, "dShape": s, "k": k}, quota] for f, c, s, k, quota in grid]
    for (*world, k, quota), rows in zip(grid, compute("contest", calls), strict=True):
        model, found = fairnb.Model(*world), pd.DataFrame(rows)
        assert np.allclose(found["chance"], k * (1 + model.bias(k, quota)), atol=1e-9)
        assert np.allclose(found["cut"], model.cutoffs(k, quota), atol=1e-7)


def test_the_hospitals_agree_with_dea(compute):
    rng = np.random.default_rng(0)
    tables = [*rng.uniform(0.2, 10, (30, 12, 2)), *rng.integers(1, 5, (30, 12, 2))]
    found = compute("efficiencies", [[table.tolist()] for table in tables])
    assert np.allclose(found, [fairnb.dea(np.ones(12), table).efficiency for table in tables])


def test_every_occupation_agrees_with_pdei(compute):
    impact = fairnb.datasets.results("occupations").impact.query("not has_zero")
    calls, expected = [], []
    for di in impact.loc[:, "White":"Men"].to_numpy().tolist():
        people = np.array(list(product([8, 5], di[:4], di[4:])))
        expected += fairnb.pdei(people[:, 0], people[:, 1:]).tolist()
        calls += [
            [rating, [[race, di[:4]], [sex, di[4:]]]] for rating, race, sex in people.tolist()
        ]
    assert len(calls) == 347 * 16 and np.allclose(compute("pdei", calls), expected)


def test_the_tour_leads_to_the_paradox_and_then_to_the_controls(read):
    page = read(WELCOME, **STILL)
    machine = page.locator(".machine")
    expect(machine.locator("svg")).to_contain_text("chance 20.0%")
    expect(machine.get_by_role("slider")).to_have_count(0)
    machine.get_by_role("button", name="Add the selectors' bias").click()
    assert len(set(machine.evaluate(CUTS))) == 1
    machine.get_by_role("button", name="Set a quota on colour").press("Enter")
    orange, also_orange, green, also_green = machine.evaluate(CUTS)
    assert orange == also_orange > green == also_green
    page.keyboard.press("Enter")
    expect(machine).to_contain_text("falls from 2.2% to 1.4%")
    # One orange star in a hundred loses a place, and three green stars gain one.
    assert machine.locator(".loses").nth(1).get_attribute("d").count("M") == 1
    assert machine.locator(".gains").nth(3).get_attribute("d").count("M") == 3
    page.keyboard.press("Enter")
    expect(machine.get_by_role("slider")).to_have_count(4)
    expect(machine).to_contain_text("green stars gain 73")
    machine.get_by_role("slider", name="Penalty for stars").fill("3")
    machine.get_by_role("slider", name="Share picked").fill("0.02")
    expect(machine.locator(".chance").nth(1)).to_have_text("0.0% → 0.0%")
    machine.get_by_role("button", name="Take the tour again").click()
    expect(machine.get_by_role("button", name="Add the selectors' bias")).to_be_focused()
    expect(machine.locator("svg")).to_contain_text("chance 20.0%")
    assert page.faults == []


def test_the_machine_shows_a_proxy_as_the_model_does(read):
    machine = read("notebooks/17_without_labels.html", **STILL).locator(".machine")
    expect(machine).to_contain_text("get 14.2% of the places")
    expect(machine.get_by_role("switch")).to_have_count(0)
    machine.get_by_role("slider").fill("1.96")
    expect(machine).to_contain_text("get 50.0% of the places")
    before, after = (0.2 * (1 + fairnb.Model(d_color=d).bias(0.2)) for d in (-0.5, -0.5 - 1.96))
    for old, new in zip(before, after, strict=True):
        expect(machine.locator("svg")).to_contain_text(f"{old:.1%} → {new:.1%}")


def test_the_controls_redraw_at_once_and_return_to_the_example(read):
    machine = read(MODEL, **STILL).locator("#live-model-slider")
    drag = """(root) => {
        const dial = root.querySelector('[name=dShape]');
        dial.value = 0.5;
        dial.dispatchEvent(new Event('input', { bubbles: true }));
        return root.querySelector('svg').textContent;
    }"""
    model = fairnb.Model(d_shape=0.5)
    before, after = (0.2 * (1 + model.bias(0.2, q)["green", "star"]) for q in (None, "color"))
    assert f"{before:.1%} → {after:.1%}" in machine.evaluate(drag)
    expect(machine).to_contain_text("green stars were already behind")
    machine.get_by_role("slider", name="Share picked").press("ArrowRight")
    machine.get_by_role("switch", name="Quota on shape").check()
    assert machine.locator("svg").text_content().count("→ 21.0%") == 4
    machine.get_by_role("button", name="Back to the paper's example").click()
    expect(machine.locator("svg")).to_contain_text("2.2% → 1.4%")


def test_the_line_glides_unless_the_reader_asks_for_less_motion(site, visit):
    split = f"(root) => {{ root.querySelector('[name=color]').click(); return ({CUTS})(root); }}"
    for motion, lines_at_first in {"reduce": 2, "no-preference": 1}.items():
        machine = visit(f"{site}/{MODEL}", reduced_motion=motion).locator("#live-quota-machine")
        cuts = machine.evaluate(split)
        assert 1 + (max(cuts) - min(cuts) > 5) == lines_at_first


def test_a_hospital_moves_by_finger_and_by_key(site, visit):
    page = visit(f"{site}/notebooks/10_dea.html", screen="phone")
    picture = page.locator(".hospitals")
    hospital, scores = picture.locator("[data-name=J]"), picture.locator(".scores")
    hospital.evaluate("(unit) => unit.scrollIntoView({ block: 'center', behavior: 'instant' })")
    box, top = hospital.bounding_box(), page.evaluate("scrollY")
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    finger = page.context.new_cdp_session(page)
    for kind, step in [("touchStart", 0), ("touchMove", 40), ("touchMove", 130)]:
        points = [{"x": x + step, "y": y - step}]
        finger.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    finger.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    expect(scores).to_contain_text("J 1.00▲")
    expect(scores).to_contain_text("▼")
    assert page.evaluate("scrollY") == top

    picture.get_by_role("button", name="Put them back").click()
    for key in ["ArrowRight", "ArrowUp"]:
        hospital.press(key)
    expect(scores.locator(".moved")).to_have_count(1)


def test_each_letter_drags_its_own_hospital(site, visit):
    picture = visit(f"{site}/notebooks/10_dea.html").locator(".hospitals")
    for letter in picture.locator(".unit text").all():
        letter.click(force=True)
        expect(picture.locator(".chosen text")).to_have_text(letter.text_content())


def test_a_half_is_rounded_as_in_the_chapters(compute):
    eighths = [[n / 8] for n in range(17)]
    assert compute("twoPlaces", eighths) == [f"{x:.2f}" for (x,) in eighths]


def test_an_everyday_name_finds_its_occupation_key_by_key(site, visit):
    picture = visit(f"{site}/notebooks/11_pdei.html").locator(".occupations")
    search, sentence = picture.get_by_label("Type an occupation"), picture.locator(".sentence")
    for typed, found in {
        "doctor": "Other physicians",
        "attorneys": "Lawyers",
        "professor": "Postsecondary teachers",
        "car mechanic": "Automotive service technicians",
        "constructor": "No occupation",
        "CEO": "Chief executives",
    }.items():
        search.clear()
        search.press_sequentially(typed)
        expect(sentence).to_contain_text(found)
        assert (picture.locator("td").count() == 0) == (found == "No occupation")
    picture.get_by_label("Rating").select_option("5")
    expect(picture.locator("td").last).to_have_text("0.62")
    search.fill("managers")
    picture.get_by_role("button", name=re.compile(r"Show \d+ more")).click()
    assert picture.locator(".offers button", has_text="anagers").count() > 10


def test_any_occupation_can_be_typed(read):
    picture = read("notebooks/11_pdei.html").locator(".occupations")
    search = picture.get_by_label("Type an occupation")
    search.fill("EXECUTIVES chief")
    expect(picture.locator("table")).to_contain_text("DI 2.17")
    expect(picture.locator("tbody tr").last).to_contain_text("0.17")
    search.fill("engineers")
    picture.get_by_role("button", name="Civil engineers").click()
    expect(picture).to_contain_text("Civil engineers: pDEI")
    search.fill(fairnb.datasets.results("occupations").impact.query("has_zero").index[0])
    expect(picture).to_contain_text("a group has a DI of 0")
    search.fill("<b>wizard")
    expect(picture).to_contain_text("No occupation here has those words")


@pytest.mark.parametrize("name", [WELCOME, "notebooks/10_dea.html", "notebooks/11_pdei.html"])
def test_a_picture_runs_from_disk_and_prints_as_a_figure(site_folder, visit, name):
    page = visit((site_folder / name).as_uri())
    picture, figure = page.locator(".live-picture"), page.locator(".live-picture + .cell img")
    expect(picture).to_be_visible()
    expect(figure).to_be_hidden()
    page.emulate_media(media="print")
    expect(picture).to_be_hidden()
    expect(figure).to_be_visible()


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_each_step_of_the_tour_is_accessible(read, scheme):
    page = read(WELCOME, scheme=scheme, **STILL)
    for _ in range(4):
        page.locator(".machine button.main").click()
        assert Axe().run(page, context=".machine").response["violations"] == []


def test_the_machine_is_among_chapter_2s_slides(kit, visit):
    page = visit((kit / "slides" / "02_model.html").as_uri())
    expect(page.locator(".reveal.ready")).to_be_visible()
    slide = page.locator("section:has(#live-model-slider)")
    slide.evaluate("(slide) => Reveal.slide(Reveal.getIndices(slide).h)")
    slide.get_by_role("switch", name="Quota on colour").uncheck()
    expect(slide).to_contain_text("orange stars have the worst chance: 2.2%")
