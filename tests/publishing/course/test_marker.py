"""The marks for numerical answers, on made-up students whose notebooks were really run."""

import json
from copy import deepcopy

import pytest
from nbformat.v4 import new_code_cell

from fairnb.coursework import WORKING
from publishing.course.marker import follow, submission, values
from publishing.course.marker.scheme import schemes
from tests.publishing.course.made_up_course import (
    answering,
    right,
)
from tests.publishing.course.made_up_students import (
    CODE,
    COMMITTEE,
    QUOTA,
    SLIPS,
    SURVEY,
    USUAL,
    cell,
    notebook,
)


def marks(copy, seed=1):
    file = submission.read("a.ipynb", json.dumps(copy).encode())
    return follow.mark(schemes()[file.assignment], seed, file.answers, file.working, file.typed_in)


def lost(marked):
    return {part for part, mark in marked.items() if mark.verdict not in ("right", "follows")}


@pytest.mark.parametrize("assignment", [QUOTA, SURVEY, COMMITTEE])
def test_other_working_that_is_right_earns_everything(assignment):
    marked = marks(notebook(assignment, 2), seed=2)
    assert {mark.verdict for mark in marked.values()} == {"right"}
    assert sum(mark.marks for mark in marked.values()) == 60


@pytest.mark.parametrize("name", SLIPS)
def test_a_slip_costs_only_its_own_question(name):
    assignment, question, *edit = SLIPS[name]
    # A usual slip needs no working, so it is followed in notebooks of the first release too.
    marked = marks(notebook(assignment, 2, edit, working=name not in USUAL), seed=2)
    assert {part[0] for part in lost(marked)} == {question}
    assert any(mark.verdict == "follows" for mark in marked.values())


@pytest.mark.parametrize(("name", "seed"), [("ascending sort", 4), ("ranks by quality", 8)])
def test_a_tie_that_a_slip_brings_may_go_either_way(name, seed):
    marked = marks(notebook(QUOTA, seed, SLIPS[name][2:], working=False), seed)
    assert lost(marked) == {"1a", "1b", "1c"}


def test_two_slips_cost_two_questions():
    edits = [SLIPS[name][2:] for name in ("half the file", "f of the whole pool")]
    assert {part[0] for part in lost(marks(notebook(QUOTA, 1, *edits)))} == {"1", "5"}


def test_a_slip_that_its_own_question_hides_costs_one_later_part():
    # Two orange circles change places, which moves no B but changes quality.
    swap = (
        "first = best(pool, N)\n"
        "kind = pool.query(\"color == 'orange' and shape == 'circle'\")['perceived']\n"
        "first = pd.concat([first.drop(kind.idxmax()), pool.loc[[kind.idxmin()]]])"
    )
    marked = marks(notebook(QUOTA, 1, ("first = best(pool, N)", swap)))
    assert lost(marked) == {"2b"}
    assert marked["4a"].verdict == "follows"


def test_after_a_slip_a_number_that_follows_from_nothing_earns_nothing():
    slipped = notebook(QUOTA, 1, SLIPS["half the file"][2:])
    honest = marks(slipped)
    for part in ["2b", "4a", "6b"]:
        assert honest[part].verdict == "follows"
        off = answering(slipped, **{f"q{part}": 1.5 * float(honest[part].given) + 0.01})
        assert lost(marks(off)) == lost(honest) | {part}


@pytest.mark.parametrize("assignment", [QUOTA, SURVEY, COMMITTEE])
@pytest.mark.parametrize("guess", ["0", "0.777"])
def test_one_number_typed_everywhere_follows_from_nothing(assignment, guess):
    key = follow.solution(assignment, 2)["answers"]
    numbers = [part for part, x in key.items() if str(x).lstrip("-")[0].isdigit()]
    marked = follow.mark(schemes()[assignment], 2, dict.fromkeys(numbers, guess), {})
    assert [part for part, mark in marked.items() if mark.verdict == "follows"] == []


