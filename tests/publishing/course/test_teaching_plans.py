"""Each plan in the teaching guide, walked against the decks."""

import re
from functools import cache

import pytest

from publishing import project
from publishing.course.slides import outline

GUIDE = (project.ROOT / "book" / "teaching.md").read_text("utf-8")
RANGE = re.compile(r"(\d+): (\d+)(?:–(\d+))?")
# A row of a plan: its slides, what happens in class, and any homework.
STEPS = re.findall(r"^\|.*\| (\d+: \d[\d:;– ]*) \| ([^|]*) \|(.*)$", GUIDE, re.MULTILINE)


@cache
def deck(chapter):
    """A chapter's slides by the number that a class sees, which is 1 on the cover."""
    return dict(enumerate(outline.slides(project.read(project.chapters()[chapter - 1])), start=2))


def test_all_four_plans_are_walked():
    assert len(STEPS) == 6 + 6 + 12 + 5


@pytest.mark.parametrize(("ranges", "activity", "homework"), STEPS, ids=[s[0] for s in STEPS])
def test_a_steps_slides_hold_what_it_uses(ranges, activity, homework):
    shown = []
    for chapter, first, last in RANGE.findall(ranges):
        shown += [deck(int(chapter))[n] for n in range(int(first), int(last or first) + 1)]
        assert shown[-1].title != "Predict", "a prediction is left with no answer"
    titles = [slide.title for slide in shown]
    assert titles.count("Predict") >= ("prediction" in activity) + ("predictions" in activity)
    assert "slider" not in activity or any(slide.questions for slide in shown)
    assert "mock committee" not in activity or "Six remedies on the survey of young men" in titles
    for name in re.findall(r"Exercise (\d+\.\d)", activity):
        assert any(title.startswith(f"Exercise {name}") for title in titles), name
    for chapter, number in re.findall(r"(\d+)\.(\d)", homework):
        cells = project.read(project.chapters()[int(chapter) - 1]).cells
        assert any(cell.source.startswith(f"### Exercise {chapter}.{number}") for cell in cells)
