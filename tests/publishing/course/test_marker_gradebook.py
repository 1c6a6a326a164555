"""The marker keeps what the instructor typed or saved, and totals only what is known."""

import os
import shutil
import subprocess
import sys

import pytest

from publishing import project
from tests.publishing.course.made_up_course import (
    ESSAYS,
    FILES,
    ROSTER,
    Course,
    right,
    table,
)
from tests.publishing.course.made_up_students import cell, save


@pytest.fixture
def course(tmp_path):
    """Zoë has handed in, and Ann has not."""
    course = Course(tmp_path)
    save(right(1), course.handed_in / "007.ipynb")
    return course


def imported(course):
    return {row["id"]: list(row.values())[-1] for row in table(course.out / "import.csv")}


def test_a_released_gradebook_and_its_notebooks_keep_every_mark(course):
    # The marker of version 0.2 wrote the gradebook. Ann's and Di's notebooks are of version 0.1.
    released = FILES / "released"
    shutil.copy(released / "roster.csv", course.roster)
    shutil.rmtree(course.handed_in)
    shutil.unpack_archive(released / "week3.zip", course.handed_in)
    course.out.mkdir(parents=True)
    shutil.copy(released / "gradebook.csv", course.out)
    for old, new in zip(table(released / "gradebook.csv"), course.mark().values(), strict=True):
        del old["check"]
        assert old.items() <= new.items()
    assert imported(course) == {"007": "79.5", "008": "78", "009": "72.5", "011": "27.5"}


def test_typed_marks_survive_a_spreadsheet_and_a_late_submission(course):
    zoe, ann = course.mark().values()
    # As Excel saves it in much of Europe, after sorting.
    mine = {"comment": "Très bien; -2, late", "Moderated by": "Dr Madeup"}
    zoe |= ESSAYS | mine | {"id": "7", "7a": "4,5", "adjustment": "-2"}
    course.type_in([ann | {"id": "8", "7a": "50", "Moderated by": ""}, zoe], delimiter=";")
    save(right(2), course.handed_in / "other_ann_LATE.ipynb")
    for _ in range(2):
        zoe, ann = course.mark().values()
        assert (mine | {"written": "24.5", "total": "82.5"}).items() <= zoe.items()
        assert (ann["numerical"], ann["7a"], ann["total"]) == ("60", "50", "")
        assert "7a is '50', not a number from 0 to 5." in ann["check"]
    assert "Total: 82.5 of 100" in course.page("feedback/007*").text
    (earlier,) = (course.out / "earlier").glob("gradebook*")
    assert ";4,5;" in earlier.read_text("utf-8")


def test_a_student_who_leaves_keeps_their_marks_for_their_return(course):
    zoe, ann = course.mark().values()
    course.type_in([zoe | ESSAYS, ann])
    course.roster.write_text("id,name,seed\n008,Ann Other,2\n")
    zoe = course.mark()["007"]
    assert (zoe["status"], zoe["7a"], imported(course)) == ("not on the roster", "5", {})
    course.roster.write_text(ROSTER, "utf-8")
    assert course.mark()["007"]["total"] == "85"


def test_ids_that_excel_rounded_lose_nothing(course):
    course.roster.write_text(ROSTER.replace("\n00", "\n20260000000"), "utf-8")
    (course.handed_in / "007.ipynb").rename(course.handed_in / "202600000007.ipynb")
    zoe, ann = (row | {"id": "2.026E+11"} for row in course.mark().values())
    course.type_in([zoe | ESSAYS, ann | {"name": "", "comment": "Ill"}])
    zoe, ann, unplaced = course.mark().values()
    assert (zoe["total"], ann["comment"]) == ("85", "")
    assert "give this row their id" in unplaced["check"]
    course.type_in([zoe, ann, unplaced | {"id": ann["id"]}])
    assert [row["comment"] for row in course.mark().values()] == ["", "Ill"]


