"""Tell people from the other rows under a header, by how each row compares with the rest."""

import re
from typing import Any

import numpy as np

from fairnb._common.arrays import Mask
from fairnb.tables._notes import Note
from fairnb.tables._shape import CLOSING, Shape
from fairnb.tables._totals import find_totals
from fairnb.tables._values import NEARBY, Body, fold

_MARK = re.compile(
    r"[*†‡#]+ \S|((foot)?notes?|sources?|n\.?b\.?)( ?\d*:|$)|page \d+( of \d+)?$|"
    r"(report )?(generated|exported|printed)(:| (on|by|at|from)\b)|(.* )?confidential\b"
)
_REMARK = re.compile(r"^[*†‡]|: |\d.* \w+ |\w+ \w+ .*\d")  # a mark, a colon, or words and a figure
_UNIT = re.compile(r"[-–%$€£]|\(\D+\)|\[\D+\]|")
_QUESTION = re.compile(r"\S+ .*\?|(open-ended )?response")


def without_clutter(body: Body, header_stated: bool, notes: list[Note]) -> Body:
    """Leave out the rows that are surely no person, with a note on each kind."""
    used = np.flatnonzero(body.of("filled").any(axis=1))
    body = body[: used.max(initial=-1) + 1]
    for what, find in [
        ("empty rows", lambda body: ~body.of("filled").any(axis=1)),
        ("repeats of the header", _repeats),
        ("notes", _remarks),
        ("further rows of headings", lambda body: _headings(body, header_stated)),
    ]:
        if len(body.rows) and (found := find(body)).any():
            notes.append(Note(f"Skipped {what}", body[found].quote().removesuffix(", starting ''")))
            body = body[~found]
    if not len(body.rows):
        raise ValueError(
            "There are no rows under the header. If it is the wrong one, pass header_row=."
        )
    _check_copies(body)
    return body


def _check_copies(body: Body) -> None:
    """Refuse a run of rows that repeat earlier ones, in a table that has a column of ids."""
    if 2 * len(body.values) < len(body.rows):
        return
    again = np.flatnonzero(body.codes.duplicated())
    if len(again) < 10 or np.ptp(again) >= len(again) or body.codes.iloc[again].duplicated().any():
        return
    if body.codes.nunique().max() == len(body.rows) - len(again):
        first, last = body.rows[again[[0, -1]]]
        raise ValueError(
            f"{len(again):,} people are in the file twice, as if they had been pasted in again. "
            f"Delete the second copy, or pass skip_rows=range({first}, {last + 1})."
        )


def _repeats(body: Body) -> Mask:
    text: Any = body.values["text"].str.lower().array
    same = [
        text[codes] == name.lower()
        for name, codes in zip(body.names, body.codes.to_numpy().T, strict=True)
        if not re.fullmatch(r"column \d+", name)
    ]
    return np.all(same, axis=0) & bool(same)


def _remarks(body: Body) -> Mask:
    """Marked lines of text, and under the table a count of its rows or a lone remark."""
    shape, found = Shape(body), np.zeros(len(body.rows), dtype=bool)
    lone = (shape.filled.sum(axis=1) == 1) & (len(body.names) > 1) & ~shape.familiar
    for at, row in zip(np.flatnonzero(lone).tolist(), body[lone].of("text"), strict=True):
        text = fold("".join(row))
        found[at] = bool(_MARK.match(text)) and (": " in text or text.startswith("page"))
    under = np.logical_and.accumulate((~shape.familiar)[::-1][:CLOSING]).sum()
    for at in range(len(found) - 1, len(found) - 1 - under, -1):
        row = body[at : at + 1]
        first, *rest = filter(None, map(fold, row.of("text")[0]))
        prose = shape.gappy[at] and not row.of("number").any()
        marked = _MARK.match(first) and (prose or ":" in first)
        apart = at > 0 and body.rows[at] - body.rows[at - 1] > 1
        counts = apart and shape.gappy[at] and rest == [str(at)]
        if marked or counts or (lone[at] and _REMARK.search(first)):
            found[at:] = True
        elif not lone[at]:
            break
    return found


