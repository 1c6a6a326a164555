"""Deal a class's seeds, and mark its notebooks without running any of them."""

from collections import Counter
from pathlib import Path

from publishing.course.marker import download, gradebook, matching, pages, results, roster, sheets
from publishing.course.marker.scheme import Scheme, schemes
from publishing.course.marker.seeds import Seeds
from publishing.course.marker.submission import Submission


def deal(roster_file: Path) -> list[str]:
    """Give a seed to each student who has none, and say where they are."""
    people, lines = roster.read(roster_file)
    seeds = Seeds(roster_file, people)
    return [
        *lines,
        *seeds.deal(people, {}),
        f"Hand out the seeds in {seeds.path}, and keep that file.",
    ]


def run(
    roster_file: Path, submissions: Path, out: Path, assignment: str = "", column: str = ""
) -> list[str]:
    """Write the marks into a subfolder of `out` named for the assignment, and sum them up."""
    if out.resolve().is_relative_to(submissions.resolve()):
        raise ValueError(f"The marks cannot go inside {submissions}. Name another folder.")
    people, lines = roster.read(roster_file)
    seeds = Seeds(roster_file, people)
    files = download.read(submissions, ours=[roster_file, seeds.path])
    scheme = _scheme(assignment, files)
    column = _column(column, scheme, people[0].row)
    folder = out / scheme.name
    earlier = gradebook.read(folder / "gradebook.csv")

    own, doubts, strays = matching.share_out(files, people, seeds.of)
    stated = {person: min(file.seeds) for person in own for file in own[person] if file.seeds}
    # An anonymous student has a seed under another id, which a late notebook will state.
    lines += seeds.deal([person for person in people if person.name], stated)
    marked = results.gather(scheme, own, doubts, seeds.of)
    rows, replaced = gradebook.update(scheme, marked, earlier)
    students = list(zip(marked, rows, strict=False))
    listed = [row for row in rows if row["status"] != "marked" or row["check"]]
    lines += [f"{row['name']} ({row['id']}): {row['status']}. {row['check']}" for row in listed]
    lines += strays + replaced
    # A blank would erase a mark in Canvas, so a student with no total has no row.
    totals = [
        roster.cells(result.person.row, roster.IDENTIFYING) | {column: row["total"]}
        for result, row in students
        if row["total"]
    ]

    folder.mkdir(parents=True, exist_ok=True)
    (folder / ".gitignore").write_bytes(b"# Students' marks belong in no repository.\n*\n")
    sheets.write(folder / "gradebook.csv", rows)
    sheets.write(folder / "import.csv", totals, upload=True)
    pages.write(folder, scheme, students, lines)
    done = sum(bool(result.marks) for result in marked)
    return [
        *lines,
        f"import.csv has totals for {len(totals)}, in the column {column!r}.",
        f"Marked {done} of {len(people)} for {scheme.name}. Open {folder / 'index.html'}",
    ]


def _scheme(asked: str, files: list[Submission]) -> Scheme:
    """Give the assignment that was asked for, or else the one that most notebooks are."""
    counts = Counter(file.assignment for file in files if file.assignment)
    for name, scheme in schemes().items():
        if asked in (name, name.split("_")[0]) or not asked and counts[name] > counts.total() / 2:
            return scheme
    found = ", ".join(f"{count} of {name}" for name, count in counts.items()) or "no assignment"
    raise ValueError(
        f"Say which to mark, as in ASSIGNMENT=1 or --assignment=1. The download holds {found}."
    )


def _column(asked: str, scheme: Scheme, row: sheets.Row) -> str:
    """Give the heading for the totals: the roster's that begins as asked, or else a new one."""
    start = " ".join(roster.words(asked or scheme.title))
    fits = list(roster.cells(row, f"{start}( .*)?"))
    if asked and len(fits) != 1:
        raise ValueError(f"The column must be the start of just one of these: {list(row)}.")
    # Moodle's worksheet is for one assignment, and calls its column "Grade".
    return fits[0] if len(fits) == 1 else "Grade" if "Grade" in row else scheme.title