def test_a_file_replaced_after_marking_is_flagged_until_it_is_read(course):
    zoe, ann = course.mark().values()
    course.type_in([zoe | ESSAYS, ann])
    rewritten = right(1)
    cell(rewritten, "starter-8")["source"] = "Other words."
    save(rewritten, course.handed_in / "007.ipynb")
    for _ in range(2):
        zoe = course.mark()["007"]
        assert zoe["total"] == "85" and "has changed since you marked it" in zoe["check"]
    course.type_in([zoe | {"version": ""}])
    assert course.mark()["007"]["check"] == ""


@pytest.mark.parametrize(
    ("id", "adjustment", "total", "note"),
    [
        ("008", "", "", "until a notebook is marked"),
        ("008", "-2", "", "until a notebook is marked"),
        ("008", "0", "", "until a notebook is marked"),
        ("008", "50", "75", ""),
        ("007", "50", "", "135 is outside 0 to 100"),
        ("007", "5", "90", "does not replace them"),
        ("007", "late", "", "not a number"),
    ],
)
def test_only_a_total_that_is_known_and_possible_is_imported(course, id, adjustment, total, note):
    course.type_in([course.mark()[id] | ESSAYS | {"adjustment": adjustment}])
    row = course.mark()[id]
    assert row["total"] == total and note in row["check"]
    assert imported(course) == ({id: total} if total else {})


def test_written_marks_left_blank_are_named(course):
    course.type_in([course.mark()["007"] | ESSAYS | {"8b": "", "8d": ""}])
    assert "No total until you mark 8b, 8d." in course.mark()["007"]["check"]


def test_an_edit_to_a_worked_out_mark_is_named(course, capsys):
    course.type_in([course.mark()["007"] | ESSAYS | {"1a": "2,25", "1b": "3.0"}])
    zoe = course.mark()["007"]
    said = capsys.readouterr().out
    assert "(007): 1a was 2,25 and is now 3. Each" in said and "in adjustment" in said
    course.type_in([zoe | {"adjustment": "-0.75"}])
    assert course.mark()["007"]["total"] == "84.25"


def test_the_instructors_own_pages_are_kept(course):
    course.mark()
    (zoes,), (anns,) = (course.out.glob(f"feedback/{id}*") for id in ["007", "008"])
    own, copied = zoes.with_name("to-all.html"), shutil.copy(anns, anns.with_name("sent.html"))
    own.write_bytes(b"Well done")
    zoes.write_bytes(edited := zoes.read_bytes().replace(b"<main>", b"<main>See me."))
    course.roster.write_text(ROSTER.replace("Other", "Another"), "utf-8")
    course.mark()
    assert own.read_bytes() == b"Well done" and copied.exists() and not anns.exists()
    assert [page.read_bytes() for page in course.out.glob("earlier/*.html")] == [edited]


@pytest.mark.parametrize("name", ["gradebook.csv", "gradebook.xlsx"])
def test_a_gradebook_saved_in_another_form_stops_with_advice_that_works(course, name):
    rows = [course.mark()["007"] | ESSAYS]
    course.type_in(rows, course.out / name, encoding="cp1252")
    before = (course.out / name).read_bytes()
    with pytest.raises(SystemExit, match='ave it as "CSV UTF-8"') as stop:
        course.mark()
    assert "=" not in str(stop.value) and (course.out / name).read_bytes() == before
    (course.out / name).unlink()
    course.type_in(rows)
    assert course.mark()["007"]["total"] == "85"


def test_the_command_leans_on_no_locale(course):
    strict = ["-X", "warn_default_encoding", "-W", "always::EncodingWarning"]
    course.roster.write_text("Email,Name\nzoe@example.org,Zoë 例\n", "utf-8")
    done = subprocess.run(
        [
            sys.executable,
            *strict,
            "-m",
            "publishing.course.marker",
            course.roster,
            course.handed_in,
        ],
        cwd=project.ROOT,
        env=os.environ | {"PYTHONIOENCODING": "cp1252"},
        capture_output=True,
        check=True,
    )
    assert "Zoë ? (zoe@example.org)" in done.stdout.decode("cp1252")
    ours = [line for line in done.stderr.splitlines() if b"site-packages" not in line]
    assert b"EncodingWarning" not in b"".join(ours)
