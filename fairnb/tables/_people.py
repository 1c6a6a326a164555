"""Tell people from the other rows under a header, by how each row compares with the rest."""

import re
from itertools import product

import numpy as np

from fairnb._common.arrays import Codes, Floats, Mask
from fairnb.tables._notes import Note
from fairnb.tables._values import NEARBY, Body, fold

_MARK = re.compile(
    r"[*†‡#]+ \S|((foot)?notes?|sources?|n\.?b\.?)( ?\d*:|$)|page \d+( of \d+)?$|"
    r"(report )?(generated|exported|printed)(:| (on|by|at|from)\b)|(.* )?confidential\b"
)
_REMARK = re.compile(r"^[*†‡]|: |\d.* \w+ |\w+ \w+ .*\d")  # a mark, a colon, or words and a figure
_UNIT = re.compile(r"[-–%$€£]|\(\D+\)|\[\D+\]|")
_QUESTION = re.compile(r"\S+ .*\?|(open-ended )?response")
_TOTAL = r"(?:grand |sub-? ?)?totals?:?"
CLOSING = 50  # rows: the most that notes or totals may take up under a table


class Shape:
    """How each row compares with the rest.

    A word is `known` if other rows have it too, digits aside, and `odd` if it is alone in a column
    whose values recur. A row is `familiar` if it has a known word, and `gappy` if it fills fewer
    cells than is usual.
    """

    def __init__(self, body: Body) -> None:
        self.filled, self.words, self.outlines = map(body.of, ["filled", "word", "outline"])
        self.given = self.filled & ~body.of("dash")
        sizes = self.given.sum(axis=1)
        self.gappy = sizes < np.median(sizes)
        seen = np.array([np.bincount(each, ~self.gappy)[each] for each in self.outlines.T]).T
        recurs = seen > ~self.gappy[:, None]  # in some other row that has no gaps
        self.known = self.words & recurs
        self.familiar = self.known.any(axis=1)
        regular = 2 * (recurs & self.filled).sum(axis=0) > self.filled.sum(axis=0)
        self.odd = self.words & ~recurs & regular
        self.bare = ~self.familiar & ~self.given.all(axis=1)
        # Words where every other row has an id of one pattern.
        ids = body.column(0)[1]["filled"].sum() >= len(sizes) and recurs[:, 0].mean() > 0.7
        self.nameless = self.odd[:, 0] & (ids and np.ptp(self.outlines[recurs[:, 0], 0]) == 0)
        self.strange = self.nameless | (~self.familiar & (self.gappy | self.odd.any(axis=1)))
        # The last row, and the run of strange ones that ends the table.
        self.closing = np.logical_and.accumulate(self.strange[::-1])[::-1]
        self.closing[:-CLOSING], self.closing[-1] = False, len(sizes) > 1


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
    half = len(body.rows) // 2
    first, second = body[:half], body[half:]
    if np.array_equal(first.codes, second.codes) and first.codes.nunique().max() == half > 9:
        raise ValueError(
            "Everyone is in the file twice, as if it had been pasted under itself. Delete the "
            f"second copy, or pass skip_rows=range({second.rows[0]}, {second.rows[-1] + 1})."
        )
    return body


def _repeats(body: Body) -> Mask:
    """Rows that have every heading in its place. One that has them out of place is refused."""
    same, strays = np.ones(len(body.rows), dtype=bool), np.zeros(len(body.rows), dtype=int)
    for at, name in enumerate(body.names):
        codes, values = body.column(at)
        text = values["text"].str.lower()
        if not re.fullmatch(r"column \d+", name):
            same &= (text == name.lower()).to_numpy(dtype=bool)[codes]
        if values["filled"].sum() > 1:  # a column of ticks may hold nothing but its own name
            strays += (text.isin(map(fold, body.names)) & values["word"]).to_numpy(bool)[codes]
    strays[:2] = 0  # those may be a survey's questions
    if (odd := ~same & (strays > max(1, len(body.names) / 2))).any():
        raise ValueError(
            f"There seems to be a second header, unlike the first ({body[odd].quote()}). Put the "
            "rows under it in the first header's columns, and delete it."
        )
    return same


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
    """Refuse, or leave out, the rows that sum up others. Refuse a last row that is in doubt."""
    shape = Shape(body)
    found = _totals(body, shape)
    if found.any() and (totals == "raise" or found.all()):
        raise ValueError(
            f"Some rows look like a total rather than a person ({body[found].quote()}). Delete "
            'them, or pass totals="drop". If they are people, pass totals="keep".'
        )
    usual = shape.given[~(found | shape.closing)]
    doubts = shape.closing & shape.gappy & shape.words.any(axis=1) & ~(found | shape.familiar)
    doubts[doubts] = [not (usual == cells).all(axis=1).any() for cells in shape.given[doubts]]
    doubts |= ((shape.closing & shape.nameless) | _appendix(body, shape)) & ~found
    if doubts.any() and not pad:
        raise ValueError(
            f"The table ends in what could be a note or a person ({body[doubts].quote()}). Delete "
            f"it, or pass skip_rows={body.rows[doubts].tolist()}. If it is a person, pass pad=True."
        )
    if found.any():
        notes.append(Note("Left out total rows", body[found].quote()))
    return body[~found]


