"""Deal the seeds. A file beside the roster remembers them, and never forgets a student."""

from itertools import count
from pathlib import Path

from publishing.course.marker import roster, sheets
from publishing.course.marker.roster import Person
from publishing.course.marker.sheets import Row

FILE = "dealt-seeds.csv"
LAST_ON_SITE = 300


class Seeds:
    """The seed that each student has, from the roster or else from the file."""

    def __init__(self, roster_file: Path, people: list[Person]) -> None:
        self.path = roster_file.with_name(FILE)
        self.rows = sheets.read(self.path) if self.path.exists() else []
        self.recorded: dict[Person, int] = {}
        clues = {person: _clues(person.ids) | {_name(person.row)} for person in people}
        for row in self.rows:
            theirs = _clues(row)
            fits = [person for person in people if theirs & clues[person]]
            if len(fits) > 1 and any(person.seed is None for person in fits):
                ids = " and ".join(person.id for person in fits)
                raise ValueError(f"A row of {self.path} fits {ids}. Type its ids in full.")
            if (seed := roster.seed(self.path, row)) is not None:
                self.recorded |= dict.fromkeys(fits, seed)
        self.of = self.recorded | {each: each.seed for each in people if each.seed is not None}

    def deal(self, people: list[Person], stated: dict[Person, int]) -> list[str]:
        """Let a notebook's `stated` seed stand for a missing one, and give `people` new ones."""
        # "first seed" keeps a seed out of the deal after the instructor has changed "seed".
        taken = {
            roster.seed(self.path, row, c) for row in self.rows for c in ("seed", "first seed")
        }
        taken |= set(self.of.values())
        stated = {person: seed for person, seed in stated.items() if person not in self.of}
        free = (seed for seed in count(1) if seed not in taken and seed not in stated.values())
        dealt = {each: next(free) for each in people if each not in self.of | stated}
        # A stated seed that is on record already is another's, or theirs under another id.
        kept = self.of | {each: seed for each, seed in stated.items() if seed not in taken} | dealt
        self.of |= stated | dealt
        new = [
            roster.cells(person.row, roster.IDENTIFYING) | {"seed": f"{n}", "first seed": f"{n}"}
            for person, n in kept.items()
            if self.recorded.get(person) != n
        ]
        if new:
            sheets.write(self.path, self.rows + new)
        lines = [f"New seeds: {len(dealt)}, at the end of {self.path}."] if dealt else []
        if stated:
            ids = ", ".join(person.id for person in stated)
            lines.append(f"No seed was on record for {ids}, so each notebook's own was used.")
        if beyond := " ".join(str(seed) for seed in dealt.values() if seed > LAST_ON_SITE):
            lines.append(
                f'The site has no data for some. Publish your own, from: make book SEEDS="{beyond}"'
            )
        return lines


def _clues(row: Row) -> set[tuple[str, ...]]:
    """What a student is known by from one export to the next. A name only mends a rounded id."""
    return {
        _name(row)
        if roster.ROUNDED.fullmatch(id)
        else ("@" if "@" in id else heading.casefold(), *roster.words(id))
        for heading, id in roster.cells(row, roster.IDS).items()
        if roster.words(id)
    }


def _name(row: Row) -> tuple[str, ...]:
    return ("name", *sorted(roster.words(roster.name(row))))
