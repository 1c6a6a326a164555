"""The decks: what each one holds, and how it looks and behaves on a projector."""

import base64
import io
import re

import matplotlib.pyplot as plt
import numpy as np
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from PIL import Image
from playwright.sync_api import expect

from fairnb import plots
from publishing import project
from publishing.course.slides import figure, outline
from tests.legibility import SMALLEST_PIXELS, SMALLEST_POINTS

every_chapter = pytest.mark.parametrize("chapter", project.chapters(), ids=lambda path: path.stem)

# Goes through a deck, and gives each slide's faults and the smallest type of each kind, in pixels.
MEASURE = """(points) => Reveal.getSlides().map((slide, number) => {
  Reveal.slide(number, 0, 99);
  const page = slide.querySelector(".page");
  const kinds = { svg: "label", table: "table", ".live-picture": "control", ".page": "text" };
  const sizes = [];
  const words = document.createTreeWalker(page, NodeFilter.SHOW_TEXT);
  while (words.nextNode()) {
    const part = words.currentNode.parentElement;
    if (!words.currentNode.data.trim() || part.closest("mjx-container")) continue;
    if (!part.checkVisibility()) continue;
    const scale = part.closest("svg")?.getScreenCTM().d ?? Reveal.getScale();
    const kind = kinds[Object.keys(kinds).find((selector) => part.closest(selector))];
    sizes.push([kind, parseFloat(getComputedStyle(part).fontSize) * scale]);
  }
  for (const figure of page.querySelectorAll("img")) {
    const box = figure.getBoundingClientRect();
    const scales = ["width", "height"].map((way) => box[way] / figure.getAttribute(way));
    sizes.push(["label", (points / 72) * 100 * Math.min(...scales)]);
  }
  const parts = "h1, h2, p, li, img, table, label, button, mjx-container > svg";
  const outside = [...page.querySelectorAll(parts)].filter((part) => {
    const { left, right, bottom } = part.getBoundingClientRect();
    return left < 0 || right > innerWidth || bottom > innerHeight;
  });
  const heights = [...page.children].map((part) => part.offsetHeight);
  return {
    text: page.innerText,
    sizes,
    outside: outside.map((part) => part.tagName),
    filled: number === 0 ? 1 : heights.reduce((sum, height) => sum + height) / page.clientHeight,
    titles: [...page.querySelectorAll("h1, h2, h3, .fairnb-explore")].filter(
      (part) => part.checkVisibility()).length,
  };
})"""


@pytest.fixture
def projected(kit, visit):
    def open_deck(name):
        page = visit((kit / "slides" / f"{name}.html").as_uri())
        page.set_viewport_size({"width": 1024, "height": 768})
        expect(page.locator(".reveal.ready")).to_be_visible()
        page.evaluate("Reveal.layout()")
        return page

    return open_deck


def go_to(page, selector):
    slide = page.locator(f"section:has({selector})").last
    slide.evaluate("(slide) => Reveal.slide(Reveal.getIndices(slide).h, 0, -1)")
    return slide


@every_chapter
def test_deck_has_its_slider_prediction_conclusion_and_notes(chapter):
    notebook = project.read(chapter)
    slides = outline.slides(notebook)
    prose = "\n".join(cell.source for cell in notebook.cells)
    assert slides[0].title == "The question"
    assert any(slide.title == "Objectives" and slide.text for slide in slides)
    assert any(slide.title == outline.LESSONS and slide.text and slide.notes for slide in slides)

    asking = [slide for slide in slides if slide.questions]
    assert len(asking) == prose.count("**Try it.**") > 0
    assert all(slide.shows and outline.is_slider(slide.shows) for slide in asking)

    predictions = [slide for slide in slides if slide.title == "Predict"]
    assert len(predictions) == prose.count("**Predict.**") > 0
    assert [slide.title for slide in slides if slide.shows and not slide.notes] == []
    assert all(slide.notes for slide in predictions)


