"""The student notebooks."""

import pytest

import fairnb
from publishing import execute, project
from publishing.course import students
from publishing.links import LOCAL_LINK, to_notebooks

every_chapter = pytest.mark.parametrize("chapter", project.chapters(), ids=lambda path: path.stem)


@every_chapter
def test_student_copy_is_the_chapter_with_nothing_given_away(kit, chapter):
    copy = project.read(kit / "students" / "notebooks" / chapter.name)
    (wheel,) = (kit / "students").glob("*.whl")
    assert f'pip install jupyterlab "{wheel.name}[data]"' in copy.cells.pop(1).source
    kept = [cell for cell in project.read(chapter).cells if "solution" not in project.tags(cell)]
    assert [cell.source for cell in copy.cells] == [to_notebooks(cell.source) for cell in kept]
    assert not any(cell.get("outputs") for cell in copy.cells)


def test_a_student_copy_runs_and_its_checks_work(kit, tmp_path):
    copy = project.read(kit / "students" / "notebooks" / project.chapters()[0].name)
    execute.run(copy, tmp_path)
    starters = [cell for cell in copy.cells if "starter" in project.tags(cell)]
    assert starters and all(cell.outputs[-1].text.startswith("Not yet") for cell in starters)


def test_links_in_student_copies_lead_somewhere(kit):
    links, broken = 0, []
    for path in (kit / "students").rglob("*.ipynb"):
        for name, fragment in LOCAL_LINK.findall(students.markdown(path)):
            links += 1
            target = path.parent / name if name else path
            if (
                target.suffix != ".ipynb"
                or not target.is_file()
                or (
                    fragment.startswith("cell-id=")
                    and fragment
                    not in {f"cell-id={cell.id}" for cell in project.read(target).cells}
                )
            ):
                broken.append(f"{path.name}: {name}#{fragment}")
    assert links
    assert broken == []


def test_every_page_in_the_archive_has_words_and_no_directive(kit):
    pages = {path.stem: students.markdown(path) for path in (kit / "students").rglob("*.ipynb")}
    assert [name for name, words in pages.items() if not words or "```{" in words] == []
    assert f"`fairnb.audit`: {fairnb.audit.__doc__.splitlines()[0]}" in pages["api"]
    assert students.markdown(project.ROOT / "book" / "speed_results.md") in pages["speed"]
