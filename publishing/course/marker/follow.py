"""Mark the numerical answers, so that a slip costs marks once.

The assignment's own solutions are run again, question by question, down the path that the student
took: with their earlier answers, their working, and any usual slip that gives their numbers. An
answer earns its marks if it agrees with the key or with that path. Only our code runs.
"""

import ast
import io
import warnings
from collections.abc import Collection
from contextlib import chdir, redirect_stdout, suppress
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd

from publishing.course import assignment_data
from publishing.course.marker import values
from publishing.course.marker.scheme import Question, Scheme, Slip, schemes


@dataclass(frozen=True)
class Mark:
    """The verdict on one part. `given` is the student's own text."""

    given: str
    right: str
    marks: float
    verdict: str
    note: str = ""


@dataclass(frozen=True)
class Run:
    """One way through a question. `fits` are the parts in which it has the student's answer."""

    code: str
    answers: dict[str, Any]
    steps: dict[str, Any]
    names: dict[str, Any]
    fits: set[str]


class Theirs(dict):
    """Keeps what the solutions work out, but gives them the student's value when they read it."""

    def __init__(self, theirs: dict[str, Any]) -> None:
        self.theirs = theirs

    def __getitem__(self, name: str) -> Any:
        return self.theirs[name] if name in self.theirs else super().__getitem__(name)


@cache
def solution(assignment: str, seed: int) -> dict[str, Any]:
    """Give the variables of an assignment's solutions for a seed, `key` among them."""
    scheme, names = schemes()[assignment], {"__name__": "solution"}
    with TemporaryDirectory() as folder, chdir(folder), redirect_stdout(io.StringIO()):
        for name, content in assignment_data.files(seed).items():
            Path(name).write_bytes(content)
        for code in [scheme.first, *(question.code for question in scheme.numerical), scheme.last]:
            exec(code, names)
    return names


def mark(
    scheme: Scheme,
    seed: int,
    printed: dict[str, str],
    working: dict[str, str],
    typed_in: Collection[str] = (),
) -> dict[str, Mark]:
    """Mark every numerical part, from the text of each answer and the stored working.

    A question that was `typed_in`, with no code, is a guess unless one of its numbers is right or
    comes from a usual slip. Nothing follows from a guess, and guesses alone earn nothing.
    """
    solved = solution(scheme.name, seed)
    student = Student(scheme, solved, printed, working)
    marks = student.marks()
    numbers = [part for part, x in student.given.items() if isinstance(x, float)]
    hits = [part for part in numbers if marks[part].marks or marks[part].note]
    # Among many misses, a few round numbers may be right by luck.
    lucky = 4 * len(hits) < len(numbers) and all(len(printed[part]) <= 5 for part in hits)
    guessed = set(typed_in) - {part[0] for part in hits if not lucky}
    if not (guesses := {part for part in student.given if part[0] in guessed}):
        return marks
    strict = Student(scheme, solved, printed, working)
    strict.carried = {part: x for part, x in strict.carried.items() if part not in guesses}
    code = "".join(question.code for question in scheme.numerical if question.number in guessed)
    strict.steps = {name: x for name, x in strict.steps.items() if f'["{name}"]' not in code}
    earned = {} if guesses == set(student.given) else strict.marks()
    note = "This rests on answers for which your notebook shows no work."
    for part, each in marks.items():
        if each.marks and not (earned and earned[part].marks):
            marks[part] = replace(each, marks=0, verdict="no work", note=note)
    return marks


