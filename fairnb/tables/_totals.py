"""Find the rows that sum up others."""

import numpy as np

from fairnb._common.arrays import Floats, Mask
from fairnb.tables._shape import Shape
from fairnb.tables._values import NEARBY, Body

_TOTAL = r"(?:grand |sub-? ?)?totals?:?"
_PART = r".*\b(?:sub)?totals?\b.*"
_SUMMARY = rf"{_PART}|.*\b(?:average|mean)\b.*"
_ALL = r"(?:all|both)(?: (?:applicants|candidates|genders|groups|sexes|staff))?|overall|everyone"
MOST_TALLIED = 20_000  # rows: a longer table is taken to list people, and not counts
FEWEST = 100  # in a smaller sum, one column can match by chance


def find_totals(body: Body, shape: Shape) -> Mask:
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
    if len(found) > MOST_TALLIED or not (counts := _counts(body, numbers, found)).size:
        return found
    # If the other rows already add up to a last row of totals, none of them is one.
    if not (found[-1] and (counts[~found].sum(axis=0) == counts[-1]).any()):
        named = np.flatnonzero(body.says(f"{_PART}|all .*").any(axis=1) & ~found)
        found[named] = all(_sums_a_run(counts, row) for row in named.tolist())
        found[~found] = _heads(counts[~found], 2) | _heads(counts[~found], 1)
        found[~found] = _margins(body[~found], counts[~found])
    if found[-1] and (plain := body.says(_TOTAL).any(axis=1))[-1]:
        _check_within_total(counts[~found], counts[plain], body.rows[-1])
    elif not found.any() and (shape.words & ~shape.known).all(axis=0).any():
        _check_one_breakdown(counts)
    return found


def _sums_a_run(counts: Floats, at: int) -> bool:
    """Whether a row adds up two or more that stand next to it, or that open the table."""
    runs = [x.cumsum(axis=0)[1:] for x in (counts[:at][::-1], counts[at + 1 :], counts[:at])]
    return bool((np.vstack(runs) == counts[at]).all(axis=1).any() and counts[at].sum() >= 10)


def _check_within_total(rows: Floats, totals: Floats, number: int) -> None:
    """Refuse rows that add up to more than the last of the `totals`, unless each has a block."""
    sums, total = rows.sum(axis=0), totals[-1]
    summed = (total >= rows.max(axis=0, initial=1)) & (sums <= 4 * total)
    blocks = (sums <= np.unique(totals, axis=0).sum(axis=0)) & (np.ptp(totals, axis=0) > 0)
    if summed.any() and ((sums > 1.05 * total) & ~blocks)[summed].all():
        raise ValueError(
            f"The rows add up to more than the total in row {number}, so they count people more "
            "than once. Leave out any subtotal or second breakdown, with skip_rows=. If the total "
            "is what is wrong, leave out every row of totals."
        )


def _check_one_breakdown(counts: Floats) -> None:
    """Refuse a short table whose opening rows hold just a half or a third of every column."""
    running = counts.cumsum(axis=0)
    varied = counts.shape[1] > 1 and np.ptp(counts, axis=0).all() and counts.sum() >= FEWEST
    wholes = np.vstack([2 * running[1:-2], 3 * running[1:-2]])
    if varied and len(counts) < 30 and (wholes == running[-1]).all(axis=1).any():
        raise ValueError(
            "The rows seem to count people more than once, as when one breakdown stands under "
            'another. Leave all but one out with skip_rows=. If they do not, pass totals="keep".'
        )


def _counts(body: Body, numbers: Floats, totals: Mask) -> Floats:
    """The columns that could count people: whole numbers, but no rate, flag, year or row number."""
    numbers = np.nan_to_num(numbers * (body.of("unit") != "%")).clip(-1, 1e12)
    rows = numbers[~totals]
    whole = ((rows >= 0) & (rows % 1 == 0)).all(axis=0) & (rows > 1).any(axis=0)
    years = ((rows > 1900) & (rows < 2100)).all(axis=0)
    return numbers[:, whole & ~years & (np.diff(rows, axis=0) != 1).any(axis=0)]


