"""Read what a student handed in. Nothing in it is run."""

import builtins
import json
import keyword
import re
from dataclasses import dataclass, field
from typing import Any

from fairnb.coursework import SEED_LINE, WORKING
from publishing.course.marker.scheme import Scheme, schemes

SEED = re.compile(re.escape(SEED_LINE).replace(r"\{\}", r"(\d{1,40})"))
# pandas and numpy print a long list over several lines, and indent all but the first.
ANSWER = re.compile(r"^(\d[a-z]) (.*(?:\n .*)*)", re.MULTILINE)
LISTS_ANSWERS = re.compile(r"(^|; *)(hand_in\(|for part, answer in answers\.items)", re.MULTILINE)
PLACEHOLDER = "*Write your answer here.*"
# Strings, comments and attributes are matched so as to be passed over.
VARIABLE = re.compile(r"""#.*|"[^"\n]*"|'[^'\n]*'|\.\w+|\b([^\W\d]\w*)""")
NOT_DATA = {"", "answers", "working", "fairnb", "np", "pd", *keyword.kwlist, *dir(builtins)}


@dataclass
class Submission:
    """One file. `fault` says why it cannot be marked, and `doubts` what a person should check."""

    name: str = field(compare=False)
    fault: str = ""
    label: str = field(default="", compare=False)  # whose the course's system says that it is
    student: str = field(default="", compare=False)  # what they typed as their id
    assignment: str = ""
    seeds: set[int] = field(default_factory=set)
    answers: dict[str, str] = field(default_factory=dict)
    working: dict[str, str] = field(default_factory=dict)
    written: dict[str, str] = field(default_factory=dict)
    typed_in: set[str] = field(default_factory=set, compare=False)
    doubts: list[str] = field(default_factory=list)


def read(name: str, content: bytes) -> Submission:
    """Read a notebook, whatever its name ends with."""
    try:
        notebook = json.loads(content)
        found = _notebook(name, notebook["cells"])
        found.student = str(notebook.get("metadata", {}).get("student") or "")[:200]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        damaged = name.lower().endswith(".ipynb")
        return Submission(name, "is damaged" if damaged else "is not a notebook")
    return found


def _notebook(name: str, cells: list[dict[str, Any]]) -> Submission:
    prose = "\n".join(_source(cell) for cell in cells if cell["cell_type"] == "markdown")
    scheme = max(schemes().values(), key=lambda each: _likeness(each, prose))
    if _likeness(scheme, prose) < 2:
        return Submission(name, "is a notebook, but not one of the assignments")
    code = [cell for cell in cells if cell["cell_type"] == "code"]
    seeds = SEED.findall("\n".join([prose, *map(_printed, code)]))
    found = Submission(name, assignment=scheme.name, seeds=set(map(int, seeds)))
    found.written, found.typed_in = _written(scheme, cells), _typed_in(scheme, cells)

    lists = [cell for cell in code if LISTS_ANSWERS.search(_source(cell))]
    if not lists:
        found.fault = "has lost its last cell, which lists the answers"
        return found
    last = max(reversed(lists), key=_count)
    found.answers = {part: " ".join(text.split()) for part, text in ANSWER.findall(_printed(last))}
    for output in last.get("outputs", []):
        steps = output.get("data", {}).get(WORKING, {})
        found.working |= {step: str(stored) for step, stored in steps.items()}
    if not found.answers:
        found.fault = "was saved with no output from its last cell, which lists the answers"
    elif set(found.answers.values()) == {"None"}:
        found.fault = "lists every answer as None, so it was not filled in or not run again"
    answering = [cell for cell in code if "answers" in _source(cell) and cell not in lists]
    if any(_count(cell) > _count(last) > 0 for cell in answering):
        found.doubts.append("The answers were listed before another cell ran, and may be stale.")
    if _count(last) and not all(map(_count, answering)):
        found.doubts.append("A cell that sets answers was not run.")
    if any(out["output_type"] == "error" for cell in code for out in cell.get("outputs", [])):
        found.doubts.append("A cell stopped with an error.")
    return found


def _likeness(scheme: Scheme, prose: str) -> int:
    titles = [scheme.title, *(question.title for question in scheme.numerical + scheme.written)]
    return sum(title in prose for title in titles)


def _typed_in(scheme: Scheme, cells: list[dict[str, Any]]) -> set[str]:
    """Give the questions for which no cell uses the data, or anything that came from it."""
    data = set(VARIABLE.findall(scheme.first)) - NOT_DATA
    worked, current = set(), ""
    for cell in cells:
        source = _source(cell)
        if cell["cell_type"] != "code":
            heading = re.search(r"^## (Question (\d)|Your answers)", source, re.MULTILINE)
            current = heading[2] if heading else current
        elif (names := set(VARIABLE.findall(source)) - NOT_DATA) & data:
            data |= names
            worked |= {current, *re.findall(r"""(\d)[a-z]["']""", source)}
    return {question.number for question in scheme.numerical} - worked


def _written(scheme: Scheme, cells: list[dict[str, Any]]) -> dict[str, str]:
    """Gather what the student added under each written question, in whichever cells."""
    texts: dict[str, list[str]] = {question.number: [] for question in scheme.written}
    current = None
    for cell in cells:
        source = _source(cell)
        current = next((q for q in scheme.written if f"## {q.title}" in source), current)
        if "## Your answers" in source and "for the marker" in source:
            current = None
        if LISTS_ANSWERS.search(source):
            current = scheme.written[-1]  # anything below goes with the last question
            continue
        if current is None:
            continue
        ours = set(current.prompt.splitlines()) - {""}
        lines = [line for line in source.splitlines() if line not in ours]
        shown = [output.get("data", {}) for output in cell.get("outputs", [])]
        pieces = ["\n".join(lines).replace(PLACEHOLDER, ""), _printed(cell)]
        pieces += ["".join(data.get("text/plain", "")) for data in shown]
        if cell.get("attachments") or any("image/png" in data for data in shown):
            pieces.append("[There is a picture here. Open the notebook to see it.]")
        texts[current.number] += [piece.strip("\n") for piece in pieces if piece.strip()]
    return {number: "\n\n".join(pieces) for number, pieces in texts.items()}


def _source(cell: dict[str, Any]) -> str:
    return "".join(cell["source"])


def _printed(cell: dict[str, Any]) -> str:
    outputs = cell.get("outputs", [])
    return "".join("".join(out["text"]) for out in outputs if out.get("name") == "stdout")


def _count(cell: dict[str, Any]) -> int:
    return int(cell.get("execution_count") or 0)
