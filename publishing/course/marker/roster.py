"""Who is in the class, read from a roster as a course's system exports it."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from publishing.course.marker import sheets
from publishing.course.marker.sheets import Row

# Patterns for headings, as `words` gives them.
IDS = (
    "s?id|identifier|id number|(student|candidate|user|integration|sis user|sis login) ?"
    "(id|number)|user ?name|login|e ?mail( address)?"
)
NAMES = ["name", "full name|student( name)?", "(first|given|fore) ?name", "(last|family|sur) ?name"]
# Canvas and Moodle refuse an import that lacks the last two.
IDENTIFYING = "|".join([IDS, *NAMES, "root account", "sections?", "last modified grade"])
ROUNDED = re.compile(r"\d([.,]\d+)?E\+\d+", re.IGNORECASE)  # what Excel makes of a long id


@dataclass(frozen=True, eq=False)
class Person:
    """A row of the roster. `ids` are all that tell them from the others, and `id` is one."""

    id: str
    name: str
    ids: Row
    seed: int | None
    row: Row

    def __str__(self) -> str:
        return f"{self.name} ({self.id})".lstrip()


def read(path: Path) -> tuple[list[Person], list[str]]:
    """Give the students, and a line about each row that is not one."""
    try:
        rows = sheets.read(path)
    except ValueError as error:
        try:  # these headings can find the roster among a workbook's other tables
            rows = sheets.read(path, ["id", "name", "seed"])
        except ValueError:
            raise error from None
    columns = sorted(cells(rows[0], IDS), key=lambda heading: words(heading) != ("id",))
    if not columns:
        raise ValueError(f'{path} has no column of ids among {list(rows[0])}. Head one "id".')
    named = any(map(name, rows))
    others = [row for row in rows if not _is_student(row, named)]
    rows = [row for row in rows if row not in others]
    counts = Counter((column, words(row[column])) for row in rows for column in columns)

    def sound(row: Row, column: str) -> bool:
        id = words(row[column])
        return bool(id) and counts[column, id] == 1 and not ROUNDED.fullmatch(row[column])

    key = next((column for column in columns if all(sound(row, column) for row in rows)), "")
    if not (key and rows):
        bad = ", ".join(row[columns[0]] or name(row) for row in rows if not sound(row, columns[0]))
        raise ValueError(
            f"In {path}, these ids are absent, rounded or cannot be told apart: {bad or 'all'}. "
            "Correct them, or export the roster again and do not save it from a spreadsheet."
        )
    people = [
        Person(
            row[key], name(row), {c: row[c] for c in columns if sound(row, c)}, seed(path, row), row
        )
        for row in rows
    ]
    firsts = [next(filter(None, row.values())) for row in others]
    return people, [f"Left out the roster's row {first!r}: not a student." for first in firsts]


def _is_student(row: Row, named: bool) -> bool:
    """Tell a student from Canvas's rows of points and its test student, and from a total."""
    ids = "".join(cells(row, IDS).values())
    label = named and not re.search(r"[^\W\d]", name(row)) and not re.search(r"[\d@]", ids)
    return bool(ids) and not label and name(row) != "Student, Test"


def cells(row: Row, pattern: str) -> Row:
    """Give the cells whose headings fit a pattern."""
    return {
        head: cell for head, cell in row.items() if re.fullmatch(pattern, " ".join(words(head)))
    }


def name(row: Row) -> str:
    """Give a row's name, whether it is in one column or two."""
    plain, full, first, last = (next(iter(cells(row, each).values()), "") for each in NAMES)
    return plain or full or f"{first} {last}".strip()


def seed(path: Path, row: Row, heading: str = "seed") -> int | None:
    """Give a row's seed, if it has one."""
    text = "".join(cells(row, heading).values())
    if text and not re.fullmatch(r"\d+([.,]00?)?", text):
        raise ValueError(f"In {path}, the seed of {name(row)} is {text!r}, not a whole number.")
    return int(re.split("[.,]", text)[0]) if text else None


@cache
def words(text: str) -> tuple[str, ...]:
    """Split a name or an id, without the accents, capitals and zeros that programs drop.

    >>> words("O'Exämple, Zoë_007")
    ('oexample', 'zoe', '7')
    """
    plain = re.sub(r"['’\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.casefold()))
    return tuple(re.sub(r"^0+(?=\d+$)", "", word) for word in re.findall(r"[^\W_]+", plain))
