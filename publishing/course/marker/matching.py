"""Whose is each file? Its path decides, or else the id typed in it, or else its seed."""

import re

from publishing.course.marker.roster import Person, words
from publishing.course.marker.submission import Submission

# The assignment's own name, a seed, a second download's "(1)" and the time of handing in.
NOT_A_PERSON = re.compile(
    r"(?<!\d)(1_quota|2_survey|3_committee)|assignment\W?[123](?!\d)|seed.?\d+|\(\d\)"
    r"|\d{4}(-\d\d){5}",
    re.IGNORECASE,
)


def share_out(
    files: list[Submission], people: list[Person], seeds: dict[Person, int]
) -> tuple[dict[Person, list[Submission]], dict[Person, list[str]], list[str]]:
    """Give each person's files, the doubts about each, and a line about each file of nobody's."""
    own: dict[Person, list[Submission]] = {person: [] for person in people}
    doubts: dict[Person, list[str]] = {person: [] for person in people}
    strays = []
    clues = [(file, *_clues(file, people, seeds)) for file in files]
    # A seed alone may be a slip or a copy, so it never sets a file beside one that names them.
    named = {p for file, path, typed, _ in clues if file.assignment for p in path or typed}
    for file, path, typed, seed in clues:
        owners = path or typed or [person for person in seed if person not in named]
        # The later clues choose among equals. Only a path, which the system wrote, overrules them.
        for clue in filter(None, [typed, seed]):
            owners = [person for person in owners if person in clue] or (owners if path else [])
        if len(owners) != 1:
            likely = list(dict.fromkeys(path + typed + seed))
            whose = f"It may be from {_listed(likely)}" if likely else "It names nobody"
            strays.append(
                f"{file.name} was given to nobody. {whose} on the roster. "
                "Put its owner's id and name at the start of its name, in an unzipped copy."
            )
            for person in likely:
                doubts[person].append(f"{file.name} may be theirs.")
            continue
        own[owner := owners[0]].append(file)
        if typed and owner not in typed:
            doubts[owner].append(f"The id typed in {file.name} is that of {_listed(typed)}.")
        if not (path or typed):
            doubts[owner].append(f"{file.name} was matched by its seed alone.")
    return own, doubts, strays


def _clues(
    file: Submission, people: list[Person], seeds: dict[Person, int]
) -> tuple[list[Person], list[Person], list[Person]]:
    # The browser ends a file's name with what the student typed, which is no second witness.
    start, _, end = file.name.partition(f"assignment_{file.assignment}_")
    typed = words(file.student)
    rest = [word for word in words(NOT_A_PERSON.sub(" ", end)) if word not in typed]
    path = _named((*words(NOT_A_PERSON.sub(" ", f"{file.label} {start}")), *rest), people)
    # A folder as `make course` wrote it is named for its seed.
    folders = set(map(int, re.findall(r"seed-(\d+)", file.name)))
    return (
        path or [person for person in seeds if seeds[person] in folders],
        _named(typed, people),
        [person for person in seeds if file.seeds == {seeds[person]}],
    )


def _named(text: tuple[str, ...], people: list[Person]) -> list[Person]:
    """Give those who have most of their ids and their name in some words."""
    runs = {"".join(text[at : at + size]) for at in range(len(text)) for size in range(1, 13)}

    def score(person: Person) -> int:
        # Moodle's "Participant 7" is only the number in a path that has their name.
        ids = {"".join(words(id.removeprefix("Participant "))) for id in person.ids.values()}
        name = words(person.name)
        orders = {"".join(name[at:] + name[:at]) for at in range(len(name))}
        return len(ids & runs) + bool(orders & runs)

    scores = {person: score(person) for person in people}
    most = max(scores.values())
    return [person for person in people if scores[person] == most > 0]


def _listed(people: list[Person]) -> str:
    return " or ".join(map(str, people))
