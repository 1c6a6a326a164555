"""From a course's roster, through its seeds and its download, to its import."""

import openpyxl
import pytest

from publishing.course.marker import seeds
from publishing.site.lite.coursework import SEEDS
from tests.publishing.course.made_up_course import ESSAYS, FILES, ROSTER, Course, right, table
from tests.publishing.course.made_up_students import save

NAMES = ["Ann Example", "Bo Sample", "Cy Madeup", "Di Pretend", "Zoë Unreal", "Ed Absent"]
CLASS = [
    {"n": n, "first": name.split()[0], "last": name.split()[1], "user": f"mu{n}x"}
    for n, name in enumerate(NAMES, start=1)
]
TITLE = "Assignment 1: who pays for a quota?"
RECEIPT = "Name: {first} {last} ({user})\nAssignment: Assignment 1\nCurrent Mark: Needs Marking\n"
ATTEMPT = "Assignment 1_{user}_attempt_2026-10-14-09-30-05"
WORKSHEET = (
    "Status,Grade,Maximum Grade,Last modified (submission),Last modified (grade),Feedback comments"
)
SUBMITTED = 'Submitted for grading,,100.00,"Wednesday, 14 October 2026, 9:30 AM",-,'


def each(line, students=CLASS):
    return "".join(line.format(**student) + "\n" for student in students)


# A roster, the path of a notebook, the download's other files, and Ann's row in the import.
SYSTEMS = {
    "Canvas": (
        "Student,ID,SIS User ID,SIS Login ID,Section,"
        "Quiz (40),Essay 1 (41),Essay 10 (42),Final Score\n"
        ",,,,,Manual Posting,Manual Posting,,\n"
        "    Points Possible,,,,,10.00,100.00,100.00,(read only)\n"
        + each('"{last}, {first}",80{n},500{n},{user},A,{n}.00,,,{n}0.00')
        + '"Student, Test",899,,0f3a9c,A,,,,\n',
        "{last}{first}_LATE_80{n}_802_1_quota.ipynb",
        {},
        {"Student": "Example, Ann", "ID": "801", "SIS User ID": "5001", "SIS Login ID": "mu1x"}
        | {"Section": "A", "Essay 1 (41)": "85"},
    ),
    "Moodle": (
        f"Identifier,Full name,Email address,{WORKSHEET}\n"
        + each("Participant 8812{n},{first} {last},{user}@example.org," + SUBMITTED),
        "{first} {last}_8812{n}_assignsubmission_file/1_quota.ipynb",
        {},
        {"Identifier": "Participant 88121", "Full name": "Ann Example"}
        | {"Email address": "mu1x@example.org", "Last modified (grade)": "-", "Grade": "85"},
    ),
    "Moodle, anonymous": (
        f"Identifier,{WORKSHEET}\n" + each("Participant 8812{n}," + SUBMITTED),
        "Participant_8812{n}_assignsubmission_file/1_quota.ipynb",
        {},
        {"Identifier": "Participant 88121", "Last modified (grade)": "-", "Grade": "85"},
    ),
    "Blackboard": (
        "Last Name\tFirst Name\tUsername\tStudent ID\tAvailability\t"
        "Total [Total Pts: up to 100 Score] |70\tEssay 1 [Total Pts: 100 Score] |71\n"
        + each('"{last}"\t"{first}"\t"{user}"\t"500{n}"\t"Yes"\t""\t"Needs Grading"'),
        ATTEMPT + "_1_quota.ipynb",
        {ATTEMPT.format(**who) + ".txt": RECEIPT.format(**who) for who in CLASS[:5]},
        {"Last Name": "Example", "First Name": "Ann", "Username": "mu1x", "Student ID": "5001"}
        | {"Essay 1 [Total Pts: 100 Score] |71": "85"},
    ),
    "Blackboard, by student number": (
        "id,name,seed\n" + each("500{n},{first} {last},{n}"),
        ATTEMPT + "_1_quota.ipynb",
        {ATTEMPT.format(**who) + ".txt": RECEIPT.format(**who) for who in CLASS[:5]},
        {"id": "5001", "name": "Ann Example", TITLE: "85"},
    ),
    "Gradescope": (
        "First Name,Last Name,SID,Email,Total Score,Max Points,Status,Submission ID\n"
        + each("{first},{last},500{n},{user}@example.org,,100.0,Ungraded,2710033{n}", CLASS[:5])
        + "Ed,Absent,,mu6x@example.org,,100.0,Missing,\n",
        "assignment_99_export/submission_2710033{n}/1_quota.ipynb",
        {
            "assignment_99_export/submission_metadata.yml": each(
                "submission_2710033{n}:\n  :submitters:\n  - :name: {first} {last}\n"
                "    :sid: '500{n}'\n    :email: {user}@example.org\n  :score: 0.0",
                CLASS[:5],
            )
        },
        {"First Name": "Ann", "Last Name": "Example", "SID": "5001", "Email": "mu1x@example.org"}
        | {TITLE: "85"},
    ),
}


@pytest.fixture
def course(tmp_path):
    return Course(tmp_path)


