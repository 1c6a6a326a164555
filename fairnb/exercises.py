"""Checks for the book's exercises. The keys are in their own files, so no cell gives one away."""

import copy
import re
import tomllib
from collections.abc import Callable
from importlib.resources import files
from typing import Any

import numpy as np

_NUMBER = re.compile(r"([-+]?\d*\.?\d+(?:e[-+]?\d+)?)\s*(%?)")
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}\b)")
_COUNTED = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
_TRUTHS = {"true": True, "yes": True, "false": False, "no": False}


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
    readings = _readings(answer, wanted) if isinstance(answer, str) else [answer]

    def near(factor: int) -> bool:
        return any(_matches(each, factor * wanted, abs(factor) * within) for each in readings)

    if any(_matches(each, wanted, within) for each in readings):
        return "Right."
    if all(np.size(np.asarray(each, dtype=object)) != wanted.size for each in readings):
        return f"Not yet. Give {'one value' if wanted.size == 1 else f'a list of {wanted.size}'}."
    # Only a fraction other than 0 can have been given as a percentage.
    largest = np.abs(wanted).max() if wanted.dtype.kind in "if" else 0
    if 0 < largest <= 1 and near(100):
        return "Not yet, but close: give a fraction, such as 0.25 for 25%."
    if largest > 0 and near(-1):
        return "Not yet, but close: check the sign."
    return f"Not yet. {entry['hint']}"


def _readings(typed: str, wanted: np.ndarray) -> list[object]:
    """The ways to read an answer that is given as text. "1,347" may be 1347 or 1.347."""
    text = re.sub(r"(^|[=:,;(\[])\s*-\s+", r"\1-", re.sub("[−–]", "-", typed.lower()))
    words = [word for word in re.findall(r"[^\W_]+", text) if word != "and"]
    if wanted.dtype.kind == "U":
        return [words]
    if wanted.dtype.kind == "b":
        return [[_TRUTHS.get(word, word) for word in words]]
    words = [str(_COUNTED.index(word)) for word in words if word in _COUNTED] or words
    texts = [text] if wanted.size > 1 else [_THOUSANDS.sub("", text), text.replace(",", ".")]
    return [
        [float(number) / (100 if sign else 1) for number, sign in _NUMBER.findall(each)] or words
        for each in texts
    ]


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