def test_selecting_nobody_is_not_followed():
    copy = answering(right(1), q1a=-1, q1b=-1, q1c=-1, q2b=0)
    steps = cell(copy, "answer-list")["outputs"][1]["data"][WORKING]
    steps["no quota"] = json.dumps({"data": [[False]] * 800})
    assert lost(marks(copy)) == {"1a", "1b", "1c", "2b"}


def test_a_rough_method_earns_half_and_the_feedback_names_it():
    means = 'gap = pool.groupby(["color", "shape"])["perceived"].mean()'
    rough = "f = sizes", f'{means}\ngap -= gap["orange", "circle"]\nf = sizes'
    marked = marks(notebook(QUOTA, 1, rough))
    assert (marked["5b"].marks, marked["5c"].marks, marked["6a"].marks) == (1.5, 1.5, 5)
    assert "mean scores" in marked["5b"].note


def test_a_plural_is_right_and_a_zero_is_not_false():
    key = follow.solution(QUOTA, 1)["answers"]
    (verdict,) = [part for part, answer in key.items() if str(answer) in ("True", "False")][:1]
    printed = {"3b": key["3b"].title() + "s", verdict: str(int(key[verdict]))}
    marked = follow.mark(schemes()[QUOTA], 1, printed, {})
    assert (marked["3b"].verdict, marked[verdict].verdict) == ("right", "unreadable")


def test_a_selection_is_known_after_its_rows_are_numbered_afresh():
    solved = follow.solution(QUOTA, 1)
    pool, like = solved["pool"], solved["working"]["no quota"]
    theirs = pool.nlargest(150, "quality")
    stored = theirs.reset_index(drop=True).to_json(orient="split", double_precision=15)
    assert set(pool.index[values.step(stored, like, pool)]) == set(theirs.index)


# Question 5 is wrong for seed 2, and the rest of it and 6a follow from those numbers.
FIFTH = """
answers.update({"5a": 0.5, "5b": 9, "5c": 1, "5d": False})  # not from the pool
---
f, b, s = 0.5, 9, 1
"""
GUESS = CODE[QUOTA].split("---")[4] + "---", FIFTH


def verdicts(marked, verdict):
    return {part for part, mark in marked.items() if mark.verdict == verdict}


@pytest.mark.parametrize(
    ("assignment", "guesses"),
    [
        (QUOTA, {"2a": "green", "3c": [], "5a": 0.5, "5b": 9, "5c": 1, "5d": False, "6a": 0.64}),
        (QUOTA, {"1a": 0.2, "1b": 9, "1c": 9, "2b": 9, "2c": 9}),  # 1a is right
        (SURVEY, {"2b": 7, "2c": 7, "2d": False, "4b": 7, "4c": 7, "4d": False}),
        (COMMITTEE, {"1c": False, "2c": 1.1, "4a": 1}),
    ],
)
def test_guesses_alone_earn_nothing(assignment, guesses):
    code = f"answers.update({guesses})" + "\n---\npass" * 5
    marked = marks(notebook(assignment, 2, (CODE[assignment], code)), seed=2)
    assert verdicts(marked, "no work")
    assert sum(mark.marks for mark in marked.values()) == 0


def test_nothing_follows_from_a_guess_among_real_work():
    marked = marks(notebook(QUOTA, 2, GUESS), seed=2)
    assert "6a" in verdicts(marked, "no work") and not verdicts(marked, "follows")
    assert verdicts(marked, "right") >= {"1a", "2a", "3c", "4c", "6b"}


def test_numbers_copied_from_a_cell_above_or_from_paper_are_followed():
    guessed = notebook(QUOTA, 2, GUESS)
    above = deepcopy(guessed)
    at = above["cells"].index(cell(above, "starter-5"))
    above["cells"].insert(at, new_code_cell("sizes / 400"))
    assert marks(above, seed=2)["6a"].verdict == "follows"

    on_paper = notebook(QUOTA, 2, SLIPS["f of the whole pool"][2:])
    coded = marks(on_paper, seed=2)
    for number in range(1, 7):
        cell(on_paper, f"starter-{number}")["source"] = ""
    assert marks(on_paper, seed=2) == coded and coded["6a"].verdict == "follows"