def _appendix(body: Body, shape: Shape) -> Mask:
    """Rows under a late gap that lack the first cell, or have a number among words, as no other."""
    start = np.flatnonzero(np.diff(body.rows) > 1).max(initial=-1) + 1
    marks = np.column_stack([~shape.filled[:, 0], body.of("number")])
    late = len(marks) - start < min(CLOSING, start)
    return (marks & ~marks[:start].any(axis=0)).any(axis=1) & late


def _totals(body: Body, shape: Shape) -> Mask:
    """Rows whose label marks a total, and unusual rows whose number sums up others."""
    point, comma = body.of("point"), body.of("comma")
    numbers = np.where(np.isnan(point).sum(axis=0) > np.isnan(comma).sum(axis=0), comma, point)
    found, start, odd = _labelled(body, shape), 0, shape.odd.any(axis=1)
    suspect = shape.strange | shape.bare
    for at in np.flatnonzero(shape.closing | suspect | found).tolist():
        if at - start < NEARBY and suspect[at]:  # a subtotal, of the rows since the last
            found[at] |= _sums_up(numbers[at], numbers[start:at], means=shape.gappy[at] & odd[at])
        if shape.closing[at]:  # a total, of everyone who shares its labels
            alike = (shape.outlines == shape.outlines[at])[:, shape.known[at]].all(axis=1)
            above, means = numbers[:at][(alike & ~found)[:at]], odd[at] | ~shape.familiar[at]
            found[at] |= _sums_up(numbers[at], above, means=means, loosely=shape.strange[at])
        start = at + 1 if found[at] else start
    numbers = np.nan_to_num(numbers[:, np.isfinite(numbers).any(axis=0)], posinf=0)
    found[~found] = _margins(numbers[~found], shape.outlines[:, shape.words.any(axis=0)][~found])
    lone_total = found[-1] and found.sum() == 1 and len(found) > 4 and numbers[-1].sum() >= 10
    if lone_total and any(np.allclose(numbers[:-1].sum(axis=0), n * numbers[-1]) for n in (2, 3)):
        raise ValueError(
            f"The rows add up to a multiple of the total in row {body.rows[-1]}, so some are "
            "subtotals, as in a pivot table's compact form. Show it in tabular form, with its "
            "labels repeated, so that each kind of label has its own column."
        )
    return found


def _margins(numbers: Floats, columns_of_labels: Codes) -> Mask:
    """The rows of a label such as "All", which hold as much as all the other labels' together."""
    found = np.zeros(len(numbers), dtype=bool)
    amounts = numbers[:, (numbers > 1).any(axis=0) & (numbers.sum(axis=0) >= 100)].T
    for labels, column in product(columns_of_labels.T, amounts):
        few = 3 * np.bincount(labels) <= len(labels)
        found |= (few & (2 * np.bincount(labels, column) == column.sum()))[labels]
    return found


def _labelled(body: Body, shape: Shape) -> Mask:
    """Rows that say "Total", or that add a word to the label above, as "Zürich Ergebnis" does."""
    found, alone = np.zeros(len(body.rows), dtype=bool), shape.words.sum(axis=1) == 1
    for at in np.flatnonzero(shape.words.any(axis=0)).tolist():
        codes, values = body.column(at)
        text = values["text"].str.lower()
        says = text.str.contains(r"\b(?:(?:sub)?totals?|average|mean)\b").to_numpy(bool)[codes]
        found |= says & (shape.bare | shape.closing & ~shape.familiar)
        found[says] |= text.iloc[codes[says]].str.fullmatch(_TOTAL).to_numpy(bool)
        for row in np.flatnonzero(shape.odd[:, at] & (says | shape.gappy & alone)):
            above, own = text.iloc[codes[[row - 1, row]]]
            found[row] |= f" {above} " in f" {own} " and above != own
    return found


def _sums_up(row: Floats, above: Floats, *, means: bool, loosely: bool = False) -> bool:
    """Whether a row has a column's sum or mean or, `loosely`, nothing but figures of that kind."""
    sums, loose = 0, []
    for value, column in zip(row, above.T, strict=True):
        if np.isfinite(value) and len(column := column[np.isfinite(column)]) > 1:
            step = 0.1 ** len(f"{value:.9f}".rstrip("0").partition(".")[2])  # as it was rounded
            is_mean = abs(value - column.mean()) <= 0.5001 * step
            is_sum = np.isclose(value, column.sum(), 1e-9, 0)
            # A sum of two or three can match by chance, and so can a mean that is coarsely rounded.
            sums += is_sum * (2 if np.count_nonzero(column) > 3 else value >= 10)
            if sums > 1 or (is_mean and means and 50 * step < column.std()):
                return True
            others = [column.min(), column.max(), np.median(column), len(column), len(above)]
            loose.append(is_sum or is_mean or value in others)
    return loosely and bool(loose) and all(loose)