@every_chapter
def test_each_prediction_is_followed_by_its_answer_and_does_not_show_it(chapter):
    cells = project.read(chapter).cells
    ids = [cell.id for cell in cells]
    for number, cell in enumerate(cells):
        if "predict" in cell.metadata:
            answer = cells[number + 1 : ids.index(cell.metadata.predict.until) + 1]
            assert any("slide" in project.tags(c) or outline.is_slider(c) for c in answer), cell.id
            assert cell.metadata.get("slide_shows", ids[0]) in ids[:number], cell.id


@every_chapter
def test_no_slide_or_note_has_code_and_every_exercise_has_its_answer(chapter):
    for slide in outline.slides(project.read(chapter)):
        words = [slide.title, slide.text, slide.caption, *slide.questions, *slide.notes]
        assert [each for each in words if "`" in each or "about-code" in each] == []
        if slide.title.startswith("Exercise"):
            answer, discussion = slide.notes
            assert answer.startswith("**Answer: ") and discussion


@every_chapter
def test_no_conclusion_is_left_over_on_a_slide_of_its_own(chapter):
    slides = outline.slides(project.read(chapter))
    assert all("\n- " in slide.text for slide in slides if slide.title == outline.LESSONS)


def test_a_figure_loses_its_title_and_nothing_else():
    drawing, _ = plots.panels("A title, with a tail or two: gjpqy")
    drawing.texts[0].set_color("red")
    file = io.BytesIO()
    drawing.savefig(file, dpi=100)
    plt.close(drawing)
    source = figure(base64.b64encode(file.getvalue()).decode())["src"]
    whole, shown = (
        np.asarray(Image.open(each).convert("RGB"))
        for each in (file, io.BytesIO(base64.b64decode(source.split(",")[1])))
    )
    assert (whole[..., 0] != whole[..., 1]).any() and (shown[..., 0] == shown[..., 1]).all()
    assert (shown[..., 0] < 255).sum() == (whole[..., 0] < 255).sum()


def test_a_chapter_with_no_slide_metadata_gets_a_deck_by_rule():
    def words(text, *tags, **metadata):
        return new_markdown_cell(text, metadata={"tags": list(tags), **metadata})

    frames = new_output("display_data", {"text/html": '<div class="fairnb-explore"></div>'})
    predict = {"choices": ["Up", "Down"], "right": "Down"}
    cells = [
        words("# Title\n\n**Why?**\n\nBecause.\n\n> **In this chapter** you will\n>\n> - see."),
        words("> **Predict.** Which way?", predict=predict),
        new_code_cell(outputs=[frames]),
        words("> **Try it.** Ready.\n>\n> 1. Left?\n> 2. Right?\n\nNo."),
        words("Call it twice.", "about-code"),
        words('It falls<span class="about-code">, in pandas</span>. The table has more.'),
        new_code_cell(outputs=[new_output("stream", text="A table that is on no slide")]),
        words("Its second row is odd."),
        words("## What we learned\n\n- Much.\n\n## What we did not show\n\nMore."),
        words("### Exercise 1.1\n\nAdd.", "exercise"),
        words("<details><summary>Solution</summary>\n\nanswer = 2\n\n</details>", "solution"),
        words("<details><summary>Discussion</summary>\n\nTwo.\n\n</details>", "solution"),
        words("### Exercise 2\n\nSort `staff`.", "exercise"),
        words("### Exercise 3\n\nProve it.", "exercise"),
        words("#### Step 2\n\nGo on.", "exercise"),
    ]
    question, _, prediction, slider, lessons, exercise = outline.slides(new_notebook(cells=cells))
    assert (question.text, question.notes) == ("**Why?**", ["Because."])
    assert (prediction.text, prediction.choices) == ("Which way?", ["Up", "Down"])
    assert prediction.notes == ["**Answer: Down.**", *slider.notes]
    assert slider.questions == ["Ready.", "1. Left?", "2. Right?"]
    assert slider.notes == ["No.", "It falls."]
    assert (lessons.text, lessons.notes) == ("- Much.", ["More."])
    assert (exercise.text, exercise.notes) == ("Add.", ["**Answer: −0.4.**", "Two."])