@pytest.mark.parametrize("system", SYSTEMS)
def test_from_roster_to_import(course, system):
    roster, path, others, anns = SYSTEMS[system]
    # The seeds of an anonymous assignment were dealt before, by name.
    dealt = course.deal(SYSTEMS[system.removesuffix(", anonymous")][0].replace("t 88", "t 77"))
    assert [row["seed"] for row in dealt] == list("123456")
    course.roster.write_text(roster, "utf-16" if system == "Blackboard" else "utf-8")
    course.download({path.format(**who): right(who["n"]) for who in CLASS[:5]} | others)
    options = ["--column=essay 1"] * ("Essay 1" in roster)

    *present, absent = course.mark(*options).values()
    assert [(row["numerical"], row["check"]) for row in present] == [("60", "")] * 5
    assert absent["status"] == "missing" and "nobody" not in course.page("index.html").text
    course.type_in([row | ESSAYS for row in present[:4]])
    course.mark(*options)
    first, *rest = table(course.out / "import.csv")
    assert list(first.items()) == list(anns.items()) and len(rest) == 3
    assert (course.out / "import.csv").read_bytes().startswith(b'"')

    course.download({path.format(**CLASS[5]): right(6, student="5006 mu6x")})
    assert course.mark()[absent["id"]]["numerical"] == "60"
    assert table(course.dealt) == dealt


def test_a_column_is_never_guessed(course):
    course.roster.write_text(SYSTEMS["Canvas"][0], "utf-8")
    save(right(1), course.handed_in / "801.ipynb")
    with pytest.raises(SystemExit, match=r"just one of these.*Essay 10 \(42\)"):
        course.mark("--column=Essay")
    course.type_in([course.mark()["801"] | ESSAYS])
    for options, heading in [([], TITLE), (["--column=Essay 10 (42)"], "Essay 10 (42)")]:
        course.mark(*options)
        assert list(table(course.out / "import.csv")[0])[5:] == [heading]


def test_seeds_stay_as_students_join_and_leave(course):
    course.deal("id,name,seed\n1,Ann Example,\n2,Bo Sample,1\n3,Cy Madeup,\n")
    course.deal("id,name\n4,Cy Madeup\n1,Ann Married\n")
    dealt = course.deal("id,name\n5,Di Pretend\n3,Cy Madeup\n2,Bo Sample\n")
    assert {row["id"]: row["seed"] for row in dealt} == dict(zip("21345", "12345", strict=True))
    assert len(dealt) == 5


def test_a_changed_seed_is_accepted_and_the_old_one_is_not_dealt_again(course):
    (ann,) = course.deal("id,name\n008,Ann Other\n")
    save(right(2), course.handed_in / "008.ipynb")
    assert "To accept it, edit dealt-seeds.csv" in course.mark()["008"]["check"]
    course.type_in([ann | {"seed": "2"}], course.dealt)
    course.roster.write_text("id,name\n008,Ann Other\n009,Bo Sample\n")
    ann, bo = course.mark().values()
    assert (ann["numerical"], bo["seed"]) == ("60", "3")


def test_seeds_survive_ids_that_excel_rounded(course):
    roster = "id,name\n202600000001,Ann Example\n202600000002,Bo Sample\n"
    rounded = [row | {"id": "2,026E+11"} for row in course.deal(roster)]
    course.type_in(rounded, course.dealt, delimiter=";")
    roster += "202600000003,Bo Sample\n"
    with pytest.raises(SystemExit, match="fits 202600000002 and 202600000003. Type its ids"):
        course.deal(roster)
    course.type_in([rounded[0], rounded[1] | {"id": "202600000002"}], course.dealt)
    assert [row["seed"] for row in course.deal(roster)] == ["1", "2", "3"]


def test_a_class_too_large_for_the_site_is_told_what_to_build(course, capsys):
    assert SEEDS[-1] == seeds.LAST_ON_SITE
    course.deal("Email\n" + "".join(f"mu{n}@example.org\n" for n in range(len(SEEDS) + 2)))
    assert 'make book SEEDS="301 302"' in capsys.readouterr().out


@pytest.mark.parametrize("footer", ["", "Total,,,,35", ",,,,35", "Gesamt,,,2,35"])
def test_rows_that_are_no_students_are_left_out(course, footer, capsys):
    dealt = course.deal((FILES / "canvas-roster.csv").read_text("utf-8") + footer)
    assert [(row["ID"], row["seed"]) for row in dealt] == [("801", "17"), ("802", "18")]
    assert capsys.readouterr().out.count("Left out") == 1 + bool(footer)


def test_a_total_in_the_column_of_ids_is_no_student(course):
    assert [row["id"] for row in course.deal(ROSTER + "Total,,3\n")] == ["007", "008"]


def test_a_workbook_can_be_the_roster(course):
    book = openpyxl.Workbook()
    for row in [["Class list"], [], ["Name", "Email", "ID", "Seed"], ["Zoë Exämple", "", "007", 1]]:
        book.active.append(row)
    book.create_sheet("Rooms").append(["Room", "Seats"])
    course.roster = course.roster.with_suffix(".xlsx")
    book.save(course.roster)
    save(right(1), course.handed_in / "examplezoe_1_quota.ipynb")
    assert course.mark()["007"]["numerical"] == "60"


@pytest.mark.parametrize(
    ("roster", "message"),
    [
        ("Matrikel,name\n1,A\n", 'no column of ids.*Head one "id"'),
        ("id,name,seed\n1,A,x\n", "the seed of A is 'x'"),
        ("id,name,seed\n1,A,1.000\n", "the seed of A is '1.000'"),
        ("id,name,seed\n01,A,1\n1,B,2\n", "cannot be told apart: 01, 1"),
        ("id,name\n2.026E+11,A\n", "rounded.*export the roster again"),
        ("id,name\n1,A,B\n2,C\n", "more cells than the header"),
    ],
)
def test_a_roster_that_cannot_be_used_says_why(course, roster, message):
    with pytest.raises(SystemExit, match=message) as stop:
        course.deal(roster)
    assert "=" not in str(stop.value) and not course.dealt.exists()
