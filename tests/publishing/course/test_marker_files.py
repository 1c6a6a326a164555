"""How the marker reads what was handed in, and decides whose it is."""

import json
import random
import zipfile

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

from publishing.course.marker import download
from publishing.course.marker.scheme import schemes
from tests.publishing.course.made_up_course import (
    ESSAYS,
    ROSTER,
    Course,
    answering,
    right,
    table,
)
from tests.publishing.course.made_up_students import COMMITTEE, QUOTA, SLIPS, cell, notebook, save


@pytest.fixture
def course(tmp_path):
    return Course(tmp_path)


def test_a_class_with_every_slip_and_fault(course):
    names = [name for name in SLIPS if SLIPS[name][0] == QUOTA]
    faults = ["missing", "unreadable", "not run", "wrong seed", "wrong assignment", "several files"]
    plan = [*names, *faults, "", "", ""]
    random.Random(0).shuffle(plan)
    lines = ["id;name;seed"]
    for seed, what in enumerate(plan, start=1):
        id, name = f"{seed:05}", f"Madeup Número{seed}"
        lines.append(f"{id};{name};{seed}")
        path = (
            course.handed_in
            / [
                f"numero{seed}madeup_9{id}_1_quota.ipynb",
                f"{name}_7{id}_assignsubmission_file_/1_quota (1).ipynb",
                f"Assignment 1_{id}_attempt_final.ipynb",
            ][seed % 3]
        )
        edits = [SLIPS[what][2:]] if what in SLIPS else []
        assignment = COMMITTEE if what == "wrong assignment" else QUOTA
        copy = notebook(assignment, 99 if what == "wrong seed" else seed, *edits, text=f"By {id}.")
        if what == "not run":
            cell(copy, "answer-list").update(outputs=[], execution_count=None)
        if what == "several files":
            save(answering(copy, q1a=9), path.with_suffix(".old.ipynb"))
        if what != "missing":
            save(copy, path)
        if what == "unreadable":
            path.write_bytes(path.read_bytes()[:999])
    course.roster.write_text("\r\n".join(lines), "utf-8-sig")

    worth, rows = schemes()[QUOTA].worth, course.mark()
    gathered = course.page("question-8.html").text
    for what, (id, row) in zip(plan, rows.items(), strict=True):
        feedback = course.page(f"feedback/{id}_*").text
        assert feedback.count("By 0") == feedback.count(f"By {id}.")
        if what in faults:
            assert (row["status"], row["numerical"], row["total"]) == (what, "", "")
            assert f"({id}): {what}" in course.page("index.html").text
            continue
        short = {part[0] for part in worth if part < "7" and float(row[part]) < worth[part]}
        assert (row["status"], row["check"]) == ("marked", "")
        assert short == ({SLIPS[what][1]} if what else set()), what
        assert f"By {id}. On question 8." in gathered and f"By {id}. On question 7." in feedback
    assert "Names the subgroups on both sides" in gathered


def test_no_students_code_runs_and_their_text_stays_text(course, tmp_path):
    trap = f"__import__('pathlib').Path({str(tmp_path / 'ran')!r}).touch()"
    markup = "</p><script>alert(1)</script><img src=x onerror=alert(1)> {{ 7 * 7 }} \ud800"
    copy = answering(right(1), q1a=trap, q3c=f"[{trap}]", q2a=markup)
    copy["cells"].insert(3, new_code_cell(trap))
    cell(copy, "starter-7")["source"] = markup
    save(copy, course.handed_in / "=1+1;@SUM(1) <b> 007.ipynb")
    course.roster.write_text("id,name,seed\n007,=2+2,1\n../../up,../<b>Name</b>,2\n")
    row = course.mark()["007"]
    course.type_in([row | ESSAYS])
    course.mark()
    assert table(course.out / "import.csv")[0]["name"] == "'=2+2"
    assert not (tmp_path / "ran").exists()
    assert (row["name"], row["file"]) == ("'=2+2", "'=1+1;'@SUM(1) <b> 007.ipynb")
    assert (row["numerical"], row["check"]) == ("50", "Could not read the answer to 1a.")
    assert {path.parent for path in tmp_path.rglob("*.html")} == {
        course.out,
        course.out / "feedback",
    }
    for name in ["index.html", "question-7.html", "feedback/007*", "feedback/up*"]:
        assert not course.page(name).select("script, img") and "<b>N" not in str(course.page(name))
    assert markup[:-1] in course.page("question-7.html").text