def _headings(body: Body, header_stated: bool) -> Mask:
    """The one or two rows of questions, units or column numbers that may follow a header."""
    shape, count = Shape(body[:NEARBY]), 0
    numeric = body[2:NEARBY].of("number").any(axis=0)
    for at, row in enumerate(body[:2].of("text")):
        cells = [*map(fold, row)]
        echoes = np.equal(cells, [*map(fold, body.names)]) & ~shape.known[at]
        echoes |= [bool(_QUESTION.fullmatch(cell)) for cell in cells]
        numbered = [cell.strip("()") for cell in cells] == [str(n + 1) for n in range(len(cells))]
        if "".join(cells).startswith('{"importid"') or (numbered and not numeric.all()):
            count = at + 1
        elif at == count and not body[at : at + 1].of("number").any():
            units = all(map(_UNIT.fullmatch, cells)) and numeric[shape.filled[at]].any()
            count += units or 2 * echoes.sum() > shape.filled[at].sum() > 1
    unlike = count < min(2, len(body.rows) - 5) and shape.odd[count].sum() > 1
    row = body[count : count + 1]
    if unlike and not (header_stated or shape.familiar[count] or row.of("number").any()):
        raise ValueError(
            f"One row is unlike those below it ({row.quote()}). If it is more headings, pass "
            f"skip_rows=[{row.rows[0]}]. If it is a person, pass the header's row as header_row=."
        )
    return np.arange(len(body.rows)) < count


def without_totals(body: Body, totals: str, pad: bool, notes: list[Note]) -> Body:
    """Refuse, or leave out, the rows that sum up others. Refuse any row that is in doubt."""
    shape = Shape(body)
    _check_second_header(body, shape)
    found = find_totals(body, shape)
    if found.any() and (totals == "raise" or found.all()):
        raise ValueError(
            f"Some rows look like a total rather than a person ({body[found].quote()}). Delete "
            'them, or pass totals="drop". If they are people, pass totals="keep".'
        )
    if not pad and (doubts := _doubts(body, shape, found) & ~found).any():
        raise ValueError(
            f"Each of these could be a note or a person: {body[doubts].quote()}. Delete any note, "
            f"or pass skip_rows={body.rows[doubts].tolist()}. For people, pass pad=True."
        )
    if found.any():
        notes.append(Note("Left out total rows", body[found].quote()))
    return body[~found]


def _doubts(body: Body, shape: Shape, totals: Mask) -> Mask:
    """Odd rows that end the table, headings over its blocks, and a summary set apart under it."""
    usual = shape.given[~(totals | shape.closing)]
    last = shape.closing & shape.gappy & shape.words.any(axis=1) & ~shape.familiar
    last[last] = [not (usual == cells).all(axis=1).any() for cells in shape.given[last]]
    lone = (shape.filled.sum(axis=1) == 1) & shape.gappy & shape.odd.any(axis=1)
    headings = lone & (shape.nameless | (lone.sum() > 1))
    start = np.flatnonzero(np.diff(body.rows) > 1).max(initial=-1) + 1
    first = shape.filled[:, 0].astype(int) + shape.words[:, 0]  # a blank, a number or a word
    summary = ~np.isin(first, first[:start]) & (start > 0)
    summary &= (body.of("number") & shape.words[:start].all(axis=0))[:, 1:].any(axis=1)
    return last | (shape.closing & shape.nameless) | headings | summary


def _check_second_header(body: Body, shape: Shape) -> None:
    """Refuse a row of new words that has a heading among them, as a second export's header has."""
    rows = body[(shape.odd.sum(axis=1) > 1) & ~shape.familiar & ~body.of("number").any(axis=1)]
    for at, cells in enumerate(rows.of("text")):
        if {*map(fold, cells)} & {*map(fold, body.names)}:
            raise ValueError(
                f"There seems to be a second header, unlike the first ({rows[at : at + 1].quote()}"
                "). Put the rows under it in the first header's columns, and delete it."
            )