@every_chapter
def test_slides_work_offline_fit_and_can_be_read_from_the_back(projected, chapter):
    page = projected(chapter.stem)
    for slide in page.evaluate(MEASURE, SMALLEST_POINTS):
        assert slide["outside"] == [], slide["text"]
        assert slide["sizes"]
        assert slide["titles"] == 1 and slide["filled"] > 0.3, slide["text"]
        assert not re.search(r"\b((True|False)(?! \w)|NaN|fairnb|[a-z]+_[a-z]+)\b", slide["text"])
        small = [(kind, px) for kind, px in slide["sizes"] if px < SMALLEST_PIXELS[kind] - 0.05]
        assert small == [], slide["text"]
    assert not re.search(r"\\[(\[]", " ".join(page.locator(".page, .notes").all_text_contents()))
    assert page.locator("[data-mml-node=merror], [data-mml-node=mtext][fill=red]").count() == 0
    assert page.faults == []


@pytest.mark.parametrize("name", ["01_selection", "02_model"])
def test_a_clicker_works_after_a_slider_is_touched(projected, name):
    page = projected(name)
    slide = go_to(page, "input[type=range]")
    slider = slide.locator("input[type=range]").first
    place = "JSON.stringify(Reveal.getIndices())"
    start, value = page.evaluate(place), slider.input_value()
    slider.click(position={"x": 3, "y": 10})
    expect(slider).not_to_have_value(value)
    expect(slider).not_to_be_focused()
    value = slider.input_value()

    for forward, back in [("ArrowRight", "ArrowLeft"), ("PageDown", "PageUp")]:
        if forward == "PageDown":
            slider.focus()  # as with Tab
        page.keyboard.press(forward)
        expect(slide.locator(".question.visible")).to_be_visible()
        expect(slide.locator(".caption > *").first).to_be_hidden()
        page.keyboard.press(back)
        assert (page.evaluate(place), slider.input_value()) == (start, value)

    page.keyboard.press("Tab")
    expect(slide.locator("input:visible").first).to_be_focused()


def test_the_speaker_sees_the_answer_with_no_network_and_the_class_does_not(projected):
    page = projected("04_fairness")
    slide = go_to(page, ".choices")
    expect(slide.locator(".choices li")).to_have_count(2)
    expect(slide.get_by_text("Answer:")).to_be_hidden()
    with page.expect_popup() as opened:
        page.keyboard.press("s")
    speaker = opened.value
    expect(speaker.locator(".speaker-controls-notes")).to_contain_text(
        "Answer: Yes", timeout=20_000
    )
    mirror = speaker.frame_locator("#current-slide iframe").locator("section.present")
    expect(mirror).to_contain_text("can a gender quota do any good", timeout=20_000)
    page.keyboard.press("PageDown")
    expect(speaker.locator(".speaker-controls-notes")).not_to_contain_text("Answer:")
    assert page.faults == []


@pytest.mark.parametrize("name", ["02_model", "08_recidivism"])
def test_the_speakers_controls_drive_the_projector(projected, name):
    page = projected(name)
    slide = go_to(page, "input[type=range]")
    with page.expect_popup() as opened:
        page.keyboard.press("s")
    mirror = opened.value.frame_locator("#current-slide iframe").locator(".ready section.present")
    expect(mirror.locator("input").first).to_be_visible(timeout=20_000)
    # What a control changes: a pre-rendered frame, or a live picture's words.
    shown = "(slide) => slide.querySelector('img')?.src ?? slide.querySelector('form').innerText"
    for control in mirror.locator(
        "input:not([type=radio]), label:last-child > input, button"
    ).all():
        before = slide.evaluate(shown)
        if control.get_attribute("type") == "range":
            control.press("End")
        else:
            control.click()
        after = mirror.evaluate(shown)
        assert after != before
        page.wait_for_function(
            f"(after) => ({shown})(Reveal.getCurrentSlide()) === after", arg=after
        )