def test_a_copy_of_anothers_notebook_stays_out_of_the_feedback(course):
    save(right(1), course.handed_in / "008.ipynb")
    assert "is for seed 1, not 2" in course.mark()["008"]["check"]
    assert "Words of seed 1" not in course.page("feedback/008*").text
    course.roster.write_text(ROSTER.replace("Other,2", "Other,1"), "utf-8")
    assert course.mark()["008"]["numerical"] == "60"


def test_whole_folders_zips_and_exact_copies_are_no_trouble(course):
    home = course.handed_in / "seed-1"
    for name in ["1_quota.ipynb", "1_quota.ipynb.json"]:
        save(right(1), home / name)
    save(answering(right(1), q1a=9), home / ".ipynb_checkpoints" / "1_quota-checkpoint.ipynb")
    save(notebook(COMMITTEE, 1), home / "3_committee.ipynb")
    (home / "pool.csv").write_text("color\ngreen\n")
    with zipfile.ZipFile(course.handed_in / "008.zip", "w") as archive:
        archive.writestr("1_quota.ipynb", json.dumps(right(2)))
        archive.writestr("__MACOSX/._1_quota.ipynb", "")
    zoe, ann = course.mark().values()
    assert (zoe["numerical"], zoe["check"]) == ("60", "")
    assert (ann["numerical"], ann["file"], ann["check"]) == ("60", "008.zip/1_quota.ipynb", "")


def test_stale_output_is_listed_and_writing_is_found_in_any_cell(course):
    copy = right(1)
    cell(copy, "starter-2")["execution_count"] = 99
    cell(copy, "question-7")["source"] += "\n\nUnder the prompt."
    cell(copy, "starter-7")["source"] = "*Write your answer here.*"
    copy["cells"].insert(-2, new_markdown_cell("In a cell of my own."))
    for each in copy["cells"]:
        del each["id"]
    save(copy, course.handed_in / "007.ipynb")
    assert "may be stale" in course.mark()["007"]["check"]
    assert course.page("question-7.html").select_one(".text").text == "Under the prompt."
    assert course.page("question-8.html").select_one(".text").text.endswith("cell of my own.")


@pytest.mark.parametrize(
    "content", [b"", b"\xff\xfe\x00", b"[]", b'{"cells": [1]}', b"[" * 10**5], ids=len
)
def test_a_broken_file_stops_nothing(course, content):
    save(right(2), course.handed_in / "008.ipynb")
    (course.handed_in / "007.ipynb").write_bytes(content)
    assert [row["status"] for row in course.mark().values()] == ["unreadable", "marked"]


def test_writing_below_the_last_cell_is_gathered(course):
    copy = right(1)
    cell(copy, "answer-list")["source"] = "x = 1; hand_in(answers, working)"
    copy["cells"].append(new_markdown_cell("An afterthought."))
    save(copy, course.handed_in / "007.ipynb")
    assert course.mark()["007"]["numerical"] == "60"
    assert "An afterthought." in course.page("question-8.html").text


@pytest.mark.parametrize("typed", ["7", " 007", "zoe example", "Exämple, Zoë"])
def test_the_typed_id_names_a_file(course, typed):
    course.download({"work.ipynb": right(1, student=typed)})
    zoe = course.mark()["007"]
    assert (zoe["numerical"], zoe["check"]) == ("60", "")


def test_a_seed_alone_names_a_file_and_is_listed(course):
    course.download(
        {"a.ipynb": right(1, student="0o7"), "008.ipynb": right(2), "b.ipynb": right(2)}
    )
    zoe, ann = course.mark().values()
    assert (zoe["numerical"], zoe["check"]) == ("60", "a.ipynb was matched by its seed alone.")
    assert (ann["file"], ann["check"]) == ("008.ipynb", "b.ipynb may be theirs.")


@pytest.mark.parametrize(
    ("name", "seed", "typed"),
    [("assignment_1_quota_008.ipynb", 1, "008"), ("Ann Other and Zoe Example.ipynb", 3, "")],
)
def test_a_file_that_could_be_anothers_is_nobodys_until_it_is_renamed(course, name, seed, typed):
    course.download({name: right(seed, student=typed)})
    for row in course.mark().values():
        assert (row["status"], row["check"]) == ("missing", f"{name} may be theirs.")
    assert "id and name at the start of its name" in course.page("index.html").text
    course.unzip()
    (course.handed_in / name).rename(course.handed_in / f"007 Zoë Exämple {name}")
    assert [bool(row["file"]) for row in course.mark().values()] == [True, False]


