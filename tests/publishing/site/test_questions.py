"""Predictions, "Try it" notes and exercises on the site."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

from fairnb.exercises import check
from publishing import project
from publishing.site.extension.exercises import KEY

BERKELEY = "notebooks/01_selection.html"
ANSWER = "In only two, C and E"
REPLIES = """(form, answers) => answers.map((answer) => {
  form.answer.value = answer;
  form.requestSubmit();
  return form.querySelector("output").textContent;
})"""
every_chapter = pytest.mark.parametrize("path", project.chapters(), ids=lambda path: path.stem)


def hidden(page, words):
    """Text that is hidden until found has a box, so ask the browser whether it shows."""
    return page.get_by_text(words).evaluate("(text) => !text.checkVisibility()")


def test_an_answer_waits_for_a_choice_or_a_skip(read):
    for press, reply in {
        "Two": "Well predicted.",
        "Four": "Not so.",
        "Skip, and show me": "",
    }.items():
        page = read(BERKELEY)
        choices = page.locator(".choices").last
        assert hidden(page, ANSWER) and not hidden(page, "In how many of the six")
        choices.get_by_role("button", name=press).click()
        assert not hidden(page, ANSWER) and hidden(page, "G takes F")
        assert choices.locator("[role=status]").text_content().startswith(reply)


def test_a_link_and_printing_both_reach_the_answer(read):
    assert not hidden(read(f"{BERKELEY}#cell-id=cell-37"), ANSWER)

    page = read(BERKELEY)
    page.emulate_media(media="print")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert not hidden(page, ANSWER) and not hidden(page, "With three places the top")


def test_a_choice_is_final_and_outlasts_a_reload_and_no_gap_waits_for_it(read):
    page = read(BERKELEY)
    choices = page.locator(".choices").last
    assert page.locator(".predicted").last.bounding_box()["height"] == 0
    choices.get_by_role("button", name="Four").click()
    for _ in ["before a reload", "after it"]:
        choices.get_by_role("button", name="Two").click(force=True)
        expect(choices.locator("[aria-pressed=true]")).to_have_text("Four")
        expect(choices.get_by_role("status")).to_contain_text("Not so.")
        assert not hidden(page, ANSWER)
        page.reload()


def test_what_an_earlier_release_stored_is_still_read(site, visit):
    page = visit(f"{site}/{BERKELEY}")
    page.evaluate("sessionStorage.setItem(`seen ${location.pathname} cell-35`, 'yes')")
    page.evaluate("localStorage.setItem('solved 1.1', '-40%')")
    page.evaluate("localStorage.setItem('sphinx_highlight_terms', 'the quota')")
    page.reload()
    assert not hidden(page, ANSWER) and hidden(page, "G takes F")
    expect(page.locator("form.solved input")).to_have_value("-40%")


@every_chapter
def test_each_question_hides_its_answer_and_each_exercise_replies(site, visit, path, capsys):
    cells = project.read(path).cells
    page = visit(f"{site}/notebooks/{path.stem}.html")
    gated = [cell for cell in cells if "predict" in cell.metadata]
    assert not (gated and path.stem.startswith("14"))
    ids = [cell.id for cell in cells]
    for cell, answer in zip(gated, page.locator(".predicted[hidden]").all(), strict=True):
        inside = answer.evaluate("(a) => [...a.querySelectorAll('[id^=cell-id]')].map((x) => x.id)")
        own = ids[ids.index(cell.id) + 1 : ids.index(cell.metadata.predict.until) + 1]
        assert inside[: len(own)] == [f"cell-id={name}" for name in own]
        assert answer.evaluate("(a) => a.matches(':last-child, :has(+ section)')"), cell.id
    assert page.locator(".choices [data-right]").count() == len(gated)
    answered = [c for c in cells if re.search(r"> \*\*Try it.*\n\n[^>]", c.source, re.S)]
    assert page.locator("details.try-answer:not([open])").count() == len(answered)
    article = page.locator("article.bd-article").text_content()
    assert "answer = None" not in article and 'check("' not in article and "Right." not in article

    page.evaluate("document.querySelectorAll('.predicted').forEach((d) => (d.hidden = false))")
    forms = page.locator("form.exercise").all()
    assert len(forms) >= 3
    for form in forms:
        name = form.get_attribute("data-exercise")
        right, within = np.ravel(KEY[name]["answer"]), KEY[name].get("within", 0)
        tries = [right, right[::-1], np.tile(right, 2)]
        if right.dtype.kind == "U":
            tries.append(np.full(len(right), "Z"))
        if right.dtype.kind in "if":
            tries += [-right, 100 * right, right + 0.9 * within, right + 1.1 * within + 1e-6]
        replies = form.evaluate(REPLIES, [", ".join(map(str, each.tolist())) for each in tries])
        for answer, reply in zip(tries, replies, strict=True):
            check(name, answer.tolist())
            assert reply == capsys.readouterr().out.strip(), answer


TYPED = [
    ("1.1", "- 0.4", "Right."),
    ("1.1", "B = − 40%", "Right."),
    ("1.1", "0.4", "Not yet, but close: check the sign."),
    ("1.1", "-40", "Not yet, but close: give a fraction"),
    ("1.1", "Z", "Not yet. "),
    ("1.2", "“E”, ‘F’", "Right."),
    ("1.2", "E & F", "Right."),
    ("1.2", "E & G", "Not yet. "),
    ("1.3", "0.25", "Not yet. "),
    ("9.2", "Zero places", "Right."),
    ("9.2", "one", "Not yet. "),
    ("9.2", "0.25", "Not yet. "),
    ("4.2", "1,347", "Right."),
    ("4.2", "1347", "Not yet. "),
    ("14.2", "6,759", "Right."),
    ("5.3", "2100", "Not yet. "),
    ("5.1", "Yes, and no!", "Right."),
    ("9.1", "Yes!", "Right."),
    ("9.1", "No!", "Not yet. "),
    ("9.1", "Z", "Not yet. "),
]


def test_the_box_reads_an_answer_as_it_is_typed(site, visit):
    page = visit(f"{site}/{BERKELEY}")
    form = page.locator("form.exercise").first
    for name, typed, reply in TYPED:
        form.evaluate("(form, key) => (form.dataset.key = JSON.stringify(key))", KEY[name])
        form.get_by_role("textbox").fill(typed)
        form.get_by_role("textbox").press("Enter")
        assert form.locator("output").text_content().startswith(reply), typed


def test_an_answer_may_be_typed_as_people_write_it_and_is_remembered(read):
    page = read(BERKELEY)
    form = page.locator("form.exercise").first
    for typed in ["−40%", " -40 % ", "-2/5", "-0,4", "-.4", "B = -0.4", "-0.4, I think."]:
        form.get_by_role("textbox").fill(typed)
        form.get_by_role("button", name="Check").click()
        assert form.locator("output").text_content() == "Right.", typed
    page.reload()
    expect(page.locator("form.exercise.solved")).to_have_count(1)
    form.get_by_role("textbox").press("5")
    expect(form.locator("output")).to_be_empty()
    expect(page.locator("form.exercise.solved")).to_have_count(0)
    page = read("notebooks/03_derivation.html")
    labels = page.locator("#exercises .run-chapter").all_text_contents()
    assert ["needs code" in text for text in labels] == [False, True, True, True, False]
    assert page.locator("#exercise-3-4-build form").count() == 0, "a function has no box"
