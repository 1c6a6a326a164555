"""Checks for the book's exercises. The keys are in their own files, so no cell gives one away."""

import copy
import tomllib
from collections.abc import Callable
from importlib.resources import files
from typing import Any

import numpy as np


def check(exercise: str, answer: object) -> None:
    """Say whether `answer` is right, with a hint if it is not.

    Where the exercise asks for a function, give the function. It is tried on several cases, and the
    smallest on which it fails is shown.

    Examples
    --------
    >>> from fairnb.exercises import check
    >>> check("1.1", None)
    Not yet: replace None with your answer.
    """
    key, cases = _read("answers.toml"), _read("cases.toml")
    if exercise in cases:
        print(_try(answer, cases[exercise]))
        return
    if exercise not in key:
        raise ValueError(f"There is no exercise {exercise!r}. Name one as text, such as '1.1'.")
    print(_reply(list(answer) if isinstance(answer, set) else answer, key[exercise]))


def _reply(answer: object, entry: dict[str, Any]) -> str:
    wanted, within = np.ravel(entry["answer"]), entry.get("within", 0)
    if answer is None:
        return "Not yet: replace None with your answer."
    if _matches(answer, wanted, within):
        return "Right."
    if len(given := np.ravel(np.asarray(answer, dtype=object))) != wanted.size:
        return f"Not yet. Give {'one value' if wanted.size == 1 else f'a list of {wanted.size}'}."
    if wanted.dtype.kind != "U" and any(isinstance(each, str) for each in given):
        return f"Not yet. Give {'True or False' if wanted.dtype == bool else 'a number'}, not text."
    # Only a fraction other than 0 can have been given as a percentage.
    largest = np.abs(wanted).max() if wanted.dtype.kind in "if" else 0
    if 0 < largest <= 1 and _matches(answer, 100 * wanted, 100 * within):
        return "Not yet, but close: give a fraction, such as 0.25 for 25%."
    if largest > 0 and _matches(answer, -wanted, within):
        return "Not yet, but close: check the sign."
    return f"Not yet. {entry['hint']}"


def _read(name: str) -> dict[str, Any]:
    return tomllib.loads((files("fairnb") / name).read_text(encoding="utf-8"))


def _try(function: object, cases: list[dict[str, Any]]) -> str:
    if not callable(function):
        return "Not yet: give check the function itself, with no brackets after its name."
    for case in cases:
        if fault := _fault(function, case):
            call = f"{getattr(function, '__name__', 'f')}({', '.join(map(repr, case['given']))})"
            return f"Not yet. {call} should give {case['answer']}, but {fault}. {case['hint']}"
    return "Right."


def _fault(function: Callable[..., object], case: dict[str, Any]) -> str:
    try:
        result = function(*copy.deepcopy(case["given"]))
    except Exception as error:
        return f"it raised {type(error).__name__}: {error}"
    if result is None:
        return "it returns nothing"
    if _matches(result, np.ravel(case["answer"]), case.get("within", 0.001)):
        return ""
    with np.printoptions(legacy="1.25"):  # 0.5, and not np.float64(0.5)
        return f"it gave {result.tolist() if hasattr(result, 'tolist') else result!r}"


def _matches(answer: object, wanted: np.ndarray, within: float) -> bool:
    try:
        given = np.ravel(np.asarray(answer, dtype=str if wanted.dtype.kind == "U" else float))
    except (TypeError, ValueError):
        return False
    if given.shape != wanted.shape:
        return False
    if wanted.dtype.kind == "U":
        return sorted(np.char.lower(given)) == sorted(np.char.lower(wanted))
    return bool(np.allclose(given, wanted, rtol=0, atol=within + 1e-9, equal_nan=True))