def test_a_time_in_a_path_is_no_id(course):
    course.roster.write_text("id,name,seed\nzex,Zoë Exämple,1\n14,Ann Other,2\n", "utf-8")
    course.download({"Assignment 1_zex_attempt_2026-10-14-09-30-05_a.ipynb": right(2)})
    assert [row["status"] for row in course.mark().values()] == ["wrong seed", "missing"]


def test_of_two_versions_the_one_that_is_kept_is_marked(course):
    course.download({"007/a.ipynb": answering(right(1), q1a=9), "007/b.ipynb": right(1)})
    zoe = course.mark()["007"]
    assert "Keep only the one to mark" in zoe["check"]
    course.type_in([zoe | ESSAYS])
    course.unzip()
    (course.handed_in / "007" / "a.ipynb").unlink()
    assert course.mark()["007"]["total"] == "85"


def test_identical_work_is_stated_to_the_instructor_alone(course):
    course.roster.write_text(ROSTER + "009,Bo Sample,1\n010,Cy Madeup,3\n", "utf-8")
    zoes = right(1, student="007")
    cell(zoes, "starter-7")["source"] = "Many made-up words. " * 9
    changed = json.dumps(zoes).replace("data of seed 1", "data of seed 2")
    name = "assignment_1_quota_007.ipynb"
    course.download(
        {name: zoes, f"008_{name}": changed, "009.ipynb": right(1), "010.ipynb": right(3)}
    )
    _, ann, bo, cy = course.mark().values()
    same = "The same as in the notebook of Zoë Exämple (007): "
    assert same + "18 of 18 answers, the text under Question 7." in ann["check"]
    assert f"The id typed in 008_{name} is that of Zoë Exämple (007)." in ann["check"]
    assert same + "seed 1, 18 of 18 answers." in bo["check"]
    assert (bo["numerical"], cy["check"]) == ("60", "")
    assert "Zoë" not in course.page("feedback/009*").text


def test_a_path_that_leaves_the_zip_is_only_a_name(course, tmp_path):
    course.download({"../007.ipynb": right(1), "..\\..\\008.ipynb": right(2)})
    assert [row["numerical"] for row in course.mark().values()] == ["60", "60"]
    assert not list(tmp_path.rglob("*.ipynb")) and not list(tmp_path.parent.glob("*.ipynb"))


@pytest.mark.parametrize(
    ("method", "size", "fault"),
    [
        (zipfile.ZIP_DEFLATED, 26_000_000, "over the limit of 50 MB"),
        (zipfile.ZIP_BZIP2, 1, "packed in an unusual way"),
    ],
)
def test_a_students_zip_that_could_fill_the_memory_stops_nothing(course, method, size, fault):
    with zipfile.ZipFile(course.handed_in / "007.zip", "w", method) as archive:
        for name in "ab":
            archive.writestr(name, bytes(size))
    save(right(2), course.handed_in / "008.ipynb")
    zoe, ann = course.mark().values()
    assert fault in zoe["check"] and ann["numerical"] == "60"


def test_a_download_over_the_limit_or_cut_short_is_refused(course, monkeypatch):
    monkeypatch.setattr(download, "MOST_IN_ALL", download.MB)
    course.download({"007.ipynb": right(1), "007.mp4": bytes(download.MB)})
    with pytest.raises(SystemExit, match="limit of 1 MB, unpacked, at 007.mp4"):
        course.mark()
    archive = course.handed_in
    course.unzip()
    (course.handed_in / "007.mp4").unlink()
    assert course.mark()["007"]["numerical"] == "60"
    archive.write_bytes(archive.read_bytes()[:999])
    course.handed_in = archive
    with pytest.raises(SystemExit, match="nor a whole zip"):
        course.mark()


def test_the_assignment_can_be_named_when_no_notebook_says(course):
    with pytest.raises(SystemExit, match="--assignment=1"):
        course.mark()
    assert course.mark("--assignment=1")["007"]["status"] == "missing"
