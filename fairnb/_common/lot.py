"""From chances to names: one lot for every tie, and whole seats for every group."""

from hashlib import sha256

import numpy as np
import pandas as pd

from fairnb._common.arrays import ROUNDING, Codes, Floats, Mask
from fairnb._common.options import check_whole
from fairnb._common.pool import Pool

Cell = tuple[int, int]


def tickets(names: pd.Index, seed: int, *facts: Floats | Codes | Mask) -> Floats:
    """Each candidate's number in the lot, from the seed and their own name alone. Low wins.

    Rows that share a name are numbered off in the order of their `facts`, and so get a ticket each.
    """
    seed = check_whole("seed", seed, least=0)
    # 7 is the same name as 7.0, which is what a blank anywhere in its column would make it.
    text = [str(name).removesuffix(".0") for name in names]
    lot, repeats = np.empty(len(text)), dict.fromkeys(text, 0)
    for row in np.lexsort(facts).tolist():
        entry = f"{seed}:{text[row]}:{repeats[text[row]]}"
        repeats[text[row]] += 1
        lot[row] = int.from_bytes(sha256(entry.encode()).digest()[:6])
    return lot


def fill(pool: Pool, chances: Floats, names: pd.Index, seed: int) -> Mask:
    """Draw a list that rounds the seats of each subgroup, and of each group of two attributes.

    Within a subgroup, those who are neither surely in nor surely out must have equal chances.
    Nobody else has any part in the lot.
    """
    attributes, chosen = list(pool.codes), chances > 1 - ROUNDING
    tied = ~chosen & (chances > ROUNDING)
    first, second = (pool.groups(part)[0][tied] for part in (attributes[:1], attributes[1:]))
    lot = tickets(names[pool.kept][tied], seed, pool.score[tied], first, second)
    first, second = _by_lot(first, lot), _by_lot(second, lot)
    expected = np.zeros((first.max(initial=0) + 1, second.max(initial=0) + 1))
    np.add.at(expected, (first, second), chances[tied])
    seats = controlled_rounding(expected, np.random.default_rng(int(seed)))
    chosen[tied] = pd.Series(lot).groupby([first, second]).rank() <= seats[first, second]
    return chosen


def _by_lot(codes: Codes, lot: Floats) -> Codes:
    """Renumber groups by their lowest ticket, so that what they are called cannot matter."""
    return pd.Series(lot).groupby(codes).transform("min").factorize(sort=True)[0]


def controlled_rounding(table: Floats, rng: np.random.Generator) -> Floats:
    """Round every entry, row total and column total down or up, with no bias (Cox, 1987).

    With its totals written in as negatives, every line of the table sums to 0. So a fraction is
    never alone in its row or column, and the fractions form loops. Adding and subtracting one
    amount in turn round a loop changes no sum, and the amount makes one more entry whole.
    """
    grid = np.vstack([table, -table.sum(axis=0)])
    grid = np.column_stack([grid, -grid.sum(axis=1)])
    while (fractions := np.abs(grid - grid.round()) > ROUNDING).any():
        loop = tuple(np.transpose(_loop(fractions)))
        sign = np.resize([1, -1], len(loop[0]))
        forward, back = (-sign * grid[loop] % 1).min(), (sign * grid[loop] % 1).min()
        # At these odds the average step is 0.
        grid[loop] += sign * (forward if rng.random() < back / (forward + back) else -back)
    return np.asarray(grid[:-1, :-1].round())


def _loop(fractions: Mask) -> list[Cell]:
    """Move along a row and a column in turn, from fraction to fraction, until a line recurs."""
    row, column = map(int, np.unravel_index(fractions.argmax(), fractions.shape))
    path, lines = [(row, column)], [("column", column)]
    while True:
        along_row = len(path) % 2 == 1
        line = ("row", row) if along_row else ("column", column)
        if line in lines:
            return path[lines.index(line) :]
        others = np.flatnonzero(fractions[row] if along_row else fractions[:, column])
        others = others[others != (column if along_row else row)]
        if not others.size:  # a fraction that is alone is only floating-point error
            return [(row, column)]
        row, column = (row, int(others[0])) if along_row else (int(others[0]), column)
        path.append((row, column))
        lines.append(line)
