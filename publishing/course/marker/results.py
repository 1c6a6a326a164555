"""Mark each student's one notebook, or say why that cannot be done."""

from dataclasses import dataclass, field
from itertools import permutations

from tqdm import tqdm

from publishing.course.marker import follow, seeds
from publishing.course.marker.roster import Person
from publishing.course.marker.scheme import Scheme
from publishing.course.marker.submission import Submission


@dataclass
class Result:
    """How one student stands. `notes` are for the instructor, and may name other students."""

    person: Person
    seed: int | None
    status: str = "marked"
    notes: list[str] = field(default_factory=list)
    file: Submission | None = None
    marks: dict[str, follow.Mark] = field(default_factory=dict)


def gather(
    scheme: Scheme,
    own: dict[Person, list[Submission]],
    doubts: dict[Person, list[str]],
    seed_of: dict[Person, int],
) -> list[Result]:
    """Give a result for each person, from their files."""
    people = tqdm(own, desc="Marking", leave=False, disable=None)
    results = [_result(scheme, person, seed_of.get(person), own[person]) for person in people]
    for result in results:
        result.notes += doubts[result.person]
    for one, other in permutations(results, 2):
        if one.file and other.file and (facts := _in_common(one.file, other.file)):
            one.notes.append(f"The same as in the notebook of {other.person}: {', '.join(facts)}.")
    return results


def _result(scheme: Scheme, person: Person, seed: int | None, files: list[Submission]) -> Result:
    notebooks = [file for file in files if file.assignment == scheme.name]
    others = [
        f"{file.name} {f'is assignment {file.assignment}' if file.assignment else file.fault}."
        for file in files
        # Beside the notebook, its data, a receipt and the other assignments are to be expected.
        if file not in notebooks
        and not (notebooks and (file.assignment or file.name.endswith((".csv", ".txt"))))
    ]
    if not files:
        return Result(person, seed, "missing")
    if not notebooks:
        wrong = any(file.assignment for file in files)
        return Result(person, seed, "wrong assignment" if wrong else "unreadable", others)
    file = notebooks[0]
    if any(each != file for each in notebooks):
        names = " and ".join(each.name for each in notebooks)
        note = f"{names} differ. Keep only the one to mark, in an unzipped copy."
        return Result(person, seed, "several files", [note, *others])
    if file.fault:
        return Result(person, seed, "not run", [f"{file.name} {file.fault}.", *others], file)
    if seed is None or file.seeds - {seed}:
        stated = " and ".join(map(str, sorted(file.seeds))) or "unknown"
        where = seeds.FILE if person.seed is None else "the roster"
        note = f"{file.name} is for seed {stated}, not {seed}. To accept it, edit {where}."
        return Result(person, seed, "wrong seed", [note, *others], file)

    marks = follow.mark(scheme, seed, file.answers, file.working, file.typed_in)
    notes = file.doubts + others
    if not file.seeds:
        notes.append(f"The notebook does not state its seed, so {seed} was used.")
    if parts := [part for part, mark in marks.items() if mark.verdict == "unreadable"]:
        notes.append(f"Could not read the answer to {', '.join(parts)}.")
    if parts := [part for part, mark in marks.items() if mark.verdict == "no work"]:
        notes.append(f"No marks for {', '.join(parts)}, which rest on answers with no work.")
    if blank := [number for number, text in file.written.items() if not text]:
        notes.append(f"Found no answer under Question {' or '.join(blank)}.")
    return Result(person, seed, "marked", notes, file, marks)


def _in_common(one: Submission, other: Submission) -> list[str]:
    """List what two notebooks share, beyond a few short answers that any two might."""
    given = {answer for answer in one.answers.items() if answer[1] != "None"}
    same = len(given & other.answers.items())
    facts = [f"seed {seed}" for seed in one.seeds & other.seeds]
    if same >= max(6, 0.75 * len(given)):
        facts.append(f"{same} of {len(given)} answers")
    for number, text in one.written.items():
        if len(text) >= 100 and text.split() == other.written[number].split():
            facts.append(f"the text under Question {number}")
    return facts