class Student:
    """One student's answers, and how far along their path the solutions have got."""

    def __init__(
        self,
        scheme: Scheme,
        solved: dict[str, Any],
        printed: dict[str, str],
        working: dict[str, str],
    ) -> None:
        self.scheme, self.printed, self.solved = scheme, printed, solved
        self.key, self.tolerance = solved["answers"], solved["key"]["tolerance"]
        self.given = {
            part: value
            for part, like in self.key.items()
            if (value := values.answer(printed.get(part, ""), like)) is not None
        }
        # An assignment's first table has a row for each candidate.
        data = next(value for value in solved.values() if isinstance(value, pd.DataFrame))
        self.steps = {
            name: step
            for name, like in solved.get("working", {}).items()
            if (step := values.step(working.get(name, ""), like, data)) is not None
        }
        self.names = dict(solved)
        # A zero typed as a guess would make later answers zero as well.
        self.carried = {part: x for part, x in self.given.items() if x != 0 or x is False}
        self.paid_for_percent = False
        self.unpaid = ""  # a question with a slip in its working, but none in its answers

    def marks(self) -> dict[str, Mark]:
        """Judge every part."""
        marks = {part: self.verdict(part, {}) for part in self.key}
        # Past the last wrong answer there is nothing to follow.
        last = max((part for part, each in marks.items() if each.verdict == "wrong"), default="")
        for question in self.scheme.numerical:
            if question.number <= last:
                marks |= self.follow(question)
        return marks

    def follow(self, question: Question) -> dict[str, Mark]:
        """Mark a question, and leave the variables as the student would have had them."""
        start = dict(self.names)
        path = self._run(question, start, question.code, {})
        # Someone who slipped earlier may have done this step properly.
        proper = {name: self.solved["working"][name] for name in path.steps}
        if proper:
            path = _closest(path, self._run(question, start, question.code, proper))

        right = path.fits | self._fitting(question, self.key)
        wrong = set(question.parts) & set(self.given) - right
        theirs = {name: self.steps[name] for name in proper if name in self.steps}
        explained: dict[str, Slip] = {}
        taken = path
        for slip in question.slips:
            if wrong <= set(explained):
                break
            slipped = self._run(question, start, slip.code, {})
            if self._believable(slipped, path, wrong) and _same(theirs, slipped.steps):
                explained = dict.fromkeys(slipped.fits & wrong, slip) | explained
                taken = _closest(taken, slipped)
        marks = {p: self.verdict(p, path.answers, explained.get(p)) for p in question.parts}
        self.paid_for_percent |= any(self._percent(p, taken.answers) for p in question.parts)

        # Their own working covers any other slip, unless their answers plainly came from elsewhere.
        if theirs:
            own = self._run(question, start, taken.code, taken.steps | theirs)
            if _closest(own, taken) is own:
                if not wrong and _same(proper, path.steps) and not _same(theirs, proper):
                    self.unpaid = question.number
                taken = own
        self.names.update(taken.names)
        return marks

    def verdict(self, part: str, path: dict[str, Any], slip: Slip | None = None) -> Mark:
        """Judge one part against the key, and against the answers on the student's path."""
        text, full = self.printed.get(part, ""), self.scheme.worth[part]

        def given(marks: float, verdict: str, note: str = "") -> Mark:
            return Mark(text, values.shown(self.key[part]), marks, verdict, note)

        if text in ("", "None"):
            return given(0, "no answer")
        if part not in self.given:
            return given(0, "unreadable", "This is not the kind of answer that was asked for.")
        if self._agrees(part, self.key):
            return given(full, "right")
        if self._agrees(part, path):
            if number := self.unpaid:
                self.unpaid = ""
                return given(
                    0, "wrong", f"A slip in your working for Question {number} shows here."
                )
            return given(full, "follows", "Right, given your earlier work.")
        if self._percent(part, path):
            if self.paid_for_percent:
                return given(full, "follows", "A percentage again, which costs marks only once.")
            return given(0, "wrong", "This is a percentage, and a fraction was asked for.")
        if slip and slip.earns == 1:
            return given(full, "follows", "Right, given your earlier work.")
        if slip:
            return given(full * slip.earns, "wrong", f"You get this if you {slip.says}.")
        return given(0, "wrong")

    def _run(
        self, question: Question, start: dict[str, Any], code: str, steps: dict[str, Any]
    ) -> Run:
        """Run one of our solutions from a saved point, with some steps of working put in."""
        answers, working = Theirs(self.carried), Theirs(steps)
        # One dictionary serves throughout, since the solutions' functions look names up in it.
        self.names.update(start, answers=answers, working=working)
        with redirect_stdout(io.StringIO()), warnings.catch_warnings(action="ignore"):
            for statement in ast.parse(code).body:
                # A student's number may be impossible, such as a share of 25. Nothing follows
                # from it then, and the rest of the solution goes on.
                with suppress(ArithmeticError, LookupError, TypeError, ValueError):
                    exec(ast.unparse(statement), self.names)
        ours, steps = dict(answers.items()), dict(working.items()) | steps
        return Run(code, ours, steps, dict(self.names), self._fitting(question, ours))

    def _fitting(self, question: Question, ours: dict[str, Any]) -> set[str]:
        return {p for p in question.parts if self._agrees(p, ours) or self._hundredfold(p, ours)}

    def _believable(self, slipped: Run, path: Run, wrong: set[str]) -> bool:
        """A slip must give one of the wrong numbers, and change nothing against the student."""
        return any(isinstance(self.given[part], float) for part in slipped.fits & wrong) and all(
            part in slipped.fits
            or values.agrees(ours, path.answers.get(part), self.tolerance[part])
            for part, ours in slipped.answers.items()
            if part in self.given
        )

    def _agrees(self, part: str, ours: dict[str, Any]) -> bool:
        return values.agrees(self.given.get(part), ours.get(part), self.tolerance[part])

    def _hundredfold(self, part: str, ours: dict[str, Any]) -> bool:
        fraction = part in self.solved["fractions"]
        return fraction and values.is_percentage(self.given.get(part), ours.get(part))

    def _percent(self, part: str, path: dict[str, Any]) -> bool:
        right = self._agrees(part, self.key) or self._agrees(part, path)
        return not right and (self._hundredfold(part, self.key) or self._hundredfold(part, path))


def _closest(*runs: Run) -> Run:
    """Give the run that has most of the student's answers, or the first of equals."""
    return max(runs, key=lambda run: len(run.fits))


def _same(theirs: dict[str, Any], ours: dict[str, Any]) -> bool:
    gaps = [(1.0 * step - 1.0 * ours.get(name, np.nan)).to_numpy() for name, step in theirs.items()]
    return all((abs(gap) < 0.001).all() for gap in gaps)