def _heads(counts: Floats, levels: int) -> Mask:
    """A pivot table's subtotals, each above its own block, with one or two `levels` of them."""
    running, found, at = counts.cumsum(axis=0), np.zeros(len(counts), dtype=bool), 0
    while at < len(counts):
        ends = np.flatnonzero((running[at:] - running[at] == levels * counts[at]).all(axis=1))
        if not len(ends):
            return found & False
        found[at], at = True, at + ends[-1] + 1
    if levels == 2:
        found[~found] = inner = _heads(counts[~found], 1)
        return found & inner.any()
    # A row that only equals one other, as two people's bonuses do, is no sign of a sum.
    blocks = np.split(counts, np.flatnonzero(found))[1:]
    sums = sum((block[0] > block[1:]).all(axis=0).any() and len(block) > 2 for block in blocks)
    return found & (sums > max(1, len(blocks) / 2) and counts.sum() >= FEWEST)


def _margins(body: Body, counts: Floats) -> Mask:
    """The rows of a label such as "All", which hold as much as all the other labels' together."""
    found, sums = np.zeros(len(counts), dtype=bool), counts.sum(axis=0)
    worded = body.of("word").any(axis=0)
    tally = not body.codes.loc[:, worded].duplicated().any()
    for labels, says in zip(body.of("outline").T[worded], body.says(_ALL).T[worded], strict=True):
        own = np.array([np.bincount(labels, column) for column in counts.T]).T
        # One group may hold just half of the applicants, but hardly half of the hires as well.
        exact = (2 * own == sums).sum(axis=1) >= min(2, len(sums))
        # A row for all may be rounded, or take in a few who have no row of their own.
        near = ((0.495 * sums <= own) & (own <= 0.525 * sums)).all(axis=1)
        few = 3 * np.bincount(labels) <= len(labels)
        found |= (exact & few & (sums.sum() >= FEWEST))[labels] | (near[labels] & says & tally)
    return found


def _labelled(body: Body, shape: Shape) -> Mask:
    """Rows that say "Total", or that add a word to the label above, as "Zürich Ergebnis" does."""
    says, alone = body.says(_SUMMARY), shape.gappy & (shape.words.sum(axis=1) == 1)
    found: Mask = body.says(_TOTAL).any(axis=1)
    found |= says.any(axis=1) & (shape.bare | shape.closing & ~shape.familiar)
    for row, at in np.argwhere(shape.odd & (says | alone[:, None])):
        above, own = body.values["text"].iloc[body.codes.iloc[[row - 1, row], at]].str.lower()
        found[row] |= f" {above} " in f" {own} " and above != own
    return found


def _sums_up(row: Floats, above: Floats, *, means: bool, loosely: bool = False) -> bool:
    """Whether a row has a column's sum or mean or, `loosely`, nothing but figures of that kind."""
    evidence, close, loose = 0, [], []
    for value, column in zip(row, above.T, strict=True):
        if np.isfinite(value) and len(column := column[np.isfinite(column)]) > 1:
            step = 0.1 ** len(f"{value:.9f}".rstrip("0").partition(".")[2])  # as it was rounded
            is_mean = abs(value - column.mean()) <= 0.5001 * step
            is_sum = np.isclose(value, column.sum(), 1e-9, 0)
            # A sum of two or three can match by chance, and so can a mean that is coarsely rounded.
            evidence += is_sum * (2 if np.count_nonzero(column) > 3 else value >= 10)
            evidence += 2 * (is_mean and means and 50 * step < column.std())
            others = [column.min(), column.max(), np.median(column), len(column), len(above)]
            loose.append(is_sum or is_mean or value in others)
            if value not in (0, 1):  # which a column of flags would always match
                close.append(is_sum or is_mean)
    # So can one or two columns among many.
    return bool(close) and (evidence > 1 and 4 * sum(close) >= len(close) or loosely and all(loose))
