"""The gradebook. The marker works out some columns afresh, and the rest are the instructor's."""

import zlib
from pathlib import Path

from publishing.course.marker import roster, sheets
from publishing.course.marker.results import Result
from publishing.course.marker.scheme import Question, Scheme
from publishing.course.marker.sheets import Row

SUMS = ["total", "numerical"]
OURS = ["id", "name", "seed", "status", *SUMS, "written", "followed", "file", "version", "check"]
UNPLACED = (
    "These marks are kept, and not counted. If they belong to a student who is on the roster, "
    "give this row their id, and leave no other row with marks for them."
)


def read(path: Path) -> list[Row]:
    """Read the gradebook as the instructor left it."""
    if (workbook := path.with_suffix(".xlsx")).exists():
        raise ValueError(
            f'{workbook} may hold your marks. Save it as "CSV UTF-8" in place of {path.name}, '
            "and move the workbook away. Nothing was changed."
        )
    rows = sheets.read(path) if path.exists() else []
    return [dict.fromkeys(OURS, "") | row for row in rows]


def update(
    scheme: Scheme, results: list[Result], earlier: list[Row]
) -> tuple[list[Row], list[str]]:
    """Give a row for each result, then any typed row that is nobody's, and what was replaced."""
    found: dict[roster.Person, Row] = {}
    unplaced = []
    for old in sorted(earlier, key=lambda row: not any(_typed(scheme, row).values())):
        if (person := _whose(old, results)) and person not in found:
            found[person] = old
        elif any(_typed(scheme, old).values()):
            unplaced.append(old | {"status": "not on the roster", "check": UNPLACED})
    rows, lines = [], []
    for result in results:
        old = found.get(result.person, {})
        rows.append(new := _row(scheme, result, old))
        if changes := [
            f"{column} was {old[column]} and is now {new[column] or 'blank'}"
            for column in [*_parts(scheme.numerical), *SUMS]
            if old.get(column) and sheets.number(old[column]) != sheets.number(new[column])
        ]:
            advice = "Each run works these out afresh, so put a change of yours in adjustment."
            lines.append(f"{result.person}: {', '.join(changes)}. {advice}")
    return rows + unplaced, lines


def _parts(questions: list[Question]) -> list[str]:
    return [part for question in questions for part in question.parts]


def _typed(scheme: Scheme, row: Row) -> Row:
    ours = [*OURS, *_parts(scheme.numerical)]
    blank = dict.fromkeys([*_parts(scheme.written), "adjustment", "comment"], "")
    return blank | {column: cell for column, cell in row.items() if column not in ours}


def _whose(row: Row, results: list[Result]) -> roster.Person | None:
    """Know a row by its id, or by its name and seed if Excel has rounded the id."""
    id, name = roster.words(row["id"]), set(roster.words(row["name"]))
    fits = [each.person for each in results if roster.words(each.person.id) == id] or [
        each.person
        for each in results
        if name and name == set(roster.words(each.person.name)) and row["seed"] == str(each.seed)
    ]
    return fits[0] if len(fits) == 1 else None


def _row(scheme: Scheme, result: Result, old: Row) -> Row:
    """Give a student's row. A total stays blank until all that it adds up is known."""
    entries, essays = _typed(scheme, old), _parts(scheme.written)
    notes, numbers = list(result.notes), {}
    for column in [*essays, "adjustment"]:
        text, most = entries[column], scheme.worth.get(column)
        if (number := sheets.number(text)) is not None and (most is None or 0 <= number <= most):
            numbers[column] = number
        elif text:
            limits = f" from 0 to {most}" if most else ""
            notes.append(f"{column} is {text!r}, not a number{limits}.")

    # `version` names the notebook that the written marks were typed for.
    version = old.get("version", "")
    if file := result.file:
        now = f"v{zlib.crc32(ascii([file.answers, file.written]).encode()):08x}"
        if version in ("", now) or not any(entries[part] for part in essays):
            version = now
        else:
            notes.append(
                "The notebook has changed since you marked it. Read it, and clear version."
            )

    numerical = sum(mark.marks for mark in result.marks.values())
    written = sum(numbers.get(part, 0) for part in essays)
    adjustment = numbers.get("adjustment", 0)
    total = numerical + written + adjustment
    all_written = set(essays) <= set(numbers)
    settled = all_written and ("adjustment" in numbers or not entries["adjustment"])
    if 0 < len(blank := [part for part in essays if not entries[part]]) < len(essays):
        notes.append(f"No total until you mark {', '.join(blank)}. Type 0 for no answer.")
    if result.marks and adjustment > 0:
        notes.append("The adjustment is added to the numerical marks, and does not replace them.")
    # An adjustment stands in for numerical marks that the marker could not give. A penalty does
    # not, and nor does a 0 beside marks for writing that was never found.
    zero_will_do = "adjustment" in numbers and (result.status != "missing" or not written)
    if settled and not (result.marks or adjustment > 0 or adjustment == 0 and zero_will_do):
        settled = False
        notes.append("No total, until a notebook is marked or adjustment has its numerical marks.")
    if settled and not 0 <= total <= 100:
        settled = False
        notes.append(f"No total, since {total:g} is outside 0 to 100. Change the adjustment.")
    return {
        "id": result.person.id,
        "name": result.person.name,
        "seed": "" if result.seed is None else str(result.seed),
        "status": result.status,
        "total": f"{total:g}" if settled else "",
        "numerical": f"{numerical:g}" if result.marks else "",
        "written": f"{written:g}" if all_written else "",
        **entries,
        **{column: f"{number:g}" for column, number in numbers.items()},
        **{
            p: f"{result.marks[p].marks:g}" if result.marks else ""
            for p in _parts(scheme.numerical)
        },
        "followed": " ".join(p for p, mark in result.marks.items() if mark.verdict == "follows"),
        "file": file.name if file else "",
        "version": version or "none",
        "check": " ".join(notes),
    }
